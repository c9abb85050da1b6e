"""Facts from register tables: bit fields, their codes, and combinations of bits."""

import re

from ascert.spec.pages import terms
from ascert.spec.pages.collector import Collector
from ascert.spec.pages.facts import Kind, Value
from ascert.spec.pages.markup import passage_finder
from ascert.spec.pages.numbers import binary, quantity
from ascert.spec.pages.prose import CONSTRAINT_LIKE
from ascert.spec.pages.sentences import split_sentences
from ascert.spec.pages.tables import Cell, Row, cell_text
from ascert.spec.pages.terms import BIT_CODE, BIT_FIELD, DTYPE, bit_code, bit_fields, listing

_CODE_LABEL = re.compile(rf"{BIT_CODE.pattern} ?(?::|-|表示|means)")
_SETTING = re.compile(
    rf"{BIT_FIELD.pattern} ?(?:==?|为|is) ?(?P<code>{BIT_CODE.pattern}|\d{{1,9}})"
)
_TYPE_LIST = re.compile(
    r"(?:该|此|本)?(?:控制位|比特位|位)?[仅只](?:支持|适用|对)[^。;:]{0,12}类型"
    r"|(?:This (?:\w+ ){1,2})?(?:supports only|only supports|applies only|[Oo]nly the following)"
    r"|[Ss]upported (?:data )?types|支持的数据类型"
)
_PURPOSE_GROUPS = ("route", "memory", "number")
_ARITHMETIC = re.compile(r"计算|运算|computation|calculation|arithmetic")
_DTYPE_RUN = re.compile(rf"{DTYPE.pattern}(?:(?:[、,/和 ]|and){{1,4}}{DTYPE.pattern})*+")


def is_field_row(row: Row) -> bool:
    return bool(BIT_FIELD.fullmatch(cell_text(row[0])))


def is_combination_row(row: Row) -> bool:
    return len(row) > 1 and bool(_SETTING.match(cell_text(row[0])))


def read_field(row: Row, default_column: int | None, collector: Collector) -> None:
    (name,) = bit_fields(cell_text(row[0]))
    collector.add(Kind.FIELD, name, True, row[0][0])
    _add_unread_remarks(row, collector)
    cells = [cell for column, cell in enumerate(row) if column not in (0, default_column) and cell]
    if default_column is not None and default_column < len(row) and (cell := row[default_column]):
        collector.add(Kind.DEFAULT, name, _code(cell_text(cell), name), cell[0])
    if not cells:
        return
    function = next((cell for cell in cells if _CODE_LABEL.search(cell_text(cell))), cells[0])
    _read_function(name, function, collector)
    for cell in cells:
        if cell is not function and (others := set(bit_fields(cell_text(cell))) - {name}):
            collector.add(Kind.RELATED, name, listing(others), cell[0])


def read_combination(row: Row, collector: Collector) -> None:
    *causes, effect = map(cell_text, row)
    settings = [word for cause in causes for word in _settings(cause) or terms.enumerators(cause)]
    where = next(cell for cell in reversed(row) if cell)[0]
    collector.add(Kind.COMBINATION, listing(settings), terms.terms(effect), where)


def _add_unread_remarks(row: Row, collector: Collector) -> None:
    """List the constraints in a bit field's row that its facts do not hold."""
    for passage in (passage for cell in row[1:] for passage in cell):
        for text in split_sentences(passage.text):
            is_read = any(pattern.search(text) for pattern in (BIT_CODE, BIT_FIELD, _TYPE_LIST))
            if CONSTRAINT_LIKE.search(text) and not is_read:
                collector.add_unread(passage._replace(text=text.lstrip("• ")))


def _settings(text: str) -> list[str]:
    named = ((bit_fields(match[0])[0], match["code"]) for match in _SETTING.finditer(text))
    return [f"{name}={_code(code, name)}" for name, code in named]


def _code(text: str, field: str) -> Value:
    """A field's value as a sized binary literal, however the page writes it."""
    text = text.strip("。. ")
    if match := BIT_CODE.fullmatch(text):
        return bit_code(match)
    number = quantity(text)
    low, high = terms.bit_span(field)
    return binary(high - low + 1, number) if isinstance(number, int) else text


def _read_function(name: str, cell: Cell, collector: Collector) -> None:
    """Reads a field's description: what it does, one line for each code, then its data types."""
    text = cell_text(cell)
    labels = list(_CODE_LABEL.finditer(text))
    types = _TYPE_LIST.search(text, labels[-1].end() if labels else 0)
    cuts = [*(label.start() for label in labels), types.start() if types else len(text)]
    purpose = text[: cuts[0]]
    groups = [pair for pair in terms.terms(purpose).groups if pair[0] in _PURPOSE_GROUPS]
    if groups:
        collector.add(
            Kind.MEANING, name, terms.Terms(tuple(groups)), cell[0]._replace(text=purpose)
        )
    if gates := set(bit_fields(purpose)) - {name}:
        collector.add(Kind.GATE, name, listing(gates), cell[0]._replace(text=purpose))
    passages = list(map(passage_finder(cell), cuts))
    for label, end, passage in zip(labels, cuts[1:], passages, strict=False):
        where = passage._replace(text=text[label.start() : end].strip("• "))
        effect = terms.terms(text[label.end() : end])
        collector.add(Kind.ENCODING, f"{name}={bit_code(label)}", effect, where)
    if types:
        listed = text[types.start() :]
        where = passages[-1]._replace(text=listed)
        collector.add(Kind.DTYPES, name, listing(DTYPE.findall(listed)), where)
        if (cue := _ARITHMETIC.search(listed)) and (runs := list(_DTYPE_RUN.finditer(listed))):
            run = min(runs, key=lambda run: max(run.start() - cue.end(), cue.start() - run.end()))
            collector.add(Kind.ARITHMETIC, name, listing(DTYPE.findall(run[0])), where)
