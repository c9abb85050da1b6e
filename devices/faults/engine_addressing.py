"""Faults in how the DMA engine folds loops, steps addresses and cuts blocks into bursts."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import Loop
from ascert.devices.simple.memory import Memory

from .kinds import Faulty, Stateful, WrongLoop
from .registry import fault
from .steps import IN, OUT, call, copy, loop, looped, moved, pad_copy

PAGE, CHUNK = 4096, 16384


@fault(
    "Outbound loops are folded into one when they line up in GM, whatever they do in UB.",
    "搬出时只要两层循环在 GM 侧连续就合并为一层，不检查 UB 侧。",
    looped(OUT, 2, 2, 32, 32, 128, 64),
)
class FoldChecksGmSideOnly(WrongLoop, path=OUT):
    def uses(self, loop: Loop, step: Step) -> Loop:
        if loop.size1 > 1 and loop.dst2 == loop.size1 * loop.dst1:
            return loop._replace(src2=loop.size1 * loop.src1)
        return loop


@fault(
    "An inner loop that continues the blocks is folded into the 12-bit blockCount.",
    "与数据块首尾衔接的内层循环被并入 12 位的 blockCount，导致溢出。",
    moved(IN, loop(IN, 64, 1, 2048, 2048), copy(IN, blockCount=64)),
)
class FoldedCountOverflows(Faulty):
    def load(self, step: Step, layout: BlockLayout, starts: list[tuple[int, int]]) -> Reply:
        loop, count = self.loop_for(step), layout.blocks
        continues = (loop.src1, loop.dst1) == (count * layout.gm_pitch, count * layout.ub_pitch)
        if continues and loop.size1 > 1 and step.get("mode") != "Compact":
            layout, starts = (
                layout._replace(blocks=count * loop.size1 % 4096),
                starts[:: loop.size1],
            )
        return super().load(step, layout, starts) if layout.blocks else {}


@fault(
    "The step from one outbound block to the next carries nothing into bit 32 of the address.",
    "搬出时数据块之间的地址步进不向第 32 位进位。",
    moved(OUT, copy(OUT, dst=2**32 - 32, blockCount=2), dst_at=2**32 - 32),
)
class BlockStepLosesCarry(Stateful):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        count, stepped = self.step.get("blockCount", 1), targets[:1]
        for n in range(1, len(targets)):
            pitch, last = targets[n] - targets[n - 1], stepped[-1]
            low = (last + pitch) % 2**32
            stepped.append(((last >> 32) + (pitch >> 32) << 32) + low if n % count else targets[n])
        return super().store(stepped, blocks)


@fault(
    "When a store is split at a 4 KiB line of GM, its second part resumes at a UB data block.",
    "写入在 GM 的 4 KiB 边界拆分后，后半段的 UB 地址被向下对齐到 32 字节。",
    moved(OUT, pad_copy(OUT, dst=PAGE - 8), dst_at=PAGE - 32),
)
class SplitBurstRealignsSource(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        heads = [-addr % PAGE for addr in targets]
        split = [(b[:n] + b[n & -32 :])[: len(b)] for n, b in zip(heads, blocks, strict=True)]
        return super().store(targets, split)


@fault(
    "For a block with both ends inside one GM beat, the tail mask replaces the head mask.",
    "数据块首尾都落在同一个 GM 节拍内部时，尾部字节掩码覆盖了头部掩码。",
    moved(OUT, pad_copy(OUT, dst=8, blockLen=8)),
)
class TailMaskReplacesHeadMask(Faulty):
    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        if memory is self.gm and not self.atomic():
            for addr in targets:
                if addr % 32 + len(blocks[0]) < 32:
                    memory.write(addr & -32, bytes(addr % 32))
        return super().scatter(memory, targets, blocks)


@fault(
    "A longer and denser outer loop is moved inside, but the source strides stay where they were.",
    "外层循环更长且更密时被交换到内层，但源步长没有随之交换。",
    looped(IN, 2, 3, 32, 96, 64, 32),
)
class InterchangeLeavesSourceStrides(WrongLoop):
    def uses(self, loop: Loop, step: Step) -> Loop:
        if 1 < loop.size1 < loop.size2 and loop.dst2 < loop.dst1:
            return loop._replace(src1=loop.src2, src2=loop.src1)
        return loop


@fault(
    "Data that the inner loop broadcasts is not fetched again when the outer loop advances.",
    "内层循环广播的数据在外层循环推进后没有重新读取。",
    looped(IN, 2, 2, 0, 32, 32, 64),
)
class BroadcastNotRefetched(WrongLoop, path=IN):
    def uses(self, loop: Loop, step: Step) -> Loop:
        return loop._replace(src2=0) if loop.size1 > 1 and loop.src1 == 0 else loop


@fault(
    "Source blocks that partly overlap are merged into one burst when UB has no gaps.",
    "UB 侧无间隔时，部分重叠的源数据块被合并成一次连续突发传输。",
    moved(IN, pad_copy(IN, blockCount=2, srcStride=-8)),
)
class SlidingWindowMerged(Faulty, path=IN):
    def pad_layout(self, step: Step) -> BlockLayout:
        layout = super().pad_layout(step)
        dense = layout.ub_pitch == layout.length and layout.length % 32 == 0
        if self.applies(step) and dense and 0 < layout.gm_pitch < layout.length:
            return layout._replace(gm_pitch=layout.length)
        return layout


@fault(
    "When both GM strides fit in 32 bits, so must the offset of an inbound iteration.",
    "搬入时若两个 GM 步长都不超过 32 位，迭代偏移也按 32 位计算。",
    call("fill", mem="GM", addr=2**31, size=32, byte=1),
    looped(IN, 3, 1, 2**31, 32, src_at=2**32),
)
class ShortStridesGetShortOffsets(Faulty, path=IN):
    def iterations(self, step: Step, loop: Loop) -> list[tuple[int, int]]:
        starts, base = super().iterations(step, loop), step["src"]
        if self.applies(step) and max(loop.src1, loop.src2) < 2**32:
            return [(base + (src - base) % 2**32, dst) for src, dst in starts]
        return starts


@fault(
    "The inner loop is unrolled by 8, and its remainder forgets the outer source offset.",
    "内层循环按 8 展开，余下的迭代漏加了外层的源偏移。",
    moved(OUT, loop(OUT, 9, 2, 0, 4, 32, 64), pad_copy(OUT, blockLen=4)),
)
class UnrolledTailLosesOuterOffset(Faulty):
    def iterations(self, step: Step, loop: Loop) -> list[tuple[int, int]]:
        starts, unrolled = super().iterations(step, loop), loop.size1 & -8
        for n, (_, dst) in enumerate(starts):
            if 0 < unrolled <= n % loop.size1:
                starts[n] = starts[n % loop.size1][0], dst
        return starts


@fault(
    "A long load is cut into chunks of 16 KiB, and a last chunk that is full gets length 0.",
    "较长的搬入按 16 KiB 分片，最后一片恰好满长时长度被算成 0。",
    moved(IN, copy(IN, blockLen=2 * CHUNK // 32), src_at=CHUNK, dst_at=CHUNK),
)
class FullLastChunkDropped(Faulty):
    def load(self, step: Step, layout: BlockLayout, starts: list[tuple[int, int]]) -> Reply:
        plain = step.get("mode") != "Compact" and not layout.right
        if plain and layout.length > CHUNK and layout.length % CHUNK == 0:
            layout = layout._replace(length=layout.length - CHUNK)
        return super().load(step, layout, starts)


@fault(
    "Each burst of 1 KiB latches its first element, so a long block is filled from its last burst.",
    "每个 1 KiB 突发都会锁存首元素，长数据块因此用最后一个突发的首元素填充。",
    moved(IN, pad_copy(IN, blockLen=1028), src_at=1024, dst_at=1024),
)
class FillLatchedPerBurst(Faulty):
    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        return super().fill_element(step, block[len(block) - 1 & -1024 :])


@fault(
    "When an atomic store is split at a 4 KiB line of GM, only its first part is atomic.",
    "原子写入在 GM 的 4 KiB 边界拆分后，只有前半段带原子属性。",
    call("SetAtomicMax", dtype="int8_t"),
    call("write", mem="UB", addr=0, data="01" * 64),
    call("write", mem="GM", addr=PAGE - 32, data="02" * 64),
    [copy(OUT, dst=PAGE - 32, blockLen=2), call("read", mem="GM", addr=PAGE - 32, size=64)],
)
class SplitBurstLosesAtomic(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        reply = super().store(targets, blocks)
        if self.atomic():
            for addr, block in zip(targets, blocks, strict=True):
                head = PAGE - addr % PAGE
                self.gm.write(addr + head, block[head:])
        return reply
