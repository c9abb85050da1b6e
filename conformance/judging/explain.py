"""Turns a mismatch into a failure: what was wrong, where, and which rules could be to blame."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ascert.conformance.judging.explain_memory import explain_memory
from ascert.conformance.results import Failure, Register
from ascert.model.device import violation_note
from ascert.model.expected import Elements, MemoryImage, Operation, RegisterBits
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.conversion import Conversion
from ascert.model.numerics.formats import Bits, as_bits, show_number
from ascert.model.numerics.four_bit import NIBBLE_RULE, sets_high_nibble
from ascert.model.outcome import Outcome
from ascert.model.prediction import Prediction
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, NAN_SATURATION
from ascert.spec.language import Note, note
from ascert.spec.paths import PATHS
from ascert.spec.program import describe
from ascert.spec.protocol import Refusal, Reply
from ascert.spec.rulebook import Spec
from ascert.spec.schema import FieldRule, MultipleRule, RangeRule

_SHOWN_CALLS = 4
_SHORT_PROGRAM = 8
_NO_EFFECT = "call.refusal-changes-nothing"
_STATE_RULES = ("ctrl.", "saturation.")
_CALLS_AFTER_REFUSAL = 2  # after more, the refused call is an unlikely suspect
_CTRL_WRITERS = (st.SetCtrlSpr, st.ResetCtrlSpr, st.InitSocState, st.DisableDmaAtomic)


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
    if len(calls) < _SHORT_PROGRAM:  # as a shrunk one is, in which every call matters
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
        calls = _last_calls(program[: index + 1], (st.SetLoopModePara, type(step)), 2)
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
        value = reply.value or 0
        failure = _explain_register(failure, program[: index + 1], run, expected, value, place)
    elif isinstance(expected, MemoryImage):
        failure = explain_memory(
            failure, program[: index + 1], run, bytes.fromhex(reply.data or ""), place
        )
    elif expected:
        failure = explain_elements(failure, step, expected, bytes.fromhex(reply.data or ""), place)
        failure = replace(failure, ctrl=dict(outcome.ctrl))
    failure = _with_ctrl_writers(failure, program[:index], run.trace.spec)
    refusals = [i for i, earlier in enumerate(run.outcomes[:index]) if earlier.violations]
    rules, calls = failure.rules, failure.calls
    if refusals:
        since = [step for step in program[refusals[-1] + 1 : index] if _is_call(step)]
        is_of_state = not isinstance(expected, Elements) or rules[0].startswith(_STATE_RULES)
        is_likely = is_of_state and len(since) <= _CALLS_AFTER_REFUSAL
        rules = [_NO_EFFECT, *rules] if is_likely else [*rules, _NO_EFFECT]
        calls = list(dict.fromkeys([describe(program[refusals[-1]]), *calls]))
    return replace(failure, rules=list(dict.fromkeys(rules)), calls=calls)


def _is_call(step: st.Step) -> bool:
    return st.op_of(step).family != "back-door"


def _with_ctrl_writers(failure: Failure, earlier: st.Program, spec: Spec) -> Failure:
    """If a CTRL field is a suspect, so is the call that last wrote it."""
    writers = []
    for field in (spec.fields[rule] for rule in failure.rules if rule in spec.fields):
        rules = (_writer_rule(step, field) for step in reversed(earlier))
        writers.append(next(filter(None, rules), "ctrl.power-on"))
    rules_kept = [r for r in failure.rules if r != "ctrl.power-on" or not writers]
    if failure.register:
        return replace(failure, rules=[*writers, *rules_kept])
    return replace(failure, rules=[*rules_kept, *writers])


def _writer_rule(step: st.Step, field: FieldRule) -> str | None:
    if isinstance(step, st.SetCtrlSpr | st.ResetCtrlSpr):
        if step.startBit <= field.bits[1] and step.endBit >= field.bits[0]:
            return "ctrl.set" if isinstance(step, st.SetCtrlSpr) else "ctrl.reset"
    elif isinstance(step, st.InitSocState):
        return "ctrl.init"
    elif field.id in (ATOMIC_TYPE, ATOMIC_OP) and isinstance(step, st.AtomicSetter):
        return "atomic.setters"
    elif field.id == ATOMIC_TYPE and isinstance(step, st.DisableDmaAtomic):
        return "atomic.disable"
    return None


def explain_elements(
    failure: Failure, step: st.Step, expected: Elements, actual: bytes | bytearray, place: int = 0
) -> Failure:
    wrong = expected.wrong(actual)
    at, dtype = int(wrong[wrong >= place][0]), expected.operation.result_type
    operands = tuple(operand[at : at + 1] for operand in expected.operands)
    types = [getattr(step, name) for name in st.op_of(step).operands.values()]
    got = as_bits(bytes(actual), dtype)[at : at + 1]
    return replace(
        failure,
        rules=_element_suspects(expected.operation, operands, got),
        at=note("judge.at-element", index=at, wrong=wrong.size, total=expected.bits.size),
        input=", ".join(map(show_number, operands, types)),
        expected=note("judge.text", text=show_number(expected.bits[at : at + 1], dtype)),
        actual=note("judge.text", text=show_number(got, dtype)),
        element=at,
    )


def _element_suspects(operation: Operation, operands: tuple[Bits, ...], got: Bits) -> list[str]:
    """A switch comes first only if its other position gives the device's answer."""
    rules = sorted(operation.rules(operands), key=lambda rule: rule.startswith("open."))
    if sets_high_nibble(got, operation.result_type):
        return [NIBBLE_RULE, *rules]
    if not isinstance(operation, Conversion | Arithmetic):
        return rules

    def gives_it(**switch: Any) -> bool:
        other = dataclasses.replace(operation, **switch)
        return not Elements(other, operands, other.apply(*operands)).wrong(got.tobytes()).size

    is_switched = gives_it(saturate=not operation.saturate)
    first = [rule for rule in rules if (rule in operation.deciding) == is_switched]
    if isinstance(operation, Conversion) and NAN_SATURATION in rules:
        is_dropped = operation.keep_nan and gives_it(keep_nan=False)
        first = [NAN_SATURATION] if is_dropped else first
    first = [rule for rule in first if not rule.startswith("open.")]
    return list(dict.fromkeys([*first, *rules]))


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
    rules = list(outcome.rules)
    if transfer := outcome.transfer:
        loop_rules = [rule for rule in transfer.loop_rules if rule != "loop.power-on"]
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


def _explain_register(
    failure: Failure,
    program: st.Program,
    run: Prediction,
    expected: RegisterBits,
    actual: int,
    place: int,
) -> Failure:
    whole = (1 << 64) - 1
    wrong = expected.wrong_bits(actual) << expected.start & whole
    fields = [
        field for field in run.trace.spec.fields.values() if field.mask & wrong & expected.mask
    ]
    fields.sort(key=lambda field: field.bits[1] < place)
    rules = run.outcomes[len(program) - 1].rules
    if wrong & ~expected.mask:
        rules = ["ctrl.get"]
    return replace(
        failure,
        rules=[*rules, *(field.id for field in fields)],
        calls=_last_calls(program, (*_CTRL_WRITERS, *st.AtomicSetter.__args__), _SHOWN_CALLS),
        at=note("judge.text", text=", ".join(field.label for field in fields)) if fields else None,
        expected=note("judge.text", text=hex(expected.value)),
        actual=note("judge.text", text=hex(actual)[:40]),
        register=Register(
            expected.mask, expected.value << expected.start, actual << expected.start & whole, wrong
        ),
    )


def _last_calls(program: st.Program, kinds: tuple[type, ...], count: int) -> list[str]:
    """The last step, after the latest few earlier ones of these kinds."""
    chosen = [step for step in program[:-1] if isinstance(step, kinds)] + [program[-1]]
    return [describe(step) for step in chosen[-count:]]
