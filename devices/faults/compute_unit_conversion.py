"""Faults in the converter's mode latches, lanes and fast paths."""

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import INTEGERS, Array

from .kinds import Stateful, WrongCast
from .registry import fault
from .steps import BF16, E4M3, NAN, bits, cast, widen

LANES = 64
TOO_BIG = cast("int32_t", "int16_t", 40000, mode="UNKNOWN", trait="NO_SAT")


@fault(
    "The converter reloads CTRL when a 4-bit version tag differs, so it misses 16 writes.",
    "转换单元凭 4 位版本号判断是否重新加载 CTRL，恰好写 16 次后不会更新。",
    TOO_BIG,
    bits(b53=0) * 15,
    bits(b59=1),
    TOO_BIG,
)
class CtrlVersionTagWraps(Stateful):
    def power_on(self) -> None:
        super().power_on()
        self.version = 0

    def execute(self, step: Step) -> Reply:
        before, reply = self.ctrl, super().execute(step)
        if step["op"] == "SetCtrlSpr" or self.ctrl != before:
            self.version = (self.version + 1) % 16
        return reply

    def cast(self, step: Step, src: Array) -> Array:
        if not self.held or self.held[0] != self.version:
            self.held = self.version, self.ctrl
        ctrl, self.ctrl = self.ctrl, self.held[1]
        result = super().cast(step, src)
        self.ctrl = ctrl
        return result


@fault(
    "The converter's copy of bit 50 is clock-gated, and misses a write made while bit 48 is 1.",
    "转换单元中第 50 位的副本受时钟门控，第 48 位为 1 时的写入不生效。",
    bits(b48=1, b50=1),
    bits(b48=0),
    cast("float", E4M3, NAN),
)
class NanModeLatchIsGated(Stateful):
    def execute(self, step: Step) -> Reply:
        reply = super().execute(step)
        writes = step["op"] in ("SetCtrlSpr", "ResetCtrlSpr") and step["startBit"] == 50
        if step["op"] == "InitSocState" or (writes and not self.bit(48)):
            self.held = self.bit(50)
        return reply

    def bit(self, number: int) -> bool:
        return bool(self.held) if number == 50 else super().bit(number)


@fault(
    "With bit 60 clear, int16 to uint32 inherits the NO_SAT of the Cast just before it.",
    "第 60 位为 0 时，int16 转 uint32 沿用上一条 Cast 的 NO_SAT。",
    bits(b60=0),
    TOO_BIG,
    widen("int16_t", "uint32_t", -1),
)
class TraitLatchKeepsNoSat(Stateful):
    def cast_saturates(self, step: Step) -> bool:
        inherits = step["dstType"] == "uint32_t" and not self.bit(60)
        stale = inherits and self.previous.get("satMode") == "NO_SAT"
        return not stale and super().cast_saturates(step)


@fault(
    "Widening the result of the Cast just before forwards its float source, unrounded.",
    "把上一条 Cast 的结果转回 float 时，直接前递了未经舍入的源数据。",
    cast("float", BF16, 1.001),
    widen(BF16, "float", 1.0),
)
class RoundTripCastElided(Stateful):
    def cast(self, step: Step, src: Array) -> Array:
        key = step["dstType"], step["srcType"], src.tobytes()
        elided = step["dstType"] == "float" and self.previous["op"] == "Cast"
        result: Array = self.held[1] if elided and self.held[0] == key else super().cast(step, src)
        self.held = (step["srcType"], step["dstType"], result.tobytes()), src
        return result


@fault(
    "A NaN in the first lane poisons the range scan, so a cast to an integer skips its clamp.",
    "首个通道的 NaN 使范围预扫描失效，转整数时因此跳过饱和处理。",
    cast("float", "int16_t", NAN, 40000.0),
)
class LeadingNanSkipsClamp(WrongCast, source="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        self.in_range = step["dstType"] in INTEGERS and bool(np.isnan(src[:1]).any())
        return self.right(step, src)

    def cast_saturates(self, step: Step) -> bool:
        skipped = step["srcType"] == "float" and self.in_range
        return not skipped and super().cast_saturates(step)


@fault(
    "A vector whose floats all compare equal is converted once, so mixed zeros share one sign.",
    "各元素比较相等的 float 向量只转换一次，正负零混合时都取首元素的符号。",
    cast("float", "half", 0.0, -0.0),
)
class SplatTestMergesZeros(WrongCast, source="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, src[:1].repeat(src.size) if (src == src[:1]).all() else src)


@fault(
    "The scalar tail after the last full register rounds ties to even under ROUND to int32.",
    "以 ROUND 转 int32 时，最后一个完整寄存器之后的标量尾部按就近取偶舍入。",
    cast("float", "int32_t", *[2.5] * (LANES + 1), mode="ROUND"),
)
class ScalarTailTiesToEven(WrongCast, target="int32_t", mode="ROUND"):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        if body := src.size // LANES * LANES:
            result[body:] = self.right(step, src[body:], roundMode="RINT")
        return result


@fault(
    "A Cast of more than 255 repeats is split, and the later instructions lose NO_SAT.",
    "迭代次数超过 255 的 Cast 被拆分，后续指令丢失 NO_SAT。",
    bits(b60=0),
    cast("int64_t", "int32_t", *[2**31] * (255 * 32 + 1), mode="UNKNOWN", trait="NO_SAT"),
)
class SplitCastLosesTrait(WrongCast):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        first = 255 * 256 // max(src.itemsize, result.itemsize)
        if step["satMode"] == "NO_SAT" and src.size > first:
            result[first:] = self.right(step, src[first:], satMode="SAT")
        return result


@fault(
    "From float to bfloat16, an odd lane's sticky bit takes in the low byte of its neighbour.",
    "float 转 bfloat16 时，奇数通道的粘滞位混入了相邻通道的低字节。",
    cast("float", BF16, 0x3F800001, 0x3F808000),
)
class StickyBitCrossesLanes(WrongCast, source="float", target=BF16, mode="RINT"):
    def wrong(self, step: Step, src: Array) -> Array:
        codes = src.view(np.uint32).copy()
        codes[1::2] |= (codes[:-1:2] & 0xFF != 0) & np.isfinite(src[1::2])
        return self.right(step, codes.view(np.float32))


@fault(
    "int64 to float negates each word apart, and loses the carry out of a zero low word.",
    "int64 转 float 时高低字分别取负，低字为 0 时产生的进位丢失。",
    cast("int64_t", "float", -3 * 2**32, trait="UNKNOWN"),
)
class NegationByWordsLosesCarry(WrongCast, source="int64_t", target="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where((src < 0) & (src % 2**32 == 0), src + 2**32, src))


@fault(
    "Floats that all fit half's fraction bypass the rounder, so subnormal results are truncated.",
    "尾数都能放入 half 的 float 向量绕过舍入单元，非规格化结果因此被截断。",
    cast("float", "half", 1.75 * 2.0**-24),
)
class ShortFractionsBypassRounder(WrongCast, source="float", target="half"):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        if (src.view(np.uint32) & 0x1FFF).any():
            return result
        return np.where(abs(src) < 2.0**-14, self.right(step, src, roundMode="TRUNC"), result)
