"""The facts of running text: what each statement says, about what, and under which condition."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ascert.spec.pages import terms
from ascert.spec.pages.declarations import literal
from ascert.spec.pages.facts import VAGUE, Kind
from ascert.spec.pages.limits import Limit, clause_before, limits
from ascert.spec.pages.products import without_names
from ascert.spec.pages.terms import DTYPE, END, NAME, START

Words = tuple[str, ...]

MAX_SENTENCE = 1000  # a longer sentence is listed as unread

_SENTENCE_END = re.compile(r"(?<=[。;])|(?<=\.)(?<!e\.g\.)(?<!i\.e\.) (?=[A-Za-z\d•])|(?=•)")
_TYPE = rf"(?P<n>{DTYPE.pattern})"
_NAMED_TYPE = rf"(?:类型 ?(?:固定)?[为是:]|(?i:type)(?: is| ?:)?) ?{_TYPE}(?! ?[/、时]| or)"
_BARE_TYPE = rf"(?:^|[,(] ?|of (?:the )?){_TYPE}(?: ?类型| type)?(?=[,。.)]|$)"
_DEFAULT = (
    r"(?:默认取?值? ?[为是:]|默认值|[Dd]efault(?: value)?(?: is| ?:)|[Dd]efaults to"
    r"|default value(?= \d)) ?"
    rf"(?P<n>-?\d++(?:\.\d++)?|true|false|(?:{NAME}::)*+[A-Z][A-Za-z0-9_]*+){END}"
)
_UNIT = (
    r"(?:单位 ?[为是:]?|[Uu]nit(?: is| ?:)|, in) ?(?P<n>(?:\d++ ?)?"
    r"(?:字节|个?元素|比特|(?i:bytes?|elements?|bits?|data ?blocks?)|KB|B))(?![A-Za-z])"
)
_ATTRIBUTES = {
    re.compile(_NAMED_TYPE): Kind.TYPE,
    re.compile(_BARE_TYPE): Kind.TYPE,
    re.compile(_DEFAULT): Kind.DEFAULT,
    re.compile(_UNIT): Kind.UNIT,
}
_UNIT_NAMES = {"字节": "byte", "b": "byte", "元素": "element", "比特": "bit"}
CONDITION = re.compile(
    rf"(?:当(?!前)|若|如果|对于|针对|{START}(?i:when|if|for(?! (?:details|example|more))){END})"
    r"(?:(?!取值范围|范围[为是:]|the value range)(?:::|[^,:;时则]))++"
    r"|(?:^|(?<=[,•]))[^,:;]{1,80}?(?:时(?![间钟])|(?:模式|场景|情况|方向|通路)下)"
    rf"|^•? ?(?:(?:{terms.ENUMERATOR.pattern}|{DTYPE.pattern})[/、 ]{{0,3}})++(?=[^,:;]{{0,12}}:)"
    rf"|{START}(?i:in|with|under) (?:the )?(?:mode )?{terms.ENUMERATOR.pattern}"
)
_SYMBOL = re.compile(rf"{START}(?:true|false|b\d++|[A-Z]{{2}}2[A-Z]{{2}}|[A-Z]{{4,}}+){END}")
_NEGATION = re.compile(r"[不未非]|\b(?:not|disabled|without)\b")
_IDENTIFIER = re.compile(rf"{START}{NAME}(?:\.{NAME})?(?:\[\d\])?(?!个元素)", re.ASCII)
_CODE_LIKE = re.compile(r"[a-z][a-z0-9]*+[A-Z_.]|(?!float|u?int)[a-z]{3,}\d+$|src$|dst$")
_TERM = rf"(?:sizeof ?\(\w++\)|{NAME}(?:\.{NAME})?)"
_PRODUCT = re.compile(rf"{START}{_TERM}(?: ?[*+] ?{_TERM}){{1,8}}+", re.ASCII)
_JOINED = re.compile(r" ?(?:[、/,和与及]|以及|,? ?and) ?")
_LABEL = re.compile(rf"•? ?({NAME}) ?:")
_MEMBER = re.compile(r"• ?(?!true|false|half|float|double|bool|unit|range|default|type)[a-z]++ ?:")
_PREDICATE = re.compile(
    r"(?:参数|的|取?值|范围|起始|首?地址|数据|必须|需要?|须|要求?|应该?|保证|满足|[为是均都∈: ]"
    r"|按照?|must|should|needs?|to|be|is|are|an?|in|the|range|integer)*+"
)
_SETTING = re.compile(r"当?(?:设置|配置)|[Ww]hen (?:setting|configuring)")
_OPERANDS = {
    "src": re.compile(r"源(?:操作数|地址|矩阵|和|、)|\b(?:source|both operands)\b", re.I),
    "dst": re.compile(r"目[的标](?:操作数|地址|矩阵)|\b(?:destination|both operands)\b", re.I),
}


@dataclass
class Context:
    """What a sentence takes from its surroundings."""

    names: Collection[str]  # the page's parameters
    subjects: Words = ()  # what the table row is about
    when: Words = ()
    products: Words = ()
    expect_range: bool = False
    in_doubt: bool = False  # the surroundings may change a limit in a way that was not understood


def split_sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip(" •。;.")]


def condition_of(sentence: str) -> Words:
    """The last condition that the sentence states."""
    conditions = conditions_in(sentence[:MAX_SENTENCE])
    return conditions[-1][1] if conditions else ()


def label_of(sentence: str, names: Collection[str]) -> str | None:
    """The parameter that an item such as `srcStride: ...` is about."""
    match = _LABEL.match(sentence)
    if match and (_is_parameter(match[1], names) or _MEMBER.fullmatch(match[0])):
        return match[1]
    return None


def statements(sentence: str, context: Context) -> Iterator[tuple[Limit, Words, Words]]:
    """The statements in the sentence, each with its subjects and its condition."""
    if len(sentence) > MAX_SENTENCE:
        return
    stated = limits(sentence, context.expect_range)
    attributes = list(_attributes(sentence)) if context.subjects or stated else []
    if not stated and not attributes:
        return
    conditions = conditions_in(sentence)
    found = stated + [a for a in attributes if not any(a.start in span for span, _ in conditions)]
    # "A when X, B when Y" puts each condition after its statement.
    first = conditions[0][0].start if conditions else 0
    trailing = sentence[first].isascii() and any(limit.end <= first for limit in stated)
    for limit in found:
        earlier = [when for span, when in conditions if span.start < limit.start]
        later = [when for span, when in conditions if span.start >= limit.end]
        is_limit = limit.kind in (Kind.RANGE, Kind.MULTIPLE)
        when = earlier[-1] if earlier else context.when if is_limit else ()
        if trailing and later and is_limit:
            when = later[0]
        if is_limit or not context.subjects:  # outside a row, a type goes with the limit beside it
            subjects = _subjects(sentence, limit if is_limit else stated[0], conditions, context)
        else:
            subjects = context.subjects
        if is_limit or any(subjects):
            yield limit, subjects, when


def _attributes(sentence: str) -> Iterator[Limit]:
    for pattern, kind in _ATTRIBUTES.items():
        for match in pattern.finditer(sentence):
            if kind is Kind.TYPE and len(DTYPE.findall(sentence)) > 1:
                continue  # a list of the types that a tensor may hold
            value = _unit(match["n"]) if kind is Kind.UNIT else literal(match["n"])
            yield Limit(kind, value, match.start("n"), match.end())


def _unit(text: str) -> str:
    name = text.lstrip("0123456789 个").lower().replace(" ", "").removesuffix("s")
    count = re.match(r"\d+", text)
    prefix = f"{count[0]} " if count and count[0] != "1" else ""
    return prefix + _UNIT_NAMES.get(name, name)


def conditions_in(sentence: str) -> list[tuple[range, Words]]:
    found = []
    for match in CONDITION.finditer(sentence):
        text = without_names(match[0])
        values = [*DTYPE.findall(text), *terms.numbers(text), *_SYMBOL.findall(text)]
        words = terms.enumerators(text) or [*values, *filter(None, [terms.route(text)])]
        if not words and text != match[0]:
            continue  # it only names products, which a fact holds separately
        negated = ("not",) if words and _NEGATION.search(text) else ()
        found.append((range(*match.span()), negated + tuple(sorted(set(words)) or [VAGUE])))
    return found


def _is_parameter(word: str, names: Collection[str]) -> bool:
    if DTYPE.fullmatch(word) or terms.ENUMERATOR.fullmatch(word):
        return False
    return word.partition("[")[0] in names or bool(_CODE_LIKE.match(word))


def _subjects(
    sentence: str, limit: Limit, conditions: list[tuple[range, Words]], context: Context
) -> Words:
    """What a limit applies to.

    That is the names just before it, or else those of its table row, or else the nearest names or
    operands in the sentence.
    """
    words = [
        word
        for word in _IDENTIFIER.finditer(sentence, 0, limit.start)
        if _is_parameter(word[0], context.names) or sentence.startswith("∈", word.end())
    ]
    for formula in _PRODUCT.finditer(sentence, 0, limit.start):
        if _PREDICATE.fullmatch(sentence, formula.end(), limit.start):
            return (formula[0].replace(" ", ""),)
    adjacent = [w for w in words if _PREDICATE.fullmatch(sentence, w.end(), limit.start)]
    if adjacent and (not context.subjects or adjacent[0][0] not in ("value", "type")):
        return _run_ending_at(adjacent[0], words, sentence)
    if context.subjects:
        return context.subjects
    # A name inside a condition belongs to that condition and not to the limit, except in "when
    # setting a and b".
    cases = [span for span, _ in conditions if not _SETTING.match(sentence, span.start)]
    words = [w for w in words if not any(w.start() in span for span in cases)]
    clause = clause_before(sentence, limit.start)
    for text in (clause, sentence[: limit.start]):
        if near := [word for word in words if word.start() >= limit.start - len(text)]:
            return _run_ending_at(near[-1], words, sentence)
        if operands := tuple(name for name, cue in _OPERANDS.items() if cue.search(text)):
            return operands
    return ("",)


def _run_ending_at(last: re.Match[str], words: list[re.Match[str]], text: str) -> Words:
    """All the names of a list such as `a, b and c`, given its last one."""
    run = [last]
    for word in reversed(words[: words.index(last)]):
        if not _JOINED.fullmatch(text, word.end(), run[0].start()):
            break
        run.insert(0, word)
    return tuple(word[0] for word in run)
