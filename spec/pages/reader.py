"""One reader for every form of page: text in, facts with their line numbers out."""

import re
from collections.abc import Iterator
from pathlib import Path

from ascert.spec.files import read_bytes
from ascert.spec.language import UserError
from ascert.spec.pages import declarations, rows
from ascert.spec.pages.facts import Page
from ascert.spec.pages.findings import Findings, source_of
from ascert.spec.pages.layout import CAPTION, Code, Section, Topic, sections
from ascert.spec.pages.markup import Passage
from ascert.spec.pages.products import Products
from ascert.spec.pages.prose import read_prose
from ascert.spec.pages.sentences import Context
from ascert.spec.pages.tables import Table
from ascert.spec.pages.terms import NAME

MAX_PAGE_BYTES = 1 << 20
PAGE_SUFFIXES = (".md", ".markdown", ".txt")

_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_BARE_TITLE = re.compile(rf"({NAME}) ?(?:\(.*\))?")


def page_files(folder: Path) -> list[Path]:
    """The pages anywhere under a folder, but for hidden ones."""
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in PAGE_SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.is_file()
    ]
    if not found:
        raise UserError("pages.no-pages", path=folder, suffixes=", ".join(PAGE_SUFFIXES))
    return found


def read_page(path: Path, products: Products) -> Page:
    try:
        text = read_bytes(path, MAX_PAGE_BYTES).decode("utf-8-sig")
    except UnicodeError:
        raise UserError("input.encoding", path=path) from None
    if "\0" in text:
        raise UserError("input.encoding", path=path)
    return read_text(text, products)


def read_text(text: str, products: Products) -> Page:
    parts = sections(text)
    tables = [pair for section in parts for pair in _captioned_tables(section)]
    findings = Findings(products)
    for _, table in tables:
        findings.names.update(name for row in table.rows[1:] for name in rows.row_names(table, row))
    sorts = {n: rows.table_sort(table) for text, table in tables if (n := rows.table_number(text))}
    functions: list[str] = []
    for section in parts:
        if section.topic is Topic.PROTOTYPE:
            functions += _read_prototypes(section, findings)
            if any(isinstance(block, Code) for block in section.blocks) or section.subheading:
                _read_section(section, sorts, findings)
        elif section.topic is not Topic.EXAMPLES:
            _read_section(section, sorts, findings)
    prose = [block.text for part in parts for block in part.blocks if isinstance(block, Passage)]
    title = prose[0] if prose else ""
    return Page(
        title,
        _api(title, functions),
        "zh" if sum(bool(_CHINESE.search(text)) for text in prose) * 4 > len(prose) else "en",
        tuple(sorted(dict.fromkeys(findings.facts), key=lambda fact: fact.line)),
        tuple(sorted(dict.fromkeys(findings.unread), key=lambda unread: unread.line)),
    )


def title_name(title: str) -> str:
    """`Foo` of a title `Foo` or `Foo(remark)`."""
    return match[1] if (match := _BARE_TITLE.fullmatch(title)) else ""


def _api(title: str, functions: list[str]) -> str:
    words = set(re.findall(NAME, title))
    return next(iter([name for name in functions if name in words] or functions), title_name(title))


def _captioned_tables(section: Section) -> Iterator[tuple[str, Table]]:
    caption = ""
    for block in section.blocks:
        if isinstance(block, Table):
            yield caption, block
        caption = block.text if isinstance(block, Passage) and CAPTION.match(block.text) else ""


def _read_prototypes(section: Section, findings: Findings) -> Iterator[str]:
    """Saved text has no fences, so there the whole section is code."""
    fenced = [line for block in section.blocks if isinstance(block, Code) for line in block.lines]
    lines = fenced or [block for block in section.blocks if isinstance(block, Passage)]
    findings.declare(declarations.definitions(source_of(lines)), lines)
    for name, found in declarations.functions(source_of(lines)):
        findings.declare(found, lines)
        yield name


def _read_section(section: Section, sorts: dict[str, str], findings: Findings) -> None:
    captions = (caption for caption, _ in _captioned_tables(section))
    run: list[Passage] = []
    for block in (*section.blocks, Code()):
        if isinstance(block, Passage):
            if section.topic is not Topic.SUPPORT or not _support_item(block, section, findings):
                run.append(block)
            continue
        read_prose(run, Context(findings.names), section.topic, findings)
        run = []
        if isinstance(block, Code):
            findings.declare(declarations.definitions(source_of(block.lines)), block.lines)
        else:
            findings.captioned = findings.products.named_in(next(captions))
            rows.read_table(block, section, sorts, findings)
            findings.captioned = ()


def _support_item(passage: Passage, section: Section, findings: Findings) -> bool:
    text = passage.text
    name, _, mark = text.partition(":") if ":" in text else text.rpartition(" ")
    return rows.read_support(name, mark, passage, section, findings)
