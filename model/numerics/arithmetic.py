"""Element-wise arithmetic, for the vector unit and for atomics."""

from dataclasses import dataclass
from functools import cache
from math import isnan

import numpy as np

from ascert.model.numerics.arrays import FEW, Numbers, greatest, in_chunks, within
from ascert.model.numerics.conversion import Conversion, same_but_for_nan, saturated
from ascert.model.numerics.environment import check_float_modes
from ascert.model.numerics.formats import (
    BITS_DTYPE,
    FLOATS,
    INFINITY_CODE,
    NATIVE_DTYPE,
    Bits,
    Mask,
    decode,
    encode,
    magnitude_codes,
    put_nan,
    widen,
)
from ascert.model.numerics.functions import CHOICES, FUNCTIONS, MODULAR, SIGN_CHANGES
from ascert.model.numerics.integers import fit_integers
from ascert.model.numerics.rounding import round_to
from ascert.model.numerics.tables import through_table
from ascert.spec.dtypes import SIZE, DType, integer_range, is_integer

# Even in half: a change of sign is quick, and the atomics' choice of zero must not vary with size.
_LEFT_TO_NUMPY = (*SIGN_CHANGES, "max", "min")
_WIDER = {size: (np.dtype(f"i{2 * size}"), np.dtype(f"u{2 * size}")) for size in (1, 2, 4)}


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
        check_float_modes()
        name, dtype = self.function, self.result_type
        if is_integer(dtype) and (name in CHOICES or (name in MODULAR and not self.saturate)):
            return FUNCTIONS[name].compute(*self._typed(operands)).view(BITS_DTYPE[dtype])
        if dtype == "half" and len(operands) == 1 and name not in SIGN_CHANGES:
            return through_table(self, operands[0])
        return in_chunks(self.fill, operands, BITS_DTYPE[dtype])

    def fill(self, *operands: Bits, out: Bits) -> None:
        dtype = self.result_type
        if is_integer(dtype):
            fit_integers(self._in_wider_type(operands), dtype, self.saturate, out)
        elif self._is_numpys_own(out.size):
            result = out.view(NATIVE_DTYPE[dtype])
            FUNCTIONS[self.function].compute(*self._typed(operands), out=result)
            self._mend(out)
        else:
            wide, rounding = self._in_wider_type(operands), _rounding(dtype, self.saturate)
            if wide.itemsize == SIZE["float"]:  # for which it may have a table
                out[...] = rounding.apply(wide.view(np.uint32))
            else:
                rounding.to_float(wide, out)

    @np.errstate(all="ignore")
    def unsaturated(self, *operands: Bits) -> Numbers:
        """The exact integers, or the correctly rounded floats; bfloat16 ones are held in float."""
        dtype = self.result_type
        if self._is_numpys_own(operands[0].size):
            return FUNCTIONS[self.function].compute(*self._typed(operands))
        if is_integer(dtype):
            return self._in_wider_type(operands)
        rounded = round_to(self._in_wider_type(operands), FLOATS[dtype], "RINT")
        return rounded.astype(NATIVE_DTYPE.get(dtype, NATIVE_DTYPE["float"]))

    def finish(self, result: Numbers) -> Bits:
        """The bits for what `unsaturated` gave."""
        dtype = self.result_type
        bits = np.empty(result.size, BITS_DTYPE[dtype])
        if is_integer(dtype):
            fit_integers(result, dtype, self.saturate, bits)
        elif dtype not in NATIVE_DTYPE:
            return encode(saturated(result, dtype) if self.saturate else result, dtype)
        elif result.size:
            bits.view(result.dtype)[...] = result
            self._mend(bits)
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

    def judged(self, operands: tuple[Bits, ...]) -> Mask:
        """The elements whose result a source gives. Any value is right for the others."""
        is_judged, dtype = FUNCTIONS[self.function].judged, self.result_type
        if is_judged is None or is_integer(dtype):
            return np.ones(operands[0].shape, bool)

        def fill(*parts: Bits, out: Mask) -> None:
            out[...] = is_judged(dtype, *parts)

        return in_chunks(fill, operands, bool)

    def rules(self, operands: tuple[Bits, ...]) -> list[str]:
        rule = arithmetic_rule(self.function, self.result_type)
        result = self.unsaturated(*operands)
        if is_integer(self.result_type):
            fits = not result.size or within(result, *integer_range(self.result_type))
            return [rule] if fits else [*self.deciding, rule]
        if FUNCTIONS[self.function].judged:
            result = result[self.judged(operands)]
        if operands[0].size and not result.size:
            return []
        if np.count_nonzero(np.isfinite(result)) == result.size:
            return [rule]
        saturation = ["arith.half-saturation"] if self.saturate else []
        return [*self.deciding, *saturation, rule]

    def _typed(self, operands: tuple[Bits, ...]) -> list[Numbers]:
        kind = NATIVE_DTYPE[self.result_type]
        return [bits.view(kind) for bits in operands]

    def _is_numpys_own(self, size: int) -> bool:
        """Whether NumPy's arithmetic in this float type is right, and the quickest way."""
        if self.result_type == "half":  # which NumPy emulates, an element at a time
            is_quick = size <= FEW or self.function in _LEFT_TO_NUMPY
        else:
            is_quick = self.result_type == "float"
        return is_quick and not FUNCTIONS[self.function].in_float64

    def _in_wider_type(self, operands: tuple[Bits, ...]) -> Numbers:
        """Exact integers, or floats so precise that rounding them again does no harm."""
        function, dtype = FUNCTIONS[self.function], self.result_type
        if not is_integer(dtype):
            return function.compute(*[widen(bits, dtype) for bits in operands])
        if SIZE[dtype] == 8:  # only under amended rules
            return function.compute(*(each.astype(object) for each in self._typed(operands)))
        first, *others = self._typed(operands)
        is_unsigned = self.function == "mul" and dtype.startswith("u")
        return function.compute(first.astype(_WIDER[SIZE[dtype]][is_unsigned]), *others)

    def _mend(self, bits: Bits) -> None:
        """NumPy's results get the vendor's NaN, or are saturated."""
        dtype = self.result_type
        if dtype == "float" and not self.saturate:  # the common case, in fewer passes
            if isnan(greatest(values := bits.view(np.float32))):
                put_nan(bits, np.isnan(values), dtype)
            return
        infinity, magnitudes = INFINITY_CODE[dtype], magnitude_codes(bits, dtype)
        if greatest(magnitudes) < infinity:
            return
        if self.saturate:
            bits *= magnitudes <= infinity
            bits -= magnitudes == infinity  # the code below that of Inf is MAX, with the same sign
        else:
            put_nan(bits, magnitudes > infinity, dtype)


@cache
def _rounding(dtype: DType, saturate: bool) -> Conversion:
    return Conversion("float", dtype, "RINT", saturate)
