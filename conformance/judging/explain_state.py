"""Whether a copy went wrong because it ran under other settings than those in force.

A long program gives nearly every copy a history, so a rule such as `loop.persists` bears on most
wrong bytes. It is blamed only if the model gives the device's byte under the setting that breaking
it would leave.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ascert.conformance.judging.explain_register import NO_EFFECT, recent_refusals
from ascert.model.expected import MemoryImage
from ascert.model.loop_state import turns_on
from ascert.model.loops import L1_INIT, SECOND_SET
from ascert.model.machine import Machine
from ascert.model.memory import UNKNOWN
from ascert.model.prediction import Prediction
from ascert.model.trace import WorkLimitError
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE
from ascert.spec.paths import PATHS, Direction

PERSISTS, OTHER_PATHS = "loop.persists", ("loop.paths", "l1.own-registers")
_ATOMICS = "atomic.apply"
_LOOP_ENDINGS = ("loop.reset", "loop.init", L1_INIT)
_ATOMIC_ENDINGS = ("atomic.disable", "ctrl.init", ATOMIC_OP)
_OF_HISTORY = {
    PERSISTS,
    SECOND_SET,
    "loop.power-on",
    *OTHER_PATHS,
    *_LOOP_ENDINGS,
    *_ATOMIC_ENDINGS,
}
_MEMORY_STEPS = 24  # before the copy, that are run again; what earlier ones wrote is then unknown


class WrongByte(NamedTuple):
    """Byte `at` of the `actual` reply to the read that ends `program`, traced to step `copy`."""

    program: st.Program
    run: Prediction
    actual: bytes
    at: int
    copy: int
    is_stray: bool  # the copy should not have written it
    is_fill: bool
    is_looped: bool  # it is of a later iteration


def rank_by_state(rules: list[str], byte: WrongByte) -> list[str]:
    """The rules on the copy's history come last, but for one that explains the byte."""
    first = next(_explaining_rules(rules, byte), None)
    ranked = sorted(rules, key=lambda rule: rule in _OF_HISTORY)
    return [first, *ranked] if first else ranked


def refused_copy_reaches(program: st.Program, run: Prediction, at: int, since: int = -1) -> bool:
    """Whether a copy after step `since`, carried out though refused, could have set the byte."""
    read = program[-1]
    assert isinstance(read, st.Read)
    refused = (program[index] for index in recent_refusals(program, run) if index > since)
    copies = (step for step in refused if isinstance(step, st.Copy))
    return any(PATHS[c.type].destination == read.mem and c.dst <= read.addr + at for c in copies)


def _explaining_rules(rules: list[str], byte: WrongByte) -> Iterator[str]:
    program, step = byte.program, byte.program[byte.copy]
    if refused_copy_reaches(program, byte.run, byte.at, -1 if byte.is_stray else byte.copy):
        yield NO_EFFECT
    refused = [index for index in recent_refusals(program, byte.run) if index < byte.copy]
    if byte.is_fill and any(getattr(program[index], "paddingValue", 0) for index in refused):
        yield NO_EFFECT
    yield from _of_atomics(rules, byte, refused)
    if isinstance(step, st.Copy):
        yield from _of_loops(rules, byte, step.type, refused)


def _of_loops(
    rules: list[str], byte: WrongByte, path: Direction, refused: list[int]
) -> Iterator[str]:
    outcomes = byte.run.outcomes
    setting, own, others = outcomes[byte.copy].loop, dict[int, st.Step](), dict[int, st.Step]()
    assert setting
    for index, step in enumerate(byte.program[: byte.copy]):
        is_loop_call = isinstance(step, st.SetLoopModePara | st.ResetLoopModePara)
        if is_loop_call and not outcomes[index].violations:
            (own if getattr(step, "type", None) == path else others)[index] = step
    since, off = max(own, default=-1), st.ResetLoopModePara(path)
    refused_since = [index for index in refused if index > since]
    for index in refused_since:
        if isinstance(step := byte.program[index], st.SetLoopModePara) and step.type == path:
            broken = (name for each in outcomes[index].violations for name in each.params)
            valid_part = replace(step, **{name: getattr(setting, name) for name in broken})
            if byte.is_stray:
                is_taken = any(_fits(byte, [off, each]) for each in (valid_part, step))
            else:  # it may also take effect in a way that no setting of the model shows
                is_taken = byte.is_looped or not turns_on(setting)
            if is_taken:
                yield NO_EFFECT
    enders = [PERSISTS] if PERSISTS in rules else []
    enders += [NO_EFFECT] if refused_since else []
    apart = [rule for rule in OTHER_PATHS if rule in rules]
    enders += (apart or OTHER_PATHS[:1]) if max(others, default=-1) > since else []
    if enders and turns_on(setting) and _fits(byte, [off]):
        yield enders[0]

    def fits_last(calls: Sequence[st.Step]) -> bool:
        sets = [each for each in calls if isinstance(each, st.SetLoopModePara)]
        return bool(sets) and _fits(byte, [off, replace(sets[-1], type=path)])

    if apart and fits_last(list(others.values())):
        yield apart[0]
    earlier = [step for step in own.values() if step is not setting]
    if SECOND_SET in rules and fits_last(earlier):
        yield SECOND_SET
    for rule in (rule for rule in _LOOP_ENDINGS if rule in rules):
        # An ending may also leave a part of the setting, or sizes of 0.
        was_set = any(isinstance(step, st.SetLoopModePara) for step in earlier)
        is_left = was_set and (byte.is_stray or fits_last(earlier))
        if is_left or fits_last([st.SetLoopModePara(path, 0, 0)]):
            yield rule


def _of_atomics(rules: list[str], byte: WrongByte, refused: list[int]) -> Iterator[str]:
    outcomes, fields = byte.run.outcomes[: byte.copy + 1], byte.run.trace.spec.fields
    kind, function = fields[ATOMIC_TYPE], fields[ATOMIC_OP]
    if _ATOMICS in rules:
        written = max(i for i, each in enumerate(outcomes) if each.ctrl_written or not i)
        rule = NO_EFFECT if any(index > written for index in refused) else _ATOMICS
        off = st.SetCtrlSpr(*kind.bits, kind.code_of("disabled"))
        if _fits(byte, [off]):
            yield rule
    elif endings := [rule for rule in rules if rule in _ATOMIC_ENDINGS]:
        dtype = getattr(byte.program[byte.copy], "dtype", None)
        were_on = [each.register for each in outcomes if each.register & kind.mask]
        registers = [outcomes[-1].register, *were_on[-1:]]
        for code in (code for code, meaning in kind.codes.items() if meaning.name == dtype):
            for other in {(each & function.mask) >> function.bits[0] for each in registers}:
                on = st.SetCtrlSpr(*kind.bits, code), st.SetCtrlSpr(*function.bits, other)
                if _fits(byte, on):
                    yield endings[0]


def _fits(byte: WrongByte, change: Sequence[st.Step]) -> bool:
    """Whether, with these calls just before the copy, the byte is right and no other is spoilt."""
    program, trace = byte.program, byte.run.trace
    machine = Machine(trace.spec, trace.readings_in_force)
    before = [step for step in program[: byte.copy] if not st.op_of(step).reply]
    moving = [i for i, step in enumerate(before) if st.op_of(step).family in ("back-door", "copy")]
    skipped = set(moving[:-_MEMORY_STEPS])
    try:
        for step in (step for i, step in enumerate(before) if i not in skipped):
            machine.step(step)
        for step in change:  # the setting of another path need not be valid on this one
            (machine.step if isinstance(step, st.SetCtrlSpr) else machine.loops.state.follow)(step)
        if machine.step(program[byte.copy]).violations:
            return False
        for step in (step for step in program[byte.copy + 1 :] if not st.op_of(step).reply):
            machine.step(step)
        image = machine.step(program[-1]).expected
    except WorkLimitError:
        return False
    expected = byte.run.outcomes[len(program) - 1].expected
    assert isinstance(image, MemoryImage) and isinstance(expected, MemoryImage)
    # Under another loop setting, the byte may well hold what the program never wrote.
    is_judged = image.flags[byte.at] != UNKNOWN or not isinstance(change[-1], st.SetCtrlSpr)
    left = image.wrong(byte.actual)
    spoils_none = bool(np.isin(left, expected.wrong(byte.actual)).all())
    return is_judged and spoils_none and byte.at not in left
