"""Facts from register tables: bit fields, their codes, and combinations of bits."""

import re
from collections.abc import Iterator

from ascert.spec.pages import terms
from ascert.spec.pages.facts import Kind, Value
from ascert.spec.pages.markup import Passage, passage_finder
from ascert.spec.pages.numbers import binary, quantity
from ascert.spec.pages.tables import Cell, Row, cell_text
from ascert.spec.pages.terms import BIT_CODE, BIT_FIELD, DTYPE, bit_code, bit_fields, listing

Found = tuple[Kind, str, Value, Passage]

ONLY = re.compile(
    r"[仅只]支持|[仅只]能|仅适用|仅对|仅限|支持的比特位|\bonly\b|(?:supported|writable) bits", re.I
)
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


def holds_facts(sentence: str) -> bool:
    """Whether `field_facts` reads this sentence of a field's row."""
    return any(pattern.search(sentence) for pattern in (BIT_CODE, BIT_FIELD, _TYPE_LIST))


def field_facts(row: Row, default_column: int | None) -> Iterator[Found]:
    (name,) = bit_fields(cell_text(row[0]))
    yield Kind.FIELD, name, True, row[0][0]
    cells = [cell for column, cell in enumerate(row) if column not in (0, default_column) and cell]
    if default_column is not None and default_column < len(row) and (cell := row[default_column]):
        yield Kind.DEFAULT, name, _code(cell_text(cell), name), cell[0]
    if not cells:
        return
    function = next((cell for cell in cells if _CODE_LABEL.search(cell_text(cell))), cells[0])
    yield from _function_facts(name, function)
    for cell in cells:
        if cell is not function and (others := set(bit_fields(cell_text(cell))) - {name}):
            yield Kind.RELATED, name, listing(others), cell[0]


def combination_fact(row: Row) -> Found:
    *causes, effect = map(cell_text, row)
    settings = [word for cause in causes for word in _settings(cause) or terms.enumerators(cause)]
    where = next(cell for cell in reversed(row) if cell)[0]
    return Kind.COMBINATION, listing(settings), terms.terms(effect), where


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


def _function_facts(name: str, cell: Cell) -> Iterator[Found]:
    """The cell reads: what the field does, then a line a code, then the types it applies to."""
    text = cell_text(cell)
    labels = list(_CODE_LABEL.finditer(text))
    types = _TYPE_LIST.search(text, labels[-1].end() if labels else 0)
    cuts = [*(label.start() for label in labels), types.start() if types else len(text)]
    purpose = text[: cuts[0]]
    groups = [pair for pair in terms.terms(purpose).groups if pair[0] in _PURPOSE_GROUPS]
    meaning = terms.Terms(tuple(groups))
    if meaning.groups:
        yield Kind.MEANING, name, meaning, cell[0]._replace(text=purpose)
    if gates := set(bit_fields(purpose)) - {name}:
        yield Kind.GATE, name, listing(gates), cell[0]._replace(text=purpose)
    passages = list(map(passage_finder(cell), cuts))
    for label, end, passage in zip(labels, cuts[1:], passages, strict=False):
        where = passage._replace(text=text[label.start() : end].strip("• "))
        effect = terms.terms(text[label.end() : end])
        yield Kind.ENCODING, f"{name}={bit_code(label)}", effect, where
    if types:
        listed = text[types.start() :]
        where = passages[-1]._replace(text=listed)
        yield Kind.DTYPES, name, listing(DTYPE.findall(listed)), where
        if (cue := _ARITHMETIC.search(listed)) and (runs := list(_DTYPE_RUN.finditer(listed))):
            run = min(runs, key=lambda run: max(run.start() - cue.end(), cue.start() - run.end()))
            yield Kind.ARITHMETIC, name, listing(DTYPE.findall(run[0])), where
