"""Arrays of elements as their bit patterns (codes): random, special, or nearest to some values."""

from functools import cache
from itertools import product
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.conformance.programs.script import Data, noise
from ascert.model.features.lanes import VECTOR_BYTES
from ascert.model.numerics.formats import BITS_DTYPE, FLOATS, NATIVE_DTYPE, Bits, as_bits, encode
from ascert.model.numerics.rounding import round_to
from ascert.spec.dtypes import (
    NIBBLE,
    SIZE,
    DType,
    bit_width,
    count_multiple,
    has_four_bits,
    is_integer,
)

RANDOM_INPUTS = 256


def tail_lengths(*dtypes: DType) -> list[int]:
    """Element counts around one and two vector registers of the widest of these types."""
    lanes = VECTOR_BYTES // max(SIZE[dtype] for dtype in dtypes)
    one = count_multiple(*dtypes)
    return [one, 7 * one, lanes // 2 + one, lanes - one, lanes, lanes + one, 2 * lanes]


def shuffled(seed: object, items: NDArray[Any]) -> NDArray[Any]:
    return items[np.argsort(random_bits(seed, "uint32_t", items.size), kind="stable")]


def random_bits(seed: object, dtype: DType, count: int) -> Bits:
    return codes_in(noise((seed, dtype), count * SIZE[dtype]), dtype)


def codes_in(data: bytes, dtype: DType) -> Bits:
    """Reads any bytes as elements. A 4-bit element takes the low half of a byte."""
    bits = as_bits(data, dtype)
    return bits & np.uint8(NIBBLE) if has_four_bits(dtype) else bits


def sign_bit(dtype: DType) -> int:
    return 1 << bit_width(dtype) - 1


def every_pair(left: Bits, right: Bits) -> tuple[Bits, Bits]:
    return np.repeat(left, right.size), np.tile(right, left.size)


def every_code(dtype: DType) -> Bits:
    return np.arange(1 << bit_width(dtype)).astype(BITS_DTYPE[dtype])


@np.errstate(all="ignore")
def bits_of(values: Any, dtype: DType) -> Bits:
    """The codes nearest to these values."""
    if dtype == "int4b_t":
        return codes_in(bits_of(values, "int8_t").tobytes(), dtype)
    if dtype in NATIVE_DTYPE:
        typed: NDArray[Any] = np.asarray(values).astype(NATIVE_DTYPE[dtype])
        return typed.view(BITS_DTYPE[dtype]).ravel()
    return encode(round_to(np.asarray(values, float).ravel(), FLOATS[dtype], "RINT"), dtype)


def hex_of(values: Any, dtype: DType) -> str:
    return bits_of(values, dtype).tobytes().hex()


def repeating(values: Any, dtype: DType) -> Data:
    """Content for memory: these values over and over."""
    return lambda size: np.resize(bits_of(values, dtype), size // SIZE[dtype]).tobytes()


@cache
def special_codes(dtype: DType) -> Bits:
    """Zeros, the ends of the range, small numbers, and for floats subnormals, Inf and NaN."""
    sign = sign_bit(dtype)
    if is_integer(dtype):
        # Squares overflow from these roots on, in the unsigned type and in the signed one.
        root, signed_root = isqrt(2 * sign), isqrt(sign)
        codes = [0, 1, 2, 3, root - 1, root, root + 1, signed_root, signed_root + 1]
        codes += [sign >> 1, sign - 2, sign - 1]
        codes += [sign, *(-code % (2 * sign) for code in codes)]
    else:
        top, one, two = bits_of([FLOATS[dtype].max, 1, 2], dtype).tolist()
        normal = 1 << FLOATS[dtype].fraction_bits
        codes = [0, 1, normal - 1, normal, one, one + 1, two - 1, two, top - normal, top - 1, top]
        codes += [top + 1, top + 2, top + 1 + normal // 2, sign - 1]
        codes += [code | sign for code in codes]
    return np.unique(np.array(codes, BITS_DTYPE[dtype]))


@cache
def pieced_codes(dtype: DType) -> Bits:
    """Codes whose quarters are each 0, 1, all ones or a top bit, for logic that works in parts."""
    width = 2 * SIZE[dtype]
    pieces = product((0, (1 << width) - 1, 1 << width - 1, 1), repeat=4)
    codes = [sum(piece << width * place for place, piece in enumerate(each)) for each in pieces]
    return np.array(codes, BITS_DTYPE[dtype])


def spread(bits: Bits, count: int) -> Bits:
    """At most `count` of the elements, evenly spaced, including the first and the last."""
    return bits if bits.size <= count else bits[np.arange(count) * (bits.size - 1) // (count - 1)]


def around(magnitudes: NDArray[Any], src: DType) -> Bits:
    """The codes of `src` at these magnitudes and next to them, in both signs."""
    codes = bits_of(magnitudes, src)
    codes = np.concatenate([codes, codes + 1, codes - 1])
    return np.concatenate([codes, codes ^ sign_bit(src)])
