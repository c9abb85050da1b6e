"""What a loop setting does to one copy."""

from itertools import product

from ascert.conformance.cases.builder import LOOPS, CaseBuilder
from ascert.conformance.programs.calls import (
    PAD_STYLES,
    PADDED,
    STYLES,
    Style,
    loop_call,
    one_loop,
    pad_value,
)
from ascert.conformance.programs.script import STANDARD_BLOCKS
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, short_name
from ascert.spec.paths import PATHS, Direction

_ENDS = 512
_SIZES = [(1, 1), (2, 1), (1, 2), (2, 2), (3, 2), (2, 3), (5, 7)]
_ZERO_SIZES = [(0, 0), (0, 1), (1, 0), (0, 2), (2, 0)]
_ADDRESSING = "loop.addressing"


def add_cases(builder: CaseBuilder) -> None:
    for slug, direction in builder.slugs.items():
        for style in STYLES:
            prefix = f"loop/{slug}/{style}"
            _sizes(builder, prefix, direction, style)
            _layouts(builder, prefix, direction, style)
            for name, axis in LOOPS.items():
                _stride_bits(builder, f"{prefix}/{name}", direction, style, axis)
                _size_bits(builder, f"{prefix}/{name}", direction, style, axis)
        _types(builder, f"loop/{slug}", direction)


def _sizes(builder: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    unit = builder.unit
    strides = (9 * unit, 47 * unit), (11 * unit + 3, 61 * unit + 7)
    shapes = {"one-block": (1, builder.block), "blocks": (3, builder.block + 8)}
    for (inner, outer), (shape, (count, length)) in product(_SIZES + _ZERO_SIZES, shapes.items()):
        name, is_empty = f"{inner}x{outer}/{shape}", 0 in (inner, outer)
        rule = "loop.zero-size" if is_empty else _ADDRESSING
        if s := builder.case(f"{prefix}/sizes/{name}", rule):
            s.loop(loop_call(direction, inner, outer, *strides))
            blocks = {"count": count, "length": length, "ub_gap": 1, "gm_gap": 7}
            for _ in range(2 if is_empty else 1):  # a size of 0 lasts too
                s.copy_on(direction, style, reach=12 * unit, **blocks, **PADDED)
            s.reset_loop(direction)


def _layouts(builder: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    """Each layout gives sizes, source strides and destination strides in units, and the blocks."""
    unit, block, path = builder.unit, builder.block, PATHS[direction]
    gapped = {"count": 2, "ub_gap": 4 * unit // block - 1, "gm_gap": 4 * unit - block}
    layouts = {
        "broadcast/inner": ("loop.broadcast", (3, 2), (0, 1), (1, 3), {}),
        "broadcast/outer": ("loop.broadcast", (2, 3), (1, 0), (1, 2), {}),
        "broadcast/both": ("loop.broadcast", (2, 2), (0, 0), (1, 2), {}),
        "dense": (_ADDRESSING, (3, 2), (1, 3), (1, 3), {}),
        "sliding-source": (_ADDRESSING, (3, 2), (1, 1), (2, 6), {"length": 2 * unit}),
        "transposed-source": (_ADDRESSING, (2, 3), (3, 1), (1, 2), {}),
        "interleave/loops": ("loop.interleave", (2, 3), (1, 2), (3, 1), {}),
        "interleave/coprime": ("loop.interleave", (3, 2), (1, 3), (2, 3), {}),
        "overlap/inner": ("loop.overlap", (2, 2), (2, 4), (1, 4), {"length": 2 * unit}),
        "overlap/outer": ("loop.overlap", (3, 2), (1, 3), (1, 2), {}),
        "overlap/same-place": ("loop.overlap", (2, 2), (1, 2), (0, 0), {}),
    }
    if style != "compact":
        layouts["interleave/blocks"] = ("loop.interleave", (2, 2), (8, 16), (1, 2), gapped)
        layouts["overlap/blocks"] = ("loop.overlap", (2, 1), (8, 0), (4, 0), gapped)
    if style == "normal" and path.pads:
        padded = {"length": unit, "rightPadding": 1}
        layouts["overlap/padding"] = ("loop.overlap", (2, 1), (1, 0), (1, 0), padded)
    for name, (rule, sizes, source, destination, fields) in layouts.items():
        if s := builder.case(f"{prefix}/{name}", rule):
            strides = [unit * n for n in (source[0], destination[0], source[1], destination[1])]
            s.loop(st.SetLoopModePara(direction, *sizes, *strides))
            s.copy_on(direction, style, isPad=True, **fields)
    if path.destination == "GM" and style in PAD_STYLES:  # only GM is written byte by byte
        for name, stride, length in (("interleave/bytes", 3, 3), ("overlap/one-byte", 4, 5)):
            if s := builder.case(f"{prefix}/{name}", "loop." + name.partition("/")[0]):
                s.loop(one_loop(direction, 0, 2, 4 * unit, stride))
                s.copy_on(direction, style, count=3, length=length, gm_gap=4)


def _stride_bits(
    builder: CaseBuilder, prefix: str, direction: Direction, style: Style, axis: int
) -> None:
    unit, block, widest = builder.unit, builder.block, builder.highest("loop.gm-stride.range")
    for stride in [1 << bit for bit in range(widest.bit_length())] + [widest]:
        if s := builder.case(f"{prefix}/gm-stride/{stride:#x}", _ADDRESSING):
            # A power of two makes the iterations collide in a device that drops that bit.
            would_overlap = style == "data-copy" and stride < block
            s.loop(one_loop(direction, axis, 3, unit, block + stride if would_overlap else stride))
            s.copy_on(direction, style, length=min(block, stride), isPad=True)
    room = min(builder.usable - builder.ub - unit, builder.highest("loop.ub-stride.range"))
    powers = [unit << bit for bit in range((room // unit).bit_length())]
    for stride in (*powers, room - room % unit):
        if s := builder.case(f"{prefix}/ub-stride/{stride:#x}", _ADDRESSING):
            s.loop(one_loop(direction, axis, 3 if 2 * stride <= room else 2, stride, block))
            s.copy_on(direction, style)
    if axis == 1 and (s := builder.case(f"{prefix}/gm-stride/both-widest", _ADDRESSING)):
        s.loop(loop_call(direction, 3, 3, (unit, 3 * unit), (widest // 3, widest)))
        s.copy_on(direction, style)


def _size_bits(
    builder: CaseBuilder, prefix: str, direction: Direction, style: Style, axis: int
) -> None:
    # A source may be read again and again, but each iteration needs a destination of its own.
    unit, most = builder.unit, builder.highest("loop.size.range")
    ub_stride = 0
    inner, outer, outer_ub_stride = 257, 258, 2 * unit  # for the case with both loops
    if PATHS[direction].destination != "GM":
        ub_stride, most = unit, min(most, builder.usable // unit)
        inner, outer, outer_ub_stride = 80, 90, 80 * unit
    sizes = {(1 << bit) + 1 for bit in (8, 12, 16)}
    if style == "normal":
        sizes |= {(1 << bit) + 1 for bit in range(2, most.bit_length())}
        sizes |= {most, 1 << 8, 1 << 16, STANDARD_BLOCKS}
    for size in sorted(size for size in sizes if size <= most):
        if s := builder.case(f"{prefix}/size/{size:#x}", _ADDRESSING, full=size > STANDARD_BLOCKS):
            gm_stride = builder.block if style == "data-copy" else 1
            s.loop(one_loop(direction, axis, size, ub_stride, gm_stride))
            s.copy_on(direction, style, ub=0, length=1, isPad=True, ends=_ENDS)
    name = f"{prefix}/size/{inner}x{outer}"
    if (axis, style) == (1, "normal") and (s := builder.case(name, _ADDRESSING)):
        s.loop(loop_call(direction, inner, outer, (unit, outer_ub_stride), (1, inner)))
        s.copy_on(direction, ub=0, length=1, isPad=True)


def _types(builder: CaseBuilder, prefix: str, direction: Direction) -> None:
    """Strides count bytes whatever the type is, and each iteration gets its own fill."""
    block, path, setting = builder.block, PATHS[direction], builder.roomy_loop(direction)
    for style in STYLES:
        for dtype in builder.copy_types(style):
            name = f"{prefix}/{style}/type/{short_name(dtype)}"
            value = pad_value(builder.spec, dtype)
            shape = {"dtype": dtype, "count": 2, "length": block + SIZE[dtype]}
            if s := builder.case(f"{name}/value", _ADDRESSING):
                padding = {
                    "isPad": True,
                    "paddingValue": value,
                    "leftPadding": 1,
                    "rightPadding": 2,
                }
                s.loop(setting)
                s.copy_on(direction, style, **shape, **padding)
            pads = path.pads and style in PAD_STYLES
            if pads and (s := builder.case(f"{name}/default", _ADDRESSING)):
                s.loop(setting)
                s.copy_on(direction, style, **shape)
            takes_preset = pads and path.has_default_fill
            if takes_preset and (s := builder.case(f"{name}/set-value", _ADDRESSING)):
                s.add(st.SetPadValue(dtype, value))
                s.loop(setting)
                for _ in range(2):
                    s.copy_on(direction, style, leftPadding=2, **shape)
    if path.source == "GM" and (s := builder.case(f"{prefix}/normal/negative-gap", _ADDRESSING)):
        s.loop(setting)
        s.copy_on(direction, count=3, length=block + 8, gm_gap=-block, isPad=True)
