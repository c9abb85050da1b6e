"""Devices that take a wider limit of the 2026-11 edition, but only by halves."""

from ascert.devices.simple import EDITIONS
from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import TO_L1

from .kinds import Faulty, LosesLoopBits, Misread, SideEffect, TwoReadings, WrongCheck
from .registry import fault
from .steps import IN, OUT, copy, loop, moved, pad_copy, reset_loop


class LaterEdition(Faulty, takes=EDITIONS["2026-11"]): ...


class BareL1Path(LaterEdition):
    """Wrong on `type` 2 as a bare integer, which is sent only to a device that lacks `l1`."""

    def hello(self) -> Reply:
        hello = super().hello()
        return hello | {"extensions": [name for name in hello["extensions"] if name != "l1"]}


@fault(
    "A loop2Size of 2^21 is accepted, but not one of 2^21 + 1.",
    "接受 loop2Size 为 2^21，却拒绝 2^21 + 1。",
    loop(IN, 1, 2**21),
    loop(OUT, 1, 2**21 + 1),
)
class OuterSizeLimitInclusive(WrongCheck, params=("loop2Size",), stop=2**21 + 1): ...


@fault("A loop2Size of 2^22 is accepted.", "接受 loop2Size 为 2^22。", loop(OUT, 1, 2**22))
class WideOuterSizeLimitInclusive(
    WrongCheck, LaterEdition, params=("loop2Size",), stop=2**22 + 1
): ...


@fault(
    "loop1Size has 22 bits, like loop2Size.",
    "loop1Size 也像 loop2Size 一样放宽到 22 位。",
    loop(IN, 2**21),
)
class InnerSizeWidenedToo(WrongCheck, LaterEdition, params=("loop1Size",), stop=2**22): ...


@fault(
    "loop2Size has 22 bits on the inbound path only.",
    "loop2Size 只在搬入通路上放宽到 22 位。",
    loop(IN, 1, 2**21),
    loop(OUT, 1, 2**21),
)
class WideOuterSizeInboundOnly(TwoReadings, takes={"open.loop2-size": "22-bits"}, path=IN): ...


@fault(
    "loop2Size has 22 bits on every path but that to L1.",
    "loop2Size 在 L1 通路以外的通路上才放宽到 22 位。",
    loop(IN, 1, 2**21),
    reset_loop(TO_L1),
    loop(TO_L1, 1, 2**21),
)
class WideOuterSizeSkipsL1(
    WrongCheck, BareL1Path, path=TO_L1, params=("loop2Size",), stop=2**21
): ...


@fault(
    "A loop2Size of 22 bits is accepted, and held in 21.",
    "接受 22 位的 loop2Size，却只保存 21 位。",
    loop(IN, 1, 2**21 + 1, d2=32),
    pad_copy(IN),
)
class WideOuterSizeHas21Bits(LosesLoopBits, LaterEdition, setting="size2", mask=2**21 - 1): ...


@fault(
    "A blockCount above 4095 is accepted, and held in 12 bits.",
    "接受大于 4095 的 blockCount，却只保存 12 位。",
    moved(OUT, pad_copy(OUT, blockCount=4097)),
)
class WideCountHas12Bits(LaterEdition):
    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        return super().copy(step, layout._replace(blocks=layout.blocks % 2**12))


@fault(
    "DataCopy takes a blockCount above 4095, like DataCopyPad.",
    "DataCopy 也像 DataCopyPad 一样接受大于 4095 的 blockCount。",
    copy(IN, blockCount=4096),
)
class DataCopyCountWidenedToo(
    WrongCheck, LaterEdition, op="DataCopy", params=("blockCount",), stop=2**16
): ...


@fault(
    "The wider blockCount stops at 32767, as an int16 does.",
    "放宽后的 blockCount 像 int16 一样只到 32767。",
    [pad_copy(OUT, mode="Compact", blockCount=count, blockLen=1) for count in (4096, 2**15)],
)
class WideCountSigned(
    WrongCheck, LaterEdition, op="DataCopyPad", params=("blockCount",), stop=2**15
): ...


@fault(
    "Only outbound copies take a blockCount above 4095.",
    "只有搬出方向接受大于 4095 的 blockCount。",
    pad_copy(OUT, blockCount=4096),
    pad_copy(IN, blockCount=4096),
)
class WideCountOutboundOnly(TwoReadings, takes={"open.pad-count": "to-65535"}, path=OUT): ...


@fault(
    "A Set on the path to L1 is not checked.",
    "L1 通路的 Set 不做参数检查。",
    loop(TO_L1, d1=16),
)
class L1PathUnchecked(BareL1Path):
    def check_loop(self, step: Step) -> None:
        if step["type"] != TO_L1:
            super().check_loop(step)


@fault(
    "The path to L1 has the limits of the outbound path.",
    "L1 通路按搬出通路的规则检查。",
    loop(TO_L1, d1=2**21),
)
class L1PathCheckedAsOutbound(BareL1Path):
    def check_loop(self, step: Step) -> None:
        super().check_loop(step | {"type": OUT} if step["type"] == TO_L1 else step)


@fault(
    "A Set on the path to L1 sets the inbound loops.",
    "L1 通路的 Set 改写了搬入通路的循环设置。",
    moved(IN, loop(TO_L1, 2, 1, 32, 32), pad_copy(IN)),
)
class L1SetReachesInbound(SideEffect, BareL1Path, op="SetLoopModePara", path=TO_L1):
    def after(self, step: Step) -> None:
        self.loops[IN] = self.loops[TO_L1]


@fault(
    "A Reset on the path to L1 ends outbound loop mode.",
    "L1 通路的 Reset 使搬出方向的 loop mode 失效。",
    moved(OUT, loop(OUT, 2, 1, 32, 32), reset_loop(TO_L1), pad_copy(OUT)),
)
class L1ResetReachesOutbound(
    SideEffect, BareL1Path, op="ResetLoopModePara", path=TO_L1, ends_loops=(OUT,)
): ...


@fault(
    "Set takes the path to L1, and Reset refuses it.",
    "Set 接受 L1 通路，Reset 却拒绝。",
    loop(TO_L1),
    reset_loop(TO_L1),
)
class L1PathOnlyInSet(
    Misread, BareL1Path, op="ResetLoopModePara", path=TO_L1, instead={"type": 255}
): ...


@fault("A type of 3 is taken for the path to L1.", "type 为 3 时被当作 L1 通路。", loop(3))
class FourthPathAccepted(Misread, LaterEdition, path=3, instead={"type": TO_L1}): ...
