"""Picks out one cause's failure in a program that may show several."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ascert.conformance.diagnosis.examined import Examined
from ascert.conformance.diagnosis.terms import name_of
from ascert.conformance.diagnosis.trials import failing_subjects, trials_of
from ascert.conformance.diagnosis.units import PLACES
from ascert.conformance.judging.session import Attempt
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Failure


class Focus(NamedTuple):
    """A failure that blames `rule` and meets `terms`, and no condition of `others`.

    Without `terms` it is the first failure, and without `rule` it may blame any.
    """

    rule: str = ""
    terms: tuple[str, ...] = ()
    others: tuple[tuple[str, ...], ...] = ()

    def failure_in(self, case: Case, attempt: Attempt) -> Failure | None:
        failure = attempt.failure
        if not failure or not self.terms:
            return failure if failure and self.rule in ("", failure.rules[0]) else None
        for own, terms in self._failures(case, attempt):
            if not any(map(terms.issuperset, self.others)):
                return replace(own, log=failure.log)
        return None

    def from_start(self, case: Case, attempt: Attempt) -> "Focus":
        """Without the other conditions that the example meets already."""
        for _, terms in self._failures(case, attempt) if self.terms else ():
            return self._replace(others=tuple(x for x in self.others if not terms.issuperset(x)))
        return self

    def _failures(self, case: Case, attempt: Attempt) -> Iterator[tuple[Failure, set[str]]]:
        examined = Examined(case, attempt)
        trials = trials_of(examined, failing_subjects(examined))
        rows = [(row, trial) for trial in trials for row in trial.rows if row.wrong]
        for row, trial in sorted(rows, key=lambda each: (each[0].step, each[0].place)):
            terms = trial.terms.union(row.terms)
            # An element of a short call has no place. If it fails there too, its place is chance.
            idle = {*PLACES} - {*map(name_of, row.terms)} if trial.unit == "elements" else ()
            if all(term in terms or name_of(term) in idle for term in self.terms):
                failure = examined.failure_at(row.step, row.place)
                if self.rule in ("", failure.rules[0]):
                    yield failure, terms
