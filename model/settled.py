"""Leaves unjudged the copies whose result no source gives, on a path that is `settled_only`.

The core's paths have open points for most of these copies. An extension's path has none.
"""

from ascert.model.outcome import Transfer
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.intervals import short_number

GM_PITCH = "pad.gm-pitch"
# A device must accept the values in these ranges, but need not refuse those outside them.
JUDGED_ONLY_WITHIN = {"l1.pad-count.range"}
BUFFER_PITCH = "l1.pitch"


def leave_unsettled_unjudged(trace: Trace, step: st.Copy, transfer: Transfer, is_set: bool) -> None:
    """`is_set` says that the copy comes between a Set and its Reset."""
    loop = trace.now.loop
    assert loop
    if not loop.loop1Size or not loop.loop2Size:
        trace.leave_unjudged("model.l1-zero-size")
    if is_set and step.src % trace.spec.amounts["loop.start.aligned"]:
        trace.leave_unjudged("model.l1-start-in-loop")
    if isinstance(step, st.DataCopyPad):
        if step.dtype not in trace.spec.dtypes("DataCopyPad"):
            trace.leave_unjudged("model.l1-type", dtype=step.dtype)
        if not step.blockLen or any(v.rule in JUDGED_ONLY_WITHIN for v in trace.now.violations):
            trace.leave_unjudged("model.l1-count")
        if step.mode == "Compact" and step.dstStride:
            trace.leave_unjudged("model.l1-compact-gap")
        if is_set and (step.leftPadding or step.rightPadding):
            trace.leave_unjudged("model.l1-padding-in-loop")
    # A single block with an argument out of range is refused before any pitch is worked out.
    if step.blockCount > 1 or all(each.kind != "range" for each in trace.now.violations):
        _check_pitches(trace, transfer)


def _check_pitches(trace: Trace, transfer: Transfer) -> None:
    source = transfer.source
    assert source
    # In Compact mode the blocks are written as one, and each follows the last at its length.
    buffer_pitch = transfer.destination.dims[-1][1] or source.length
    for rule, pitch in ((GM_PITCH, source.dims[-1][1]), (BUFFER_PITCH, buffer_pitch)):
        end = trace.spec.amounts[rule]
        if pitch >= end:
            trace.leave_unjudged("model.l1-pitch", rule=rule, limit=short_number(end))
        elif 2 * pitch >= end:  # a smaller pitch does not test it
            trace.now.background += (rule,)
