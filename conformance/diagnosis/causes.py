"""Groups a run's failures into causes, each with its condition, its rule and an example."""

import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import get_args

from msgspec.structs import replace

from ascert.conformance.diagnosis.as_if import Search
from ascert.conformance.diagnosis.covering import parts_of
from ascert.conformance.diagnosis.examined import Examined, Symptom
from ascert.conformance.diagnosis.examples import Example, best_example
from ascert.conformance.diagnosis.grouping import Part, shared_change, simplest
from ascert.conformance.diagnosis.joining import joined
from ascert.conformance.diagnosis.leaks import Leak, leaks_in, without_leaks
from ascert.conformance.diagnosis.misled import misleads, other_readings, wrong_answers
from ascert.conformance.diagnosis.sample import (
    Kind,
    failures_to_examine,
    kind_of,
    passes_to_examine,
)
from ascert.conformance.diagnosis.search import Table
from ascert.conformance.diagnosis.trials import failing_subjects, trials_of
from ascert.conformance.judging.session import Attempt
from ascert.conformance.programs.case import Case, is_probe
from ascert.conformance.results import FAILING, CaseResult, Cause
from ascert.spec.language import Note

Rejudge = Callable[[Case], Attempt | None]  # from stored replies; None if there are none
_BROAD_STEPS, _NARROW_STEPS = 16_000, 6000  # of the model, for the two searches for changes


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


@dataclass(eq=False)
class Group:
    """The failures of one cause, waived or not. Without replies to examine it has no `parts`."""

    parts: list[Part]
    cases: set[str] = field(default_factory=set)
    as_if: Note | None = None
    followers: list[Part] = field(default_factory=list)  # they add cases, but no condition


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
        leaks, shown = list[Leak](), {trial.symptom for trial in trials}
        for symptom in (each for each in get_args(Symptom) if each in shown):
            table = Table([t for t in trials if t.is_of_result == (symptom == "data")], symptom)
            parts = parts_of(table, Search(table, examined, _BROAD_STEPS))
            leaks += leaks_in(parts)
            parts, leaked = without_leaks(parts, leaks)
            search = Search(table, examined, _NARROW_STEPS)
            self.groups += [Group([part], as_if=part.as_if) for part in leaked]
            for own in map(simplest, joined(parts, may_be_all=not self.groups)):
                if host := self._refusing_alike(own):
                    host.followers += own
                else:
                    self.groups.append(Group(own, as_if=shared_change(own) or search.narrowly(own)))
            unmet = table.all_wrong
            for part in (x for group in self.groups for x in group.parts if x.table is table):
                unmet &= ~table.meeting(part.stated_terms)
            self._is_whole &= not unmet
        self._follow_misled_probes(lambda: examine(list(filter(is_probe, cases)), ("pass",)))
        self._place_the_examined()

    def _follow_misled_probes(self, probes: Callable[[], list[Examined]]) -> None:
        """What is right under other readings follows the bug that misled their probes."""
        probes = cache(probes)
        for group in list(self.groups):
            readings, misfits = other_readings(group.parts)
            misled = [
                wrong_answers(reading.judge(probe))
                for reading in readings
                for probe in probes()
                if probe.case.rule == reading.point
            ]
            others = (other for other in self.groups if other is not group and misled)
            if host := next((x for x in others if all(misleads(x.parts, p) for p in misled)), None):
                host.followers += [*group.parts, *group.followers]
                self.groups.remove(group)
                self._is_whole = False
            elif len(readings) == 1 and not misfits:
                group.as_if = group.as_if or readings[0].words()

    def _refusing_alike(self, parts: Sequence[Part]) -> Group | None:
        """A check that refuses valid calls also fires on invalid ones, with the same complaint."""
        if parts[0].table.symptom != "misreported":
            return None
        refusals = (group for group in self.groups if group.parts[0].table.symptom == "refused")
        return next((x for x in refusals if _complaints(parts) <= _complaints(x.parts)), None)

    def _place_the_examined(self) -> None:
        earliest: dict[str, tuple[int, int]] = {}
        for group in self.groups:
            parts = *group.parts, *group.followers
            for trial, row in (x for part in parts for x in part.table.listed(part.rows)):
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
        firsts = {key: x.failure for key, x in self._failed.items() if x.failure and key in keys}
        own = [key for key in firsts if self._first.get(key) is group]
        found = best_example(group.parts, group.as_if, firsts, own)
        return found or Example(*next(iter(firsts.items())))


def _complaints(parts: Sequence[Part]) -> set[frozenset[str]]:
    """What the device said when it refused."""
    return {frozenset(each) for part in parts for each in part.manners}
