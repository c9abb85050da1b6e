"""Valid compute steps, with operands weighted to rounding edges and the ends of each range."""

from itertools import cycle

import numpy as np

from ascert.conformance.programs import arithmetic_operands as arithmetic
from ascert.conformance.programs.bit_patterns import every_pair, special_codes
from ascert.conformance.programs.calls import sat_modes
from ascert.conformance.programs.cast_inputs import beyond_range, cast_inputs, ties
from ascert.conformance.programs.matrices import finite_codes, small_operands, wide_factors
from ascert.fuzz.choices import Choices
from ascert.model.numerics.formats import Bits, as_bits
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.rulebook import Spec

CastKind = tuple[DType, DType, st.RoundMode]
_MOST_SCALARS = 8  # each takes a step of its own


def cast(choices: Choices, spec: Spec, kind: CastKind, most: int) -> st.Cast:
    src, dst, mode = kind
    count = 1 + choices.below(most)
    data = _sample(choices, cast_inputs(src, dst), count)
    data += _sample(choices, ties(src, dst), count // 2)
    data += _sample(choices, beyond_range(src, dst), count // 8)
    data += choices.data(count // 8 * SIZE[src])
    sat_mode = choices.pick(sat_modes(spec, src, dst))
    return st.Cast(srcType=src, dstType=dst, roundMode=mode, satMode=sat_mode, src=data.hex())


def elementwise(choices: Choices, op: st.Op, dtype: DType, most: int) -> list[st.Step]:
    count = 1 + choices.below(most)
    picks = choices.data(2 * count)  # the same for each operand, so that pairs stay together
    pools, arrays = arithmetic.operand_pairs(dtype), []
    if arithmetic.has_scalar(op) and choices.one_in(2):  # or special values would seldom meet
        pools = every_pair(special_codes(dtype), special_codes(dtype))
    for name, pool in zip(op.operands, cycle(pools)):
        array = as_bits(_picked(pool, picks) + choices.data(count // 4 * SIZE[dtype]), dtype)
        if name not in op.vectors:
            array = np.resize(array[: 1 + choices.below(_MOST_SCALARS)], array.size)
        arrays.append(array)
    return arithmetic.elementwise_steps(op, dtype, *arrays)


def mmad(choices: Choices, a: DType, b: DType, read_as: tuple[DType, DType]) -> st.Mmad:
    """Either small numbers in long sums, or any code or wide factors in sums of one product."""
    left_type, right_type = read_as
    m, n, k = (choices.near_edge(1, 20 if choices.one_in(4) else 3) for _ in range(3))
    left = small_operands(choices.data(m * k), left_type).tobytes()
    right = small_operands(choices.data(k * n), right_type).tobytes()
    if choices.one_in(4):
        k, left = 1, _sample(choices, wide_factors(left_type), m)
        right = _sample(choices, wide_factors(right_type), n)
    elif choices.one_in(3):
        if choices.one_in(2):
            m, n, k, right = 16 * m, 1, 1, small_operands(b"\x01", right_type).tobytes()
            left = _sample(choices, finite_codes(left_type), m)
        else:
            m, n, k, left = 1, 16 * n, 1, small_operands(b"\x01", left_type).tobytes()
            right = _sample(choices, finite_codes(right_type), n)
    return st.Mmad(a, b, m, n, k, left.hex(), right.hex())


def atomic_values(choices: Choices, dtype: DType, size: int) -> bytes:
    pool = choices.pick(arithmetic.operand_pairs(dtype))
    return _sample(choices, pool, -(-size // SIZE[dtype]))[:size]


def truth_values(choices: Choices, size: int) -> bytes:
    """C++ gives no meaning to a bool that is neither 0 nor 1."""
    return bytes(byte & 1 for byte in choices.data(size))


def _sample(choices: Choices, pool: Bits, count: int) -> bytes:
    return _picked(pool, choices.data(2 * count))


def _picked(pool: Bits, picks: bytes) -> bytes:
    """One element of the pool for each two bytes of `picks`."""
    elements: Bits = pool[np.frombuffer(picks, np.uint16) % np.uint32(pool.size)]
    return elements.tobytes()
