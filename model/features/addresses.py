"""Features of where a copy's blocks lie: strides that line up, carries, pages, banks and bursts."""

from collections.abc import Iterator

from ascert.model.features.call import Call, feature
from ascert.model.features.shape import AXES, Shape, shape, transfer_of
from ascert.spec.paths import PATHS, side_of

# For each side, the bits at which an address adder may be split, and so lose a carry.
CARRY_BITS = {"gm": (12, 16, 20, 24, 32, 40), "ub": (12, 16, 17)}
PITCH_BITS = (16, 32)
PAGE = 4096  # no bus burst crosses a page, and smaller bursts divide it evenly
BURSTS = (64, 128, 256, 512, 1024, PAGE)
CHUNKS = tuple(1 << bit for bit in range(13, 17))  # lengths at which a DMA engine may split a block
BANK_PITCHES = tuple(1 << bit for bit in range(7, 13))  # blocks so far apart may share a bank of UB
# How far a stride may exceed a dense one, unnoticed by a comparison of too few bits. 1 stands for
# any excess of less than a block.
EXCESSES = (("gm", 1), ("gm", 1 << 16), ("gm", 1 << 21), ("gm", 1 << 32), ("ub", 1 << 16))


def _which(on_gm: bool, on_ub: bool) -> str:
    return (("neither", "ub"), ("gm", "both"))[on_gm][on_ub]


@feature("several")
def layout(call: Call) -> list[str]:
    own, rules = shape(call), transfer_of(call).loop_rules
    unit = call.spec.amounts["copy.block"]
    found = [name for name in ("broadcast", "interleave", "overlap") if f"loop.{name}" in rules]
    if own.count > 1 and own.sides["gm"].pitch < own.length:
        found.append("steps-back" if own.sides["gm"].pitch else "rereads")
    if any(number % unit for number in own.sides["gm"].strides):
        found.append("unaligned-stride")
    if own.sides["gm"].addr % unit:
        found.append("unaligned-start")
    if own.length % unit and not own.count * own.length % unit:
        found.append("ragged-blocks-make-whole")
    if own.length < unit and own.count * own.length > 1 << 15:
        found.append("many-short-blocks")
    source = own.sides[side_of(PATHS[call.step.type].source)]
    if own.sizes[0] > 1 and 0 < source.strides[0] < own.length:
        found.append("slides")
    destination = own.sides[side_of(PATHS[call.step.type].destination)]
    if min(own.sizes) > 1 and source.strides[1] == destination.strides[0] == own.length:
        found.append("transposes")
    if min(own.sizes) > 1 and own.sides["gm"].strides[0] == PAGE > own.sides["gm"].strides[1]:
        found.append("revisits-pages")
    if call["style"] == "compact" and own.count > 1:
        gap = PATHS[call.step.type].sides(call.step.srcStride, call.step.dstStride)[0]
        found += ["ignored-gap-past-ub"] if gap * unit >= call.spec.amounts["memory.ub"] else []
    if own.sides["gm"].addr == own.sides["ub"].addr:
        found.append("same-address")
    return found


@feature()
def dense_blocks(call: Call) -> str:
    """The sides on which each block follows the one before with no gap."""
    own, unit = shape(call), call.spec.amounts["copy.block"]
    gm, ub = own.sides["gm"], own.sides["ub"]
    return _which(gm.pitch == gm.width, ub.pitch < ub.width + unit) if own.count > 1 else "once"


@feature()
def dense_loop1(call: Call) -> str:
    return _dense_loop(shape(call), 1)


@feature()
def dense_loop2(call: Call) -> str:
    return _dense_loop(shape(call), 2)


def _dense_loop(own: Shape, level: int) -> str:
    if own.sizes[level - 1] == 1:
        return "once"
    on_gm, on_ub = (
        own.sides[side].strides[level - 1] == own.landmarks(side, level)["follows"]
        for side in ("gm", "ub")
    )
    return _which(on_gm, on_ub)


@feature("several")
def stride_equals(call: Call) -> Iterator[str]:
    own = shape(call)
    for level in (level for level in (1, 2) if own.sizes[level - 1] > 1):
        marks = {
            name: {
                mark
                for mark, at in own.landmarks(name, level).items()
                if side.strides[level - 1] == at
            }
            for name, side in own.sides.items()
        }
        marks["both"] = marks["gm"] & marks["ub"]
        yield from (f"{name}-stride{level}:{mark}" for name in marks for mark in marks[name])


@feature("several")
def nearly_dense(call: Call) -> Iterator[str]:
    """If just one stride keeps a copy from being one run of bytes: its axis, side and excess."""
    own, found = shape(call), []
    for name, side in own.sides.items():
        dense = side.width, *(own.landmarks(name, level)["follows"] for level in (1, 2))
        for (axis, (times, stride)), least in zip(own.steps(name).items(), dense, strict=True):
            if times and stride != least:
                found.append((name, axis, stride - least))
    if len(found) == 1:
        name, axis, excess = found[0]
        yield f"{axis}:{name}:{1 if 0 < excess < call.spec.amounts['copy.block'] else excess:#x}"


@feature("several")
def store(call: Call) -> Iterator[str]:
    """For a CopyOut, the burst sizes that it exceeds and the address bits that it carries into."""
    region = transfer_of(call).destination
    yield from (f"past-{size}" for size in BURSTS[2:-1] if region.length > size)
    bits = CARRY_BITS["gm"]
    yield from (f"carry-{bit}" for bit in bits if region.addr >> bit != region.end - 1 >> bit)


@feature("several")
def carry(call: Call) -> Iterator[str]:
    """Each carry in an address: the side, the bit that it carries into, and what causes it."""
    own = shape(call)
    for name, side in own.sides.items():
        steps = {"bytes": (1, own.length - 1), **own.steps(name)}
        for bit in CARRY_BITS[name]:
            size = 1 << bit
            room = size - side.addr % size
            parts = {axis: times * (stride % size) for axis, (times, stride) in steps.items()}
            carrying = [axis for axis, part in parts.items() if part >= room]
            if not carrying and sum(parts[axis] for axis in AXES) >= room:
                carrying = ["sum"]
            yield from (f"{name}:{bit}:{axis}" for axis in carrying)
            gap = side.pitch - side.width
            if own.count > 1 and gap > size and gap % size + side.width >= size:
                yield f"{name}:{bit}:pitch"  # the gap and the length carry as they are added
            for axis in AXES:
                if parts[axis] >= size:  # index × stride carries, whatever the start is
                    yield f"{name}:{bit}:{axis}-product"


@feature("several")
def page(call: Call) -> Iterator[str]:
    """Whether the first and the last block start on, end on or cross a page boundary."""
    own = shape(call)
    for name, side in own.sides.items():
        last = sum(times * stride for times, stride in own.steps(name).values())
        for block, start in {"first": side.addr, "last": side.addr + last}.items():
            before = -start % PAGE  # the bytes from its start to the next boundary
            if before in (0, own.length):
                yield f"{name}:{block}:{'ends-on' if before else 'starts-on'}"
            elif before < own.length:
                is_whole = before % call.spec.amounts["copy.block"] == 0
                yield f"{name}:{block}:{'crosses' if is_whole else 'crosses-unaligned'}"


@feature()
def ub_pitch(call: Call) -> str:
    return str(shape(call).sides["ub"].pitch) if shape(call).count > 1 else ""


@feature()
def ub_leap(call: Call) -> str:
    """The distance in UB from the last block of one inner iteration to the first of the next."""
    (times, pitch), (leaps, stride), _ = shape(call).steps("ub").values()
    return str(stride - times * pitch) if leaps else ""


@feature("several")
def bursts(call: Call) -> Iterator[str]:
    """The burst sizes that the length of a block is near, or is a ragged multiple of."""
    own, unit = shape(call).length, call.spec.amounts["copy.block"]
    for size in (*BURSTS, *CHUNKS):
        if abs(own - size) <= unit:
            yield f"{size}:{'exact' if own == size else 'over' if own > size else 'under'}"
        elif own > 2 * size and own % size:
            yield f"{size}:several"
