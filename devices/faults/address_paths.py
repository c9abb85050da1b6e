"""Fast paths, adders and byte shifters that fail when the fields of a copy line up in some way."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import STORAGE
from ascert.devices.simple.layouts import BlockLayout, align32
from ascert.devices.simple.loops import Loop

from .kinds import Faulty, WrongLoop
from .mechanisms import InFlight, Starts, WrongFill, fill, ramp, read, spanning
from .registry import fault
from .steps import IN, OUT, call, loop, moved, pad_copy

PADDED = {"isPad": True, "paddingValue": 0xA5}


@fault(
    "The test for folding both loops into one multiplies the destination stride by loop2Size.",
    "判断能否把两层循环合并时，目的步长误乘了 loop2Size。",
    moved(OUT, loop(OUT, 2, 3, 32, 32, 64, 96), pad_copy(OUT)),
)
class LoopFoldTestsWrongSize(WrongLoop):
    def uses(self, loop: Loop, step: Step) -> Loop:
        folds = (loop.src2, loop.dst2) == (loop.size1 * loop.src1, loop.size2 * loop.dst1)
        return loop._replace(dst2=loop.size1 * loop.dst1) if folds and loop.size1 > 1 else loop


@fault(
    "Compact iterations that abut on both sides are merged, so the fill between them is lost.",
    "Compact 模式下两侧都首尾相接的内层迭代被合并，迭代之间的填充丢失。",
    moved(
        IN, loop(IN, 2, 1, 40, 64), pad_copy(IN, mode="Compact", blockCount=2, blockLen=20) | PADDED
    ),
)
class CompactIterationsMerged(InFlight):
    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        loop, size = self.loop, layout.blocks * layout.length
        abut = (loop.src1, loop.dst1) == (layout.blocks * layout.gm_pitch, align32(size))
        if layout.tail and layout.blocks > 1 and abut:
            layout = layout._replace(
                blocks=layout.blocks * loop.size1, tail=-size * loop.size1 % 32
            )
            starts = starts[:: loop.size1]
        return super().load(step, layout, starts)


@fault(
    "The adder of the GM start and both loop offsets passes on only one carry out of 32 bits.",
    "GM 起始地址与两层循环偏移三数相加时，低 32 位只能向上传递一个进位。",
    [fill("UB", 0, 32, 1), fill("GM", 3 * 2**32 - 224, 32, 0)],
    [loop(OUT, 2, 2, 0, 2**32 - 64, 0, 2**32 - 128), pad_copy(OUT, dst=2**32 - 32)],
    read("GM", 3 * 2**32 - 224, 32),
)
class AddressAdderDropsSecondCarry(Faulty):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        def total(*terms: int) -> int:
            return sum(terms) - (2**32 if sum(term % 2**32 for term in terms) >= 2**33 else 0)

        src, dst = step["src"], step["dst"]
        return [
            (total(src, i * loop.src1, j * loop.src2), total(dst, i * loop.dst1, j * loop.dst2))
            for j in range(loop.size2)
            for i in range(loop.size1)
        ]


@fault(
    "A block split at a 4 KiB page of GM is filled with the first element of its last piece.",
    "数据块在 GM 的 4 KiB 页边界被拆分后，用最后一段的首元素填充。",
    [ramp("GM", 4090, 20), pad_copy(IN, src=4090, blockLen=20), read("UB", 0, 32)],
)
class FirstElementRelatchedAtPage(WrongFill, where={"isPad": False, "mode": "Normal"}):
    def patch(self, step: Step, layout: BlockLayout, gm: int, ub: int) -> None:
        page, width = (gm + layout.length - 1) & -4096, STORAGE[step["dtype"]].itemsize
        if page > gm and not (step["leftPadding"] or step["rightPadding"] or self.pad_value):
            self.ub.write(ub + layout.length, self.gm.read(page, width) * (layout.right // width))


@fault(
    "When an outer iteration starts in the GM data block just updated, that atomic update is lost.",
    "外层迭代的起点落在刚更新过的 GM DataBlock 内时，前一次原子更新丢失。",
    moved(
        OUT,
        [call("SetAtomicMax", dtype="int8_t"), loop(OUT, 2, 2, 32, 8, 64, 16)],
        pad_copy(OUT, blockLen=8),
    ),
)
class AtomicHazardAtOuterStep(InFlight):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        row, lost = self.loop.size1 * self.layout.blocks, []
        if self.atomic() and self.loop.size1 > 1:
            for n in range(row, len(targets), row):
                end = targets[n - 1] + len(blocks[0])
                start = max(targets[n - 1], targets[n] & -32)
                if start < end <= targets[n]:
                    lost.append((start, self.gm.read(start, end - start)))
        reply = super().store(targets, blocks)
        for addr, old in lost:
            self.gm.write(addr, old)
        return reply


@fault(
    "The store shifter is not drained at an outer step if a block spills one byte into a beat.",
    "外层循环切换时，若数据块只有一个字节溢入下一拍，搬出移位器不会将其写出。",
    moved(OUT, loop(OUT, 2, 2, 32, 33, 64, 128), pad_copy(OUT)),
)
class LastByteLeftInShifter(InFlight):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        row, length = self.loop.size1 * self.layout.blocks, len(blocks[0])
        ends = [addr + length - 1 for addr in targets[row - 1 : -1 : row] if addr % 32]
        kept = [(end, self.gm.read(end, 1)) for end in ends if end % 32 == 0 and length > 1]
        reply = super().store(targets, blocks)
        for addr, old in kept:
            self.gm.write(addr, old)
        return reply


@fault(
    "A block repeated by a srcStride of -blockLen is fetched again only when the inner loop steps.",
    "srcStride 为 -blockLen 时重复的数据块只在内层循环步进时重新读取，外层步进时不读取。",
    moved(IN, loop(IN, 2, 2, 32, 64, 64, 128), pad_copy(IN, blockCount=2, srcStride=-32)),
)
class RepeatedBlockStaleAtOuterStep(InFlight):
    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        if layout.gm_pitch == 0 and layout.blocks > 1:
            starts = starts.copy()
            for n in range(self.loop.size1, len(starts), self.loop.size1):
                starts[n] = starts[n - 1][0], starts[n][1]
        return super().load(step, layout, starts)


@fault(
    "Inbound loops are interchanged when the outer one is contiguous in GM, but not their sizes.",
    "搬入的外层循环在 GM 上连续时交换两层循环，却没有交换循环次数。",
    spanning(IN, 512, loop(IN, 2, 3, 128, 32, 32, 128), pad_copy(IN)),
)
class LoopInterchangeKeepsSizes(InFlight):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        contiguous = loop.src2 == self.layout.length < loop.src1 and self.layout.blocks == 1
        if step["type"] == IN and contiguous and min(loop.size1, loop.size2) > 1:
            loop = loop._replace(size1=loop.size2, size2=loop.size1)
        return super().iterations(step, loop)


@fault(
    "Ragged outbound blocks with equal pitches and no UB gap are sent as one burst, gaps included.",
    "搬出的非对齐数据块两侧间距相等且 UB 侧无间隔时合并为一次突发，GM 间隔也被写入。",
    moved(OUT, pad_copy(OUT, blockCount=3, blockLen=44, dstStride=20)),
)
class EqualPitchesBecomeOneBurst(Faulty):
    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        pitch = align32(layout.length)
        if step["type"] == OUT and layout.blocks and layout.gm_pitch == layout.ub_pitch == pitch:
            layout = BlockLayout(1, (layout.blocks - 1) * pitch + layout.length, 0, 0)
        return super().copy(step, layout)


@fault(
    "When the GM misalignment equals the left padding, the bypassed shifter lets GM bytes through.",
    "GM 地址的非对齐量等于左侧填充字节数时移位器被旁路，左侧填充变成 GM 中的数据。",
    moved(IN, pad_copy(IN, src=12, leftPadding=12) | PADDED),
)
class ShifterBypassSkipsLeftFill(WrongFill):
    def patch(self, step: Step, layout: BlockLayout, gm: int, ub: int) -> None:
        if gm % 32 == layout.left and layout.length >= 32:
            self.ub.write(ub, self.gm.read(gm - layout.left, layout.left))


@fault(
    "Compact fill is rotated with the data when the last block starts inside a GM element.",
    "Compact 模式下最后一个数据块的 GM 地址未按元素对齐时，填充值随数据一起被循环移位。",
    moved(
        IN,
        pad_copy(IN, mode="Compact", dtype="int16_t", blockCount=2, blockLen=6, srcStride=1)
        | PADDED,
    ),
)
class CompactFillFollowsGmPhase(WrongFill, where={"mode": "Compact"}):
    def patch(self, step: Step, layout: BlockLayout, gm: int, ub: int) -> None:
        phase = (gm + (layout.blocks - 1) * layout.gm_pitch) % STORAGE[step["dtype"]].itemsize
        end = ub + layout.blocks * layout.length
        pattern = self.ub.read(end, layout.tail)
        self.ub.write(end, pattern[phase:] + pattern[:phase])


@fault(
    "An atomic Compact copy keeps its byte offset in the UB data block across an outer step.",
    "Compact 模式的原子搬出在外层循环切换时，未清除 UB DataBlock 内的字节偏移。",
    moved(
        OUT,
        [call("SetAtomicMax", dtype="int8_t"), loop(OUT, 1, 2, 0, 0, 64, 64)],
        pad_copy(OUT, mode="Compact", blockCount=2, blockLen=12),
    ),
)
class CompactOffsetSurvivesOuterStep(InFlight, path=OUT, where={"mode": "Compact"}):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        starts = super().iterations(step, loop)
        if self.applies(step) and self.atomic():
            residue = self.layout.blocks * self.layout.length % 32
            for n in range(loop.size1, len(starts), loop.size1):
                starts[n] = starts[n][0] + residue, starts[n][1]
        return starts
