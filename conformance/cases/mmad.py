"""Mmad with and without the hifloat8 mode, on operands whose sums are exact in any order."""

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.switches import State, add_restore_cases, enter, states
from ascert.conformance.programs.matrices import finite_codes, small_operands, wide_factors
from ascert.conformance.programs.script import noise
from ascert.model.numerics.formats import Bits, decode, encode
from ascert.model.numerics.mmad import read_as
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer, short_name
from ascert.spec.fields import FLOAT_SATURATION, GLOBAL, HIFLOAT8
from ascert.spec.schema import OperandsRule

_SHAPES = ((1, 1, 1), (2, 3, 5), (16, 16, 32), (17, 33, 70))
# The longest that still fit the cube core's 64 KiB operand buffers once padded to its tiles.
_TALL_AND_WIDE = ((2048, 1, 1), (1, 2048, 1))
_LONGEST_SUM = {1: 4095, 2: 2048, 4: 1024}  # by element size


def add_cases(kit: CaseBuilder) -> None:
    for a, b, _ in kit.spec.rule("mmad.product", OperandsRule).operands:
        for code, meaning in kit.spec.fields[HIFLOAT8].codes.items():
            _one_pairing(kit, f"mmad/{short_name(a)}-by-{short_name(b)}/{meaning.name}", a, b, code)
    kind = kit.spec.fields[HIFLOAT8].dtypes[0]
    add_restore_cases(
        kit, "mmad", HIFLOAT8, lambda s: s.add(st.Mmad(kind, kind, 1, 2, 1, "08", "0838"))
    )


def _one_pairing(kit: CaseBuilder, prefix: str, a: DType, b: DType, code: int) -> None:
    def product(m: int, n: int, k: int, left: Bits, right: Bits) -> st.Mmad:
        return st.Mmad(a, b, m, n, k, left.tobytes().hex(), right.tobytes().hex())

    def dense(m: int, n: int, k: int) -> st.Mmad:
        return product(
            m,
            n,
            k,
            small_operands(noise("a", m * k), a_read),
            small_operands(noise("b", k * n), b_read),
        )

    a_read, b_read = read_as(kit.spec, a, b, code)
    default = code == kit.spec.fields[HIFLOAT8].default
    rule = "mmad.product" if default else HIFLOAT8
    setup = [] if default else [st.SetCtrlSpr(*kit.spec.fields[HIFLOAT8].bits, code)]
    longest = _LONGEST_SUM[SIZE[a]]
    for m, n, k in (*_SHAPES, (1, 1, longest)) + _TALL_AND_WIDE * (
        a == b and (default or a != a_read)
    ):
        if s := kit.case(f"{prefix}/{m}x{n}x{k}", rule, a == "fp8_e4m3fn_t" and k == 5):
            s.add(*setup, dense(m, n, k))
    if s := kit.case(f"{prefix}/codes", rule):
        left, right = finite_codes(a_read), finite_codes(b_read)
        s.add(*setup, product(left.size, 2, 1, left, small_operands(b"\x01\x05", b_read)))
        s.add(product(2, right.size, 1, small_operands(b"\x01\x05", a_read), right))
    if s := kit.case(f"{prefix}/whatever-ctrl", rule):
        now: State = {}
        for state in states(GLOBAL, FLOAT_SATURATION):
            enter(s, state | {HIFLOAT8: code}, now)
            top = finite_codes(a_read)
            top = top[np.argsort(decode(top, a_read), kind="stable")[[0, -1]]]
            s.add(dense(2, 2, 3), product(2, 1, 1, top, small_operands(b"\x02", b_read)))
    if s := kit.case(f"{prefix}/long-sum", rule):
        # In float it needs more bits than half has; in int32, more than float has.
        same = [
            small_operands(bytes([0x7F if is_integer(t) else 10] * (longest - 1) + [5]), t)
            for t in (a_read, b_read)
        ]
        s.add(*setup, product(1, 1, longest, *same))
    if s := kit.case(f"{prefix}/full-precision", rule):
        left, right = wide_factors(a_read), wide_factors(b_read)
        s.add(*setup, product(left.size, right.size, 1, left, right))
        for order in (1, -1) * (not is_integer(a)):  # a sum that takes all 24 bits
            terms = [
                encode(np.array([256, small])[::order].copy(), t)
                for small, t in ((2**-3, a_read), (2**-4, b_read))
            ]
            s.add(product(1, 1, 2, *terms))
