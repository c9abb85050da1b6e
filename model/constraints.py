"""Evaluates the spec's range, multiple-of and type rules on a call."""

from functools import lru_cache
from typing import NamedTuple

from ascert.model.outcome import Violation
from ascert.model.trace import Trace
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.intervals import short_number
from ascert.spec.rulebook import Spec
from ascert.spec.schema import MultipleRule, RangeRule, TypesRule
from ascert.spec.steps import Direction, Step, c_range


class Constraint(NamedTuple):
    """One rule as it bears on one parameter, in that parameter's own unit."""

    rule: RangeRule | MultipleRule
    param: str
    low: int
    high: int
    multiple: int = 1
    negated: str = ""

    def low_for(self, step: Step) -> int:
        return self.low - getattr(step, self.negated) if self.negated else self.low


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
                low, high, negated = rule.interval
                unit = size if rule.in_bytes else 1
                found.append(Constraint(rule, param, -(-low // unit), high // unit, 1, negated))
    return tuple(found)


def check_parameters(trace: Trace, step: Step, limits: tuple[Constraint, ...]) -> None:
    for limit in limits:
        rule, param, low, high, multiple, negated = limit
        value = getattr(step, param) or 0
        if negated:
            low = limit.low_for(step)
        if value % multiple:
            shown = short_number(value)
            trace.refuse(Violation(rule.id, "alignment", (param,), shown, f"{multiple}·n"))
        elif not low <= value <= high:
            allowed = f"[{short_number(low)}, {short_number(high)}]"
            trace.refuse(Violation(rule.id, "range", (param,), short_number(value), allowed))


def check_type(trace: Trace, rule_id: str, dtype: DType) -> bool:
    allowed = trace.spec.rule(rule_id, TypesRule).dtypes
    trace.now.rules.append(rule_id)
    if dtype not in allowed:
        trace.refuse(Violation(rule_id, "unsupported", (), dtype, ", ".join(allowed)))
    return dtype in allowed
