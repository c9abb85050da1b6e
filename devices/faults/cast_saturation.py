"""Faults in what a Cast gives for Inf, NaN and values out of range."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import Array, to_float

from .kinds import WrongCast
from .registry import fault
from .steps import BF16, INF, NAN, bits, cast, widen


@fault(
    "Saturation to bfloat16 clamps overflow but lets Inf through.",
    "转 bfloat16 时只对溢出做饱和处理，Inf 原样输出。",
    bits(b48=0),
    cast("float", BF16, INF),
)
class SaturationKeepsInf(WrongCast, target=BF16, source="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        high_halves = (src.view(np.uint32) >> 16).astype(np.uint16)
        return np.where(np.isinf(src), high_halves, self.right(step, src))


@fault(
    "half to float saturates under bit 48.",
    "half 转 float 也受第 48 位的饱和控制。",
    bits(b48=0),
    widen("half", "float", INF),
)
class WideningSaturates(WrongCast, source="half", target="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        return np.nan_to_num(result) if self.half_saturates() else result


@fault(
    "Casts to int8 saturate at -MAX, not MIN.",
    "转 int8 时下限饱和到 -MAX 而不是 MIN。",
    cast("half", "int8_t", -200.0),
)
class IntegerCastStopsAtMinusMax(WrongCast, target="int8_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        clamped = (to_float(src, "half") < -128) & self.cast_saturates(step)
        return np.where(clamped, -127, self.right(step, src))


@fault(
    "float Inf wraps to 0 in an int32 that does not saturate.",
    "非饱和模式下 float 的 Inf 转 int32 得到 0。",
    bits(b59=1),
    cast("float", "int32_t", INF),
)
class InfWrapsToZero(WrongCast, source="float", target="int32_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.clip(src, -(2.0**100), 2.0**100))


@fault(
    "NaN becomes the least int64, as on x86.",
    "NaN 转 int64 时像 x86 一样得到最小值。",
    cast("float", "int64_t", NAN),
)
class NanBecomesMin(WrongCast, target="int64_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where(np.isnan(src), -INF, src))


@fault(
    "float to int16 clamps to int32 before it wraps.",
    "float 转 int16 时先饱和到 int32 再截断。",
    bits(b59=1),
    cast("float", "int16_t", 2.0**32),
)
class WrapsAfterInt32Clamp(WrongCast, source="float", target="int16_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        clamped = (src >= 2**31) & (src < INF) & (not self.cast_saturates(step))
        return np.where(clamped, -1, self.right(step, src))


@fault(
    "A uint32 source is clamped as if signed.",
    "uint32 源数据被当作有符号数做饱和处理。",
    cast("uint32_t", "int16_t", 2**32 - 1, mode="UNKNOWN"),
)
class Uint32ClampedAsSigned(WrongCast, source="uint32_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, src.view(np.int32))


@fault(
    "int16 to uint32 wraps negatives under bit 59.",
    "第 59 位为 1 时 int16 的负数转 uint32 发生回绕。",
    bits(b59=1),
    widen("int16_t", "uint32_t", -1),
)
class NegativeToUint32Wraps(
    WrongCast, source="int16_t", target="uint32_t", instead={"satMode": "SAT"}
): ...
