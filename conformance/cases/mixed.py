"""Large copies and invalid copies, with all their other fields drawn at random."""

from itertools import islice, product

from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.cases.planned import PlannedCase, planned_case
from ascert.conformance.programs.boundaries import breaking_values, is_unchecked, widest
from ascert.conformance.programs.copy_plans import CopyPlan
from ascert.model.constraints import constraints
from ascert.model.features.addresses import PAGE
from ascert.model.geometry import plan_transfer
from ascert.spec import steps as st
from ascert.spec.protocol import DEFAULT_GM_BYTES

# For each kind of case: how many a route gets with loop mode, and how many without.
_KINDS = {"many": (9, 2), "long": (4, 6), "invalid": (3, 2)}
_VALID_COPIES = 4  # in a case of the kind `invalid`, each after its invalid variants
_ENDS = 96
_MOST_BYTES = 1 << 9  # that an invalid copy spans
_MOST_BLOCKS = 5000  # of a large one


def add_cases(builder: CaseBuilder) -> None:
    for route, (kind, (in_loop, plain)) in product(
        builder.routes + builder.padded_routes, _KINDS.items()
    ):
        share = 1 if route.fill in ("value", "sides") else 2
        for looped, count in ((True, in_loop), (False, plain)):
            for number in range(count // share):
                name = f"mixed/{kind}/{number}"
                if case := planned_case(
                    builder, route, name, looped, large=kind in ("many", "long")
                ):
                    _ADD[kind](case, looped)


def _sound(case: PlannedCase, looped: bool, most_bytes: int, **fixed: int) -> CopyPlan:
    while not (plan := case.awkward(looped, most_bytes, **fixed)):
        pass
    return plan


def _beside(case: PlannedCase, bits: tuple[int, ...], step: int) -> int:
    """A power of two, or a few steps under or over it."""
    return (1 << case.choices.pick(bits)) + step * case.choices.pick((-3, -1, 0, 0, 1, 1, 3, 5))


def _many(case: PlannedCase, looped: bool) -> None:
    """A copy of many blocks that ends at the last usable byte, which a bad check refuses."""
    choices, usable = case.choices, case.script.builder.usable
    names = ("count", "size1", "size2") if looped else ("count",)
    while True:
        counts = {choices.pick(names): _beside(case, (3, 4, 5, 6), 1)}
        counts[choices.pick(names)] = _beside(case, (5, 7, 8, 8, 10, 10), 1)
        plan = case.awkward(looped, usable, **counts)
        if plan and plan.count * plan.size1 * plan.size2 <= _MOST_BLOCKS:
            return case.copy(plan.ending_at(usable), ends=_ENDS)


def _long(case: PlannedCase, looped: bool) -> None:
    step = case.unit if case.route.style == "data-copy" else case.size
    counts = {"length": _beside(case, (8, 9, 11, 12, 13, 14, 15, 16, 16), step)}
    counts["count"] = case.choices.pick((1, 2))
    if looped:
        counts |= zip(("size1", "size2"), case.choices.either_order(1, 2), strict=True)
        counts["count"] = min(counts["count"], 1 if counts["length"] > 1 << 15 else 2)
    case.copy(_sound(case, looped, case.script.builder.half_ub * 2 - PAGE, **counts), ends=_ENDS)


def _invalid(case: PlannedCase, looped: bool) -> None:
    """Copies with one or two faults, each followed by the valid copy, which must run in full."""
    script, choices = case.script, case.choices
    script.rule = "call.refusal-changes-nothing"
    for _ in range(_VALID_COPIES):
        plan = _sound(case, looped, _MOST_BYTES)
        start = len(script.steps)
        case.copy(plan)
        at = script.steps.index(call := plan.call(), start)
        beyond = plan.ending_at(script.builder.capacity + case.unit).call()
        refused = [beyond, _broken(case, call), _broken(case, _broken(case, call))]
        if looped and choices.one_in(2):
            refused.append(_broken(case, _broken(case, plan.setting())))
        script.steps[at:at] = [*refused[2:], *choices.either_order(*refused[:2])]


def _broken(case: PlannedCase, call: st.Step) -> st.Step:
    """The call with one more argument changed to a value that every reading refuses."""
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
    """Whether the call stays within GM. No device is sent one that does not, even to refuse it."""
    if not isinstance(call, st.Copy):
        return True
    transfer = plan_transfer(call, case.plan().setting(), case.unit)
    assert transfer.source
    return max(transfer.source.end, transfer.destination.end) < DEFAULT_GM_BYTES // 2


_ADD = {"many": _many, "long": _long, "invalid": _invalid}
