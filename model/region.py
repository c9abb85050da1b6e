"""The geometry of a copy's source or destination, answered by arithmetic where it can be."""

from collections.abc import Iterable
from functools import lru_cache
from math import prod

import numpy as np
from numpy.typing import NDArray

PAGE = 4096


class Region:
    """Blocks of `length` bytes. `dims` holds (count, stride) from the outermost loop inward."""

    __slots__ = ("addr", "blocks", "dims", "end", "length")

    def __init__(self, addr: int, length: int, dims: tuple[tuple[int, int], ...] = ()) -> None:
        self.addr, self.length, self.dims = addr, length, dims
        self.blocks, self.end = 1, addr + length
        for count, stride in dims:
            self.blocks *= count
            if count > 1:
                self.end += (count - 1) * stride

    def starts(self) -> list[int]:
        starts = [self.addr]
        for count, stride in self.dims:
            if count != 1:
                starts = [start + i * stride for start in starts for i in range(count)]
        return starts

    def offsets(self) -> NDArray[np.int64]:
        """Each block's start, counted from `addr`."""
        offsets = np.zeros(1, np.int64)
        for count, stride in self.dims:
            if count != 1:
                offsets = np.add.outer(offsets, np.arange(count) * stride).ravel()
        return offsets

    def cluster(self) -> tuple[list[int], int]:
        """The axes along which blocks lie close together, and the bytes that those axes span."""
        near, span = [], self.length
        for stride, axis, count in sorted([(s, at, n) for at, (n, s) in enumerate(self.dims)]):
            if count <= 1:
                near.append(axis)
            elif stride <= span + PAGE:
                near.append(axis)
                span += (count - 1) * stride
        return sorted(near), span

    def footprint(self) -> int:
        """Its cost in bytes: the memory that it touches, or its data if that is more."""
        span = self.end - self.addr
        if span > PAGE:
            span = _pages_touched(self.length, self.dims)
        return max(span, self.blocks * self.length)

    def is_aligned(self, size: int) -> bool:
        """Whether every block starts and ends at a multiple of `size`."""
        strides = [stride for count, stride in self.dims if count > 1]
        return all(number % size == 0 for number in (self.addr, self.length, *strides))

    def is_nested(self) -> bool:
        """Whether each loop starts past the end of the one inside it: no overlap, no interleave."""
        return self._steps_clear(self.dims[::-1])

    def overlaps(self) -> list[tuple[int, int]]:
        """The (address, size) ranges that two or more blocks cover."""
        if self._steps_clear(sorted(self.dims, key=lambda dim: dim[1])):
            return []
        offsets = np.sort(self.offsets())
        twice = np.flatnonzero(np.diff(offsets) < self.length)
        if not twice.size:
            return []
        lows, highs = offsets[twice + 1], offsets[twice] + self.length
        gaps = lows[1:] > highs[:-1]
        lows, highs = lows[np.append(True, gaps)], highs[np.append(gaps, True)]
        sizes = (highs - lows).tolist()
        return [(self.addr + low, size) for low, size in zip(lows.tolist(), sizes, strict=True)]

    def locate(self, addr: int) -> tuple[tuple[int, ...], int] | None:
        """The loop indices of the last block that covers `addr`, and the offset within it."""
        if not self.blocks or not self.addr <= addr < self.end:
            return None
        within = (addr - self.addr) - self.offsets()
        hits = np.flatnonzero((within >= 0) & (within < self.length))
        if not hits.size:
            return None
        index = np.unravel_index(hits[-1], [count for count, _ in self.dims] or [1])
        return tuple(map(int, index)), int(within[hits[-1]])

    def _steps_clear(self, inside_out: Iterable[tuple[int, int]]) -> bool:
        span = self.length
        for count, stride in inside_out:
            if count > 1:
                if stride < span:
                    return False
                span += (count - 1) * stride
        return True


@lru_cache(maxsize=4096)  # a kernel repeats a few shapes at many addresses
def _pages_touched(length: int, dims: tuple[tuple[int, int], ...]) -> int:
    """The bytes of memory that a region touches. Each cluster of blocks takes at least a page."""
    near, span = Region(0, length, dims).cluster()
    return prod(n for axis, (n, _) in enumerate(dims) if axis not in near) * max(span, PAGE)
