"""Address generators and fast paths that fail on a relation between strides, gaps and lengths."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import Loop

from .block_streams import WrongFetch
from .kinds import Faulty, Misread
from .mechanisms import InFlight, Starts, fill, ramp, read, spanning
from .registry import fault
from .steps import IN, OUT, copy, loop, moved, pad_copy


@fault(
    "An inbound broadcast clones the UB span of its first iteration, gaps between blocks included.",
    "搬入的内层源步长为 0 时直接复制第一次迭代的整段 UB，数据块之间的间隔也被复制。",
    [fill("GM", 0, 64, 1), ramp("UB", 0, 192), loop(IN, 2, 1, 0, 96)],
    [copy(IN, blockCount=2, dstGap=1), read("UB", 0, 192)],
)
class BroadcastClonesGaps(InFlight):
    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        reply, loop = super().load(step, layout, starts), self.loop
        span = (layout.blocks - 1) * layout.ub_pitch + layout.left + layout.length + layout.right
        if loop.size1 > 1 and layout.blocks > 1 and not loop.src1 and loop.dst1 >= span:
            for row in sorted({dst for _, dst in starts[:: loop.size1]}):
                first = self.ub.read(row, span)
                for i in range(1, loop.size1):
                    self.ub.write(row + i * loop.dst1, first)
        return reply


@fault(
    "When both source strides are powers of two, the two loop offsets are ORed, not added.",
    "两层循环的源步长都是 2 的幂时，两个偏移按位或而不是相加。",
    moved(IN, loop(IN, 3, 2, 32, 32, 64, 96), copy(IN)),
)
class PowerOfTwoOffsetsOred(Faulty):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        starts = super().iterations(step, loop)
        if (loop.src1.bit_count(), loop.src2.bit_count()) != (1, 1):
            return starts
        return [
            (src - (n % loop.size1 * loop.src1 & n // loop.size1 * loop.src2), dst)
            for n, (src, dst) in enumerate(starts)
        ]


@fault(
    "The inner loop of a one-block store becomes blocks, and a negative UB gap is clamped to 0.",
    "单数据块搬出的内层循环被改写成多个数据块，源步长小于块长时负的 UB 间隔被钳位到 0。",
    moved(OUT, loop(OUT, 2, 1, 32, 64), copy(OUT, blockLen=2)),
)
class SlidingWindowGapClamped(InFlight):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        # A stride of 0 is a broadcast, which is not rewritten.
        if step["type"] == OUT and self.layout.blocks == 1 and loop.src1:
            loop = loop._replace(src1=max(loop.src1, (self.layout.length + 31) & -32))
        return super().iterations(step, loop)


@fault(
    "Iterations of up to 16 bytes are issued in pairs, and a pair does not take the outer step.",
    "不超过 16 字节的迭代两两发射，loop1Size 为奇数时跨外层循环的那一对仍按内层步长取数。",
    moved(OUT, loop(OUT, 3, 2, 32, 8, 128, 64), pad_copy(OUT, blockLen=8)),
)
class PairedIterationsMissOuterStep(InFlight):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        starts, layout = super().iterations(step, loop), self.layout
        if layout.blocks == 1 and layout.length <= 16 and loop.size1 > 1:
            for n in range(1, len(starts), 2):
                starts[n] = starts[n - 1][0] + loop.src1, starts[n][1]
        return starts


@fault(
    "DataCopy tests for a contiguous copy by adding its two gaps in 16 bits.",
    "DataCopy 用 srcGap 与 dstGap 的 16 位之和判断是否连续，和为 65536 时被当作连续搬运。",
    moved(IN, copy(IN, blockCount=2, srcGap=65535, dstGap=1), src_at=2**21),
)
class GapSumWrapsToContiguous(Misread, op="DataCopy"):
    def sees(self, step: Step) -> Step:
        return {} if (step["srcGap"] + step["dstGap"]) % 2**16 else {"srcGap": 0, "dstGap": 0}


@fault(
    "A negative GM gap that steps back over a 4 GiB boundary does not borrow from the high word.",
    "负的 GM 间隔回退越过 4 GiB 边界时，没有向地址的高 32 位借位。",
    [ramp("GM", 2**32 - 24, 64), pad_copy(IN, src=2**32 - 24, blockCount=2, srcStride=-16)],
    read("UB", 0, 64),
)
class StepBackLosesBorrow(WrongFetch):
    def fetch(self, sources: list[int]) -> list[bytes]:
        count, length = self.layout.blocks, self.layout.length
        if self.layout.gm_pitch < length:
            for n in range(1, len(sources)):
                if n % count:
                    end = sources[n - 1] + length
                    sources[n] = (end & -(2**32)) + (end + self.layout.gm_pitch - length) % 2**32
        return super().fetch(sources)


@fault(
    "Bytes that a negative GM gap reads again come from a ring of 256, however far it steps back.",
    "负的 GM 间隔重复读取的字节取自 256 字节的环形缓冲，回退更远时读到错误的数据。",
    spanning(IN, 640, pad_copy(IN, blockCount=2, blockLen=320, srcStride=-288)),
)
class StepBackOutrunsHistory(WrongFetch):
    def fetch(self, sources: list[int]) -> list[bytes]:
        blocks, back = super().fetch(sources), self.layout.length - self.layout.gm_pitch
        if back > 256:
            for n in range(1, len(blocks)):
                if n % self.layout.blocks:
                    again = blocks[n - 1][-256:] * (back // 256 + 1)
                    blocks[n] = again[-back:] + blocks[n][back:]
        return blocks


@fault(
    "The offset of an outbound block is a 32-bit product whenever the GM pitch fits 32 bits.",
    "搬出的 GM 块间距不超过 32 位时，数据块偏移用 32 位乘法计算而发生回绕。",
    moved(OUT, pad_copy(OUT, blockCount=4, dstStride=3 * 2**29 - 32), dst_at=9 * 2**29),
)
class BlockOffsetProductWraps(InFlight):
    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        count, pitch = self.layout.blocks, self.layout.gm_pitch
        if pitch < 2**32 <= (count - 1) * pitch:
            targets = [addr - (n % count * pitch & -(2**32)) for n, addr in enumerate(targets)]
        return super().store(targets, blocks)
