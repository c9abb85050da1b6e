"""Adds calls that may or may not be valid, such as mutated ones, after asking the model."""

from functools import partial

from msgspec.structs import replace

from ascert.conformance.programs.script import MARGIN, Data
from ascert.fuzz import operands
from ascert.fuzz.actions import Action, starting_with
from ascert.fuzz.generator import ProgramGenerator
from ascert.fuzz.screening import fate_of, remembered_fate
from ascert.model.geometry import plan_transfer
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.fields import ATOMIC_OP, HIFLOAT8
from ascert.spec.paths import Direction

_MOST_WATCHED = 1 << 19  # bytes at either end of an offered copy, as `Region.footprint` counts
_MOST_WATCHING_STEPS = 200


def offer(generator: ProgramGenerator, action: Action) -> bool:
    """Adds the call and the steps that show its effect, unless it cannot be judged.

    The call may be valid or invalid. Returns whether it was added.
    """
    caps, script = generator.caps, generator.script
    call, family = action.call, st.op_of(action.call).family
    if isinstance(call, st.Copy):
        return _offer_copy(generator.settled(call), action, generator)
    if family in ("cast", "elementwise"):  # their validity depends on no state
        fate = "may-run" if caps.has(call) else "unfit"
    elif isinstance(call, st.Mmad):
        bits = caps.spec.fields[HIFLOAT8].bits
        state = (st.SetCtrlSpr(*bits, 1),) if generator.code_in(HIFLOAT8) else ()
        fate = fate_of(caps, state, call)
    elif isinstance(call, st.CopyOut):
        fate = fate_of(caps, _atomic_state(generator), call)
    elif isinstance(call, st.SetLoopModePara):
        fate = remembered_fate(caps, tuple(script.loops.settings(call.type)), call)
    else:
        fate = remembered_fate(caps, (), call)
    if fate == "unfit" or (family == "copy" and not caps.has_memory):
        return False
    if isinstance(call, st.CopyOut):
        old = starting_with(action.old, script.visible_bytes)
        script.copy_out(call, 8 * caps.unit, old)
    elif fate == "refused":
        script.add(call)
    else:
        generator.add_call(call)
    return True


def _offer_copy(call: st.Copy, action: Action, generator: ProgramGenerator) -> bool:
    """Adds the copy, with writes and reads for every byte that it moves."""
    caps, script = generator.caps, generator.script
    blocks = generator.blocks_of(call)
    if blocks > generator.blocks_left or not caps.has_memory:
        return False
    state = (*_atomic_state(generator), *script.loops.settings(call.type))
    fate = remembered_fate(caps, state, call)
    watched = call if fate == "may-run" else replace(call, blockCount=1, blockLen=1)
    transfer = plan_transfer(watched, script.loops.setting(call.type), caps.block)
    sides = filter(None, (transfer.source, transfer.destination))
    if fate == "unfit" or any(side.footprint() > _MOST_WATCHED for side in sides):
        return False
    fresh: Data = script.visible_bytes
    if call.dtype == "bool":
        action, fresh = Action(call), partial(operands.truth_values, generator.choices)
    elif generator.atomic_type == call.dtype:
        fresh = partial(operands.atomic_values, generator.choices, call.dtype)
    can_mark = "fill" in caps.ops and not generator.atomic_type and call.dtype != "bool"
    old = None if can_mark and not action.old else starting_with(action.old, fresh)
    start = len(script.steps)
    reads = script.prepare(watched, MARGIN, 0, starting_with(action.new, fresh), old)
    if len(script.steps) - start > _MOST_WATCHING_STEPS:
        del script.steps[start:]
        return False
    generator.blocks_left -= blocks
    generator.add_watched(call, reads)
    return True


def _atomic_state(generator: ProgramGenerator) -> tuple[st.Step, ...]:
    return (st.SetAtomicType(generator.atomic_type),) if generator.atomic_type else ()


def store_pairs(
    path: Direction,
    generator: ProgramGenerator,
    most: int = 160,
    pattern: operands.Pattern | None = None,
) -> None:
    """A store whose source and destination hold pairs of operands that are hard for atomics."""
    caps, choices = generator.caps, generator.choices
    dtype = generator.atomic_type or choices.pick(caps.atomic_types)
    styles = [style for style in caps.styles if dtype in caps.copy_types[style]]
    if styles and generator.turn_loop_off(path):
        function = caps.spec.fields[ATOMIC_OP].codes[generator.code_in(ATOMIC_OP)].name
        pools = operands.pair_pools(choices, function, dtype)
        old, new = operands.paired(choices, pools, dtype, most, pattern)
        style, length = choices.pick(styles), min(new.nbytes, caps.usable[path], caps.gm_bytes // 2)
        gm = MARGIN + SIZE[dtype] * choices.pick((0, choices.below(caps.block)))
        copy = caps.copy(path, style, dtype, length, gm=gm)
        # The bytes just before the destination are written too.
        offer(generator, Action(copy, new.tobytes(), choices.data(MARGIN) + old.tobytes()))
