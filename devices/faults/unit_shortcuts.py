"""Faults in shortcuts that hold for most operands and are taken for all."""

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import STORAGE, Array
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import Loop

from . import steps as s
from .arithmetic import WrongVector
from .fill_patterns import MinusZeroFillCleared
from .kinds import Faulty, Stateful, WrongCast
from .mechanisms import WrongMmad
from .registry import fault
from .steps import IN, INF, OUT, bits, call, cast, loop, pad_copy, stored, vector
from .transfer_shortcuts import BoundsTakeLongerLoop
from .unit_widths import matrices


@fault(
    "The UB bounds check takes each loop by itself, and not their sum.",
    "UB 越界检查分别检查两层循环，没有把两者的跨度相加。",
    [loop(IN, 2, 2, 0, 2**17, 0, 2**17 + 32), pad_copy(IN)],
)
class BoundsCheckLoopsApart(BoundsTakeLongerLoop): ...


@fault(
    "The UB bounds check stops at the last data byte, and leaves out the right padding.",
    "UB 越界检查只算到最后一个数据字节，不含右侧填充。",
    pad_copy(IN, dst=2**18 - 32, isPad=True, rightPadding=1),
)
class BoundsOmitRightPadding(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_bounds(step, layout._replace(right=0), loop)


@fault(
    "Atomic stores skip beats that are all zero, under max and min as well as add.",
    "原子写入跳过全零的节拍，取大和取小也不例外。",
    s.atomic("Max", "float", -1.0, 0.0),
)
class AtomicsSkipZeroBeats(Faulty):
    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        result = bytearray(super().combine(op, dtype, old, incoming))
        for n in range(0, len(old), 32):
            if incoming[n : n + 32] == bytes(32):
                result[n : n + 32] = old[n : n + 32]
        return bytes(result)


@fault(
    "An atomic broadcast works out its first inner iteration, and stores that result in the rest.",
    "带原子操作的广播只计算第一次内层迭代，其余迭代直接写入该结果。",
    call("SetAtomicAdd", dtype="int8_t"),
    stored("int8_t", 1, 2, pad_copy(OUT), loop(OUT, 2, 1, 0, 32), pad_copy(OUT)),
)
class AtomicBroadcastComputedOnce(Stateful, op=s.COPIES):
    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        result, loop = super().combine(op, dtype, old, incoming), self.loops[OUT]
        if not self.applies(self.step) or loop.src1:
            return result
        rows = np.frombuffer(result, np.uint8).reshape(loop.size2, loop.size1, -1)
        return rows[:, :1].repeat(loop.size1, axis=1).tobytes()


@fault(
    "A short last beat is filled with zeros and not masked, which atomic min then applies to GM.",
    "不满的最后一拍补零而不加掩码，原子取小把这些零作用到了 GM。",
    stored("int8_t", 3, 2, call("SetAtomicMin", dtype="int8_t"), pad_copy(OUT, blockLen=40)),
)
class AtomicMinFillsWithZeros(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        reply, (op, dtype) = super().store(targets, blocks), self.atomic() or ("", "")
        for end in [addr + len(blocks[0]) for addr in targets if op == "Min"]:
            if end % 32 and end % STORAGE[dtype].itemsize == 0:
                rest = self.gm.read(end, -end % 32)
                self.gm.write(end, self.combine(op, dtype, rest, bytes(len(rest))))
        return reply


@fault(
    "A fill that compares equal to 0 is done by clearing, so -0 loses its sign.",
    "填充值等于 0 时直接清零，-0 因此丢失符号。",
    s.moved(IN, pad_copy(IN, dtype="half", blockLen=8, isPad=True, paddingValue=0x8000)),
)
class ZeroFillDropsSign(MinusZeroFillCleared): ...


@fault(
    "int32 to int16 skips the clamp when the largest magnitude fits, and abs(MIN) is negative.",
    "int32 到 int16 在最大绝对值未超范围时跳过饱和，而 abs(MIN) 仍是负数。",
    cast("int32_t", "int16_t", 1, -(2**31), mode="UNKNOWN"),
)
class RangeScanMissesMin(WrongCast, source="int32_t", target="int16_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        return src.astype(np.int16) if (np.abs(src) < 32768).all() else self.right(step, src)


@fault(
    "float to e5m2 reuses the last result for an equal input, even from one zero to the other.",
    "float 到 e5m2 在输入与前一元素相等时复用结果，+0 与 -0 也被视为相等。",
    cast("float", s.E5M2, 0.0, -0.0),
)
class RepeatedInputReusesResult(WrongCast, source="float", target=s.E5M2):
    def wrong(self, step: Step, src: Array) -> Array:
        fresh = np.arange(src.size) * (src != np.roll(src, 1))
        return self.right(step, src[np.maximum.accumulate(fresh)])


@fault(
    "int32 to float is unrolled by four registers, and what is left over rounds to nearest.",
    "int32 到 float 按四个寄存器展开，剩余的尾部元素一律就近舍入。",
    cast("int32_t", "float", *[2**24 + 1] * 257, mode="CEIL", trait="UNKNOWN"),
)
class EpilogueIgnoresRoundMode(WrongCast, source="int32_t", target="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        if unrolled := src.size & -256:
            result[unrolled:] = self.right(step, src[unrolled:], roundMode="RINT")
        return result


@fault(
    "Sub of a float vector from itself clears the result, even where it holds Inf or NaN.",
    "float 向量与自身相减时直接清零，即使其中含有 Inf 或 NaN。",
    call("Sub", dtype="float", src0=(SAME := s.encode("float", 1.0, INF)), src1=SAME),
)
class SelfSubtractionClears(WrongVector, op="Sub", dtype="float"):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        same = left.tobytes() == right.tobytes()
        return np.zeros_like(left) if same else self.proper(left, right, saturate)


@fault(
    "Add of a half vector of zeros is done as a move, which does not saturate.",
    "half 的 Add 在第二操作数全零时退化为搬移，不做饱和处理。",
    [*bits(b48=0), vector("Add", "half", INF, 0.0)],
)
class AddingZerosIsMove(WrongVector, op="Add", dtype="half"):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        return self.proper(left, right, saturate) if right.any() else left.copy()


@fault(
    "The passes over the M edge and the N edge both add to the corner that they share.",
    "M 方向和 N 方向的尾块处理都累加了两者共有的角块。",
    matrices("half", [[1.0]] * 17, [[1.0] * 17]),
)
class CornerTileAddedTwice(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        result = super().multiply(step, a, b)
        if min(result.shape) > 16:  # Smaller matrices are not tiled.
            result[step["m"] & -16 :, step["n"] & -16 :] *= 2
        return result
