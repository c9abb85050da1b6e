"""Valid compute steps, with operands weighted to rounding edges and the ends of each range."""

import numpy as np

from ascert.conformance.programs.arithmetic_operands import operand_pairs
from ascert.conformance.programs.cast_inputs import beyond_range, cast_inputs, ties
from ascert.conformance.programs.matrices import finite_codes, small_operands, wide_factors
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.choices import Choices
from ascert.model.numerics.formats import Bits
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType

_ARITHMETIC: dict[str, type[st.Add | st.Sub | st.Mul]] = {
    "Add": st.Add,
    "Sub": st.Sub,
    "Mul": st.Mul,
}


def drawn(picks: bytes, pool: Bits) -> bytes:
    """One element of the pool for each two bytes of `picks`."""
    elements: Bits = pool[np.frombuffer(picks, np.uint16) % np.uint32(pool.size)]
    return elements.tobytes()


def cast(
    c: Choices, menu: Capabilities, src: DType, dst: DType, mode: st.RoundMode, most: int
) -> st.Cast:
    count = 1 + c.below(most)
    data = drawn(c.data(2 * count), cast_inputs(src, dst)) + drawn(
        c.data(count // 2 * 2), ties(src, dst)
    )
    data += drawn(c.data(count // 8 * 2), beyond_range(src, dst)) + c.data(count // 8 * SIZE[src])
    traits: tuple[st.SatMode, ...] = (
        ("SAT", "NO_SAT") if menu.spec.casts[src, dst][1] else ("UNKNOWN",)
    )
    return st.Cast(srcType=src, dstType=dst, roundMode=mode, satMode=c.pick(traits), src=data.hex())


def arithmetic(c: Choices, op: str, dtype: DType, most: int) -> st.Step:
    count = 1 + c.below(most)
    picks = c.data(2 * count)
    left, right = (
        (drawn(picks, pool) + c.data(count // 4 * SIZE[dtype])).hex()
        for pool in operand_pairs(dtype)
    )
    return _ARITHMETIC[op](dtype, left, right)


def mmad(c: Choices, a: DType, b: DType, read_as: tuple[DType, DType]) -> st.Mmad:
    """Either small numbers in long sums, or any code or wide factors in sums of one product."""
    m, n, k = (c.edgy(1, 20 if c.one_in(4) else 3) for _ in range(3))
    left, right = (
        small_operands(c.data(m * k), read_as[0]).tobytes(),
        small_operands(c.data(k * n), read_as[1]).tobytes(),
    )
    if c.one_in(4):
        k, (left, right) = (
            1,
            (
                drawn(c.data(2 * size), wide_factors(t))
                for size, t in zip((m, n), read_as, strict=True)
            ),
        )
    elif c.one_in(3):
        k = 1
        if c.one_in(2):
            m, n, right = 16 * m, 1, small_operands(b"\x01", read_as[1]).tobytes()
            left = drawn(c.data(2 * m), finite_codes(read_as[0]))
        else:
            m, n, left = 1, 16 * n, small_operands(b"\x01", read_as[0]).tobytes()
            right = drawn(c.data(2 * n), finite_codes(read_as[1]))
    return st.Mmad(a, b, m, n, k, left.hex(), right.hex())


def atomic_values(c: Choices, dtype: DType, size: int) -> bytes:
    pool = operand_pairs(dtype)[c.below(2)]
    return drawn(c.data(2 * -(-size // SIZE[dtype])), pool)[:size]


def truth_values(c: Choices, size: int) -> bytes:
    """C++ gives no meaning to a bool that is neither 0 nor 1."""
    return bytes(byte & 1 for byte in c.data(size))
