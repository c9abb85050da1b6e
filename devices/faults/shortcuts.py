"""Checks that cut a corner, and work that is skipped because it only looks redundant."""

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import INTEGERS, STORAGE, Array
from ascert.devices.simple.layouts import BlockLayout, align32
from ascert.devices.simple.loops import DST_STRIDES, LOOP_PARAMS, SRC_STRIDES, Loop

from .kinds import Faulty, WrongCast
from .mechanisms import REGISTER, InFlight, WrongArithmetic, fill, lanes, read, repeated
from .registry import fault
from .steps import IN, INF, OUT, call, cast, copy, get_ctrl, loop, pad_copy, stored


@fault(
    "The UB bounds check multiplies a loop size by its stride in 32 bits.",
    "UB 越界检查用 32 位计算循环次数与步长的乘积。",
    loop(OUT, 4097, 1, 2**20, 32),
    pad_copy(OUT),
)
class BoundsProductWraps(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        size1, size2, *strides = loop
        steps = (size1 - 1, size2 - 1) * 2
        spans = [n * stride % 2**32 for n, stride in zip(steps, strides, strict=True)]
        super().check_bounds(step, layout, Loop(2, 2, *spans))


@fault(
    "When the loops interleave in UB, the bounds check takes the inner one for the whole extent.",
    "两层循环在 UB 中交织时，越界检查只按内层循环的跨度计算。",
    loop(IN, 2, 3, 32, 2**17, 64, 64),
    pad_copy(IN, dst=2**17 - 64),
)
class BoundsAssumeNestedLoops(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        inner, outer = (loop.dst1, loop.dst2) if step["type"] == IN else (loop.src1, loop.src2)
        interleaved = loop.size1 > 1 and outer * loop.size2 <= inner
        super().check_bounds(step, layout, loop._replace(size2=1) if interleaved else loop)


@fault(
    "The bounds check of a looped outbound Compact copy rounds each block up to 32 bytes.",
    "loop mode 下 Compact 模式搬出的越界检查把每个数据块向上对齐到 32 字节。",
    [fill("UB", 245760, 2048, 1), loop(OUT, 2, 1, 1024, 1024)],
    pad_copy(OUT, mode="Compact", src=245760, blockCount=1000, blockLen=1),
)
class CompactBoundsUseNormalPitch(Faulty, path=OUT, where={"mode": "Compact"}):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        if self.applies(step) and loop.on:
            layout = layout._replace(ub_pitch=align32(layout.length))
        super().check_bounds(step, layout, loop)


@fault(
    "Settings that the last Set accepted are not checked again, even for the other path.",
    "上一次 Set 已接受的参数不再检查，即使换了搬运通路。",
    loop(IN, 2, 1, 40, 64),
    loop(OUT, 2, 1, 40, 64),
)
class CheckMemoOmitsPath(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.accepted: list[int] = []

    def check_loop(self, step: Step) -> None:
        if (settings := [step[name] for name in LOOP_PARAMS]) != self.accepted:
            super().check_loop(step)
            self.accepted = settings


@fault(
    "The alignment of the two UB loop strides is checked on their sum.",
    "两个 UB 侧循环步长的对齐检查作用在二者之和上。",
    loop(IN, 2, 2, 32, 40, 64, 120),
)
class AlignmentCheckedOnSum(Faulty, op="SetLoopModePara"):
    def check_multiple(self, step: Step, param: str, unit: int) -> None:
        pair = SRC_STRIDES if param in SRC_STRIDES else DST_STRIDES
        if not self.applies(step) or sum(step[name] for name in pair) % unit:
            super().check_multiple(step, param, unit)


@fault(
    "A refusal straight after another of the same op and kind names the earlier parameter.",
    "同一接口连续两次因同类错误被拒绝时，第二次仍报告第一次的参数名。",
    loop(IN, 2**23),
    loop(IN, s1=2**40),
)
class ErrorRecordKeepsParam(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.record: dict[tuple[str, str], Reply] = {}

    def answer(self, step: Step) -> Reply:
        reply = super().answer(step)
        key = step["op"], reply.get("error", {}).get("kind")
        self.record = {key: self.record.get(key, reply)} if "error" in reply else {}
        return self.record.get(key, reply)


@fault(
    "The padding check holds the bytes of rightPadding in 8 bits.",
    "填充范围检查只用 8 位保存 rightPadding 的字节数。",
    pad_copy(IN, dtype="float", isPad=True, rightPadding=65),
)
class PaddingBytesCheckedIn8Bits(Faulty):
    def check_range(self, step: Step, param: str, low: int, stop: int) -> None:
        if param != "rightPadding" or step[param] * STORAGE[step["dtype"]].itemsize % 256 > 32:
            super().check_range(step, param, low, stop)


@fault(
    "A repeated GetCtrlSpr is answered from a memo that SetAtomicType does not clear.",
    "重复的 GetCtrlSpr 直接返回缓存的结果，而 SetAtomicType 不会清除该缓存。",
    [get_ctrl(6, 8), call("SetAtomicType", dtype="half"), get_ctrl(6, 8)],
)
class GetMemoMissesSetAtomicType(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.memo: tuple[Step, Reply] | None = None

    def execute(self, step: Step) -> Reply:
        if self.memo and self.memo[0] == step:
            return self.memo[1]
        ctrl, reply = self.ctrl, super().execute(step)
        if step["op"] == "GetCtrlSpr":
            self.memo = step, reply
        elif ctrl != self.ctrl and step["op"] != "SetAtomicType":
            self.memo = None
        return reply


@fault(
    "An atomic block of 128 or more zero bytes is skipped for max and min, as it is for add.",
    "全为 0 且不小于 128 字节的原子数据块，在取最大、最小时也像累加一样被跳过。",
    [fill("GM", 0, 128, 5), fill("UB", 0, 128, 0), call("SetAtomicMin", dtype="int8_t")],
    [copy(OUT, blockLen=4), read("GM", 0, 128)],
)
class ZeroBlockSkippedForMaxMin(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        active, zeros = self.atomic(), bytes(len(blocks[0]))
        if active and active[0] != "Add" and len(zeros) >= 128:
            pairs = zip(targets, blocks, strict=True)
            blocks = [self.gm.read(at, len(new)) if new == zeros else new for at, new in pairs]
        return super().store(targets, blocks)


@fault(
    "A plain float store is dropped when GM compares equal to it, so zeros keep their old sign.",
    "float 的普通搬出在与 GM 原值比较相等时被省略，因此零保留了原来的符号。",
    stored("float", 0.0, -0.0, copy(OUT, dtype="float")),
)
class SilentStoreComparesValues(InFlight, where={"dtype": "float"}):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if self.applies(self.step) and not self.atomic() and len(blocks[0]) % 4 == 0:
            old = b"".join([self.gm.read(addr, len(blocks[0])) for addr in targets])
            if np.array_equal(np.frombuffer(old, "f4"), np.frombuffer(b"".join(blocks), "f4")):
                return {}
        return super().store(targets, blocks)


@fault(
    "Sub of two identical operands of a register or more gives zeros, even for Inf and NaN.",
    "Sub 的两个操作数完全相同且不小于一个寄存器时直接得到 0，Inf 和 NaN 也不例外。",
    lanes("Sub", "float", [1.0, INF], [1.0, INF], 32),
)
class SelfSubtractionIsZero(WrongArithmetic, op="Sub"):
    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        same = left.nbytes >= REGISTER and left.tobytes() == right.tobytes()
        return np.zeros_like(result) if same else result


@fault(
    "A Cast gates off a register that holds only zeros, so each -0 in it becomes +0.",
    "Cast 对全为零的寄存器做门控，其中的 -0 都变成 +0。",
    repeated(cast("float", "half", 0.0, -0.0), 32),
)
class ZeroRegisterGatedOff(WrongCast, source="float"):
    def wrong(self, step: Step, src: Array) -> Array:
        result, whole = self.right(step, src), src.size // 64 * 64
        if step["dstType"] not in INTEGERS:
            result[:whole][(src[:whole] == 0).reshape(-1, 64).all(axis=1).repeat(64)] = 0
        return result
