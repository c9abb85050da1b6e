"""The bins that are still to be hit, in a tree that branches on one feature at each level.

A call walks only the branches that match it, and a branch goes when its last bin is hit. So a
feature, which may be costly, is worked out only if it could lead to a hole.
"""

from collections.abc import Iterable
from itertools import product

from ascert.conformance.coverage.cross import Values
from ascert.model.features import FEATURES, Call
from ascert.model.features.lanes import lanes_of

# These are cheap and rule out most calls, so they come first in every branch that has them.
_FIRST = ("kind", "op", "path", "style", "computation", "operation", "dtype", "atomics")


class FeatureOrder:
    """The order in which the tree asks for the features of one cross."""

    def __init__(self, features: list[str]) -> None:
        arity = {name: FEATURES[name].arity if name in FEATURES else "one" for name in features}
        one, self._several, self._lanes = (
            tuple(name for name in features if arity[name] == each)
            for each in ("one", "several", "lanes")
        )
        one = tuple(sorted(one, key=lambda name: (*_FIRST, name).index(name)))
        leaf = (*self._several, *self._lanes) or one[-1:]
        self._single = "" if self._several or self._lanes else leaf[0]
        self.branches = [(name, features.index(name)) for name in one if name not in leaf]
        self.leaf = [features.index(name) for name in leaf]

    def leaves_of(self, call: Call) -> Iterable[Values]:
        """The combinations of the last features' values that the call has."""
        if self._single:
            return ((call[self._single],),)
        several = product(*[call[name] for name in self._several])
        if not self._lanes:
            return several
        lanes = lanes_of(call).distinct(self._lanes)
        return [(*own, *each) for own in several for each in lanes] if self._several else lanes


class Holes:
    __slots__ = ("_branches", "_leaves")

    def __init__(self) -> None:
        self._branches: dict[str, dict[str, Holes]] = {}  # by feature, then by its value
        self._leaves: dict[FeatureOrder, dict[Values, str]] = {}  # the names of bins

    def add(self, order: FeatureOrder, bins: Iterable[tuple[str, Values]]) -> None:
        for name, values in bins:
            node = self
            for feature, place in order.branches:
                children = node._branches.setdefault(feature, {})
                if values[place] not in children:
                    children[values[place]] = Holes()
                node = children[values[place]]
            node._leaves.setdefault(order, {})[tuple([values[at] for at in order.leaf])] = name

    def remove(self, order: FeatureOrder, values: Values, depth: int = 0) -> None:
        """The bin must be a hole."""
        if depth == len(order.branches):
            del self._leaves[order][tuple([values[at] for at in order.leaf])]
            if not self._leaves[order]:
                del self._leaves[order]
            return
        feature, place = order.branches[depth]
        children = self._branches[feature]
        child = children[values[place]]
        child.remove(order, values, depth + 1)
        if not child._leaves and not child._branches:
            del children[values[place]]
            if not children:
                del self._branches[feature]

    def find(self, call: Call, found: list[str], fills: bool) -> None:
        """Adds the holes that the call hits to `found`. With `fills`, it also removes them."""
        count = len(found)
        for feature, children in self._branches.items():
            if (child := children.get(call[feature])) is not None:
                child.find(call, found, fills)
                if not child._leaves and not child._branches:
                    del children[call[feature]]
        for order, names in self._leaves.items():
            for values in order.leaves_of(call):
                if values in names:
                    found.append(names.pop(values) if fills else names[values])
        if len(found) > count:
            if not all(self._branches.values()):
                self._branches = {key: rest for key, rest in self._branches.items() if rest}
            if not all(self._leaves.values()):
                self._leaves = {key: rest for key, rest in self._leaves.items() if rest}
