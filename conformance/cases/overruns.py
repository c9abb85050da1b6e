"""Copies that leave UB, in each way that a check of their end could overlook."""

from itertools import combinations, product

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.planned import planned_case
from ascert.conformance.programs.copy_plans import Route
from ascert.model.features.limits import OVERRUN_BITS
from ascert.model.features.shape import AXES
from ascert.spec import steps as st
from ascert.spec.paths import PATHS

# For each axis, its count and the field that steps along it in UB.
_FIELDS = dict(
    zip(AXES, (("count", "ub_gap"), ("size1", "ub_stride1"), ("size2", "ub_stride2")), strict=True)
)


def add_cases(builder: CaseBuilder) -> None:
    for route in builder.routes:
        _by_one_part(builder, route)
        if not route.atomic:
            _by_several_parts(builder, route)


def _by_several_parts(builder: CaseBuilder, route: Route) -> None:
    """Copies that end one block too far through several axes together, nested or interleaved."""
    if not (case := planned_case(builder, route, "beyond-ub/sums", looped=True)):
        return
    script, unit = case.script, case.unit
    script.rule = "memory.ub"
    if route.style != "compact":  # the widest gap, which wraps when the length is added
        script.add(case.plan(count=2, length=8 * unit, ub_gap=(builder.block << 16) - unit).call())
    if PATHS[route.path].pads and route.style == "normal":
        script.add(case.plan(ub=builder.capacity - unit, length=unit, right=1).call())
    for axes, order in product((*combinations(AXES, 2), AXES), (1, -1)):
        fields = {"length": unit}
        for level, axis in enumerate(axes[::order]):
            count, step = _FIELDS[axis]
            fields |= {count: 2 + level % 2, step: builder.block << 4 * level + 4}
        plan = case.plan(gm_stride1=8 * unit, gm_stride2=32 * unit, **fields)
        plan = plan.ending_at(builder.capacity + unit)
        if axes == AXES and order == 1:
            script.set_loop(plan.but(ub_stride2=plan.ub_stride1 * 3))
            script.add(plan.call())
        script.set_loop(plan)
        script.add(plan.call())


def _by_one_part(builder: CaseBuilder, route: Route) -> None:
    """Copies that leave UB through one term of their end address: just, or by 2^20 or 2^32."""
    unit, capacity = builder.unit, builder.capacity
    parts = ["address", "length", "blocks", "loop1", "loop2"]
    parts += ["padding"] if PATHS[route.path].pads and route.style == "normal" else []
    for part, bit in product(parts, (None, *OVERRUN_BITS)):
        if (part, bit) == ("length", 32) or (bit and (part == "padding" or route.atomic)):
            continue
        name = f"beyond-ub/{part}/{f'wraps-bit-{bit}' if bit else 'just'}"
        if not (case := planned_case(builder, route, name, looped="loop" in part)):
            continue
        script, plan = case.script, case.plan(length=unit)
        script.rule, fits = "memory.ub", plan
        # The part makes up this much of the end, in so many steps.
        reach = 1 << bit if bit else capacity - plan.ub
        times = 1 << 12 if bit == 32 else 2
        if part == "address":
            plan = plan.but(ub=plan.ub + reach)
        elif part == "length":
            plan = plan.but(length=reach + unit)
        elif part == "padding":
            plan = plan.but(ub=capacity - unit, length=unit, left=1)
        elif part == "blocks":
            times = min(times, 3 << 10)
            if route.style == "compact" and not bit:  # short blocks, since their length counts too
                plan = plan.but(ub=capacity - unit, count=2)
            else:
                times = 3 << 10 if route.style == "compact" else times
                spanned = times + 1 if route.style == "compact" else times
                pitch = -(-reach // spanned // unit) * unit
                widened = (
                    {"length": pitch} if route.style == "compact" else {"ub_gap": pitch - unit}
                )
                plan = plan.but(count=times + 1, **widened)
        else:
            plan = plan.but(
                **{f"size{part[-1]}": times + 1, f"ub_stride{part[-1]}": reach // times}
            )
        script.add(fits.call())  # a device may remember that it has checked this call
        reads: list[st.Read] = script.prepare(fits.call(), unit, 0, *case.contents(fits))
        script.set_loop(plan)
        script.add(plan.call(), *reads)
