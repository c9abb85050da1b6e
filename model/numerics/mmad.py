"""The matrix product, where its result does not depend on the order of accumulation."""

from dataclasses import dataclass

import numpy as np

from ascert.model.numerics.formats import FLOATS, Bits, Mask, Values, decode
from ascert.spec.dtypes import DType

_FLOAT = FLOATS["float"]
_LEAST_NORMAL = 2.0 ** (_FLOAT.least_exponent + _FLOAT.fraction_bits)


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


def is_exact_in_any_order(a: Values, b: Values) -> bool:
    """True if each sum's products are multiples of one normal unit, and few enough of it."""
    if not (np.isfinite(a).all() and np.isfinite(b).all()):
        return False
    a_units, b_units = _lowest_bit(a), _lowest_bit(b)
    unit = np.minimum.reduce(a_units[:, :, None] * b_units, axis=1)
    total = np.abs(a) @ np.abs(b)
    fits = total < unit * 2.0 ** (_FLOAT.fraction_bits + 1)
    return bool((fits & (unit >= _LEAST_NORMAL) & (total <= _FLOAT.max)).all())


def _lowest_bit(values: Values) -> Values:
    """The value of each number's lowest set bit, and Inf for zero."""
    fraction, exponent = np.frexp(values)
    whole = np.ldexp(fraction, 53).astype(np.int64)
    return np.where(values == 0, np.inf, np.ldexp((whole & -whole).astype(float), exponent - 53))
