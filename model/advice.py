"""Warnings for the author of a kernel about calls that are allowed, but are likely to be bugs."""

from collections.abc import Iterable
from functools import lru_cache

from ascert.model.loops import SECOND_SET
from ascert.model.outcome import Outcome
from ascert.model.switches import table_rows
from ascert.spec import steps as st
from ascert.spec.dtypes import DType
from ascert.spec.fields import GLOBAL
from ascert.spec.language import Note, note
from ascert.spec.rulebook import Spec


def advice_on(step: st.Step, outcome: Outcome, spec: Spec) -> tuple[Note, ...]:
    if type(step) is st.Cast and step.satMode != "UNKNOWN":
        return _overridden_sat_mode(spec, step.dstType, step.satMode, outcome.ctrl)
    if type(step) is st.SetLoopModePara and SECOND_SET in outcome.contested:
        return (note("model.set-twice", path=step.type),)
    return ()


@lru_cache(maxsize=1024)
def _overridden_sat_mode(
    spec: Spec, result: DType, sat_mode: st.SatMode, ctrl: tuple[tuple[str, int], ...]
) -> tuple[Note, ...]:
    field = spec.fields[st.OPS["Cast"].saturation_field(result)]
    for row in table_rows(spec, result, sat_mode):
        is_in_force = row.when.items() <= set(ctrl) and field.governs(result)
        if is_in_force and row.saturates != (sat_mode == "SAT"):
            key = "model.sat-mode-saturates" if row.saturates else "model.sat-mode-overflows"
            bits = {"switch": spec.fields[GLOBAL].label, "field": field.label}
            return (note(key, mode=sat_mode, **bits),)
    return ()


def other_readings(point: str, taken: str, others: Iterable[str], outcome: Outcome) -> Note:
    """Says that a refusal or result holds under the reading `taken`, but not under the `others`."""
    kind = "refusal" if outcome.violations else "result" if outcome.expected else "call"
    return note(f"model.open-{kind}", point=point, reading=taken, others=", ".join(others))
