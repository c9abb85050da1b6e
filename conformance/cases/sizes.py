"""Each way to copy, with one number large: past a power of two, or making a product wrap to 0."""

from functools import partial
from itertools import product

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.planned import PlannedCase, planned_case
from ascert.conformance.programs.arithmetic_operands import modest_values
from ascert.conformance.programs.calls import ONE_TYPE_OF_EACH_SIZE, STYLES, copy_out_call
from ascert.conformance.programs.copy_plans import (
    CopyPlan,
    Route,
    swept_counters,
    wrapping_products,
)
from ascert.model.features.addresses import BANK_PITCHES, CARRY_BITS, PAGE
from ascert.model.features.copies import COUNTS, MAGNITUDES, MIDDLE_SIZES
from ascert.spec.dtypes import DType, short_name
from ascert.spec.fields import ATOMIC_TYPE, FLOAT_SATURATION
from ascert.spec.paths import PATHS, side_of

_ENDS = 96
# The large value of each counter. So many blocks, each wrongly rounded up to 32 bytes, overrun the
# reserved end of UB.
_RELOADED = {"count": 1 << 9, "size1": 1 << 10, "size2": 1 << 8, "length": 1 << 8}
_PACKED = 24  # bytes in each of 2^11 blocks: over 32 KiB in all, and never a whole block
_COUNT_PARTS = 8
_READ_WHOLE = {"length": 12, "count": 8, "size1": 8, "size2": 8}


def add_cases(builder: CaseBuilder) -> None:
    for route in builder.routes + builder.padded_routes:
        _read_whole(builder, route)
        _banks(builder, route)
        if route.fill == "value":
            _wide(builder, route)
            _wrapping(builder, route)
            _reloaded(builder, route)
        elif case := planned_case(builder, route, "wide/length/bit-16", looped=False):
            case.copy(case.plan(length=case.ragged(1 << 16), **_both_sides(route)), ends=_ENDS)
        if route.fill == "sides":
            _padded_at_end(builder, route)
    _every_count(builder)
    _middle_sizes(builder)
    _stores(builder)
    _wide_by_type(builder)


def _with_large(case: PlannedCase, name: str, bit: int, looped: bool) -> CopyPlan:
    """A small copy in which this number is a little over 2^bit."""
    unit, plan, level = case.unit, case.plan(), name[-1]
    value = (1 << bit) + (3 if name in ("count", "size1", "size2") else 3 * unit)
    if name == "length":
        value = case.ragged(1 << bit)
    elif name.endswith("gap"):
        plan = plan.but(count=2)
    if "stride" in name:
        plan = plan.but(**{f"size{level}": 2}).nested()
        return plan.but(**{name: value})
    plan = plan.but(**{name: value})
    if looped and not plan.is_looped:
        plan = plan.but(**{case.choices.pick(("size1", "size2")): 2})
    plan = plan.nested()
    if plan.is_looped and plan.shape().landmarks("ub", 2)["span"] > 1 << 17:
        # There is no room for a second such piece in UB, so they share their place there.
        plan = plan.but(ub_stride1=0, ub_stride2=0) if _reads_ub(plan.route) else plan
    if name == "gm-gap" and looped:  # the iterations interleave, since no stride reaches so far
        plan = plan.but(gm_stride1=2 * unit, gm_stride2=2 * unit)
    if name == "ub-gap" and looped:
        plan = plan.but(ub_stride1=2 * unit, ub_stride2=2 * unit)
    return plan


def _both_sides(route: Route) -> dict[str, int]:
    return {"left": 1, "right": 2} if route.fill == "sides" else {}


def _reads_ub(route: Route) -> bool:
    return PATHS[route.path].source != "GM"


def _wide(builder: CaseBuilder, route: Route) -> None:
    for (name, bits), looped in product(MAGNITUDES.items(), (False, True)):
        of_loop = "size" in name or "stride" in name
        if (of_loop and not looped) or (name == "ub-gap" and route.style == "compact"):
            continue
        for bit in bits:
            too_many = "size" in name and bit in (10, 16)
            if too_many or (name == "gm-gap" and route.style == "data-copy" and bit > 20):
                continue
            if case := planned_case(builder, route, f"wide/{name}/bit-{bit}", looped, large=True):
                plan = _with_large(case, name, bit, looped)
                if name == "length" and bit == 17 and looped and not _reads_ub(route):
                    plan = plan.but(ub_stride1=1 << 16, ub_stride2=1 << 16)  # these must overlap
                case.copy(plan, ends=_ENDS)


def _read_whole(builder: CaseBuilder, route: Route) -> None:
    """Long copies with every byte read back, since a device may split them and lose some."""
    for (name, bit), ending in product(_READ_WHOLE.items(), ("whole", "ragged")):
        if (ending, route.style) == ("ragged", "data-copy") or (
            ending == "whole" and route.fill != "value"
        ):
            continue
        if case := planned_case(
            builder, route, f"read-whole/{name}/{ending}", "size" in name, True
        ):
            plan = _with_large(case, name, bit, "size" in name).but(**_both_sides(route))
            if ending == "whole":
                plan = plan.but(length=-(-plan.length // case.unit) * case.unit)
            for level in (1, 2):
                plan = plan.with_stride("ub", level, "follows").with_stride(
                    "gm", level, "follows", case.size
                )
            case.copy(plan)
    if route.atomic and (case := planned_case(builder, route, "read-whole/64-kib", False, True)):
        case.copy(case.plan(length=case.ragged(1 << 16)))


def _reloaded(builder: CaseBuilder, route: Route) -> None:
    """One counter passes 2^8 while the others run too, so that each is reloaded many times."""
    for name, large in _RELOADED.items():
        if case := planned_case(builder, route, f"reloaded/{name}", looped=True, large=True):
            large = case.ragged(large) if name == "length" else large + 3
            plan = case.plan(
                **{"count": 2, "size1": 2, "size2": 2, "length": case.size, name: large}
            )
            for level, side in product((1, 2), ("gm", "ub")):
                plan = plan.with_stride(side, level, "follows", case.size if side == "gm" else 0)
            case.copy(plan.ending_at(builder.usable), ends=_ENDS)
    if not route.atomic and (case := planned_case(builder, route, "replayed", True, large=True)):
        plan = case.plan(size1=(1 << 8) + 3, size2=2, length=case.size)
        for level, side in product((1, 2), ("gm", "ub")):
            plan = plan.with_stride(side, level, "follows")
        case.copy(plan.with_stride(side_of(PATHS[route.path].source), 2, "zero"))
    if route.style == "compact" and (
        case := planned_case(builder, route, "read-whole/most-blocks", False, True)
    ):
        case.copy(case.plan(count=(1 << 11) + 3, length=_PACKED, gm_gap=case.size))


def _every_count(builder: CaseBuilder) -> None:
    """Every small count.

    The inner loop runs twice, so the second round shows where the first ended.
    """
    for (path, name), part in product(swept_counters(builder.paths), range(_COUNT_PARTS)):
        route, label = Route(path, "compact"), f"every-{name}/{part}"
        if case := planned_case(builder, route, label, looped=name != "count"):
            case.dtype, plans = "int8_t", []
            for count in COUNTS[part::_COUNT_PARTS]:
                plan = case.plan(length=1, gm_gap=1, **{name: count})
                plan = plan.but(size2=2) if name == "size1" and count < 256 else plan
                # The two rounds share most of their source, which is less to write.
                for level, side in product((1, 2), ("gm", "ub")):
                    is_shared = (side, level, name) == (side_of(PATHS[path].source), 2, "size1")
                    plan = plan.with_stride(side, level, "inner" if is_shared else "follows")
                plans.append(plan)
            case.copy_in_turn(*plans)


def _middle_sizes(builder: CaseBuilder) -> None:
    """Broadcasts and transposes, which a device may run in tiles or by doubling."""
    for path, size in product(builder.paths.values(), MIDDLE_SIZES):
        route = Route(path.name, "data-copy")
        if case := planned_case(builder, route, f"middle-size/{size}", looped=True):
            source, destination, unit = side_of(path.source), side_of(path.destination), case.unit
            dense = case.plan(length=unit, size1=size, size2=2)
            for level, side in product((1, 2), ("gm", "ub")):
                dense = dense.with_stride(side, level, "follows")
            rows = 9 if size > 8 else 2
            turned = {f"{source}_stride1": rows * unit, f"{source}_stride2": unit}
            case.copy_in_turn(
                dense.but(**{f"{source}_stride1": 0}),
                dense.but(size2=rows, **turned).with_stride(destination, 2, "follows"),
                dense.but(gm_stride1=PAGE, gm_stride2=unit),
            )


def _padded_at_end(builder: CaseBuilder, route: Route) -> None:
    """Many padded blocks at the end of UB. A check that rounds up padding alone refuses them."""
    for name, sides in {"left": (1, 0), "right": (0, 1), "both": (1, 1)}.items():
        if case := planned_case(builder, route, f"at-end/{name}", looped=False):
            plan = case.plan(count=_RELOADED["count"], length=case.size)
            plan = plan.but(left=sides[0], right=sides[1])
            case.copy(plan.ending_at(builder.usable), ends=_ENDS)


def _banks(builder: CaseBuilder, route: Route) -> None:
    if route.style != "compact" and (case := planned_case(builder, route, "banks", looped=False)):
        for pitch in BANK_PITCHES:
            plan = case.plan(count=3, gm_gap=case.unit)
            plan = plan.but(ub_gap=pitch - plan.shape().sides["ub"].pitch)
            case.copy(plan, ends=_ENDS)
    is_plain = route == Route(route.path, "normal")
    if is_plain and (case := planned_case(builder, route, "banks", looped=True)):
        unit = case.unit
        plans = [case.plan(length=unit, count=count, size1=2).nested() for count in (1, 3)]
        case.copy_in_turn(
            *[
                plan.but(ub_stride1=(plan.count - 1) * unit + pitch)
                for plan, pitch in product(plans, BANK_PITCHES)
            ]
        )


def _stores(builder: CaseBuilder) -> None:
    """CopyOut, long and across each boundary. The bias buffer that feeds it holds 4 KiB."""
    unit = builder.unit
    for (source, atomics), bit in product(
        (("l0c", "disabled"), ("l0c", "float"), ("l1", "half")), CARRY_BITS["gm"]
    ):
        if s := builder.case(
            f"atomic/store/{source}/{atomics}/across-bit-{bit}", "copy-out.operands"
        ):
            dtype: DType = "half" if atomics == "half" else "float"
            size = PAGE - unit if bit == CARRY_BITS["gm"][0] else 3 * unit
            s.set(FLOAT_SATURATION, "keep")
            s.set(ATOMIC_TYPE, atomics)
            step = copy_out_call(source, dtype, (1 << bit) - unit, modest_values(s.id, dtype, size))
            s.copy_out(step, old=partial(modest_values, source, dtype))


def _wrapping(builder: CaseBuilder, route: Route) -> None:
    """Products that reach a power of two, in dense copies that a device may fold into one count."""
    for names, bit, is_past in wrapping_products(route):
        label = f"wraps/{'-'.join(names)}/{'past-' if is_past else ''}bit-{bit}"
        if not (
            case := planned_case(builder, route, label, "size1" in names or "size2" in names, True)
        ):
            continue
        # The length takes 32 bytes and its share of the rest, and so is whole.
        spare = bit - (5 if "length" in names else 0)
        shares = [(spare + place) // len(names) for place in range(len(names))][::-1]
        factors = {name: 1 << share for name, share in zip(names, shares, strict=True)}
        if "length" in names:
            factors["length"] *= case.unit
        if is_past:
            factors[names[0]] += case.unit if names[0] == "length" else 1
        plan = case.plan(**{"length": case.size} | factors)
        for level, side in product((1, 2), ("gm", "ub")):
            is_shared = side == "ub" and bit == 16 and "length" not in names
            plan = plan.with_stride(side, level, "zero" if is_shared else "follows")
        case.copy(plan, ends=_ENDS)


def _wide_by_type(builder: CaseBuilder) -> None:
    """The widest numbers with each element size, since a device may hold offsets in elements."""
    for path, dtype in product(builder.paths, ONE_TYPE_OF_EACH_SIZE):
        route = Route(path, STYLES[0])
        if case := planned_case(builder, route, f"widest/{short_name(dtype)}", looped=True):
            case.dtype = dtype
            for name, bits in MAGNITUDES.items():
                if "size" not in name and name != "count":
                    case.copy(_with_large(case, name, bits[-1], looped=False), ends=_ENDS)
