"""Faults in the casts of the `four-bit` extension."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import FLOAT4, Array, to_float
from ascert.devices.simple.rounding import to_narrow

from .kinds import WrongCast, WrongCode
from .registry import fault
from .steps import BF16, E1M2, E2M1, INF, INT4, NAN, bits, cast, widen


def to_fp4(target: str, *values: float, mode: str = "RINT") -> Step:
    return cast(BF16, target, *values, mode=mode, trait="UNKNOWN")


@fault(
    "int4 to int16 does not extend the sign.",
    "int4 转 int16 没有做符号扩展。",
    widen(INT4, "int16_t", 0xF, 1),
)
class Int4ZeroExtended(WrongCast, extension="four-bit", source=INT4, target="int16_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, src) & 0xF


@fault(
    "int16 to int4 saturates at -7, not -8.",
    "int16 转 int4 的下限饱和到 -7 而不是 -8。",
    cast("int16_t", INT4, -100, 100, mode="UNKNOWN"),
)
class Int4ClampSymmetric(WrongCast, extension="four-bit", source="int16_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        saturate = self.integer_cast_saturates(step["satMode"])
        return self.right(step, np.where((src < -8) & saturate, -7, src))


@fault(
    "half to int4 follows bit 48, not bit 59.",
    "half 转 int4 受第 48 位而不是第 59 位控制。",
    [*bits(b48=0, b59=1), cast("half", INT4, 9.0, 1.0)],
)
class HalfToInt4FollowsBit48(WrongCast, extension="four-bit", source="half"):
    def wrong(self, step: Step, src: Array) -> Array:
        ctrl = self.ctrl
        self.put(59, 59, self.bit(48))
        result, self.ctrl = self.right(step, src), ctrl
        return result


@fault(
    "Casts to int4 follow bit 59 even while bit 60 is 0, and ignore satMode.",
    "第 60 位为 0 时，转 int4 仍由第 59 位决定是否饱和，忽略 satMode。",
    [*bits(b60=0), cast("int16_t", INT4, 9, 1, mode="UNKNOWN", trait="NO_SAT")],
)
class Int4CastIgnoresTrait(WrongCast, extension="four-bit", target=INT4):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, src, satMode="NO_SAT" if self.bit(59) else "SAT")


@fault(
    "Casts to fp4 lack ROUND, and fall back on RINT.",
    "转 fp4 没有实现 ROUND，按 RINT 处理。",
    to_fp4(E2M1, 2.5, 1.0, mode="ROUND"),
)
class Fp4RoundTiesToEven(
    WrongCast, extension="four-bit", source=BF16, mode="ROUND", instead={"roundMode": "RINT"}
): ...


@fault(
    "e1m2 is widened with a bias of 0, so every value doubles.",
    "e1m2 转 bfloat16 时指数偏置取 0，所有值都大了一倍。",
    widen(E1M2, BF16, 1, 7),
)
class E1m2BiasOffByOne(WrongCast, extension="four-bit", source=E1M2):
    def wrong(self, step: Step, src: Array) -> Array:
        return to_narrow(2 * to_float(self.right(step, src), BF16), BF16, "RINT", False, True)


@fault(
    "While bit 48 is 1, NaN cast to fp4 gives the top value, as Inf does.",
    "第 48 位为 1 时，NaN 转 fp4 像 Inf 一样得到最大值。",
    [*bits(b48=1), to_fp4(E2M1, NAN, 1.0)],
)
class Fp4NanFollowsBit48(WrongCast, extension="four-bit", source=BF16):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where((src & 0x7FFF > 0x7F80) & self.bit(48), src & 0xFF80, src))


@fault(
    "half to int4 without saturation gives 0 for Inf, as for NaN.",
    "非饱和模式下 half 转 int4 时，Inf 像 NaN 一样得到 0。",
    [*bits(b59=1), cast("half", INT4, INF, -INF)],
)
class Int4InfWrapsToZero(WrongCast, extension="four-bit", source="half"):
    def wrong(self, step: Step, src: Array) -> Array:
        wraps = not self.integer_cast_saturates(step["satMode"])
        return self.right(step, np.where((src & 0x7FFF == 0x7C00) & wraps, 0, src))


@fault(
    "The cast to e1m2 clamps only from 2 up, so a value that rounds up to 2 wraps to zero.",
    "转 e1m2 只对不小于 2 的输入做饱和，舍入进位到 2 的值回绕为零。",
    to_fp4(E1M2, 1.9375, 2.0),
)
class E1m2CarryWraps(WrongCast, extension="four-bit", target=E1M2):
    def wrong(self, step: Step, src: Array) -> Array:
        values = to_float(src, BF16)
        # Taking 1 off moves neither the grid nor the ties, and leaves room for the carry.
        lowered = to_narrow(values - np.sign(values), E1M2, step["roundMode"], True, False)
        carries = (abs(values) > 1.75) & (abs(values) < 2) & (lowered & 7 == 4)
        return np.where(carries, 0, self.right(step, src))


@fault(
    "RINT to e2m1 is a ladder of comparisons, whose last sends the tie at +5 up to 6.",
    "RINT 转 e2m1 用逐级比较实现，最后一级把中点 +5 舍入到 6。",
    to_fp4(E2M1, 5.0, -5.0),
)
class E2m1TieAtFiveGoesUp(
    WrongCode, extension="four-bit", target=E2M1, mode="RINT", code=0x40A0, read_as=0x40C0
): ...


@fault(
    "The cast to fp4 has no sticky bit for values below 2^-32, so CEIL and FLOOR give zero.",
    "转 fp4 时小于 2^-32 的值被整个移出且不置粘滞位，CEIL 和 FLOOR 都得到零。",
    to_fp4(E2M1, 2.0**-40, 2.0**-20, mode="CEIL"),
)
class Fp4ShifterDropsTinyValues(WrongCast, extension="four-bit", source=BF16):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where(abs(to_float(src, BF16)) < 2.0**-32, 0, src))


@fault(
    "In half to int4, a NaN in the second element of a pair clears the whole byte.",
    "half 转 int4 时，一对元素中的第二个为 NaN 会把整个字节清零。",
    cast("half", INT4, 3.0, NAN),
)
class NanClearsItsPair(WrongCast, extension="four-bit", source="half"):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        result[2 * np.flatnonzero(src[1::2] & 0x7FFF > 0x7C00)] = 0
        return result


@fault(
    "int4 to bfloat16 swaps the nibbles of each byte that follows its last whole register.",
    "int4 转 bfloat16 时，整寄存器之后的尾部字节高低半字节顺序颠倒。",
    widen(INT4, BF16, *[1, 2] * 65),
)
class Int4TailNibblesSwapped(WrongCast, extension="four-bit", source=INT4, target=BF16):
    def wrong(self, step: Step, src: Array) -> Array:
        order = np.arange(src.size)
        if src.size > 128:
            order[src.size & -128 : src.size & -2] ^= 1
        return self.right(step, src[order])


@fault(
    "The table that widens fp4 is reloaded only by a cast to fp4, so the other format reuses it.",
    "fp4 转 bfloat16 的查找表只在转 fp4 之后才重新加载，另一种 fp4 格式会沿用旧表。",
    [widen(E2M1, BF16, 3, 7), widen(E1M2, BF16, 3, 7)],
)
class Fp4TableKeptAcrossFormats(WrongCast, extension="four-bit"):
    def power_on(self) -> None:
        super().power_on()
        self.table = ""

    def wrong(self, step: Step, src: Array) -> Array:
        if step["dstType"] in FLOAT4:
            self.table = ""
        if step["srcType"] not in FLOAT4:
            return self.right(step, src)
        self.table = self.table or step["srcType"]
        return self.right(step, src, srcType=self.table)


@fault(
    "ROUND from half to int4 adds 0.5 in half and truncates, so the sum is itself rounded.",
    "ROUND 模式下 half 转 int4 先在 half 中加 0.5 再截断，加法本身引入了一次舍入。",
    cast("half", INT4, 0x37FF, 0x3800, mode="ROUND"),
)
class Int4RoundAddsInHalf(WrongCast, extension="four-bit", source="half", mode="ROUND"):
    def wrong(self, step: Step, src: Array) -> Array:
        values = src.view(np.float16)
        moved = values + np.copysign(np.float16(0.5), values)
        return self.right(step, moved.view(np.uint16), roundMode="TRUNC")


@fault(
    "half to int4 passes through a clamped int16, so without saturation 32768 and up give -1.",
    "half 转 int4 先饱和转换为 int16，非饱和模式下不小于 32768 的值得到 -1。",
    [*bits(b59=1), cast("half", INT4, 32768.0, 32752.0)],
)
class Int4WrapsThroughInt16(WrongCast, extension="four-bit", source="half"):
    def wrong(self, step: Step, src: Array) -> Array:
        wraps = not self.integer_cast_saturates(step["satMode"])
        return np.where((src >= 0x7800) & (src < 0x7C00) & wraps, 0xF, self.right(step, src))
