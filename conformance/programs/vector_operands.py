"""Operands for an elementwise op of any shape, and calls with results of chosen classes."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

import numpy as np

from ascert.conformance.programs.arithmetic_operands import (
    Operands,
    elementwise_steps,
    has_scalar,
    operand_pairs,
)
from ascert.conformance.programs.bit_patterns import (
    bits_of,
    every_code,
    pieced_codes,
    random_bits,
    sign_bit,
    special_codes,
    spread,
)
from ascert.conformance.programs.fused_operands import fused_triples
from ascert.conformance.programs.hard_pairs import hard_pairs
from ascert.model.features.corners import corner_codes
from ascert.model.features.lanes import (
    ORDINARY,
    SATURATING,
    SIGNS,
    VALUES,
    Codes,
    Lanes,
    value_range,
)
from ascert.model.numerics.formats import BITS_DTYPE, FLOATS, Bits
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer
from ascert.spec.rulebook import Spec

Result = tuple[str, str]  # a class and a sign, which is empty for NaN

# For each function, the core's function whose hard pairs and bins it shares.
DATAPATHS = {"add": "add", "mul": "mul", "maximum": "max", "minimum": "min", "abs-sub": "sub"}
BOUNDARY_ONLY = ("div", "exp", "ln", "sqrt")
_FUSED_CORNERS = ["+zero", "-zero", "+one", "-one", "+max", "-max", "+inf", "-inf", "+nan"]


def extension_ops(spec: Spec, extensions: Collection[str]) -> Iterator[tuple[st.Op, DType]]:
    """The elementwise ops that these extensions add, on each of their types."""
    for op in st.ops_in("elementwise", extensions):
        yield from ((op, dtype) for dtype in spec.dtypes(op.name) if op.extension)


def corners_of(op: st.Op, dtype: DType) -> dict[str, int]:
    """The corner operands by name. An op with three operands gets fewer, to limit combinations."""
    codes = corner_codes(dtype)
    return {name: codes[name] for name in _FUSED_CORNERS} if len(op.operands) > 2 else codes


def corner_operands(op: st.Op, dtype: DType) -> Operands:
    return _combinations(*[_corner_bits(op, dtype)] * len(op.operands))


@cache
def operands_for(name: str, dtype: DType) -> Operands:
    """The operands to test an op with. Each scalar costs a step, so there are few scalars."""
    op, special = st.OPS[name], special_codes(dtype)
    if not op.extension:
        return operand_pairs(dtype)
    modest = bits_of([3, 1, 5, 2, 7], dtype)
    parts = [tuple(np.roll(modest, place) for place in range(len(op.operands)))]
    if has_scalar(op):
        few = np.append(modest[0], spread(special, 5)[1:])
        corners = _corner_bits(op, dtype)  # as scalars they have a case of their own
        parts = [_combinations(np.append(modest[0], corners), np.setdiff1d(special, corners))]
        parts.append(_combinations(few, np.setdiff1d(_single_bits(dtype), special)))
    elif op.function in BOUNDARY_ONLY:
        nans = _single_bits(dtype)[: FLOATS[dtype].fraction_bits]
        nans |= bits_of([np.inf], dtype)
        nans[::2] |= sign_bit(dtype)
        parts += [corner_operands(op, dtype), *_in_each_place(op, nans, special)]
    elif op.function in DATAPATHS:
        parts.append(hard_pairs(DATAPATHS[op.function], dtype))
    elif len(op.operands) == 1:
        parts.append((_unary_inputs(dtype),))
    else:
        parts += [fused_triples(dtype), *_in_each_place(op, special, modest)]
    return joined(parts)


def joined(parts: Sequence[Sequence[Bits]]) -> Operands:
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


class Specimens:
    """Operands that can share a call, by the class of their judged result."""

    def __init__(self, op: st.Op, dtype: DType, operands: Operands) -> None:
        self.op, self.dtype, self.operands = op, dtype, operands
        lanes = Lanes(op.function, dtype, dtype, operands, None)
        self.per_vector = lanes.per_vector
        self._places: dict[Result, Codes] = {}
        for value, sign in np.unique([lanes["value"], lanes["sign"]], axis=1).T.tolist():
            found = np.flatnonzero(
                lanes.judged & (lanes["value"] == value) & (lanes["sign"] == sign)
            )
            if found.size:
                self._places[VALUES[value], SIGNS[sign] if sign >= 0 else ""] = found
        self.results = list(self._places)
        # These need not be judged. For an op such as Exp, no ordinary result is.
        self._ordinary = np.flatnonzero((lanes["value"] == ORDINARY) & (operands[0] != 0))
        # An element that is copied through shows only where the op would have changed it.
        first = lanes.values[0]
        self._changed = np.flatnonzero(lanes.judged & (lanes.exact != first) & ~np.isnan(first))

    @property
    def sensitive_classes(self) -> list[str]:
        """The classes of result that CTRL can change, or else just `ordinary`."""
        values = dict.fromkeys(value for value, _ in self.results)
        return [value for value in SATURATING if value in values] or ["ordinary"]

    def mixed(self, seed: object, count: int = 0) -> Operands:
        """`count` elements that cycle through the classes, or without `count`, one of each class.

        The period is odd, so that each class visits every lane. The last element saturates if any
        can, and not to zero, which a lost element might hold too.
        """
        groups = [self._places[row] for row in sorted(self.results, key=lambda x: x[0] != "nan")]
        if count:
            groups = [self._ordinary] * (len(groups) % 2) + [self._changed, *groups]
        count = count or len(groups)
        places = np.empty(count, np.intp)
        for back, group in enumerate(groups[::-1]):
            own = places[::-1][back :: len(groups)]
            own[:] = _picks((seed, back), group, own.size)
        return self._at(places)

    def only(self, seed: object, result: Result, count: int) -> Operands:
        return self._at(_picks(seed, self._places[result], count))

    def alone(self, seed: object, result: Result, count: int, place: int) -> Operands:
        places = _picks(seed, self._ordinary, count)
        places[place] = _picks(seed, self._places[result], 1)[0]
        return self._at(places)

    def step(self, operands: Operands) -> st.Step:
        (step,) = elementwise_steps(self.op, self.dtype, *operands)
        return step

    def _at(self, places: Codes) -> Operands:
        return tuple(bits[places] for bits in self.operands)


@cache
def specimens(name: str, dtype: DType) -> list[Specimens]:
    """One set of operands, or for an op with a scalar, one for each sign of the scalar."""
    op = st.OPS[name]
    if not has_scalar(op):
        operands = joined([corner_operands(op, dtype), operands_for(name, dtype)])
        return [Specimens(op, dtype, operands)]
    low, high = value_range(dtype)
    # With this scalar, results should often overflow, and comparisons should go both ways.
    is_large = op.function == "add" or (is_integer(dtype) and op.function != "mul")
    size = high / 3 if is_large else 3.3
    scalars = bits_of([size, -size] if low else [size], dtype)
    elements = np.append(special_codes(dtype), random_bits(name, dtype, 32))
    return [Specimens(op, dtype, _combinations(elements, each)) for each in scalars[:, None]]


def _picks(seed: object, places: Codes, count: int) -> Codes:
    return places[random_bits(seed, "uint32_t", count) % places.size]


def _combinations(*choices: Bits) -> Operands:
    return tuple(grid.ravel() for grid in np.meshgrid(*choices, indexing="ij"))


def _in_each_place(op: st.Op, codes: Bits, others: Bits) -> Iterator[Operands]:
    for place in range(len(op.operands)):
        yield tuple(
            codes if at == place else np.resize(np.roll(others, at), codes.size)
            for at in range(len(op.operands))
        )


def _corner_bits(op: st.Op, dtype: DType) -> Bits:
    return np.array(list(corners_of(op, dtype).values()), BITS_DTYPE[dtype])


def _single_bits(dtype: DType) -> Bits:
    return (1 << np.arange(8 * SIZE[dtype])).astype(BITS_DTYPE[dtype])


def _unary_inputs(dtype: DType) -> Bits:
    """Inputs with each exponent, or for integers each bit length, in both signs."""
    if SIZE[dtype] == 1:
        return every_code(dtype)
    single = _single_bits(dtype)
    if is_integer(dtype):
        sizes = np.append(single, single | random_bits("low", dtype, single.size) & single - 1)
        opposites = -sizes
    else:
        unit = 1 << FLOATS[dtype].fraction_bits
        exponents = np.arange(0, sign_bit(dtype), unit).astype(single.dtype)
        sizes = np.append(single, exponents | random_bits("low", dtype, exponents.size) % unit)
        opposites = sizes ^ sign_bit(dtype)
    return np.concatenate([special_codes(dtype), pieced_codes(dtype), sizes, opposites])
