"""Atomics: each type and operation on each path to GM, and turning them on and off."""

from functools import partial
from itertools import count, product

from ascert.conformance.cases.atomic_values import add_extremes
from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.cases.field_effects import add_restore_cases
from ascert.conformance.programs.arithmetic_operands import modest_values
from ascert.conformance.programs.bit_patterns import repeating
from ascert.conformance.programs.calls import (
    STYLES,
    Style,
    copy_out_call,
    copy_out_sources,
    loop_call,
)
from ascert.conformance.programs.ctrl_calls import ATOMIC_OPERATIONS, SETTERS
from ascert.conformance.programs.script import MARGIN
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, short_name
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION
from ascert.spec.paths import CORE_PATHS, INBOUND, OUTBOUND, Direction


def add_cases(builder: CaseBuilder) -> None:
    for dtype, operation in product(builder.spec.dtypes("SetAtomicAdd"), ATOMIC_OPERATIONS):
        name = f"{short_name(dtype)}/{operation}"
        _copies(builder, name, dtype, operation)
        _copy_outs(builder, name, dtype, operation)
        _setters(builder, name, dtype, operation)
        if builder.wants(f"atomic/{name}") or builder.wants(f"state/atomic-under-loop/{name}"):
            add_extremes(builder, name, dtype, operation)
    _switching(builder)
    _flushing(builder)


def _store(
    s: CaseScript, dtype: DType, style: Style = "normal", path: Direction = OUTBOUND, **fields: int
) -> None:
    seeds = count(1000 * len(s.steps))

    def values(size: int) -> bytes:
        return modest_values(next(seeds), dtype, size)

    s.copy_on(path, style, dtype=dtype, new=values, old=values, **fields)


def _copy_out(s: CaseScript, source: str, dtype: DType, reach: int = MARGIN, past: int = 0) -> None:
    """Its destination is `past` bytes beyond the usual one."""
    data = modest_values(len(s.steps), dtype, 3 * s.builder.block)
    step = copy_out_call(source, dtype, s.builder.gm + past, data)
    s.copy_out(step, reach, old=partial(modest_values, source, dtype))


def _copies(builder: CaseBuilder, name: str, dtype: DType, operation: str) -> None:
    size, unit, block = SIZE[dtype], builder.unit, builder.block
    prefix, looped = f"atomic/{name}", f"state/atomic-under-loop/{name}"

    def begin(case_id: str, rule: str = "atomic.apply") -> CaseScript | None:
        if s := builder.case(case_id, rule):
            s.set_atomics(dtype, operation)
        return s

    for style in STYLES:
        if s := begin(f"{prefix}/{style}"):
            gm, length = builder.gm + size, block + 3 * size
            _store(s, dtype, style, count=3, length=length, ub_gap=1, gm_gap=size, gm=gm)
        if s := begin(f"{looped}/{style}"):
            s.loop(loop_call(OUTBOUND, 2, 3, (4 * unit, 8 * unit), (4 * unit + size, 9 * unit)))
            for _ in range(2):
                _store(s, dtype, style, count=2, length=block + size)
    if s := begin(f"{looped}/broadcast"):
        s.loop(loop_call(OUTBOUND, 3, 2, (0, 0), (2 * unit, unit)))
        _store(s, dtype)
    for bit in (32, 40):
        if s := begin(f"{prefix}/address-bit-{bit}"):
            _store(s, dtype)
            _store(s, dtype, gm=builder.gm + (1 << bit))
    if s := begin(f"{prefix}/accumulates"):
        _store(s, dtype)
        copy, read = s.steps[-2:]
        s.add(st.Write("UB", builder.ub, modest_values("again", dtype, block).hex()), copy, read)
    if s := begin(f"{prefix}/inbound", "atomic.gm-only"):
        for style in STYLES:
            _store(s, dtype, style, INBOUND)


def _copy_outs(builder: CaseBuilder, name: str, dtype: DType, operation: str) -> None:
    prefix, setter = f"atomic/{name}", SETTERS[operation]
    for source in copy_out_sources(builder.spec, dtype):
        if s := builder.case(f"{prefix}/{source}", "atomic.apply"):
            s.set_atomics(dtype, operation)
            _copy_out(s, source, dtype)
        if s := builder.case(f"{prefix}/{source}-far", "atomic.apply"):
            s.set_atomics(dtype, operation)
            for bit in (32, 40):
                _copy_out(s, source, dtype, past=1 << bit)
        if s := builder.case(f"state/copy-out-under-loop/{name}/{source}", "loop.copies-only"):
            s.set_atomics(dtype, operation)
            s.loop_each_path()
            _copy_out(s, source, dtype, builder.loop_reach)
        if s := builder.case(f"{prefix}/{source}-after-setter", "atomic.setters"):
            reset = st.ResetCtrlSpr(*builder.spec.fields[ATOMIC_TYPE].bits)
            calls: list[st.Step] = [setter(dtype)]
            if source == "l0c":  # each way of turning atomics off, too
                calls += [st.DisableDmaAtomic(), setter(dtype), reset]
                calls += [setter(dtype), st.InitSocState()]
            for call in calls:
                s.add(call)
                _copy_out(s, source, dtype)


def _setters(builder: CaseBuilder, name: str, dtype: DType, operation: str) -> None:
    prefix, setter = f"atomic/{name}", SETTERS[operation]
    if s := builder.case(f"{prefix}/setter", "atomic.setters"):
        s.add(setter(dtype))
        _store(s, dtype)
        s.add(st.DisableDmaAtomic())
        _store(s, dtype)
    if s := builder.case(f"{prefix}/set-type", "atomic.setters"):
        s.add(setter("int16_t" if dtype == "float" else "float"), st.SetAtomicType(dtype))
        _store(s, dtype)


def _switching(builder: CaseBuilder) -> None:
    def store_with_type(s: CaseScript) -> None:
        s.set(ATOMIC_TYPE, "float")
        _store(s, "float")

    def overflow(s: CaseScript) -> None:
        large = repeating([60000, -60000, 3], "half")
        s.set(ATOMIC_TYPE, "half")
        s.copy_on(OUTBOUND, dtype="half", reach=0, new=large, old=large)
        s.add(st.DataCacheCleanAndInvalid())

    add_restore_cases(builder, "atomic", ATOMIC_TYPE, lambda s: _store(s, "float"))
    add_restore_cases(builder, "atomic", ATOMIC_OP, store_with_type)
    add_restore_cases(builder, "atomic", FLOAT_SATURATION, overflow)
    for operation in ATOMIC_OPERATIONS[1:]:  # the first is the default
        if s := builder.case(f"atomic/operation-alone/{operation}", ATOMIC_OP):
            s.set(ATOMIC_OP, operation)
            _store(s, "float")
            _copy_out(s, "l0c", "float")
    for dtype in builder.spec.dtypes("CopyOut"):
        if s := builder.case(f"atomic/off/l0c/{short_name(dtype)}", "copy-out.operands"):
            _copy_out(s, "l0c", dtype)
        for direction, sizes in product(CORE_PATHS, (2, 0)):
            name = f"state/copy-out-under-loop/{short_name(dtype)}/{direction.lower()}/{sizes}"
            if s := builder.case(name, "loop.copies-only"):
                s.loop(builder.small_loop(direction, sizes, sizes))
                _copy_out(s, "l0c", dtype, builder.loop_reach)


def _flushing(builder: CaseBuilder) -> None:
    """The saturation mode changes between a store that overflows and its read-back."""
    large, copy = repeating([60000, -60000, 3], "half"), builder.copy(OUTBOUND, dtype="half")
    for first, second in (("saturate", "keep"), ("keep", "saturate")):
        for name, flush in (("flushed", [st.DataCacheCleanAndInvalid()]), ("unflushed", [])):
            if s := builder.case(f"atomic/flush/{first}-then-{second}/{name}", "ctrl.flush"):
                s.set(FLOAT_SATURATION, first)
                s.set(ATOMIC_TYPE, "half")
                reads = s.prepare(copy, 0, new=large, old=large)
                s.add(copy, *flush)
                s.set(FLOAT_SATURATION, second)
                s.add(*reads)
                s.copy_on(OUTBOUND, dtype="half", gm=2 * builder.gm, reach=0, new=large, old=large)
