"""Shifters, comparators and narrow fast paths that fail on a few values or groups of lanes."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import Array

from .kinds import Faulty, WrongCast
from .mechanisms import WrongArithmetic, WrongMmad, exponent, lanes, matmul, read, repeated
from .registry import fault
from .steps import BF16, OUT, atomic, call, cast, encode, pad_copy, vector

LEAST_NORMAL = 2.0**-126


def in_whole_registers(holds: Array) -> Array:
    """The 32-bit lanes of those full registers in which every lane holds."""
    whole = holds.size // 64 * 64
    return np.flatnonzero(holds[:whole].reshape(-1, 64).all(axis=1).repeat(64))


@fault(
    "The float adder normalises by at most 23 places, one too few when only the guard bit is left.",
    "float 加法器的左规最多移 23 位，相消后只剩保护位时少移一位。",
    vector("Sub", "float", 0x40000000, 0x3FFFFFFF),
)
class NormaliserOnePlaceShort(WrongArithmetic, op=("Add", "Sub"), where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        shift = exponent(np.maximum(np.abs(left), np.abs(right))) - exponent(result)
        # The bit stays one place below the hidden bit, under an exponent one too high.
        return np.where((shift == 24) & (np.abs(result) >= LEAST_NORMAL), 3 * result, result)


@fault(
    "A subnormal float product that rounds up to the least normal loses the carry, and gives 0.",
    "float 的非规格化乘积向上舍入到最小规格化数时，进位未传入阶码，结果为 0。",
    vector("Mul", "float", 0x00FFFFFF, 0x3F000000),
)
class SubnormalProductLosesCarry(WrongArithmetic, op="Mul", where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        tiny = np.abs(left.astype(np.float64) * right) < LEAST_NORMAL
        return np.where(tiny & (np.abs(result) == LEAST_NORMAL), 0 * result, result)


@fault(
    "A full register of int32 with zero high halves goes to the signed 16-bit multipliers.",
    "整个寄存器的 int32 操作数高 16 位全为 0 时改用 16 位乘法器，却按有符号数相乘。",
    lanes("Mul", "int32_t", [40000], [3], 64),
)
class NarrowMultipliersTakeSigned(WrongArithmetic, op="Mul", where={"dtype": "int32_t"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        at = in_whole_registers((left | right) >> 16 == 0)
        result[at] = left[at].astype(np.int16).astype(np.int32) * right[at].astype(np.int16)
        return result


@fault(
    "In int16 atomic add, a carry skips over a lane whose sum is all ones into the lane after it.",
    "int16 原子累加的跳跃进位链未在通道间切断，进位越过和为全 1 的通道进入再下一个通道。",
    call("write", mem="GM", addr=0, data=encode("int16_t", -1, 5, 10, 0)),
    call("write", mem="UB", addr=0, data=encode("int16_t", 2, -6, 10, 0) * 4),
    [call("SetAtomicAdd", dtype="int16_t"), pad_copy(OUT, dtype="int16_t", blockLen=8)],
    read("GM", 0, 8),
)
class CarrySkipsOverLane(Faulty):
    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        data = super().combine(op, dtype, old, incoming)
        if (op, dtype) != ("Add", "int16_t"):
            return data
        left, right, result = (np.frombuffer(side, np.uint16) for side in (old, incoming, data))
        sums, result = left.astype(np.int32) + right, result.copy()
        at = np.flatnonzero((sums[:-2] > 0xFFFF) & (sums[1:-1] == 0xFFFF))
        result[at[at % 4 < 2] + 2] += 1  # The chain spans a 64-bit word.
        return result.tobytes()


@fault(
    "Float atomic max and min do not reverse the order of the low halves of negative operands.",
    "float 的原子最大、最小比较两个高 16 位相同的负数时，低 16 位的比较结果未取反。",
    atomic("Max", "float", 0xC0490001, 0xC0490FDB),
)
class NegativeLowHalvesNotReversed(Faulty):
    def operate(self, op: str, dtype: str, left: Array, right: Array, saturate: bool) -> Array:
        result = super().operate(op, dtype, left, right, saturate)
        if dtype != "float" or op not in ("Max", "Min"):
            return result
        close = (left < 0) & ((left.view(np.uint32) ^ right.view(np.uint32)) >> 16 == 0)
        return np.where(close, np.where(result == left, right, left), result)


@fault(
    "The sticky mask of float atomic add misses the last bit of an operand shifted 24 places.",
    "float 原子累加对阶右移 24 位时，粘滞位掩码漏掉了较小操作数的最低位。",
    atomic("Add", "float", 0x3F800000, 0x33800001),
)
class StickyMaskShortAtFullShift(Faulty):
    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        if (op, dtype) == ("Add", "float"):
            left, right = (np.frombuffer(side, np.int32) for side in (old, incoming))
            shift = (left >> 23 & 255) - (right >> 23 & 255)
            old = np.where(shift == -24, left & -2, left).tobytes()
            incoming = np.where(shift == 24, right & -2, right).tobytes()
        return super().combine(op, dtype, old, incoming)


@fault(
    "int64 to float gathers its sticky bit by words, and misses the lowest bit of the high word.",
    "int64 转 float 分两个字计算粘滞位，漏掉了高位字的最低位。",
    cast("int64_t", "float", 2**60 + 2**36 + 2**32, trait="UNKNOWN"),
)
class StickyMissesWordSeam(WrongCast, source="int64_t", target="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        size = np.abs(src)
        return self.right(step, np.where(size >= 2**57, np.sign(src) * (size & ~(2**32)), src))


@fault(
    "int64 to int32 takes a high word for sign extension if each of its halves is 0 or all ones.",
    "int64 转 int32 分别检查高位字的两半是否全 0 或全 1，未比较两半是否一致，因而漏判溢出。",
    cast("int64_t", "int32_t", 0xFFFF_0000_0005, mode="UNKNOWN"),
)
class SignExtensionCheckedByHalves(WrongCast, source="int64_t", target="int32_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        low = src.astype(np.int32)
        fits = (src >> 48 == low >> 31) & np.isin(src >> 32 & 0xFFFF, (0, 0xFFFF))
        return np.where(fits, low, self.right(step, src))


@fault(
    "RINT to int32 adds 1.5 * 2^23 to a full register below 2^23, which is right only below 2^22.",
    "整个寄存器的 float 都小于 2^23 时 RINT 转 int32 采用加 1.5 × 2^23 的算法，而它只适用到 2^22。",
    repeated(cast("float", "int32_t", 1.5, 5000001.0), 32),
)
class RoundingBiasRangeTooWide(WrongCast, source="float", target="int32_t", mode="RINT"):
    def wrong(self, step: Step, src: Array) -> Array:
        result, at = self.right(step, src), in_whole_registers(np.abs(src) < 2**23)
        bias = np.float32(1.5 * 2**23)
        result[at] = (src[at] + bias).view(np.int32) - bias.view(np.int32)
        return result


@fault(
    "A half multiplier of Mmad has one normaliser, so the product of two subnormals is 0.",
    "Mmad 的 half 乘法器只有一个规格化器，两个非规格化数的乘积被当作 0。",
    matmul("half", 1, 1, 1, [0x0100], [0x0030]),
)
class TwoSubnormalsMultiplyToZero(WrongMmad, where={"aType": "half"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        tiny_a, tiny_b = (np.where(np.abs(side) < 2.0**-14, side, 0) for side in (a, b))
        result: Array = (a - tiny_a) @ b + tiny_a @ (b - tiny_b)
        return result


@fault(
    "Mmad on bfloat16 aligns each 16 left elements in 48 bits before it multiplies, not after.",
    "bfloat16 的 Mmad 在相乘之前就把左矩阵每 16 个元素按 48 位对阶，很小的元素因此丢失。",
    matmul(BF16, 1, 2, 1, [2.0**30, 2.0**-30], [2.0**-30, 2.0**30]),
)
class OperandsAlignedBeforeProduct(WrongMmad, where={"aType": BF16}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        largest = np.maximum.reduceat(np.abs(a), np.arange(0, len(b), 16), axis=1)
        unit = np.ldexp(1.0, exponent(largest) - 48).repeat(16, axis=1)[:, : len(b)]
        result: Array = (np.trunc(a / unit) * unit) @ b
        return result


@fault(
    "Mmad on int8 takes its 2-of-4 sparse path when each 8 left elements have 4 zeros or more.",
    "int8 的 Mmad 在左矩阵每 8 个元素至少有 4 个 0 时就走 4 选 2 稀疏通路，多出的非零元素丢失。",
    matmul("int8_t", 1, 32, 1, [1, 2, 3, 0, 0, 0, 0, 4], [1]),
)
class SparsityCountedByEights(WrongMmad, where={"aType": "int8_t"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        used = a != 0
        if len(b) % 8 == 0 and used.reshape(-1, 8).sum(axis=1).max() <= 4:
            a = a * (used.reshape(-1, 4).cumsum(axis=1) <= 2).reshape(a.shape)
        result: Array = a @ b
        return result
