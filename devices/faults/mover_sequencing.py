"""Faults in how the DMA engine folds, splits and steps through the blocks of a copy."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout, align32
from ascert.devices.simple.loops import Loop
from ascert.devices.simple.memory import Memory

from .copy_layout import WrongLayout
from .kinds import Faulty, Stateful
from .registry import fault
from .steps import COPIES, IN, OUT, copy, loop, moved, pad_copy

Starts = list[tuple[int, int]]
COMPACT = pad_copy(IN, mode="Compact", blockCount=2, blockLen=20, isPad=True)


class DropsBlocks(Stateful, op=COPIES):
    """Leaves some blocks of a copy unwritten."""

    def drops(self, n: int, targets: list[int], block: bytes) -> bool:
        raise NotImplementedError

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        self.layout, self.loop = layout, self.loop_for(step)
        return super().copy(step, layout)

    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        if self.applies(self.step) and self.step.get("mode") != "Compact":
            kept = [n for n, block in enumerate(blocks) if not self.drops(n, targets, block)]
            targets, blocks = [targets[n] for n in kept], [blocks[n] for n in kept]
        return super().scatter(memory, targets, blocks) if blocks else {}


@fault(
    "An outbound inner loop that continues the block pitch is folded into a 12-bit blockCount.",
    "搬出时与数据块间距连续的内层循环被合并进 12 位的 blockCount。",
    moved(OUT, loop(OUT, 2, 1, 2**16, 2**16), copy(OUT, blockCount=2048)),
)
class FoldedCountHas12Bits(DropsBlocks, path=OUT):
    def drops(self, n: int, targets: list[int], block: bytes) -> bool:
        count, _, gm_pitch, ub_pitch, *_ = self.layout
        folds = (self.loop.src1, self.loop.dst1) == (count * ub_pitch, count * gm_pitch)
        folded = count * self.loop.size1
        return folds and n % folded >= folded % 4096


@fault(
    "Short blocks enter UB in pairs, and a bank conflict across two iterations loses the second.",
    "短数据块成对写入 UB，跨迭代的一对发生 bank 冲突时后一个丢失。",
    moved(IN, loop(IN, 2, 1, 96, 576), pad_copy(IN, blockCount=3), dst_at=512),
)
class BankConflictAcrossIterations(DropsBlocks, path=IN):
    def drops(self, n: int, targets: list[int], block: bytes) -> bool:
        straddles = self.layout.blocks > 1 and n % 2 == 1 and n % self.layout.blocks == 0
        return straddles and len(block) == 32 and (targets[n] - targets[n - 1]) % 512 == 0


@fault(
    "A Compact inner loop that is dense on both sides is folded, and loses its fill in between.",
    "两侧都连续的 Compact 内层循环被合并，迭代之间的填充因此丢失。",
    moved(IN, loop(IN, 2, 1, 40, 64), COMPACT),
)
class DenseCompactLoopFolded(Faulty):
    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        loop, size = self.loop_for(step), layout.blocks * layout.length
        dense = (loop.src1, loop.dst1) == (layout.blocks * layout.gm_pitch, align32(size))
        if layout.tail and dense:
            layout = layout._replace(blocks=layout.blocks * loop.size1)
            layout, starts = layout._replace(tail=-size * loop.size1 % 32), starts[:: loop.size1]
        return super().load(step, layout, starts)


@fault(
    "Aligned blocks without gaps are merged into one burst even when they have right padding.",
    "无间隔的对齐数据块即使带右侧填充也被合并成一次突发传输。",
    moved(IN, pad_copy(IN, blockCount=2, isPad=True, rightPadding=1)),
)
class BurstMergeOverlooksPadding(WrongLayout, path=IN, where={"mode": "Normal"}):
    def lays(self, layout: BlockLayout, step: Step) -> BlockLayout:
        if layout.length % 32 or layout.left or step["srcStride"] or step["dstStride"]:
            return layout
        return layout._replace(blocks=1, length=layout.blocks * layout.length)


@fault(
    "DataCopy adds blockLen and the GM gap in 16 bits.",
    "DataCopy 用 16 位计算 blockLen 与 GM 侧间隔之和。",
    moved(IN, copy(IN, blockCount=2, blockLen=2, srcGap=65535), src_at=2**21),
)
class DataCopyPitchLosesCarry(WrongLayout, op="DataCopy"):
    def lays(self, layout: BlockLayout, step: Step) -> BlockLayout:
        return layout._replace(gm_pitch=layout.gm_pitch % (32 * 2**16))


@fault(
    "Within an outbound block the GM address does not carry past a 4 GiB boundary.",
    "搬出时数据块内部的 GM 地址在 4 GiB 边界处不进位。",
    moved(OUT, pad_copy(OUT, dst=2**32 - 32, blockLen=64)),
)
class BurstAddressLosesCarry(Faulty):
    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        if all(addr % 2**32 + len(blocks[0]) <= 2**32 for addr in targets):
            return super().scatter(memory, targets, blocks)
        for addr, block in zip(targets, blocks, strict=True):
            room = 2**32 - addr % 2**32
            memory.write(addr, block[:room])
            memory.write(addr - addr % 2**32, block[room:])
        return {}


@fault(
    "The write combiner compares page offsets only, and appends a block of another page.",
    "写合并只比较页内偏移，把另一页的数据块接在未写满的一拍之后。",
    moved(OUT, pad_copy(OUT, blockCount=2, blockLen=20, dstStride=4096)),
)
class CombinerComparesPageOffsets(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        merged = targets[:1]
        for addr in targets[1:]:
            end = merged[-1] + len(blocks[0])
            merged.append(end if end % 32 and (addr - end) % 4096 == 0 else addr)
        return super().store(merged, blocks)


@fault(
    "The outbound GM address is rewound after each inner loop by a product of 32 bits.",
    "搬出时每轮内层循环结束后的 GM 地址回退量只有 32 位。",
    moved(OUT, loop(OUT, 3, 2, 32, 2**31, 96, 32), pad_copy(OUT)),
)
class RewindHas32Bits(Faulty):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        lost = (loop.size1 - 1) * loop.dst1 >> 32 << 32  # A UB span is never that wide.
        return super().iterations(step, loop._replace(dst2=loop.dst2 + lost))


@fault(
    "The inner loop is unrolled by 16, and the remainder lacks the outer source offset.",
    "内层循环按 16 次展开，余下的迭代漏加外层循环的源地址偏移。",
    moved(OUT, loop(OUT, 17, 2, 0, 4, 32, 128), pad_copy(OUT, blockLen=4)),
)
class UnrollRemainderLacksOuterOffset(Faulty):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        starts, unrolled = super().iterations(step, loop), loop.size1 // 16 * 16
        return [
            (starts[n % loop.size1][0] if 0 < unrolled <= n % loop.size1 else src, dst)
            for n, (src, dst) in enumerate(starts)
        ]


@fault(
    "A copy yields every 1024 iterations, and resumes with its source address as the row base.",
    "搬运每 1024 次迭代让出一次，恢复时把当前源地址当成了外层循环的基址。",
    moved(OUT, loop(OUT, 3, 343, 32, 1, 0, 3), pad_copy(OUT, blockLen=1), dst_at=1024),
)
class ResumeLosesRowBase(Faulty):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        starts, drift, next_drift = [], 0, 0
        for n, (src, dst) in enumerate(super().iterations(step, loop)):
            if n % loop.size1 == 0:
                drift = next_drift
            if n % 1024 == 0:
                next_drift = drift + n % loop.size1 * loop.src1
            starts.append((src + drift, dst))
        return starts


@fault(
    "paddingValue passes through the byte rotator, so a GM start inside an element rotates it.",
    "paddingValue 也经过字节移位器，GM 起始地址未按元素对齐时其字节顺序被轮转。",
    moved(IN, pad_copy(IN, dtype="int16_t", src=1, blockLen=2, isPad=True, paddingValue=0x1234)),
)
class PadValueRotatesWithSource(Faulty):
    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        element = super().fill_element(step, block)
        if not element or not step["isPad"]:
            return element
        turn = step["src"] % len(element)
        return element[turn:] + element[:turn]


@fault(
    "The first element is latched for each burst of 512 bytes, so fill repeats that of the last.",
    "每次 512 字节的突发传输都重新锁存首元素，填充的是最后一次突发的首元素。",
    moved(IN, pad_copy(IN, blockLen=516), src_at=512, dst_at=512),
)
class FirstElementOfLastBurst(Faulty):
    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        return super().fill_element(step, block[(len(block) - 1) // 512 * 512 :])
