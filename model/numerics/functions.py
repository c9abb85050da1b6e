"""What each elementwise function does to values, and on which operands a source vouches for it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ascert.model.numerics.arrays import FEW, Numbers, clip, within
from ascert.model.numerics.formats import (
    FLOATS,
    INFINITY_CODE,
    Bits,
    Floats,
    Mask,
    Values,
    magnitude_codes,
    widen,
)
from ascert.model.numerics.rounding import round_to
from ascert.spec.dtypes import DType

_EXP_RANGE = 700  # past this, the power is Inf or 0 in every format


class Function(NamedTuple):
    """`compute` takes `out`, as NumPy's functions do, unless it works in float64.

    `judged` is given a float type and the bits of the operands. Without it, all are judged.
    """

    compute: Callable[..., Numbers]
    rule: str = ""  # where the general rules of arithmetic do not say what it gives
    judged: Callable[..., Mask] | None = None
    in_float64: bool = False  # the type's own arithmetic would round it twice, or by platform
    any_zero: bool = False  # a zero result may have either sign


def _maximum(left: Numbers, right: Numbers, out: Numbers | None = None) -> Numbers:
    """NumPy's own leaves the choice between two zeros to the platform."""
    result: Numbers = np.maximum(left, right, out=out)
    if _has_float_zero(result):  # negative only if both are
        bits = _bits(result)
        bits &= _bits(left) & _bits(right) | ~_sign_bit(bits)
    return result


def _minimum(left: Numbers, right: Numbers, out: Numbers | None = None) -> Numbers:
    result: Numbers = np.minimum(left, right, out=out)
    if _has_float_zero(result):  # negative if either is
        bits = _bits(result)
        bits |= (_bits(left) | _bits(right)) & _sign_bit(bits)
    return result


def _has_float_zero(numbers: Numbers) -> bool:
    return numbers.dtype.kind == "f" and bool(np.count_nonzero(numbers == 0))


def _bits(values: Numbers) -> Numbers:
    return values.view(f"u{values.itemsize}")


def _sign_bit(bits: Numbers) -> Numbers:
    return np.array(1 << 8 * bits.itemsize - 1, bits.dtype)


def _relu(values: Numbers, out: Numbers | None = None) -> Numbers:
    if values.dtype.kind == "f":  # of -0 it is +0
        return np.abs(clip(values, 0, np.inf, out), out=out)
    return np.maximum(values, 0, out=out)


def _abs_sub(left: Numbers, right: Numbers, out: Numbers | None = None) -> Numbers:
    return np.abs(np.subtract(left, right, out=out), out=out)


def _exp(values: Floats) -> Values:
    """NumPy takes twenty times as long where float64 overflows or underflows."""
    if values.size <= FEW or within(values, -_EXP_RANGE, _EXP_RANGE):
        return np.exp(values.astype(np.float64))
    powers = np.exp(clip(values, -_EXP_RANGE, _EXP_RANGE).astype(np.float64))
    powers *= np.divide(values >= -_EXP_RANGE, values <= _EXP_RANGE, dtype=np.float32)  # 0, 1, Inf
    return powers


def _ln(values: Floats) -> Values:
    """NumPy takes ten times as long on a negative value. The root of one is NaN too."""
    if values.size <= FEW or within(values, 0, np.inf):
        return np.log(values.astype(np.float64))
    logarithms = np.log(np.abs(values).astype(np.float64))
    logarithms += np.sqrt(clip(values, -1, 0))
    return logarithms


def _fused(left: Floats, right: Floats, addend: Floats) -> Values:
    """Rounded to odd, so that rounding it again to a narrower type is rounding the exact sum."""
    left, right, addend = (each.astype(np.float64, copy=False) for each in (left, right, addend))
    product = left * right  # exact, as its factors have at most 24 bits
    total: Values = product + addend
    # Knuth's two-sum. The error is NaN if the total is not finite.
    from_addend = total - product
    product -= total - from_addend
    error = np.add(product, np.subtract(addend, from_addend, out=from_addend), out=product)
    error *= total  # for its sign: below zero, the total is too far from zero
    too_far, bits = error < 0, total.view(np.uint64)
    bits -= too_far
    bits |= too_far | (error > 0)
    return total


def _is_boundary(dtype: DType, bits: Bits) -> Mask:
    """±0, ±MAX, ±Inf or NaN: the inputs that the vendor tabulates."""
    magnitudes = magnitude_codes(bits, dtype)
    is_boundary: Mask = (magnitudes == 0) | (magnitudes >= INFINITY_CODE[dtype] - 1)
    return is_boundary


def _root_is_judged(dtype: DType, bits: Bits) -> Mask:
    judged: Mask = _is_boundary(dtype, bits) & (bits != INFINITY_CODE[dtype] - 1)
    return judged


def _quotient_is_judged(dtype: DType, left: Bits, right: Bits) -> Mask:
    is_max = [magnitude_codes(bits, dtype) == INFINITY_CODE[dtype] - 1 for bits in (left, right)]
    both_max: Mask = is_max[0] & is_max[1]
    return _is_boundary(dtype, left) & _is_boundary(dtype, right) & ~both_max


def _choice_is_judged(dtype: DType, left: Bits, right: Bits) -> Mask:
    judged: Mask = (left != 0) | (right != _sign_bit(right))  # but for +0 with -0
    if dtype == "bfloat16_t":
        for bits in (left, right):
            judged &= magnitude_codes(bits, dtype) <= INFINITY_CODE[dtype]
    return judged


def _fused_is_judged(dtype: DType, *operands: Bits) -> Mask:
    """A result below the least normal value may be flushed before rounding would lift it."""
    left, right, addend = (widen(bits, dtype) for bits in operands)
    form, total = FLOATS[dtype], _fused(left, right, addend)
    unjudged = np.isneginf(left) & np.isneginf(right)
    for values in (left, right, addend, total):
        unjudged |= (values != 0) & (np.abs(values) < form.least_normal)
    if dtype == "bfloat16_t":
        twice = round_to(round_to(total, FLOATS["float"], "RINT"), form, "RINT")
        once = round_to(total, form, "RINT")
        unjudged |= (once != twice) & (np.minimum(np.abs(once), np.abs(twice)) <= form.max)
    return ~unjudged


# `max` and `min` are the atomics'. The vector unit's are named as in IEEE 754, which they follow.
FUNCTIONS = {
    "add": Function(np.add),
    "sub": Function(np.subtract),
    "mul": Function(np.multiply),
    "max": Function(np.maximum),
    "min": Function(np.minimum),
    "maximum": Function(_maximum, "arith.max-min", _choice_is_judged),
    "minimum": Function(_minimum, "arith.max-min", _choice_is_judged),
    "abs": Function(np.abs, "arith.abs-neg"),
    "neg": Function(np.negative, "arith.abs-neg"),
    "relu": Function(_relu, "arith.relu"),
    "abs-sub": Function(_abs_sub, "arith.abs-sub"),
    "mul-add": Function(_fused, "arith.mul-add", _fused_is_judged, in_float64=True, any_zero=True),
    "div": Function(np.divide, "arith.div", _quotient_is_judged, any_zero=True),
    "exp": Function(_exp, "arith.exp", _is_boundary, in_float64=True),
    "ln": Function(_ln, "arith.ln", _root_is_judged, in_float64=True),
    "sqrt": Function(np.sqrt, "arith.sqrt", _root_is_judged),
}
CHOICES = ("max", "min", "maximum", "minimum", "relu")  # each result is an operand, or zero
SIGN_CHANGES = ("abs", "neg")
MODULAR = (
    "add",
    "sub",
    "mul",
    *SIGN_CHANGES,
)  # in an integer's own type, these wrap as they should
