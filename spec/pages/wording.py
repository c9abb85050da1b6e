"""Facts and differences in English or Chinese."""

import re
from collections.abc import Iterable

from ascert.spec.intervals import short_number
from ascert.spec.language import Language, catalog, say
from ascert.spec.pages.differences import Difference
from ascert.spec.pages.facts import Fact, Kind
from ascert.spec.pages.numbers import Range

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


def topic_text(difference: Difference, lang: Language) -> str:
    subject = difference.subject or say("pages.unnamed", lang)
    topic = say(f"pages.kind-{difference.kind}", lang, subject=subject)
    if difference.when:
        when = translate_words(" ".join(difference.when), lang)
        topic = say("pages.when", lang, topic=topic, when=when)
    if difference.products:
        topic = say("pages.on-products", lang, topic=topic, products=", ".join(difference.products))
    return topic


def values_text(facts: Iterable[Fact], lang: Language) -> str:
    values = dict.fromkeys(_value_text(fact, lang) for fact in facts)
    return " | ".join(values) or say("pages.silent", lang)


def place_text(path: object, facts: tuple[Fact, ...]) -> str:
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
