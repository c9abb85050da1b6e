"""Loads the bundled rules and a user's amendments, and refuses a malformed spec."""

import hashlib
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ascert.spec import schema
from ascert.spec.convert import convert, unknown_name
from ascert.spec.files import read_document
from ascert.spec.language import UserError, note
from ascert.spec.rule_checks import edition_problems, rule_problems
from ascert.spec.rulebook import Spec
from ascert.spec.schema import Rule, SpecDocument

BUNDLED_RULES = Path(__file__).parent / "rules"
_LIMIT_FIELDS = {"calls", "params", "range", "in_bytes", "dtypes", "members"}

# The rules that have changed since version 1.0, with the `rule_digest` that each had then.
_FIRST_RELEASE: dict[str, str] = {
    "loop.zero-size": "562d4c55bf9e3b08eda67a618ec6a9a8",
    "loop.broadcast": "a23eadf8029df27aeef6af6dbeaba0ce",
    "pad.types": "4f266ad5d6c5485ea54975d88e48efe4",
    "ctrl.field.cast-saturation": "1bd1fbaaf2b4dccf0d05ac5b526cc690",
    "atomic.float": "6b1d167670d4572e5dc1de4168e6919b",
    "cast.signed-zero": "ca2e89b31028fe950f9096c9b2307308",
    "cast.to-integer.special": "33d7445c70cdbf08c73d89ea301fe0c3",
    "arith.float": "1419d93e9c46e404f7c78ad017e1fd5b",
    "arith.half-saturation": "0aec0c36b3ee3d7c60ea20fa8eb211e2",
    "arith.integer": "80139b279d71b11e2dcb7cf54939d949",
    "open.power-on-48": "5a957fc698906c6ac59a01da23c1650d",
    "open.oversize-value": "c4ae133162589ba332b4f3ec16471178",
    "open.reserved-code": "bdc12a4d66cf84a9c4523a18b4d39969",
    "open.atomic-from-l1": "4d7622fcb8bd420cb787ffbc44748159",
    "open.half-bit-60-clear": "9a7a240e99a1f4964b0384ec36c8650b",
    "open.cast-without-trait": "43f730add6a300d932fbac7c59c6aad7",
    "open.directed-overflow": "72622739fd0125d884a3b31418e8a110",
    "open.e8m0-inf": "479bc312a4ad18207d37a4980e804911",
    "open.e8m0-code-0": "38ad91aa9675c4b46b76bf32133e9c18",
    "open.e8m0-code-ff": "cb13bc260b8f74e9f6cf35571d1bea89",
    "open.half-int16-overflow": "5413baeb0c7df8fa8972eb967c0af364",
    "open.atomic-int-overflow": "f50d3553d5342b3ab8eb59cb542572c1",
    "open.atomic-bfloat16": "0994296e22b7b4a47b3159e5a77eb60e",
}


def load_spec(amendments: Path | None = None) -> Spec:
    """The bundled rules. In `amendments`, a rule needs only its `id` and the fields it changes."""
    if amendments is None:
        return _bundled()
    files = _RuleFiles(**{name: copy(part) for name, part in vars(_bundled_files()).items()})
    stated = files.read(amendments)
    files.drop_superseded(stated, amendments)
    document = files.document()
    return files.checked(Spec(document, amended_ids(document)), amendments, _bundled())


@cache
def _bundled_files() -> "_RuleFiles":
    files = _RuleFiles()
    files.read(BUNDLED_RULES)
    return files


@cache
def _bundled() -> Spec:
    files = _bundled_files()
    return files.checked(Spec(files.document()), BUNDLED_RULES, None)


def amended_ids(document: SpecDocument) -> tuple[str, ...]:
    """The rules, products and editions that are not those of the release that it was made from."""
    ours, given = _bundled(), Spec(document)
    changed = [key for key, rule in given.rules.items() if ours.rules.get(key) != rule]
    if document.version != ours.document.version and not any(r.since for r in document.rules):
        changed = [k for k in changed if _FIRST_RELEASE.get(k) != rule_digest(given.rules[k])]
    else:
        dropped = [r for r in ours.document.rules if r.since and r.id not in given.rules]
        changed += [rule.id for rule in dropped if getattr(rule, "about", None) not in changed]
    changed += [key for key, item in given.products.items() if ours.products.get(key) != item]
    for key, edition in given.editions.items():
        if key not in ours.editions or _pruned(ours.editions[key], given.rules) != edition:
            changed.append(key)
    return tuple(changed)


def rule_digest(rule: Rule) -> str:
    return hashlib.sha256(msgspec.json.encode(rule)).hexdigest()[:32]


def _pruned(edition: schema.Edition, rules: dict[str, Rule]) -> schema.Edition:
    """Without the readings that an amendment has taken away."""
    kept = {
        point: reading
        for point, reading in edition.readings.items()
        if reading in getattr(rules.get(point), "readings", ())
    }
    return replace(edition, readings=kept)


@dataclass
class _RuleFiles:
    """Folders of rule files, each read over those before it."""

    raw: dict[str, dict[str, Any]] = field(default_factory=dict)
    rules: dict[str, Rule] = field(default_factory=dict)
    origin: dict[str, Path] = field(default_factory=dict)  # of each rule and edition
    products: dict[str, schema.Product] = field(default_factory=dict)
    editions: dict[str, schema.Edition] = field(default_factory=dict)
    statements: list[schema.Statement] = field(default_factory=list)
    version: str = ""

    def read(self, folder: Path) -> dict[str, set[str]]:
        """Returns the fields that the folder states, by rule."""
        stated: dict[str, set[str]] = {}
        for path in _rule_files(folder):
            content: dict[str, Any] = convert(read_document(path), dict[str, Any], path)
            head: SpecDocument = convert(content | {"rules": []}, SpecDocument, path)
            self.version = head.version or self.version
            self.products |= {product.id: product for product in head.products}
            self.editions |= {edition.id: edition for edition in head.editions}
            self.origin |= {edition.id: path for edition in head.editions}
            self.statements += [item for item in head.statements if item not in self.statements]
            entries: list[dict[str, Any]] = convert(
                content.get("rules", []), list[dict[str, Any]], path
            )
            for index, entry in enumerate(entries):
                rule_id = str(entry.get("id", f"rules[{index}]"))
                where = f"{path}: {rule_id}"
                if rule_id in stated:
                    raise UserError("input.in", note("spec.duplicate"), where=where)
                if rule_id not in self.raw and "kind" not in entry and "id" in entry:
                    raise UserError("input.in", unknown_name(rule_id, self.raw), where=where)
                stated[rule_id] = set(entry)
                self.raw[rule_id] = _amend(self.raw.get(rule_id, {}), entry)
                self.rules[rule_id] = convert(self.raw[rule_id], Rule, where)
                self.origin[rule_id] = path
        return stated

    def drop_superseded(self, stated: dict[str, set[str]], folder: Path) -> None:
        """A stated limit is required as stated, and a whole set of rules gains no later ones."""
        bundled = _bundled()
        is_whole = all(
            "kind" in stated.get(r.id, ()) for r in bundled.document.rules if not r.since
        )
        for rule in bundled.document.rules:
            if rule.id in stated:
                continue
            limits = rule.limits if isinstance(rule, schema.OpenPoint) else []
            if is_whole or any(_LIMIT_FIELDS & stated.get(limit.rule, set()) for limit in limits):
                del self.rules[rule.id]
        for key, edition in bundled.editions.items():
            if is_whole and self.origin[key].parent != folder:
                del self.editions[key]
            elif self.editions[key] == edition:
                self.editions[key] = _pruned(edition, self.rules)

    def document(self) -> SpecDocument:
        products, rules = tuple(self.products.values()), tuple(self.rules.values())
        statements, editions = tuple(self.statements), tuple(self.editions.values())
        return SpecDocument(1, self.version, products, rules, statements, editions)

    def checked(self, spec: Spec, folder: Path, base: Spec | None) -> Spec:
        for key, rule in spec.rules.items():
            for problem in rule_problems(rule, spec, base):
                raise UserError("input.in", problem, where=f"{self.origin[key]}: {key}")
        for key, edition in spec.editions.items():
            for problem in edition_problems(edition, spec):
                raise UserError("input.in", problem, where=f"{self.origin[key]}: {key}")
        for rule_id in (rule_id for statement in self.statements for rule_id in statement.rules):
            if rule_id not in spec.rules:
                raise UserError("input.in", unknown_name(rule_id, spec.rules), where=folder)
        return spec


def _rule_files(folder: Path) -> list[Path]:
    found = sorted(
        p for p in folder.glob("[!.]*") if p.suffix.lower() in (".yaml", ".yml", ".json")
    )
    if not found:
        raise UserError("spec.no-files", path=folder)
    return found


def _amend(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """A field is replaced whole, but for a support table and for readings that are all new."""
    if "products" in old and isinstance(new.get("products"), dict):
        new = new | {"products": old["products"] | new["products"]}
    readings = new.get("readings")
    if (
        readings
        and isinstance(readings, dict)
        and readings.keys().isdisjoint(old.get("readings", ()))
    ):
        new = new | {"readings": old.get("readings", {}) | readings}
    if "source" in new and "evidence" in old:  # it spoke of the source that is being replaced
        new = {"evidence": None} | new
    return old | new


def embedded_spec(document: SpecDocument, where: Path) -> Spec:
    """Whatever the file claims, a rule counts as amended if it is not that of a release.

    The model looks rules up by id, so any that it cannot do without are supplied.
    """
    ours = load_spec()
    given = Spec(document)
    added = [rule for rule in ours.document.rules if rule.id not in given.rules and not rule.since]
    spec = Spec(replace(document, rules=(*document.rules, *added)), amended_ids(document))
    for rule in (rule for rule in document.rules if rule.id in spec.amended):
        if type(ours.rules.get(rule.id, rule)) is not type(rule):
            raise UserError("offline.bad-manifest", path=where, place=f"`{rule.id}`")
        for problem in rule_problems(rule, spec, None):
            raise UserError("input.at", problem, where=where, place=rule.id)
    for edition in document.editions:
        for problem in edition_problems(edition, spec):
            raise UserError("input.at", problem, where=where, place=edition.id)
    return spec
