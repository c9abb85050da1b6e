"""What the model says about one step."""

from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from ascert.model.expected import Elements, Expected, RegisterBits
from ascert.model.region import Region
from ascert.spec.language import Note
from ascert.spec.paths import Mem
from ascert.spec.protocol import ErrorKind
from ascert.spec.steps import SetLoopModePara


class Violation(NamedTuple):
    """A broken rule. A device may blame any of `params`, or any parameter if that is empty."""

    rule: str
    kind: ErrorKind
    params: tuple[str, ...] = ()
    value: str = ""
    allowed: str = ""
    step: int | None = None  # its index, set only in violations that the public API returns


class Transfer(msgspec.Struct):
    """Where a copy reads and writes. Each destination block holds data at `left`, then fill."""

    memory: Mem  # of the destination
    source: Region | None
    destination: Region
    left: int
    data_length: int
    source_memory: Mem | None = None  # None, like `source`, if the step carries its data
    loop_rules: tuple[str, ...] = ()
    value_rules: tuple[str, ...] = ()
    fill_rules: tuple[str, ...] = ()
    block_rules: tuple[str, ...] = ()
    gap_rules: tuple[str, ...] = ()
    combined: Elements | None = None  # by an atomic write: the old elements with the new ones
    converted: Elements | None = None  # by a CopyOut with `dstType`
    moves: bool = True  # false under a reading by which the copy does nothing

    @property
    def elements(self) -> Elements | None:
        """The elements that the copy computes, if it does more than move bytes."""
        return self.combined or self.converted

    def blocks(self) -> NDArray[np.uint64]:
        """A row for each block of data: where it is read, where it is written, and its length."""
        source, destination = self.source or Region(0, self.data_length), self.destination
        if not source.blocks or not source.length or not self.moves:
            return np.zeros((0, 3), np.uint64)
        rows = np.array([(source.addr, destination.addr + self.left, source.length)], np.uint64)
        for (count, read), (writes, written) in zip(source.dims, destination.dims, strict=False):
            if count > 1:
                # Compact mode writes the blocks of an iteration as one.
                stride = written if writes == count else source.length
                steps = np.array((read % 2**64, stride % 2**64, 0), np.uint64)
                offsets = np.arange(count, dtype=np.uint64)[:, None] * steps
                rows = (rows[:, None] + offsets).reshape(-1, 3)
        return rows


class Outcome(msgspec.Struct, eq=False):
    """What one step does. `rules` are those that decided its result, most specific first.

    The step is *invalid* if it has `violations`, and *outside the suite* if `outside` says why.
    `contested` names the open points under which some reading refuses it.
    """

    rules: list[str] = []
    violations: tuple[Violation, ...] = ()
    background: tuple[str, ...] = ()  # rules that count as covered, but are not blamed
    outside: Note | None = None
    contested: tuple[str, ...] = ()
    warnings: tuple[Note, ...] = ()
    expected: Expected | None = None
    transfer: Transfer | None = None
    ctrl: tuple[tuple[str, int], ...] = ()  # the CTRL fields that it read
    ctrl_written: int = 0  # as a mask
    register: int = 0  # CTRL after the step
    looped: tuple[str, ...] = ()  # the paths on which loop mode is on after the step
    loop: SetLoopModePara | None = None  # the setting that a copy was called under

    @property
    def answer(self) -> bool | int | bytes:
        """Enough of the reply to tell whether two outcomes of one step differ."""
        if isinstance(self.expected, RegisterBits):
            return self.expected.value
        return self.expected.data if self.expected else bool(self.violations)

    @property
    def cautions(self) -> tuple[Note, ...]:
        """The step's warnings, and the reason if it is outside the suite."""
        return (*self.warnings, self.outside) if self.outside else self.warnings
