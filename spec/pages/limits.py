"""Range and alignment statements in one sentence of Chinese or English."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ascert.spec.pages import phrases
from ascert.spec.pages.facts import Kind, Value
from ascert.spec.pages.numbers import Quantity, Range, bracketed_range, make_range, quantity
from ascert.spec.pages.terms import ENUMERATOR


class Limit(NamedTuple):
    kind: Kind
    value: Value
    start: int
    end: int


def limits(sentence: str, expect_range: bool = False) -> list[Limit]:
    """`expect_range`: the text stands where a bare pair of numbers is a range."""
    found: list[Limit] = []
    for limit in (*_ranges(sentence, expect_range), *_bounds(sentence), *_multiples(sentence)):
        overlaps = any(limit.start < other.end and other.start < limit.end for other in found)
        if not overlaps and not phrases.ADVICE.search(clause_before(sentence, limit.start)):
            found.append(limit)
    return sorted(found, key=lambda limit: limit.start)


def clause_before(sentence: str, position: int) -> str:
    return phrases.CLAUSE.split(sentence[max(position - 120, 0) : position])[-1]


def _ranges(sentence: str, expect_range: bool) -> Iterator[Limit]:
    for match in phrases.BRACKETS.finditer(sentence):
        value = bracketed_range(match[0])
        if value and _states_range(value, match, expect_range):
            yield Limit(Kind.RANGE, value, *match.span())
    for match in phrases.SPAN.finditer(sentence):
        span = make_range(quantity(match["low"]), quantity(match["high"]))
        yield Limit(Kind.RANGE, span, match.start("low"), match.end())
    for match in phrases.CHAIN.finditer(sentence) if "<" in sentence or "≤" in sentence else ():
        if not phrases.IF.match(clause_before(sentence, match.start())):
            ends = quantity(match["low"]), quantity(match["high"])
            chain = make_range(*ends, match["left"] == "<", match["right"] == "<")
            yield Limit(Kind.RANGE, chain, *match.span())
    if alone := phrases.INEQUALITY.fullmatch(sentence):
        end, is_open = quantity(alone["n"]), alone["sign"] in "<>"
        upper = alone["sign"][0] in "<≤"
        bound = make_range(None, end, False, is_open) if upper else make_range(end, None, is_open)
        yield Limit(Kind.RANGE, bound, alone.start("sign"), alone.end("n"))


def _states_range(value: Range, match: re.Match[str], expect_range: bool) -> bool:
    """Whether a pair in brackets is a range that must hold, not a shape, an index or a result."""
    sentence = match.string
    before = sentence[max(match.start() - 160, 0) : match.start()]
    clause = clause_before(sentence, match.start())
    is_shape_or_index = phrases.SHAPE_CUE.search(before) or phrases.LOOP_INDEX.search(before)
    if is_shape_or_index or phrases.OUTSIDE.search(clause):
        return False
    if "∈" in before[-2:]:
        return True
    numeric = [not isinstance(end, str) for end in value[:2]]
    cues = [cue.end() for cue in phrases.RANGE_CUE.finditer(before)]
    if cues and len(before) - cues[-1] <= 4:
        return any(numeric)
    if phrases.RANGE_AFTER.match(sentence, match.end()):
        is_demanded = phrases.DEMAND.search(clause) or phrases.ALLOWED.search(clause)
        return any(numeric) and bool(is_demanded)
    if re.search(r"[A-Za-z0-9_\]]$", before) or not all(numeric):
        return False
    if expect_range or (phrases.LEADS_IN.search(before) and (cues or ENUMERATOR.search(before))):
        return True
    ends_list = before.rstrip().endswith(",") and not sentence[match.end() :].strip("。.;")
    low, high = value.low, value.high
    return ends_list and isinstance(low, int) and isinstance(high, int) and low < high


def _bounds(sentence: str) -> Iterator[Limit]:
    for match in phrases.BOUND.finditer(sentence):
        if _is_condition(sentence, match):
            continue
        amount = _amount(match, bytes_as=" bytes")
        if match["exactly"]:
            bound = make_range(amount, amount)
        elif match["most"] or match["below"]:
            bound = make_range(None, amount, high_open=bool(match["below"]))
        else:
            bound = make_range(amount, None, low_open=bool(match["above"]))
        yield Limit(Kind.RANGE, bound, *match.span())


def _multiples(sentence: str) -> Iterator[Limit]:
    if not phrases.HAS_MULTIPLE.search(sentence) or phrases.UNALIGNED_CASE.match(sentence):
        return
    for match in (match for pattern in phrases.MULTIPLES for match in pattern.finditer(sentence)):
        before = clause_before(sentence, match.start())
        if phrases.NO_DEMAND.search(before) or _is_condition(sentence, match):
            continue
        amount = _amount(match, bytes_as="")
        is_terse = phrases.TERSE.search(before) and phrases.CLAUSE_END.match(sentence, match.end())
        # "x is a multiple of n" describes x as often as it limits it, unless n holds a number.
        is_implied = "%" in match[0] or (is_terse and match["n"][:1].isdigit())
        if amount is not None and (is_implied or phrases.DEMAND.search(before)):
            yield Limit(Kind.MULTIPLE, amount, *match.span())


def _is_condition(sentence: str, match: re.Match[str]) -> bool:
    """Whether the words say when something holds, and so demand nothing."""
    before = clause_before(sentence, match.start())
    follows_if = phrases.IF.match(before) and not re.search(r"时|则|的话|then", before)
    is_open = follows_if or re.search(r"当(?!前)[^时]*$|\($", before)
    demanded = phrases.DEMAND.search(before + match[0])
    return bool(phrases.CASE_AFTER.match(sentence, match.end()) or (is_open and not demanded))


def _amount(match: re.Match[str], bytes_as: str) -> Quantity | None:
    text = match["n"]
    if text.count("(") != text.count(")"):
        text = text.removeprefix("(") if text.count("(") > text.count(")") else text[:-1]
    amount = quantity(text or "1")
    if match.groupdict().get("even") and isinstance(amount, int):
        amount *= 2
    unit = (match["unit"] or "").removeprefix("个").removesuffix("s")
    if amount is None or not unit:
        return amount
    if unit in phrases.UNITS:
        return f"{amount} {phrases.UNITS[unit]}"
    if not isinstance(amount, str):
        amount *= phrases.SCALES.get(unit[0], 1)
    return f"{amount}{bytes_as}" if bytes_as and unit not in phrases.SCALES else amount
