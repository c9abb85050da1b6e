"""Faults in what SetLoopModePara and ResetLoopModePara accept."""

from ascert.devices.simple.copies import UB_SIZE
from ascert.devices.simple.core import Refused, Reply, Step
from ascert.devices.simple.loops import DST_STRIDES, SIZES, SRC_STRIDES

from .kinds import Faulty, Misread, WrongCheck
from .registry import fault
from .steps import IN, OUT, loop, reset_loop


@fault("A loop1Size of 2^21 is accepted.", "接受 loop1Size 为 2^21。", loop(IN, 2**21))
class LoopSizeLimitInclusive(WrongCheck, params=("loop1Size",), stop=2**21 + 1): ...


@fault(
    "The largest outbound loop2Size is refused.",
    "搬出方向 loop2Size 的最大合法值被拒绝。",
    loop(OUT, 1, 2**21 - 1),
)
class LoopSizeLimitOneShort(WrongCheck, path=OUT, params=("loop2Size",), stop=2**21 - 1): ...


@fault("A loop size of 0 is refused.", "循环次数为 0 时被拒绝。", loop(IN, 0))
class LoopSizeZeroRefused(WrongCheck, params=SIZES, low=1): ...


@fault(
    "Sizes are compared as int32, so 2^31 and up pass.",
    "循环次数按 int32 比较，2^31 及以上的值被接受。",
    loop(IN, 2**31),
)
class LoopSizeCheckedSigned(Faulty):
    def check_loop(self, step: Step) -> None:
        super().check_loop(step | {name: 0 for name in SIZES if step[name] >= 2**31})


@fault(
    "The size limit is applied to the product of both sizes.",
    "循环次数的上限被用于两层次数的乘积。",
    loop(OUT, 2048, 1024),
)
class LoopSizeProductLimited(Faulty):
    def check_loop(self, step: Step) -> None:
        super().check_loop(step)
        if step["loop1Size"] * step["loop2Size"] >= 2**21:
            raise Refused("range", "loop2Size", "too many iterations")


@fault(
    "Inbound GM strides stop at 2^39.", "搬入方向 GM 侧步长的上限只有 2^39。", loop(IN, s1=2**39)
)
class GmStrideLimitHalved(WrongCheck, path=IN, params=SRC_STRIDES, stop=2**39): ...


@fault(
    "An outbound loop2DstStride of 2^40 is accepted.",
    "搬出方向接受 loop2DstStride 为 2^40。",
    loop(OUT, d2=2**40),
)
class GmStrideLimitInclusive(WrongCheck, path=OUT, params=("loop2DstStride",), stop=2**40 + 1): ...


@fault(
    "Strides are compared as int64, so 2^63 and up pass.",
    "步长按 int64 比较，2^63 及以上的值被接受。",
    loop(IN, s1=2**63),
)
class StrideCheckedSigned(Faulty):
    def check_loop(self, step: Step) -> None:
        names = SRC_STRIDES + DST_STRIDES
        super().check_loop(step | {name: step[name] % 32 for name in names if step[name] >= 2**63})


@fault(
    "An outbound loop1SrcStride of 2^21 is accepted.",
    "搬出方向接受 loop1SrcStride 为 2^21。",
    loop(OUT, s1=2**21),
)
class UbStrideLimitInclusive(WrongCheck, path=OUT, params=("loop1SrcStride",), stop=2**21 + 1): ...


@fault(
    "Inbound UB strides are limited to the size of UB.",
    "搬入方向 UB 侧步长被限制在 UB 容量以内。",
    loop(IN, d1=2**20),
)
class UbStrideLimitedToUb(WrongCheck, path=IN, params=DST_STRIDES, stop=UB_SIZE): ...


@fault(
    "UB strides are cut to 32 bits before the check.",
    "UB 侧步长在检查前被截断为 32 位。",
    loop(IN, d2=2**32 + 32),
)
class UbStrideCheckedIn32Bits(Misread, op="SetLoopModePara"):
    def sees(self, step: Step) -> Step:
        names = DST_STRIDES if step["type"] == IN else SRC_STRIDES
        return {name: step[name] % 2**32 for name in names}


@fault(
    "Outbound strides are checked against the inbound rules.",
    "搬出方向的步长按搬入方向的规则检查。",
    loop(OUT, d1=2**21),
)
class OutboundCheckedAsInbound(Faulty):
    def check_loop(self, step: Step) -> None:
        super().check_loop(step | {"type": IN})


@fault(
    "Inbound UB strides need only be multiples of 16.",
    "搬入方向 UB 侧步长只要求 16 字节对齐。",
    loop(IN, d1=16),
)
class UbStrideAlignedTo16(WrongCheck, path=IN, params=DST_STRIDES, unit=16): ...


@fault(
    "The alignment of an outbound loop2SrcStride is not checked.",
    "未检查搬出方向 loop2SrcStride 的对齐。",
    loop(OUT, s2=33),
)
class OuterUbStrideUnaligned(WrongCheck, path=OUT, params=("loop2SrcStride",), unit=1): ...


@fault(
    "GM strides must be multiples of 32 too.",
    "GM 侧步长也被要求 32 字节对齐。",
    loop(IN, 2, s1=80, d1=128),
)
class GmStrideMustBeAligned(Faulty):
    def check_loop(self, step: Step) -> None:
        super().check_loop(step)
        for name in SRC_STRIDES + DST_STRIDES:
            self.check_multiple(step, name, 32)


@fault(
    "Outer strides are not checked when loop2Size is 1.",
    "loop2Size 为 1 时不检查外层步长。",
    loop(IN, 2, 1, d1=32, d2=2**21),
)
class UnusedStrideUnchecked(
    Misread,
    op="SetLoopModePara",
    where={"loop2Size": 1},
    instead={"loop2SrcStride": 0, "loop2DstStride": 0},
): ...


@fault(
    "Set takes any non-zero type for OUT_TO_UB.",
    "Set 把任何非零的 type 都当作 OUT_TO_UB。",
    loop(3),
)
class LoopSetAcceptsBadType(Misread, op="SetLoopModePara"):
    def sees(self, step: Step) -> Step:
        return {} if step["type"] == OUT else {"type": IN}


@fault("Reset silently ignores a bad type.", "Reset 静默忽略非法的 type。", reset_loop(255))
class LoopResetAcceptsBadType(Faulty):
    def reset_loop_mode_para(self, step: Step) -> Reply:
        return super().reset_loop_mode_para(step) if step["type"] in (IN, OUT) else {}
