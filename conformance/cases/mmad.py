"""Mmad with and without the hifloat8 mode, on operands whose sums are exact in any order."""

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.field_effects import add_restore_cases
from ascert.conformance.programs.bit_patterns import bits_of, hex_of
from ascert.conformance.programs.ctrl_calls import ctrl_states
from ascert.conformance.programs.matrices import (
    finite_codes,
    hard_sums,
    small_operands,
    wide_factors,
)
from ascert.conformance.programs.script import noise
from ascert.conformance.programs.structures import (
    dense_matrix,
    narrow_matrix,
    narrow_tops,
    side_for,
    structured_matrices,
)
from ascert.model.features.matrices import DEEP, TILE
from ascert.model.numerics.formats import Bits, Values, decode, encode
from ascert.model.switches import read_as
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer, short_name
from ascert.spec.fields import FLOAT_SATURATION, GLOBAL, HIFLOAT8
from ascert.spec.schema import OperandsRule

_SHAPES = ((1, 1, 1), (2, 3, 5), (16, 16, 32), (17, 33, 70))
# The longest that still fit the cube core's 64 KiB operand buffers once padded to its tiles.
_TALL_AND_WIDE = ((2048, 1, 1), (1, 2048, 1))
# Each dimension past many tiles, whole and ragged, and then all three past a few.
_PAST_TILES = (
    (272, 2, 3),
    (259, 3, 2),
    (2, 272, 3),
    (3, 259, 2),
    (2, 3, 528),
    (3, 2, 515),
    (35, 37, 67),
)
_LONGEST_SUM = {1: 4095, 2: 2048, 4: 1024}  # by element size


def add_cases(builder: CaseBuilder) -> None:
    for a, b, _ in builder.spec.rule("mmad.product", OperandsRule).operands:
        for code, meaning in builder.spec.fields[HIFLOAT8].codes.items():
            prefix = f"mmad/{short_name(a)}-by-{short_name(b)}/{meaning.name}"
            _one_pairing(builder, prefix, a, b, code)
    kind = builder.spec.fields[HIFLOAT8].dtypes[0]
    step = st.Mmad(kind, kind, 1, 2, 1, "08", "0838")
    add_restore_cases(builder, "mmad", HIFLOAT8, lambda s: s.add(step))


def _one_pairing(builder: CaseBuilder, prefix: str, a: DType, b: DType, code: int) -> None:
    def product(m: int, n: int, k: int, left: Bits, right: Bits) -> st.Mmad:
        return st.Mmad(a, b, m, n, k, left.tobytes().hex(), right.tobytes().hex())

    def dense(m: int, n: int, k: int) -> st.Mmad:
        left = small_operands(noise("a", m * k), a_read)
        return product(m, n, k, left, small_operands(noise("b", k * n), b_read))

    a_read, b_read = read_as(builder.spec, a, b, code)
    default = code == builder.spec.fields[HIFLOAT8].default
    rule = "mmad.product" if default else HIFLOAT8
    setup = [] if default else [st.SetCtrlSpr(*builder.spec.fields[HIFLOAT8].bits, code)]
    longest = _LONGEST_SUM[SIZE[a]]
    shapes = list(dict.fromkeys([*_SHAPES, (1, 1, longest), (1, 1, longest - 1 | 1)]))
    if a == b and (default or a != a_read):
        shapes += _TALL_AND_WIDE
    is_distinct = default or a != a_read
    if is_distinct:
        shapes += _PAST_TILES
    if is_distinct and (a == "half" or a != a_read):
        shapes.append((130, 67, 3))
    for m, n, k in shapes:
        if s := builder.case(f"{prefix}/{m}x{n}x{k}", rule):
            s.add(*setup, dense(m, n, k))
    if s := builder.case(f"{prefix}/codes", rule):
        left, right = finite_codes(a_read), finite_codes(b_read)
        s.add(*setup, product(left.size, 2, 1, left, small_operands(b"\x01\x05", b_read)))
        s.add(product(2, right.size, 1, small_operands(b"\x01\x05", a_read), right))
    if s := builder.case(f"{prefix}/whatever-ctrl", rule):
        codes = finite_codes(a_read)
        top = codes[np.argsort(decode(codes, a_read), kind="stable")[[0, -1]]]
        for state in ctrl_states(GLOBAL, FLOAT_SATURATION):
            s.enter(state | {HIFLOAT8: code})
            s.add(dense(2, 2, 3), product(2, 1, 1, top, small_operands(b"\x02", b_read)))
    if s := builder.case(f"{prefix}/long-sum", rule):
        # In float it needs more bits than half has; in int32, more than float has.
        picks = bytes([0x7F if is_integer(a) else 10] * (longest - 1) + [5])
        left, right = small_operands(picks, a_read), small_operands(picks, b_read)
        s.add(*setup, product(1, 1, longest, left, right))
    if s := builder.case(f"{prefix}/full-precision", rule):
        left, right = wide_factors(a_read), wide_factors(b_read)
        s.add(*setup, product(left.size, right.size, 1, left, right))
        if not is_integer(a):  # a sum that takes all 24 bits, in both orders
            left = encode(np.array([256, 2**-3]), a_read)
            right = encode(np.array([256, 2**-4]), b_read)
            s.add(product(1, 1, 2, left, right), product(1, 1, 2, left[::-1], right[::-1]))
    if is_distinct:
        _structures(builder, prefix, rule, setup, (a, b), (a_read, b_read))
    if is_distinct and (s := builder.case(f"{prefix}/hard-sums", rule)):
        s.add(*setup)
        for rows, columns in hard_sums(a_read, b_read):
            (m, k), n = rows.shape, columns.shape[1]
            s.add(product(m, n, k, bits_of(rows, a_read), bits_of(columns, b_read)))


def _structures(
    builder: CaseBuilder,
    prefix: str,
    rule: str,
    setup: list[st.SetCtrlSpr],
    types: tuple[DType, DType],
    read: tuple[DType, DType],
) -> None:
    """Operands with a structure that a fast path may look for, or nearly with one."""

    def product(left: Values, right: Values) -> st.Mmad:
        (m, k), n = left.shape, right.shape[1]
        return st.Mmad(*types, m, n, k, hex_of(left, read[0]), hex_of(right, read[1]))

    dtype = read[0]
    if s := builder.case(f"{prefix}/same-bytes", rule):
        # These codes are small numbers in both types, and the rows are not the columns.
        side = TILE + 1
        square = hex_of(np.resize([1, 2, 3, -1, -2], side * side), dtype)
        s.add(*setup, st.Mmad(*types, side, side, side, square, square))
    if types != read or len(set(types)) > 1:
        return
    if s := builder.case(f"{prefix}/structures", rule):
        other = dense_matrix(s.id, dtype, 2, side_for(dtype))
        for matrix in structured_matrices(dtype).values():
            s.add(product(matrix, other.T), product(other, matrix))
    if s := builder.case(f"{prefix}/after-larger", rule):
        left, right = (dense_matrix(x, dtype, 2, 2 * TILE + 4) for x in "ab")
        in_first_tiles = np.arange(left.shape[1]) < 2 * TILE
        lesser = [(left[:1], right), (left, right[:1]), (left[:, :-2], right[:, :-2])]
        lesser += [(np.where(in_first_tiles == x, 0, left), right) for x in (True, False)]
        for rows, columns in lesser:
            s.add(product(left, right.T), product(rows, columns.T))
    if narrow_tops(dtype) and (s := builder.case(f"{prefix}/whole-numbers", rule)):
        for top in narrow_tops(dtype):
            s.add(product(narrow_matrix(top, 2, DEEP), narrow_matrix(top, DEEP, 2)))
    if s := builder.case(f"{prefix}/scaled-rows", rule):
        # A method that adds rows or columns before it multiplies loses the smaller ones.
        left, right = (dense_matrix(name, dtype, 4 * TILE, 4 * TILE) for name in "ab")
        spread = 0 if SIZE[dtype] == 1 else 12 if dtype == "half" else 40
        scales = 2.0 ** (np.arange(4 * TILE) * 7 % (spread + 1))
        s.add(product(left * scales[:, None], right * scales[::-1]))
