"""Checks a stream of calls against the rules. It keeps the registers, and moves no data."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ascert.model.advice import advice_on, other_readings
from ascert.model.machine import Machine
from ascert.model.outcome import Outcome, Violation
from ascert.model.trace import WorkLimitError
from ascert.spec import steps as st
from ascert.spec.language import Note, note
from ascert.spec.program import ProgramFile
from ascert.spec.rulebook import Spec
from ascert.spec.traces import Traced


class Remark(NamedTuple):
    """A broken rule or a warning. `line` is 0 for a program file, and `step` counts from 0."""

    line: int
    step: int
    about: Violation | Note


class Linter:
    def __init__(self, spec: Spec, readings: Mapping[str, str], product: str) -> None:
        self._spec, self._readings, self._product = spec, readings, product
        self._consulted: dict[str, str] = {}
        self.calls = 0

    def remarks(self, items: Iterable[Traced]) -> Iterator[Remark]:
        """Single steps form one long program. Each whole program starts from power-on."""
        machine, index, last_line = self._powered_on(), 0, 0
        for line, item in items:
            if isinstance(item, ProgramFile):
                yield from self.remarks(Traced(line, step) for step in item.steps)
                continue
            for about in self._check(machine, item):
                yield Remark(line, index, about)
            index, last_line = index + 1, line
        self.calls += index
        yield from (Remark(last_line, index - 1, about) for about in machine.state_left_on())
        self._consulted |= machine.trace.consulted

    @property
    def open_results(self) -> list[Note]:
        """Notes on the open points that results may depend on. Only the data could tell."""
        found = []
        for key, taken in self._consulted.items():
            readings = self._spec.points[key].readings
            others = ", ".join(name for name in readings if name != taken)
            is_of_results = not any(reading.refuses for reading in readings.values())
            if others and is_of_results and key not in self._readings:
                found.append(note("model.open-maybe", point=key, reading=taken, others=others))
        return found

    def _powered_on(self) -> Machine:
        return Machine(self._spec, self._readings, self._product, dry=True)

    def _check(self, machine: Machine, step: st.Step) -> tuple[Violation | Note, ...]:
        machine.trace.work.clear()
        try:
            outcome = machine.step(step)
        except WorkLimitError:  # the arguments have been checked by then
            outcome = machine.trace.now
            if outcome.transfer:
                outcome.warnings += (note("model.overlap-unchecked"),)
        found = outcome.violations + outcome.cautions + advice_on(step, outcome, self._spec)
        return (*found, *self._contested(machine, outcome)) if outcome.contested else found

    def _contested(self, machine: Machine, outcome: Outcome) -> Iterator[Note]:
        is_refused = bool(outcome.violations)
        if len({violation.rule for violation in outcome.violations}) > 1:
            return  # another reading would not save the call
        for point in dict.fromkeys(outcome.contested).keys() - self._readings:
            readings, taken = self._spec.points[point].readings, machine.trace.consulted[point]
            others = [name for name, reading in readings.items() if reading.refuses != is_refused]
            if others and taken not in others:
                yield other_readings(point, taken, others, outcome)
