"""Faults in which bit of CTRL, or trait, steers a Cast."""

from collections.abc import Container

from ascert.devices.simple.core import Step
from ascert.devices.simple.formats import INTEGERS, Array
from ascert.devices.simple.rounding import SPECIALS

from .kinds import Faulty, WrongCast
from .registry import fault
from .steps import E4M3, E5M2, HIF8, NAN, bits, cast, widen


class WrongSwitch(Faulty):
    """Decides wrongly whether casts with a trait to the types in `targets` saturate."""

    targets: Container[str]

    def saturates(self, trait: bool) -> bool:
        raise NotImplementedError

    def cast_saturates(self, step: Step) -> bool:
        if step["dstType"] in self.targets and step["satMode"] != "UNKNOWN":
            return self.saturates(step["satMode"] == "SAT")
        return super().cast_saturates(step)


@fault(
    "The trait is believed while bit 60 is 1.",
    "第 60 位为 1 时仍采用单指令的饱和设置。",
    bits(b60=1, b48=1),
    cast("float", E4M3, 490.0),
)
class TraitBeatsGlobalMode(WrongSwitch, targets=SPECIALS):
    def saturates(self, trait: bool) -> bool:
        return trait


@fault(
    "Casts to hifloat8 follow bit 48 while bit 60 is 0.",
    "第 60 位为 0 时，转 hifloat8 仍由第 48 位决定。",
    bits(b60=0, b48=1),
    cast("float", HIF8, 1e6, NAN, mode="ROUND"),
)
class TraitIgnored(WrongSwitch, targets=(HIF8,)):
    def saturates(self, trait: bool) -> bool:
        return not self.bit(48)


@fault(
    "Bit 59 has the polarity of bit 53: clamp and wrap are swapped.",
    "第 59 位极性相反，饱和与截断互换。",
    bits(b59=0),
    cast("int32_t", "int16_t", 40000, mode="UNKNOWN"),
)
class Bit59Inverted(WrongSwitch, targets=INTEGERS):
    def saturates(self, trait: bool) -> bool:
        return self.bit(59) if self.bit(60) else trait


@fault(
    "Bit 59 overrides the trait while bit 60 is 0.",
    "第 60 位为 0 时，第 59 位仍压过单指令的饱和设置。",
    bits(b60=0, b59=1),
    cast("float", "int16_t", 40000.0),
)
class Bit59ActsWithoutBit60(WrongSwitch, targets=INTEGERS):
    def saturates(self, trait: bool) -> bool:
        return not self.bit(59) and (self.bit(60) or trait)


@fault(
    "Casts to half follow bit 59.",
    "转 half 由第 59 位决定是否饱和。",
    bits(b48=1),
    cast("float", "half", 1e6),
)
class HalfCastFollowsBit59(WrongSwitch, targets=("half",)):
    def saturates(self, trait: bool) -> bool:
        return not self.bit(59) if self.bit(60) else trait


@fault(
    "Bit 53 makes casts to uint8 clamp.",
    "第 53 位使转 uint8 也做饱和处理。",
    bits(b59=1, b53=1),
    cast("half", "uint8_t", 257.0),
)
class Bit53ClampsCasts(WrongSwitch, targets=("uint8_t",)):
    def saturates(self, trait: bool) -> bool:
        return self.bit(53) or (not self.bit(59) if self.bit(60) else trait)


@fault(
    "Bit 50 has no effect on e5m2.",
    "第 50 位对 e5m2 不起作用。",
    bits(b48=0, b50=1),
    cast("float", E5M2, NAN),
)
class Bit50SkipsE5m2(Faulty):
    def keeps_nan(self, step: Step) -> bool:
        return step["dstType"] != E5M2 and super().keeps_nan(step)


@fault(
    "Bit 50 also keeps NaN in hifloat8.",
    "第 50 位使 hifloat8 也保留 NaN。",
    bits(b48=0, b50=1),
    cast("half", HIF8, NAN, mode="ROUND"),
)
class Bit50ReachesHifloat8(Faulty):
    def keeps_nan(self, step: Step) -> bool:
        return super().keeps_nan(step | {"dstType": E5M2} if step["dstType"] == HIF8 else step)


@fault(
    "Bit 50 turns off all saturation of e4m3fn.",
    "第 50 位关闭了 e4m3fn 的全部饱和处理。",
    bits(b48=0, b50=1),
    cast("float", E4M3, 490.0),
)
class Bit50StopsSaturation(Faulty):
    def cast_saturates(self, step: Step) -> bool:
        return not (step["dstType"] == E4M3 and self.bit(50)) and super().cast_saturates(step)


@fault(
    "Bit 45 makes Cast read e4m3fn as hifloat8.",
    "第 45 位使 Cast 把 e4m3fn 当作 hifloat8。",
    bits(b45=1),
    widen(E4M3, "float", 0x08),
)
class Bit45ReachesCast(WrongCast, source=E4M3):
    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, src, srcType=HIF8 if self.bit(45) else E4M3)
