"""Add, Sub and Mul: results that fit with no CTRL step, and those that do not in every state."""

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.switches import State, add_restore_cases, enter, states
from ascert.conformance.programs.arithmetic_operands import operand_pairs
from ascert.conformance.programs.bit_patterns import (
    TAIL_LENGTHS,
    bits_of,
    every_code,
    hex_of,
    spread,
)
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.formats import Bits, Mask
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer, short_name
from ascert.spec.fields import CAST_SATURATION, FLOAT_SATURATION, GLOBAL, INTEGER_SATURATION

_OPS: dict[str, type[st.Add | st.Sub | st.Mul]] = {"add": st.Add, "sub": st.Sub, "mul": st.Mul}


def add_cases(kit: CaseBuilder) -> None:
    for name, op in _OPS.items():
        for dtype in kit.spec.dtypes(op.__name__):
            smoke = (name, dtype) in (("add", "half"), ("mul", "int16_t"))
            if smoke or kit.has("standard"):
                _one_type(kit, name, dtype, smoke)
    large = {"half": hex_of([60000, 1], "half"), "int16_t": hex_of([30000, 1], "int16_t")}
    add_restore_cases(
        kit,
        "arith",
        FLOAT_SATURATION,
        lambda s: s.add(st.Add("half", large["half"], large["half"])),
    )
    add_restore_cases(
        kit,
        "arith",
        INTEGER_SATURATION,
        lambda s: s.add(st.Add("int16_t", large["int16_t"], large["int16_t"])),
    )


def split_pairs(function: str, dtype: DType) -> tuple[tuple[Bits, Bits], tuple[Bits, Bits]]:
    """The operand pairs whose result is the same in both saturation modes, and the others."""
    left, right = operand_pairs(dtype)
    same: Mask = Arithmetic(function, dtype, True).apply(left, right) == Arithmetic(
        function, dtype
    ).apply(left, right)
    return (left[same], right[same]), (left[~same], right[~same])


def _one_type(kit: CaseBuilder, name: str, dtype: DType, smoke: bool) -> None:
    def call(left: Bits, right: Bits, most: int = 1 << 16) -> st.Step:
        return _OPS[name](
            dtype, spread(left, most).tobytes().hex(), spread(right, most).tobytes().hex()
        )

    prefix, rule = (
        f"arith/{name}/{short_name(dtype)}",
        "arith.integer" if is_integer(dtype) else "arith.float",
    )
    fitting, overflowing = split_pairs(name, dtype)
    switch = INTEGER_SATURATION if is_integer(dtype) else FLOAT_SATURATION
    if s := kit.case(f"{prefix}/in-range", rule):
        s.add(call(*fitting))
    if s := kit.case(f"{prefix}/lengths", rule):
        for count in TAIL_LENGTHS:
            left, right = (
                bits_of(np.resize(cycle, count), dtype) for cycle in ([9, 7, 11], [2, 3, 5, 4, 6])
            )
            s.add(call(left, right))
    if s := kit.case(f"{prefix}/in-range-whatever-ctrl", rule):
        now: State = {}
        for state in states(GLOBAL, switch):
            enter(s, state, now)
            s.add(call(*fitting, 384))
    for code, meaning in kit.spec.fields[switch].codes.items():
        for mode, scope in kit.spec.fields[GLOBAL].codes.items():
            case_id = f"{prefix}/overflow/{scope.name}-{meaning.name}"
            if s := kit.case(
                case_id,
                switch if is_integer(dtype) or dtype == "half" else rule,
                smoke and scope.name == "global",
            ):
                now = {}
                unrelated = FLOAT_SATURATION if is_integer(dtype) else INTEGER_SATURATION
                for index, state in enumerate(states(unrelated, CAST_SATURATION)):
                    enter(s, state | {GLOBAL: mode, switch: code}, now)
                    s.add(call(*overflowing, 64 if index or s.tier == "smoke" else 1024))
        if SIZE[dtype] == 1 and (
            s := kit.case(f"{prefix}/every-pair/{meaning.name}", switch, full=True)
        ):
            codes = every_code(dtype)
            s.set(switch, code)
            s.add(call(np.repeat(codes, codes.size), np.tile(codes, codes.size)))
