"""Faults in how a copy is planned: its descriptor, its addresses and its special cases."""

from itertools import pairwise

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import STORAGE
from ascert.devices.simple.layouts import BlockLayout, align32
from ascert.devices.simple.loops import Loop
from ascert.devices.simple.memory import Memory

from .block_streams import WrongFetch
from .kinds import Faulty, WrongLoop
from .mechanisms import InFlight, Starts, WrongFill, fill, ramp, read, spanning
from .registry import fault
from .steps import IN, OUT, copy, loop, looped, moved, pad_copy

PAGE, BANK = 4096, 2**16
COMPACT = {"mode": "Compact"}


@fault(
    "The test for folding the inner loop into a Compact store's blocks uses the Normal UB pitch.",
    "判断内层循环能否并入 Compact 搬出的数据块时，误用了 Normal 模式的 UB 间距。",
    moved(OUT, loop(OUT, 2, 1, 64, 40), pad_copy(OUT, **COMPACT, blockCount=2, blockLen=20)),
)
class CompactFoldUsesNormalPitch(InFlight, path=OUT, where=COMPACT):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        count, length, gm_pitch, *_ = self.layout
        continues = (loop.src1, loop.dst1) == (count * align32(length), count * gm_pitch)
        if self.applies(step) and count > 1 and continues:
            loop = loop._replace(src1=count * length)
        return super().iterations(step, loop)


@fault(
    "An outer step that lands on the last iteration's start reuses the buffer, now a later block.",
    "外层步进恰好落在上一次迭代的起点时复用读缓冲，而其中已是该迭代的最后一个数据块。",
    moved(IN, loop(IN, 2, 2, 64, 64, 64, 128), copy(IN, blockCount=2)),
)
class SharedEdgeReusesLastBlock(WrongFetch):
    def fetch(self, sources: list[int]) -> list[bytes]:
        blocks, count = super().fetch(sources), self.layout.blocks
        row = count * self.loop.size1
        for n in range(row, len(blocks), row):
            if self.loop.src2 and sources[n] == sources[n - count]:
                blocks[n] = blocks[n - 1]
        return blocks


@fault(
    "A load's three levels are sorted in a map by GM stride, so blocks displace an equal loop2.",
    "搬入的三层维度以 GM 步长为键排序，外层步长与数据块间距相等时外层循环被覆盖。",
    moved(IN, loop(IN, 2, 2, 96, 64, 32, 128), copy(IN, blockCount=2)),
)
class EqualStridesCollideInSort(InFlight, path=IN):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        three_levels = self.applies(step) and self.layout.blocks > 1 and loop.size1 > 1
        if three_levels and 0 < loop.src2 == self.layout.gm_pitch:
            loop = loop._replace(size2=1)
        return super().iterations(step, loop)


@fault(
    "Inbound GM strides beyond 32 bits share one extension byte, so the outer one's replaces both.",
    "搬入的两个 GM 步长超过 32 位时共用一个扩展字节，内层步长的高位被外层的取代。",
    looped(IN, 2, 1, 2**32, 32, 2**33, 64, src_at=2**32),
)
class StridesShareExtensionByte(WrongLoop, path=IN):
    def uses(self, loop: Loop, step: Step) -> Loop:
        if min(loop.src1, loop.src2) < 2**32:
            return loop
        return loop._replace(src1=loop.src2 & -(2**32) | loop.src1 % 2**32)


@fault(
    "After a short block ends a GM page, a block that starts any page is read from the next one.",
    "短数据块恰好在 GM 页尾结束后，下一个从页首开始的数据块一律按预取的下一页地址读取。",
    [ramp("GM", PAGE - 32, 64), fill("GM", 2 * PAGE, 32, 7)],
    [copy(IN, src=PAGE - 32, blockCount=2, srcGap=128), read("UB", 0, 64)],
)
class NextPageTranslationAssumed(WrongFetch):
    def fetch(self, sources: list[int]) -> list[bytes]:
        length, taken = self.layout.length, sources[:1]
        for before, addr in pairwise(sources):
            turns = length < PAGE and (before + length) % PAGE == addr % PAGE == 0
            taken.append(before + length if turns else addr)
        return super().fetch(taken)


@fault(
    "The page split looks at where the last element starts, so one that straddles a page wraps.",
    "跨页拆分只看最后一个元素的起始地址，该元素跨越 4 KiB 页时，多出的字节回绕到页首。",
    [ramp("GM", 0, PAGE + 32), pad_copy(IN, dtype="float", src=PAGE - 30), read("UB", 0, 32)],
)
class PageSplitMissesLastElement(WrongFetch):
    def fetch(self, sources: list[int]) -> list[bytes]:
        blocks, length = super().fetch(sources), self.layout.length
        for n, addr in enumerate(sources):
            over = (addr + length) % PAGE
            if 0 < over < STORAGE[self.step["dtype"]].itemsize:
                blocks[n] = blocks[n][:-over] + self.gm.read(addr + length - over - PAGE, over)
        return blocks


@fault(
    "A GM line is fetched from the first sector needed, and a step back in it hits empty sectors.",
    "GM 缓存行只从首个所需扇区起读取，地址在行内回退时命中尚未填充的扇区，读到 0。",
    moved(IN, loop(IN, 2, 2, 160, 32, 128, 64), copy(IN), src_at=256),
)
class LineHitIgnoresSectors(WrongFetch):
    def fetch(self, sources: list[int]) -> list[bytes]:
        blocks, length, valid = super().fetch(sources), self.layout.length, 0
        for n, addr in enumerate(sources):
            if valid // 128 == addr // 128 and addr < valid:
                missing = min(valid - addr, length)
                blocks[n] = bytes(missing) + blocks[n][missing:]
            if n == 0 or valid // 128 != (addr + length - 1) // 128:
                valid = max(addr & -32, (addr + length - 1) & -128)
        return blocks


@fault(
    "The outer index is the flat index times the reciprocal of loop1Size, which can fall short.",
    "外层下标由线性下标乘以 loop1Size 的浮点倒数得到，对某些循环次数会少算 1。",
    spanning(OUT, 128, loop(OUT, 49, 2, 0, 1, 32, 64), pad_copy(OUT, blockLen=1)),
)
class ReciprocalIndexFallsShort(Faulty):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        starts = super().iterations(step, loop)
        for j in range(1, loop.size2):
            if int(j * loop.size1 * (1 / loop.size1)) < j:
                src, dst = starts[j * loop.size1 - 1]
                starts[j * loop.size1] = src + loop.src1, dst + loop.dst1
        return starts


@fault(
    "A Compact load that repeats one element becomes a splat of whole data blocks, with no fill.",
    "重复读取同一个元素的 Compact 搬入被改为按整个 DataBlock 广播，填充值被覆盖。",
    moved(IN, pad_copy(IN, **COMPACT, src=5, blockCount=9, blockLen=1, srcStride=-1, isPad=True)),
)
class SplatCoversCompactFill(WrongFill, where=COMPACT):
    def patch(self, step: Step, layout: BlockLayout, gm: int, ub: int) -> None:
        count, length, gm_pitch, *_ = layout
        if count > 1 and gm_pitch == 0 and length == STORAGE[step["dtype"]].itemsize:
            self.ub.write(ub + count * length, self.gm.read(gm, length) * (layout.tail // length))


@fault(
    "A data block of fill alone keeps the bank select, so it is lost at a 64 KiB boundary of UB.",
    "只含填充值的 DataBlock 沿用前一拍的 bank 选择，恰在 UB 的 64 KiB 边界上时写入丢失。",
    [ramp("GM", 0, 32), fill("UB", BANK, 32, 0)],
    pad_copy(IN, dst=BANK - 32, isPad=True, rightPadding=4, paddingValue=7),
    read("UB", BANK, 32),
)
class FillBeatKeepsBankSelect(InFlight):
    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        beats = [addr + len(blocks[0]) - 32 for addr in targets if self.layout.right >= 32]
        kept = {addr: memory.read(addr, 32) for addr in beats if addr % BANK == 0}
        reply = super().scatter(memory, targets, blocks)
        for addr, data in kept.items():
            memory.write(addr, data)
        return reply


@fault(
    "DataCopy writes only the low word of the GM pitch, and inherits the high one of DataCopyPad.",
    "DataCopy 只写 GM 间距寄存器的低 32 位，高位沿用同一通路上一次 DataCopyPad 的值。",
    moved(OUT, pad_copy(OUT, dstStride=2**32), copy(OUT, blockCount=2)),
)
class PitchHighWordInherited(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.high = {IN: 0, OUT: 0}

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        if step["op"] == "DataCopy":
            layout = layout._replace(gm_pitch=layout.gm_pitch + self.high[step["type"]])
        reply = super().copy(step, layout)
        self.high[step["type"]] = max(layout.gm_pitch, 0) & -(2**32)
        return reply


@fault(
    "The Compact flag clears when data has moved, so an empty copy leaves it for a DataCopy.",
    "Compact 标志在搬运完成时才清除，空搬运会把它留给随后的 DataCopy，使其忽略 UB 侧间隔。",
    moved(IN, pad_copy(IN, **COMPACT, blockCount=0), copy(IN, blockCount=2, dstGap=1)),
)
class EmptyCopyLeavesCompactFlag(Faulty, where=COMPACT):
    def power_on(self) -> None:
        super().power_on()
        self.compact = {IN: False, OUT: False}

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        if step["op"] == "DataCopy" and self.compact[step["type"]]:
            layout = layout._replace(ub_pitch=layout.length)
        reply = super().copy(step, layout)
        self.compact[step["type"]] = self.applies(step) and not layout.blocks * layout.length
        return reply
