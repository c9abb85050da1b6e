"""Cast: each pair and round mode, in range with no CTRL step, and beyond it in each state."""

from functools import partial
from itertools import product

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.switches import State, add_restore_cases, enter, states
from ascert.conformance.programs.bit_patterns import (
    TAIL_LENGTHS,
    around,
    every_code,
    hex_of,
    spread,
)
from ascert.conformance.programs.cast_inputs import beyond_range, cast_inputs, in_range, ties
from ascert.conformance.programs.script import Script
from ascert.model.numerics.formats import FLOATS, Bits, decode
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer, short_name
from ascert.spec.fields import (
    ATOMIC_TYPE,
    CAST_SATURATION,
    FLOAT_SATURATION,
    GLOBAL,
    NAN_SATURATION,
)

_STEP_ELEMENTS = 1 << 13
_HYBRID_SOURCES: tuple[DType, ...] = ("float", "half")
_TRAITS_BY_SCOPE: list[tuple[str, st.SatMode]] = [
    ("global", "SAT"),
    ("instruction", "NO_SAT"),
    ("instruction", "SAT"),
]
_SMOKE: list[tuple[DType, DType, st.RoundMode]] = [
    ("float", "half", "RINT"),
    ("float", "fp8_e4m3fn_t", "RINT"),
    ("float", "hifloat8_t", "ROUND"),
    ("half", "int8_t", "FLOOR"),
    ("int32_t", "int16_t", "UNKNOWN"),
]


def add_cases(kit: CaseBuilder) -> None:
    for (src, dst), (modes, has_trait) in kit.spec.casts.items():
        traits: tuple[st.SatMode, ...] = ("SAT", "NO_SAT") if has_trait else ("UNKNOWN",)
        for mode in modes:
            prefix = cast_prefix(src, dst, mode)
            cast = partial(_cast, src, dst, mode)
            smoke = (src, dst, mode) in _SMOKE
            if smoke or kit.has("standard"):
                _in_range(kit, prefix, cast, traits, smoke)
                _beyond_range(kit, prefix, cast, traits, smoke)
    _hybrid_top(kit)
    _restored(kit)


def cast_prefix(src: DType, dst: DType, mode: st.RoundMode) -> str:
    rounding = "plain" if mode == "UNKNOWN" else mode.lower()
    return f"cast/{short_name(src)}-to-{short_name(dst)}/{rounding}"


def _cast(src: DType, dst: DType, mode: st.RoundMode, trait: st.SatMode, bits: Bits) -> st.Cast:
    return st.Cast(
        srcType=src, dstType=dst, roundMode=mode, satMode=trait, src=bits.tobytes().hex()
    )


def _in_range(
    kit: CaseBuilder,
    prefix: str,
    cast: "partial[st.Cast]",
    traits: tuple[st.SatMode, ...],
    smoke: bool,
) -> None:
    src, dst, mode = cast.args
    rule = f"cast.round.{mode.lower()}" if mode != "UNKNOWN" else "cast.exact"
    rule = "cast.e8m0" if "fp8_e8m0_t" in (src, dst) else rule

    def add_all(s: Script, bits: Bits, trait: st.SatMode = traits[0]) -> None:
        s.add(
            *[
                cast(trait, bits[at : at + _STEP_ELEMENTS])
                for at in range(0, bits.size, _STEP_ELEMENTS)
            ]
        )

    inputs = cast_inputs(src, dst)
    inputs = inputs[in_range(inputs, src, dst)]
    if s := kit.case(f"{prefix}/sample", rule, smoke):
        s.add(cast(traits[-1], spread(inputs, 61)), cast(traits[0], inputs[inputs.size // 3 :][:1]))
    if mode == kit.spec.casts[src, dst][0][0] and (s := kit.case(f"{prefix}/lengths", rule)):
        large = inputs[np.abs(decode(inputs, src)) >= 1]  # so that a lost element shows
        s.add(*[cast(traits[0], np.resize(spread(large, 47), count)) for count in TAIL_LENGTHS])
    if s := kit.case(f"{prefix}/in-range", rule):
        add_all(s, inputs)
    if s := kit.case(f"{prefix}/in-range-whatever-ctrl", rule):
        # Each state gets a different share, so that together they cover the inputs again.
        now: State = {}
        few = spread(inputs, 1024)
        for index, state in enumerate(states(GLOBAL, FLOAT_SATURATION, CAST_SATURATION)):
            enter(s, state | {NAN_SATURATION: index // 2 % 2, ATOMIC_TYPE: index // 4}, now)
            share = few if few.size <= 256 else few[index::8]
            s.add(cast(traits[index // 2 % len(traits)], share))
    for state in states(GLOBAL, FLOAT_SATURATION) if SIZE[dst] == 1 and len(traits) > 1 else ():
        mode_bit, switch = state[GLOBAL], state[FLOAT_SATURATION]
        if (switch or not mode_bit) and (
            s := kit.case(f"{prefix}/in-range-under-{mode_bit}{switch}", rule)
        ):
            enter(s, state | {CAST_SATURATION: switch}, {})
            near_ties = np.concatenate([ties(src, dst) + step - 1 for step in range(3)])
            add_all(
                s,
                np.union1d(spread(inputs, 1024), near_ties[in_range(near_ties, src, dst)]),
                traits[1 - switch],
            )
    for code in ("saturate", "keep") * (SIZE[src] == 2):
        if s := kit.case(f"{prefix}/every-code/{code}", rule, full=True):
            s.set(FLOAT_SATURATION, code)
            s.set(CAST_SATURATION, "saturate" if code == "saturate" else "wrap")
            add_all(s, every_code(src))


def _beyond_range(
    kit: CaseBuilder,
    prefix: str,
    cast: "partial[st.Cast]",
    traits: tuple[st.SatMode, ...],
    smoke: bool,
) -> None:
    src, dst, _ = cast.args
    inputs, bits = cast_inputs(src, dst), beyond_range(src, dst)
    if in_range(bits, src, dst).all():
        return
    rule = "cast.to-integer.overflow" if is_integer(dst) else "cast.overflow"
    rule = "cast.e8m0" if "fp8_e8m0_t" in (src, dst) else rule
    switch = CAST_SATURATION if is_integer(dst) else FLOAT_SATURATION
    fields = kit.spec.fields
    groups: dict[str, list[tuple[State, st.SatMode]]] = {}
    for state in states(GLOBAL, FLOAT_SATURATION, NAN_SATURATION, CAST_SATURATION):
        for trait in traits:
            is_global = fields[GLOBAL].codes[state[GLOBAL]].name == "global"
            name = (
                f"global-{fields[switch].codes[state[switch]].name}"
                if is_global
                else f"instruction-{trait.lower()}"
            )
            groups.setdefault(name.replace("_", "-").removesuffix("-unknown"), []).append(
                (state, trait)
            )
    outside = spread(inputs[~in_range(inputs, src, dst)], 768)
    for name, members in groups.items():
        if s := kit.case(
            f"{prefix}/beyond-range/{name}", rule, smoke and dst in ("fp8_e4m3fn_t", "int16_t")
        ):
            now: State = {}
            for state, trait in members:
                enter(s, state, now)
                s.add(cast(trait, bits))
        if name.startswith("global") and (s := kit.case(f"{prefix}/far-beyond-range/{name}", rule)):
            enter(s, members[0][0], {})
            s.add(cast(members[0][1], outside))
    if s := kit.case(f"{prefix}/beyond-range/power-on", rule):
        s.power_on = True
        s.add(*[cast(trait, bits) for trait in traits])


def _hybrid_top(kit: CaseBuilder) -> None:
    """Above MAX, with thresholds on both sides of the dropped part, in each mode."""
    magnitudes = FLOATS["hifloat8_t"].max * np.arange(16, 25) / 16
    for src, (scope, trait) in product(_HYBRID_SOURCES, _TRAITS_BY_SCOPE):
        name = f"{cast_prefix(src, 'hifloat8_t', 'HYBRID')}/top/{scope}-{trait.lower()}"
        if s := kit.case(name.replace("_", "-"), "cast.round.hybrid"):
            s.set(GLOBAL, scope)
            s.set(FLOAT_SATURATION, "keep")
            s.add(_cast(src, "hifloat8_t", "HYBRID", trait, around(magnitudes, src)))


def _restored(kit: CaseBuilder) -> None:
    values = hex_of([1e6, -np.inf, np.nan, 1.5], "float")
    narrow = st.Cast(
        srcType="float", dstType="fp8_e5m2_t", roundMode="RINT", satMode="NO_SAT", src=values
    )
    whole = st.Cast(
        srcType="float", dstType="int16_t", roundMode="RINT", satMode="NO_SAT", src=values
    )
    for field in (GLOBAL, FLOAT_SATURATION, NAN_SATURATION, CAST_SATURATION):
        add_restore_cases(kit, "cast", field, lambda s: s.add(narrow, whole))
