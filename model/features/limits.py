"""Features of how near a call's arguments are to their limits, and of why it is refused."""

from collections.abc import Iterator

from ascert.model.constraints import Constraint, constraints
from ascert.model.features.call import Call, feature
from ascert.model.features.shape import Shape
from ascert.model.geometry import plan_transfer
from ascert.spec import steps as st
from ascert.spec.paths import PATHS
from ascert.spec.schema import MultipleRule

OVERRUN_BITS = (20, 32)  # an end that is worked out in so many bits may wrap back into the buffer
KEY_BITS = (7, 15, 16, 31, 32, 62, 63)  # the top bits of the C types, and those just past them
_MOST_REFUSALS = 64
_NEAR = 32  # an aligned value cannot come nearer to its limit than this


def limit_marks(limit: Constraint, op: str, low: int) -> dict[str, range]:
    """The values that test a limit, by label. `low` is its low end for the call at hand."""
    c_low, c_high = st.c_range(op, limit.param)
    if isinstance(limit.rule, MultipleRule):
        offsets = [1 << bit for bit in range((limit.multiple - 1).bit_length())]
        return {f"off-by-{by}": range(by, c_high, limit.multiple) for by in offsets}
    found = {}
    for name, high in {"max": limit.high, "widest": max(x.high for x in limit.variants())}.items():
        if name == "max" or high != limit.high:
            near = _NEAR if high > 1 << 16 else 1
            found[name] = range(high + 1 - near, high + 1) if high else range(0)
            found[f"above-{name}"] = range(high + 1, min(high + near, c_high) + 1)
    found["min"] = range(low, low + 1) if low < 0 else range(0)
    found["below-min"] = range(max(low - 1, c_low), low)
    # A device that drops the high bits, or reads the top one as a sign, takes these for valid.
    for bit in range(limit.high.bit_length(), c_high.bit_length()):
        found[f"bit-{bit}"] = range(1 << bit, (1 << bit) + limit.high + 1)
    # A device that drops the middle bits takes these for valid.
    for bit in (16, 32):
        if c_low < -(1 << bit) < low:
            found[f"minus-bit-{bit}"] = range(-(1 << bit), -(1 << bit) + 1)
            found[f"below-minus-bit-{bit}"] = range(-(1 << bit) - 1, -(1 << bit))
    return {name: values for name, values in found.items() if values}


@feature("several")
def limit(call: Call) -> Iterator[str]:
    step, name = call.step, call.op.name
    path = getattr(step, "type", None)
    if isinstance(path, int):  # a code that only some edition has takes the limits of a path
        limits = call.spec.limits_by_reading("loop.type", name)[1].values()
        if not (path := next((each.codes[path] for each in limits if path in each.codes), None)):
            return
    for each in constraints(call.spec, name, path, getattr(step, "dtype", None)):
        value = getattr(step, each.param)
        is_ordinary = 0 <= value < each.high - _NEAR and value % each.multiple == 0
        if not is_ordinary:
            for label, values in limit_marks(each, name, each.low_for(step)).items():
                if value in values:
                    yield f"{each.rule.id}:{each.param}:{label}"


@feature()
def last_differs_in(call: Call) -> str:
    """The one argument in which a refused call differs from the last valid call of its kind."""
    valid = call.alike
    for _ in range(_MOST_REFUSALS):
        valid = valid.alike if valid and valid.is_refused else valid
    if not valid or valid.is_refused or type(valid.step) is not type(call.step):
        return "none"
    names = [
        x for x in call.step.__struct_fields__ if getattr(call.step, x) != getattr(valid.step, x)
    ]
    return "several" if len(names) > 1 else next(iter(names), "nothing")


@feature("several")
def broken(call: Call) -> list[str]:
    """The rules that the call breaks, and the open points under which it may be refused."""
    return [*(each.rule for each in call.outcome.violations), *call.outcome.contested]


@feature()
def loop_sizes(call: Call) -> str:
    """The two loop sizes as 0, 1 or n. Under 0 or 1 a stride is unused, but is still checked."""
    sizes = (getattr(call.step, name, 2) for name in ("loop1Size", "loop2Size"))
    return "x".join(str(size) if size < 2 else "n" for size in sizes)


@feature("several")
def overrun(call: Call) -> Iterator[str]:
    """For a copy that leaves its buffer, the terms of its end address that a check could miss."""
    step, unit = call.step, call.spec.amounts["copy.block"]
    violations = call.outcome.violations  # any other violation would hide a wrong bounds check
    rule = violations[0].rule if {each.kind for each in violations} == {"bounds"} else None
    if rule is None or not isinstance(step, st.Copy) or call.outcome.loop is None:
        return
    transfer, capacity = plan_transfer(step, call.outcome.loop, unit), call.spec.amounts[rule]
    shape = Shape.of(step, transfer, unit)
    parts = {axis: times * stride for axis, (times, stride) in shape.steps("ub").items()}
    parts |= {"address": shape.sides["ub"].addr, "length": shape.length}
    assert transfer.source
    end = PATHS[step.type].sides(transfer.source, transfer.destination)[0].end
    parts["padding"] = end - sum(parts.values())
    moves = {axis: stride for axis, (times, stride) in shape.steps("ub").items() if times}
    if len(moves) > 1 and end <= capacity + unit:
        is_nested = list(moves.values()) == sorted(moves.values())
        yield f"{'+'.join(moves)}:{'nested' if is_nested else 'interleaved'}"
    for name, part in parts.items():
        if end - part <= capacity and end <= capacity + unit:
            yield f"{name}:just"
        for bit in OVERRUN_BITS:
            if part == max(parts.values()) and end >> bit and end % (1 << bit) <= capacity:
                yield f"{name}:wraps-2^{bit}"
