"""Turns a mismatch into a failure: what was wrong, where, and which rules could be to blame."""

from collections.abc import Sequence

from msgspec.structs import replace

from ascert.conformance.judging.explain_elements import explain_elements
from ascert.conformance.judging.explain_memory import explain_memory
from ascert.conformance.judging.explain_register import (
    NO_EFFECT,
    explain_register,
    last_calls,
    last_writer,
    recent_refusals,
)
from ascert.conformance.judging.explain_state import OTHER_PATHS, PERSISTS
from ascert.conformance.results import Failure
from ascert.model.device import violation_note
from ascert.model.expected import MemoryImage, RegisterBits
from ascert.model.outcome import Outcome
from ascert.model.prediction import Prediction
from ascert.spec import steps as st
from ascert.spec.language import Note, note
from ascert.spec.paths import PATHS
from ascert.spec.program import describe
from ascert.spec.protocol import Refusal, Reply
from ascert.spec.rulebook import Spec
from ascert.spec.schema import MultipleRule, RangeRule

SHOWN_CALLS = 8  # a program with no more is shown whole
_SWITCH_RULES = ("ctrl.", "saturation.")


def explain(
    program: st.Program,
    replies: Sequence[Reply],
    index: int,
    kind: str,
    run: Prediction,
    aim: str = "",
    place: int = 0,
) -> Failure:
    """`aim` is the rule that the case was written for. A bare refusal is blamed on it.

    It describes the first wrong element, byte or bit from `place` on.
    """
    failure = _explain(program, replies, index, kind, run, aim, place)
    calls = [step for step in program[:index] if _is_call(step)]
    if len(calls) < SHOWN_CALLS:  # as a shrunk one is, in which every call matters
        is_read = isinstance(program[index], st.Read) and kind == "wrong-data" and calls
        shown = calls if is_read else [*calls, program[index]]
        failure = replace(failure, calls=list(map(describe, shown)))
    refusals = [at for at in range(index + 1) if run.outcomes[at].violations or replies[at].error]
    if refusals and (text := describe(program[refusals[-1]])) in failure.calls:
        return replace(failure, refused=len(failure.calls) - 1 - failure.calls[::-1].index(text))
    return failure


def _explain(
    program: st.Program,
    replies: Sequence[Reply],
    index: int,
    kind: str,
    run: Prediction,
    aim: str,
    place: int,
) -> Failure:
    step, outcome, reply = program[index], run.outcomes[index], replies[index]
    failure = Failure(note(f"judge.{kind}"), ["call.answered"], index, [describe(step)])
    expected = outcome.expected
    if outcome.violations:
        return _explain_invalid_call(failure, outcome, reply)
    if reply.error is not None:
        rules = _refusal_suspects(run.trace.spec, step, outcome, reply.error, aim)
        calls = last_calls(program[: index + 1], (st.SetLoopModePara, type(step)), 2)
        return replace(failure, rules=rules, calls=calls, actual=_shown(reply.error))
    if kind == "wrong-length":
        assert expected and not isinstance(expected, RegisterBits)
        sizes = [
            note("judge.bytes", size=n) for n in (len(expected.data), len(reply.data or "") // 2)
        ]
        return replace(failure, expected=sizes[0], actual=sizes[1])
    if kind in ("no-value", "no-data"):
        return failure
    if isinstance(expected, RegisterBits):
        failure = explain_register(failure, program[: index + 1], replies, run, place)
    elif isinstance(expected, MemoryImage):
        data = bytes.fromhex(reply.data or "")
        failure = explain_memory(failure, program[: index + 1], run, data, place)
        failure = _with_ctrl_writers(failure, program, run)
    else:
        failure = explain_elements(failure, program, replies, run, place)
        failure = _with_ctrl_writers(failure, program, run)
        if _may_have_changed_a_switch(failure, program, run):
            failure = replace(failure, rules=[NO_EFFECT, *failure.rules])
    rules, calls = failure.rules, failure.calls
    if refusals := [i for i, earlier in enumerate(run.outcomes[:index]) if earlier.violations]:
        rules = [*rules, NO_EFFECT]
        calls = list(dict.fromkeys([describe(program[refusals[-1]]), *calls]))
    return replace(failure, rules=list(dict.fromkeys(rules)), calls=calls)


def _is_call(step: st.Step) -> bool:
    return st.op_of(step).family != "back-door"


def _with_ctrl_writers(failure: Failure, program: st.Program, run: Prediction) -> Failure:
    """If a CTRL field is a suspect, so is the call that last wrote it."""
    fields = [run.trace.spec.fields.get(rule) for rule in failure.rules]
    writers = [last_writer(program[: failure.step], run, f)[1] for f in fields if f]
    return replace(failure, rules=[*failure.rules, *writers])


def _may_have_changed_a_switch(failure: Failure, program: st.Program, run: Prediction) -> bool:
    """Whether a switch is blamed, and a call was refused lately, since its last write."""
    if not failure.rules[0].startswith(_SWITCH_RULES):
        return False
    earlier, fields = program[: failure.step], run.trace.spec.fields
    written = max((last_writer(earlier, run, fields[key])[0] for key in failure.ctrl), default=-1)
    return any(index > written for index in recent_refusals(earlier, run))


def _explain_invalid_call(failure: Failure, outcome: Outcome, reply: Reply) -> Failure:
    first = outcome.violations[0]
    rules = [violation.rule for violation in outcome.violations]
    rules += [rule for rule in outcome.rules if rule.startswith("open.")]
    wanted = note("judge.refusal", violation_note(first), kind=first.kind)
    if reply.error is None:
        return replace(failure, rules=list(dict.fromkeys(rules)), expected=wanted)
    rules.append("call.error-report")
    return replace(
        failure, rules=list(dict.fromkeys(rules)), expected=wanted, actual=_shown(reply.error)
    )


def _shown(error: Refusal) -> Note:
    fields = {"kind": error.kind, "param": error.param, "message": error.message}
    text = ", ".join(f"{name}={value}" for name, value in fields.items() if value is not None)
    return note("judge.text", text=f"error({text[:300]})")


def _refusal_suspects(
    spec: Spec, step: st.Step, outcome: Outcome, error: Refusal, aim: str
) -> list[str]:
    """The rules that make the call valid, those that match the device's own complaint first."""
    if isinstance(step, st.GetCtrlSpr):  # its other rules decide only the value
        return ["ctrl.get"]
    rules = list(outcome.rules)
    if transfer := outcome.transfer:
        loop_rules = [rule for rule in transfer.loop_rules if rule != "loop.power-on"]
        loop_rules.sort(key=lambda rule: rule in (PERSISTS, *OTHER_PATHS))
        own = [*transfer.loop_rules, *transfer.value_rules, *transfer.block_rules]
        rules = [*rules, *own] if error.kind == "unsupported" else [*loop_rules, *rules, *own]
    rules = [*outcome.contested, *rules]
    kinds = {RangeRule: "range", MultipleRule: "alignment"}

    def evidence(rule_id: str) -> tuple[bool, bool, bool]:
        rule = spec.rules[rule_id]
        if not isinstance(rule, RangeRule | MultipleRule):
            return False, rule_id == aim, False
        path = getattr(step, "type", None)
        names_it = error.param in (rule.params_on(path) if path in PATHS else rule.all_params())
        return names_it and error.kind in (None, kinds[type(rule)]), rule_id == aim, names_it

    return sorted(dict.fromkeys(rules), key=evidence, reverse=True) or ["call.answered"]
