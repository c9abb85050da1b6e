"""Checks that a CTRL field's effect lasts, and ends with each way of restoring the default."""

from collections.abc import Callable

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.ctrl_calls import field_slug, non_default_code
from ascert.spec import steps as st
from ascert.spec.fields import FLOAT_SATURATION


def add_restore_cases(
    builder: CaseBuilder, area: str, field_id: str, observe: Callable[[CaseScript], None]
) -> None:
    """`observe` adds steps whose result depends on the field."""
    field, prefix = builder.spec.fields[field_id], f"{area}/restore/{field_slug(field_id)}"
    ways: dict[str, tuple[str, st.Step]] = {
        "set": (field_id, st.SetCtrlSpr(*field.bits, field.default)),
        "reset": ("ctrl.reset", st.ResetCtrlSpr(*field.bits)),
        "init": ("ctrl.init", st.InitSocState()),
    }
    for way, (rule, step) in ways.items():
        if s := builder.case(f"{prefix}/{way}", rule):
            s.set(FLOAT_SATURATION, "saturate")
            s.set(field_id, non_default_code(field))
            observe(s)
            observe(s)
            s.add(step)
            observe(s)
    if s := builder.case(f"{prefix}/power-on", "ctrl.power-on"):
        s.power_on, s.before = True, [st.SetCtrlSpr(*field.bits, non_default_code(field))]
        observe(s)
