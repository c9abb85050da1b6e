"""Which cases diagnosis examines. A long run has too many, so it takes some of each kind."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from zlib import crc32

import numpy as np

from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult
from ascert.spec import steps as st

# In steps, or as much data as takes as long.
FAILING_WORK = 4000
PASSING_WORK = 3000
_HEX_DIGITS_A_STEP = 4000
_MOST_QUERIES = 64
_MOST_INHERITING = 32
_SHORT, _LONG = 16, 40  # steps
_LONG_SHARE = 0.3

Kind = tuple[tuple[object, ...], ...]


def kind_of(result: CaseResult, case: Case | None) -> Kind:
    """What can be told of a failure without the model, from the broad to the narrow."""
    failure = result.failure
    assert failure
    place: tuple[object, ...] = ()
    if layout := failure.layout:
        repeats = [count > 1 for count, _ in layout.destination.dims]
        indices = [bool(value) for value in failure.at.values.values()] if failure.at else []
        place = layout.destination.memory, *repeats, *indices
    elif case and failure.step is not None:
        step = case.steps[failure.step]
        op = st.op_of(step)
        place = op.name, *(getattr(step, x, None) for x in (*op.operands.values(), op.result_type))
    area, *topics = result.id.split("/")
    circumstances = area, *failure.rules[1:3], *failure.ctrl.values()
    return (failure.problem.key, failure.rules[0]), place, circumstances, tuple(topics[1:3])


def failures_to_examine(kinds: Mapping[str, Kind], cases: Mapping[str, Case]) -> list[str]:
    """The kinds take turns at every level, so a rare one is reached however many the others are.

    Short programs come first: they cost less, and show fewer bugs at once.
    """

    def ranked(keys: list[str], level: int) -> Iterable[str]:
        if len(keys) == 1 or level == len(kinds[keys[0]]):
            return keys
        branches = defaultdict[object, list[str]](list)
        for key in keys:
            branches[kinds[key][level]].append(key)
        return _in_turn(ranked(each, level + 1) for each in branches.values())

    keys = sorted(kinds.keys() & cases.keys(), key=lambda key: _short_first(cases[key]))
    # Only these can show that state outlives a program, which makes many others fail.
    inheriting = [key for key in keys if cases[key].before][:_MOST_INHERITING]
    return _within(FAILING_WORK, [*inheriting, *ranked(keys, 0)], cases) if keys else []


def passes_to_examine(
    results: Sequence[CaseResult], failed: Sequence[CaseResult], cases: Mapping[str, Case]
) -> list[str]:
    """Those nearest to each failure by their rules and ids, since they tell most."""
    passed = sorted((result for result in results if result.status == "pass"), key=_shuffled)
    queries = failed[:_MOST_QUERIES]
    columns = {w: n for n, w in enumerate(dict.fromkeys(w for r in queries for w in _words(r)))}

    def marked(rows: Sequence[CaseResult]) -> np.ndarray:
        marks = np.zeros((len(rows), len(columns) + 1), np.int32)
        for row, result in zip(marks, rows, strict=True):
            row[[columns.get(word, -1) for word in _words(result)]] = 1
        return marks[:, :-1]

    theirs = marked(passed)
    rarity = np.array([(len(passed) // (1 + n)).bit_length() for n in theirs.sum(axis=0).tolist()])
    nearness = (marked(queries) * rarity).astype(float) @ theirs.T.astype(float)
    orders = np.argsort(-nearness, axis=1, kind="stable")[:, :PASSING_WORK]
    nearest = (passed[at].id for at in orders.T.ravel())
    # Every third is taken at random, or a condition could hold in passes of a kind never seen.
    return _within(PASSING_WORK, _in_turn([nearest, nearest, (r.id for r in passed)]), cases)


def _words(result: CaseResult) -> list[str]:
    return [*result.rules, *result.id.split("/")]


def _shuffled(result: CaseResult) -> int:
    return crc32(result.id.encode())


def _short_first(case: Case) -> tuple[int, int]:
    return len(case.steps) // _SHORT, crc32(case.id.encode())


def _in_turn(groups: Iterable[Iterable[str]]) -> Iterator[str]:
    return (key for turn in zip_longest(*groups) for key in turn if key)


def _within(work: int, ranked: Iterable[str], cases: Mapping[str, Case]) -> list[str]:
    """A long program costs as much as twenty short ones and tells less, so the long ones get only
    a share of the work, and whatever the short ones leave.
    """
    chosen, passed_over = dict[str, int](), dict[str, int]()
    left, left_for_long, most = work, work * _LONG_SHARE, work // 25
    for key in ranked:
        if left <= 0 or len(chosen) + len(passed_over) == len(cases):
            break
        if key in cases and key not in chosen and key not in passed_over:
            cost = min(most, sum(map(_work, cases[key].steps)))
            if cost > _LONG and left_for_long <= 0:
                passed_over[key] = cost
                continue
            chosen[key], left = cost, left - cost
            left_for_long -= cost if cost > _LONG else 0
    for key, cost in passed_over.items():
        if left > 0:
            chosen[key], left = cost, left - cost
    return list(chosen)


def _work(step: st.Step) -> int:
    op = st.op_of(step)
    return 3 + len(getattr(step, op.vectors[0])) // _HEX_DIGITS_A_STEP if op.result_type else 1
