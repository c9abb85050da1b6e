"""How likely it is that the failures under two conditions are of one bug."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.conformance.diagnosis.grouping import Part
from ascert.conformance.diagnosis.manners import manner
from ascert.conformance.diagnosis.terms import OF_STATE, name_of
from ascert.conformance.diagnosis.trials import Row, Trial

Matrix = NDArray[Any]  # a row and a column for each part; the row's is the larger of a pair

# What each sign adds to the log-odds, from a logistic regression on the tuning half of the
# seeded faults. A term is *rare* by the logarithm of how few right programs have it.
WEIGHTS = {
    "bias": 1.11,
    "rules": 1.69,  # how alike the rules are that the judge suspects
    "manner": 1.91,  # and the kinds of wrong answer
    "topics": 2.49,  # and the ids of the cases
    "wording": 1.24,  # and the words of the conditions
    "state": 0.64,  # the rarest way in which both came by their state
    "implied": 1.44,  # how much of the second condition the first's failures meet
    "second-lacks": -0.36,  # the rarest term of the first that the second's failures lack
    "first-lacks": -0.27,  # and the other way round
    "told-apart": -1.63,  # a change to the model explains one and not the other
    "lone": 0.67,  # the second has a single case
    "crowd": -0.77,  # the logarithm of how many conditions the run has
    "purity": 0.46,  # and of how surely the rows fail that have all that the two have in common
    "share": -1.38,  # how much of those rows' failures is their own
}
_HOPELESS = -3  # the last two signs are slow to work out, and can only lower the odds
_NEARLY_ALL = 0.9


def chances(parts: Sequence[Part]) -> Matrix:
    """For each pair. `parts` come largest first."""
    table, signs = parts[0].table, _quick_signs(parts)
    odds = np.asarray(sum(WEIGHTS[name] * value for name, value in signs.items()))
    # Exact conditions on computed elements, with no kind of wrong answer or state in common, are
    # two bugs however few others the device has.
    is_exact = np.array(list(map(_is_exact, parts)))
    odds[np.outer(is_exact, is_exact) & (signs["manner"] == 0) & (signs["state"] < 1)] = _HOPELESS
    common = [set(table.terms_of(part.met)) for part in parts]
    for first, second in np.argwhere(np.triu(odds > _HOPELESS, 1)).tolist():
        rows = table.meeting(common[first] & common[second])
        share = table.cases(parts[first].met | parts[second].met) / table.cases(rows & table.wrong)
        purity = math.log(table.purity(rows, table.wrong))
        odds[first, second] += WEIGHTS["purity"] * purity + WEIGHTS["share"] * share
    chance = np.triu(1 / (1 + np.exp(-odds)), 1) * (odds > _HOPELESS)
    found: Matrix = chance + chance.T
    return found


def _quick_signs(parts: Sequence[Part]) -> dict[str, Matrix | float]:
    table = parts[0].table

    def shares(describe: Callable[[Trial, Row], Iterable[str]]) -> list[dict[str, float]]:
        counts = (Counter(x for each in p.sample for x in set(describe(*each))) for p in parts)
        return [
            {word: count / len(part.sample) for word, count in own.items()}
            for part, own in zip(parts, counts, strict=True)
        ]

    held = shares(lambda trial, row: (*trial.terms, *row.terms))
    stated = {term for part in parts for term in part.terms}
    terms = sorted(stated | {term for own in held for term in own if name_of(term) in OF_STATE})
    holding = _matrix(held, terms)
    stating = _matrix([dict.fromkeys(part.terms, 1) for part in parts], terms)
    rights = np.array([table.cases(table.having[term] & table.right) for term in terms])
    rarity = np.log((table.cases(table.right) + 1) / (rights + 1))
    states = (holding >= _NEARLY_ALL) * rarity * [name_of(term) in OF_STATE for term in terms]
    lacking = np.array([(own * rarity * (1 - holding)).max(1, initial=0) for own in stating])
    return {
        "bias": 1,
        "rules": _cosines(list(map(_suspected, parts))),
        "manner": _cosines(shares(manner)),
        "topics": _cosines(shares(lambda trial, _: trial.examined.case.id.split("/"))),
        "wording": _cosines([Counter(re.split("[=:]", "=".join(part.terms))) for part in parts]),
        "state": np.array([np.minimum(own, states).max(1, initial=0) for own in states]),
        "implied": 1 - (1 - holding) @ stating.T / np.maximum(1, stating.sum(1)),
        "second-lacks": lacking,
        "first-lacks": lacking.T,
        "told-apart": np.array([[a.as_if != b.as_if for b in parts] for a in parts]),
        "lone": np.array([part.size == 1 for part in parts]),
        "crowd": math.log(len(parts)),
    }


def _is_exact(part: Part) -> bool:
    trial, table = part.failures[0][0], part.table
    is_computed = trial.unit == "elements" and not trial.is_of_memory
    return is_computed and table.purity(table.meeting(part.terms), part.met) >= _NEARLY_ALL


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
