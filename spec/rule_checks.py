"""Finds malformed rules and editions, and amendments that could not take effect."""

from collections.abc import Collection, Iterable, Iterator
from itertools import product
from typing import Any, get_args

from msgspec.structs import replace

from ascert.spec import fields, schema
from ascert.spec import steps as st
from ascert.spec.convert import unknown_name
from ascert.spec.dtypes import CORE_DTYPES, has_four_bits, is_integer
from ascert.spec.intervals import parse_interval
from ascert.spec.language import Note, note
from ascert.spec.rulebook import Spec
from ascert.spec.schema import ParameterRule, Rule

# The fields that an amendment may change. The others are built into the model's code.
_AMENDABLE = {
    "en", "zh", "source", "evidence", "untested", "draft",
    "dtypes", "products", "bits", "default", "codes", "when", "saturates", "amount", "readings",
}  # fmt: skip
_INTEGERS = [dtype for dtype in CORE_DTYPES if is_integer(dtype)]
_NARROW_FLOATS = ["half", "bfloat16_t", "hifloat8_t", "fp8_e4m3fn_t", "fp8_e5m2_t", "fp8_e8m0_t"]
# The types on which the model can apply each CTRL field.
_FIELD_TYPES: dict[str, Collection[str]] = {
    fields.HIFLOAT8: ["fp8_e4m3fn_t", "fp8_e5m2_t"],
    fields.FLOAT_SATURATION: _NARROW_FLOATS,
    fields.NAN_SATURATION: _NARROW_FLOATS,
    fields.INTEGER_SATURATION: _INTEGERS,
    fields.CAST_SATURATION: [*_INTEGERS, "int4b_t"],
}


def _unknown(names: Iterable[str | None], known: Collection[str]) -> Iterator[Note]:
    return (unknown_name(name, known) for name in names if name is not None and name not in known)


def edition_problems(edition: schema.Edition, spec: Spec) -> Iterator[Note]:
    """Callers stop at the first problem, so each check here may assume that earlier ones passed."""
    yield from _unknown(edition.readings, spec.points)
    for point, reading in edition.readings.items():
        yield from _unknown([reading], spec.points[point].readings)


def rule_problems(rule: Rule, spec: Spec, base: Spec | None) -> Iterator[Note]:
    """`base` is the spec that is being amended. It is None for the bundled rules or stored ones."""
    if rule.draft:
        yield note("spec.draft")
    yield from _unknown(rule.calls, [*st.OPS, *get_args(st.Family)])
    yield from _unknown([rule.extension or None], st.EXTENSIONS)
    try:
        rule.statement("en"), rule.statement("zh")
    except (LookupError, ValueError, AttributeError, TypeError):
        yield note("spec.placeholder", valid=", ".join(rule.values()) or "-")
    if not isinstance(rule, schema.FieldRule):
        parts = (rule, *getattr(rule, "limits", ()))
        named = (dtype for part in parts for dtype in getattr(part, "dtypes", ()))
        yield from (note("input.only-cast", dtype=each) for each in named if has_four_bits(each))
    if base and isinstance(rule, ParameterRule):
        yield from _enforcement_problems(rule)
    if base:
        yield from _amendment_problems(rule, base.rules.get(rule.id), spec)
    if isinstance(rule, ParameterRule):
        yield from _parameter_problems(rule)
    elif isinstance(rule, schema.OpenPoint):
        yield from _point_problems(rule, spec)
    elif rule.id == "memory.ub" and spec.amounts[rule.id] < spec.amounts["memory.ub-usable"]:
        yield note("spec.usable-ub")
    elif rule.id == "atomic.types" and isinstance(rule, schema.TypesRule):
        codes = spec.fields[fields.ATOMIC_TYPE].codes.values()
        yield from _unknown(rule.dtypes, [code.name for code in codes])
    elif isinstance(rule, schema.SupportRule):
        yield from _unknown(rule.products, spec.products)
    elif isinstance(rule, schema.SaturationRule):
        yield from _unknown(rule.when, spec.fields)
    elif isinstance(rule, schema.FieldRule):
        if rule.width < 1 or any(code < 0 or code >> rule.width for code in rule.codes):
            yield note("spec.field-width")
        if rule.default not in rule.codes:
            yield note("spec.field-default")
        yield from _unknown([rule.depends_on], spec.fields)
        for other in spec.fields.values():
            if other is not rule and other.width > 0 and other.mask & rule.mask:
                yield note("spec.field-overlap", other=other.id)


def _parameter_problems(rule: ParameterRule) -> Iterator[Note]:
    names = rule.all_params()
    if not rule.calls or not names:
        yield note("input.missing", name="params" if rule.calls else "calls")
    if isinstance(rule, schema.RangeRule):
        try:
            names += tuple(filter(None, [parse_interval(rule.range).negated]))
        except ValueError:
            yield note("spec.interval", text=rule.range)
    for op in rule.ops:
        yield from _unknown(names, [key for key, of in st.wire_types(op).items() if of != "hex"])


def _enforcement_problems(rule: ParameterRule) -> Iterator[Note]:
    by_path = rule.params if isinstance(rule.params, dict) else {}
    for op in (st.OPS[name] for name in rule.ops):
        has = op.step.__struct_fields__
        if op.family == "back-door":
            yield note("spec.back-door", call=op.name)
        if by_path and "type" not in has:
            yield note("spec.no-path", call=op.name)
        for path in by_path or [None]:
            numeric = st.numeric_fields(op.name, path)
            for name in (name for name in rule.params_on(path) if name not in numeric):
                if name not in has:
                    yield unknown_name(name, numeric)
                yield note("spec.not-a-number", name=name, call=f"{op.name} {path or ''}".strip())
        if isinstance(rule, schema.MultipleRule):
            typed = "multiple_of: element" if rule.multiple_of == "element" else ""
        else:
            typed = "in_bytes" if rule.in_bytes else "dtypes" if rule.dtypes else ""
        if typed and "dtype" not in has:
            yield note("spec.no-type", name=typed, call=op.name)
        if typed == "in_bytes" and op.operands.keys() & rule.all_params():
            yield note("spec.not-a-count")


def _point_problems(point: schema.OpenPoint, spec: Spec) -> Iterator[Note]:
    if not point.readings:
        yield note("input.missing", name="readings")
    yield from _unknown([point.about, *(limit.rule for limit in point.limits)], spec.rules)
    for limit in point.limits:
        yield from _limit_problems(limit, point, spec)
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
    yield from _unknown(limit.calls, rule.ops)
    yield from _unknown(limit.params, params)
    if isinstance(rule, schema.RangeRule):
        yield from _parameter_problems(replace(rule, range=limit.range))
    elif isinstance(rule, schema.EnumRule):
        low, high = max(rule.members.values()) + 1, st.c_range(rule.ops[0], rule.param)[1]
        if not all(low <= code <= high for code in limit.codes):
            yield note("spec.limit-codes", low=low, high=high)
    for call, param in product(limit.calls or rule.ops, limit.params or params or [""]):
        owner = spec.limits_by_reading(rule.id, call, param)[0]
        twice = any(
            sum(each.covers(rule.id, call, param) for each in reading.limits) > 1
            for reading in point.readings.values()
        )
        if owner != point.id or twice:
            yield note("spec.limit-taken", rule=rule.id, point=owner)


def _amendment_problems(rule: Rule, old: Rule | None, spec: Spec) -> Iterator[Note]:
    if old is None:
        if not isinstance(rule, ParameterRule | schema.OpenPoint):
            yield note("spec.new-kind")
        if rule.replaces:
            yield note("spec.fixed", name="replaces")
        if isinstance(rule, schema.OpenPoint) and not (rule.limits and rule.id.startswith("open.")):
            yield note("spec.new-point")
    elif type(old) is not type(rule):
        yield note("spec.fixed", name="kind")
    else:
        yield from (note("spec.fixed", name=name) for name in _fixed_changes(rule, old, spec))
    if isinstance(rule, schema.FieldRule):
        yield from _unsupported_types(rule.dtypes, _FIELD_TYPES.get(rule.id, ()))
    elif isinstance(rule, schema.TypesRule) and rule.id.startswith("arith."):
        integers = _INTEGERS if any(map(is_integer, getattr(old, "dtypes", _INTEGERS))) else ()
        yield from _unsupported_types(rule.dtypes, [*integers, "half", "bfloat16_t", "float"])
    elif isinstance(rule, schema.OpenPoint):
        yield from _unknown(rule.products, spec.products)
        if not rule.limits and len(rule.readings) > 1 and getattr(old, "limits", None):
            yield note("spec.same-limits")


def _unsupported_types(dtypes: Iterable[str], supported: Collection[str]) -> Iterator[Note]:
    for dtype in (dtype for dtype in dtypes if dtype not in supported):
        yield note("spec.unsupported-type", dtype=dtype, valid=", ".join(supported) or "-")


def _fixed_changes(rule: Rule, old: Any, spec: Spec) -> Iterator[str]:
    """The fields that the amendment changes, although the model's code depends on them."""
    fixed = ("since", "extension", "replaces")
    yield from (key for key in fixed if getattr(rule, key) != getattr(old, key))
    if isinstance(rule, ParameterRule):
        return
    # Earlier releases listed a family's ops one by one, without those added since. That is no
    # change.
    if any(map(spec.has_op, set(rule.ops) ^ set(old.ops))):
        yield "calls"
    changed = {key for key in rule.__struct_fields__ if getattr(rule, key) != getattr(old, key)}
    yield from sorted(changed - _AMENDABLE - {"calls"})
    if isinstance(rule, schema.FieldRule):
        names, old_names = (sorted(c.name for c in each.codes.values()) for each in (rule, old))
        if names != old_names:
            yield "codes.name"
        if old.dtypes and not rule.dtypes:  # which would mean every type
            yield "dtypes: []"
    elif isinstance(rule, schema.SaturationRule) and rule.when.keys() != old.when.keys():
        yield "when"
    elif isinstance(rule, schema.OpenPoint):
        yield from (k for k in ("products", "untested") if getattr(rule, k) and not getattr(old, k))
        if not old.limits:  # the model has code for each reading
            if rule.limits or rule.readings.keys() - old.readings.keys():
                yield "readings"
            if any(new.refuses != old.readings[key].refuses for key, new in rule.readings.items()):
                yield "refuses"
