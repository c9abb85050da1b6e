"""Element-wise arithmetic, for the vector unit and for atomics."""

from collections.abc import Callable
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
FUNCTIONS: dict[str, Callable[..., NDArray[Any]]] = {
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

    def __post_init__(self) -> None:
        if self.function not in FUNCTIONS:
            raise NotImplementedError(f"the model has no arithmetic function {self.function!r}")

    def apply(self, *operands: Bits) -> Bits:
        if operands[0].size <= CHUNK:
            return self.finish(self.unsaturated(*operands))
        chunks = [slice(at, at + CHUNK) for at in range(0, operands[0].size, CHUNK)]
        return np.concatenate([self.apply(*(each[part] for each in operands)) for part in chunks])

    @np.errstate(all="ignore")
    def unsaturated(self, *operands: Bits) -> NDArray[Any]:
        """The exact integers, or the correctly rounded floats; bfloat16 ones are held in float."""
        function, dtype = FUNCTIONS[self.function], self.result_type
        if dtype == "bfloat16_t":
            exact = function(*map(widen_bfloat16, operands))
            return widen_bfloat16(_TO_BFLOAT16.apply(exact.view(np.uint32)))
        wide: type | None = np.int64 if is_integer(dtype) else None
        if dtype in ("int64_t", "uint64_t"):  # only under amended rules
            wide = object
        elif dtype == "uint32_t" and function is np.multiply:  # MAX × MAX does not fit int64
            wide = np.uint64
        values = [operand.view(NATIVE_DTYPE[dtype]) for operand in operands]
        result: NDArray[Any] = function(*values, dtype=wide)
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
            bits[np.isinf(result)] -= 1  # the code below that of Inf is MAX, with the same sign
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
            overflows = ((result < low) | (result > high)).any()
            return [*self.deciding, "arith.integer"] if overflows else ["arith.integer"]
        if np.isfinite(result).all():
            return ["arith.float"]
        saturation = ["arith.half-saturation"] if self.saturate else []
        return [*self.deciding, *saturation, "arith.float"]
