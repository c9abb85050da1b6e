"""Copies whose data, fill or neighbouring bytes a fast path may single out."""

import math
from itertools import product

from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.planned import planned_case
from ascert.conformance.programs.bit_patterns import repeating
from ascert.conformance.programs.ctrl_calls import ATOMIC_OPERATIONS
from ascert.conformance.programs.script import MARKER, Data
from ascert.model.features.contents import (
    FILLED_TYPES,
    PERIODS,
    SPARSE_PAGES,
    ZERO_BLOCKS,
    special_fills,
)
from ascert.model.numerics.formats import FLOATS
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, short_name
from ascert.spec.fields import FLOAT_SATURATION
from ascert.spec.paths import OUTBOUND, PATHS


def add_cases(builder: CaseBuilder) -> None:
    _special_fills(builder)
    _most_padding(builder)
    _zero_pages(builder)
    _patterns(builder)
    for dtype in builder.spec.dtypes("SetAtomicAdd"):
        if dtype in FLOATS:
            _special_neighbours(builder, dtype)
            _ties_in_a_row(builder, dtype)


def _special_fills(builder: CaseBuilder) -> None:
    for route in builder.routes + builder.padded_routes:
        is_filled = PATHS[route.path].pads and route.style != "data-copy"
        if not is_filled or route.fill not in ("value", "set-value"):
            continue
        if case := planned_case(builder, route, "special-fills", looped=False):
            for dtype in FILLED_TYPES:
                call = case.plan(dtype=dtype, length=3 * SIZE[dtype]).call()
                for value in special_fills(dtype).values():
                    if route.fill == "set-value":
                        case.script.add(st.SetPadValue(dtype, value))
                    else:
                        call = replace(call, paddingValue=value)
                    case.script.copy(call, reach=0)


def _most_padding(builder: CaseBuilder) -> None:
    for route in (route for route in builder.padded_routes if route.fill == "sides"):
        if case := planned_case(builder, route, "most-padding", looped=False):
            most = case.unit // case.size
            for length, gaps in product((case.unit, case.ragged()), ({}, case.gaps())):
                case.copy(case.plan(count=3, length=length, left=most, right=most, **gaps))


def _zero_pages(builder: CaseBuilder) -> None:
    """Copies a page of zeros, which a sparse memory may wrongly skip."""
    for route, page in product(builder.routes, SPARSE_PAGES):
        if route.atomic or not (case := planned_case(builder, route, f"zeros/{page}", False)):
            continue
        path, call = PATHS[route.path], case.plan(ub=0, gm=page, length=page).call()
        case.script.add(
            st.Fill(path.source, call.src, page, 0),
            st.Fill(path.destination, call.dst, page, MARKER),
            call,
            *(st.Read(path.destination, call.dst + at, case.unit) for at in (0, page - case.unit)),
        )


def _patterns(builder: CaseBuilder) -> None:
    """Data that a compressing bus may send as less: a repeated word, or runs of zeros."""
    for route in builder.routes:
        if case := planned_case(builder, route, "patterns", looped=False):
            case.dtype, unit = "int16_t" if route.atomic else "int8_t", case.unit
            if route.atomic:
                case.script.set_atomics(case.dtype, "add")
            data = case.script.visible_bytes(unit)
            contents = [data[:period] * (8 * unit // period) for period in PERIODS]
            contents.append(data + bytes(ZERO_BLOCKS * unit) + data)
            for each in contents:
                case.script.copy(case.plan(length=len(each)).call(), 0, new=_given(each))


def _given(data: bytes) -> Data:
    return lambda _: data


def _special_neighbours(builder: CaseBuilder, dtype: DType) -> None:
    """Puts Inf and NaN beside a short atomic store. The rest of the bus word must not change."""
    for operation in ATOMIC_OPERATIONS:
        if s := builder.case(f"atomic/{short_name(dtype)}/{operation}/beside", "atomic.apply"):
            s.set(FLOAT_SATURATION, "saturate")
            s.set_atomics(dtype, operation)
            for value in (math.inf, -math.inf, math.nan):
                old = repeating([1, 1, value, value], dtype)
                new = repeating([2], dtype)
                s.copy_on(OUTBOUND, dtype=dtype, length=2 * SIZE[dtype], new=new, old=old)


def _ties_in_a_row(builder: CaseBuilder, dtype: DType) -> None:
    """Atomic adds that each round back to the old value, unless an accumulator is too wide."""
    if s := builder.case(f"atomic/{short_name(dtype)}/add/ties-in-a-row", "atomic.float"):
        s.set(FLOAT_SATURATION, "keep")
        s.set_atomics(dtype, "add")
        store = builder.copy(OUTBOUND, dtype=dtype, length=builder.unit)
        old = repeating([2 << FLOATS[dtype].fraction_bits], dtype)
        reads = s.prepare(store, reach=0, new=repeating([1], dtype), old=old)
        s.add(store, store, store, *reads)
