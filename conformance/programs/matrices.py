"""Matrix elements whose sums of products are exact in any order."""

from functools import cache

import numpy as np

from ascert.conformance.programs.bit_patterns import bits_of, every_code, random_bits, spread
from ascert.model.numerics.formats import Bits, decode, encode
from ascert.spec.dtypes import SIZE, DType, is_integer

_SMALL = [1, -1, 2, 3, -1.5, 0.5, 0, -4, 6, 0.75, 7, -2.5]  # exact in every operand type


def small_operands(picks: bytes, dtype: DType) -> Bits:
    """One element for each byte of `picks`."""
    chosen = np.frombuffer(picks, np.uint8)
    if is_integer(dtype):
        return chosen
    return encode(np.array(_SMALL, float)[chosen % len(_SMALL)], dtype)


@cache
def wide_factors(dtype: DType) -> Bits:
    """Large, small and full-width numbers, any two of which have an exact, normal product."""
    codes = finite_codes(dtype)
    if dtype == "float":
        codes = codes & ~np.uint32(0xFFF)  # factors of 12 significant bits multiply exactly
    if SIZE[dtype] > 1:
        codes = np.append(codes, bits_of([65280, -(2.0**-24), 2.0**-14], dtype))
    values = np.abs(decode(codes, dtype))
    inside = (values > 2.0**-45) & (values < 2.0**45)
    return spread(codes[inside][np.argsort(values[inside], kind="stable")], 40)


@cache
def finite_codes(dtype: DType) -> Bits:
    """Every code of an 8-bit type, or a sample, whose products with small numbers are normal."""
    if SIZE[dtype] == 1:
        codes = every_code(dtype)
    else:
        codes = np.append(random_bits("mmad", dtype, 256), bits_of([0], dtype))
    size = np.abs(decode(codes, dtype))
    kept: Bits = codes[(size == 0) | ((size > 2.0**-90) & (size < 2.0**100))]
    return kept
