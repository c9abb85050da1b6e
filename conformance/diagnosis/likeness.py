"""How much speaks for the failures under two conditions being of one bug."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.conformance.diagnosis.grouping import Part
from ascert.conformance.diagnosis.manners import TELLING
from ascert.conformance.diagnosis.terms import OF_STATE, TYPES, name_of

Matrix = NDArray[Any]  # a row and a column for each part

# What each sign adds to the score of a pair. They were fitted on the tuning half of the seeded
# faults, and the bias was then set so that a score of 0 hides few bugs.
WEIGHTS = {
    "bias": -0.1,
    "data": -1.9,  # far more bugs give wrong data than any other symptom
    "manner": 2.6,  # how alike the wrong answers are
    "rules": 1.7,  # and the rules that the judge suspects
    "topics": 3.1,  # and the ids of the cases
    "history": 0.85,  # the rarest term on state that one condition has, and the other's failures
    "unmet": -0.35,  # the rarest term of each condition that the other's failures lack
    "told-apart": -2.5,  # a change to the model explains only one of them
    "other-types": -2.0,  # wrong numbers of other types, which mostly have code of their own
    "deep": 0.8,  # wrong copies that show only deep in long programs, where conditions are poor
    "union": 0.65,  # the logarithm of how surely all fails that has what the two have in common
}
_UNLIKE, _NEARLY_ALL = 0.2, 0.9
_MANY_ELEMENTS = 8
_DEEP = 20  # steps
_HOPELESS = -6  # the last sign is slow to work out, and can only lower the score


def scores(parts: Sequence[Part]) -> Matrix:
    """For each pair."""
    table = parts[0].table
    signs = _quick_signs(parts)
    found = np.asarray(sum(WEIGHTS[name] * value for name, value in signs.items()))
    # Exact conditions on computed elements, with no kind of wrong answer or history in common, are
    # two bugs whatever else is joined to either.
    is_exact = np.array(list(map(_is_exact, parts)))
    is_unlike = (signs["manner"] < _UNLIKE) & (signs["history"] < 1)
    found[np.outer(is_exact, is_exact) & is_unlike] = -np.inf
    common = [set(table.terms_of(part.met)) for part in parts]
    for first, second in np.argwhere(np.triu(found > _HOPELESS, 1)).tolist():
        purity = table.purity(table.meeting(common[first] & common[second]), table.wrong)
        found[first, second] += WEIGHTS["union"] * math.log(purity)
        found[second, first] = found[first, second]
    return found


def _quick_signs(parts: Sequence[Part]) -> dict[str, Matrix | float]:
    history, unmet = _signs_of_terms(parts)
    topics = ([trial.examined.case.id.split("/") for trial, _ in part.sample] for part in parts)
    is_copy = np.array([part.failures[0][0].is_of_memory for part in parts])
    is_deep = np.array([min(trial.step for trial, _ in part.failures) > _DEEP for part in parts])
    return {
        "bias": 1,
        "data": parts[0].table.symptom == "data",
        "manner": _cosines([_shares(part.manners) for part in parts]),
        "rules": _cosines(list(map(_suspected, parts))),
        "topics": _cosines(list(map(_shares, topics))),
        "history": np.maximum(history, history.T),
        "unmet": unmet + unmet.T,
        "told-apart": np.array([[a.as_if != b.as_if for b in parts] for a in parts]),
        "other-types": _other_types(parts),
        "deep": np.outer(is_copy, is_copy) & (is_deep[:, None] | is_deep),
    }


def _other_types(parts: Sequence[Part]) -> Matrix:
    """It does not count if both give one telling kind of wrong answer, as shared code would."""
    types = (
        [[term for term in trial.terms if name_of(term) in TYPES] for trial, _ in part.sample]
        for part in parts
    )
    is_computed = np.array([part.is_computed for part in parts])
    telling = np.sqrt(_matrix([_shares(part.manners) for part in parts], TELLING))
    trust = np.array(list(map(_trust, parts))) * is_computed
    unlike = 1 - _cosines(list(map(_shares, types)))
    return np.asarray(unlike * np.minimum.outer(trust, trust) * (1 - telling @ telling.T).clip(0))


def _signs_of_terms(parts: Sequence[Part]) -> tuple[Matrix, Matrix]:
    """Each row is about the terms of one condition, and each column about one part's failures.

    A term is *rare* by the logarithm of how few right answers have it.
    """
    table = parts[0].table
    terms = sorted({term for part in parts for term in part.terms})
    held = _matrix([_shares([(*t.terms, *row.terms) for t, row in p.sample]) for p in parts], terms)
    having = [table.having[term] & table.right for term in terms]
    in_cases = np.log((table.cases(table.right) + 1) / (np.array([*map(table.cases, having)]) + 1))
    of_state = in_cases * [name_of(term) in OF_STATE for term in terms]

    @cache
    def in_family(*family: str) -> Matrix:
        rows = table.meeting(family) & table.right
        counts = np.array([table.calls(rows & own) for own in having])
        return np.asarray(np.log((table.calls(rows) + 1) / (counts + 0.5)))

    history, unmet = [], []
    for part in parts:
        is_stated = np.array([term in part.terms for term in terms])
        rarity = in_family(*(term for term in part.common_terms if name_of(term) == "family"))
        history.append((is_stated * of_state * held**2).max(1, initial=0))
        unmet.append(_trust(part) * (is_stated * rarity * (1 - held)).max(1, initial=0))
    return np.array(history), np.array(unmet)


def _is_exact(part: Part) -> bool:
    purity = part.table.purity(part.table.meeting(part.terms), part.met)
    is_attested = part.size > 1 or sum(row.wrong for _, row in part.failures) >= _MANY_ELEMENTS
    return part.is_computed and is_attested and purity >= _NEARLY_ALL


def _trust(part: Part) -> float:
    """What the failures of a single case have in common is mostly chance."""
    return 1 - 1 / part.size


def _shares(samples: Sequence[Iterable[str]]) -> dict[str, float]:
    """For each word, the share of the samples that have it."""
    counts = Counter(word for sample in samples for word in set(sample))
    return {word: count / len(samples) for word, count in counts.items()}


def _suspected(part: Part) -> Mapping[str, float]:
    found: dict[str, float] = {}
    for rules in part.suspected:
        for rank, rule in enumerate(rules, 1):  # one bug breaks the rules of many round modes
            key = "rounding" if rule.startswith("cast.round.") else rule
            found[key] = found.get(key, 0) + rank**-0.5
    return found


def _matrix(rows: Sequence[Mapping[str, float]], columns: Sequence[str]) -> Matrix:
    return np.array([[row.get(column, 0) for column in columns] for row in rows], float)


def _cosines(rows: Sequence[Mapping[str, float]]) -> Matrix:
    """1 with an empty row, which speaks against nothing."""
    matrix = _matrix(rows, sorted({key for row in rows for key in row}))
    sizes = np.outer(*[np.linalg.norm(matrix, axis=1)] * 2)
    found: Matrix = np.divide(matrix @ matrix.T, sizes, np.ones_like(sizes), where=sizes > 0)
    return found
