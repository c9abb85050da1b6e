"""Checks that miss a combination of fields, and refusals that leave something behind."""

from bisect import bisect_left

from ascert.devices.simple.core import Refused, Reply, Step
from ascert.devices.simple.formats import STORAGE
from ascert.devices.simple.layouts import BlockLayout, align32
from ascert.devices.simple.loops import DST_STRIDES, SRC_STRIDES, Loop

from .kinds import Faulty
from .mechanisms import Starts
from .registry import fault
from .steps import COPIES, IN, OUT, copy, loop, moved, pad_copy


@fault(
    "A refused copy does not give back its queue entry, so after 32 of them no copy is taken.",
    "被拒绝的搬运不归还所占的队列表项，累计 32 次之后所有搬运都被拒绝。",
    moved(IN, [copy(IN, dst=1)] * 32, copy(IN)),
)
class RefusalsLeakQueueEntries(Faulty, op=COPIES):
    def power_on(self) -> None:
        super().power_on()
        self.free = 32

    def execute(self, step: Step) -> Reply:
        if not self.applies(step):
            return super().execute(step)
        if not self.free:
            raise Refused("state", None, "the copy queue is full")
        self.free -= 1
        reply = super().execute(step)
        self.free += 1
        return reply


@fault(
    "A Set is noted as the last one before it is checked, so a refused Set passes when repeated.",
    "Set 在校验之前就被记为上一次的设置，被拒绝的 Set 原样重发时被当作重复写入而接受。",
    [loop(IN, 2, 1, 32, 48)] * 2,
)
class RepeatedBadSetAccepted(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.last: Step = {}

    def execute(self, step: Step) -> Reply:
        if step["op"] in ("ResetLoopModePara", "InitSocState"):
            self.last = {}
        return super().execute(step)

    def set_loop_mode_para(self, step: Step) -> Reply:
        last, self.last = self.last, step
        return {} if step == last else super().set_loop_mode_para(step)


@fault(
    "The bounds check leaves the outer counter where it failed, and the next copy starts there.",
    "越界检查失败后外层循环计数器停在出错的位置，下一次搬运从该处开始。",
    moved(IN, loop(IN, 1, 2, 0, 0, 32, 64), copy(IN, dst=2**18 - 32), copy(IN)),
)
class RefusedCopyLeavesOuterCounter(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.stopped: dict[str, tuple[Loop, int]] = {}

    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        check = super().check_bounds

        def leaves_ub(outer: int) -> bool:
            try:
                check(step, layout, loop._replace(size2=outer + 1))
            except Refused:
                return True
            return False

        if leaves_ub(loop.size2 - 1):
            self.stopped[step["type"]] = loop, bisect_left(range(loop.size2), True, key=leaves_ub)
        check(step, layout, loop)

    def iterations(self, step: Step, loop: Loop) -> Starts:
        held, outer = self.stopped.pop(step["type"], (loop, 0))
        # A Set or Reset makes a new `Loop`, and reloads the counters.
        return super().iterations(step, loop)[outer * loop.size1 if held is loop else 0 :]


@fault(
    "The UB bounds check counts left and right padding for the last block only.",
    "UB 越界检查只计入最后一个数据块的左右填充。",
    pad_copy(IN, dst=2**18 - 96, blockCount=2, isPad=True, leftPadding=32),
)
class BoundsCountPaddingOnce(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        if layout.left or layout.right:
            layout = layout._replace(ub_pitch=align32(layout.length) + 32 * step["dstStride"])
        super().check_bounds(step, layout, loop)


@fault(
    "The lower limit of the inbound GM gap is checked in elements, rounded toward zero.",
    "搬入的 GM 间隔按元素个数向零取整后才检查下限，略小于 -blockLen 的值被接受。",
    pad_copy(IN, dtype="int32_t", src=64, blockCount=2, srcStride=-35),
)
class GapLimitCheckedInElements(Faulty, op="DataCopyPad", path=IN):
    def check_range(self, step: Step, param: str, low: int, stop: int) -> None:
        if param == "srcStride" and self.applies(step):
            low -= STORAGE[step["dtype"]].itemsize - 1
        super().check_range(step, param, low, stop)


@fault(
    "In Compact mode only the total of all blocks is checked to be whole elements.",
    "Compact 模式下只检查所有数据块的总长度是否为元素大小的整数倍。",
    pad_copy(OUT, mode="Compact", dtype="int32_t", blockCount=2, blockLen=6),
)
class CompactChecksTotalLength(Faulty, where={"mode": "Compact"}):
    def check_multiple(self, step: Step, param: str, unit: int) -> None:
        if param == "blockLen" and self.applies(step):
            step = step | {param: step[param] * step["blockCount"]}
        super().check_multiple(step, param, unit)


@fault(
    "A Set with two errors reports the parameter of the first under the kind of the second.",
    "Set 同时有两处错误时，报告的参数来自第一处，错误类别却来自第二处。",
    loop(IN, 2**21, 1, 32, 48),
)
class ErrorMixesTwoViolations(Faulty):
    def check_loop(self, step: Step) -> None:
        try:
            super().check_loop(step)
        except Refused as refusal:
            strides = SRC_STRIDES if step["type"] == OUT else DST_STRIDES
            if any(step[name] % 32 for name in strides):
                refusal.error["kind"] = "alignment"
            raise
