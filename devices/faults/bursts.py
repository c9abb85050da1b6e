"""Faults in how a copy is merged or cut into bursts, and in how those reach memory."""

from itertools import pairwise

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.memory import Memory

from .block_streams import SkipsBytes, Spans, WrongFetch
from .kinds import Faulty
from .mechanisms import fill, ramp, read, spanning
from .registry import fault
from .steps import IN, OUT, copy, loop, moved, pad_copy

GM_PAGE = 4096


@fault(
    "Within a block the read address counts in 32 bits, so it wraps at a 4 GiB boundary of GM.",
    "块内的读地址只按 32 位递增，跨越 GM 的 4 GiB 边界时发生回绕。",
    moved(IN, copy(IN, src=2**32 - 32, blockLen=2), src_at=2**32 - 32),
)
class BurstAddressHas32Bits(WrongFetch):
    def fetch(self, sources: list[int]) -> list[bytes]:
        blocks = super().fetch(sources)
        for n, addr in enumerate(sources):
            if (room := 2**32 - addr % 2**32) < self.layout.length:
                wrapped = self.gm.read(addr >> 32 << 32, self.layout.length - room)
                blocks[n] = blocks[n][:room] + wrapped
        return blocks


@fault(
    "Plain blocks in one GM beat are combined under one byte range, which zeroes their gap.",
    "落在同一 GM 节拍内的非原子写被合并成一个连续字节范围，块间空隙被写成 0。",
    moved(OUT, pad_copy(OUT, blockCount=2, blockLen=8, dstStride=4)),
)
class WriteCombinerSpansGap(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        for first, second in pairwise([] if self.atomic() else targets):
            end = first + len(blocks[0])
            if end < second and (end - 1) // 32 == second // 32:
                self.gm.write(end, bytes(second - end))
        return super().store(targets, blocks)


@fault(
    "The read-modify-write of part beats forwards from the last beat, but not from the one before.",
    "部分节拍的读改写只从上一拍前递数据，漏掉了再前一拍。",
    moved(OUT, loop(OUT, 2, 1, 64, 8), pad_copy(OUT, blockCount=2, blockLen=8, dstStride=56)),
)
class PartBeatHazardTwoBack(SkipsBytes):
    def skipped(self, memory: Memory, targets: list[int], length: int) -> Spans:
        if memory is not self.gm or length > 32:  # Longer blocks never meet two beats apart.
            return []
        pieces = []
        for addr in targets:
            head = min(length, 32 - addr % 32)
            pieces += [(addr, head), (addr + head, length - head)][: 1 + (head < length)]
        triples = zip(pieces, pieces[1:], pieces[2:], strict=False)
        return [a for a, b, c in triples if a[0] // 32 == c[0] // 32 != b[0] // 32]


@fault(
    "DataCopy adds blockLen and the GM gap in 16 bits.",
    "DataCopy 用 16 位加法计算 blockLen 与 GM 侧间隔之和。",
    moved(IN, copy(IN, blockCount=2, blockLen=2, srcGap=65535), src_at=65537 * 32),
)
class DataCopyPitchHas16Bits(Faulty):
    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        if step["op"] == "DataCopy":
            layout = layout._replace(gm_pitch=layout.gm_pitch % (32 << 16))
        return super().copy(step, layout)


@fault(
    "Normal blocks that abut on both sides are merged into one burst, whose length has 16 bits.",
    "Normal 模式下两侧都连续的块被合并为一次突发传输，其字节数只有 16 位。",
    fill("UB", 0, 65 * 1024, 1),
    fill("GM", 65536, 32, 0),
    pad_copy(OUT, blockCount=65, blockLen=1024),
    read("GM", 65536, 32),
)
class MergedBurstHas16Bits(SkipsBytes):
    def skipped(self, memory: Memory, targets: list[int], length: int) -> Spans:
        count, size, gm_pitch, ub_pitch = self.layout[:4]
        if self.step.get("mode") != "Normal" or count < 2 or not size == gm_pitch == ub_pitch:
            return []
        kept = count * size % 2**16
        return [(addr + kept, count * size - kept) for addr in targets[::count]]


@fault(
    "A store that ends on a 4 KiB boundary is split there, and its empty part repeats a beat.",
    "恰好结束于 4 KiB 边界的写被多拆出一个空突发，它把最后一拍又写了一次。",
    moved(OUT, copy(OUT, dst=GM_PAGE - 32), dst_at=GM_PAGE - 32),
)
class EmptyBurstWritesOneBeat(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        for addr, block in zip(targets, blocks, strict=True):
            if (end := addr + len(block)) % GM_PAGE == 0:
                tail = block[-32:]
                self.gm.write(end + 32 - len(tail), tail)
        return super().store(targets, blocks)


@fault(
    "The sparse GM drops a store of a whole page of zeros, even when the page already holds data.",
    "稀疏 GM 丢弃整页全零的写入，即使该页已有数据。",
    fill("UB", 0, GM_PAGE, 0),
    ramp("GM", 0, 64),
    pad_copy(OUT, blockLen=GM_PAGE),
    read("GM", 0, 64),
)
class ZeroPageStoreDropped(Faulty):
    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        if memory is not self.gm or len(blocks[0]) < GM_PAGE:
            return super().scatter(memory, targets, blocks)
        before = {
            addr + at: memory.read(addr + at, GM_PAGE)
            for addr, block in zip(targets, blocks, strict=True)
            for at in range(-addr % GM_PAGE, len(block), GM_PAGE)
            if block[at : at + GM_PAGE] == bytes(GM_PAGE)
        }
        reply = super().scatter(memory, targets, blocks)
        for addr, page in before.items():
            memory.write(addr, page)
        return reply


@fault(
    "A Compact load is one contiguous read unless its GM gap is above 0, even if it is negative.",
    "Compact 搬入只在 GM 间隔大于 0 时才逐块读取，负间隔被当作连续数据。",
    spanning(IN, 128, pad_copy(IN, mode="Compact", blockCount=2, srcStride=-8)),
)
class CompactNegativeGapIsContiguous(Faulty):
    def pad_layout(self, step: Step) -> BlockLayout:
        layout = super().pad_layout(step)
        if step["mode"] == "Compact" and step["type"] == IN:
            return layout._replace(gm_pitch=max(layout.gm_pitch, layout.length))
        return layout
