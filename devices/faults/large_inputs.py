"""Chunks, tiles, tails and counters that fail only on large or ragged sizes."""

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import INTEGERS, STORAGE, Array
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import Loop

from .kinds import Faulty, WrongCast
from .mechanisms import (
    REGISTER,
    InFlight,
    Starts,
    WrongArithmetic,
    WrongFill,
    WrongMmad,
    fill,
    lanes,
    matmul,
    matrix,
    read,
    repeated,
    spanning,
)
from .registry import fault
from .steps import E4M3, IN, OUT, bits, call, cast, loop, pad_copy

LONG_CAST = repeated(cast("half", "int8_t", 300.0), 16384)


@fault(
    "In a Cast of over 8192 elements, a ragged last register rounds ROUND's ties to even.",
    "超过 8192 个元素的 Cast 中，末尾不满一个寄存器的部分把 ROUND 当作 RINT。",
    repeated(cast("float", "int32_t", 2.5, mode="ROUND"), 8193),
)
class LongCastTailLosesRoundMode(WrongCast, mode="ROUND"):
    def wrong(self, step: Step, src: Array) -> Array:
        result, tail = self.right(step, src), src.size % (REGISTER // src.itemsize)
        if src.size > 8192 and tail:
            result[-tail:] = self.right(step, src[-tail:], roundMode="RINT")
        return result


@fault(
    "Past 255 repeats, the masked instruction for the ragged tail of a Sub does not saturate.",
    "Sub 超过 255 次迭代后，处理尾块的带 mask 指令不做饱和处理。",
    bits(b53=1),
    lanes("Sub", "uint32_t", [1], [2], 255 * 64 + 1),
)
class TailAfterMaxRepeatsWraps(WrongArithmetic, op="Sub"):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        repeats, tail = divmod(left.size, REGISTER // left.itemsize)
        if repeats >= 255 and tail:
            result[-tail:] = self.operate("Sub", step["dtype"], left[-tail:], right[-tail:], False)
        return result


@fault(
    "Long casts from 16-bit floats to integers share a table that keeps its first saturation mode.",
    "16 位浮点转整数的长 Cast 共用查找表，该表保留建表时的饱和模式。",
    LONG_CAST,
    bits(b59=1),
    LONG_CAST,
)
class LongCastTableKeepsSaturation(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.tables: dict[tuple[str, ...], bool] = {}
        self.long = False

    def cast(self, step: Step, src: Array) -> Array:
        narrow = step["srcType"] in ("half", "bfloat16_t")
        self.long = narrow and step["dstType"] in INTEGERS and src.size >= 16384
        return super().cast(step, src)

    def cast_saturates(self, step: Step) -> bool:
        saturate = super().cast_saturates(step)
        key = step["srcType"], step["dstType"], step["roundMode"]
        return self.tables.setdefault(key, saturate) if self.long else saturate


@fault(
    "Mmad cuts k into slices of 1024, and a short last slice does not get bit 45.",
    "Mmad 按 1024 切分 k 轴，最后不足 1024 的一段不受第 45 位控制。",
    bits(b45=1),
    matmul(E4M3, 1, 1025, 1, [0x08], [0x08]),
)
class LastDepthSliceMissesBit45(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        if whole := len(b) // 1024 * 1024:
            a[:, whole:] = matrix(step["a"], step["aType"], *a.shape)[:, whole:]
            b[whole:] = matrix(step["b"], step["bType"], *b.shape)[whole:]
        result: Array = a @ b
        return result


@fault(
    "When m, n and k all end in a part tile after two whole ones, the corner tile skips k's tail.",
    "m、n、k 都在至少两个完整分形之后带有尾块时，角上的分形漏算 k 轴尾块。",
    matmul("half", 33, 33, 33, [1.0], [1.0]),
)
class CornerTileSkipsDepthTail(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        result: Array = a @ b
        m, n, k = (step[name] // 16 * 16 for name in "mnk")
        if min(m, n, k) >= 32:
            result[m:, n:] = a[m:, :k] @ b[:k, n:]
        return result


@fault(
    "Mmad on int8 passes its sums through float, so those beyond 2^24 lose their low bits.",
    "int8 的 Mmad 经 float 输出累加结果，超过 2^24 的和丢失低位。",
    matmul("int8_t", 1, 1041, 1, [127], [127]),
)
class IntegerSumsPassThroughFloat(WrongMmad, where={"aType": "int8_t"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        result: Array = (a @ b).astype(np.float32)
        return result


@fault(
    "A ragged atomic block of over 2 KiB ends with an overlapping beat, which adds twice.",
    "超过 2 KiB 且非 32 字节对齐的原子数据块以重叠的一拍收尾，重叠部分被累加两次。",
    [fill("UB", 0, 2080, 1), fill("GM", 0, 2080, 1), call("SetAtomicAdd", dtype="int8_t")],
    [pad_copy(OUT, blockLen=2050), read("GM", 2016, 64)],
)
class OverlappingTailAddsTwice(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        reply, length = super().store(targets, blocks), len(blocks[0])
        if self.atomic() and length > 2048 and length % 32:
            again = [block[-32 : -(length % 32)] for block in blocks]
            super().store([addr + length - 32 for addr in targets], again)
        return reply


@fault(
    "Under loop mode an outbound Compact copy realigns its UB address after every 1023 blocks.",
    "loop mode 下 Compact 模式的搬出每 1023 个数据块就把 UB 地址重新对齐一次。",
    spanning(
        OUT,
        2112,
        loop(OUT, 2, 1, 1056, 1056),
        pad_copy(OUT, mode="Compact", blockCount=1024, blockLen=1),
    ),
)
class CompactBatchesRealign(InFlight, where={"mode": "Compact"}):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        count, length = self.layout.blocks, self.layout.length
        if self.applies(self.step) and self.loop.on and count > 1023:
            offsets = [n * length + n // 1023 * (-1023 * length % 32) for n in range(count)]
            starts = self.iterations(self.step, self.loop)
            blocks = [self.ub.read(src + offset, length) for src, _ in starts for offset in offsets]
        return super().store(targets, blocks)


@fault(
    "With both loops in use, the count of outbound blocks still to move is held in 16 bits.",
    "两层循环都启用时，待搬出的数据块总数只用 16 位保存。",
    [fill("UB", 0, 32, 1), fill("GM", 65536, 32, 0), loop(OUT, 255, 130, 0, 2, 0, 510)],
    pad_copy(OUT, mode="Compact", blockCount=2, blockLen=1),
    read("GM", 65536, 32),
)
class BlockTotalHeldIn16Bits(InFlight):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if min(self.loop.size1, self.loop.size2) > 1:
            count = (len(targets) - 1) % 2**16 + 1
            targets, blocks = targets[:count], blocks[:count]
        return super().store(targets, blocks)


@fault(
    "An inbound loop that continues the blocks on both sides is folded into a 12-bit blockCount.",
    "搬入的内层循环在两侧都紧接各数据块时被并入 blockCount，而乘积只保留 12 位。",
    [fill("GM", 0, 4200, 1), fill("UB", 4199 * 32, 32, 0), loop(IN, 42, 1, 100, 3200)],
    pad_copy(IN, blockCount=100, blockLen=1, isPad=True),
    read("UB", 4199 * 32, 32),
)
class FoldedBlockCountOverflows(InFlight):
    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        loop, count = self.loop, layout.blocks
        continues = (loop.src1, loop.dst1) == (count * layout.gm_pitch, count * layout.ub_pitch)
        if continues and min(count, loop.size1) > 1 and step.get("mode") != "Compact":
            layout = layout._replace(blocks=(count * loop.size1 - 1) % 4096 + 1)
            starts = starts[:: loop.size1]
        return super().load(step, layout, starts)


@fault(
    "A block with left padding is moved in chunks of 32 KiB, and each chunk starts with fill.",
    "带左侧填充的数据块按 32 KiB 分段搬运，每一段的开头都被写成填充值。",
    [fill("GM", 0, 32800, 1), pad_copy(IN, blockLen=32800, isPad=True, leftPadding=3)],
    read("UB", 32768, 32),
)
class LeftFillRepeatsInEachChunk(WrongFill):
    def patch(self, step: Step, layout: BlockLayout, gm: int, ub: int) -> None:
        for offset in range(2**15, layout.length, 2**15):
            self.ub.write(ub + offset, self.ub.read(ub, layout.left % 32))


@fault(
    "Inbound copies of 64-bit types count the UB offset of the inner loop in 14 bits of elements.",
    "64 位类型的搬入以元素为单位累计内层循环的 UB 偏移，该偏移只有 14 位。",
    [fill("GM", 0, 32, 1), fill("UB", 2**17, 32, 0), loop(IN, 3, 1, 0, 2**16)],
    pad_copy(IN, dtype="int64_t"),
    read("UB", 2**17, 32),
)
class WideElementOffsetWraps(Faulty, path=IN):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        starts = super().iterations(step, loop)
        if not self.applies(step) or STORAGE[step["dtype"]].itemsize != 8:
            return starts
        lost = [i * loop.dst1 & -(2**17) for i in range(loop.size1)] * loop.size2
        return [(src, dst - high) for (src, dst), high in zip(starts, lost, strict=True)]
