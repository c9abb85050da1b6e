"""A report as the summary that ends a run on the terminal."""

import re
from collections.abc import Callable, Iterable, Sequence

from tabulate import tabulate

from ascert.conformance.results import Cause, Failure, Report
from ascert.reports.conditions import diagnosis_rows, headline
from ascert.reports.coverage import bins_hit
from ascert.reports.report_set import shown_verdict
from ascert.reports.view import ReportView, SpecView
from ascert.spec.language import Language, printable, say

SHOWN_CAUSES = 10
SHOWN_REASONS = 8
SHOWN_WAIVERS = 20
_SHOWN_CONDITIONS = 4
_SHOWN_LINES = 8


def table(rows: Iterable[Sequence[object]], headers: Sequence[str] = ()) -> str:
    """Aligned with wide characters; cells are never read as numbers or escape codes."""
    cells = [
        [cell if isinstance(cell, int) else printable(str(cell)) for cell in row] for row in rows
    ]
    align = ["right" if _is_number(cell) else "left" for cell in cells[0]] if cells else None
    style = "simple" if headers else "plain"
    return tabulate(cells, headers, tablefmt=style, disable_numparse=True, colalign=align)


def _is_number(cell: int | str) -> bool:
    return isinstance(cell, int) or bool(re.fullmatch(r"[\d.]+%", cell))


def summary(report: Report, lang: Language, replay: Callable[[str], str] | None = None) -> str:
    """`replay` gives the command that runs a failure file."""
    view = ReportView(report, lang)
    parts = [_cause(view, cause, replay) for cause in report.causes[:SHOWN_CAUSES]]
    if len(report.causes) > 1:
        lines = [
            (number, cause.rule, len(cause.cases), headline(cause, lang))
            for number, cause in enumerate(report.causes, 1)
        ]
        parts.append(table(lines, view.text("cause-headers").split("|")))
    if report.kind in ("certify", "sweep"):
        parts.append(table(view.by_area(), [view.text("area"), *view.status_headers()]))
    if reasons := view.not_run():
        counts = [(count, why) for why, count in reasons[:SHOWN_REASONS]]
        if rest := sum(count for _, count in reasons[SHOWN_REASONS:]):
            counts.append((rest, say("run.other-reasons", lang)))
        parts.append(table(counts, [view.text("status-not-run"), view.text("reason")]))
    if stale := view.stale[:SHOWN_WAIVERS]:
        rows = [(r.waiver.case or r.waiver.rule, view.text(f"waiver-{r.state}")) for r in stale]
        parts.append(table(rows, [view.text("waiver"), view.text("state")]))
    return "\n\n".join([*parts, table((view.text(key), text) for key, text in _closing(view))])


def failure_text(view: SpecView, failure: Failure) -> str:
    """A failure by itself, under its likeliest rule."""
    return table(view.failure_rows(failure, failure.rules[0]))


def _cause(view: ReportView, cause: Cause, replay: Callable[[str], str] | None) -> str:
    rows = view.failure_rows(cause.failure, cause.rule)
    rows[1:1] = diagnosis_rows(cause, view.lang, _SHOWN_CONDITIONS)
    rows = [(label, "\n".join(text.splitlines()[-_SHOWN_LINES:])) for label, text in rows]
    if len(cause.cases) > 1:
        rows.append((view.text("row-also"), view.text("also", count=len(cause.cases) - 1)))
    if cause.unstable:
        rows.append((view.text("row-note"), view.text("unstable")))
    if cause.file and replay:
        rows.append((view.text("row-replay"), replay(cause.file)))
    status = view.text(f"status-{view.status_of(cause)}").upper()
    body = "\n".join("  " + line for line in table(rows).splitlines())
    return f"{status}  {printable(cause.example)}\n{body}"


def _closing(view: ReportView) -> list[tuple[str, str]]:
    """The last lines, each with the message key of its label."""
    report, rows = view.report, [("device", view.device()), ("scope", view.scope())]
    if report.edition:
        rows.append(("edition", view.edition() or ""))
    if report.coverage:
        rows.append(("coverage", bins_hit(report.coverage, view.lang)))
    rows += [("row-note", text) for text in view.caveats()]
    for level in report.levels if report.kind == "certify" else ():
        rows.append((f"level-{level}", view.verdict(shown_verdict(report, level))))
    if core := view.core_verdict():
        rows.append(("core", view.verdict(core)))
    if extensions := view.extensions():
        rows.append(("extensions", extensions))
    return [*rows, ("verdict", view.verdict(shown_verdict(report)))]
