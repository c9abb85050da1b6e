"""What cases ask of a device. That takes a dry run of each, so it is worked out only on demand."""

from collections.abc import Collection, Iterable

from ascert.conformance.programs.case import Case
from ascert.model.prediction import Requirements, predictions, requirements_of
from ascert.spec.rulebook import Spec


class Needs:
    def __init__(self, spec: Spec, product: str) -> None:
        self._spec, self._product = spec, product
        self._known: dict[str, Requirements] = {}

    def __call__(self, case: Case) -> Requirements:
        if case.id not in self._known:
            runs = predictions(case.steps, self._spec, {}, self._product, dry=True)
            self._known[case.id] = requirements_of(runs)
        return self._known[case.id]

    def rules_out(self, case: Case, extensions: Collection[str]) -> bool:
        """Whether it sends as a bare code what one of these extensions makes a path."""
        codes = self._spec.extension_codes
        if not extensions or not any(getattr(step, "type", None) in codes for step in case.steps):
            return False
        return not self(case).ruled_out_by.isdisjoint(extensions)

    def points_with(self, extensions: Collection[str]) -> set[str]:
        """The open points that can arise on a device with these extensions."""
        return {
            key
            for key, point in self._spec.points.items()
            if point.extension in ("", *extensions)
            and (not point.products or self._product in point.products)
        }.difference(self._spec.readings_implied_by(extensions))

    def points_of(self, cases: Iterable[Case], possible: set[str]) -> set[str]:
        """The open points that they consult. It stops once it has all that are `possible`."""
        found: set[str] = set()
        for case in cases:
            found |= self(case).points
            if found >= possible:
                break
        return found
