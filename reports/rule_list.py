"""The section that lists the rules. Every rule id in a document leads to its row here."""

from collections.abc import Iterable, Sequence
from urllib.parse import urlencode

from ascert.conformance.results import FAILING, STATUSES, Status
from ascert.reports.document import Block, Cell, Paragraph, Table, Value, code, count
from ascert.reports.report_set import ReportSet
from ascert.reports.spec_tables import grade_text, source_text, why_untested
from ascert.reports.title_page import included_runs
from ascert.reports.view import ReportView
from ascert.spec.schema import Rule

# Each column of counts: the filter that lists its cases, and their statuses.
_COLUMNS: dict[str, Sequence[Status]] = {
    "": STATUSES,
    "pass": ["pass"],
    "failing": FAILING,
    "not-run": ["not-run"],
    "waived": ["waived"],
}


def judged_rules(report_set: ReportSet, view: ReportView) -> list[Block]:
    """Every rule and open point, with its cases and its state."""
    states, annexes = report_set.states, list(included_runs(report_set, view))
    rows: list[list[Value]] = []
    for rule in view.spec.rules.values():
        counts = [
            count(sum(states.counts[rule.id][s] for s in statuses), _query(rule.id, name))
            for name, statuses in _COLUMNS.items()
        ]
        blaming = [
            name for name, run in annexes if any(c.rule == rule.id for c in run.report.causes)
        ]
        state = view.badge("rule-state", states.of_rule(rule.id))
        rows.append([*_described(view, rule), *counts, state._replace(detail="\n".join(blaming))])
    table = Table(rows, view.headers("rule"), "rules", _anchors(view.spec.rules))
    return [Paragraph(view.phrase("rules-intro")), table]


def named_rules(report_set: ReportSet, view: ReportView) -> list[Block]:
    """For a fuzz campaign or a sweep: only the rules that the report mentions, with no state."""
    report = report_set.report
    named = {result.point for result in report.readings}
    named.update(report.amended_rules, report.coverage.rules if report.coverage else ())
    for run in report_set.reports:
        for cause in run.causes:
            named.update([cause.rule, *cause.failure.rules])
    rules = {key: rule for key, rule in view.spec.rules.items() if key in named}
    rows = [_described(view, rule) for rule in rules.values()]
    table = Table(rows, view.headers("rule")[:2], "rules", _anchors(rules))
    return [Paragraph(view.phrase("named-rules-intro")), table] if rows else []


def _described(view: ReportView, rule: Rule) -> list[Value]:
    grade = grade_text(rule.source.grade, view.lang)
    source = view.phrase("labelled", label=grade, text=source_text(rule.source, view.lang))
    detail = "\n".join(filter(None, [source, why_untested(rule, view.lang)]))
    return [code(rule.id), Cell(rule.statement(view.lang), detail=detail)]


def _query(rule: str, state: str) -> str:
    return urlencode({"rule": rule, "state": state} if state else {"rule": rule})


def _anchors(rules: Iterable[str]) -> list[str]:
    return [f"rule-{rule}" for rule in rules]
