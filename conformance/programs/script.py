"""Builds a program, wrapping each copy in the steps that make a wrong byte show."""

import hashlib
from collections.abc import Callable
from typing import get_args

import numpy as np

from ascert.model.geometry import plan_transfer
from ascert.model.loop_state import LoopState
from ascert.model.region import Region
from ascert.spec import steps as st
from ascert.spec.paths import PATHS, Direction, Mem
from ascert.spec.protocol import DEFAULT_GM_BYTES
from ascert.spec.rulebook import Spec

MARKER = 0xA5  # fills a destination before a copy
MARGIN = 32  # bytes around a destination that are marked and read too
Data = Callable[[int], bytes]  # gives as many bytes as it is asked for
LoopCall = st.SetLoopModePara | st.ResetLoopModePara | st.InitSocState

_JOINED_GAP = 256  # blocks this close are written or read in one step
_MOST_RANGES = 32  # the most ranges to check when `ends` is given
_SEAMS = [1 << bit for bit in range(11, 18)]  # where a long block may be cut into chunks
_LISTED_BLOCKS = 64  # NumPy is quicker only for more blocks than this
_REPLACE_COMMON_BYTES = bytes.maketrans(bytes((0, MARKER, 0xFF)), b"\x11\x5a\xee")
STANDARD_BLOCKS = 1 << 17  # the protocol's promise for every tier but the full one


def noise(seed: object, size: int) -> bytes:
    """The same bytes for the same seed, in every release."""
    return hashlib.shake_128(str(seed).encode()).digest(size)


def visible_bytes(seed: object, size: int) -> bytes:
    """Bytes that differ from the marker, and from what untouched memory tends to hold."""
    return noise(seed, size).translate(_REPLACE_COMMON_BYTES)


class Script:
    def __init__(self, spec: Spec, seed: object = "", gm_bytes: int = DEFAULT_GM_BYTES) -> None:
        self.spec, self._seed = spec, seed
        self.steps: list[st.Step] = []
        self.loops = LoopState()
        usable = {x: spec.amounts[spec.rule_on(x, "memory.ub-usable")] for x in get_args(Mem)}
        self.ends: dict[Mem, int] = usable | {"GM": gm_bytes}

    def add(self, *steps: st.Step) -> None:
        """Adds steps as they are. Use `loop` for a call that may change a loop setting."""
        self.steps += steps

    def loop(self, step: st.Step) -> None:
        """Adds a call that may change a loop setting, and so the bytes that later copies touch."""
        self.loops.follow(step)
        self.add(step)

    def reset_loop(self, direction: Direction) -> None:
        self.loop(st.ResetLoopModePara(direction))

    def init(self) -> None:
        self.loop(st.InitSocState())

    def set(self, field_id: str, code: int | str) -> None:
        field = self.spec.fields[field_id]
        self.add(st.SetCtrlSpr(*field.bits, field.code_of(code) if isinstance(code, str) else code))

    def get(self, *field_ids: str) -> None:
        """Read these CTRL fields back, or all of them."""
        for key in field_ids or self.spec.fields:
            self.add(st.GetCtrlSpr(*self.spec.fields[key].bits))

    def visible_bytes(self, size: int) -> bytes:
        return visible_bytes((self._seed, len(self.steps)), size)

    def copy(
        self,
        step: st.Copy,
        reach: int = MARGIN,
        ends: int = 0,
        new: Data | None = None,
        old: Data | None = None,
    ) -> None:
        """Fill the source, mark the destination and `reach` bytes more, copy, and read back.

        `new` is the content of the source, and `old` that of the destination.
        """
        reads = self.prepare(step, reach, ends, new, old)
        self.add(step, *reads)

    def prepare(
        self,
        step: st.Copy,
        reach: int = MARGIN,
        ends: int = 0,
        new: Data | None = None,
        old: Data | None = None,
    ) -> list[st.Read]:
        """Adds the writes that go before a copy, and returns the reads that go after it.

        With `ends`, a long range is covered only for that many bytes at each end, and at its seams.
        """
        setting, source = self.loops.setting(step.type), PATHS[step.type].source
        transfer = plan_transfer(step, setting, self.spec.amounts["copy.block"])
        assert transfer.source
        for addr, size in self._ranges(source, transfer.source, 0, 0, ends):
            self.add(st.Write(source, addr, (new or self.visible_bytes)(size).hex()))
        return self._mark(transfer.memory, transfer.destination, reach, ends, old)

    def copy_out(self, step: st.CopyOut, reach: int = MARGIN, old: Data | None = None) -> None:
        reads = self._mark("GM", Region(step.dst, len(step.data) // 2), reach, 0, old)
        self.add(step, *reads)

    def _mark(
        self, memory: Mem, region: Region, reach: int, ends: int, old: Data | None
    ) -> list[st.Read]:
        ranges = self._ranges(memory, region, min(reach, MARGIN), reach, ends)
        for addr, size in ranges:
            if old:
                self.add(st.Write(memory, addr, old(size).hex()))
            else:
                self.add(st.Fill(memory, addr, size, MARKER))
        return [st.Read(memory, addr, size) for addr, size in ranges]

    def _ranges(
        self, memory: Mem, region: Region, before: int, after: int, ends: int
    ) -> list[tuple[int, int]]:
        """A few (address, size) ranges that cover the region and its margins, within the memory."""
        ranges = []
        for low, high in spans_of(region, before + after + _JOINED_GAP):
            low, high = max(0, low - before), min(self.ends[memory], high + after)
            if ends and high - low > 2 * ends:
                seams = [
                    low + at for at in _SEAMS if at < region.length and low + at < high - 2 * ends
                ]
                ranges += [
                    (low, ends),
                    *[(at - ends // 2, 2 * ends) for at in seams],
                    (high - ends, ends),
                ]
            elif high > low:
                ranges.append((low, high - low))
        if ends and len(ranges) > _MOST_RANGES:
            del ranges[_MOST_RANGES // 2 : -_MOST_RANGES // 2]
        return ranges


def spans_of(region: Region, gap: int) -> list[tuple[int, int]]:
    """The start and end of each run of blocks that lie close together."""
    if not region.blocks:  # an empty copy is watched where it would have gone with a count of 1
        region = Region(region.addr, region.length, tuple((n or 1, s) for n, s in region.dims))
    if 0 <= region.end - region.addr <= region.length + gap:
        return [(region.addr, region.end)]
    length, apart = region.length, []
    for count, stride in sorted(region.dims, key=lambda dim: dim[1]):
        if 0 <= stride <= length + gap:  # these blocks join, so they need not be listed
            length += (count - 1) * stride
        else:
            apart.append((count, stride))
    region = Region(region.addr, length, tuple(apart))
    if region.blocks > _LISTED_BLOCKS:
        offsets = np.sort(region.offsets())
        breaks = np.diff(offsets) > length + gap
        firsts, lasts = offsets[np.append(True, breaks)], offsets[np.append(breaks, True)]
        pairs = zip(firsts.tolist(), lasts.tolist(), strict=True)
        return [(region.addr + first, region.addr + last + length) for first, last in pairs]
    # The same as `join_spans`, but quicker for blocks of one length. The fuzzer calls this often.
    spans: list[tuple[int, int]] = []
    for start in sorted(region.starts()):
        if spans and start <= spans[-1][1] + gap:
            spans[-1] = (spans[-1][0], start + length)
        else:
            spans.append((start, start + length))
    return spans
