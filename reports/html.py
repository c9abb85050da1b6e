"""Documents as one self-contained HTML page, with a switch if there are two languages."""

import base64
import hashlib
import re
from collections import defaultdict
from collections.abc import Container, Hashable, Mapping
from functools import cache, partial
from importlib import resources
from typing import Any

import jinja2
from markupsafe import Markup, escape

from ascert.conformance.results import FAILING, LEVELS, STATUSES
from ascert.reports.document import Document, Table, clip
from ascert.reports.report_set import ReportSet
from ascert.reports.spec_tables import grade_text
from ascert.reports.view import ReportView
from ascert.spec.language import Language
from ascert.spec.schema import GRADES

# How much of the page's 5 MB the searchable list of cases may take. Passes are dropped first.
CASE_LIST_BYTES = 2_500_000
_ROW_BYTES = 28
# Words with dots, which may be rule ids, unless they are part of a path or of a case id.
_RULE_ID = re.compile(r"(?<![\w./-])([\w-]+(?:\.[\w-]+)+)(?![\w/-])", re.ASCII)


def _asset(name: str) -> str:
    return resources.files("ascert.reports").joinpath("templates", name).read_text("utf-8")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # it costs more than it saves on a template that runs once
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.from_string(_asset("report.html"))


def to_html(report_set: ReportSet, documents: Mapping[Language, Document]) -> str:
    views = {lang: ReportView(report_set.report, lang, typeset=True) for lang in documents}
    script = _asset("report.js")
    digest = report_set.report.digests.get("replies", "")
    return _template().render(
        documents=documents,
        first=next(iter(documents)),
        views=views,
        linked=partial(_linked, _listed_rules(next(iter(documents.values())))),
        statuses=STATUSES,
        states=report_set.states.names if report_set.report.kind == "certify" else [],
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        footer=re.sub("[^0-9a-f]", "", digest)[:16],
        data=_case_list(report_set, views),
    )


def _listed_rules(document: Document) -> set[str]:
    blocks = (block for section in document.sections for block in section.blocks)
    anchors = (name for block in blocks if isinstance(block, Table) for name in block.anchors)
    return {name.removeprefix("rule-") for name in anchors}


def _linked(rules: Container[str], text: str, lang: Language) -> Markup:
    """`text`, with each of these rules' ids as a link to its row."""
    if "." not in text:
        return escape(text)
    link = Markup('<a href="#{0}-rule-{1}">{1}</a>')
    parts = _RULE_ID.split(text)
    return Markup().join(link.format(lang, part) if part in rules else part for part in parts)


def _case_list(report_set: ReportSet, views: Mapping[Language, ReportView]) -> dict[str, Any]:
    """The cases, failures first, as rows of indices into the lists beside them."""
    report = report_set.report
    causes = defaultdict(list)
    for number, cause in enumerate(report.causes, 1):
        for key in cause.cases:
            causes[key].append(number)
    rules: dict[str, int] = {}
    rule_sets: dict[tuple[str, ...], int] = {}
    remarks: dict[tuple[str, ...], int] = {}
    rows, room = [], CASE_LIST_BYTES

    def intern(table: dict[Any, int], key: Hashable, size: int) -> int:
        """The index of `key` in `table`. A new key takes `size` bytes of the room."""
        nonlocal room
        if key not in table:
            room -= size
        return table.setdefault(key, len(table))

    order = (*STATUSES[1:], "pass")
    for case in sorted(report.cases, key=lambda case: order.index(case.status)):
        remark: tuple[str, ...] = ()
        if case.failure or case.reason:
            remark = tuple(clip(view.remark(case), 200) for view in views.values())
        name, rests_on = clip(case.id, 300), report_set.states.rules_of(case)
        room -= len(name) + _ROW_BYTES + 5 * len(causes[case.id])
        rows.append(
            (
                name,
                STATUSES.index(case.status),
                LEVELS.index(case.level),
                GRADES.index(case.grade),
                intern(rule_sets, rests_on, 4 * len(rests_on)),
                intern(remarks, remark, 6 * sum(map(len, remark))),  # an escaped `<` is 6 bytes
                causes[case.id],
            )
        )
        if room < 0:
            break
    return {
        "cases": rows,
        "ruleSets": [[intern(rules, rule, 0) for rule in chosen] for chosen in rule_sets],
        "causeRules": [intern(rules, cause.rule, 0) for cause in report.causes],
        "rules": [clip(rule, 200) for rule in rules],
        "remarks": list(remarks),
        "statuses": STATUSES,
        "failing": FAILING,
        "folder": clip(report.folder),
        "omitted": len(report.cases) - len(rows),
        "words": {
            lang: {
                "index": index,
                "statuses": each.status_headers(),
                "levels": [each.text(f"level-{level}") for level in LEVELS],
                "grades": [grade_text(grade, lang) for grade in GRADES],
                "shown": each.phrase("cases-shown", shown="{shown}", total="{total}"),
                "rule": each.phrase("chosen-rule", rule="{rule}"),
                "cause": each.phrase("cause-link", number="{number}"),
            }
            for index, (lang, each) in enumerate(views.items())
        },
    }
