"""A call in its program, and the table of features that can be asked of it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from ascert.model.ctrl import layout_of
from ascert.model.features.effects import Effect, effects_in, written_by
from ascert.model.loops import SECOND_SET
from ascert.model.outcome import Outcome
from ascert.spec import steps as st
from ascert.spec.dtypes import short_name
from ascert.spec.rulebook import Spec
from ascert.spec.schema import bit_mask

Observe = TypeVar("Observe", bound=Callable[..., Any])
# A feature has one value for a call, or several, or one for each lane (element).
Arity = Literal["one", "several", "lanes"]


class Feature(NamedTuple):
    """Values are text, but a feature of lanes gives indices into `labels`, or -1 for none."""

    observe: Callable[..., Any]
    arity: Arity
    labels: Sequence[str] = ()


FEATURES: dict[str, Feature] = {}


def feature(arity: Arity = "one", labels: Sequence[str] = ()) -> Callable[[Observe], Observe]:
    """Registers a function in `FEATURES` under its own name, with hyphens for underscores."""

    def enter(observe: Observe) -> Observe:
        name = observe.__name__.replace("_", "-")
        assert name not in FEATURES
        FEATURES[name] = Feature(observe, arity, labels)
        return observe

    return enter


class Call(dict[str, Any]):
    """One call in a program. `call[name]` gives a feature, which is worked out on first use.

    The label of a CTRL field, such as `CTRL[48]`, works as a feature too.
    """

    __slots__ = (
        "alike",
        "effect",
        "inherited",
        "is_refused",
        "nth",
        "number",
        "op",
        "outcome",
        "pad_value",
        "previous",
        "reads_before",
        "spec",
        "step",
        "writes",
    )  # fmt: skip

    spec: Spec
    step: Any
    op: st.Op
    outcome: Outcome
    effect: Effect
    is_refused: bool  # a refused second Set does not count, since it may be valid
    previous: "Call | None"  # the call before, skipping back-door steps
    alike: "Call | None"  # the last call of the same family, on the same path
    number: int  # among all calls, from 0
    reads_before: int  # how many back-door reads there have been
    nth: int  # among the calls of its family on its path, from 1
    writes: list[tuple[st.Step, Outcome]]  # the steps that wrote memory since `alike`, if any
    pad_value: st.SetPadValue | None  # the latest
    inherited: list[st.Step]  # calls of the previous program that set state which this one reads

    def __missing__(self, name: str) -> Any:
        if name in FEATURES:
            observe, arity, _ = FEATURES[name]
            value = list(observe(self)) if arity == "several" else observe(self)
        else:
            field = next(field for field in self.spec.fields.values() if field.label == name)
            value = str((self.outcome.register & field.mask) >> field.bits[0])
        self[name] = value
        return value

    def __bool__(self) -> bool:
        return True

    @property
    def register_before(self) -> int:
        return self.previous.outcome.register if self.previous else layout_of(self.spec).default


def calls_in(
    program: st.Program, outcomes: Sequence[Outcome], spec: Spec, before: st.Program = ()
) -> Iterator[Call]:
    """Yields a `Call` for each step that has an outcome and is not a back-door step.

    `before` is the program that the device ran before this one.
    """
    effects, live_at_start = effects_in(program, outcomes, spec)
    inherited = [step for step in before if _state_set_by(step) & live_at_start]
    previous: Call | None = None
    pad_value, reads = None, 0
    latest: dict[object, tuple[Call, int]] = {}
    writes: list[tuple[st.Step, Outcome]] = []
    for step, outcome, effect in zip(program, outcomes, effects, strict=False):
        op = st.op_of(step)
        if op.family == "back-door":
            if op.reply:
                reads += 1
            else:
                writes.append((step, outcome))
            continue
        call = Call()
        call.spec, call.step, call.op, call.outcome, call.effect = spec, step, op, outcome, effect
        call.is_refused = any(each.rule != SECOND_SET for each in outcome.violations)
        call.number, call.reads_before = previous.number + 1 if previous else 0, reads
        call.previous, call.pad_value, call.inherited = previous, pad_value, inherited
        kind = op.name if op.family == "state" else op.family, getattr(step, "type", None)
        call.alike, since = latest.get(kind, (None, 0))
        call.nth, call.writes = call.alike.nth + 1 if call.alike else 1, writes[since:]
        if outcome.transfer:
            writes.append((step, outcome))
        elif isinstance(step, st.SetPadValue):
            pad_value = step
        latest[kind], previous, inherited = (call, len(writes)), call, []
        yield call


def _state_set_by(step: st.Step) -> int:
    if isinstance(step, st.SetCtrlSpr):
        return bit_mask(step.startBit, step.endBit) if 0 <= step.startBit <= step.endBit else 0
    return written_by(step, Outcome())


@feature()
def op(call: Call) -> str:
    return call.op.name


@feature()
def dtype(call: Call) -> str:
    return short_name(call.step.dtype) if hasattr(call.step, "dtype") else ""


@feature()
def path(call: Call) -> str:
    """The call's path, or the bare code that it gives in place of one."""
    return str(getattr(call.step, "type", ""))
