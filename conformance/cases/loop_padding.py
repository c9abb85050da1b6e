"""Padding under loop mode. One reading refuses side padding, but none refuses fill at the end."""

from itertools import product

from ascert.conformance.cases.builder import LOOPS, CaseBuilder
from ascert.conformance.programs.calls import PADDED, one_loop, pad_value
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, short_name
from ascert.spec.paths import INBOUND, OUTBOUND

_PREFIX = "loop/out-to-ub/normal"
_SIDES = {"left": {"leftPadding": 1}, "right": {"rightPadding": 1}}
_SIDES["both"] = {"leftPadding": 2, "rightPadding": 1}


def add_cases(builder: CaseBuilder) -> None:
    _side_padding(builder)
    _fill_without_side_padding(builder)


def _side_padding(builder: CaseBuilder) -> None:
    for (side, fields), (loop, axis) in product(_SIDES.items(), LOOPS.items()):
        for fill, is_pad in (("value", True), ("set-value", False)):
            if s := builder.case(f"{_PREFIX}/padding/{side}/{loop}/{fill}", "pad.normal"):
                s.add(st.SetPadValue("int8_t", 0x3C))
                s.loop(one_loop(INBOUND, axis, 2, 4 * builder.unit, builder.unit))
                s.copy_on(INBOUND, isPad=is_pad, paddingValue=0xC3, **fields)
    on, reset = builder.small_loop(INBOUND), st.ResetLoopModePara(INBOUND)
    loop_off: dict[str, list[st.Step]] = {
        "once": [builder.small_loop(INBOUND, 1, 1)],
        "reset": [on, reset],
        "init": [on, st.InitSocState()],
        "other-path": [builder.small_loop(OUTBOUND)],
    }
    for name, calls in loop_off.items():
        if s := builder.case(f"{_PREFIX}/padding/loop-off/{name}", "pad.normal"):
            s.add(*calls)
            s.copy_on(INBOUND, leftPadding=1, rightPadding=2, **PADDED)


def _fill_without_side_padding(builder: CaseBuilder) -> None:
    """Side padding makes a case diagnostic, so these keep the fill tested on every device."""
    unit, setting = builder.unit, builder.roomy_loop(INBOUND)
    for dtype in builder.spec.dtypes("DataCopyPad"):
        prefix, value = f"{_PREFIX}/type/{short_name(dtype)}", pad_value(builder.spec, dtype)
        shape = {"dtype": dtype, "count": 2, "length": builder.block + SIZE[dtype]}
        if s := builder.case(f"{prefix}/tail-value", "loop.addressing"):
            s.loop(setting)
            s.copy_on(INBOUND, isPad=True, paddingValue=value, **shape)
        if s := builder.case(f"{prefix}/tail-set-value", "loop.addressing"):
            s.add(st.SetPadValue(dtype, value))
            s.loop(setting)
            for _ in range(2):
                s.copy_on(INBOUND, **shape)
            s.reset_loop(INBOUND)
            s.copy_on(INBOUND, leftPadding=2, **shape)
    if s := builder.case(f"{_PREFIX}/overlap/tail-fill", "loop.overlap"):
        s.loop(one_loop(INBOUND, 0, 2, unit, unit))
        s.copy_on(INBOUND, length=unit + 1, isPad=True)
