"""Number formats as data, and exact conversion between their codes and float64."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.spec.dtypes import ARRAY_TYPE, CORE_DTYPES, SIZE, DType, bit_width, is_integer

Bits = NDArray[np.unsignedinteger[Any]]
Values = NDArray[np.float64]
Mask = NDArray[np.bool_]

# The types that NumPy itself has. ml_dtypes 0.7 takes longer to import than a smoke run to finish,
# so it is loaded only where users pass or get arrays.
NATIVE_DTYPE = {
    d: np.dtype(ARRAY_TYPE[d])
    for d in CORE_DTYPES
    if is_integer(d) or d in ("half", "float", "double")
}
BITS_DTYPE = {dtype: np.dtype(f"u{size}") for dtype, size in SIZE.items()}
_EXPONENTS, _TOP_EXPONENT = 1075, 1023  # beyond the range of float64, and its last


@dataclass(frozen=True)
class FloatFormat:
    """`tiers` gives the fraction bits while |exponent| is at most each bound, in rising order."""

    tiers: tuple[tuple[int, int], ...]
    least_exponent: int  # of the smallest positive value
    max: float
    nan_code: int  # what a conversion makes of NaN
    has_infinity: bool = True
    has_nan: bool = True

    @property
    def fraction_bits(self) -> int:
        return self.tiers[0][1]

    @property
    def least_normal(self) -> float:
        return 2.0 ** max(self.least_exponent + self.fraction_bits, -self.tiers[-1][0])

    @cached_property
    def _spacings(self) -> Values:
        def spacing(exponent: int) -> float:
            bits = next((bits for bound, bits in self.tiers if abs(exponent) <= bound), 0)
            return 2.0 ** max(min(exponent, _TOP_EXPONENT) - bits, self.least_exponent)

        # Indexed by frexp's exponent, which is one more; negative ones wrap round to the end.
        indices = [*range(_EXPONENTS), *range(-_EXPONENTS, 0)]
        return np.array([spacing(index - 1) for index in indices])

    def spacing(self, values: Values) -> Values:
        """The distance between the format's values around each one, with no upper limit."""
        spacings: Values = self._spacings[np.frexp(values)[1]]
        return spacings


FLOATS: dict[DType, FloatFormat] = {
    "float": FloatFormat(((_EXPONENTS, 23),), -149, (2 - 2**-23) * 2.0**127, 0x7FFFFFFF),
    "half": FloatFormat(((_EXPONENTS, 10),), -24, 65504, 0x7FFF),
    "bfloat16_t": FloatFormat(((_EXPONENTS, 7),), -133, (2 - 2**-7) * 2.0**127, 0x7FFF),
    "fp8_e5m2_t": FloatFormat(((_EXPONENTS, 2),), -16, 57344, 0x7F),
    "fp8_e4m3fn_t": FloatFormat(((_EXPONENTS, 3),), -9, 448, 0x7F, has_infinity=False),
    "hifloat8_t": FloatFormat(((3, 3), (7, 2), (15, 1)), -22, 32768, 0x80),
    "fp4_e2m1_t": FloatFormat(((_EXPONENTS, 1),), -1, 6, 0, has_infinity=False, has_nan=False),
    "fp4_e1m2_t": FloatFormat(((_EXPONENTS, 2),), -2, 1.75, 0, has_infinity=False, has_nan=False),
}


def has_nan(dtype: DType) -> bool:
    return dtype in FLOATS and FLOATS[dtype].has_nan


def as_bits(data: bytes, dtype: DType) -> Bits:
    return np.frombuffer(data, BITS_DTYPE[dtype])


@np.errstate(invalid="ignore")
def decode(bits: Bits, dtype: DType) -> Values:
    """Exact, except that int64 values past 2^53 round to odd, which keeps later rounding right."""
    if dtype == "bfloat16_t":
        return widen_bfloat16(bits).astype(np.float64)
    if dtype not in NATIVE_DTYPE:
        return _byte_values(dtype).take(bits, mode="wrap")  # which passes over a high nibble
    typed = bits.view(NATIVE_DTYPE[dtype])
    if dtype == "int64_t":
        sticky = (typed & ~0x7FF) | ((typed & 0x7FF) != 0) * 0x800
        typed = np.where((typed >= 1 << 53) | (typed <= -(1 << 53)), sticky, typed)
    return typed.astype(np.float64)


@np.errstate(invalid="ignore")
def encode(values: Values, dtype: DType) -> Bits:
    """The codes of values that the float format holds exactly. NaN gets the vendor's constant."""
    bits: Bits
    if dtype == "bfloat16_t":
        bits = values.astype(np.float32).view(np.uint16)[1::2].copy()
    elif dtype in NATIVE_DTYPE:
        bits = values.astype(NATIVE_DTYPE[dtype]).view(BITS_DTYPE[dtype])
    else:
        bits = _byte_codes(dtype).take(_leading_bits(values))
    bits[np.isnan(values)] = FLOATS[dtype].nan_code
    return bits


def flush_subnormals(bits: Bits, dtype: DType) -> Bits:
    """Each subnormal becomes the zero of its sign."""
    sign = bits & bits.dtype.type(1 << (8 * SIZE[dtype] - 1))
    return np.where((bits ^ sign) < (1 << FLOATS[dtype].fraction_bits), sign, bits)


def widen_bfloat16(bits: Bits) -> NDArray[np.float32]:
    return np.left_shift(bits, 16, dtype=np.uint32).view(np.float32)


def show_number(bits: Bits, dtype: DType) -> str:
    """One element as its bits and its value."""
    code = int(bits[0])
    if is_integer(dtype) and dtype in NATIVE_DTYPE:
        value = str(bits.view(NATIVE_DTYPE[dtype])[0])
    else:
        value = f"{decode(bits, dtype)[0]:.9g}".replace("nan", "NaN").replace("inf", "Inf")
    return f"0x{code:0{2 * bits.itemsize}X} ({value})"


@cache
def _byte_values(dtype: DType) -> Values:
    """The value of each code of a format of at most 8 bits."""
    if dtype == "fp8_e8m0_t":
        return np.append(2.0 ** np.arange(-127, 128), np.nan)
    if dtype == "int4b_t":
        return np.roll(np.arange(-8.0, 8.0), 8)
    form = FLOATS[dtype]
    magnitudes = _hifloat8_magnitudes() if dtype == "hifloat8_t" else _ieee_magnitudes(form)
    positive = np.array(magnitudes[: 1 << bit_width(dtype) - 1])
    beyond = np.flatnonzero(positive > form.max)
    positive[beyond] = np.nan
    if form.has_infinity:
        positive[beyond[0]] = np.inf
    values = np.append(positive, -positive)
    if form.has_nan:
        values[form.nan_code] = np.nan
    return values


def _ieee_magnitudes(form: FloatFormat) -> list[float]:
    steps = 1 << form.fraction_bits
    # In units of the least value: subnormals count up from 0, and each binade doubles the last.
    normals = [(steps + code % steps) << (code // steps - 1) for code in range(steps, 128)]
    return [units * 2.0**form.least_exponent for units in (*range(steps), *normals)]


def _hifloat8_magnitudes() -> list[float]:
    magnitudes = [0.0] + [2.0 ** (code - 23) for code in range(1, 8)]
    for exponent_bits, fraction_bits in ((0, 3), (1, 3), (2, 3), (3, 2), (4, 1)):
        half = 1 << exponent_bits >> 1  # the field's top bit is the exponent's sign
        sizes, steps = range(half, 2 * half), 1 << fraction_bits
        for exponent in [*sizes, *(-size for size in sizes)] or [0]:
            magnitudes += [2.0**exponent * (1 + step / steps) for step in range(steps)]
    return magnitudes


def _leading_bits(values: Values) -> NDArray[np.intp]:
    """Sign, exponent and the four top bits of the fraction: all that an 8-bit format uses."""
    return (values.view(np.uint64) >> np.uint64(48)).view(np.intp)


@cache
def _byte_codes(dtype: DType) -> Bits:
    codes = np.zeros(1 << 16, np.uint8)  # so -0 gets the code of hifloat8's one zero
    codes[_leading_bits(_byte_values(dtype))] = np.arange(1 << bit_width(dtype))
    return codes
