"""Copies in which every field is drawn at once from its awkward values.

The other families vary one relation at a time. A bug that needs several together shows only here.
"""

from itertools import islice, product

from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.planned import PlannedCase, planned_case
from ascert.conformance.programs.boundaries import breaking_values, is_unchecked, widest
from ascert.conformance.programs.copy_plans import PADDED_ROUTES, ROUTES, CopyPlan
from ascert.model.constraints import constraints
from ascert.model.features.copies import AXES, CARRY_BITS, LANDMARKS, PAGE
from ascert.model.geometry import plan_transfer
from ascert.spec import steps as st
from ascert.spec.paths import PATHS
from ascert.spec.protocol import DEFAULT_GM_BYTES

# For each kind of case: how many a route gets with loop mode and without, and the copies in each.
_KINDS = {
    "near": (14, 3, 8),
    "far": (8, 2, 3),
    "many": (9, 2, 1),
    "long": (4, 6, 1),
    "invalid": (3, 2, 8),
}
_ENDS = 96
_TRIES = 20
_MOST_BYTES = 1 << 10  # that a near copy spans
_MOST_BLOCKS = 5000  # of a large one


def add_cases(builder: CaseBuilder) -> None:
    for route, (kind, (in_loop, plain, copies)) in product(ROUTES + PADDED_ROUTES, _KINDS.items()):
        share = 1 if route.fill in ("value", "sides") else 2
        for looped, count in ((True, in_loop), (False, plain)):
            for number in range(count // share):
                name = f"mixed/{kind}/{number}"
                if case := planned_case(
                    builder, route, name, looped, large=kind in ("many", "long")
                ):
                    _ADD[kind](case, looped, copies)


def _drawn(case: PlannedCase, looped: bool, counts: dict[str, int]) -> CopyPlan:
    """`counts` fixes some of the count, the sizes and the length."""
    choices, unit, size, route = case.choices, case.unit, case.size, case.route
    pick, path = choices.pick, PATHS[route.path]
    size1, size2 = pick(((2, 1), (3, 1), (5, 1), (1, 2), (1, 3), *[(2, 2), (2, 3), (3, 2)] * 2))
    length = pick(
        (size, case.ragged(), case.ragged(), unit // 2, unit, unit, unit + size, 2 * unit)
    )
    fields = {"length": length, "count": pick((1, 1, 2, 2, 2, 3, 4, 5))}
    fields |= {"size1": size1, "size2": size2} if looped else {}
    plan = case.plan(**fields | counts, ub_gap=pick((0, 0, 0, unit, 2 * unit)))
    grain = size if route.atomic else 1  # of GM addresses
    to_ub_pitch = plan.shape().sides["ub"].pitch - plan.length
    gaps = [0, 0, 0, grain, case.ragged(), unit, -plan.length % unit, to_ub_pitch]
    if path.source == "GM" and route.style != "data-copy":
        gaps += [-plan.length, -size, -(plan.length // 2)]
    plan = plan.but(gm_gap=pick(gaps))
    if not looped:
        phase = pick((0, grain, plan.left * size, unit - grain, case.ragged()))
        return plan.but(
            gm=plan.gm + phase - phase % (size if route.style == "data-copy" else grain)
        )
    is_dense, interleaves = choices.one_in(4), choices.one_in(5)
    for level, side in product((2, 1) if interleaves else (1, 2), ("gm", "ub")):
        mark = "follows" if is_dense or choices.one_in(2) else pick(LANDMARKS[level])
        slack = 0 if is_dense and choices.below(6) else pick((0, 0, grain, unit, case.ragged()))
        if interleaves and not (side == "ub" and choices.one_in(2)):
            mark = {2: "blocks", 1: "outer"}[level]
        plan = plan.with_stride(side, level, mark, slack)
    return plan


def _sound(case: PlannedCase, looped: bool, counts: dict[str, int], most_bytes: int) -> CopyPlan:
    """One whose blocks do not overlap, and which spans so many bytes at most on each side."""
    for _ in range(_TRIES):
        plan = _drawn(case, looped, counts)
        transfer = plan.transfer()
        assert transfer.source
        spans = (region.end - region.addr for region in (transfer.source, transfer.destination))
        if max(spans) <= most_bytes and not transfer.destination.overlaps():
            return plan
    return case.plan()


def _near(case: PlannedCase, looped: bool, copies: int) -> None:
    plans = [_sound(case, looped, {}, _MOST_BYTES) for _ in range(copies)]
    back = case.unit * (1 + case.choices.below(8))  # so that they meet a page's end somewhere
    case.copy_in_turn(
        *[plan.but(gm=plan.gm + PAGE - back) for plan in plans], is_varied=case.choices.one_in(2)
    )


def _far(case: PlannedCase, looped: bool, copies: int) -> None:
    """Starts and steps just under a power of two, so that every sum carries."""
    choices, unit, builder = case.choices, case.unit, case.script.builder
    for _ in range(copies):
        few = {name: 2 for name in ("size1", "size2") if looped and choices.below(4)}
        plan = _sound(case, looped, few | {"count": choices.pick((1, 1, 2))}, _MOST_BYTES)
        bit = choices.pick((*CARRY_BITS["gm"], 32, 32, 32))
        plan = plan.but(gm=plan.gm - builder.gm + (1 << bit) - unit * choices.pick((1, 1, 2, 4)))
        steps = dict(zip(AXES, ("gap", "stride1", "stride2"), strict=True))
        for number, (axis, name) in enumerate(steps.items()):
            times = plan.shape().steps("gm")[axis][0]
            is_narrow = axis == "blocks" and case.route.style == "data-copy"
            if times and choices.below(3):
                power = 1 << min(bit, 20 if is_narrow else 39)
                more = choices.pick(
                    (power, power - (_MOST_BYTES << number), power - (_MOST_BYTES << number))
                )
                plan = plan.but(**{f"gm_{name}": getattr(plan, f"gm_{name}") + more})
        if plan.count > 1 and plan.ub_gap and case.route.style == "data-copy" and choices.one_in(2):
            # The two gaps add up to 2^16 blocks.
            plan = plan.but(gm_gap=(builder.block << 16) - plan.ub_gap)
        wide = [axis for axis in AXES if plan.shape().steps("ub")[axis][0]]
        if wide and choices.one_in(2):  # this step then passes 2^17 in all
            axis = choices.pick(wide)
            more = -(-(1 << 17) // plan.shape().steps("ub")[axis][0] // unit) * unit
            plan = plan.but(**{f"ub_{steps[axis]}": getattr(plan, f"ub_{steps[axis]}") + more})
        last = builder.usable - plan.ub_span()
        start = choices.pick((plan.ub, last, (1 << 16) - unit, (1 << 17) - unit))
        case.copy(plan.but(ub=min(start, last)))


def _beside(case: PlannedCase, bits: tuple[int, ...], step: int) -> int:
    """A power of two, or a few steps under or over it."""
    return (1 << case.choices.pick(bits)) + step * case.choices.pick((-3, -1, 0, 0, 1, 1, 3, 5))


def _many(case: PlannedCase, looped: bool, copies: int) -> None:
    """It ends where the usable part of UB does, so that an end that is overestimated is refused."""
    choices, usable = case.choices, case.script.builder.usable
    names = ("count", "size1", "size2") if looped else ("count",)
    while True:
        counts = {choices.pick(names): _beside(case, (3, 4, 5, 6), 1)}
        counts[choices.pick(names)] = _beside(case, (5, 7, 8, 8, 10, 10), 1)
        plan = _sound(case, looped, counts, usable)
        if 1 < plan.count * plan.size1 * plan.size2 <= _MOST_BLOCKS:  # 1 if none was sound
            return case.copy(plan.ending_at(usable), ends=_ENDS)


def _long(case: PlannedCase, looped: bool, copies: int) -> None:
    step = case.unit if case.route.style == "data-copy" else case.size
    counts = {"length": _beside(case, (8, 9, 11, 12, 13, 14, 15, 16, 16), step)}
    counts["count"] = case.choices.pick((1, 2))
    if looped:
        counts |= zip(("size1", "size2"), case.choices.either_order(1, 2), strict=True)
        counts["count"] = min(counts["count"], 1 if counts["length"] > 1 << 15 else 2)
    case.copy(_sound(case, looped, counts, case.script.builder.half_ub * 2 - PAGE), ends=_ENDS)


def _invalid(case: PlannedCase, looped: bool, copies: int) -> None:
    """Each copy is refused for one or two faults. Without them it must then run in full."""
    script, choices = case.script, case.choices
    script.rule = "call.refusal-changes-nothing"
    for _ in range(copies // 2):
        plan = _sound(case, looped, {}, _MOST_BYTES // 2)
        start = len(script.steps)
        case.copy(plan)
        at = script.steps.index(call := plan.call(), start)
        beyond = plan.ending_at(script.builder.capacity + case.unit).call()
        refused = [beyond, _broken(case, call), _broken(case, _broken(case, call))]
        if looped and choices.one_in(2):
            refused.append(_broken(case, _broken(case, plan.setting())))
        script.steps[at:at] = [*refused[2:], *choices.either_order(*refused[:2])]


def _broken(case: PlannedCase, call: st.Step) -> st.Step:
    """With one more argument that every reading refuses."""
    op, style = st.op_name(call), case.route.style
    limits = constraints(case.script.spec, op, case.route.path, getattr(call, "dtype", None))
    widened = tuple(widest(each, call) for each in limits)
    options = [
        (each.param, values)
        for each in widened
        if not is_unchecked(style, each) and each.param != "blockCount"
        if (values := [value for _, value, _ in islice(breaking_values(each, widened, call), 3)])
    ]
    if case.route.atomic:  # an atomic copy that is not aligned to its elements is outside the suite
        options = [
            (name, kept)
            for name, values in options
            if (kept := [x for x in values if not x % case.size])
        ]
    name, values = case.choices.pick(options)
    broken = replace(call, **{name: case.choices.pick(values)})
    return broken if _stays_in_gm(case, broken) else _broken(case, call)


def _stays_in_gm(case: PlannedCase, call: st.Step) -> bool:
    """No device is sent a copy that would leave its GM, even one that it must refuse."""
    if not isinstance(call, st.Copy):
        return True
    transfer = plan_transfer(call, case.plan().setting(), case.unit)
    assert transfer.source
    return max(transfer.source.end, transfer.destination.end) < DEFAULT_GM_BYTES // 2


_ADD = {"near": _near, "far": _far, "many": _many, "long": _long, "invalid": _invalid}
