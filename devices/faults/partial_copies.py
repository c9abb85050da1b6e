"""Devices that take the second reading of a contested copy, but only by halves."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout

from .kinds import Faulty, TwoReadings, WrongCheck
from .registry import fault
from .steps import E4M3, HIF8, IN, OUT, call, copy_out, loop, moved, pad_copy, set_ctrl, stored

LOOP_IN = loop(IN, 2, 1, 32, 64)


@fault(
    "Under loop mode left padding is refused, and right padding applied.",
    "loop mode 下左侧填充被拒绝，右侧填充却照常执行。",
    LOOP_IN,
    pad_copy(IN, leftPadding=1),
    pad_copy(IN, rightPadding=1),
)
class LoopRefusesLeftPaddingOnly(TwoReadings, takes={"open.loop-padding": "refused"}):
    def applies(self, step: Step) -> bool:
        return bool(step.get("leftPadding"))


@fault(
    "Under loop mode isPad is refused, even with no left or right padding.",
    "loop mode 下即使没有左右填充，isPad 为 true 也被拒绝。",
    LOOP_IN,
    pad_copy(IN, blockLen=20, isPad=True),
)
class LoopRefusesIsPad(Faulty, takes={"open.loop-padding": "refused"}):
    def check_padding_in_loop(self, step: Step) -> None:
        super().check_padding_in_loop(step | {"leftPadding": 1} if step["isPad"] else step)


@fault(
    "Under loop mode left and right padding are neither applied nor refused.",
    "loop mode 下左右填充既不执行，也不被拒绝。",
    moved(IN, LOOP_IN, pad_copy(IN, isPad=True, leftPadding=4)),
)
class LoopDropsPadding(Faulty):
    def pad_layout(self, step: Step) -> BlockLayout:
        if self.loops[IN].on:
            step = step | {"leftPadding": 0, "rightPadding": 0}
        return super().pad_layout(step)


@fault(
    "DataCopyPad takes hifloat8 and no other 8-bit float.",
    "DataCopyPad 接受 hifloat8，却拒绝其他 8 位浮点类型。",
    pad_copy(IN, dtype=HIF8),
    pad_copy(IN, dtype=E4M3),
)
class PadCopyTakesHifloat8Only(
    TwoReadings, takes={"open.pad-8-bit-floats": "copied"}, where={"dtype": HIF8}
): ...


@fault(
    "DataCopyPad takes 8-bit floats inbound only.",
    "DataCopyPad 只在搬入方向接受 8 位浮点类型。",
    pad_copy(IN, dtype=E4M3),
    pad_copy(OUT, dtype=E4M3),
)
class PadCopyTakesFloat8InboundOnly(
    TwoReadings, takes={"open.pad-8-bit-floats": "copied"}, path=IN
): ...


@fault(
    "An outbound GM gap below -blockLen is accepted.",
    "接受小于 -blockLen 的搬出方向 GM 侧间隔。",
    pad_copy(OUT, dstStride=-33),
)
class OutboundNegativeGapUnbounded(
    WrongCheck, op="DataCopyPad", path=OUT, params=("dstStride",), low=-(2**63)
): ...


@fault(
    "A negative outbound GM gap is accepted, and taken for 0.",
    "接受搬出方向 GM 侧的负间隔，却把它当作 0。",
    moved(OUT, pad_copy(OUT, blockCount=2, dstStride=-8))[:-1],
    call("read", mem="GM", addr=32, size=32),
)
class OutboundNegativeGapIsZero(Faulty, takes={"open.negative-gm-gap": "steps-back"}):
    def pad_layout(self, step: Step) -> BlockLayout:
        return super().pad_layout(step | {"dstStride": max(step["dstStride"], 0)})


@fault(
    "Copies from L1 do nothing, but for atomic add.",
    "从 L1 搬出时不执行任何操作，原子累加却除外。",
    stored("float", 1.0, 2.0, set_ctrl(6, 8, 1), copy_out("L1", "float", 2.0)),
    stored("float", 1.0, 2.0, set_ctrl(9, 10, 1), copy_out("L1", "float", 2.0)),
)
class L1CopyOnlyAdds(TwoReadings, takes={"open.atomic-from-l1": "ignored"}):
    def applies(self, step: Step) -> bool:
        active = self.atomic()
        return not active or active[0] != "Add"


@fault(
    "Atomic copies from L0C do nothing, like those from L1.",
    "从 L0C 的原子搬出也像从 L1 搬出一样不执行任何操作。",
    stored("float", 1.0, 2.0, set_ctrl(6, 8, 1), copy_out("L0C", "float", 2.0)),
)
class L0cCopyIgnoredToo(Faulty, takes={"open.atomic-from-l1": "ignored"}):
    def copy_out(self, step: Step) -> Reply:
        return {} if self.atomic() else super().copy_out(step)
