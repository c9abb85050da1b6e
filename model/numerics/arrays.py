"""Ways to keep NumPy quick: chunks that stay in cache, and checks that take one pass."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]

CHUNK = 1 << 17  # elements whose temporaries stay in cache
FEW = 1 << 10  # up to this many elements, the number of NumPy calls sets the time


def in_chunks(
    fill: Callable[..., None], operands: Sequence[Numbers], kind: Any, chunk: int = CHUNK
) -> Numbers:
    """An array of this type, made by `fill(*operands, out=...)`, which is given no empty array."""
    size = operands[0].size
    result = np.empty(size, kind)
    with np.errstate(all="ignore"):  # calls nest, which NumPy 1's decorator does not allow
        if size > chunk:
            for at in range(0, size, chunk):
                fill(*[each[at : at + chunk] for each in operands], out=result[at : at + chunk])
        elif size:
            fill(*operands, out=result)
    return result


@cache
def keep_freed_memory() -> None:
    """Otherwise the temporaries of each chunk are paged in afresh, which triples the time.

    glibc keeps free memory up to twice the size of the largest block that it has unmapped, if that
    was under 32 MiB. This block is never touched, so it costs nothing.
    """
    bytes(31 << 20)


def greatest(numbers: Numbers) -> float:
    """NaN if there is one. On a few elements it takes a quarter of the time of `max`."""
    found: float = numbers.item(numbers.argmax())
    return found


def within(numbers: Numbers, low: float, high: float) -> bool:
    """False if there is a NaN."""
    return greatest(numbers) <= high and numbers.item(numbers.argmin()) >= low


def clip(numbers: Numbers, low: float, high: float, out: Numbers | None = None) -> Numbers:
    least, most = _bounds(numbers.dtype, low, high)
    clipped: Numbers
    if numbers.size <= FEW:
        clipped = np.minimum(np.maximum(numbers, least), most, out=out)
    else:
        clipped = numbers.clip(least, most, out)
    return clipped


@cache
def _bounds(kind: np.dtype[Any], low: float, high: float) -> tuple[Numbers, Numbers]:
    """In the numbers' own type, which every version of NumPy treats alike."""
    return np.array(low, kind), np.array(high, kind)
