"""Faults in the bookkeeping around registers and checks: shadows, dirty flags and shortcuts."""

from ascert.devices.simple.copies import UB_SIZE
from ascert.devices.simple.core import Refused, Reply, Step
from ascert.devices.simple.formats import STORAGE
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import Loop

from .kinds import Faulty, Stateful
from .registry import fault
from .shortcuts import AlignmentCheckedOnSum
from .steps import IN, OUT, call, get_ctrl, loop, moved, pad_copy, reset_loop, set_ctrl

INIT, TWICE = call("InitSocState"), loop(IN, 2, 1, 32, 32)
PRESET = call("SetPadValue", dtype="int8_t", paddingValue=7)
USE_PRESET = pad_copy(IN, blockLen=8, rightPadding=4)


class SkipsRewrites(Stateful):
    """Skips a write that equals its shadow. Only the ops of `cleared_by` drop the shadow."""

    cleared_by: tuple[str, ...]

    def execute(self, step: Step) -> Reply:
        if step == self.held:
            return {}
        reply = super().execute(step)
        if self.applies(step) or step["op"] in self.cleared_by:
            self.held = step if self.applies(step) else None
        return reply


@fault(
    "A repeated SetCtrlSpr is skipped, though an atomic call has changed the field since.",
    "重复的 SetCtrlSpr 被跳过，即使原子操作接口已改写了该位域。",
    [set_ctrl(6, 8, 1), call("DisableDmaAtomic"), set_ctrl(6, 8, 1), get_ctrl(6, 8)],
)
class CtrlShadowMissesAtomicCalls(SkipsRewrites, op="SetCtrlSpr"):
    cleared_by = ("ResetCtrlSpr", "InitSocState")


@fault(
    "A repeated SetLoopModePara is skipped, though InitSocState has ended loop mode since.",
    "重复的 SetLoopModePara 被跳过，即使 InitSocState 已关闭 loop mode。",
    moved(IN, TWICE, INIT, TWICE, pad_copy(IN)),
)
class RepeatedSetSkippedAfterInit(SkipsRewrites, op="SetLoopModePara"):
    cleared_by = ("ResetLoopModePara",)


@fault(
    "A repeated SetPadValue is skipped, though a copy with isPad has replaced the value since.",
    "重复的 SetPadValue 被跳过，即使 isPad 为 true 的搬运已改写了填充值。",
    moved(IN, PRESET, pad_copy(IN, isPad=True), PRESET, USE_PRESET),
)
class PadShadowMissesIsPad(SkipsRewrites, op="SetPadValue", cleared_by=("InitSocState",)): ...


@fault(
    "A Get straight after a Set with the same startBit returns only the forwarded field.",
    "紧跟 Set 且 startBit 相同的 Get 只返回被前递的位域。",
    [set_ctrl(9, 10, 1), set_ctrl(6, 8, 2), get_ctrl(6, 10)],
)
class GetAfterSetReturnsForwardedField(Stateful):
    def get_ctrl_spr(self, step: Step) -> Reply:
        last = self.previous
        if last["op"] == "SetCtrlSpr" and last["startBit"] == step["startBit"]:
            step = step | {"endBit": min(step["endBit"], last["endBit"])}
        return super().get_ctrl_spr(step)


@fault(
    "An empty copy straight after a Set consumes the new loop settings without loading them.",
    "紧跟 Set 的空搬运清除了待加载标志，新的循环参数因此丢失。",
    moved(IN, TWICE, pad_copy(IN, blockCount=0), pad_copy(IN)),
)
class EmptyCopyLosesPendingLoop(Stateful):
    def set_loop_mode_para(self, step: Step) -> Reply:
        self.held = self.loops.copy()
        return super().set_loop_mode_para(step)

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        reply, last = super().copy(step, layout), self.previous
        pending = last["op"] == "SetLoopModePara" and last["type"] == step["type"]
        if pending and not layout.blocks * layout.length:
            self.loops = self.held
        return reply


@fault(
    "InitSocState ends loop mode only under a dirty flag that a Reset of either path clears.",
    "InitSocState 仅在脏标志置位时关闭 loop mode，而任一通路的 Reset 都会清除该标志。",
    moved(IN, TWICE, loop(OUT, 2, 1, 32, 32), reset_loop(OUT), INIT, pad_copy(IN)),
)
class PathsShareDirtyFlag(Stateful, op=("SetLoopModePara", "ResetLoopModePara")):
    def execute(self, step: Step) -> Reply:
        loops, reply = self.loops, super().execute(step)
        if self.applies(step):
            self.held = step["op"] == "SetLoopModePara"
        elif step["op"] == "InitSocState" and not self.held:
            self.loops = loops
        return reply


@fault(
    "The UB bounds check forms the span of each loop in 32 bits.",
    "UB 越界检查用 32 位计算每层循环的跨度。",
    [loop(OUT, 4097, 1, 2**20, 32), pad_copy(OUT)],
)
class BoundsSpanHas32Bits(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        stride1, stride2 = (loop.dst1, loop.dst2) if step["type"] == IN else (loop.src1, loop.src2)
        span1, span2 = (loop.size1 - 1) * stride1 % 2**32, (loop.size2 - 1) * stride2 % 2**32
        super().check_bounds(step, layout, Loop(2, 2, span1, span2, span1, span2))


@fault(
    "The UB bounds check stops at the data of the last block and leaves out its right padding.",
    "UB 越界检查只算到最后一个数据块的数据末尾，漏掉其右侧填充。",
    pad_copy(IN, dst=UB_SIZE - 32, isPad=True, rightPadding=1),
)
class BoundsStopAtLastData(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_bounds(step, layout._replace(right=0), loop)


@fault(
    "A copy with the shape of the last valid one skips the bounds check, whatever its address.",
    "形状与上一次合法搬运相同的搬运不论地址如何都跳过越界检查。",
    [pad_copy(IN, blockLen=64), pad_copy(IN, blockLen=64, dst=UB_SIZE - 32)],
)
class BoundsVerdictCachedByShape(Stateful):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        if self.held != (step["type"], layout, loop):
            super().check_bounds(step, layout, loop)
            self.held = step["type"], layout, loop


@fault(
    "Side padding is turned into bytes in 8 bits before its limit is checked.",
    "左右填充量先用 8 位换算成字节数，再检查上限。",
    pad_copy(IN, dtype="float", isPad=True, leftPadding=65),
)
class PaddingCheckWraps(Faulty):
    def check_range(self, step: Step, param: str, low: int, stop: int) -> None:
        if param in ("leftPadding", "rightPadding"):
            step = step | {param: step[param] % (256 // STORAGE[step["dtype"]].itemsize)}
        super().check_range(step, param, low, stop)


@fault(
    "The two UB loop strides pass the alignment check whenever their sum is aligned.",
    "只要两个 UB 侧循环步长之和对齐，对齐检查就通过。",
    loop(IN, 2, 2, 32, 48, 64, 112),
)
class StrideAlignmentCheckedOnSum(AlignmentCheckedOnSum): ...


@fault(
    "The error register keeps the first refusal until a call succeeds.",
    "错误寄存器一直保留第一次报错的内容，直到有调用成功。",
    [loop(IN, 2**21), pad_copy(IN, dst=8)],
)
class ErrorRegisterIsSticky(Stateful):
    def answer(self, step: Step) -> Reply:
        reply = super().answer(step)
        self.held = (self.held or reply) if "error" in reply else None
        return self.held or reply


@fault(
    "A copy with isPad that is refused for its address has already loaded its paddingValue.",
    "isPad 为 true 的搬运因地址被拒绝时，已把 paddingValue 写入了填充寄存器。",
    moved(IN, PRESET, pad_copy(IN, dst=8, isPad=True, paddingValue=9), USE_PRESET),
)
class BadAddressCopyLoadsPadValue(Faulty):
    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        try:
            return super().copy(step, layout)
        except Refused:
            if step.get("isPad"):
                self.pad_value = step["dtype"], step["paddingValue"]
            raise
