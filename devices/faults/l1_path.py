"""Faults in the copies and loop registers of the `l1` extension."""

from ascert.devices.simple.copies import UB_SIZE
from ascert.devices.simple.core import Refused, Reply, Step
from ascert.devices.simple.formats import STORAGE
from ascert.devices.simple.l1 import L1_SIZE
from ascert.devices.simple.layouts import BlockLayout, gather, write_blocks
from ascert.devices.simple.loops import OFF, Loop

from .kinds import Faulty, LosesLoopBits, Misread, SideEffect, Stateful, WrongCheck, WrongLoop
from .mechanisms import Starts, fill
from .registry import fault
from .steps import COPIES, IN, L1, OUT, call, copy, loop, looped, moved, pad_copy, reset_loop

TWICE = loop(L1, 2, 1, 32, 32)


@fault(
    "The loops to L1 govern DataCopyPad, but not DataCopy.",
    "L1 通路的循环只作用于 DataCopyPad，不作用于 DataCopy。",
    moved(L1, TWICE, copy(L1)),
)
class L1LoopSkipsDataCopy(WrongLoop, extension="l1", op="DataCopy"):
    def uses(self, loop: Loop, step: Step) -> Loop:
        return OFF


@fault(
    "With its own loop mode off, a copy to L1 follows the loops of the path to UB.",
    "L1 通路未开启 loop mode 时，搬入 L1 沿用搬入 UB 的循环设置。",
    moved(L1, loop(IN, 2, 1, 32, 32), copy(L1)),
)
class InboundLoopReachesL1(WrongLoop, extension="l1"):
    def uses(self, loop: Loop, step: Step) -> Loop:
        return loop if loop.on else self.loops[IN]


@fault(
    "The path to L1 keeps the older limit of 2^21 on loop2Size.",
    "L1 通路的 loop2Size 仍沿用旧版的 2^21 上限。",
    loop(L1, 1, 2**21),
)
class L1OuterSizeKeepsOldLimit(WrongCheck, extension="l1", params=("loop2Size",), stop=2**21): ...


@fault(
    "Copies to L1 are checked against the size of UB.",
    "搬入 L1 的越界检查用的是 UB 的容量。",
    copy(L1, dst=UB_SIZE),
)
class L1BoundedAsUb(Faulty, extension="l1"):
    def check_l1_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        self.check_bounds(step | {"type": IN}, layout, loop)


@fault(
    "DataCopy to L1 wants its source aligned to the element, as DataCopy to UB does.",
    "DataCopy 搬入 L1 时像搬入 UB 一样要求源地址按元素对齐。",
    copy(L1, dtype="half", src=1),
)
class L1DataCopyWantsAlignedSource(Faulty, extension="l1", op="DataCopy"):
    def copy_to_l1(self, step: Step) -> Reply:
        if self.applies(step):
            self.check_multiple(step, "src", STORAGE[step["dtype"]].itemsize)
        return super().copy_to_l1(step)


@fault(
    "Atomics act on copies to L1 of their type.",
    "数据类型相同时，原子操作也作用于搬入 L1 的搬运。",
    moved(L1, call("SetAtomicMin", dtype="int8_t"), copy(L1)),
)
class L1CopyIsAtomic(Faulty, extension="l1"):
    def load_l1(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        targets, blocks = gather(self.gm, step, layout, starts, self.l1_padded)
        if (atomic := self.atomic()) and atomic[1] == step["dtype"]:
            blocks = [
                self.combine(*atomic, self.l1.read(addr, len(block)), block)
                for addr, block in zip(targets, blocks, strict=True)
            ]
        return write_blocks(self.l1, targets, blocks)


@fault(
    "The path to L1 lacks Compact mode, and pads each block.",
    "L1 通路没有实现 Compact 模式，每个数据块都被填充对齐。",
    moved(L1, pad_copy(L1, mode="Compact", blockCount=2, blockLen=48, isPad=True)),
)
class L1CompactPadsEachBlock(
    Misread, extension="l1", where={"mode": "Compact"}, instead={"mode": "Normal"}
): ...


@fault(
    "Loop mode on the path to L1 lasts for one copy.",
    "L1 通路的 loop mode 只对一次搬运有效。",
    moved(L1, TWICE, copy(L1), copy(L1, dst=128)),
)
class L1LoopEndsAfterCopy(SideEffect, extension="l1", op=COPIES):
    def after(self, step: Step) -> None:
        self.l1_loop = OFF


@fault(
    "The outer stride in L1 is held in the 18 bits that suffice for UB.",
    "L1 侧的外层步长按 UB 的位宽只保存 18 位。",
    looped(L1, 1, 2, 0, 0, 32, 2**18 + 32, dst_at=2**18),
)
class L1OuterStrideHas18Bits(LosesLoopBits, extension="l1", setting="dst2", mask=2**18 - 1): ...


@fault(
    "The loops to L1 step the low 32 bits of the source, with no carry into the rest.",
    "L1 通路的循环只累加源地址的低 32 位，不向高位进位。",
    moved(L1, loop(L1, 2, 1, 128, 32), copy(L1, src=2**32 - 128), src_at=2**32 - 128),
)
class L1SourceLosesCarry(Faulty, extension="l1"):
    def load_l1(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        high = step["src"] >> 32 << 32
        return super().load_l1(step, layout, [(high | src % 2**32, dst) for src, dst in starts])


@fault(
    "The bounds check of L1 leaves out the right padding of the last block.",
    "L1 的越界检查没有计入最后一个数据块的右填充。",
    pad_copy(L1, dst=L1_SIZE - 32, isPad=True, rightPadding=1),
)
class L1BoundsOmitRightPadding(Faulty, extension="l1"):
    def check_l1_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        super().check_l1_bounds(step, layout._replace(right=0), loop)


@fault(
    "The fill register of L1 has 16 bits, so a 32-bit paddingValue repeats its low half.",
    "L1 的填充寄存器只有 16 位，32 位的 paddingValue 被低 16 位重复填充。",
    moved(L1, pad_copy(L1, dtype="float", blockLen=4, isPad=True, paddingValue=0x3F800000)),
)
class L1FillHas16Bits(Faulty, extension="l1"):
    def l1_padded(self, step: Step, block: bytes, left: int, right: int) -> bytes:
        value = step["paddingValue"] % 2**16 * 0x10001
        return super().l1_padded(step | {"paddingValue": value}, block, left, right)


@fault(
    "To L1, an inner loop that continues the blocks in GM is merged with them, whatever its "
    "stride in L1.",
    "搬入 L1 时，只要内层循环在 GM 侧紧接多个数据块就与之合并，没有检查 L1 侧的步长。",
    moved(L1, loop(L1, 2, 1, 64, 128), copy(L1, blockCount=2)),
)
class L1InnerLoopMergedBySource(WrongLoop, extension="l1"):
    def uses(self, loop: Loop, step: Step) -> Loop:
        blocks, _, gm_pitch, l1_pitch, *_ = self.l1_layout(step)
        merges = blocks > 1 and loop.src1 == blocks * gm_pitch and step.get("mode") != "Compact"
        return loop._replace(dst1=blocks * l1_pitch) if merges else loop


@fault(
    "A Set on the path to L1 that is refused for a stride has already written the sizes.",
    "L1 通路的 Set 因步长非法被拒绝时，循环次数已经写入。",
    moved(L1, TWICE, reset_loop(L1), loop(L1, 3, 1, 32, 48), copy(L1)),
)
class L1RefusedSetWritesSizes(Faulty, extension="l1"):
    def set_l1_loop(self, step: Step) -> Reply:
        try:
            return super().set_l1_loop(step)
        except Refused as refusal:
            if refusal.error.get("param", "").endswith("Stride"):
                sizes = {"size1": step["loop1Size"], "size2": step["loop2Size"]}
                self.l1_loop = self.l1_loop._replace(**sizes)
            raise


@fault(
    "The Reset that ends the last loop on the two paths of UB also ends loop mode to L1.",
    "UB 两条通路中最后一个开启的 loop mode 被 Reset 时，L1 通路的 loop mode 也随之失效。",
    moved(L1, TWICE, loop(OUT, 2, 1, 32, 32), reset_loop(OUT), copy(L1)),
)
class LastUbResetEndsL1Loop(Faulty, extension="l1"):
    def reset_loop_mode_para(self, step: Step) -> Reply:
        was_on = self.loops[IN].on or self.loops[OUT].on
        reply = super().reset_loop_mode_para(step)
        if was_on and not (self.loops[IN].on or self.loops[OUT].on):
            self.l1_loop = OFF
        return reply


@fault(
    "A copy to L1 that repeats the last is skipped, though a copy from UB has changed its source.",
    "与上一次相同的 L1 搬运被省略，即使其源数据已被 UB 搬出改写。",
    moved(L1, copy(L1), fill("UB", 0, 32, 7), copy(OUT), copy(L1)),
)
class ResidentL1TileMissesStore(Stateful, extension="l1", op=COPIES):
    def after(self, step: Step) -> None:
        if self.applies(step):
            self.held = step
        elif step["op"] != "read" and step.get("type") != OUT and step.get("mem") != "UB":
            self.held = None

    def load_l1(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        return {} if step == self.held else super().load_l1(step, layout, starts)
