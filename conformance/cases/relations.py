"""Copies whose strides line up with their other numbers, or nearly do."""

from itertools import product

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.planned import planned_case
from ascert.conformance.programs.copy_plans import Route
from ascert.model.features.addresses import CARRY_BITS, EXCESSES
from ascert.model.features.shape import AXES, LANDMARKS
from ascert.spec.paths import PATHS, side_of

_DENSE = {"once": (), "neither": (), "gm": ("gm",), "ub": ("ub",), "both": ("gm", "ub")}
SIDES = tuple(CARRY_BITS)
_COINCIDING = [([side], "gapped") for side in SIDES]
_COINCIDING += [(list(SIDES), shape) for shape in ("dense", "gapped", "ragged")]


def add_cases(builder: CaseBuilder) -> None:
    for route in builder.routes + builder.padded_routes:
        if route.fill in ("value", "sides"):
            _lined_up(builder, route)
            _coincidences(builder, route)
        if route.fill == "value":
            _nearly_dense(builder, route)


def _lined_up(builder: CaseBuilder, route: Route) -> None:
    """Blocks, inner and outer iterations are each contiguous in GM, in UB, both or neither."""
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
                for level, side in product((1, 2), SIDES):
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
                plans += [alone.with_stride(side, level, mark) for side in SIDES]
                case.copy_in_turn(*plans, is_varied=mark == "zero")
    is_plain = route.fill == "value" and not route.atomic
    if is_plain and (case := planned_case(builder, route, "overlaps", looped=True)):
        destination, plans = side_of(PATHS[route.path].destination), []
        for (size1, size2), count in product(((2, 1), (1, 2), (2, 2)), (1, 2)):
            plan = case.plan(length=2 * case.unit, count=count, size1=size1, size2=size2).nested()
            plans.append(plan.but(**{f"{destination}_stride{1 if size1 > 1 else 2}": case.unit}))
        case.copy_in_turn(*plans)
    if route.fill == "value" and (case := planned_case(builder, route, "slides", looped=True)):
        source, length = side_of(PATHS[route.path].source), 2 * case.unit
        plans = [case.plan(length=length, count=count, size1=2).nested() for count in (1, 2)]
        case.copy_in_turn(*[plan.but(**{f"{source}_stride1": case.unit}) for plan in plans])


def _nearly_dense(builder: CaseBuilder, route: Route) -> None:
    """Copies that are dense but for one stride, whose excess a narrow comparison would miss."""
    is_data_copy = route.style == "data-copy"
    if is_data_copy and (case := planned_case(builder, route, "nearly-dense/gaps-wrap", False)):
        case.copy(case.plan(count=2, ub_gap=case.unit, gm_gap=(builder.block << 16) - case.unit))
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
            for level, each in product((1, 2), SIDES):
                is_off = (each, f"loop{level}") == (side, axis)
                plan = plan.with_stride(each, level, "follows", more if is_off else 0)
            case.copy(plan)
