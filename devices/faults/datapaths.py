"""Adders, multipliers and lanes that fail on particular values, or on particular pairs of them."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import Array, to_float
from ascert.devices.simple.rounding import to_narrow

from .kinds import Faulty, WrongCast
from .mechanisms import WrongArithmetic, WrongMmad, chopped, exponent, lanes, matmul, repeated
from .registry import fault
from .steps import BF16, atomic, bits, cast, vector


@fault(
    "int64 to float negates long values in two words, and loses the carry out of a zero low word.",
    "int64 转 float 对超过 56 位的负数分两个字取负，低 32 位全为 0 时进位丢失。",
    cast("int64_t", "float", -(2**24 + 3) * 2**32, trait="UNKNOWN"),
)
class NegationLosesWordCarry(WrongCast, source="int64_t", target="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        lost = (src < -(2**56)) & (src % 2**32 == 0)
        return self.right(step, np.where(lost, src + 2**32, src))


@fault(
    "Float Add and Sub ignore an operand 25 binades down, even below a power of two.",
    "float 的 Add 和 Sub 在阶差达到 25 时直接忽略较小的操作数，即使较大者是 2 的幂。",
    vector("Sub", "float", 1.0, 1.5 * 2.0**-25),
)
class AlignmentShifterOneShort(WrongArithmetic, op=("Add", "Sub"), where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        right = -right if step["op"] == "Sub" else right
        far = (np.abs(exponent(left) - exponent(right)) == 25) & np.isfinite(result)
        return np.where(far, np.where(np.abs(left) > np.abs(right), left, right), result)


@fault(
    "Mul on bfloat16 rounds a subnormal product to 8 bits before it shifts it into place.",
    "bfloat16 的 Mul 先把非规格化乘积舍入到 8 位再右移，造成两次舍入。",
    vector("Mul", BF16, 0x1E8D, 0x1FA7),
)
class SubnormalProductRoundsTwice(WrongArithmetic, op="Mul", where={"dtype": BF16}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        exact = to_float(left, BF16).astype(np.float64) * to_float(right, BF16)
        fraction, place = np.frexp(exact)
        once = np.ldexp(np.rint(fraction * 256), place - 8).astype(np.float32)
        twice = to_narrow(once, BF16, "RINT", False, True)
        return np.where(np.abs(exact) < 2.0**-126, twice, result)


@fault(
    "Mul on float leaves the lowest 6 bits of the 48-bit product out of its sticky bit.",
    "float 的 Mul 在计算粘滞位时漏掉了 48 位乘积的最低 6 位。",
    vector("Mul", "float", 0x3F800001, 0x3FC00001),
)
class ProductStickyMissesLowColumns(WrongArithmetic, op="Mul", where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        unit = np.ldexp(1.0, exponent(left) + exponent(right) - 42)
        cut = np.trunc(left.astype(np.float64) * right / unit) * unit
        return np.where(np.isfinite(result), cut.astype(np.float32), result)


@fault(
    "Two int16 lanes of one word share a clamp value, so opposite overflows clamp the same way.",
    "同一个字中的两个 int16 通道共用饱和值，一正一负同时溢出时饱和到同一端。",
    bits(b53=1),
    lanes("Add", "int16_t", [30000, -30000], [30000, -30000]),
)
class PairedLanesShareClamp(WrongArithmetic, op=("Add", "Sub"), where={"dtype": "int16_t"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        clamped = result != self.operate(step["op"], "int16_t", left, right, False)
        both = 2 * np.flatnonzero(clamped[:-1:2] & clamped[1::2])
        result[both + 1] = result[both]
        return result


@fault(
    "Saturating uint32 Mul misses an overflow that comes only from adding its partial products.",
    "uint32 的饱和 Mul 漏判仅由部分积相加的进位引起的溢出。",
    bits(b53=1),
    lanes("Mul", "uint32_t", [2**20, 0x1FFFF], [2**20, 0xC000]),
)
class MulOverflowMissesFinalCarry(WrongArithmetic, op="Mul", where={"dtype": "uint32_t"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        (a1, a0), (b1, b0) = (np.divmod(side.astype(np.int64), 2**16) for side in (left, right))
        return np.where((a1 * b1 == 0) & (a1 * b0 + a0 * b1 < 2**16), left * right, result)


@fault(
    "Atomic max and min on int32 compare the low halves as signed when the high halves are equal.",
    "int32 的原子最大、最小在高 16 位相等时，把低 16 位按有符号数比较。",
    atomic("Max", "int32_t", 0x37000, 0x39000),
)
class SplitComparatorSignsLowHalf(Faulty):
    def operate(self, op: str, dtype: str, left: Array, right: Array, saturate: bool) -> Array:
        if dtype == "int32_t" and op in ("Max", "Min"):
            return super().operate(op, dtype, left ^ 0x8000, right ^ 0x8000, saturate) ^ 0x8000
        return super().operate(op, dtype, left, right, saturate)


@fault(
    "Float atomic add loses its sticky bit when the sum carries into the next binade.",
    "float 原子累加的和进位到下一个阶时，右规丢失粘滞位。",
    atomic("Add", "float", 0x3FFFFFFF, 0x34880000),
)
class CarryOutDropsSticky(Faulty):
    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        data = super().combine(op, dtype, old, incoming)
        if (op, dtype) != ("Add", "float"):
            return data
        left, right, result = (np.frombuffer(side, np.float32) for side in (old, incoming, data))
        exact = left.astype(np.float64) + right
        carried = exponent(exact) > exponent(np.maximum(np.abs(left), np.abs(right)))
        cut = chopped(exact, 27).astype(np.float32)
        return np.where(carried & np.isfinite(result), cut, result).tobytes()


@fault(
    "A full register of floats below 65536 skips saturation to half, though some may round up.",
    "整个寄存器的 float 都小于 65536 时转 half 跳过饱和处理，舍入后溢出的元素得到 Inf。",
    bits(b48=0),
    repeated(cast("float", "half", 1.0, 65530.0), 32),
)
class RangeScreenIgnoresRounding(WrongCast, source="float", target="half"):
    def wrong(self, step: Step, src: Array) -> Array:
        result, whole = self.right(step, src), src.size // 64 * 64
        screened = (np.abs(src[:whole]) < 65536).reshape(-1, 64).all(axis=1).repeat(64)
        ieee = self.readings["open.directed-overflow"] == "ieee"
        plain = to_narrow(src[:whole], "half", step["roundMode"], False, True, ieee)
        result[:whole] = np.where(screened, plain, result[:whole])
        return result


@fault(
    "Mmad on int8 adds neighbouring products in 16 bits, which two products of -128 overflow.",
    "int8 的 Mmad 用 16 位累加相邻两个乘积，两个 -128 × -128 相加时溢出。",
    matmul("int8_t", 1, 2, 1, [-128], [-128]),
)
class ProductPairWrapsIn16Bits(WrongMmad, where={"aType": "int8_t"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        rows = (a[:, :-1:2] == -128) & (a[:, 1::2] == -128)
        columns = (b[:-1:2] == -128) & (b[1::2] == -128)
        result: Array = a @ b - 2.0**16 * (rows.astype(np.float64) @ columns)
        return result


@fault(
    "Mmad on float splits each operand after 11 bits and omits the product of the two low parts.",
    "float 的 Mmad 把操作数在第 11 位处拆分，却漏掉两个低位部分的乘积。",
    matmul("float", 1, 1, 1, [2049.0], [2051.0]),
)
class SplitProductOmitsLowParts(WrongMmad, where={"aType": "float"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        result: Array = a @ b - (a - chopped(a, 11)) @ (b - chopped(b, 11))
        return result


@fault(
    "Mmad on half aligns each run of 16 products to the running sum, and keeps only 23 bits.",
    "half 的 Mmad 把每 16 个乘积之和向累加值对阶时，只保留 23 位。",
    matmul("half", 1, 17, 1, [4096.0, *[0.0] * 15, 1.0], [2048.0, *[0.0] * 15, 1.0]),
)
class AccumulatorAlignsTo23Bits(WrongMmad, where={"aType": "half"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        total: Array = np.zeros((len(a), b.shape[1]))
        for k in range(0, len(b), 16):
            part, unit = a[:, k : k + 16] @ b[k : k + 16], np.ldexp(1.0, exponent(total) - 23)
            total += np.where(total == 0, part, np.trunc(part / unit) * unit)
        return total
