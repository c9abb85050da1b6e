"""Rounding to narrow floats, to float and to integers. Nothing here looks at CTRL.

A narrow format is a sorted list of magnitudes, with one more past MAX that stands for overflow.
The bits of a float32 sort as its magnitude does, so rounding is a search among the first
bit patterns that round to each magnitude.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from .formats import INTEGERS, STORAGE, Array, code_values

INFINITY, SIGN = 0x7F800000, 0x80000000
POWERS_PAST_24_BITS = np.uint64(1) << np.arange(24, 64, dtype=np.uint64)
TO_WHOLE = {"RINT": np.rint, "FLOOR": np.floor, "CEIL": np.ceil, "TRUNC": np.trunc}


class Specials(NamedTuple):
    past_max: float
    infinity: int
    nan: int


SPECIALS = {
    "half": Specials(65536.0, 0x7C00, 0x7FFF),
    "bfloat16_t": Specials(2.0**128, 0x7F80, 0x7FFF),
    "fp8_e5m2_t": Specials(65536.0, 0x7C, 0x7F),
    "fp8_e4m3fn_t": Specials(480.0, 0x7F, 0x7F),  # It has no Inf: overflow gives NaN.
    "hifloat8_t": Specials(49152.0, 0x6F, 0x80),
    "fp4_e2m1_t": Specials(8.0, 7, 0),  # These two always saturate.
    "fp4_e1m2_t": Specials(2.0, 7, 0),
}


@cache
def magnitudes(dtype: str) -> tuple[Array, Array]:
    """The magnitudes from zero up, and the codes of all but the last."""
    values = code_values(dtype)
    finite = np.flatnonzero(np.isfinite(values[: len(values) // 2]))
    codes = finite[np.argsort(values[finite])]
    return np.append(values[codes].astype(np.float64), SPECIALS[dtype].past_max), codes


@cache
def thresholds(dtype: str, mode: str, ieee_overflow: bool) -> Array:
    """The float32 bits at which the result changes: each magnitude, then NaN; for + and -."""
    grid, codes = magnitudes(dtype)
    lo, mid, hi = (
        values.astype(np.float32).view(np.uint32).astype(np.int64)
        for values in (grid[:-1], (grid[:-1] + grid[1:]) / 2, grid[1:])
    )
    even = codes % 2 == 0
    away, toward_zero, to_odd = lo + 1, hi, np.where(even, lo + 1, hi)
    if ieee_overflow:
        toward_zero[-1] = to_odd[-1] = INFINITY
    positive, negative = {
        "RINT": (mid + even, mid + even),
        "ROUND": (mid, mid),
        "FLOOR": (toward_zero, away),
        "CEIL": (away, toward_zero),
        "TRUNC": (toward_zero, toward_zero),
        "ODD": (to_odd, to_odd),
    }[mode]
    nan = INFINITY + 1
    return np.concatenate([positive, [nan, SIGN], SIGN + negative, [SIGN + nan]]).astype(np.uint32)


@cache
def outcomes(dtype: str, saturate: bool, keep_nan: bool) -> Array:
    """The code for each stretch between thresholds. -0 keeps its sign, but in hifloat8."""
    codes, specials = magnitudes(dtype)[1], SPECIALS[dtype]
    positive = np.append(codes, codes[-1] if saturate else specials.infinity)
    negative = positive + len(code_values(dtype)) // 2
    if dtype == "hifloat8_t":
        negative[0] = 0
    nan = [specials.nan if keep_nan else 0]
    return np.concatenate([positive, nan, negative, nan]).astype(STORAGE[dtype])


def to_narrow(
    values: Array, dtype: str, mode: str, saturate: bool, keep_nan: bool, ieee: bool = False
) -> Array:
    """Round float32 values. Saturating turns overflow and Inf into ±MAX."""
    stretch = thresholds(dtype, mode, ieee).searchsorted(values.view(np.uint32), "right")
    return outcomes(dtype, saturate, keep_nan).take(stretch)


def hybrid_choice(values: Array, low_bits: Array, width: int, exact_moves_up: bool) -> Array:
    """Move each value to the hifloat8 neighbour that HYBRID picks, where that differs from ROUND.

    It goes up when its place between the neighbours, on a scale of 2^width, reaches `low_bits`.
    """
    grid = magnitudes("hifloat8_t")[0]
    size = np.abs(values).astype(np.float64)
    below = np.minimum(grid.searchsorted(size, "right"), len(grid) - 1) - 1
    lo, hi = grid[below], grid[below + 1]
    up = (size - lo) / (hi - lo) * 2**width >= low_bits
    if not exact_moves_up:
        up &= size > lo
    applies = ((size >= 2.0**-23) & (size < 2.0**-3)) | ((size >= 16) & (size < grid[-1]))
    return np.where(applies, np.copysign(np.where(up, hi, lo), values), values).astype(np.float32)


def rounded_to_odd(nearest: Array, error: Array) -> Array:
    """Move an inexact even result one step toward the exact value, `nearest + error`.

    It can then be rounded again to a narrower format, as if the first rounding had not been.
    """
    even = nearest.view(f"u{nearest.itemsize}") % 2 == 0
    beside = np.nextafter(nearest, np.copysign(np.inf, error).astype(nearest.dtype))
    return np.where(even & np.isfinite(error) & (error != 0), beside, nearest)


def integer_to_float(integers: Array, mode: str) -> Array:
    """Round signed integers to 24 significant bits. A detour through double would round twice."""
    negative = integers < 0
    size = np.abs(integers.astype(np.int64)).view(np.uint64)
    unit = np.uint64(1) << POWERS_PAST_24_BITS.searchsorted(size, "right").astype(np.uint64)
    kept, lost = np.divmod(size, unit)
    if mode == "RINT":
        kept += 2 * lost + kept % 2 > unit
    elif mode == "ROUND":
        kept += 2 * lost >= unit
    elif mode != "TRUNC":
        kept += (lost > 0) & (negative == (mode == "FLOOR"))
    result: Array = np.copysign(kept * unit, integers).astype(np.float32)
    return result


def float_to_integer(values: Array, dtype: str, mode: str, saturate: bool) -> Array:
    """NaN gives 0 and ±Inf the type's ends. Other values out of range clamp, or lose high bits."""
    exact = values.astype(np.float64)
    if mode == "ROUND":
        exact, mode = exact + np.copysign(0.5, exact), "TRUNC"
    whole = TO_WHOLE[mode](exact)
    turns = np.modf(whole / 2.0**64)[0]
    low_bits = (np.fmax(np.abs(turns), 0) * 2.0**64).astype(np.uint64)  # fmax drops NaN.
    result: Array = np.where(whole < 0, -low_bits, low_bits).astype(INTEGERS[dtype])
    least, most = limits(dtype)
    result[whole >= (float(most + 1) if saturate else np.inf)] = most
    result[whole <= (float(least) if saturate else -np.inf)] = least
    return result


@cache
def limits(dtype: str) -> tuple[int, int]:
    info = np.iinfo(INTEGERS[dtype])
    return info.min, info.max


def fit_integer(integers: Array, dtype: str, saturate: bool) -> Array:
    """Clamp 64-bit integers to the type's range, or keep their low bits."""
    if saturate:
        least, most = limits(dtype)
        integers = np.minimum(np.maximum(integers, least), most)
    return integers.astype(INTEGERS[dtype])
