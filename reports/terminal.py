"""A report as the summary that ends a run on the terminal."""

from collections.abc import Callable, Iterable, Sequence

from tabulate import tabulate

from ascert.conformance.results import STALE, Report
from ascert.reports.report_set import shown_verdict
from ascert.reports.words import Words
from ascert.spec.language import Language, printable, say

SHOWN_CAUSES = 10
SHOWN_REASONS = 8
SHOWN_WAIVERS = 20
_SHOWN_LINES = 8


def table(rows: Iterable[Sequence[object]], headers: Sequence[str] = ()) -> str:
    """Aligned with wide characters; cells are never read as numbers or escape codes."""
    cells = [
        [cell if isinstance(cell, int) else printable(str(cell)) for cell in row] for row in rows
    ]
    align = ["right" if isinstance(cell, int) else "left" for cell in cells[0]] if cells else None
    style = "simple" if headers else "plain"
    return tabulate(cells, headers, tablefmt=style, disable_numparse=True, colalign=align)


def summary(report: Report, lang: Language, replay: Callable[[str], str] | None = None) -> str:
    """`replay` gives the command that runs a failure file."""
    words, parts = Words(report, lang), []
    for cause in report.causes[:SHOWN_CAUSES]:
        rows = [
            (label, "\n".join(text.splitlines()[-_SHOWN_LINES:]))
            for label, text in words.cause_rows(cause)
        ]
        if cause.file and replay:
            rows.append((words("row-replay"), replay(cause.file)))
        status = words(f"status-{words.status_of(cause)}").upper()
        body = "\n".join("  " + line for line in table(rows).splitlines())
        parts.append(f"{status}  {printable(cause.example)}\n{body}")
    if len(report.causes) > SHOWN_CAUSES:
        hidden = report.causes[SHOWN_CAUSES:]
        parts.append(
            words("more-causes", count=len(hidden), rules=", ".join(cause.rule for cause in hidden))
        )
    if report.kind in ("certify", "sweep"):
        parts.append(table(words.by_area(), [words("area"), *words.status_headers()]))
    if reasons := words.not_run():
        counts = [(count, why) for why, count in reasons[:SHOWN_REASONS]]
        if rest := sum(count for _, count in reasons[SHOWN_REASONS:]):
            counts.append((rest, say("run.other-reasons", lang)))
        parts.append(table(counts, [words("status-not-run"), words("reason")]))
    stale = [result for result in report.waivers if result.state in STALE]
    if stale:
        rows = [(r.waiver.case or r.waiver.rule or "", words(f"waiver-{r.state}")) for r in stale]
        rows = rows[:SHOWN_WAIVERS]
        parts.append(table(rows, [words("waiver"), words("state")]))
    closing = [(words("device"), words.device()), (words("scope"), words.scope())]
    if report.edition:
        closing.append((words("edition"), words.edition() or ""))
    closing += [(words("row-note"), text) for text in words.caveats()]
    if report.kind == "certify":
        closing += [
            (words(f"level-{level}"), words.verdict(shown_verdict(report, level)))
            for level in report.levels
        ]
    closing.append((words("verdict"), words.verdict(shown_verdict(report))))
    return "\n\n".join([*parts, table(closing)])
