"""Sparse memory in which every byte carries a flag saying whether its value is known.

A *cell* is two bytes, the value and then the flag, so that one copy moves both.
"""

from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.model.region import PAGE, Region

KNOWN = 0xFF
UNKNOWN = 0
_BLANK_PAGE = bytes(2 * PAGE)
_FEW_BLOCKS = 24  # below this, slicing beats setting up an array view


def known_cells(data: bytes) -> bytearray:
    cells = bytearray((KNOWN,)) * (2 * len(data))
    cells[::2] = data
    return cells


class Memory:
    def __init__(self, under: "Memory | None" = None) -> None:
        """With `under`, it is an overlay: it starts with that content, and never changes it."""
        self._under = under
        self._slabs: dict[int, tuple[int, bytearray]] = {}  # page number -> first page, cells

    def read(self, addr: int, size: int) -> bytearray:
        cells, at = self._window(addr, size)
        return cells[at : at + 2 * size]

    def write(self, addr: int, new: bytes | bytearray | memoryview) -> None:
        cells, at = self._window(addr, len(new) // 2)
        cells[at : at + len(new)] = new

    def forget(self, addr: int, size: int) -> None:
        cells, at = self._window(addr, size)
        cells[at + 1 : at + 2 * size : 2] = bytes(size)

    def clear(self) -> None:
        """Every byte becomes unknown."""
        self._slabs = {}
        if self._under:
            self.write_pages(dict.fromkeys(self._under._slabs, _BLANK_PAGE))

    def changed_pages(self) -> dict[int, bytes]:
        """The cells of each page that differs from its initial content, by page number."""
        start = self._under or Memory()
        pages = {number: self._page(number) for number in self._slabs}
        return {number: cells for number, cells in pages.items() if cells != start._page(number)}

    def write_pages(self, pages: Mapping[int, bytes]) -> None:
        for number, cells in pages.items():
            self.write(number * PAGE, cells)

    def is_like(self, other: "Memory") -> bool:
        return all(self._page(n) == other._page(n) for n in self._slabs.keys() | other._slabs)

    def _page(self, number: int) -> bytes:
        return bytes(self.read(number * PAGE, PAGE)) if number in self._slabs else _BLANK_PAGE

    def gather(self, region: Region) -> bytearray:
        """The cells of the region's blocks, end to end."""
        if region.blocks <= _FEW_BLOCKS:
            return bytearray().join([self.read(at, region.length) for at in region.starts()])
        cells = bytearray(2 * region.blocks * region.length)
        dense = _as_blocks(cells, region)
        for index, view in self._views(region):
            dense[index] = view
        return cells

    def scatter(self, region: Region, cells: bytearray | memoryview) -> None:
        if region.blocks <= _FEW_BLOCKS:
            width = 2 * region.length
            for number, at in enumerate(region.starts()):
                self.write(at, cells[number * width : (number + 1) * width])
            return
        dense = _as_blocks(cells, region)
        for index, view in self._views(region):
            view[...] = dense[index]

    def copy_from(self, other: "Memory", source: Region, destination: Region) -> None:
        """Copies the cells unchanged, in one strided copy if each side is a single cluster."""
        if source.blocks > _FEW_BLOCKS and source.length == destination.length:
            reads = [view for _, view in islice(other._views(source), 2)]
            writes = [view for _, view in islice(self._views(destination), 2)]
            if len(reads) == len(writes) == 1:
                writes[0][...] = reads[0]
                return
        self.scatter(destination, other.gather(source))

    def _views(self, region: Region) -> Iterator[tuple[tuple[Any, ...], NDArray[np.void]]]:
        """A strided view for each cluster of nearby blocks, with its index among all blocks."""
        near, span = region.cluster()
        dims = [region.dims[axis] for axis in near]
        shape, strides = [n for n, _ in dims], [2 * stride if n > 1 else 0 for n, stride in dims]
        choices = [
            [(slice(None), 0)] if axis in near else [(i, i * stride) for i in range(count)]
            for axis, (count, stride) in enumerate(region.dims)
        ]
        for choice in product(*choices):
            cells, at = self._window(region.addr + sum(offset for _, offset in choice), span)
            view = np.ndarray(shape, f"V{2 * region.length}", cells, at, strides)
            yield tuple(index for index, _ in choice), view

    def _window(self, addr: int, size: int) -> tuple[bytearray, int]:
        """One buffer that holds the whole range, and where in it the range starts."""
        first, last = addr // PAGE, (addr + (size or 1) - 1) // PAGE
        slab = self._slabs.get(first)
        # A slab loses pages only at its ends, so one that holds both ends holds all between.
        if slab is None or slab is not self._slabs.get(last):
            slab = (first, bytearray(2 * PAGE * (last - first + 1)))
            for page in range(first, last + 1):
                if old := self._slabs.get(page) or (self._under and self._under._slabs.get(page)):
                    source, target = 2 * PAGE * (page - old[0]), 2 * PAGE * (page - first)
                    slab[1][target : target + 2 * PAGE] = old[1][source : source + 2 * PAGE]
                self._slabs[page] = slab
        return slab[1], 2 * (addr - slab[0] * PAGE)


def _as_blocks(cells: bytearray | memoryview, region: Region) -> NDArray[np.void]:
    return np.frombuffer(cells, f"V{2 * region.length}").reshape([n for n, _ in region.dims])
