"""Valid loop settings and copies, constructed to fit the memories with no filtering."""

from collections.abc import Sequence
from math import lcm
from typing import Any, NamedTuple

from ascert.conformance.programs.bit_patterns import special_codes
from ascert.conformance.programs.calls import Style, loop_call, settled_copy
from ascert.conformance.programs.choices import Choices
from ascert.fuzz.capabilities import COPY_OP, Capabilities
from ascert.model.settled import BUFFER_PITCH, GM_PITCH
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer
from ascert.spec.paths import PATHS, Direction

LOOP_KINDS = ("near", "near", "near", "interleaved", "far", "zero", "long")
_SIDES = ("leftPadding", "rightPadding")
_PADDING_PATH = next(name for name, path in PATHS.items() if path.pads)
_LONGEST = 600  # iterations of an ordinary long loop
_FEW_BLOCKS = 12  # the most blocks that may lie far apart, since each then needs a write and a read
_MOST_BYTES = 1 << 18


def loop_setting(
    choices: Choices, caps: Capabilities, path: Direction, kind: str
) -> st.SetLoopModePara:
    """A loop setting that leaves room in memory for a copy.

    Only the kind `longest` is slow to run.
    """
    unit, op, row = caps.unit, "SetLoopModePara", PATHS[path]
    sizes = [min(size, caps.span(op, path, "loop1Size")[1]) for size in _loop_sizes(choices, kind)]
    ub, gm = [], []
    grain = choices.pick((unit, 4, 1, unit))
    for axis, size in enumerate(sizes):
        _, ub_high, _ = caps.span(op, path, row.buffer_fields.loop_strides[axis])
        _, gm_high, gm_multiple = caps.span(op, path, row.gm_fields.loop_strides[axis])
        if size > 1:
            eighths = 7 if min(sizes) == 1 else 3  # of the buffer, which this loop may span
            ub_high = min(ub_high, caps.usable[path] * eighths // 8 // (size - 1))
            gm_high = min(gm_high, caps.gm_bytes // 4 // (size - 1))
        step = choices.below(4)
        pitch = unit * (1 + step if kind == "interleaved" else (3 + step) * (1 + 3 * axis))
        ub_stride, gm_stride = pitch, pitch + choices.below(unit)
        if size > 3:
            ub_stride = unit * choices.below(3)
            gm_stride = 1 + choices.below(1 if kind == "longest" else unit)
        elif kind == "far" or (size <= 1 and choices.one_in(2)):
            ub_stride = choices.near_edge(0, ub_high, unit)
            gm_stride = choices.near_edge(0, gm_high)
        elif choices.one_in(8):
            ub_stride, gm_stride = choices.pick(((0, gm_stride), (ub_stride, 0)))
        multiple = lcm(1 if size > 3 else grain, gm_multiple)
        ub.append(min(ub_stride, ub_high) // unit * unit)
        gm.append(min(gm_stride, gm_high) // multiple * multiple)
    return loop_call(path, sizes[0], sizes[1], (ub[0], ub[1]), (gm[0], gm[1]))


def _loop_sizes(choices: Choices, kind: str) -> Sequence[int]:
    sizes = [choices.pick((2, 1, 3, 2)), choices.pick((1, 2, 3))]
    if kind == "zero":
        sizes[choices.below(2)] = 0
    elif kind == "far" and choices.one_in(2):
        return choices.either_order(2, 1)
    elif kind == "long":
        return choices.either_order(choices.near_edge(4, _LONGEST), 1)
    elif kind == "longest":
        return choices.either_order((1 << choices.pick((8, 12, 15, 16, 16))) + 1, 1)
    return sizes


def any_loop_setting(choices: Choices, caps: Capabilities, path: Direction) -> st.SetLoopModePara:
    """Valid, but perhaps too large for any copy to run under."""
    names = st.SetLoopModePara.__struct_fields__[1:]
    values = [choices.near_edge(*caps.span("SetLoopModePara", path, name)) for name in names]
    return st.SetLoopModePara(path, *values)


class LoopExtent(NamedTuple):
    """How far the loop settings that may be in force carry a copy."""

    iterations: int = 1
    ub: int = 0
    gm: int = 0
    gm_strides: int = 0  # those in use, ORed together to show their alignment
    is_set: bool = False

    @classmethod
    def of(cls, path: Direction, settings: Sequence[st.SetLoopModePara]) -> "LoopExtent":
        iterations, ub, gm, strides = 1, 0, 0, 0
        for loop in settings:
            inner, outer = max(loop.loop1Size - 1, 0), max(loop.loop2Size - 1, 0)
            (ub1, ub2), (gm1, gm2) = PATHS[path].sides(
                (loop.loop1SrcStride, loop.loop2SrcStride),
                (loop.loop1DstStride, loop.loop2DstStride),
            )
            iterations = max(iterations, (inner + 1) * (outer + 1))
            ub, gm = max(ub, inner * ub1 + outer * ub2), max(gm, inner * gm1 + outer * gm2)
            strides |= (gm1 if inner else 0) | (gm2 if outer else 0)
        return cls(iterations, ub, gm, strides, bool(settings))


def valid_copy(
    choices: Choices,
    caps: Capabilities,
    path: Direction,
    style: Style,
    dtype: DType,
    loops: LoopExtent | None = None,
    atomic: bool = False,
) -> st.Copy:
    """A random valid copy.

    With `atomic`, its GM addresses are aligned to the type. Without `loops`, it is one short block
    at a low UB address.
    """
    single, loops = loops is None, loops or LoopExtent()
    block, size, op, row = caps.block, SIZE[dtype], COPY_OP[style], PATHS[path]
    in_blocks = style == "data-copy"  # its length and GM gap count blocks, not bytes
    scale = block if in_blocks else 1
    ub_room, gm_room = caps.usable[path] - loops.ub, caps.gm_bytes - loops.gm
    room = min(ub_room, gm_room, _MOST_BYTES // loops.iterations + block) // 2

    # The blocks are mostly few and short.
    roomy = not single and loops.iterations <= _FEW_BLOCKS
    count = 1 + choices.below(3) if roomy else 1
    if roomy and loops.iterations == 1 and choices.one_in(24):
        most = min(caps.span(op, path, "blockCount")[1], room // (4 * block))
        count = choices.near_edge(1, max(1, most))
    _, longest, multiple = (value * scale for value in caps.span(op, path, "blockLen", dtype))
    longest = min(longest, max(block, room // count - 3 * block))
    if not roomy or count > 3:
        longest = min(longest, block)
    elif not choices.one_in(24):
        longest = min(longest, 3 * block)
    length = choices.near_edge(multiple, max(longest, multiple), multiple)
    padding = padding_fields(choices, caps, path, dtype) if row.pads and not in_blocks else {}
    pitch = length + 3 * block  # with room for any padding

    # The gaps between them are mostly small.
    sides = row.buffer_fields, row.gm_fields
    ub_name, gm_name = (side.copy_gap if in_blocks else side.pad_gap for side in sides)
    ub_high, gm_high = caps.span(op, path, ub_name)[1], caps.span(op, path, gm_name)[1] * scale
    if row.settled_only:
        ub_high = min(ub_high, (caps.spec.amounts[BUFFER_PITCH] - pitch) // block)
    # A wider pitch is judged with one block only, and never sent to a device that does not check.
    if GM_PITCH in caps.spec.amounts and (count > 1 or row.settled_only or not caps.hello.checks):
        gm_high = min(gm_high, caps.spec.amounts[GM_PITCH] - 1 - length)
    if count > 1:
        ub_high = min(ub_high, max(0, (ub_room - count * pitch) // (count - 1) // block))
        gm_high = min(gm_high, max(0, (gm_room - count * length) // count))
    if count * loops.iterations > _FEW_BLOCKS or not choices.one_in(4):
        ub_high, gm_high = min(ub_high, 2 if count <= 3 else 0), min(gm_high, 2 * block)
    ub_gap = choices.near_edge(0, ub_high)
    gm_gap = choices.near_edge(0, gm_high, block if in_blocks else size if atomic else 1)
    ub_gaps, gm_gaps = (count - 1) * ub_gap * block, (count - 1) * gm_gap
    may_step_back = any(x.negated and x.param == gm_name for x in caps.limits(op, path))
    if may_step_back and choices.one_in(8):
        gm_gap = -choices.near_edge(1, length)

    # The addresses are mostly low.
    ub_left, gm_left = ub_room - count * pitch - ub_gaps, gm_room - count * length - gm_gaps
    if single or not choices.one_in(6):
        ub_left, gm_left = min(ub_left, 32 * block), min(gm_left, 64 * block)
    ub = choices.near_edge(0, max(0, ub_left), caps.unit)
    if ub_left > 32 * block and choices.one_in(2):  # right up against the end of the buffer
        padded = length + sum(padding.get(side, 0) for side in _SIDES) * size
        pitch = -(-padded // block) * block
        ub = (ub_room - count * pitch - ub_gaps) // caps.unit * caps.unit
    alignment = size if in_blocks or atomic else 1
    gm = choices.near_edge(0, max(0, gm_left), caps.unit if loops.is_set else alignment)
    if not single and (in_blocks or not row.settled_only) and choices.one_in(24):  # empty
        count, length = choices.pick(((0, length), (count, 0)))
        gm_gap = max(gm_gap, 0)
    fields = {"ub": ub, "gm": gm, "count": count, "ub_gap": ub_gap, "gm_gap": gm_gap}
    return settled_copy(caps.copy(path, style, dtype, length, **fields, **padding), loops.is_set)


def many_blocks(
    choices: Choices, caps: Capabilities, path: Direction, style: Style, dtype: DType
) -> st.Copy:
    """A copy with loop mode off whose blockCount is at or near its limit, or a power of two."""
    room = min(caps.usable[path], caps.gm_bytes)
    most = min(caps.span(COPY_OP[style], path, "blockCount")[1], room // caps.block)
    count = most if choices.one_in(2) else choices.near_edge(1, most)
    return caps.copy(path, style, dtype, SIZE[dtype], count=count, isPad=True)


def pad_bits(choices: Choices, caps: Capabilities, dtype: DType) -> int:
    high = caps.span("DataCopyPad", _PADDING_PATH, "paddingValue", dtype)[1]
    if dtype == "bool":
        return min(choices.below(2), high)
    if high and (is_integer(dtype) or SIZE[dtype] > 1) and choices.one_in(3):
        return min(int(choices.pick(special_codes(dtype).tolist())), high)
    return min(int.from_bytes(choices.data(SIZE[dtype]), "little"), high)


def padding_fields(
    choices: Choices, caps: Capabilities, path: Direction, dtype: DType
) -> dict[str, Any]:
    sides = dict.fromkeys(_SIDES, 0)
    for name in _SIDES:
        if choices.one_in(3):
            sides[name] = choices.near_edge(*caps.span("DataCopyPad", path, name, dtype))
    # With no padding and isPad false, the fill depends on no pad value having been set.
    is_pad = choices.one_in(2) or not (caps.hello.powerOn or any(sides.values()))
    return sides | {"isPad": is_pad, "paddingValue": pad_bits(choices, caps, dtype)}
