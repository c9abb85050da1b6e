"""Atomics on values that round, overflow or are not finite, in each CTRL state."""

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.arithmetic_operands import (
    Operands,
    operand_pairs,
    split_by_overflow,
)
from ascert.conformance.programs.bit_patterns import every_pair, sign_bit, spread
from ascert.conformance.programs.calls import STYLES, copy_out_call, copy_out_sources, one_loop
from ascert.conformance.programs.ctrl_calls import ctrl_states
from ascert.model.numerics.formats import BITS_DTYPE, FLOATS
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer
from ascert.spec.fields import FLOAT_SATURATION, GLOBAL, INTEGER_SATURATION
from ascert.spec.paths import OUTBOUND


def add_extremes(builder: CaseBuilder, name: str, dtype: DType, operation: str) -> None:
    """A `route` takes data to GM: a style of copy, a copy under a loop, or a CopyOut."""

    def combine(s: CaseScript, route: str, pairs: Operands, most: int) -> None:
        """Stores the right operands onto the left ones."""
        two_units = 2 * builder.unit  # so that a loop can take the data in two halves
        size = -(-min(most, pairs[0].size) * SIZE[dtype] // two_units) * two_units
        old, new = (np.resize(spread(bits, most), size // SIZE[dtype]).tobytes() for bits in pairs)
        content = {"dtype": dtype, "reach": 0, "new": lambda _: new, "old": lambda _: old}
        s.set_atomics(dtype, operation)
        if route == "loop":
            s.loop(one_loop(OUTBOUND, 0, 2, size // 2, size // 2))
            s.copy_on(OUTBOUND, length=size // 2, **content)
            s.reset_loop(OUTBOUND)
        elif route in STYLES:
            s.copy_on(OUTBOUND, route, length=size, **content)
        else:
            s.copy_out(copy_out_call(route, dtype, builder.gm, new), 0, lambda _: old)

    def in_each_state(s: CaseScript, mode: int, route: str, pairs: Operands, most: int) -> None:
        earlier = None
        for state in ctrl_states(FLOAT_SATURATION, INTEGER_SATURATION):
            if earlier not in (None, state[FLOAT_SATURATION]) and not is_integer(dtype):
                s.add(st.DataCacheCleanAndInvalid())  # `ctrl.flush` asks for it at a change
            earlier = state[FLOAT_SATURATION]
            s.enter(state | {GLOBAL: mode})
            combine(s, route, pairs, most)

    fitting, overflowing = split_by_overflow(operation, dtype, operand_pairs(dtype))
    rule = "atomic.float" if operation == "add" and not is_integer(dtype) else "atomic.apply"
    for route in (*STYLES, "loop", *copy_out_sources(builder.spec, dtype)):
        prefix = f"state/atomic-under-loop/{name}" if route == "loop" else f"atomic/{name}"
        share = 1 if route == "normal" else 8  # the other routes get an eighth of the values
        if s := builder.case(f"{prefix}/in-range/{route}", rule):
            combine(s, route, fitting, 2048 // share)
        if not is_integer(dtype) and (s := builder.case(f"{prefix}/subnormals/{route}", rule)):
            combine(s, route, _around_subnormals(dtype), 2048)
        for mode, scope in builder.spec.fields[GLOBAL].codes.items():
            case_id = f"{prefix}/in-range-whatever-ctrl/{scope.name}"
            if route == "normal" and (s := builder.case(case_id, rule)):
                in_each_state(s, mode, route, fitting, 320)
            case_id = f"{prefix}/overflow/{route}/{scope.name}"
            aim = "atomic.half-saturation" if (dtype, scope.name) == ("half", "global") else rule
            if overflowing[0].size and (s := builder.case(case_id, aim)):
                in_each_state(s, mode, route, overflowing, 384 // share)


def _around_subnormals(dtype: DType) -> Operands:
    """Pairs in which the old value, the new one or only their sum is subnormal, in both signs."""
    normal = 1 << FLOATS[dtype].fraction_bits
    codes = np.array([0, 1, normal - 1, normal, normal + 3], BITS_DTYPE[dtype])
    codes = np.concatenate([codes, codes | sign_bit(dtype)])
    return every_pair(codes, codes)
