"""Faults in the bypasses, comparators and buffers of the atomic unit."""

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import INTEGERS, STORAGE, Array, to_float
from ascert.devices.simple.rounding import to_narrow

from .kinds import Faulty
from .mechanisms import InFlight
from .registry import fault
from .steps import BF16, INF, OUT, atomic, bits, call, loop, pad_copy, stored


class WrongAtomic(Faulty):
    """Spoils the result of the atomic operation, element by element."""

    def spoil(self, op: str, dtype: str, old: Array, new: Array, result: Array) -> Array:
        raise NotImplementedError

    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        right = super().combine(op, dtype, old, incoming)
        arrays = [np.frombuffer(data, STORAGE[dtype]) for data in (old, incoming, right)]
        return self.spoil(op, dtype, *arrays).astype(STORAGE[dtype]).tobytes()


class OpenLine(WrongAtomic):
    """Keeps something of the last atomic add, for the next store to the same addresses."""

    def power_on(self) -> None:
        super().power_on()
        self.targets: list[int] = []
        self.held: tuple[Array, ...] = ()

    def execute(self, step: Step) -> Reply:
        if step["op"] in ("read", "DataCacheCleanAndInvalid") or step.get("mem") == "GM":
            self.held = ()
        return super().execute(step)

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        line = [len(blocks[0]), self.ctrl, *targets]
        if line != self.targets:
            self.targets, self.held = line, ()
        return super().store(targets, blocks)


def added_twice(dtype: str, old: float, new: float) -> list[Step]:
    store = pad_copy(OUT, dtype=dtype)
    return stored(dtype, old, new, call("SetAtomicAdd", dtype=dtype), store, store)


@fault(
    "Float atomic max and min fill out a part beat with ∓MAX, which replaces an Inf beside it.",
    "float 原子取大、取小用 ∓MAX 补齐不满的节拍，块旁边的 Inf 因此被替换。",
    call("SetAtomicMax", dtype="float"),
    stored("float", -INF, 1.0, pad_copy(OUT, dtype="float", blockLen=8)),
)
class PartBeatIdentityIsFinite(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        active, length = self.atomic(), len(blocks[0])
        if active in (("Max", "float"), ("Min", "float")):
            sign = 2**31 if active == ("Max", "float") else 0
            inf, most = ((sign | code).to_bytes(4, "little") for code in (0x7F800000, 0x7F7FFFFF))
            for addr in targets:
                end = addr + length
                for at in (*range(addr & ~31, addr, 4), *range(end, end + -end % 32, 4)):
                    if self.gm.read(at, 4) == inf:
                        self.gm.write(at, most)
        return super().store(targets, blocks)


@fault(
    "A floating atomic add masks off lanes that add zero, so an Inf, NaN or -0 in GM stays.",
    "浮点原子累加屏蔽加数为零的通道，GM 中的 Inf、NaN 或 -0 因此原样保留。",
    bits(b48=0),
    atomic("Add", "half", INF, 0.0),
)
class ZeroAddendMasksLane(WrongAtomic):
    def spoil(self, op: str, dtype: str, old: Array, new: Array, result: Array) -> Array:
        return np.where(to_float(new, dtype) == 0, old, result) if op == "Add" else result


@fault(
    "Atomic max and min compare int32 as float, so GM keeps its value when large ones are close.",
    "int32 的原子取大、取小按 float 比较，两个大数相近时 GM 保持原值。",
    atomic("Max", "int32_t", 2**30, 2**30 + 1),
)
class IntegerAtomicsCompareAsFloat(WrongAtomic):
    def spoil(self, op: str, dtype: str, old: Array, new: Array, result: Array) -> Array:
        if op == "Add" or dtype != "int32_t":
            return result
        return np.where(to_float(old, dtype) == to_float(new, dtype), old, result)


@fault(
    "half atomic max and min write only when the new value wins, so an Inf in GM is not clamped.",
    "half 原子取大、取小只在新值胜出时写回，GM 中原有的 Inf 不会被饱和。",
    bits(b48=0),
    atomic("Max", "half", INF, 1.0),
)
class LosingAtomicSkipsClamp(WrongAtomic):
    def spoil(self, op: str, dtype: str, old: Array, new: Array, result: Array) -> Array:
        if op == "Add" or dtype != "half":
            return result
        beats = np.greater if op == "Max" else np.less
        return np.where(beats(to_float(old, dtype), to_float(new, dtype)), old, result)


@fault(
    "An atomic add that cancels exactly keeps the sign of the value in GM, and can give -0.",
    "原子累加恰好抵消时沿用 GM 中原值的符号，可能得到 -0。",
    atomic("Add", "float", -1.5, 1.5),
)
class CancellationKeepsOldSign(WrongAtomic):
    def spoil(self, op: str, dtype: str, old: Array, new: Array, result: Array) -> Array:
        if op != "Add" or dtype in INTEGERS:
            return result
        a, b = to_float(old, dtype), to_float(new, dtype)
        minus_zero = -0.0 if dtype == "float" else 0x8000
        return np.where((a < 0) & (a + b == 0), minus_zero, result)


@fault(
    "Repeated 16-bit floating atomic adds accumulate in float, with no rounding between them.",
    "对同一地址连续的 half 或 bfloat16 原子累加以 float 精度进行，中间结果不做舍入。",
    added_twice("half", 2048.0, 1.0),
)
class AtomicLineHeldInFloat(OpenLine):
    def spoil(self, op: str, dtype: str, old: Array, new: Array, result: Array) -> Array:
        if op != "Add" or dtype not in ("half", BF16):
            return result
        total = (self.held[0] if self.held else to_float(old, dtype)) + to_float(new, dtype)
        saturate = self.atomic_saturates(dtype)
        rounded = to_narrow(total, dtype, "RINT", saturate, not saturate)
        in_range = np.isfinite(to_float(to_narrow(total, dtype, "RINT", False, True), dtype))
        self.held = (np.where(in_range, total, to_float(rounded, dtype)),)
        return rounded


@fault(
    "Queued float atomic adds to the same addresses are summed with each other before GM.",
    "发往同一地址的 float 原子累加先在队列中彼此求和，再加到 GM 上。",
    added_twice("float", 2.0**24, 1.0),
)
class AtomicAddsCoalesced(OpenLine):
    def spoil(self, op: str, dtype: str, old: Array, new: Array, result: Array) -> Array:
        if op != "Add" or dtype != "float":
            return result
        base, queued = self.held = (self.held[0], self.held[1] + new) if self.held else (old, new)
        total: Array = base + queued
        return total


@fault(
    "An atomic broadcast fetches its source once and combines in place, so results pass onward.",
    "带原子操作的广播只读取一次源数据并原地运算，上一次迭代的结果被带入下一次。",
    call("SetAtomicAdd", dtype="int32_t"),
    stored("int32_t", 5, 1, loop(OUT, 2, 1, 0, 32), pad_copy(OUT, dtype="int32_t")),
)
class AtomicBroadcastCombinesInPlace(InFlight):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if not self.atomic() or self.loop.src1 or self.loop.size1 < 2:
            return super().store(targets, blocks)
        count, length = self.layout.blocks, self.layout.length
        row = count * self.loop.size1
        places = [first + n for first in range(0, len(targets), row) for n in range(count)]
        staged = [blocks[place] for place in places]
        for offset in range(0, row, count):
            addresses = [targets[place + offset] for place in places]
            super().store(addresses, staged)
            staged = [self.gm.read(addr, length) for addr in addresses]
        return {}
