"""The meaning of a sentence as key terms that survive translation: types, bits and concepts."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ascert.spec.pages.numbers import binary

# `\b` does not separate Latin letters from Chinese ones.
START, END = r"(?<![A-Za-z0-9_])", r"(?![A-Za-z0-9_])"
NAME = r"[A-Za-z_][A-Za-z0-9_]*+"
DTYPE = re.compile(
    rf"{START}(?:[a-z][a-z0-9_]{{0,30}}_t|half2?|double|bool|complex\d++|float"
    rf"(?![- ](?:to|point|comput|calcul|arith|precis|conver|number|operat))){END}"
)
BIT_FIELD = re.compile(rf"{START}([A-Z][A-Z0-9_]*+) ?\[ ?(\d{{1,4}})(?: ?: ?(\d{{1,4}}))? ?\]")
BIT_CODE = re.compile(rf"{START}(\d{{1,3}}) ?' ?([bBhHdD])([0-9a-fA-F_]{{1,64}}){END}")
ENUMERATOR = re.compile(rf"{START}(?:{NAME}::({NAME})|([A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++)){END}")
_MEMORY = re.compile(
    rf"{START}(?:(?P<UB>UB|(?i:unified buffer))|(?P<GM>GM|(?i:global memory))|L\d++[A-Z]?){END}"
    r"|(?P<UB_>统一缓冲区?)|(?P<GM_>全局内存)"
)
_NUMBER = re.compile(rf"(?<![A-Za-z0-9_.])-?\d{{1,30}}(?:\.\d{{1,30}})?{END}")
_KEYWORD = re.compile(rf"{START}(?!API|NAN|INF|MMAD|NOTE)[A-Z]{{3,}}+{END}")
_TO = re.compile(r"(?:到|至|->|→|写入|to[ -](?:the )?) ?$", re.I)
_OPERATIONS = {"ADD": r"加|\badd|\bsum", "MAX": r"最大|\bmax", "MIN": r"最小|\bmin"}

# Each match is removed from the text, so a negated form must be listed before the plain one.
_CONCEPTS = {
    "overflow": {
        "non-saturating": r"[非不]饱和|(?:non|un|not?|without)[- ]?saturat|截断|truncat|wrap",
        "saturating": r"饱和|saturat|clamp",
    },
    "switch": {
        "off": r"[不未](?:开启|使能|启用)|关闭|禁用|disabl|not enabled|\boff\b",
        "on": r"开启|使能|启用|enabl",
    },
    "reach": {
        "per-instruction": r"单条?指令|(?:single|per|each)[- ]instruction",
        "global": r"全局|global",
    },
    "result": {
        "kept": r"保持|不变|remain|unchanged|stays?\b|is kept|are kept",
        "converted": r"转换为|converted to|becomes?\b",
    },
    "bits": {
        "low-bits-kept": r"保留低|low(?:er)? bits (?:are )?(?:retained|kept)|keep\w* the low",
        "high-bits-kept": r"保留高|(?:upper|high(?:er)?) bits (?:are )?(?:retained|kept)"
        r"|keep\w* the (?:high|upper)",
    },
    "results": {
        "integer": r"(?:浮点数?(?:转换?|到)[为成]?)?(?:整数|整型)"
        r"|(?:float[\w-]*[- ]to[- ])?integer",
        "floating": r"浮点|float(?:ing)?[- ]",
    },
    "overlap": {
        "no-overlap": r"(?:不能|不可|不得|不应|不允许|禁止|不支持)[^,。]{0,12}重叠"
        r"|(?:not|never|no) (?:\w+ ){0,3}overlap|overlap[^,]{0,40}(?:not allowed|forbidden)",
        "may-overlap": r"(?:可以|允许|支持)[^,。]{0,12}重叠|(?:may|can) overlap",
    },
    "interleave": {
        "no-interleave": r"不(?:能|可|得|允许)[^,。]{0,4}交[织错]|(?:not|never) (?:be )?interleav",
        "may-interleave": r"交[织错叉]|inter(?:leav|weav|woven)|stagger",
    },
    "error": {
        "no-error": r"不会?(?:报错|告警)|\b(?:not?|never|neither|without)\b[^,]{0,30}\berror",
        "error": r"报错|\berror",
    },
    "need": {"needless": r"无需|不需要|不必|need not|no need|not (?:need|required|necessary)"},
}
_EXACT_GROUPS = ("dtype", "field")


class Terms(NamedTuple):
    """Pairs of a group and its values, such as `("dtype", "half")`."""

    groups: tuple[tuple[str, str], ...]

    def __str__(self) -> str:
        return "; ".join(values for _, values in self.groups) or "-"

    def agrees(self, other: "Terms") -> bool:
        """Types and bits must match.

        Wording varies, so a concept is compared only if both use it.
        """
        ours, theirs = dict(self.groups), dict(other.groups)
        compared = (ours.keys() & theirs.keys()).union(_EXACT_GROUPS)
        return all(ours.get(group) == theirs.get(group) for group in compared)


def bit_fields(text: str) -> list[str]:
    """Each in one spelling: `CTRL[8:6]`, or `CTRL[48]` for a single bit."""
    spans = ((name, int(high), int(low or high)) for name, high, low in BIT_FIELD.findall(text))
    return [f"{name}[{a}]" if a == b else f"{name}[{a}:{b}]" for name, a, b in spans]


def bit_span(field: str) -> tuple[int, int]:
    """The lowest and the highest bit of one of `bit_fields`."""
    bits = [int(bit) for bit in re.findall(r"\d+(?=[:\]])", field)]
    return min(bits), max(bits)


def bit_code(match: re.Match[str]) -> str:
    """A sized literal in binary; one whose digits do not fit its width stays as written."""
    width, base = int(match[1]), {"b": 2, "d": 10, "h": 16}[match[2].lower()]
    if base == 2:
        return f"{width}'b{match[3].replace('_', '')}"
    try:
        return binary(width, int(match[3], base))
    except ValueError:
        return match[0]


def enumerators(text: str) -> list[str]:
    return [scoped or bare for scoped, bare in ENUMERATOR.findall(text)]


def route(text: str) -> str:
    """The memories named, as `sources -> destinations` where the text says which is which."""
    sources: list[str] = []
    destinations: list[str] = []
    for match in _MEMORY.finditer(text):
        follows_to = _TO.search(text, max(match.start() - 10, 0), match.start())
        (destinations if follows_to else sources).append((match.lastgroup or match[0]).rstrip("_"))
    return " -> ".join(listing(names) for names in (sources, destinations) if names)


def numbers(text: str) -> list[str]:
    return [f"{float(number):.15g}" for number in _NUMBER.findall(text)]


def listing(items: Iterable[str]) -> str:
    """A set as text, with numbers in numeric order."""
    padded = {re.sub(r"\d+", lambda digits: digits[0].zfill(4), item): item for item in items}
    return ", ".join(padded[key] for key in sorted(padded))


def terms(text: str) -> Terms:
    rest = _MEMORY.sub(" ", ENUMERATOR.sub(" ", BIT_CODE.sub(" ", BIT_FIELD.sub(" ", text))))
    memories = route(text)
    groups = {
        "dtype": listing(DTYPE.findall(text)),
        "field": listing(bit_fields(text)),
        "route" if "->" in memories else "memory": memories,
        "keyword": listing(_KEYWORD.findall(rest)),
        "number": listing(numbers(rest)),
    }
    for group, concepts in _CONCEPTS.items():
        remaining, found = rest, []
        for name, pattern in concepts.items():
            remaining, count = re.subn(pattern, " ", remaining, flags=re.I)
            if count:
                found.append(name)
        groups[group] = listing(found)
    if not groups["keyword"] and not groups["overflow"]:
        spelled = (name for name, word in _OPERATIONS.items() if re.search(word, rest, re.I))
        groups["keyword"] = listing(spelled)
    return Terms(tuple((group, values) for group, values in groups.items() if values))
