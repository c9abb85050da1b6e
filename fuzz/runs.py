"""Moves that make runs of calls: with nothing between them, on the same bytes, or very many."""

from collections.abc import Sequence

from ascert.conformance.programs.arithmetic_operands import modest_values
from ascert.fuzz.actions import Action
from ascert.fuzz.draws import past_power
from ascert.fuzz.generator import Move, ProgramGenerator
from ascert.fuzz.invalid import InvalidCall
from ascert.fuzz.offers import offer
from ascert.fuzz.screening import remembered_fate
from ascert.fuzz.transfers import loop_setting
from ascert.fuzz.variants import changeable, changed
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_TYPE
from ascert.spec.paths import PATHS

_MOST_STEPS = 4000


def back_to_back(moves: Sequence[Move], generator: ProgramGenerator) -> None:
    """Makes the moves with all their writes first and all their reads last.

    A write or read between two calls could drain a queue in the device, and so hide a bug.
    """
    start = len(generator.script.steps)
    for move in moves:
        generator.make(move)
    _close_up(generator.script.steps, start)


def _close_up(steps: list[st.Step], start: int) -> None:
    if all(getattr(step, "dtype", None) != "bool" for step in steps[start:]):  # must stay 0 or 1
        order: dict[type, int] = {st.Write: -1, st.Fill: -1, st.Read: 1}
        steps[start:] = sorted(steps[start:], key=lambda step: order.get(type(step), 0))


def refusals_running(calls: list[InvalidCall], generator: ProgramGenerator) -> None:
    """Invalid calls of one op with no step between."""
    caps, choices = generator.caps, generator.choices
    made = [choices.pick(calls).make(choices) for _ in range(3)]
    steps, start = generator.script.steps, len(generator.script.steps)
    for call in made:
        if remembered_fate(caps, (), call) == "refused":
            offer(generator, Action(call))
    _close_up(steps, start)
    generator.get_all()


def set_then_variant(generator: ProgramGenerator) -> None:
    """Sends a valid Set, then a slightly different one that may be invalid.

    This catches a device that reuses the result of its last argument check.
    """
    caps, choices = generator.caps, generator.choices
    path = choices.pick(caps.paths)
    valid = loop_setting(choices, caps, path, choices.pick(("near", "far")))
    for name in changeable(valid):
        for call in (valid, changed(caps, choices, valid, name)):
            generator.reset_loop(getattr(call, "type", path))
            offer(generator, Action(call))
    for each in caps.paths:
        generator.reset_loop(each)


def same_memory(generator: ProgramGenerator) -> None:
    """Loads, stores and atomic stores of the same few bytes, with no write between them that could
    clear a buffer or a forwarding path."""
    caps, choices, script = generator.caps, generator.choices, generator.script
    style = choices.pick(caps.styles)
    dtypes = [t for t in caps.atomic_types if t in caps.copy_types[style]]
    if not dtypes or not all(generator.turn_modes_off(path) for path in caps.paths):
        return
    dtype, size = choices.pick(dtypes), caps.block << choices.pick((0, 0, 1, 2))
    gm, slots = size * choices.below(4), 3 + choices.below(10)
    script.add(st.Write("GM", gm, modest_values(choices.data(4), dtype, 2 * size).hex()))
    reads = [st.Read("GM", gm, 2 * size)]
    for buffer in dict.fromkeys(PATHS[path].buffer for path in caps.paths):
        script.add(st.Write(buffer, 0, modest_values(choices.data(4), dtype, slots * size).hex()))
        reads.append(st.Read(buffer, 0, slots * size))
    reads_between, kind = choices.one_in(2), generator.spec.fields[ATOMIC_TYPE]
    for slot in range(slots):
        path = choices.pick(caps.paths)
        if PATHS[path].takes_atomics and "SetCtrlSpr" in caps.ops:
            generator.set_field(kind.id, kind.code_of(choices.pick((dtype, "disabled"))))
        ub = size * (slot - 1 if slot and choices.one_in(4) else slot)
        at = gm + choices.pick((0, 0, 0, caps.block))
        if generator.spend(1):
            script.add(caps.copy(path, style, dtype, size, ub=ub, gm=at, isPad=True))
        if reads_between or slot == slots - 1:
            script.add(*reads)


def over_and_over(moves: Sequence[Move], generator: ProgramGenerator) -> None:
    """Repeats the moves often enough to overflow a counter or a queue, checking every round."""
    choices = generator.choices
    for _ in range(past_power(choices, 8, 10) if choices.one_in(4) else past_power(choices, 3, 8)):
        if len(generator.script.steps) < _MOST_STEPS:
            for move in moves:
                generator.make(move)
