"""Assembles a report's sections in order, and builds those on rules, coverage and readings."""

from collections import Counter, defaultdict

from ascert.reports import document, findings
from ascert.reports.coverage import bin_headers, bin_rows, bins_hit
from ascert.reports.document import Block, Cell, Group, Heading, Paragraph, Table, Value, code
from ascert.reports.register_figure import register_map
from ascert.reports.report_set import ReportSet, shown_verdict
from ascert.reports.rule_list import judged_rules, named_rules
from ascert.reports.rule_states import RuleStates
from ascert.reports.spec_tables import (
    page_title,
    spec_tables,
)
from ascert.reports.title_page import included_runs, title_page
from ascert.reports.view import ReportView
from ascert.spec.language import Language

_PAGE_TABLES = ("support", "fields", "saturation", "limits", "statements")
_DIGESTS = ("spec", "cases", "waivers", "replies", "bins")


def build_document(report_set: ReportSet, lang: Language) -> document.Document:
    report, states = report_set.report, report_set.states
    view = ReportView(report, lang, typeset=True)
    # Only the fixed suite tests every rule, so only its report lists the rules that held.
    is_suite = report.kind == "certify"
    parts: dict[str, list[Block]] = {
        "failures": findings.failures(view),
        "not-run": findings.not_run(view),
        "waivers": findings.waivers(view),
        "included": _included(report_set, view),
        "pages": _page_tables(view, states) if is_suite else [],
        "rules": judged_rules(report_set, view) if is_suite else named_rules(report_set, view),
        "coverage": _coverage(view, states) if is_suite else [],
        "by-area": [] if is_suite else [_areas(view)],
        "bins": _bins(view),
        "readings": _readings(view),
        "record": [Table(_record(view), style="record"), _sign_off(view)],
    }
    sections = [document.Section(key, view.phrase(key), parts[key]) for key in parts if parts[key]]
    title, subtitle = view.phrase(f"title-{report.kind}"), view.phrase("subtitle")
    return document.Document(title, subtitle, view.device(), title_page(report_set, view), sections)


def _included(report_set: ReportSet, view: ReportView) -> list[Block]:
    blocks: list[Block] = []
    for number, (name, theirs) in enumerate(included_runs(report_set, view), 1):
        facts: list[tuple[str, Value]] = [
            (view.text("device"), theirs.device()),
            (view.text("scope"), theirs.scope()),
            *((view.text("row-note"), text) for text in theirs.caveats()),
        ]
        if coverage := theirs.report.coverage:
            facts.append((view.text("coverage"), bins_hit(coverage, view.lang)))
        blocks += [
            Heading(name, theirs.verdict_badge(shown_verdict(theirs.report))),
            Table(facts + _record(theirs), style="record"),
            _areas(theirs),
            *findings.failures(theirs, f"included-{number}-"),
            *findings.not_run(theirs),
            *findings.waivers(theirs),
        ]
    return blocks


def _page_tables(view: ReportView, states: RuleStates) -> list[Block]:
    legend = [(view.badge("rule-state", s), view.phrase(f"means-{s}")) for s in states.names]
    blocks: list[Block] = [Paragraph(view.phrase("pages-intro")), Table(legend, style="key")]
    for table in spec_tables(view.spec, view.lang, _PAGE_TABLES):
        rows = []
        for row in table.rows:
            status = view.badge("rule-state", states.of_rules(row.rules))
            if row.product not in (None, view.report.device.product):
                status = Cell(view.phrase("other-product"), "badge untested")
            elif len(row.rules) == 1:
                status = status._replace(link=f"rule-{row.rules[0]}")
            cells = (code(t) if t.partition("\n")[0] in view.spec.rules else t for t in row.cells)
            rows.append([*cells, status])
        blocks.append(Heading(table.title))
        if table.key == "fields":
            blocks.append(register_map(view, states))
        blocks.append(Table(rows, [*table.headers, view.text("state")], table.key))
    return blocks


def _coverage(view: ReportView, states: RuleStates) -> list[Block]:
    families: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for rule in view.spec.rules:
        families[rule.partition(".")[0]][states.of_rule(rule)] += 1
    total = sum(families.values(), Counter[str]())
    rows: list[list[Value]] = [
        [name, *(counts[state] for state in states.names), counts.total()]
        for name, counts in (*families.items(), (view.text("total"), total))
    ]
    headers = [view.phrase("rule-family"), *(view.text(f"rule-state-{s}") for s in states.names)]
    in_scope = total.total() - total["out-of-scope"]
    judged = in_scope - total["untested"] - total["not-run"]
    intro = view.phrase("coverage-intro", judged=judged, total=in_scope)
    if total["out-of-scope"]:
        intro += view.phrase("coverage-out-of-scope", count=total["out-of-scope"])
    return [
        Paragraph(intro),
        Table(rows, [*headers, view.text("total")], "counts totalled"),
        Heading(view.phrase("by-area")),
        _areas(view),
    ]


def _bins(view: ReportView) -> list[Block]:
    coverage = view.report.coverage
    if coverage is None:
        return []
    rows: list[list[Value]] = []
    for name, hit, total, holes, share in bin_rows(coverage, view.lang):
        label = code(name) if name in coverage.rules else name
        rows.append([label, hit, total, holes, Cell(share, "number")])
    return [
        Paragraph(view.phrase("bins-intro", figure=bins_hit(coverage, view.lang))),
        Table(rows, bin_headers(view.lang), "totalled"),
    ]


def _areas(view: ReportView) -> Table:
    rows = view.by_area(2 if view.report.kind == "sweep" else 1)  # a row for each conversion
    style = "counts totalled" if len(rows) > 1 else "counts"
    return Table(rows, [view.text("area"), *view.status_headers()], style)


def _readings(view: ReportView) -> list[Block]:
    rows: list[list[Value]] = []
    for result in view.report.readings:
        if point := view.spec.points.get(result.point):
            taken = {name: r for name, r in point.readings.items() if name in result.readings}
            question = Cell(point.id, "code", detail=point.statement(view.lang))
            meanings = "\n".join(getattr(reading, view.lang) for reading in taken.values())
            answer = Cell(" / ".join(taken), "code", detail=meanings)
            sources = dict.fromkeys(page_title(r.says, view.lang) for r in taken.values())
            style = "badge partial" if result.state == "open" else "badge untested"
            state = Cell(view.phrase(f"point-{result.state}"), style)
            rows.append([question, answer, "\n".join(sources), state])
    table = Table(rows, view.headers("reading"), "readings")
    return [Paragraph(view.phrase("readings-intro")), table] if rows else []


def _record(view: ReportView) -> list[tuple[str, Value]]:
    report = view.report
    digests = [(name, report.digests[name]) for name in _DIGESTS if name in report.digests]
    rows: list[tuple[str, Value]] = [
        (view.phrase("command"), code(report.command)),
        (view.phrase("target"), code(report.target)),
        (view.phrase("started"), report.started.replace("T", " ")),
        (view.phrase("duration"), view.phrase("seconds", seconds=report.seconds)),
    ]
    return rows + [(view.phrase(f"digest-{name}"), code(digest)) for name, digest in digests]


def _sign_off(view: ReportView) -> Block:
    headers = view.headers("sign")
    blank = [""] * (len(headers) - 1)
    rows = [[role, *blank] for role in view.phrase("sign-roles").split("|")]
    audit, heading = Paragraph(view.phrase("audit")), Heading(view.phrase("sign-off"))
    attestation = Paragraph(view.phrase("attestation", device=view.device()))
    return Group("sign-off", [audit, heading, attestation, Table(rows, headers, "signatures")])
