"""Joins the conditions that look like one bug, since few bugs have one exact condition."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ascert.conformance.diagnosis.grouping import Part


class Likeness(NamedTuple):
    """Of the failures under two conditions."""

    rules: float  # how alike the rules are that the judge suspects
    terms: float  # how alike their terms are; a rare one counts for more
    narrowness: float  # how few programs have all that they have in common
    purity: float  # how surely those fail
    implied: float  # how much of the first condition the second's failures meet
    together: float  # how often they fail in the same program
    is_data: float


# The log-odds that two conditions are of one bug: a logistic regression on sets of seeded faults
# from the tuning half. The bias leans to splitting, since a bug shown twice is not lost.
WEIGHTS = Likeness(3.0, 3.0, 0.55, 0.35, 1.3, 1.5, -1.7)
BIAS = -1.95


class _Profile:
    def __init__(self, part: Part) -> None:
        table, self.part = part.table, part
        self.common = set(table.terms_of(part.met))
        self.programs = {trial.examined for trial, _ in part.failures}
        self.rules = Counter(rule for rules in part.suspected for rule in rules)
        self.counts = Counter(t for trial, row in part.sample for t in {*trial.terms, *row.terms})
        self.terms = {term: n * table.rarity(term) for term, n in self.counts.items()}


def joined(parts: list[Part]) -> list[list[Part]]:
    """Each goes to the group whose failures it is most like on average, if to any."""
    groups: list[list[_Profile]] = []
    for profile in map(_Profile, parts):
        odds = [_mean_odds(group, profile) for group in groups]
        if odds and max(odds) > 0:
            groups[odds.index(max(odds))].append(profile)
        else:
            groups.append([profile])
    return [[profile.part for profile in group] for group in groups]


def _mean_odds(group: list[_Profile], new: _Profile) -> float:
    total = 0.0
    for each in group:
        odds = BIAS + sum(w * x for w, x in zip(WEIGHTS, likeness(each, new), strict=True))
        total += odds * len(each.programs)
    return total / sum(len(each.programs) for each in group)


def likeness(first: _Profile, second: _Profile) -> Likeness:
    table, terms = first.part.table, first.part.terms
    common = table.meeting(first.common & second.common)
    programs = table.cases(first.part.met | second.part.met | common & table.right)
    met = sum(second.counts[term] for term in terms) / len(second.part.sample)
    return Likeness(
        rules=_cosine(first.rules, second.rules),
        terms=_cosine(first.terms, second.terms),
        narrowness=math.log(table.size / programs),
        purity=math.log(table.purity(common, table.wrong)),
        implied=met / len(terms) if terms else 1,
        together=len(first.programs & second.programs)
        / min(len(first.programs), len(second.programs)),
        is_data=table.symptom == "data",
    )


def _cosine(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    sizes = math.hypot(*first.values()) * math.hypot(*second.values())
    return sum(value * second.get(key, 0) for key, value in first.items()) / sizes if sizes else 0
