"""What went wrong or was left out: failures by cause, cases not run, and waivers."""

from collections import defaultdict
from collections.abc import Iterator

from ascert.conformance.results import STALE, Cause, WaiverResult
from ascert.reports.conditions import diagnosis_rows, headline
from ascert.reports.copy_figure import copy_figure
from ascert.reports.document import (
    Block,
    Cell,
    Group,
    Heading,
    Paragraph,
    Table,
    Value,
    clip,
    code,
    count,
)
from ascert.reports.failure_cells import failure_cells
from ascert.reports.register_figure import misread_register
from ascert.reports.replay import replay_block
from ascert.reports.spec_tables import grade_text, source_text
from ascert.reports.view import ReportView

DETAILED_CAUSES = 40
LISTED_ROWS = 200
_LISTED_CASES = 3
_LISTED_CONDITIONS = 12
_LISTED_PATTERNS = 20


def failures(view: ReportView, prefix: str = "") -> list[Block]:
    """The section on failures. `prefix` makes the anchors of an included run unique."""
    causes = view.report.causes
    if not causes:
        return []
    anchors = [f"{prefix}cause-{number}" for number in range(1, DETAILED_CAUSES + 1)]
    rows: list[list[Value]] = [
        [
            Cell(str(index + 1), link=anchors[index] if index < DETAILED_CAUSES else ""),
            Cell(cause.rule, "code", detail=view.statement(cause.rule)),
            headline(cause, view.lang, view.typeset),
            count(len(cause.cases), "" if prefix else f"cause={index + 1}"),
        ]
        for index, cause in enumerate(causes[:LISTED_ROWS])
    ]
    blocks: list[Block] = [Paragraph(view.phrase("failures-intro"))]
    if len(causes) > 1:
        blocks.append(Table(rows, view.headers("cause")))
    for index, cause in enumerate(causes[:DETAILED_CAUSES]):
        card = _cause(view, index + 1, cause, has_list=not prefix)  # included runs list no cases
        blocks.append(Group("cause", card, anchors[index]))
    return blocks + _left_out(view, len(causes) - DETAILED_CAUSES)


def not_run(view: ReportView) -> list[Block]:
    if view.report.kind == "fuzz":  # its programs are counted, and have no ids
        counts: list[list[Value]] = [[why, number] for why, number in view.not_run()]
        return [Table(counts, view.headers("skip"))] if counts else []
    reasons: defaultdict[str, list[str]] = defaultdict(list)
    for case in view.report.cases:
        if case.status == "not-run":
            reasons[clip(view.said(case.reason), 300) if case.reason else ""].append(case.id)
    if not reasons:
        return []
    ranked = sorted(reasons.items(), key=lambda item: -len(item[1]))
    rows: list[list[Value]] = [[why, len(ids), code(ids[0])] for why, ids in ranked[:LISTED_ROWS]]
    return [
        Paragraph(view.phrase("not-run-intro")),
        Table(rows, view.headers("not-run")),
        *_left_out(view, len(ranked) - LISTED_ROWS),
    ]


def waivers(view: ReportView) -> list[Block]:
    """Patterns that share a reason, a date and a state stand in one row. Stale ones come first."""
    groups: defaultdict[tuple[str, str | None, str], list[WaiverResult]] = defaultdict(list)
    for result in sorted(view.report.waivers, key=lambda result: result.state not in STALE):
        groups[result.waiver.reason, result.waiver.expires, result.state].append(result)
    if not groups:
        return []
    rows: list[list[Value]] = []
    for (reason, expires, state), results in list(groups.items())[:LISTED_ROWS]:
        patterns = [" & ".join(filter(None, (r.waiver.case, r.waiver.rule))) for r in results]
        excused = len({key for result in results for key in result.cases})
        until = expires or view.phrase("no-expiry")
        listed = _first_few(view, patterns, _LISTED_PATTERNS)
        rows.append([listed, reason, until, view.badge("waiver", state), excused])
    return [Table(rows, view.headers("waiver")), *_left_out(view, len(groups) - LISTED_ROWS)]


def _cause(view: ReportView, number: int, cause: Cause, has_list: bool) -> list[Block]:
    failure, rule = cause.failure, view.spec.rules.get(cause.rule)
    rows: list[tuple[str, Value]] = []
    if rule:
        grade = grade_text(rule.source.grade, view.lang)
        source = view.phrase("labelled", label=grade, text=source_text(rule.source, view.lang))
        rows.append((view.text("row-rule"), Cell(view.statement(rule.id), detail=source)))
    rows += diagnosis_rows(cause, view.lang, _LISTED_CONDITIONS)
    rows.append((view.phrase("row-case"), code(cause.example)))
    rows += failure_cells(view, failure, cause.rule)
    if ranges := list(_wrong_inputs(view, cause)):
        rows.append((view.phrase("row-wrong-inputs"), _first_few(view, ranges, _LISTED_PATTERNS)))
    if suspects := [other for other in failure.rules if other != cause.rule]:
        rows.append((view.phrase("row-suspects"), _first_few(view, suspects)))
    if others := [key for key in cause.cases if key != cause.example]:
        listed = _first_few(view, others)._replace(cases=f"cause={number}" if has_list else "")
        rows.append((view.text("row-also"), listed))
    if cause.unstable:
        rows.append((view.text("row-note"), view.text("unstable")))
    title = view.phrase("cause-title", number=number, rule=clip(cause.rule, 200))
    badge = view.badge("status", view.status_of(cause))
    blocks: list[Block] = [Heading(title, badge), Table(rows)]
    if cause.file:
        blocks.append(replay_block(view, cause.file))
    if failure.register:
        blocks.append(misread_register(view, failure.register))
    if failure.layout:
        blocks.append(copy_figure(view, failure.layout, failure.at))
    return blocks


def _wrong_inputs(view: ReportView, cause: Cause) -> Iterator[str]:
    for case in filter(None, map(view.cases.get, cause.cases)):
        for low, high in case.wrong_inputs:
            yield f"{case.id}  {low:#x}" if low == high else f"{case.id}  {low:#x}..{high:#x}"


def _first_few(view: ReportView, names: list[str], most: int = _LISTED_CASES) -> Cell:
    hidden = len(names) - most
    more = view.phrase("and-more", count=hidden) if hidden > 0 else ""
    rest = names[most : most + LISTED_ROWS]
    if hidden > LISTED_ROWS:
        rest.append(view.phrase("left-out", count=hidden - LISTED_ROWS))
    return Cell("\n".join(names[:most]), "code", detail=more, rest=rest)


def _left_out(view: ReportView, hidden: int) -> list[Block]:
    return [Paragraph(view.phrase("left-out", count=hidden))] if hidden > 0 else []
