"""The values on each side of a rule's boundary, for the cases and the generators."""

from collections.abc import Iterator
from math import lcm

from ascert.conformance.cases.kit import Style
from ascert.model.constraints import Constraint
from ascert.model.dma import IGNORED_BY_COMPACT
from ascert.spec import steps as st
from ascert.spec.schema import MultipleRule


def valid_span(limit: Constraint, limits: tuple[Constraint, ...], step: st.Step) -> range:
    """The values of `limit`'s parameter that break none of `limits`."""
    same = [each for each in limits if each.param == limit.param]
    c_low, c_high = st.c_range(st.op_name(step), limit.param)
    multiple = lcm(*(each.multiple for each in same))
    low, high = (
        max(c_low, *(each.low_for(step) for each in same)),
        min(c_high, *(each.high for each in same)),
    )
    return range(-(-low // multiple) * multiple, high + 1, multiple)


def breaking_values(
    limit: Constraint, limits: tuple[Constraint, ...], step: st.Step
) -> Iterator[tuple[str, int, int]]:
    """A label, a value that breaks `limit` and no other, and the nearest valid value."""
    span, base = valid_span(limit, limits, step), getattr(step, limit.param) or 0
    c_low, c_high = st.c_range(st.op_name(step), limit.param)
    if not span:
        return
    if isinstance(limit.rule, MultipleRule):
        offsets = {1 << bit for bit in range(limit.multiple.bit_length())} | {limit.multiple - 1}
        found = [(f"off-by-{n}", base + n, base) for n in sorted(offsets) if n % limit.multiple]
    else:
        past = span[-1] + span.step
        found = [("above-max", past, span[-1]), ("below-min", span[0] - span.step, span[0])]
        found += [("type-max", c_high - c_high % span.step, span[-1]), ("type-min", c_low, span[0])]
        bits = range(past.bit_length() - 1, c_high.bit_length())
        found += [(f"bit-{bit}", (1 << bit) + base, span[-1]) for bit in bits]
    yield from (item for item in found if c_low <= item[1] <= c_high and item[1] not in span)


def is_unchecked(style: Style, limit: Constraint) -> bool:
    """No source says whether Compact mode checks the arguments that it ignores."""
    return style == "compact" and limit.rule.id in IGNORED_BY_COMPACT
