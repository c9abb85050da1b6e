"""Calls in the terms of the suite, so that one program serves every path and style of copy."""

from math import lcm
from typing import Any, Literal

from ascert.model.constraints import constraints
from ascert.spec import steps as st
from ascert.spec.dtypes import DType
from ascert.spec.paths import INBOUND, Direction
from ascert.spec.rulebook import Spec

Style = Literal["normal", "compact", "data-copy"]
STYLES: tuple[Style, ...] = ("normal", "compact", "data-copy")


def alignment_unit(spec: Spec) -> int:
    """The least size that satisfies every alignment rule of the loop and its copies."""
    found = [
        c.multiple
        for op in ("SetLoopModePara", "DataCopyPad")
        for c in constraints(spec, op, INBOUND)
    ]
    return lcm(*found, spec.amounts["copy.block"], spec.amounts["loop.start.aligned"])


def loop_call(
    direction: Direction, inner: int, outer: int, ub: tuple[int, int], gm: tuple[int, int]
) -> st.SetLoopModePara:
    """`ub` and `gm` are each side's (loop1, loop2) strides."""
    source, destination = (gm, ub) if direction == INBOUND else (ub, gm)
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
    inbound = direction == INBOUND
    dst, src = (ub, gm) if inbound else (gm, ub)
    if style == "data-copy":
        length, gm_gap = -(-length // block), -(-gm_gap // block)
    gaps = (gm_gap, ub_gap) if inbound else (ub_gap, gm_gap)
    if style == "data-copy":
        return st.DataCopy(direction, dtype, dst, src, count, length, *gaps)
    mode: st.PadMode = "Compact" if style == "compact" else "Normal"
    return st.DataCopyPad(
        direction, dtype, dst, src, count, length, *gaps, mode, **(padding if inbound else {})
    )
