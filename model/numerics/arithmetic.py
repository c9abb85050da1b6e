"""Element-wise arithmetic, for the vector unit and for atomics."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.model.numerics.conversion import Conversion, fit_integer, same_but_for_nan
from ascert.model.numerics.formats import (
    BITS_DTYPE,
    FLOATS,
    NATIVE_DTYPE,
    Bits,
    Mask,
    decode,
    widen_bfloat16,
)
from ascert.spec.dtypes import SIZE, DType, integer_range, is_integer

CHUNK = 1 << 18
_TO_BFLOAT16 = Conversion("float", "bfloat16_t", "RINT")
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
        """The exact integers, or the correctly rounded floats; bfloat16 ones are held in float."""
        function = _FUNCTIONS[self.function]
        if self.result_type == "bfloat16_t":
            exact = function(widen_bfloat16(left), widen_bfloat16(right))
            return widen_bfloat16(_TO_BFLOAT16.apply(exact.view(np.uint32)))
        kind, wide = NATIVE_DTYPE[self.result_type], None
        if is_integer(self.result_type):
            wide = np.uint64 if kind.kind == "u" and self.function == "mul" else np.int64
        result: NDArray[Any] = function(left.view(kind), right.view(kind), dtype=wide)
        return result

    @np.errstate(all="ignore")
    def finish(self, result: NDArray[Any]) -> Bits:
        dtype = self.result_type
        if is_integer(dtype):
            return fit_integer(result, dtype, self.saturate)
        words = result.itemsize // SIZE[dtype]  # bfloat16 is the upper half of its float
        bits: Bits = result.view(BITS_DTYPE[dtype])[words - 1 :: words].copy()
        bits[np.isnan(result)] = 0 if self.saturate else FLOATS[dtype].nan_code
        if self.saturate:
            bits -= np.isinf(result)  # the code below that of Inf is MAX, with the same sign
        return bits

    def tolerates(self, operands: tuple[Bits, ...], expected: Bits, actual: Bits) -> Mask:
        dtype = self.result_type
        if is_integer(dtype):
            return np.zeros(actual.shape, bool)
        plain = self.unsaturated(*operands)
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
