"""Facts from C++ on a page: prototypes, structs and enums."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ascert.spec.pages.facts import Kind, Value
from ascert.spec.pages.numbers import quantity
from ascert.spec.pages.terms import NAME, START


class Declared(NamedTuple):
    kind: Kind
    subject: str
    value: Value
    offset: int
    owner: str = ""


DEFINITION = re.compile(
    rf"{START}(struct|enum)(?: class| struct)?\s++({NAME})\s*+(?::\s*+([\w:]++)\s*+)?"
    r"\{([^{}]*+)\} ?;?"
)
_COMMENT = re.compile(r"//[^\n]*+|/\*[^*]{0,400}+\*/")
_FUNCTION = re.compile(
    r"(?:template\s*+<(?P<template>(?:[^<>]|<[^<>]{0,200}+>){0,2000}+)>\s*+)?"
    rf"(?<![\w:])(?P<returns>(?:[\w:]++(?:<[^<>()]{{0,200}}+>)?[ *&]++){{1,8}})(?P<name>{NAME})\s*+"
    r"\((?P<params>(?:[^()]|\([^()]{0,200}+\)){0,4000}+)\)",
    re.ASCII,
)
_VARIABLE = re.compile(rf"(.*?)\s*+{START}({NAME})\s*+(\[\w*+\])?", re.S)
_KEYWORD = r"\b(?:__\w+__|static|inline|constexpr|const|extern)\b"
_QUALIFIER = re.compile(rf"{_KEYWORD}|\b(?:AscendC|std)::|&")
# Any other line break before a function's name may be the end of a label above it.
_WRAP = re.compile(rf"({_KEYWORD})\n|(?<=[\w>*&])\n(?={NAME}\s*+\()")
_BRACKET_DEPTH = {"<": 1, "(": 1, "{": 1, ">": -1, ")": -1, "}": -1}
_MAX_DECLARATOR = 300


def functions(code: str) -> Iterator[tuple[str, list[Declared]]]:
    """Each function's name, with its return type and its parameters' order, types and defaults."""
    code = _WRAP.sub(r"\1 ", _without_comments(code))
    for match in _FUNCTION.finditer(code):
        name, at = match["name"], match.start("name")
        found = [
            declared
            for group in ("template", "params")
            for text, offset in _split(match[group] or "", ",", match.start(group))
            for declared in _variable(text, offset)
        ]
        order = ", ".join(d.subject for d in found if d.kind is Kind.TYPE)
        found.append(Declared(Kind.ORDER, name, order, at))
        yield name, [*found, Declared(Kind.TYPE, f"{name}()", _type(match["returns"]), at)]


def definitions(code: str) -> Iterator[Declared]:
    for match in DEFINITION.finditer(_without_comments(code)):
        keyword, name, base, body = match.groups()
        if keyword == "enum":
            if base:
                yield Declared(Kind.TYPE, name, _type(base), match.start())
            yield from _enumerators(name, body, match.start(4))
            continue
        members = []
        for text, offset in _split(body, ";", match.start(4)):
            if "(" not in text.partition("=")[0] and (found := list(_variable(text, offset))):
                members.append(found[0].subject)
                yield from found
        yield Declared(Kind.ORDER, name, ", ".join(members), match.start())


def literal(text: str) -> Value:
    text = text.strip().rpartition("::")[2]
    number = quantity(re.sub(r"(?<=\d)[uUlL]{1,3}$", "", text))
    return text if number is None else number


def _without_comments(code: str) -> str:
    return _COMMENT.sub(lambda match: " " * len(match[0]), code)


def _enumerators(enum: str, body: str, start: int) -> Iterator[Declared]:
    value: Value = -1
    for text, offset in _split(body, ",", start):
        name, explicit, number = text.partition("=")
        if re.fullmatch(NAME, name.strip()):
            following = value + 1 if isinstance(value, int) else f"{value}+1"
            value = literal(number) if explicit else following
            yield Declared(Kind.ENUMERATOR, name.strip(), value, offset, enum)


def _variable(text: str, offset: int) -> Iterator[Declared]:
    declarator, _, default = text.partition("=")
    if len(text) > _MAX_DECLARATOR or not (match := _VARIABLE.fullmatch(declarator.strip())):
        return
    if type_ := _type(match[1] + (match[3] or "")):
        yield Declared(Kind.TYPE, match[2], type_, offset)
    if default.strip():
        yield Declared(Kind.DEFAULT, match[2], literal(default), offset)


def _type(text: str) -> str:
    return re.sub(r" ?([*<>,\[\]]) ?", r"\1", " ".join(_QUALIFIER.sub(" ", text).split()))


def _split(text: str, separator: str, start: int) -> Iterator[tuple[str, int]]:
    """The items between top-level separators, each with the offset of its first character."""
    depth = begin = 0
    for match in re.finditer(rf"<<|[<({{>)}}{separator}]|\Z", text):
        mark = match[0]
        depth += _BRACKET_DEPTH.get(mark, 0)
        if not mark or (mark == separator and depth <= 0):
            item = text[begin : match.start()]
            if item.strip():
                yield item.strip(), start + begin + len(item) - len(item.lstrip())
            begin = match.end()
