"""Takes next, again and again, the case that reaches most that is new for what it costs."""

import heapq
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase

import numpy as np
from numpy.typing import NDArray

from ascert.conformance.results import Tier
from ascert.conformance.tiers.candidates import Candidate, Group
from ascert.conformance.tiers.cost import SMOKE, STANDARD, Cost

# No bin shows what these are for: two kinds are random, and the third moves data only under a
# reading that is not the model's first.
_ALWAYS_STANDARD = ("/walk/", "/mixed/", "/moves")
# Nor does one cross a scalar's value with its type, or a subnormal with every atomic route, or
# every variant of a call with the CTRL fields that it must leave alone.
_ALWAYS_STANDARD_IDS = (
    "arith/muls/*/in-range",
    "arith/muls/*/lengths",
    "arith/muls/*/overflow/global-saturate",
    "atomic/half/add/subnormals/*",
    "ctrl/undisturbed/*",
)
_MOST_BLOCKS = 6_000  # of such a case
# As in a covergroup, crosses have weights. These hold few bins for the bugs that they stand for,
_WEIGHTS = dict.fromkeys(
    [
        "content",
        "copy-limit",
        "empty",
        "epoch",
        "follows",
        "keeps",
        "longest",
        "longest-after-change",
        "longest-by-mode",
        "longest-by-type",
        "one-step",
        "overrun",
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
# and these mostly refine another cross.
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
_PER_FEATURE = 0.6  # a bug is less likely to need each further feature


def _worths(groups: list[Group]) -> NDArray[np.float64]:
    """Of each target. The more like targets there are, the less each is worth."""
    sizes = Counter(groups)
    parts = Counter((group.subject, group.cross) for group in sizes if group.kind == "part")

    def worth(group: Group) -> float:
        if group.kind == "pair":
            return float(sizes[group] ** -0.75)
        share = (
            1 / parts[group.subject, group.cross]
            if group.kind == "part"
            else _PER_FEATURE ** (len(group.features) - 2)
        )
        return float(_WEIGHTS.get(group.cross, 1) * share * sizes[group] ** -0.5)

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

    def has_room_for(self, each: Candidate, budget: Cost) -> bool:
        return self.spent.plus(each.cost).fits(budget)

    def best_first(self, budget: Cost, every_bin: bool) -> Iterator[Candidate]:
        """With `every_bin` only bins count, and none is left out for the sake of the budget."""

        def value(each: Candidate) -> float:
            targets = each.bins if every_bin else each.targets
            new = self._worth[targets[self.hits[targets] == 0]]
            return round(float(new.sum()) / each.cost.share_of(budget), 4)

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


def choose_tiers(candidates: list[Candidate], groups: list[Group]) -> dict[Tier, list[Candidate]]:
    """A case that is in none of these lists stays in the standard tier, and runs last."""
    selection = _Selection(candidates, groups)
    smoke = [selection.take(each) for each in candidates if each.case.tier == "smoke"]
    smoke += selection.best_first(SMOKE, every_bin=False)
    for each in list(selection.waiting):
        if (
            any(word in each.case.id for word in _ALWAYS_STANDARD)
            and each.cost.blocks < _MOST_BLOCKS
        ) or any(fnmatchcase(each.case.id, glob) for glob in _ALWAYS_STANDARD_IDS):
            selection.take(each)
    standard = list(selection.best_first(STANDARD, every_bin=True))
    for each in sorted(standard, key=lambda each: -each.cost.share_of(STANDARD)):
        if (selection.hits[each.bins] > 1).all():  # cases that were taken later cover it
            standard.remove(each)
            selection.give_back(each)
    # A small case may hold an instance that its bin does not name, so as many as fit are kept.
    for each in sorted(selection.waiting, key=lambda each: each.cost.wire + each.cost.blocks):
        if selection.has_room_for(each, STANDARD):
            selection.take(each)
    rest = [each for each in candidates if each in selection.waiting]
    return {"smoke": smoke, "standard": standard, "full": rest}
