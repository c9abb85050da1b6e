"""Number formats as data, and exact conversion between their codes and NumPy's floats."""

from dataclasses import dataclass
from functools import cache, cached_property
from math import isnan
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ascert.model.numerics.arrays import FEW, clip, greatest
from ascert.spec.dtypes import ARRAY_TYPE, CORE_DTYPES, SIZE, DType, bit_width, is_integer

Bits = NDArray[np.unsignedinteger[Any]]
Values = NDArray[np.float64]
Floats = NDArray[np.floating[Any]]  # float32 or float64
Mask = NDArray[np.bool_]
_Float = TypeVar("_Float", bound=np.floating[Any])

# The types that NumPy itself has. ml_dtypes 0.7 takes longer to import than a smoke run to finish,
# so it is loaded only where users pass or get arrays.
NATIVE_DTYPE = {
    d: np.dtype(ARRAY_TYPE[d])
    for d in CORE_DTYPES
    if is_integer(d) or d in ("half", "float", "double")
}
BITS_DTYPE = {dtype: np.dtype(f"u{size}") for dtype, size in SIZE.items()}
INFINITY_CODE = {"half": 0x7C00, "bfloat16_t": 0x7F80, "float": 0x7F800000}  # MAX's is one less
_EXPONENTS, _TOP_EXPONENT = 2048, 1023  # beyond the range of float64, and its last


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

    @cached_property
    def least_normal(self) -> float:
        return 2.0 ** max(self.least_exponent + self.fraction_bits, -self.tiers[-1][0])

    @cached_property
    def _spacings(self) -> dict[int, NDArray[Any]]:
        """By the size of the values' type."""
        # Indexed by frexp's exponent, which is one more; negative ones wrap round to the end.
        exponents = np.roll(np.arange(-_EXPONENTS, _EXPONENTS), _EXPONENTS) - 1
        bounds, fraction_bits = zip(*self.tiers, strict=True)
        bits = np.select([np.abs(exponents) <= bound for bound in bounds], fraction_bits)
        powers = np.maximum(np.minimum(exponents, _TOP_EXPONENT) - bits, self.least_exponent)
        table = np.ldexp(1.0, powers)
        return {8: table, 4: np.minimum(table, 2.0**127).astype(np.float32)}

    def spacing(self, values: NDArray[_Float]) -> NDArray[_Float]:
        """The distance between the format's values around each one, with no upper limit."""
        exponents: NDArray[np.intc] = np.frexp(values)[1]
        if values.size > FEW:  # where a branch on each sign would cost more than this
            exponents &= 2 * _EXPONENTS - 1
        return self._spacings[values.itemsize].take(exponents, mode="wrap")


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
    if dtype not in NATIVE_DTYPE:
        return widen(bits, dtype).astype(np.float64)
    typed = bits.view(NATIVE_DTYPE[dtype])
    if dtype == "int64_t":
        is_long = (typed >= 1 << 53) | (typed <= -(1 << 53))
        low = is_long * np.int64(0x7FF)
        # Adding all ones to the low bits carries into the lowest kept bit if any is set.
        typed = ((typed & low) + low | typed) & ~low
    return typed.astype(np.float64)


def widen(bits: Bits, dtype: DType) -> Floats:
    """The values in float32 if it holds every value of the type, and else as `decode` has them."""
    if dtype == "float":
        return bits.view(np.float32)
    if dtype == "bfloat16_t":
        upper = bits.astype(np.uint32)
        upper <<= np.uint32(16)
        return upper.view(np.float32)
    if SIZE[dtype] > 2:
        return decode(bits, dtype)
    return _values(dtype).take(bits, mode="wrap")  # which passes over a high nibble


@np.errstate(invalid="ignore")
def encode(values: Floats, dtype: DType) -> Bits:
    """The codes of values that the float format holds exactly. NaN gets the vendor's constant."""
    bits = np.empty(values.shape, BITS_DTYPE[dtype])
    encode_into(bits, values, dtype, are_finite=False)
    return bits


def encode_into(out: Bits, values: Floats, dtype: DType, are_finite: bool) -> None:
    """`encode`, which is quicker if the caller knows that there is no Inf or NaN."""
    if dtype == "half" and values.size > FEW and values.itemsize == 4:
        out[...] = _half_codes(values if are_finite else clip(values, -(2.0**16), 2.0**16))
    elif dtype in NATIVE_DTYPE:
        out.view(NATIVE_DTYPE[dtype])[...] = values
    elif dtype == "bfloat16_t":
        out[...] = values.astype(np.float32, copy=False).view(np.uint32) >> np.uint32(16)
    else:
        _byte_codes(dtype, values.dtype).take(_leading_bits(values), out=out, mode="wrap")
    if not are_finite and values.size and isnan(greatest(values)):
        put_nan(out, np.isnan(values), dtype)


def put_nan(bits: Bits, where: Mask, dtype: DType) -> None:
    """Gives these elements the vendor's NaN."""
    if bits.size <= FEW or bits.itemsize == 1:
        bits[where] = FLOATS[dtype].nan_code
        return
    # Assigning by a mask branches on each element. This code is the greatest signed integer.
    signed = bits.view(f"i{bits.itemsize}")
    bounds = where.astype(signed.dtype)
    np.subtract(signed.dtype.type(~FLOATS[dtype].nan_code), bounds, out=bounds)  # or the least
    np.maximum(signed, bounds, out=signed)


def magnitude_codes(bits: Bits, dtype: DType) -> Bits:
    """Of half, bfloat16 or float. They are in the order of the magnitudes, with NaN after Inf."""
    return bits & bits.dtype.type(FLOATS[dtype].nan_code)  # which is all ones but the sign


def flush_subnormals(bits: Bits, dtype: DType) -> Bits:
    """Each subnormal becomes the zero of its sign."""
    sign = bits & bits.dtype.type(1 << (8 * SIZE[dtype] - 1))
    return np.where((bits ^ sign) < (1 << FLOATS[dtype].fraction_bits), sign, bits)


def show_number(bits: Bits, dtype: DType) -> str:
    """One element as its bits and its value."""
    code = int(bits[0])
    if is_integer(dtype) and dtype in NATIVE_DTYPE:
        value = str(bits.view(NATIVE_DTYPE[dtype])[0])
    else:
        value = f"{decode(bits, dtype)[0]:.9g}".replace("nan", "NaN").replace("inf", "Inf")
    return f"0x{code:0{2 * bits.itemsize}X} ({value})"


@cache
def _values(dtype: DType) -> Floats:
    """The value of each code of a type of at most 16 bits."""
    if dtype not in NATIVE_DTYPE:
        return _byte_values(dtype).astype(np.float32)
    codes = np.arange(1 << bit_width(dtype), dtype=BITS_DTYPE[dtype])
    with np.errstate(invalid="ignore"):
        return codes.view(NATIVE_DTYPE[dtype]).astype(np.float32)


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


def _half_codes(values: Floats) -> Bits:
    """NumPy's own cast takes several times as long, and forty times on overflow or underflow."""
    bits: Bits = (values * np.float32(2.0**-112)).view(np.uint32)  # the exponent gets half's bias
    # The sign moves down next to the exponent. With no sign, the difference wraps round and loses.
    np.minimum(bits, bits - np.uint32((1 << 31) - (1 << 28)), out=bits)
    bits >>= np.uint32(13)
    return bits


def _leading_bits(values: Floats) -> Bits:
    """Sign, exponent and the four top bits of the fraction: all that an 8-bit format uses."""
    if values.itemsize == 4:
        return values.view(np.uint32) >> np.uint32(19)
    return (values.view(np.uint64) >> np.uint64(48)).view(np.intp)


@cache
def _byte_codes(dtype: DType, kind: np.dtype[Any]) -> Bits:
    codes = np.zeros(1 << 16, np.uint8)  # so -0 gets the code of hifloat8's one zero
    codes[_leading_bits(_byte_values(dtype).astype(kind))] = np.arange(1 << bit_width(dtype))
    return codes
