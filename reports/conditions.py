"""Puts into words when a cause's failures happen, and what the device seems to do instead."""

import re

from ascert.conformance.results import Cause, Condition
from ascert.reports.document import clip
from ascert.spec.language import Language, catalog, printable, say
from ascert.spec.paths import PATHS

_HEADLINE = 300
_PART = re.compile(r"(?:\[[\d:]*\]|[^:])+")  # a field's label has a colon of its own
_NUMBER = re.compile(r"\b(2\^)?\d+$")


def diagnosis_rows(cause: Cause, lang: Language, most_conditions: int) -> list[tuple[str, str]]:
    """Labelled lines; a value may hold newlines."""
    lines = [_counted(each, lang, _buffer_of(cause)) for each in cause.conditions[:most_conditions]]
    if hidden := len(cause.conditions) - len(lines):
        lines.append(say("condition.more", lang, count=hidden))
    if lines and cause.elsewhere:
        lines[-1] = say(f"condition.elsewhere-{cause.elsewhere}", lang, text=lines[-1])
    rows = {"when": "\n".join(lines), "as-if": cause.as_if.in_(lang) if cause.as_if else ""}
    return [(say(f"summary.row-{key}", lang), clip(text)) for key, text in rows.items() if text]


def headline(cause: Cause, lang: Language, typeset: bool = False) -> str:
    """One line: what goes wrong, and when."""
    text = cause.failure.problem.in_(lang, typeset)
    if cause.conditions:
        key = "headline-more" if len(cause.conditions) > 1 else "headline"
        text = say(
            f"condition.{key}",
            lang,
            when=words(cause.conditions[0], lang, _buffer_of(cause)),
            problem=text,
        )
    if cause.as_if:
        text = say("condition.headline-as-if", lang, text=text, change=cause.as_if.in_(lang))
    return clip(" ".join(text.split()), _HEADLINE)


def _buffer_of(cause: Cause) -> str:
    """The buffer of the path that all of the cause's case ids name, or else UB."""
    shared = (x.buffer for x in PATHS.values() if all(x.slug in case for case in cause.cases))
    return next(shared, "UB")


def words(condition: Condition, lang: Language, buffer: str = "UB") -> str:
    """The condition as a phrase.

    Terms say UB for any on-chip buffer. That is replaced by the buffer of the path that the terms
    name, or else by `buffer`.
    """
    terms = condition.terms
    if "op=Cast" in terms:  # a Cast has one operand, which is also its exact result
        terms = [re.sub("^left=", "source=", re.sub("^value=", "input=", term)) for term in terms]
    phrases = [phrase(term, lang) for term in terms]
    named = [path.buffer for name, path in PATHS.items() if f"path={name}" in terms]
    phrases = [re.sub(r"\bUB\b", [*named, buffer][0], each) for each in phrases]
    return say("summary.comma", lang).join(phrases) or say("condition.always", lang)


def phrase(term: str, lang: Language) -> str:
    """A term in words. One from an old report may have no message, and is then shown as it is."""
    name, _, value = term.partition("=")
    parts = [*_PART.findall(value), "", "", ""]
    last, number = _numbered(parts[-4]) if value else ("", "")
    values = dict(zip("abc", parts, strict=False)) | {"n": number}
    values |= {key: _word(part, lang) for key, part in zip("ABC", parts, strict=False)}
    for key in (term, f"{name}={parts[0]}:{last}", f"{name}:{last}", name):
        if message := catalog("term").get(key):
            return printable(" ".join(message.in_(lang).format(**values).split()))
    return printable(term)


def _word(part: str, lang: Language) -> str:
    if "*" in part:
        return " × ".join(_word(factor, lang) for factor in part.split("*"))
    glossary, (pattern, number) = catalog("word"), _numbered(part)
    message = glossary.get(part) or glossary.get(pattern)
    return message.in_(lang).format(n=number) if message else f" {part} "  # an identifier


def _numbered(part: str) -> tuple[str, str]:
    """The part with its final number replaced by N, and that number."""
    found = _NUMBER.search(part)
    return (part[: found.start()] + "N", found[0]) if found else (part, "")


def _counted(condition: Condition, lang: Language, buffer: str) -> str:
    counts = {"wrong": condition.wrong, "total": condition.total}
    return say(f"condition.{condition.unit}", lang, when=words(condition, lang, buffer), **counts)
