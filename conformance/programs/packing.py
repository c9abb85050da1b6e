"""Many copies in one program, with a few writes before them all and a few reads after."""

from collections import defaultdict

from ascert.conformance.programs.copy_plans import CopyPlan
from ascert.conformance.programs.script import MARKER, Data, Script, spans_of
from ascert.conformance.programs.spans import join_spans
from ascert.model.outcome import Transfer
from ascert.model.region import Region
from ascert.spec import steps as st
from ascert.spec.paths import PATHS, Mem, side_of

_JOINED_GAP = 512  # ranges this close are written or read in one step


class Packing:
    """`free` is where the next destination in each memory may start."""

    def __init__(self, script: Script, free: dict[Mem, int]) -> None:
        self.script, self.free, self._first = script, free, len(script.steps)
        self._unit = script.spec.amounts["copy.block"]
        self._sources: defaultdict[Mem, list[tuple[int, int]]] = defaultdict(list)
        self._destinations: defaultdict[Mem, list[tuple[int, int]]] = defaultdict(list)

    def placed(self, plan: CopyPlan, gap: int = 0) -> CopyPlan:
        """Moves the plan's destination to free memory, at the same offset within a block."""
        memory = PATHS[plan.route.path].destination
        region, side = plan.transfer().destination, side_of(memory)
        shift = -((region.addr - self.free[memory]) // plan.unit) * plan.unit
        self.free[memory] = region.end + shift + gap
        return plan.but(**{side: getattr(plan, side) + shift})

    def watch(self, transfer: Transfer) -> None:
        if transfer.source and transfer.source_memory:
            self._sources[transfer.source_memory] += spans_of(transfer.source, _JOINED_GAP)
        self.watch_region(transfer.memory, transfer.destination)

    def watch_region(self, memory: Mem, region: Region) -> None:
        for low, high in spans_of(region, _JOINED_GAP):
            self._destinations[memory].append((low - self._unit, high + self._unit))

    def finish(self, data: Data, is_varied: bool) -> None:
        """Puts the writes before the copies, and the reads after them.

        With `is_varied` a destination starts as varied data and not as the marker, which shows a
        device that moves the bytes between blocks.
        """
        setup: list[st.Step] = []
        for memory in sorted({*self._sources, *self._destinations}):
            sources, destinations = self._sources[memory], self._destinations[memory]
            ranges = self._ranges(memory, sources + destinations)
            if sources or is_varied:  # drawn in one piece, so that no two ranges are alike
                rest = data(sum(size + -size % self._unit for _, size in ranges))
                for low, size in ranges:
                    setup.append(st.Write(memory, low, rest[:size].hex()))
                    rest = rest[size + -size % self._unit :]
            else:
                setup += [st.Fill(memory, low, size, MARKER) for low, size in ranges]
            for low, size in self._ranges(memory, destinations):
                self.script.add(st.Read(memory, low, size))
        self.script.steps[self._first : self._first] = setup

    def _ranges(self, memory: Mem, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """Joins spans into (address, size) ranges.

        Each starts on a block, so elements stay aligned.
        """
        found = []
        for low, high in join_spans(spans, _JOINED_GAP):
            low = max(0, low - low % self._unit)
            found.append((low, min(self.script.ends[memory], high) - low))
        return found
