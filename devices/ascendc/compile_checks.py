"""Calls that the vendor's headers refuse with a static_assert, each with a twin that compiles."""

from typing import NamedTuple, get_args

from ascert.devices.ascendc.calls import call_for, ctrl_call, set_ctrl
from ascert.spec import fields
from ascert.spec import steps as st
from ascert.spec.dtypes import DType
from ascert.spec.rulebook import Spec

Bits = tuple[int, int]


class CompileCheck(NamedTuple):
    name: str
    code: str
    twin: str


def compile_checks(spec: Spec) -> list[CompileCheck]:
    """No check writes part of an atomic field, or both at once: the headers allow that."""
    wide = spec.fields[fields.ATOMIC_TYPE].bits
    single = spec.fields[fields.FLOAT_SATURATION].bits
    lower = spec.fields[fields.CAST_SATURATION].bits
    upper = spec.fields[fields.GLOBAL].bits
    top = spec.amounts["ctrl.get"] - 1
    unwritable: dict[str, tuple[Bits, Bits]] = {
        "reversed": (wide[::-1], wide),
        "below_field": ((wide[0] - 1, wide[1]), wide),
        "undocumented_bit": ((single[0] + 1, single[1] + 1), single),
        "two_fields": ((lower[0], upper[1]), upper),
    }
    unreadable: dict[str, tuple[Bits, Bits]] = {
        "reversed": (wide[::-1], wide),
        "negative": ((-1, 0), (0, 0)),
        "past_register": ((0, top + 1), (0, top)),
    }
    checks = []
    for name, pairs in unwritable.items():
        sets = (set_ctrl(st.SetCtrlSpr(*bits, 0)) for bits in pairs)
        resets = (f"{ctrl_call(st.ResetCtrlSpr(*bits))}()" for bits in pairs)
        checks.append(CompileCheck(f"SetCtrlSpr_{name}", *sets))
        checks.append(CompileCheck(f"ResetCtrlSpr_{name}", *resets))
    for name, pairs in unreadable.items():
        gets = (f"(void){ctrl_call(st.GetCtrlSpr(*bits))}()" for bits in pairs)
        checks.append(CompileCheck(f"GetCtrlSpr_{name}", *gets))
    for setter in get_args(st.AtomicSetter):
        taken = spec.dtypes(setter.__name__)
        for refused in [dtype for dtype in get_args(DType) if dtype not in taken][:1]:
            lines = (call_for(setter(dtype), spec).code for dtype in (refused, taken[0]))
            checks.append(CompileCheck(f"{setter.__name__}_{refused}", *lines))
    return checks
