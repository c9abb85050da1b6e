"""The loaded rules, with the look-ups that the rest of the project needs."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar

import msgspec

from ascert.spec import schema
from ascert.spec.convert import unknown_name
from ascert.spec.dtypes import OPTIONAL_DTYPES, DType
from ascert.spec.language import UserError
from ascert.spec.paths import EXTENSION_PATHS, Direction
from ascert.spec.protocol import MAIN_PRODUCT
from ascert.spec.schema import GRADES, Grade, Limit, ParameterRule, Rule, SpecDocument
from ascert.spec.steps import EXTENSIONS, OPS, RoundMode

R = TypeVar("R", bound=Rule)
Casts = dict[tuple[DType, DType], tuple[tuple[RoundMode, ...], bool]]


class Spec:
    """`amended` lists the rules that a user's folder changed or added."""

    def __init__(self, document: SpecDocument, amended: tuple[str, ...] = ()) -> None:
        self.document = document
        self.amended = amended
        self.rules: dict[str, Rule] = {rule.id: rule for rule in document.rules}
        self.products = {product.id: product for product in document.products}
        self.fields = {rule.id: rule for rule in self.of_kind(schema.FieldRule)}
        self.points = {rule.id: rule for rule in self.of_kind(schema.OpenPoint)}
        self.limit_points = [point for point in self.points.values() if point.limits]
        self.editions = {edition.id: edition for edition in document.editions}
        self._support = self.of_kind(schema.SupportRule)
        self.amounts = {rule.id: rule.amount for rule in self.of_kind(schema.AmountRule)}
        self._types = {op: rule for rule in self.of_kind(schema.TypesRule) for op in rule.ops}
        self.parameter_rules: dict[str, list[ParameterRule]] = {}  # by op
        for rule in (rule for rule in document.rules if isinstance(rule, ParameterRule)):
            for op in rule.ops:
                if OPS[op].family != "back-door":  # an old stored rule may name one
                    self.parameter_rules.setdefault(op, []).append(rule)
        # The ops whose arguments some rule limits.
        self.checked_ops = {*self._types, *self.parameter_rules}
        self.checked_ops.update(op for rule in self.of_kind(schema.EnumRule) for op in rule.ops)
        # Earlier rules lack some of the extensions.
        named = {rule.in_extension for rule in document.rules}
        self.extensions = tuple(name for name in EXTENSIONS if name in named)
        self._stand_ins = {  # reversed, so that the first one wins
            (rule.extension, replaced): rule.id
            for rule in reversed(document.rules)
            for replaced in rule.replaces
        }
        # The codes that name a path on a device with one of those extensions.
        paths = (path for path in EXTENSION_PATHS.values() if path.extension in self.extensions)
        self.extension_codes = {path.code: path.extension for path in paths}

    def __reduce__(self) -> tuple[Any, ...]:
        return Spec, (self.document, self.amended)

    def of_kind(self, kind: type[R]) -> list[R]:
        return [rule for rule in self.document.rules if isinstance(rule, kind)]

    def rule(self, rule_id: str, kind: type[R]) -> R:
        rule = self.rules[rule_id]
        assert isinstance(rule, kind), "the loader keeps the kind of an amended rule"
        return rule

    def dtypes(self, op: str) -> tuple[DType, ...]:
        """The types that the call takes under every reading, without the optional ones."""
        rule = self.types_rule(op)
        return tuple(t for t in rule.dtypes if t not in OPTIONAL_DTYPES) if rule else ()

    def types_rule(self, op: str) -> schema.TypesRule | None:
        """None if the op takes any type, or if these rules are older than the op."""
        return self._types.get(op)

    def has_op(self, op: str) -> bool:
        """False for an extension's op that is newer than these rules."""
        return not OPS[op].extension or op in self._types

    def extensions_among(self, names: Collection[str]) -> tuple[str, ...]:
        return tuple(name for name in self.extensions if name in names)

    def rule_on(self, place: str | None, rule_id: str) -> str:
        """The rule, or the one that replaces it on this path or in this memory."""
        path = EXTENSION_PATHS.get(place)
        return self._stand_ins.get((path.extension, rule_id), rule_id) if path else rule_id

    def params_on(self, path: Direction | None, rule: ParameterRule) -> tuple[str, ...]:
        return rule.params_on(path) if self.rule_on(path, rule.id) == rule.id else ()

    def readings_implied_by(self, extensions: Collection[str]) -> dict[str, str]:
        """The readings that these extensions settle: a device with a path must accept its code."""
        codes = {code for code, name in self.extension_codes.items() if name in extensions}
        return {
            point.id: name
            for point in self.limit_points
            for name, reading in reversed(point.readings.items())
            if any(codes.intersection(limit.codes) for limit in reading.limits)
        }

    def limits_by_reading(
        self, rule_id: str, op: str, param: str = ""
    ) -> tuple[str, dict[str, Limit]]:
        """The open point that bears on this limit, if one does, and each reading's version."""
        unchanged = Limit(rule_id)
        for point in self.limit_points:
            found = {
                name: next((x for x in reading.limits if x.covers(rule_id, op, param)), unchanged)
                for name, reading in point.readings.items()
            }
            if any(limit is not unchanged for limit in found.values()):
                return point.id, found
        return "", {}

    def lacking(self, product: str) -> dict[str, str]:
        """The calls that a product does not have, each with the rule that says so."""
        rules = [rule for rule in self._support if not rule.products.get(product)]
        return {call: rule.id for rule in rules for call in rule.ops}

    def check_choice(self, readings: Mapping[str, str], product: str = MAIN_PRODUCT) -> None:
        """Raises `UserError` for an unknown product, open point or reading."""
        if product not in self.products:
            raise UserError(unknown_name(product, self.products))
        for point, reading in readings.items():
            if point not in self.points:
                raise UserError(unknown_name(point, self.points))
            if reading not in self.points[point].readings:
                raise UserError(unknown_name(reading, self.points[point].readings))

    def required_readings(
        self, edition: str | None, readings: Mapping[str, str], product: str = MAIN_PRODUCT
    ) -> dict[str, str]:
        """The edition's readings and the given ones.

        Raises `UserError` if they disagree, or for whatever `check_choice` refuses.
        """
        self.check_choice(readings, product)
        if edition is None:
            return dict(readings)
        if edition not in self.editions:
            known = ", ".join(self.editions) or "-"
            raise UserError("spec.unknown-edition", edition=edition, known=known)
        required = self.editions[edition].readings
        for point, reading in readings.items():
            if required.get(point, reading) != reading:
                clash = {"point": point, "theirs": required[point], "given": reading}
                raise UserError("spec.against-edition", edition=edition, **clash)
        return required | dict(readings)

    def weakest_grade(self, rule_ids: Iterable[str]) -> Grade:
        grades = (self.rules[rule_id].source.grade for rule_id in rule_ids)
        return max(grades, key=GRADES.index, default="page")

    @cached_property
    def casts(self) -> Casts:
        """For each conversion, its round modes and whether it takes a satMode."""
        return self.casts_with(EXTENSIONS)

    def casts_with(self, extensions: Collection[str]) -> Casts:
        """The conversions of the core, and then those of these extensions."""
        rules = sorted(self.of_kind(schema.CastsRule), key=lambda rule: rule.extension)
        pairs = [pair for r in rules if r.extension in ("", *extensions) for pair in r.pairs]
        return {(s, d): (p.modes, p.satMode) for p in pairs for s in p.src for d in p.dst}

    @cached_property
    def digest(self) -> str:
        document = msgspec.to_builtins(self.document)
        if not self.editions:  # so that rules stored before there were editions keep their digest
            del document["editions"]
        return hashlib.sha256(msgspec.json.encode(document)).hexdigest()
