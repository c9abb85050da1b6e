"""Looks for one change under which the model gives wrong answers of the device, and no others."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from ascert.conformance.diagnosis.changes import (
    Change,
    Confusion,
    changes_to_call,
    changes_to_numbers,
    changes_to_state,
    changes_to_wiring,
    other_codes,
    with_code,
)
from ascert.conformance.diagnosis.confusions import confusions
from ascert.conformance.diagnosis.examined import Examined
from ascert.conformance.diagnosis.grouping import Part
from ascert.conformance.diagnosis.hypothesis import Hypothesis, Scope
from ascert.conformance.diagnosis.search import Table
from ascert.conformance.diagnosis.terms import IDENTITY, name_of
from ascert.conformance.diagnosis.trials import Row, Trial
from ascert.spec.language import Note

_LEAST_CALLS = 2  # a single wrong answer fits too many changes
_LEAST_CASES = 3  # for a search in the midst of covering
_WITNESSES = 12  # failures that are tried for each way of a confusion
_MISFITS = 0.25  # of a condition's failures may be other bugs'
_SIGNATURE = ("op", "family", "from", "to", "dtype", "path", "style", "round-mode", "saturates")

Failures = Sequence[tuple[Trial, Row]]


class Explanation(NamedTuple):
    words: Note
    rows: int


class Search:
    """The search for changes in one table."""

    def __init__(self, table: Table, examined: Sequence[Examined], steps: int) -> None:
        """After so many `steps` of the model, it tries only changes that need no run of it."""
        self._table, self._examined = table, sorted(examined, key=lambda each: each.judged)
        self._steps_left = steps
        self._known: dict[tuple[str, int], Explanation | None] = {}  # by change and scope
        self._scope = cache(partial(_scope_of, table))

    def broadly(self, part: Part) -> Explanation | None:
        """A change to every call of some kinds that explains most of the part, with all the rows
        that it explains.

        The kinds are the whole family of its calls; or else each signature in which the change
        spoils nothing; or else the kind that the condition names.
        """
        if part.size < _LEAST_CASES:
            return None
        table = self._table
        family = table.meeting(term for term in part.common_terms if name_of(term) == "family")
        named = table.meeting(term for term in part.stated_terms if name_of(term) in IDENTITY)
        sample = _sample([part])
        changes = self._fitting(sample, family)
        return (
            _only(changes, lambda change: self._once(change, family, sample))
            or _only(changes, lambda change: self._by_signature(change, family, sample))
            or _only(changes, lambda change: self._once(change, named, sample))
        )

    def narrowly(self, parts: Sequence[Part]) -> Note | None:
        """A change that explains all their failures, if made only on their path or where their
        conditions hold."""
        rows = met = 0
        for part in parts:
            rows, met = rows | part.rows, met | self._table.meeting(part.stated_terms)
        sample = _sample(parts)
        is_general = all(name_of(x) in IDENTITY for part in parts for x in part.stated_terms)
        changes = self._fitting(sample, met, is_narrow=True, is_general=is_general)
        if not changes:
            return None
        # A wrong copy also spoils later ones, and a condition that fits most failures misses some.
        is_copy = all(trial.is_of_memory for trial, _ in sample)
        common = set.intersection(*(part.common_terms for part in parts))
        on_path = self._table.meeting(x for x in common if name_of(x) in ("family", "path"))
        for scope in map(self._scope, [on_path, met] if is_copy else [met]):
            if found := _only(changes, partial(self._within, scope, sample, rows)):
                return found.words
        return None

    def _within(
        self, scope: Scope, sample: Failures, rows: int, change: Change
    ) -> Explanation | None:
        return self._tested(Hypothesis(change, scope, True), sample, rows)

    def _by_signature(self, change: Change, family: int, sample: Failures) -> Explanation | None:
        """A simulator has code of its own for many types and modes, and some of it is right."""
        if change.kind:
            return None
        seen = self._table.rows_with(sample)

        def explained(signatures: Iterable[int]) -> int:
            own = (self._once(change, rows, [], least=1) for rows in signatures if rows & family)
            return sum(each.rows for each in own if each)

        rows = explained(each for each in self._signatures if each & seen)
        if (seen & ~rows).bit_count() > _MISFITS * len(sample):
            return None
        others = explained(each for each in self._signatures if not each & seen)
        return Explanation(change.words, rows | others)

    @cached_property
    def _signatures(self) -> list[int]:
        """The rows of each op with its types, path and mode, if any is wrong."""
        table, trials = self._table, defaultdict[frozenset[str], list[Trial]](list)
        terms = frozenset(term for term in table.having if name_of(term) in _SIGNATURE)
        for trial in table.spans:
            trials[terms & trial.terms].append(trial)
        return [table.rows_of(own) for own in trials.values() if any(x.symptom for x in own)]

    def _once(
        self, change: Change, scope: int, sample: Failures, least: int = _LEAST_CALLS
    ) -> Explanation | None:
        """Many conditions lead to the same change."""
        key, wrong = (repr(change.words), 0 if change.kind else scope), self._table.wrong
        if key not in self._known:
            each = Hypothesis(change, self._scope(scope))
            self._known[key] = self._tested(
                each, sample, wrong if change.kind else wrong & scope, least
            )
        return self._known[key]

    def _fitting(
        self, sample: Failures, rows: int, is_narrow: bool = False, is_general: bool = True
    ) -> list[Change]:
        """The changes that give the first failure and nearly all the others, the best first.

        `rows` are general if they were chosen by op, type or path, and not by value.
        """
        if self._table.symptom != "data" or len(dict(sample)) < _LEAST_CALLS:
            return []
        scope = self._scope(rows & self._table.rows_in(trial.examined for trial, _ in sample))
        trial, row = sample[0]
        if not (call := trial.examined.calls.get(trial.step)):
            return []
        codes = [
            code
            for code in other_codes(trial, row)
            if not self._misfits(Hypothesis(with_code(*code), scope), sample[:1], 0)
        ]
        order = [] if is_narrow else list(confusions(call, codes))
        order += [*changes_to_state(call, codes), *changes_to_call(trial, row, codes)]
        order.sort(key=lambda change: change.kind is not None and (is_narrow or change.is_detailed))
        if is_general:  # among a few values, some stuck bit fits by chance
            order += changes_to_wiring(sample)
        if is_narrow:  # these are too many to try in the midst of covering
            order += changes_to_numbers(call)
        allowed, fitting = 0 if is_narrow else int(_MISFITS * len(sample)), []
        for each in (Hypothesis(change, scope) for change in order):
            if not self._misfits(each, sample[:1], 0):
                fitting.append((self._misfits(each, sample, allowed), each.change))
        fitting.sort(key=lambda pair: pair[0])
        return [change for misfits, change in fitting if misfits <= allowed]

    def _misfits(self, each: Hypothesis, failures: Failures, most: int) -> int:
        """It stops counting past `most`."""
        if self._steps_left <= 0 and not each.change.recompute:
            return most + 1
        count, before = 0, each.steps_run
        for trial, row in failures:
            count += each.gives(trial.examined, row) is False
            if count > most:
                break
        self._steps_left -= each.steps_run - before
        return count

    def _tested(
        self, each: Hypothesis, sample: Failures, rows: int, least: int = _LEAST_CALLS
    ) -> Explanation | None:
        """Most changes spoil some short program, so those go first."""
        if self._steps_left <= 0 and not each.change.recompute:
            return None
        programs = [x for x in self._examined if each.change.kind or x in each.scope]
        programs = [trial.examined for trial, _ in sample[:2]] + programs
        is_safe = self._shows_both_ways(each) and each.spares(programs)
        self._steps_left -= each.steps_run
        if not is_safe:
            return None
        given = {x: each.gives(x[0].examined, x[1]) for x in self._table.listed(rows)}
        sure = {trial for (trial, _), is_given in given.items() if is_given}
        if len(sure) < least or (each.is_narrow and False in given.values()):
            return None
        own = self._table.rows_with(x for x, is_given in given.items() if is_given is not False)
        return Explanation(each.change.words, own)

    def _shows_both_ways(self, each: Hypothesis) -> bool:
        """Two values are confused only if each is taken for the other in some failure."""
        if not isinstance(kind := each.change.kind, Confusion):
            return True
        by_value = defaultdict[object, list[tuple[Trial, Row]]](list)
        for trial, row in self._first_failures:
            by_value[kind.value_in(trial.examined.calls[trial.step])].append((trial, row))
        return all(
            any(each.gives(trial.examined, row) for trial, row in by_value[value][:_WITNESSES])
            for value in kind.values
        )

    @cached_property
    def _first_failures(self) -> Failures:
        """One row of each wrong call, those of the shortest programs first."""
        rows = dict(self._table.listed(self._table.wrong))
        own = (each for each in rows.items() if each[0].step in each[0].examined.calls)
        return sorted(own, key=lambda failure: failure[0].examined.judged)


def _scope_of(table: Table, rows: int) -> Scope:
    scope: Scope = defaultdict(lambda: defaultdict(set))
    for trial, row in table.listed(rows):
        if trial.step in trial.examined.calls:
            scope[trial.examined][trial.step].add(row.terms)
    return scope


def _sample(parts: Sequence[Part]) -> Failures:
    sample = (each for part in parts for each in part.sample)
    return sorted(sample, key=lambda failure: failure[0].examined.judged)


def _only(
    changes: Sequence[Change], test: Callable[[Change], Explanation | None]
) -> Explanation | None:
    """The first that holds. If another change to the same thing does as well, neither is told."""
    for change in changes:
        if found := test(change):
            rivals = (test(x) for x in changes if x.about == change.about and x is not change)
            return None if any(x and x.rows == found.rows for x in rivals) else found
    return None
