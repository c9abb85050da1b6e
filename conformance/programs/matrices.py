"""Matrix elements whose sums of products are exact in any order."""

from collections.abc import Iterator
from functools import cache
from itertools import permutations, product

import numpy as np

from ascert.conformance.programs.bit_patterns import bits_of, every_code, random_bits, spread
from ascert.conformance.programs.script import noise
from ascert.model.features.lanes import value_range
from ascert.model.numerics.formats import FLOATS, Bits, Values, decode, encode
from ascert.spec.dtypes import SIZE, DType, is_integer

_TILE_DEPTH = 16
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


def hard_sums(a: DType, b: DType) -> Iterator[tuple[Values, Values]]:
    """Pairs of matrices whose sums strain an accumulator, or that a fast path may single out.

    To save calls, the small pairs are joined into block-diagonal matrices, each at a new tile.
    """
    small = []
    for left, right in _hard_sums(a, b):
        if left.shape[1] > 2 * _TILE_DEPTH + 8 or len(left) > 2:
            yield left, right
        else:
            depth = -left.shape[1] % _TILE_DEPTH
            small.append((np.pad(left, ((0, 0), (0, depth))), np.pad(right, ((0, depth), (0, 0)))))
    for group in (small[::2], small[1::2]):
        yield (
            _along_diagonal([left for left, _ in group]),
            _along_diagonal([right for _, right in group]),
        )


def _along_diagonal(parts: list[Values]) -> Values:
    return np.block(
        [
            [part if row is part else np.zeros((len(row), part.shape[1])) for part in parts]
            for row in parts
        ]
    )


def _hard_sums(a: DType, b: DType) -> Iterator[tuple[Values, Values]]:
    (a_low, a_high), (b_low, b_high) = (_extremes(dtype) for dtype in (a, b))
    # Two products of 16-bit floats at their largest are all that float holds exactly.
    for k in (2, 4, 32, 1024) if SIZE[a] == 1 else (2, 4):
        yield np.repeat([[a_low], [a_high]], k, axis=1), np.repeat([[b_low, b_high]], k, axis=0)
    if not is_integer(a):
        yield np.full((1, 1024), 256.0), np.full((1024, 1), 256.0)
    # Large terms that cancel, before, around and after a small one, in one tile and across two.
    large, small = (127, 1) if is_integer(a) else (128, 2**-3)
    for k, (first, second, third) in product((3, 35), permutations(range(3))):
        row, column = np.zeros((1, k)), np.full((k, 1), float(large))
        places = np.array([0, k // 2, k - 1])[[first, second, third]]
        row[0, places], column[places[2]] = (large, -large, 3 * small), 3 * small
        yield row, column
    # Sums that need all the bits of the result, with the small term first and last, near and far.
    for k in (1100,) if is_integer(a) else (2, 17, 40):
        row, column = np.zeros((1, k)), np.zeros((k, 1))
        if is_integer(a):
            row[:], column[:] = 127, 127
        row[0, [0, -1]], column[[0, -1], 0] = (
            ((127, 2), (127, 1)) if is_integer(a) else ((256, 2**-3), (256, 2**-4))
        )
        yield from ((row, column), (row[:, ::-1], column[::-1]))
    if not is_integer(a):  # operands far apart in size, whose products are not
        (a_top, b_top) = (
            min(2.0 ** (np.frexp(FLOATS[each].max)[1] - 1), 2.0**40) for each in (a, b)
        )
        a_least, b_least = (max(2.0 ** FLOATS[each].least_exponent, 2.0**-40) for each in (a, b))
        yield np.array([[a_top, a_least]]), np.array([[b_least], [b_top]])
        # A product of 0 has an exponent too, which must not set the scale of the sum.
        yield np.array([[0, a_least, a_top]]), np.array([[b_top], [b_least], [0]])
    if not is_integer(a) and SIZE[a] > 1:  # subnormal operands whose products are normal
        tiny, scale = 3 * 2.0 ** FLOATS[a].least_exponent, 2.0 ** (15 if a == "half" else 100)
        yield np.array([[tiny, scale]]), np.array([[scale], [2 * tiny]])
    # A small term at each distance below a large one.
    for shift in range(0 if is_integer(a) else 5):
        smalls = np.array([[256, 2.0**-shift], [-256, 1.5 * 2.0**-shift]])
        yield smalls, np.array([[32, 256], [2.0**-shift, -1]])
    yield decode(wide_factors(a)[::3], a)[:, None], decode(wide_factors(b)[1::3], b)[None]
    rows, columns = (decode(small_operands(noise(t, 40 * 4), t), t) for t in (a, b))
    rows, columns = rows.reshape(4, 40), columns.reshape(40, 4)
    rows[0], rows[2, :32], columns[:, 1], columns[::2, 2] = 0, 0, 0, 0
    yield from ((rows, columns), (0 * rows, columns))


def _extremes(dtype: DType) -> tuple[float, float]:
    """The ends of the type's range, or for a wide type, numbers near the ends of `half`."""
    low, high = value_range(dtype)
    return (low, high) if high < 1 << 16 else (-65280, 65280)
