"""Faults in the shifters, range checks and SIMD fast paths of Cast."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import INTEGERS, Array, code_values
from ascert.devices.simple.rounding import float_to_integer, hybrid_choice, to_narrow

from .kinds import Faulty, WrongCast
from .mechanisms import REGISTER, repeated
from .registry import fault
from .steps import BF16, HIF8, NAN, bits, cast

WORDS = REGISTER // 4


@fault(
    "The left shift from float to an integer has a 6-bit count, so huge values do not wrap to 0.",
    "float 转整数的左移位数只有 6 位，极大的数在非饱和模式下没有回绕为 0。",
    bits(b59=1),
    cast("float", "int32_t", 2.0**90),
)
class IntegerShiftCountWraps(WrongCast, source="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        if step["dstType"] in INTEGERS and not self.cast_saturates(step):
            src = np.where(np.abs(src) >= 2.0 ** (23 + 64), src * np.float32(2.0**-64), src)
        return self.right(step, src)


@fault(
    "Saturation to int64 tests for more than MAX in double, so exactly 2^63 becomes MIN.",
    "饱和转换到 int64 时用 double 判断是否大于 MAX，恰为 2^63 的输入变成 MIN。",
    cast("float", "int64_t", 2.0**63),
)
class LimitRoundedUpInDouble(WrongCast, source="float", target="int64_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where(src == 2.0**63, -src, src))


@fault(
    "float to int16 checks its range before rounding, so a value that rounds up to 32768 wraps.",
    "float 转 int16 在舍入前检查范围，进位到 32768 的值发生回绕。",
    cast("float", "int16_t", 32767.75),
)
class IntegerRangeCheckedUnrounded(WrongCast, source="float", target="int16_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        wrapped = float_to_integer(src, "int16_t", step["roundMode"], False)
        return np.where(np.abs(src) < 32768, wrapped, self.right(step, src))


@fault(
    "RINT to bfloat16 quiets a NaN and then adds its bias, so a payload of ones carries into zero.",
    "RINT 转 bfloat16 时先把 NaN 置为静默再加舍入偏置，尾数全 1 的 NaN 进位后变成零。",
    bits(b48=1),
    cast("float", BF16, 0x7FFFFFFF),
)
class NanPayloadCarriesIntoZero(WrongCast, source="float", target=BF16, mode="RINT"):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        if self.cast_saturates(step):
            return result
        rounded = ((src.view(np.uint32) | 0x400000) + 0x8000 >> 16).astype(np.uint16)
        return np.where(np.isnan(src), rounded, result)


@fault(
    "HYBRID from float rounds the dropped bits to 14 for its comparison, and does not cut them.",
    "float 的 HYBRID 舍入把被舍弃的位四舍五入到 14 位再与阈值比较，而不是直接截断。",
    cast("float", HIF8, 0x41800000 | 63 << 14 | 63 << 7 | 64, mode="HYBRID"),
)
class HybridFractionRounded(Faulty):
    def hybrid(self, src: Array, values: Array) -> Array:
        if src.itemsize == 2:
            return super().hybrid(src, values)
        return hybrid_choice(values, (src.view(np.uint32) & 0x3FFF) - 0.5, 14, False)


@fault(
    "A register of floats skips saturation if its largest is in range, and that search drops NaN.",
    "一个寄存器内 float 的最大绝对值未越界时跳过饱和处理，而求最大值时漏掉了 NaN。",
    bits(b48=0),
    repeated(cast("float", "half", 1.0, NAN), WORDS // 2),
)
class RangeScreenDropsNan(WrongCast, source="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        result, target = self.right(step, src), step["dstType"]
        if target not in ("half", BF16):
            return result
        body = src[: src.size // WORDS * WORDS]
        sizes = np.where(np.isnan(body), 0, np.abs(body)).reshape(-1, WORDS)
        most = code_values(target)[0x7BFF if target == "half" else 0x7F7F]
        missed = np.flatnonzero(np.repeat(sizes.max(axis=1) <= most, WORDS) & np.isnan(body))
        result[missed] = to_narrow(body[missed], target, "RINT", False, True)
        return result


@fault(
    "Full registers go from int32 to uint8 by two unsigned packs, so 32768 and up clamp to 0.",
    "整寄存器的 int32 转 uint8 连用两次无符号饱和打包，32768 及以上的值被饱和为 0。",
    repeated(cast("int32_t", "uint8_t", 40000, mode="UNKNOWN"), WORDS),
)
class SecondPackReadsSigned(WrongCast, source="int32_t", target="uint8_t"):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        if self.cast_saturates(step):
            result[np.flatnonzero(src[: src.size // WORDS * WORDS] >= 32768)] = 0
        return result
