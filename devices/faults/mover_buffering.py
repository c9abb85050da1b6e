"""Faults in the buffers and caches of the DMA engine, and in the atomic unit behind them."""

from itertools import pairwise

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import INTEGERS, Array
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import Loop
from ascert.devices.simple.memory import Memory

from .kinds import Faulty, Stateful
from .mover_sequencing import DropsBlocks, Starts
from .registry import fault
from .steps import IN, INF, OUT, atomic, bits, call, copy_out, loop, moved, pad_copy, stored

ADD, DISABLE = call("SetAtomicAdd", dtype="float"), call("DisableDmaAtomic")
STORE, LOAD = pad_copy(OUT, dtype="float"), pad_copy(IN, src=128, dst=128)
TWO_ROWS = [loop(IN, 1, 2, 0, 0, 32, 32), pad_copy(IN), call("ResetLoopModePara", type=IN)]


class SnoopedByWrites(Stateful):
    """Drops what it holds when the harness writes to GM."""

    def execute(self, step: Step) -> Reply:
        if step["op"] in ("write", "fill") and step["mem"] == "GM":
            self.held = None
        return super().execute(step)


@fault(
    "A store invalidates the buffered GM line of 128 bytes only if a block starts in that line.",
    "只有数据块起始于已缓存的 128 字节 GM 行时，搬出才使该行失效。",
    moved(IN, LOAD, pad_copy(OUT, dst=96, blockLen=64), LOAD),
)
class LineSnoopSeesBlockStartsOnly(SnoopedByWrites):
    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        line = starts[0][0] // 128 * 128
        fresh = self.gm.read(line, 128)
        if not self.held or self.held[0] != line:
            self.held = line, fresh
        self.gm.write(*self.held)
        reply = super().load(step, layout, starts)
        self.gm.write(line, fresh)
        return reply

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if self.held and any(0 <= addr - self.held[0] < 128 for addr in targets):
            self.held = None
        return super().store(targets, blocks)


@fault(
    "Sparse GM does not store a zero block of 512 bytes or more, even over earlier data.",
    "稀疏存储的 GM 不写入 512 字节及以上的全零数据块，即使原处已有数据。",
    moved(OUT, call("fill", mem="UB", addr=0, size=512, byte=0), pad_copy(OUT, blockLen=512)),
)
class ZeroPagesNotStored(DropsBlocks, path=OUT):
    def drops(self, n: int, targets: list[int], block: bytes) -> bool:
        return len(block) >= 512 and not any(block)


@fault(
    "The last address plan is reused for loop settings that differ only in the outer strides.",
    "循环参数仅外层步长不同时，仍复用上一次的地址序列。",
    moved(IN, TWO_ROWS, loop(IN, 1, 2, 0, 0, 64, 64), pad_copy(IN)),
)
class PlanKeyOmitsOuterStrides(Stateful):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        key = step["type"], loop._replace(src2=0, dst2=0)
        if not self.held or self.held[0] != key:
            self.held = key, loop
        return super().iterations(step, self.held[1])


@fault(
    "Overlapping source blocks reuse the tail of the block before, even in a new iteration.",
    "源数据块重叠时复用上一块的尾部，进入新的迭代后也不重新读取。",
    moved(IN, loop(IN, 2, 1, 128, 64), pad_copy(IN, blockCount=2, srcStride=-8)),
)
class SlidingWindowSpansIterations(Faulty):
    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        reply, shared = super().load(step, layout, starts), layout.length - layout.gm_pitch
        if layout.blocks > 1 and 0 < shared < layout.length:
            for (src, _), (_, dst) in pairwise(starts):
                tail = self.gm.read(src + layout.blocks * layout.gm_pitch, shared)
                self.ub.write(dst + layout.left, tail)
        return reply


@fault(
    "Back-to-back atomic adds to one address are summed before they meet the value in GM.",
    "对同一地址连续的原子累加先彼此相加，再与 GM 中的值相加。",
    stored("float", 2.0**24, 1.0, ADD, STORE, STORE),
)
class AtomicAddsCoalesce(Stateful):
    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        follows = self.previous.get("dst") == self.step["dst"] and self.previous.get("type") != IN
        if follows and dtype not in INTEGERS and self.held and self.held[:2] == ("Add", old):
            old, incoming = self.held[2], super().combine(op, dtype, self.held[3], incoming)
        result = super().combine(op, dtype, old, incoming)
        self.held = op, result, old, incoming
        return result


@fault(
    "Atomic add feeds +0 to the unused lanes of a last beat, so a -0 there loses its sign.",
    "原子累加对最后一拍的无效通道加 +0，使该处的 -0 丢失符号。",
    stored("float", -0.0, 2.0, ADD, STORE | {"blockLen": 4}),
)
class MaskedAtomicLanesAddZero(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        reply = super().store(targets, blocks)
        if self.atomic() == ("Add", "float"):
            for end in (addr + len(blocks[0]) for addr in targets):
                super().store([end], [bytes(-end % 32)])
        return reply


@fault(
    "An atomic add of nothing but zeros is dropped, so an Inf in GM is not saturated.",
    "全零数据的原子累加被丢弃，GM 中的 Inf 因此不做饱和处理。",
    bits(b48=0),
    atomic("Add", "half", INF, 0.0),
)
class AtomicAddOfZerosDropped(Faulty):
    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        idle = op == "Add" and not any(incoming)
        return old if idle else super().combine(op, dtype, old, incoming)


@fault(
    "Atomic max and min compare int32 as float, and keep the old value when those are equal.",
    "int32 的原子取大和取小转成 float 比较，相等时保留旧值。",
    atomic("Max", "int32_t", 2**24, 2**24 + 1),
)
class AtomicInt32ComparedAsFloat(Faulty):
    def operate(self, op: str, dtype: str, left: Array, right: Array, saturate: bool) -> Array:
        if op in ("Max", "Min") and dtype == "int32_t":
            right = np.where(left.astype(np.float32) == right.astype(np.float32), left, right)
        return super().operate(op, dtype, left, right, saturate)


@fault(
    "Float atomic add drops an addend 25 binades down, which matters just below a power of two.",
    "float 原子累加丢弃阶差达 25 的加数，结果略小于 2 的幂时出错。",
    atomic("Add", "float", 1.0, -1.5 * 2.0**-25),
)
class AtomicFarPathLacksGuardBit(Faulty):
    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        result = super().combine(op, dtype, old, incoming)
        if (op, dtype) != ("Add", "float"):
            return result
        a, b, total = (np.frombuffer(data, np.float32) for data in (old, incoming, result))
        far = (abs(np.frexp(a)[1] - np.frexp(b)[1]) > 24) & np.isfinite(total)
        return np.where(far, np.where(abs(a) > abs(b), a, b), total).tobytes()


@fault(
    "The atomic unit keeps its last result, and a plain copy from L0C does not invalidate it.",
    "原子单元缓存上一次的结果，从 L0C 的普通搬出不会使其失效。",
    stored("float", 1.0, 2.0, ADD, STORE, DISABLE, copy_out("L0C", "float", 8.0), ADD, STORE),
)
class AtomicCacheMissesL0cWrites(SnoopedByWrites):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        addr, size = targets[0], len(blocks[0])
        if self.atomic() and self.held and self.held[:2] == (addr, size):
            self.gm.write(addr, self.held[2])
        reply = super().store(targets, blocks)
        if self.atomic() or self.step["op"] != "CopyOut":
            self.held = (addr, size, self.gm.read(addr, size)) if self.atomic() else None
        return reply


@fault(
    "A beat that straddles a 4 KiB page is replayed, so its first part is added twice.",
    "跨 4 KiB 页的一拍数据被重发，其前半部分被原子累加两次。",
    call("fill", mem="GM", addr=4088, size=32, byte=0),
    stored("float", 1.0, 2.0, ADD, STORE | {"dst": 4088}),
    call("read", mem="GM", addr=4088, size=32),
)
class SplitBeatAddedTwice(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        reply = super().store(targets, blocks)
        for addr, block in zip(targets, blocks, strict=True):
            for cut in range(-addr % 4096, len(block), 4096):
                super().store([addr + cut - cut % 32], [block[cut - cut % 32 : cut]])
        return reply


@fault(
    "A block broadcast by the outer loop is staged once, and atomics update that copy in place.",
    "由外层循环广播的数据块只暂存一次，原子操作却原地改写了暂存的数据。",
    stored("float", 1.0, 2.0, ADD, loop(OUT, 1, 2, 0, 0, 0, 32), STORE),
)
class AtomicsClobberBroadcastBuffer(Faulty):
    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        loop, active = self.loops[OUT], self.atomic()
        staged = memory is self.gm and len(targets) == loop.size2 and loop.src2 == 0
        if active and staged and len(blocks[0]) % 32 == 0:
            for n in range(1, len(blocks)):
                old = memory.read(targets[n], len(blocks[0]))
                blocks[n] = self.combine(*active, old, blocks[n - 1])
        return super().scatter(memory, targets, blocks)
