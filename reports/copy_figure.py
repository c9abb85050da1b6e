"""A copy drawn as two strips of memory, source above destination, with the wrong bytes marked."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import prod

from ascert.conformance.results import Blocks, CopyLayout
from ascert.reports.document import CHARACTER_WIDTH, FIGURE_WIDTH, NARROW_FIGURE_WIDTH, Figure
from ascert.reports.view import ReportView
from ascert.spec.language import Note

_STRIP = 30
# The most blocks that are all drawn, for each width of figure. Of a longer copy, only the ends and
# the blocks around the first wrong byte are drawn.
_ALL_BLOCKS = {FIGURE_WIDTH: 12, NARROW_FIGURE_WIDTH: 4}
_LONGEST_GAP = 2  # in block lengths; a longer one is drawn cut short
_AXES = ("outer", "inner", "block")

Span = tuple[int, int]


def copy_figure(view: ReportView, layout: CopyLayout, at: Note | None) -> Figure:
    """`at` may name the iteration and block of the first wrong byte."""
    wide, narrow = (_figure(view, layout, at, width) for width in _ALL_BLOCKS)
    return replace(wide, narrow=narrow)


def _figure(view: ReportView, layout: CopyLayout, at: Note | None, width: int) -> Figure:
    focus = [index for axis in _AXES if at and isinstance(index := at.values.get(axis), int)]
    sides = {"source": layout.source, "destination": layout.destination}
    strips = {name: (side, _chosen(side, focus, width)) for name, side in sides.items() if side}
    is_partial = any(len(chosen) < _count(side) for side, chosen in strips.values())
    caption = view.phrase("figure-copy")
    if any("+" in name for strip in strips.values() for name in _named_starts(*strip).values()):
        caption += view.phrase("figure-copy-shared")
    if is_partial:
        caption += view.phrase("figure-copy-partial")
    has_fill = layout.data_length < layout.destination.length
    styles = ["data", "fill", "wrong"] if has_fill else ["data", "wrong"]
    legend = [(style, view.phrase(f"legend-{style}")) for style in styles]
    figure = Figure(caption, width, 84 * len(strips), legend)
    for row, (name, (side, chosen)) in enumerate(strips.items()):
        top = 22 + 84 * row
        title = view.phrase(f"figure-{name}", memory=side.memory[:8], length=side.length)
        figure.labels.append((0, top - 8, title, "small start"))
        starts = _named_starts(side, chosen)
        if name == "source":
            _draw(figure, top, starts, side.length, (0, side.length), [])
            continue
        wrong = [(addr, addr + size) for addr, size in layout.wrong[:64]]
        if is_partial:  # in a block that is not drawn, they would look like stray writes
            wrong[1:] = [
                (max(low, start), min(high, start + side.length))
                for low, high in wrong[1:]
                for start in starts
                if low < start + side.length and start < high
            ]
        data = (layout.left, layout.left + layout.data_length)
        _draw(figure, top, starts, side.length, data, wrong)
    return figure


def _count(side: Blocks) -> int:
    return prod(max(count, 0) for count, _ in side.dims)


def _chosen(side: Blocks, focus: list[int], width: int) -> Sequence[int]:
    """The blocks to draw, numbered in the order of copying."""
    total, middle = _count(side), 0
    for index, (count, _) in zip(focus, side.dims, strict=False):
        middle = middle * count + min(index, count - 1)
    if total <= _ALL_BLOCKS[width]:
        return range(total)
    near = {0, 1, middle, total - 1}
    if width == FIGURE_WIDTH:
        near |= {2, 3, 4, middle - 1, middle + 1, total - 2}
    return sorted(number for number in near if 0 <= number < total)


def _named_starts(side: Blocks, numbers: Sequence[int]) -> dict[int, str]:
    """A label of indices for each block's address.

    If blocks share an address, the label is the first one's, followed by `+`.
    """
    is_looped = any(count > 1 for count, _ in side.dims[:-1])
    starts: dict[int, str] = {}
    for number in numbers:
        start, indices = side.addr, list[str]()
        for count, stride in reversed(side.dims):
            number, index = divmod(number, count)
            start += index * stride
            indices.insert(0, str(index))
        name = ".".join(indices if is_looped else indices[-1:])
        starts[start] = starts[start].rstrip("+") + "+" if start in starts else name
    return starts


def _draw(
    figure: Figure, top: int, starts: dict[int, str], length: int, data: Span, wrong: list[Span]
) -> None:
    blocks = [(start, start + length) for start in starts]
    inner = [(start + data[0], start + data[1]) for start in starts]
    edges = sorted({edge for span in (*blocks, *inner, *wrong) for edge in span})
    longest = max(length, 1) * _LONGEST_GAP
    sizes = [min(high - low, longest) for low, high in pairwise(edges)]
    scale = (figure.width - 4) / max(sum(sizes), 1)
    x = {edge: 1 + scale * at for edge, at in zip(edges, accumulate([0, *sizes]), strict=False)}

    def box(span: Span, style: str, y: float = top, height: float = _STRIP) -> None:
        width = max(x[span[1]] - x[span[0]], 3 if style == "wrong" else 0)
        figure.boxes.append((round(x[span[0]], 1), y, round(width, 1), height, style))

    figure.boxes.append((1, top, figure.width - 4, _STRIP, "blank"))
    for spans, style in ((blocks, "fill"), (inner, "data")):
        for span in spans:
            box(span, style)
    for span in wrong:
        box(span, "wrong", top + _STRIP - 10, 10)
    for low, high in pairwise(edges):
        if high - low > longest:
            figure.labels.append((round((x[low] + x[high]) / 2), top + 16, "⋯", ""))
    first_wrong = [low for low, _ in wrong[:1]]  # its block and address are labelled first
    holding = [start for start in starts for low in first_wrong if start <= low < start + length]
    named = dict.fromkeys([*holding, *sorted(starts)])
    _label_apart(figure, top + 14, [(x[start], starts[start]) for start in named], may_turn=False)
    marks = dict.fromkeys([*first_wrong, *named])
    addresses = [(x[mark], str(mark) if mark < 1 << 20 else hex(mark)) for mark in marks]
    for at in _label_apart(figure, top + _STRIP + 16, addresses, may_turn=True):
        figure.boxes.append((at, top + _STRIP, 1, 16, "line"))


def _label_apart(
    figure: Figure, y: float, texts: list[tuple[float, str]], may_turn: bool
) -> list[float]:
    """Writes each text to the right of its position if there is room, and returns those positions.

    With `may_turn`, a text at the figure's edge is written to the left instead.
    """
    indent, placed = 3, []
    taken: list[tuple[float, float]] = []
    for x, text in texts:
        size = len(text) * CHARACTER_WIDTH + 2 * indent
        start = x - size if may_turn and x + size > figure.width else x
        is_free = all(start + size <= low or high <= start for low, high in taken)
        if is_free and 0 <= start <= figure.width - size:
            figure.labels.append((round(start + indent, 1), y, text, "small start"))
            placed.append(round(x, 1))
            taken.append((start, start + size))
    return placed
