"""A document as GitHub-flavoured Markdown, with tables that also line up as plain text."""

import re
from collections.abc import Iterable, Iterator

from tabulate import tabulate

from ascert.reports import document as doc

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;", "@": "&#64;", "\n": "<br>", "\t": " "}
# An underscore within a word, and brackets that begin no link, are harmless and stay readable.
_MARKUP = re.compile(
    r"[<>&@\n\t\\`*|~$#]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[:]|:(?=//)|(?<=www)\."
)
_PLAIN_CODE = re.compile(r"[\w.,:/=+*-][\w .,:/=+*-]*")


def escape(text: str) -> str:
    return _MARKUP.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), text)


def to_markdown(document: doc.Document) -> str:
    parts = [f"# {document.title}", document.subtitle, *_blocks(document.title_page, "##")]
    for section in document.sections:
        parts += [f"## {section.title}", *_blocks(section.blocks, "###")]
    return "\n\n".join(filter(None, parts)) + "\n"


def _blocks(blocks: Iterable[doc.Block], level: str) -> Iterator[str]:
    for block in blocks:
        match block:
            case doc.Heading(text, badge):
                yield f"{level} {escape(text)}" + (f" ({badge.text})" if badge else "")
            case doc.Paragraph(text):
                yield escape(text)
            case doc.Command(
                _, text, advice
            ):  # a line that begins with a word cannot close the fence
                yield f"```sh\n{text}\n```"
                yield escape(advice)
            case doc.Bullets(items):
                yield "\n".join(f"- {escape(item)}" for item in items)
            case doc.Banner(label, verdict, parts, caveats):
                yield f"{level} {label}"
                yield f"**{verdict.text}**"
                yield verdict.detail
                yield from _blocks([doc.Bullets(caveats)], level)
                if parts:
                    names, badges = zip(*parts, strict=True)
                    yield _table(doc.Table([badges], names))
            case doc.Group():
                yield from _blocks(block.blocks, level)
            case doc.Table() if block.rows:
                yield _table(block)


def _table(table: doc.Table) -> str:
    rows = [[_cell(cell) for cell in row] for row in table.rows]
    align = ["right" if is_number else "left" for is_number in table.numeric]
    headers = table.headers or [" "] * len(align)
    return tabulate(rows, headers, "pipe", disable_numparse=True, colalign=align)


def _cell(cell: doc.Cell) -> str:
    text = escape(cell.text)
    if cell.style == "code":
        lines = cell.text.split("\n")
        if all(map(_PLAIN_CODE.fullmatch, lines)):
            text = "<br>".join(f"`{line}`" for line in lines)
    return f"{text}<br>{escape(cell.detail)}" if cell.detail else text
