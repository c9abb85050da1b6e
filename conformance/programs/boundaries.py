"""The values on each side of a rule's boundary, for the cases and the generators."""

from collections.abc import Callable, Iterable, Iterator
from math import lcm

from ascert.conformance.programs.calls import Style, types_without_padding
from ascert.model.constraints import Constraint
from ascert.model.dma import IGNORED_BY_COMPACT
from ascert.model.settled import JUDGED_ONLY_WITHIN
from ascert.spec import steps as st
from ascert.spec.dtypes import DType
from ascert.spec.paths import Direction
from ascert.spec.rulebook import Spec
from ascert.spec.schema import EnumRule, MultipleRule

_Choice = Callable[[Iterable[int]], int]


def valid_span(limit: Constraint, limits: tuple[Constraint, ...], step: st.Step) -> range:
    """The values of `limit`'s parameter that break none of `limits`."""
    same = [each for each in limits if each.param == limit.param]
    c_low, c_high = st.c_range(st.op_name(step), limit.param)
    multiple = lcm(*(each.multiple for each in same))
    low = max(c_low, *(each.low_for(step) for each in same))
    high = min(c_high, *(each.high for each in same))
    return range(-(-low // multiple) * multiple, high + 1, multiple)


def breaking_values(
    limit: Constraint, limits: tuple[Constraint, ...], step: st.Step
) -> Iterator[tuple[str, int, int]]:
    """Values that break only `limit`, each as a label, the value and a valid value near it."""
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
    """Whether no source says that this limit is checked, as for what Compact mode ignores."""
    is_ignored = style == "compact" and limit.rule.id in IGNORED_BY_COMPACT
    return is_ignored or limit.rule.id in JUDGED_ONLY_WITHIN


def under_reading(
    limits: tuple[Constraint, ...], point: str, reading: str
) -> tuple[Constraint, ...]:
    return tuple(each.readings[reading] if each.point == point else each for each in limits)


def narrowest(limit: Constraint, step: st.Step) -> Constraint:
    """The constraint that allows only the values that every reading accepts."""
    return _envelope(limit, step, max, min)


def widest(limit: Constraint, step: st.Step) -> Constraint:
    """The constraint that allows each value that some reading accepts."""
    return _envelope(limit, step, min, max)


def _envelope(limit: Constraint, step: st.Step, low: _Choice, high: _Choice) -> Constraint:
    variants = limit.variants()
    ends = low(each.low_for(step) for each in variants), high(each.high for each in variants)
    return Constraint(limit.rule, limit.param, *ends, limit.multiple)


def spans_by_agreement(
    limit: Constraint, limits: tuple[Constraint, ...], step: st.Step
) -> tuple[range, range]:
    """The values of `limit`'s parameter that every reading accepts, and those that any may."""
    shared = valid_span(limit, tuple(narrowest(each, step) for each in limits), step)
    return shared, valid_span(limit, tuple(widest(each, step) for each in limits), step)


def contested_spans(
    limit: Constraint, limits: tuple[Constraint, ...], step: st.Step
) -> list[range]:
    """The values that only some readings accept. Each span starts next to the shared values."""
    shared, possible = spans_by_agreement(limit, limits, step)
    if not shared:
        return []
    above = range(shared[-1] + shared.step, possible.stop, shared.step)
    below = range(shared[0] - shared.step, possible.start - 1, -shared.step)
    return [span for span in (above, below) if span]


def further_types(spec: Spec) -> list[DType]:
    """The types that DataCopyPad takes under some readings only."""
    limits = spec.limits_by_reading("pad.types", "DataCopyPad")[1].values()
    found = {dtype for limit in limits for dtype in limit.dtypes}
    return [dtype for dtype in types_without_padding(spec) if dtype in found]


def further_paths(spec: Spec, op: str) -> dict[int, Direction]:
    """The codes of `type` that only some readings take, each with the path whose limits it has."""
    limits = spec.limits_by_reading("loop.type", op)[1].values()
    return {code: path for limit in limits for code, path in limit.codes.items()}


def bad_path_codes(spec: Spec, op: str) -> list[int]:
    """The codes of `type` that every reading refuses."""
    taken = {*spec.rule("loop.type", EnumRule).members.values(), *further_paths(spec, op)}
    return [code for code in range(st.c_range(op, "type")[1] + 1) if code not in taken]
