"""Turns a copy's arguments and its path's loop setting into source and destination regions."""

from ascert.model.outcome import Transfer
from ascert.model.region import Region
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.paths import PATHS


def plan_transfer(step: st.Copy, loop: st.SetLoopModePara, unit: int) -> Transfer:
    """`unit` is the size of a data block in the buffer. The cost is the same for any size."""

    def round_up(size: int) -> int:
        return -(-size // unit) * unit

    path = PATHS[step.type]
    count = rows = step.blockCount  # the blocks that are read, and those that are written
    left = 0
    rules: tuple[str, ...] = ("copy.blocks",)
    if isinstance(step, st.DataCopy):
        length = data = written = step.blockLen * unit
        buffer_gap, gm_gap = path.sides(step.srcGap, step.dstGap)
        buffer_pitch, gm_pitch = length + buffer_gap * unit, length + gm_gap * unit
    else:
        length = data = written = step.blockLen
        buffer_gap, gm_gap = path.sides(step.srcStride, step.dstStride)
        gm_pitch = length + gm_gap
        if step.mode == "Compact":
            rules, buffer_pitch = (*rules, "pad.compact"), length
            if path.pads:  # the blocks are written as one, with fill only after the last
                rows, data, written = min(count, 1), count * length, round_up(count * length)
                buffer_pitch = 0
        else:
            rules += ("pad.normal",)
            if path.pads:
                left = (step.leftPadding or 0) * SIZE[step.dtype]
                written = round_up(left + length + (step.rightPadding or 0) * SIZE[step.dtype])
            buffer_pitch = round_up(written) + buffer_gap * unit
    source_pitch, destination_pitch = path.ends(buffer_pitch, gm_pitch)
    outer, inner = loop.loop2Size, loop.loop1Size
    reads = (outer, loop.loop2SrcStride), (inner, loop.loop1SrcStride), (count, source_pitch)
    writes = (outer, loop.loop2DstStride), (inner, loop.loop1DstStride), (rows, destination_pitch)
    source, destination = Region(step.src, length, reads), Region(step.dst, written, writes)
    transfer = Transfer(path.destination, source, destination, left, data, path.source)
    transfer.block_rules = rules
    if count > 1 and (buffer_gap or gm_gap):
        transfer.gap_rules = ("copy.gaps",)
    return transfer
