"""Atomics on values that round, overflow or are not finite, in each CTRL state."""

import numpy as np

from ascert.conformance.cases.arithmetic import split_pairs
from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.switches import State, enter, states
from ascert.conformance.programs.bit_patterns import spread
from ascert.conformance.programs.calls import STYLES, Style, loop_call
from ascert.conformance.programs.script import Script
from ascert.model.numerics.formats import BITS_DTYPE, FLOATS, Bits
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION, GLOBAL, INTEGER_SATURATION
from ascert.spec.paths import OUTBOUND


def add_extremes(kit: CaseBuilder, name: str, dtype: DType, operation: str) -> None:
    def combine(s: Script, old: Bits, new: Bits, most: int, source: str = "ub") -> None:
        pair = 2 * kit.unit  # so that a loop can take the data in two halves
        whole = -(-min(most, old.size) * SIZE[dtype] // pair) * pair // SIZE[dtype]
        before, data = (np.resize(spread(bits, most), whole).tobytes() for bits in (old, new))
        if source in (*STYLES, "loop"):
            style: Style = next((style for style in STYLES if style == source), STYLES[0])
            part = len(data) // 2 if source == "loop" else len(data)
            if source == "loop":
                s.loop(loop_call(OUTBOUND, 2, 1, (part, 0), (part, 0)))
            copy = kit.copy(OUTBOUND, style, dtype=dtype, length=part)
            s.copy(copy, 0, new=lambda _: data, old=lambda _: before)
            if source == "loop":
                s.reset_loop(OUTBOUND)
        else:
            s.copy_out(
                st.CopyOut("L1" if source == "l1" else "L0C", dtype, kit.gm, data.hex()),
                0,
                lambda _: before,
            )

    fitting, overflowing = split_pairs(operation, dtype)
    sources = [*STYLES, "loop", "l1"] + ["l0c"] * (dtype in kit.spec.dtypes("CopyOut"))
    rule = "atomic.float" if operation == "add" and not is_integer(dtype) else "atomic.apply"

    def in_each_state(
        s: Script, mode: int, pairs: tuple[Bits, Bits], most: int, source: str
    ) -> None:
        now: State = {}
        for state in states(FLOAT_SATURATION, INTEGER_SATURATION):
            if now and now[FLOAT_SATURATION] != state[FLOAT_SATURATION] and not is_integer(dtype):
                s.add(st.DataCacheCleanAndInvalid())
            enter(s, state | {GLOBAL: mode}, now)
            s.set(ATOMIC_TYPE, dtype)
            s.set(ATOMIC_OP, operation)
            combine(s, *pairs, most, source)

    for source in sources:
        prefix = f"state/atomic-under-loop/{name}" if source == "loop" else f"atomic/{name}"
        share = 1 if source == "normal" else 8
        if s := kit.case(f"{prefix}/in-range/{source}", rule):
            s.set(ATOMIC_TYPE, dtype)
            s.set(ATOMIC_OP, operation)
            combine(s, *fitting, 2048 // share, source)
        if not is_integer(dtype) and (s := kit.case(f"{prefix}/subnormals/{source}", rule)):
            s.set(ATOMIC_TYPE, dtype)
            s.set(ATOMIC_OP, operation)
            old, new = _around_subnormals(dtype)
            combine(s, old, new, old.size, source)
        for mode, scope in kit.spec.fields[GLOBAL].codes.items():
            if share == 1 and (
                s := kit.case(f"{prefix}/in-range-whatever-ctrl/{scope.name}", rule)
            ):
                in_each_state(s, mode, fitting, 320, source)
            aim = "atomic.half-saturation" if (dtype, scope.name) == ("half", "global") else rule
            if overflowing[0].size and (
                s := kit.case(f"{prefix}/overflow/{source}/{scope.name}", aim)
            ):
                in_each_state(s, mode, overflowing, 384 // share, source)


def _around_subnormals(dtype: DType) -> tuple[Bits, Bits]:
    """Pairs in which the old value, the new one or only their sum is subnormal, in both signs."""
    normal, sign = 1 << FLOATS[dtype].fraction_bits, 1 << 8 * SIZE[dtype] - 1
    codes = np.array([0, 1, normal - 1, normal, normal + 3], BITS_DTYPE[dtype])
    codes = np.concatenate([codes, codes | sign])
    return np.repeat(codes, codes.size), np.tile(codes, codes.size)
