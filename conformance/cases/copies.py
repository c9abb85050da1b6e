"""Copies with loop mode off: blocks, gaps, padding and the ends of UB."""

from itertools import product

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.programs.bit_patterns import repeating, special_codes
from ascert.conformance.programs.calls import PAD_STYLES, PADDED, STYLES, Style, pad_value
from ascert.conformance.programs.script import Data
from ascert.model.constraints import constraints
from ascert.model.settled import GM_PITCH
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, short_name
from ascert.spec.paths import PATHS, Direction

_RULES = {"normal": "pad.normal", "compact": "pad.compact", "data-copy": "copy.blocks"}
# Pairs of new and old content for which a device might wrongly skip the store as needless.
_IDLE_LOOKING = (([-0.0], [0.0]), ([0.0], [-0.0]), ([0.0], [3]), ([3], [5]), ([3] * 63 + [5], [3]))


def add_cases(builder: CaseBuilder) -> None:
    for (slug, direction), style in product(builder.slugs.items(), STYLES):
        for family in (_shapes, _field_bits, _ends_of_ub):
            family(builder, f"copy/{slug}/{style}", direction, style)
    for dtype in builder.spec.dtypes("DataCopyPad"):
        _padding(builder, builder.named("copy/padding") + f"/{short_name(dtype)}", dtype)
    _negative_gaps(builder)


def _shapes(builder: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    block = builder.block
    lengths = [1, block - 1, block, block + 1, 2 * block + 8]
    if style == "data-copy":
        lengths = [block, 3 * block]
    gaps = ((0, 0), (1, 0), (0, 5), (2, 96))
    for count, length, (ub_gap, gm_gap) in product((1, 2, 3), lengths, gaps):
        name = f"{prefix}/blocks/{count}x{length}/gaps-{ub_gap}-{gm_gap}"
        if s := builder.case(name, _RULES[style]):
            shape = {"count": count, "length": length, "ub_gap": ub_gap, "gm_gap": gm_gap}
            s.copy_on(direction, style, **shape, **PADDED)
    for count, length in ((0, block), (2, 0), (0, 0)):
        if s := builder.case(f"{prefix}/empty/{count}x{length}", "copy.empty"):
            padding = {"isPad": True, "leftPadding": 1, "rightPadding": 2}
            s.copy_on(direction, style, count=count, length=length, **padding)
    for dtype in builder.copy_types(style):
        if s := builder.case(f"{prefix}/type/{short_name(dtype)}", "copy.blocks"):
            gm = builder.gm + (SIZE[dtype] if style == "data-copy" else 1)
            shape = {"count": 3, "length": block + SIZE[dtype], "ub_gap": 1, "gm_gap": 3}
            s.copy_on(direction, style, dtype=dtype, gm=gm, isPad=True, **shape)
    for dtype in ("half", "bfloat16_t", "float"):
        if s := builder.case(f"{prefix}/bit-patterns/{short_name(dtype)}", "copy.blocks"):
            s.copy_on(direction, style, dtype=dtype, length=4 * block, new=_special_values(dtype))
    for dtype in ("half", "float"):
        if s := builder.case(f"{prefix}/idle-looking/{short_name(dtype)}", "copy.blocks"):
            for new, old in _IDLE_LOOKING:
                contents = {"new": repeating(new, dtype), "old": repeating(old, dtype)}
                s.copy_on(direction, style, dtype=dtype, length=8 * block, reach=0, **contents)
    if s := builder.case(f"{prefix}/source-untouched", "copy.blocks"):
        s.copy_on(direction, style, count=2, length=block + 8, isPad=True, leftPadding=3)
        writes = [step for step in s.steps if isinstance(step, st.Write)]
        s.add(*[st.Read(write.mem, write.addr, len(write.data) // 2) for write in writes])


def _special_values(dtype: DType) -> Data:
    return lambda size: (special_codes(dtype).tobytes() * size)[:size]


def _field_bits(builder: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    """Sets each bit of each count, length, gap and address, as far as the result is defined."""
    block = builder.block
    room = (builder.usable - builder.ub) // block
    if style == "data-copy":
        widest = builder.highest("copy.units.range") * block
    else:
        limits = constraints(builder.spec, "DataCopyPad", direction)
        widest = min(c.high for c in limits if c.param == PATHS[direction].gm_fields.pad_gap)
    # Past this gap, only the first block is judged.
    judged = min(widest, builder.spec.amounts.get(GM_PITCH, widest + block + 1) - block - 1)
    most = min(builder.highest("copy.count.range"), room)
    sweeps = {
        "count": [(1 << bit) + 1 for bit in range(2, most.bit_length())],
        "length": [block << bit for bit in range(2, room.bit_length())],
        "ub_gap": [1 << bit for bit in range(room.bit_length())],
        "gm_gap": [1 << bit for bit in range(widest.bit_length())] + sorted({judged, widest}),
        "gm": [1 << bit for bit in (20, 29, 31, 32, 39, 40, 43)],
    }
    for field, values in sweeps.items():
        for value in values:
            if s := builder.case(f"{prefix}/{field.replace('_', '-')}/{value:#x}", "copy.blocks"):
                if field == "gm":  # a decoy where a truncated address would land
                    s.add(st.Write("GM", 0, s.visible_bytes(block).hex()))
                count = {"length": 1, "gm_gap": 3 if value <= judged else 1}.get(field, 2)
                s.copy_on(direction, style, ends=4 * block, **{"count": count, field: value})
                if field == "gm":
                    s.add(st.Read("GM", 0, block))
    for bit in (12, 16, 20, 32):
        if s := builder.case(f"{prefix}/across/bit-{bit}", "copy.blocks"):
            gm, ub = (1 << bit) - block, (1 << min(bit, 16)) - builder.unit
            s.copy_on(direction, style, gm=gm, ub=ub, count=2, length=3 * block)


def _ends_of_ub(builder: CaseBuilder, prefix: str, direction: Direction, style: Style) -> None:
    block, unit, capacity = builder.block, builder.unit, builder.capacity
    last = builder.copy(direction, style, ub=builder.usable - unit, length=unit)
    if s := builder.case(f"{prefix}/ub/first-block", "copy.blocks"):
        s.copy_on(direction, style, ub=0, gm=0)
    if s := builder.case(f"{prefix}/ub/last-block", "memory.ub-usable"):
        s.copy(last)
    if s := builder.case(f"{prefix}/ub/whole", "memory.ub-usable"):
        s.copy_on(direction, style, ub=0, length=builder.usable, ends=64 * block)
    beyond = {
        "start": {"ub": capacity},
        "start-bit-32": {"ub": (1 << 32) + builder.ub},
        "start-type-max": {"ub": (1 << 64) - unit},
        "length": {"length": capacity - builder.ub + 1},
        "count": {"count": 3, "length": capacity // 2},
    }
    if style != "compact":
        beyond["gap"] = {"count": 2, "ub_gap": (capacity - builder.ub) // block - 1}
    if style == "normal" and PATHS[direction].pads:
        count = capacity // (2 * block) - 1
        beyond["padding"] = {"count": count, "leftPadding": 1, "rightPadding": block}
    for name, fields in beyond.items():
        if s := builder.case(f"{prefix}/ub/beyond/{name}", "memory.ub"):
            usual = builder.copy(direction, style)
            s.invalid_copy(builder.copy(direction, style, **fields), last, watched=usual)


def _padding(builder: CaseBuilder, prefix: str, dtype: DType) -> None:
    path, has_default = builder.inbound, PATHS[builder.inbound].has_default_fill
    size, block, value = SIZE[dtype], builder.block, pad_value(builder.spec, dtype)
    most = builder.highest("pad.sides.range") // size
    set_value = st.SetPadValue(dtype, pad_value(builder.spec, dtype, 0x99AABBCCDDEEFF01))
    sides = [(0, 0), (1, 0), (0, 1), (1, 2), (most - 1, 1), (most, 0), (0, most), (most, most)]

    def copy(style: Style = "normal", /, **fields: int) -> st.Copy:
        fields |= {"count": 3, "gm_gap": size, "paddingValue": value}
        return builder.copy(path, style, dtype=dtype, **fields)

    for (left, right), length in product(sides, (size, block - size, block, block + 2 * size)):
        name = f"{left}-{length}-{right}"
        shape = {"length": length, "leftPadding": left, "rightPadding": right, "ub_gap": left % 2}
        if s := builder.case(f"{prefix}/value/{name}", "pad.value"):
            s.copy(copy(isPad=True, **shape))
        if length == block - size and (left or right):
            if has_default and (s := builder.case(f"{prefix}/set-value/{name}", "pad.set-value")):
                s.add(set_value)
                s.copy(copy(**shape))
            if s := builder.case(f"{prefix}/undefined/{name}", "pad.normal"):
                s.copy(copy(**shape))
            if s := builder.case(f"{prefix}/compact/{name}", "pad.compact"):
                s.copy(copy("compact", isPad=True, **shape))
    one_element = {"dtype": dtype, "length": size, "leftPadding": 1, "reach": 0}
    if value and (s := builder.case(f"{prefix}/value/special-bits", "pad.value")):
        for bits in special_codes(dtype).tolist():
            s.copy_on(path, isPad=True, paddingValue=bits, **one_element)
    name = f"{prefix}/set-value/special-bits"
    if value and has_default and (s := builder.case(name, "pad.set-value")):
        for bits in special_codes(dtype).tolist():
            s.add(st.SetPadValue(dtype, bits))
            s.copy_on(path, **one_element)
    for length in (size, 2 * block + 8):
        name = f"{prefix}/first-element/{length}"
        if has_default and (s := builder.case(name, "pad.first-element")):
            s.copy(copy(length=length))
        if has_default and (
            s := builder.case(f"{prefix}/set-value-or-first/{length}", "pad.normal")
        ):
            s.add(set_value)
            s.copy(copy(length=length))
        for style in PAD_STYLES:
            if s := builder.case(f"{prefix}/value-wins/{style}/{length}", "pad.value"):
                s.add(set_value)
                s.copy(copy(style, length=length, isPad=True, rightPadding=1))
                s.copy_on(path, style, dtype=dtype, length=length, isPad=True)
        if s := builder.case(f"{prefix}/compact-undefined/{length}", "pad.compact"):
            s.copy(copy("compact", length=length))


def _negative_gaps(builder: CaseBuilder) -> None:
    path = builder.inbound
    prefix, length = f"copy/{PATHS[path].slug}", builder.block + builder.block // 2
    for style, gap in product(PAD_STYLES, (-1, -builder.block, 1 - length, -length)):
        if s := builder.case(f"{prefix}/{style}/gm-gap/{gap}", "pad.gm-source-gap.range"):
            s.copy_on(path, style, count=3, length=length, gm_gap=gap, isPad=True)
    shape = {"count": 2, "length": length, "gm_gap": -length}
    for style, dtype in product(PAD_STYLES, builder.spec.dtypes("DataCopyPad")):
        if s := builder.case(f"{prefix}/{style}/gm-gap/least/{short_name(dtype)}", "copy.gaps"):
            s.copy_on(path, style, dtype=dtype, isPad=True, leftPadding=1, **shape)
