"""Measures every case that a tier may hold: what it costs, and which targets it reaches.

Every bin is a target. So is each value and pair of values within a bin, and each pair of features
that one call has. A small tier should reach those before it completes any cross.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascert.conformance.cases import build_cases
from ascert.conformance.coverage.bins import bins_of_spec
from ascert.conformance.coverage.cross import Subject, subjects_of
from ascert.conformance.coverage.meter import Meter
from ascert.conformance.programs.case import Case
from ascert.conformance.tiers.cost import Cost, cost_of
from ascert.model.features import FEATURES, Call, calls_in
from ascert.model.prediction import predictions, requirements_of
from ascert.spec.protocol import MAIN_PRODUCT
from ascert.spec.rulebook import Spec

Targets = NDArray[np.intp]


class Group(NamedTuple):
    """Similar targets: a cross's bins, their parts, or the value pairs of two features."""

    kind: Literal["bin", "part", "pair"]
    features: tuple[str, ...]
    subject: str = ""
    cross: str = ""


# For each subject: the features that give the context, and those that are paired within it.
_PAIRED: dict[Subject, tuple[str, str]] = {
    "copy": (
        "path atomics",
        "style element-bytes loops blocks length fill side-padding dense-blocks dense-loop1 "
        "dense-loop2 layout stride-equals carry page reaches at-end hazard last-call",
    ),
    "read": (
        "kind",
        "op bits last-call second-last-call third-last-call"
        " differs-from-last shows rewritten looped hazard restores",
    ),
}


@dataclass(eq=False)
class Candidate:
    """A case with its cost. `bins` is the subset of its `targets` that are bins."""

    case: Case
    cost: Cost
    targets: Targets
    bins: Targets


class _Numbering:
    def __init__(self) -> None:
        self.numbers: dict[tuple[Group, tuple[str, ...]], int] = {}

    def __call__(self, group: Group, *values: str) -> int:
        return self.numbers.setdefault((group, values), len(self.numbers))


def candidates_of(spec: Spec, extension: str = "") -> tuple[list[Candidate], list[Group]]:
    """The candidates of the core, or those that an extension adds, and the group of each target."""
    extensions, number = [extension] if extension else [], _Numbering()
    bins = bins_of_spec(spec, extensions)
    cases = build_cases(spec, "standard", MAIN_PRODUCT, None, extensions, ranked=False)
    core_bins = set(bins_of_spec(spec).names if extension else ())
    if extension:
        core = {case.id for case in build_cases(spec, "standard", MAIN_PRODUCT, ranked=False)}
        cases = [case for case in cases if case.id not in core]
    of_bin: dict[str, list[int]] = {}
    for cross, reachable in bins.crosses:
        for name, values in reachable.items():
            if name in core_bins:
                continue
            point = dict(zip(cross.features, values, strict=True))
            parts = dict.fromkeys([tuple(point), *combinations(point, 1), *combinations(point, 2)])
            of_bin[name] = [
                number(
                    Group("part" if at else "bin", part, cross.subject, cross.name),
                    *map(point.__getitem__, part),
                )
                for at, part in enumerate(parts)
            ]
    meter, found, demands = Meter(spec, extensions), [], []
    for case in cases:
        dry_runs = list(predictions(case.steps, spec, {}, dry=True))
        run = next(predictions(case.steps, spec, {}))
        calls = list(calls_in(case.steps, run.outcomes, spec, case.before))
        hit = sorted(set(meter.holes_filled_by(calls)) - core_bins)
        targets = {target for name in hit for target in of_bin[name]} | _pairs(calls, number)
        own = np.array([of_bin[name][0] for name in hit], np.intp)
        found.append(
            Candidate(case, cost_of(case, run, dry_runs), np.array(sorted(targets), np.intp), own)
        )
        # Asking for refusals counts for more than asking for both APIs, as `state/` cases do.
        demand = 2 if requirements_of(dry_runs).diagnostic else 0
        demands.append(demand + 1 if case.id.startswith("state/") else demand)
    _credit(found, demands, len(number.numbers))
    return found, [group for group, _ in number.numbers]


def _pairs(calls: list[Call], number: _Numbering) -> set[int]:
    rows = set()
    for call in calls:
        for subject in _PAIRED.keys() & subjects_of(call):
            context, names = (each.split() for each in _PAIRED[subject])
            values = [
                (name, value)
                for name in names
                for value in (
                    sorted(call[name]) if FEATURES[name].arity == "several" else [call[name]]
                )
            ]
            rows.add(("/".join(call[name] for name in context), tuple(values)))
    return {
        number(Group("pair", (one[0], other[0])), context, one[1], other[1])
        for context, values in sorted(rows)
        for one, other in combinations(values, 2)
    }


def _credit(candidates: list[Candidate], demands: list[int], count: int) -> None:
    """Credits each target only to the least demanding cases that reach it.

    A narrower scope, such as the functional level, then keeps all the coverage that it can have.
    """
    least = np.full(count, max(demands, default=0))
    for each, demand in zip(candidates, demands, strict=True):
        least[each.targets] = np.minimum(least[each.targets], demand)
    for each, demand in zip(candidates, demands, strict=True):
        each.targets = each.targets[least[each.targets] == demand]
        each.bins = each.bins[least[each.bins] == demand]
