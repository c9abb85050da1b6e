"""Measures which bins programs hit."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ascert.conformance.coverage.bins import bins_of_spec
from ascert.conformance.coverage.cross import Subject, Values, subjects_of
from ascert.conformance.coverage.holes import FeatureOrder, Holes
from ascert.model.features import Call, calls_in
from ascert.model.outcome import Outcome
from ascert.spec import steps as st
from ascert.spec.rulebook import Spec

_CrossInTree = tuple[Holes, FeatureOrder, dict[str, Values]]  # with its bins, by name


class Meter:
    """`unread` counts the calls whose effect reached no judged reply."""

    def __init__(self, spec: Spec, extensions: Collection[str] = ()) -> None:
        self.spec, self.hit, self.unread = spec, set[str](), 0
        # Bins that name no path belong to the core, so a call on an extension's path must not hit
        # them.
        self._on_any_path: defaultdict[Subject, Holes] = defaultdict(Holes)
        self._on_core_paths: defaultdict[Subject, Holes] = defaultdict(Holes)
        self._crosses: defaultdict[str, list[_CrossInTree]] = defaultdict(list)  # by name
        for cross, reachable in bins_of_spec(spec, extensions).crosses:
            names_path = "path" in cross.features or "kind" in cross.features
            holes = (self._on_any_path if names_path else self._on_core_paths)[cross.subject]
            holes.add(order := FeatureOrder(cross.features), reachable.items())
            self._crosses[cross.name].append((holes, order, reachable))

    def measure(
        self, steps: st.Program, outcomes: Sequence[Outcome], before: st.Program = ()
    ) -> list[str]:
        """The bins that this run of the model hits for the first time."""
        return self.measure_calls(calls_in(steps, outcomes, self.spec, before))

    def measure_calls(self, calls: Iterable[Call]) -> list[str]:
        new = [name for name in self._find(calls, fills=True) if name not in self.hit]
        self.hit.update(new)
        return new

    def take_back(self, names: Collection[str]) -> None:
        """Makes these bins holes again."""
        self.hit.difference_update(names)
        for name in names:
            for holes, order, values in self._places_of(name):
                holes.add(order, [(name, values)])

    def count_as_hit(self, names: Iterable[str]) -> None:
        """For bins that another meter has found, so that this one stops looking for them."""
        for name in set(names) - self.hit:
            self.hit.add(name)
            for holes, order, values in self._places_of(name):
                holes.remove(order, values)

    def _places_of(self, name: str) -> list[tuple[Holes, FeatureOrder, Values]]:
        crosses = self._crosses[name.split("/")[1]]
        return [(holes, order, bins[name]) for holes, order, bins in crosses if name in bins]

    def holes_filled_by(self, calls: Iterable[Call]) -> set[str]:
        """The holes that these calls would fill, without counting them as hit."""
        return set(self._find(calls, fills=False)) - self.hit

    def _find(self, calls: Iterable[Call], fills: bool) -> list[str]:
        found: list[str] = []
        for call in calls:
            if not call.effect.is_read and not call.outcome.violations:
                self.unread += 1
            is_of_core = not st.extension_path_of(call.step)
            for subject in subjects_of(call):
                self._on_any_path[subject].find(call, found, fills)
                if is_of_core:
                    self._on_core_paths[subject].find(call, found, fills)
        return found
