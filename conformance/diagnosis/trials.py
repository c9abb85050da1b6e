"""Splits a program into trials: each call, with its elements, blocks or fields by class."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np

from ascert.conformance.diagnosis.examined import NOWHERE, Examined, Places, Symptom
from ascert.conformance.diagnosis.memory_blame import MemoryBlame
from ascert.conformance.diagnosis.terms import OUTSIDE, History, call_terms, step_terms
from ascert.conformance.diagnosis.units import Axes, block_axes, class_terms, classes, lane_axes
from ascert.conformance.results import Unit
from ascert.model.expected import Elements, RegisterBits
from ascert.model.features import Call
from ascert.model.numerics.formats import Mask
from ascert.spec import steps as st

# What was asked of a call: its answer, by op, or its result, by family.
Subject = tuple[bool, str]


@dataclass(slots=True, eq=False)
class Row:
    """The units of one call that have the same terms. `step` is the first that shows one wrong."""

    terms: tuple[str, ...]
    total: int
    wrong: int = 0
    step: int = 0
    places: Places = field(default_factory=lambda: NOWHERE)  # in that step's reply

    @property
    def place(self) -> int:
        return int(self.places[0]) if self.places.size else 0


@dataclass(slots=True, eq=False)
class Trial:
    """`suspects` are the other copies that could have made its bytes wrong."""

    examined: Examined
    step: int
    terms: set[str]
    unit: Unit
    rows: list[Row]
    symptom: Symptom | None = None
    suspects: list["Trial"] = field(default_factory=list)
    is_doubtful: bool = False  # a suspect, and so no evidence of what is right
    is_late: bool = False  # the program's state was wrong already, so it is no evidence at all

    @property
    def is_of_result(self) -> bool:
        return self.unit not in ("calls", "programs")

    @property
    def is_of_memory(self) -> bool:
        return self.is_of_result and "family=copy" in self.terms


def failing_subjects(examined: Examined) -> set[Subject]:
    if examined.has_died:
        return {(False, st.op_name(step)) for step in examined.case.steps}
    found = set()
    for index, wrong in examined.wrong.items():
        op = st.op_of(examined.case.steps[index])
        family = "copy" if op.family == "back-door" else op.family
        found.add((True, family) if wrong.symptom == "data" else (False, op.name))
    return found


def trials_of(examined: Examined, subjects: Collection[Subject]) -> list[Trial]:
    found: list[Trial] = []
    history, copies = History(), dict[int, Trial]()
    blame = MemoryBlame(examined)
    for index, step in enumerate(examined.case.steps[: examined.judged]):
        call, op = examined.calls.get(index), st.op_of(step)
        asks_answer = (False, op.name) in subjects and index not in examined.undecided
        asks_result = call and (True, op.family) in subjects and _has_result(examined, index, blame)
        if asks_answer or asks_result:
            terms = call_terms(call, history) if call else set(step_terms(step))
            if asks_answer:
                found.append(_answer(examined, index, terms))
            if asks_result and call:
                found.append(trial := _result(examined, index, call, terms, history, blame))
                copies[index] = trial
        if (places := blame.ownerless.get(index)) is not None:
            row = Row((), 1, 1, index, places)
            found.append(Trial(examined, index, set(step_terms(step)), "results", [row], "data"))
        if call:
            history.follow(call)
    for index, suspects in blame.suspects.items():
        for suspect in filter(None, map(copies.get, suspects) if index in copies else ()):
            copies[index].suspects.append(suspect)
            suspect.is_doubtful = True
    _mark_late(found)
    return found


def _mark_late(trials: list[Trial]) -> None:
    """Wrong CTRL may spoil any later call, and a wrong copy any later copy."""
    is_ctrl_wrong = is_memory_wrong = False
    for trial in trials:
        trial.is_late = is_ctrl_wrong or (is_memory_wrong and "family=copy" in trial.terms)
        is_ctrl_wrong |= trial.unit == "fields" and trial.symptom is not None
        is_memory_wrong |= trial.is_of_memory and trial.symptom is not None


def _has_result(examined: Examined, index: int, blame: MemoryBlame) -> bool:
    call, wrong = examined.calls[index], examined.wrong.get(index)
    if examined.has_died or index in examined.undecided or (wrong and wrong.symptom != "data"):
        return False
    if call.op.family == "copy":
        return call.effect.is_read or index in blame.suspects or index in blame.accused
    return call.outcome.expected is not None and call.effect.is_read and not call.outcome.violations


def _answer(examined: Examined, index: int, terms: set[str]) -> Trial:
    wrong = examined.wrong.get(index)
    symptom = wrong.symptom if wrong and wrong.symptom != "data" else None
    if examined.has_died:
        symptom = "timeout" if examined.attempt.status == "timeout" else "crash"
    return Trial(examined, index, terms, "calls", [Row((), 1, bool(symptom), index)], symptom)


def _result(
    examined: Examined,
    index: int,
    call: Call,
    terms: set[str],
    history: History,
    blame: MemoryBlame,
) -> Trial:
    expected, wrong = call.outcome.expected, examined.wrong.get(index)
    places = wrong.places if wrong else NOWHERE
    unit: Unit = "elements"
    if isinstance(expected, RegisterBits):
        unit, rows = "fields", list(_field_rows(call, expected, history, index, places))
    elif isinstance(expected, Elements):
        axes = lane_axes(call) if expected.operands else {}
        steps = np.full(places.size, index)
        rows = _rows(axes, expected.bits.size, expected.judged, places, steps, places)
    else:
        transfer = call.outcome.transfer
        unit = "elements" if transfer and transfer.elements else "blocks"
        rows = list(_copy_rows(call, index, blame))
    symptom: Symptom | None = "data" if any(row.wrong for row in rows) else None
    return Trial(examined, index, terms, unit, rows, symptom)


def _field_rows(
    call: Call, expected: RegisterBits, history: History, index: int, places: Places
) -> Iterator[Row]:
    rest = places
    for each in call.spec.fields.values():
        if each.mask & expected.mask:
            own = places[(places >= each.bits[0]) & (places <= each.bits[1])]
            rest = rest[(rest < each.bits[0]) | (rest > each.bits[1])]
            terms = f"field={each.label}", f"ctrl={each.label}:{call[each.label]}"
            yield Row((*terms, *history.state_terms(each.label)), 1, own.size > 0, index, own)
    yield Row(("field=none",), 1, rest.size > 0, index, rest)


def _copy_rows(call: Call, index: int, blame: MemoryBlame) -> Iterator[Row]:
    if call.effect.bytes_read:
        axes, is_read, units_of = block_axes(call)
        steps, places, written = blame.written(index)
        yield from _rows(axes, is_read.size, is_read, units_of(written), steps, places)
    step, places = blame.stray.get(index, (0, NOWHERE))
    yield Row((OUTSIDE,), 1, places.size > 0, step, places)


def _rows(
    axes: Axes, size: int, is_read: Mask | None, wrong: Places, steps: Places, places: Places
) -> list[Row]:
    """`wrong` has the unit of each wrong place, and `steps` the step that shows it."""
    keys, names = classes(axes, size), tuple(axes)
    if is_read is not None and wrong.size:
        is_read[wrong] = True
    found, totals = np.unique(keys if is_read is None else keys[is_read], return_counts=True)
    rows = {
        key: Row(class_terms(names, key), total)
        for key, total in zip(found.tolist(), totals.tolist(), strict=True)
    }
    wrong_keys = keys[wrong]
    for key in np.unique(wrong_keys).tolist():
        row, own = rows[key], wrong_keys == key
        row.wrong, row.step = np.unique(wrong[own]).size, int(steps[own][0])
        row.places = places[own & (steps == row.step)]
    return list(rows.values())
