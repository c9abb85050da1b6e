"""Padding under loop mode: where one reading refuses it, and all around, where none may."""

from itertools import product

from ascert.conformance.cases.builder import LOOPS, CaseBuilder
from ascert.conformance.cases.copies import pad_value
from ascert.conformance.programs.calls import loop_call, one_loop
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, short_name
from ascert.spec.paths import INBOUND, OUTBOUND

_PREFIX = "loop/out-to-ub/normal"
_SIDES = {"left": {"leftPadding": 1}, "right": {"rightPadding": 1}}


def add_cases(kit: CaseBuilder) -> None:
    _side_padding(kit)
    _fill_without_side_padding(kit)


def _side_padding(kit: CaseBuilder) -> None:
    for (side, fields), (loop, axis) in product(_SIDES.items(), LOOPS.items()):
        for fill, is_pad in (("value", True), ("set-value", False)):
            if s := kit.case(f"{_PREFIX}/padding/{side}/{loop}/{fill}", "pad.normal"):
                s.add(st.SetPadValue("int8_t", 0x3C))
                s.loop(one_loop(INBOUND, axis, 2, 4 * kit.unit, kit.unit))
                s.copy(kit.copy(INBOUND, isPad=is_pad, paddingValue=0xC3, **fields))
    on, reset = kit.small_loop(INBOUND), st.ResetLoopModePara(INBOUND)
    loop_off: dict[str, list[st.Step]] = {
        "once": [kit.small_loop(INBOUND, 1, 1)],
        "reset": [on, reset],
        "init": [on, st.InitSocState()],
        "other-path": [kit.small_loop(OUTBOUND)],
    }
    for name, calls in loop_off.items():
        if s := kit.case(f"{_PREFIX}/padding/loop-off/{name}", "pad.normal"):
            s.add(*calls)
            s.copy(kit.copy(INBOUND, isPad=True, paddingValue=0xC3, leftPadding=1, rightPadding=2))


def _fill_without_side_padding(kit: CaseBuilder) -> None:
    """Side padding makes a case diagnostic, so these keep the fill tested on every device."""
    unit = kit.unit
    setting = loop_call(INBOUND, 2, 2, (8 * unit, 17 * unit), (5 * unit + 1, 12 * unit + 2))
    for dtype in kit.spec.dtypes("DataCopyPad"):
        prefix, value = f"{_PREFIX}/type/{short_name(dtype)}", pad_value(kit, dtype)
        shape = {"dtype": dtype, "count": 2, "length": kit.block + SIZE[dtype]}
        if s := kit.case(f"{prefix}/tail-value", "loop.addressing"):
            s.loop(setting)
            s.copy(kit.copy(INBOUND, isPad=True, paddingValue=value, **shape))
        if s := kit.case(f"{prefix}/tail-set-value", "loop.addressing"):
            s.add(st.SetPadValue(dtype, value))
            s.loop(setting)
            for _ in range(2):
                s.copy(kit.copy(INBOUND, **shape))
            s.reset_loop(INBOUND)
            s.copy(kit.copy(INBOUND, leftPadding=2, **shape))
    if s := kit.case(f"{_PREFIX}/overlap/tail-fill", "loop.overlap"):
        s.loop(one_loop(INBOUND, 0, 2, unit, unit))
        s.copy(kit.copy(INBOUND, length=unit + 1, isPad=True))
