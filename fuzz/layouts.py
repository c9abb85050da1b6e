"""Copies whose fields are chosen together, to stand in some relation to each other.

Their strides line up, or just fail to, which tests fast paths that merge blocks or loops. One block
meets a multiple of a power of two, such as a burst or page boundary or an address carry. By
contrast, `transfers` draws each field on its own.
"""

from math import prod
from typing import Any, NamedTuple

from ascert.conformance.programs.calls import Style, loop_call
from ascert.conformance.programs.choices import Choices
from ascert.fuzz.actions import Action
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.draws import in_any_order, past_power
from ascert.fuzz.generator import ProgramGenerator
from ascert.fuzz.offers import offer
from ascert.fuzz.transfers import padding_fields
from ascert.model.geometry import plan_transfer
from ascert.model.region import Region
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.paths import PATHS, Direction

_TRIES = 4
_WAYS = 8  # the number of relations between strides and blocks that `_strides` knows
_FARTHEST_IN_UB = 15  # 2^k bytes
_PRODUCT_BITS = (8, 8, 10, 12, 12, 12, 12, 16)  # a device takes a while over 2^16 blocks
_LARGEST = 17  # a large copy moves a little over 2^k bytes, for a k up to this


class _Shape(NamedTuple):
    length: int
    blocks: int
    inner: int
    outer: int


def solved_copy(
    generator: ProgramGenerator,
    path: Direction | None = None,
    style: Style | None = None,
    large: bool = False,
) -> None:
    """Adds such a copy. It may leave a loop setting in force."""
    caps, choices = generator.caps, generator.choices
    path, style = path or choices.pick(caps.paths), style or choices.pick(caps.styles)
    likely = generator.pad_type if choices.one_in(2) else None
    dtype = generator.atomic_type or likely or choices.pick(caps.copy_types[style])
    if dtype not in caps.copy_types[style]:
        return
    grain = caps.block if style == "data-copy" else SIZE[dtype]  # of lengths and of gaps in GM
    for _ in range(_TRIES):
        if not generator.turn_loop_off(path):
            return
        loops = "SetLoopModePara" in caps.ops and not choices.one_in(3)
        shape = _shape(choices, grain, caps.block, loops, large)
        fields = _gaps(choices, caps, shape.length, grain, large) | {"count": shape.blocks}
        if style == "data-copy":
            most = caps.span("DataCopy", path, PATHS[path].gm_fields.copy_gap)[1] * caps.block
            fields["gm_gap"] = min(fields["gm_gap"], most)
        elif PATHS[path].pads:
            fields |= padding_fields(choices, caps, path, dtype)
            if choices.one_in(2):  # a fast path is mostly for copies with no padding
                fields |= {"leftPadding": 0, "rightPadding": 0, "isPad": True}
        copy = caps.copy(path, style, dtype, shape.length, **fields)
        if loops and not offer(generator, Action(_setting(generator, copy, shape, large))):
            continue
        ub, gm = _addresses(generator, copy, large)
        copy = caps.copy(path, style, dtype, shape.length, **fields, ub=ub, gm=gm)
        if offer(generator, Action(copy)):
            return


def _gaps(
    choices: Choices, caps: Capabilities, length: int, grain: int, large: bool
) -> dict[str, Any]:
    ub_gap = choices.pick((0, 0, 0, 1, 2))
    slack = -length % caps.block  # with this gap, blocks lie alike in both memories
    gaps = [0, 0, slack, slack + ub_gap * caps.block, grain, length]
    if not large:
        far = 1 << choices.near_edge(caps.block.bit_length(), _farthest(caps))
        gaps += [-length % far, far]  # the pitch is a power of two, or the gap is
    return {"ub_gap": ub_gap, "gm_gap": choices.pick(gaps)}


def _farthest(caps: Capabilities) -> int:
    """The greatest k for which a few strides of 2^k bytes still fit in GM."""
    return max(0, min(caps.gm_bytes.bit_length() - 6, 39))


def _setting(
    generator: ProgramGenerator, copy: st.Copy, shape: _Shape, large: bool
) -> st.SetLoopModePara:
    """A loop setting. Its strides usually relate to the blocks alike in both memories."""
    caps, choices, size = generator.caps, generator.choices, SIZE[copy.dtype]
    ub, gm = _sides(generator, copy)
    way = choices.pick((0, choices.below(_WAYS), choices.below(_WAYS)))
    ub_strides = _strides(choices, ub, shape, caps.unit, _FARTHEST_IN_UB, way)
    # With this many iterations, the blocks cannot all lie apart in the buffer.
    if shape.inner * shape.outer * caps.unit > caps.usable[copy.type]:
        ub_strides, way = choices.either_order(0, caps.unit), 0
    elif choices.one_in(3):
        way = choices.below(_WAYS)
    multiple = size if large else choices.pick((size, caps.unit))
    gm_strides = _strides(choices, gm, shape, multiple, 0 if large else _farthest(caps), way)
    if choices.one_in(8):
        gm_strides = ub_strides
    return loop_call(copy.type, shape.inner, shape.outer, ub_strides, gm_strides)


def _addresses(generator: ProgramGenerator, copy: st.Copy, large: bool) -> tuple[int, int]:
    """The copy's start addresses in the buffer and in GM."""
    caps, choices, path = generator.caps, generator.choices, copy.type
    ub, gm = _sides(generator, copy)
    multiple = caps.unit if generator.script.loops.settings(path) else SIZE[copy.dtype]
    ub_at = _address(choices, ub, caps.usable[path], caps.unit)
    gm_at = _address(choices, gm, caps.gm_bytes, multiple)
    if choices.one_in(12):
        gm_at = ub_at
    if choices.one_in(3 if large else 5):  # it just fits, or just fails to
        capacity = caps.spec.amounts[caps.size_rule[path]]
        is_past = caps.hello.checks and choices.one_in(3 if large else 2)
        end = capacity + caps.unit if is_past else caps.usable[path]
        ub_at = max(0, end - ub.end) // caps.unit * caps.unit
    return ub_at, gm_at


def _shape(choices: Choices, grain: int, block: int, loops: bool, large: bool) -> _Shape:
    sizes = [choices.pick((1, 2, 3, 4)), 1, 1]
    if loops:
        sizes[1:] = choices.either_order(choices.pick((2, 3, 4)), choices.pick((1, 2, 3)))
    burst = block << choices.below(choices.pick((2, 5, 8)))
    length = choices.pick((burst, burst, burst + grain, burst - grain, burst + block, grain))
    way = choices.pick((0, 1, 2, 2)) if large else None
    if way == 0:  # a long block
        sizes = [min(each, 1 + choices.below(2)) for each in sizes]
        top = _LARGEST - (prod(sizes) - 1).bit_length()
        length = past_power(choices, choices.pick((9, top - 2)), top) + grain - 1
    elif way is not None:
        length = choices.pick((grain, grain, min(length, block + grain)))
        sizes = [min(each, 2) for each in sizes]
        first, second, _ = in_any_order(choices, range(3)) if loops else (0, 0, 0)
        if way == 1 or not loops:  # one count is large
            sizes[first] = past_power(choices, choices.pick((5, 9)), 11)
        else:  # only a product of two is
            total = 1 << choices.pick(_PRODUCT_BITS)
            sizes = [1, 1, 1]
            sizes[first] = past_power(choices, 2, total.bit_length() // 2)
            sizes[second] = total // sizes[first] + 1
    return _Shape(max(length // grain, 1) * grain, *sizes)


def _sides(generator: ProgramGenerator, copy: st.Copy) -> tuple[Region, Region]:
    """What the copy covers in the buffer and in GM, from address 0."""
    transfer = plan_transfer(copy, generator.script.loops.setting(copy.type), generator.caps.block)
    assert transfer.source
    return PATHS[copy.type].sides(transfer.source, transfer.destination)


def _strides(
    choices: Choices, blocks: Region, shape: _Shape, multiple: int, top: int, way: int
) -> tuple[int, int]:
    """The strides of the inner and the outer loop, each at most about 2^`top`.

    A loop *folds* if its stride continues the pattern inside it, so that the two could be merged.
    """

    def whole(size: int) -> int:
        return -(-size // multiple) * multiple

    count, pitch = blocks.dims[-1]
    run = whole(max(count * pitch, blocks.end))  # where one more block would start
    inner, outer = run, shape.inner * run  # both loops fold into the blocks
    if way == 1:  # the inner loop does not, but the outer folds into it
        inner = run + multiple * (1 + choices.below(3))
        outer = shape.inner * inner
    elif way == 2:  # only the inner loop folds
        outer += multiple * (1 + choices.below(3))
    elif way == 3:  # transposed
        inner, outer = shape.outer * run, run
    elif way == 4:  # would fold only if a gap or the padding were forgotten
        inner = whole(choices.pick((count * shape.length, blocks.end, pitch, shape.length)))
        outer = choices.pick((shape.inner * inner, shape.inner * run, shape.outer * inner))
    elif way == 5:
        inner, outer = choices.pick(((0, run), (run, 0), (run, run), (0, 0)))
    elif way == 6 and top > run.bit_length() + 2:  # a stride times an index carries, or wraps
        far = 1 << choices.near_edge(run.bit_length() + 2, top)
        far += choices.pick((0, 0, run, -multiple, far // 2))
        inner, outer = choices.pick(((far, run), (run, far), (far, shape.inner * far)))
    return inner, outer


def _address(choices: Choices, region: Region, end: int, multiple: int) -> int:
    """An address at which one block starts at, ends at or straddles a multiple of 2^k."""
    offset = sum(choices.below(max(count, 1)) * stride for count, stride in region.dims)
    offset += choices.pick((0, region.length, choices.below(region.length + 1), 1))
    highest = (end - 1).bit_length() - 1
    power = 1 << choices.pick(
        (min(32, highest), min(12, highest), 6 + choices.below(max(1, highest - 5)))
    )
    edge = -(-offset // power) * power + choices.pick((0, 0, power))
    if choices.one_in(16):
        edge = end
    last = max(0, end - region.end)
    return min(max(edge - offset, 0), last) // multiple * multiple
