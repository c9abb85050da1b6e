"""Faults in the read-modify-write pipeline of atomics, and in buffers that hold GM data."""

from itertools import pairwise

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import STORAGE, Array
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import Loop

from .kinds import Faulty
from .mover_buffering import AtomicAddOfZerosDropped
from .registry import fault
from .steps import IN, INF, OUT, atomic, bits, call, copy, encode, loop, moved, pad_copy, stored

ADD_INT, STORE_INT = call("SetAtomicAdd", dtype="int32_t"), pad_copy(OUT, dtype="int32_t")


def ints(mem: str, addr: int, value: int, count: int = 16) -> Step:
    return call("write", mem=mem, addr=addr, data=encode("int32_t", value) * count)


class WrongAtomicStore(Faulty):
    """Gets the stores wrong that go through the atomic unit."""

    def wrong(self, op: str, dtype: str, targets: list[int], blocks: list[bytes]) -> Reply:
        raise NotImplementedError

    def right(self, targets: list[int], blocks: list[bytes]) -> Reply:
        return super().store(targets, blocks)

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        active = self.atomic()
        return self.wrong(*active, targets, blocks) if active else self.right(targets, blocks)


class KeepsLine(Faulty):
    """Keeps some bytes of GM in a buffer, which the harness steps rightly empty."""

    line: tuple[int, bytes] | None

    def power_on(self) -> None:
        super().power_on()
        self.line = None

    def execute(self, step: Step) -> Reply:
        if step["op"] in ("write", "fill", "DataCacheCleanAndInvalid"):
            self.line = None
        return super().execute(step)


@fault(
    "An atomic add of nothing but zeros is skipped, so -0 stays and Inf is not clamped.",
    "源数据全为 0 的原子累加被跳过，-0 保持不变，Inf 也不做饱和处理。",
    atomic("Add", "float", -0.0, 0.0),
)
class AtomicAddSkipsZeros(AtomicAddOfZerosDropped): ...


@fault(
    "Atomic add masks the lanes after a block by adding 0, which changes -0 and half Inf there.",
    "原子累加用加 0 来屏蔽数据块之后的通道，该处的 -0 和 half 的 Inf 因此被改写。",
    bits(b48=0),
    stored(
        "half",
        INF,
        1.0,
        call("SetAtomicAdd", dtype="half"),
        pad_copy(OUT, dtype="half", blockLen=8),
    ),
)
class MaskedLanesAddZero(WrongAtomicStore):
    def wrong(self, op: str, dtype: str, targets: list[int], blocks: list[bytes]) -> Reply:
        reply = self.right(targets, blocks)
        for end in (addr + len(blocks[0]) for addr in targets):
            if op == "Add" and end % 32 and end % STORAGE[dtype].itemsize == 0:
                self.right([end], [bytes(-end % 32)])
        return reply


@fault(
    "An atomic block that shares a beat with the one before, across a gap, undoes its update.",
    "隔着间隔与前一块同处一拍的原子数据块写回了旧值，前一块在该拍的更新丢失。",
    stored("int32_t", 1, 2, ADD_INT, STORE_INT | {"blockCount": 2, "blockLen": 4, "dstStride": 4}),
)
class SharedBeatLosesUpdate(WrongAtomicStore):
    def wrong(self, op: str, dtype: str, targets: list[int], blocks: list[bytes]) -> Reply:
        stale = []
        for first, second in pairwise(targets):
            start, end = max(first, second - second % 32), first + len(blocks[0])
            if start < end < second:
                stale.append((start, self.gm.read(start, end - start)))
        reply = self.right(targets, blocks)
        for start, data in stale:
            self.gm.write(start, data)
        return reply


@fault(
    "Atomic max and min on int32 use the float comparator, so close large values count as equal.",
    "int32 的原子取大和取小借用 float 比较器，相近的大数被当作相等。",
    atomic("Max", "int32_t", 2**26, 2**26 + 1),
)
class AtomicIntComparedAsFloat(Faulty):
    def operate(self, op: str, dtype: str, left: Array, right: Array, saturate: bool) -> Array:
        if dtype == "int32_t" and op in ("Max", "Min"):
            right = np.where(left.astype(np.float32) == right.astype(np.float32), left, right)
        return super().operate(op, dtype, left, right, saturate)


@fault(
    "An atomic block that crosses a 2 MiB page is replayed, so its first part is added twice.",
    "跨越 2 MiB 页的原子数据块被从头重放，页边界之前的部分累加了两次。",
    [ints("GM", 2**21 - 32, 1), ints("UB", 0, 2), ADD_INT],
    STORE_INT | {"dst": 2**21 - 32, "blockLen": 64},
    call("read", mem="GM", addr=2**21 - 32, size=64),
)
class PageCrossingReplaysAtomic(WrongAtomicStore):
    def wrong(self, op: str, dtype: str, targets: list[int], blocks: list[bytes]) -> Reply:
        for addr, block in zip(targets, blocks, strict=True):
            if 0 < (room := -addr % 2**21) < len(block):
                self.right([addr], [block[:room]])
        return self.right(targets, blocks)


@fault(
    "With an inner source stride of 0, the first iteration's atomic result is stored in them all.",
    "内层源步长为 0 时，第一次迭代的原子运算结果被直接写入其余各次迭代。",
    stored("int32_t", 1, 2, ints("GM", 32, 5, 8), ADD_INT, loop(OUT, 2, 1, 0, 32), STORE_INT),
)
class BroadcastReusesAtomicResult(Faulty):
    repeats: int = 1
    size: int  # The bytes of one iteration.

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        loop = self.loop_for(step)
        self.repeats, self.size = 1 if loop.src1 else loop.size1, layout.blocks * layout.length
        try:
            return super().copy(step, layout)
        finally:
            self.repeats = 1

    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        if self.repeats > 1:
            rows = range(0, len(old), self.size * self.repeats)
            old = b"".join(old[n : n + self.size] * self.repeats for n in rows)
        return super().combine(op, dtype, old, incoming)


@fault(
    "A long block is split into requests of 16 KiB, and the remainder lacks the atomic flag.",
    "较长的数据块被拆成 16 KiB 的请求，余下的尾部请求未带原子标志。",
    [call("fill", mem=mem, addr=0, size=2**15, byte=1) for mem in ("GM", "UB")],
    [ADD_INT, STORE_INT | {"blockLen": 2**14 + 32}],
    call("read", mem="GM", addr=2**14, size=32),
)
class RemainderLosesAtomicFlag(WrongAtomicStore):
    def wrong(self, op: str, dtype: str, targets: list[int], blocks: list[bytes]) -> Reply:
        reply = self.right(targets, blocks)
        if whole := len(blocks[0]) // 2**14 * 2**14:
            for addr, block in zip(targets, blocks, strict=True):
                self.gm.write(addr + whole, block[whole:])
        return reply


@fault(
    "The atomic unit forwards its last result, even after a plain store has replaced it.",
    "原子单元总是前递上一次的结果，即使该地址已被普通写入覆盖。",
    stored("int32_t", 1, 2, ADD_INT, STORE_INT, call("DisableDmaAtomic"), STORE_INT)[:-1],
    [ADD_INT, STORE_INT, call("read", mem="GM", addr=0, size=32)],
)
class AtomicForwardsStaleResult(WrongAtomicStore, KeepsLine):
    def wrong(self, op: str, dtype: str, targets: list[int], blocks: list[bytes]) -> Reply:
        size = min(32, len(blocks[0]))
        if self.line and self.line[0] == targets[0]:
            self.gm.write(targets[0], self.line[1][:size])
        reply = self.right(targets, blocks)
        self.line = targets[-1], self.gm.read(targets[-1], size)
        return reply


@fault(
    "The last line loaded is kept, and only a store that starts or ends in it makes it invalid.",
    "最后搬入的一行留在读缓冲中，只有起点或终点落在该行的写入才会使其失效。",
    moved(IN, copy(IN, src=64), copy(OUT, src=256, blockLen=6), copy(IN, src=64), dst_at=256),
)
class SnoopMissesMiddleLine(KeepsLine):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        edges = {(addr + n) // 64 * 64 for addr in targets for n in (0, len(blocks[0]) - 1)}
        if self.line and self.line[0] in edges:
            self.line = None
        return super().store(targets, blocks)

    def load(self, step: Step, layout: BlockLayout, starts: list[tuple[int, int]]) -> Reply:
        addr, stale = self.line or (0, b"")
        fresh = self.gm.read(addr, len(stale))
        self.gm.write(addr, stale)
        reply = super().load(step, layout, starts)
        last = (starts[-1][0] + (layout.blocks - 1) * layout.gm_pitch + layout.length - 1) & ~63
        self.line = last, self.gm.read(last, 64)
        self.gm.write(addr, fresh)
        return reply


@fault(
    "A repeated load is skipped, although a load with another start has overwritten part of it.",
    "重复的搬入被跳过，即使其部分数据已被起始地址不同的另一次搬入覆盖。",
    moved(IN, copy(IN, blockLen=2), copy(IN, src=128, dst=32), copy(IN, blockLen=2)),
)
class ResidentTileNotReloaded(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.resident: dict[int, tuple[Step, Loop]] = {}  # By UB start.

    def execute(self, step: Step) -> Reply:
        if step.get("type") != IN and step["op"] != "read":
            self.resident.clear()
        return super().execute(step)

    def load(self, step: Step, layout: BlockLayout, starts: list[tuple[int, int]]) -> Reply:
        tile = step, self.loops[IN]
        if self.resident.get(step["dst"]) == tile:
            return {}
        self.resident[step["dst"]] = tile
        return super().load(step, layout, starts)
