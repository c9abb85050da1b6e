"""Faults in which a check or a data path has too few bits for an intermediate result."""

import numpy as np

from ascert.devices.simple.copies import UB_SIDE
from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import STORAGE, Array, to_float
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import DST_STRIDES, OFF, SRC_STRIDES, Loop
from ascert.devices.simple.rounding import float_to_integer, to_narrow

from .arithmetic import WrongVector
from .kinds import Faulty, WrongCast
from .mechanisms import WrongMmad
from .registry import fault
from .steps import IN, OUT, atomic, bits, call, cast, encode, loop, pad_copy, vector


def matrices(dtype: str, a: list[list[float]], b: list[list[float]]) -> Step:
    """An Mmad of two matrices, given by rows."""
    left, right = ("".join(encode(dtype, *row) for row in matrix) for matrix in (a, b))
    return call("Mmad", aType=dtype, bType=dtype, m=len(a), n=len(b[0]), k=len(b), a=left, b=right)


@fault(
    "The UB bounds check works out the reach of the loops in 32 bits.",
    "UB 越界检查用 32 位计算循环的跨度。",
    [loop(IN, 4097, 1, 0, 2**20), pad_copy(IN)],
)
class BoundsReachWraps(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        ub = UB_SIDE[step["type"]]
        inner, outer = (loop.dst1, loop.dst2) if ub == "dst" else (loop.src1, loop.src2)
        reach = ((loop.size1 - 1) * inner + (loop.size2 - 1) * outer) % 2**32
        super().check_bounds(step | {ub: step[ub] + reach}, layout, OFF)


@fault(
    "Side padding is turned into bytes in 8 bits before its limit is checked.",
    "左右填充先在 8 位内换算成字节数，再做范围检查。",
    pad_copy(IN, dtype="float", isPad=True, rightPadding=64),
)
class PaddingBytesWrap(Faulty):
    def check_range(self, step: Step, param: str, low: int, stop: int) -> None:
        if (
            not param.endswith("Padding")
            or step[param] * STORAGE[step["dtype"]].itemsize % 256 > 32
        ):
            super().check_range(step, param, low, stop)


@fault(
    "The two UB strides share one alignment check, on the low bits of their sum.",
    "两个 UB 步长共用一次对齐检查，只看两者之和的低位。",
    loop(OUT, 2, 2, 48, 32, 112, 64),
)
class StridesAlignedAsSum(Faulty):
    def check_multiple(self, step: Step, param: str, unit: int) -> None:
        pair = next((pair for pair in (SRC_STRIDES, DST_STRIDES) if param in pair), (param,))
        if not self.applies(step) or sum(step[name] for name in pair) % unit:
            super().check_multiple(step, param, unit)


@fault(
    "Atomic max and min compare int32 as float, and keep the old value on a tie.",
    "int32 的原子取大和取小转成 float 比较，相等时保留旧值。",
    atomic("Max", "int32_t", 2**24, 2**24 + 1),
)
class AtomicComparesThroughFloat(Faulty):
    def operate(self, op: str, dtype: str, left: Array, right: Array, saturate: bool) -> Array:
        if op in ("Max", "Min") and dtype == "int32_t":
            right = np.where(to_float(left, dtype) == to_float(right, dtype), left, right)
        return super().operate(op, dtype, left, right, saturate)


@fault(
    "Atomic float add drops an operand 25 binades down, which matters just below a power of two.",
    "float 原子累加丢弃阶差达到 25 的操作数，结果略小于 2 的幂时出错。",
    atomic("Add", "float", 1.0, -1.5 * 2.0**-25),
)
class AtomicAlignerOneShort(Faulty):
    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        if (op, dtype) == ("Add", "float"):
            left, right = (np.frombuffer(data, np.int32) for data in (old, incoming))
            apart = (left >> 23 & 255) - (right >> 23 & 255)
            old, incoming = (left * (apart > -25)).tobytes(), (right * (apart < 25)).tobytes()
        return super().combine(op, dtype, old, incoming)


@fault(
    "int64 to float negates word by word, and loses the carry out of a low word of 0.",
    "int64 到 float 分高低字取负，低字为 0 时丢失进位。",
    cast("int64_t", "float", -3 * 2**32, trait="UNKNOWN"),
)
class WordwiseNegationLosesCarry(WrongCast, source="int64_t", target="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where((src < 0) & (src % 2**32 == 0), src + 2**32, src))


@fault(
    "float to int64 holds its shift count in 6 bits, so huge inputs do not wrap to 0.",
    "float 到 int64 的移位量只有 6 位，极大的输入在非饱和模式下低位不为 0。",
    [*bits(b59=1), cast("float", "int64_t", 2.0**90)],
)
class ShiftCountWraps(WrongCast, source="float", target="int64_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        wraps = (np.abs(src) >= 2.0**87) & (not self.cast_saturates(step))
        return self.right(step, np.where(wraps, src * np.float32(2.0**-64), src))


@fault(
    "float to int16 judges overflow by the exponent, and misses the carry from rounding up.",
    "float 到 int16 只按阶码判断溢出，漏掉了向上舍入产生的进位。",
    cast("float", "int16_t", 32767.5),
)
class RoundingCarryEscapesClamp(WrongCast, source="float", target="int16_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        unclamped = float_to_integer(src, "int16_t", step["roundMode"], False)
        return np.where(np.abs(src) < 32768, unclamped, self.right(step, src))


@fault(
    "Mul on half rounds to 11 bits before it shifts a subnormal result, and so rounds twice.",
    "half 的 Mul 先舍入到 11 位再做非规格化移位，造成两次舍入。",
    vector("Mul", "half", 0x0C01, 0x07FF),
)
class HalfProductRoundsBeforeShift(WrongVector, op="Mul", dtype="half"):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        fraction, exponent = np.frexp(to_float(left, "half") * to_float(right, "half"))
        rounded = np.ldexp(np.rint(fraction * 2048), exponent - 11)
        return to_narrow(rounded, "half", "RINT", saturate, not saturate)


@fault(
    "Saturating Mul on int32 judges overflow in float, so products just short of 2^31 clamp.",
    "int32 的饱和 Mul 用 float 判断溢出，略小于 2^31 的乘积也被饱和。",
    [*bits(b53=1), vector("Mul", "int32_t", 200, 10737418)],
)
class OverflowEstimatedInFloat(WrongVector, op="Mul", dtype="int32_t"):
    def wrong(self, left: Array, right: Array, saturate: bool) -> Array:
        result = self.proper(left, right, saturate)
        if saturate:
            estimate = (left.astype(np.int64) * right).astype(np.float32)
            result[estimate >= 2.0**31], result[estimate <= -(2.0**31)] = 2**31 - 1, -(2**31)
        return result


@fault(
    "int8 Mmad passes its sums through float, which loses bits above 2^24.",
    "int8 的 Mmad 累加结果经过 float，超过 2^24 时丢失低位。",
    matrices("int8_t", [[127] * 1041], [[127]] * 1041),
)
class IntegerMmadSumsInFloat(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        return super().multiply(step, a, b).astype(np.float32)


@fault(
    "int8 Mmad adds each pair of products in 16 bits, which two squares of -128 overflow.",
    "int8 的 Mmad 用 16 位累加相邻两个乘积，两个 -128 的平方相加时溢出。",
    matrices("int8_t", [[-128, -128]], [[-128], [-128]]),
)
class ProductPairOverflows(WrongMmad):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        result = super().multiply(step, a, b)
        if step["aType"] == "int8_t":
            left, right = ((x[:, :-1:2] == -128) & (x[:, 1::2] == -128) for x in (a, b.T))
            result -= 65536.0 * left @ right.T
        return result
