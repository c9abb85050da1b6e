"""Checks that bound the wrong quantity, or return before they are done."""

from ascert.devices.simple.copies import GM_SIDE, UB_SIDE, UB_SIZE
from ascert.devices.simple.core import Refused, Step
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import DST_STRIDES, SRC_STRIDES, Loop

from .kinds import Faulty
from .loop_sequencer import strides
from .mechanisms import fill, read
from .registry import fault
from .steps import IN, OUT, loop, looped, moved, pad_copy


@fault(
    "The UB bounds check takes loop1Size whole strides, though the last iteration needs less.",
    "UB 越界检查按 loop1Size 个完整步长计算范围，而最后一次迭代用不满一个步长。",
    looped(IN, 2, 1, 32, 160 * 1024, dst_at=160 * 1024),
)
class BoundsCountWholeLastStride(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_bounds(step, layout, loop)
        side = UB_SIDE[step["type"]]
        inner, outer = strides(loop, side)
        if loop.size1 > 1 and step[side] + (loop.size2 - 1) * outer + loop.size1 * inner > UB_SIZE:
            raise Refused("bounds", None, "the loop leaves UB")


@fault(
    "The UB bounds check of a Compact copy counts the UB gap, which that mode ignores.",
    "Compact 搬运的 UB 越界检查计入了该模式本应忽略的 UB 侧间隔。",
    moved(IN, pad_copy(IN, mode="Compact", blockCount=2, dstStride=8192)),
)
class CompactBoundsCountIgnoredGap(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        if step.get("mode") == "Compact":
            gap = 32 * step[f"{UB_SIDE[step['type']]}Stride"]
            layout = layout._replace(ub_pitch=layout.ub_pitch + gap)
        super().check_bounds(step, layout, loop)


@fault(
    "The upper limit of the GM gap is checked after blockLen is added, even for one block.",
    "GM 侧间隔的上限在加上 blockLen 之后才检查，只有一个块时也是如此。",
    moved(OUT, pad_copy(OUT, dstStride=2**40 - 1)),
)
class GapLimitCheckedOnPitch(Faulty):
    def check_pad_copy(self, step: Step) -> None:
        super().check_pad_copy(step)
        gap = f"{GM_SIDE[step['type']]}Stride"
        self.check_range(step, gap, -step["blockLen"], 2**40 - step["blockLen"])


@fault(
    "A Set with a size of 0 returns before its strides are checked.",
    "循环次数为 0 时，SetLoopModePara 在检查步长之前就返回了。",
    loop(IN, 0, 2, 32, 48),
)
class EmptyLoopSkipsStrideChecks(Faulty):
    def check_loop(self, step: Step) -> None:
        if not step["loop1Size"] or not step["loop2Size"]:
            step = step | dict.fromkeys(SRC_STRIDES + DST_STRIDES, 0)
        super().check_loop(step)


@fault(
    "A copy is refused when it moves more bytes than UB holds, even if it rereads the same ones.",
    "搬运总字节数超过 UB 容量即被拒绝，即使它只是重复读取同一段数据。",
    fill("UB", 0, 4096, 1),
    fill("GM", UB_SIZE, 32, 0),
    loop(OUT, 65, 1, 0, 4096),
    pad_copy(OUT, blockLen=4096),
    read("GM", UB_SIZE, 32),
)
class VolumeLimitedToUb(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_bounds(step, layout, loop)
        if loop.size1 * loop.size2 * layout.blocks * layout.length > UB_SIZE:
            raise Refused("bounds", None, "the copy is larger than UB")
