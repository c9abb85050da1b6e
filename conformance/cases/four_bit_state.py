"""Cast with a 4-bit type among other calls: the state that it reads, keeps and leaves alone."""

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.cases.dataflow import ComputationWriter, area_of, slug_of
from ascert.conformance.cases.four_bit import call_of, one_of_each
from ascert.conformance.programs.computations import LEFT_BEHIND, Computation
from ascert.conformance.programs.four_bit import (
    EXTENSION,
    RULE,
    chains,
    four_bit_casts,
    neighbours_of,
)
from ascert.conformance.programs.operations import Operation
from ascert.conformance.programs.pools import pool_of
from ascert.model.features.history import EPOCHS, REPEATS
from ascert.spec import steps as st
from ascert.spec.fields import CAST_SATURATION, GLOBAL, INTEGER_SATURATION
from ascert.spec.paths import INBOUND, OUTBOUND


def add_cases(builder: CaseBuilder) -> None:
    if EXTENSION not in builder.extensions:
        return
    computations = four_bit_casts(builder.spec)
    casts = [each.operation for each in computations if each.operation]
    for cast in casts:
        if s := builder.case(f"cast/{cast.name}/restored", RULE):
            _restored(s, cast)
        if s := builder.case(f"state/copies-after/{cast.name}", RULE):
            _before_copies(s, cast)
    if s := builder.case("cast/four-bit/repeats", RULE):
        _repeats(s, casts)
    _beside_others(builder, computations)


def _before_copies(s: CaseScript, cast: Operation) -> None:
    """Runs copies after a Cast. A device that packs with its copy engine may disturb them."""
    size = 2 * s.builder.block
    s.add(st.SetPadValue("float", 0x01020304), st.Write("UB", 0, s.visible_bytes(size).hex()))
    for path in (INBOUND, OUTBOUND):
        s.loop(s.builder.small_loop(path))
    s.add(call_of(s, cast, one_of_each(s, cast)), st.Read("UB", 0, size))
    for path in (INBOUND, OUTBOUND):
        s.copy_on(path)
    s.reset_loop(INBOUND)
    s.copy_on(INBOUND, dtype="float", length=8, leftPadding=1)


def _restored(s: CaseScript, cast: Operation) -> None:
    """Restores CTRL between Casts. A unit with its own copy of a field must notice that too."""
    if not s.spec.casts[cast.source, cast.result][1]:
        s.add(call_of(s, cast, one_of_each(s, cast)), st.InitSocState())
        s.add(call_of(s, cast, one_of_each(s, cast)))
        return
    call = call_of(s, cast, one_of_each(s, cast), sat="NO_SAT")
    for field in (s.spec.fields[key] for key in (CAST_SATURATION, GLOBAL)):
        for restore in (st.ResetCtrlSpr(*field.bits), st.InitSocState()):
            s.set(field.id, 1 - field.default)
            s.add(call, restore, call)
    for turn in range(1, EPOCHS[0]):  # after so many writes a short version counter has wrapped
        s.set(INTEGER_SATURATION, turn % 2)
    s.set(CAST_SATURATION, "wrap")
    s.add(call)


def _repeats(s: CaseScript, casts: list[Operation]) -> None:
    """Many Casts under a mode that is set once. The operands repeat, to exercise a cache."""
    s.set(CAST_SATURATION, "wrap")
    for turn in range(REPEATS[2] + 2 * len(casts)):
        cast = casts[turn % len(casts)]
        pool = pool_of(cast)
        value = "overflow" if cast.can_give("overflow") else "ordinary"
        places = [pool.some((s.id, turn % 16), 1, each)[0] for each in (value, "ordinary")]
        s.add(call_of(s, cast, *pool.at(np.array(places))))


def _beside_others(builder: CaseBuilder, casts: list[Computation]) -> None:
    spec = builder.spec
    for cast in casts:
        neighbours = neighbours_of(spec, cast)
        for area in dict.fromkeys(area_of(each) for each in neighbours):
            if s := builder.case(f"{area}/in-turn-with/{slug_of(cast)}", RULE):
                ComputationWriter(s, 2).alternate(
                    cast, [x for x in neighbours if area_of(x) == area]
                )
    for first, takers in chains(spec):
        for area in dict.fromkeys(area_of(first, each) for each in takers):
            if s := builder.case(f"{area}/forwarded/four-bit/{slug_of(first)}", RULE):
                seconds = [(x, x.op.vectors[0]) for x in takers if area_of(first, x) == area]
                ComputationWriter(s, 2).forward(first, seconds)
    for mode, sat in LEFT_BEHIND:
        if s := builder.case(f"cast/after-cast/{mode.lower()}/four-bit", RULE):
            ComputationWriter(s, 2).leave_arguments(mode, sat, casts)
