"""One call of a chosen op that is valid on its own, at power-on."""

from functools import lru_cache, partial

from ascert.conformance.programs.choices import Choices
from ascert.conformance.programs.ctrl_calls import SETTERS
from ascert.fuzz.capabilities import COPY_OP, Capabilities
from ascert.fuzz.cube import cube_moves
from ascert.fuzz.generator import Move, ProgramGenerator
from ascert.spec import steps as st
from ascert.spec.fields import HIFLOAT8


def valid_call(caps: Capabilities, op: str, choices: Choices) -> st.Step | None:
    """A valid call of `op`, or None if no try kept within the extra limits."""
    generator = ProgramGenerator(caps, choices)
    generator.make(moves_by_op(caps)[op])
    calls = [step for step in generator.script.steps if st.op_name(step) == op]
    return choices.pick(calls) if calls else None


@lru_cache(maxsize=8)
def moves_by_op(caps: Capabilities) -> dict[str, Move]:
    """For each op of which the device can be sent a valid call, a move that makes one."""
    # Each move is listed with the options that it picks from. With no options, it is unavailable.
    table: dict[str, tuple[object, Move]] = {
        "SetCtrlSpr": (caps.fields, ProgramGenerator.set_field),
        "GetCtrlSpr": (caps.fields, ProgramGenerator.get),
        "ResetCtrlSpr": (caps.fields, _uncontested_reset),
        "InitSocState": (True, ProgramGenerator.init),
        "SetLoopModePara": (caps.paths, _loop),
        "ResetLoopModePara": (caps.paths, ProgramGenerator.reset_loop),
        "SetPadValue": (caps.pad_types, ProgramGenerator.set_pad_value),
        "DisableDmaAtomic": (True, ProgramGenerator.disable_atomic),
        "DataCacheCleanAndInvalid": (True, ProgramGenerator.flush),
        "CopyOut": (caps.types_of("CopyOut"), ProgramGenerator.copy_out),
        "Cast": (caps.casts, ProgramGenerator.cast),
        "Mmad": (caps.matrices, ProgramGenerator.mmad),
    }
    for setter in SETTERS.values():
        move = partial(ProgramGenerator.set_atomic, setter=setter)
        table[st.OP_NAMES[setter]] = caps.atomic_types, move
    for op in st.ops_in("back-door"):
        table[op.name] = caps.styles, ProgramGenerator.copy
    for op in st.ops_in("elementwise"):
        table[op.name] = caps.types_of(op.name), partial(_elementwise, op.name)
    for name in COPY_OP.values():
        table[name] = any(COPY_OP[style] == name for style in caps.styles), partial(_copy, name)
    for name in ("Mmad", "CopyOut"):
        if more := [each.move for each in cube_moves(caps) if each.op == name]:
            table[name] = table[name][0], partial(_one_of_either, table[name][1], more)
    return {op: table[op][1] for op in st.OPS if op in caps.ops and table[op][0]}


def _one_of_either(usual: Move, others: list[Move], generator: ProgramGenerator) -> None:
    (generator.choices.pick(others) if generator.choices.one_in(2) else usual)(generator)


def _uncontested_reset(generator: ProgramGenerator) -> None:
    fields = [field.id for field in generator.caps.fields if field.id != HIFLOAT8]
    generator.reset_field(generator.choices.pick(fields))


def _loop(generator: ProgramGenerator) -> None:
    if "ResetLoopModePara" in generator.caps.ops and generator.choices.one_in(2):
        generator.set_and_reset_loop()
    else:
        generator.set_loop()


def _copy(op: str, generator: ProgramGenerator) -> None:
    styles = [style for style in generator.caps.styles if COPY_OP[style] == op]
    generator.copy(style=generator.choices.pick(styles))


def _elementwise(op: str, generator: ProgramGenerator) -> None:
    generator.elementwise((op, generator.choices.pick(generator.caps.types_of(op))))
