"""What makes a rule or an edition malformed, beyond its shape."""

from collections.abc import Iterator
from itertools import product
from typing import get_args

from msgspec.structs import replace

from ascert.spec import schema
from ascert.spec.convert import unknown_name
from ascert.spec.intervals import parse_interval
from ascert.spec.language import Note, note
from ascert.spec.rulebook import Spec
from ascert.spec.schema import Rule
from ascert.spec.steps import STEP_TYPES, Family, c_range, wire_types

_NEW_RULE_KINDS = (schema.RangeRule, schema.MultipleRule)


def edition_problems(edition: schema.Edition, spec: Spec) -> Iterator[Note]:
    for point, reading in edition.readings.items():
        if point not in spec.points:
            yield unknown_name(point, spec.points)
        elif reading not in spec.points[point].readings:
            yield unknown_name(reading, spec.points[point].readings)


def rule_problems(rule: Rule, spec: Spec, base: Spec | None) -> Iterator[Note]:
    if rule.draft:
        yield note("spec.draft")
    known = [*STEP_TYPES, *get_args(Family)]
    yield from (unknown_name(call, known) for call in rule.calls if call not in known)
    try:
        rule.statement("en"), rule.statement("zh")
    except (LookupError, ValueError, AttributeError, TypeError):
        yield note("spec.placeholder", valid=", ".join(rule.values()) or "-")
    if base:
        yield from _amendment_problems(rule, base.rules.get(rule.id))
    if isinstance(rule, schema.RangeRule | schema.MultipleRule):
        yield from _parameter_problems(rule)
    elif isinstance(rule, schema.OpenPoint):
        yield from _point_problems(rule, spec)
    elif rule.id == "memory.ub" and spec.amounts[rule.id] < spec.amounts["memory.ub-usable"]:
        yield note("spec.usable-ub")
    elif rule.id == "atomic.types" and isinstance(rule, schema.TypesRule):
        coded = [code.name for code in spec.fields["ctrl.field.atomic-type"].codes.values()]
        yield from (unknown_name(dtype, coded) for dtype in rule.dtypes if dtype not in coded)
    elif isinstance(rule, schema.SupportRule):
        yield from (unknown_name(p, spec.products) for p in rule.products if p not in spec.products)
    elif isinstance(rule, schema.SaturationRule):
        yield from (unknown_name(key, spec.fields) for key in rule.when if key not in spec.fields)
    elif isinstance(rule, schema.FieldRule):
        if rule.width < 1 or any(code < 0 or code >> rule.width for code in rule.codes):
            yield note("spec.field-width")
        if rule.default not in rule.codes:
            yield note("spec.field-default")
        if rule.depends_on and rule.depends_on not in spec.fields:
            yield unknown_name(rule.depends_on, spec.fields)
        for other in spec.fields.values():
            if other is not rule and other.width > 0 and other.mask & rule.mask:
                yield note("spec.field-overlap", other=other.id)


def _parameter_problems(rule: schema.RangeRule | schema.MultipleRule) -> Iterator[Note]:
    names = rule.all_params()
    if not rule.calls or not names:
        yield note("input.missing", name="params" if rule.calls else "calls")
    if isinstance(rule, schema.RangeRule):
        try:
            names += tuple(filter(None, [parse_interval(rule.range).negated]))
        except ValueError:
            yield note("spec.interval", text=rule.range)
    for call in rule.ops:
        numeric = [name for name, c_type in wire_types(call).items() if c_type != "hex"]
        yield from (unknown_name(name, numeric) for name in names if name not in numeric)


def _point_problems(point: schema.OpenPoint, spec: Spec) -> Iterator[Note]:
    if not point.readings:
        yield note("input.missing", name="readings")
    if point.about and point.about not in spec.rules:
        yield unknown_name(point.about, spec.rules)
    for limit in point.limits:
        if limit.rule in spec.rules:
            yield from _limit_problems(limit, point, spec)
        else:
            yield unknown_name(limit.rule, spec.rules)
    limits = [reading.limits for reading in point.readings.values()]
    if point.limits and any(limits.count(each) > 1 for each in limits):
        yield note("spec.same-limits")


def _limit_problems(limit: schema.Limit, point: schema.OpenPoint, spec: Spec) -> Iterator[Note]:
    rule = spec.rules[limit.rule]
    params: tuple[str, ...] = ()
    if isinstance(rule, schema.RangeRule):
        field, params = "range", rule.all_params()
    else:
        field = {"pad.types": "dtypes", "loop.type": "codes"}.get(rule.id, "")
    if [name for name in ("range", "dtypes", "codes") if getattr(limit, name)] != [field]:
        yield note("spec.limit-kind", rule=rule.id)
    yield from (unknown_name(call, rule.calls) for call in limit.calls if call not in rule.calls)
    yield from (unknown_name(name, params) for name in limit.params if name not in params)
    if isinstance(rule, schema.RangeRule):
        yield from _parameter_problems(replace(rule, range=limit.range))
    elif isinstance(rule, schema.EnumRule):
        low, high = max(rule.members.values()) + 1, c_range(rule.calls[0], rule.param)[1]
        if not all(low <= code <= high for code in limit.codes):
            yield note("spec.limit-codes", low=low, high=high)
    for call, param in product(limit.calls or rule.calls, limit.params or params or [""]):
        owner = spec.limits_by_reading(rule.id, call, param)[0]
        twice = any(
            sum(each.covers(rule.id, call, param) for each in reading.limits) > 1
            for reading in point.readings.values()
        )
        if owner != point.id or twice:
            yield note("spec.limit-taken", rule=rule.id, point=owner)


def _amendment_problems(rule: Rule, old: Rule | None) -> Iterator[Note]:
    """The model's code goes by ids and by the names of codes and readings, so those must stay."""
    if old is None:
        if isinstance(rule, schema.OpenPoint):
            if not rule.limits or not rule.id.startswith("open."):
                yield note("spec.new-point")
        elif not isinstance(rule, _NEW_RULE_KINDS):
            yield note("spec.new-kind")
    elif type(old) is not type(rule):
        yield note("spec.fixed", name="kind")
    elif isinstance(rule, schema.FieldRule) and isinstance(old, schema.FieldRule):
        if sorted(c.name for c in rule.codes.values()) != sorted(
            c.name for c in old.codes.values()
        ):
            yield note("spec.fixed", name="codes.name")
    elif isinstance(rule, schema.OpenPoint) and isinstance(old, schema.OpenPoint):
        if not old.limits and (rule.limits or rule.readings.keys() - old.readings.keys()):
            yield note("spec.fixed", name="readings")
        elif old.limits and not rule.limits and len(rule.readings) > 1:
            yield note("spec.same-limits")
    elif isinstance(rule, schema.CastsRule | schema.OperandsRule | schema.EnumRule) and rule != old:
        yield note("spec.fixed", name=rule.id)
