"""Runs the model with one change, and holds it against what the device answered."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ascert.conformance.diagnosis.changes import Change, Confusion
from ascert.conformance.diagnosis.examined import NOWHERE, Examined, Places
from ascert.conformance.diagnosis.trials import Row
from ascert.conformance.diagnosis.units import lane_terms
from ascert.conformance.judging.judge import difference, wrong_places
from ascert.model.expected import Elements, MemoryImage
from ascert.model.features import Call
from ascert.model.machine import Machine
from ascert.model.memory import UNKNOWN
from ascert.model.outcome import Outcome
from ascert.model.trace import WorkLimitError
from ascert.spec import steps as st

# By program and step, the terms of each row that is meant.
Scope = dict[Examined, dict[int, set[tuple[str, ...]]]]


@dataclass(eq=False)
class Hypothesis:
    """The change is made in each call of `scope`. A narrow one says nothing of other rows."""

    change: Change
    scope: Scope
    is_narrow: bool = False
    steps_run: int = 0
    _runs: dict[Examined, dict[int, Outcome]] = field(default_factory=dict)
    _wrong: dict[tuple[Examined, int], Places] = field(default_factory=dict)

    def gives(self, examined: Examined, row: Row) -> bool | None:
        """Whether the changed model gives these wrong answers.

        None if it leaves the suite or them unjudged: a misplaced copy may read bytes that were
        never written, which no model knows. None too if they hang on a doubtful reading.
        """
        outcomes = self._outcomes(examined)
        if row.step not in outcomes or outcomes[row.step].outside:
            return None if outcomes and next(reversed(outcomes.values())).outside else False
        if (expected := outcomes[row.step].expected) is None:
            return False
        wrong = self._wrong_places(examined, row.step)
        if wrong.size and not set(row.places.tolist()).isdisjoint(wrong.tolist()):
            return None if self._is_unsettled(examined, row.step, row.places) else False
        if isinstance(expected, MemoryImage):
            return UNKNOWN not in np.frombuffer(expected.flags, np.uint8)[row.places] or None
        return True

    def spares(self, programs: Sequence[Examined]) -> bool:
        """Whether all that the device got right is still right."""
        for examined in programs:
            for step, outcome in self._outcomes(examined).items():
                wrong = examined.wrong.get(step)
                if outcome.expected is None or outcome.outside or step in examined.undecided:
                    continue
                if wrong and wrong.symptom != "data":
                    continue
                if (places := self._wrong_places(examined, step)).size:
                    spoilt = np.setdiff1d(places, wrong.places if wrong else NOWHERE, True)
                    is_spoilt = spoilt.size and self._is_about(examined, step, spoilt)
                    if is_spoilt and not self._is_unsettled(examined, step, spoilt):
                        return False
        return True

    def _is_unsettled(self, examined: Examined, step: int, places: Places) -> bool:
        """Whether an open point decides these elements, and the change is a confusion.

        A confusion can mislead the probes, so the readings that they showed cannot test it.
        """
        if not isinstance(kind := self.change.kind, Confusion) or step not in examined.calls:
            return False
        call = examined.calls[step]
        rules = (
            rule
            for each in (call.outcome.expected, self._outcomes(examined)[step].expected)
            if isinstance(each, Elements)
            for rule in each.operation.rules(tuple(operand[places] for operand in each.operands))
        )
        return kind.has(call) and not call.spec.points.keys().isdisjoint(rules)

    def _is_about(self, examined: Examined, step: int, places: Places) -> bool:
        rows, call = self.scope.get(examined, {}).get(step), examined.calls.get(step)
        if not self.is_narrow or call is None:
            return True
        if rows and isinstance(call.outcome.expected, Elements):
            return not rows.isdisjoint(lane_terms(call, places))
        return bool(rows)

    def _wrong_places(self, examined: Examined, step: int) -> Places:
        if (examined, step) not in self._wrong:
            pair = self._outcomes(examined)[step], examined.attempt.replies[step]
            is_wrong = difference(*pair) in ("wrong-data", "wrong-value")
            self._wrong[examined, step] = wrong_places(*pair) if is_wrong else NOWHERE
        return self._wrong[examined, step]

    def _outcomes(self, examined: Examined) -> dict[int, Outcome]:
        """By step, those that the change may have touched, up to one that is outside the suite."""
        if examined not in self._runs:
            self._runs[examined] = {} if examined.has_died else self._run(examined)
            self.steps_run += 0 if self.change.recompute else len(self._runs[examined])
        return self._runs[examined]

    def _run(self, examined: Examined) -> dict[int, Outcome]:
        change, calls, trace = self.change, examined.calls, examined.attempt.runs[0].trace
        meant = changed = set(self.scope.get(examined, ()))
        if change.kind and (meant or not self.is_narrow):
            changed = {index for index, call in calls.items() if change.kind.has(call)}
            if not self.is_narrow:
                meant = set(range(min(changed, default=examined.judged), examined.judged))
        if change.recompute:
            return {index: change.recompute(calls[index]) for index in changed}
        machine, outcomes = Machine(trace.spec, trace.readings_in_force), {}
        try:
            for index, step in enumerate(examined.case.steps[: examined.judged] if changed else ()):
                op = st.op_of(step)
                if index in changed:
                    outcomes[index] = change.run(machine, calls[index])
                elif op.result_type and (
                    index not in meant or _is_as_before(machine, calls[index])
                ):
                    continue  # a computation changes no state
                elif op.result_type or not change.is_of_computations or not op.reply:
                    outcomes[index] = machine.step(step)
                if index in outcomes and outcomes[index].outside:
                    break
        except WorkLimitError:
            pass
        return outcomes


def _is_as_before(machine: Machine, call: Call) -> bool:
    return machine.ctrl.bits == call.outcome.register
