"""The fixed cases. An id always names the same program, whichever tier it is built for."""

from collections.abc import Callable, Collection

from ascert.conformance.cases import (
    arithmetic,
    atomics,
    casts,
    contents,
    contested_limits,
    copies,
    crossings,
    ctrl,
    cube_copies,
    cube_products,
    cube_states,
    dataflow,
    examples,
    four_bit,
    four_bit_state,
    hazards,
    l1,
    l1_registers,
    lanes,
    limits,
    long_copies,
    loop_ends,
    loop_padding,
    loops,
    mixed,
    mmad,
    one_change,
    overruns,
    persistence,
    probes,
    products,
    recomputed,
    refusal_runs,
    relations,
    repeats,
    sequences,
    side_effects,
    sizes,
    stated_limits,
    streams,
    tours,
    traffic,
    vector_calls,
    vector_histories,
    walks,
)
from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.path_builder import PathBuilder
from ascert.conformance.cases.ranking import ranking
from ascert.conformance.programs.case import Case
from ascert.conformance.results import TIERS, Tier
from ascert.spec.paths import INTO_L1, PATHS
from ascert.spec.rulebook import Spec

_OF_COPIES = {"loop", "copy", "atomic", "state"}
_OF_NUMBERS = {"cast", "arith", "mmad", "atomic"}
# Each family, with the areas that its ids begin with.
_Families = list[tuple[Callable[[CaseBuilder], None], set[str]]]
_FAMILIES: _Families = [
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
    (cube_products.add_cases, {"mmad"}),
    (cube_copies.add_cases, {"mmad"}),
    (cube_states.add_cases, {"mmad", "state"}),
    (side_effects.add_cases, {"ctrl"}),
    (relations.add_cases, _OF_COPIES),
    (crossings.add_cases, _OF_COPIES),
    (sizes.add_cases, _OF_COPIES),
    (overruns.add_cases, _OF_COPIES),
    (contents.add_cases, _OF_COPIES),
    (streams.add_cases, _OF_COPIES),
    (mixed.add_cases, _OF_COPIES),
    (hazards.add_cases, {"copy", "atomic"}),
    (traffic.add_cases, {"loop", "atomic", "state"}),
    (walks.add_cases, {"loop", "ctrl", "state", "mmad"}),
    (tours.add_cases, {"loop", "copy", "ctrl", "state", "cast", "arith"}),
    (refusal_runs.add_cases, {"loop", "copy", "ctrl"}),
    (one_change.add_cases, _OF_COPIES),
    (lanes.add_cases, {"cast", "arith", "atomic"}),
    (dataflow.add_cases, {"cast", "arith", "mmad"}),
    (four_bit.add_cases, {"cast"}),
    (four_bit_state.add_cases, {"cast", "arith", "state"}),
    (recomputed.add_cases, _OF_NUMBERS),
    (sequences.add_cases, {"loop", "ctrl", "state", *_OF_NUMBERS}),
    (vector_calls.add_cases, {"arith"}),
    (vector_histories.add_cases, {"arith"}),
    (repeats.add_cases, {"loop", "ctrl", *_OF_NUMBERS}),
]
# A family may have cases on the path into L1 if it has any of loop mode or of plain copies.
_L1_FAMILIES: _Families = [(l1.add_cases, _OF_COPIES), (l1_registers.add_cases, {"loop", "state"})]
_L1_FAMILIES += [family for family in _FAMILIES if family[1] & {"loop", "copy"}]


def build_cases(
    spec: Spec,
    tier: Tier,
    product: str,
    areas: Collection[str] | None = None,
    extensions: Collection[str] = (),
    ranked: bool = True,
) -> list[Case]:
    """The probes, then at least the cases of `areas`, the most valuable first."""
    builder = CaseBuilder(spec, tier, product, extensions, ranked)
    builders, lacking = [builder], spec.lacking(product)
    if lacking:
        products.add_cases(builder)
    if not lacking.keys() >= {"SetCtrlSpr", "SetLoopModePara"}:
        probes.add_cases(builder)
        _add_families(builder, _FAMILIES, areas)
    if PATHS[INTO_L1].extension in builder.extensions and not lacking:
        builders.append(of_l1 := PathBuilder(spec, tier, product, PATHS[INTO_L1], ranked))
        l1.add_probe(of_l1)
        _add_families(of_l1, _L1_FAMILIES, areas)
    listed = [key for key, its_tier in ranking().items() if ranked and its_tier != "full"]
    places = {key: place for place, key in enumerate(listed)}

    def order(case: Case) -> tuple[int, ...]:
        return (
            (-1,) if case.is_probe else (TIERS.index(case.tier), places.get(case.id, len(places)))
        )

    return sorted((case for each in builders for case in stated_limits.all_cases(each)), key=order)


def _add_families(builder: CaseBuilder, families: _Families, areas: Collection[str] | None) -> None:
    for add_cases, covered in families:
        if areas is None or covered.intersection(areas):
            add_cases(builder)
