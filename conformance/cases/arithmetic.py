"""Each elementwise op: results that fit, with no CTRL step, and overflows in each CTRL state."""

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.field_effects import add_restore_cases
from ascert.conformance.programs.arithmetic_operands import (
    Operands,
    elementwise_steps,
    has_scalar,
    split_by_overflow,
)
from ascert.conformance.programs.bit_patterns import (
    bits_of,
    every_code,
    every_pair,
    hex_of,
    spread,
    tail_lengths,
)
from ascert.conformance.programs.ctrl_calls import ctrl_states
from ascert.conformance.programs.vector_operands import BOUNDARY_ONLY, operands_for
from ascert.model.numerics.arithmetic import Arithmetic, arithmetic_rule
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, short_name
from ascert.spec.fields import CAST_SATURATION, GLOBAL

_FEW_SCALARS, _FEW, _ALL = 6, 64, 1 << 16  # numbers of elements


def add_cases(builder: CaseBuilder) -> None:
    for op in st.ops_in("elementwise", builder.extensions):
        for dtype in builder.spec.dtypes(op.name):
            if builder.wants(arithmetic_prefix(op, dtype)):
                operands = operands_for(op.name, dtype)
                fitting, overflowing = split_by_overflow(op.function, dtype, operands)
                _in_range(builder, op, dtype, fitting)
                _overflow(builder, op, dtype, overflowing)
    _restored(builder, "half", 60000)
    _restored(builder, "int16_t", 30000)


def arithmetic_prefix(op: st.Op, dtype: DType) -> str:
    return f"arith/{op.name.lower()}/{short_name(dtype)}"


def _restored(builder: CaseBuilder, dtype: DType, large: int) -> None:
    values = hex_of([large, 1], dtype)
    step = st.Add(dtype, values, values)
    field = st.op_of(step).saturation_field(dtype)
    add_restore_cases(builder, "arith", field, lambda s: s.add(step))


def _steps(op: st.Op, dtype: DType, operands: Operands, most: int = _ALL) -> list[st.Step]:
    return elementwise_steps(op, dtype, *(spread(bits, most) for bits in operands))


def _in_range(builder: CaseBuilder, op: st.Op, dtype: DType, operands: Operands) -> None:
    prefix, rule = arithmetic_prefix(op, dtype), arithmetic_rule(op.function, dtype)
    if not Arithmetic(op.function, dtype, False).judged(tuple(operands)).any():
        return  # as for Ln, whose only judged results are Inf and NaN
    if s := builder.case(f"{prefix}/in-range", rule):
        s.add(*_steps(op, dtype, operands))
    if op.function not in BOUNDARY_ONLY and (s := builder.case(f"{prefix}/lengths", rule)):
        cycles = [9, 7, 11], [3] if has_scalar(op) else [2, 3, 5, 4, 6], [1, 8]
        for count in tail_lengths(dtype):
            small = [bits_of(np.resize(cycle, count), dtype) for cycle in cycles]
            s.add(*elementwise_steps(op, dtype, *small[: len(op.operands)]))
    if s := builder.case(f"{prefix}/in-range-whatever-ctrl", rule):
        for state in ctrl_states(GLOBAL, op.saturation_field(dtype)):
            s.enter(state)
            s.add(*_steps(op, dtype, operands, 384))


def _overflow(builder: CaseBuilder, op: st.Op, dtype: DType, operands: Operands) -> None:
    prefix, field = arithmetic_prefix(op, dtype), op.saturation_field(dtype)
    # These cases aim at the CTRL field, except on the types that never saturate.
    rule = arithmetic_rule(op.function, dtype) if dtype in ("bfloat16_t", "float") else field
    unrelated = [each for each in op.saturation or () if each != field]
    for code, meaning in builder.spec.fields[field].codes.items():
        for mode, scope in builder.spec.fields[GLOBAL].codes.items():
            name = f"{prefix}/overflow/{scope.name}-{meaning.name}"
            if operands[0].size and (s := builder.case(name, rule)):
                most = _ALL if op.extension else 512  # an extension's operands are few already
                for state in ctrl_states(*unrelated, CAST_SATURATION):
                    s.enter(state | {GLOBAL: mode, field: code})
                    s.add(*_steps(op, dtype, operands, most))
                    # The later states differ only in fields that must not matter.
                    most = _FEW_SCALARS if has_scalar(op) else _FEW
        name = f"{prefix}/every-pair/{meaning.name}"
        is_small = SIZE[dtype] == 1 and len(op.operands) == 2
        if is_small and (s := builder.case(name, field, full=True)):
            s.set(field, code)
            s.add(*_steps(op, dtype, every_pair(every_code(dtype), every_code(dtype))))
