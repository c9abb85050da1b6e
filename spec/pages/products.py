"""Product names, in either language and any edition, to product ids."""

import re
from collections.abc import Iterable

from ascert.spec.schema import Product

_BRAND = r"(?:Atlas|Ascend|Kirin|昇腾|麒麟)"
_MODEL = r"[A-Z]?\d{1,5}[A-Z]{0,3}\d?(?![a-z_\d])"
_WORD = r"(?i:training|inference|series|products?|accelerator|cards?|(?:ai|vector) ?core)"
_WORD_ZH = r"训练|推理|系列|产品|加速卡"
_NAME = re.compile(rf"{_BRAND}(?:[ /&]{{0,3}}(?:{_BRAND}|{_MODEL}|{_WORD}|{_WORD_ZH})){{1,16}}+")
_TRANSLATION = {"训练": "training", "推理": "inference"}
_TOKEN = re.compile(r"[a-z]?\d[a-z\d]*|训练|推理|training|inference|vector|ai(?= ?core)")
_SUPPORTED = r"√|✓|✔️?|✅|y|yes|是|支持|supported"
_UNSUPPORTED = r"x|×|✗|✘|✕|❌|n|no|否|暂?不支持|not supported|unsupported"
_MARK = re.compile(rf"(?:({_SUPPORTED})|{_UNSUPPORTED})[。.;]?", re.I)
_LAST_MARK = re.compile(rf" {_MARK.pattern}$", re.I)


def support_mark(text: str) -> bool | None:
    match = _MARK.fullmatch(text.strip())
    return bool(match[1]) if match else None


def split_mark(text: str) -> tuple[str, str]:
    """A line such as `Atlas A2: yes` or `Atlas A2 - not supported` as its name and its mark."""
    if ":" in text:
        name, _, mark = text.partition(":")
        return name, mark
    match = _LAST_MARK.search(text)
    return (text[: match.start()], match[0].strip()) if match else (text, "")


def without_names(text: str) -> str:
    return _NAME.sub(" ", text)


def _key(name: str) -> tuple[str, ...]:
    """The words that tell products apart: model numbers, or else the line of products."""
    words = [_TRANSLATION.get(word, word) for word in _TOKEN.findall(name.lower())]
    models = [word for word in words if any(map(str.isdigit, word))]
    return tuple(sorted(set(models or words)))


class Products:
    """Known products by their names and comment tags. An unknown one goes by its model numbers."""

    def __init__(self, known: Iterable[Product]) -> None:
        self._by_key: dict[tuple[str, ...], str] = {}
        self._by_tag: dict[str, list[str]] = {}
        for product in known:
            for name in (product.en, product.zh, *product.aliases):
                self._by_key.setdefault(_key(name) or (name.lower(),), product.id)
            for tag in product.tags:
                self._by_tag.setdefault(tag.lower(), []).append(product.id)

    def identify(self, name: str) -> str:
        key = _key(name)
        return self._by_key.get(key or (name.lower(),)) or "-".join(key) or name

    def named_in(self, text: str) -> tuple[str, ...]:
        return tuple(sorted({id_ for name in _NAME.findall(text) for id_ in self._split(name)}))

    def tagged(self, tags: Iterable[str]) -> tuple[str, ...]:
        found = (self._by_tag.get(tag.lower(), [tag.lower()]) for tag in tags)
        return tuple(sorted({id_ for ids in found for id_ in ids}))

    def _split(self, name: str) -> list[str]:
        """`Atlas A2 .../Atlas A3 ...` in running text names two products."""
        if _key(name) in self._by_key:
            return [self.identify(name)]
        parts = re.split(rf"[/&] ?(?={_BRAND})", name)
        return [self.identify(part) for part in parts if _key(part)]
