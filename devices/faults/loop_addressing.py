"""Faults in where the iterations of a looped copy read and write."""

from ascert.devices.simple.core import Refused, Reply, Step
from ascert.devices.simple.formats import STORAGE
from ascert.devices.simple.layouts import BlockLayout, align32
from ascert.devices.simple.loops import OFF, Loop
from ascert.devices.simple.memory import Memory

from .kinds import Faulty, LosesLoopBits, WrongLoop
from .registry import fault
from .steps import IN, OUT, call, copy, loop, looped, moved, pad_copy


@fault("Only the first iteration runs.", "只执行第一次迭代。", looped(IN, 2, 1, 32, 32))
class FirstIterationOnly(Faulty):
    def iterations(self, step: Step, loop: Loop) -> list[tuple[int, int]]:
        return [(step["src"], step["dst"])]


@fault(
    "The outer loop is skipped when loop1Size is 1.",
    "loop1Size 为 1 时外层循环不执行。",
    looped(OUT, 1, 2, 0, 0, 32, 32),
)
class OuterLoopNeedsInner(WrongLoop):
    def uses(self, loop: Loop, step: Step) -> Loop:
        return OFF if loop.size1 == 1 else loop


@fault(
    "Outbound copies swap the two sizes.",
    "搬出时内外层循环次数互换。",
    looped(OUT, 2, 1, 32, 32, 64, 64),
)
class LoopSizesSwapped(WrongLoop, path=OUT):
    def uses(self, loop: Loop, step: Step) -> Loop:
        return loop._replace(size1=loop.size2, size2=loop.size1)


@fault(
    "Inner strides run from end to start, as gaps do.",
    "内层步长被当作从尾到头的间隔。",
    looped(IN, 2, 1, 32, 32),
)
class LoopStridesAreGaps(WrongLoop):
    def uses(self, loop: Loop, step: Step) -> Loop:
        length = step["blockCount"] * step["blockLen"]
        return loop._replace(src1=loop.src1 + length, dst1=loop.dst1 + align32(length))


@fault(
    "The outer source stride counts from the last inner iteration.",
    "外层源步长从内层最后一次迭代起算。",
    looped(IN, 2, 2, 32, 32, 64, 64),
)
class OuterStrideAccumulates(WrongLoop):
    def uses(self, loop: Loop, step: Step) -> Loop:
        return loop._replace(src2=loop.src2 + (loop.size1 - 1) * loop.src1)


@fault(
    "An outer size of 0 runs once.", "外层循环次数为 0 时仍执行一次。", looped(OUT, 2, 0, 32, 32)
)
class OuterSizeZeroRunsOnce(WrongLoop):
    def uses(self, loop: Loop, step: Step) -> Loop:
        return loop._replace(size2=loop.size2 or 1)


@fault(
    "An inner source stride of 0 advances like the destination.",
    "内层源步长为 0 时改按目的步长前进。",
    looped(IN, 2, 1, 0, 32),
)
class BroadcastAdvances(WrongLoop):
    def uses(self, loop: Loop, step: Step) -> Loop:
        return loop._replace(src1=loop.src1 or loop.dst1)


@fault(
    "The inbound inner GM stride is held in 32 bits.",
    "搬入方向内层 GM 侧步长只保存 32 位。",
    looped(IN, 2, 1, 2**32, 32, src_at=2**32),
)
class GmStrideHas32Bits(LosesLoopBits, path=IN, setting="src1", mask=2**32 - 1): ...


@fault(
    "Bit 39 of the inbound outer GM stride is taken for a sign.",
    "搬入方向外层 GM 侧步长的第 39 位被当作符号位。",
    looped(IN, 1, 2, 0, 0, 2**39, 32, src_at=2**39),
)
class GmStrideSignExtended(WrongLoop, path=IN):
    def uses(self, loop: Loop, step: Step) -> Loop:
        return loop._replace(src2=(loop.src2 ^ 2**39) - 2**39)


@fault(
    "Bit 35 of the outbound outer GM stride is stuck at 0.",
    "搬出方向外层 GM 侧步长的第 35 位恒为 0。",
    looped(OUT, 1, 2, 0, 0, 32, 2**35 + 32, dst_at=2**35),
)
class GmStrideBitStuck(LosesLoopBits, path=OUT, setting="dst2", mask=~(2**35)): ...


@fault(
    "The outbound inner GM stride loses its lowest bit.",
    "搬出方向内层 GM 侧步长丢失最低位。",
    looped(OUT, 2, 1, 32, 33),
)
class GmStrideMadeEven(LosesLoopBits, path=OUT, setting="dst1", mask=~1): ...


@fault(
    "The inbound outer UB stride is held in 17 bits.",
    "搬入方向外层 UB 侧步长只保存 17 位。",
    looped(IN, 1, 2, 0, 0, 32, 2**17 + 32, dst_at=2**17),
)
class UbStrideHas17Bits(LosesLoopBits, path=IN, setting="dst2", mask=2**17 - 1): ...


@fault(
    "The outbound inner counter has 16 bits.",
    "搬出方向内层循环计数器只有 16 位。",
    moved(OUT, loop(OUT, 2**16, 1, 0, 32), copy(OUT)),
)
class InnerCounterHas16Bits(LosesLoopBits, path=OUT, setting="size1", mask=2**16 - 1): ...


@fault(
    "The inbound outer counter has 8 bits.",
    "搬入方向外层循环计数器只有 8 位。",
    looped(IN, 1, 256, 0, 0, 0, 32),
)
class OuterCounterHas8Bits(LosesLoopBits, path=IN, setting="size2", mask=2**8 - 1): ...


@fault(
    "The offset of an iteration wraps at 2^40.",
    "迭代的地址偏移在 2^40 处回绕。",
    looped(OUT, 3, 1, 32, 2**39 + 32, dst_at=2**40),
)
class IterationOffsetWraps(Faulty):
    def iterations(self, step: Step, loop: Loop) -> list[tuple[int, int]]:
        src, dst = step["src"], step["dst"]
        starts = super().iterations(step, loop)
        return [(src + (s - src) % 2**40, dst + (d - dst) % 2**40) for s, d in starts]


@fault(
    "Outbound DataCopy ignores loop mode.",
    "搬出方向的 DataCopy 不受 loop mode 控制。",
    moved(OUT, loop(OUT, 2, 1, 32, 32), copy(OUT)),
)
class DataCopyIgnoresLoop(WrongLoop, op="DataCopy", path=OUT):
    def uses(self, loop: Loop, step: Step) -> Loop:
        return OFF


@fault(
    "DataCopyPad counts the inner GM stride in elements.",
    "DataCopyPad 把内层 GM 侧步长按元素个数计算。",
    moved(IN, loop(IN, 2, 1, 32, 32), pad_copy(IN, dtype="half")),
)
class LoopStrideInElements(WrongLoop, op="DataCopyPad", path=IN):
    def uses(self, loop: Loop, step: Step) -> Loop:
        return loop._replace(src1=loop.src1 * STORAGE[step["dtype"]].itemsize)


@fault(
    "Iterations that interleave are refused as overlapping.",
    "相互交织的迭代被当作重叠而拒绝。",
    moved(IN, loop(IN, 2, 1, 64, 32), pad_copy(IN, blockCount=2, dstStride=1)),
)
class InterleavingRefused(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_bounds(step, layout, loop)
        pitch = layout.ub_pitch if step["type"] == IN else layout.gm_pitch
        if loop.size1 > 1 and layout.length <= loop.dst1 < (layout.blocks - 1) * pitch:
            raise Refused("range", None, "iterations overlap")


@fault(
    "A copy whose destinations overlap writes nothing at all.",
    "目的地址有重叠时整次搬运都不写入。",
    moved(OUT, loop(OUT, 2, 1, 32, 16), pad_copy(OUT))[:-1],
    call("read", mem="GM", addr=0, size=16),
)
class OverlapDropsCopy(Faulty):
    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        overlap = super().scatter(Memory(), targets, blocks)
        return overlap or super().scatter(memory, targets, blocks)
