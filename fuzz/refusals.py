"""Moves that send a call which the device may refuse, then whatever would show its effect."""

from ascert.conformance.programs.boundaries import widest
from ascert.conformance.programs.calls import loop_call
from ascert.fuzz.generator import ProgramGenerator
from ascert.fuzz.invalid import InvalidCall
from ascert.model.ctrl import layout_of
from ascert.spec import steps as st
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, HIFLOAT8
from ascert.spec.paths import PATHS, Direction


def send_one_of(calls: list[InvalidCall], generator: ProgramGenerator) -> None:
    send(generator.choices.pick(calls), generator)


def send(call: InvalidCall, generator: ProgramGenerator) -> None:
    caps, script = generator.caps, generator.script
    generator.meant_invalid = step = call.make(generator.choices)
    is_loop_call = isinstance(step, st.SetLoopModePara | st.ResetLoopModePara)
    can_loop = caps.styles and caps.ops >= {"SetLoopModePara", "ResetLoopModePara"}
    if is_loop_call and can_loop and generator.choices.one_in(2):
        generator.set_loop(kind="near")  # a setting that the call must leave alone
    path = st.extension_path_of(step)
    if is_loop_call and path and path.settled_only and not generator.turn_loop_off(path.name):
        return
    if isinstance(step, st.SetCtrlSpr) and call.rule == "ctrl.value":
        _send_oversize(step, generator)
    elif isinstance(step, st.SetCtrlSpr | st.ResetCtrlSpr) and st.op_name(step) in caps.ops:
        _send_ctrl_write(step, call.rule, generator)
    elif isinstance(step, st.Copy):
        is_plain = generator.turn_modes_off(step.type)
        if is_plain and (not call.contested or generator.spend(step.blockCount)):
            generator.observe(step, start_only=not call.contested)
    elif isinstance(step, st.SetLoopModePara) and call.contested:
        if not isinstance(step.type, int):
            generator.turn_loop_off(step.type)
        script.add(step, st.ResetLoopModePara(step.type))
        if caps.styles:
            generator.copy()
    elif isinstance(step, st.SetLoopModePara | st.ResetLoopModePara) and caps.styles:
        script.add(step)
        generator.copy(None if isinstance(step.type, int) else step.type)
    else:
        script.add(step)
        generator.get_all()


def _send_oversize(step: st.SetCtrlSpr, generator: ProgramGenerator) -> None:
    """Sends a value too large for its field, then InitSocState to clear any spilled bits.

    On a device without InitSocState, the call is held back until the end of the program.
    """
    if "InitSocState" not in generator.caps.ops:
        generator.last_step = step
        return
    if step.endBit == generator.spec.fields[ATOMIC_TYPE].bits[1]:
        generator.read_and_settle(ATOMIC_OP)  # or a spill could complete a reserved code
    generator.script.add(step)
    generator.get_all()
    generator.init()


def _send_ctrl_write(
    step: st.SetCtrlSpr | st.ResetCtrlSpr, rule: str, generator: ProgramGenerator
) -> None:
    if rule == "ctrl.bits" and "SetCtrlSpr" in generator.caps.ops:
        for field in generator.caps.fields:  # so that clearing a bit shows too
            if field.width == 1 and generator.choices.one_in(2):
                generator.set_field(field.id, 1)
    is_partial = (step.startBit, step.endBit) in layout_of(generator.spec).partial
    if isinstance(step, st.SetCtrlSpr) and step.value and is_partial:
        generator.read_and_settle(ATOMIC_TYPE, ATOMIC_OP)  # or it could complete a reserved code
    generator.script.add(step)
    generator.read_and_settle(ATOMIC_TYPE, ATOMIC_OP, HIFLOAT8)


def set_reserved_code(generator: ProgramGenerator) -> None:
    field = generator.spec.fields[generator.choices.pick((ATOMIC_TYPE, ATOMIC_OP))]
    if reserved := [code for code in range(1 << field.width) if code not in field.codes]:
        generator.script.set(field.id, reserved[0])
        generator.read_and_settle(field.id)


def loop_out_of_buffer(path: Direction, generator: ProgramGenerator) -> None:
    """A copy that leaves its buffer only because of one loop.

    That loop has either a long stride, or so many iterations that a device with a narrow counter,
    or a product that wraps, would think that the copy fits.
    """
    caps, choices, script = generator.caps, generator.choices, generator.script
    axis, op = choices.below(2), "SetLoopModePara"
    highest = caps.span(op, path, PATHS[path].buffer_fields.loop_strides[axis])[1]
    capacity, style = caps.spec.amounts[caps.size_rule[path]], choices.pick(caps.styles)
    if highest < capacity or not generator.turn_modes_off(path):
        return
    sizes, stride = [2, 2], choices.near_edge(capacity, highest, caps.unit)
    if not choices.one_in(3):
        name = ("loop1Size", "loop2Size")[axis]
        limits = [widest(x, st.SetLoopModePara(path)) for x in caps.limits(op, path)]
        top = min([st.c_range(op, name)[1], *(x.high for x in limits if x.param == name)])
        top_bit = max(top.bit_length() - 1, 1)
        power = 1 << choices.pick((top_bit, 1 + choices.below(top_bit)))
        sizes = [1, 1]
        sizes[axis] = power + choices.pick((1, 2))
        least = -(-capacity // (power * caps.unit)) * caps.unit
        wrapping = [-(-(1 << bits) // power) for bits in (21, 24, 32)]
        stride = choices.pick([s for s in (least, *wrapping) if least <= s <= highest] or [stride])
    copy = caps.copy(path, style, caps.copy_types[style][0], caps.block)
    reads = script.prepare(copy, old=script.visible_bytes)
    strides = (caps.unit, stride) if axis else (stride, caps.unit)
    gm_strides = (caps.unit, 2 * caps.unit) if sizes == [2, 2] else (0, 0)
    script.add(loop_call(path, sizes[0], sizes[1], strides, gm_strides), copy, *reads)
    generator.reset_loop(path)
