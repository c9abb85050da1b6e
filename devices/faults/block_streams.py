"""Base classes for faults in the stream of blocks that a copy reads or writes."""

from collections.abc import Iterable

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.memory import Memory

from .mechanisms import InFlight, Starts

Spans = Iterable[tuple[int, int]]  # Addresses and sizes.


class Fetched(Memory):
    """Stands in for GM during a load, and hands out the given blocks in order."""

    def __init__(self, blocks: list[bytes]) -> None:
        super().__init__()
        self.blocks = iter(blocks)

    def read(self, addr: int, size: int) -> bytes:
        return next(self.blocks)


class WrongFetch(InFlight):
    """Reads the blocks of a load in its own way, and then pads and places them rightly."""

    def fetch(self, sources: list[int]) -> list[bytes]:
        return [self.gm.read(addr, self.layout.length) for addr in sources]

    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        sources = [src + n * layout.gm_pitch for src, _ in starts for n in range(layout.blocks)]
        gm, self.gm = self.gm, Fetched(self.fetch(sources))
        try:
            return super().load(step, layout, starts)
        finally:
            self.gm = gm


class SkipsBytes(InFlight):
    """Leaves some of the bytes that a copy should write as they were."""

    def skipped(self, memory: Memory, targets: list[int], length: int) -> Spans:
        raise NotImplementedError

    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        spans = self.skipped(memory, targets, len(blocks[0]))
        before = [(addr, memory.read(addr, size)) for addr, size in spans]
        reply = super().scatter(memory, targets, blocks)
        for addr, data in before:
            memory.write(addr, data)
        return reply


def back_door(step: Step, mem: str) -> bool:
    """Whether the harness writes to this memory, which empties every buffer in front of it."""
    return step["op"] in ("write", "fill") and step["mem"] == mem


def fills_with_first(step: Step) -> bool:
    """Whether a load has neither isPad nor side padding, and pads each block on its own."""
    sides = step["leftPadding"] or step["rightPadding"]
    return step["mode"] == "Normal" and not step["isPad"] and not sides
