"""Copies with loop mode off: blocks, gaps, padding and the ends of UB."""

from functools import partial
from itertools import product

from ascert.conformance.cases.builder import PATH_SLUGS, CaseBuilder
from ascert.conformance.programs.bit_patterns import special_codes
from ascert.conformance.programs.calls import STYLES, Style
from ascert.model.dma import GM_PITCH
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, SIZE, DType, short_name
from ascert.spec.paths import INBOUND, Direction
from ascert.spec.schema import RangeRule

_RULES = {"normal": "pad.normal", "compact": "pad.compact", "data-copy": "copy.blocks"}
_PATTERN = 0x8877665544332211


def add_cases(kit: CaseBuilder) -> None:
    for (path, direction), style in product(PATH_SLUGS.items(), STYLES):
        prefix = f"copy/{path}/{style}"
        _shapes(kit, prefix, direction, style)
        _field_bits(kit, prefix, direction, style)
        _ends_of_ub(kit, prefix, direction, style)
    for dtype in kit.spec.dtypes("DataCopyPad"):
        _padding(kit, f"copy/padding/{short_name(dtype)}", dtype)
    _negative_gaps(kit)


def pad_value(kit: CaseBuilder, dtype: DType, pattern: int = _PATTERN) -> int:
    """A value whose bytes all differ, with the top bit set; 0 where the type allows no other."""
    if dtype in kit.spec.rule("pad.wide-value.range", RangeRule).dtypes:
        return 0
    return pattern >> 64 - 8 * SIZE[dtype]


def _shapes(kit: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    block = kit.block
    lengths = (
        (block, 3 * block)
        if style == "data-copy"
        else (1, block - 1, block, block + 1, 2 * block + 8)
    )
    for count, length, (ub_gap, gm_gap) in product(
        (1, 2, 3), lengths, ((0, 0), (1, 0), (0, 5), (2, 96))
    ):
        name = f"{prefix}/blocks/{count}x{length}/gaps-{ub_gap}-{gm_gap}"
        if s := kit.case(name, _RULES[style], (count, length, ub_gap) == (3, lengths[-1], 2)):
            s.copy(
                kit.copy(
                    direction,
                    style,
                    count=count,
                    length=length,
                    ub_gap=ub_gap,
                    gm_gap=gm_gap,
                    isPad=True,
                    paddingValue=0xC3,
                )
            )
    for count, length in ((0, block), (2, 0), (0, 0)):
        if s := kit.case(
            f"{prefix}/empty/{count}x{length}", "copy.empty", style == "normal" and count == 2
        ):
            s.copy(
                kit.copy(
                    direction,
                    style,
                    count=count,
                    length=length,
                    isPad=True,
                    leftPadding=1,
                    rightPadding=2,
                )
            )
    for dtype in CORE_DTYPES if style == "data-copy" else kit.spec.dtypes("DataCopyPad"):
        size = SIZE[dtype]
        if s := kit.case(f"{prefix}/type/{short_name(dtype)}", "copy.blocks"):
            gm = kit.gm + (size if style == "data-copy" else 1)
            s.copy(
                kit.copy(
                    direction,
                    style,
                    dtype=dtype,
                    count=3,
                    length=block + size,
                    ub_gap=1,
                    gm_gap=3,
                    gm=gm,
                    isPad=True,
                )
            )
    for dtype in ("half", "bfloat16_t", "float"):
        if s := kit.case(f"{prefix}/bit-patterns/{short_name(dtype)}", "copy.blocks"):
            odd_values = partial(_repeated, special_codes(dtype).tobytes())
            s.copy(
                kit.copy(direction, style, dtype=dtype, length=4 * block),
                new=odd_values,
            )
    if s := kit.case(f"{prefix}/source-untouched", "copy.blocks"):
        s.copy(kit.copy(direction, style, count=2, length=block + 8, isPad=True, leftPadding=3))
        s.add(
            *[st.Read(w.mem, w.addr, len(w.data) // 2) for w in s.steps if isinstance(w, st.Write)]
        )


def _repeated(data: bytes, size: int) -> bytes:
    return (data * size)[:size]


def _field_bits(kit: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    """Each bit of each count, length, gap and address that can reach a defined byte."""
    block = kit.block
    room = (kit.usable - kit.ub) // block
    name = "pad.gm-source-gap.range" if direction == INBOUND else "pad.gm-destination-gap.range"
    widest = kit.spec.rule(name, RangeRule).interval.high
    if style == "data-copy":
        widest = kit.spec.rule("copy.units.range", RangeRule).interval.high * block
    judged = min(widest, kit.spec.amounts.get(GM_PITCH, widest + block + 1) - block - 1)
    most = kit.spec.rule("copy.count.range", RangeRule).interval.high
    sweeps = {
        "count": [(1 << bit) + 1 for bit in range(2, min(most, room).bit_length())],
        "length": [block << bit for bit in range(2, room.bit_length())],
        "ub_gap": [1 << bit for bit in range(room.bit_length())],
        "gm_gap": [1 << bit for bit in range(widest.bit_length())] + sorted({judged, widest}),
        "gm": [1 << bit for bit in (20, 29, 31, 32, 39, 40, 43)],
    }
    for field, values in sweeps.items():
        for value in values:
            if s := kit.case(f"{prefix}/{field.replace('_', '-')}/{value:#x}", "copy.blocks"):
                if field == "gm":  # a decoy where a truncated address would land
                    s.add(st.Write("GM", 0, s.visible_bytes(block).hex()))
                count = {"length": 1, "gm_gap": 3}.get(field, 2)
                if field == "gm_gap" and value > judged:
                    count = 1
                s.copy(kit.copy(direction, style, **{"count": count, field: value}), ends=4 * block)
                if field == "gm":
                    s.add(st.Read("GM", 0, block))
    for bit in (12, 16, 20, 32):
        if s := kit.case(f"{prefix}/across/bit-{bit}", "copy.blocks"):
            s.copy(
                kit.copy(
                    direction,
                    style,
                    gm=(1 << bit) - block,
                    ub=(1 << min(bit, 16)) - kit.unit,
                    count=2,
                    length=3 * block,
                )
            )


def _ends_of_ub(kit: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    block, capacity = kit.block, kit.spec.amounts["memory.ub"]
    last = kit.copy(direction, style, ub=kit.usable - kit.unit, length=kit.unit)
    if s := kit.case(f"{prefix}/ub/first-block", "copy.blocks"):
        s.copy(kit.copy(direction, style, ub=0, gm=0))
    if s := kit.case(f"{prefix}/ub/last-block", "memory.ub-usable"):
        s.copy(last)
    if s := kit.case(f"{prefix}/ub/whole", "memory.ub-usable"):
        s.copy(kit.copy(direction, style, ub=0, length=kit.usable), ends=64 * block)
    beyond = {
        "start": {"ub": capacity},
        "start-bit-32": {"ub": (1 << 32) + kit.ub},
        "start-type-max": {"ub": (1 << 64) - kit.unit},
        "length": {"length": capacity - kit.ub + 1},
        "count": {"count": 3, "length": capacity // 2},
    }
    if style != "compact":
        beyond["gap"] = {"count": 2, "ub_gap": (capacity - kit.ub) // block - 1}
    if style == "normal" and direction == INBOUND:
        beyond["padding"] = {
            "count": capacity // (2 * block) - 1,
            "leftPadding": 1,
            "rightPadding": block,
        }
    for name, fields in beyond.items():
        if s := kit.case(
            f"{prefix}/ub/beyond/{name}", "memory.ub", (style, name) == ("normal", "start")
        ):
            reads = s.prepare(kit.copy(direction, style))
            s.invalid(kit.copy(direction, style, **fields), last)
            s.add(*reads)


def _padding(kit: CaseBuilder, prefix: str, dtype: DType) -> None:
    size, block = SIZE[dtype], kit.block
    most, value = (
        kit.spec.rule("pad.sides.range", RangeRule).interval.high // size,
        pad_value(kit, dtype),
    )
    set_value = st.SetPadValue(dtype, pad_value(kit, dtype, 0x99AABBCCDDEEFF01))
    sides = [(0, 0), (1, 0), (0, 1), (1, 2), (most - 1, 1), (most, 0), (0, most), (most, most)]

    def copy(style: Style = "normal", /, **fields: int) -> st.Copy:
        return kit.copy(
            INBOUND, style, dtype=dtype, count=3, gm_gap=size, paddingValue=value, **fields
        )

    for (left, right), length in product(sides, (size, block - size, block, block + 2 * size)):
        name, smoke = (
            f"{left}-{length}-{right}",
            dtype == "half" and (left, right, length) == (1, 2, block - size),
        )
        shape = {"length": length, "leftPadding": left, "rightPadding": right, "ub_gap": left % 2}
        if s := kit.case(f"{prefix}/value/{name}", "pad.value", smoke):
            s.copy(copy(isPad=True, **shape))
        if length == block - size and (left or right):
            if s := kit.case(f"{prefix}/set-value/{name}", "pad.set-value", smoke):
                s.add(set_value)
                s.copy(copy(**shape))
            if s := kit.case(f"{prefix}/undefined/{name}", "pad.normal"):
                s.copy(copy(**shape))
            if s := kit.case(f"{prefix}/compact/{name}", "pad.compact"):
                s.copy(copy("compact", isPad=True, **shape))
    for source in ("value", "set-value") if value else ():
        if s := kit.case(f"{prefix}/{source}/special-bits", f"pad.{source}"):
            for bits in special_codes(dtype).tolist():
                s.add(*[st.SetPadValue(dtype, bits)] * (source == "set-value"))
                step = kit.copy(
                    INBOUND,
                    dtype=dtype,
                    length=size,
                    leftPadding=1,
                    isPad=source == "value",
                    paddingValue=bits * (source == "value"),
                )
                s.copy(step, reach=0)
    for length in (size, 2 * block + 8):
        if s := kit.case(
            f"{prefix}/first-element/{length}",
            "pad.first-element",
            dtype == "half" and length > size,
        ):
            s.copy(copy(length=length))
        if s := kit.case(f"{prefix}/set-value-or-first/{length}", "pad.normal"):
            s.add(set_value)
            s.copy(copy(length=length))
        for style in STYLES[:2]:
            if s := kit.case(f"{prefix}/value-wins/{style}/{length}", "pad.value"):
                s.add(set_value)
                s.copy(copy(style, length=length, isPad=True, rightPadding=1))
                s.copy(kit.copy(INBOUND, style, dtype=dtype, length=length, isPad=True))
        if s := kit.case(f"{prefix}/compact-undefined/{length}", "pad.compact"):
            s.copy(copy("compact", length=length))


def _negative_gaps(kit: CaseBuilder) -> None:
    length = kit.block + kit.block // 2
    for style, gap in product(STYLES[:2], (-1, -kit.block, 1 - length, -length)):
        if s := kit.case(
            f"copy/out-to-ub/{style}/gm-gap/{gap}",
            "pad.gm-source-gap.range",
            (style, gap) == ("normal", -length),
        ):
            s.copy(kit.copy(INBOUND, style, count=3, length=length, gm_gap=gap, isPad=True))
    for style, dtype in product(STYLES[:2], kit.spec.dtypes("DataCopyPad")):
        if s := kit.case(f"copy/out-to-ub/{style}/gm-gap/least/{short_name(dtype)}", "copy.gaps"):
            s.copy(
                kit.copy(
                    INBOUND,
                    style,
                    dtype=dtype,
                    count=2,
                    length=length,
                    gm_gap=-length,
                    isPad=True,
                    leftPadding=1,
                )
            )
