"""Loads the bundled rules and a user's amendments, and refuses a malformed spec."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ascert.spec import schema
from ascert.spec.convert import convert, unknown_name
from ascert.spec.files import read_document
from ascert.spec.intervals import parse_interval
from ascert.spec.language import Note, UserError, note
from ascert.spec.rulebook import Spec
from ascert.spec.schema import Rule, SpecDocument
from ascert.spec.steps import STEP_TYPES, wire_types

BUNDLED_RULES = Path(__file__).parent / "rules"
_NEW_RULE_KINDS = (schema.RangeRule, schema.MultipleRule)


def load_spec(amendments: Path | None = None) -> Spec:
    """The bundled rules. In `amendments`, a rule needs only its `id` and the fields it changes."""
    return _bundled() if amendments is None else _load([BUNDLED_RULES, amendments])


@cache
def _bundled() -> Spec:
    return _load([BUNDLED_RULES])


def _load(folders: list[Path]) -> Spec:
    raw: dict[str, dict[str, Any]] = {}
    rules: dict[str, Rule] = {}
    origin: dict[str, Path] = {}
    products: dict[str, schema.Product] = {}
    statements: list[schema.Statement] = []
    editions: dict[str, schema.Edition] = {}
    version = ""
    for folder in folders:
        seen: set[str] = set()
        for path in _rule_files(folder):
            content: dict[str, Any] = convert(read_document(path), dict[str, Any], path)
            head: SpecDocument = convert(content | {"rules": []}, SpecDocument, path)
            version = head.version or version
            products |= {product.id: product for product in head.products}
            editions |= {edition.id: edition for edition in head.editions}
            statements += [item for item in head.statements if item not in statements]
            entries: list[dict[str, Any]] = convert(
                content.get("rules", []), list[dict[str, Any]], path
            )
            for index, entry in enumerate(entries):
                rule_id = str(entry.get("id", f"rules[{index}]"))
                where = f"{path}: {rule_id}"
                if rule_id in seen:
                    raise UserError("input.in", note("spec.duplicate"), where=where)
                if rule_id not in raw and "kind" not in entry and "id" in entry:
                    raise UserError("input.in", unknown_name(rule_id, raw), where=where)
                seen.add(rule_id)
                raw[rule_id] = _amend(raw.get(rule_id, {}), entry)
                rules[rule_id] = convert(raw[rule_id], Rule, where)
                origin[rule_id] = path
    base = _bundled() if len(folders) > 1 else None
    amended = [key for key, rule in rules.items() if base and base.rules.get(key) != rule]
    amended += [key for key, item in products.items() if base and base.products.get(key) != item]
    document = SpecDocument(
        1,
        version,
        tuple(products.values()),
        tuple(rules.values()),
        tuple(statements),
        tuple(editions.values()),
    )
    spec = Spec(document, tuple(amended))
    for rule in rules.values():
        for problem in rule_problems(rule, spec, base):
            raise UserError("input.in", problem, where=f"{origin[rule.id]}: {rule.id}")
    for rule_id in (rule_id for statement in statements for rule_id in statement.rules):
        if rule_id not in rules:
            raise UserError("input.in", unknown_name(rule_id, rules), where=folders[-1])
    return spec


def _rule_files(folder: Path) -> list[Path]:
    found = sorted(
        p for p in folder.glob("[!.]*") if p.suffix.lower() in (".yaml", ".yml", ".json")
    )
    if not found:
        raise UserError("spec.no-files", path=folder)
    return found


def _amend(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """A support table is amended product by product; any other field is replaced whole."""
    if "products" in old and isinstance(new.get("products"), dict):
        new = new | {"products": old["products"] | new["products"]}
    return old | new


def rule_problems(rule: Rule, spec: Spec, base: Spec | None) -> Iterator[Note]:
    if rule.draft:
        yield note("spec.draft")
    yield from (unknown_name(call, STEP_TYPES) for call in rule.calls if call not in STEP_TYPES)
    try:
        rule.statement("en"), rule.statement("zh")
    except (LookupError, ValueError, AttributeError, TypeError):
        yield note("spec.placeholder", valid=", ".join(rule.values()) or "-")
    if base:
        yield from _amendment_problems(rule, base.rules.get(rule.id))
    if isinstance(rule, schema.RangeRule | schema.MultipleRule):
        yield from _parameter_problems(rule)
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
    for call in rule.calls:
        numeric = [name for name, c_type in wire_types(call).items() if c_type != "hex"]
        yield from (unknown_name(name, numeric) for name in names if name not in numeric)


def _amendment_problems(rule: Rule, old: Rule | None) -> Iterator[Note]:
    """The model's code goes by ids and by the names of codes and readings, so those must stay."""
    if old is None:
        if not isinstance(rule, _NEW_RULE_KINDS):
            yield note("spec.new-kind")
    elif type(old) is not type(rule):
        yield note("spec.fixed", name="kind")
    elif isinstance(rule, schema.FieldRule) and isinstance(old, schema.FieldRule):
        if sorted(c.name for c in rule.codes.values()) != sorted(
            c.name for c in old.codes.values()
        ):
            yield note("spec.fixed", name="codes.name")
    elif isinstance(rule, schema.OpenPoint) and isinstance(old, schema.OpenPoint):
        if not rule.readings or rule.readings.keys() - old.readings.keys():
            yield note("spec.fixed", name="readings")
    elif isinstance(rule, schema.CastsRule | schema.OperandsRule | schema.EnumRule) and rule != old:
        yield note("spec.fixed", name=rule.id)
