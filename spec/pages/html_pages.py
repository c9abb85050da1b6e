"""The headings, text, code and tables of a page that a browser saved, less the site around it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, cast

from lxml import etree

from ascert.spec.pages import tables
from ascert.spec.pages.markup import Passage, Scope

DOCUMENT = re.compile(
    r"(?:[\s\ufeff]|<\?xml[^>]*+>|<!--(?:(?!-->).)*+-->)*+<(?:!doctype html|html|head|body|meta)\b",
    re.I | re.S,
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = (*_HEADINGS, "table", "pre")
_NOT_CONTENT = etree.XPath(
    "//head | //script | //style | //noscript | //template | //svg | //nav | //button"
    " | //body/footer | //*[contains(@class, 'lineno') or contains(@class, 'headerlink')]"
)


class Heading(NamedTuple):
    text: str
    line: int
    level: int


Block = Heading | Passage | list[Passage] | tables.Table  # a list is the lines of some code


def blocks(source: str, scope: Scope, is_topic: Callable[[str], object]) -> Iterator[Block]:
    root = tables.parse_html(source)
    if root is None:
        return
    for element in _NOT_CONTENT(root):  # type: ignore[union-attr]
        element.clear(keep_tail=True)  # type: ignore[union-attr, call-arg]
    headings = list(root.iter(*_HEADINGS))
    topics = [h for h in headings if is_topic(_heading(h).text)]
    above = headings[: headings.index(topics[0])] if topics else []
    # The title is the last of the top-level headings before the first section. An earlier one may
    # belong to the site.
    title = min(reversed(above), key=lambda heading: heading.tag, default=None)
    content = root
    if title is not None:
        holders = set(topics[-1].iterancestors())
        content = next(parent for parent in title.iterancestors() if parent in holders)
    started = title is None
    for item in tables.html_passages(content, 1, scope, _BLOCKS):
        started |= item is title
        if not started:
            continue
        if isinstance(item, Passage):
            yield item
        elif item.tag in _HEADINGS:
            yield _heading(item)._replace(level=1) if item is title else _heading(item)
        elif item.tag == "pre" or _lays_out_code(item):
            yield tables.html_cell(item, 1, scope)
        else:
            for caption in item.findall("caption"):
                yield from _as_one(tables.html_cell(caption, 1, scope))
                item.remove(caption)
            yield tables.html_table(item, 1, scope)


def _heading(element: etree._Element) -> Heading:
    text = tables.cell_text(tables.html_cell(element, 1, Scope())).strip("#¶ ")
    return Heading(text, cast(int, element.sourceline), int(element.tag[1]))


def _as_one(cell: tables.Cell) -> list[Passage]:
    return [passage._replace(text=tables.cell_text(cell)) for passage in cell[:1]]


def _lays_out_code(table: etree._Element) -> bool:
    """Highlighters put line numbers and code side by side in a table of one row."""
    return len(table.findall(".//tr")) == 1 and table.find(".//pre") is not None
