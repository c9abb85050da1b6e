"""Measures programs and traces that no device ran, as if every reply were judged."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ascert.conformance.coverage.meter import Meter
from ascert.model.features import calls_in
from ascert.model.machine import Machine
from ascert.model.outcome import Outcome
from ascert.model.prediction import Readings
from ascert.model.trace import WorkLimitError
from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.program import ProgramFile
from ascert.spec.rulebook import Spec
from ascert.spec.traces import Traced

# A trace is measured a window at a time. A step counts as `STEP_BYTES` plus its data.
STEP_BYTES = 3200
WINDOW_BYTES = 64_000_000
_LEAST_STEPS = 32  # in a window, however much data they have


class StimulusMeter(Meter):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec, st.EXTENSIONS)
        self.extensions_used: set[str] = set()
        self.calls = 0

    def add_program(
        self, steps: st.Program, before: st.Program, where: object, readings: Readings | None = None
    ) -> None:
        chosen = {point: names[0] for point, names in (readings or {}).items()}
        machine = Machine(self.spec, chosen)
        outcomes = [self.run(machine, step, where) for step in steps]
        self.measure_part(steps, outcomes, range(len(steps)), before)

    def add_trace(self, trace: Iterable[Traced], path: Path) -> bool:
        """Measures a trace, and returns whether it held any step."""
        long_program, has_steps = _LongProgram(self), False
        for line, item in trace:
            if isinstance(item, ProgramFile):
                self.add_program(item.steps, item.before, f"{path}:{line}")
                has_steps |= bool(item.steps)
            else:
                long_program.add(item, f"{path}:{line}")
                has_steps = True
        long_program.end()
        return has_steps

    def run(self, machine: Machine, step: st.Step, where: object) -> Outcome:
        try:
            outcome = machine.step(step)
        except WorkLimitError as error:
            raise UserError("input.in", error.reason, where=where) from None
        self.extensions_used |= machine.trace.extensions
        return outcome

    def measure_part(
        self, steps: st.Program, outcomes: Sequence[Outcome], part: range, before: st.Program = ()
    ) -> None:
        """Measures the calls at the indices in `part`.

        The other steps give their history and reads.
        """
        counted = {outcomes[index] for index in part}
        calls = [
            call for call in calls_in(steps, outcomes, self.spec, before) if call.outcome in counted
        ]
        self.calls += len(calls)
        self.measure_calls(calls)


class _LongProgram:
    """Measures a long trace in windows that overlap by half.

    Only the middle half of a window counts, so each call has steps before it and after it.
    """

    def __init__(self, meter: StimulusMeter) -> None:
        self._meter, self._machine = meter, Machine(meter.spec)
        self._steps: list[st.Step] = []
        self._outcomes: list[Outcome] = []
        self._weights: list[int] = []
        self._weight = self._counted = 0  # `_counted` steps of the window have been measured

    def add(self, step: st.Step, where: str) -> None:
        work = self._machine.trace.work
        work.clear()  # the limits of a program hold for each step alone
        self._outcomes.append(self._meter.run(self._machine, step, where))
        self._steps.append(step)
        data = sum(len(getattr(step, name)) for name in st.op_of(step).vectors)
        self._weights.append(STEP_BYTES + data + work.get("limit.bytes", 0))
        self._weight += self._weights[-1]
        if self._weight >= WINDOW_BYTES and len(self._steps) >= _LEAST_STEPS:
            self._slide()

    def end(self) -> None:
        self._measure_up_to(len(self._steps))

    def _slide(self) -> None:
        quarter = len(self._steps) // 4
        self._measure_up_to(max(self._counted, len(self._steps) - quarter))
        dropped = self._counted - quarter
        del self._steps[:dropped], self._outcomes[:dropped], self._weights[:dropped]
        self._weight, self._counted = sum(self._weights), quarter

    def _measure_up_to(self, end: int) -> None:
        self._meter.measure_part(self._steps, self._outcomes, range(self._counted, end))
        self._counted = end
