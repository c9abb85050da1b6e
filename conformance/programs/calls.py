"""Builds calls from terms such as `ub` and `gm`, so that one case serves every path and style."""

from math import lcm
from typing import Any, Literal

from msgspec.structs import replace

from ascert.model.constraints import constraints
from ascert.model.numerics.formats import Bits
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, SIZE, DType, count_multiple
from ascert.spec.paths import PATHS, Direction
from ascert.spec.rulebook import Spec
from ascert.spec.schema import RangeRule

Style = Literal["normal", "compact", "data-copy"]
STYLES: tuple[Style, ...] = ("normal", "compact", "data-copy")
PAD_STYLES = STYLES[:2]  # the two modes of DataCopyPad
ONE_TYPE_OF_EACH_SIZE: tuple[DType, ...] = ("int8_t", "half", "float", "int64_t")
PADDED = {"isPad": True, "paddingValue": 0xC3}


def alignment_unit(spec: Spec) -> int:
    """The least size that satisfies every alignment rule of the loop and its copies."""
    found = [
        c.multiple
        for op in ("SetLoopModePara", "DataCopyPad")
        for direction in PATHS
        for c in constraints(spec, op, direction)
    ]
    return lcm(*found, spec.amounts["copy.block"], spec.amounts["loop.start.aligned"])


def copy_types(spec: Spec, style: Style) -> tuple[DType, ...]:
    return CORE_DTYPES if style == "data-copy" else spec.dtypes("DataCopyPad")


def types_without_padding(spec: Spec) -> list[DType]:
    """The types that DataCopy takes and that DataCopyPad's rule does not list."""
    return [dtype for dtype in CORE_DTYPES if dtype not in spec.dtypes("DataCopyPad")]


def loop_call(
    direction: Direction, inner: int, outer: int, ub: tuple[int, int], gm: tuple[int, int]
) -> st.SetLoopModePara:
    """`ub` and `gm` are each side's (loop1, loop2) strides."""
    source, destination = PATHS[direction].ends(ub, gm)
    return st.SetLoopModePara(
        direction, inner, outer, source[0], destination[0], source[1], destination[1]
    )


def one_loop(direction: Direction, axis: int, size: int, ub: int, gm: int) -> st.SetLoopModePara:
    """Only the inner loop (axis 0) or only the outer one (axis 1) repeats."""
    if axis == 0:
        return loop_call(direction, size, 1, (ub, 0), (gm, 0))
    return loop_call(direction, 1, size, (0, ub), (0, gm))


def copy_call(
    direction: Direction,
    style: Style,
    block: int,
    *,
    ub: int,
    gm: int,
    length: int,
    count: int = 1,
    ub_gap: int = 0,
    gm_gap: int = 0,
    dtype: DType = "int8_t",
    **padding: Any,
) -> st.Copy:
    """`length` and `gm_gap` are in bytes; for DataCopy they round up to whole blocks."""
    path = PATHS[direction]
    src, dst = path.ends(ub, gm)
    if style == "data-copy":
        blocks, gap_blocks = -(-length // block), -(-gm_gap // block)
        gaps = path.ends(ub_gap, gap_blocks)
        return st.DataCopy(direction, dtype, dst, src, count, blocks, *gaps)
    mode: st.PadMode = "Compact" if style == "compact" else "Normal"
    gaps, padding = path.ends(ub_gap, gm_gap), padding if path.pads else {}
    return st.DataCopyPad(direction, dtype, dst, src, count, length, *gaps, mode, **padding)


def settled_copy(step: st.Copy, is_set: bool) -> st.Copy:
    """Removes the gap and padding that would leave a copy unjudged on its path.

    `is_set` says that the copy comes between a Set and its Reset.
    """
    if isinstance(step, st.DataCopyPad) and PATHS[step.type].settled_only:
        if step.mode == "Compact":
            step = replace(step, dstStride=0)
        if is_set:
            step = replace(step, leftPadding=0, rightPadding=0)
    return step


def pad_value(spec: Spec, dtype: DType, pattern: int = 0x8877665544332211) -> int:
    """A value whose bytes all differ, with the top bit set; 0 where the type allows no other."""
    if dtype in spec.rule("pad.wide-value.range", RangeRule).dtypes:
        return 0
    return pattern >> 64 - 8 * SIZE[dtype]


def cast_call(src: DType, dst: DType, mode: st.RoundMode, sat: st.SatMode, bits: Bits) -> st.Cast:
    """If elements come in pairs and their number is odd, the first is repeated at the end."""
    data = bits.tobytes() + bits[: bits.size % count_multiple(src, dst)].tobytes()
    return st.Cast(srcType=src, dstType=dst, roundMode=mode, satMode=sat, src=data.hex())


def sat_modes(spec: Spec, src: DType, dst: DType) -> tuple[st.SatMode, ...]:
    _, takes_sat_mode = spec.casts[src, dst]
    return ("SAT", "NO_SAT") if takes_sat_mode else ("UNKNOWN",)


def copy_out_sources(spec: Spec, dtype: DType) -> tuple[str, ...]:
    """The memories that CopyOut can take this type from, as case ids spell them."""
    return ("l1", "l0c") if dtype in spec.dtypes("CopyOut") else ("l1",)


def copy_out_call(source: str, dtype: DType, gm: int, data: bytes) -> st.CopyOut:
    return st.CopyOut("L1" if source == "l1" else "L0C", dtype, gm, data.hex())
