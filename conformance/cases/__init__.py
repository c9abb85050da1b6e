"""The fixed cases. An id always names the same program, whichever tier it is built for."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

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
    ranking,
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
from ascert.conformance.programs.case import Case, is_probe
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
    *[(partial(casts.add_pairs, share=share), {"cast"}) for share in range(casts.SHARES)],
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


class Family(NamedTuple):
    """One family of cases at one tier. It can be built on its own, in any process."""

    add_cases: Callable[[CaseBuilder], None]
    on_l1: bool
    tier: Tier
    product: str
    extensions: tuple[str, ...]
    ranked: bool

    def build(self, spec: Spec) -> Iterator[Case]:
        builder = (
            PathBuilder(spec, self.tier, self.product, PATHS[INTO_L1], self.ranked)
            if self.on_l1
            else CaseBuilder(spec, self.tier, self.product, self.extensions, self.ranked)
        )
        self.add_cases(builder)
        return stated_limits.useful_cases(builder)


def families(
    spec: Spec,
    tier: Tier,
    product: str,
    areas: Collection[str] | None = None,
    extensions: Collection[str] = (),
    ranked: bool = True,
) -> list[Family]:
    """The families to build: the probes, and those that have cases in `areas`."""

    def in_areas(table: _Families) -> list[Callable[[CaseBuilder], None]]:
        return [add for add, covered in table if areas is None or covered.intersection(areas)]

    lacking, extensions = spec.lacking(product), spec.extensions_among(extensions)
    of_core: list[Callable[[CaseBuilder], None]] = [products.add_cases] if lacking else []
    if not lacking.keys() >= {"SetCtrlSpr", "SetLoopModePara"}:
        of_core += [probes.add_cases, *in_areas(_FAMILIES)]
    chosen = [(add, False) for add in (*of_core, stated_limits.add_cases)]
    if PATHS[INTO_L1].extension in extensions and not lacking:
        of_l1 = (l1.add_probe, *in_areas(_L1_FAMILIES), stated_limits.add_cases)
        chosen += [(add, True) for add in of_l1]
    return [Family(add, on_l1, tier, product, extensions, ranked) for add, on_l1 in chosen]


def rank_of(case_id: str, tier: Tier, ranked: bool = True) -> tuple[int, ...]:
    """The sort key of a case: probes first, then each tier with its most valuable cases first."""
    if is_probe(case_id):
        return (-1,)
    return TIERS.index(tier), ranking.places().get(case_id, len(ranking.places())) if ranked else 0


def build_cases(
    spec: Spec,
    tier: Tier,
    product: str,
    areas: Collection[str] | None = None,
    extensions: Collection[str] = (),
    ranked: bool = True,
) -> list[Case]:
    """The probes, then at least the cases of `areas`, the most valuable first."""
    chosen = families(spec, tier, product, areas, extensions, ranked)
    cases = (case for family in chosen for case in family.build(spec))
    return sorted(cases, key=lambda case: rank_of(case.id, case.tier, ranked))


def ranked_ids(spec: Spec, product: str) -> list[str]:
    """Most of the ids of the full tier, without the seconds that building it takes."""
    return [] if spec.lacking(product) else list(ranking.ranking())


def every_id(spec: Spec, product: str, areas: Collection[str] | None = None) -> list[str]:
    """The ids of the full tier with every extension. With `areas`, others may be left out."""
    every = families(spec, "full", product, areas, spec.extensions)
    return [case.id for family in every for case in family.build(spec)]
