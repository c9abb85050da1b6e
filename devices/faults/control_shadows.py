"""Faults in shadow registers, latches and remembered checks, which drift from the real state."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.ctrl import ATOMIC_OP, ATOMIC_OPS, SETTER_CODES, field
from ascert.devices.simple.formats import Array
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import OFF, Loop

from . import steps as s
from .kinds import Faulty, Stateful
from .registry import fault
from .steps import IN, OUT, bits, call, get_ctrl, loop, moved, pad_copy, reset_loop, set_ctrl

INIT, TWICE = call("InitSocState"), loop(IN, 2, 1, 32, 64)


@fault(
    "A Set that repeats the last value is dropped, though an atomic call has changed the field.",
    "与上次取值相同的 Set 被省略，即使原子操作接口已改写该位域。",
    [set_ctrl(6, 8, 1), call("DisableDmaAtomic"), set_ctrl(6, 8, 1), get_ctrl(6, 8)],
)
class SetShadowMissesAtomicCalls(Stateful):
    def after(self, step: Step) -> None:
        if step["op"] in ("ResetCtrlSpr", "InitSocState"):
            self.memo.clear()

    def set_ctrl_spr(self, step: Step) -> Reply:
        if self.memo.get(step["startBit"]) != step:
            super().set_ctrl_spr(step)
            self.memo[step["startBit"]] = step
        return {}


@fault(
    "A Get right after a Set takes the forwarded value whenever their start bits match.",
    "紧跟 Set 的 Get 只要 startBit 相同就直接取旁路值。",
    [set_ctrl(9, 10, 1), set_ctrl(6, 8, 1), get_ctrl(6, 10)],
)
class GetBypassMatchesStartOnly(Stateful):
    def after(self, step: Step) -> None:
        self.memo = {step["startBit"]: step["value"]} if step["op"] == "SetCtrlSpr" else {}

    def get_ctrl_spr(self, step: Step) -> Reply:
        value = super().get_ctrl_spr(step)["value"]
        return {"value": value & self.memo.get(step["startBit"], -1)}


@fault(
    "SetAtomicType writes back the operation of the last setter over a later SetCtrlSpr.",
    "SetAtomicType 写回上一个原子接口的操作类型，覆盖了其后 SetCtrlSpr 的设置。",
    [call("SetAtomicMax", dtype="float"), set_ctrl(9, 10, 2)],
    [call("SetAtomicType", dtype="half"), get_ctrl(9, 10)],
)
class TypeSetterRestoresOperation(Stateful):
    def after(self, step: Step) -> None:
        if step["op"] in SETTER_CODES:
            self.memo["op"] = SETTER_CODES[step["op"]]
        elif step["op"] in ("InitSocState", "DisableDmaAtomic"):
            self.memo.clear()
        elif step["op"] == "SetAtomicType" and self.memo:
            self.put(*ATOMIC_OP, self.memo["op"])


@fault(
    "The vector unit tags its copy of CTRL with a 4-bit write count, so it misses 16 writes.",
    "矢量单元用 4 位写计数标记 CTRL 副本，恰好写 16 次后副本不会更新。",
    [s.vector("Add", "int8_t", 127, 1), *bits(b53=0) * 15, *bits(b53=1)],
    s.vector("Add", "int8_t", 127, 1),
)
class CtrlVersionWraps(Stateful):
    def after(self, step: Step) -> None:
        if step["op"] in ("SetCtrlSpr", "ResetCtrlSpr", "InitSocState"):
            self.memo["writes"] = self.memo.get("writes", 0) + 1

    def vector_result(self, step: Step) -> Array:
        real = self.ctrl
        if self.memo.get("writes", 0) % 16 == 0:
            self.ctrl = self.memo.get("ctrl", real)
        self.memo = {"ctrl": self.ctrl}
        result = super().vector_result(step)
        self.ctrl = real
        return result


@fault(
    "A loop Set that repeats the last one is dropped, though InitSocState came between.",
    "与上次相同的 SetLoopModePara 被省略，即使其间调用过 InitSocState。",
    moved(IN, TWICE, INIT, TWICE, pad_copy(IN)),
)
class LoopShadowMissesInit(Stateful):
    def after(self, step: Step) -> None:
        if step["op"] in ("SetLoopModePara", "ResetLoopModePara"):
            self.memo[step["type"]] = step

    def set_loop_mode_para(self, step: Step) -> Reply:
        return {} if self.memo.get(step["type"]) == step else super().set_loop_mode_para(step)


@fault(
    "A Set with a loop2Size of 1 skips the outer registers, so an earlier outer loop stays.",
    "loop2Size 为 1 的 Set 不写外层寄存器，先前的外层循环仍然生效。",
    moved(IN, loop(IN, 1, 2, 0, 0, 64, 128), TWICE, pad_copy(IN)),
)
class FlatSetSkipsOuterRegisters(Faulty):
    def set_loop_mode_para(self, step: Step) -> Reply:
        old = self.loops.get(step["type"], OFF)
        reply = super().set_loop_mode_para(step)
        if (new := self.loops[step["type"]]).size2 == 1:
            self.loops[step["type"]] = old._replace(size1=new.size1, src1=new.src1, dst1=new.dst1)
        return reply


@fault(
    "Loop mode is gated by a count of Sets less Resets, which two Resets of one path run down.",
    "loop 模式由 Set 与 Reset 的次数之差使能，同一通路 Reset 两次会连带关闭另一通路。",
    moved(IN, TWICE, loop(OUT, 2, 1, 32, 32), reset_loop(OUT), reset_loop(OUT), pad_copy(IN)),
)
class LoopEnableIsCounted(Stateful):
    def after(self, step: Step) -> None:
        if step["op"] == "SetLoopModePara":
            self.memo |= {step["type"]: True, "count": self.memo.get("count", 0) + 1}
        elif step["op"] == "ResetLoopModePara" and step["type"] in self.memo:
            self.memo["count"] = max(self.memo["count"] - 1, 0)

    def loop_for(self, step: Step) -> Loop:
        return super().loop_for(step) if self.memo.get("count") else OFF


@fault(
    "A write to bit 50 while bit 48 is 1 reads back, but never reaches the converter.",
    "第 48 位为 1 时写入的第 50 位可以读回，却不会传到转换单元。",
    [*bits(b48=1), *bits(b50=1), *bits(b48=0), s.cast("float", s.E4M3, s.NAN)],
)
class NanLatchGatedByBit48(Stateful):
    def after(self, step: Step) -> None:
        writes = step["op"] != "GetCtrlSpr" and step.get("startBit") == 50 and not self.bit(48)
        if writes or step["op"] == "InitSocState":
            self.memo[50] = super().bit(50)

    def bit(self, number: int) -> bool:
        return bool(self.memo.get(50)) if number == 50 else super().bit(number)


@fault(
    "Loop settings are noted as checked before the check, so a refused Set passes when retried.",
    "循环参数在校验之前就被记为已校验，被拒绝的 Set 重试一次即可通过。",
    [loop(IN, 2, 1, 32, 48)] * 2,
)
class RetriedSetSkipsCheck(Stateful):
    def check_loop(self, step: Step) -> None:
        if self.memo != step:
            self.memo = dict(step)
            super().check_loop(step)


@fault(
    "A repeated copy skips the bounds check, though the loop settings have changed.",
    "重复的搬运跳过越界检查，即使循环参数已经改变。",
    [pad_copy(IN), loop(IN, 2, 1, 0, 2**18), pad_copy(IN)],
)
class BoundsVerdictOutlivesLoop(Stateful):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        if self.memo != step:
            super().check_bounds(step, layout, loop)
            self.memo = dict(step)


@fault(
    "DataCopy inherits Compact mode from the last DataCopyPad on its path, and loses its UB gap.",
    "DataCopy 沿用同一通路上一次 DataCopyPad 的 Compact 模式，丢失 UB 侧间隔。",
    moved(IN, pad_copy(IN, mode="Compact"), s.copy(IN, blockCount=2, dstGap=1)),
)
class CompactFlagStaysLatched(Stateful):
    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        if "mode" in step:
            self.memo[step["type"]] = step["mode"]
        elif self.memo.get(step["type"]) == "Compact":
            layout = layout._replace(ub_pitch=layout.length)
        return super().copy(step, layout)


@fault(
    "Copies from L0C use the atomic operation that held when the type was last written.",
    "L0C 搬出使用的是最近一次写原子数据类型时锁存的操作类型。",
    [set_ctrl(6, 8, 1), set_ctrl(9, 10, 1)],
    s.stored("float", 1.0, 2.0, s.copy_out("L0C", "float", 2.0)),
)
class L0cLatchesOperationWithType(Stateful):
    def after(self, step: Step) -> None:
        sets_type = step["op"] == "SetCtrlSpr" and step["startBit"] == 6
        if sets_type or step["op"].startswith("SetAtomic"):
            self.memo["op"] = ATOMIC_OPS.get(field(self.ctrl, *ATOMIC_OP))

    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        latched = self.memo.get("op") if self.step.get("from") == "L0C" else None
        return super().combine(latched or op, dtype, old, incoming)
