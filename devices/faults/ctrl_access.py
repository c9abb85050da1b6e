"""Faults in SetCtrlSpr, GetCtrlSpr and ResetCtrlSpr."""

from ascert.devices.simple.core import Refused, Reply, Step
from ascert.devices.simple.ctrl import field

from .kinds import Faulty, Misread, SideEffect
from .registry import fault
from .steps import bits, get_ctrl, reset_ctrl, set_ctrl


@fault(
    "Set ORs the value in without clearing the field.",
    "Set 未先清除位域，直接按位或入新值。",
    set_ctrl(6, 8, 1),
    set_ctrl(6, 8, 2),
    get_ctrl(6, 8),
)
class SetNeverClears(SideEffect, op="SetCtrlSpr"):
    def after(self, step: Step) -> None:
        self.ctrl |= self.ctrl_before


@fault(
    "Writing CTRL[8:6] also clears bit 9.",
    "写 CTRL[8:6] 时连带清除了第 9 位。",
    set_ctrl(9, 10, 1),
    set_ctrl(6, 8, 1),
    get_ctrl(9, 10),
)
class SetMaskOneTooWide(SideEffect, op="SetCtrlSpr", where={"endBit": 8}, writes=(9, 9, 0)): ...


@fault(
    "Writing an atomic field wipes the upper half of CTRL.",
    "写原子操作位域时清空了 CTRL 的高 32 位。",
    set_ctrl(9, 10, 1),
    get_ctrl(60, 60),
)
class SetMaskHas32Bits(SideEffect, op="SetCtrlSpr"):
    def after(self, step: Step) -> None:
        if step["endBit"] < 32:
            self.put(32, 63, 0)


@fault("Set takes the bits in either order.", "Set 接受起止顺序颠倒的比特位。", set_ctrl(8, 6, 1))
class SetAcceptsReversedBits(Misread, op="SetCtrlSpr"):
    def sees(self, step: Step) -> Step:
        start, end = sorted((step["startBit"], step["endBit"]))
        return {"startBit": start, "endBit": end}


@fault("Bit numbers are taken modulo 64.", "比特位编号按 64 取模。", set_ctrl(112, 112, 1))
class SetBitNumberWraps(Misread, op="SetCtrlSpr"):
    def sees(self, step: Step) -> Step:
        return {"startBit": step["startBit"] % 64, "endBit": step["endBit"] % 64}


class ExtraPair(Faulty):
    """Lets one op write a pair of bits that is not a field."""

    op = "SetCtrlSpr"
    pair: tuple[int, int]

    def check_writable(self, step: Step) -> None:
        if not self.applies(step) or (step["startBit"], step["endBit"]) != self.pair:
            super().check_writable(step)


@fault(
    "Set accepts bits 59 and 60 as one field.",
    "Set 把第 59、60 位当作一个位域接受。",
    set_ctrl(59, 60, 1),
)
class SetJoinsTopFields(ExtraPair, pair=(59, 60)): ...


@fault("Set accepts the unsupported bit 49.", "Set 接受不支持的第 49 位。", set_ctrl(49, 49, 1))
class SetAcceptsBit49(ExtraPair, pair=(49, 49)): ...


@fault("Reset accepts bits 9 to 11.", "Reset 接受第 9 至 11 位。", reset_ctrl(9, 11))
class ResetAcceptsBit11(ExtraPair, op="ResetCtrlSpr", pair=(9, 11)): ...


@fault(
    "The atomic type code for bfloat16 is refused.",
    "bfloat16 的原子操作类型编码被拒绝。",
    set_ctrl(6, 8, 6),
)
class SetRefusesLastTypeCode(Faulty):
    def set_ctrl_spr(self, step: Step) -> Reply:
        if (step["startBit"], step["endBit"], step["value"]) == (6, 8, 6):
            raise Refused("range", "value", "no such type")
        return super().set_ctrl_spr(step)


@fault(
    "Get leaves CTRL[10:9] in place and does not shift it down.",
    "Get 返回 CTRL[10:9] 时未右移到最低位。",
    set_ctrl(9, 10, 1),
    get_ctrl(9, 10),
)
class GetDoesNotShift(Faulty):
    def get_ctrl_spr(self, step: Step) -> Reply:
        value = super().get_ctrl_spr(step)["value"]
        return {"value": value << 9 if step["startBit"] == 9 else value}


@fault(
    "Get returns only 32 bits of a wide range.",
    "Get 读取较宽范围时只返回低 32 位。",
    get_ctrl(6, 60),
)
class GetHas32Bits(Faulty):
    def get_ctrl_spr(self, step: Step) -> Reply:
        return {"value": super().get_ctrl_spr(step)["value"] % 2**32}


@fault(
    "Get of all 64 bits gives 0, as its mask overflows.",
    "Get 读取全部 64 位时掩码溢出，返回 0。",
    get_ctrl(0, 63),
)
class GetWholeRegisterIsZero(Faulty):
    def get_ctrl_spr(self, step: Step) -> Reply:
        reply = super().get_ctrl_spr(step)
        return {"value": 0} if step["endBit"] - step["startBit"] == 63 else reply


@fault(
    "Get takes only the pairs that Set takes.",
    "Get 只接受 Set 支持的比特位范围。",
    get_ctrl(59, 60),
)
class GetRefusesOtherRanges(Faulty):
    def get_ctrl_spr(self, step: Step) -> Reply:
        self.check_writable(step)
        return super().get_ctrl_spr(step)


@fault("Get accepts an endBit of 64.", "Get 接受 endBit 为 64。", get_ctrl(60, 64))
class GetAcceptsBit64(Misread, op="GetCtrlSpr", where={"endBit": 64}, instead={"endBit": 63}): ...


@fault(
    "Reset writes 0, not the default.",
    "Reset 写入 0 而不是默认值。",
    reset_ctrl(60, 60),
    get_ctrl(60, 60),
)
class ResetWritesZero(SideEffect, op="ResetCtrlSpr"):
    def after(self, step: Step) -> None:
        self.put(step["startBit"], step["endBit"], 0)


@fault(
    "Reset of the atomic type also resets the operation.",
    "复位原子操作的数据类型时连带复位了操作类型。",
    set_ctrl(9, 10, 2),
    reset_ctrl(6, 8),
    get_ctrl(9, 10),
)
class ResetTakesNeighbour(
    SideEffect, op="ResetCtrlSpr", where={"startBit": 6}, writes=(9, 10, 0)
): ...


@fault(
    "Reset brings back the value from before the last Set.",
    "Reset 恢复的是上一次 Set 之前的值。",
    bits(b53=1),
    bits(b53=1),
    reset_ctrl(53, 53),
    get_ctrl(53, 53),
)
class ResetUndoesLastSet(SideEffect, op="ResetCtrlSpr"):
    def power_on(self) -> None:
        super().power_on()
        self.previous = self.ctrl

    def set_ctrl_spr(self, step: Step) -> Reply:
        self.previous = self.ctrl
        return super().set_ctrl_spr(step)

    def after(self, step: Step) -> None:
        start, end = step["startBit"], step["endBit"]
        self.put(start, end, field(self.previous, start, end))
