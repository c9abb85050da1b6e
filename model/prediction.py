"""Runs a program under every choice of readings that is still open, and classifies it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from ascert.model.expected import Elements, RegisterBits
from ascert.model.loops import SECOND_SET
from ascert.model.machine import Machine
from ascert.model.outcome import Outcome
from ascert.model.trace import Trace, WorkLimitError
from ascert.spec import steps as st
from ascert.spec.language import Note
from ascert.spec.protocol import MAIN_PRODUCT
from ascert.spec.rulebook import Spec

# The readings that a device may still take, by open point. A point that is absent is fully open.
Readings = Mapping[str, tuple[str, ...]]


@dataclass(slots=True)
class Prediction:
    """One run of the model. Past a work limit, `outcomes` ends with the step that reached it."""

    outcomes: list[Outcome]
    trace: Trace

    def rules(self) -> set[str]:
        """Every rule that decided something in this run."""
        found = set(self.trace.consulted)
        refused = False
        for outcome in self.outcomes:
            found.update(outcome.background)
            if outcome.violations:
                refused = True
                found.update(violation.rule for violation in outcome.violations)
                found.add("call.error-report")
                continue
            found.update(outcome.rules, ["call.answered"])
            if transfer := outcome.transfer:
                found.update(transfer.loop_rules, transfer.value_rules)
                found.update(transfer.fill_rules, transfer.block_rules, transfer.gap_rules)
            expected = outcome.expected
            if isinstance(expected, Elements):
                found.update(expected.operation.rules(expected.operands))
            elif isinstance(expected, RegisterBits):
                found.update(k for k, f in self.trace.spec.fields.items() if f.mask & expected.mask)
            if expected and refused:
                found.add("call.refusal-changes-nothing")
        return found


def predictions(
    program: st.Program,
    spec: Spec,
    readings: Readings,
    product: str = MAIN_PRODUCT,
    dry: bool = False,
) -> Iterator[Prediction]:
    """One prediction for each combination of the open readings that the program depends on."""
    pending: list[dict[str, str]] = [{}]
    first = {point: allowed[0] for point, allowed in readings.items()}
    while pending:
        fixed = pending.pop()
        machine = Machine(spec, first | fixed if fixed else first, product, dry)
        outcomes = []
        try:
            for step in program:
                outcomes.append(machine.step(step))
        except WorkLimitError as error:
            machine.trace.now.outside = error.reason
            outcomes.append(machine.trace.now)
        yield Prediction(outcomes, machine.trace)
        for point, taken in machine.trace.consulted.items():
            if point not in fixed and not (dry and point in machine.trace.data_only):
                allowed = readings.get(point) or spec.points[point].readings
                pending += [fixed | {point: other} for other in allowed if other != taken]
                fixed = fixed | {point: taken}


@dataclass(slots=True)
class Requirements:
    """What a program asks of a device, whichever of the open readings the device takes."""

    diagnostic: bool = False
    outside: Note | None = None
    needs_power_on: bool = False
    wide_pitch: bool = False
    doubtful_fill: bool = False
    gm_end: int = 0
    points: set[str] = field(default_factory=set)
    extensions: set[str] = field(default_factory=set)
    ruled_out_by: set[str] = field(default_factory=set)  # it is not sent to a device with these
    refusable: set[int] = field(default_factory=set)  # steps that a right device may refuse


def requirements_of(runs: Iterable[Prediction]) -> Requirements:
    """The one place that says whether a program is valid, invalid or outside the suite."""
    found = Requirements()
    for run in runs:
        found.needs_power_on |= run.trace.needs_power_on
        found.wide_pitch |= run.trace.wide_pitch
        found.doubtful_fill |= run.trace.doubtful_fill
        found.gm_end = max(found.gm_end, run.trace.gm_end)
        found.points.update(run.trace.consulted)
        found.extensions |= run.trace.extensions
        found.ruled_out_by |= run.trace.ruled_out_by
        for index, outcome in enumerate(run.outcomes):
            if outcome.outside:
                found.outside = found.outside or outcome.outside
            if outcome.violations:
                found.refusable.add(index)
                found.diagnostic |= any(v.rule != SECOND_SET for v in outcome.violations)
            if outcome.contested not in ((), (SECOND_SET,)):
                found.diagnostic = True
    return found
