"""Features of what one computation leaves for the next: its result, or a table or mode in use."""

from itertools import product

from ascert.model.expected import Elements
from ascert.model.features.call import Call, feature

_UNITS = ("cast", "elementwise", "matrix")
_MOST_BETWEEN = 2  # calls that change CTRL


@feature()
def computation(call: Call) -> str:
    """The op with its types, such as `Add:half`."""
    if call.op.family == "elementwise":
        return f"{call.op.name}:{call['dtype']}"
    names = {"cast": "operation", "matrix": "operand-types"}
    return call[names[call.op.family]] if call.op.family in names else "none"


@feature()
def last_computation(call: Call) -> str:
    earlier = call.previous
    for _ in range(_MOST_BETWEEN):
        earlier = earlier.previous if earlier and earlier.op.family not in _UNITS else earlier
    return earlier["computation"] if earlier else "none"


@feature("several")
def forwarded(call: Call) -> list[str]:
    """The operands that equal the previous call's result, which a device may forward or fuse."""
    result = call.previous.outcome.expected if call.previous else None
    if call.op.family not in _UNITS or not isinstance(result, Elements) or result.bits.size < 2:
        return []
    data = result.bits.tobytes().hex()
    return [name for name in call.op.vectors if getattr(call.step, name) == data]


@feature("several")
def reused(call: Call) -> list[str]:
    """The operands that the previous call had too, each as `own=earlier`."""
    last = call.previous
    if not last or last.op.family != call.op.family or call.op.family not in _UNITS:
        return []
    pairs = product(call.op.vectors, last.op.vectors)
    return [f"{a}={b}" for a, b in pairs if getattr(call.step, a) == getattr(last.step, b)]


@feature()
def last_round_mode(call: Call) -> str:
    return str(getattr(call.previous.step, "roundMode", "none")) if call.previous else "none"


@feature()
def last_sat_mode(call: Call) -> str:
    return str(getattr(call.previous.step, "satMode", "none")) if call.previous else "none"


@feature()
def ctrl_changes(call: Call) -> str:
    """If exactly two CTRL fields have changed since the last call of its family, their labels."""
    changed = call.outcome.register ^ call.alike.outcome.register if call.alike else 0
    labels = [field.label for field in call.spec.fields.values() if changed & field.mask]
    return "+".join(sorted(labels)) if len(labels) == 2 else "other"
