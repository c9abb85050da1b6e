"""Moves that expose stale state: a cache or a latch that keeps something from an earlier call."""

from functools import partial

from msgspec.structs import replace

from ascert.fuzz import refusals
from ascert.fuzz.actions import Action, actions_of
from ascert.fuzz.draws import in_any_order
from ascert.fuzz.generator import Move, ProgramGenerator
from ascert.fuzz.invalid import invalid_calls_of
from ascert.fuzz.offers import offer
from ascert.fuzz.transfers import pad_bits
from ascert.fuzz.variants import changeable, changed, changed_action
from ascert.model.fixpipe import CUBE
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_TYPE, FLOAT_SATURATION, HIFLOAT8
from ascert.spec.paths import PATHS

_MOST_CHANGES = 5
_MOST_BLOCKS = 2048  # over all the copies of one revisit
_COUNTER_ENDS = (2, 4, 4, 8, 8, 16, 16, 16, 32, 64, 256)


def revisit(generator: ProgramGenerator, thoroughly: bool = False) -> None:
    """Repeats the latest copy or computation, then with one thing changed, then unchanged again.

    It tries a few such changes, or every one if `thoroughly` is set.
    """
    action = _latest(generator)
    if action is None or not offer(generator, action):
        return
    choices, detours = (
        generator.choices,
        in_any_order(generator.choices, _detours(generator, action)),
    )
    least = generator.blocks_left - _MOST_BLOCKS
    for detour in detours if thoroughly else detours[: 1 + choices.below(_MOST_CHANGES)]:
        if generator.blocks_left > least:
            detour(generator)
            offer(generator, action)


def in_other_mode(generator: ProgramGenerator) -> None:
    """Repeats the latest computation after flipping the CTRL bit that affects it most."""
    action = _latest(generator)
    if action and "SetCtrlSpr" in generator.caps.ops:
        op, field_id = st.op_of(action.call), HIFLOAT8
        if op.result_type:
            field_id = op.saturation_field(getattr(action.call, op.result_type))
        elif CUBE in generator.caps.hello.extensions and generator.choices.one_in(2):
            field_id = FLOAT_SATURATION
        generator.set_field(field_id, 1 - generator.code_in(field_id))
        offer(generator, action)


def _latest(generator: ProgramGenerator) -> Action | None:
    actions = actions_of(generator.script.steps)
    return next((a for a in reversed(actions) if st.op_of(a.call).follows_ctrl), None)


def _detours(generator: ProgramGenerator, action: Action) -> list[Move]:
    """Moves that each change one thing, make the call, and undo the change."""
    caps, call = generator.caps, action.call
    found: list[Move] = [partial(_other_argument, action, name) for name in changeable(call)]
    if "SetCtrlSpr" in caps.ops:
        fields = [f for f in caps.fields if (f.width > 1) == (st.op_of(call).family == "copy")]
        fields += [generator.choices.pick(caps.fields)]
        found += [partial(_other_code, action, field.id) for field in fields]
    if caps.hello.checks and not caps.hello.aborts and invalid_calls_of(caps):
        found.append(partial(refusals.send_one_of, invalid_calls_of(caps)))
    if "InitSocState" in caps.ops and generator.choices.one_in(4):  # this one is not undone
        found.append(ProgramGenerator.init)
    if isinstance(call, st.Copy):
        found += [partial(_other_byte, action), partial(_twice_running, action)] * 2
        if caps.hello.checks and not caps.hello.aborts:
            found += [partial(_refused_twin, call)] * 2
        if caps.ops >= {"SetLoopModePara", "ResetLoopModePara"}:
            setting = generator.script.loops.settings(call.type)[-1:]
            names = changeable(setting[0]) if setting else []
            found += [partial(_other_setting, action, name) for name in [*names, None]]
        if PATHS[call.type].pads and "SetPadValue" in caps.ops and call.dtype in caps.pad_types:
            found.append(partial(_other_pad_value, action))
    return found


def _other_argument(action: Action, name: str, generator: ProgramGenerator) -> None:
    offer(generator, changed_action(generator.caps, generator.choices, action, name))


def _other_code(action: Action, field_id: str, generator: ProgramGenerator) -> None:
    field, code = generator.spec.fields[field_id], generator.code_in(field_id)
    others = [other for other in field.codes if other != code]
    if field_id == ATOMIC_TYPE:  # a copy of another type than the atomics' is outside the suite
        names = ("disabled", getattr(action.call, "dtype", None))
        others = [other for other in others if field.codes[other].name in names] or others
    if generator.choices.one_in(3):  # exactly 2^k writes, so that a counter of writes wraps to 0
        for _ in range(generator.choices.pick(_COUNTER_ENDS) - 1):
            generator.set_field(field_id, code)
    generator.set_field(field_id, generator.choices.pick(others or [code]))
    offer(generator, action)
    generator.set_field(field_id, code)


def _other_setting(action: Action, name: str | None, generator: ProgramGenerator) -> None:
    """Makes the copy with one field of the loop setting changed.

    With no `name`, toggles loop mode.
    """
    assert isinstance(action.call, st.Copy)
    path, choices = action.call.type, generator.choices
    settings = generator.script.loops.settings(path)[-1:]
    if not (name and choices.one_in(4)):  # otherwise this tests a second Set with no Reset
        generator.reset_loop(path)
    if not settings:
        generator.set_loop(path, "near")
    elif name:
        other = changed(generator.caps, choices, settings[0], name)
        if offer(generator, Action(other)) and name == "type":
            generator.reset_loop(getattr(other, name))
    offer(generator, action if choices.one_in(2) else Action(action.call))
    generator.reset_loop(path)
    for setting in settings:
        offer(generator, Action(setting))


def _refused_twin(call: st.Copy, generator: ProgramGenerator) -> None:
    """A similar copy with a bad buffer address.

    The device may have stored its other arguments before refusing it, and must not use them later.
    """
    caps, choices = generator.caps, generator.choices
    twin: st.Step = call
    for name in changeable(call):
        if name not in ("type", "dtype", "pair") and choices.one_in(4):
            twin = changed(caps, choices, twin, name)
    if isinstance(twin, st.DataCopyPad) and PATHS[call.type].pads:
        twin = replace(twin, isPad=True, paddingValue=pad_bits(choices, caps, call.dtype))
    address = choices.pick((caps.spec.amounts[caps.size_rule[call.type]], caps.unit // 2))
    offer(generator, Action(replace(twin, **{PATHS[call.type].buffer_fields.address: address})))


def _other_pad_value(action: Action, generator: ProgramGenerator) -> None:
    assert isinstance(action.call, st.Copy)
    dtype = action.call.dtype
    for is_last in (False, True):
        bits = pad_bits(generator.choices, generator.caps, dtype)
        if offer(generator, Action(st.SetPadValue(dtype, bits))) and not is_last:
            offer(generator, action)


def _other_byte(action: Action, generator: ProgramGenerator) -> None:
    """Repeats the copy with one source byte changed.

    Only that byte is rewritten, since a larger write might invalidate a faulty cache.
    """
    assert isinstance(action.call, st.Copy)
    steps, source = generator.script.steps, PATHS[action.call.type].source
    start = len(steps)
    if not offer(generator, action):
        return
    writes = [s for s in steps[start:] if isinstance(s, st.Write) and s.mem == source and s.data]
    if writes:
        write = generator.choices.pick(writes)
        at = generator.choices.near_edge(0, len(write.data) // 2 - 1)
        byte = int(write.data[2 * at : 2 * at + 2], 16) ^ 1
        rest = [step for step in steps[start:] if step not in writes]
        if generator.spend(generator.blocks_of(action.call)):
            generator.script.add(st.Write(source, write.addr + at, f"{byte:02x}"), *rest)


def _twice_running(action: Action, generator: ProgramGenerator) -> None:
    """Makes the copy twice in a row. With atomics on, a device that merges the two is caught."""
    assert isinstance(action.call, st.Copy)
    steps, start = generator.script.steps, len(generator.script.steps)
    if offer(generator, action) and generator.spend(generator.blocks_of(action.call)):
        call = generator.settled(action.call)
        steps.insert(steps.index(call, start), call)
