"""Ways of drawing from `Choices` that only the fuzzer needs."""

from collections.abc import Sequence
from typing import TypeVar

from ascert.conformance.programs.choices import Choices

T = TypeVar("T")


def past_power(choices: Choices, low: int, high: int) -> int:
    """A little more than 2^k, for a k in [low, high], so that the last chunk is a partial one."""
    power = 1 << low + choices.below(high - low + 1)
    return power + 1 + choices.below(choices.pick((1, 4, max(1, power // 4))))


def in_any_order(choices: Choices, options: Sequence[T]) -> list[T]:
    left = list(options)
    return [left.pop(choices.below(len(left))) for _ in options]
