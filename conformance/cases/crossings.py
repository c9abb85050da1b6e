"""Copies that are placed so that addresses carry, and blocks meet page and burst boundaries."""

from itertools import product

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.planned import PlannedCase, planned_case
from ascert.conformance.cases.relations import SIDES
from ascert.conformance.programs.copy_plans import CopyPlan, Route
from ascert.model.features.addresses import BURSTS, CARRY_BITS, CHUNKS, PITCH_BITS
from ascert.model.features.shape import AXES
from ascert.spec.paths import PATHS

_BOUNDARY = 1 << 17  # of a page, and of whatever larger pieces a memory is made of
_ENDS = 96
_MOST_BLOCKS = 4000


def add_cases(builder: CaseBuilder) -> None:
    for route in builder.routes + builder.padded_routes:
        if route.fill == "value":
            _carries(builder, route)
        _pages(builder, route)
        _bursts(builder, route)


def _carries(builder: CaseBuilder, route: Route) -> None:
    steps_back = PATHS[route.path].source == "GM" and route.style != "data-copy"
    for bit in CARRY_BITS["gm"] if steps_back else ():
        if case := planned_case(builder, route, f"carry/gm-bit-{bit}/and-back", looped=False):
            unit = case.unit
            case.copy(
                case.plan(gm=(1 << bit) - unit, count=3, length=case.ragged(unit), gm_gap=-unit)
            )
    for bit in PITCH_BITS if route.style != "data-copy" else ():
        if case := planned_case(builder, route, f"carry/gm-bit-{bit}/pitch", looped=False):
            case.copy(case.plan(count=2, length=case.unit, gm_gap=(2 << bit) - 8))
    ways = ("bytes", *AXES, "sum", *(f"{axis}-product" for axis in AXES))
    for side, way in product(SIDES, ways):
        for bit in CARRY_BITS[side]:
            looped = "loop" in way or way == "sum"
            if (route.style, way, bit) == ("data-copy", "blocks-product", 40):
                continue
            name = f"carry/{side}-bit-{bit}/{way}"
            if case := planned_case(builder, route, name, looped, large=way == "blocks-product"):
                solve = _product_carries if way.endswith("product") else _step_carries
                case.copy(
                    solve(case, side, 1 << bit, way.partition("-")[0]),
                    ends=_ENDS if way == "blocks-product" else 0,
                )


def _step_carries(case: PlannedCase, side: str, boundary: int, way: str) -> CopyPlan:
    """A plan whose address crosses the boundary only through the step that `way` names."""
    unit, plan = case.unit, case.plan(**case.gaps())
    if way == "bytes":
        plan, before = plan.but(length=case.ragged(unit)), unit
    elif way == "sum":
        plan = plan.but(count=2, size1=2, size2=2).nested()
        before = (
            max(stride for _, stride in plan.shape().steps(side).values()) // unit * unit + unit
        )
    else:
        plan = plan.but(count=2, length=case.ragged(unit if way == "blocks" else 0))
        plan = plan.but(**{{"blocks": "count", "loop1": "size1", "loop2": "size2"}[way]: 3})
        plan = plan.but(size1=2) if way == "loop2" else plan
        plan = plan.nested()
        times, stride = plan.shape().steps(side)[way]
        before = times * stride // unit * unit
    # At an odd multiple the carry passes into a bit that is set, which an OR cannot imitate.
    multiple = case.choices.pick((1, 2)) if side == "gm" or boundary < 1 << 17 else 1
    return plan.but(**{side: multiple * boundary - before})


def _product_carries(case: PlannedCase, side: str, boundary: int, axis: str) -> CopyPlan:
    """A plan in which index × stride passes the boundary, though the stride is well below it."""
    unit, style = case.unit, case.route.style
    stride, plan = boundary * 5 // 16 // unit * unit, case.plan()
    if axis != "blocks":
        plan = plan.but(**{f"size{axis[-1]}": 5}).nested()
        return plan.but(**{f"{side}_stride{axis[-1]}": stride})
    if side == "ub" and style == "compact":
        return plan.but(count=5, length=stride + case.size)
    if side == "gm" and style == "data-copy":
        widest = case.script.builder.highest("copy.units.range") * plan.unit
        stride = min(stride, widest - widest % unit)
    return plan.but(count=min(boundary // stride + 2, _MOST_BLOCKS), **{f"{side}_gap": stride})


def _pages(builder: CaseBuilder, route: Route) -> None:
    """The first block, then the last, starts on a page boundary, ends on one and crosses one."""
    for side, looped in product(SIDES, (False, True)):
        for block in ("first", "last"):
            if not (case := planned_case(builder, route, f"page/{side}/{block}-block", looped)):
                continue
            unit, size = case.unit, case.size
            shapes = [(0, case.ragged(unit)), (2 * unit, 2 * unit), (unit, case.ragged(unit))]
            for before, length in [*shapes, (size, case.ragged(unit)), (unit + size, 2 * unit)]:
                plan = case.plan(
                    count=2, length=length, size1=2 if looped else 1, **case.gaps()
                ).nested()
                if route.fill == "sides" and side == "ub":  # so that a block of fill lies beyond
                    plan = plan.but(left=0, right=unit // size)
                if placed := _placed(plan, side, block, _BOUNDARY - before):
                    case.copy(placed)


def _placed(plan: CopyPlan, side: str, block: str, start: int) -> CopyPlan | None:
    """Moves the plan so that its first or last block is at `start`. None if that is unaligned."""
    unit = plan.unit
    if block == "last" and side == "gm":  # a gap or a stride takes up what the start cannot
        name = "gm_stride1" if plan.is_looped else "gm_gap"
        if plan.is_looped or plan.route.style != "data-copy":
            plan = plan.but(**{name: getattr(plan, name) + (start - _last(plan, side)) % unit})
    elif block == "last" and plan.route.style == "compact" and start % unit:
        plan = plan.but(length=2 * unit + start % unit)
    elif block == "last" and plan.route.style == "compact":
        plan = plan.but(length=2 * unit)
    start -= _last(plan, side) if block == "last" else 0
    must_align = side == "ub" or plan.is_looped
    return None if must_align and start % unit else plan.but(**{side: start})


def _last(plan: CopyPlan, side: str) -> int:
    return sum(times * stride for times, stride in plan.shape().steps(side).values())


def _bursts(builder: CaseBuilder, route: Route) -> None:
    """Blocks just under, at and over the size of a burst, and of several bursts."""
    for burst, looped in product(BURSTS, (False, True)):
        is_small = burst < BURSTS[-2]
        if (looped or route.fill != "value") and not is_small:
            continue
        if case := planned_case(builder, route, f"burst/{burst}", looped, large=not is_small):
            step = case.unit if route.style == "data-copy" else case.size
            lengths = [burst, burst + step, burst - step, case.ragged(2 * burst)]
            plans = []
            for length in lengths[:2] if looped else lengths:
                plan = case.plan(length=length, count=2 if is_small else 1, **case.gaps())
                if looped:
                    plan = plan.but(**{case.choices.pick(("size1", "size2")): 2}).nested()
                offset = case.unit * case.choices.below(3) + (
                    0 if looped else case.size * case.choices.below(3)
                )
                plans.append(plan.but(gm=plan.gm + offset))
            case.copy(*plans)
    chunks = CHUNKS if route.fill == "value" and not route.atomic else ()
    for chunk, (fit, miss) in product(chunks, {"under": -1, "exact": 0, "over": 1}.items()):
        if case := planned_case(builder, route, f"chunk/{chunk}/{fit}", looped=False):
            length = chunk + miss * (case.unit if route.style == "data-copy" else case.size)
            case.copy(case.plan(gm=builder.gm + case.size, count=2, length=length), ends=_ENDS)
    if route.style == "compact" and (case := planned_case(builder, route, "ignored-gap", False)):
        case.copy(case.plan(count=2, ub_gap=builder.capacity))
    if case := planned_case(builder, route, "same-address", looped=False):
        case.copy(case.plan(gm=builder.ub, count=2, **case.gaps()))
    if case := planned_case(builder, route, "ragged-blocks-make-whole", looped=False):
        case.copy(*[case.plan(count=4, length=length) for length in (8, 24)])
