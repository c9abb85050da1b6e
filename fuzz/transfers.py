"""Valid loop settings and copies, constructed to fit the memories with no filtering."""

from collections.abc import Sequence
from math import lcm
from typing import Any, NamedTuple

from ascert.conformance.programs.bit_patterns import special_codes
from ascert.conformance.programs.calls import Style, copy_call, loop_call
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.choices import Choices
from ascert.model.dma import GM_PITCH
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer
from ascert.spec.paths import INBOUND, Direction

LOOP_KINDS = ("near", "near", "near", "interleaved", "far", "zero", "long")
_SIDES = ("leftPadding", "rightPadding")
_LONGEST = 600  # iterations of an ordinary long loop
_FEW_BLOCKS = 12  # so many may lie far apart; each then costs a write and a read
_MOST_BYTES = 1 << 18


def stride_names(direction: Direction) -> tuple[str, str]:
    """The endings of the UB-side and the GM-side stride."""
    return ("DstStride", "SrcStride") if direction == INBOUND else ("SrcStride", "DstStride")


def loop_setting(
    c: Choices, menu: Capabilities, direction: Direction, kind: str
) -> st.SetLoopModePara:
    """A setting that leaves room for a copy. Only the kind `longest` takes a device a while."""
    unit, (ub_name, gm_name) = menu.unit, stride_names(direction)
    most = menu.span("SetLoopModePara", direction, "loop1Size")[1]
    sizes = [c.pick((2, 1, 3, 2)), c.pick((1, 2, 3))]
    if kind == "zero":
        sizes[c.below(2)] = 0
    elif kind == "far" and c.one_in(2):
        sizes = [2, 1][:: c.pick((1, -1))]
    elif kind in ("long", "longest"):
        sizes = [
            c.edgy(4, _LONGEST) if kind == "long" else (1 << c.pick((8, 12, 15, 16, 16))) + 1,
            1,
        ]
        sizes = sizes[:: c.pick((1, -1))]
    sizes = [min(size, most) for size in sizes]
    ub, gm = [], []
    grain = c.pick((unit, 4, 1, unit))
    for axis, size in enumerate(sizes):
        ub_high = menu.span("SetLoopModePara", direction, f"loop{axis + 1}{ub_name}")[1]
        _, gm_high, gm_multiple = menu.span(
            "SetLoopModePara", direction, f"loop{axis + 1}{gm_name}"
        )
        if size > 1:
            ub_high = min(ub_high, menu.usable * (7 if min(sizes) == 1 else 3) // 8 // (size - 1))
            gm_high = min(gm_high, menu.gm_bytes // 4 // (size - 1))
        pitch = 1 + c.below(4) if kind == "interleaved" else (3 + c.below(4)) * (1 + 3 * axis)
        ub_stride, gm_stride = pitch * unit, pitch * unit + c.below(unit)
        if size > 3:
            ub_stride, gm_stride = unit * c.below(3), 1 + c.below(1 if kind == "longest" else unit)
        elif kind == "far" or (size <= 1 and c.one_in(2)):
            ub_stride, gm_stride = c.edgy(0, ub_high, unit), c.edgy(0, gm_high)
        elif c.one_in(8):
            ub_stride, gm_stride = c.pick(((0, gm_stride), (ub_stride, 0)))
        multiple = lcm(1 if size > 3 else grain, gm_multiple)
        ub.append(min(ub_stride, ub_high) // unit * unit)
        gm.append(min(gm_stride, gm_high) // multiple * multiple)
    return loop_call(direction, sizes[0], sizes[1], (ub[0], ub[1]), (gm[0], gm[1]))


def any_loop_setting(c: Choices, menu: Capabilities, direction: Direction) -> st.SetLoopModePara:
    """Valid, but perhaps too large for any copy to run under."""
    names = st.SetLoopModePara.__struct_fields__[1:]
    values = [c.edgy(*menu.span("SetLoopModePara", direction, name)) for name in names]
    return st.SetLoopModePara(direction, *values)


class Reach(NamedTuple):
    """How far the loop settings that may be in force carry a copy."""

    iterations: int = 1
    ub: int = 0
    gm: int = 0
    gm_strides: int = 0  # ORed together, to show their alignment
    armed: bool = False

    @classmethod
    def of(cls, settings: Sequence[st.SetLoopModePara]) -> "Reach":
        iterations, ub, gm, strides = 1, 0, 0, 0
        for loop in settings:
            inner, outer = max(loop.loop1Size - 1, 0), max(loop.loop2Size - 1, 0)
            sides = [
                (loop.loop1DstStride, loop.loop2DstStride),
                (loop.loop1SrcStride, loop.loop2SrcStride),
            ]
            (ub1, ub2), (gm1, gm2) = sides if loop.type == INBOUND else sides[::-1]
            iterations = max(iterations, (inner + 1) * (outer + 1))
            ub, gm = max(ub, inner * ub1 + outer * ub2), max(gm, inner * gm1 + outer * gm2)
            strides |= gm1 * bool(inner) | gm2 * bool(outer)
        return cls(iterations, ub, gm, strides, bool(settings))


def valid_copy(
    c: Choices,
    menu: Capabilities,
    direction: Direction,
    style: Style,
    dtype: DType,
    reach: Reach,
    atomic: bool = False,
    single: bool = False,
) -> st.Copy:
    """With `atomic`, GM addresses suit the elements. `single` is one short block low in UB."""
    block, size, inbound = menu.block, SIZE[dtype], direction == INBOUND
    whole = style == "data-copy"
    op, scale = ("DataCopy", block) if whole else ("DataCopyPad", 1)
    gaps = ("dstGap", "srcGap") if whole else ("dstStride", "srcStride")
    ub_gap_name, gm_gap_name = gaps if inbound else gaps[::-1]
    ub_room, gm_room = menu.usable - reach.ub, menu.gm_bytes - reach.gm
    room = min(ub_room, gm_room, _MOST_BYTES // reach.iterations + block) // 2
    roomy = not single and reach.iterations <= _FEW_BLOCKS
    count = 1 + c.below(3) if roomy else 1
    if roomy and reach.iterations == 1 and c.one_in(24):
        count = c.edgy(
            1, max(1, min(menu.span(op, direction, "blockCount")[1], room // (4 * block)))
        )
    _, longest, multiple = menu.span(op, direction, "blockLen", dtype)
    multiple, longest = (
        multiple * scale,
        min(longest * scale, max(block, room // count - 3 * block)),
    )
    if not roomy or count > 3 or not c.one_in(24):
        longest = min(longest, block * (3 if roomy and count <= 3 else 1))
    length = c.edgy(multiple, max(longest, multiple), multiple)
    padding = _padding(c, menu, dtype) if inbound and not whole else {}
    pitch = length + 3 * block
    grain = block if whole else size if atomic else 1
    ub_high, gm_high = (
        menu.span(op, direction, ub_gap_name)[1],
        menu.span(op, direction, gm_gap_name)[1] * scale,
    )
    # Such a pitch is judged with one block only, and silicon is spared it altogether.
    if GM_PITCH in menu.spec.amounts and (count > 1 or not menu.hello.checks):
        gm_high = min(gm_high, menu.spec.amounts[GM_PITCH] - 1 - length)
    if count > 1:
        ub_high = min(ub_high, max(0, (ub_room - count * pitch) // (count - 1) // block))
        gm_high = min(gm_high, max(0, (gm_room - count * length) // count))
    if count * reach.iterations > _FEW_BLOCKS or not c.one_in(4):
        ub_high, gm_high = min(ub_high, 2 * (count <= 3)), min(gm_high, 2 * block)
    ub_gap, gm_gap = c.edgy(0, ub_high), c.edgy(0, gm_high, grain)
    ub_left = ub_room - count * pitch - (count - 1) * ub_gap * block
    gm_left = gm_room - count * length - (count - 1) * gm_gap
    if inbound and not whole and c.one_in(8):
        gm_gap = -c.edgy(1, length)
    if single or not c.one_in(6):
        ub_left, gm_left = min(ub_left, 32 * block), min(gm_left, 64 * block)
    ub = c.edgy(0, max(0, ub_left), menu.unit)
    if ub_left > 32 * block and c.one_in(2):  # right up against the end of UB
        pitch = -(-(length + sum(padding.get(side, 0) for side in _SIDES) * size) // block) * block
        ub = (ub_room - count * pitch - (count - 1) * ub_gap * block) // menu.unit * menu.unit
    gm = c.edgy(0, max(0, gm_left), menu.unit if reach.armed else size if whole or atomic else 1)
    if not single and c.one_in(24):
        count, length = c.pick(((0, length), (count, 0)))
        gm_gap = max(gm_gap, 0)
    return copy_call(
        direction,
        style,
        block,
        ub=ub,
        gm=gm,
        length=length,
        count=count,
        ub_gap=ub_gap,
        gm_gap=gm_gap,
        dtype=dtype,
        **padding,
    )


def many_blocks(
    c: Choices, menu: Capabilities, direction: Direction, style: Style, dtype: DType
) -> st.Copy:
    """A copy with loop mode off whose blockCount is at or near its limit, or a power of two."""
    most = menu.span(
        "DataCopy" if style == "data-copy" else "DataCopyPad", direction, "blockCount"
    )[1]
    most = min(most, min(menu.usable, menu.gm_bytes) // menu.block)
    count = most if c.one_in(2) else c.edgy(1, most)
    return copy_call(
        direction,
        style,
        menu.block,
        ub=0,
        gm=0,
        length=SIZE[dtype],
        count=count,
        dtype=dtype,
        isPad=True,
    )


def pad_bits(c: Choices, menu: Capabilities, dtype: DType) -> int:
    high = menu.span("DataCopyPad", INBOUND, "paddingValue", dtype)[1]
    if dtype == "bool":
        return min(c.below(2), high)
    if high and (is_integer(dtype) or SIZE[dtype] > 1) and c.one_in(3):
        return min(int(c.pick(special_codes(dtype).tolist())), high)
    return min(int.from_bytes(c.data(SIZE[dtype]), "little"), high)


def _padding(c: Choices, menu: Capabilities, dtype: DType) -> dict[str, Any]:
    sides = {
        name: c.edgy(*menu.span("DataCopyPad", INBOUND, name, dtype)) if c.one_in(3) else 0
        for name in _SIDES
    }
    # With no padding and isPad false, the fill depends on no pad value having been set.
    is_pad = c.one_in(2) or not (menu.hello.powerOn or any(sides.values()))
    return sides | {"isPad": is_pad, "paddingValue": pad_bits(c, menu, dtype)}
