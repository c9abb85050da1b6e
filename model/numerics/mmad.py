"""The matrix product, where its result does not depend on the order of accumulation."""

from dataclasses import dataclass

import numpy as np

from ascert.model.numerics.formats import FLOATS, Bits, Mask, Values, decode
from ascert.spec.dtypes import DType

_FLOAT = FLOATS["float"]
OVERFLOW = 2.0**128  # from here on a product overflows in every round mode
OVERFLOW_RULES = {"saturate": "mmad.saturation", "keep": "mmad.overflow"}  # by saturation mode


@dataclass(frozen=True, slots=True)
class MatrixProduct:
    result_type: DType
    deciding: tuple[str, ...]

    def tolerates(self, operands: tuple[Bits, ...], expected: Bits, actual: Bits) -> Mask:
        wanted, got = decode(expected, self.result_type), decode(actual, self.result_type)
        both_zero: Mask = (wanted == 0) & (got == 0)
        return both_zero

    def rules(self, operands: tuple[Bits, ...]) -> list[str]:
        return [*self.deciding, "mmad.product"]


def exact_sums(a: Values, b: Values) -> Mask:
    """Where a sum's products are multiples of one normal unit, and few enough of it."""
    finite = np.outer(np.isfinite(a).all(axis=1), np.isfinite(b).all(axis=0))
    a, b = np.where(np.isfinite(a), a, 0), np.where(np.isfinite(b), b, 0)
    a_units, b_units = _lowest_bit(a), _lowest_bit(b)
    unit = np.minimum.reduce(a_units[:, :, None] * b_units, axis=1)
    total = np.abs(a) @ np.abs(b)
    fits = total < unit * 2.0 ** (_FLOAT.fraction_bits + 1)
    exact: Mask = finite & fits & (unit >= _FLOAT.least_normal) & (total <= _FLOAT.max)
    return exact


def overflows(a: Values, b: Values, a_type: DType, b_type: DType) -> Mask:
    """Where a result is one product of normal numbers or Inf, and too large for float."""
    if len(b) > 1:
        return np.zeros((len(a), b.shape[1]), bool)
    left, right = (
        np.where(np.abs(each) >= FLOATS[dtype].least_normal, np.abs(each), np.nan)
        for each, dtype in ((a, a_type), (b, b_type))
    )
    return left * right >= OVERFLOW


def _lowest_bit(values: Values) -> Values:
    """The value of each number's lowest set bit, and Inf for zero."""
    fraction, exponent = np.frexp(values)
    whole = np.ldexp(fraction, 53).astype(np.int64)
    return np.where(values == 0, np.inf, np.ldexp((whole & -whole).astype(float), exponent - 53))
