"""Faults in how changes of the registers are tracked, and in checks on packed or rough values."""

from functools import reduce
from operator import xor

from ascert.devices.simple.core import Refused, Reply, Step
from ascert.devices.simple.formats import STORAGE, Array
from ascert.devices.simple.layouts import BlockLayout, align32
from ascert.devices.simple.loops import OFF, Loop

from .kinds import Faulty, SideEffect
from .registry import fault
from .steps import (
    COPIES,
    IN,
    OUT,
    bits,
    call,
    copy,
    copy_out,
    get_ctrl,
    loop,
    moved,
    pad_copy,
    reset_ctrl,
    reset_loop,
    set_ctrl,
    stored,
    vector,
)

INIT, ADD = call("InitSocState"), call("SetAtomicAdd", dtype="float")
TWICE, THRICE = loop(IN, 2, 1, 32, 32), loop(IN, 3, 1, 32, 32)


@fault(
    "A Set that matches the spare bank of loop registers switches to it, though it was Reset.",
    "循环寄存器有两组，Set 与备用组的标签相同时直接切换，而该组的循环次数已被 Reset。",
    moved(IN, TWICE, reset_loop(IN), THRICE, reset_loop(IN), TWICE, copy(IN)),
)
class SpareBankKeepsReset(SideEffect, op="SetLoopModePara"):
    def power_on(self) -> None:
        super().power_on()
        self.tags = dict.fromkeys(self.loops, OFF)
        self.spare = dict.fromkeys(self.loops, (OFF, OFF))  # A tag, and what the bank holds.

    def after(self, step: Step) -> None:
        path = step["type"]
        wanted, (tag, held) = self.loops[path], self.spare[path]
        if wanted != self.tags[path]:
            self.spare[path], self.tags[path] = (self.tags[path], self.loops_before[path]), wanted
            self.loops[path] = held if wanted == tag else wanted


@fault(
    "A loop size of 0 sets a flag that skips copies, and InitSocState does not clear it.",
    "循环次数为 0 时置位跳过搬运的标志，InitSocState 没有清除它。",
    moved(IN, loop(IN, 0, 1), INIT, copy(IN)),
)
class EmptyLoopFlagOutlivesInit(SideEffect, op="InitSocState"):
    def after(self, step: Step) -> None:
        self.loops |= {p: old for p, old in self.loops_before.items() if 0 in old[:2]}


@fault(
    "The vector unit reloads CTRL when the XOR of its bytes changes, which two changes can undo.",
    "矢量单元在 CTRL 各字节的异或值变化时才重新加载，相隔整字节的两位同时改变会被漏掉。",
    [vector("Add", "int8_t", 127, 1), *bits(b45=1, b53=1), vector("Add", "int8_t", 127, 1)],
)
class CtrlChecksumMissesPair(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.loaded: dict[int, int] = {}

    def vector_result(self, step: Step) -> Array:
        ctrl, checksum = self.ctrl, reduce(xor, self.ctrl.to_bytes(8, "little"))
        self.ctrl = self.loaded.get(checksum, ctrl)
        result = super().vector_result(step)
        self.loaded, self.ctrl = {checksum: self.ctrl}, ctrl
        return result


@fault(
    "A GetCtrlSpr straight after a Set with the same startBit gets that value, whatever endBit is.",
    "紧跟 SetCtrlSpr 且 startBit 相同的 GetCtrlSpr 直接得到旁路的写入值，没有比较 endBit。",
    [set_ctrl(9, 10, 1), set_ctrl(6, 8, 1), get_ctrl(6, 10)],
)
class GetBypassIgnoresEndBit(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.bypass: dict[int, int] = {}

    def execute(self, step: Step) -> Reply:
        bypass, self.bypass = self.bypass, {}
        reply = super().execute(step)
        if step["op"] == "SetCtrlSpr":
            self.bypass = {step["startBit"]: step["value"]}
        hit = step["op"] == "GetCtrlSpr" and step["startBit"] in bypass
        return {"value": bypass[step["startBit"]]} if hit else reply


@fault(
    "Reset skips a field marked as default, and InitSocState marks bit 48 so while it keeps it.",
    "ResetCtrlSpr 跳过标记为默认值的字段，而 InitSocState 保留 CTRL[48] 时也给它加了该标记。",
    [*bits(b48=1), INIT, reset_ctrl(48, 48), get_ctrl(48, 48)],
)
class InitMarksKeptBitDefault(SideEffect):
    def power_on(self) -> None:
        super().power_on()
        self.marked = False

    def after(self, step: Step) -> None:
        if step["op"] == "InitSocState":
            self.marked = True
        elif step["op"] == "SetCtrlSpr" and step["startBit"] == 48:
            self.marked = False
        elif step["op"] == "ResetCtrlSpr" and step["startBit"] == 48 and self.marked:
            self.ctrl = self.ctrl_before


@fault(
    "DisableDmaAtomic returns early if atomics decode as off, as under the reserved operation.",
    "DisableDmaAtomic 在原子操作译码为关闭时提前返回，操作类型为保留值时类型字段未被清除。",
    [set_ctrl(6, 8, 1), set_ctrl(9, 10, 3), call("DisableDmaAtomic"), get_ctrl(6, 8)],
)
class DisableTrustsDecodedState(Faulty):
    def disable_dma_atomic(self, step: Step) -> Reply:
        return super().disable_dma_atomic(step) if self.atomic() else {}


@fault(
    "CopyOut has its own copy of the atomic fields, which InitSocState does not reach.",
    "CopyOut 通路有一份原子字段的副本，InitSocState 没有复位它。",
    stored("float", 1.0, 0.0, ADD, INIT, copy_out("L0C", "float", 2.0)),
)
class CopyOutMissesInit(SideEffect):
    def power_on(self) -> None:
        super().power_on()
        self.mirror = self.ctrl

    def after(self, step: Step) -> None:
        if "Atomic" in step["op"] or step["op"] in ("SetCtrlSpr", "ResetCtrlSpr"):
            self.mirror = self.ctrl

    def copy_out(self, step: Step) -> Reply:
        ctrl, self.ctrl = self.ctrl, self.mirror
        reply = super().copy_out(step)
        self.ctrl = ctrl
        return reply


@fault(
    "A store that moves nothing acknowledges a new atomic mode without loading it.",
    "空搬出应答了原子模式的更新却没有加载它，随后的搬出仍用旧模式。",
    stored("float", 1.0, 2.0, ADD, *[copy(OUT, dtype="float", blockCount=n) for n in (0, 1)]),
)
class EmptyStoreSwallowsModeChange(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.acknowledged = self.mode = super().atomic()

    def atomic(self) -> tuple[str, str] | None:
        if super().atomic() != self.acknowledged:
            self.acknowledged = self.mode = super().atomic()
        return self.mode

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        reply = super().copy(step, layout)
        if step["type"] == OUT:
            self.acknowledged = super().atomic()
        return reply


@fault(
    "The pipeline flush of a refused copy also undoes a write to CTRL straight before it.",
    "搬运被拒绝时冲刷流水线，紧邻其前、尚未提交的 CTRL 写入也被撤销。",
    [*bits(b53=1), copy(IN, dst=1), get_ctrl(53, 53)],
)
class RefusalSquashesCtrlWrite(Faulty, op=COPIES):
    def power_on(self) -> None:
        super().power_on()
        self.committed = self.ctrl

    def execute(self, step: Step) -> Reply:
        committed, self.committed = self.committed, self.ctrl
        try:
            return super().execute(step)
        except Refused:
            if self.applies(step):
                self.ctrl = self.committed = committed
            raise


@fault(
    "The UB bounds check adds the block length and the gap in 16 bits of data blocks.",
    "UB 越界检查以 DataBlock 为单位用 16 位计算块长与间隔之和，回绕后越界的搬运被接受。",
    copy(IN, blockCount=2, blockLen=8, dstGap=65530),
)
class BoundsPitchWraps(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_bounds(step, layout._replace(ub_pitch=layout.ub_pitch % 2**21), loop)


@fault(
    "The UB bounds check rounds the left padding up to a data block apart from the data.",
    "UB 越界检查把左填充单独向上对齐到 DataBlock，数据块较多的合法搬运被拒绝。",
    pad_copy(IN, blockCount=3000, blockLen=40, isPad=True, leftPadding=4),
)
class BoundsRoundLeftFillApart(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        if layout.left:
            rest = layout.length + step["rightPadding"] * STORAGE[step["dtype"]].itemsize
            layout = layout._replace(ub_pitch=32 + align32(rest) + 32 * step["dstStride"])
        super().check_bounds(step, layout, loop)


@fault(
    "An oversize GM stride is found by its spill into the UB stride, so bits set there hide it.",
    "GM 步长是否超限由打包后 UB 步长有无变化来判断，溢出位在其中本已为 1 时检查不出。",
    loop(IN, 2, 1, 2**45, 32),
)
class StrideSpillHiddenByNeighbour(Faulty, op="SetLoopModePara"):
    def check_range(self, step: Step, param: str, low: int, stop: int) -> None:
        if self.applies(step) and stop == 2**40:
            neighbour = step[param[:5] + ("DstStride" if "Src" in param else "SrcStride")]
            step = step | {param: step[param] & ~(neighbour << 40)}
        super().check_range(step, param, low, stop)
