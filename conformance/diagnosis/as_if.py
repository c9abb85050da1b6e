"""Looks for one change under which the model gives a cause's wrong answers, and no others."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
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

Scope = dict[Examined, set[int]]
_LEAST_CALLS = 2  # a single wrong answer fits too many changes
_QUICK_PROGRAMS = 60
_SIGNATURE = ("op", "family", "from", "to", "dtype", "path", "style")
_STEPS = 30_000  # of the model; after so many, no further change is taken up


class Hypothesis(NamedTuple):
    """The change is made in each call of `scope`, by program and step."""

    change: Change
    scope: Scope
    search: "Search"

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
        self.search.steps_left -= examined.judged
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


class Search:
    """The search for changes in one run."""

    def __init__(self, examined: Sequence[Examined]) -> None:
        self._examined = sorted(examined, key=lambda each: each.judged)
        self.steps_left = _STEPS

    def hypothesis_for(self, parts: Sequence[Part]) -> Hypothesis | None:
        """If two changes to the same thing fit, the answers do not tell which it is."""
        table = parts[0].table
        if table.symptom != "data" or self.steps_left <= 0:
            return None
        failures = [failure for part in parts for failure in table.listed(part.rows)]
        failures.sort(key=lambda failure: failure[0].examined.judged)
        trial, row = min(parts[0].failures, key=lambda failure: failure[0].examined.judged)
        call = trial.examined.calls.get(trial.step)
        if call is None or len({each for each, _ in failures}) < _LEAST_CALLS:
            return None
        changes = list(changes_for(call))
        for scope in _scopes(parts):
            found: list[Hypothesis] = []
            for each in (Hypothesis(change, scope, self) for change in list(changes)):
                if found and each.change.about != found[0].change.about:
                    break
                if not each.explains([(trial, row)], 0):
                    changes.remove(each.change)  # it will do no better in a narrower scope
                elif (found or self.steps_left > 0) and self._holds(each, failures):
                    found.append(each)
            if found:
                return found[0] if len(found) == 1 else None
            changes = [change for change in changes if not change.omits]  # which have no scope
        return None

    def _holds(self, hypothesis: Hypothesis, failures: Sequence[tuple[Trial, Row]]) -> bool:
        """Most changes fail on some short program, so those go first."""
        quick, rest = self._examined[:_QUICK_PROGRAMS], self._examined[_QUICK_PROGRAMS:]
        return (
            hypothesis.spares(quick) and hypothesis.explains(failures) and hypothesis.spares(rest)
        )


def _scopes(parts: Sequence[Part]) -> Iterator[Scope]:
    """The calls that meet a condition, and with them: the whole family of the failing calls; then
    the kinds that the conditions name; then only those of the failing calls' types and path."""
    table, tried = parts[0].table, 0
    failing = [{trial for trial, _ in part.failures} for part in parts]
    shared = [set.intersection(*(trial.terms for trial in own)) for own in failing]
    met = {trial for part in parts for trial, _ in table.listed(table.meeting(part.stated_terms))}
    for choices in (
        [_named(terms, ["family"]) for terms in shared],
        [_named(part.stated_terms, IDENTITY) for part in parts],
        [_named(terms, _SIGNATURE) for terms in shared],
    ):
        scope: Scope = defaultdict(set)
        for trial in table.spans:
            is_in = trial in met or any(map(trial.terms.issuperset, choices))
            if is_in and trial.step in trial.examined.calls:
                scope[trial.examined].add(trial.step)
        if (size := sum(map(len, scope.values()))) != tried:
            tried = size
            yield scope


def _named(terms: Iterable[str], names: Collection[str]) -> list[str]:
    return [term for term in terms if name_of(term) in names]
