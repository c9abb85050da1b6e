"""Every input of a conversion, in chunks: what is swept, and the work done next to the device."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from ascert.conformance.case import Case
from ascert.conformance.cases.casts import cast_prefix
from ascert.conformance.explain import explain_elements
from ascert.conformance.results import CaseResult, Failure
from ascert.conformance.suite import check_patterns, matches
from ascert.conformance.swept import Ranges, Swept, join_ranges
from ascert.conformance.worker import Worker
from ascert.devices.link import Answer, Death
from ascert.devices.process import ProcessLink
from ascert.devices.sweep_inputs import input_bits
from ascert.model.ctrl import CAST_SATURATION, FLOAT_SATURATION, INTEGER_SATURATION
from ascert.model.expected import Elements
from ascert.model.formats import Bits
from ascert.model.prediction import Readings, predictions
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer, short_name
from ascert.spec.language import Note, note
from ascert.spec.program import describe
from ascert.spec.protocol import Result, Skip, Sweep
from ascert.spec.rulebook import Spec

ALWAYS_SWEPT = 1 << 16  # more inputs than this are swept only when named
ARRAY_CHUNK = 1 << 21
HEX_CHUNK = 1 << 14
_SHOWN_RANGES = 6


def sweep_cases(spec: Spec, only: tuple[str, ...]) -> list[Case]:
    """Each ends with a compute step that has no operands yet."""
    cases = list(_every_sweep(spec))
    check_patterns(only, cases)
    if only:
        return [case for case in cases if any(matches(case.id, glob) for glob in only)]
    return [case for case in cases if input_count(case) <= ALWAYS_SWEPT]


def _every_sweep(spec: Spec) -> Iterator[Case]:
    def variants(
        prefix: str, rule: str, step: st.Step, switch: str, follows_ctrl: bool
    ) -> Iterator[Case]:
        yield Case(f"{prefix}/power-on", rule, [step])
        for code, meaning in spec.fields[switch].codes.items() if follows_ctrl else ():
            yield Case(
                f"{prefix}/{meaning.name}",
                rule,
                [st.SetCtrlSpr(*spec.fields[switch].bits, code), step],
            )

    for (src, dst), (modes, has_trait) in spec.casts.items():
        for mode in modes if SIZE[src] <= SIZE["float"] else ():
            prefix = cast_prefix(src, dst, mode)
            step = st.Cast(
                srcType=src,
                dstType=dst,
                roundMode=mode,
                satMode="SAT" if has_trait else "UNKNOWN",
                src="",
            )
            switch = CAST_SATURATION if is_integer(dst) else FLOAT_SATURATION
            narrow_floats = not is_integer(src) and dst in spec.fields[FLOAT_SATURATION].dtypes
            yield from variants(prefix, "cast.pairs", step, switch, has_trait or narrow_floats)
    for op in (st.Add, st.Sub, st.Mul):
        for dtype in spec.dtypes(op.__name__):
            if SIZE[dtype] <= SIZE["half"]:
                rule, switch = (
                    ("arith.integer", INTEGER_SATURATION)
                    if is_integer(dtype)
                    else ("arith.float", FLOAT_SATURATION)
                )
                yield from variants(
                    f"arith/{op.__name__.lower()}/{short_name(dtype)}",
                    rule,
                    op(dtype, "", ""),
                    switch,
                    True,
                )


def _operands(case: Case) -> tuple[DType, list[str]]:
    step = case.steps[-1]
    assert isinstance(step, st.Cast | st.Arithmetic)
    return (step.srcType, ["src"]) if isinstance(step, st.Cast) else (step.dtype, ["src0", "src1"])


def input_count(case: Case) -> int:
    dtype, names = _operands(case)
    return 1 << 8 * SIZE[dtype] * len(names)


def program_for(case: Case, first: int, count: int) -> list[st.Step]:
    dtype, names = _operands(case)
    arrays = input_bits(dtype, len(names), first, count)
    data = {name: bits.tobytes().hex() for name, bits in zip(names, arrays, strict=True)}
    return [*case.steps[:-1], replace(case.steps[-1], **data)]


@dataclass(frozen=True)
class Stretch:
    case: Case
    inputs: range
    readings: Readings


def sweep_stretch(worker: Worker, task: Stretch) -> Swept:
    runs = predictions(task.case.steps, worker.spec, task.readings, worker.link.hello.product)
    outcomes = [run.outcomes[-1] for run in runs]
    operations = list(
        dict.fromkeys(o.expected.operation for o in outcomes if isinstance(o.expected, Elements))
    )
    size, done = ARRAY_CHUNK if worker.link.hello.sweep else HEX_CHUNK, Swept()
    for first in task.inputs[::size]:
        chunk = _sweep_chunk(
            worker, task.case, operations, first, min(size, task.inputs.stop - first)
        )
        if chunk.failure and chunk.status == "fail":
            chunk = replace(chunk, failure=replace(chunk.failure, ctrl=dict(outcomes[0].ctrl)))
        done = done.then(chunk)
        if done.is_cut_short:
            break
    return done


def _sweep_chunk(
    worker: Worker, case: Case, operations: list[Any], first: int, count: int
) -> Swept:
    dtype, names = _operands(case)
    allowed: list[Elements] = []

    def predict() -> None:
        operands: tuple[Bits, ...] = tuple(input_bits(dtype, len(names), first, count))
        allowed.extend(
            Elements(operation, operands, operation.apply(*operands)) for operation in operations
        )

    link, run_id, size = (
        worker.link,
        f"{case.id}@{first:x}",
        count * SIZE[operations[0].result_type],
    )
    answer: Answer | bytes | bytearray
    if isinstance(link, ProcessLink) and link.hello.sweep:
        answer = link.sweep(Sweep(run_id, case.steps, first, count), size, predict)
    else:
        answer = link.exchange(run_id, program_for(case, first, count))
        predict()
    if isinstance(answer, Result):
        replies = answer.steps
        try:
            answer = bytes.fromhex(replies[-1].data or "")
        except ValueError:
            answer = b""
        if len(answer) != size or any(reply.error for reply in replies):
            problem = note(
                "judge.refused" if any(reply.error for reply in replies) else "judge.wrong-length"
            )
            return Swept(
                "fail", failure=Failure(problem, [case.rule]), shown=(first, count), reason=problem
            )
    if isinstance(answer, Skip):
        return Swept("not-run", reason=note("run.skipped", reason=answer.reason[:300]))
    if isinstance(answer, Death):
        failure = Failure(answer.problem, ["call.answered"], log=answer.log)
        return Swept(
            "timeout" if answer.how == "timeout" else "crash",
            failure=failure,
            shown=(first, min(count, HEX_CHUNK)),
        )
    wrong, expected = min(
        ((each.wrong(answer), each) for each in allowed), key=lambda pair: pair[0].size
    )
    if not wrong.size:
        return Swept(judged=count)
    step = program_for(case, first + int(wrong[0]), 1)[-1]
    failure = explain_elements(
        Failure(note("judge.wrong-data"), [], calls=[describe(step)]), step, expected, answer
    )
    inputs = wrong + first
    return Swept(
        "fail", count, wrong.size, join_ranges(inputs, inputs), failure, (int(inputs[0]), 1)
    )


def sweep_result(
    spec: Spec, case: Case, swept: Swept, ended_early: Note | None
) -> tuple[CaseResult, Case]:
    """With the program that shows its failure, if it has one."""
    grade = spec.weakest_grade([case.rule])
    result = CaseResult(case.id, "functional", swept.status, case.rule, [case.rule], grade)
    if failure := swept.failure:
        if swept.ranges:
            at = note(
                "judge.at-inputs",
                wrong=swept.wrong,
                total=swept.judged,
                ranges=_shown(case, swept.ranges),
            )
            failure = replace(failure, at=at, element=None)
        program = replace(case, steps=program_for(case, *swept.shown))
        return replace(result, failure=failure, wrong_inputs=swept.ranges), program
    if swept.judged < input_count(case):
        return replace(result, status="not-run", reason=swept.reason or ended_early), case
    return result, case


def _shown(case: Case, ranges: Ranges) -> str:
    digits = (input_count(case).bit_length() - 1) // 4
    spans = [
        "..".join(f"0x{end:0{digits}X}" for end in sorted({first, last}))
        for first, last in ranges[:_SHOWN_RANGES]
    ]
    return ", ".join([*spans, "..."] if len(ranges) > _SHOWN_RANGES else spans)
