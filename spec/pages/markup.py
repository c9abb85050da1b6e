"""Strips Markdown, HTML and TeX markup from a line, and turns full-width punctuation into ASCII."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple


class Passage(NamedTuple):
    """Plain text up to a line break, with the product comments in force around it."""

    text: str
    line: int
    tags: tuple[str, ...] = ()


_COMMENT = re.compile(r"<!--((?:(?!<!--|-->).)*+)-->")
_PRODUCT_COMMENT = re.compile(r"""\s*npu\s*=\s*["']([^"']*)""")
_BREAK = re.compile(r"</?(?:br|p|li|ul|ol|pre|div)(?:\s[^<>]*+)?/?>", re.I)
# Only real tag names, so that `LocalTensor<T>` and `a<b` stay text.
_TAG = re.compile(
    r"</?(?:a|b|i|u|em|strong|span|term|code|su[bp]|img|font|details|summary|cann-filter)"
    r"(?:\s++[\w-]++=[^<>]*+)?/?>"
)
_SUPERSCRIPT = re.compile(r"<sup\b[^<>]*+>((?:[^<]|</?span[^<>]*+>|</?a[^<>]*+>){0,99}+)</sup>")
_RAISED_DIGITS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_LINK = re.compile(
    r"!?(?<!\\)\[((?:[^\[\]\\]|\\.){0,200}+)\]\((?:[^()]|\([^()]{0,99}+\)){0,400}+\)"
)
_LINK_TARGET = re.compile(r"#|/|\.(?:md|html?|png)")
_EMPHASIS = re.compile(r"(?<![\d\\])\*\*|\*\*(?!\d)|`|(?<!\\)\$")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_TEX = {"times": "*", "cdot": "*", "in": "∈", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥"}
_TEX_COMMAND = re.compile(rf"\\({'|'.join(_TEX)}|left|right)(?![a-z])|\\[,;]")
_LOOKALIKES = {"−": "-", "–": "-", "‑": "-", "’": "'", "‘": "'", "′": "'", "【": "[", "】": "]"}
_LOOKALIKES |= {"〜": "~", "⩽": "≤", "⩾": "≥", "●": "•", "▪": "•", "◦": "•"}
_LOOKALIKES |= dict.fromkeys("\u200b\u200c\u200d\ufeff\u00ad", "")
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
_WRAP_IN_CHINESE = re.compile(r"(?<=[\u3001-\uffef])[\r\n]\s*+|[\r\n]\s*+(?=[\u3001-\uffef])")
_BESIDE_CHINESE = re.compile(r"(?<=[\u4e00-\u9fff])[,;:]|[,;:](?=[\u4e00-\u9fff])")


def passage_finder(passages: list[Passage]) -> Callable[[int], Passage]:
    """Gives the passage at an offset into their texts, joined by single characters."""
    ends = list(accumulate(len(passage.text) + 1 for passage in passages))
    return lambda offset: passages[bisect_right(ends, offset)]


def normalise(text: str) -> str:
    """One spelling for each character, and single spaces."""
    text = _RAISED_DIGITS.sub(r"^\g<0>", text).replace("^^", "^")
    text = _LOOKALIKE.sub(lambda match: _LOOKALIKES[match[0]], text)
    return " ".join(unicodedata.normalize("NFKC", text).split())


def unwrap(text: str) -> str:
    """Wrapped lines as one. Chinese is wrapped anywhere, and not at a space."""
    return _WRAP_IN_CHINESE.sub("", text).replace("\n", " ")


def as_printed(text: str) -> str:
    """Normalised text with Chinese punctuation back beside Chinese characters, for quoting."""
    return _BESIDE_CHINESE.sub(lambda match: chr(ord(match[0]) + 0xFEE0), text)


def exponent(text: str) -> str:
    text = text.strip("^ ")
    return text and (f"^{text}" if text.isalnum() else f"^({text})")


def plain(text: str) -> str:
    """The text that a reader of the rendered line sees, with powers written `2^21`."""
    if "<" in text:
        text = _TAG.sub("", _SUPERSCRIPT.sub(lambda match: exponent(_TAG.sub("", match[1])), text))
    if "](" in text:
        text = _LINK.sub(_link_text, text)
    text = _EMPHASIS.sub("", text)
    if "\\" in text:
        text = _ESCAPE.sub(r"\1", _TEX_COMMAND.sub(lambda match: _TEX.get(match[1], ""), text))
    return normalise(html.unescape(text))


def _link_text(match: re.Match[str]) -> str:
    if not _LINK_TARGET.search(match[0], len(match[1]) + 2):
        return match[0]  # a range with a remark: `[0, 255](inclusive)`
    return "" if match[0].startswith("!") else match[1]


class Scope:
    """The `<!-- npu="..." -->` comments that are open at a point of the page."""

    def __init__(self) -> None:
        self._open: list[tuple[str, ...]] = []

    @property
    def tags(self) -> tuple[str, ...]:
        return self._open[-1] if self._open else ()

    def note(self, comment: str) -> None:
        if match := _PRODUCT_COMMENT.match(comment):
            self._open.append(tuple(tag.strip() for tag in match[1].split(",")))
        elif comment.split()[:1] == ["end"] and self._open:
            self._open.pop()

    def passages(self, source: str, line: int) -> Iterator[Passage]:
        """A source line's passages; its comments open and close scopes on the way."""
        for index, part in enumerate(_COMMENT.split(source)):
            if index % 2:
                self.note(part)
                continue
            for piece in _BREAK.split(part):
                if text := plain(piece):
                    yield Passage(text, line, self.tags)
