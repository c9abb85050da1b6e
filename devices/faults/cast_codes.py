"""Faults in particular codes of the number formats, and at particular places of a vector."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import Array

from .kinds import WrongCast, WrongCode
from .registry import fault
from .steps import BF16, E5M2, E8M0, HIF8, bits, cast, widen


@fault(
    "One entry of the table from hifloat8 to half is wrong.",
    "hifloat8 转 half 的查找表有一项错误。",
    widen(HIF8, "half", 0xD6),
)
class OneHifloat8CodeWrong(WrongCode, source=HIF8, target="half", code=0xD6, read_as=0xD7): ...


@fault(
    "The hifloat8 NaN widens to zero.",
    "hifloat8 的 NaN 转 float 得到零。",
    widen(HIF8, "float", 0x80),
)
class Hifloat8NanIsZero(WrongCode, source=HIF8, target="float", code=0x80, read_as=0): ...


@fault(
    "The e5m2 NaN 0xFD widens to -Inf.",
    "e5m2 的 NaN 编码 0xFD 被转成 -Inf。",
    widen(E5M2, "float", 0xFD),
)
class E5m2NanIsInf(WrongCode, source=E5M2, code=0xFD, read_as=0xFC): ...


@fault(
    "The largest e8m0 value widens to NaN.", "e8m0 的最大值被转成 NaN。", widen(E8M0, BF16, 0xFE)
)
class E8m0MaxIsNan(WrongCode, source=E8M0, code=0xFE, read_as=0xFF): ...


@fault(
    "-0 loses its sign from half to bfloat16.",
    "half 转 bfloat16 时 -0 丢失符号。",
    cast("half", BF16, -0.0, trait="UNKNOWN"),
)
class MinusZeroLosesSign(WrongCode, source="half", target=BF16, code=0x8000, read_as=0): ...


@fault(
    "Negative inputs that underflow give the hifloat8 NaN.",
    "下溢的负数转 hifloat8 得到 NaN。",
    cast("float", HIF8, -(2.0**-30), mode="ROUND"),
)
class UnderflowGivesNanCode(WrongCast, source="float", target=HIF8):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        return np.where((result == 0) & (src < 0), 0x80, result)


@fault(
    "Subnormal e5m2 results are flushed to zero.",
    "e5m2 的非规格化结果被清零。",
    cast("float", E5M2, 2.0**-15),
)
class SubnormalResultsFlushed(WrongCast, target=E5M2):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        return np.where(result & 0x7C, result, result & 0x80)


@fault(
    "Subnormal bfloat16 inputs count as zero on the way to int32.",
    "bfloat16 转 int32 时非规格化输入被当作零。",
    cast(BF16, "int32_t", 0x0001, mode="CEIL"),
)
class SubnormalInputsFlushed(WrongCast, source=BF16, target="int32_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where(src & 0x7F80, src, 0))


@fault(
    "A NaN whose payload is all in its low bits becomes Inf in bfloat16.",
    "载荷只在低位的 NaN 转 bfloat16 得到 Inf。",
    bits(b48=1),
    cast("float", BF16, 0x7F800001),
)
class LowPayloadNanIsInf(WrongCast, source="float", target=BF16):
    def wrong(self, step: Step, src: Array) -> Array:
        top = (src.view(np.uint32) >> 16 << 16).view(np.float32)
        return self.right(step, np.where(np.isnan(src), top, src))


@fault(
    "bfloat16 to e8m0 rounds to nearest.",
    "bfloat16 转 e8m0 时做了就近舍入。",
    widen(BF16, E8M0, 1.75),
)
class E8m0Rounds(WrongCast, target=E8M0):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where(src & 0x7FFF < 0x7F00, src + 0x40, src))


@fault("Negative inputs give the e8m0 NaN.", "负数转 e8m0 得到 NaN。", widen(BF16, E8M0, -2.0))
class E8m0NegativeIsNan(WrongCast, target=E8M0):
    def wrong(self, step: Step, src: Array) -> Array:
        return np.where(src >> 15, 0xFF, self.right(step, src))


@fault(
    "uint16 to uint32 extends the sign.",
    "uint16 转 uint32 时做了符号扩展。",
    widen("uint16_t", "uint32_t", 0x8000),
)
class UnsignedSignExtended(WrongCast, source="uint16_t", target="uint32_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        return src.view(np.int16).astype(np.uint32)


@fault(
    "The last element is lost when it begins a new group of 64.",
    "末尾元素恰好是新一组 64 个元素的第一个时被丢失。",
    widen("int8_t", "int16_t", *[1] * 65),
)
class LoneTailElementLost(WrongCast):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        if len(src) > 64 and len(src) % 64 == 1:
            result[-1] = 0
        return result


@fault(
    "Odd lanes saturate whatever the switches say.",
    "奇数位置的元素不论如何设置都做饱和处理。",
    bits(b59=1),
    cast("int32_t", "int16_t", 0, 40000, mode="UNKNOWN"),
)
class OddLanesAlwaysClamp(WrongCast, source="int32_t", target="int16_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        result[1::2] = np.clip(src[1::2], -32768, 32767)
        return result


@fault(
    "The result of a cast to int64 lacks its last element.",
    "转 int64 的结果缺少最后一个元素。",
    cast("float", "int64_t", 1.0, 2.0),
)
class OutputTooShort(WrongCast, target="int64_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, src)[:-1]


@fault(
    "The result of a cast to int8 has an extra element.",
    "转 int8 的结果多出一个元素。",
    cast("half", "int8_t", 1.0),
)
class OutputTooLong(WrongCast, target="int8_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        return np.append(self.right(step, src), np.int8(0))
