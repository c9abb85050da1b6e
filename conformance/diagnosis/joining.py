"""Joins the parts that look like one bug, since few bugs have one exact condition."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ascert.conformance.diagnosis.grouping import Part
from ascert.conformance.diagnosis.likeness import scores

_SURE = 0.3  # the score that joins two of several causes
_DOUBT = 1.8  # how far all the joins together may fall short, if they leave a single cause
_FEW_CASES = 4  # the shortfall of a smaller group counts for less
_MANY_CASES = 16  # so many are evidence enough of a bug of their own


class _Join(NamedTuple):
    score: float
    cases: int  # of the smaller side
    groups: list[list[int]]  # all that there are after it


def joined(parts: list[Part], may_be_all: bool) -> list[list[Part]]:
    """`parts` come largest first, and so do those of each group.

    A device often has just one bug, so if they `may_be_all` of it, less evidence makes them one.
    """
    if len(parts) < 2:
        return [[part] for part in parts]
    groups, doubt = [], 0.0
    for join in _joins(parts):
        doubt += max(0, -join.score) * math.sqrt(min(1, join.cases / _FEW_CASES))
        if join.score >= _SURE:
            groups = join.groups
        elif not may_be_all or doubt > _DOUBT or (join.score < 0 and join.cases >= _MANY_CASES):
            return [[parts[at] for at in sorted(own)] for own in groups]
    return [parts]


def _joins(parts: list[Part]) -> Iterator[_Join]:
    """By average linkage, the best first. What one change explains is one bug from the start."""
    score, groups = scores(parts), {at: [at] for at in range(len(parts))}
    cases = np.array([part.size for part in parts])
    weights = np.sqrt(cases)
    np.fill_diagonal(score, -np.inf)

    def merge(first: int, second: int) -> None:
        pair = [first, second]
        score[first] = score[:, first] = np.average(score[pair], 0, weights[pair])
        score[second] = score[:, second] = -np.inf
        weights[first], cases[first] = weights[pair].sum(), cases[pair].sum()
        groups[first] = groups[first] + groups.pop(second)

    changes = [part.as_if for part in parts]
    for at, change in enumerate(changes):
        if change and changes.index(change) < at:
            merge(changes.index(change), at)
    yield _Join(np.inf, 0, list(groups.values()))
    while len(groups) > 1:
        if score.max() == -np.inf:
            yield _Join(-np.inf, _FEW_CASES, [])
            return
        first, second = sorted(divmod(int(score.argmax()), len(parts)))
        best, smaller = float(score.max()), int(min(cases[first], cases[second]))
        merge(first, second)
        yield _Join(best, smaller, list(groups.values()))
