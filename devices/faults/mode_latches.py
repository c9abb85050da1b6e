"""Faults in the latches and shadow copies that hold modes beside their registers."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.ctrl import ATOMIC_OP, ATOMIC_TYPE, SETTER_CODES, field
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import LOOP_PARAMS, Loop

from .kinds import Faulty, SideEffect
from .registry import fault
from .steps import (
    E4M3,
    IN,
    NAN,
    OUT,
    bits,
    call,
    cast,
    copy_out,
    get_ctrl,
    loop,
    looped,
    moved,
    pad_copy,
    reset_ctrl,
    reset_loop,
    set_ctrl,
    stored,
)

INIT, FLUSH = call("InitSocState"), call("DataCacheCleanAndInvalid")
ADD_HALF, STORE_HALF = call("SetAtomicAdd", dtype="half"), pad_copy(OUT, dtype="half")
SETTERS = (*SETTER_CODES, "SetAtomicType")
SHORT_BLOCKS = pad_copy(OUT, blockCount=2, blockLen=16)


class Latches(SideEffect):
    """Remembers things of the steps that succeed, until the next power-on."""

    def power_on(self) -> None:
        super().power_on()
        self.held: Step = {}


@fault(
    "A loop Set that repeats the last one is skipped, even after InitSocState.",
    "与上一次参数相同的 SetLoopModePara 被跳过，即使其间调用过 InitSocState。",
    [loop(IN, 2, 1, 32, 32), INIT, *looped(IN, 2, 1, 32, 32)],
)
class LoopShadowOutlivesInit(Latches, op=("SetLoopModePara", "ResetLoopModePara")):
    def after(self, step: Step) -> None:
        if self.held.get(step["type"]) == step:
            self.loops = self.loops_before
        self.held[step["type"]] = step


@fault(
    "Strides wait in a latch for the next copy, and a Set after an unused one cannot replace them.",
    "步长在锁存器中等待下一次搬运取用；上一次设置未被使用时，新设置的步长写不进去。",
    [loop(IN, 2, 1, 64, 64), reset_loop(IN), *looped(IN, 2, 1, 32, 32)],
)
class UnusedStridesBlockLatch(Latches):
    def after(self, step: Step) -> None:
        if step["op"] == "SetLoopModePara":
            new = self.loops[step["type"]]
            self.loops[step["type"]] = Loop(*new[:2], *self.held.setdefault(step["type"], new[2:]))
        elif step["op"] in ("DataCopy", "DataCopyPad"):
            self.held.pop(step["type"], None)
        elif step["op"] == "InitSocState":
            self.held.clear()


@fault(
    "Loop parameters that passed the checks on one path are not checked again on the other.",
    "在一条通路上通过检查的循环参数，用于另一条通路时不再检查。",
    [loop(IN, 2, 1, 40, 64), loop(OUT, 2, 1, 40, 64)],
)
class VerdictSharedByPaths(Latches):
    def check_loop(self, step: Step) -> None:
        settings = {name: step[name] for name in LOOP_PARAMS}
        if settings != self.held:
            super().check_loop(step)
        self.held = settings


@fault(
    "paddingValue is latched before the checks, so a refused copy replaces that of SetPadValue.",
    "paddingValue 在检查之前就已锁存，被拒绝的搬运会覆盖 SetPadValue 设置的值。",
    call("SetPadValue", dtype="int8_t", paddingValue=7),
    pad_copy(IN, dst=1, isPad=True, paddingValue=9),
    moved(IN, pad_copy(IN, leftPadding=4)),
)
class RefusedCopyLatchesPadValue(Faulty):
    def data_copy_pad(self, step: Step) -> Reply:
        if step.get("isPad") and self.pad_value:
            self.pad_value = self.pad_value[0], step["paddingValue"]
        return super().data_copy_pad(step)


@fault(
    "The last DataCopyPad layout is reused when only the mode differs.",
    "相邻两次 DataCopyPad 仅模式不同时，沿用了上一次的数据排布。",
    moved(OUT, SHORT_BLOCKS, SHORT_BLOCKS | {"mode": "Compact", "dst": 64}),
)
class LayoutCacheIgnoresMode(Latches):
    def pad_layout(self, step: Step) -> BlockLayout:
        key = step | dict.fromkeys(("mode", "src", "dst"))
        if self.held.get("key") != key:
            self.held = {"key": key, "layout": super().pad_layout(step)}
        layout: BlockLayout = self.held["layout"]
        return layout


@fault(
    "Get passes ranges of up to 32 bits through an int32 latch, which extends the sign.",
    "GetCtrlSpr 用 int32 暂存不超过 32 位的结果，恰为 32 位时发生符号扩展。",
    get_ctrl(29, 60),
)
class GetExtendsWordSign(Faulty):
    def get_ctrl_spr(self, step: Step) -> Reply:
        value = super().get_ctrl_spr(step)["value"]
        word = step["endBit"] - step["startBit"] < 32
        return {"value": value - 2**32 if word and value >= 2**31 else value}


@fault(
    "Writing the atomic type takes the operation from a shadow that the atomic setters miss.",
    "写原子类型位域时，操作类型取自影子寄存器，而原子设置接口不更新该寄存器。",
    [call("SetAtomicMax", dtype="half"), set_ctrl(6, 8, 1), get_ctrl(9, 10)],
)
class SettersMissShadow(Latches, op=("SetCtrlSpr", "ResetCtrlSpr", "InitSocState")):
    def after(self, step: Step) -> None:
        if (step.get("startBit"), step.get("endBit")) == ATOMIC_TYPE:
            self.put(*ATOMIC_OP, self.held.get("op", 0))
        self.held["op"] = field(self.ctrl, *ATOMIC_OP)


@fault(
    "A SetCtrlSpr that repeats the last one is skipped, even after DisableDmaAtomic.",
    "与上一次相同的 SetCtrlSpr 被跳过，即使其间调用过 DisableDmaAtomic。",
    [set_ctrl(6, 8, 1), call("DisableDmaAtomic"), set_ctrl(6, 8, 1), get_ctrl(6, 8)],
)
class WriteFilterMissesDisable(
    Latches, op=("SetCtrlSpr", "ResetCtrlSpr", "InitSocState", *SETTERS)
):
    def after(self, step: Step) -> None:
        if step["op"] == "SetCtrlSpr" and step == self.held:
            self.ctrl = self.ctrl_before
        self.held = step


@fault(
    "Bit 50 is gated by bit 48 when it is written, not when it is used.",
    "第 50 位在写入时而非使用时受第 48 位门控。",
    [*bits(b48=1, b50=1), *bits(b48=0), cast("float", E4M3, NAN)],
)
class NanModeGatedAtWrite(Latches, op="SetCtrlSpr", where={"startBit": 50}):
    def after(self, step: Step) -> None:
        self.held["gated"] = self.bit(48)

    def keeps_nan(self, step: Step) -> bool:
        return super().keeps_nan(step) and not self.held.get("gated")


@fault(
    "half atomics keep the saturation mode of their first store until an atomic field is written.",
    "half 原子操作沿用首次写入时的饱和模式，刷新缓存也不更新，直到重写原子位域。",
    bits(b48=0),
    stored("half", 1.0, 40000.0, ADD_HALF, STORE_HALF, FLUSH, bits(b48=1), STORE_HALF),
)
class FlushKeepsAtomicSaturation(Latches):
    def after(self, step: Step) -> None:
        writes = step["op"] in ("SetCtrlSpr", "ResetCtrlSpr") and step["startBit"] <= 10
        if writes or step["op"] in SETTERS:
            self.held.clear()

    def atomic_saturates(self, dtype: str) -> bool:
        right = super().atomic_saturates(dtype)
        return bool(self.held.setdefault(dtype, right)) if dtype == "half" else right


@fault(
    "InitSocState takes bit 48 from a copy that Set updates and Reset does not.",
    "InitSocState 从副本恢复第 48 位，而该副本只随 SetCtrlSpr 更新，不随 ResetCtrlSpr 更新。",
    [set_ctrl(48, 48, 1), reset_ctrl(48, 48), INIT, get_ctrl(48, 48)],
)
class InitRevivesBit48(Latches):
    def after(self, step: Step) -> None:
        if step["op"] == "SetCtrlSpr" and step["startBit"] == 48:
            self.held = step
        elif step["op"] == "InitSocState" and self.held:
            self.put(48, 48, self.held["value"])


@fault(
    "InitSocState leaves CTRL alone if only atomic setters have written it since the last one.",
    "原子设置接口不置脏标志，再次调用 InitSocState 时 CTRL 因此未被复位。",
    [INIT, ADD_HALF, INIT, get_ctrl(6, 8)],
)
class SettersLeaveCtrlClean(Latches, op=("InitSocState", "SetCtrlSpr", "ResetCtrlSpr")):
    def after(self, step: Step) -> None:
        if step["op"] == self.held.get("op") == "InitSocState":
            self.ctrl = self.ctrl_before
        self.held = step


@fault(
    "The L0C path latches the atomic operation only when the type is written.",
    "L0C 通路只在写原子类型时锁存操作类型，之后单独改写 CTRL[10:9] 对其无效。",
    stored("float", 1.0, 2.0, set_ctrl(6, 8, 1), set_ctrl(9, 10, 1), copy_out("L0C", "float", 2.0)),
)
class FixpipeLatchesOperation(Latches, op=("SetCtrlSpr", *SETTERS)):
    def after(self, step: Step) -> None:
        if step.get("startBit", 6) == 6:
            self.held["op"] = field(self.ctrl, *ATOMIC_OP)

    def copy_out(self, step: Step) -> Reply:
        if step["from"] != "L0C":
            return super().copy_out(step)
        self.put(*ATOMIC_OP, self.held.get("op", 0))
        reply = super().copy_out(step)
        self.ctrl = self.ctrl_before
        return reply
