"""A product that lacks a call refuses it."""

from ascert.conformance.cases.builder import PATH_SLUGS, CaseBuilder, probe
from ascert.spec import steps as st
from ascert.spec.fields import FLOAT_SATURATION


def add_cases(kit: CaseBuilder) -> None:
    spec, lacking = kit.spec, kit.spec.lacking(kit.product)
    if "SetCtrlSpr" in lacking:
        if kit.product in spec.points["open.a2-a3"].products:
            probe(kit, "ctrl", "a2-a3").set(FLOAT_SATURATION, "keep")
        for key, field in spec.fields.items():
            for code in list(field.codes)[:2]:
                name = f"ctrl/support/{kit.product}/{key.rpartition('.')[2]}/{code}"
                if s := kit.case(name, "ctrl.support", smoke=True):
                    s.set(key, code)
    if "SetLoopModePara" in lacking:
        for path, direction in PATH_SLUGS.items():
            calls: dict[str, st.Step] = {
                "set": kit.small_loop(direction),
                "set-once": kit.small_loop(direction, 1, 1),
                "reset": st.ResetLoopModePara(direction),
            }
            for name, call in calls.items():
                if s := kit.case(
                    f"loop/support/{kit.product}/{path}/{name}", "loop.support", smoke=True
                ):
                    s.add(call)
