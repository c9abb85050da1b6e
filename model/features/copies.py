"""Features of a copy that moves data: its context, and how its numbers relate to one another."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from ascert.model.features.call import Call, feature
from ascert.model.outcome import Transfer
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.paths import PATHS

# Where an adder may be split, and a carry lost, on each side.
CARRY_BITS = {"gm": (12, 16, 20, 24, 32, 40), "ub": (12, 16, 17)}
PITCH_BITS = (16, 32)
AXES = ("blocks", "loop1", "loop2")
PAGE = 4096  # a burst of the bus never crosses one; its boundaries are those of each smaller burst
BURSTS = (64, 128, 256, 512, 1024, PAGE)
CHUNKS = tuple(1 << bit for bit in range(13, 17))  # what one descriptor may hold
BANK_PITCHES = tuple(1 << bit for bit in range(7, 13))  # blocks so far apart may share a bank of UB
# For each number, the bit positions at which a field that is too narrow or signed would fail.
MAGNITUDES = {
    "gm": (20, 31, 32, 40),
    "ub": (16, 17),
    "count": (4, 8, 11),
    "length": (8, 12, 16, 17),
    "gm-gap": (8, 16, 20, 31, 32, 39),
    "ub-gap": (8, 13, 17),
    **{f"size{level}": (4, 8, 10, 12, 16) for level in (1, 2)},
    **{f"gm-stride{level}": (8, 16, 21, 31, 32, 39) for level in (1, 2)},
    **{f"ub-stride{level}": (12, 16, 17) for level in (1, 2)},
}
# Products that a design may hold in 8 or 16 bits, by the numbers that they multiply.
PRODUCTS = (
    ("size1",), ("size2",), ("count",), ("length",), ("size1", "size2"), ("size1", "count"),
    ("count", "length"), ("size1", "size2", "count"), ("size1", "size2", "count", "length"),
)  # fmt: skip
# A counter that is divided by, unrolled or run in batches may go wrong at any one of these.
COUNTS = (*range(2, 65), 256, 512)
MIDDLE_SIZES = (7, 11, 19)  # past tiles of 4, 8 and 16, and with three bits set
WRAP_BITS = (8, 12, 16)
# What a step may exceed a dense one by, unseen by a comparison of too few bits. 1 is any few bytes.
EXCESSES = (("gm", 1), ("gm", 1 << 16), ("gm", 1 << 21), ("gm", 1 << 32), ("ub", 1 << 16))
# For each loop, the names in `Shape.landmarks`.
_SHARED = ("zero", "length", "other-side", "follows", "other-side-follows", "span", "payload")
LANDMARKS = {1: (*_SHARED, "pitch", "outer"), 2: (*_SHARED, "inner", "blocks", "swapped")}
_FILLS: dict[tuple[str, ...], str] = {
    ("pad.value",): "value",
    ("pad.set-value",): "set-value",
    ("open.pad-value-or-first",): "set-value",
    ("pad.first-element",): "first-element",
}


class Side(NamedTuple):
    """One end of a copy, in bytes. `extent` is where a further iteration would follow on."""

    addr: int
    width: int  # of a block, with its fill
    pitch: int
    extent: int
    strides: tuple[int, int]


class Shape(NamedTuple):
    """A copy with its loop setting, in the same terms for every path and style."""

    count: int  # type: ignore[assignment]  # hides `tuple.count`
    length: int
    sizes: tuple[int, int]
    sides: dict[str, Side]  # "gm" and "ub"

    @classmethod
    def of(cls, step: st.Copy, transfer: Transfer, unit: int) -> "Shape":
        assert transfer.source
        (size2, _), (size1, _), (count, _) = transfer.source.dims
        length, sides = transfer.source.length, {}
        regions = PATHS[step.type].sides(transfer.source, transfer.destination)
        for name, region in zip(("ub", "gm"), regions, strict=True):
            (_, stride2), (_, stride1), (_, pitch) = region.dims
            width = region.length
            if name == "ub" and style_of(step) == "compact":
                width = pitch = length
            extent = count * pitch if name == "gm" else -(-count * pitch // unit) * unit
            sides[name] = Side(region.addr, width, pitch, extent, (stride1, stride2))
        return cls(count, length, (size1, size2), sides)

    def steps(self, side: str) -> dict[str, tuple[int, int]]:
        """For each axis, how many times the address moves on, and by how much."""
        own, (size1, size2) = self.sides[side], self.sizes
        moves = (
            (self.count - 1, own.pitch),
            (size1 - 1, own.strides[0]),
            (size2 - 1, own.strides[1]),
        )
        return dict(zip(AXES, moves, strict=True))

    def landmarks(self, side: str, level: int) -> dict[str, int]:
        """The values of a loop stride at which a fast path may take the copy for a simpler one."""
        own, other = self.sides[side], self.sides["ub" if side == "gm" else "gm"]
        (size1, size2), payload = self.sizes, self.count * self.length
        span = (self.count - 1) * own.pitch + own.width
        found = {"zero": 0, "length": self.length, "other-side": other.strides[level - 1]}
        if level == 1:
            found |= {"follows": own.extent, "other-side-follows": other.extent, "span": span}
            return found | {"payload": payload, "pitch": own.pitch, "outer": size2 * own.strides[1]}
        follows, other_follows = (
            size1 * each.strides[0] if size1 > 1 else each.extent for each in (own, other)
        )
        found |= {"follows": follows, "other-side-follows": other_follows}
        found |= {"span": (size1 - 1) * own.strides[0] + span, "payload": size1 * payload}
        return found | {
            "inner": own.strides[0],
            "blocks": own.extent,
            "swapped": size2 * own.strides[0],
        }

    def numbers(self) -> dict[str, int]:
        """Those that take part in the copy."""
        found = {"count": self.count, "length": self.length}
        found |= {"size1": self.sizes[0], "size2": self.sizes[1]}
        for name, side in self.sides.items():
            found[name] = side.addr
            if self.count > 1:
                found[f"{name}-gap"] = side.pitch - side.width
            for level in (1, 2):
                if self.sizes[level - 1] > 1:
                    found[f"{name}-stride{level}"] = side.strides[level - 1]
        return found


def style_of(step: st.Step) -> str:
    if isinstance(step, st.DataCopyPad):
        return step.mode.lower()
    if isinstance(step, st.CopyOut):
        return step.source.lower()
    return "data-copy" if isinstance(step, st.DataCopy) else st.op_name(step)


def shape(call: Call) -> Shape:
    if "shape" not in call:
        call["shape"] = Shape.of(call.step, _transfer(call), call.spec.amounts["copy.block"])
    found: Shape = call["shape"]
    return found


def _transfer(call: Call) -> Transfer:
    assert call.outcome.transfer
    return call.outcome.transfer


def _which(on_gm: bool, on_ub: bool) -> str:
    return (("neither", "ub"), ("gm", "both"))[on_gm][on_ub]


@feature()
def style(call: Call) -> str:
    """For a call that is not a copy, its op."""
    return style_of(call.step)


@feature()
def atomics(call: Call) -> str:
    return "on" if _transfer(call).combined else "off"


@feature()
def element_bytes(call: Call) -> str:
    return str(SIZE[call.step.dtype]) if hasattr(call.step, "dtype") else ""


@feature()
def looped(call: Call) -> str:
    """Whether loop mode is on for the call's own path or, for CopyOut, for any."""
    on, own = call.outcome.looped, getattr(call.step, "type", None)
    return "yes" if (own in on if own else on) else "no"


@feature()
def loops(call: Call) -> str:
    size1, size2 = shape(call).sizes
    return (("none", "outer"), ("inner", "both"))[size1 > 1][size2 > 1]


@feature()
def empty(call: Call) -> str:
    """Why a copy moves nothing."""
    numbers = shape(call).numbers()
    return "+".join(name for name in ("size1", "size2", "count", "length") if not numbers[name])


@feature()
def length(call: Call) -> str:
    return "ragged" if shape(call).length % call.spec.amounts["copy.block"] else "whole"


@feature()
def blocks(call: Call) -> str:
    return "several" if shape(call).count > 1 else "one"


@feature()
def read(call: Call) -> str:
    """How much of what it writes is read. Fill that is undefined never is."""
    transfer = _transfer(call)
    data = transfer.destination.blocks * transfer.data_length
    return "whole" if call.effect.bytes_read.count(1) >= data else "part"


@feature()
def fill(call: Call) -> str:
    transfer = _transfer(call)
    if transfer.destination.length == transfer.data_length:
        return "none"
    return _FILLS.get(transfer.fill_rules, "undefined")


@feature()
def side_padding(call: Call) -> str:
    left, right = (bool(getattr(call.step, name, 0)) for name in ("leftPadding", "rightPadding"))
    return (("none", "right"), ("left", "both"))[left][right]


@feature()
def at_end(call: Call) -> str:
    """Whether it reaches the last usable bytes of UB, where an overestimated end is refused."""
    transfer, amounts = _transfer(call), call.spec.amounts
    assert transfer.source
    end = PATHS[call.step.type].sides(transfer.source, transfer.destination)[0].end
    return "yes" if end > amounts["memory.ub-usable"] - amounts["copy.block"] else "no"


@feature()
def padded(call: Call) -> str:
    return "no" if call["side-padding"] == "none" else "yes"


@feature("several")
def layout(call: Call) -> list[str]:
    own, rules = shape(call), _transfer(call).loop_rules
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
    source = own.sides[PATHS[call.step.type].source.lower()]
    if own.sizes[0] > 1 and 0 < source.strides[0] < own.length:
        found.append("slides")
    destination = own.sides[PATHS[call.step.type].destination.lower()]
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
    """The one step that keeps a copy from being a single run of bytes, with its excess."""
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
    """Of a CopyOut: its length, and the boundaries that it crosses."""
    region = _transfer(call).destination
    yield from (f"past-{size}" for size in BURSTS[2:-1] if region.length > size)
    bits = CARRY_BITS["gm"]
    yield from (f"carry-{bit}" for bit in bits if region.addr >> bit != region.end - 1 >> bit)


@feature("several")
def carry(call: Call) -> Iterator[str]:
    """The side, the bit that an address carries into, and the step that makes it carry."""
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
    """How the first block and the last lie to the boundary of a page."""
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
    """From the last block of one inner iteration to the first of the next."""
    (times, pitch), (leaps, stride), _ = shape(call).steps("ub").values()
    return str(stride - times * pitch) if leaps else ""


@feature("several")
def bursts(call: Call) -> Iterator[str]:
    """A block of about one burst, or of several."""
    own, unit = shape(call).length, call.spec.amounts["copy.block"]
    for size in (*BURSTS, *CHUNKS):
        if abs(own - size) <= unit:
            yield f"{size}:{'exact' if own == size else 'over' if own > size else 'under'}"
        elif own > 2 * size and own % size:
            yield f"{size}:several"


@feature("several")
def reaches(call: Call) -> Iterator[str]:
    for name, value in shape(call).numbers().items():
        yield from (f"{name}:2^{bit}" for bit in MAGNITUDES[name] if value >> bit > 0)


@feature("several")
def counts(call: Call) -> list[str]:
    numbers = shape(call).numbers()
    return [f"{x}:{numbers[x]}" for x in ("count", "size1", "size2") if numbers[x] in COUNTS]


@feature("several")
def wraps(call: Call) -> Iterator[str]:
    """The products that reach a power of two, exactly or just past it, though no factor does."""
    numbers = shape(call).numbers()
    for names in PRODUCTS:
        factors = [numbers[name] for name in names]
        bit = prod(factors).bit_length() - 1
        if bit in WRAP_BITS and (len(names) == 1 or (min(factors) > 1 and max(factors) < 1 << bit)):
            yield f"{'*'.join(names)}:{'' if prod(factors) == 1 << bit else 'past-'}2^{bit}"
