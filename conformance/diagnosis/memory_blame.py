"""Traces every wrong byte of a program's reads to the copy that wrote it, or should not have."""

from collections import defaultdict

import numpy as np

from ascert.conformance.diagnosis.examined import NOWHERE, Examined, Places
from ascert.model.region import Region
from ascert.spec import steps as st
from ascert.spec.paths import PATHS

_MOST_SUSPECTS = 8


class MemoryBlame:
    """All is by step. A copy that is blamed has an entry in `suspects`, which lists the others."""

    def __init__(self, examined: Examined) -> None:
        self._steps, self._outcomes = examined.case.steps, examined.outcomes
        self._written: defaultdict[int, list[tuple[Places, ...]]] = defaultdict(list)
        self.stray: dict[int, tuple[int, Places]] = {}  # the read, and the places in its reply
        self.ownerless: dict[int, Places] = {}  # by read: bytes that no copy could have changed
        self.suspects: defaultdict[int, set[int]] = defaultdict(set)
        for index, wrong in examined.wrong.items():
            if isinstance(read := self._steps[index], st.Read) and wrong.places.size:
                self._trace(index, read, wrong.places)
        self.accused = {each for others in self.suspects.values() for each in others}

    def written(self, copy: int) -> tuple[Places, ...]:
        """For each wrong byte: the read, its place there, and its place among the copy's bytes."""
        parts = self._written.get(copy)
        return tuple(map(np.concatenate, zip(*parts, strict=True))) if parts else (NOWHERE,) * 3

    def _trace(self, at: int, read: st.Read, places: Places) -> None:
        passed: list[int] = []  # the copies into this memory since the bytes were last written
        for index in reversed(range(at)):
            step, transfer = self._steps[index], self._outcomes[index].transfer
            if isinstance(step, st.Write | st.Fill) and step.mem == read.mem:
                size = step.size if isinstance(step, st.Fill) else len(step.data) // 2
                is_own = _locate(Region(step.addr, size), read, places) >= 0
                self._blame_stray(at, read, places[is_own], passed)
            elif _destination(step) == read.mem:
                is_own = np.zeros(places.size, bool)
                if transfer and transfer.data_length:
                    within = _locate(transfer.destination, read, places)
                    is_own = within >= 0
                if is_own.any():
                    own = places[is_own]
                    self._written[index].append((np.full(own.size, at), own, within[is_own]))
                    self.suspects[index].update(passed[-_MOST_SUSPECTS:], self._feeders(index))
                passed.append(index)
            else:
                continue
            if not (places := places[~is_own]).size:
                return
        self._blame_stray(at, read, places, passed)

    def _blame_stray(self, at: int, read: st.Read, places: Places, copies: list[int]) -> None:
        """On the copy whose destination starts nearest below them."""
        if not places.size:
            return
        if not copies:
            self.ownerless.setdefault(at, places)
            return
        addr = read.addr + int(places[0])
        starts = {index: int(self._steps[index].dst) for index in copies}  # type: ignore[union-attr]
        nearest = sorted(copies, key=lambda i: (starts[i] > addr, abs(addr - starts[i])))
        self.stray.setdefault(nearest[0], (at, places))
        self.suspects[nearest[0]].update(nearest[1:_MOST_SUSPECTS])

    def _feeders(self, copy: int) -> list[int]:
        """The earlier copies that wrote near what this one reads."""
        transfer = self._outcomes[copy].transfer
        assert transfer
        inputs = [(transfer.source_memory, transfer.source)]
        inputs += [(transfer.memory, transfer.destination)] if transfer.combined else []
        found = []
        for index in reversed(range(copy)):
            if earlier := self._outcomes[index].transfer:
                written = earlier.destination
                for memory, region in inputs:
                    if region and memory == earlier.memory and _overlap(region, written):
                        found.append(index)
            if len(found) >= _MOST_SUSPECTS:
                break
        return found


def _overlap(first: Region, second: Region) -> bool:
    return first.addr < second.end and second.addr < first.end


def _destination(step: st.Step) -> str | None:
    if isinstance(step, st.Copy):
        return PATHS[step.type].destination
    return "GM" if isinstance(step, st.CopyOut) else None


def _locate(region: Region, read: st.Read, places: Places) -> Places:
    """Each byte's place among those of the region, block after block; -1 if it is outside."""
    if not region.blocks or not _overlap(region, Region(read.addr, read.size)):
        return np.full(places.size, -1)
    offsets, starts = places + (read.addr - region.addr), region.offsets()
    order = np.argsort(starts, kind="stable")
    block = order[np.searchsorted(starts, offsets, "right", order) - 1]
    within = offsets - starts[block]
    return np.where((within >= 0) & (within < region.length), block * region.length + within, -1)
