"""What each elementwise function does to values, and on which operands a source vouches for it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascert.model.numerics.formats import FLOATS, Mask, Values
from ascert.model.numerics.rounding import round_to
from ascert.spec.dtypes import DType

Numbers = NDArray[Any]


class Function(NamedTuple):
    """`judged` is given a float type and the values of the operands. Without it, all are judged."""

    compute: Callable[..., Numbers]
    rule: str = ""  # where the general rules of arithmetic do not say what it gives
    judged: Callable[..., Mask] | None = None
    in_float64: bool = False  # the type's own arithmetic would round it twice, or by platform
    any_zero: bool = False  # a zero result may have either sign


def _maximum(left: Numbers, right: Numbers) -> Numbers:
    """NumPy's own leaves the choice between two zeros to the platform."""
    return np.where((left == 0) & (right == 0), left + right, np.maximum(left, right))


def _minimum(left: Numbers, right: Numbers) -> Numbers:
    return np.where((left == 0) & (right == 0), -(-left - right), np.minimum(left, right))


def _fused(left: Values, right: Values, addend: Values) -> Values:
    """Rounded to odd, so that rounding it again to a narrower type is rounding the exact sum."""
    product = left * right  # exact, as its factors have at most 24 bits
    total = product + addend
    from_addend = total - product
    error = (product - (total - from_addend)) + (addend - from_addend)  # Knuth's two-sum
    moves = np.isfinite(total) & (error != 0) & (total.view(np.uint64) & 1 == 0)
    return np.where(moves, np.nextafter(total, np.copysign(np.inf, error)), total)


def _is_boundary(dtype: DType, values: Values) -> Mask:
    """±0, ±MAX, ±Inf or NaN: the inputs that the vendor tabulates."""
    is_between: Mask = (values != 0) & (np.abs(values) < FLOATS[dtype].max)
    return ~is_between


def _root_is_judged(dtype: DType, values: Values) -> Mask:
    judged: Mask = _is_boundary(dtype, values) & (values != FLOATS[dtype].max)
    return judged


def _quotient_is_judged(dtype: DType, left: Values, right: Values) -> Mask:
    both_max: Mask = (np.abs(left) == FLOATS[dtype].max) & (np.abs(right) == FLOATS[dtype].max)
    return _is_boundary(dtype, left) & _is_boundary(dtype, right) & ~both_max


def _choice_is_judged(dtype: DType, left: Values, right: Values) -> Mask:
    unjudged: Mask = (left == 0) & (right == 0) & ~np.signbit(left) & np.signbit(right)
    if dtype == "bfloat16_t":
        unjudged |= np.isnan(left) | np.isnan(right)
    return ~unjudged


def _fused_is_judged(dtype: DType, left: Values, right: Values, addend: Values) -> Mask:
    """A result below the least normal value may be flushed before rounding would lift it."""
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
    "relu": Function(lambda values: np.where(values <= 0, 0, values), "arith.relu"),
    "abs-sub": Function(lambda left, right: np.abs(left - right), "arith.abs-sub"),
    "mul-add": Function(_fused, "arith.mul-add", _fused_is_judged, in_float64=True, any_zero=True),
    "div": Function(np.divide, "arith.div", _quotient_is_judged, any_zero=True),
    "exp": Function(np.exp, "arith.exp", _is_boundary, in_float64=True),
    "ln": Function(np.log, "arith.ln", _root_is_judged, in_float64=True),
    "sqrt": Function(np.sqrt, "arith.sqrt", _root_is_judged),
}
