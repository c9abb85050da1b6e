"""Copies between GM and UB: their checks, addresses, padding and atomics."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .compute import ComputeUnit
from .core import Refused, Reply, Step
from .formats import FLOAT8, INTEGERS, STORAGE, Array, flush_subnormals
from .loops import INBOUND, OFF, OUTBOUND, Loop, LoopUnit
from .memory import Memory, junk

UB_SIZE = 256 * 1024
GM_SIDE = {INBOUND: "src", OUTBOUND: "dst"}
UB_SIDE = {INBOUND: "dst", OUTBOUND: "src"}


def align32(size: int) -> int:
    return -(-size // 32) * 32


class BlockLayout(NamedTuple):
    """One loop iteration: so many blocks of `length` bytes, a pitch apart on each side."""

    blocks: int
    length: int
    gm_pitch: int
    ub_pitch: int
    left: int = 0  # Bytes of fill before and after each block in UB ...
    right: int = 0
    tail: int = 0  # ... and after the last one, in Compact mode.


class CopyUnit(ComputeUnit, LoopUnit):
    # Not limits of the hardware: a larger copy would keep this simulator busy for minutes.
    max_blocks = 2**22
    max_bytes = 2**30

    def power_on(self) -> None:
        super().power_on()
        self.gm, self.ub = Memory(), Memory()
        self.pad_value: tuple[str, int] | None = None
        self.pad_value_was_set = False

    def init_soc_state(self, step: Step) -> Reply:
        self.loops = dict.fromkeys(self.loops, OFF)
        self.pad_value = None
        return super().init_soc_state(step)

    def set_pad_value(self, step: Step) -> Reply:
        self.pad_value = step["dtype"], step["paddingValue"]
        self.pad_value_was_set = True
        return {}

    def data_copy(self, step: Step) -> Reply:
        self.check_range(step, "blockCount", 0, 4096)
        gm, ub = GM_SIDE[step["type"]], UB_SIDE[step["type"]]
        self.check_multiple(step, gm, STORAGE[step["dtype"]].itemsize)
        length = 32 * step["blockLen"]
        gm_pitch, ub_pitch = length + 32 * step[f"{gm}Gap"], length + 32 * step[f"{ub}Gap"]
        return self.copy(step, BlockLayout(step["blockCount"], length, gm_pitch, ub_pitch))

    def data_copy_pad(self, step: Step) -> Reply:
        self.check_pad_copy(step)
        return self.copy(step, self.pad_layout(step))

    def check_pad_copy(self, step: Step) -> None:
        if step["dtype"] in FLOAT8 and self.readings["open.pad-8-bit-floats"] == "refused":
            raise Refused("unsupported", "dtype", f"DataCopyPad does not take {step['dtype']}")
        width = STORAGE[step["dtype"]].itemsize
        wide = self.readings["open.pad-count"] == "to-65535"
        self.check_range(step, "blockCount", 0, 65536 if wide else 4096)
        self.check_range(step, "blockLen", 0, 2**21)
        self.check_multiple(step, "blockLen", width)
        if step["type"] == INBOUND:
            self.check_range(step, "srcStride", -step["blockLen"], 2**40)
            self.check_range(step, "dstStride", 0, 65536)
            self.check_range(step, "leftPadding", 0, 32 // width + 1)
            self.check_range(step, "rightPadding", 0, 32 // width + 1)
            if width == 8:
                self.check_range(step, "paddingValue", 0, 1)
            if self.readings["open.loop-padding"] == "refused":
                self.check_padding_in_loop(step)
        else:
            steps_back = self.readings["open.negative-gm-gap"] == "steps-back"
            self.check_range(step, "srcStride", 0, 65536)
            self.check_range(step, "dstStride", -step["blockLen"] if steps_back else 0, 2**40)

    def check_padding_in_loop(self, step: Step) -> None:
        padded = step["mode"] == "Normal" and (step["leftPadding"] or step["rightPadding"])
        if padded and self.loops[INBOUND].on:
            raise Refused("state", None, "there is no left or right padding in loop mode")

    def pad_layout(self, step: Step) -> BlockLayout:
        count, length, inbound = step["blockCount"], step["blockLen"], step["type"] == INBOUND
        gm_pitch = length + step["srcStride" if inbound else "dstStride"]
        if step["mode"] == "Compact":
            tail = align32(count * length) - count * length if inbound else 0
            return BlockLayout(count, length, gm_pitch, length, tail=tail)
        if not inbound:
            return BlockLayout(count, length, gm_pitch, align32(length) + 32 * step["srcStride"])
        width = STORAGE[step["dtype"]].itemsize
        left = step["leftPadding"] * width
        padded = align32(left + length + step["rightPadding"] * width)
        ub_pitch = padded + 32 * step["dstStride"]
        return BlockLayout(count, length, gm_pitch, ub_pitch, left, padded - left - length)

    def loop_for(self, step: Step) -> Loop:
        return self.loops[step["type"]]

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        loop, path = self.loop_for(step), step["type"]
        self.check_multiple(step, UB_SIDE[path], 32)
        if loop.on and self.readings["open.gm-start"] == "refused":
            self.check_multiple(step, GM_SIDE[path], 32)
        blocks = loop.size1 * loop.size2 * layout.blocks
        if blocks <= 0 or layout.length <= 0:
            return {}
        self.check_bounds(step, layout, loop)
        if blocks > self.max_blocks or blocks * layout.length > self.max_bytes:
            raise Refused("unsupported", None, "the copy is too large for this simulator")
        starts = self.iterations(step, loop)
        if path == INBOUND:
            return self.load(step, layout, starts)
        count, length = range(layout.blocks), layout.length
        sources = [src + n * layout.ub_pitch for src, _ in starts for n in count]
        targets = [dst + n * layout.gm_pitch for _, dst in starts for n in count]
        return self.store(targets, [self.ub.read(addr, length) for addr in sources])

    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        ub = UB_SIDE[step["type"]]
        stride1, stride2 = (loop.dst1, loop.dst2) if ub == "dst" else (loop.src1, loop.src2)
        last_iteration = step[ub] + (loop.size1 - 1) * stride1 + (loop.size2 - 1) * stride2
        last_block = last_iteration + (layout.blocks - 1) * layout.ub_pitch
        end = last_block + layout.left + layout.length + layout.right + layout.tail
        if end > UB_SIZE:
            raise Refused("bounds", None, f"the copy ends at byte {end}, and UB at {UB_SIZE}")

    def iterations(self, step: Step, loop: Loop) -> list[tuple[int, int]]:
        """The source and destination address of each iteration."""
        src, dst = step["src"], step["dst"]
        size1, size2, src1, src2, dst1, dst2 = loop
        return [
            (src + j * src2 + i * src1, dst + j * dst2 + i * dst1)
            for j in range(size2)
            for i in range(size1)
        ]

    def load(self, step: Step, layout: BlockLayout, starts: list[tuple[int, int]]) -> Reply:
        count, length, gm_pitch, ub_pitch, left, right, tail = layout
        blocks = [
            self.gm.read(src + n * gm_pitch, length) for src, _ in starts for n in range(count)
        ]
        if step.get("mode") == "Compact":  # An iteration arrives as one block.
            blocks = [b"".join(blocks[n : n + count]) for n in range(0, len(blocks), count)]
            count, right = 1, tail
        if left or right:
            blocks = [self.padded(step, block, left, right) for block in blocks]
        if step.get("isPad"):
            self.pad_value = None
        targets = [dst + n * ub_pitch for _, dst in starts for n in range(count)]
        return self.scatter(self.ub, targets, blocks)

    def padded(self, step: Step, block: bytes, left: int, right: int) -> bytes:
        element = self.fill_element(step, block)
        fill = element * max(left, right) if element else junk(max(left, right))
        return fill[:left] + block + fill[:right]

    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        """What a block is padded with, or None where that is undefined."""
        width = STORAGE[step["dtype"]].itemsize
        if step["isPad"]:
            return int.to_bytes(step["paddingValue"], 8, "little")[:width]
        if step["mode"] == "Compact":
            return None
        preset = None
        if self.pad_value and self.pad_value[0] == step["dtype"]:
            preset = self.pad_value[1].to_bytes(8, "little")[:width]
        if step["leftPadding"] or step["rightPadding"]:
            return preset
        if preset and self.readings["open.pad-value-or-first"] == "pad-value":
            return preset
        if width == 8 or (self.pad_value_was_set and not preset):
            return None
        return block[:width]

    def copy_out(self, step: Step) -> Reply:
        if step["from"] == "L1":
            reading = self.readings["open.atomic-from-l1"]
            if reading == "ignored":
                return {}
            if reading == "refused" and self.atomic():
                raise Refused("unsupported", None, "there are no atomics from L1")
        return self.store([step["dst"]], [bytes.fromhex(step["data"])])

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        """Write blocks of one length to GM, through the atomic unit if that is on."""
        atomic, length = self.atomic(), len(blocks[0])
        if atomic and length and length % STORAGE[atomic[1]].itemsize == 0:
            old = b"".join([self.gm.read(addr, length) for addr in targets])
            new = self.combine(*atomic, old, b"".join(blocks))
            blocks = [new[n : n + length] for n in range(0, len(new), length)]
        return self.scatter(self.gm, targets, blocks)

    def combine(self, op: str, dtype: str, old: bytes, incoming: bytes) -> bytes:
        left, right = np.frombuffer(old, STORAGE[dtype]), np.frombuffer(incoming, STORAGE[dtype])
        saturate = self.atomic_saturates(dtype)
        if dtype in INTEGERS or self.readings["open.atomic-subnormals"] == "kept":
            return self.operate(op, dtype, left, right, saturate).tobytes()
        left, right = self.flush_operand(left, dtype), self.flush_operand(right, dtype)
        return self.flush_result(self.operate(op, dtype, left, right, saturate), dtype).tobytes()

    def flush_operand(self, elements: Array, dtype: str) -> Array:
        return flush_subnormals(elements, dtype)

    def flush_result(self, elements: Array, dtype: str) -> Array:
        return flush_subnormals(elements, dtype)

    def scatter(self, memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
        """Write blocks of one length. Bytes written twice are undefined, so they get junk."""
        for addr, block in zip(targets, blocks, strict=True):
            memory.write(addr, block)
        length = len(blocks[0])
        clashes = {(b, a + length) for a, b in pairwise(sorted(targets)) if b < a + length}
        for start, end in clashes:
            memory.write(start, junk(end - start))
        return {"warning": "the destinations of this copy overlap"} if clashes else {}
