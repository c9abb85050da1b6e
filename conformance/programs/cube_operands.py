"""Factors whose products overflow or nearly do, and floats for a CopyOut that converts them."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ascert.conformance.programs.bit_patterns import (
    around,
    bits_of,
    every_code,
    hex_of,
    random_bits,
    spread,
)
from ascert.conformance.programs.cast_inputs import at_every_exponent, beyond_range, cast_inputs
from ascert.model.features.cube import FAR
from ascert.model.numerics.formats import FLOATS, Bits, Values, decode
from ascert.model.numerics.mmad import OVERFLOW
from ascert.model.switches import read_as
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer, short_name
from ascert.spec.fields import HIFLOAT8
from ascert.spec.rulebook import Spec
from ascert.spec.schema import OperandsRule

ORDINARY = np.array([1, -2, 3, 0.5, -1.5, 6, -0.75])  # normal and exact in every operand type


class Pairing(NamedTuple):
    """Two operand types, at least one of which has Inf.

    `read` is what Mmad takes them to be when CTRL[45] holds `code`.
    """

    types: tuple[DType, DType]
    code: int
    read: tuple[DType, DType]

    @property
    def name(self) -> str:
        return "-by-".join(map(short_name, self.types))

    @property
    def sides(self) -> list[int]:
        """The operands that can hold Inf: 0 for the left, and 1 for the right."""
        return [side for side, dtype in enumerate(self.read) if FLOATS[dtype].has_infinity]

    @property
    def can_overflow(self) -> bool:
        """Whether a product of finite factors can overflow."""
        return FLOATS[self.read[0]].max * FLOATS[self.read[1]].max >= OVERFLOW

    @property
    def farthest(self) -> int:
        """The largest of `FAR` to test. Only the type `half` gets the last, which is costly."""
        return FAR[-1 if self.read[0] == "half" else -2]

    def product(self, own: Any, other: Any, side: int = 0) -> st.Mmad:
        """The product of a column and a row. `own` is the operand on `side`."""
        left, right = (other, own) if side else (own, other)
        a, b = hex_of(left, self.read[0]), hex_of(right, self.read[1])
        return st.Mmad(*self.types, len(left), len(right), 1, a, b)


def pairings(spec: Spec) -> list[Pairing]:
    field, found = spec.fields[HIFLOAT8], []
    for a, b, result in spec.rule("mmad.product", OperandsRule).operands:
        for code in () if is_integer(result) else field.codes:
            each = Pairing((a, b), code, read_as(spec, a, b, code))
            if each.sides and (code == field.default or each.read != each.types):
                found.append(each)
    return found


@cache
def normal_factors(dtype: DType) -> Values:
    """Every normal number of an 8-bit type, or the ends of the range and a sample between."""
    form = FLOATS[dtype]
    codes = every_code(dtype) if SIZE[dtype] == 1 else spread(at_every_exponent(dtype), 90)
    ends = np.outer([form.least_normal, 1, form.max], [1, -1])
    values = np.append(decode(codes, dtype), ends)
    return np.unique(values[np.isfinite(values) & (np.abs(values) >= form.least_normal)])


@cache
def threshold_factors(dtype: DType) -> list[tuple[float, float]]:
    """Pairs whose product is at least 2^128, or is just below that and exact."""
    top, step = FLOATS[dtype].max, 2.0 ** -FLOATS[dtype].fraction_bits
    found = [(2.0**power, OVERFLOW / 2.0**power) for power in (1, 2, 32, 64, 100, 127)]
    found += [(top, 1 + step), (1 + step, top), (top, 2), (top, top)]
    # 181² is just below 2^15 and 182² just above, so the significands decide.
    found += [(x * 2.0**56, y * 2.0**57) for x, y in ((181, 181), (182, 182), (192, 171))]
    found += [(top, 1), (1, top), (top / 2.0**64, 2.0**64), (2.0**64, 2.0**63), (top, 0.5)]
    if dtype == "float":  # 2^24 - 1, and 2^24 + 1
        found += [(4095 * 2.0**52, 4097 * 2.0**52), (97 * 257 * 2.0**52, 673 * 2.0**52)]
    return found


@cache
def special_floats(dtype: DType) -> dict[str, int]:
    """The bits of one float of each kind that the saturation mode changes."""
    top = np.array([float(FLOATS[dtype].max)])
    tie = float((top + FLOATS[dtype].spacing(top) / 2)[0])
    values = {"+inf": np.inf, "-overflow": -tie, "nan": np.nan, "-inf": -np.inf, "+overflow": tie}
    return dict(zip(values, bits_of(list(values.values()), "float").tolist(), strict=True))


@cache
def mixed_floats(dtype: DType) -> Bits:
    """The special floats, and one for each way to round. An odd count shifts them when repeated."""
    step = 2.0 ** -FLOATS[dtype].fraction_bits
    rounded = [1 + step / 2, -1 - 3 * step / 2, 1 + step / 2 + 2.0**-23, -3 - step / 4, 0, 5]
    return np.append(bits_of(rounded, "float"), [*special_floats(dtype).values()]).astype(np.uint32)


def ordinary_floats(seed: object, count: int) -> Bits:
    """Between 1/8 and 32 in size, with every bit of the significand in use."""
    bits = random_bits(seed, "float", count)
    return (bits & 0x83FFFFFF) + np.uint32(0x3E000000)


@cache
def in_range_floats(dtype: DType) -> Bits:
    """Zeros, and those of a Cast's inputs that give a normal number."""
    bits, form = cast_inputs("float", dtype), FLOATS[dtype]
    size = np.abs(decode(bits, "float"))
    kept: Bits = bits[(size == 0) | ((size >= form.least_normal) & (size <= form.max))]
    return kept


@cache
def edge_floats(dtype: DType) -> Bits:
    """Around both ends of the range, at exponents past it, and NaN with each payload bit alone."""
    form, fraction = FLOATS[dtype], FLOATS["float"].fraction_bits
    ones = (1 << fraction) - 1
    payloads = [*(1 << bit for bit in range(fraction)), ones, ones >> 1, 0x1FFF, 0xFFFF]
    nans = bits_of([np.inf, -np.inf], "float")[:, None] | np.array(payloads, np.uint32)
    past = at_every_exponent("float")
    past = spread(past[np.abs(decode(past, "float")) > form.max], 112)
    ends = around(np.array([form.least_normal, form.max]), "float")
    return np.concatenate([beyond_range("float", dtype), nans.ravel(), past, ends])


def converting_copy(dtype: DType, dst: int, floats: Bits, block: int) -> st.CopyOut:
    """A CopyOut that converts these floats, repeated until the result fills whole blocks."""
    whole = np.resize(floats, floats.size + -floats.size % (block // SIZE[dtype]))
    return st.CopyOut("L0C", "float", dst, whole.astype(np.uint32).tobytes().hex(), dtype)
