"""Reads a table row by row: product support, parameters, bit fields and their combinations."""

import re
from collections.abc import Sequence

from ascert.spec.pages import declarations, registers, terms
from ascert.spec.pages.collector import Collector
from ascert.spec.pages.facts import Kind, Value
from ascert.spec.pages.markup import Passage
from ascert.spec.pages.products import split_mark, support_mark
from ascert.spec.pages.prose import read_prose
from ascert.spec.pages.sections import HEADER_NAME, Section, Topic
from ascert.spec.pages.sentences import Context
from ascert.spec.pages.tables import Row, Table, cell_text

_NAME = r"[A-Za-z_][\w.]*+(?:\[\w*+\])?"
_NAMES = re.compile(rf"{_NAME}(?: ?[/、, ] ?{_NAME}){{0,15}}", re.ASCII)
_REMARK = re.compile(r"\([^()]*+\)")
_COLUMNS = {
    Kind.DIRECTION: re.compile(r"输入 ?/ ?输出|input ?/ ?output|in ?/ ?out|i/o|direction", re.I),
    Kind.DEFAULT: re.compile(r"(?:默认|复位|缺省)值?|(?:default|reset)(?: value)?", re.I),
    Kind.TYPE: re.compile(r"(?:数据|参数)?类型|(?:data )?type", re.I),
    Kind.RANGE: re.compile(r".{0,20}(?:范围|range)", re.I),
}
_DIRECTIONS = dict.fromkeys(("输入", "input", "in"), "in")
_DIRECTIONS |= dict.fromkeys(("输出", "output", "out"), "out")
_DESCRIPTION = re.compile(r"(?:参数|功能)?(?:描述|说明|含义)|description|meaning", re.I)
TABLE_NUMBER = re.compile(r"(?:表|\bTable) ?(\d{1,4})", re.I)


def row_names(table: Table, row: Row) -> tuple[str, ...]:
    """The parameters that a row describes; none if the table is not one of parameters."""
    if not row or not table.rows[0] or not HEADER_NAME.fullmatch(cell_text(table.rows[0][0])):
        return ()
    text = _REMARK.sub("", cell_text(row[0])).strip()
    if not _NAMES.fullmatch(text):
        return ()
    return tuple(re.split(r"[/、, ]+", re.sub(r"\[\w*\]", "", text)))


def table_kind(table: Table) -> str:
    """What the table's rows describe, for checking that a reference points to the right table."""
    row: Row = next((row for row in table.rows[1:] if row), [[]])
    if registers.is_field_row(row):
        return "fields"
    if registers.is_combination_row(row):
        return "combinations"
    if terms.ENUMERATOR.fullmatch(cell_text(row[0])):
        return "enumerators"
    return "parameters" if Kind.DIRECTION in _columns(table).values() else "members"


def read_support(
    where: Passage, section: Section, collector: Collector, cells: Sequence[str] = ()
) -> bool:
    """False if the line, or the row with these `cells`, is not a product with its mark."""
    # A row of one cell has an empty mark.
    name, mark, *_ = (*cells, "") if cells else split_mark(where.text)
    supported = support_mark(re.split(r"[,(]", mark)[0])
    if supported is None or not name.strip():
        return False
    overload = (f"#{section.subheading}",) if section.subheading else ()
    product = collector.products.identify(name.strip())
    collector.add(Kind.SUPPORT, product, supported, where, overload)
    if support_mark(mark) is None:
        collector.add_unread(where)
    return True


def read_table(table: Table, section: Section, collector: Collector) -> None:
    collector.captioned = collector.products.named_in(table.caption)
    kinds = collector.table_kinds
    columns = _columns(table)
    default = next((column for column, kind in columns.items() if kind is Kind.DEFAULT), None)
    # A table among the constraints, or under a subheading, is most often for one case.
    is_general = section.topic is not Topic.CONSTRAINTS and not section.heading
    described = _described_columns(table) if is_general else set()
    for index, row in enumerate(table.rows):
        if not any(row):
            continue
        texts = [cell_text(cell) for cell in row]
        where = next(filter(None, row))[0]._replace(text=" | ".join(texts))
        names = row_names(table, row) if index else ()
        if section.topic is Topic.SUPPORT:
            is_header = not index and not collector.products.named_in(texts[0])
            if not is_header and not read_support(where, section, collector, texts):
                collector.add_unread(where)
        elif registers.is_field_row(row):
            names = tuple(terms.bit_fields(texts[0]))
            registers.read_field(row, default, collector)
        elif registers.is_combination_row(row):
            registers.read_combination(row, collector)
        elif index:
            _read_row(names, row, columns, section.topic, collector, described)
            if not names and section.topic is Topic.PARAMETERS and "[" in texts[0]:
                collector.add_unread(where)
        for number in TABLE_NUMBER.findall(where.text) if kinds and names else ():
            collector.add(Kind.REFERENCE, names[0], kinds.get(number, "?"), where)
    collector.captioned = ()


def _columns(table: Table) -> dict[int, Kind]:
    return {
        column: kind
        for column, cell in enumerate(table.rows[0] if table.rows else ())
        for kind, pattern in _COLUMNS.items()
        if pattern.fullmatch(cell_text(cell))
    }


def _described_columns(table: Table) -> set[int]:
    """The columns whose limits are unconditional.

    If the table has a column that is not recognised, it may hold a condition, so none is trusted.
    """
    header = [cell_text(cell) for cell in table.rows[0]] if table.rows else []
    described = {column for column, text in enumerate(header) if _DESCRIPTION.fullmatch(text)}
    known = described | _columns(table).keys()
    return known if len(known) >= len(header) - 1 else set()


def _read_row(
    names: tuple[str, ...],
    row: Row,
    columns: dict[int, Kind],
    topic: Topic,
    collector: Collector,
    described: set[int],
) -> None:
    for name in names:
        collector.add(Kind.ROW, name, True, row[0][0])
        if terms.ENUMERATOR.fullmatch(name) and row[-1]:
            collector.add(Kind.MEANING, name, terms.terms(cell_text(row[-1])), row[-1][0])
    for column, cell in enumerate(row):
        # The names are read above, and a cell that spans columns is read once.
        if not cell or (cell is row[column - 1] if column else names):
            continue
        kind = columns.get(column)
        if kind and names and (value := _column_value(kind, cell_text(cell))) is not None:
            for name in names:
                collector.add(kind, name, value, cell[0])
        else:
            products = collector.products.named_in(cell_text(row[0]))
            in_doubt = not names or column not in described
            context = Context(collector.names, names, (), products, kind is Kind.RANGE, in_doubt)
            read_prose(cell, context, topic, collector)


def _column_value(kind: Kind, text: str) -> Value | None:
    if kind is Kind.DIRECTION:
        words = [_DIRECTIONS.get(word.strip(), "") for word in text.lower().split("/")]
        return "/".join(words) if all(words) else None
    if kind is not Kind.RANGE and re.fullmatch(r"-?\w[\w:.]*", text, re.ASCII):
        return declarations.literal(text)
    return None
