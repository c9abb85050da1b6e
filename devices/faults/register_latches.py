"""Latches and shadows of CTRL and the loop registers, and the checks in front of them."""

from ascert.devices.simple.copies import UB_SIZE
from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.ctrl import ATOMIC_OP, ATOMIC_TYPE, field
from ascert.devices.simple.formats import Array
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import LOOP_PARAMS, Loop

from .kinds import Faulty
from .registry import fault
from .steps import (
    E4M3,
    IN,
    OUT,
    bits,
    call,
    copy,
    get_ctrl,
    loop,
    mmad,
    moved,
    pad_copy,
    reset_ctrl,
    reset_loop,
    set_ctrl,
    stored,
    vector,
)

INIT = call("InitSocState")


@fault(
    "A ResetCtrlSpr straight after InitSocState modifies the old CTRL, and so brings it back.",
    "紧跟 InitSocState 的 ResetCtrlSpr 在旧的 CTRL 上做读改写，使已复位的字段重新生效。",
    [*bits(b53=1), INIT, reset_ctrl(50, 50), get_ctrl(53, 53)],
)
class ResetReadsCtrlBeforeInit(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.stale: int | None = None

    def execute(self, step: Step) -> Reply:
        stale, self.stale = self.stale, self.ctrl if step["op"] == "InitSocState" else None
        if stale is not None and step["op"] == "ResetCtrlSpr":
            self.check_writable(step)
            self.ctrl = stale
        return super().execute(step)


@fault(
    "Writing back the value that GetCtrlSpr saved from a field restores the whole register.",
    "把 GetCtrlSpr 保存的字段值写回时恢复了整个寄存器，其间对其他字段的修改被撤销。",
    [get_ctrl(60, 60), *bits(b60=0, b53=1), *bits(b60=1), get_ctrl(53, 53)],
)
class RestoreTakesWholeSnapshot(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.saved: dict[tuple[int, int, int], int] = {}

    def get_ctrl_spr(self, step: Step) -> Reply:
        reply = super().get_ctrl_spr(step)
        self.saved = {(step["startBit"], step["endBit"], reply["value"]): self.ctrl}
        return reply

    def set_ctrl_spr(self, step: Step) -> Reply:
        before, reply = self.ctrl, super().set_ctrl_spr(step)
        if self.ctrl != before:
            self.ctrl = self.saved.pop((step["startBit"], step["endBit"], step["value"]), self.ctrl)
        return reply


@fault(
    "InitSocState keeps bit 48 from a retention latch, which ResetCtrlSpr does not write.",
    "InitSocState 从保持锁存器恢复 CTRL[48]，而 ResetCtrlSpr 不会更新该锁存器。",
    [*bits(b48=1), reset_ctrl(48, 48), INIT, get_ctrl(48, 48)],
)
class RetentionLatchMissesReset(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.retained = self.bit(48)

    def execute(self, step: Step) -> Reply:
        reply = super().execute(step)
        if step["op"] == "SetCtrlSpr" and step["startBit"] == 48:
            self.retained = self.bit(48)
        elif step["op"] == "InitSocState":
            self.put(48, 48, self.retained)
        return reply


@fault(
    "Passing through the reserved operation code locks atomics off until their type changes.",
    "原子操作类型一旦写成保留编码，译码器即锁定为关闭，直到数据类型改变才恢复。",
    stored("int8_t", 3, 5, [set_ctrl(6, 8, 5), set_ctrl(9, 10, 3), set_ctrl(9, 10, 0), copy(OUT)]),
)
class ReservedCodeLocksDecoder(Faulty):
    locked: int  # The type code under which it locked, or 0.

    def execute(self, step: Step) -> Reply:
        reply, code = super().execute(step), field(self.ctrl, *ATOMIC_TYPE)
        self.locked = code if field(self.ctrl, *ATOMIC_OP) == 3 or self.locked == code else 0
        return reply

    def power_on(self) -> None:
        super().power_on()
        self.locked = 0

    def atomic(self) -> tuple[str, str] | None:
        return None if self.locked else super().atomic()


@fault(
    "A refused ResetCtrlSpr leaves the default selected, so the next SetCtrlSpr writes that.",
    "被拒绝的 ResetCtrlSpr 使写数据选择器停在默认值上，下一次 SetCtrlSpr 写入的是默认值。",
    [reset_ctrl(52, 52), *bits(b53=1), get_ctrl(53, 53)],
)
class RefusedResetSelectsDefault(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.selected = False

    def reset_ctrl_spr(self, step: Step) -> Reply:
        self.selected = True
        reply = super().reset_ctrl_spr(step)
        self.selected = False
        return reply

    def set_ctrl_spr(self, step: Step) -> Reply:
        selected, self.selected = self.selected, False
        reply = super().set_ctrl_spr(step)
        return self.reset_ctrl_spr(step) if selected else reply


@fault(
    "The vector and cube units share CTRL's dirty flag, so a vector op hides a change of bit 45.",
    "Vector 与 Cube 单元共用 CTRL 的脏标志，其间的矢量运算使 Mmad 漏掉 CTRL[45] 的变化。",
    [mmad(E4M3, E4M3, 0x38, 0x38), *bits(b45=1), vector("Add", "float", 1.0, 1.0)],
    mmad(E4M3, E4M3, 0x38, 0x38),
)
class VectorOpClearsCubeDirtyFlag(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.seen = self.cube = -1

    def vector_result(self, step: Step) -> Array:
        self.seen = self.ctrl
        return super().vector_result(step)

    def mmad(self, step: Step) -> Reply:
        if self.cube < 0 or self.seen != self.ctrl:
            self.cube = self.ctrl
        self.seen, self.ctrl = self.ctrl, self.cube
        reply = super().mmad(step)
        self.ctrl = self.seen
        return reply


@fault(
    "A refused Set stays in the staging registers, and a Reset of the other path commits it.",
    "被拒绝的 Set 残留在暂存寄存器中，另一条通路的 Reset 会把它一并提交。",
    moved(IN, loop(IN, 2, 1, 32, 32, 0, 8), reset_loop(OUT), copy(IN)),
)
class OtherResetCommitsRefusedSet(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.staged: dict[str | int, Loop] = {}

    def check_loop(self, step: Step) -> None:
        self.staged = {step["type"]: Loop(*[step[name] for name in LOOP_PARAMS])}
        super().check_loop(step)
        self.staged = {}

    def reset_loop_mode_para(self, step: Step) -> Reply:
        self.check_path(step)
        self.loops, self.staged = self.loops | self.staged, {}
        return super().reset_loop_mode_para(step)


@fault(
    "The strides are reloaded when the XOR of both levels changes, which exchanging them does not.",
    "仅当两层步长的异或值改变时才重新加载步长，内外层步长互换时沿用旧值。",
    moved(
        IN, loop(IN, 2, 3, 8, 96, 64, 32), reset_loop(IN), loop(IN, 3, 2, 64, 32, 8, 96), copy(IN)
    ),
)
class StrideSignatureCommutes(Faulty):
    def set_loop_mode_para(self, step: Step) -> Reply:
        old, reply = self.loops.get(step["type"]), super().set_loop_mode_para(step)
        new = self.loops[step["type"]]
        if (
            old
            and old.src1 ^ old.src2 == new.src1 ^ new.src2
            and old.dst1 ^ old.dst2 == new.dst1 ^ new.dst2
        ):
            self.loops[step["type"]] = Loop(*new[:2], *old[2:])
        return reply


@fault(
    "A copy equal to the last one that fitted in UB is not checked again, though its loops differ.",
    "与上一次通过越界检查的搬运参数相同时不再检查，即使循环设置已经改变。",
    [loop(IN, 2, 1, 0, 32), copy(IN), reset_loop(IN), loop(IN, 2, 1, 0, UB_SIZE), copy(IN)],
)
class BoundsMemoOmitsLoops(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.fitted: tuple[Step, bool] | None = None

    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        if self.fitted != (step, loop.on):
            super().check_bounds(step, layout, loop)
            self.fitted = step, loop.on


@fault(
    "The UB bounds check adds the block span and the two loop spans in pairs, never all three.",
    "UB 越界检查只把数据块跨度和两层循环跨度两两相加，没有检查三者之和。",
    [loop(IN, 2, 2, 0, 90016, 0, 100000), copy(IN, blockCount=2, dstGap=2500)],
)
class BoundsSumSpansInPairs(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_bounds(step, layout._replace(blocks=1), loop)
        super().check_bounds(step, layout, loop._replace(size1=1))
        super().check_bounds(step, layout, loop._replace(size2=1))


@fault(
    "A negative inbound GM gap is compared with -blockLen by its sign and its low 32 bits.",
    "搬入的 GM 间隔为负时，只用符号位和低 32 位与 -blockLen 比较。",
    pad_copy(IN, srcStride=-(2**32) - 8),
)
class NegativeGapCheckedByLowWord(Faulty, op="DataCopyPad", path=IN):
    def check_range(self, step: Step, param: str, low: int, stop: int) -> None:
        if param == "srcStride" and self.applies(step) and step[param] < 0:
            step = step | {param: step[param] | -(2**32)}
        super().check_range(step, param, low, stop)


@fault(
    "The paddingValue of a double is compared with 0 as a number, so -0 is accepted.",
    "double 的 paddingValue 按数值与 0 比较，因此 -0 也被接受。",
    pad_copy(IN, dtype="double", blockLen=8, isPad=True, paddingValue=2**63),
)
class DoublePadCheckedByValue(Faulty, where={"dtype": "double", "paddingValue": 2**63}):
    def check_range(self, step: Step, param: str, low: int, stop: int) -> None:
        if param != "paddingValue" or not self.applies(step):
            super().check_range(step, param, low, stop)
