"""The facts that a page of a certified call states if it agrees with the rules."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from ascert.spec import schema
from ascert.spec.dtypes import DType
from ascert.spec.files import read_document
from ascert.spec.pages.facts import Fact, Kind, Value
from ascert.spec.pages.numbers import binary, bracketed_range
from ascert.spec.pages.terms import DTYPE, listing, terms
from ascert.spec.rulebook import Spec
from ascert.spec.steps import STEP_TYPES, wire_types

PROTOCOL = "protocol"
"""Used in place of a rule id for facts that the protocol fixes, such as the C types."""


class _Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class StatedFact(_Record, frozen=True):
    """`subject` may be a field's id. The default value is the rule's amount, or else True."""

    kind: Kind
    subject: str
    value: str = ""
    rule: str = PROTOCOL


class Prose(_Record, frozen=True):
    """A constraint on behaviour, known by the API that it `names` or by its `words`."""

    rule: str
    names: str = ""
    words: str = ""
    optional: bool = False


class Edition(_Record, frozen=True):
    """An edition that gives an open point's products one CTRL field, which depends on no other."""

    point: str
    field: str
    dtypes: tuple[DType, ...]


class Outline(_Record, frozen=True):
    call: str
    facts: tuple[StatedFact, ...]
    struct: str = ""
    enums: dict[str, str] = {}
    writable: str = ""
    codes: dict[str, dict[str, str]] = {}
    prose: tuple[Prose, ...] = ()
    open_defaults: dict[str, str] = {}
    editions: tuple[Edition, ...] = ()


@cache
def outlines() -> dict[str, Outline]:
    found = msgspec.convert(read_document(Path(__file__).with_name("outlines.yaml")), list[Outline])
    return {outline.call: outline for outline in found}


def expected_facts(spec: Spec, outline: Outline) -> list[Fact]:
    facts = [*_signature(outline), *_stated(spec, outline)]
    fields = [rule for rule in spec.fields.values() if outline.call in rule.calls]
    for rule in spec.rules.values():
        if outline.call in rule.calls and not rule.replaces:
            facts += (replace(fact, rule=rule.id) for fact in _rule_facts(rule, spec, outline))
    if fields:
        facts.append(_writable(fields, outline))
        facts += (_combination(rule, spec) for rule in spec.of_kind(schema.SaturationRule))
    return facts


def edition_facts(spec: Spec, outline: Outline, edition: Edition) -> list[Fact]:
    """What the edition says of its products, besides what holds for every product."""
    field = spec.fields[edition.field]
    field = msgspec.structs.replace(field, depends_on=None, dtypes=edition.dtypes)
    facts = [*_field_facts(field, spec, outline), _writable([field], outline)]
    facts.append(Fact(Kind.ARITHMETIC, field.label, listing(edition.dtypes)))
    products = spec.points[edition.point].products
    return [replace(fact, products=products, rule=edition.point) for fact in facts]


def _signature(outline: Outline) -> Iterator[Fact]:
    members = []
    for parameter in msgspec.structs.fields(STEP_TYPES[outline.call]):
        name = parameter.name
        yield Fact(Kind.ROW, name, True, rule=PROTOCOL)
        if enum := outline.enums.get(name):
            yield Fact(Kind.TYPE, name, enum, rule=PROTOCOL)
        yield Fact(Kind.TYPE, enum or name, wire_types(outline.call)[name], rule=PROTOCOL)
        if not parameter.required:
            members.append(name)
            yield Fact(Kind.DEFAULT, name, parameter.default, rule=PROTOCOL)
    if outline.struct:
        yield Fact(Kind.ORDER, outline.struct, ", ".join(members), rule=PROTOCOL)


def _stated(spec: Spec, outline: Outline) -> Iterator[Fact]:
    def names(text: str) -> list[str]:
        return [spec.fields[n].label if n in spec.fields else n for n in text.split(", ")]

    for stated in outline.facts:
        value: Value = stated.value or spec.amounts.get(stated.rule, True)
        if stated.kind is Kind.MEANING:
            value = terms(stated.value)
        elif stated.kind is Kind.RELATED:
            value = listing(names(stated.value))
        for name in names(stated.subject):
            yield Fact(stated.kind, name, value, rule=stated.rule)


def _rule_facts(rule: schema.Rule, spec: Spec, outline: Outline) -> Iterator[Fact]:
    match rule:
        case schema.SupportRule():
            yield from (Fact(Kind.SUPPORT, name, has) for name, has in rule.products.items())
        case schema.EnumRule():
            for name, number in rule.members.items():
                yield Fact(Kind.ROW, name, True)
                yield Fact(Kind.ENUMERATOR, name, number)
        case schema.RangeRule():
            yield from _per_parameter(rule, Kind.RANGE, bracketed_range(rule.range.strip()) or "")
        case schema.MultipleRule():
            yield from _per_parameter(rule, Kind.MULTIPLE, rule.multiple_of)
        case schema.FieldRule():
            yield from _field_facts(rule, spec, outline)


def _per_parameter(rule: schema.ParameterRule, kind: Kind, value: Value) -> list[Fact]:
    if isinstance(rule.params, dict):
        return [Fact(kind, n, value, (path,)) for path, names in rule.params.items() for n in names]
    return [Fact(kind, name, value) for name in rule.params]


def _field_facts(field: schema.FieldRule, spec: Spec, outline: Outline) -> Iterator[Fact]:
    label, extra = field.label, outline.codes.get(field.id, {})
    yield Fact(Kind.FIELD, label, True)
    yield Fact(Kind.DEFAULT, label, binary(field.width, field.default))
    if field.depends_on:
        yield Fact(Kind.GATE, label, spec.fields[field.depends_on].label)
    words = {n: f"{code.en}, {extra.get(code.name, '')}" for n, code in field.codes.items()}
    for number, text in words.items():
        yield Fact(Kind.ENCODING, f"{label}={binary(field.width, number)}", terms(text))
    # Types that a code already names get no list of their own.
    if set(field.dtypes) - set(DTYPE.findall(" ".join(words.values()))):
        yield Fact(Kind.DTYPES, label, listing(field.dtypes))


def _writable(fields: list[schema.FieldRule], outline: Outline) -> Fact:
    labels = [field.label for field in fields]
    return Fact(Kind.WRITABLE, labels[0].partition("[")[0], listing(labels), rule=outline.writable)


def _combination(rule: schema.SaturationRule, spec: Spec) -> Fact:
    fields = [(spec.fields[field_id], code) for field_id, code in rule.when.items()]
    settings = [f"{field.label}={binary(field.width, code)}" for field, code in fields]
    words = [
        "per-instruction" if rule.satMode else "global",
        "saturating" if rule.saturates else "non-saturating",
        {"float": "floating-point", "integer": "integer", "any": ""}[rule.results],
    ]
    subject = listing([*settings, *filter(None, [rule.satMode])])
    return Fact(Kind.COMBINATION, subject, terms(", ".join(words)), rule=rule.id)
