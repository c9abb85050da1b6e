"""Element-wise arithmetic, for the vector unit and for atomics."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.model.conversion import fit_integer, same_but_for_nan
from ascert.model.formats import ARRAY_DTYPE, BITS_DTYPE, FLOATS, Bits, Mask, decode
from ascert.spec.dtypes import DType, integer_range, is_integer

CHUNK = 1 << 15
_FUNCTIONS = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "max": np.maximum,
    "min": np.minimum,
}


@dataclass(frozen=True, slots=True)
class Arithmetic:
    """Floats follow IEEE 754. Saturating, Inf then becomes ±MAX and NaN 0; integers clamp."""

    function: str
    result_type: DType
    saturate: bool = False
    deciding: tuple[str, ...] = ()

    def apply(self, left: Bits, right: Bits) -> Bits:
        if left.size <= CHUNK:
            return self.finish(self.unsaturated(left, right))
        starts = range(0, left.size, CHUNK)
        return np.concatenate(
            [self.apply(left[i : i + CHUNK], right[i : i + CHUNK]) for i in starts]
        )

    @np.errstate(all="ignore")
    def unsaturated(self, left: Bits, right: Bits) -> NDArray[Any]:
        """The exact integers, or the correctly rounded floats, as NumPy and ml_dtypes give them."""
        kind = ARRAY_DTYPE[self.result_type]
        wide = None
        if is_integer(self.result_type):
            wide = np.uint64 if kind.kind == "u" and self.function == "mul" else np.int64
        result: NDArray[Any] = _FUNCTIONS[self.function](
            left.view(kind), right.view(kind), dtype=wide
        )
        return result

    @np.errstate(all="ignore")
    def finish(self, result: NDArray[Any]) -> Bits:
        if is_integer(self.result_type):
            return fit_integer(result, self.result_type, self.saturate)
        bits: Bits = result.view(BITS_DTYPE[self.result_type]).copy()
        bits[np.isnan(result)] = 0 if self.saturate else FLOATS[self.result_type].nan_code
        if self.saturate:
            bits -= np.isinf(result)  # the code below that of Inf is MAX, with the same sign
        return bits

    def tolerates(self, operands: tuple[Bits, ...], expected: Bits, actual: Bits) -> Mask:
        dtype = self.result_type
        if is_integer(dtype):
            return np.zeros(actual.shape, bool)
        plain = decode(self.unsaturated(*operands).view(expected.dtype), dtype)
        return same_but_for_nan(plain, decode(expected, dtype), decode(actual, dtype))

    @np.errstate(all="ignore")
    def rules(self, operands: tuple[Bits, ...]) -> list[str]:
        result = self.unsaturated(*operands)
        if is_integer(self.result_type):
            low, high = integer_range(self.result_type)
            overflows = bool(((result < low) | (result > high)).any())
            return [*self.deciding * overflows, "arith.integer"]
        special = (*self.deciding, *["arith.half-saturation"] * self.saturate)
        return [*special * (not np.isfinite(result).all()), "arith.float"]
