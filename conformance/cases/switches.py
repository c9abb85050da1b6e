"""The CTRL states that computations are repeated under."""

from collections.abc import Callable, Iterator
from itertools import product

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.programs.ctrl_calls import non_default_code
from ascert.conformance.programs.script import Script
from ascert.spec import steps as st
from ascert.spec.fields import (
    CAST_SATURATION,
    FLOAT_SATURATION,
    GLOBAL,
    HIFLOAT8,
    INTEGER_SATURATION,
    NAN_SATURATION,
)

State = dict[str, int]
_ONE_BIT = (
    GLOBAL,
    FLOAT_SATURATION,
    NAN_SATURATION,
    CAST_SATURATION,
    INTEGER_SATURATION,
    HIFLOAT8,
)


def states(*varied: str) -> Iterator[State]:
    """Every combination of these one-bit fields. The others flip with the combination's parity."""
    for codes in product((0, 1), repeat=len(varied)):
        yield dict.fromkeys(_ONE_BIT, sum(codes) % 2) | dict(zip(varied, codes, strict=True))


def enter(s: Script, state: State, earlier: State) -> None:
    """Write the fields that differ from `earlier`, and bring that up to date."""
    for field, code in state.items():
        if earlier.get(field) != code:
            s.set(field, code)
    earlier.update(state)


def add_restore_cases(
    kit: CaseBuilder, prefix: str, field_id: str, observe: Callable[[Script], None]
) -> None:
    """The effect of a field, and not only its read-back, lasts and then follows each way back."""
    field = kit.spec.fields[field_id]
    name = field_id.rpartition(".")[2]
    ways: dict[str, tuple[str, st.Step]] = {
        "set": (field_id, st.SetCtrlSpr(*field.bits, field.default)),
        "reset": ("ctrl.reset", st.ResetCtrlSpr(*field.bits)),
        "init": ("ctrl.init", st.InitSocState()),
    }
    for way, (rule, step) in ways.items():
        if s := kit.case(f"{prefix}/restore/{name}/{way}", rule):
            s.set(FLOAT_SATURATION, "saturate")
            s.set(field_id, non_default_code(field))
            observe(s)
            observe(s)
            s.add(step)
            observe(s)
    if s := kit.case(f"{prefix}/restore/{name}/power-on", "ctrl.power-on"):
        s.power_on, s.before = True, [st.SetCtrlSpr(*field.bits, non_default_code(field))]
        observe(s)
