"""Faults in what the `cube` extension adds: bit 48 in Mmad, and the converting CopyOut."""

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import Array, elements_of
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.rounding import to_narrow

from .kinds import Faulty, Stateful
from .mechanisms import matmul
from .registry import fault
from .steps import BF16, E4M3, INF, NAN, OUT, bits, converted, copy_out, loop, mmad, stored

SATURATING, PLAIN = bits(b48=0), bits(b48=1)
INFINITE = mmad("half", "half", INF, 2.0)


@fault(
    "Mmad ignores bit 48, and never saturates.",
    "Mmad 不受第 48 位控制，从不做饱和处理。",
    [*SATURATING, INFINITE],
)
class MmadNeverSaturates(Faulty, extension="cube"):
    def mmad_specials(self, step: Step, a: Array, b: Array, product: Array) -> Array:
        return product


@fault(
    "Mmad on half saturates at 65504, not at the MAX of float.",
    "half 的 Mmad 饱和到 65504，而不是 float 的最大值。",
    [*SATURATING, INFINITE],
)
class MmadSaturatesToOperandMax(Faulty, extension="cube"):
    def mmad_specials(self, step: Step, a: Array, b: Array, product: Array) -> Array:
        if step["aType"] == "half" and not self.bit(48):
            product = np.nan_to_num(product, nan=NAN, posinf=65504, neginf=-65504)
        return super().mmad_specials(step, a, b, product)


@fault(
    "Mmad saturates only while bit 60 is 1, as the vector unit's switch does.",
    "Mmad 像矢量单元的全局开关一样，仅在第 60 位为 1 时才做饱和处理。",
    [*bits(b48=0, b60=0), INFINITE],
)
class MmadSaturationNeedsBit60(Faulty, extension="cube"):
    def mmad_specials(self, step: Step, a: Array, b: Array, product: Array) -> Array:
        return super().mmad_specials(step, a, b, product) if self.bit(60) else product


@fault(
    "CopyOut to bfloat16 keeps the high half of each float, and does not round.",
    "CopyOut 转 bfloat16 时直接截取 float 的高 16 位，没有舍入。",
    converted(BF16, 0x3F818000),
)
class FixpipeTruncatesBfloat16(Faulty, extension="cube", where={"dstType": BF16}):
    def convert(self, step: Step, values: Array) -> Array:
        cut = (values.view(np.uint32) & 0xFFFF0000).view(np.float32)
        return super().convert(
            step, np.where(np.isfinite(values) & self.applies(step), cut, values)
        )


@fault(
    "A converting CopyOut follows bit 50, and keeps NaN while that is 1.",
    "随路转换的 CopyOut 受第 50 位控制，该位为 1 时保留 NaN。",
    [*bits(b48=0, b50=1), *converted("half", NAN)],
)
class FixpipeNanFollowsBit50(Faulty, extension="cube"):
    def convert(self, step: Step, values: Array) -> Array:
        return np.where(np.isnan(values) & self.bit(50), 0x7FFF, super().convert(step, values))


@fault(
    "While bit 60 is 0, a converting CopyOut saturates whatever bit 48 is.",
    "第 60 位为 0 时，随路转换的 CopyOut 不论第 48 位取何值都做饱和处理。",
    [*bits(b48=1, b60=0), *converted("half", 1e6)],
)
class FixpipeSaturatesWithoutBit60(Faulty, extension="cube"):
    def convert(self, step: Step, values: Array) -> Array:
        if self.bit(60):
            return super().convert(step, values)
        return to_narrow(values, step["dstType"], "RINT", saturate=True, keep_nan=False)


@fault(
    "CopyOut to bfloat16 never saturates, like bfloat16 arithmetic.",
    "CopyOut 转 bfloat16 像 bfloat16 计算一样从不做饱和处理。",
    [*SATURATING, *converted(BF16, INF)],
)
class FixpipeBfloat16NeverSaturates(Faulty, extension="cube", where={"dstType": BF16}):
    def convert(self, step: Step, values: Array) -> Array:
        if self.applies(step):
            return to_narrow(values, BF16, "RINT", saturate=False, keep_nan=True)
        return super().convert(step, values)


@fault(
    "A converting CopyOut is repeated by the loops of the path from UB.",
    "随路转换的 CopyOut 按 UB 搬出通路的循环设置重复写入。",
    [loop(OUT, 2, 1, 32, 32), *converted("half", 1.0)],
)
class FixpipeFollowsOutboundLoop(Faulty, extension="cube"):
    def convert_out(self, step: Step) -> Reply:
        nest = self.loops[OUT]
        self.check_work(BlockLayout(1, len(step["data"]) // 4, 0, 0), nest)
        for _, dst in nest.starts(0, step["dst"]) if nest.size1 else []:
            super().convert_out(step | {"dst": dst})
        return {}


@fault(
    "Mmad saturates only if an operand holds Inf, so a finite product that overflows stays Inf.",
    "Mmad 只在操作数含 Inf 时才做饱和处理，有限值乘积溢出后仍为 Inf。",
    [*SATURATING, mmad(BF16, BF16, 2.0**127, 2.0)],
)
class MmadClampNeedsInfOperand(Faulty, extension="cube"):
    def mmad_specials(self, step: Step, a: Array, b: Array, product: Array) -> Array:
        finite = np.isfinite(a).all() and np.isfinite(b).all()
        return product if finite else super().mmad_specials(step, a, b, product)


@fault(
    "Mmad skips saturation for e4m3fn, which has no Inf, even when bit 45 makes it hifloat8.",
    "Mmad 因 e4m3fn 没有 Inf 而跳过饱和处理，即使第 45 位已使其按 hifloat8 解释。",
    [*bits(b48=0, b45=1), mmad(E4M3, E4M3, 0x6F, 0x08)],
)
class Bit45ProductNotClamped(Faulty, extension="cube"):
    def mmad_specials(self, step: Step, a: Array, b: Array, product: Array) -> Array:
        skips = step["aType"] == step["bType"] == E4M3
        return product if skips else super().mmad_specials(step, a, b, product)


@fault(
    "Mmad does not saturate the columns that follow its last whole fractal.",
    "Mmad 对完整分形之后的尾部列不做饱和处理。",
    [*SATURATING, matmul("half", 1, 1, 17, [INF], [2.0])],
)
class MmadClampSkipsEdgeColumns(Faulty, extension="cube"):
    def mmad_specials(self, step: Step, a: Array, b: Array, product: Array) -> Array:
        result, edge = super().mmad_specials(step, a, b, product), step["n"] & -16
        if edge:
            result[:, edge:] = product[:, edge:]
        return result


@fault(
    "CopyOut to half tests for overflow before it rounds, so values just past 65504 give Inf.",
    "CopyOut 转 half 在舍入之前判断溢出，略大于 65504 的值也得到 Inf。",
    [*PLAIN, *converted("half", 65510.0)],
)
class FixpipeOverflowsBeforeRounding(Faulty, extension="cube", where={"dstType": "half"}):
    def convert(self, step: Step, values: Array) -> Array:
        past = (abs(values) > 65504) & self.applies(step)
        return super().convert(step, np.where(past, values * INF, values))


@fault(
    "CopyOut to bfloat16 seeks NaN in the high half of a float, and takes the other NaNs for Inf.",
    "CopyOut 转 bfloat16 只凭 float 的高 16 位识别 NaN，尾数仅低位非零的 NaN 被当作 Inf。",
    [*PLAIN, *converted(BF16, 0x7F800001)],
)
class FixpipeNanNeedsHighPayload(Faulty, extension="cube", where={"dstType": BF16}):
    def convert(self, step: Step, values: Array) -> Array:
        cut = (values.view(np.uint32) & 0xFFFF0000).view(np.float32)
        return super().convert(step, np.where(np.isinf(cut) & self.applies(step), cut, values))


@fault(
    "CopyOut to half leaves the low 4 bits out of its sticky bit, and sees ties that are none.",
    "CopyOut 转 half 的粘滞位漏掉了最低 4 位，略高于中点的值被当作中点舍入。",
    converted("half", 0x3F801001),
)
class FixpipeStickyBitShort(Faulty, extension="cube", where={"dstType": "half"}):
    def convert(self, step: Step, values: Array) -> Array:
        cut = (values.view(np.uint32) & 0xFFFFFFF0).view(np.float32)
        return super().convert(
            step, np.where(np.isfinite(values) & self.applies(step), cut, values)
        )


@fault(
    "The first converting CopyOut after an Mmad takes bit 48 as it stood at that Mmad.",
    "Mmad 之后的第一次随路转换 CopyOut 沿用执行 Mmad 时第 48 位的值。",
    [*PLAIN, mmad("half", "half", 1.0, 1.0), *SATURATING, *converted("half", 1e6)],
)
class FixpipeModeLatchedAtMmad(Stateful, extension="cube"):
    def after(self, step: Step) -> None:
        if step["op"] == "Mmad":
            self.memo[48] = self.bit(48)

    def convert(self, step: Step, values: Array) -> Array:
        ctrl = self.ctrl
        self.put(48, 48, self.memo.pop(48, self.bit(48)))
        result, self.ctrl = super().convert(step, values), ctrl
        return result


@fault(
    "After a converting CopyOut with bit 48 clear, the next float to leave L0C is saturated too.",
    "饱和模式下执行随路转换 CopyOut 之后，下一次从 L0C 搬出的 float 也被饱和处理。",
    stored("float", 0.0, 0.0, SATURATING, converted("half", 1.0), copy_out("L0C", "float", INF)),
)
class FixpipeClampStaysOn(Stateful, extension="cube"):
    def after(self, step: Step) -> None:
        if step["op"] == "CopyOut":
            self.held = self.applies(step) and not self.bit(48)

    def copy_out(self, step: Step) -> Reply:
        if self.held and (step["from"], step["dtype"]) == ("L0C", "float"):
            step = step | {
                "data": np.nan_to_num(elements_of(step["data"], "float")).tobytes().hex()
            }
        return super().copy_out(step)
