"""Faults in how loop settings last, are replaced, are reset and stay on their own path."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.loops import OFF, Loop

from .kinds import Faulty, SideEffect
from .registry import fault
from .steps import COPIES, IN, OUT, bits, call, copy_out, loop, moved, pad_copy, reset_loop

LOOP_IN, LOOP_OUT = loop(IN, 2, 1, 32, 32), loop(OUT, 2, 1, 32, 32)


@fault(
    "One loop state serves both paths.",
    "两条通路共用一份循环状态。",
    moved(OUT, LOOP_IN, pad_copy(OUT)),
)
class PathsShareLoop(SideEffect, op=("SetLoopModePara", "ResetLoopModePara")):
    def after(self, step: Step) -> None:
        self.loops = dict.fromkeys(self.loops, self.loops[step["type"]])


@fault(
    "An inbound Set overwrites the outbound strides.",
    "搬入方向的 Set 覆盖了搬出方向的步长。",
    moved(OUT, LOOP_OUT, loop(IN, 2, 1, 64, 64), pad_copy(OUT)),
)
class PathsShareStrides(SideEffect, op="SetLoopModePara"):
    def after(self, step: Step) -> None:
        self.loops[OUT] = Loop(*self.loops[OUT][:2], *self.loops[step["type"]][2:])


@fault(
    "Loop mode ends by itself after one copy.",
    "loop mode 在一次搬运后自动关闭。",
    moved(OUT, LOOP_OUT, pad_copy(OUT), pad_copy(OUT, dst=128)),
)
class LoopLastsOneCopy(SideEffect, op=COPIES):
    def after(self, step: Step) -> None:
        self.loops[step["type"]] = OFF


@fault(
    "An outbound copy ends inbound loop mode.",
    "一次搬出使搬入方向的 loop mode 失效。",
    moved(IN, LOOP_IN, pad_copy(OUT, dst=512), pad_copy(IN)),
)
class OtherPathCopyEndsLoop(SideEffect, op=COPIES, path=OUT, ends_loops=(IN,)): ...


@fault(
    "The outer counter is not reloaded for a second copy.",
    "第二次搬运时未重新装载外层循环计数器。",
    moved(IN, loop(IN, 1, 2, 0, 0, 32, 32), pad_copy(IN), pad_copy(IN, dst=128)),
)
class OuterCounterNotReloaded(SideEffect, op=COPIES):
    def after(self, step: Step) -> None:
        used = self.loops[step["type"]]
        self.loops[step["type"]] = used._replace(size2=min(used.size2, 1))


@fault(
    "Reset does nothing on the outbound path.",
    "Reset 对搬出通路不起作用。",
    moved(OUT, LOOP_OUT, reset_loop(OUT), pad_copy(OUT)),
)
class OutboundResetIgnored(Faulty):
    def reset_loop_mode_para(self, step: Step) -> Reply:
        return {} if step["type"] == OUT else super().reset_loop_mode_para(step)


@fault(
    "Reset ends loop mode on both paths.",
    "Reset 同时复位了两条通路。",
    moved(IN, LOOP_IN, reset_loop(OUT), pad_copy(IN)),
)
class LoopResetTakesBothPaths(SideEffect, op="ResetLoopModePara", ends_loops=(IN, OUT)): ...


@fault(
    "Reset writes sizes of 0, so later copies move nothing.",
    "Reset 把循环次数写为 0，之后的搬运不再搬数据。",
    moved(IN, LOOP_IN, reset_loop(IN), pad_copy(IN)),
)
class LoopResetWritesZeros(SideEffect, op="ResetLoopModePara"):
    def after(self, step: Step) -> None:
        self.loops[step["type"]] = Loop(0, 0)


@fault(
    "Reset leaves the outer size.",
    "Reset 未复位外层循环次数。",
    moved(IN, loop(IN, 1, 2, 0, 0, 32, 32), reset_loop(IN), pad_copy(IN)),
)
class LoopResetLeavesOuterSize(SideEffect, op="ResetLoopModePara"):
    def after(self, step: Step) -> None:
        self.loops[step["type"]] = self.loops_before[step["type"]]._replace(size1=1)


@fault(
    "A stride of 0 leaves the stride of an earlier Set.",
    "步长为 0 时沿用了之前 Set 的步长。",
    moved(IN, LOOP_IN, reset_loop(IN), loop(IN, 2, 1, 0, 32), pad_copy(IN)),
)
class ZeroStrideKeepsOld(SideEffect, op="SetLoopModePara"):
    def after(self, step: Step) -> None:
        path = step["type"]
        old, new = self.loops_before[path], self.loops[path]
        self.loops[path] = new._replace(src1=new.src1 or old.src1, src2=new.src2 or old.src2)


@fault(
    "A second Set is accepted and has no effect.",
    "第二次 Set 被接受却不生效。",
    moved(IN, LOOP_IN, loop(IN, 3, 1, 32, 32), pad_copy(IN)),
)
class SecondSetIgnored(SideEffect, op="SetLoopModePara"):
    def after(self, step: Step) -> None:
        self.loops |= {path: loop for path, loop in self.loops_before.items() if loop.on}


@fault(
    "InitSocState leaves outbound loop mode on.",
    "InitSocState 未关闭搬出方向的 loop mode。",
    moved(OUT, LOOP_OUT, call("InitSocState"), pad_copy(OUT)),
)
class InitKeepsOutboundLoop(SideEffect, op="InitSocState"):
    def after(self, step: Step) -> None:
        self.loops[OUT] = self.loops_before[OUT]


@fault(
    "Loop mode left on by one run is still on in the next.",
    "上一次运行未复位的 loop mode 在下一次运行中仍然生效。",
    moved(OUT, pad_copy(OUT)),
    before=LOOP_OUT,
)
class LoopSurvivesPowerOn(Faulty):
    def power_on(self) -> None:
        old = getattr(self, "loops", {})
        super().power_on()
        self.loops |= old


@fault(
    "SetPadValue ends inbound loop mode.",
    "SetPadValue 使搬入方向的 loop mode 失效。",
    moved(IN, LOOP_IN, call("SetPadValue", dtype="int8_t", paddingValue=1), pad_copy(IN)),
)
class PadValueEndsLoop(SideEffect, op="SetPadValue", ends_loops=(IN,)): ...


@fault(
    "SetCtrlSpr ends outbound loop mode.",
    "SetCtrlSpr 使搬出方向的 loop mode 失效。",
    moved(OUT, LOOP_OUT, bits(b60=0), pad_copy(OUT)),
)
class CtrlWriteEndsLoop(SideEffect, op="SetCtrlSpr", ends_loops=(OUT,)): ...


@fault(
    "Outbound loop mode also repeats copies from L0C and L1.",
    "搬出方向的 loop mode 也作用于 L0C 和 L1 的搬出。",
    moved(OUT, LOOP_OUT, copy_out("L0C", "float", 1.0)),
)
class CopyOutObeysLoop(SideEffect, op="CopyOut"):
    def after(self, step: Step) -> None:
        if self.loops[OUT].size1 > 1:
            self.copy_out(step | {"dst": step["dst"] + self.loops[OUT].dst1})
