"""Features of each element of a Cast, of vector arithmetic and of an atomic write."""

import numpy as np

from ascert.model.features.call import feature
from ascert.model.features.lanes import (
    INF,
    MOST_REPEATS,
    NAN,
    OPERANDS,
    ORDINARY,
    OVERFLOW,
    SIGNS,
    TINY,
    VALUES,
    ZERO,
    Codes,
    Lanes,
    least_normal,
    value_range,
)
from ascert.model.numerics.formats import FLOATS, Mask, Values
from ascert.spec.dtypes import is_integer

DROPPED = ("below-half", "just-below-half", "half", "just-above-half", "above-half")
SIGNIFICANDS = ("even", "odd", "zeros", "all-ones")
PLACES = ("first-vector", "later", "past-2^10", "past-2^12", "past-255-vectors")
MARGINS = ("below-min", "min", "max", "above-max")
WIDEST_GAP = 66  # an alignment shifter wraps at 64 at the latest
NUMBERS = [str(number) for number in range(256)]


def first_of(conditions: dict[int, Mask], otherwise: int) -> Codes:
    """For each element, the key of the first condition that holds."""
    codes = np.full(next(iter(conditions.values())).shape, otherwise, np.intp)
    for code, holds in reversed(conditions.items()):
        codes[holds] = code
    return codes


def bit_length(whole: Values) -> Codes:
    return np.frexp(whole)[1]


def _significand(lanes: Lanes, operand: int) -> Codes:
    ones = (1 << FLOATS[lanes.source].fraction_bits) - 1
    fraction = lanes.operands[operand] & ones
    return first_of({3: fraction == ones, 2: fraction == 0, 1: fraction & 1 == 1}, 0)


def _operand_class(lanes: Lanes, operand: int) -> Codes:
    size = np.abs(lanes.values[operand])
    small = {0: size == 0, 1: size < least_normal(lanes.source)}
    return first_of(small | {3: np.isinf(size), 4: np.isnan(size)}, 2)


@feature("lanes", VALUES)
def value(lanes: Lanes) -> Codes:
    """The class of the exact result, in the result's type."""
    exact, (low, high) = lanes.exact, value_range(lanes.result)
    if is_integer(lanes.result):
        beyond = (exact >= high + 1) | (np.ceil(exact) < low)
    else:
        beyond = np.abs(exact) > high
    special = {NAN: np.isnan(exact), INF: np.isinf(exact), OVERFLOW: beyond, ZERO: exact == 0}
    return first_of(special | {TINY: np.abs(exact) < least_normal(lanes.result)}, ORDINARY)


@feature("lanes", ("below-half", "half-or-more"))
def past_max(lanes: Lanes) -> Codes:
    """How far a float result lies past the largest finite one, if by less than one ulp."""
    excess = np.abs(lanes.exact) - value_range(lanes.result)[1]
    steps = excess / FLOATS[lanes.result].spacing(lanes.exact)
    return first_of({-1: ~((steps > 0) & (steps < 1)), 0: steps < 0.5}, 1)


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
    """The part that rounding drops, against half an ulp. The `just-` classes need a sticky bit."""
    rest = lanes.in_units % 1
    off, fits = rest - 0.5, (lanes["value"] == TINY) | (lanes["value"] == ORDINARY)
    classes = {-1: (rest == 0) | ~fits, 0: off < -1 / 8, 1: off < 0, 2: off == 0, 3: off <= 1 / 8}
    return first_of(classes, 4)


@feature("lanes", NUMBERS)
def lone_bit(lanes: Lanes) -> Codes:
    """If just one dropped bit below the half is set, how far below the last kept bit it lies."""
    fraction, exponent = np.frexp(lanes.in_units % 0.5)
    return np.where((fraction == 0.5) & (lanes["value"] == ORDINARY), 1 - exponent, -1)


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
    carries: Mask = (lanes.in_units >= top - 0.5) & (lanes["value"] == ORDINARY)
    return carries.astype(np.intp)


@feature("lanes", NUMBERS)
def exponent(lanes: Lanes) -> Codes:
    """The input's exponent field, or the number of bits in an integer's magnitude."""
    return bit_length(lanes.values[0]) if is_integer(lanes.source) else lanes.exponents[0]


@feature("lanes", NUMBERS)
def input_code(lanes: Lanes) -> Codes:
    """The bits of an input of at most 8 bits."""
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
    """The left exponent minus the right, for normal operands, clamped to `WIDEST_GAP`."""
    gap = np.clip(lanes.exponents[0] - lanes.exponents[1], -WIDEST_GAP, WIDEST_GAP)
    return np.where(lanes.are_normal, gap + WIDEST_GAP, -1)


@feature("lanes", ("adds", "subtracts"))
def effect(lanes: Lanes) -> Codes:
    """Whether a sum or difference adds the two magnitudes or subtracts them."""
    differ = np.signbit(lanes.values[0]) != np.signbit(lanes.values[1])
    codes: Codes = (differ != lanes.function.endswith("sub")).astype(np.intp)
    return codes


@feature("lanes", NUMBERS)
def cancelled(lanes: Lanes) -> Codes:
    """The leading bits that a sum or difference loses."""
    lost = bit_length(np.maximum(*map(np.abs, lanes.values))) - bit_length(lanes.exact)
    return np.where(lanes.are_normal & (lanes.exact != 0) & (lost > 0), lost, -1)


@feature("lanes", NUMBERS)
def underflow(lanes: Lanes) -> Codes:
    """How many binades a tiny result lies below the least normal number."""
    places = bit_length(np.array(least_normal(lanes.result))) - bit_length(lanes.exact)
    return np.where(lanes["value"] == TINY, np.minimum(places, WIDEST_GAP), -1)


@feature("lanes", NUMBERS)
def carry_chain(lanes: Lanes) -> Codes:
    """The bit up to which a carry or borrow ripples from bit 0 of an integer sum or difference."""
    first, second = lanes.operands
    first = ~first if lanes.function == "sub" else first  # a - b borrows where ~a + b carries
    ripples = ((first ^ second) | 1).astype(np.uint64)
    chain = bit_length((ripples ^ ripples + 1).astype(float)) - 1
    return np.where(first & second & 1, chain, -1)


@feature("lanes", NUMBERS)
def result_bits(lanes: Lanes) -> Codes:
    """The number of bits in an exact integer result's magnitude."""
    return bit_length(lanes.exact)


@feature("lanes", NUMBERS)
def first_difference(lanes: Lanes) -> Codes:
    """The highest bit in which the two operands differ: the one that decides a comparison."""
    return bit_length((lanes.operands[0] ^ lanes.operands[1]).astype(float)) - 1


@feature("lanes", MARGINS)
def margin(lanes: Lanes) -> Codes:
    """An exact integer result at an end of the range, or one past it."""
    low, high = value_range(lanes.result)
    return first_of(dict(enumerate(lanes.exact == x for x in (low - 1, low, high, high + 1))), -1)


@feature("lanes", PLACES)
def place(lanes: Lanes) -> Codes:
    starts = [lanes.per_vector, 1 << 10, 1 << 12, MOST_REPEATS * lanes.per_vector]
    return np.searchsorted(starts, np.arange(lanes.size), "right")


@feature("lanes", ("no", "yes"))
def in_tail(lanes: Lanes) -> Codes:
    """Whether the element lies in a last vector that is not full."""
    return (np.arange(lanes.size) >= lanes.size - lanes.size % lanes.per_vector).astype(np.intp)
