"""A copy, the same with one thing changed, and the first again: what a stale cache gets wrong."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.planned import PlannedCase, planned_case
from ascert.conformance.programs.bit_patterns import repeating
from ascert.conformance.programs.calls import pad_value
from ascert.conformance.programs.copy_plans import CopyPlan, Route
from ascert.model.loop_state import LoopState
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION
from ascert.spec.paths import PATHS

_OF_COPY = ("gm", "ub", "count", "length", "gm-gap", "ub-gap")
_OF_LOOP = ("size1", "size2", "gm-stride1", "gm-stride2", "ub-stride1", "ub-stride2")
# A key that is a sum or an XOR of the fields cannot tell these swaps from no change.
_SWAPS = (
    ("size1", "size2"),
    ("gm-stride1", "ub-stride1"),
    ("gm-stride2", "ub-stride2"),
    ("gm-gap", "ub-gap"),
    ("gm", "ub"),
)
_HIGH_BITS = {
    "gm": (16, 32),
    "gm-gap": (32,),
    "gm-stride1": (32,),
    "gm-stride2": (32,),
    "ub": (16,),
}
Variant = tuple[CopyPlan, st.Copy, list[st.Step]]  # with the calls that enter its state


def add_cases(builder: CaseBuilder) -> None:
    for route in builder.routes:
        for looped in (False, True):
            _numbers(builder, route, looped)
        for name in _other_changes(route):
            looped = name in ("dtype", "pad-value") or name.startswith("atomic")
            if case := planned_case(builder, route, f"one-change/{name}", looped=False):
                _and_back(case, *_variants(case, name, looped=False))
            if looped and (case := planned_case(builder, route, f"one-change/{name}", looped=True)):
                _and_back(case, *_variants(case, name, looped=True))
        _rewritten(builder, route)


def _base(case: PlannedCase, looped: bool) -> CopyPlan:
    """The plan to start from, with room for any one number to grow a little."""
    unit = case.unit
    plan = case.plan(count=2, length=unit - 2 * case.size, gm_gap=unit, ub_gap=2 * unit)
    if not looped:
        return plan
    plan = plan.but(size1=2, size2=1 if case.route.atomic else 2, ub_gap=0, gm_gap=0, count=1)
    return plan.but(
        ub_stride1=2 * unit, gm_stride1=3 * unit, ub_stride2=9 * unit, gm_stride2=10 * unit
    )


def _numbers(builder: CaseBuilder, route: Route, looped: bool) -> None:
    names = (*_OF_COPY, *_OF_LOOP) if looped else _OF_COPY
    changes: list[tuple[str, tuple[str, ...], int]] = [(name, (name,), 0) for name in names]
    changes += [
        (f"{name}-bit-{bit}", (name,), bit) for name in names for bit in _HIGH_BITS.get(name, ())
    ]
    changes += [(f"{a}-with-{b}", (a, b), 0) for a, b in _SWAPS if a in names]
    for label, fields, bit in changes:
        is_too_wide = (label, route.style) == ("gm-gap-bit-32", "data-copy")
        if is_too_wide or (looped and bit and fields[0] in _OF_COPY):
            continue
        if not (case := planned_case(builder, route, f"one-change/{label}", looped)):
            continue
        first, name = _base(case, looped), fields[0]
        if looped and "gap" in name:
            first = first.but(count=2, size2=1, ub_stride1=6 * case.unit, gm_stride1=7 * case.unit)
        if name.endswith("2") or "size2" in fields:
            first = first.but(size2=3 if len(fields) > 1 else 2)
        values = [getattr(first, each.replace("-", "_")) for each in fields]
        step = 1 if name in ("count", "size1", "size2") else case.unit
        if name == "length" and route.style != "data-copy":
            step = case.size
        values = values[::-1] if len(fields) > 1 else [values[0] + (1 << bit if bit else step)]
        second = first.but(**dict(zip(fields, values, strict=True)))
        if not route.atomic or not second.transfer().destination.overlaps():
            _and_back(case, (first, first.call(), []), (second, second.call(), []))


def _other_changes(route: Route) -> Iterator[str]:
    if route.style != "data-copy":
        yield "mode"
        if PATHS[route.path].pads:
            yield from ("isPad", "leftPadding", "rightPadding", "paddingValue", "dtype")
        if PATHS[route.path].has_default_fill:
            yield "pad-value"
    if route.atomic:
        yield from ("atomic-type", "atomic-op", "atomic-saturation")


def _variants(case: PlannedCase, name: str, looped: bool) -> tuple[Variant, Variant]:
    if case.size == 8:  # its fill is always 0
        case.dtype = "float"
    spec, plan = case.script.spec, _base(case, looped).but(length=case.unit - 8)
    if name.startswith("atomic"):
        key = {"atomic-type": ATOMIC_TYPE, "atomic-op": ATOMIC_OP}.get(name, FLOAT_SATURATION)
        field = spec.fields[key]
        if key == FLOAT_SATURATION:
            case.dtype, plan = "half", plan.but(dtype="half")
            case.values = repeating([60000, -60000, 3], "half")
            case.script.set_atomics("half", "add")
        codes = [field.code_of(case.dtype), field.default] if key == ATOMIC_TYPE else [0, 1]
        flush: list[st.Step] = [st.DataCacheCleanAndInvalid()] if key == FLOAT_SATURATION else []
        first, second = (
            (plan, plan.call(), [*flush, st.SetCtrlSpr(*field.bits, x)]) for x in codes
        )
        return first, second
    if name == "mode" and PATHS[case.route.path].settled_only:  # Compact takes no gap there
        plan = plan.but(ub_gap=0)
    call = plan.call()
    assert isinstance(call, st.DataCopyPad)
    value, sides = pad_value(spec, "int8_t"), {} if looped else {"leftPadding": 1}
    if name == "pad-value":
        call = replace(call, isPad=False, **sides)
        one, another = (st.SetPadValue(case.dtype, x) for x in (value, value + 1))
        return (plan, call, [one]), (plan, call, [another])
    other: DType = "int16_t" if SIZE[case.dtype] != 2 else "int32_t"
    changed: dict[str, Any] = {
        "mode": "Compact" if call.mode == "Normal" else "Normal",
        "dtype": other,
    }
    changed |= {"isPad": False, "leftPadding": 2, "rightPadding": plan.unit // case.size}
    if PATHS[call.type].pads:
        call = replace(call, paddingValue=value, **sides if name == "dtype" else {})
    return (plan, call, []), (plan, replace(call, **{name: changed.get(name, value + 1)}), [])


def _and_back(case: PlannedCase, first: Variant, second: Variant) -> None:
    """Runs first, second, first, reading each.

    Then both run with no read between them, since a back-door step might flush a cache.
    """
    script, watched = case.script, []
    before, start = list(script.steps), len(script.steps)
    for plan, call, _ in (first, second):  # both sources are written before either copy
        case.script.set_loop(plan)
        start = len(script.steps)
        reads = script.prepare(call, case.unit, 0, *case.contents(plan))
        prepared = script.steps[start:]
        marks = [step for step in prepared if getattr(step, "mem", "") == reads[0].mem]
        before += [step for step in prepared if step not in marks and step not in before]
        watched.append((marks, reads))
    script.steps[:] = before
    script.loops = LoopState()
    for turn in (0, 1, 0):
        plan, call, entering = (first, second)[turn]
        case.script.set_loop(plan)
        script.add(*entering, *watched[turn][0], call, *watched[turn][1])
    script.add(*watched[1][0], first[1], *second[2])
    if first[0].setting() != second[0].setting():
        script.loop(second[0].setting())  # with no Reset, as production kernels do
    script.add(second[1], *watched[1][1])


def _rewritten(builder: CaseBuilder, route: Route) -> None:
    """The same copy again, after something else has written to its source or its destination."""
    path, unit = PATHS[route.path], builder.unit
    ends = {"source": path.source, "destination": path.destination}
    writers = ("write", "fill", "copy", "CopyOut", "atomic-copy", "atomic-CopyOut")
    for (end, memory), writer in product(ends.items(), writers):
        is_own_path = end == "destination" and writer.endswith("copy")
        if is_own_path or (memory != "GM" and writer not in writers[:3]):
            continue
        area = "copy" if writer in writers[:3] and not route.atomic else "atomic"
        way = f"{path.slug}/{route.style}{'/atomic' if route.atomic else ''}"
        if not (s := builder.case(f"{area}/{way}/rewritten/{end}/by-{writer}", "copy.blocks")):
            continue
        copy = builder.copy(route.path, route.style, dtype="int32_t", length=3 * unit, isPad=True)
        start = copy.src if end == "source" else copy.dst
        is_on = route.atomic
        if is_on:
            s.set(ATOMIC_TYPE, "int32_t")
        reads = s.prepare(copy, unit, old=s.visible_bytes)
        s.add(copy, *reads)
        for offset, is_read in ((2 * unit, True), (0, False), (unit, True)):
            data, toggles = s.visible_bytes(unit), "CopyOut" in writer or "copy" in writer
            toggles = toggles and memory == "GM" and writer.startswith("atomic") != is_on
            if toggles:
                s.set(ATOMIC_TYPE, "disabled" if is_on else "int32_t")
            if writer == "write":
                s.add(st.Write(memory, start + offset + unit - 1, data[:1].hex()))
            elif writer == "fill":
                s.add(st.Fill(memory, start + offset, unit, data[0] if offset else 0))
            elif writer.endswith("CopyOut"):
                s.add(st.CopyOut("L0C", "int32_t", start + offset, data.hex()))
            else:
                back = next(each for each in builder.paths.values() if each.destination == memory)
                s.add(st.Write(back.source, 64 * unit, data.hex()))
                other = builder.copy(back.name, dtype="int32_t", isPad=True)
                s.add(replace(other, src=64 * unit, dst=start + offset))
            if toggles:
                s.set(ATOMIC_TYPE, "int32_t" if is_on else "disabled")
            s.add(copy, *(reads if is_read else ()))
