"""Faults in the registers, the address generator and the fast paths of loop mode."""

from ascert.devices.simple.copies import GM_SIDE, UB_SIDE
from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import Loop

from .block_streams import WrongFetch
from .kinds import Faulty, LosesLoopBits, WrongLoop
from .mechanisms import InFlight, Starts, spanning
from .registry import fault
from .steps import IN, OUT, copy, loop, looped, moved, pad_copy


def strides(settings: Loop, side: str) -> tuple[int, int]:
    """The inner and the outer stride on the side "src" or "dst"."""
    return (settings.src1, settings.src2) if side == "src" else (settings.dst1, settings.dst2)


def with_outer_stride(settings: Loop, side: str, stride: int) -> Loop:
    return settings._replace(src2=stride) if side == "src" else settings._replace(dst2=stride)


@fault(
    "An outer step rewinds the GM address by the span of the inner loop, held in 32 bits.",
    "外层循环步进时按内层循环的跨度回退 GM 地址，而该跨度只保存了 32 位。",
    looped(IN, 2, 2, 2**32, 32, 32, 64, src_at=2**32),
)
class RewindSpanHas32Bits(WrongLoop):
    def uses(self, loop: Loop, step: Step) -> Loop:
        side = GM_SIDE[step["type"]]
        inner, outer = strides(loop, side)
        span = max(loop.size1 - 1, 0) * inner
        return with_outer_stride(loop, side, outer + span - span % 2**32)


@fault(
    "loop2Size is shifted into the size register as a uint32, which leaves 11 of its bits.",
    "loop2Size 以 uint32 左移拼入循环次数寄存器，只剩下低 11 位。",
    moved(OUT, loop(OUT, 1, 2049, d2=1), pad_copy(OUT, blockLen=1)),
)
class OuterSizePackedIn32Bits(LosesLoopBits, setting="size2", mask=2**11 - 1): ...


@fault(
    "An inner loop that steps by one block is folded into blockLen, but the gaps are not reduced.",
    "步长等于块长的内层循环被并入 blockLen，块间隔却没有相应减小。",
    moved(IN, loop(IN, 2, 1, 32, 32), copy(IN, blockCount=2, srcGap=1, dstGap=1)),
)
class FoldedLengthKeepsGaps(Faulty):
    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        loop = self.loop_for(step)
        plain = step.get("mode") != "Compact" and not layout.left and not layout.right
        if plain and loop.size1 > 1 and loop.src1 == loop.dst1 == layout.length:
            more = (loop.size1 - 1) * layout.length
            layout = layout._replace(gm_pitch=layout.gm_pitch + more)
            layout = layout._replace(ub_pitch=layout.ub_pitch + more)
        return super().copy(step, layout)


@fault(
    "The test for joining both loops divides the GM strides, and ignores the remainder.",
    "判断两层循环能否合并时对两个 GM 步长做整除，忽略了余数。",
    looped(IN, 2, 2, 32, 32, 72, 64),
)
class LoopJoinIgnoresRemainder(WrongLoop):
    def uses(self, loop: Loop, step: Step) -> Loop:
        side = GM_SIDE[step["type"]]
        (gm1, gm2), (ub1, ub2) = strides(loop, side), strides(loop, UB_SIDE[step["type"]])
        if loop.size1 > 1 and gm1 and gm2 // gm1 == loop.size1 and ub2 == ub1 * loop.size1:
            return with_outer_stride(loop, side, gm1 * loop.size1)
        return loop


@fault(
    "The test for the aligned fast path leaves out the outer GM stride, whose low bits are lost.",
    "对齐快速通路的判断漏掉了外层 GM 步长，导致地址低位丢失。",
    looped(IN, 2, 2, 32, 32, 100, 64),
)
class AlignedPathOmitsOuterStride(InFlight):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        starts, side = super().iterations(step, loop), GM_SIDE[step["type"]]
        if (step[side] | self.layout.length | self.layout.gm_pitch | strides(loop, side)[0]) % 32:
            return starts
        return [(src & ~31, dst & ~31) for src, dst in starts]


@fault(
    "An outer broadcast replays a buffer of 2 KiB whenever one iteration, not all, fits in it.",
    "外层广播从 2 KiB 缓冲区重放数据，却只检查单次迭代而非整个内层循环能否放下。",
    spanning(IN, 6144, loop(IN, 3, 2, 1024, 1024, 0, 3072), pad_copy(IN, blockLen=1024)),
)
class ReplayBufferSizedPerIteration(WrongFetch):
    def fetch(self, sources: list[int]) -> list[bytes]:
        blocks, length = super().fetch(sources), self.layout.length
        if self.loop.src2 or self.loop.size2 < 2 or self.layout.blocks * length > 2048:
            return blocks
        first = blocks[: len(blocks) // self.loop.size2]
        data, ring = b"".join(first), bytearray(2048)
        for at in range(0, len(data), 2048):
            piece = data[at : at + 2048]
            ring[: len(piece)] = piece
        replay = bytes(ring) * (len(data) // 2048 + 1)
        again = [replay[at : at + length] for at in range(0, len(data), length)]
        return first + again * (self.loop.size2 - 1)


@fault(
    "Both paths share the flag that makes the next copy reload its loop settings.",
    "两条通路共用一个“循环参数待加载”标志，先执行的搬运会将其清除。",
    moved(OUT, loop(IN, 2, 1, 32, 32), loop(OUT, 2, 1, 32, 32), copy(IN, dst=512), copy(OUT)),
)
class PathsShareReloadFlag(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.loaded, self.dirty = self.loops.copy(), False

    def execute(self, step: Step) -> Reply:
        reply = super().execute(step)
        self.dirty |= step["op"] in ("SetLoopModePara", "ResetLoopModePara")
        if step["op"] == "InitSocState":
            self.loaded = self.loops.copy()
        return reply

    def loop_for(self, step: Step) -> Loop:
        if self.dirty:
            self.loaded[step["type"]], self.dirty = super().loop_for(step), False
        return self.loaded[step["type"]]


@fault(
    "A long inner loop runs in batches of 256, and the last takes the remainder even if that is 0.",
    "较长的内层循环按每批 256 次执行，最后一批取余数，余数为 0 时整批丢失。",
    spanning(OUT, 512, loop(OUT, 512, 1, 0, 1), pad_copy(OUT, blockLen=1)),
)
class FullLastBatchIsEmpty(Faulty):
    def iterations(self, step: Step, loop: Loop) -> Starts:
        if loop.size1 > 256 and loop.size1 % 256 == 0:
            loop = loop._replace(size1=loop.size1 - 256)
        return super().iterations(step, loop)
