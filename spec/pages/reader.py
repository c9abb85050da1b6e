"""One reader for every form of page: text in, facts with their line numbers out."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from ascert.spec.files import read_utf8
from ascert.spec.language import Language, Note, UserError
from ascert.spec.pages import declarations, rows
from ascert.spec.pages.clauses import clauses
from ascert.spec.pages.collector import Collector, source_of
from ascert.spec.pages.facts import Kind, Page
from ascert.spec.pages.markup import Passage
from ascert.spec.pages.products import Products
from ascert.spec.pages.prose import read_prose
from ascert.spec.pages.sections import Code, Section, Topic, sections
from ascert.spec.pages.sentences import Context
from ascert.spec.pages.tables import Table
from ascert.spec.pages.terms import NAME

MAX_PAGE_BYTES = 1 << 20
MAX_TABLE_CHARACTERS = 2 << 20  # with spanned cells repeated
MAX_PRODUCTS = 64
PAGE_SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm")

_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_BARE_TITLE = re.compile(rf"({NAME}) ?(?:\(.*\))?")


def read_folder(folder: Path, products: Products) -> tuple[dict[Path, Page], list[Note]]:
    """The pages anywhere under a folder by their path inside it, and why others were unreadable."""
    pages, problems = {}, []
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder)
        hidden = any(part.startswith(".") for part in inside.parts)
        if path.suffix.lower() in PAGE_SUFFIXES and not hidden and path.is_file():
            try:
                pages[inside] = read_page(path, products)
            except UserError as error:
                problems.append(error.note)
    if not pages and not problems:
        raise UserError("pages.no-pages", path=folder, suffixes=", ".join(PAGE_SUFFIXES))
    return pages, problems


def read_page(path: Path, products: Products) -> Page:
    try:
        text = read_utf8(path, MAX_PAGE_BYTES).decode()
    except UnicodeError:
        raise UserError("input.encoding", path=path) from None
    if "\0" in text:
        raise UserError("input.encoding", path=path)
    try:
        return read_text(text, products)
    except UserError as error:
        raise UserError("input.in", error.note, where=path) from None


def read_text(text: str, products: Products) -> Page:
    parts = sections(text)
    tables = [block for part in parts for block in part.blocks if isinstance(block, Table)]
    cells = (cell for table in tables for row in table.rows for cell in row)
    sizes = accumulate(1 + len(passage.text) for cell in cells for passage in cell)
    if any(size > MAX_TABLE_CHARACTERS for size in sizes):
        raise UserError("pages.tables-too-large", limit=MAX_TABLE_CHARACTERS)
    collector = Collector(products)
    for table in tables:
        collector.names.update(*(rows.row_names(table, row) for row in table.rows[1:]))
        if number := rows.TABLE_NUMBER.match(table.caption):
            collector.table_kinds[number[1]] = rows.table_kind(table)
    functions: list[str] = []
    for section in parts:
        if section.topic is Topic.PROTOTYPE:
            functions += _read_prototypes(section, collector)
            if any(isinstance(block, Code) for block in section.blocks) or section.subheading:
                _read_section(section, collector)
        elif section.topic is not Topic.EXAMPLES:
            _read_section(section, collector)
    if len({fact.subject for fact in collector.facts if fact.kind is Kind.SUPPORT}) > MAX_PRODUCTS:
        raise UserError("pages.too-many-products", limit=MAX_PRODUCTS)
    prose = [block.text for part in parts for block in part.blocks if isinstance(block, Passage)]
    title = prose[0] if prose else ""
    facts = sorted(dict.fromkeys(collector.facts), key=lambda fact: fact.line)
    unread = sorted(dict.fromkeys(collector.unread), key=lambda item: item.line)
    said = clauses(parts, facts, products)
    chinese = sum(bool(_CHINESE.search(clause.where.text)) for clause in said)
    lang: Language = "zh" if chinese > len(said) / 8 else "en"
    return Page(title, _api(title, functions), lang, tuple(facts), tuple(unread), tuple(said))


def title_name(title: str) -> str:
    """`Foo` of a title `Foo` or `Foo(remark)`."""
    return match[1] if (match := _BARE_TITLE.fullmatch(title)) else ""


def _api(title: str, functions: list[str]) -> str:
    words = set(re.findall(NAME, title))
    return next(iter([name for name in functions if name in words] or functions), title_name(title))


def _read_prototypes(section: Section, collector: Collector) -> Iterator[str]:
    """Saved text has no fences, so there the whole section is code."""
    fenced = [line for block in section.blocks if isinstance(block, Code) for line in block.lines]
    lines = fenced or [block for block in section.blocks if isinstance(block, Passage)]
    collector.add_declared(declarations.definitions(source_of(lines)), lines)
    for name, found in declarations.functions(source_of(lines)):
        collector.add_declared(found, lines)
        yield name


def _read_section(section: Section, collector: Collector) -> None:
    lists_products = section.topic is Topic.SUPPORT
    run: list[Passage] = []
    for block in (*section.blocks, Code()):  # the empty block ends the last run of passages
        if isinstance(block, Passage):
            if not (lists_products and rows.read_support(block, section, collector)):
                run.append(block)
            continue
        in_doubt = bool(section.heading)  # it may name a mode or an overload
        read_prose(run, Context(collector.names, in_doubt=in_doubt), section.topic, collector)
        run = []
        if isinstance(block, Code):
            collector.add_declared(declarations.definitions(source_of(block.lines)), block.lines)
        else:
            rows.read_table(block, section, collector)
