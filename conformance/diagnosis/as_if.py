"""Looks for one change under which the model gives a cause's wrong answers, and no others."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ascert.conformance.diagnosis.changes import Change, changes_for
from ascert.conformance.diagnosis.examined import NOWHERE, Examined
from ascert.conformance.diagnosis.grouping import Part
from ascert.conformance.diagnosis.terms import IDENTITY, name_of
from ascert.conformance.diagnosis.trials import Row, Trial
from ascert.conformance.judging.judge import difference, wrong_places
from ascert.model.expected import MemoryImage
from ascert.model.machine import Machine
from ascert.model.memory import UNKNOWN
from ascert.model.outcome import Outcome
from ascert.model.trace import WorkLimitError

_LEAST_CALLS = 2  # a single wrong answer fits too many changes


class Hypothesis(NamedTuple):
    """The change is made in each call of `scope`, by program and step."""

    change: Change
    scope: dict[Examined, set[int]]

    def explains(self, failures: Iterable[tuple[Trial, Row]], least: int = 2) -> bool:
        """Whether the changed model gives these wrong answers.

        A misplaced copy may read bytes that were never written, which no model knows. None of
        the programs may speak against the change, and at `least` so many must be judged whole.
        """
        rows: defaultdict[Examined, list[Row]] = defaultdict(list)
        for trial, row in failures:
            rows[trial.examined].append(row)
        confirmed = 0
        for examined, own in rows.items():
            if (fits := self._fits(examined, own)) is False:
                return False
            confirmed += fits is True
        return confirmed >= min(least, len(rows))

    def spares(self, programs: Iterable[Examined]) -> bool:
        """Whether all that the device got right is still right."""
        for examined in programs:
            outcomes = takewhile(lambda outcome: not outcome.outside, self._outcomes(examined))
            for index, (outcome, reply) in enumerate(
                zip(outcomes, examined.attempt.replies, strict=False)
            ):
                wrong = examined.wrong.get(index)
                if outcome.expected is None or index in examined.undecided:
                    continue
                if wrong and wrong.symptom != "data":
                    continue
                if difference(outcome, reply) in ("wrong-data", "wrong-value"):
                    places = wrong_places(outcome, reply)
                    if not np.isin(places, wrong.places if wrong else NOWHERE).all():
                        return False
        return True

    def _fits(self, examined: Examined, rows: list[Row]) -> bool | None:
        """None if it leaves the suite, or some of the wrong bytes unjudged."""
        outcomes, is_judged = self._outcomes(examined), True
        if any(outcome.outside for outcome in outcomes[: max(row.step for row in rows)]):
            return None
        for step in {row.step for row in rows}:
            if step >= len(outcomes) or (expected := outcomes[step].expected) is None:
                return False
            places = np.concatenate([row.places for row in rows if row.step == step])
            if np.isin(places, wrong_places(outcomes[step], examined.attempt.replies[step])).any():
                return False
            if isinstance(expected, MemoryImage):
                flags = np.frombuffer(expected.flags, np.uint8)
                is_judged &= not (flags[places] == UNKNOWN).any()
        return is_judged or None

    def _outcomes(self, examined: Examined) -> list[Outcome]:
        """None of them, if the change does not touch the program."""
        change, calls, trace = self.change, examined.calls, examined.attempt.runs[0].trace
        changed: Collection[int] = self.scope.get(examined, ())
        if change.omits:
            changed = {index for index, call in calls.items() if change.omits(call)}
        if not changed:
            return []
        machine, outcomes = Machine(trace.spec, {**trace.chosen, **trace.consulted}), []
        try:
            for index, step in enumerate(examined.case.steps[: examined.judged]):
                is_changed = index in changed
                outcomes.append(
                    change.run(machine, calls[index]) if is_changed else machine.step(step)
                )
        except WorkLimitError:
            pass
        return outcomes


def hypothesis_for(parts: Sequence[Part], examined: Sequence[Examined]) -> Hypothesis | None:
    """It is tried on every call of the kinds that the conditions name, whatever their other terms.

    If two changes to the same thing fit, the answers do not tell which it is.
    """
    table = parts[0].table
    failures = [failure for part in parts for failure in table.listed(part.rows)]
    if table.symptom != "data" or len({trial for trial, _ in failures}) < _LEAST_CALLS:
        return None
    failures.sort(key=lambda failure: len(failure[0].examined.case.steps))
    first = min(parts[0].failures, key=lambda failure: len(failure[0].examined.case.steps))
    if (call := first[0].examined.calls.get(first[0].step)) is None:
        return None
    for scope in _scopes(parts):
        found: list[Hypothesis] = []
        for change in changes_for(call):
            if found and change.about != found[0].change.about:
                break
            each = Hypothesis(change, scope)
            if each.explains([first], 0) and each.explains(failures) and each.spares(examined):
                found.append(each)
        if found:
            return found[0] if len(found) == 1 else None
    return None


def _scopes(parts: Sequence[Part]) -> Iterable[dict[Examined, set[int]]]:
    """The whole family of the failing calls, and then only such calls as the conditions name."""
    table, tried = parts[0].table, 0
    families = {t for part in parts for trial, _ in part.failures for t in trial.terms}
    kinds = [[term] for term in families if name_of(term) == "family"]
    named = [[term for term in part.stated_terms if name_of(term) in IDENTITY] for part in parts]
    for choices in (kinds, named):
        scope: defaultdict[Examined, set[int]] = defaultdict(set)
        for trial in table.spans:
            if any(map(trial.terms.issuperset, choices)) and trial.step in trial.examined.calls:
                scope[trial.examined].add(trial.step)
        if (size := sum(map(len, scope.values()))) != tried:
            tried = size
            yield scope
