"""Where the blocks of a copy lie, and how they are read and written. Nothing here has state."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from .core import Reply, Step
from .formats import STORAGE
from .loops import OUTBOUND, Loop
from .memory import Memory, junk


def align32(size: int) -> int:
    return -(-size // 32) * 32


class BlockLayout(NamedTuple):
    """One loop iteration: so many blocks of `length` bytes, a pitch apart on each side."""

    blocks: int
    length: int
    gm_pitch: int
    ub_pitch: int  # Or the pitch in L1, which is laid out as UB is.
    left: int = 0  # Bytes of fill before and after each block in UB ...
    right: int = 0
    tail: int = 0  # ... and after the last one, in Compact mode.


def block_layout(step: Step) -> BlockLayout:
    count, length, inbound = step["blockCount"], step["blockLen"], step["type"] != OUTBOUND
    gm, ub = ("src", "dst") if inbound else ("dst", "src")
    if step["op"] == "DataCopy":
        gm_pitch, ub_pitch = (32 * (length + step[f"{side}Gap"]) for side in (gm, ub))
        return BlockLayout(count, 32 * length, gm_pitch, ub_pitch)
    gm_pitch = length + step[f"{gm}Stride"]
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


def end_on_chip(step: Step, layout: BlockLayout, loop: Loop) -> int:
    """The address just past the last byte that a copy touches in UB or L1."""
    inbound = step["type"] != OUTBOUND
    start: int = step["dst" if inbound else "src"]
    stride1, stride2 = (loop.dst1, loop.dst2) if inbound else (loop.src1, loop.src2)
    last_iteration = start + (loop.size1 - 1) * stride1 + (loop.size2 - 1) * stride2
    last_block = last_iteration + (layout.blocks - 1) * layout.ub_pitch
    return last_block + layout.left + layout.length + layout.right + layout.tail


def padding_element(step: Step) -> bytes:
    return int.to_bytes(step["paddingValue"], 8, "little")[: STORAGE[step["dtype"]].itemsize]


def surrounded(block: bytes, element: bytes | None, left: int, right: int) -> bytes:
    """The block between so many bytes of fill, which is junk if there is no element."""
    fill = element * max(left, right) if element else junk(max(left, right))
    return fill[:left] + block + fill[:right]


def gather(
    gm: Memory,
    step: Step,
    layout: BlockLayout,
    starts: list[tuple[int, int]],
    padded: Callable[[Step, bytes, int, int], bytes],
) -> tuple[list[int], list[bytes]]:
    """Where the blocks of a copy from GM go, and their bytes with the fill."""
    count, length, gm_pitch, ub_pitch, left, right, tail = layout
    blocks = [gm.read(src + n * gm_pitch, length) for src, _ in starts for n in range(count)]
    if step.get("mode") == "Compact":  # An iteration arrives as one block.
        blocks = [b"".join(blocks[n : n + count]) for n in range(0, len(blocks), count)]
        count, right = 1, tail
    if left or right:
        blocks = [padded(step, block, left, right) for block in blocks]
    return [dst + n * ub_pitch for _, dst in starts for n in range(count)], blocks


def write_blocks(memory: Memory, targets: list[int], blocks: list[bytes]) -> Reply:
    """Write blocks of one length. Bytes written twice are undefined, so they get junk."""
    for addr, block in zip(targets, blocks, strict=True):
        memory.write(addr, block)
    length = len(blocks[0])
    clashes = {(b, a + length) for a, b in pairwise(sorted(targets)) if b < a + length}
    for start, end in clashes:
        memory.write(start, junk(end - start))
    return {"warning": "the destinations of this copy overlap"} if clashes else {}
