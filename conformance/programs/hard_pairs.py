"""Pairs of operands that are hard for a datapath.

They test alignment, cancellation, sticky bits, underflow, long carries and close comparisons.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from ascert.conformance.programs.arithmetic_operands import Pairs
from ascert.conformance.programs.bit_patterns import (
    every_pair,
    pieced_codes,
    shuffled,
    sign_bit,
    special_codes,
)
from ascert.conformance.programs.choices import Choices, SeededChoices
from ascert.model.features.elements import WIDEST_GAP
from ascert.model.numerics.formats import BITS_DTYPE, FLOATS
from ascert.spec.dtypes import SIZE, DType, integer_range, is_integer

CodePairs = Iterator[tuple[int, int]]


@cache
def hard_pairs(function: str, dtype: DType) -> Pairs:
    """The left and the right operands for a function, as the model's arithmetic names it."""
    choices = SeededChoices((function, dtype))
    if function in ("max", "min"):
        found = list(_comparisons(choices, dtype))
    elif is_integer(dtype):
        found = list(_products(choices, dtype) if function == "mul" else _carries(choices, dtype))
        if function == "sub":  # a - b borrows where ~a + b carries
            found = [(~left, right) for left, right in found]
        found += _at_the_ends(function, dtype)
        found += _just_past(choices, dtype) if function == "mul" else ()
    else:
        floats = _Floats(choices, dtype)
        found = list(floats.products() if function == "mul" else floats.sums())
    codes = (np.array(found, object) % (1 << 8 * SIZE[dtype])).astype(BITS_DTYPE[dtype])
    pieced = pieced_codes(dtype)
    parts = [
        codes.T,
        every_pair(special_codes(dtype), special_codes(dtype)),
        (pieced, shuffled(function, pieced)),
    ]
    left, right = map(np.concatenate, zip(*parts, strict=True))
    return left, right


def _comparisons(choices: Choices, dtype: DType) -> CodePairs:
    """For each bit, pairs that first differ there, and whose lower bits compare the other way."""
    sign = sign_bit(dtype)
    for bit, top in product(range(8 * SIZE[dtype] - 1), (0, sign)):
        shared = top | (choices.below(sign >> 2) + (sign >> 3)) % (sign >> 1) >> bit + 1 << bit + 1
        pair = shared | 1 << bit, shared | (1 << bit) - 1
        yield from (pair, pair[::-1])


def _carries(choices: Choices, dtype: DType) -> CodePairs:
    """A carry that starts at one bit and ripples to another."""
    width = 8 * SIZE[dtype]
    for start, _ in product(range(0, width, 4), range(2)):
        for stop in range(start + 1, width + 1):
            chain = (1 << stop) - (2 << start)
            left, right = (choices.below(1 << width) >> stop + 1 << stop + 1 for _ in range(2))
            mixed = choices.below(1 << width) if choices.one_in(2) else -1
            yield left | chain & mixed | 1 << start, right | chain & ~mixed | 1 << start


def _products(choices: Choices, dtype: DType) -> CodePairs:
    """Near each pair of powers of two, so that products of every length wrap to small values."""
    width, is_signed = 8 * SIZE[dtype], integer_range(dtype)[0] < 0
    for first, second in product(range(width), repeat=2):
        sign = choices.pick((1, -1)) if is_signed else 1
        yield sign << first, (1 << second) + choices.below(2)
        yield (2 << first) - 1, sign * ((1 << second) + choices.below(1 << second))


def _just_past(choices: Choices, dtype: DType) -> CodePairs:
    """Products on either side of the range's end, for each length of one factor."""
    high = integer_range(dtype)[1]
    for bits, _ in product(range(2, high.bit_length()), range(2)):
        left = (1 << bits - 1) + choices.below(1 << bits - 1)
        yield from (choices.either_order(left, high // left + more) for more in (0, 1))


def _at_the_ends(function: str, dtype: DType) -> CodePairs:
    low, high = integer_range(dtype)
    for result, right in product(
        (low - 1, low, high, high + 1), (1, 2, 3, -1, high // 2, high, low)
    ):
        left = {"add": result - right, "sub": result + right}.get(function, result // (right or 1))
        if low <= left <= high and low <= right <= high:
            yield left, right


class _Floats:
    def __init__(self, choices: Choices, dtype: DType) -> None:
        self.choices, self.sign = choices, sign_bit(dtype)
        self.bits = FLOATS[dtype].fraction_bits
        self.ones = (1 << self.bits) - 1
        self.top = (self.sign >> self.bits) - 2  # the exponent field of the largest finite number
        self.bias = self.top // 2

    def code(self, exponent: int, fraction: int) -> int:
        return exponent << self.bits | fraction & self.ones

    def pattern(self) -> int:
        """A fraction with few bits set, or few clear, or a run of them."""
        one, other = (1 << self.choices.below(self.bits) for _ in range(2))
        return self.choices.pick(
            (one, one | other, one - 1, ~one, -one, self.choices.below(self.ones))
        )

    def signed(self, left: int, right: int) -> CodePairs:
        """The pair with like signs and with unlike ones, each in a random order."""
        for differ in (0, self.sign):
            sign = self.choices.pick((0, self.sign))
            yield self.choices.either_order(left ^ sign, right ^ sign ^ differ)

    def sums(self) -> CodePairs:
        choices, bits, ones = self.choices, self.bits, self.ones
        wide = [gap + miss for gap in (96, 128, self.top - 3) for miss in (0, 1, 2)]
        for gap in (gap for gap in (*range(WIDEST_GAP + 2), *wide) if gap < self.top):
            fractions = [(0, 0), (ones, ones), (0, 1), (1, 0)]
            fractions += [
                (self.pattern(), self.pattern()) for _ in range(12 if gap < bits + 4 else 1)
            ]
            for number, (large, small) in enumerate(fractions):
                low = 1 + choices.below(self.top - gap)
                pair = self.code(low + gap, large), self.code(low, small)
                if number < 2:  # in both orders for certain
                    yield from ((a, b ^ s) for a, b in (pair, pair[::-1]) for s in (0, self.sign))
                else:
                    yield from self.signed(*pair)
        # Half a unit of the larger, and one bit more or less: only a sticky bit decides these.
        for bit, large, gap in product(range(bits), (0, 1, 2, ones), (bits + 1, bits + 2)):
            high = gap + 1 + choices.below(self.top - gap - 1)
            small = 1 << bit if gap == bits + 1 or choices.one_in(2) else ~0 << bit
            yield from self.signed(self.code(high, large), self.code(high - gap, small))
        for bit in range(bits):  # what a difference drops is the complement
            yield from self.signed(
                self.code(self.bias, 5), self.code(self.bias - bits - 2, -1 << bit)
            )
        # The same after a sum that carries out, and so drops one bit more.
        for gap, large in product(range(1, bits + 1), (ones, ones - 1, ones - 2, ones - 3)):
            high = gap + 1 + choices.below(self.top - gap - 1)
            yield from self.signed(
                self.code(high, large), self.code(high - gap, self.pattern() | 1)
            )
        for bit, exponent in product(
            range(bits + 1), (1, 2, bits // 2, bits + 1, self.bias, self.top)
        ):
            near = self.code(exponent, choices.below(ones))
            for left, right in (
                (near, near ^ 1 << bit),
                (exponent << bits, (exponent << bits) - (1 << bit)),
            ):
                for sign in (0, self.sign):
                    yield from (
                        (left ^ sign, right ^ sign),
                        (left ^ sign, right ^ sign ^ self.sign),
                    )
            yield from self.signed(near, 1 << bit >> 1)  # with a subnormal

    def products(self) -> CodePairs:
        choices, bits, bias = self.choices, self.bits, self.bias
        # Solved so that the dropped bits of the product are a tie, or one lone bit beside one.
        for width, bit, _ in product((bits, bits + 1), range(bits), range(4)):
            half = 1 << width - 1
            for dropped in (half, half + (1 << bit), half - (1 << bit), 1 << bit):
                left = 1 << bits | choices.below(self.ones) | 1
                right = dropped * pow(left, -1, 1 << width)
                yield next(
                    self.signed(self.code(bias, left), self.code(bias + choices.below(4), right))
                )
        # Products next to a power of two, at which rounding carries into the exponent.
        for left in (1 << bits | self.pattern() & self.ones for _ in range(16)):
            for right in ((2 << 2 * bits) // left, ((2 << 2 * bits) - 1) // left + 1):
                yield from self.signed(self.code(bias, left), self.code(bias + 1, right))
        # Results at each depth of underflow, from normal and subnormal operands, and at overflow.
        for depth, _ in product(range(-1, bits + 5), range(24)):
            left = 1 + choices.below(bias - bits - 4 if bias > bits + 5 else 1)
            right = max(1, bias + 1 - depth - left)
            first, second = (self.pattern() if choices.below(4) else 0 for _ in range(2))
            yield choices.pick(list(self.signed(self.code(left, first), self.code(right, second))))
        for lead, depth in product(range(bits), range(-2, bits + 5)):
            subnormal = 1 << lead | self.pattern() & (1 << lead) - 1
            right = min(max(1, bias + bits - lead - depth), self.top)
            yield subnormal | choices.pick((0, self.sign)), self.code(right, self.pattern())
        for result, _ in product((bias, self.top - 1, self.top), range(64)):
            left = bias + choices.below(bias)
            yield from self.signed(
                self.code(left, self.pattern()), self.code(result + bias - left, self.pattern())
            )
