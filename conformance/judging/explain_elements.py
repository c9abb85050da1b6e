"""Finds the rule behind a wrong element, by asking which one change gives the device's answer."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ascert.conformance.results import Failure
from ascert.model.expected import Elements
from ascert.model.machine import Machine
from ascert.model.numerics.conversion import Conversion
from ascert.model.numerics.formats import as_bits, show_number
from ascert.model.numerics.four_bit import NIBBLE_RULE, sets_high_nibble
from ascert.model.numerics.mmad import OVERFLOW_RULES
from ascert.model.prediction import Prediction
from ascert.spec import steps as st
from ascert.spec.fields import HIFLOAT8, NAN_SATURATION
from ascert.spec.language import note
from ascert.spec.protocol import Reply
from ascert.spec.schema import SaturationRule

_NAN = "cast.nan"
_ROUNDING = "round"  # a part of the id of each rule on rounding
_ROUND_MODES = ("FLOOR", "CEIL", "TRUNC", "RINT", "ROUND")
_ALIKE_CALLS = 8  # of a program, that are asked what they show

Places = NDArray[np.intp]


class _Answer:
    """A computation and the device's reply to it, which has the right length."""

    def __init__(self, step: st.Step, run: Prediction, index: int, data: bytes) -> None:
        self.step, self.trace, self.outcome, self.data = step, run.trace, run.outcomes[index], data
        assert isinstance(self.outcome.expected, Elements)
        self.expected = self.outcome.expected
        self.wrong = self.expected.wrong(data)
        self.deciding: tuple[str, ...] = getattr(self.expected.operation, "deciding", ())

    @property
    def table_row(self) -> SaturationRule | None:
        rules = (self.trace.spec.rules[rule] for rule in self.deciding)
        return next((rule for rule in rules if isinstance(rule, SaturationRule)), None)

    def rules(self, places: Places | slice) -> list[str]:
        operands = tuple(operand[places] for operand in self.expected.operands)
        return self.expected.operation.rules(operands)

    def mended_by_code(self, field_id: str, code: int) -> Places | None:
        """The wrong elements that are right if a CTRL field holds this code.

        None if an element that was right is then wrong.
        """
        trace, register = self.trace, self.outcome.register
        machine = Machine(trace.spec, trace.readings_in_force)
        for field in trace.spec.fields.values():
            held = (register & field.mask) >> field.bits[0]
            machine.step(st.SetCtrlSpr(*field.bits, code if field.id == field_id else held))
        outcome = machine.step(self.step)
        if outcome.outside or not isinstance(outcome.expected, Elements):
            return None
        return self._mended_by(outcome.expected)

    def mended_by_setting(self, **setting: Any) -> Places | None:
        """The same for a change to the operation, which need not be one that a call can ask for."""
        operation: Any = self.expected.operation
        other, operands = dataclasses.replace(operation, **setting), self.expected.operands
        return self._mended_by(Elements(other, operands, other.apply(*operands)))

    def mended_by_other_saturation(self) -> Places | None:
        saturates = getattr(self.expected.operation, "saturate", None)
        if saturates is None:
            return self.wrong[:0]
        return self.mended_by_setting(saturate=not saturates)

    def _mended_by(self, other: Elements) -> Places | None:
        left = other.wrong(self.data)
        mended = np.setdiff1d(self.wrong, left, assume_unique=True)
        return mended if mended.size + left.size == self.wrong.size else None


def explain_elements(
    failure: Failure, program: st.Program, replies: Sequence[Reply], run: Prediction, place: int
) -> Failure:
    """`failure.step` is the computation. Elements before `place` are left out."""
    index = failure.step
    assert index is not None
    answer = _Answer(program[index], run, index, bytes.fromhex(replies[index].data or ""))
    step, expected, wrong = answer.step, answer.expected, answer.wrong
    at, dtype = int(wrong[wrong >= place][0]), expected.operation.result_type
    own = slice(at, at + 1)
    types = [getattr(step, name) for name in st.op_of(step).operands.values()]
    return replace(
        failure,
        rules=_suspects(answer, at, _alike_answers(program, replies, run, index)),
        at=note("judge.at-element", index=at, wrong=wrong.size, total=expected.bits.size),
        input=", ".join(map(show_number, (operand[own] for operand in expected.operands), types)),
        expected=note("judge.text", text=show_number(expected.bits[own], dtype)),
        actual=note("judge.text", text=show_number(as_bits(answer.data, dtype)[own], dtype)),
        element=at,
        ctrl=dict(answer.outcome.ctrl),
    )


def _suspects(answer: _Answer, at: int, alike: Iterator[_Answer]) -> list[str]:
    """A switch comes first only if its other position explains the element, and spoils no other."""
    rules = sorted(answer.rules(slice(at, at + 1)), key=lambda rule: rule.startswith("open."))
    dtype = answer.expected.operation.result_type
    if sets_high_nibble(as_bits(answer.data, dtype)[at : at + 1], dtype):
        return [NIBBLE_RULE, *rules]
    stated = [rule for rule in rules if not rule.startswith("open.")]
    of_values = [rule for rule in stated if rule not in answer.deciding]
    by_switch, switch = 0, ""
    if len(of_values) < len(stated):
        by_switch, switch = _explaining_switch(answer, at, alike)
    if rules[0] in OVERFLOW_RULES.values() and switch != HIFLOAT8:
        return rules  # the rule of the saturation field says nothing of Mmad
    if not switch and not answer.expected.operands:  # a field then decides every element, if set
        fields = answer.trace.spec.fields
        switch = next((key for key, code in answer.outcome.ctrl if code != fields[key].default), "")
    first = [switch, *(rule for rule in stated if rule in answer.deciding)] if switch else of_values
    rounding = [rule for rule in of_values if _ROUNDING in rule.split(".")]
    if rounding and first[0] not in rounding and isinstance(answer.expected.operation, Conversion):
        mended = (answer.mended_by_setting(mode=mode) for mode in _ROUND_MODES)
        if any(_explained(each, at) > by_switch for each in mended):
            first = [*rounding, *of_values]
    return list(dict.fromkeys([*first, *rules]))


def _explained(mended: Places | None, at: int) -> int:
    """How many elements a change explains, if this one is among them."""
    return mended.size if mended is not None and at in mended else 0


def _explaining_switch(answer: _Answer, at: int, alike: Iterator[_Answer]) -> tuple[int, str]:
    """How many wrong elements it explains, and its rule."""
    row, fields = answer.table_row, answer.trace.spec.fields
    found: dict[tuple[str, int], int] = {}
    for key, held in reversed(dict(answer.outcome.ctrl).items()):  # the most specific is read last
        for code in (code for code in fields[key].codes if code != held):
            mended = answer.mended_by_code(key, code)
            # Any clamp may get NaN wrong, so NaN alone shows only that its own field was ignored.
            is_ignored = key == NAN_SATURATION and code == fields[key].default
            if _explained(mended, at) and (is_ignored or _is_not_all_nan(answer, mended)):
                found[key, code] = _explained(mended, at)
    if row is None or any(key not in row.when for key, _ in found):
        return next(((n, key) for (key, _), n in found.items()), (0, ""))
    mended = answer.mended_by_other_saturation()
    if not (count := _explained(mended, at)) or not _is_not_all_nan(answer, mended):
        return 0, ""
    return count, _misread_field(row, found, alike) or row.id


def _is_not_all_nan(answer: _Answer, places: Places | None) -> bool:
    return places is not None and set(answer.rules(places)).difference(answer.deciding) != {_NAN}


def _misread_field(
    row: SaturationRule, codes: Iterable[tuple[str, int]], alike: Iterator[_Answer]
) -> str | None:
    """One call cannot tell a broken row of the saturation table from the wrong choice of a row.

    A field that chooses is blamed only if another call shows the row working, and none speaks
    against the field's other code.
    """
    others = list(alike)
    if any(each.table_row is row and each.mended_by_other_saturation() is None for each in others):
        for key, code in codes:
            if all(each.mended_by_code(key, code) is not None for each in others):
                return key
    return None


def _alike_answers(
    program: st.Program, replies: Sequence[Reply], run: Prediction, index: int
) -> Iterator[_Answer]:
    """The nearest other calls of the same op and types."""
    op = st.op_of(program[index])
    names = [*op.operands.values(), op.result_type]

    def answers() -> Iterator[_Answer]:
        for at in sorted(range(len(replies)), key=lambda at: abs(at - index))[1:]:
            step, expected = program[at], run.outcomes[at].expected
            if type(step) is op.step and isinstance(expected, Elements):
                is_alike = all(getattr(step, n) == getattr(program[index], n) for n in names)
                with suppress(ValueError):  # a reply that is not hex
                    data = bytes.fromhex(replies[at].data or "")
                    if is_alike and len(data) == expected.bits.nbytes:
                        yield _Answer(step, run, at, data)

    return islice(answers(), _ALIKE_CALLS)
