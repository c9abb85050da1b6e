"""A run of the model as text: each call with its result, broken rules and warnings."""

from collections.abc import Iterator

from ascert.model.device import Execution, violation_note
from ascert.model.expected import Elements, MemoryImage, RegisterBits
from ascert.model.memory import UNKNOWN
from ascert.model.numerics.formats import show_number
from ascert.model.outcome import Outcome
from ascert.spec import steps as st
from ascert.spec.language import Language, Note, say
from ascert.spec.program import describe
from ascert.spec.rulebook import Spec

_ROW_BYTES = 32
_SHOWN_ROWS = 64


def listing(execution: Execution, lang: Language) -> str:
    lines, spec = [], execution.trace.spec
    for index, (step, outcome) in enumerate(zip(execution.steps, execution.outcomes, strict=True)):
        lines.append(f"{index:>3}  {describe(step)}")
        remarks = _remarks(step, outcome, execution.warnings_by_step[index], spec, lang)
        lines += [f"       {line}" for line in remarks]
    lines += [say("model.warning", lang, text=item.in_(lang)) for item in execution.left_on]
    broken, warnings = len(execution.violations), len(execution.warnings)
    lines.append(say("model.totals", lang, broken=broken, warnings=warnings))
    return "\n".join(lines)


def _remarks(
    step: st.Step, outcome: Outcome, warnings: list[Note], spec: Spec, lang: Language
) -> Iterator[str]:
    for violation in outcome.violations:
        text = violation_note(violation).in_(lang)
        yield say("model.broken", lang, kind=violation.kind, text=text)
        yield "  " + spec.rules[violation.rule].statement(lang)
    for item in warnings:
        yield say("model.warning", lang, text=item.in_(lang))
    expected, rows = outcome.expected, 0
    if isinstance(expected, RegisterBits):
        yield f"= {expected.value} ({expected.value:#x})"
    elif isinstance(expected, Elements):
        rows, dtype = expected.bits.size, expected.operation.result_type
        for at, is_judged in enumerate(expected.judged[:_SHOWN_ROWS]):
            shown = f"= {show_number(expected.bits[at : at + 1], dtype)}"
            yield shown if is_judged else say("model.not-judged", lang, result=shown)
    elif isinstance(expected, MemoryImage) and isinstance(step, st.Read):
        starts = range(0, len(expected.data), _ROW_BYTES)
        rows = len(starts)
        for at in starts[:_SHOWN_ROWS]:
            row = slice(at, at + _ROW_BYTES)
            cells = zip(expected.data[row], expected.flags[row], strict=True)
            shown = "".join("??" if flag == UNKNOWN else f"{byte:02x}" for byte, flag in cells)
            yield f"{step.addr + at:#08x}  {shown}"
    if rows > _SHOWN_ROWS:
        yield say("model.more-rows", lang, count=rows - _SHOWN_ROWS)
