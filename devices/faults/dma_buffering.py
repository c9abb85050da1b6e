"""Faults in the queues, page tables and compression between the DMA engine and GM."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import STORAGE
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.memory import PAGE as HOST_PAGE
from ascert.devices.simple.memory import junk

from .block_streams import WrongFetch, back_door, fills_with_first
from .dma_ordering import ADD, MAX, PADDED, PRESET_7, Posted
from .kinds import Faulty
from .mechanisms import InFlight, Starts, fill, ramp, read
from .registry import fault
from .steps import IN, OUT, call, copy, copy_out, encode, loop, moved, pad_copy, stored

PAGE = 4096


@fault(
    "A block whose first page was never written is taken for unwritten to its end.",
    "数据块的首页从未写过时整块都被当作未初始化，后续页中已写入的数据没有读出。",
    [ramp("GM", PAGE, 32), copy(IN, src=PAGE - 32, blockLen=2), read("UB", 32, 32)],
)
class AbsentFirstPageHidesBlock(WrongFetch):
    def fetch(self, sources: list[int]) -> list[bytes]:
        pairs = zip(sources, super().fetch(sources), strict=True)
        return [b if addr // HOST_PAGE in self.gm.pages else junk(len(b)) for addr, b in pairs]


@fault(
    "A filled GM page is held as one byte, and a block that runs into it allocates it as zeros.",
    "整页填充的 GM 页只记录一个字节，数据块从前一页写入该页时按全零分配，原内容丢失。",
    [fill("GM", PAGE, PAGE, 7), ramp("UB", 0, 64), copy(OUT, dst=PAGE - 32, blockLen=2)],
    read("GM", PAGE, 64),
)
class ConstantPageExpandedAsZeros(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.constant: set[int] = set()

    def execute(self, step: Step) -> Reply:
        if back_door(step, "GM"):
            start = step["addr"]
            end = start + step.get("size", len(step.get("data", "")) // 2)
            self.constant -= {*range(start & -PAGE, end, PAGE)}
            if step["op"] == "fill":
                self.constant |= {*range(start + -start % PAGE, end - PAGE + 1, PAGE)}
        return super().execute(step)

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        for addr in targets:
            pages = range(addr & -PAGE, addr + len(blocks[0]), PAGE)
            for page in self.constant.intersection(pages[1:]):
                self.gm.write(page, bytes(PAGE))
            self.constant.difference_update(pages)
        return super().store(targets, blocks)


@fault(
    "A queued store is forwarded to a load of its length if their offsets in the GM page match.",
    "写队列向搬入转发数据时只比较长度和 4 KiB 页内偏移，不同的页也会命中。",
    [ramp("UB", 0, 32), fill("GM", PAGE, 32, 7), copy(OUT), copy(IN, src=PAGE), read("UB", 0, 32)],
)
class ForwardingMatchesPageOffset(Posted):
    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        reply = super().load(step, layout, starts)
        if len(self.queued) == len(starts) == layout.blocks == 1 and not self.atomic():
            addr, _, data = self.queued[0]
            if (addr - step["src"]) % PAGE == 0 and len(data) == layout.length:
                self.ub.write(step["dst"] + layout.left, data)
        return reply


@fault(
    "A queued store is dropped as dead when the next has the same two ends, whatever its gaps.",
    "下一次搬出的首尾地址与队列中的搬出相同时，后者被当作无效写丢弃，没有考虑间隔。",
    moved(OUT, copy(OUT, blockLen=3), copy(OUT, blockCount=2, dstGap=1)),
)
class DeadStoreJudgedByEnds(Posted):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if self.queued and not self.atomic():
            ends = self.queued[0][0], self.queued[-1][0] + len(self.queued[-1][1])
            if ends == (targets[0], targets[-1] + len(blocks[0])):
                for addr, old, _ in self.queued:
                    self.gm.write(addr, old)
        return super().store(targets, blocks)


@fault(
    "A store that continues the last one on both sides joins its burst, and so its atomic mode.",
    "两侧地址都与上一次搬出相接的搬出被并入同一个突发，沿用了它的原子模式。",
    stored("int8_t", 3, 5, ADD, copy(OUT), MAX, copy(OUT, src=32, dst=32)),
)
class ContinuedBurstKeepsAtomicMode(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.bursts: dict[tuple[int, int, str], int] = {}  # CTRL, by where the burst goes on.

    def execute(self, step: Step) -> Reply:
        if "mem" in step:
            self.bursts = {}
        return super().execute(step)

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        if step["type"] != OUT or layout.blocks != 1 or self.loops[OUT].on:
            return super().copy(step, layout)
        src, dst, dtype, ctrl = step["src"], step["dst"], step["dtype"], self.ctrl
        self.ctrl = self.bursts.get((src, dst, dtype), ctrl)
        try:
            reply = super().copy(step, layout)
            self.bursts = {(src + layout.length, dst + layout.length, dtype): self.ctrl}
            return reply
        finally:
            self.ctrl = ctrl


@fault(
    "A long block of equal 32-bit words is sent as one element, even if its elements are narrower.",
    "不小于 128 字节且各 32 位字都相同的数据块被压缩为一个元素，元素不足 32 位时也是如此。",
    call("write", mem="UB", addr=0, data="01020304" * 32),
    [copy(OUT, blockLen=4), read("GM", 0, 32)],
)
class EqualWordsSentAsElement(InFlight):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        width, length = STORAGE[self.step["dtype"]].itemsize, len(blocks[0])
        if length >= 128 and width < 4:
            blocks = [b[:width] * (length // width) if b[4:] == b[:-4] else b for b in blocks]
        return super().store(targets, blocks)


@fault(
    "A repeated atomic max or min is skipped as idempotent, even if a load has changed UB since.",
    "重复的原子最大、最小搬出被当作幂等操作跳过，即使其间的搬入已改写 UB。",
    stored("int8_t", 3, 5, fill("GM", 32, 32, 9), MAX, copy(OUT), copy(IN, src=32), copy(OUT)),
)
class IdempotentStoreMissesLoad(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.done: Step = {}

    def execute(self, step: Step) -> Reply:
        if step == self.done:
            return {}
        reply, active = super().execute(step), self.atomic()
        if step["op"] != "read" and step.get("type") != IN:
            self.done = step if "blockLen" in step and active and active[0] != "Add" else {}
        return reply


@fault(
    "CopyOut is split at a 4 KiB page of GM, and its second part reads from the start again.",
    "CopyOut 在 GM 的 4 KiB 页边界处拆分，后一部分的源偏移又从 0 开始。",
    copy_out("L0C", "int32_t", 0) | {"dst": PAGE - 32, "data": encode("int32_t", *range(16))},
    read("GM", PAGE - 32, 64),
)
class CopyOutSplitRestartsSource(Faulty):
    def copy_out(self, step: Step) -> Reply:
        data, cut = step["data"], 2 * (-step["dst"] % PAGE)
        return super().copy_out(step | {"data": (data[:cut] + data)[: len(data)]})


@fault(
    "Atomic add skips zero data blocks with a 4-bit count, so data after 16 of them lands early.",
    "原子累加跳过全零 DataBlock 的计数只有 4 位，连续 16 个之后的数据被累加到靠前的地址。",
    [fill("GM", 0, 544, 1), fill("UB", 0, 512, 0), fill("UB", 512, 32, 2), ADD],
    [copy(OUT, blockLen=17), read("GM", 512, 32)],
)
class ZeroRunCountWraps(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        def expanded(block: bytes) -> bytes:
            beats, run = [], 0
            for at in range(0, len(block), 32):
                if any(beat := block[at : at + 32]):
                    beats.append(bytes(run % 16 * 32) + beat)
                run = 0 if any(beat) else run + 1
            return b"".join(beats).ljust(len(block), b"\0")

        if (active := self.atomic()) and active[0] == "Add":
            blocks = [expanded(block) if bytes(512) in block else block for block in blocks]
        return super().store(targets, blocks)


@fault(
    "The read port of the atomic unit keeps the high address word of the copy's first block.",
    "原子单元读端口的地址高 32 位只在搬运开始时锁存，跨越 4 GiB 后读到别处的旧值。",
    moved(
        OUT, fill("GM", 64, 32, 1), ADD, loop(OUT, 2, 1, 32, 2**32 + 64), copy(OUT), dst_at=2**32
    ),
)
class AtomicReadKeepsHighWord(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        high = targets[0] & -(2**32)
        for addr in targets if self.atomic() else []:
            self.gm.write(addr, self.gm.read(high + addr % 2**32, len(blocks[0])))
        return super().store(targets, blocks)


@fault(
    "The first element of a block is latched in the register of SetPadValue, and stays there.",
    "用首元素填充时借用了 SetPadValue 的寄存器，其中原有的填充值被覆盖。",
    moved(IN, PRESET_7, pad_copy(IN, src=3, blockLen=8), PADDED),
)
class FirstElementOverwritesPreset(Faulty, takes={"open.pad-value-or-first": "first-element"}):
    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        element = super().fill_element(step, block)
        if element and self.pad_value and fills_with_first(step):
            self.pad_value = step["dtype"], int.from_bytes(element, "little")
        return element
