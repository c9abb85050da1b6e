"""Range and alignment statements in one sentence of Chinese or English."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ascert.spec.pages.facts import Kind, Value
from ascert.spec.pages.numbers import Quantity, Range, bracketed_range, make_range, quantity
from ascert.spec.pages.terms import END, NAME, START


class Limit(NamedTuple):
    kind: Kind
    value: Value
    start: int
    end: int


_POWER = r"(?:\^(?:\d++|\{[\d -]++\}|\([\d -]++\)))?"
_ATOM = rf"(?:0[xX][\da-fA-F]++|\d{{1,3}}(?:,\d{{3}})++(?!\d)|\d++(?:\.\d++)?{_POWER})"
_NUMBER = rf"(?<![A-Za-z0-9_.^])-?{_ATOM}(?: ?[-+*×] ?{_ATOM}){{0,4}}+"
_SIMPLE = rf"(?<![A-Za-z0-9_.^])-?{_ATOM}"
_FACTOR = rf"(?:sizeof ?\([\w ]++\)|\d++{_POWER}|[A-Za-z_][\w.]*+)"
_FORMULA = rf"{START}\(?{_FACTOR}(?: ?[*/] ?{_FACTOR}){{0,4}}\)?"
_UNIT = (
    r"(?: ?-? ?(?P<unit>[Bb]ytes?|[KMG]B?|B|个?字节|个?元素|elements?|bits?|比特|位)(?![A-Za-z]))?"
)
_MEMBER = rf"{NAME}(?:\.{NAME})*+"
_UNITS = {"元素": "elements", "element": "elements", "bit": "bits", "比特": "bits", "位": "bits"}
_SCALES = {"K": 1 << 10, "M": 1 << 20, "G": 1 << 30}

_BRACKETS = re.compile(
    r"[\[(](?:[^\[\](),]|\([^\[\](),]{0,40}+\)){1,80}+(?:,\d{3}(?=,))*+,"
    r"(?:[^\[\]()]|\((?:[^\[\]()]|\(\)){0,80}+\)){1,80}+[\])]"
)
_RANGE_CUE = re.compile(
    r"范围|∈|取值|区间|值域|介于|range|within|interval|between|values?\b|\bin $", re.I
)
_LOOP_INDEX = re.compile(rf"=.*{START}[ijk] ?∈ ?$")
_RANGE_AFTER = re.compile(r" ?的?(?:取值)?(?:范围|区间|之间|之?内)")
_SHAPE_CUE = re.compile(r"到$|(?:shape|形状|维度|大小为|size of|例如|比如|such as)[^,;∈]{0,12}$", re.I)
_SPAN = re.compile(
    rf"(?:范围|取值|∈|介于|range[sd]?|values?|between)(?:[ :为是在从\[]|is|are|from|of){{0,6}}+"
    rf"(?P<low>{_SIMPLE}) ?(?:~|-|到|至|to|and|\.\.) ?"
    rf"(?P<high>{_NUMBER}|{_MEMBER}(?: ?- ?\d++)?)\]?"
)
_CHAIN = re.compile(
    rf"(?P<low>{_NUMBER}) ?(?P<left><=|≤|<) ?{_MEMBER} ?(?P<right><=|≤|<) ?"
    rf"(?P<high>{_NUMBER}|{_MEMBER})"
)
# One letter, as in `x < 0`, heads a row of results more often than it states a limit.
_INEQUALITY = re.compile(
    rf"•? ?[A-Za-z_][A-Za-z0-9_.* ]++(?<!^. )(?P<sign>[<>]=?|[≤≥]) ?(?P<n>{_NUMBER})[。;.]?"
)
_MUST = r"(?:必须|需要?|须|应该?|应当|要求?|且|但|取值|满足:?)(?:满足|保证)?"
_NOT = r"不(?:能|得|可以?|应该?|允许|要)?"
_BE = r"(?:must|should|needs? to|has to) be "
_NEVER = r"(?:must not|cannot|can't|should not|may not|does not|not) (?:be )?"
_BOUND = re.compile(
    rf"(?:(?P<most>{_NOT}(?:超过|超出|大于|高于)|(?:{_MUST})?小于或?等于|最[大多](?:取?值|长度)?(?:为|是|[只能]?支持(?:定义|配置)?|可?以?取|设置)|最多(?=\d++[KMG]?B)|支持最大(?:长度)?|上限[为是]"
    rf"|{_NEVER}(?:exceed|greater than|larger than|more than)|at most|maximum(?: value)? is"
    rf"|{_BE}less than or equal to)"
    rf"|(?P<least>{_NOT}(?:小于|低于|少于)|(?:{_MUST})?大于或?等于|最小取?值?[为是]|下限[为是]"
    rf"|{_NEVER}(?:less|smaller) than|at least|minimum(?: value)? is"
    rf"|{_BE}greater than or equal to)"
    rf"|(?P<exactly>[只仅](?:能|支持)(?:[^,;]{{0,16}}(?:设置|配置|取值?))?为|(?:can only be|must be) set to)"
    rf"|(?P<below>{_MUST}小于|{_NOT}大于或?等于|{_BE}(?:less|smaller) than)"
    rf"|(?P<above>{_MUST}大于|{_NOT}小于或?等于|{_BE}(?:greater|larger) than))"
    rf" ?(?P<n>{_NUMBER}){_UNIT}(?![A-Za-z0-9_]| ?[*/倍])"
)
_MULTIPLES = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"(?P<n>{_SIMPLE}){_UNIT}\)? ?(?:地址|的|边界)?对齐",
        rf"(?P<n>{_FORMULA}){_UNIT} ?的?(?:正?整数倍|整?倍数)",
        rf"% ?(?P<n>{_SIMPLE}){_UNIT} ?== ?0",
        rf"(?P<n>{_SIMPLE}){_UNIT}的(?P<even>偶)数倍",
        rf"(?:以|按照?) ?(?P<n>{_FORMULA}){_UNIT} ?对齐",
        rf"(?P<even>(?<=[为是])偶数|(?<=be )even\b)(?!倍)(?P<n>){_UNIT}",
        rf"被 ?(?P<n>{_FORMULA}){_UNIT} ?整除",
        rf"(?P<n>{_SIMPLE}){_UNIT}[ -]align(?:ed|ment)",
        rf"aligned (?:to|with|on|by|at) (?:an? )?(?P<n>{_SIMPLE}){_UNIT}",
        rf"(?:multiples? of|divisible by) (?P<n>{_FORMULA}){_UNIT}",
    )
]
_HAS_MULTIPLE = re.compile(r"对齐|倍|整除|偶数|even|%|align|multiple|divisible")
_DEMAND = re.compile(
    r"需|须|要求?|应|保证|确保|[只仅]能|[只仅]支持|must|should|need|requir|ha(?:s|ve) to|ensure", re.I
)
# Padding, rounding and cases ("when it is not aligned") speak of alignment and demand none.
_NO_DEMAND = re.compile(
    r"(?:非|不是|不为|不满足|不足|未|不|[未不]按照?|已经?|是否(?:满足|为|是)?|non-|not (?:be )?(?:an? )?) ?$"
    r"|建议|推荐|recommend|无需|不需要|不要求|对齐到|pad到|使其|以满足|即可"
    r"|(?:补齐|填充|补[0零]|向[上下]|取整)(?!.*(?:必须|需要?[是为满]))"
    r"|\bpad(?:s|ded|ding)?\b|round(?:s|ed)? (?:up|down)|no need|need not|not (?:need|required)",
)
_CASE_AFTER = re.compile(r" ?的?(?:时|场景|情况|前|后)| scenario")
_IF = re.compile(r" ?(?:当(?!前)|若|如果|假设|(?:when|if|whether)\b)", re.I)
_CLAUSE_END = re.compile(r"$|[,。;.)]|且|并且| and\b")
_TERSE = re.compile(rf"(?:^|[,:(]|且|地址|长度|为|是|按照?|{NAME}|\b(?:is|and|an?)) ?$")
_CLAUSE = re.compile(rf"[,;:]|{START}otherwise{END}")


def limits(sentence: str, expect_range: bool = False) -> list[Limit]:
    """`expect_range`: the text stands where a bare pair of numbers is a range."""
    found: list[Limit] = []
    for limit in (*_ranges(sentence, expect_range), *_bounds(sentence), *_multiples(sentence)):
        if not any(limit.start < other.end and other.start < limit.end for other in found):
            found.append(limit)
    return sorted(found, key=lambda limit: limit.start)


def clause_before(sentence: str, position: int) -> str:
    return _CLAUSE.split(sentence[max(position - 120, 0) : position])[-1]


def _ranges(sentence: str, expect_range: bool) -> Iterator[Limit]:
    for match in _BRACKETS.finditer(sentence):
        before = sentence[max(match.start() - 160, 0) : match.start()]
        value = bracketed_range(match[0])
        if value is None or _SHAPE_CUE.search(before) or _LOOP_INDEX.search(before):
            continue
        numeric = [not isinstance(end, str) for end in value[:2]]
        cues = [cue.end() for cue in _RANGE_CUE.finditer(before)]
        adjacent = bool(cues) and len(before) - cues[-1] <= 4
        adjacent = adjacent or bool(_RANGE_AFTER.match(sentence, match.end()))
        if not adjacent and re.search(r"[A-Za-z0-9_\]]$", before):
            continue  # an index or a call
        alone = before.rstrip().endswith(",") and match[0][0] == "["
        alone = alone and not sentence[match.end() :].strip("。.;")
        cued = all(numeric) and bool(cues or expect_range or (alone and _ascending(value)))
        if cued or (adjacent and any(numeric)) or "∈" in before[-2:]:
            yield Limit(Kind.RANGE, value, *match.span())
    for match in _SPAN.finditer(sentence):
        span = make_range(quantity(match["low"]), quantity(match["high"]))
        yield Limit(Kind.RANGE, span, match.start("low"), match.end())
    for match in _CHAIN.finditer(sentence) if "<" in sentence or "≤" in sentence else ():
        if not _IF.match(clause_before(sentence, match.start())):
            ends = quantity(match["low"]), quantity(match["high"])
            chain = make_range(*ends, match["left"] == "<", match["right"] == "<")
            yield Limit(Kind.RANGE, chain, *match.span())
    if match := _INEQUALITY.fullmatch(sentence):
        end, is_open = quantity(match["n"]), match["sign"] in "<>"
        upper = match["sign"][0] in "<≤"
        bound = make_range(None, end, False, is_open) if upper else make_range(end, None, is_open)
        yield Limit(Kind.RANGE, bound, match.start("sign"), match.end("n"))


def _ascending(value: Range) -> bool:
    return isinstance(value.low, int) and isinstance(value.high, int) and value.low < value.high


def _bounds(sentence: str) -> Iterator[Limit]:
    for match in _BOUND.finditer(sentence):
        if _is_case(sentence, match):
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
    if not _HAS_MULTIPLE.search(sentence):
        return
    for match in (match for pattern in _MULTIPLES for match in pattern.finditer(sentence)):
        before = clause_before(sentence, match.start())
        if _NO_DEMAND.search(before) or _is_case(sentence, match):
            continue
        amount = _amount(match, bytes_as="")
        terse = _TERSE.search(before) and _CLAUSE_END.match(sentence, match.end())
        # "x is a multiple of n" describes x as often as it limits it, unless n holds a number.
        if amount is not None and (_DEMAND.search(before) or (terse and match["n"][:1].isdigit())):
            yield Limit(Kind.MULTIPLE, amount, *match.span())


def _is_case(sentence: str, match: re.Match[str]) -> bool:
    """Whether the words are a condition, not a demand."""
    before = clause_before(sentence, match.start())
    opens_case = _IF.match(before) and not re.search(r"时|则|的话|then", before)
    opens_case = opens_case or re.search(r"当(?!前)[^时]*$|\($", before)
    demanded = _DEMAND.search(before + match[0])
    return bool(_CASE_AFTER.match(sentence, match.end()) or (opens_case and not demanded))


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
    if unit in _UNITS:
        return f"{amount} {_UNITS[unit]}"
    if not isinstance(amount, str):
        amount *= _SCALES.get(unit[0], 1)
    return f"{amount}{bytes_as}" if bytes_as and unit not in _SCALES else amount
