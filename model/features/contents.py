"""Features of the bytes that a copy moves, fills in, or must leave alone."""

import math
from collections.abc import Iterator

from ascert.model.features.call import Call, feature
from ascert.model.numerics.formats import FLOATS, as_bits, decode
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType

SPARSE_PAGES = (1 << 12, 1 << 16)
PERIODS = (4, 8)  # bytes in a word of a bus
ZERO_BLOCKS = 17  # a run of zero blocks that overflows a 4-bit counter
FILLED_TYPES: tuple[DType, ...] = ("int8_t", "half", "bfloat16_t", "int32_t", "float")
# Fill values that a device may change if it treats them as numbers and not as bits.
SPECIAL_FILLS = ("zero", "sign-bit", "all-ones")


def special_fills(dtype: DType) -> dict[str, int]:
    width = 8 * SIZE[dtype]
    return dict(zip(SPECIAL_FILLS, (0, 1 << width - 1, (1 << width) - 1), strict=True))


def _last_write(call: Call, memory: str | None) -> st.Write | st.Fill | None:
    writes = (step for step, _ in reversed(call.writes) if isinstance(step, st.Write | st.Fill))
    return next((step for step in writes if step.mem == memory), None)


@feature()
def content(call: Call) -> str:
    """Whether the last back-door write to a copy's source repeated a single element."""
    transfer = call.outcome.transfer
    write = _last_write(call, transfer.source_memory if transfer else None)
    if isinstance(write, st.Fill):
        return "constant" if write.byte else "zeros"
    first = write.data[: 2 * SIZE[call.step.dtype]] if write else ""
    if not write or write.data == first or write.data != first * (len(write.data) // len(first)):
        return "varied"
    return "constant" if first.strip("0") else "zeros"


@feature("several")
def pattern(call: Call) -> Iterator[str]:
    """Patterns that a compressing bus could use, in the last back-door write to a copy's source."""
    transfer, unit = call.outcome.transfer, call.spec.amounts["copy.block"]
    write = _last_write(call, transfer.source_memory if transfer else None)
    if isinstance(write, st.Write) and len(data := write.data) > 2 * unit:
        period = next((x for x in (1, 2, *PERIODS) if data[2 * x :] == data[: -2 * x]), None)
        yield from [f"period-{period}"] if period in PERIODS else ()
        yield from ["zero-run"] if "00" * ZERO_BLOCKS * unit in data.strip("0") else ()


@feature("several")
def fill_value(call: Call) -> list[str]:
    if call["fill"] == "value":
        value = call.step.paddingValue
    elif call["fill"] == "set-value" and call.pad_value:
        value = call.pad_value.paddingValue
    else:
        return []
    return [name for name, code in special_fills(call.step.dtype).items() if value == code]


@feature()
def most_padding(call: Call) -> str:
    """Whether it pads each side by a whole block. The sum of the two overflows 6 bits."""
    least = min(getattr(call.step, name, 0) or 0 for name in ("leftPadding", "rightPadding"))
    return "yes" if least * SIZE[call.step.dtype] == call.spec.amounts["copy.block"] else "no"


@feature("several")
def beside(call: Call) -> Iterator[str]:
    """An Inf or NaN just after the copy's first block, which a read-modify-write must keep."""
    if not (transfer := call.outcome.transfer):
        return
    write, dtype = _last_write(call, transfer.memory), call.step.dtype
    is_ragged = transfer.destination.length % call.spec.amounts["copy.block"]
    if not is_ragged or not isinstance(write, st.Write) or dtype not in FLOATS:
        return
    at = 2 * (transfer.destination.addr + transfer.destination.length - write.addr)
    element = write.data[at : at + 2 * SIZE[dtype]]
    if at >= 0 and len(element) == 2 * SIZE[dtype]:
        value = float(decode(as_bits(bytes.fromhex(element), dtype), dtype)[0])
        if not math.isfinite(value):
            yield str(value)
