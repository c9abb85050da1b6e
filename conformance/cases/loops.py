"""What a loop setting does to one copy."""

from itertools import product

from ascert.conformance.cases.copies import pad_value
from ascert.conformance.cases.kit import PATHS, STYLES, Kit, Style, loop_call
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, short_name
from ascert.spec.schema import RangeRule

STANDARD_BLOCKS = 1 << 17  # the protocol's promise for every tier but the full one
_LOOPS = {"inner": 0, "outer": 1}
_ENDS = 512


def add_cases(kit: Kit) -> None:
    for path, direction in PATHS.items():
        for style in STYLES:
            prefix = f"loop/{path}/{style}"
            _sizes(kit, prefix, direction, style)
            _layouts(kit, prefix, direction, style)
            _starts_and_ends(kit, prefix, direction, style)
            for name, axis in _LOOPS.items():
                _stride_bits(kit, f"{prefix}/{name}", direction, style, axis)
        for name, axis in _LOOPS.items():
            _size_bits(kit, f"loop/{path}/normal/{name}", direction, axis)
        _types(kit, f"loop/{path}", direction)


def _one_loop(
    direction: st.Direction, axis: int, size: int, ub: int, gm: int
) -> st.SetLoopModePara:
    if axis == 0:
        return loop_call(direction, size, 1, (ub, 0), (gm, 0))
    return loop_call(direction, 1, size, (0, ub), (0, gm))


def _sizes(kit: Kit, prefix: str, direction: st.Direction, style: Style) -> None:
    unit = kit.unit
    for inner, outer in (
        (1, 1),
        (2, 1),
        (1, 2),
        (2, 2),
        (3, 2),
        (2, 3),
        (5, 7),
        (0, 0),
        (0, 1),
        (1, 0),
        (0, 2),
        (2, 0),
    ):
        rule = "loop.addressing" if inner * outer else "loop.zero-size"
        setting = loop_call(
            direction, inner, outer, (9 * unit, 47 * unit), (11 * unit + 3, 61 * unit + 7)
        )
        smoke = (inner, outer) == (3, 2) or (
            style == "normal" and (inner, outer) in ((2, 1), (0, 2))
        )
        for name, count in (("one-block", 1), ("blocks", 3)):
            if s := kit.case(
                f"{prefix}/sizes/{inner}x{outer}/{name}",
                rule,
                smoke and (count == 1) == (style == "normal"),
            ):
                s.loop(setting)
                length = kit.block + 8 * (count > 1)
                copy = kit.copy(
                    direction,
                    style,
                    count=count,
                    length=length,
                    ub_gap=1,
                    gm_gap=7,
                    isPad=True,
                    paddingValue=0xC3,
                )
                s.copy(copy, reach=12 * unit)
                s.reset_loop(direction)


def _layouts(kit: Kit, prefix: str, direction: st.Direction, style: Style) -> None:
    """Each layout gives sizes, source strides and destination strides in units, and the blocks."""
    gapped = {
        "count": 2,
        "ub_gap": 4 * kit.unit // kit.block - 1,
        "gm_gap": 4 * kit.unit - kit.block,
    }
    layouts = {
        "broadcast/inner": ("loop.broadcast", (3, 2), (0, 1), (1, 3), {}),
        "broadcast/outer": ("loop.broadcast", (2, 3), (1, 0), (1, 2), {}),
        "broadcast/both": ("loop.broadcast", (2, 2), (0, 0), (1, 2), {}),
        "dense": ("loop.addressing", (3, 2), (1, 3), (1, 3), {}),
        "sliding-source": ("loop.addressing", (3, 2), (1, 1), (2, 6), {"length": 2 * kit.unit}),
        "transposed-source": ("loop.addressing", (2, 3), (3, 1), (1, 2), {}),
        "interleave/loops": ("loop.interleave", (2, 3), (1, 2), (3, 1), {}),
        "interleave/coprime": ("loop.interleave", (3, 2), (1, 3), (2, 3), {}),
        "overlap/inner": ("loop.overlap", (2, 2), (2, 4), (1, 4), {"length": 2 * kit.unit}),
        "overlap/outer": ("loop.overlap", (3, 2), (1, 3), (1, 2), {}),
        "overlap/same-place": ("loop.overlap", (2, 2), (1, 2), (0, 0), {}),
    }
    if style != "compact":
        layouts["interleave/blocks"] = ("loop.interleave", (2, 2), (8, 16), (1, 2), gapped)
        layouts["overlap/blocks"] = ("loop.overlap", (2, 1), (8, 0), (4, 0), gapped)
    if style == "normal" and direction == st.INBOUND:
        layouts["overlap/padding"] = (
            "loop.overlap",
            (2, 1),
            (1, 0),
            (1, 0),
            {"length": kit.unit, "rightPadding": 1},
        )
    for name, (rule, sizes, source, destination, fields) in layouts.items():
        smoke = style == "normal" and name in (
            "broadcast/inner",
            "interleave/blocks",
            "overlap/outer",
        )
        if s := kit.case(f"{prefix}/{name}", rule, smoke):
            strides = [kit.unit * n for n in (source[0], destination[0], source[1], destination[1])]
            s.loop(st.SetLoopModePara(direction, *sizes, *strides))
            s.copy(kit.copy(direction, style, isPad=True, **fields))
    if direction == st.OUTBOUND and style != "data-copy":
        for name, stride, length in (("interleave/bytes", 3, 3), ("overlap/one-byte", 4, 5)):
            if s := kit.case(f"{prefix}/{name}", "loop." + name.partition("/")[0]):
                s.loop(_one_loop(direction, 0, 2, 4 * kit.unit, stride))
                s.copy(kit.copy(direction, style, count=3, length=length, gm_gap=4))


def _stride_bits(kit: Kit, prefix: str, direction: st.Direction, style: Style, axis: int) -> None:
    unit, block = kit.unit, kit.block
    widest = kit.spec.rule("loop.gm-stride.range", RangeRule).interval.high
    for stride in [1 << bit for bit in range(widest.bit_length())] + [widest]:
        if s := kit.case(
            f"{prefix}/gm-stride/{stride:#x}",
            "loop.addressing",
            style == "normal" and stride == widest,
        ):
            # A power of two makes the iterations collide in a device that drops that bit.
            short = style != "data-copy" or stride >= block
            s.loop(_one_loop(direction, axis, 3, unit, stride if short else block + stride))
            s.copy(kit.copy(direction, style, length=min(block, stride), isPad=True))
    room = min(
        kit.usable - kit.ub - unit, kit.spec.rule("loop.ub-stride.range", RangeRule).interval.high
    )
    for stride in [unit << bit for bit in range((room // unit).bit_length())] + [
        room - room % unit
    ]:
        if s := kit.case(f"{prefix}/ub-stride/{stride:#x}", "loop.addressing"):
            s.loop(_one_loop(direction, axis, 3 if 2 * stride <= room else 2, stride, block))
            s.copy(kit.copy(direction, style))
    if axis and (s := kit.case(f"{prefix}/gm-stride/both-widest", "loop.addressing")):
        s.loop(loop_call(direction, 3, 3, (unit, 3 * unit), (widest // 3, widest)))
        s.copy(kit.copy(direction, style))


def _size_bits(kit: Kit, prefix: str, direction: st.Direction, axis: int) -> None:
    inbound = direction == st.INBOUND
    most = kit.spec.rule("loop.size.range", RangeRule).interval.high
    most = min(most, kit.usable // kit.unit) if inbound else most
    sizes = [(1 << bit) + 1 for bit in range(2, most.bit_length())] + [
        most,
        1 << 8,
        1 << 16,
        STANDARD_BLOCKS,
    ]
    for size in sorted({size for size in sizes if size <= most}):
        if s := kit.case(
            f"{prefix}/size/{size:#x}", "loop.addressing", full=size > STANDARD_BLOCKS
        ):
            s.loop(_one_loop(direction, axis, size, kit.unit * inbound, 1))
            s.copy(kit.copy(direction, ub=0, length=1, isPad=True), ends=_ENDS)
    inner, outer = (80, 90) if inbound else (257, 258)
    if axis and (s := kit.case(f"{prefix}/size/{inner}x{outer}", "loop.addressing")):
        ub = (kit.unit, kit.unit * (inner if inbound else 2))
        s.loop(loop_call(direction, inner, outer, ub, (1, inner)))
        s.copy(
            kit.copy(direction, ub=0, length=1, isPad=True), ends=0 if not inbound else 16 * _ENDS
        )


def _starts_and_ends(kit: Kit, prefix: str, direction: st.Direction, style: Style) -> None:
    multiple, capacity = kit.spec.amounts["loop.start.aligned"], kit.spec.amounts["memory.ub"]
    for side, offset, (inner, outer) in product(
        ("gm", "ub"), (1, 4, multiple // 2), ((2, 1), (1, 2))
    ):
        if s := kit.case(
            f"{prefix}/start/{side}-off-by-{offset}/{inner}x{outer}", "loop.start.aligned"
        ):
            s.loop(kit.small_loop(direction, inner, outer))
            copy = kit.copy(direction, style, **{side: getattr(kit, side) + offset})
            reads = s.prepare(copy)
            s.invalid(copy, kit.copy(direction, style))
            s.add(*reads)
    for name, gm in (
        ("least-aligned", kit.gm + multiple),
        ("bit-32", (1 << 32) - multiple),
        ("bit-40", 1 << 40),
    ):
        if s := kit.case(f"{prefix}/start/{name}", "loop.start.aligned"):
            s.loop(kit.small_loop(direction))
            s.copy(kit.copy(direction, style, gm=gm, ub=kit.ub + kit.unit))
    beyond = {
        "stride": (2, capacity - kit.ub),
        "stride-bit-20": (2, 1 << 20),
        "size": (capacity // kit.unit + 1, kit.unit),
    }
    for (name, (size, stride)), (loop, axis) in product(beyond.items(), _LOOPS.items()):
        if s := kit.case(f"{prefix}/{loop}/beyond-ub/{name}", "memory.ub"):
            reads = s.prepare(kit.copy(direction, style))
            s.loop(_one_loop(direction, axis, size, stride, kit.block))
            s.add(kit.copy(direction, style), *reads)
    if s := kit.case(f"{prefix}/beyond-ub/both", "memory.ub"):
        s.loop(
            loop_call(
                direction,
                2,
                2,
                (capacity // 2, capacity // 2 + kit.unit),
                (kit.block, 2 * kit.block),
            )
        )
        s.add(kit.copy(direction, style))
    if s := kit.case(f"{prefix}/unused-strides", "loop.unused-stride"):
        ub, gm = (
            kit.spec.rule(f"loop.{side}-stride.range", RangeRule).interval.high
            for side in ("ub", "gm")
        )
        for axis in _LOOPS.values():
            far = [
                (2 * kit.unit, ub - ub % kit.unit)[:: 1 - 2 * axis],
                (kit.block, gm)[:: 1 - 2 * axis],
            ]
            s.loop(
                loop_call(
                    direction, 2 - axis, 1 + axis, (far[0][0], far[0][1]), (far[1][0], far[1][1])
                )
            )
            s.copy(kit.copy(direction, style))
            s.reset_loop(direction)
    for count, length in ((0, kit.block), (2, 0)):
        if s := kit.case(f"{prefix}/empty/{count}x{length}", "copy.empty"):
            s.loop(kit.small_loop(direction))
            s.copy(kit.copy(direction, style, count=count, length=length))


def _types(kit: Kit, prefix: str, direction: st.Direction) -> None:
    """Strides count bytes whatever the type is, and each iteration gets its own fill."""
    unit = kit.unit
    setting = loop_call(direction, 2, 2, (8 * unit, 17 * unit), (5 * unit + 1, 12 * unit + 2))
    for style in STYLES:
        for dtype in SIZE if style == "data-copy" else kit.spec.dtypes("DataCopyPad"):
            shape = {"dtype": dtype, "count": 2, "length": kit.block + SIZE[dtype]}
            fills = {
                "value": {
                    "isPad": True,
                    "paddingValue": pad_value(kit, dtype),
                    "leftPadding": 1,
                    "rightPadding": 2,
                }
            }
            if direction == st.INBOUND and style != "data-copy":
                fills["default"] = {}
                fills["set-value"] = {"leftPadding": 2}
            for name, fields in fills.items():
                if s := kit.case(
                    f"{prefix}/{style}/type/{short_name(dtype)}/{name}", "loop.addressing"
                ):
                    s.add(*[st.SetPadValue(dtype, pad_value(kit, dtype))] * (name == "set-value"))
                    s.loop(setting)
                    s.copy(kit.copy(direction, style, **shape | fields))
    if direction == st.INBOUND and (
        s := kit.case(f"{prefix}/normal/negative-gap", "loop.addressing")
    ):
        s.loop(setting)
        s.copy(kit.copy(direction, count=3, length=kit.block + 8, gm_gap=-kit.block, isPad=True))
