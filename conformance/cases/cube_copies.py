"""CopyOut that converts, in both saturation modes: its values, lanes, lengths and addresses."""

from collections.abc import Iterator
from itertools import cycle, product

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.cases.cube_products import SATURATION_BITS
from ascert.conformance.programs.bit_patterns import bits_of, shuffled, spread
from ascert.conformance.programs.cast_inputs import ties
from ascert.conformance.programs.ctrl_calls import ctrl_states
from ascert.conformance.programs.cube_operands import (
    converting_copy,
    edge_floats,
    in_range_floats,
    mixed_floats,
    ordinary_floats,
    special_floats,
)
from ascert.conformance.programs.script import MARGIN, MARKER
from ascert.model.features.addresses import CARRY_BITS
from ascert.model.features.cube import ROW_COUNTS
from ascert.model.features.matrices import TILE
from ascert.model.fixpipe import CONVERTED_TYPES, CUBE, written_size
from ascert.model.numerics.formats import FLOATS, Bits
from ascert.spec import steps as st
from ascert.spec.dtypes import DType, short_name
from ascert.spec.fields import FLOAT_SATURATION
from ascert.spec.paths import PATHS

_MODE_RULES = {"saturate": "copy-out.saturation", "keep": "copy-out.overflow"}
_ROUNDING, _LAYOUT = "copy-out.rounding", "copy-out.conversion"
_PAST_END = 288  # bytes: more than a burst of 256 that is rounded up
# The length of the data that holds one special float, and the place of that.
_LONE = [*product([TILE], (15, 0, 6, 1, 8)), *product([5 * TILE], (37, 79, 64, 3, 70))]


def add_cases(builder: CaseBuilder) -> None:
    for dtype in CONVERTED_TYPES if CUBE in builder.extensions else ():
        prefix = f"mmad/copy-out/{short_name(dtype)}"
        if s := builder.case(f"{prefix}/whatever-ctrl", _MODE_RULES["saturate"]):
            for state in ctrl_states(*SATURATION_BITS):
                s.enter(state)
                store(s, dtype, mixed_floats(dtype))
        _addresses(builder, prefix, dtype)
        groups = list(_groups(dtype)) if builder.wants(prefix) else []
        for (mode, own_rule), (name, rule, parts) in product(_MODE_RULES.items(), groups):
            if s := builder.case(f"{prefix}/{name}/{mode}", rule or own_rule):
                s.set(FLOAT_SATURATION, mode)
                for floats in parts:
                    store(s, dtype, floats)


def store(s: CaseScript, dtype: DType, floats: Bits, dst: int | None = None) -> None:
    """Adds a converting CopyOut of these floats, and reads the result with the bytes around it."""
    step = converting_copy(dtype, s.builder.gm if dst is None else dst, floats, s.builder.block)
    size = written_size(step)
    past = min(size + MARGIN, _PAST_END)
    if any(map(s.loops.settings, PATHS)):  # further iterations would land there
        past = s.builder.loop_reach
    read = st.Read("GM", step.dst - MARGIN, MARGIN + size + past)
    s.add(st.Fill("GM", read.addr, read.size, MARKER), step, read)


def _groups(dtype: DType) -> Iterator[tuple[str, str, list[Bits]]]:
    """Yields each group's name, its rule (empty for the mode's own), and each call's floats."""
    mixed, specials = mixed_floats(dtype), special_floats(dtype)
    # A short cut for data that is all alike, or needs no rounding, must still saturate.
    uniform = [np.full(TILE, bits, np.uint32) for bits in (0, *specials.values())]
    exact = bits_of([1, -2, np.inf, 3, -np.inf, FLOATS[dtype].max], "float")
    yield "edges", "", [edge_floats(dtype), *uniform, exact]
    in_range = in_range_floats(dtype)
    tied = spread(np.intersect1d(ties("float", dtype), in_range), 96)
    yield "rounding", _ROUNDING, [_dropped_bits(dtype), tied, shuffled(dtype, in_range)[:128]]
    yield "lanes", "", [np.resize(mixed, mixed.size * 4 * TILE)]
    yield "lengths", _LAYOUT, [_ending_in(mixed, rows * TILE) for rows in ROW_COUNTS]
    for count in (1024, 1040, 4112):
        yield f"long/{count}", _LAYOUT, [_ending_in(mixed, count)]
    lone = zip(cycle(specials.values()), _LONE)
    yield "alone", "", [_with_one(count, place, bits) for bits, (count, place) in lone]


def _dropped_bits(dtype: DType) -> Bits:
    """Each bit that rounding drops, alone and with the half, after an even and an odd last bit."""
    unit = 1 << FLOATS["float"].fraction_bits - FLOATS[dtype].fraction_bits
    lone = [1 << bit for bit in range(unit.bit_length() - 2)]
    rests = [*lone, *(unit // 2 + bit for bit in lone), unit // 2, unit // 2 - 1, unit - 1]
    step = 2.0 ** -FLOATS[dtype].fraction_bits
    bases = bits_of(np.outer([1, 1 + step, 2 - step], [1, -1]), "float")
    return np.add.outer(bases, np.array(rests, np.uint32)).ravel()


def _ending_in(last: Bits, count: int) -> Bits:
    """`count` varied floats that end with `last`. Every third element comes from `last` too."""
    floats = ordinary_floats(count, count)
    floats[::3] = np.resize(last, floats[::3].size)
    floats[-last.size :] = last
    return floats


def _with_one(count: int, place: int, bits: int) -> Bits:
    floats = ordinary_floats(place, count)
    floats[place] = bits
    return floats


def _addresses(builder: CaseBuilder, prefix: str, dtype: DType) -> None:
    floats, unit = _ending_in(mixed_floats(dtype), builder.unit), builder.unit
    for bit in CARRY_BITS["gm"]:
        if s := builder.case(f"{prefix}/across-bit-{bit}", _LAYOUT):
            s.set(FLOAT_SATURATION, "saturate")
            store(s, dtype, floats, (1 << bit) - unit)
    if s := builder.case(f"mmad/cube/to-{short_name(dtype)}/adjacent", _LAYOUT):
        s.set(FLOAT_SATURATION, "saturate")
        s.add(st.Fill("GM", 0, 5 * unit, MARKER))
        for place in (3, 1, 2, 0):  # a write past either end spoils an earlier one
            part = ordinary_floats(place, unit // 2)
            s.add(converting_copy(dtype, place * unit, part, builder.block))
        s.add(st.Read("GM", 0, 5 * unit))
