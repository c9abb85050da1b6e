"""Faults in what DataCopyPad and DataCopy accept."""

from ascert.devices.simple.copies import GM_SIDE, UB_SIZE
from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import OFF, Loop

from .kinds import Faulty, Misread, WrongCheck
from .registry import fault
from .steps import IN, OUT, copy, loop, pad_copy, reset_loop


@fault(
    "DataCopyPad accepts a blockCount of 4096, but not of 4097.",
    "DataCopyPad 接受 blockCount 为 4096，却拒绝 4097。",
    pad_copy(OUT, blockCount=4096),
    pad_copy(OUT, blockCount=4097),
)
class BlockCountLimitInclusive(WrongCheck, op="DataCopyPad", params=("blockCount",), stop=4097): ...


@fault(
    "DataCopy refuses a blockCount of 4095.",
    "DataCopy 拒绝 blockCount 为 4095。",
    copy(IN, blockCount=4095),
)
class BlockCountLimitOneShort(WrongCheck, op="DataCopy", params=("blockCount",), stop=4095): ...


@fault(
    "The outbound GM gap stops at 2^39.",
    "搬出方向 GM 侧间隔的上限只有 2^39。",
    pad_copy(OUT, dstStride=2**39 + 1),
)
class GmGapLimitHalved(
    WrongCheck, op="DataCopyPad", path=OUT, params=("dstStride",), stop=2**39 + 1
): ...


@fault(
    "A negative inbound GM gap is refused.",
    "搬入方向 GM 侧的负间隔被拒绝。",
    pad_copy(IN, blockCount=2, srcStride=-32),
)
class NegativeGapRefused(WrongCheck, op="DataCopyPad", path=IN, params=("srcStride",), low=0): ...


@fault(
    "An inbound GM gap below -blockLen is accepted.",
    "接受小于 -blockLen 的搬入方向 GM 侧间隔。",
    pad_copy(IN, srcStride=-33),
)
class NegativeGapUnbounded(
    WrongCheck, op="DataCopyPad", path=IN, params=("srcStride",), low=-(2**63)
): ...


@fault(
    "Padding is limited to 32 elements, not 32 bytes.",
    "填充长度的上限是 32 个元素而不是 32 字节。",
    pad_copy(IN, dtype="half", rightPadding=17),
)
class PaddingLimitInElements(
    WrongCheck, op="DataCopyPad", params=("leftPadding", "rightPadding"), stop=33
): ...


@fault(
    "A 64-bit paddingValue is checked only when isPad is true.",
    "仅在 isPad 为 true 时才检查 64 位类型的 paddingValue。",
    pad_copy(IN, dtype="int64_t", paddingValue=1),
)
class WidePadValueUnchecked(Misread, op="DataCopyPad"):
    def sees(self, step: Step) -> Step:
        return {} if step.get("isPad") else {"paddingValue": 0}


@fault(
    "An outbound blockLen may split an element.",
    "搬出方向的 blockLen 可以不是元素大小的整数倍。",
    pad_copy(OUT, dtype="half", blockLen=3),
)
class BlockLenSplitsElement(
    WrongCheck, op="DataCopyPad", path=OUT, params=("blockLen",), unit=1
): ...


@fault(
    "Outbound DataCopy does not check its UB start.",
    "搬出方向的 DataCopy 不检查 UB 起始地址的对齐。",
    copy(OUT, src=16),
)
class UbStartUnaligned(WrongCheck, op="DataCopy", path=OUT, params=("src",), unit=1): ...


@fault(
    "After a Reset the GM start must still be aligned.",
    "Reset 之后仍要求 GM 起始地址对齐。",
    loop(IN, 2, 1, 32, 32),
    reset_loop(IN),
    pad_copy(IN, src=1),
)
class GmStartCheckOutlivesLoop(Faulty):
    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        if self.loop_for(step) != OFF:
            self.check_multiple(step, GM_SIDE[step["type"]], 32)
        return super().copy(step, layout)


@fault(
    "The UB bounds check leaves out the outer loop.",
    "UB 越界检查未计入外层循环。",
    loop(IN, 1, 2, d2=UB_SIZE),
    pad_copy(IN),
)
class BoundsIgnoreOuterLoop(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_bounds(step, layout, loop._replace(size2=1))


@fault(
    "The UB bounds check counts a gap after the last block.",
    "UB 越界检查把最后一个数据块之后的间隔也计算在内。",
    pad_copy(IN, dstStride=65535),
)
class BoundsCountTrailingGap(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_bounds(step, layout._replace(tail=layout.ub_pitch - layout.length), loop)


@fault(
    "UB ends at 192 KiB, as on earlier products.",
    "UB 与早期产品一样只有 192 KiB。",
    pad_copy(IN, dst=192 * 1024),
)
class UbTooSmall(Faulty):
    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_bounds(step, layout._replace(tail=layout.tail + 64 * 1024), loop)
