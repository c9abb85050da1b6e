"""Whole numbers into an integer type: clamped to its range, or else wrapped round."""

from functools import cache
from typing import Any

import numpy as np

from ascert.model.numerics.arrays import Numbers, clip
from ascert.model.numerics.formats import NATIVE_DTYPE, Bits, Floats
from ascert.spec.dtypes import DType, integer_range


def fit_integers(whole: Numbers, dtype: DType, saturate: bool, out: Bits) -> None:
    """From one of NumPy's integer types, or from Python's."""
    if saturate:
        whole = clip(whole, *_common_range(dtype, whole.dtype))
    out[...] = whole % 2**64 if whole.dtype.hasobject else whole


def fit_floats(whole: Floats, dtype: DType, saturate: bool, out: Bits) -> None:
    """NaN gives 0 and Inf the end of the range. Platforms differ in casting what does not fit."""
    low, high = integer_range(dtype)
    if saturate:
        kind = whole.dtype.type
        top = np.nextafter(kind(high + 1), kind(0))
        kept = clip(whole, low, top)
    else:
        modulus = float(high - low + 1)
        kept = whole * (1 / modulus)
        kept -= np.rint(kept)
        kept[kept == 0.5] = -0.5
        kept *= modulus
    is_special = np.isnan(kept)
    if has_special := np.count_nonzero(is_special):
        kept[is_special] = 0
    (out if saturate and not low else as_signed(out))[...] = kept
    if saturate and float(top) < high:
        out |= (whole > top) * out.dtype.type(high)
    elif has_special and not saturate:
        out[whole == np.inf], out[whole == -np.inf] = high, -low


def as_integers(bits: Bits, dtype: DType) -> Numbers:
    if dtype == "int4b_t":
        return (bits * np.uint8(16)).view(np.int8) >> np.int8(4)  # which extends the sign
    return bits.view(NATIVE_DTYPE[dtype])


def as_signed(bits: Bits) -> Numbers:
    return bits.view(f"i{bits.itemsize}")


@cache
def _common_range(dtype: DType, kind: np.dtype[Any]) -> tuple[int, int]:
    low, high = integer_range(dtype)
    if kind.kind not in "iu":
        return low, high
    return max(low, np.iinfo(kind).min), min(high, np.iinfo(kind).max)
