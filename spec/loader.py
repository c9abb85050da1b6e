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

_Entry = dict[str, Any]  # a rule or a whole file, as it is written
BUNDLED_RULES = Path(__file__).parent / "rules"
_FIRST_VERSION = "1.0"
_SUFFIXES = (".yaml", ".yml", ".json")
_LIMIT_FIELDS = {"calls", "params", "range", "in_bytes", "dtypes", "members"}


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
    """The ids of the rules, products and editions that differ from the release they came from."""
    ours, given = _bundled(), Spec(document)
    changed = [key for key, rule in given.rules.items() if ours.rules.get(key) != rule]
    # A user may have changed the document's version, so the newest rule in it tells its release.
    release = max(_FIRST_VERSION, *(rule.since for rule in document.rules if rule.id in ours.rules))
    if document.version == ours.document.version:
        release = document.version
    digests: dict[str, str] = {}
    for version, then in read_document(BUNDLED_RULES.with_name("earlier-rules.yaml")).items():
        digests = then | digests if version >= release else digests
    changed = [key for key in changed if digests.get(key) != rule_digest(given.rules[key])]
    dropped = [
        r for r in ours.document.rules if "" < r.since <= release and r.id not in given.rules
    ]
    changed += [rule.id for rule in dropped if getattr(rule, "about", None) not in changed]
    changed += [key for key, item in given.products.items() if ours.products.get(key) != item]
    for key, edition in given.editions.items():
        if key not in ours.editions or _pruned(ours.editions[key], given.rules) != edition:
            changed.append(key)
    return tuple(changed)


def rule_digest(rule: Rule) -> str:
    return hashlib.sha256(msgspec.json.encode(rule)).hexdigest()[:32]


def _pruned(edition: schema.Edition, rules: dict[str, Rule]) -> schema.Edition:
    """The edition, without any reading that an amendment has removed."""
    left = {point: getattr(rules.get(point), "readings", ()) for point in edition.readings}
    kept = {point: name for point, name in edition.readings.items() if name in left[point]}
    return replace(edition, readings=kept)


@dataclass
class _RuleFiles:
    """The rule files read so far. Each folder overrides those that were read before it."""

    raw: dict[str, _Entry] = field(default_factory=dict)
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
            content: _Entry = convert(read_document(path), _Entry, path)
            head: SpecDocument = convert(content | {"rules": []}, SpecDocument, path)
            self.version = head.version or self.version
            self.products |= {product.id: product for product in head.products}
            self.editions |= {edition.id: edition for edition in head.editions}
            self.origin |= {edition.id: path for edition in head.editions}
            self.statements += [item for item in head.statements if item not in self.statements]
            entries: list[_Entry] = convert(content.get("rules", []), list[_Entry], path)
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
        """Removes the bundled rules that the user's folder makes obsolete.

        An open point goes if the folder states the limit that it is about. If the folder holds a
        whole set of rules, every bundled rule and edition that it lacks goes.
        """
        bundled = _bundled()
        is_whole = all("kind" in stated.get(k, ()) for k, r in bundled.rules.items() if not r.since)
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
    found = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in _SUFFIXES)
    if not found:
        raise UserError("spec.no-files", path=folder)
    return found


def _amend(old: _Entry, new: _Entry) -> _Entry:
    """Applies an amendment to a rule.

    A field is replaced whole, except that a support table is merged, and so are readings that are
    all new.
    """
    if "products" in old and isinstance(new.get("products"), dict):
        new = new | {"products": old["products"] | new["products"]}
    readings, old_readings = new.get("readings"), old.get("readings", {})
    if readings and isinstance(readings, dict) and readings.keys().isdisjoint(old_readings):
        new = new | {"readings": old_readings | readings}
    if "source" in new and "evidence" in old:  # the old evidence was about the old source
        new = {"evidence": None} | new
    return old | new


def embedded_spec(document: SpecDocument, where: Path) -> Spec:
    """The rules stored in a file. A rule that matches no release counts as amended.

    The model looks rules up by id, so any that it needs and the file lacks are supplied.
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
