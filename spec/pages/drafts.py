"""A page's facts as draft rules, the start of adding its API."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple, get_args

import msgspec
import yaml

from ascert.spec import schema
from ascert.spec.dtypes import DType
from ascert.spec.intervals import parse_interval, short_number
from ascert.spec.language import Language, printable, say
from ascert.spec.pages.facts import Fact, Kind, Page
from ascert.spec.pages.markup import Passage, as_printed
from ascert.spec.pages.numbers import Range
from ascert.spec.pages.terms import bit_span
from ascert.spec.pages.wording import translate_words
from ascert.spec.paths import PATHS

_ELEMENT_SIZE = re.compile(r"sizeof\([A-Z]\w?\)")
_PLACEHOLDERS = {"range": "{range}", "multiple": "{multiple_of}"}
_QUOTE_LENGTH = 300
_WHOLE_NUMBER = re.compile(r"(?<![\w}])-?\d{1,20}", re.ASCII)


class Draft(NamedTuple):
    rule: schema.Rule
    quote: str


def draft_rules(page: Page) -> list[Draft]:
    """A draft rule for each fact. One that fits no kind of rule is drafted as `behaviour`."""
    drafter = _Drafter(page)
    drafts = [*drafter.support(), *drafter.enums(), *drafter.fields()]
    limits: dict[object, Fact] = {}  # the first statement of each
    for fact in _limits(page, in_doubt=False):
        limits.setdefault((fact.kind, fact.subject, fact.value, fact.when, fact.products), fact)
    drafts += map(drafter.limit, limits.values())
    return sorted(drafts, key=lambda draft: draft.rule.source.line or 0)


def not_drafted(page: Page) -> list[Passage]:
    """The constraints that were not read, and the limits that are in doubt."""
    doubted = (Passage(fact.text, fact.line) for fact in _limits(page, in_doubt=True))
    return sorted(dict.fromkeys([*page.unread, *doubted]), key=lambda item: item.line)


def _limits(page: Page, in_doubt: bool) -> list[Fact]:
    limits = page.of_kind(Kind.RANGE) + page.of_kind(Kind.MULTIPLE)
    values: dict[object, set[object]] = defaultdict(set)
    for fact in limits:
        for key, value in _claims(fact):
            values[key].add(value)

    def is_contradicted(fact: Fact) -> bool:
        """Whether the page gives another value for it, or an unread number outside its range."""
        if any(len(values[key]) > 1 for key, _ in _claims(fact)):
            return True
        beside = (item.text for item in page.unread if item.line == fact.line)
        numbers = map(int, _WHOLE_NUMBER.findall(" ".join(beside)))
        low, high = (fact.value.low, fact.value.high) if isinstance(fact.value, Range) else ("", "")
        return any(
            (isinstance(low, int) and n < low) or (isinstance(high, int) and n > high)
            for n in numbers
        )

    return [fact for fact in limits if in_doubt == (fact.in_doubt or is_contradicted(fact))]


def _claims(fact: Fact) -> Iterator[tuple[object, object]]:
    value = fact.value
    ends = {"low": value.low, "high": value.high} if isinstance(value, Range) else {"step": value}
    for end, amount in ends.items():
        if amount is not None:
            yield (fact.subject, fact.when, fact.products, end), amount


def draft_file(page: Page, drafts: list[Draft], name: str, lang: Language) -> str:
    """A rule file. The page's own words stand in comments, for whoever reviews the drafts."""
    lines = [_comment(say("pages.draft-header", lang, path=name)), f"format: {schema.SPEC_FORMAT}"]
    lines.append("rules:" if drafts else "rules: []")
    for draft in drafts:
        rule = msgspec.to_builtins(draft.rule)
        rule = {"id": rule["id"], "kind": rule["kind"], "draft": True} | rule
        rule["source"] = rule.pop("source")
        text = yaml.dump(
            [rule], Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False,
            default_flow_style=None, width=1000,
        )  # fmt: skip
        lines += [_comment(f"{draft.rule.source.line}: {draft.quote}"), text.rstrip("\n")]
    if unread := not_drafted(page):
        lines.append(_comment(say("pages.unread", lang, count=len(unread))))
        lines += (_comment(f"{item.line}: {item.text}") for item in unread)
    return "\n".join(lines) + "\n"


def _comment(text: str) -> str:
    return "# " + " ".join(printable(as_printed(text[:_QUOTE_LENGTH])).split())


class _Drafter:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.ids: Counter[str] = Counter()

    def _draft(self, kind: type[Any], topic: str, fact: Fact, said: str = "", **own: Any) -> Draft:
        """`topic` ends the id and picks the wording.

        `said` is a value that appears only in the wording.
        """
        page = self.page
        words = [page.api.lower() or "page", fact.subject if topic != "support" else "", topic]
        slugs = (re.sub(r"\W+", "-", word, flags=re.ASCII).strip("-_") for word in words)
        stem = ".".join(filter(None, slugs))
        self.ids[stem] += 1
        rule_id = stem if self.ids[stem] == 1 else f"{stem}-{self.ids[stem]}"
        own |= {lang: self._statement(topic, fact, said, lang) for lang in get_args(Language)}
        source = schema.Source(page.api or page.title, "doc", page.lang, line=fact.line)
        calls = (page.api,) if page.api else ()
        return Draft(kind(id=rule_id, calls=calls, source=source, draft=True, **own), fact.text)

    def _statement(self, topic: str, fact: Fact, said: str, lang: Language) -> str:
        def literal(text: str) -> str:  # a statement's braces name values of the rule
            return text.replace("{", "{{").replace("}", "}}")

        subject = literal(fact.subject) or say("pages.unnamed", lang)
        value = literal(translate_words(said, lang)) or _PLACEHOLDERS.get(topic, "")
        text = say(f"pages.draft-{topic}", lang, subject=subject, value=value)
        scope = literal(translate_words(", ".join(fact.when + fact.products), lang))
        return say("pages.draft-only", lang, statement=text, scope=scope) if scope else text

    def support(self) -> Iterator[Draft]:
        facts = self.page.of_kind(Kind.SUPPORT)
        for overload in dict.fromkeys(fact.when for fact in facts):
            marks = [fact for fact in facts if fact.when == overload]
            products = {fact.subject: fact.value for fact in marks}
            yield self._draft(schema.SupportRule, "support", marks[0], products=products)

    def enums(self) -> Iterator[Draft]:
        enums: dict[str, list[Fact]] = defaultdict(list)
        for fact in self.page.of_kind(Kind.ENUMERATOR):
            if isinstance(fact.value, int):
                enums[fact.owner].append(fact)
        users = {f.value: f.subject for f in reversed(self.page.of_kind(Kind.TYPE))}
        for name, members in enums.items():
            param = users.get(name, name)
            head = Fact(Kind.ENUMERATOR, param, name, line=members[0].line, text=f"enum {name}")
            numbers = {fact.subject: fact.value for fact in members}
            yield self._draft(schema.EnumRule, "enum", head, param=param, members=numbers)

    def fields(self) -> Iterator[Draft]:
        about: dict[tuple[str, tuple[str, ...]], list[Fact]] = defaultdict(list)
        for fact in self.page.facts:
            about[fact.subject.partition("=")[0], fact.products].append(fact)
        for field in {(f.subject, f.products): f for f in self.page.of_kind(Kind.FIELD)}.values():
            facts = about[field.subject, field.products]
            bits = bit_span(field.subject)
            said = {fact.kind: str(fact.value) for fact in facts}
            default = _code_number(said.get(Kind.DEFAULT, ""))
            if default is None or bits[1] > 63:
                yield self._draft(schema.BehaviourRule, "field", field)
                continue
            codes = {
                number: _code(number, str(fact.value))
                for fact in facts
                if fact.kind is Kind.ENCODING and (number := _code_number(fact.subject)) is not None
            }
            dtypes = [t for t in said.get(Kind.DTYPES, "").split(", ") if t in get_args(DType)]
            yield self._draft(
                schema.FieldRule, "field", field, bits=bits, default=default,
                codes=codes, depends_on=said.get(Kind.GATE), dtypes=tuple(dtypes),
            )  # fmt: skip

    def limit(self, fact: Fact) -> Draft:
        value, topic = fact.value, fact.kind.value
        params: Any = (fact.subject,) if fact.subject else ()
        if fact.when and set(fact.when) <= set(PATHS):
            params = dict.fromkeys(fact.when, params)
        draft = partial(self._draft, topic=topic, fact=fact)
        if isinstance(value, Range) and (text := _interval_text(value)):
            return draft(schema.RangeRule, params=params, range=text)
        if isinstance(value, int) and value > 0:
            return draft(schema.MultipleRule, params=params, multiple_of=value)
        if isinstance(value, str) and _ELEMENT_SIZE.fullmatch(value):
            return draft(schema.MultipleRule, said=value, params=params, multiple_of="element")
        return draft(schema.BehaviourRule, said=str(value))


def _code(number: int, meaning: str) -> schema.Code:
    en, zh = translate_words(meaning, "en"), translate_words(meaning, "zh")
    return schema.Code(f"code-{number}", en, zh)


def _code_number(text: str) -> int | None:
    return int(match[1], 2) if (match := re.search(r"'b([01]+)$", text)) else None


def _interval_text(value: Range) -> str:
    """The range as the rules write it; empty if they cannot."""
    if value.low_open or value.high_open:  # only a range of real numbers keeps an open end
        return ""
    power = short_number(value.high + 1) if isinstance(value.high, int) else ""
    if re.fullmatch(r"2\^\d\d", power):
        value = value._replace(high=power, high_open=True)
    try:
        parse_interval(str(value))
    except ValueError:
        return ""
    return str(value)
