"""Cast: each pair and round mode, in range with no CTRL step, and beyond it in each state."""

from functools import partial
from itertools import product

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.field_effects import add_restore_cases
from ascert.conformance.programs.bit_patterns import (
    around,
    bits_of,
    every_code,
    shuffled,
    spread,
    tail_lengths,
)
from ascert.conformance.programs.calls import cast_call, sat_modes
from ascert.conformance.programs.cast_inputs import (
    at_every_exponent,
    beyond_range,
    cast_inputs,
    in_range,
    screened_vectors,
    ties,
)
from ascert.conformance.programs.ctrl_calls import CtrlState, ctrl_states
from ascert.conformance.programs.histories import DECIDING
from ascert.conformance.programs.operations import cast_of
from ascert.conformance.programs.pools import pool_of
from ascert.model.numerics.formats import FLOATS, Bits, decode
from ascert.model.numerics.four_bit import rule_for_pair
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, count_multiple, is_integer, short_name
from ascert.spec.fields import (
    ATOMIC_TYPE,
    CAST_SATURATION,
    FLOAT_SATURATION,
    GLOBAL,
    NAN_SATURATION,
)

SHARES = 12
_STEP_ELEMENTS = 1 << 13
_LONG_LIST_BYTES = 1 << 13


def add_pairs(builder: CaseBuilder, share: int) -> None:
    """Adds the cases of one share of the type pairs. All at once would hold 40 MB of operands."""
    pairs = list(builder.spec.casts_with(builder.extensions).items())
    first, past = (len(pairs) * each // SHARES for each in (share, share + 1))
    for (src, dst), (modes, _) in pairs[first:past]:
        for mode in modes:
            if builder.wants(cast_prefix(src, dst, mode)):
                _in_range(builder, src, dst, mode)
                _beyond_range(builder, src, dst, mode)


def add_cases(builder: CaseBuilder) -> None:
    _hybrid_top(builder, "float")
    _hybrid_top(builder, "half")
    values = bits_of([1e6, -np.inf, np.nan, 1.5], "float")
    to_float = cast_call("float", "fp8_e5m2_t", "RINT", "NO_SAT", values)
    to_integer = cast_call("float", "int16_t", "RINT", "NO_SAT", values)
    for field in DECIDING["Cast"]:
        add_restore_cases(builder, "cast", field, lambda s: s.add(to_float, to_integer))


def cast_prefix(src: DType, dst: DType, mode: st.RoundMode) -> str:
    rounding = "plain" if mode == "UNKNOWN" else mode.lower()
    return f"cast/{short_name(src)}-to-{short_name(dst)}/{rounding}"


def _in_range(builder: CaseBuilder, src: DType, dst: DType, mode: st.RoundMode) -> None:
    prefix, cast = cast_prefix(src, dst, mode), partial(cast_call, src, dst, mode)
    sats, first_mode = sat_modes(builder.spec, src, dst), builder.spec.casts[src, dst][0][0]
    rule = f"cast.round.{mode.lower()}" if mode != "UNKNOWN" else "cast.exact"
    rule = "cast.e8m0" if "fp8_e8m0_t" in (src, dst) else rule_for_pair(rule, src, dst)

    def in_pieces(sat: st.SatMode, bits: Bits) -> list[st.Cast]:
        starts = range(0, bits.size, _STEP_ELEMENTS)
        return [cast(sat, bits[start : start + _STEP_ELEMENTS]) for start in starts]

    inputs = cast_inputs(src, dst)
    inputs = inputs[in_range(inputs, src, dst)]
    few, screened = spread(inputs, 1024), screened_vectors(src, dst)
    if s := builder.case(f"{prefix}/sample", rule):
        s.add(cast(sats[-1], spread(inputs, 61)), cast(sats[0], inputs[[inputs.size // 3]]))
    if mode == first_mode and (s := builder.case(f"{prefix}/lengths", rule)):
        large = inputs[np.abs(decode(inputs, src)) >= 1]  # so that a lost element shows
        s.add(
            *[
                cast(sats[0], np.resize(spread(large, 47), count))
                for count in tail_lengths(src, dst)
            ]
        )
    if s := builder.case(f"{prefix}/in-range", rule):
        s.add(*in_pieces(sats[0], np.append(screened, inputs)))
    is_long = mode != "UNKNOWN" and inputs.size * SIZE[src] > _LONG_LIST_BYTES
    if is_long and (s := builder.case(f"{prefix}/essentials", rule)):
        pool = pool_of(cast_of(src, dst))
        (chosen,) = pool.at(pool.essential)
        s.add(cast(sats[0], np.append(screened, chosen[in_range(chosen, src, dst)])))
    if mode != "UNKNOWN" and (s := builder.case(f"{prefix}/ties-in-tail", rule)):
        tied = ties(src, dst)
        tied = np.concatenate([spread(tied[in_range(tied, src, dst)], 32), spread(inputs, 16)])
        lanes = tail_lengths(src, dst)[-1] // 2
        count = 2 * lanes - count_multiple(src, dst)
        s.add(cast(sats[0], np.resize(shuffled(s.id, tied), count)))
    if s := builder.case(f"{prefix}/in-range-whatever-ctrl", rule):
        # Each state gets a different share, so that together they cover the inputs again.
        for index, state in enumerate(ctrl_states(GLOBAL, FLOAT_SATURATION, CAST_SATURATION)):
            s.enter(state | {NAN_SATURATION: index // 2 % 2, ATOMIC_TYPE: index // 4})
            share = few if few.size <= 256 else few[index::8]
            s.add(cast(sats[index // 2 % len(sats)], share))
    if SIZE[dst] == 1 and len(sats) > 1:
        for state in ctrl_states(GLOBAL, FLOAT_SATURATION):
            scope, code = state[GLOBAL], state[FLOAT_SATURATION]
            name, is_default = f"{prefix}/in-range-under-{scope}{code}", (scope, code) == (1, 0)
            if not is_default and (s := builder.case(name, rule)):
                s.enter(state | {CAST_SATURATION: code})
                near_ties = np.concatenate([ties(src, dst) + step - 1 for step in range(3)])
                near_ties = near_ties[in_range(near_ties, src, dst)]
                s.add(*in_pieces(sats[1 - code], np.union1d(few, near_ties)))
    for for_floats, for_integers in (("saturate", "saturate"), ("keep", "wrap")):
        name = f"{prefix}/every-code/{for_floats}"
        if SIZE[src] == 2 and (s := builder.case(name, rule, full=True)):
            s.set(FLOAT_SATURATION, for_floats)
            s.set(CAST_SATURATION, for_integers)
            s.add(*in_pieces(sats[0], every_code(src)))


def _beyond_range(builder: CaseBuilder, src: DType, dst: DType, mode: st.RoundMode) -> None:
    inputs, bits = cast_inputs(src, dst), beyond_range(src, dst)
    if in_range(bits, src, dst).all():
        return
    prefix, cast = cast_prefix(src, dst, mode), partial(cast_call, src, dst, mode)
    rule = "cast.to-integer.overflow" if is_integer(dst) else "cast.overflow"
    rule = "cast.e8m0" if "fp8_e8m0_t" in (src, dst) else rule_for_pair(rule, src, dst)
    fields, field = builder.spec.fields, st.OPS["Cast"].saturation_field(dst)
    sats = sat_modes(builder.spec, src, dst)
    # The states are grouped by what decides saturation in them: a CTRL field, or the satMode.
    groups: dict[str, list[tuple[CtrlState, st.SatMode]]] = {}
    for state, sat in product(ctrl_states(*DECIDING["Cast"]), sats):
        scope = fields[GLOBAL].codes[state[GLOBAL]].name
        decider = fields[field].codes[state[field]].name if scope == "global" else sat.lower()
        name = f"{scope}-{decider}".replace("_", "-").removesuffix("-unknown")
        groups.setdefault(name, []).append((state, sat))
    outside, patterns = inputs[~in_range(inputs, src, dst)], at_every_exponent(src)
    outside = np.union1d(spread(outside, 512), patterns[~in_range(patterns, src, dst)])
    for name, members in groups.items():
        if s := builder.case(f"{prefix}/beyond-range/{name}", rule):
            for state, sat in members:
                s.enter(state)
                s.add(cast(sat, bits))
        far = f"{prefix}/far-beyond-range/{name}"
        if name.startswith("global") and (s := builder.case(far, rule)):
            state, sat = members[0]
            s.enter(state)
            s.add(cast(sat, outside))
    # One state each, for a device whose CTRL is fixed. The groups above mix both modes for NaN.
    for state in ctrl_states(GLOBAL, NAN_SATURATION) if fields[NAN_SATURATION].governs(dst) else ():
        scope, nan = (fields[key].codes[state[key]].name for key in (GLOBAL, NAN_SATURATION))
        if s := builder.case(f"{prefix}/beyond-range/{scope}-{nan}-nan", rule, full=True):
            s.enter(state | {FLOAT_SATURATION: fields[FLOAT_SATURATION].code_of("saturate")})
            s.add(*[cast(sat, bits) for sat in sats])
    if s := builder.case(f"{prefix}/beyond-range/power-on", rule):
        s.power_on = True
        s.add(*[cast(sat, bits) for sat in sats])


def _hybrid_top(builder: CaseBuilder, src: DType) -> None:
    """HYBRID rounding above the largest value, in each saturation mode."""
    bits = around(FLOATS["hifloat8_t"].max * np.arange(16, 25) / 16, src)
    modes: list[tuple[str, st.SatMode]]
    modes = [("global", "SAT"), ("instruction", "NO_SAT"), ("instruction", "SAT")]
    for scope, sat in modes:
        name = f"{cast_prefix(src, 'hifloat8_t', 'HYBRID')}/top/{scope}-{sat.lower()}"
        if s := builder.case(name.replace("_", "-"), "cast.round.hybrid"):
            s.set(GLOBAL, scope)
            s.set(FLOAT_SATURATION, "keep")
            s.add(cast_call(src, "hifloat8_t", "HYBRID", sat, bits))
