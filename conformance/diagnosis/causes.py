"""Groups a run's failures into causes, each with its condition, its rule and an example."""

import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from ascert.conformance.diagnosis.as_if import Search
from ascert.conformance.diagnosis.covering import parts_of
from ascert.conformance.diagnosis.examined import Examined
from ascert.conformance.diagnosis.grouping import Part, shared_change, simplest
from ascert.conformance.diagnosis.joining import joined
from ascert.conformance.diagnosis.sample import (
    Kind,
    failures_to_examine,
    kind_of,
    passes_to_examine,
)
from ascert.conformance.diagnosis.search import Table
from ascert.conformance.diagnosis.trials import Row, Trial, failing_subjects, trials_of
from ascert.conformance.judging.session import Attempt
from ascert.conformance.programs.case import Case
from ascert.conformance.results import FAILING, CaseResult, Cause, Failure
from ascert.spec.language import Note

Rejudge = Callable[[Case], Attempt | None]  # from stored replies; None if there are none
_CANDIDATES = 24  # for a cause's example
_NEARLY_ALL, _SOME = 0.9, 0.15
_BROAD_STEPS, _NARROW_STEPS = 8000, 3000  # of the model, for the two searches for changes


@contextmanager
def _without_collection() -> Iterator[None]:
    """Nearly all that is made lives to the end, and a run leaves a large heap to search."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Example(NamedTuple):
    case: str
    failure: Failure
    part: Part | None = None


@dataclass(eq=False)
class Group:
    """The failures of one cause, waived or not. Without replies to examine it has no `parts`."""

    parts: list[Part]
    cases: set[str] = field(default_factory=set)
    as_if: Note | None = None


class Diagnosis:
    """It needs no device. Without `rejudge`, failures are grouped by the rule that they blame."""

    def __init__(
        self,
        results: Sequence[CaseResult],
        cases: Mapping[str, Case] = {},
        rejudge: Rejudge = lambda _: None,
    ) -> None:
        self._failed = {result.id: result for result in results if result.failure}
        self._kinds = {key: kind_of(each, cases.get(key)) for key, each in self._failed.items()}
        self._first: dict[str, Group] = {}  # by case, the group of the failure that the judge found
        self.groups: list[Group] = []
        self._is_whole = False
        if self._failed and cases:
            self._examine(results, cases, rejudge)
        self._place_the_rest()

    def blamed(self) -> dict[str, str]:
        """By case, the rule of the cause of its first failure."""
        rules = {g: self._example(g, g.cases).failure.rules[0] for g in self.groups}
        return {key: rules[group] for key, group in self._first.items()}

    def causes(self, results: Sequence[CaseResult]) -> list[Cause]:
        """Those of the results that are not waived. The one with most cases comes first."""
        failing = [result.id for result in results if result.status in FAILING and result.failure]
        is_whole, causes = self._is_whole and len(failing) == len(self._failed), []
        for group in self.groups:
            if keys := [key for key in failing if key in group.cases]:
                key, failure, own = self._example(group, set(keys))
                parts = sorted(group.parts, key=lambda part: part is not own) if own else []
                cause = Cause(failure.rules[0], keys, key, failure)
                if conditions := [part.condition() for part in parts]:
                    cause = replace(cause, conditions=conditions, as_if=group.as_if)
                if is_whole:
                    cause = replace(cause, elsewhere="other-causes" if self.groups[1:] else "right")
                causes.append(cause)
        return sorted(causes, key=lambda cause: -len(cause.cases))

    @_without_collection()
    def _examine(
        self, results: Sequence[CaseResult], cases: Mapping[str, Case], rejudge: Rejudge
    ) -> None:
        def examine(keys: list[str], statuses: Collection[str]) -> list[Examined]:
            attempts = ((cases[key], rejudge(cases[key])) for key in keys)
            return [Examined(case, a) for case, a in attempts if a and a.status in statuses]

        failed = examine(failures_to_examine(self._kinds, cases), FAILING)
        if not failed:
            return
        nearest = passes_to_examine(results, [self._failed[e.case.id] for e in failed], cases)
        examined = failed + examine(nearest, ("pass",))
        subjects = {subject for each in failed for subject in failing_subjects(each)}
        trials = [trial for each in examined for trial in trials_of(each, subjects)]
        self._is_whole = len(failed) == len(self._failed)
        for symptom in dict.fromkeys(trial.symptom for trial in trials if trial.symptom):
            table = Table([t for t in trials if t.is_of_result == (symptom == "data")], symptom)
            parts = parts_of(table, Search(table, examined, _BROAD_STEPS))
            search, groups = Search(table, examined, _NARROW_STEPS), []
            for own in map(simplest, joined(parts)):
                groups.append(Group(own, as_if=shared_change(own) or search.narrowly(own)))
            unmet = table.wrong
            for part in (part for group in groups for part in group.parts):
                unmet &= ~table.meeting(part.stated_terms)
            self._is_whole &= not unmet
            self.groups += groups
        earliest: dict[str, tuple[int, int]] = {}
        for group in self.groups:
            for trial, row in (x for part in group.parts for x in part.table.listed(part.rows)):
                key, place = trial.examined.case.id, (row.step, row.place)
                group.cases.add(key)
                if place < earliest.setdefault(key, place) or key not in self._first:
                    earliest[key], self._first[key] = place, group

    def _place_the_rest(self) -> None:
        """A case that was not examined goes where most examined failures of its kind went."""
        votes: defaultdict[Kind, Counter[Group]] = defaultdict(Counter)
        for key, group in self._first.items():
            kind = self._kinds[key]
            for length in range(1, len(kind) + 1):
                votes[kind[:length]][group] += 1
        for key in [key for key in self._failed if key not in self._first]:
            kind, self._is_whole = self._kinds[key], False
            while len(kind) > 1 and kind not in votes:
                kind = kind[:-1]
            if kind not in votes:
                self.groups.append(Group([]))
                votes[kind][self.groups[-1]] = 1
            group = self._first[key] = votes[kind].most_common(1)[0][0]
            group.cases.add(key)

    def _example(self, group: Group, keys: Collection[str]) -> Example:
        """It blames the rule that most of the group suspects, so that a replay names the same."""
        examples, size = list[Example](), sum(part.size for part in group.parts)
        blamed, suspected = defaultdict[str, float](float), defaultdict[str, float](float)
        for part in group.parts:
            for rules in part.suspected:
                blamed[rules[0]] += (share := part.size / size / len(part.sample))
                suspected.update({rule: suspected[rule] + share for rule in rules})
            examples += self._candidates(part, keys, 1 + _CANDIDATES * part.size // size)
        if not examples:
            failures = ((key, each.failure) for key, each in self._failed.items() if key in keys)
            return next(Example(key, failure) for key, failure in failures if failure)
        # The sample is small, so where the judge's own blame is known for each case, that decides.
        firsts = [self._failed[key].failure for key in keys if self._first.get(key) is group]
        if counts := Counter(failure.rules[0] for failure in firsts if failure):
            blamed = defaultdict(float, {rule: n / counts.total() for rule, n in counts.items()})

        def fitness(example: Example) -> tuple[bool, bool, float]:
            rule = example.failure.rules[0]
            is_shared = suspected[rule] >= _NEARLY_ALL and blamed[rule] >= _SOME
            return not rule.startswith("open."), is_shared, blamed[rule]

        return max(examples, key=fitness)

    def _candidates(self, part: Part, keys: Collection[str], count: int) -> Iterator[Example]:
        """The plainest failures of so many cases, and then the part's sample."""
        plainest: dict[Examined, tuple[Trial, Row]] = {}
        for trial, row in sorted(part.failures, key=_plainest_first):
            if trial.examined.case.id in keys and len(plainest) < count:
                plainest.setdefault(trial.examined, (trial, row))
        for trial, row in (*plainest.values(), *sorted(part.sample, key=_plainest_first)):
            if (key := trial.examined.case.id) in keys and (own := self._failed[key].failure):
                failure = trial.examined.failure_at(row.step, row.place)
                yield Example(key, replace(failure, log=own.log), part)


def _plainest_first(failure: tuple[Trial, Row]) -> tuple[object, ...]:
    """Best is what the judge itself reported, in a short valid program."""
    trial, row = failure
    examined, case = trial.examined, trial.examined.case
    first = next(iter(examined.wrong.items()), None)
    is_first = not first or (first[0] == row.step and row.place in first[1].places[:1].tolist())
    is_awkward = case.is_probe or examined.attempt.needs.diagnostic
    return bool(trial.suspects), not is_first, is_awkward, len(case.steps), row.step, row.place
