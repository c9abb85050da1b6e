"""Chooses tiers greedily: the next case is the one that reaches most new targets for its cost."""

import heapq
from collections import Counter
from collections.abc import Container, Iterator

import numpy as np
from numpy.typing import NDArray

from ascert.conformance.results import Tier
from ascert.conformance.tiers.candidates import Candidate, Group
from ascert.conformance.tiers.cost import Budget, Cost

# A bug that no bin names is likelier to show the more cases reach the bins around it, as with the
# n-detect test sets of chip testing. So a target keeps this share of its worth after each hit.
_AGAIN = {"smoke": 0.15, "standard": 0.6}
# Cases with these words in their id are always taken, since bins understate their worth. The first
# three test histories, and the last moves data only under a reading that is not the model's first.
_BEYOND_BINS = ("/walk/", "/traffic/", "/cube/", "/moves")
_SMALL = 1_500
_MOST_BLOCKS = 6_000  # a case with more is not taken in that way
# As in a covergroup, crosses have weights. These have few bins for the bugs that they can catch.
_WEIGHTS = dict.fromkeys(
    [
        "content",
        "copy-limit",
        "empty",
        "epoch",
        "follows",
        "keeps",
        "keeps-other-fields",
        "limit",
        "longest",
        "longest-after-change",
        "longest-by-mode",
        "longest-by-type",
        "one-step",
        "overrun",
        "plain",
        "power-on",
        "reloaded",
        "repeated",
        "rewritten",
        "same-call",
        "sides-when-large",
        "sums",
        "threshold",
        "uniform",
        "wide",
    ],
    3.0,
)
# These mostly refine another cross.
_WEIGHTS |= dict.fromkeys(
    [
        "alone",
        "bank",
        "carry",
        "copy-limit-by-bit",
        "each-bit",
        "high-bits",
        "limit-by-bit",
        "limit-by-type",
        "limit-in-loop",
        "limit-unused",
        "one-change",
        "one-change-by-loop",
        "triple",
        "type",
        "word",
    ],
    0.2,
)
_PARTS = 3  # a bug is likelier to need one or two of a cross's features than all of them


def _worths(groups: list[Group]) -> NDArray[np.float64]:
    """The worth of each target. The more targets its group has, the less each is worth."""
    sizes = Counter(groups)
    parts = Counter((group.subject, group.cross) for group in sizes if group.kind == "part")

    def worth(group: Group) -> float:
        if group.kind == "pair":
            return float(sizes[group] ** -0.75)
        share = _PARTS / parts[group.subject, group.cross] if group.kind == "part" else 1
        return float(_WEIGHTS.get(group.cross, 1) * share * sizes[group] ** -0.4)

    by_group = {group: worth(group) for group in sizes}
    return np.array([by_group[group] for group in groups])


class _Selection:
    def __init__(self, candidates: list[Candidate], groups: list[Group]) -> None:
        self._worth = _worths(groups)
        self.waiting = {each: place for place, each in enumerate(candidates)}
        self.spent, self.hits = Cost(), np.zeros(len(groups), int)

    def take(self, chosen: Candidate) -> Candidate:
        del self.waiting[chosen]
        self.spent = self.spent.plus(chosen.cost)
        self.hits[chosen.targets] += 1
        return chosen

    def give_back(self, chosen: Candidate) -> None:
        self.waiting[chosen] = len(self.hits) + len(self.waiting)
        self.spent = self.spent.plus(chosen.cost, -1)
        self.hits[chosen.targets] -= 1

    def has_room_for(self, each: Candidate, budget: Budget) -> bool:
        return self.spent.plus(each.cost).fits(budget)

    def cover(self, budget: Budget) -> list[Candidate]:
        """Takes cases until every bin is hit."""
        taken = list(self.best_first(budget, every_bin=True))
        for each in sorted(taken, key=lambda each: -each.cost.share_of(budget)):
            if (self.hits[each.bins] > 1).all():  # cases that were taken later cover it
                taken.remove(each)
                self.give_back(each)
        return taken

    def best_first(
        self,
        budget: Budget,
        again: float = 0,
        paid: Container[Candidate] = (),
        every_bin: bool = False,
    ) -> Iterator[Candidate]:
        """Takes cases in order of worth for cost. Each hit multiplies a target's worth by `again`.

        The bytes of the `paid` cases count for less, since the next tier sends them anyway. With
        `every_bin`, only bins count, and the budget does not stop any from being hit.
        """

        def value(each: Candidate) -> float:
            targets = each.bins if every_bin else each.targets
            worth = self._worth[targets] @ again ** self.hits[targets]
            cost = each.cost._replace(wire=each.cost.wire // 8) if each in paid else each.cost
            return round(float(worth) / cost.share_of(budget), 4)

        queue = [(-value(each), place, each) for each, place in self.waiting.items()]
        heapq.heapify(queue)
        while queue:
            _, place, each = heapq.heappop(queue)
            if not (now := value(each)) or not (every_bin or self.has_room_for(each, budget)):
                continue
            if queue and (-now, place) > queue[0][:2]:  # values only fall, so others may lead now
                heapq.heappush(queue, (-now, place, each))
            else:
                yield self.take(each)


def choose_tiers(
    candidates: list[Candidate], groups: list[Group], smoke_budget: Budget, budget: Budget
) -> dict[Tier, list[Candidate]]:
    """A case that is in none of these lists stays in the standard tier, and runs last."""
    needed = _Selection(candidates, groups).cover(budget)
    selection = _Selection(candidates, groups)
    smoke = [selection.take(each) for each in candidates if each.case.tier == "smoke"]
    smoke += selection.best_first(smoke_budget, _AGAIN["smoke"], paid=set(needed))
    for each in list(selection.waiting):
        if any(word in each.case.id for word in _BEYOND_BINS) and each.cost.blocks < _MOST_BLOCKS:
            selection.take(each)
    standard = selection.cover(budget)
    # Small cases are cheap, and may test something that no bin names.
    for each in list(selection.waiting):
        is_small = each.cost.wire + each.cost.blocks // 8 < _SMALL
        if is_small and selection.has_room_for(each, budget):
            selection.take(each)
    standard += selection.best_first(budget, _AGAIN["standard"])
    rest = [each for each in candidates if each in selection.waiting]
    return {"smoke": smoke, "standard": standard, "full": rest}
