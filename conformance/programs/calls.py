"""Calls in the terms of the suite, so that one program serves every path and style of copy."""

from math import lcm
from typing import Any, Literal

from ascert.model.constraints import constraints
from ascert.spec import steps as st
from ascert.spec.dtypes import DType
from ascert.spec.paths import PATHS, Direction
from ascert.spec.rulebook import Spec

Style = Literal["normal", "compact", "data-copy"]
STYLES: tuple[Style, ...] = ("normal", "compact", "data-copy")


def alignment_unit(spec: Spec) -> int:
    """The least size that satisfies every alignment rule of the loop and its copies."""
    found = [
        c.multiple
        for op in ("SetLoopModePara", "DataCopyPad")
        for direction in PATHS
        for c in constraints(spec, op, direction)
    ]
    return lcm(*found, spec.amounts["copy.block"], spec.amounts["loop.start.aligned"])


def loop_call(
    direction: Direction, inner: int, outer: int, ub: tuple[int, int], gm: tuple[int, int]
) -> st.SetLoopModePara:
    """`ub` and `gm` are each side's (loop1, loop2) strides."""
    source, destination = PATHS[direction].ends(ub, gm)
    return st.SetLoopModePara(
        direction, inner, outer, source[0], destination[0], source[1], destination[1]
    )


def one_loop(direction: Direction, axis: int, size: int, ub: int, gm: int) -> st.SetLoopModePara:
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
