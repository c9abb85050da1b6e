"""Faults in which neighbour a Cast picks."""

import numpy as np

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import Array
from ascert.devices.simple.rounding import hybrid_choice

from .kinds import Faulty, WrongCast, WrongCode
from .registry import fault
from .steps import BF16, E4M3, E5M2, HIF8, bits, cast


@fault(
    "Casts to e4m3fn truncate whatever the round mode.",
    "转 e4m3fn 时不论舍入模式一律截断。",
    cast("float", E4M3, 1.1875),
)
class CastTruncates(WrongCast, target=E4M3, instead={"roundMode": "TRUNC"}): ...


@fault(
    "RINT from bfloat16 to half rounds ties away from zero.",
    "bfloat16 转 half 的 RINT 在中点处远离零舍入。",
    cast(BF16, "half", 2.0**-25),
)
class RintTiesAway(
    WrongCast, source=BF16, target="half", mode="RINT", instead={"roundMode": "ROUND"}
): ...


@fault(
    "ROUND from int32 to float rounds ties to even.",
    "int32 转 float 的 ROUND 在中点处向偶数舍入。",
    cast("int32_t", "float", 2**24 + 1, mode="ROUND", trait="UNKNOWN"),
)
class RoundTiesToEven(
    WrongCast, source="int32_t", target="float", mode="ROUND", instead={"roundMode": "RINT"}
): ...


@fault(
    "FLOOR from int16 to half rounds toward zero.",
    "int16 转 half 的 FLOOR 变成了向零舍入。",
    cast("int16_t", "half", -2049, mode="FLOOR", trait="UNKNOWN"),
)
class FloorIsTrunc(
    WrongCast, source="int16_t", target="half", mode="FLOOR", instead={"roundMode": "TRUNC"}
): ...


@fault(
    "HYBRID from half is plain ROUND.",
    "half 的 HYBRID 舍入等同于 ROUND。",
    cast("half", HIF8, 17.0, mode="HYBRID"),
)
class HybridIsRound(WrongCast, source="half", mode="HYBRID", instead={"roundMode": "ROUND"}): ...


@fault(
    "ODD sets the last bit of exact results too.",
    "ODD 对精确结果也把末位置 1。",
    cast("float", "half", 1.0, mode="ODD"),
)
class OddAlwaysSetsBit(WrongCast, mode="ODD"):
    def wrong(self, step: Step, src: Array) -> Array:
        result = self.right(step, src)
        result[(abs(src) >= 2.0**-14) & (abs(src) <= 65504)] |= 1
        return result


class ThroughHalf(WrongCast, source="float"):
    """Rounds a float to half before it rounds to the target."""

    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where(abs(src) < 65504, src.astype("f2").astype("f4"), src))


@fault(
    "float to e5m2 rounds twice, through half.",
    "float 转 e5m2 经由 half 舍入了两次。",
    cast("float", E5M2, 1.125 + 2.0**-20),
)
class E5m2RoundsThroughHalf(ThroughHalf, target=E5M2): ...


@fault(
    "float to hifloat8 under ROUND rounds twice, through half.",
    "float 按 ROUND 转 hifloat8 时经由 half 舍入了两次。",
    cast("float", HIF8, 1.0625 - 2.0**-20, mode="ROUND"),
)
class Hifloat8RoundsThroughHalf(ThroughHalf, target=HIF8, mode="ROUND"): ...


@fault(
    "int64 to float rounds twice, through double.",
    "int64 转 float 经由 double 舍入了两次。",
    cast("int64_t", "float", 2**60 + 2**36 + 1, trait="UNKNOWN"),
)
class Int64RoundsThroughDouble(WrongCast, source="int64_t", target="float", mode="RINT"):
    def wrong(self, step: Step, src: Array) -> Array:
        return src.astype(np.float64).astype(np.float32)


@fault(
    "float to bfloat16 overlooks the lowest bit of its input.",
    "float 转 bfloat16 时忽略了输入的最低位。",
    cast("float", BF16, 0x3F808001),
)
class StickyBitLost(WrongCast, source="float", target=BF16):
    def wrong(self, step: Step, src: Array) -> Array:
        cut = (src.view(np.uint32) >> 1 << 1).view(np.float32)
        return self.right(step, np.where(np.isnan(src), src, cut))


@fault(
    "e4m3fn overflow is judged before rounding.",
    "e4m3fn 在舍入之前就判定溢出。",
    bits(b48=1),
    cast("float", E4M3, 464.0),
)
class OverflowBeforeRounding(WrongCast, target=E4M3):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where(abs(src) > 448, src * 2, src))


@fault(
    "half overflows at 65536, not at 65520.",
    "half 从 65536 而不是 65520 起才溢出。",
    bits(b48=1),
    cast("float", "half", 65520.0),
)
class OverflowStartsLate(WrongCast, source="float", target="half", mode="RINT"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where(abs(src) < 65536, np.clip(src, -65504, 65504), src))


@fault(
    "ROUND to int32 adds 0.5 in float precision.",
    "按 ROUND 转 int32 时以 float 精度加 0.5。",
    cast("float", "int32_t", 0x3EFFFFFF, mode="ROUND"),
)
class RoundAddsHalfInFloat(WrongCast, source="float", target="int32_t", mode="ROUND"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, src + np.copysign(0.5, src), roundMode="TRUNC")


@fault(
    "CEIL to half gives 0 for inputs far below the least subnormal.",
    "按 CEIL 转 half 时，远小于最小非规格化数的输入得到 0。",
    cast("float", "half", 2.0**-60, mode="CEIL"),
)
class CeilLosesTinyInputs(WrongCast, source="float", target="half", mode="CEIL"):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where(abs(src) < 2.0**-46, src * 0, src))


@fault(
    "One negative midpoint of e4m3fn rounds the wrong way.",
    "e4m3fn 的某一个负中点舍入方向错误。",
    cast("float", E4M3, -21.0),
)
class OneMidpointWrong(WrongCode, target=E4M3, code=-21, read_as=-22): ...


@fault(
    "float to half rounds ties away from zero at one exponent.",
    "float 转 half 在某一个指数上中点远离零舍入。",
    cast("float", "half", 512.25),
)
class OneExponentTiesAway(WrongCast, source="float", target="half", mode="RINT"):
    def wrong(self, step: Step, src: Array) -> Array:
        affected = (abs(src) >= 512) & (abs(src) < 1024)
        return np.where(affected, self.right(step, src, roundMode="ROUND"), self.right(step, src))


@fault(
    "HYBRID from float rounds up when F > T, not F ≥ T.",
    "float 的 HYBRID 舍入在 F > T 而不是 F ≥ T 时才进位。",
    cast("float", HIF8, 0x419FFFFF, mode="HYBRID"),
)
class HybridComparesStrictly(Faulty):
    def hybrid(self, src: Array, values: Array) -> Array:
        if src.itemsize == 2:
            return super().hybrid(src, values)
        return hybrid_choice(values, (src.view(np.uint32) & 0x3FFF) + 1, 14, False)


@fault(
    "HYBRID starts one exponent too late.",
    "HYBRID 舍入的生效范围晚了一个指数。",
    cast("float", HIF8, 17.0, mode="HYBRID"),
)
class HybridStartsLate(Faulty):
    def hybrid(self, src: Array, values: Array) -> Array:
        first_exponent = (abs(values) >= 16) & (abs(values) < 32)
        return np.where(first_exponent, values, super().hybrid(src, values))
