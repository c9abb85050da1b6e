"""Copies that overtake one another, and stores that trust what they think is in GM."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import STORAGE, elements_of, to_float
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.rounding import to_narrow

from .block_streams import back_door
from .kinds import Faulty
from .mechanisms import InFlight, Starts, fill, ramp, read
from .registry import fault
from .steps import BF16, IN, OUT, call, copy, loop, moved, pad_copy, reset_ctrl, reset_loop, stored

ADD, MAX, MIN = (call(f"SetAtomic{op}", dtype="int8_t") for op in ("Add", "Max", "Min"))
PRESET_7, PRESET_9 = (call("SetPadValue", dtype="int8_t", paddingValue=n) for n in (7, 9))
PADDED, LINE = pad_copy(IN, blockLen=8, rightPadding=4), copy(OUT, blockLen=4)
Writes = list[tuple[int, bytes, bytes]]  # The address, old bytes and incoming bytes of each block.


class Posted(InFlight):
    """A store is still in the queue during the step that follows it."""

    def power_on(self) -> None:
        super().power_on()
        self.posted: Writes = []
        self.queued: Writes = []

    def execute(self, step: Step) -> Reply:
        self.queued, self.posted = self.posted, []
        self.sender, self.sender_loop = self.step, self.loop
        return super().execute(step)

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        pairs = zip(targets, blocks, strict=True)
        self.posted = [(addr, self.gm.read(addr, len(new)), new) for addr, new in pairs]
        return super().store(targets, blocks)


class Tagged(Faulty):
    """Keeps notes on blocks of GM, by address and length, until a write that is not atomic."""

    def power_on(self) -> None:
        super().power_on()
        self.tags: dict[tuple[int, int], bytes] = {}

    def execute(self, step: Step) -> Reply:
        stores = step["op"] == "CopyOut" or ("blockLen" in step and step["type"] == OUT)
        if back_door(step, "GM") or (stores and not self.atomic()):
            self.tags = {}
        return super().execute(step)


@fault(
    "The last fill of a load is made late, and takes the value of a SetPadValue straight after it.",
    "搬入的最后一段填充生成得太晚，用上了紧随其后的 SetPadValue 的值。",
    moved(IN, PRESET_7, PADDED, PRESET_9),
)
class LastFillReadsPresetLate(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.late: tuple[Step, int, int] | None = None  # A load, and where its last fill lies.

    def execute(self, step: Step) -> Reply:
        late, self.late = self.late, None
        reply = super().execute(step)
        if late and step["op"] == "SetPadValue" and step["dtype"] == late[0]["dtype"]:
            self.ub.write(late[1], self.padded(late[0], b"", 0, late[2]))
        return reply

    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        if layout.right and step["rightPadding"] and not step["isPad"]:
            last = starts[-1][1] + (layout.blocks - 1) * layout.ub_pitch
            self.late = step, last + layout.left + layout.length, layout.right
        return super().load(step, layout, starts)


@fault(
    "A last part beat waits to be merged, and takes a CTRL[10:9] written straight after the store.",
    "原子搬出最后不满的一拍在等待合并，用上了紧随其后写入 CTRL[10:9] 的操作类型。",
    stored("int8_t", 3, 5, MAX, pad_copy(OUT, blockLen=40), reset_ctrl(9, 10)),
)
class WaitingBeatTakesNextOperation(Posted, op=("SetCtrlSpr", "ResetCtrlSpr")):
    def execute(self, step: Step) -> Reply:
        before, reply = self.atomic(), super().execute(step)
        if self.queued and self.applies(step) and before and (now := self.atomic()):
            addr, old, new = self.queued[-1]
            part = min((addr + len(new)) % 32, len(new))
            if part and now[1] == before[1] and part % STORAGE[now[1]].itemsize == 0:
                self.gm.write(addr + len(new) - part, self.combine(*now, old[-part:], new[-part:]))
        return reply


@fault(
    "A load waits for the store before it only if it meets that store's first outer iteration.",
    "写后读检查漏算了搬出的外层循环，紧随其后的搬入从后续外层迭代的地址读到旧数据。",
    [fill("GM", 0, 96, 0), ramp("UB", 0, 64), loop(OUT, 1, 2, 0, 0, 32, 64), copy(OUT)],
    [copy(IN, src=64, dst=128), read("UB", 128, 32)],
)
class HazardRangeOmitsOuterLoop(Posted):
    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        first = self.queued[: len(self.queued) // max(self.sender_loop.size2, 1)]
        if not first or step["src"] < first[-1][0] + len(first[-1][1]):
            return super().load(step, layout, starts)
        landed = [(addr, self.gm.read(addr, len(old))) for addr, old, _ in self.queued]
        for addr, old, _ in self.queued:
            self.gm.write(addr, old)
        reply = super().load(step, layout, starts)
        for addr, data in landed:
            self.gm.write(addr, data)
        return reply


@fault(
    "The check of a load against a queued store omits the fill, which overtakes the store's read.",
    "读后写检查漏算了搬入的填充部分，填充值抢在前一次搬出读取 UB 之前写入。",
    moved(OUT, copy(OUT, src=32), pad_copy(IN, src=128, isPad=True, rightPadding=8)),
)
class FillOvertakesQueuedStore(Posted):
    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        reply, source = super().load(step, layout, starts), self.sender.get("src", -1)
        end = starts[-1][1] + (layout.blocks - 1) * layout.ub_pitch + layout.left + layout.length
        if self.queued and end <= source < end + layout.right and not self.atomic():
            addr, _, new = self.queued[0]
            self.gm.write(addr, self.ub.read(source, len(new)))
        return reply


@fault(
    "A load equal to the one before it is skipped, even if SetPadValue came between them.",
    "与上一次完全相同的搬入会被跳过，即使其间调用过 SetPadValue。",
    moved(IN, PRESET_7, PADDED, PRESET_9, PADDED),
)
class RepeatedLoadMissesPreset(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.loaded: Step = {}

    def execute(self, step: Step) -> Reply:
        if step == self.loaded:
            return {}
        reply = super().execute(step)
        if step["op"] not in ("SetPadValue", "read"):
            self.loaded = step if step.get("isPad") is False else {}
        return reply


@fault(
    "A load with the GM start and byte count of a queued store gets its data, without the gaps.",
    "搬入的 GM 起点和字节数与队列中的搬出相同时直接转发其数据，忽略了搬出的间隔。",
    [fill("GM", 0, 96, 0), ramp("UB", 0, 64), copy(OUT, blockCount=2, dstGap=1)],
    [copy(IN, dst=128, blockLen=2), read("UB", 128, 64)],
)
class StoreForwardingIgnoresGaps(Posted):
    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        reply, data = super().load(step, layout, starts), b"".join(w[2] for w in self.queued)
        single = len(starts) == layout.blocks == 1 and not self.atomic()
        if single and len(data) == layout.length and step["src"] == self.queued[0][0]:
            self.ub.write(step["dst"] + layout.left, data)
        return reply


@fault(
    "A line cleared by a store is tagged as zero, and atomics trust the tag but do not drop it.",
    "被搬出清零的缓存行带有全零标记，原子操作据此省去读取，却不清除该标记。",
    [fill("UB", 0, 128, 0), LINE, fill("UB", 0, 128, 1), ADD, LINE, LINE, read("GM", 0, 128)],
)
class ZeroTagOutlivesAtomic(Tagged):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        for addr, block in zip(targets, blocks, strict=True):
            if self.atomic():
                self.gm.write(addr, self.tags.get((addr, len(block)), b""))
            elif len(block) >= 128 and not any(block):
                self.tags[addr, len(block)] = block
        return super().store(targets, blocks)


@fault(
    "Equal whole pages of one store share their storage, and an atomic does not unshare them.",
    "一次搬出中内容相同的整页共用存储，而原子操作没有先做写时复制，各页被一并修改。",
    [fill("UB", 0, 512, 1), loop(OUT, 2, 1, 0, 512), copy(OUT, blockLen=16), reset_loop(OUT)],
    [ADD, copy(OUT), read("GM", 512, 32)],
)
class AtomicSkipsCopyOnWrite(Tagged):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        reply, page = super().store(targets, blocks), (targets[0] & -512, 512)
        if self.atomic() and page in self.tags:
            for addr, _ in self.tags:
                self.gm.write(addr, self.gm.read(*page))
        elif not self.atomic() and len(blocks[0]) >= 512 and len(set(blocks)) == 1:
            self.tags = {(addr, 512): b"" for addr in targets if addr % 512 == 0}
        return reply


@fault(
    "Atomic max skips a block that cannot beat its last result, even if min or add has lowered it.",
    "原子最大会跳过不超过上次结果的数据块，即使 GM 已被其间的原子最小或累加改小。",
    stored("int8_t", 9, 5, MAX, copy(OUT), MIN, copy(OUT), fill("UB", 0, 32, 7), MAX, copy(OUT)),
)
class MaxBoundOutlivesMin(Tagged):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        active, key = self.atomic(), (targets[0], len(blocks[0]))
        if not active or active[0] != "Max" or len(blocks) > 1 or key[1] % 32:
            return super().store(targets, blocks)
        if key not in self.tags or self.combine(*active, self.tags[key], *blocks) != self.tags[key]:
            super().store(targets, blocks)
            self.tags[key] = self.gm.read(*key)
        return {}


@fault(
    "A block stays decoded after a half atomic, so a bfloat16 one gets its values, not its bits.",
    "half 原子操作后数据块以解码形式缓存，随后的 bfloat16 原子操作得到的是其数值而非位模式。",
    stored("half", 4.0, 3.0, MAX | {"dtype": "half"}, copy(OUT, dtype="half")),
    [ADD | {"dtype": BF16}, copy(OUT, dtype=BF16), read("GM", 0, 32)],
)
class DecodedBlockKeepsType(Tagged):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        dtype, key = (self.atomic() or ("", ""))[1], (targets[0], len(blocks[0]))
        if dtype == BF16 and key in self.tags:
            values = to_float(elements_of(self.tags[key].hex(), "half"), "half")
            self.gm.write(key[0], to_narrow(values, BF16, "RINT", False, True).tobytes())
        reply = super().store(targets, blocks)
        self.tags = {key: self.gm.read(*key)} if dtype == "half" and key[1] % 2 == 0 else {}
        return reply
