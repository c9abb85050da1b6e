"""Pipe, tab-separated and HTML tables as one grid, with spanned cells repeated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from ascert.spec.pages.markup import Passage, Scope, exponent, normalise, unwrap

Cell = list[Passage]
Row = list[Cell]

MAX_COLUMNS = 64
_PIPE = re.compile(r"(?<!\\)\|")
_RULER = re.compile(r"[\s|:-]+")
ROW_KEY = re.compile(r"[A-Za-z_]\w*(?: ?\[[\d: ]+\].*)?", re.ASCII)
_HTML_BREAKS = {"br", "p", "li", "ul", "ol", "pre", "div", "tr", "td", "dt", "dd", "aside"}


@dataclass
class Table:
    """`rows[0]` is the header. A spanned cell is the same object in each row that it covers."""

    rows: list[Row] = field(default_factory=list)
    caption: str = ""
    outside: Cell = field(default_factory=list)  # text in its HTML that is in no cell


def cell_text(cell: Cell) -> str:
    return " ".join(passage.text for passage in cell)


def add_pipe_row(table: Table, source: str, line: int, scope: Scope) -> None:
    if _RULER.fullmatch(source):
        return
    cells = _PIPE.split(source.strip().removeprefix("|").removesuffix("|"))
    table.rows.append([list(scope.passages(cell, line)) for cell in cells])


def add_tab_row(table: Table, source: str, line: int, scope: Scope) -> None:
    """A line of saved text: a new row, or the rest of a row whose cell held a line break."""
    cells = [list(scope.passages(cell, line)) for cell in source.rstrip().split("\t")]
    if len(table.rows) > 1:
        last = table.rows[-1]
        fits = len(last) + len(cells) - 1 <= len(table.rows[0])
        if len(cells) == 1 or (fits and cells[0] and not ROW_KEY.fullmatch(cell_text(cells[0]))):
            last[-1] += cells[0]
            last += cells[1:]
            return
    table.rows.append(cells)


def fill_continuations(table: Table) -> None:
    """Give each continuation row the leading cells of the row above."""
    for above, row in zip(table.rows[1:], table.rows[2:], strict=False):
        # Some browsers drop a spanned cell rather than leave it empty.
        if len(row) == len(table.rows[0]) - 1 and "=" in cell_text(above[0]):
            row.insert(0, [])
        for column, cell in enumerate(row[: min(len(above), MAX_COLUMNS)]):
            if cell:
                break
            row[column] = above[column]


def parse_html(source: str) -> etree._Element:
    return etree.fromstring(source.encode(), etree.HTMLParser(encoding="utf-8"))


def html_table(root: etree._Element, first_line: int, scope: Scope) -> Table:
    table = Table()
    spans: dict[int, tuple[Cell, int]] = {}
    walker = etree.iterwalk(root, events=("start", "comment"))
    for event, element in walker:
        if event == "comment":
            scope.note(element.text or "")
        elif element.tag == "tr":
            table.rows.append([])
            _add_spanned(table.rows[-1], spans)
        elif element.tag in ("td", "th") and table.rows:
            walker.skip_subtree()
            row, cell = table.rows[-1], html_cell(element, first_line, scope)
            for _ in range(min(_span(element, "colspan"), MAX_COLUMNS - len(row))):
                spans[len(row)] = cell, _span(element, "rowspan") - 1
                row.append(cell)
            _add_spanned(row, spans)
    around = html_passages(root, first_line, Scope(), ("td", "th"))
    table.outside = [item for item in around if isinstance(item, Passage)]
    return table


def _span(element: etree._Element, attribute: str) -> int:
    text = element.get(attribute, "").strip()
    return max(int(text), 1) if text.isdecimal() and len(text) < 6 else 1


def _add_spanned(row: Row, spans: dict[int, tuple[Cell, int]]) -> None:
    while (span := spans.get(len(row))) and span[1] > 0:
        spans[len(row)] = span[0], span[1] - 1
        row.append(span[0])


def html_cell(cell: etree._Element, first_line: int, scope: Scope) -> Cell:
    return [item for item in html_passages(cell, first_line, scope) if isinstance(item, Passage)]


def html_passages(
    root: etree._Element, first_line: int, scope: Scope, whole: tuple[str, ...] = ()
) -> Iterator[Passage | etree._Element]:
    """The text under an element, but for elements with a tag in `whole`, which come as they are."""
    pending: list[str] = []
    line = first_line

    def flush() -> Iterator[Passage]:
        if text := normalise(unwrap("".join(pending))):
            yield Passage(text, line, scope.tags)
        pending.clear()

    walker = etree.iterwalk(root, events=("start", "end", "comment"))
    for event, element in walker:
        if event == "comment":
            # Web frameworks leave empty comments in the middle of sentences.
            yield from flush() if re.search(r"\w", element.text or "") else ()
            scope.note(element.text or "")
        elif element.tag in _HTML_BREAKS or element.tag in whole:
            yield from flush()
        if event != "start":
            pending.append(element.tail or "" if element is not root else "")
            continue
        if not "".join(pending[-2:]).strip():
            line = first_line + (element.sourceline or 1) - 1
        text = element.text or ""
        if element.tag in whole:
            walker.skip_subtree()
            yield element
            continue
        if element.tag == "pre":
            *complete, text = "".join(_code_text(element)).split("\n")
            walker.skip_subtree()
            for code in complete:
                pending.append(code)
                yield from flush()
                line += 1
        elif element.tag == "sup":
            text = exponent(etree.tostring(element, method="text", encoding=str, with_tail=False))
            walker.skip_subtree()
        pending.append(text)
    yield from flush()


def _code_text(pre: etree._Element) -> Iterator[str]:
    for event, element in etree.iterwalk(pre, events=("start", "end", "comment")):
        if event == "start":
            yield "\n" * (element.tag in _HTML_BREAKS and element is not pre) + (element.text or "")
        elif element is not pre:
            yield element.tail or ""
