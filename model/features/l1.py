"""Features that set the path into L1 apart: its larger buffer, any start, its own registers."""

from collections.abc import Iterator

from ascert.model.features.call import Call, feature
from ascert.model.features.shape import AXES, shape
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.paths import PATHS

PAST_UB = ("address", "carry", "length", *AXES)
ALIAS_BITS = (16, 17, 18)
SIZE_BITS = ((15, 16, 20), (15, 16, 20, 21))  # by loop: sizes of so many bits cannot fit in L1
ALIASING_CODES = (3, 6, 130)  # the next code, and two that equal OUT_TO_L1's in their low bits


@feature("several")
def past_ub(call: Call) -> Iterator[str]:
    """The parts of a copy's address in the buffer that need a higher bit than UB has."""
    own, end = shape(call), call.spec.amounts["memory.ub"]
    start = own.sides["ub"].addr
    parts = {axis: times * stride for axis, (times, stride) in own.steps("ub").items()}
    parts |= {"address": start, "length": own.length}
    yield from (name for name, part in parts.items() if part >= end)
    if own.length < end and start < end < start + own.length:
        yield "carry"


@feature("several")
def aliases(call: Call) -> list[str]:
    """The address bit, if just one differs between its destination and that of a recent copy."""
    found, earlier = [], call.alike
    for _ in ALIAS_BITS:
        if earlier and earlier.effect.is_read:
            found += [
                str(bit) for bit in ALIAS_BITS if earlier.step.dst ^ call.step.dst == 1 << bit
            ]
            earlier = earlier.alike
    return found


@feature("several")
def size_bits(call: Call) -> list[str]:
    """The top bit of each loop size that the copy runs under."""
    loop = call.outcome.loop
    sizes = enumerate((loop.loop1Size, loop.loop2Size), 1) if loop else ()
    return [f"size{level}:2^{size.bit_length() - 1}" for level, size in sizes if size]


@feature()
def within_element(call: Call) -> str:
    """Whether a copy's GM address lies inside an element."""
    return "yes" if shape(call).sides["gm"].addr % SIZE[call.step.dtype] else "no"


@feature()
def paths_on(call: Call) -> str:
    return "+".join(path for path in PATHS if path in call.outcome.looped) or "none"


@feature()
def last_fill(call: Call) -> str:
    """If the previous call was a copy that pads: its path, and whether it used `paddingValue`."""
    step = call.previous.step if call.previous else None
    if not isinstance(step, st.DataCopyPad) or not PATHS[step.type].pads:
        return "none"
    return f"{step.type}:{'used' if step.isPad else 'unused'}"


@feature()
def is_pad(call: Call) -> str:
    return "yes" if getattr(call.step, "isPad", False) else "no"
