"""Features of each element of a Cast, of vector arithmetic and of an atomic write."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.model.expected import Elements
from ascert.model.features.call import FEATURES, Call, feature
from ascert.model.numerics.arithmetic import FUNCTIONS, Arithmetic
from ascert.model.numerics.formats import FLOATS, Bits, Mask, Values, as_bits, decode
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, integer_range, is_integer, short_name

Codes = NDArray[np.integer[Any]]

VECTOR_BYTES = 256
MOST_REPEATS = 255  # of one vector instruction, so a longer call must be split
VALUES = ("zero", "tiny", "ordinary", "overflow", "inf", "nan")
OPERANDS = ("zero", "subnormal", "normal", "inf", "nan")
SIGNS = ("+", "-")
DROPPED = ("below-half", "just-below-half", "half", "just-above-half", "above-half")
SIGNIFICANDS = ("even", "odd", "zeros", "all-ones")
PLACES = ("first-vector", "later", "past-2^10", "past-2^12", "past-255-vectors")
MARGINS = ("below-min", "min", "max", "above-max")
CONSTANTS = {"zeros": 0, "ones": 1, "minus-ones": -1, "twos": 2, "halves": 0.5}
WIDEST_GAP = 66  # an alignment shifter wraps at 64 at the latest
_NUMBERS = [str(number) for number in range(256)]
_ZERO, _TINY, _ORDINARY, _OVERFLOW, _INF, _NAN = range(len(VALUES))


def least_normal(dtype: DType) -> float:
    """For an integer type, 1."""
    if is_integer(dtype):
        return 1
    return 2.0 ** (FLOATS[dtype].least_exponent + FLOATS[dtype].fraction_bits)


def value_range(dtype: DType) -> tuple[float, float]:
    return integer_range(dtype) if is_integer(dtype) else (-FLOATS[dtype].max, FLOATS[dtype].max)


def conversion_name(source: DType, result: DType) -> str:
    """The class of a Cast, such as `float-to-narrower-integer`."""
    kinds = ["integer" if is_integer(dtype) else "float" for dtype in (source, result)]
    change = {-1: "narrower", 0: "same-size", 1: "wider"}[np.sign(SIZE[result] - SIZE[source])]
    return f"{kinds[0]}-to-{change}-{kinds[1]}"


def class_name(dtype: DType) -> str:
    """The class of a type in arithmetic. Only `half` is a float that saturates."""
    return "integer" if is_integer(dtype) else "half" if dtype == "half" else "other-float"


class Lanes:
    """The operands of one call. `function` is empty for a Cast, whose result is its input."""

    def __init__(
        self,
        function: str,
        source: DType,
        result: DType,
        operands: Sequence[Bits],
        read: Mask | None,
    ) -> None:
        self.function, self.source, self.operands, self._read = function, source, operands, read
        self.result = source if result == "fp8_e8m0_t" else result  # it has bfloat16's range
        self.size = operands[0].size
        self.per_vector = VECTOR_BYTES // max(SIZE[source], SIZE[result])
        self._codes: dict[str, Codes] = {}
        self._distinct: dict[tuple[str, ...], list[tuple[str, ...]]] = {}

    def __getitem__(self, name: str) -> Codes:
        if name not in self._codes:
            with np.errstate(all="ignore"):
                self._codes[name] = FEATURES[name].observe(self)
        return self._codes[name]

    def distinct(self, names: tuple[str, ...]) -> list[tuple[str, ...]]:
        """The combinations of these features' values that some element has."""
        if names not in self._distinct:
            labels = [FEATURES[name].labels for name in names]
            key = np.zeros(self.size, np.intp)
            for name, own in zip(names, labels, strict=True):
                key = key * (len(own) + 1) + self[name] + 1
            keys = np.flatnonzero(np.bincount(key if self._read is None else key[self._read]))
            rows = np.array(np.unravel_index(keys, [len(own) + 1 for own in labels])).T.tolist()
            self._distinct[names] = [
                tuple([own[at - 1] for own, at in zip(labels, row, strict=True)])
                for row in rows
                if 0 not in row
            ]
        return self._distinct[names]

    @cached_property
    def values(self) -> list[Values]:
        return [decode(bits, self.source) for bits in self.operands]

    @cached_property
    def exact(self) -> Values:
        """The result before rounding, as nearly as float64 holds it."""
        return FUNCTIONS[self.function](*self.values) if self.function else self.values[0]

    @cached_property
    def in_units(self) -> Values:
        """The size of the result, counted in steps of the result's type."""
        size: Values = np.abs(self.exact)
        return size if is_integer(self.result) else size / FLOATS[self.result].spacing(size)

    @cached_property
    def exponents(self) -> list[Codes]:
        """The exponent field of each float operand."""
        shift, sign = FLOATS[self.source].fraction_bits, 1 << 8 * SIZE[self.source] - 1
        return [((bits & sign - 1) >> shift).astype(np.intp) for bits in self.operands]

    @cached_property
    def are_normal(self) -> Mask:
        both: Mask = (self["left"] == OPERANDS.index("normal")) & (self["right"] == self["left"])
        return both


def lanes_of(call: Call) -> Lanes:
    if "lanes" not in call:
        outcome, step = call.outcome, call.step
        elements = outcome.transfer.combined if outcome.transfer else outcome.expected
        assert isinstance(elements, Elements)
        operation, result = elements.operation, elements.operation.result_type
        function = operation.function if isinstance(operation, Arithmetic) else ""
        source = step.srcType if isinstance(step, st.Cast) else result
        read = call.effect.bytes_read[:: SIZE[result]]
        data = tuple(bits.tobytes() for bits in elements.operands)
        call["lanes"] = _lanes(function, source, result, data, read if 0 in read else b"")
    found: Lanes = call["lanes"]
    return found


@lru_cache(maxsize=16)  # the same operands are often sent in one CTRL state after another
def _lanes(
    function: str, source: DType, result: DType, data: tuple[bytes, ...], read: bytes
) -> Lanes:
    operands = [as_bits(each, source) for each in data]
    return Lanes(function, source, result, operands, np.frombuffer(read, bool) if read else None)


def _first_of(conditions: dict[int, Mask], otherwise: int) -> Codes:
    """For each element, the key of the first condition that holds."""
    codes = np.full(next(iter(conditions.values())).shape, otherwise, np.intp)
    for code, holds in reversed(conditions.items()):
        codes[holds] = code
    return codes


def _bit_length(whole: Values) -> Codes:
    return np.frexp(whole)[1]


def _significand(lanes: Lanes, operand: int) -> Codes:
    ones = (1 << FLOATS[lanes.source].fraction_bits) - 1
    fraction = lanes.operands[operand] & ones
    return _first_of({3: fraction == ones, 2: fraction == 0, 1: fraction & 1 == 1}, 0)


def _operand_class(lanes: Lanes, operand: int) -> Codes:
    size = np.abs(lanes.values[operand])
    small = {0: size == 0, 1: size < least_normal(lanes.source)}
    return _first_of(small | {3: np.isinf(size), 4: np.isnan(size)}, 2)


@feature()
def operation(call: Call) -> str:
    """The op, an atomic function, or the two types of a Cast."""
    if isinstance(call.step, st.Cast):
        return f"{short_name(call.step.srcType)}-to-{short_name(call.step.dstType)}"
    return f"atomic-{lanes_of(call).function}" if call.outcome.transfer else call.op.name


@feature()
def round_mode(call: Call) -> str:
    return str(call.step.roundMode)


@feature()
def sat_mode(call: Call) -> str:
    return str(call.step.satMode)


@feature()
def source_type(call: Call) -> str:
    return short_name(lanes_of(call).source)


@feature()
def conversion(call: Call) -> str:
    return conversion_name(call.step.srcType, call.step.dstType)


@feature()
def type_class(call: Call) -> str:
    return class_name(call.step.dtype)


@feature()
def saturates(call: Call) -> str:
    transfer = call.outcome.transfer
    elements = transfer.combined if transfer else call.outcome.expected
    assert isinstance(elements, Elements)
    return "yes" if getattr(elements.operation, "saturate", False) else "no"


@feature()
def elements(call: Call) -> str:
    return next((f"past-2^{bit}" for bit in (16, 15) if lanes_of(call).size > 1 << bit), "fewer")


@feature()
def tail(call: Call) -> str:
    """How many elements its last vector holds."""
    lanes = lanes_of(call)
    names = {0: "full", 1: "one", lanes.per_vector - 1: "all-but-one"}
    return names.get(lanes.size % lanes.per_vector, "some") if lanes.size > 1 else "single"


@feature()
def alone(call: Call) -> str:
    """The class of the one element that is not ordinary, in a call of more than one vector.

    A fast path that screens its input for such values may overlook one kind, or one place.
    """
    lanes = lanes_of(call)
    if lanes.size <= lanes.per_vector:
        return "short"
    (special,) = np.nonzero(lanes["value"] != _ORDINARY)
    if special.size != 1:
        return "several" if special.size else "none"
    sign = lanes["sign"][special[0]]
    return (SIGNS[sign] if sign >= 0 else "") + VALUES[lanes["value"][special[0]]]


@feature("several")
def registers(call: Call) -> set[str]:
    """The whole vectors that hold one class only, or one element that is not ordinary."""
    lanes = lanes_of(call)
    whole = lanes["value"][: lanes.size - lanes.size % lanes.per_vector].reshape(
        -1, lanes.per_vector
    )
    special = whole != _ORDINARY
    is_lone = special.sum(axis=1) == 1
    pure, lone = whole[(whole == whole[:, :1]).all(axis=1), 0], whole[is_lone][special[is_lone]]
    return {
        f"{how}-{VALUES[at]}"
        for how, found in {"only": pure, "one": lone}.items()
        for at in found.tolist()
    }


@feature("several")
def uniform(call: Call) -> list[str]:
    """Whole operands that invite a short cut."""
    lanes = lanes_of(call)
    found = []
    for name, bits in zip(("left", "right"), lanes.operands, strict=False):
        if lanes.size >= lanes.per_vector and (bits == bits[0]).all():
            number = float(decode(bits[:1], lanes.source)[0])
            kind = next((key for key, each in CONSTANTS.items() if each == number), "constant")
            found.append(f"{name}:{kind}")
    if len(lanes.operands) > 1 and not found and (lanes.operands[0] == lanes.operands[1]).all():
        found.append("equal")
    return found


@feature("lanes", VALUES)
def value(lanes: Lanes) -> Codes:
    """The class of the exact result, in the result's type."""
    exact, (low, high) = lanes.exact, value_range(lanes.result)
    if is_integer(lanes.result):
        beyond = (exact >= high + 1) | (np.ceil(exact) < low)
    else:
        beyond = np.abs(exact) > high
    special = {_NAN: np.isnan(exact), _INF: np.isinf(exact), _OVERFLOW: beyond, _ZERO: exact == 0}
    return _first_of(special | {_TINY: np.abs(exact) < least_normal(lanes.result)}, _ORDINARY)


@feature("lanes", ("below-half", "half-or-more"))
def past_max(lanes: Lanes) -> Codes:
    """How far a float result lies past the largest one, if by less than one step."""
    steps = (np.abs(lanes.exact) - value_range(lanes.result)[1]) / FLOATS[lanes.result].spacing(
        lanes.exact
    )
    return _first_of({-1: ~((steps > 0) & (steps < 1)), 0: steps < 0.5}, 1)


@feature("lanes", VALUES)
def neighbour(lanes: Lanes) -> Codes:
    """The class of the element before."""
    return np.append(-1, lanes["value"][:-1])


@feature("lanes", SIGNS)
def sign(lanes: Lanes) -> Codes:
    is_negative = lanes.exact < 0 if is_integer(lanes.source) else np.signbit(lanes.exact)
    return np.where(np.isnan(lanes.exact), -1, is_negative)


@feature("lanes", DROPPED)
def dropped(lanes: Lanes) -> Codes:
    """What rounding drops. *Just* means that only a sticky bit tells it from a half."""
    rest = lanes.in_units % 1
    off, fits = rest - 0.5, (lanes["value"] == _TINY) | (lanes["value"] == _ORDINARY)
    classes = {-1: (rest == 0) | ~fits, 0: off < -1 / 8, 1: off < 0, 2: off == 0, 3: off <= 1 / 8}
    return _first_of(classes, 4)


@feature("lanes", _NUMBERS)
def lone_bit(lanes: Lanes) -> Codes:
    """If rounding drops one set bit below the half, how far below the last kept bit it lies."""
    fraction, exponent = np.frexp(lanes.in_units % 0.5)
    return np.where((fraction == 0.5) & (lanes["value"] == _ORDINARY), 1 - exponent, -1)


@feature("lanes", ("no", "yes"))
def dropped_half(lanes: Lanes) -> Codes:
    return (lanes.in_units % 1 >= 0.5).astype(np.intp)


@feature("lanes", ("even", "odd"))
def kept(lanes: Lanes) -> Codes:
    """The last bit that rounding keeps."""
    return (lanes.in_units % 2 >= 1).astype(np.intp)


@feature("lanes", ("no", "yes"))
def rounds_to_power(lanes: Lanes) -> Codes:
    """Whether rounding to nearest carries out of a significand of all ones."""
    top = 2 << FLOATS[lanes.result].fraction_bits
    carries: Mask = (lanes.in_units >= top - 0.5) & (lanes["value"] == _ORDINARY)
    return carries.astype(np.intp)


@feature("lanes", _NUMBERS)
def exponent(lanes: Lanes) -> Codes:
    """The input's exponent field, or the number of bits in an integer's magnitude."""
    return _bit_length(lanes.values[0]) if is_integer(lanes.source) else lanes.exponents[0]


@feature("lanes", _NUMBERS)
def input_code(lanes: Lanes) -> Codes:
    """Of an 8-bit input."""
    return lanes.operands[0].astype(np.intp)


@feature("lanes", SIGNIFICANDS)
def significand(lanes: Lanes) -> Codes:
    return _significand(lanes, 0)


@feature("lanes", SIGNIFICANDS)
def right_significand(lanes: Lanes) -> Codes:
    return _significand(lanes, 1)


@feature("lanes", OPERANDS)
def left(lanes: Lanes) -> Codes:
    return _operand_class(lanes, 0)


@feature("lanes", OPERANDS)
def right(lanes: Lanes) -> Codes:
    return _operand_class(lanes, 1)


@feature("lanes", ("++", "+-", "-+", "--"))
def signs(lanes: Lanes) -> Codes:
    first, second = map(np.signbit, lanes.values)
    codes: Codes = 2 * first + second
    return codes


@feature("lanes", [str(gap) for gap in range(-WIDEST_GAP, WIDEST_GAP + 1)])
def exponent_gap(lanes: Lanes) -> Codes:
    """The left exponent less the right, between normal operands. Wider gaps count as the widest."""
    gap = np.clip(lanes.exponents[0] - lanes.exponents[1], -WIDEST_GAP, WIDEST_GAP)
    return np.where(lanes.are_normal, gap + WIDEST_GAP, -1)


@feature("lanes", ("adds", "subtracts"))
def effect(lanes: Lanes) -> Codes:
    """What a sum or difference does with the two magnitudes."""
    differ = np.signbit(lanes.values[0]) != np.signbit(lanes.values[1])
    codes: Codes = (differ != (lanes.function == "sub")).astype(np.intp)
    return codes


@feature("lanes", _NUMBERS)
def cancelled(lanes: Lanes) -> Codes:
    """The leading bits that a sum or difference loses."""
    lost = _bit_length(np.maximum(*map(np.abs, lanes.values))) - _bit_length(lanes.exact)
    return np.where(lanes.are_normal & (lanes.exact != 0) & (lost > 0), lost, -1)


@feature("lanes", _NUMBERS)
def underflow(lanes: Lanes) -> Codes:
    """How many places a tiny result is shifted by."""
    places = _bit_length(np.array(least_normal(lanes.result))) - _bit_length(lanes.exact)
    return np.where(lanes["value"] == _TINY, np.minimum(places, WIDEST_GAP), -1)


@feature("lanes", _NUMBERS)
def carry_chain(lanes: Lanes) -> Codes:
    """The bit up to which a carry or borrow ripples from bit 0 of an integer sum or difference."""
    first, second = lanes.operands
    first = ~first if lanes.function == "sub" else first  # a - b borrows where ~a + b carries
    ripples = ((first ^ second) | 1).astype(np.uint64)
    chain = _bit_length((ripples ^ ripples + 1).astype(float)) - 1
    return np.where(first & second & 1, chain, -1)


@feature("lanes", _NUMBERS)
def result_bits(lanes: Lanes) -> Codes:
    """The number of bits in an exact integer result's magnitude."""
    return _bit_length(lanes.exact)


@feature("lanes", _NUMBERS)
def first_difference(lanes: Lanes) -> Codes:
    """The highest bit in which the two operands differ: the one that decides a comparison."""
    return _bit_length((lanes.operands[0] ^ lanes.operands[1]).astype(float)) - 1


@feature("lanes", MARGINS)
def margin(lanes: Lanes) -> Codes:
    """An exact integer result at an end of the range, or one past it."""
    low, high = value_range(lanes.result)
    return _first_of(dict(enumerate(lanes.exact == x for x in (low - 1, low, high, high + 1))), -1)


@feature("lanes", PLACES)
def place(lanes: Lanes) -> Codes:
    starts = [lanes.per_vector, 1 << 10, 1 << 12, MOST_REPEATS * lanes.per_vector]
    return np.searchsorted(starts, np.arange(lanes.size), "right")


@feature("lanes", ("no", "yes"))
def in_tail(lanes: Lanes) -> Codes:
    """Whether it lies in a last vector that is not full."""
    return (np.arange(lanes.size) >= lanes.size - lanes.size % lanes.per_vector).astype(np.intp)
