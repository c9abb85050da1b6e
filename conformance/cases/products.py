"""A product that lacks a call refuses it."""

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.programs.ctrl_calls import field_slug
from ascert.spec import steps as st
from ascert.spec.fields import FLOAT_SATURATION


def add_cases(builder: CaseBuilder) -> None:
    spec, lacking = builder.spec, builder.spec.lacking(builder.product)
    if "SetCtrlSpr" in lacking:
        if builder.product in spec.points["open.a2-a3"].products:
            builder.probe("ctrl", "a2-a3").set(FLOAT_SATURATION, "keep")
        for key, field in spec.fields.items():
            for code in list(field.codes)[:2]:
                name = f"ctrl/support/{builder.product}/{field_slug(key)}/{code}"
                if s := builder.case(name, "ctrl.support", smoke=True):
                    s.set(key, code)
    if "SetLoopModePara" in lacking:
        for slug, direction in builder.slugs.items():
            calls: dict[str, st.Step] = {
                "set": builder.small_loop(direction),
                "set-once": builder.small_loop(direction, 1, 1),
                "reset": st.ResetLoopModePara(direction),
            }
            for name, call in calls.items():
                case_id = f"loop/support/{builder.product}/{slug}/{name}"
                if s := builder.case(case_id, "loop.support", smoke=True):
                    s.add(call)
