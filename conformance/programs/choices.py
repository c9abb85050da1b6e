"""The one source of choices that every generator draws from, and its weighted numbers."""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Choices:
    """A subclass supplies `below` and `data`. Lower choices should give simpler programs."""

    def below(self, count: int) -> int:
        raise NotImplementedError

    def data(self, size: int) -> bytes:
        raise NotImplementedError

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def one_in(self, count: int) -> bool:
        return self.below(count) == count - 1

    def either_order(self, one: T, other: T) -> tuple[T, T]:
        return (other, one) if self.one_in(2) else (one, other)

    def near_edge(self, low: int, high: int, multiple: int = 1) -> int:
        """A multiple of `multiple` in [low, high], most often near an end or a power of two."""
        low, high = -(-low // multiple), high // multiple
        kind = self.below(6)
        if kind == 0:
            value = low + self.below(3)
        elif kind == 1:
            value = high - self.below(2)
        elif kind == 2:
            value = low + self.below(high - low + 1)
        else:
            power = 1 << self.below(max(high, 1).bit_length())
            value = power + (self.below(power) if kind == 3 else self.below(3) - 1)
        return min(max(value, low), high) * multiple


class SeededChoices(Choices):
    def __init__(self, seed: object) -> None:
        self._random = random.Random(str(seed))
        self._fraction = self._random.random

    def below(self, count: int) -> int:
        return int(self._fraction() * count) if count < 1 << 48 else self._random.randrange(count)

    def data(self, size: int) -> bytes:
        return self._random.randbytes(size)
