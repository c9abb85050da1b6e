"""Copies between GM and UB: their checks, addresses, padding and atomics."""

import numpy as np

from .compute import ComputeUnit
from .core import Refused, Reply, Step
from .formats import FLOAT8, INTEGERS, STORAGE, Array, flush_subnormals
from .layouts import (
    BlockLayout,
    block_layout,
    end_on_chip,
    gather,
    padding_element,
    surrounded,
    write_blocks,
)
from .loops import INBOUND, OFF, OUTBOUND, Loop, LoopUnit
from .memory import Memory

UB_SIZE = 256 * 1024
ITERATIONS_AT_ONCE = 2**18  # Each takes some 200 bytes while it is listed.
GM_SIDE = {INBOUND: "src", OUTBOUND: "dst"}
UB_SIDE = {INBOUND: "dst", OUTBOUND: "src"}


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
        self.check_multiple(step, GM_SIDE[step["type"]], STORAGE[step["dtype"]].itemsize)
        return self.copy(step, block_layout(step))

    def data_copy_pad(self, step: Step) -> Reply:
        self.check_pad_copy(step)
        return self.copy(step, self.pad_layout(step))

    def check_pad_copy(self, step: Step) -> None:
        if step["dtype"] in FLOAT8 and self.readings["open.pad-8-bit-floats"] == "refused":
            raise Refused("unsupported", "dtype", f"DataCopyPad does not take {step['dtype']}")
        wide = self.readings["open.pad-count"] == "to-65535"
        self.check_blocks(step, 65536 if wide else 4096)
        if step["type"] == INBOUND:
            self.check_inbound_fields(step)
            if self.readings["open.loop-padding"] == "refused":
                self.check_padding_in_loop(step)
        else:
            steps_back = self.readings["open.negative-gm-gap"] == "steps-back"
            self.check_range(step, "srcStride", 0, 65536)
            self.check_range(step, "dstStride", -step["blockLen"] if steps_back else 0, 2**40)

    def check_blocks(self, step: Step, count_stop: int) -> None:
        self.check_range(step, "blockCount", 0, count_stop)
        self.check_range(step, "blockLen", 0, 2**21)
        self.check_multiple(step, "blockLen", STORAGE[step["dtype"]].itemsize)

    def check_inbound_fields(self, step: Step) -> None:
        width = STORAGE[step["dtype"]].itemsize
        self.check_range(step, "srcStride", -step["blockLen"], 2**40)
        self.check_range(step, "dstStride", 0, 65536)
        self.check_range(step, "leftPadding", 0, 32 // width + 1)
        self.check_range(step, "rightPadding", 0, 32 // width + 1)
        if width == 8:
            self.check_range(step, "paddingValue", 0, 1)

    def check_padding_in_loop(self, step: Step) -> None:
        padded = step["mode"] == "Normal" and (step["leftPadding"] or step["rightPadding"])
        if padded and self.loops[INBOUND].on:
            raise Refused("state", None, "there is no left or right padding in loop mode")

    def pad_layout(self, step: Step) -> BlockLayout:
        return block_layout(step)

    def loop_for(self, step: Step) -> Loop:
        return self.loops[step["type"]]

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        loop, path = self.loop_for(step), step["type"]
        self.check_multiple(step, UB_SIDE[path], 32)
        if loop.on and self.readings["open.gm-start"] == "refused":
            self.check_multiple(step, GM_SIDE[path], 32)
        if loop.size1 * loop.size2 * layout.blocks <= 0 or layout.length <= 0:
            return {}
        self.check_bounds(step, layout, loop)
        self.check_work(layout, loop)
        if path == INBOUND:
            return self.load(step, layout, self.iterations(step, loop))
        if loop.size1 * loop.size2 <= ITERATIONS_AT_ONCE:
            return self.unload(layout, self.iterations(step, loop))
        for src, dst, part in loop.parts(ITERATIONS_AT_ONCE):
            moved = step | {"src": step["src"] + src, "dst": step["dst"] + dst}
            self.unload(layout, self.iterations(moved, part))
        return {}

    def unload(self, layout: BlockLayout, starts: list[tuple[int, int]]) -> Reply:
        count, length = range(layout.blocks), layout.length
        sources = [src + n * layout.ub_pitch for src, _ in starts for n in count]
        targets = [dst + n * layout.gm_pitch for _, dst in starts for n in count]
        return self.store(targets, [self.ub.read(addr, length) for addr in sources])

    def check_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        end = end_on_chip(step, layout, loop)
        if end > UB_SIZE:
            raise Refused("bounds", None, f"the copy ends at byte {end}, and UB at {UB_SIZE}")

    def check_work(self, layout: BlockLayout, loop: Loop) -> None:
        blocks = loop.size1 * loop.size2 * layout.blocks
        if blocks > self.max_blocks or blocks * layout.length > self.max_bytes:
            raise Refused("unsupported", None, "the copy is too large for this simulator")

    def iterations(self, step: Step, loop: Loop) -> list[tuple[int, int]]:
        return loop.starts(step["src"], step["dst"])

    def load(self, step: Step, layout: BlockLayout, starts: list[tuple[int, int]]) -> Reply:
        targets, blocks = gather(self.gm, step, layout, starts, self.padded)
        if step.get("isPad"):
            self.pad_value = None
        return self.scatter(self.ub, targets, blocks)

    def padded(self, step: Step, block: bytes, left: int, right: int) -> bytes:
        return surrounded(block, self.fill_element(step, block), left, right)

    def fill_element(self, step: Step, block: bytes) -> bytes | None:
        """What a block is padded with, or None where that is undefined."""
        width = STORAGE[step["dtype"]].itemsize
        if step["isPad"]:
            return padding_element(step)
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
        return write_blocks(memory, targets, blocks)
