"""Joins the conditions that look like one bug, since few bugs have one exact condition."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ascert.conformance.diagnosis.as_if import Search
from ascert.conformance.diagnosis.examined import Examined
from ascert.conformance.diagnosis.grouping import Part, simplest
from ascert.conformance.diagnosis.terms import name_of
from ascert.spec.language import Note

_TYPES = ("from", "to", "dtype", "operand")


class Likeness(NamedTuple):
    """Of the failures under two conditions."""

    rules: float  # how alike the rules are that the judge suspects
    aims: float  # and those that their cases were written for
    types: float  # and their data types
    manner: float  # and the kinds of wrong answer
    narrowness: float  # how few programs have all that the two have in common, as a logarithm
    purity: float  # how surely those fail, likewise
    background: float  # and how surely anything fails on this device
    implied: float  # how much of the first condition the second's failures meet
    size_ratio: float  # of the first to the second, as a logarithm
    crowd: float  # how many conditions the run has, likewise
    is_told_apart: float  # a change to the model explains one and not the other
    is_data: float


# The log-odds that two conditions are of one bug, from a logistic regression on the tuning half
# of the seeded faults. Those seldom meet in one call, so `manner` was set on a real simulator.
WEIGHTS = Likeness(
    rules=1.6, aims=0.95, types=0.8, manner=1.5, narrowness=0.35, purity=0.5, background=-0.2,
    implied=1.5, size_ratio=-0.4, crowd=-0.5, is_told_apart=-0.85, is_data=-0.9,
)  # fmt: skip
BIAS = -1.05


class _Profile:
    def __init__(self, part: Part) -> None:
        table, self.part = part.table, part
        self.as_if: Note | None = None
        self.common = set(table.terms_of(part.met))
        self.rules = defaultdict[str, float](float)
        for rules in part.suspected:
            for rank, rule in enumerate(rules, 1):  # one bug breaks the rules of many round modes
                self.rules["rounding" if rule.startswith("cast.round.") else rule] += rank**-0.5
        self.aims = Counter(trial.examined.case.rule for trial, _ in part.sample)
        self.manners = Counter(t.examined.manner(row.step, row.place) for t, row in part.sample)
        self.terms = Counter(t for trial, row in part.sample for t in {*trial.terms, *row.terms})
        self.types = {term: n for term, n in self.terms.items() if name_of(term) in _TYPES}


def joined(parts: list[Part], examined: Sequence[Examined]) -> list[tuple[list[Part], Note | None]]:
    """Each goes to the group whose failures it is most like on average, if to any."""
    search, groups = Search(examined), list[list[_Profile]]()
    waiting = _explained_together(list(map(_Profile, parts)), search)
    for new in waiting:
        odds = [_mean_odds(group, new[0], len(waiting)) for group in groups]
        if odds and max(odds) > 0:
            groups[odds.index(max(odds))] += new
        else:
            groups.append(new)
    found = []
    for group in groups:
        own, words = [each.part for each in group], group[0].as_if
        if any(each.as_if != words for each in group):
            words = None
        fewer = simplest(own)
        if group[1:] and (not words or fewer is not own):
            hypothesis = search.hypothesis_for(fewer)
            if hypothesis or not words:
                own, words = fewer, hypothesis and hypothesis.change.words
        found.append((own, words))
    return found


def _explained_together(waiting: list[_Profile], search: Search) -> list[list[_Profile]]:
    """What one change to the model explains is one bug."""
    found: list[list[_Profile]] = []
    while waiting:
        group = [waiting.pop(0)]
        if change := search.hypothesis_for([group[0].part]):
            table = group[0].part.table
            group += [each for each in waiting if change.explains(table.listed(each.part.rows))]
            waiting = [each for each in waiting if each not in group]
            for each in group:
                each.as_if = change.change.words
        alike = [each for each in found if group[0].as_if and each[0].as_if == group[0].as_if]
        if alike:
            alike[0] += group
        else:
            found.append(group)
    return found


def _mean_odds(group: list[_Profile], new: _Profile, crowd: int) -> float:
    total = 0.0
    for each in group:
        pairs = zip(WEIGHTS, likeness(each, new, crowd), strict=True)
        total += each.part.size * (BIAS + sum(weight * value for weight, value in pairs))
    return total / sum(each.part.size for each in group)


def likeness(first: _Profile, second: _Profile, crowd: int) -> Likeness:
    table, terms = first.part.table, first.part.terms
    common, both = table.meeting(first.common & second.common), first.part.met | second.part.met
    met = sum(second.terms[term] for term in terms) / len(second.part.sample)
    return Likeness(
        rules=_cosine(first.rules, second.rules),
        aims=_cosine(first.aims, second.aims),
        types=_cosine(first.types, second.types) if first.types else 1,
        manner=_cosine(first.manners, second.manners),
        narrowness=math.log(table.size / table.cases(both | common & table.right)),
        purity=math.log(table.purity(common, table.wrong)),
        background=math.log(table.background),
        implied=met / len(terms) if terms else 1,
        size_ratio=math.log(first.part.size / second.part.size),
        crowd=math.log(crowd),
        is_told_apart=first.as_if != second.as_if,
        is_data=table.symptom == "data",
    )


def _cosine(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    sizes = math.hypot(*first.values()) * math.hypot(*second.values())
    return sum(value * second.get(key, 0) for key, value in first.items()) / sizes if sizes else 0
