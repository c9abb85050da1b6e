"""One call of a chosen op that is valid on its own, at power-on."""

from collections.abc import Callable
from functools import partial

from ascert.conformance.programs.ctrl_calls import SETTERS
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.choices import Choices
from ascert.fuzz.generate import Move
from ascert.fuzz.generator import ProgramGenerator
from ascert.spec import steps as st
from ascert.spec.fields import HIFLOAT8


def valid_call(menu: Capabilities, op: str) -> Callable[[Choices], st.Step] | None:
    """None if the device lacks the op, or if it is a harness step."""
    move = _moves(menu).get(op) if op in menu.ops else None
    return partial(_first_of, menu, op, move) if move else None


def _first_of(menu: Capabilities, op: str, move: Move, c: Choices) -> st.Step:
    author = ProgramGenerator(menu, c)
    move(author)
    return next(step for step in author.script.steps if st.op_name(step) == op)


def _moves(menu: Capabilities) -> dict[str, Move | None]:
    def copy(a: ProgramGenerator, styles: list[str]) -> None:
        a.copy(style=a.c.pick([style for style in menu.styles if style in styles]))

    def arithmetic(a: ProgramGenerator, op: str) -> None:
        a.arithmetic(a.c.pick([which for which in menu.arithmetic if which[0] == op]))

    def loop(a: ProgramGenerator) -> None:
        a.set_and_reset_loop() if a.c.one_in(2) else a.set_loop()

    def reset(a: ProgramGenerator) -> None:
        a.script.add(st.ResetCtrlSpr(*a.c.pick([f for f in menu.fields if f.id != HIFLOAT8]).bits))

    padded = ["normal", "compact"]
    needs: dict[str, tuple[object, Move]] = {
        "SetCtrlSpr": (True, ProgramGenerator.set_field),
        "GetCtrlSpr": (True, ProgramGenerator.get),
        "ResetCtrlSpr": (True, reset),
        "InitSocState": (True, ProgramGenerator.init),
        "SetLoopModePara": (menu.paths, loop),
        "ResetLoopModePara": (menu.paths, ProgramGenerator.reset_loop),
        "SetPadValue": (menu.pad_types, ProgramGenerator.set_pad_value),
        "DataCopyPad": (set(padded) & set(menu.styles), partial(copy, styles=padded)),
        "DataCopy": ("data-copy" in menu.styles, partial(copy, styles=["data-copy"])),
        "DisableDmaAtomic": (True, ProgramGenerator.disable_atomic),
        "DataCacheCleanAndInvalid": (True, ProgramGenerator.flush),
        "CopyOut": (menu.types_of("CopyOut"), ProgramGenerator.copy_out),
        "Cast": (menu.casts, ProgramGenerator.cast),
        "Mmad": (menu.matrices, ProgramGenerator.mmad),
    }
    for op in ("Add", "Sub", "Mul"):
        needs[op] = (menu.types_of(op), partial(arithmetic, op=op))
    for name, setter in SETTERS.items():
        needs[setter.__name__] = (
            menu.atomic_types,
            partial(ProgramGenerator.set_atomic, name=name),
        )
    return {op: move if available else None for op, (available, move) in needs.items()}
