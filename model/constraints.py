"""Evaluates the spec's range, multiple-of and type rules on a call, under the reading in force."""

from functools import lru_cache
from typing import NamedTuple

from ascert.model.outcome import Violation
from ascert.model.trace import Trace
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.intervals import parse_interval, short_number
from ascert.spec.paths import Direction
from ascert.spec.rulebook import Spec
from ascert.spec.schema import MultipleRule, RangeRule, TypesRule
from ascert.spec.steps import Step, c_range


class Constraint(NamedTuple):
    """One rule as it bears on one parameter, in that parameter's own unit.

    Where an open `point` bears on it, `readings` has what each reading makes of it.
    """

    rule: RangeRule | MultipleRule
    param: str
    low: int
    high: int
    multiple: int = 1
    negated: str = ""
    point: str = ""
    readings: "dict[str, Constraint]" = {}  # noqa: RUF012  (never changed)

    def low_for(self, step: Step) -> int:
        return self.low - getattr(step, self.negated) if self.negated else self.low

    def variants(self) -> "list[Constraint]":
        return list(self.readings.values()) or [self]


@lru_cache(maxsize=1024)
def constraints(
    spec: Spec, op: str, direction: Direction, dtype: DType | None = None
) -> tuple[Constraint, ...]:
    size = SIZE[dtype] if dtype else 1
    found = []
    for rule in spec.rules.values():
        if not isinstance(rule, RangeRule | MultipleRule) or op not in rule.calls:
            continue
        for param in rule.params_on(direction):
            if isinstance(rule, MultipleRule):
                multiple = size if rule.multiple_of == "element" else rule.multiple_of
                found.append(Constraint(rule, param, *c_range(op, param), multiple))
            elif not rule.dtypes or dtype in rule.dtypes:
                found.append(_range_constraint(spec, rule, op, param, size))
    return tuple(found)


def _range_constraint(spec: Spec, rule: RangeRule, op: str, param: str, size: int) -> Constraint:
    def within(text: str) -> Constraint:
        low, high, negated = parse_interval(text)
        unit = size if rule.in_bytes else 1
        return Constraint(rule, param, -(-low // unit), high // unit, 1, negated)

    point, limits = spec.limits_by_reading(rule.id, op, param)
    readings = {name: within(limit.range or rule.range) for name, limit in limits.items()}
    return within(rule.range)._replace(point=point, readings=readings)


def check_parameters(trace: Trace, step: Step, limits: tuple[Constraint, ...]) -> None:
    for limit in limits:
        rule, param, low, high, multiple, negated, point, _ = limit
        value = getattr(step, param) or 0
        if point:
            in_force = _in_force(trace, step, limit, value)
            low, high = in_force.low_for(step), in_force.high
        elif negated:
            low = limit.low_for(step)
        if value % multiple:
            shown = short_number(value)
            trace.refuse(Violation(rule.id, "alignment", (param,), shown, f"{multiple}·n"))
        elif not low <= value <= high:
            allowed = f"[{short_number(low)}, {short_number(high)}]"
            trace.refuse(Violation(rule.id, "range", (param,), short_number(value), allowed))


def _in_force(trace: Trace, step: Step, limit: Constraint, value: int) -> Constraint:
    """The point is consulted only if its readings differ on this value."""
    verdicts = {each.low_for(step) <= value <= each.high for each in limit.readings.values()}
    choose = trace.contested_reading if len(verdicts) > 1 else trace.assumed
    return limit.readings[choose(limit.point)]


def check_type(trace: Trace, rule_id: str, op: str, dtype: DType) -> bool:
    allowed = trace.spec.rule(rule_id, TypesRule).dtypes
    trace.now.rules.append(rule_id)
    if dtype in allowed:
        return True
    point, limits = trace.spec.limits_by_reading(rule_id, op)
    if any(dtype in limit.dtypes for limit in limits.values()):
        allowed += limits[trace.contested_reading(point)].dtypes
    if dtype not in allowed:
        trace.refuse(Violation(rule_id, "unsupported", (), dtype, ", ".join(allowed)))
    return dtype in allowed
