"""Features of a call that touches the same bytes or registers as one of the last few calls."""

from collections.abc import Iterator
from itertools import product

from ascert.model.features.call import Call, feature
from ascert.model.features.effects import written_by
from ascert.spec import steps as st
from ascert.spec.paths import Mem

OUTCOMES = ("moved", "empty", "refused")
COPIES_AGO = ("last", "second-last")
_HAZARD_CALLS = 6  # how many calls a device's queue or filter is assumed to hold


@feature("several")
def hazard(call: Call) -> Iterator[str]:
    """How a copy's bytes overlap those of the last two copies, if no read came between them."""
    earlier, found = call.previous, 0
    for _ in range(_HAZARD_CALLS if call.outcome.transfer else 0):
        if not earlier or earlier.reads_before < call.reads_before or found == len(COPIES_AGO):
            return
        if earlier.outcome.transfer:
            for (own, ours), (other, theirs) in product(_accesses(call), _accesses(earlier)):
                if ours[0] == theirs[0] and max(ours[1], theirs[1]) < min(ours[2], theirs[2]):
                    yield f"{own}-after-{other}:{earlier['kind']}:{COPIES_AGO[found]}"
            found += 1
        earlier = earlier.previous


@feature()
def last_copy(call: Call) -> str:
    """The style of the last copy on its path, and which of `OUTCOMES` it had."""
    if not (last := call.alike):
        return "none"
    transfer = last.outcome.transfer
    outcome = "refused" if not transfer else "moved" if transfer.destination.blocks else "empty"
    return f"{last['style']}:{outcome}"


@feature()
def writes_back(call: Call) -> str:
    """Whether SetCtrlSpr restores a field that was just saved with GetCtrlSpr.

    It counts only if another field has changed since, and must stay changed.
    """
    earlier, bits = call.previous, (call.step.startBit, call.step.endBit)
    for _ in range(_HAZARD_CALLS if call.outcome.register != call.register_before else 0):
        step = earlier.step if earlier else None
        if earlier and isinstance(step, st.GetCtrlSpr) and (step.startBit, step.endBit) == bits:
            changed = earlier.outcome.register ^ call.outcome.register
            return "no" if changed & call.outcome.ctrl_written or not changed else "yes"
        earlier = earlier.previous if earlier else None
    return "no"


@feature("several")
def restores(call: Call) -> Iterator[str]:
    """If the call repeats an earlier one, the kinds of call between them that wrote its state.

    A device that skips repeated calls must have noticed each of those.
    """
    written, earlier = written_by(call.step, call.outcome), call.previous
    since: set[str] = set()
    for _ in range(_HAZARD_CALLS if written else 0):
        if not earlier:
            return
        if earlier.step == call.step:
            yield from since
            return
        if written_by(earlier.step, earlier.outcome) & written:
            since.add(earlier["kind"])
        earlier = earlier.previous


def _accesses(call: Call) -> Iterator[tuple[str, tuple[Mem, int, int]]]:
    transfer = call.outcome.transfer
    assert transfer
    if transfer.source and transfer.source_memory:
        yield "read", (transfer.source_memory, transfer.source.addr, transfer.source.end)
    region = transfer.destination
    yield "combine" if transfer.combined else "write", (transfer.memory, region.addr, region.end)
