"""Work that is cut into panels, batches or descriptors, and goes wrong at a cut."""

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import Array, flush_subnormals
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import Loop

from .block_streams import WrongFetch, fills_with_first
from .kinds import Faulty, Misread, WrongCast
from .mechanisms import (
    Starts,
    WrongArithmetic,
    WrongMmad,
    fill,
    lanes,
    matmul,
    ramp,
    read,
    repeated,
)
from .registry import fault
from .steps import E4M3, E5M2, IN, OUT, call, cast, copy, loop, pad_copy


@fault(
    "Over 32768 float elements, a second thread does half the work with flush-to-zero left on.",
    "float 元素超过 32768 个时后一半交给另一个线程，该线程把非规格化结果清零。",
    lanes("Mul", "float", [2.0**-100], [2.0**-30], 32832),
)
class WorkerThreadFlushes(WrongArithmetic, where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        if result.size > 32768:
            result[result.size // 2 :] = flush_subnormals(result[result.size // 2 :], "float")
        return result


@fault(
    "A Cast from 32 to 8 bits packs registers in pairs, and loses a third one with no fourth.",
    "32 位转 8 位的 Cast 把寄存器两两打包，末尾恰好剩三个寄存器时第三个丢失。",
    repeated(cast("int32_t", "uint8_t", 7, mode="UNKNOWN"), 400),
)
class PackTreeLosesThirdRegister(WrongCast):
    def wrong(self, step: Step, src: Array) -> Array:
        result, third = self.right(step, src), src.size % 256 - 128
        if (src.itemsize, result.itemsize) == (4, 1) and 0 < third <= 64:
            result[-third:] = 0
        return result


@fault(
    "Mmad cuts n into panels of 256, and reads a ragged last panel without its row padding.",
    "Mmad 按 256 切分 n 轴，最后一段按 16 对齐存放，却按未对齐的行宽读取。",
    matmul("half", 1, 2, 259, [1.0], [1.0]),
)
class LastPanelReadUnpadded(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        if whole := b.shape[1] // 256 * 256:
            panel = b[:, whole:]
            packed = np.pad(panel, ((0, 0), (0, -panel.shape[1] % 16)))
            b[:, whole:] = packed.ravel()[: panel.size].reshape(panel.shape)
        result: Array = a @ b
        return result


@fault(
    "Mmad on int8 biases the left matrix by 128, and corrects with column sums held in 16 bits.",
    "int8 的 Mmad 给左矩阵加 128 的偏置，用于补偿的右矩阵列和却只有 16 位。",
    matmul("int8_t", 1, 300, 1, [1], [120]),
)
class ColumnSumsHeldIn16Bits(WrongMmad, where={"aType": "int8_t"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        result: Array = (a + 128) @ b - 128.0 * b.sum(axis=0).astype(np.int64).astype(np.int16)
        return result


@fault(
    "A k of over 1024 is split in two, and both halves take the middle one of an odd tile count.",
    "k 超过 1024 时 Mmad 把 k 轴分成两半，分形数为奇数时中间的分形被累加两次。",
    matmul("half", 1, 1040, 1, [1.0], [1.0]),
)
class SplitDepthCountsMiddleTwice(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        depth = 32 * step["m"] * step["k"] // (len(step["a"]) // 2)  # A tile is 32 bytes deep.
        tiles = -(-len(b) // depth)
        result: Array = a @ b
        if len(b) > 1024 and tiles % 2:
            middle = slice(tiles // 2 * depth, (tiles // 2 + 1) * depth)
            result += a[:, middle] @ b[middle]
        return result


@fault(
    "A matrix times a column runs as the transposed product, with the two fp8 types not swapped.",
    "矩阵乘列向量时改算其转置，但两个 fp8 类型没有随操作数一起交换。",
    matmul(E4M3, 2, 2, 1, [0x40], [0x38]) | {"bType": E5M2},
)
class TransposedProductKeepsTypes(Misread, op="Mmad", where={"n": 1}):
    def sees(self, step: Step) -> Step:
        mixed = {step["aType"], step["bType"]} == {E4M3, E5M2}
        return {"aType": step["bType"], "bType": step["aType"]} if mixed and step["m"] > 1 else {}


@fault(
    "Short Compact blocks are packed in a ring of 32 KiB, and one across its end is cut there.",
    "Compact 模式搬入的短数据块在 32 KiB 的环形缓冲中拼接，跨越缓冲末尾的数据块被截断。",
    fill("GM", 0, 34000, 1),
    pad_copy(IN, mode="Compact", blockCount=330, blockLen=100, srcStride=1, isPad=True),
    read("UB", 32768, 64),
)
class PackingRingCutsBlock(WrongFetch, where={"mode": "Compact"}):
    def fetch(self, sources: list[int]) -> list[bytes]:
        blocks, length = super().fetch(sources), self.layout.length
        if self.applies(self.step) and length < 2**15 < length * self.layout.blocks:
            for n, block in enumerate(blocks):
                room = 2**15 - n % self.layout.blocks * length % 2**15
                blocks[n] = block[:room].ljust(length, b"\0")
        return blocks


@fault(
    "A block of over 64 KiB goes on in further descriptors, whose atomic operation is always add.",
    "超过 64 KiB 的数据块被拆成多个描述符，后续描述符的原子操作总是累加。",
    [fill("UB", 0, 65568, 1), fill("GM", 0, 65568, 2), call("SetAtomicMax", dtype="int8_t")],
    [copy(OUT, blockLen=2049), read("GM", 65504, 64)],
)
class ChainedDescriptorAlwaysAdds(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if not self.atomic() or len(blocks[0]) <= 2**16:
            return super().store(targets, blocks)
        reply, ctrl = super().store(targets, [block[: 2**16] for block in blocks]), self.ctrl
        self.put(9, 10, 0)
        super().store([addr + 2**16 for addr in targets], [block[2**16 :] for block in blocks])
        self.ctrl = ctrl
        return reply


@fault(
    "First elements wait for the fill in a queue of 1024, which a copy of more blocks overruns.",
    "用作填充值的首元素存放在 1024 项的队列中，数据块更多时最早的表项被覆盖。",
    [ramp("GM", 0, 1025), pad_copy(IN, blockCount=1025, blockLen=1), read("UB", 0, 64)],
)
class FirstElementQueueOverruns(WrongFetch):
    def power_on(self) -> None:
        super().power_on()
        self.queue: list[bytes] = []

    def fetch(self, sources: list[int]) -> list[bytes]:
        blocks = super().fetch(sources)
        latest = {n % 1024: block for n, block in enumerate(blocks)}
        self.queue = [latest[n % 1024] for n in reversed(range(len(blocks)))]
        return blocks

    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        return super().fill_element(step, self.queue.pop() if fills_with_first(step) else block)


@fault(
    "An inner loop runs in batches of 1024, whose source offset is not rewound at an outer step.",
    "内层循环按每批 1024 次执行，外层循环切换时批次的源地址偏移没有清零。",
    [ramp("GM", 0, 4096), loop(IN, 1025, 2, 1, 32, 64, 32800), copy(IN), read("UB", 32800, 32)],
)
class BatchOffsetSurvivesOuterStep(Faulty):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        left_over = (loop.size1 - 1) // 1024 * 1024 * loop.src1
        return super().iterations(step, loop._replace(src2=loop.src2 + left_over))


@fault(
    "A blockLen below 64 KiB picks the short descriptor, whose 16 bits the padded size can pass.",
    "blockLen 小于 64 KiB 时使用短描述符，而填充后的长度可能超出其 16 位字段。",
    [fill("GM", 0, 131060, 1), fill("UB", 65536, 32, 0)],
    [pad_copy(IN, blockCount=2, blockLen=65530, isPad=True), read("UB", 65536, 32)],
)
class ShortDescriptorOmitsPadding(Faulty):
    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        if layout.length < 2**16 <= layout.left + layout.length + layout.right:
            layout = layout._replace(ub_pitch=layout.ub_pitch - 2**16)
        return super().load(step, layout, starts)
