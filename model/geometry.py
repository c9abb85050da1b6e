"""Turns a copy's arguments and its path's loop setting into source and destination regions."""

from ascert.model.outcome import Transfer
from ascert.model.region import Region
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.paths import INBOUND


def plan_transfer(step: st.Copy, loop: st.SetLoopModePara, unit: int) -> Transfer:
    """`unit` is the size of a UB data block. Nothing is enumerated."""

    def up(size: int) -> int:
        return -(-size // unit) * unit

    inbound = step.type == INBOUND
    count = rows = step.blockCount
    left = 0
    rules: tuple[str, ...] = ("copy.blocks",)
    if isinstance(step, st.DataCopy):
        length = data = written = step.blockLen * unit
        gaps = step.srcGap, step.dstGap
        source_pitch, destination_pitch = length + step.srcGap * unit, length + step.dstGap * unit
    else:
        length = data = written = step.blockLen
        gaps = step.srcStride, step.dstStride
        compact = step.mode == "Compact"
        rules += ("pad.compact" if compact else "pad.normal",)
        if not inbound:
            source_pitch = length if compact else up(length) + step.srcStride * unit
            destination_pitch = length + step.dstStride
        elif compact:
            source_pitch, destination_pitch = length + step.srcStride, 0
            rows, data, written = min(count, 1), count * length, up(count * length)
        else:
            left = (step.leftPadding or 0) * SIZE[step.dtype]
            written = up(left + length + (step.rightPadding or 0) * SIZE[step.dtype])
            source_pitch = length + step.srcStride
            destination_pitch = written + step.dstStride * unit
    outer, inner = loop.loop2Size, loop.loop1Size
    reads = (outer, loop.loop2SrcStride), (inner, loop.loop1SrcStride), (count, source_pitch)
    writes = (outer, loop.loop2DstStride), (inner, loop.loop1DstStride), (rows, destination_pitch)
    source, destination = Region(step.src, length, reads), Region(step.dst, written, writes)
    transfer = Transfer("UB" if inbound else "GM", source, destination, left, data)
    transfer.block_rules = rules
    if count > 1 and any(gaps):
        transfer.gap_rules = ("copy.gaps",)
    return transfer
