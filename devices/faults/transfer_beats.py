"""Faults in cutting blocks into bursts and beats of 32 bytes, and in joining them again."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.memory import Memory, junk

from .kinds import Faulty
from .mover_sequencing import PadValueRotatesWithSource
from .registry import fault
from .steps import IN, OUT, call, copy, moved, pad_copy

BLANK_GM = call("fill", mem="GM", addr=0, size=2**17, byte=0x55)


class Port(Memory):
    """GM as one copy sees it through a faulty bus."""

    def __init__(self, bus: "WrongBus", gm: Memory) -> None:
        self.bus, self.gm = bus, gm

    def read(self, addr: int, size: int) -> bytes:
        data = self.bus.fetch(self.gm, addr, size)
        self.bus.previous = range(addr, addr + size)
        return data

    def write(self, addr: int, data: bytes) -> None:
        self.bus.emit(self.gm, addr, data)
        self.bus.previous = range(addr, addr + len(data))


class WrongBus(Faulty):
    """Reads or writes the GM blocks of a copy wrongly."""

    previous: range  # The addresses of the block before.

    def fetch(self, gm: Memory, addr: int, size: int) -> bytes:
        return gm.read(addr, size)

    def emit(self, gm: Memory, addr: int, data: bytes) -> None:
        gm.write(addr, data)

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        gm, self.previous = self.gm, range(0)
        if self.applies(step):
            self.gm = Port(self, gm)
        try:
            return super().copy(step, layout)
        finally:
            self.gm = gm


@fault(
    "The partial last beat of a load is not split at a 4 KiB page, and wraps within it.",
    "搬入时不足一拍的尾部数据未在 4 KiB 页边界拆分，地址在页内回绕。",
    moved(IN, pad_copy(IN, src=4056, blockLen=48), src_at=4000),
)
class TailBeatWrapsInPage(WrongBus, path=IN):
    def fetch(self, gm: Memory, addr: int, size: int) -> bytes:
        over = (addr + size) % 4096
        if not 0 < over < size % 32:
            return gm.read(addr, size)
        return gm.read(addr, size - over) + gm.read(addr + size - over - 4096, over)


@fault(
    "Within an outbound block, the GM address carries nothing past bit 31.",
    "搬出时，数据块内部的 GM 地址递增在第 31 位之后不进位。",
    moved(OUT, copy(OUT, dst=2**32 - 32, blockLen=2), dst_at=2**32 - 32),
)
class BeatAddressLosesCarry(WrongBus, path=OUT):
    def emit(self, gm: Memory, addr: int, data: bytes) -> None:
        room = 2**32 - addr % 2**32
        gm.write(addr, data[:room])
        gm.write(addr - addr % 2**32, data[room:])


@fault(
    "A store that touches neither end of its beat gets the tail mask without the head mask.",
    "搬出的数据块位于一拍的中间时，尾部掩码覆盖了头部掩码，其前面的字节被清零。",
    moved(OUT, pad_copy(OUT, dst=4, blockLen=8)),
)
class ShortStoreLosesHeadMask(WrongBus, path=OUT):
    def emit(self, gm: Memory, addr: int, data: bytes) -> None:
        head = addr % 32 if addr % 32 + len(data) < 32 else 0
        gm.write(addr - head, bytes(head) + data)


@fault(
    "Two outbound blocks that fit in one beat are combined, and the gap between them is zeroed.",
    "落在同一拍内的两个搬出数据块被合并写出，二者之间的间隔被清零。",
    moved(OUT, pad_copy(OUT, blockCount=2, blockLen=4, dstStride=4)),
)
class WriteCombinerCoversGap(WrongBus, path=OUT):
    def emit(self, gm: Memory, addr: int, data: bytes) -> None:
        last = self.previous
        if last and last.stop < addr and last.start // 32 == (addr + len(data) - 1) // 32:
            gm.write(last.stop, bytes(addr - last.stop))
        gm.write(addr, data)


@fault(
    "A load of up to 8 KiB goes as one burst of 256 beats, even if misalignment makes it 257.",
    "不超过 8 KiB 的数据块总按一次 256 拍的突发搬入，地址非对齐时多出的一拍丢失。",
    BLANK_GM,
    moved(IN, pad_copy(IN, src=1, blockLen=8192), dst_at=8000),
)
class MisalignedBurstLosesBeat(WrongBus, path=IN):
    def fetch(self, gm: Memory, addr: int, size: int) -> bytes:
        arrives = min(size, 8192 - addr % 32) if size <= 8192 else size
        return gm.read(addr, arrives).ljust(size, b"\0")


@fault(
    "Overlapping source blocks are served from a ring of 512 bytes, however far they step back.",
    "源数据块的重叠部分总是取自 512 字节的环形缓冲，回退更远时读到已被覆盖的数据。",
    BLANK_GM,
    moved(IN, pad_copy(IN, blockCount=2, blockLen=640, srcStride=-608), dst_at=640),
)
class StepBackOutrunsRing(WrongBus, path=IN):
    def fetch(self, gm: Memory, addr: int, size: int) -> bytes:
        lost = max(0, self.previous.stop - addr - 512) if addr in self.previous[1:] else 0
        return gm.read(addr + 512, lost) + gm.read(addr + lost, size - lost)


@fault(
    "paddingValue passes through the byte aligner, so a GM start within an element rotates it.",
    "paddingValue 也经过字节对齐器，GM 起始地址未按元素对齐时其字节被循环移位。",
    moved(IN, pad_copy(IN, dtype="half", src=1, blockLen=8, isPad=True, paddingValue=0x3C00)),
)
class AlignerRotatesFill(PadValueRotatesWithSource): ...


@fault(
    "The first element is latched anew in each burst of 2 KiB, so long blocks get a later one.",
    "每个 2 KiB 的突发都重新锁存首元素，较长的数据块因此用后面的元素填充。",
    BLANK_GM,
    moved(IN, pad_copy(IN, blockLen=2052), dst_at=2048),
)
class FillFromLastBurst(Faulty):
    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        return super().fill_element(step, block[(len(block) - 1) // 2048 * 2048 :])


@fault(
    "A beat has one fill mask, so a block that fits in one beat with left padding lacks the right.",
    "每拍只有一个填充掩码，带左填充且只占一拍的数据块缺少右侧填充。",
    moved(IN, pad_copy(IN, blockLen=8, isPad=True, leftPadding=4, paddingValue=7)),
)
class SingleBeatLacksRightFill(Faulty):
    def padded(self, step: Step, block: bytes, left: int, right: int) -> bytes:
        result = super().padded(step, block, left, right)
        return result[: 32 - right] + junk(right) if left and len(result) == 32 else result


@fault(
    "The offset at which an inbound Compact block is packed wraps at 64 KiB.",
    "Compact 模式搬入时，数据块的拼接偏移在 64 KiB 处回绕。",
    BLANK_GM,
    moved(IN, pad_copy(IN, mode="Compact", blockCount=3, blockLen=2**15), dst_at=2**16),
)
class PackOffsetWraps(Faulty):
    def load(self, step: Step, layout: BlockLayout, starts: list[tuple[int, int]]) -> Reply:
        fit = 0xFFFF // layout.length + 1
        if step.get("mode") == "Compact" and layout.blocks > fit:
            super().load(step, layout._replace(blocks=fit, tail=0), starts)
            skipped, offset = fit * layout.gm_pitch, fit * layout.length % 2**16
            starts = [(src + skipped, dst + offset) for src, dst in starts]
            layout = layout._replace(blocks=layout.blocks - fit)
        return super().load(step, layout, starts)


@fault(
    "One-beat blocks reach UB in pairs, and the second is lost when both go to the same bank.",
    "单拍数据块成对写入 UB，二者发生 bank 冲突时后一个丢失。",
    moved(IN, copy(IN, blockCount=2, dstGap=15), dst_at=512),
)
class BankConflictDropsBlock(Faulty):
    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        if memory is self.ub and len(blocks[0]) == 32:
            for n in range(1, len(targets), 2):
                if (targets[n] - targets[n - 1]) % 512 == 0:  # 16 banks of 32 bytes.
                    blocks[n] = memory.read(targets[n], 32)
        return super().scatter(memory, targets, blocks)
