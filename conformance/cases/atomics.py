"""Atomics: each type and operation on each path to GM, and turning them on and off."""

from functools import partial
from itertools import count, product

import numpy as np

from ascert.conformance.cases.atomic_values import add_extremes
from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.switches import add_restore_cases
from ascert.conformance.programs.arithmetic_operands import modest_values
from ascert.conformance.programs.bit_patterns import bits_of
from ascert.conformance.programs.calls import STYLES, Style, loop_call
from ascert.conformance.programs.ctrl_calls import SETTERS
from ascert.conformance.programs.script import Script
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, short_name
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION
from ascert.spec.paths import INBOUND, OUTBOUND, PATHS, Direction

_OPERATIONS = ("add", "max", "min")


def add_cases(kit: CaseBuilder) -> None:
    for dtype, operation in product(kit.spec.dtypes("SetAtomicAdd"), _OPERATIONS):
        name = f"{short_name(dtype)}/{operation}"
        _paths(kit, name, dtype, operation)
        if kit.has("standard"):
            add_extremes(kit, name, dtype, operation)
    _switching(kit)


def _store(
    kit: CaseBuilder,
    s: Script,
    dtype: DType,
    style: Style = "normal",
    path: Direction = OUTBOUND,
    **fields: int,
) -> None:
    seeds = count(1000 * len(s.steps))

    def values(size: int) -> bytes:
        return modest_values(next(seeds), dtype, size)

    s.copy(kit.copy(path, style, dtype=dtype, **fields), new=values, old=values)


def _copy_out(
    kit: CaseBuilder, s: Script, source: str, dtype: DType, reach: int = 64, gm: int = 0
) -> None:
    data = modest_values(len(s.steps), dtype, 3 * kit.block).hex()
    step = st.CopyOut("L1" if source == "l1" else "L0C", dtype, gm or kit.gm, data)
    s.copy_out(step, reach, old=partial(modest_values, source, dtype))


def _paths(kit: CaseBuilder, name: str, dtype: DType, operation: str) -> None:
    size, unit = SIZE[dtype], kit.unit
    smoke = (dtype, operation) in (("int16_t", "max"), ("int32_t", "min"), ("bfloat16_t", "add"))

    def begin(case_id: str, rule: str = "atomic.apply", smoke: bool = False) -> Script | None:
        if s := kit.case(case_id, rule, smoke):
            s.set(ATOMIC_TYPE, dtype)
            s.set(ATOMIC_OP, operation)
        return s

    for style in STYLES:
        if s := begin(f"atomic/{name}/{style}", smoke=smoke and style == "normal"):
            _store(
                kit,
                s,
                dtype,
                style,
                count=3,
                length=kit.block + 3 * size,
                ub_gap=1,
                gm_gap=size,
                gm=kit.gm + size,
            )
        if s := begin(
            f"state/atomic-under-loop/{name}/{style}", smoke=smoke and style == "compact"
        ):
            s.loop(loop_call(OUTBOUND, 2, 3, (4 * unit, 8 * unit), (4 * unit + size, 9 * unit)))
            for _ in range(2):
                _store(kit, s, dtype, style, count=2, length=kit.block + size)
    if s := begin(f"state/atomic-under-loop/{name}/broadcast"):
        s.loop(loop_call(OUTBOUND, 3, 2, (0, 0), (2 * unit, unit)))
        _store(kit, s, dtype)
    for bit in (32, 40):
        if s := begin(f"atomic/{name}/address-bit-{bit}"):
            _store(kit, s, dtype)
            _store(kit, s, dtype, gm=kit.gm + (1 << bit))
    if s := begin(f"atomic/{name}/accumulates"):
        _store(kit, s, dtype)
        s.add(st.Write("UB", kit.ub, modest_values("again", dtype, kit.block).hex()), *s.steps[-2:])
    if s := begin(
        f"atomic/{name}/inbound", "atomic.gm-only", (dtype, operation) == ("float", "add")
    ):
        for style in STYLES:
            _store(kit, s, dtype, style, INBOUND)
    for source in ["l1"] + ["l0c"] * (dtype in kit.spec.dtypes("CopyOut")):
        if s := begin(f"atomic/{name}/{source}", smoke=smoke and source == "l0c"):
            _copy_out(kit, s, source, dtype)
        if s := begin(f"atomic/{name}/{source}-far"):
            for gm in (kit.gm + (1 << 32), kit.gm + (1 << 40)):
                _copy_out(kit, s, source, dtype, gm=gm)
        if s := begin(f"state/copy-out-under-loop/{name}/{source}", "loop.copies-only"):
            for direction in PATHS:
                s.loop(kit.small_loop(direction))
            _copy_out(kit, s, source, dtype, kit.loop_reach)
        if s := kit.case(f"atomic/{name}/{source}-after-setter", "atomic.setters"):
            for off in (
                st.DisableDmaAtomic(),
                st.ResetCtrlSpr(*kit.spec.fields[ATOMIC_TYPE].bits),
                st.InitSocState(),
            )[: 3 if source == "l0c" else 1]:
                s.add(SETTERS[operation](dtype))
                _copy_out(kit, s, source, dtype)
                if source == "l0c":
                    s.add(off)
                    _copy_out(kit, s, source, dtype)
    if s := kit.case(f"atomic/{name}/setter", "atomic.setters"):
        s.add(SETTERS[operation](dtype))
        _store(kit, s, dtype)
        s.add(st.DisableDmaAtomic())
        _store(kit, s, dtype)
    if s := kit.case(f"atomic/{name}/set-type", "atomic.setters"):
        s.add(
            SETTERS[operation]("int16_t" if dtype == "float" else "float"), st.SetAtomicType(dtype)
        )
        _store(kit, s, dtype)


def _switching(kit: CaseBuilder) -> None:
    add_restore_cases(kit, "atomic", ATOMIC_TYPE, lambda s: _store(kit, s, "float"))

    def store_with_type(s: Script) -> None:
        s.set(ATOMIC_TYPE, "float")
        _store(kit, s, "float")

    add_restore_cases(kit, "atomic", ATOMIC_OP, store_with_type)
    for operation in _OPERATIONS[1:]:
        if s := kit.case(f"atomic/operation-alone/{operation}", ATOMIC_OP):
            s.set(ATOMIC_OP, operation)
            _store(kit, s, "float")
            _copy_out(kit, s, "l0c", "float")
    for dtype in kit.spec.dtypes("CopyOut"):
        if s := kit.case(f"atomic/off/l0c/{short_name(dtype)}", "copy-out.operands"):
            _copy_out(kit, s, "l0c", dtype)
        for direction, sizes in product(PATHS, (2, 0)):
            if s := kit.case(
                f"state/copy-out-under-loop/{short_name(dtype)}/{direction.lower()}/{sizes}",
                "loop.copies-only",
            ):
                s.loop(kit.small_loop(direction, sizes, sizes))
                _copy_out(kit, s, "l0c", dtype, kit.loop_reach)

    def large(size: int) -> bytes:
        return bits_of(np.resize([60000, -60000, 3], size // 2), "half").tobytes()

    for (first, second), flushed in product(
        (("saturate", "keep"), ("keep", "saturate")), (True, False)
    ):
        if s := kit.case(
            f"atomic/flush/{first}-then-{second}/{'flushed' if flushed else 'unflushed'}",
            "ctrl.flush",
        ):
            s.set(FLOAT_SATURATION, first)
            s.set(ATOMIC_TYPE, "half")
            copy = kit.copy(OUTBOUND, dtype="half")
            reads = s.prepare(copy, 0, new=large, old=large)
            s.add(copy, *[st.DataCacheCleanAndInvalid()] * flushed)
            s.set(FLOAT_SATURATION, second)
            s.add(*reads)
            s.copy(kit.copy(OUTBOUND, dtype="half", gm=2 * kit.gm), 0, new=large, old=large)
