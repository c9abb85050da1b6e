"""What a report says, apart from its markup. HTML and Markdown both render these blocks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ascert.spec.language import printable

MAX_TEXT = 2000
FIGURE_WIDTH = 900
NARROW_FIGURE_WIDTH = 320
CHARACTER_WIDTH = 6.8  # the width of one character of a figure's small labels


def clip(text: str, limit: int = MAX_TEXT) -> str:
    """The text made printable.

    If it is too long its middle is cut, since the end of a log matters.
    """
    text = printable(text)
    return text if len(text) <= limit else f"{text[: limit // 2]} … {text[-limit // 2 :]}"


class Cell(NamedTuple):
    """`style` is `code`, `number`, or `badge` and a status. `link` is an anchor's name."""

    text: str
    style: str = ""
    link: str = ""
    detail: str = ""  # a second, quieter line
    cases: str = ""  # a query that the cell links to in the list of cases
    rest: Sequence[str] = ()  # more lines, shown in HTML when the detail is clicked


Value = Cell | str | int


def cell(value: Value) -> Cell:
    if isinstance(value, int):
        return Cell(f"{value:,}", "number" if value else "number zero")
    if isinstance(value, str):
        return Cell(clip(value))
    rest = [] if value.cases else [clip(line, 200) for line in value.rest]
    return value._replace(text=clip(value.text), detail=clip(value.detail), rest=rest)


def code(text: str, link: str = "") -> Cell:
    return Cell(text, "code", link)


def count(number: int, cases: str) -> Cell:
    """A number that links to the cases that it counts."""
    return cell(number)._replace(cases=cases if number else "")


class Table:
    """With no headers, the first column labels the rows. `anchors` name the rows."""

    def __init__(
        self,
        rows: Iterable[Sequence[Value]],
        headers: Sequence[str] = (),
        style: str = "",
        anchors: Sequence[str] = (),
    ) -> None:
        self.rows = [[cell(value) for value in row] for row in rows]
        self.headers, self.style, self.anchors = headers, style, anchors
        first = self.rows[0] if self.rows else []
        self.numeric = [value.style.startswith("number") for value in first]


class Heading(NamedTuple):
    text: str
    badge: Cell | None = None


class Paragraph(NamedTuple):
    text: str


class Command(NamedTuple):
    """One printable line for a shell, which is never cut."""

    label: str
    text: str
    advice: str = ""  # what the reader must do before it runs


class Bullets(NamedTuple):
    items: list[str]


class Banner(NamedTuple):
    """The verdict, what qualifies it, and the labelled verdicts that it is made of."""

    label: str
    verdict: Cell
    parts: list[tuple[str, Cell]]
    caveats: list[str]


@dataclass(frozen=True)
class Figure:
    """Boxes are (x, y, width, height, style), and labels are (x, y, text, style). HTML only."""

    caption: str
    width: int
    height: int
    legend: Sequence[tuple[str, str]]
    boxes: list[tuple[float, float, float, float, str]] = field(default_factory=list)
    labels: list[tuple[float, float, str, str]] = field(default_factory=list)
    narrow: "Figure | None" = None  # drawn again for a phone, where this one would be too small


@dataclass(frozen=True)
class Group:
    style: str
    blocks: "list[Block]"
    anchor: str = ""


Block = Table | Heading | Paragraph | Command | Bullets | Banner | Figure | Group


class Section(NamedTuple):
    key: str
    title: str
    blocks: list[Block]


class Document(NamedTuple):
    title: str
    subtitle: str
    device: str
    title_page: list[Block]
    sections: list[Section]
