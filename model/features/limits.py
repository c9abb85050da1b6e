"""Features of where a call's arguments lie against their limits, and of why it is refused."""

from collections.abc import Iterator

from ascert.model.constraints import Constraint, constraints
from ascert.model.features.call import Call, feature
from ascert.model.features.copies import Shape
from ascert.model.geometry import plan_transfer
from ascert.spec import steps as st
from ascert.spec.paths import PATHS

OVERRUN_BITS = (20, 32)  # an end that is worked out in so many bits may wrap back into the buffer
_NEAR = 32  # an aligned value cannot come nearer to its limit than this


def limit_marks(limit: Constraint, op: str, low: int) -> dict[str, range]:
    """The values that test a limit, by label. `low` is its low end for the call at hand."""
    c_low, c_high = st.c_range(op, limit.param)
    if limit.multiple > 1:
        offsets = {"off-by-1": 1, "off-by-half": limit.multiple // 2}
        return {name: range(by, c_high, limit.multiple) for name, by in offsets.items()}
    found = {}
    for name, high in {"max": limit.high, "widest": max(x.high for x in limit.variants())}.items():
        if name == "max" or high != limit.high:
            near = _NEAR if high > 1 << 16 else 1
            found[name] = range(high + 1 - near, high + 1) if high else range(0)
            found[f"above-{name}"] = range(high + 1, min(high + near, c_high) + 1)
    found["min"] = range(low, low + 1) if low < 0 else range(0)
    found["below-min"] = range(max(low - 1, c_low), low)
    # A device that drops the high bits, or reads the top one as a sign, takes these for valid.
    for bit in sorted({16, 32, c_high.bit_length() - 1}):
        if limit.high < 1 << bit <= c_high:
            found[f"bit-{bit}"] = range(1 << bit, (1 << bit) + limit.high + 1)
    return {name: values for name, values in found.items() if values}


@feature("several")
def limit(call: Call) -> Iterator[str]:
    step, name = call.step, call.op.name
    path = getattr(step, "type", None)
    if isinstance(path, int):
        return
    for each in constraints(call.spec, name, path, getattr(step, "dtype", None)):
        value = getattr(step, each.param)
        is_ordinary = 0 <= value < each.high - _NEAR and value % each.multiple == 0
        if not is_ordinary:
            for label, values in limit_marks(each, name, each.low_for(step)).items():
                if value in values:
                    yield f"{each.rule.id}:{each.param}:{label}"


@feature("several")
def broken(call: Call) -> list[str]:
    """The rules that it breaks, and the open points under which it may be refused."""
    return [*(each.rule for each in call.outcome.violations), *call.outcome.contested]


@feature()
def loop_sizes(call: Call) -> str:
    """Under sizes of 0 or 1 no stride is used, and each must be checked all the same."""
    sizes = (getattr(call.step, name, 2) for name in ("loop1Size", "loop2Size"))
    return "x".join(str(size) if size < 2 else "n" for size in sizes)


@feature("several")
def overrun(call: Call) -> Iterator[str]:
    """The parts of a copy's end in the buffer that a check could miss, and so let it through."""
    step, unit = call.step, call.spec.amounts["copy.block"]
    rule = next((each.rule for each in call.outcome.violations if each.kind == "bounds"), None)
    if rule is None or not isinstance(step, st.Copy) or call.outcome.loop is None:
        return
    transfer, capacity = plan_transfer(step, call.outcome.loop, unit), call.spec.amounts[rule]
    shape = Shape.of(step, transfer, unit)
    parts = {axis: times * stride for axis, (times, stride) in shape.steps("ub").items()}
    parts |= {"address": shape.sides["ub"].addr, "length": shape.length}
    assert transfer.source
    end = PATHS[step.type].sides(transfer.source, transfer.destination)[0].end
    parts["padding"] = end - sum(parts.values())
    for name, part in parts.items():
        if end - part <= capacity and end <= capacity + unit:
            yield f"{name}:just"
        for bit in OVERRUN_BITS:
            if part >> bit == 1 and end - (1 << bit) <= capacity:
                yield f"{name}:wraps-2^{bit}"
