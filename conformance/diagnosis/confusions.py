"""Changes that mix up two values or two bits, and so show as two opposite faults."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, get_args

from msgspec.structs import replace

from ascert.conformance.diagnosis.changes import Change, Code, Confusion, reading_as
from ascert.model.ctrl import Ctrl
from ascert.model.features import Call
from ascert.model.machine import Machine
from ascert.model.outcome import Outcome
from ascert.spec import steps as st
from ascert.spec.language import note
from ascert.spec.schema import FieldRule

_MODES = {"roundMode": get_args(st.RoundMode), "satMode": get_args(st.SatMode)}


def confusions(call: Call, codes: Sequence[Code]) -> Iterator[Change]:
    """Each of `codes` would give this call's wrong answer."""
    for field, code in codes if call.op.follows_ctrl else ():
        yield from _of_field(call, field, code)
    for name, modes in _MODES.items() if isinstance(call.step, st.Cast) else ():
        own = getattr(call.step, name)
        for pair in ((min(own, mode), max(own, mode)) for mode in modes if mode != own):
            words = note("as-if.swapped-values", name=name, first=pair[0], second=pair[1])
            kind = Confusion(partial(_argument, name), pair)
            yield Change(words, f"{name} swapped", partial(_with_other_mode, name, pair), kind)


def _of_field(call: Call, field: FieldRule, code: int) -> Iterator[Change]:
    first, second = sorted((dict(call.outcome.ctrl)[field.id], code))
    kind, about = Confusion(partial(_code_read, field), (first, second)), f"{field.label} confused"
    swapping = reading_as(field, lambda ctrl: _other((first, second), ctrl.code(field.id)))
    key = "as-if.inverted" if _is_one_bit(field) else "as-if.swapped-values"
    yield Change(note(key, name=field.label, first=first, second=second), about, swapping, kind)
    for other in filter(_is_one_bit, call.spec.fields.values()) if _is_one_bit(field) else ():
        if other is not field and call.outcome.register >> other.bits[0] & 1 == code:
            words = note("as-if.read-from", name=field.label, other=other.label)
            yield Change(words, about, reading_as(field, partial(_code_held, other)), kind)


def _is_one_bit(field: FieldRule) -> bool:
    return field.mask.bit_count() == 1


def _code_read(field: FieldRule, call: Call) -> int | None:
    return dict(call.outcome.ctrl).get(field.id)


def _code_held(field: FieldRule, ctrl: Ctrl) -> int:
    return ctrl.code(field.id)


def _argument(name: str, call: Call) -> object:
    return getattr(call.step, name, None)


def _other(pair: tuple[Any, Any], value: Any) -> Any:
    return pair[value == pair[0]]


def _with_other_mode(name: str, pair: tuple[str, str], machine: Machine, call: Call) -> Outcome:
    return machine.step(replace(call.step, **{name: _other(pair, _argument(name, call))}))
