"""Enforces the range, multiple-of, enum and type rules on a call, under the readings in force."""

import sys
from functools import lru_cache
from itertools import repeat
from operator import contains
from typing import NamedTuple

from ascert.model.outcome import Violation
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.intervals import parse_interval, short_number
from ascert.spec.paths import CORE_PATHS, Direction
from ascert.spec.rulebook import Spec
from ascert.spec.schema import EnumRule, MultipleRule, ParameterRule, RangeRule, TypesRule


class Constraint(NamedTuple):
    """What one rule allows for one parameter, in that parameter's own unit.

    If an open `point` affects it, `readings` has the constraint under each reading. `negated` names
    a parameter whose value is subtracted from `low`.
    """

    rule: ParameterRule
    param: str
    low: int
    high: int
    multiple: int = 1
    negated: str = ""
    point: str = ""
    readings: "dict[str, Constraint]" = {}  # noqa: RUF012  (never changed)
    agreed: range = range(0)  # values that every reading takes, so that most calls pass quickly

    def low_for(self, step: st.Step) -> int:
        return self.low - (getattr(step, self.negated) or 0) if self.negated else self.low

    def variants(self) -> "list[Constraint]":
        return list(self.readings.values()) or [self]


@lru_cache(maxsize=1024)
def constraints(
    spec: Spec, op: str, direction: Direction | None = None, dtype: DType | None = None
) -> tuple[Constraint, ...]:
    size = SIZE[dtype] if dtype else 1
    found = []
    for rule in spec.parameter_rules.get(op, ()):
        for param in spec.params_on(direction, rule):
            if param not in st.numeric_fields(op, direction):
                continue
            if isinstance(rule, MultipleRule):
                multiple = size if rule.multiple_of == "element" else rule.multiple_of
                low, high = st.c_range(op, param)
                agreed = range(0, min(high, sys.maxsize), multiple)
                found.append(Constraint(rule, param, low, high, multiple, agreed=agreed))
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
    own = within(rule.range)._replace(point=point, readings=readings)
    variants = own.variants()
    if any(each.negated and st.c_range(op, each.negated)[0] < 0 for each in variants):
        return own  # the low end depends on a signed parameter, so no value is sure to pass
    low, high = max(each.low for each in variants), min(each.high for each in variants)
    return own._replace(agreed=range(low, high + 1))


class _Checks(NamedTuple):
    """An op's constraints as parallel lists, so that one expression can pass a valid call."""

    limits: tuple[Constraint, ...]
    rule_ids: list[str]
    agreed: list[range]
    params: list[str]


@lru_cache(maxsize=1024)
def _checks(
    spec: Spec, op: str, paths: tuple[Direction | None, ...], dtype: DType | None
) -> _Checks:
    limits = tuple(limit for path in paths for limit in constraints(spec, op, path, dtype))
    rule_ids, agreed = [x.rule.id for x in limits], [x.agreed for x in limits]
    return _Checks(limits, rule_ids, agreed, [limit.param for limit in limits])


def check_call(trace: Trace, op: str, step: st.Step) -> None:
    """Records each rule that names the call, and refuses the call if it breaks one."""
    spec, path, dtype = trace.spec, getattr(step, "type", None), getattr(step, "dtype", None)
    paths = _paths_of_code(trace, op, path) if isinstance(path, int) else (path,)
    limits, rule_ids, agreed, params = _checks(spec, op, paths, dtype)
    if not all(map(contains, agreed, map(getattr, repeat(step), params))):
        _check_parameters(trace, step, limits)
    types_rule = spec.types_rule(op)
    # CopyOut's rule lists the types that L0C holds. From L1, the atomics' type applies instead.
    if types_rule and dtype and getattr(step, "source", None) != "L1":
        _check_type(trace, types_rule, op, dtype)
    trace.now.rules += rule_ids


def _check_parameters(trace: Trace, step: st.Step, limits: tuple[Constraint, ...]) -> None:
    for limit in limits:
        rule, param, low, high, multiple, negated, point, _, agreed = limit
        value = getattr(step, param)
        if value in agreed:
            continue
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


def _in_force(trace: Trace, step: st.Step, limit: Constraint, value: int) -> Constraint:
    """The limit under the reading in force. The point counts only if its readings differ here."""
    verdicts = {each.low_for(step) <= value <= each.high for each in limit.readings.values()}
    choose = trace.contested_reading if len(verdicts) > 1 else trace.assumed
    return limit.readings[choose(limit.point)]


def _check_type(trace: Trace, rule: TypesRule, op: str, dtype: DType) -> None:
    allowed = rule.dtypes
    trace.now.rules.append(rule.id)
    if dtype in allowed:
        return
    point, limits = trace.spec.limits_by_reading(rule.id, op)
    if any(dtype in limit.dtypes for limit in limits.values()):
        allowed += limits[trace.contested_reading(point)].dtypes
    if dtype not in allowed:
        violation = Violation(rule.id, "unsupported", (), dtype, ", ".join(allowed))
        # The protocol asks a device to check types only on these calls.
        if op == "DataCopyPad" or st.OPS[op].family == "atomic-setter":
            trace.refuse(violation)
        else:
            trace.refuse_unjudged(op, violation)


def _paths_of_code(trace: Trace, op: str, code: int) -> tuple[Direction, ...]:
    """The paths whose limits hold for a call that gives a code in place of a path's name."""
    if extension := trace.spec.extension_codes.get(code):
        trace.ruled_out_by.add(extension)
    point, limits = trace.spec.limits_by_reading("loop.type", op)
    if any(code in limit.codes for limit in limits.values()):
        codes = limits[trace.contested_reading(point)].codes
        if code in codes:
            return (codes[code],)
    allowed = ", ".join(trace.spec.rule("loop.type", EnumRule).members)
    trace.refuse(Violation("loop.type", "enum", ("type",), str(code), allowed))
    # If the path is invalid, a device may also complain about the limits of any path.
    return tuple(CORE_PATHS)
