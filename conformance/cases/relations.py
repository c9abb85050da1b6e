"""Copies whose fields are solved so that strides line up, addresses carry and blocks meet pages."""

from itertools import product

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.planned import PlannedCase, planned_case
from ascert.conformance.programs.copy_plans import PADDED_ROUTES, ROUTES, CopyPlan, Route
from ascert.model.features.copies import (
    AXES,
    BURSTS,
    CARRY_BITS,
    CHUNKS,
    EXCESSES,
    LANDMARKS,
    PITCH_BITS,
)
from ascert.spec.paths import PATHS

_DENSE = {"once": (), "neither": (), "gm": ("gm",), "ub": ("ub",), "both": ("gm", "ub")}
_SIDES = tuple(CARRY_BITS)
_COINCIDING = [([side], "gapped") for side in _SIDES]
_COINCIDING += [(list(_SIDES), shape) for shape in ("dense", "gapped", "ragged")]
_BOUNDARY = 1 << 17  # of a page, and of whatever larger pieces a memory is made of
_ENDS = 96
_MOST_BLOCKS = 4000


def add_cases(builder: CaseBuilder) -> None:
    for route in ROUTES + PADDED_ROUTES:
        if route.fill in ("value", "sides"):
            _lined_up(builder, route)
            _coincidences(builder, route)
        if route.fill == "value":
            _carries(builder, route)
            _nearly_dense(builder, route)
        _pages(builder, route)
        _bursts(builder, route)


def _lined_up(builder: CaseBuilder, route: Route) -> None:
    """At each of the three levels, the next piece follows on in GM, in UB, both or neither."""
    lengths = ("whole",) if route.style == "data-copy" else ("whole", "ragged")
    blocks = [name for name in _DENSE if route.style != "compact" or name in ("once", "ub", "both")]
    for length, dense, loop1 in product(lengths, blocks, (*_DENSE, None)):
        name = f"lined-up/{length}/blocks-{dense}" + (f"/loop1-{loop1}" if loop1 else "")
        if route.fill == "sides" and loop1 not in (None, "once", "both"):
            continue
        if case := planned_case(builder, route, name, looped=loop1 is not None):
            unit, plans = case.unit, []
            for loop2 in _DENSE if loop1 else ("once",):
                if loop1 == loop2 == "once":
                    continue
                levels = {"count": dense, "size1": loop1 or "once", "size2": loop2}
                sizes = {key: 1 if level == "once" else 2 for key, level in levels.items()}
                if repeated := [key for key, size in sizes.items() if size > 1]:
                    sizes[case.choices.pick(repeated)] = 3  # so that no two can be mistaken
                gaps = {key: 0 if key[:2] in _DENSE[dense] else x for key, x in case.gaps().items()}
                plan = case.plan(
                    length=unit if length == "whole" else case.ragged(), **sizes, **gaps
                )
                for level, side in product((1, 2), _SIDES):
                    follows = side in _DENSE[levels[f"size{level}"]]
                    plan = plan.with_stride(side, level, "follows", 0 if follows else unit)
                plans.append(plan)
            case.copy_in_turn(*plans)
    for fields in _padded_shapes(route):
        name = "lined-up/{left}-{right}/{looped}".format(**fields)
        if case := planned_case(builder, route, name, looped=fields["looped"] == "looped"):
            for dense, size in product(_DENSE, (case.unit, case.ragged())):
                gaps = {key: 0 if key[:2] in _DENSE[dense] else x for key, x in case.gaps().items()}
                plan = case.plan(length=size, count=1 if dense == "once" else 2, **gaps)
                size1 = 2 if fields["looped"] == "looped" else 1
                case.copy(
                    plan.but(left=fields["left"], right=fields["right"], size1=size1).nested()
                )


def _padded_shapes(route: Route) -> list[dict[str, object]]:
    shapes = product(((1, 0), (0, 1), (2, 1)), ("plain", "looped")) if route.fill == "sides" else ()
    return [{"left": left, "right": right, "looped": looped} for (left, right), looped in shapes]


def _coincidences(builder: CaseBuilder, route: Route) -> None:
    """One loop's stride equals some other quantity, on one side or on both."""
    for level, marks in LANDMARKS.items():
        for mark in marks:
            if case := planned_case(builder, route, f"stride{level}-equals/{mark}", looped=True):
                plans = []
                for sides, shape in _COINCIDING:
                    sizes = dict(
                        zip(("size1", "size2"), case.choices.either_order(2, 3), strict=True)
                    )
                    plan = case.plan(count=2, length=case.unit, **sizes)
                    if shape == "gapped":  # the gaps leave room for iterations to interleave
                        plan = plan.but(gm_gap=2 * case.unit, ub_gap=case.unit)
                    if shape == "ragged":
                        plan = plan.but(length=case.ragged())
                    plan = plan.nested(1)
                    if mark == "outer":  # the outer loop then has the shorter stride
                        for side in sides:
                            plan = plan.with_stride(side, 2, "blocks", case.unit)
                    for side in sides:
                        plan = plan.with_stride(side, level, mark)
                    plans.append(plan.nested(2) if level == 1 and mark != "outer" else plan)
                alone = case.plan(length=case.unit, **{f"size{level}": 3}).nested()
                plans += [alone.with_stride(side, level, mark) for side in _SIDES]
                case.copy_in_turn(*plans, is_varied=mark == "zero")
    is_plain = route.fill == "value" and not route.atomic
    if is_plain and (case := planned_case(builder, route, "overlaps", looped=True)):
        destination, plans = PATHS[route.path].destination.lower(), []
        for (size1, size2), count in product(((2, 1), (1, 2), (2, 2)), (1, 2)):
            plan = case.plan(length=2 * case.unit, count=count, size1=size1, size2=size2).nested()
            plans.append(plan.but(**{f"{destination}_stride{1 if size1 > 1 else 2}": case.unit}))
        case.copy_in_turn(*plans)
    if route.fill == "value" and (case := planned_case(builder, route, "slides", looped=True)):
        source, length = PATHS[route.path].source.lower(), 2 * case.unit
        plans = [case.plan(length=length, count=count, size1=2).nested() for count in (1, 2)]
        case.copy_in_turn(*[plan.but(**{f"{source}_stride1": case.unit}) for plan in plans])


def _nearly_dense(builder: CaseBuilder, route: Route) -> None:
    """Dense but for one step, whose excess a comparison of too few bits would not see."""
    is_data_copy = route.style == "data-copy"
    if is_data_copy and (case := planned_case(builder, route, "nearly-dense/gaps-wrap", False)):
        case.copy(case.plan(count=2, ub_gap=case.unit, gm_gap=((1 << 16) - 1) * case.unit))
    for axis, (side, excess) in product(AXES, EXCESSES):
        is_blocks = axis == "blocks"
        if is_blocks and (side, route.style) == ("ub", "compact"):
            continue
        if is_blocks and route.style == "data-copy" and excess not in (1 << 8, 1 << 16):
            continue
        name = f"nearly-dense/{axis}/{side}-plus-{excess:#x}"
        if case := planned_case(builder, route, name, looped=not is_blocks):
            plan = case.plan(
                count=2,
                length=case.unit,
                size1=1 if is_blocks else 2,
                size2=2 if axis == "loop2" else 1,
            )
            more = case.size if excess == 1 else excess
            plan = plan.but(**{f"{side}_gap": more}) if is_blocks else plan
            for level, each in product((1, 2), _SIDES):
                is_off = (each, f"loop{level}") == (side, axis)
                plan = plan.with_stride(each, level, "follows", more if is_off else 0)
            case.copy(plan)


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
    for side, way in product(_SIDES, ways):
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
    """The address reaches the boundary only by this step."""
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
    """Index × stride passes the boundary, though the stride fits below it even with a sign."""
    unit, style = case.unit, case.route.style
    stride, plan = boundary * 5 // 16 // unit * unit, case.plan()
    if axis != "blocks":
        plan = plan.but(**{f"size{axis[-1]}": 5}).nested()
        return plan.but(**{f"{side}_stride{axis[-1]}": stride})
    if side == "ub" and style == "compact":
        return plan.but(count=5, length=stride + case.size)
    if side == "gm" and style == "data-copy":
        stride = min(stride, case.script.builder.highest("copy.units.range") * unit)
    return plan.but(count=min(boundary // stride + 2, _MOST_BLOCKS), **{f"{side}_gap": stride})


def _pages(builder: CaseBuilder, route: Route) -> None:
    """The first block, then the last, starts on a page boundary, ends on one and crosses one."""
    for side, looped in product(_SIDES, (False, True)):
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
                if placed := _placed(plan, side, block, _BOUNDARY - before, case):
                    case.copy(placed)


def _placed(
    plan: CopyPlan, side: str, block: str, start: int, case: PlannedCase
) -> CopyPlan | None:
    """With this block at `start`. None if alignment rules that out."""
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
    for chunk, miss in product(
        CHUNKS if route.fill == "value" and not route.atomic else (), (-1, 0, 1)
    ):
        if case := planned_case(
            builder, route, f"chunk/{chunk}/{('exact', 'over', 'under')[miss]}", False
        ):
            length = chunk + miss * (case.unit if route.style == "data-copy" else case.size)
            case.copy(case.plan(gm=builder.gm + case.size, count=2, length=length), ends=_ENDS)
    if route.style == "compact" and (case := planned_case(builder, route, "ignored-gap", False)):
        case.copy(case.plan(count=2, ub_gap=builder.capacity))
    if case := planned_case(builder, route, "same-address", looped=False):
        case.copy(case.plan(gm=builder.ub, count=2, **case.gaps()))
    if case := planned_case(builder, route, "ragged-blocks-make-whole", looped=False):
        case.copy(*[case.plan(count=4, length=length) for length in (8, 24)])
