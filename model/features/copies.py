"""Features of a copy that moves data: its route, its fill, and how large its numbers are."""

from collections.abc import Iterator
from math import prod

from ascert.model.features.call import Call, feature
from ascert.model.features.shape import shape, style_of, transfer_of
from ascert.spec.dtypes import SIZE
from ascert.spec.paths import PATHS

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
# A loop that is unrolled or run in batches may go wrong at just one of these counts.
COUNTS = (*range(2, 65), 256, 512)
MIDDLE_SIZES = (7, 11, 19)  # past tiles of 4, 8 and 16, and with three bits set
WRAP_BITS = (8, 12, 16)
_FILLS: dict[tuple[str, ...], str] = {
    ("pad.value",): "value",
    ("l1.fill",): "value",
    ("pad.set-value",): "set-value",
    ("open.pad-value-or-first",): "set-value",
    ("pad.first-element",): "first-element",
}


@feature()
def style(call: Call) -> str:
    """The style of a copy. For any other call, its op."""
    return style_of(call.step)


@feature()
def atomics(call: Call) -> str:
    return "on" if transfer_of(call).combined else "off"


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
    """Which of its counts are zero, if a copy moves nothing."""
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
    """Whether all of the data that a copy writes is read back. Fill does not count."""
    transfer = transfer_of(call)
    data = transfer.destination.blocks * transfer.data_length
    return "whole" if call.effect.bytes_read.count(1) >= data else "part"


@feature()
def fill(call: Call) -> str:
    transfer = transfer_of(call)
    if transfer.destination.length == transfer.data_length:
        return "none"
    return _FILLS.get(transfer.fill_rules, "undefined")


@feature()
def side_padding(call: Call) -> str:
    left, right = (bool(getattr(call.step, name, 0)) for name in ("leftPadding", "rightPadding"))
    return (("none", "right"), ("left", "both"))[left][right]


@feature()
def at_end(call: Call) -> str:
    """Whether a copy reaches the last usable block of its buffer, which a bad check refuses."""
    transfer, amounts = transfer_of(call), call.spec.amounts
    assert transfer.source
    end = PATHS[call.step.type].sides(transfer.source, transfer.destination)[0].end
    usable = amounts[call.spec.rule_on(call.step.type, "memory.ub-usable")]
    return "yes" if end > usable - amounts["copy.block"] else "no"


@feature()
def padded(call: Call) -> str:
    return "no" if call["side-padding"] == "none" else "yes"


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
    """The products of its numbers that reach a power of two, although no factor does."""
    numbers = shape(call).numbers()
    for names in PRODUCTS:
        factors = [numbers[name] for name in names]
        bit = prod(factors).bit_length() - 1
        if bit in WRAP_BITS and (len(names) == 1 or (min(factors) > 1 and max(factors) < 1 << bit)):
            yield f"{'*'.join(names)}:{'' if prod(factors) == 1 << bit else 'past-'}2^{bit}"
