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
from ascert.model.numerics.functions import FUNCTIONS
from ascert.model.numerics.rounding import round_to
from ascert.spec.dtypes import SIZE, DType, integer_range, is_integer

CHUNK = 1 << 18
_TO_BFLOAT16 = Conversion("float", "bfloat16_t", "RINT")


def arithmetic_rule(function: str, dtype: DType) -> str:
    """The rule that gives the result before saturation."""
    return FUNCTIONS[function].rule or ("arith.integer" if is_integer(dtype) else "arith.float")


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
        if function.in_float64:
            exact = function.compute(*(decode(bits, dtype) for bits in operands))
            rounded = round_to(exact, FLOATS[dtype], "RINT")
            return rounded.astype(NATIVE_DTYPE.get(dtype, NATIVE_DTYPE["float"]))
        if dtype == "bfloat16_t":
            exact = function.compute(*map(widen_bfloat16, operands))
            return widen_bfloat16(_TO_BFLOAT16.apply(exact.view(np.uint32)))
        first, *others = (operand.view(NATIVE_DTYPE[dtype]) for operand in operands)
        if dtype in ("int64_t", "uint64_t"):  # only under amended rules
            return function.compute(*(each.astype(object) for each in (first, *others)))
        if is_integer(dtype):  # MAX × MAX of uint32_t does not fit int64
            is_long = (dtype, self.function) == ("uint32_t", "mul")
            first = first.astype(np.uint64 if is_long else np.int64)
        return function.compute(first, *others)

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
        wanted, got = decode(expected, dtype), decode(actual, dtype)
        tolerated = same_but_for_nan(self.unsaturated(*operands), wanted, got)
        if FUNCTIONS[self.function].any_zero:
            tolerated |= wanted == got
        return tolerated | ~self.judged(operands)

    @np.errstate(all="ignore")
    def judged(self, operands: tuple[Bits, ...]) -> Mask:
        """The elements whose result a source gives. Any value is right for the others."""
        is_judged, dtype = FUNCTIONS[self.function].judged, self.result_type
        if is_judged is None or is_integer(dtype):
            return np.ones(operands[0].shape, bool)
        return is_judged(dtype, *(decode(bits, dtype) for bits in operands))

    @np.errstate(all="ignore")
    def rules(self, operands: tuple[Bits, ...]) -> list[str]:
        rule = arithmetic_rule(self.function, self.result_type)
        result = self.unsaturated(*operands)[self.judged(operands)]
        if operands[0].size and not result.size:
            return []
        if is_integer(self.result_type):
            low, high = integer_range(self.result_type)
            overflows = ((result < low) | (result > high)).any()
            return [*self.deciding, rule] if overflows else [rule]
        if np.isfinite(result).all():
            return [rule]
        saturation = ["arith.half-saturation"] if self.saturate else []
        return [*self.deciding, *saturation, rule]
