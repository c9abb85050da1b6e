"""What a loop setting does to one copy."""

from ascert.conformance.cases.builder import LOOPS, PATH_SLUGS, CaseBuilder
from ascert.conformance.cases.copies import pad_value
from ascert.conformance.programs.calls import STYLES, Style, loop_call, one_loop
from ascert.conformance.programs.script import STANDARD_BLOCKS
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, SIZE, short_name
from ascert.spec.paths import INBOUND, OUTBOUND, Direction
from ascert.spec.schema import RangeRule

_ENDS = 512


def add_cases(kit: CaseBuilder) -> None:
    for path, direction in PATH_SLUGS.items():
        for style in STYLES:
            prefix = f"loop/{path}/{style}"
            _sizes(kit, prefix, direction, style)
            _layouts(kit, prefix, direction, style)
            for name, axis in LOOPS.items():
                _stride_bits(kit, f"{prefix}/{name}", direction, style, axis)
                _size_bits(kit, f"{prefix}/{name}", direction, style, axis)
        _types(kit, f"loop/{path}", direction)


def _sizes(kit: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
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
                for _ in range(1 if inner * outer else 2):  # a size of 0 lasts too
                    s.copy(copy, reach=12 * unit)
                s.reset_loop(direction)


def _layouts(kit: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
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
    if style == "normal" and direction == INBOUND:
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
    if direction == OUTBOUND and style != "data-copy":
        for name, stride, length in (("interleave/bytes", 3, 3), ("overlap/one-byte", 4, 5)):
            if s := kit.case(f"{prefix}/{name}", "loop." + name.partition("/")[0]):
                s.loop(one_loop(direction, 0, 2, 4 * kit.unit, stride))
                s.copy(kit.copy(direction, style, count=3, length=length, gm_gap=4))


def _stride_bits(
    kit: CaseBuilder, prefix: str, direction: Direction, style: Style, axis: int
) -> None:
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
            s.loop(one_loop(direction, axis, 3, unit, stride if short else block + stride))
            s.copy(kit.copy(direction, style, length=min(block, stride), isPad=True))
    room = min(
        kit.usable - kit.ub - unit, kit.spec.rule("loop.ub-stride.range", RangeRule).interval.high
    )
    for stride in [unit << bit for bit in range((room // unit).bit_length())] + [
        room - room % unit
    ]:
        if s := kit.case(f"{prefix}/ub-stride/{stride:#x}", "loop.addressing"):
            s.loop(one_loop(direction, axis, 3 if 2 * stride <= room else 2, stride, block))
            s.copy(kit.copy(direction, style))
    if axis and (s := kit.case(f"{prefix}/gm-stride/both-widest", "loop.addressing")):
        s.loop(loop_call(direction, 3, 3, (unit, 3 * unit), (widest // 3, widest)))
        s.copy(kit.copy(direction, style))


def _size_bits(
    kit: CaseBuilder, prefix: str, direction: Direction, style: Style, axis: int
) -> None:
    inbound = direction == INBOUND
    most = kit.spec.rule("loop.size.range", RangeRule).interval.high
    most = min(most, kit.usable // kit.unit) if inbound else most
    sizes = [(1 << bit) + 1 for bit in range(2, most.bit_length())] + [
        most,
        1 << 8,
        1 << 16,
        STANDARD_BLOCKS,
    ]
    if style != "normal":
        sizes = [(1 << bit) + 1 for bit in (8, 12, 16)]
    for size in sorted({size for size in sizes if size <= most}):
        if s := kit.case(
            f"{prefix}/size/{size:#x}", "loop.addressing", full=size > STANDARD_BLOCKS
        ):
            gm_stride = kit.block if style == "data-copy" else 1
            s.loop(one_loop(direction, axis, size, kit.unit * inbound, gm_stride))
            s.copy(kit.copy(direction, style, ub=0, length=1, isPad=True), ends=_ENDS)
    inner, outer = (80, 90) if inbound else (257, 258)
    if (
        axis
        and style == "normal"
        and (s := kit.case(f"{prefix}/size/{inner}x{outer}", "loop.addressing"))
    ):
        ub = (kit.unit, kit.unit * (inner if inbound else 2))
        s.loop(loop_call(direction, inner, outer, ub, (1, inner)))
        s.copy(kit.copy(direction, ub=0, length=1, isPad=True))


def _types(kit: CaseBuilder, prefix: str, direction: Direction) -> None:
    """Strides count bytes whatever the type is, and each iteration gets its own fill."""
    unit = kit.unit
    setting = loop_call(direction, 2, 2, (8 * unit, 17 * unit), (5 * unit + 1, 12 * unit + 2))
    for style in STYLES:
        for dtype in CORE_DTYPES if style == "data-copy" else kit.spec.dtypes("DataCopyPad"):
            shape = {"dtype": dtype, "count": 2, "length": kit.block + SIZE[dtype]}
            fills = {
                "value": {
                    "isPad": True,
                    "paddingValue": pad_value(kit, dtype),
                    "leftPadding": 1,
                    "rightPadding": 2,
                }
            }
            if direction == INBOUND and style != "data-copy":
                fills["default"] = {}
                fills["set-value"] = {"leftPadding": 2}
            for name, fields in fills.items():
                if s := kit.case(
                    f"{prefix}/{style}/type/{short_name(dtype)}/{name}", "loop.addressing"
                ):
                    s.add(*[st.SetPadValue(dtype, pad_value(kit, dtype))] * (name == "set-value"))
                    s.loop(setting)
                    for _ in range(1 + (name == "set-value")):
                        s.copy(kit.copy(direction, style, **shape | fields))
    if direction == INBOUND and (s := kit.case(f"{prefix}/normal/negative-gap", "loop.addressing")):
        s.loop(setting)
        s.copy(kit.copy(direction, count=3, length=kit.block + 8, gm_gap=-kit.block, isPad=True))
