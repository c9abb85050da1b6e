"""Finds the call that left a wrong value in CTRL, or read it wrongly."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from ascert.conformance.results import Failure, Register
from ascert.model.expected import RegisterBits
from ascert.model.prediction import Prediction
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_OP
from ascert.spec.language import note
from ascert.spec.program import describe
from ascert.spec.protocol import Reply
from ascert.spec.schema import FieldRule

NO_EFFECT = "call.refusal-changes-nothing"
_POWER_ON, _GET = "ctrl.power-on", "ctrl.get"
_SHOWN_CALLS = 4
_CALLS_AFTER_REFUSAL = 2  # after more, the refused call is an unlikely suspect
_WHOLE = (1 << 64) - 1
WRITERS: dict[type, str] = {
    st.SetCtrlSpr: "ctrl.set",
    st.ResetCtrlSpr: "ctrl.reset",
    st.InitSocState: "ctrl.init",
    st.DisableDmaAtomic: "atomic.disable",
    **dict.fromkeys(st.AtomicSetter.__args__, "atomic.setters"),
}


def explain_register(
    failure: Failure, program: st.Program, replies: Sequence[Reply], run: Prediction, place: int
) -> Failure:
    """`program` ends with the Get that was answered wrongly. Bits below `place` come last."""
    index = len(program) - 1
    expected, actual = run.outcomes[index].expected, replies[index].value or 0
    assert isinstance(expected, RegisterBits)
    wrong = expected.wrong_bits(actual) << expected.start & _WHOLE
    fields = [each for each in run.trace.spec.fields.values() if each.mask & wrong & expected.mask]
    fields.sort(key=lambda field: field.bits[1] < place)
    rules = [last_writer(program, run, field)[1] for field in fields]
    if wrong & ~expected.mask or not fields:
        rules = [_GET, *rules]
    else:
        others = (rule for rule in run.outcomes[index].rules if rule != _POWER_ON)
        rules = [_likeliest(program, replies, run, fields[0]), *rules, *others]
    return replace(
        failure,
        rules=[*rules, *(field.id for field in fields)],
        calls=last_calls(program, tuple(WRITERS), _SHOWN_CALLS),
        at=note("judge.text", text=", ".join(field.label for field in fields)) if fields else None,
        expected=note("judge.text", text=hex(expected.value)),
        actual=note("judge.text", text=hex(actual)[:40]),
        register=Register(
            expected.mask,
            expected.value << expected.start,
            actual << expected.start & _WHOLE,
            wrong,
        ),
    )


def last_writer(program: st.Program, run: Prediction, field: FieldRule) -> tuple[int, str]:
    """Its step and its rule. InitSocState and SetAtomicType count even for what they must spare."""
    for index in reversed(range(len(program))):
        step, outcome = program[index], run.outcomes[index]
        is_its_setter = isinstance(step, st.AtomicSetter) and field.id == ATOMIC_OP
        is_spared = isinstance(step, st.InitSocState) or (is_its_setter and not outcome.violations)
        if outcome.ctrl_written & field.mask or is_spared:
            return index, WRITERS.get(type(step), "ctrl.set")
    return -1, _POWER_ON


def recent_refusals(program: st.Program, run: Prediction) -> list[int]:
    """The steps that the model refuses, among the program's last few calls."""
    calls = (i for i in reversed(range(len(program))) if st.op_of(program[i]).family != "back-door")
    return [i for i in islice(calls, 1 + _CALLS_AFTER_REFUSAL) if run.outcomes[i].violations]


def last_calls(program: st.Program, kinds: tuple[type, ...], count: int) -> list[str]:
    """The last step, after the latest few earlier ones of these kinds."""
    chosen = [step for step in program[:-1] if isinstance(step, kinds)] + [program[-1]]
    return [describe(step) for step in chosen[-count:]]


def _likeliest(
    program: st.Program, replies: Sequence[Reply], run: Prediction, field: FieldRule
) -> str:
    """Only a call since the field was last written, or read rightly, can have spoilt it."""
    written, rule = last_writer(program, run, field)
    since: list[int] = []  # latest first
    for index in reversed(range(written + 1, len(program) - 1)):
        expected = run.outcomes[index].expected
        if isinstance(expected, RegisterBits) and expected.mask & field.mask == field.mask:
            if not expected.wrong_bits(replies[index].value or 0) << expected.start & field.mask:
                writers = (WRITERS.get(type(program[at])) for at in since)
                rule = next(filter(None, writers), rule if since else _GET)
                break
        elif st.op_of(program[index]).family != "back-door":
            since.append(index)
    return NO_EFFECT if set(since).intersection(recent_refusals(program[:-1], run)) else rule
