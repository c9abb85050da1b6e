"""Which steps have an effect that reaches a judged reply.

The program is walked backwards. State is *live* at a step if a later reply depends on it, and a
step's effect is read if it writes something live.
"""

from collections.abc import Sequence
from typing import get_args

from msgspec import Struct

from ascert.model.expected import Elements, MemoryImage, RegisterBits
from ascert.model.memory import KNOWN, Memory, known_cells
from ascert.model.outcome import Outcome, Transfer
from ascert.spec import steps as st
from ascert.spec.paths import PATHS, Mem
from ascert.spec.rulebook import Spec

# A set of registers is a bit mask. Bits 0 to 63 are CTRL, and each other register has one more.
PAD_VALUE = 1 << 64
LOOP = {path: PAD_VALUE << place for place, path in enumerate(PATHS, 1)}
_PAD_VALUE_RULES = (("pad.set-value",), ("open.pad-value-or-first",))
_ZERO_OR_ONE = bytes([0] + [1] * 255)


class Effect(Struct, frozen=True):
    """What later replies show of a step.

    For a copy that is empty or refused, `is_read` says whether its destination is read.
    """

    is_read: bool
    live: int  # the state that is live just after the step
    bytes_read: bytes = b""  # of a copy: 1 for each byte that it writes and that is read, else 0


def written_by(step: st.Step, outcome: Outcome) -> int:
    """The mask of the registers that the step writes."""
    if outcome.violations:
        return 0
    if isinstance(step, st.SetLoopModePara | st.ResetLoopModePara):
        return 0 if isinstance(step.type, int) else LOOP[step.type]
    if isinstance(step, st.InitSocState):
        ended = (mask for path, mask in LOOP.items() if path not in outcome.looped)
        return outcome.ctrl_written | PAD_VALUE | sum(ended)
    return PAD_VALUE if isinstance(step, st.SetPadValue) else outcome.ctrl_written


def effects_in(
    program: st.Program, outcomes: Sequence[Outcome], spec: Spec
) -> tuple[list[Effect], int]:
    """Returns an `Effect` for each outcome, and the registers that are live at the start."""
    memories = {name: Memory() for name in get_args(Mem)}  # a cell's value is 1 where it is live
    copies = [at for at in range(len(outcomes)) if st.op_of(program[at]).family == "copy"]
    first_copy = copies[0] if copies else len(outcomes)  # no memory matters before this step
    found, live = [], 0
    for index in reversed(range(len(outcomes))):
        step, outcome = program[index], outcomes[index]
        expected, is_read, bytes_read, used = outcome.expected, False, b"", 0
        written = written_by(step, outcome)
        if outcome.outside:
            pass
        elif isinstance(step, st.Write | st.Fill | st.Read):
            if index > first_copy:
                _through_back_door(memories[step.mem], step, outcome)
        elif isinstance(step, st.Copy | st.CopyOut):
            if (transfer := outcome.transfer) and _moves_data(transfer):
                bytes_read = _through_copy(memories, transfer, index > first_copy)
                is_read = 1 in bytes_read
            else:
                memory = PATHS[step.type].destination if isinstance(step, st.Copy) else "GM"
                is_read = bool(memories[memory].read(step.dst, 1)[0])
            if is_read and transfer and isinstance(step, st.Copy):
                used = LOOP[step.type] | (
                    PAD_VALUE if transfer.fill_rules in _PAD_VALUE_RULES else 0
                )
        elif isinstance(expected, RegisterBits):
            is_read, used = True, expected.mask
        elif isinstance(expected, Elements):
            is_read = bool(expected.judged.any())
        else:
            is_read = bool(written & live)
        found.append(Effect(is_read, live, bytes_read))
        if is_read:
            for field, _ in outcome.ctrl:
                used |= spec.fields[field].mask
        live = live & ~written | used
    return found[::-1], live


def _moves_data(transfer: Transfer) -> bool:
    return transfer.destination.blocks > 0 and transfer.data_length > 0


def _through_back_door(live: Memory, step: st.Write | st.Fill | st.Read, outcome: Outcome) -> None:
    if isinstance(step, st.Read):
        if isinstance(outcome.expected, MemoryImage):  # a byte that is unknown is not judged
            live.write(step.addr, known_cells(outcome.expected.flags.translate(_ZERO_OR_ONE)))
    else:
        size = step.size if isinstance(step, st.Fill) else len(step.data) // 2
        live.write(step.addr, bytes(2 * size))


def _through_copy(memories: dict[Mem, Memory], transfer: Transfer, has_earlier: bool) -> bytes:
    """Returns which bytes of a copy's destination are live. If any is, its source becomes live."""
    destination, source = transfer.destination, transfer.source
    cells = memories[transfer.memory].gather(destination)
    bytes_read = bytes(cells[::2])
    if has_earlier and 1 in bytes_read:
        if transfer.combined is None:  # an atomic write passes the old content on
            memories[transfer.memory].scatter(destination, bytearray(len(cells)))
        if source and transfer.source_memory:
            all_live = bytearray((1, KNOWN)) * (source.blocks * source.length)
            memories[transfer.source_memory].scatter(source, all_live)
    return bytes_read
