"""Faults in the lengths, gaps and addresses of the blocks of one iteration."""

from itertools import pairwise

from ascert.devices.simple.copies import GM_SIDE
from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout, align32
from ascert.devices.simple.memory import Memory

from .kinds import Faulty, Misread
from .registry import fault
from .steps import COPIES, IN, OUT, copy, loop, moved, pad_copy


class WrongLayout(Faulty):
    """Checks a copy correctly, then lays its blocks out wrongly."""

    def lays(self, layout: BlockLayout, step: Step) -> BlockLayout:
        raise NotImplementedError

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        return super().copy(step, self.lays(layout, step) if self.applies(step) else layout)


@fault(
    "A negative GM gap is held as unsigned.",
    "GM 侧的负间隔被当作无符号数。",
    moved(IN, pad_copy(IN, blockCount=2, blockLen=48, srcStride=-48)),
)
class NegativeGapUnsigned(WrongLayout, path=IN):
    def lays(self, layout: BlockLayout, step: Step) -> BlockLayout:
        return layout._replace(gm_pitch=layout.length + (layout.gm_pitch - layout.length) % 2**40)


@fault(
    "The outbound GM gap is held in 32 bits.",
    "搬出方向的 GM 侧间隔只保存 32 位。",
    moved(OUT, pad_copy(OUT, blockCount=2, dstStride=2**32), dst_at=2**32),
)
class GmGapHas32Bits(WrongLayout, path=OUT):
    def lays(self, layout: BlockLayout, step: Step) -> BlockLayout:
        return layout._replace(gm_pitch=layout.length + (layout.gm_pitch - layout.length) % 2**32)


@fault(
    "The outbound UB gap of DataCopyPad is counted in bytes.",
    "DataCopyPad 搬出时 UB 侧间隔按字节计算。",
    moved(OUT, pad_copy(OUT, blockCount=2, srcStride=1)),
)
class UbGapInBytes(WrongLayout, path=OUT):
    def lays(self, layout: BlockLayout, step: Step) -> BlockLayout:
        gap = step["srcStride"] if step.get("mode") == "Normal" else 0
        return layout._replace(ub_pitch=layout.ub_pitch - 31 * gap)


@fault(
    "Outbound blocks are written in whole units of 32 bytes under loop mode.",
    "loop mode 下搬出的数据块被补齐到 32 字节写入。",
    moved(OUT, loop(OUT, 2, 1, 32, 64), pad_copy(OUT, blockLen=20)),
)
class LoopedStoreRoundsUp(WrongLayout, path=OUT):
    def lays(self, layout: BlockLayout, step: Step) -> BlockLayout:
        return layout._replace(length=align32(layout.length)) if self.loops[OUT].on else layout


@fault(
    "Outbound Compact copies read UB as Normal ones do.",
    "Compact 模式搬出时仍按 Normal 模式读取 UB。",
    moved(OUT, pad_copy(OUT, mode="Compact", blockCount=2, blockLen=20)),
)
class OutboundCompactIsNormal(WrongLayout, path=OUT):
    def lays(self, layout: BlockLayout, step: Step) -> BlockLayout:
        return layout._replace(ub_pitch=align32(layout.ub_pitch))


@fault(
    "Inbound Compact copies ignore the GM gap.",
    "Compact 模式搬入时忽略 GM 侧间隔。",
    moved(IN, pad_copy(IN, mode="Compact", blockCount=2, blockLen=16, srcStride=8)),
)
class CompactIgnoresGmGap(WrongLayout, path=IN, where={"mode": "Compact"}):
    def lays(self, layout: BlockLayout, step: Step) -> BlockLayout:
        return layout._replace(gm_pitch=layout.length)


@fault(
    "An outbound block's length is held in 16 bits.",
    "搬出数据块的长度只保存 16 位。",
    moved(OUT, pad_copy(OUT, blockLen=2**16)),
)
class BlockLenHas16Bits(WrongLayout, path=OUT):
    def lays(self, layout: BlockLayout, step: Step) -> BlockLayout:
        return layout._replace(length=layout.length % 2**16)


@fault(
    "An inbound blockCount of 0 moves one block.",
    "搬入时 blockCount 为 0 仍搬运一个数据块。",
    moved(IN, copy(IN, blockCount=0)),
)
class ZeroBlocksMovesOne(WrongLayout, path=IN):
    def lays(self, layout: BlockLayout, step: Step) -> BlockLayout:
        return layout._replace(blocks=layout.blocks or 1)


@fault(
    "Outbound DataCopy swaps its two gaps.",
    "搬出方向的 DataCopy 互换了源和目的间隔。",
    moved(OUT, copy(OUT, blockCount=2, dstGap=1)),
)
class DataCopyGapsSwapped(Misread, op="DataCopy", path=OUT):
    def sees(self, step: Step) -> Step:
        return {"srcGap": step["dstGap"], "dstGap": step["srcGap"]}


@fault(
    "The inbound GM gap of DataCopy is held as int16.",
    "DataCopy 搬入时 GM 侧间隔按 int16 保存。",
    moved(IN, copy(IN, blockCount=2, srcGap=2**15), src_at=2**20),
)
class DataCopyGapSigned(Misread, op="DataCopy", path=IN):
    def sees(self, step: Step) -> Step:
        return {"srcGap": (step["srcGap"] ^ 2**15) - 2**15}


@fault(
    "The GM start of a copy is held in 32 bits.",
    "搬运的 GM 起始地址只保存 32 位。",
    moved(IN, pad_copy(IN, src=2**32), src_at=2**32),
)
class GmStartHas32Bits(Misread, op=COPIES):
    def sees(self, step: Step) -> Step:
        side = GM_SIDE[step["type"]]
        return {side: step[side] % 2**32}


@fault(
    "Short gaps between blocks in UB are zeroed.",
    "UB 中数据块之间较短的间隔被清零。",
    moved(IN, pad_copy(IN, blockCount=2, dstStride=1)),
)
class UbGapsZeroed(Faulty):
    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        if memory is self.ub:
            for start, following in pairwise(targets):
                if 0 < following - start - len(blocks[0]) <= 256:
                    memory.write(start, bytes(following - start))
        return super().scatter(memory, targets, blocks)
