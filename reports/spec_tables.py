"""The rules as tables, for the terminal, the generated reference and the reports."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from tabulate import tabulate

from ascert.spec import schema
from ascert.spec.convert import unknown_name
from ascert.spec.language import Language, UserError, catalog, printable, say
from ascert.spec.pages.numbers import binary
from ascert.spec.paths import PATHS
from ascert.spec.rulebook import Spec

_COLUMN_WIDTH = 56


class Row(NamedTuple):
    """`rules` are those that the row stands for. A cell may hold newlines."""

    rules: tuple[str, ...]
    cells: list[str]
    product: str | None = None  # the only product that the row speaks of


class Table(NamedTuple):
    key: str
    title: str
    headers: list[str]
    rows: list[Row]


def spec_tables(spec: Spec, lang: Language, keys: Sequence[str] = ()) -> list[Table]:
    """Those named in `keys`, or all."""
    builders = {
        "support": _support,
        "fields": _fields,
        "saturation": _saturation,
        "limits": _limits,
        "casts": _casts,
        "rules": _rules,
        "points": _points,
        "editions": _editions,
        "statements": _statements,
    }
    tables = []
    for key in keys or builders:
        title, *headers = say(f"tables.{key}", lang).split("|")
        tables.append(Table(key, title, headers, list(builders[key](spec, lang))))
    return tables


def spec_text(
    spec: Spec, lang: Language, patterns: Sequence[str] = (), markdown: bool = False
) -> str:
    """The tables as text. `patterns` keeps the rules whose id matches one, or begins with it."""

    def is_wanted(rule_id: str) -> bool:
        return any(fnmatchcase(rule_id, p) or rule_id.startswith(f"{p}.") for p in patterns)

    parts = []
    for table in spec_tables(spec, lang):
        rows = [row for row in table.rows if not patterns or any(map(is_wanted, row.rules))]
        if rows:
            parts.append((markdown_table if markdown else _text_table)(table._replace(rows=rows)))
    if not parts:
        raise UserError(unknown_name(patterns[0], spec.rules))
    return "\n\n".join(parts)


def markdown_table(table: Table) -> str:
    escapes = str.maketrans({"|": "\\|", "<": "&lt;", "\n": "<br>"})
    rows = [[printable(cell).translate(escapes) for cell in row.cells] for row in table.rows]
    lines = [" | ".join(row) for row in (table.headers, ["---"] * len(table.headers), *rows)]
    return f"## {table.title}\n\n" + "\n".join(f"| {line} |" for line in lines)


def _text_table(table: Table) -> str:
    rows = [list(map(printable, row.cells)) for row in table.rows]
    text = tabulate(rows, table.headers, disable_numparse=True, maxcolwidths=_COLUMN_WIDTH)
    return f"{table.title}\n\n{text}"


def source_text(source: schema.Source, lang: Language) -> str:
    parts = [page_title(source.page, lang)]
    if source.lang:
        parts.append(say(f"tables.edition-{source.lang}", lang))
    if source.table:
        parts.append(say("tables.table", lang, number=source.table))
    return say("tables.comma", lang).join([*parts, source.row] if source.row else parts)


def page_title(page: str, lang: Language) -> str:
    """Most pages are named for an API; the others have a title in each language."""
    title = catalog("tables").get(page)
    return title.in_(lang) if title else page


def grade_text(grade: schema.Grade, lang: Language) -> str:
    return say(f"tables.grade-{grade}", lang)


def why_untested(rule: schema.Rule, lang: Language) -> str:
    return say("tables.untested", lang, why=rule.untested.in_(lang)) if rule.untested else ""


def _support(spec: Spec, lang: Language) -> Iterator[Row]:
    for rule in spec.of_kind(schema.SupportRule):
        for name, product in spec.products.items():
            mark = say(f"tables.{'supported' if rule.products.get(name) else 'unsupported'}", lang)
            yield Row((rule.id,), [rule.calls[0], getattr(product, lang), name, mark], name)


def _fields(spec: Spec, lang: Language) -> Iterator[Row]:
    for field in spec.fields.values():
        codes = [f"{binary(field.width, n)}  {getattr(c, lang)}" for n, c in field.codes.items()]
        depends = spec.fields[field.depends_on].label if field.depends_on else ""
        default = binary(field.width, field.default)
        yield Row((field.id,), [field.label, field.id, "\n".join(codes), default, depends])


def _saturation(spec: Spec, lang: Language) -> Iterator[Row]:
    for rule in spec.of_kind(schema.SaturationRule):
        when = [f"{spec.fields[key].label} = {code}" for key, code in rule.when.items()]
        if rule.satMode:
            when.append(f"satMode = {rule.satMode}")
        results = say(f"tables.results-{rule.results}", lang)
        effect = say("tables.saturates" if rule.saturates else "tables.does-not-saturate", lang)
        yield Row((rule.id,), [", ".join(when), results, effect, rule.id])


def _limits(spec: Spec, lang: Language) -> Iterator[Row]:
    for rule in spec.rules.values():
        if isinstance(rule, schema.ParameterRule):
            calls, limit = ", ".join(rule.calls), _parameter_limit(rule, lang)
            by_path = {say("tables.both-paths", lang): rule.all_params()}
            if isinstance(rule.params, dict):
                by_path = {path: rule.params_on(path) for path in PATHS}
            for path, params in by_path.items():
                if params:
                    yield Row((rule.id,), [calls, path, ", ".join(params), limit, rule.id])


def _parameter_limit(rule: schema.ParameterRule, lang: Language) -> str:
    if isinstance(rule, schema.MultipleRule):
        key = "multiple-of-element" if rule.multiple_of == "element" else "multiple-of"
        return say(f"tables.{key}", lang, number=rule.multiple_of)
    text = say("tables.range-in-bytes", lang, range=rule.range) if rule.in_bytes else rule.range
    return f"{text} ({', '.join(rule.dtypes)})" if rule.dtypes else text


def _casts(spec: Spec, lang: Language) -> Iterator[Row]:
    for rule in spec.of_kind(schema.CastsRule):
        for pair in rule.pairs:
            trait = "SAT, NO_SAT" if pair.satMode else "UNKNOWN"
            yield Row((rule.id,), [*map(", ".join, (pair.src, pair.dst, pair.modes)), trait])


def _rules(spec: Spec, lang: Language) -> Iterator[Row]:
    for rule in spec.rules.values():
        if not isinstance(rule, schema.OpenPoint):
            text = "\n".join(filter(None, [_with_evidence(rule, lang), why_untested(rule, lang)]))
            grade = grade_text(rule.source.grade, lang)
            yield Row((rule.id,), [rule.id, text, source_text(rule.source, lang), grade])


def _points(spec: Spec, lang: Language) -> Iterator[Row]:
    for point in spec.points.values():
        for index, (name, reading) in enumerate(point.readings.items()):
            head = ["", ""] if index else [point.id, _with_evidence(point, lang)]
            lines = [getattr(reading, lang), *(_limit_text(x, lang) for x in reading.limits)]
            if reading.less_favoured:
                lines.append(say("tables.less-favoured", lang))
            yield Row((point.id,), [*head, name, "\n".join(lines), page_title(reading.says, lang)])


def _with_evidence(rule: schema.Rule, lang: Language) -> str:
    statement = rule.statement(lang)
    return f"{statement}\n{rule.evidence.in_(lang)}" if rule.evidence else statement


def _limit_text(limit: schema.Limit, lang: Language) -> str:
    codes = [say("tables.like-path", lang, code=c, path=path) for c, path in limit.codes.items()]
    scope = " ".join([limit.rule, *limit.calls, *limit.params])
    return f"{scope}: {limit.range or ', '.join([*limit.dtypes, *codes])}"


def _editions(spec: Spec, lang: Language) -> Iterator[Row]:
    for edition in spec.editions.values():
        for index, (point, reading) in enumerate(edition.readings.items()):
            head = ["", ""] if index else [edition.id, getattr(edition, lang)]
            yield Row((point,), [*head, point, reading])


def _statements(spec: Spec, lang: Language) -> Iterator[Row]:
    for statement in spec.document.statements:
        became = statement.no_rule.in_(lang) if statement.no_rule else "\n".join(statement.rules)
        yield Row(statement.rules, [statement.page, getattr(statement, lang), became])
