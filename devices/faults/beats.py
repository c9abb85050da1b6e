"""Byte enables, fill runs and split beats at the edges of a block."""

from itertools import pairwise

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import INTEGERS, STORAGE
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.memory import Memory, junk

from .block_streams import SkipsBytes, Spans, fills_with_first
from .kinds import Faulty
from .mechanisms import InFlight, WrongFill, fill, ramp, read
from .registry import fault
from .steps import IN, OUT, call, loop, moved, pad_copy, stored


@fault(
    "When an atomic beat straddles a 4 KiB page of GM, its second part is replayed as a store.",
    "原子写的一拍跨越 GM 的 4 KiB 页边界时，后半部分被重发成普通写。",
    [fill("UB", 0, 32, 1), fill("GM", 4080, 32, 2), call("SetAtomicAdd", dtype="int8_t")],
    [pad_copy(OUT, dst=4080), read("GM", 4080, 32)],
)
class SplitBeatLosesAtomic(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        reply = super().store(targets, blocks)
        if self.atomic():
            for addr, block in zip(targets, blocks, strict=True):
                for offset in range(-addr % 4096, len(block), 4096):
                    self.gm.write(addr + offset, block[offset : offset + -offset % 32])
        return reply


@fault(
    "A floating atomic add fills out a part beat with +0, so each -0 beside the block becomes +0.",
    "浮点原子累加用 +0 补齐不满的一拍，数据块旁边的 -0 被改成 +0。",
    stored(
        "float",
        -0.0,
        1.0,
        call("SetAtomicAdd", dtype="float"),
        pad_copy(OUT, dtype="float", blockLen=8),
    ),
)
class PartBeatAddsPlusZero(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        op, dtype = self.atomic() or ("", "int8_t")
        width, length = STORAGE[dtype].itemsize, len(blocks[0])
        if op == "Add" and dtype not in INTEGERS:
            edges = [(addr & -32, addr % 32) for addr in targets]
            edges += [(addr + length, -(addr + length) % 32) for addr in targets]
            minus_zero = bytes(width - 1) + b"\x80"
            for addr, size in edges:
                if size and size % width == 0 and minus_zero in (data := self.gm.read(addr, size)):
                    codes = np.frombuffer(data, f"u{width}")
                    self.gm.write(addr, (codes * (codes != 1 << 8 * width - 1)).tobytes())
        return super().store(targets, blocks)


@fault(
    "A plain Compact block with the same phase in UB and GM bypasses the mask of its first beat.",
    "Compact 模式普通搬出的数据块在 UB 与 GM 的块内偏移相同时走旁路，首拍的字节掩码未生效。",
    moved(OUT, pad_copy(OUT, mode="Compact", blockCount=2, blockLen=20, dstStride=32)),
)
class EqualPhasesSkipHeadMask(InFlight, where={"mode": "Compact"}):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if self.applies(self.step) and not self.atomic():
            starts, count = self.iterations(self.step, self.loop), self.layout.blocks
            for n, addr in enumerate(targets):
                src = starts[n // count][0] + n % count * self.layout.length
                if (phase := src % 32) and addr % 32 == phase:
                    self.gm.write(addr - phase, self.ub.read(src - phase, phase))
        return super().store(targets, blocks)


@fault(
    "With no UB gap, a right fill and the next left fill are one run, whose length has 6 bits.",
    "UB 间隔为 0 时，右侧填充与下一个数据块的左侧填充合并写出，而合并后的长度只有 6 位。",
    moved(IN, pad_copy(IN, blockCount=2, blockLen=20, isPad=True, leftPadding=20, rightPadding=30)),
)
class JoinedFillRunHas6Bits(SkipsBytes):
    def skipped(self, memory: Memory, targets: list[int], length: int) -> Spans:
        layout = self.layout
        if layout.left + layout.right < 64 or layout.ub_pitch != length:
            return []
        return [
            (addr + layout.left - 64, 64) for n, addr in enumerate(targets) if n % layout.blocks
        ]


@fault(
    "A first element that straddles two GM beats is latched for the fill from the first alone.",
    "数据块的首元素跨越 GM 的两拍时，用作填充值的只有第一拍中的字节。",
    moved(IN, pad_copy(IN, dtype="int32_t", src=30, blockLen=8)),
)
class FirstElementCutAtBeat(WrongFill):
    def patch(self, step: Step, layout: BlockLayout, gm: int, ub: int) -> None:
        width, present = STORAGE[step["dtype"]].itemsize, 32 - gm % 32
        if present < width and fills_with_first(step) and not self.pad_value_was_set:
            element = self.gm.read(gm, present).ljust(width, b"\0")
            self.ub.write(ub + layout.length, element * (layout.right // width))


@fault(
    "Stores count their 8 KiB bursts from blockLen alone, so misalignment can cut off the end.",
    "搬出只按 blockLen 计算 8 KiB 突发的个数，GM 起始地址不对齐时多出的末尾字节丢失。",
    [fill("UB", 0, 8192, 1), fill("GM", 8192, 32, 0), pad_copy(OUT, dst=5, blockLen=8192)],
    read("GM", 8192, 32),
)
class BurstCountOmitsMisalignment(SkipsBytes):
    def skipped(self, memory: Memory, targets: list[int], length: int) -> Spans:
        spare = -length % 8192
        if memory is self.ub or spare >= 32:
            return []
        lost = [(addr + length, addr % 32 - spare) for addr in targets]
        return [(end - size, size) for end, size in lost if size > 0]


@fault(
    "Bytes written twice are poisoned by whole data blocks, which spoils the good bytes in them.",
    "目的地址重叠时按整个 DataBlock 标记为未定义，其中只写过一次的字节也被破坏。",
    [ramp("UB", 0, 64), loop(OUT, 2, 1, 32, 28), pad_copy(OUT), read("GM", 0, 28)],
)
class OverlapPoisonsWholeDataBlocks(Faulty):
    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        reply, length = super().scatter(memory, targets, blocks), len(blocks[0])
        if "warning" in reply:
            for before, addr in set(pairwise(sorted(targets))):
                if addr < before + length:
                    start, end = addr & -32, (before + length + 31) & -32
                    memory.write(start, junk(end - start))
        return reply
