"""Faults in the shortcuts that make a copy, or the checks before it, cheaper."""

from ascert.devices.simple.copies import UB_SIZE
from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import STORAGE
from ascert.devices.simple.layouts import BlockLayout, align32
from ascert.devices.simple.loops import DST_STRIDES, SRC_STRIDES, Loop

from .config_tracking import PaddingCheckWraps
from .kinds import Faulty, WrongLoop
from .registry import fault
from .steps import IN, OUT, call, copy, loop, looped, moved, pad_copy

BLANK_UB = call("fill", mem="UB", addr=0, size=200 * 1024, byte=0x55)


@fault(
    "The test for fusing the two loops divides the outer strides and ignores the remainder.",
    "判断两层循环能否合并时用外层步长做整除，忽略了余数。",
    looped(IN, 2, 2, 32, 32, 65, 64),
)
class LoopFusionIgnoresRemainder(Faulty):
    def iterations(self, step: Step, loop: Loop) -> list[tuple[int, int]]:
        size = loop.size1
        if (loop.src2 // size, loop.dst2 // size) == (loop.src1, loop.dst1):
            loop = loop._replace(size1=size * loop.size2, size2=1)
        return super().iterations(step, loop)


@fault(
    "An inner loop that continues the blocks is folded into blockCount, which has 12 bits.",
    "与数据块等距衔接的内层循环被并入 blockCount，而后者只有 12 位。",
    BLANK_UB,
    moved(OUT, loop(OUT, 64, 1, 2048, 2048), copy(OUT, blockCount=64)),
)
class MergedCountOverflows(WrongLoop):
    folded: bool

    def uses(self, loop: Loop, step: Step) -> Loop:
        return loop._replace(size1=1) if self.folded else loop

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        loop, count = self.loops[step["type"]], layout.blocks
        strides = (loop.src1, loop.dst1) if step["type"] == IN else (loop.dst1, loop.src1)
        continues = strides == (count * layout.gm_pitch, count * layout.ub_pitch)
        self.folded = continues and count > 1 and loop.size1 > 1 and count * loop.size1 > 4095
        if self.folded:
            self.check_bounds(step, layout, loop)
            layout = layout._replace(blocks=count * loop.size1 % 4096)
        return super().copy(step, layout)


@fault(
    "Blocks with no gaps are merged when their length with side padding is a multiple of 32.",
    "间隔为 0 且加上左右填充后恰为 32 字节整数倍的数据块被合并，块间填充丢失。",
    moved(IN, pad_copy(IN, blockCount=2, blockLen=28, isPad=True, rightPadding=4)),
)
class MergedBlocksLosePadding(Faulty):
    def pad_layout(self, step: Step) -> BlockLayout:
        layout = super().pad_layout(step)
        if step["type"] == IN and step["mode"] == "Normal" and not step["srcStride"]:
            sides = (step["leftPadding"] + step["rightPadding"]) * STORAGE[step["dtype"]].itemsize
            if layout.ub_pitch == layout.length + sides:
                return layout._replace(blocks=1, length=layout.blocks * layout.length)
        return layout


@fault(
    "Loops whose outer strides are both the shorter are interchanged, but keep their sizes.",
    "外层的两个步长都较小时交换内外层循环，却没有同时交换循环次数。",
    looped(IN, 2, 3, 96, 96, 32, 32),
)
class InterchangeKeepsSizes(Faulty):
    def iterations(self, step: Step, loop: Loop) -> list[tuple[int, int]]:
        size1, size2, src1, src2, dst1, dst2 = loop
        if min(size1, size2) > 1 and src2 < src1 and dst2 < dst1:
            loop = Loop(size1, size2, src2, src1, dst2, dst1)
        return super().iterations(step, loop)


@fault(
    "Iterations run in batches of 1024, and a batch resumes at the start of its inner loop.",
    "迭代按每批 1024 次执行，续跑时内层计数器从 0 重新开始。",
    looped(OUT, 3, 342, 0, 32, 0, 96, dst_at=1024 * 32),
)
class BatchRestartsInnerLoop(Faulty):
    def iterations(self, step: Step, loop: Loop) -> list[tuple[int, int]]:
        starts = super().iterations(step, loop)
        if loop.size2 == 1:  # A single loop needs no batches.
            return starts
        return [starts[n - (n - n % 1024) % loop.size1] for n in range(len(starts))]


@fault(
    "Offsets are computed in 32 bits whenever every stride fits in an int32.",
    "只要各步长都在 int32 范围内就用 32 位计算迭代偏移，累加后会溢出。",
    looped(OUT, 5, 1, 32, 2**30, dst_at=2**32),
)
class NarrowPathOverflows(Faulty):
    def iterations(self, step: Step, loop: Loop) -> list[tuple[int, int]]:
        starts, src, dst = super().iterations(step, loop), step["src"], step["dst"]
        if max(loop) >= 2**31:
            return starts
        return [(src + (s - src) % 2**32, dst + (d - dst) % 2**32) for s, d in starts]


@fault(
    "Short UB gaps are read an iteration early and written back, which undoes interleaving.",
    "UB 上较短的间隔被提前一次迭代读出再写回，交织写入的数据因此被抹掉。",
    moved(IN, loop(IN, 2, 1, 64, 32), copy(IN, blockCount=2, dstGap=1)),
)
class BridgedGapsUndoInterleaving(Faulty):
    def load(self, step: Step, layout: BlockLayout, starts: list[tuple[int, int]]) -> Reply:
        size = layout.left + layout.length + layout.right
        if layout.blocks < 2 or not 0 < layout.ub_pitch - size <= 64:
            return super().load(step, layout, starts)
        span = (layout.blocks - 1) * layout.ub_pitch + size
        ahead = self.ub.read(starts[0][1], span)
        for n, start in enumerate(starts):
            stale, ahead = ahead, self.ub.read(starts[(n + 1) % len(starts)][1], span)
            self.ub.write(start[1], stale)
            super().load(step, layout, [start])
        return {}


@fault(
    "The UB bounds check multiplies loop sizes by strides in 32 bits.",
    "UB 越界检查用 32 位计算循环次数与步长的乘积。",
    loop(OUT, 4097, 1, 2**20, 32),
    pad_copy(OUT),
)
class BoundsExtentWraps(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        size1, size2, *strides = loop
        steps = (size1 - 1, size2 - 1) * 2
        reaches = [count * stride % 2**32 for count, stride in zip(steps, strides, strict=True)]
        super().check_bounds(step, layout, Loop(2, 2, *reaches))


@fault(
    "The UB bounds check leaves out the side padding of the last block.",
    "UB 越界检查未计入最后一个数据块的左右填充。",
    pad_copy(IN, dst=UB_SIZE - 32, isPad=True, rightPadding=1),
)
class BoundsIgnoreSidePadding(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_bounds(step, layout._replace(left=0, right=0), loop)


@fault(
    "The UB bounds check takes the longer reach of the two loops, not their sum.",
    "UB 越界检查取两层循环跨度中的较大者，而不是二者之和。",
    loop(IN, 2, 2, 32, 160 * 1024, 64, 128 * 1024),
    pad_copy(IN),
)
class BoundsTakeLongerLoop(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_bounds(step, layout, loop._replace(size1=1))
        super().check_bounds(step, layout, loop._replace(size2=1))


@fault(
    "The UB bounds check rounds each outbound Compact block up to 32 bytes.",
    "UB 越界检查把 Compact 模式搬出的每个数据块都向上对齐到 32 字节。",
    BLANK_UB,
    pad_copy(OUT, mode="Compact", src=192 * 1024, blockCount=3000, blockLen=2),
)
class BoundsRoundCompactBlocks(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        if step["type"] == OUT:
            layout = layout._replace(ub_pitch=align32(layout.ub_pitch))
        super().check_bounds(step, layout, loop)


@fault(
    "The two UB strides are checked for alignment by their sum.",
    "两个 UB 侧步长的对齐检查只针对二者之和。",
    loop(IN, 2, 2, 32, 48, 64, 112),
)
class StrideSumCheckedForAlignment(Faulty):
    def check_multiple(self, step: Step, param: str, unit: int) -> None:
        for pair in (SRC_STRIDES, DST_STRIDES):
            if (
                self.applies(step)
                and param in pair
                and sum(step[name] for name in pair) % unit == 0
            ):
                return
        super().check_multiple(step, param, unit)


@fault(
    "Side padding is turned into bytes in a uint8 before it is checked.",
    "左右填充先在 uint8 中换算成字节数再检查，乘积溢出后得以通过。",
    pad_copy(IN, dtype="float", isPad=True, leftPadding=65),
)
class PaddingBytesWrapInCheck(PaddingCheckWraps): ...
