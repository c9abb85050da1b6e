"""Facts and differences in English or Chinese."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ascert.spec.intervals import short_number
from ascert.spec.language import Language, catalog, say
from ascert.spec.pages.check import Check
from ascert.spec.pages.differences import Difference
from ascert.spec.pages.expected import PROTOCOL
from ascert.spec.pages.facts import Fact, Kind
from ascert.spec.pages.markup import Passage, as_printed
from ascert.spec.pages.numbers import Range
from ascert.spec.rulebook import Spec

_WORD = re.compile(r"(?<![\w-])[a-z][a-z-]*+(?![\w(])", re.ASCII)
# The values of these kinds are names from the page, never words of ours.
_VERBATIM = {Kind.TYPE, Kind.ORDER, Kind.DEFAULT, Kind.ENUMERATOR}


def translate_words(text: str, lang: Language) -> str:
    """Put the reader's own terms, such as `non-saturating`, into the language."""
    words = catalog("pages")

    def translate(match: re.Match[str]) -> str:
        word = words.get(f"word-{match[0]}")
        return word.in_(lang) if word else match[0]

    return _WORD.sub(translate, text)


def check_text(path: Path, check: Check, spec: Spec, lang: Language) -> str:
    """The differences, the new clauses, the edition, and then the verdict."""
    lines = [line for found in check.differences for line in _checked(path, found, spec, lang)]
    edition, new, gained, lost = check.likeness
    if new:
        lines.append(passages_text("pages.new", path, new, lang))
    key = "no-edition" if not edition else "near-edition" if gained or lost else "edition"
    lines.append(say(f"pages.{key}", lang, path=path, edition=edition, gained=gained, lost=lost))
    count = sum(not found.recorded for found in check.differences) or len(check.differences)
    verdict = "differs" if not check.agrees else "agrees-but-open" if count else "agrees"
    if check.agrees and new:
        verdict, count = "has-new", len(new)
    last = say(f"pages.{verdict}", lang, path=path, call=check.call, count=count, facts=check.facts)
    return "\n".join([*lines, last])


def comparison_text(left: Path, right: Path, found: list[Difference], lang: Language) -> str:
    lines = [say("pages.not-same", lang, left=left, right=right, count=len(found))]
    for difference in found:
        lines.append(f"  {_topic_text(difference, lang)}")
        for path, facts in ((left, difference.left), (right, difference.right)):
            place, value = _place_text(path, facts), _values_text(facts, lang)
            lines.append("    " + say("pages.side-says", lang, place=place, value=value))
    return "\n".join(lines)


def passages_text(key: str, path: Path, passages: Sequence[Passage], lang: Language) -> str:
    lines = (f"  {path}:{item.line}: {as_printed(item.text)}" for item in passages)
    return "\n".join([say(key, lang, path=path, count=len(passages)), *lines])


def _checked(path: Path, found: Difference, spec: Spec, lang: Language) -> list[str]:
    change = "changed" if found.left and found.right else "added" if found.left else "gone"
    place, topic = _place_text(path, found.left), _topic_text(found, lang)
    details = [say("pages.page-says", lang, value=_values_text(found.left, lang))]
    for fact in found.right:
        key = "pages.protocol-says" if fact.rule == PROTOCOL else "pages.rule-says"
        details.append(say(key, lang, rule=fact.rule, value=_value_text(fact, lang)))
    if not found.right:
        details.append(say("pages.no-rule", lang))
    if found.point:
        question = spec.rules[found.point].statement(lang)
        details.append(say("pages.point", lang, point=found.point, question=question))
        if not found.recorded:
            details.append(say("pages.point-unrecorded", lang))
    head = say(f"pages.{'open' if found.recorded else change}", lang, place=place, topic=topic)
    return [head, *(f"    {line}" for line in details)]


def _topic_text(difference: Difference, lang: Language) -> str:
    subject = difference.subject or say("pages.unnamed", lang)
    topic = say(f"pages.kind-{difference.kind}", lang, subject=subject)
    if difference.when:
        when = translate_words(" ".join(difference.when), lang)
        topic = say("pages.when", lang, topic=topic, when=when)
    if difference.products:
        topic = say("pages.on-products", lang, topic=topic, products=", ".join(difference.products))
    return topic


def _values_text(facts: Iterable[Fact], lang: Language) -> str:
    values = dict.fromkeys(_value_text(fact, lang) for fact in facts)
    return " | ".join(values) or say("pages.silent", lang)


def _place_text(path: Path, facts: tuple[Fact, ...]) -> str:
    lines = sorted({fact.line for fact in facts})
    return f"{path}:{','.join(map(str, lines))}" if lines else str(path)


def _value_text(fact: Fact, lang: Language) -> str:
    value = fact.value
    if fact.kind is Kind.SUPPORT:
        return say("pages.supported" if value else "pages.unsupported", lang)
    if value is True:
        return say("pages.present", lang)
    if isinstance(value, Range) and isinstance(value.high, int):
        short = value._replace(high=short_number(value.high))
        if str(short) != str(value):
            return f"{translate_words(str(short), lang)} = {translate_words(str(value), lang)}"
    quoted = fact.kind in _VERBATIM or (fact.kind is Kind.PROSE and isinstance(value, str))
    return str(value) if quoted else translate_words(str(value), lang)
