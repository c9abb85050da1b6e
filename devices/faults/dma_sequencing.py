"""Faults in how the DMA engine splits, steps and shortens a copy."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import Loop
from ascert.devices.simple.memory import Memory

from .block_streams import SkipsBytes, Spans, WrongFetch
from .kinds import Faulty, WrongLoop
from .mechanisms import InFlight, Starts, WrongFill, fill, ramp, read, spanning
from .registry import fault
from .steps import IN, OUT, copy, loop, looped, moved, pad_copy

PAGE, BANK = 4096, 2**16


@fault(
    "A whole data block of left fill uses up the beat that primes the shifter of a skewed load.",
    "左填充恰为一个 DataBlock 且 GM 地址非对齐时，移位器预读的一拍被填充消耗，开头的数据丢失。",
    moved(IN, pad_copy(IN, src=5, isPad=True, leftPadding=32)),
)
class FillBeatConsumesPrimingRead(WrongFill):
    def patch(self, step: Step, layout: BlockLayout, gm: int, ub: int) -> None:
        if layout.left == 32:
            self.ub.write(ub + 32, self.ub.read(ub, min(-gm % 32, layout.length)))


@fault(
    "A copy of 16 KiB or more is shared by two channels, which round an odd loop2Size differently.",
    "不小于 16 KiB 的搬运按外层循环分给两个通道，loop2Size 为奇数时源和目的的分界取整不一致。",
    [ramp("GM", 0, 3 * 6144), loop(IN, 2, 3, 3072, 3072, 6144, 6144), copy(IN, blockLen=96)],
    read("UB", 2 * 6144, 32),
)
class SecondChannelStartsEarly(InFlight):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        starts = super().iterations(step, loop)
        large = len(starts) * self.layout.blocks * self.layout.length >= 2**14
        if not large or loop.size1 == 1 or loop.size2 % 2 == 0:
            return starts
        split = (loop.size2 + 1) // 2 * loop.size1
        return starts[:split] + [(src - loop.src2, dst) for src, dst in starts[split:]]


@fault(
    "A dense inbound broadcast grows by doubling, and tops up with only one more power of two.",
    "连续排布的搬入广播以倍增方式复制，余下的部分只补一次 2 的幂。",
    looped(IN, 7, 1, 0, 32),
)
class DoublingTopsUpOnce(SkipsBytes, path=IN):
    def skipped(self, memory: Memory, targets: list[int], length: int) -> Spans:
        size, dense = self.loop.size1, self.layout.blocks == 1 and self.loop.dst1 == length
        if not self.applies(self.step) or self.loop.src1 or not dense:
            return []
        done = sum([1 << n for n in range(size.bit_length()) if size >> n & 1][-2:])
        return [(addr, length) for n, addr in enumerate(targets) if n % size >= done]


@fault(
    "An outer step back to the same GM page reuses its TLB slot, which 16 more pages have evicted.",
    "外层步进回到同一个 GM 页时沿用其 TLB 表项号，而内层循环超过 16 页时该表项已被替换。",
    [fill("GM", 0, 17 * PAGE, 0), ramp("GM", 0, 64), loop(IN, 17, 2, PAGE, 32, 32, 544)],
    [copy(IN), read("UB", 544, 32)],
)
class OuterStepReusesEvictedSlot(WrongFetch):
    def fetch(self, sources: list[int]) -> list[bytes]:
        taken, row = sources.copy(), self.layout.blocks * self.loop.size1
        for n in range(row, len(sources), row):
            pages = list(dict.fromkeys(addr // PAGE for addr in sources[n - row : n]))
            if sources[n] // PAGE == pages[0]:
                taken[n] = pages[len(pages) - 1 & -16] * PAGE + sources[n] % PAGE
        return super().fetch(taken)


@fault(
    "blockLen is added to the low word of a wide GM gap, and the carry is not passed on.",
    "GM 间隔超过 32 位时 blockLen 只加到其低位字上，进位没有传给高位字。",
    moved(IN, pad_copy(IN, blockCount=2, srcStride=2**33 - 16), src_at=2**33),
)
class WidePitchLosesCarry(Faulty):
    def pad_layout(self, step: Step) -> BlockLayout:
        layout = super().pad_layout(step)
        high = layout.gm_pitch - layout.length & -(2**32)
        return layout._replace(gm_pitch=high + layout.gm_pitch % 2**32) if high > 0 else layout


@fault(
    "A packed stride register passes through double, so a large UB stride rounds the GM stride.",
    "打包后的步长寄存器经由 double 传递，UB 步长较大时 GM 步长的低位被舍入。",
    looped(IN, 2, 1, 33, 8192, dst_at=8192),
)
class PackedStridesPassThroughDouble(WrongLoop):
    def uses(self, loop: Loop, step: Step) -> Loop:
        def rounded(gm: int, ub: int) -> int:
            return int(float(ub << 40 | gm)) - (ub << 40)

        _, _, src1, src2, dst1, dst2 = loop
        if step["type"] == IN:
            return loop._replace(src1=rounded(src1, dst1), src2=rounded(src2, dst2))
        return loop._replace(dst1=rounded(dst1, src1), dst2=rounded(dst2, src2))


@fault(
    "Bytes that a negative gap reads again come from the last block in UB, left fill not counted.",
    "负间隔重复读取的字节取自 UB 中的上一个数据块，但偏移没有计入左填充。",
    moved(IN, pad_copy(IN, blockCount=2, srcStride=-8, isPad=True, leftPadding=4)),
)
class WindowReuseIgnoresLeftFill(WrongFetch):
    def fetch(self, sources: list[int]) -> list[bytes]:
        blocks, (count, length, pitch, _, left, *_) = super().fetch(sources), self.layout
        for n in range(len(blocks) if left and 0 < pitch < length else 0):
            if n % count:
                image = self.padded(self.step, blocks[n - 1], left, 0)
                blocks[n] = image[pitch:length] + blocks[n][length - pitch :]
        return blocks


@fault(
    "Loops that transpose run in tiles of 8 by 8, and the two edge passes both omit the corner.",
    "构成转置的两层循环按 8×8 分块执行，两条余边的处理都漏掉了角块。",
    spanning(IN, 81 * 32, loop(IN, 9, 9, 288, 32, 32, 288), copy(IN)),
)
class TransposerOmitsCorner(SkipsBytes):
    def skipped(self, memory: Memory, targets: list[int], length: int) -> Spans:
        size1, size2, src1, src2, dst1, dst2 = self.loop
        transposes = src2 == dst1 == length or src1 == dst2 == length
        if not transposes or min(size1, size2) < 8 or self.layout.blocks > 1:
            return []
        rows, columns = range(size2 & -8, size2), range(size1 & -8, size1)
        return [(targets[j * size1 + i], length) for j in rows for i in columns]


@fault(
    "Overlapping inner iterations are cut to their stride, even the last before an outer step.",
    "目的地址重叠的内层迭代被裁剪到步长，外层步进前的最后一次迭代也不例外，其尾部丢失。",
    [ramp("UB", 0, 128), fill("GM", 0, 128, 0), loop(OUT, 2, 2, 32, 16, 64, 64), copy(OUT)],
    read("GM", 32, 16),
)
class OverlapTrimCutsRowEnd(SkipsBytes):
    def skipped(self, memory: Memory, targets: list[int], length: int) -> Spans:
        size, stride = self.loop.size1, self.loop.dst1
        if size == 1 or self.layout.blocks > 1 or not 0 < stride < length:
            return []
        return [(addr + stride, length - stride) for addr in targets[size - 1 : -1 : size]]


@fault(
    "An unaligned beat of a Compact store reads one UB bank, and wraps at a 64 KiB boundary.",
    "Compact 搬出的非对齐一拍只读一个 UB bank，跨越 64 KiB 边界时回绕到该 bank 的开头。",
    [fill("UB", 0, 32, 0), ramp("UB", BANK - 32, 64)],
    [pad_copy(OUT, mode="Compact", src=BANK - 32, blockCount=2, blockLen=20), read("GM", 0, 40)],
)
class UnalignedBeatStaysInBank(InFlight, where={"mode": "Compact"}):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        if self.applies(self.step):
            count, length, *_ = self.layout
            starts = self.iterations(self.step, self.loop)
            for n, addr in enumerate(src + i * length for src, _ in starts for i in range(count)):
                cut = -addr % BANK
                if (size := min(addr % 32, length - cut)) > 0:
                    wrapped = self.ub.read(addr + cut - BANK, size)
                    blocks[n] = blocks[n][:cut] + wrapped + blocks[n][cut + size :]
        return super().store(targets, blocks)


@fault(
    "The test for joining both loops compares the GM strides with the 21-bit comparator of UB.",
    "判断两层循环能否合并时，GM 步长也用 UB 侧的 21 位比较器比较。",
    looped(IN, 2, 2, 32, 32, 2**21 + 64, 64, src_at=2**21),
)
class LoopJoinComparesLowBits(WrongLoop):
    def uses(self, loop: Loop, step: Step) -> Loop:
        src2, dst2 = loop.size1 * loop.src1, loop.size1 * loop.dst1
        joins = loop.size1 > 1 and (src2 - loop.src2) % 2**21 == (dst2 - loop.dst2) % 2**21 == 0
        return loop._replace(src2=src2, dst2=dst2) if joins else loop


@fault(
    "The write combiner counts bytes to find a full beat, so overlap makes it write the holes too.",
    "写合并按累计字节数判断一拍是否写满，目的地址重叠时未写到的字节也被清零。",
    [ramp("UB", 0, 64), fill("GM", 0, 32, 7), loop(OUT, 2, 1, 32, 8)],
    [pad_copy(OUT, blockLen=16), read("GM", 24, 8)],
)
class CombinerCountsBytesTwice(Faulty):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        length = len(blocks[0])
        counts: dict[int, int] = {}
        for addr in targets if length < 32 and not self.atomic() else []:
            beat = addr & -32
            counts[beat] = counts.get(beat, 0) + min(length, beat + 32 - addr)
            if counts[beat] >= 32:
                self.gm.write(beat, bytes(32))
        return super().store(targets, blocks)
