"""The fixed cases. An id always names the same program, whichever tier it is built for."""

from collections.abc import Callable, Collection

from ascert.conformance.cases import (
    arithmetic,
    atomics,
    casts,
    contested_limits,
    copies,
    ctrl,
    examples,
    limits,
    long_copies,
    loop_ends,
    loop_padding,
    loops,
    mmad,
    persistence,
    probes,
    products,
    side_effects,
    stated_limits,
)
from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Tier
from ascert.spec.rulebook import Spec

# Each family, with the areas that its ids begin with.
_FAMILIES: list[tuple[Callable[[CaseBuilder], None], set[str]]] = [
    (ctrl.add_cases, {"ctrl"}),
    (copies.add_cases, {"copy"}),
    (loops.add_cases, {"loop"}),
    (loop_ends.add_cases, {"loop"}),
    (long_copies.add_cases, {"loop", "copy"}),
    (examples.add_cases, {"loop", "ctrl"}),
    (limits.add_cases, {"loop", "copy"}),
    (contested_limits.add_cases, {"loop", "copy"}),
    (loop_padding.add_cases, {"loop"}),
    (persistence.add_cases, {"loop", "copy", "ctrl", "state"}),
    (atomics.add_cases, {"atomic", "state"}),
    (casts.add_cases, {"cast"}),
    (arithmetic.add_cases, {"arith"}),
    (mmad.add_cases, {"mmad"}),
    (side_effects.add_cases, {"ctrl"}),
]


def build_cases(
    spec: Spec,
    tier: Tier,
    product: str,
    areas: Collection[str] | None = None,
    extensions: Collection[str] = (),
) -> list[Case]:
    """The probes, then at least the cases of `areas`."""
    builder = CaseBuilder(spec, tier, product, extensions)
    lacking = spec.lacking(product)
    if lacking:
        products.add_cases(builder)
    if not lacking.keys() >= {"SetCtrlSpr", "SetLoopModePara"}:
        probes.add_cases(builder)
        for add_cases, covered in _FAMILIES:
            if areas is None or covered.intersection(areas):
                add_cases(builder)
    return sorted(stated_limits.all_cases(builder), key=lambda case: not case.is_probe)
