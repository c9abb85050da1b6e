"""Faults in the lanes and fast paths of the converter, the vector unit and the cube unit."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import INTEGERS, Array
from ascert.devices.simple.rounding import to_narrow

from .kinds import Faulty, WrongCast
from .mechanisms import WrongArithmetic, WrongMmad, dot
from .registry import fault
from .steps import BF16, E4M3, INF, NAN, bits, cast, mmad, vector


@fault(
    "A wrapping cast of float to an integer takes its left shift modulo 64.",
    "float 转整数且不饱和时，左移位数按 64 取模，极大的输入得不到 0。",
    [*bits(b59=1), cast("float", "int32_t", 2.0**87)],
)
class LeftShiftCountWraps(WrongCast, source="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        if step["dstType"] in INTEGERS and not self.cast_saturates(step):
            src = np.where(np.abs(src) >= 2.0**87, src * np.float32(2.0**-64), src)
        return self.right(step, src)


@fault(
    "float to half clamps a group of 64 only if its maximum overflows, which a NaN hides.",
    "float 转 half 按每 64 个元素的最大值决定是否钳位，组内有 NaN 时溢出被掩盖。",
    [*bits(b48=0), cast("float", "half", NAN, 1e6)],
)
class NanHidesGroupOverflow(WrongCast, source="float", target="half"):
    def wrong(self, step: Step, src: Array) -> Array:
        nan, group = np.isnan(src), np.arange(src.size) // 64
        hidden = np.isin(group, group[nan]) & ~nan
        unclamped = to_narrow(src, "half", step["roundMode"], False, True)
        return np.where(hidden, unclamped, self.right(step, src))


@fault(
    "A pair of equal floats is converted once, so a zero takes the sign of the zero before it.",
    "成对且相等的 float 只转换一次，后一个零因此沿用前一个零的符号。",
    cast("float", "half", -0.0, 0.0),
)
class EqualPairSharesZeroSign(WrongCast, source="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        first = src[np.arange(src.size) & ~1]
        return self.right(step, np.where(src == first, first, src))


@fault(
    "From float to bfloat16, the sticky bit of an even lane leaks into the next, breaking a tie.",
    "float 转 bfloat16 时，偶数通道的粘滞位串入下一通道，使恰在中点的值错误进位。",
    cast("float", BF16, 0x3F800001, 0x3F808000),
)
class PackedLanesShareSticky(WrongCast, source="float", target=BF16, mode="RINT"):
    def wrong(self, step: Step, src: Array) -> Array:
        codes = src.view(np.uint32)
        leaks = (codes[np.arange(src.size) & ~1] & 0x7FFF != 0) & (codes & 0xFFFF == 0x8000)
        return self.right(step, (codes | leaks).view(np.float32))


@fault(
    "The overflow detector of int64 to int32 sees only the sign and the low 48 bits.",
    "int64 转 int32 的溢出检测只看符号位和低 48 位。",
    cast("int64_t", "int32_t", 2**52 + 5, mode="UNKNOWN"),
)
class OverflowDetectorTooNarrow(WrongCast, source="int64_t", target="int32_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, src & 2**48 - 1 | src >> 63 << 48)


@fault(
    "float Add drops an operand 25 binades below the other, although a power of two can borrow.",
    "float 的 Add 在阶差达到 25 时直接返回较大的操作数，漏掉了 2 的幂发生借位的情形。",
    vector("Add", "float", 1.0, -1.5 * 2.0**-25),
)
class FarPathMissesBorrow(WrongArithmetic, op="Add", where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        far = (np.abs(np.frexp(left)[1] - np.frexp(right)[1]) >= 25) & np.isfinite(result)
        return np.where(far, np.where(np.abs(left) > np.abs(right), left, right), result)


@fault(
    "float Mul rounds to 24 bits first, and again when it makes the result subnormal.",
    "float 的 Mul 先舍入到 24 位，转成非规格化数时再舍入一次。",
    vector("Mul", "float", (1 + 2.0**-23) * 2.0**-75, (1 - 2.0**-24) * 2.0**-75),
)
class TinyProductRoundsTwice(WrongArithmetic, op="Mul", where={"dtype": "float"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        exact = left.astype(np.float64) * right
        twice = (exact * 2.0**64).astype(np.float32) * np.float32(2.0**-64)
        return np.where(np.abs(exact) < 2.0**-126, twice, result)


@fault(
    "Saturating int32 Mul foresees overflow from a float product, and clamps some that fit.",
    "int32 的饱和 Mul 用 float 乘积预判溢出，略小于上限的结果也被钳位。",
    [*bits(b53=1), vector("Mul", "int32_t", 3, 715827882)],
)
class OverflowForeseenInFloat(WrongArithmetic, op="Mul", where={"dtype": "int32_t"}):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        estimate = left.astype(np.float32) * right.astype(np.float32)
        return np.where((estimate >= 2.0**31) & self.bit(53), 2**31 - 1, result)


@fault(
    "Sub of a vector from itself is taken for clearing it, so Inf and NaN give 0 too.",
    "两个源操作数相同的 Sub 被当作清零指令，Inf 和 NaN 也得到 0。",
    vector("Sub", "float", INF, INF),
)
class SelfSubClears(WrongArithmetic, op="Sub"):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        return np.zeros_like(result) if left.tobytes() == right.tobytes() else result


@fault(
    "int8 Mmad adds each pair of products in 16 bits, which two of -128 by -128 overflow.",
    "int8 的 Mmad 用 16 位累加相邻两个乘积，二者都是 -128 乘 -128 时溢出。",
    dot("int8_t", [-128, -128], [-128, -128]),
)
class PairedProductsWrap(WrongMmad, where={"aType": "int8_t"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        rows, columns = a[:, :-1:2] + a[:, 1::2] == -256, b[:-1:2] + b[1::2] == -256
        return np.asarray(a @ b - 65536.0 * rows @ columns)


@fault(
    "half Mmad does not clear the end of its last fractal, left by a deeper Mmad of the same m, n.",
    "half 的 Mmad 不清除最后一个分形的尾部，m、n 相同而 k 更大的上一次运算残留其中。",
    [dot("half", [1.0, 2.0], [1.0, 2.0]), dot("half", [1.0], [1.0])],
)
class FractalTailKeepsOldData(WrongMmad, where={"aType": "half"}):
    def power_on(self) -> None:
        super().power_on()
        self.last: tuple[Array, Array] = np.zeros((0, 0)), np.zeros((0, 0))

    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        (old_a, old_b), self.last = self.last, (a, b)
        tail = slice(len(b), len(b) + -len(b) % 16)
        same = (len(old_a), old_b.shape[1]) == (len(a), b.shape[1])
        return np.asarray(a @ b + (old_a[:, tail] @ old_b[tail] if same else 0))


@fault(
    "half Mmad aligns products to the largest exponent sum, even where one factor is 0.",
    "half 的 Mmad 按最大的阶码和对阶，因子为 0 的乘积也参与其中，较小的乘积被移出。",
    dot("half", [0.0, 2.0**-14], [32768.0, 2.0**-14]),
)
class ZeroProductSetsScale(WrongMmad, where={"aType": "half"}):
    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        left, right = (np.frexp(np.maximum(np.abs(x), 2.0**-14))[1] for x in (a, b))
        result = np.zeros((len(a), b.shape[1]))
        for n, row in enumerate(a):
            unit = 2.0 ** ((left[n, :, None] + right).max(axis=0, initial=-26) - 28)
            result[n] = np.trunc(row[:, None] * b / unit).sum(axis=0) * unit
        return result


@fault(
    "A right matrix that is loaded again stays decoded as before, although bit 45 has changed.",
    "右矩阵与上一次相同时沿用已解码的数据，即使第 45 位已经改变。",
    [mmad(E4M3, E4M3, 0x08, 0x08), *bits(b45=1), mmad(E4M3, E4M3, 0x08, 0x08)],
)
class DecodedWeightsOutliveMode(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.decoded: dict[tuple[str, str], str] = {}

    def mmad_types(self, step: Step) -> tuple[str, str]:
        (a_type, b_type), key = super().mmad_types(step), (step["bType"], step["b"])
        self.decoded = {key: self.decoded.get(key, b_type)}
        return a_type, self.decoded[key]
