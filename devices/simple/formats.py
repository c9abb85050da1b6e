"""Element types, and the value of every code of the floats narrower than 32 bits."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

INTEGERS = {
    f"{name}{bits}_t": np.dtype(f"{name}{bits}")
    for name in ("int", "uint")
    for bits in (8, 16, 32, 64)
}
FLOAT8 = ("hifloat8_t", "fp8_e4m3fn_t", "fp8_e5m2_t", "fp8_e8m0_t")
# The magnitude of each code of the 4-bit floats, which have no Inf and no NaN.
FLOAT4 = {
    "fp4_e2m1_t": (0, 0.5, 1, 1.5, 2, 3, 4, 6),
    "fp4_e1m2_t": (0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75),
}
FOUR_BIT = ("int4b_t", *FLOAT4)
# How an array holds each type. Narrow floats and int4b_t are held as their codes.
STORAGE: dict[str, np.dtype[Any]] = {
    **INTEGERS,
    **dict.fromkeys((*FLOAT8, *FOUR_BIT, "bool"), np.dtype("uint8")),
    **dict.fromkeys(("half", "bfloat16_t"), np.dtype("uint16")),
    "float": np.dtype("float32"),
    "double": np.dtype("float64"),
}
# Exponent and fraction bits.
WIDTHS = {"half": (5, 10), "bfloat16_t": (8, 7), "fp8_e5m2_t": (5, 2), "fp8_e4m3fn_t": (4, 3)}
LEAST_NORMAL = {
    **{dtype: 2.0 ** (2 - 2 ** (bits - 1)) for dtype, (bits, _) in WIDTHS.items()},
    "float": 2.0**-126,
    "hifloat8_t": 2.0**-15,
}


def hifloat8_magnitude(code: int) -> float:
    if code == 0:
        return 0.0
    if code < 0x08:
        return 2.0 ** (code - 23)
    if code == 0x6F:
        return np.inf
    # A prefix code gives the widths of the two fields below it.
    prefixes = ((0x60, 4, 1), (0x40, 3, 2), (0x20, 2, 3), (0x10, 1, 3), (0x08, 0, 3))
    _, exponent_bits, fraction_bits = next(row for row in prefixes if code >= row[0])
    exponent = 0
    if exponent_bits:
        top = 1 << exponent_bits - 1
        stored = code >> fraction_bits
        exponent = (top + stored % top) * (-1 if stored & top else 1)
    return 2.0**exponent * (1 + code % (1 << fraction_bits) / (1 << fraction_bits))


@cache
def code_values(dtype: str) -> Array:
    """The value of each code, as float32, which holds them all exactly."""
    if dtype == "int4b_t":
        return np.array([*range(8), *range(-8, 0)], np.float32)
    if dtype in FLOAT4:
        return np.outer([1.0, -1.0], FLOAT4[dtype]).astype(np.float32).ravel()
    if dtype == "hifloat8_t":
        positive = np.array([hifloat8_magnitude(code) for code in range(0x80)])
        return np.concatenate([positive, [np.nan], -positive[1:]]).astype(np.float32)
    exponent_bits, fraction_bits = WIDTHS[dtype]
    one = 1 << fraction_bits
    exponent, fraction = np.divmod(np.arange(one << exponent_bits), one)
    bias = (1 << exponent_bits - 1) - 1
    significand = np.where(exponent > 0, one + fraction, fraction) / one
    positive = significand * 2.0 ** (np.maximum(exponent, 1) - bias)
    if dtype == "fp8_e4m3fn_t":
        positive[-1] = np.nan
    else:
        positive[-one:] = np.nan
        positive[-one] = np.inf
    return np.concatenate([positive, -positive]).astype(np.float32)


def to_float(elements: Array, dtype: str) -> Array:
    """Elements as float32: exact for all but integers wider than 16 bits."""
    if dtype == "float" or dtype in INTEGERS:
        return elements.astype(np.float32, copy=False)
    return code_values(dtype).take(elements)


def flush_subnormals(elements: Array, dtype: str) -> Array:
    """Turn each subnormal float, half or bfloat16_t into a zero of the same sign."""
    exponent_bits, fraction_bits = (8, 23) if dtype == "float" else WIDTHS[dtype]
    codes = elements.view(f"u{elements.itemsize}")
    exponents = codes >> fraction_bits & (1 << exponent_bits) - 1
    zeros = codes & 1 << exponent_bits + fraction_bits
    return np.where(exponents == 0, zeros, codes).view(elements.dtype)


def elements_of(operand: str | Array, dtype: str) -> Array:
    """An operand of a step, which is hex on the wire and an array in a sweep."""
    if isinstance(operand, str):
        return np.frombuffer(bytes.fromhex(operand), STORAGE[dtype])
    return operand.view(STORAGE[dtype])
