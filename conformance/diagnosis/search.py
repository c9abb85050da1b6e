"""Finds the conjunction of terms that best tells wrong rows from right ones.

A set of rows is one integer, a bit for each. The rows of a call lie together, with a spare bit
after them, so that one addition carries into the spare bit of each call that the set touches.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ascert.conformance.diagnosis.examined import Examined, Symptom
from ascert.conformance.diagnosis.terms import plainness
from ascert.conformance.diagnosis.trials import Row, Trial

# A bug leaves some answers right by chance, so a right row counts for less than a right call.
ROW_PURITY = 0.7
_BEAM = 4
_MOST_TERMS = 4


class Candidate(NamedTuple):
    worth: float
    terms: tuple[str, ...]
    rows: int


class Table:
    """The evidence on one symptom."""

    def __init__(self, trials: Sequence[Trial], symptom: Symptom) -> None:
        self.symptom = symptom
        self.entries: list[tuple[Trial, Row] | None] = []
        self.spans: dict[Trial, range] = {}
        call_ends, case_ends = [], []
        self._programs: dict[Examined, int] = {}
        for examined, own in groupby(trials, attrgetter("examined")):
            start = len(self.entries)
            for trial in own:
                self.spans[trial] = range(len(self.entries), len(self.entries) + len(trial.rows))
                self.entries += [*((trial, row) for row in trial.rows), None]
                call_ends.append(len(self.entries) - 1)
            case_ends.append(len(self.entries) - 1)
            self._programs[examined] = (1 << len(self.entries)) - (1 << start)
        self._call_ends, self._case_ends = self.rows_at(call_ends), self.rows_at(case_ends)
        everything = (1 << len(self.entries)) - 1
        self.all, self._within_cases = everything ^ self._call_ends, everything ^ self._case_ends
        self.is_of_programs = symptom in ("crash", "timeout")  # which no call can be blamed for
        failing = [trial for trial in trials if trial.symptom == symptom]
        self.all_wrong = self.rows_at(
            at
            for trial in failing
            for at, row in zip(self.spans[trial], trial.rows, strict=True)
            if row.wrong
        )
        # What is wrong in another way, or may be, is no evidence of what is right.
        unsure = [t for t in trials if t.symptom != symptom and (t.symptom or t.is_doubtful)]
        timely = self.all & ~self.rows_of(trial for trial in trials if trial.is_late)
        self.wrong = self.all_wrong & timely  # those that are evidence
        self.right = timely & ~self.wrong & ~self.rows_of(unsure)
        self.having, self.size = self._index(failing), len(case_ends)
        self.background = self.purity(self.all, self.wrong)

    def rows_at(self, places: Iterable[int]) -> int:
        bits = np.zeros(len(self.entries), bool)
        bits[list(places)] = True
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def rows_of(self, trials: Iterable[Trial]) -> int:
        return self.rows_at(at for trial in trials for at in self.spans.get(trial, ()))

    def rows_in(self, programs: Iterable[Examined]) -> int:
        return self.all & sum(self._programs[each] for each in set(programs))

    def rows_with(self, entries: Iterable[tuple[Trial, Row]]) -> int:
        return self.rows_at(self.spans[trial][trial.rows.index(row)] for trial, row in entries)

    def listed(self, rows: int) -> Iterator[tuple[Trial, Row]]:
        data = np.frombuffer(rows.to_bytes(len(self.entries) // 8 + 1, "little"), np.uint8)
        places = np.flatnonzero(np.unpackbits(data, bitorder="little")).tolist()
        return filter(None, map(self.entries.__getitem__, places))

    def meeting(self, terms: Iterable[str]) -> int:
        rows = self.all
        for term in terms:
            rows &= self.having.get(term, 0)
        return rows

    def calls(self, rows: int) -> int:
        """How many have any of these rows."""
        return (rows + self.all & self._call_ends).bit_count()

    def cases(self, rows: int) -> int:
        return (rows + self._within_cases & self._case_ends).bit_count()

    def extent(self, rows: int) -> float:
        """By cases alone, a condition that holds once in each of some long programs would win."""
        if self.is_of_programs:
            return self.cases(rows)
        return float((self.cases(rows) * self.calls(rows) * rows.bit_count()) ** (1 / 3))

    def purity(self, rows: int, wanted: int) -> float:
        """How surely these rows fail. Wrong rows that are not `wanted` count on neither side."""
        wrong = rows & wanted
        either = wrong | rows & self.right
        if self.is_of_programs:
            return self.cases(wrong) / self.cases(either)
        by_call, by_row = (
            self.calls(wrong) / self.calls(either),
            wrong.bit_count() / either.bit_count(),
        )
        return float(by_call * by_row**ROW_PURITY)

    def terms_of(self, rows: int, share: float = 1) -> list[str]:
        """Those that hold in all of them, or in this share."""
        least = share * rows.bit_count()
        return [term for term, own in self.having.items() if (own & rows).bit_count() >= least]

    def best(self, wanted: int, choice: Iterable[str] | None = None) -> Candidate:
        """The condition that is worth most for these wrong rows, from a choice of terms."""
        extent = cache(self.extent)  # many terms pick the same few rows
        best = Candidate(extent(wanted) * self.purity(self.all, wanted), (), self.all)
        choice = self.having if choice is None else choice
        sizes = {term: extent(rows) for term in choice if (rows := self.having[term] & wanted)}
        terms = sorted(sizes, key=lambda t: -sizes[t])
        beam = [(best, 1.0)]
        for _ in range(_MOST_TERMS):
            found: dict[int, tuple[Candidate, float]] = {}
            for start, plain in beam:
                for term in terms:
                    if sizes[term] * plain <= best.worth:
                        break
                    rows, own = start.rows & self.having[term], plain * plainness(term)
                    size = extent(rows & wanted)
                    if size * own <= best.worth or rows == start.rows:
                        continue
                    worth = size * own * self.purity(rows, wanted)
                    if rows not in found or worth > found[rows][0].worth:
                        found[rows] = Candidate(worth, (*start.terms, term), rows), own
                        best = max(best, found[rows][0], key=lambda each: each.worth)
            beam = sorted(found.values(), key=lambda each: -each[0].worth)[:_BEAM]
        return best

    def _index(self, failing: Sequence[Trial]) -> dict[str, int]:
        """The rows in which each term holds, for the terms of some wrong row."""
        of_calls = set[str]().union(*(trial.terms for trial in failing))
        of_rows = {term for t in failing for row in t.rows if row.wrong for term in row.terms}
        wanted = of_calls | of_rows
        calls, classes = defaultdict[str, list[int]](list), dict[tuple[str, ...], int]()
        call_of, class_of = np.full((2, len(self.entries)), -1)
        for number, (trial, span) in enumerate(self.spans.items()):
            for term in trial.terms & wanted:
                calls[term].append(number)
            call_of[span.start : span.stop] = number
            own = [classes.setdefault(row.terms, len(classes)) for row in trial.rows]
            class_of[span.start : span.stop] = own
        in_classes = defaultdict[str, list[int]](list)
        for terms, number in classes.items():
            for term in wanted.intersection(terms):
                in_classes[term].append(number)
        having = dict.fromkeys(sorted(wanted), 0)
        for members, owner, count in (
            (calls, call_of, len(self.spans)),
            (in_classes, class_of, len(classes)),
        ):
            for term, numbers in members.items():
                holds = np.zeros(count + 1, bool)  # the last is that of the spare bits
                holds[numbers] = True
                packed = np.packbits(holds.take(owner), bitorder="little")
                having[term] |= int.from_bytes(packed.tobytes(), "little")
        return having
