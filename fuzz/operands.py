"""Valid compute steps, with operands weighted to rounding edges and the ends of each range."""

from collections.abc import Sequence
from functools import cache
from typing import Literal, get_args

import numpy as np

from ascert.conformance.programs import arithmetic_operands as arithmetic
from ascert.conformance.programs.bit_patterns import (
    bits_of,
    codes_in,
    every_code,
    hex_of,
    sign_bit,
    special_codes,
)
from ascert.conformance.programs.calls import cast_call, sat_modes
from ascert.conformance.programs.cast_inputs import beyond_range, cast_inputs, ties
from ascert.conformance.programs.choices import Choices
from ascert.conformance.programs.hard_pairs import hard_pairs
from ascert.conformance.programs.matrices import (
    finite_codes,
    hard_sums,
    small_operands,
    wide_factors,
)
from ascert.conformance.programs.vector_operands import DATAPATHS, corner_operands, operands_for
from ascert.fuzz.draws import in_any_order, past_power
from ascert.model.numerics.formats import Bits, as_bits, decode
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, count_multiple, is_integer
from ascert.spec.rulebook import Spec

CastKind = tuple[DType, DType, st.RoundMode]
Pattern = Literal["lone", "uniform", "alike", "zeros", "left-zero", "right-zero"]
PATTERNS: tuple[Pattern, ...] = get_args(Pattern)
_LIKELY_PATTERNS: tuple[Pattern, ...] = ("lone", "lone", "lone", *PATTERNS)
_LARGE = 1 << 10  # elements
_EXTREME_PICKS = (0x80, 0x7F)  # the ends of int8_t
_TILE = 16  # the side of a square that the matrix unit takes at once
_MOST_SCALARS = 8  # each takes a step of its own


def length(choices: Choices, most: int) -> int:
    """A length of up to about `most`. If `most` is large, it is just past a power of two."""
    if most < _LARGE:
        return 1 + choices.below(most)
    top = most.bit_length() - 1
    return past_power(choices, choices.pick((top - 8, top - 2)), top)


def cast(choices: Choices, spec: Spec, kind: CastKind, most: int) -> st.Cast:
    src, dst, mode = kind
    count = length(choices, most)
    count += -count % count_multiple(src, dst)
    if choices.one_in(4):
        special = special_codes(src) if SIZE[src] > 1 else every_code(src)
        pool = choices.pick((special, beyond_range(src, dst), cast_inputs(src, dst)))
        data = _patterned(choices, [pool], src, count, choices.pick(_LIKELY_PATTERNS))[0].tobytes()
    else:
        data = _sample(choices, cast_inputs(src, dst), count)
        data += _sample(choices, ties(src, dst), count // 2)
        data += _sample(choices, beyond_range(src, dst), count // 8)
        data += choices.data(count // 8 * SIZE[src])
        if most >= _LARGE:  # the tail, too, must hold inputs of every kind
            data = _sample(choices, as_bits(data, src), count)
    return cast_call(src, dst, mode, choices.pick(sat_modes(spec, src, dst)), codes_in(data, src))


def elementwise(
    choices: Choices, op: st.Op, dtype: DType, most: int, pattern: Pattern | None = None
) -> list[st.Step]:
    pools = operands_for(op.name, dtype)
    if op.extension and choices.one_in(3):  # otherwise two special values are seldom paired
        pools = corner_operands(op, dtype)
    elif op.function in DATAPATHS or not op.extension:
        pools = pair_pools(choices, DATAPATHS.get(op.function, op.function), dtype)
    arrays, scalars = [], 1 if most >= _LARGE else 1 + choices.below(_MOST_SCALARS)
    for name, array in zip(op.operands, paired(choices, pools, dtype, most, pattern), strict=True):
        arrays.append(array if name in op.vectors else np.resize(array[:scalars], array.size))
    return arithmetic.elementwise_steps(op, dtype, *arrays)


def pair_pools(choices: Choices, function: str, dtype: DType) -> arithmetic.Pairs:
    return hard_pairs(function, dtype) if choices.one_in(2) else arithmetic.operand_pairs(dtype)


def paired(
    choices: Choices, pools: Sequence[Bits], dtype: DType, most: int, pattern: Pattern | None
) -> list[Bits]:
    """An array for each operand. Elements are taken from the same index of each pool, as pairs."""
    count = length(choices, most)
    if pattern or choices.one_in(4):
        return _patterned(choices, pools, dtype, count, pattern or choices.pick(_LIKELY_PATTERNS))
    wild = count // 5
    picks = choices.data(4 * (count - wild))
    return [as_bits(choices.data(wild * SIZE[dtype]) + _picked(p, picks), dtype) for p in pools]


def _patterned(
    choices: Choices, pools: Sequence[Bits], dtype: DType, count: int, pattern: Pattern
) -> list[Bits]:
    """Operands that a fast path may treat specially, such as all zeros or all equal.

    One or two lanes may hold a hard value. The other lanes follow the pattern, so that only those
    could make the device leave its fast path.
    """
    zeros = np.array([0, 0 if is_integer(dtype) else sign_bit(dtype)], pools[0].dtype)
    grounds = [_ordinary(dtype)] * len(pools)
    if pattern == "alike":
        return [as_bits(_sample(choices, pools[0], count), dtype)] * len(pools)
    if pattern == "uniform":
        pick = choices.below(pools[0].size)
        grounds = [pool[pick : pick + 1] for pool in pools]
    elif pattern == "zeros":
        grounds = [zeros] * len(pools)
    elif pattern in ("left-zero", "right-zero"):
        grounds[0 if pattern == "left-zero" else -1] = zeros[:1]
    arrays = [as_bits(_sample(choices, ground, count), dtype).copy() for ground in grounds]
    if pattern == "lone" or choices.one_in(4):
        lane = choices.near_edge(0, count - 1)
        for at in (lane, max(lane - 1, 0))[: 1 + choices.below(2)]:
            pick = choices.below(pools[0].size)
            for array, pool in zip(arrays, pools, strict=True):
                array[at] = pool[pick]
    return arrays


@cache
def _ordinary(dtype: DType) -> Bits:
    """Small positive numbers, which every type holds."""
    if SIZE[dtype] > 1:
        return bits_of([1, 2, 3, 4, 6, 7], dtype)
    values = decode(every_code(dtype), dtype)
    codes: Bits = every_code(dtype)[(values >= 1) & (values <= 7)]
    return codes


def mmad(
    choices: Choices, a: DType, b: DType, read_as: tuple[DType, DType], large: bool = False
) -> st.Mmad:
    """An Mmad whose result is exact: long sums of small numbers, or single products of any."""
    left_type, right_type = read_as
    if large and choices.one_in(3):
        return st.Mmad(a, b, *choices.pick(_hard_products(left_type, right_type)))
    m, n, k = (choices.near_edge(1, 20 if choices.one_in(4) else 3) for _ in range(3))
    if large:
        m, n, k = _large_shape(choices)
    elif choices.one_in(6):  # whole tiles
        m, n, k = choices.pick((m, _TILE)), _TILE, _TILE * (1 + choices.below(2))
    left = small_operands(choices.data(m * k), left_type).tobytes()
    right = small_operands(choices.data(k * n), right_type).tobytes()
    if choices.one_in(
        2 if large else 4
    ):  # every product is the same, so the sum is as far from zero as can be
        one, other = (choices.pick((*_EXTREME_PICKS, choices.below(256))) for _ in range(2))
        left = small_operands(bytes([one]) * (m * k), left_type).tobytes()
        right = small_operands(bytes([other]) * (k * n), right_type).tobytes()
    elif not large and choices.one_in(4):
        k, left = 1, _sample(choices, wide_factors(left_type), m)
        right = _sample(choices, wide_factors(right_type), n)
    elif not large and choices.one_in(3):
        if choices.one_in(2):
            m, n, k, right = 16 * m, 1, 1, small_operands(b"\x01", right_type).tobytes()
            left = _sample(choices, finite_codes(left_type), m)
        else:
            m, n, k, left = 1, 16 * n, 1, small_operands(b"\x01", left_type).tobytes()
            right = _sample(choices, finite_codes(right_type), n)
    return st.Mmad(a, b, m, n, k, left.hex(), right.hex())


@cache
def _hard_products(a: DType, b: DType) -> list[tuple[int, int, int, str, str]]:
    """Each is m, n, k and the two matrices."""
    return [
        (len(rows), columns.shape[1], len(columns), hex_of(rows, a), hex_of(columns, b))
        for rows, columns in hard_sums(a, b)
    ]


def _large_shape(choices: Choices) -> list[int]:
    """Sizes m, n and k that all end in a partial tile, or of which one is long."""
    way = choices.below(3)
    if way == 0:
        return [_TILE * choices.pick((1, 2, 2)) + 1 + choices.below(3) for _ in range(3)]
    if way == 1:
        return in_any_order(choices, (past_power(choices, 4, 8), choices.pick((2, _TILE + 1)), 3))
    return [1 + choices.below(2), 1 + choices.below(2), past_power(choices, 8, 13)]


def atomic_values(choices: Choices, dtype: DType, size: int) -> bytes:
    pool = choices.pick(arithmetic.operand_pairs(dtype))
    return _sample(choices, pool, -(-size // SIZE[dtype]))[:size]


def truth_values(choices: Choices, size: int) -> bytes:
    """C++ gives no meaning to a bool that is neither 0 nor 1."""
    return bytes(byte & 1 for byte in choices.data(size))


def _sample(choices: Choices, pool: Bits, count: int) -> bytes:
    return _picked(pool, choices.data(4 * count))


def _picked(pool: Bits, picks: bytes) -> bytes:
    """One element of the pool for each four bytes of `picks`."""
    elements: Bits = pool[np.frombuffer(picks, np.uint32) % np.uint32(pool.size)]
    return elements.tobytes()
