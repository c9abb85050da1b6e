"""Faults in refusals: the wrong kind or parameter, and refused calls that change something."""

from contextlib import suppress
from typing import ClassVar

from ascert.devices.simple.copies import UB_SIZE
from ascert.devices.simple.core import Refused, Reply, Step
from ascert.devices.simple.loops import OFF, Loop
from ascert.devices.simple.memory import Memory

from .kinds import Faulty
from .registry import fault
from .steps import (
    IN,
    OUT,
    bits,
    call,
    copy,
    get_ctrl,
    loop,
    moved,
    pad_copy,
    reset_ctrl,
    reset_loop,
    set_ctrl,
)


class WrongRefusal(Faulty):
    """Refuses the right calls of one op, and then alters the error or its own state."""

    instead: ClassVar[dict[str, str]]  # A right kind or parameter, and what it says in its place.

    def refused(self, step: Step, error: dict[str, str]) -> None:
        error |= {key: self.instead.get(text, text) for key, text in error.items()}

    def answer(self, step: Step) -> Reply:
        reply = super().answer(step)
        if "error" in reply and self.applies(step):
            self.refused(step, reply["error"])
        return reply


@fault(
    "An unaligned stride is called out of range.", "步长未对齐被报告为超出范围。", loop(IN, d1=33)
)
class AlignmentCalledRange(WrongRefusal, op="SetLoopModePara", instead={"alignment": "range"}): ...


@fault(
    "A bad pair of bits in Reset is called out of range.",
    "Reset 的非法比特位被报告为超出范围。",
    reset_ctrl(49, 49),
)
class BitsCalledRange(WrongRefusal, op="ResetCtrlSpr", instead={"bits": "range"}): ...


@fault("A bad enumerator is called unsupported.", "非法枚举值被报告为不支持。", reset_loop(3))
class EnumCalledUnsupported(
    WrongRefusal, op="ResetLoopModePara", instead={"enum": "unsupported"}
): ...


@fault(
    "A DataCopy that leaves UB is called out of range.",
    "DataCopy 越出 UB 被报告为超出范围。",
    copy(IN, dst=UB_SIZE - 16384, blockLen=1024),
)
class BoundsCalledRange(WrongRefusal, op="DataCopy", instead={"bounds": "range"}): ...


@fault(
    "An error in loop2DstStride names loop1DstStride.",
    "loop2DstStride 出错时报告的是 loop1DstStride。",
    loop(IN, d2=33),
)
class ErrorNamesInnerStride(
    WrongRefusal, op="SetLoopModePara", instead={"loop2DstStride": "loop1DstStride"}
): ...


@fault(
    "An error in rightPadding names leftPadding.",
    "rightPadding 出错时报告的是 leftPadding。",
    pad_copy(IN, rightPadding=33),
)
class ErrorNamesLeftPadding(
    WrongRefusal, op="DataCopyPad", instead={"rightPadding": "leftPadding"}
): ...


@fault(
    "A Set refused for a stride has stored its sizes.",
    "因步长被拒绝的 Set 已写入了循环次数。",
    moved(IN, loop(IN, 0, 1, d1=33), pad_copy(IN)),
)
class RefusedSetStoresSizes(WrongRefusal, op="SetLoopModePara"):
    def refused(self, step: Step, error: dict[str, str]) -> None:
        if "Stride" in error.get("param", ""):
            sizes = step["loop1Size"], step["loop2Size"]
            self.loops[step["type"]] = Loop(*sizes, *self.loops[step["type"]][2:])


@fault(
    "A refused copy ends loop mode.",
    "被拒绝的搬运使 loop mode 失效。",
    moved(IN, loop(IN, 2, 1, 32, 32), pad_copy(IN, dst=1), pad_copy(IN)),
)
class RefusedCopyEndsLoop(WrongRefusal, op="DataCopyPad"):
    def refused(self, step: Step, error: dict[str, str]) -> None:
        self.loops[step["type"]] = OFF


@fault(
    "A copy that leaves UB has moved its first iteration.",
    "越出 UB 的搬运已执行了第一次迭代。",
    moved(IN, loop(IN, 2, d1=UB_SIZE), pad_copy(IN)),
)
class RefusedCopyIsPartlyDone(WrongRefusal, op="DataCopyPad"):
    def refused(self, step: Step, error: dict[str, str]) -> None:
        loops, self.loops = self.loops, dict.fromkeys(self.loops, OFF)
        if error["kind"] == "bounds":
            with suppress(Refused):
                self.execute(step)
        self.loops = loops


@fault(
    "A Set refused for its bits has cleared them.",
    "因比特位被拒绝的 Set 已清除了这些位。",
    set_ctrl(59, 60, 0),
    get_ctrl(60, 60),
)
class RefusedSetClearsBits(WrongRefusal, op="SetCtrlSpr"):
    def refused(self, step: Step, error: dict[str, str]) -> None:
        if error["kind"] == "bits" and 0 <= step["startBit"] <= step["endBit"] < 64:
            self.put(step["startBit"], step["endBit"], 0)


@fault(
    "A refused SetAtomicMax has set the operation.",
    "被拒绝的 SetAtomicMax 已改写了操作类型。",
    call("SetAtomicMax", dtype="uint8_t"),
    get_ctrl(9, 10),
)
class RefusedAtomicSetsOperation(WrongRefusal, op="SetAtomicMax"):
    def refused(self, step: Step, error: dict[str, str]) -> None:
        self.put(9, 10, 1)


@fault(
    "Overlapping destinations are refused.",
    "目的地址重叠的搬运被拒绝。",
    loop(OUT, 2, 1, 32, 0),
    pad_copy(OUT),
)
class OverlapRefused(Faulty):
    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        if super().scatter(Memory(), targets, blocks):
            raise Refused("range", None, "destinations overlap")
        return super().scatter(memory, targets, blocks)


@fault(
    "A Reset with no Set before it is refused.", "之前没有 Set 的 Reset 被拒绝。", reset_loop(IN)
)
class IdleResetRefused(Faulty):
    def reset_loop_mode_para(self, step: Step) -> Reply:
        if self.loops.get(step["type"]) == OFF:
            raise Refused("state", None, "loop mode is off")
        return super().reset_loop_mode_para(step)


class WrongProduct(Faulty):
    """Says that it is another product, and yet runs one op of the 950."""

    claims: str

    def __init__(self) -> None:
        super().__init__(product=self.claims)

    def check_product(self, step: Step) -> None:
        if not self.applies(step):
            super().check_product(step)


@fault(
    "An Atlas A3 accepts SetLoopModePara.",
    "Atlas A3 接受 SetLoopModePara。",
    loop(IN),
    reset_loop(IN),
)
class A3HasLoopMode(WrongProduct, claims="atlas-a3", op="SetLoopModePara"): ...


@fault(
    "An Atlas training product accepts SetCtrlSpr.",
    "Atlas 训练系列产品接受 SetCtrlSpr。",
    bits(b48=1),
    loop(IN),
)
class TrainingProductHasCtrl(WrongProduct, claims="atlas-training", op="SetCtrlSpr"): ...
