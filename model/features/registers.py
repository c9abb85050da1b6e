"""Features of the calls that read and write CTRL."""

from collections.abc import Iterator

from ascert.model.ctrl import layout_of
from ascert.model.features.call import Call, feature
from ascert.spec import steps as st
from ascert.spec.schema import FieldRule

BAD_BITS = ("reversed", "negative", "too-high")
WORD_WIDTHS = (8, 16, 32)  # widths of the C integers that a read of CTRL may pass through
OVERSIZE = ("next-bit", "past-8-bits", "past-32-bits", "negative")


def near_misses(field: FieldRule, width: int) -> dict[str, tuple[int, int]]:
    start, end = field.bits
    found = {"one-lower": (start - 1, end), "one-higher": (start, end + 1)}
    return found | {"reversed": (max(end, start + 1), start), "alias": (start + width, end + width)}


@feature()
def bits(call: Call) -> str:
    """The field that `startBit` and `endBit` name, or else how they fail to name one."""
    if not hasattr(call.step, "startBit"):
        return ""
    layout, start, end = layout_of(call.spec), call.step.startBit, call.step.endBit
    if field := layout.whole.get((start, end)):
        return field.label
    if start < 0 or end >= layout.width:
        return "negative" if start < 0 else "too-high"
    if start > end:
        return "reversed"
    if (start, end) == (0, layout.width - 1):
        return "whole-register"
    touched = [(low, high) for low, high in layout.whole if low <= end and start <= high]
    if len(touched) != 1:
        return "several-fields" if touched else "no-field"
    low, high = touched[0]
    return "part-of-field" if low <= start and end <= high else "past-field"


@feature("several")
def misses(call: Call) -> Iterator[str]:
    """The fields that `startBit` and `endBit` nearly name, which a lax check may accept."""
    pair = getattr(call.step, "startBit", 0), getattr(call.step, "endBit", 0)
    width = layout_of(call.spec).width
    for field in call.spec.fields.values():
        for how, near in near_misses(field, width).items():
            if near == pair:
                yield f"{field.label}:{how}"


@feature()
def lone_ctrl_bit(call: Call) -> str:
    start = getattr(call.step, "startBit", None)
    return str(start) if start == getattr(call.step, "endBit", "") else ""


@feature()
def word_read(call: Call) -> str:
    """The first bit and the width of a range that GetCtrlSpr reads."""
    if not isinstance(call.step, st.GetCtrlSpr):
        return ""
    return f"{call.step.startBit}+{call.step.endBit - call.step.startBit + 1}"


@feature()
def code(call: Call) -> str:
    """The value that SetCtrlSpr writes if it fits the bits, or else how it is too large."""
    if not isinstance(call.step, st.SetCtrlSpr):
        return ""
    value = call.step.value
    width = call.step.endBit - call.step.startBit + 1
    if value < 0:
        return "negative"
    if value.bit_length() <= width:
        return str(value)
    return "past-32-bits" if value >> 32 else "past-8-bits" if value >> 8 else "next-bit"


@feature("several")
def overwrites(call: Call) -> Iterator[str]:
    """Each field that the call writes and that is read afterwards, with its earlier value."""
    for field in call.spec.fields.values():
        if field.mask & call.outcome.ctrl_written & call.effect.live:
            yield f"{field.label}:{(call.register_before & field.mask) >> field.bits[0]}"


@feature("several")
def shows(call: Call) -> Iterator[str]:
    """Each field that decides the call's result, with the kind of call that last wrote it."""
    fields = [call.spec.fields[key] for key, _ in call.outcome.ctrl]
    unsettled, earlier = sum({field.mask for field in fields}), call.previous
    while unsettled and earlier:
        if written := earlier.outcome.ctrl_written & unsettled:
            changed = earlier.outcome.register ^ earlier.register_before
            yield from (
                f"{f.label}:{earlier['kind']}" for f in fields if f.mask & written & changed
            )
            unsettled &= ~written
        if earlier is call.alike:  # so each write counts once, and long programs stay cheap
            break
        earlier = earlier.previous
