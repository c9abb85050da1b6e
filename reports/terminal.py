"""A report as the summary that ends a run on the terminal."""

from collections.abc import Callable, Iterable, Sequence

from tabulate import tabulate

from ascert.conformance.results import STALE, CaseResult, Report
from ascert.reports.words import Words, status_counts
from ascert.spec.language import Language, printable

SHOWN_CAUSES = 10
SHOWN_REASONS = 8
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
        status = words(f"status-{words.cases[cause.example].status}").upper()
        body = "\n".join("  " + line for line in table(rows).splitlines())
        parts.append(f"{status}  {printable(cause.example)}\n{body}")
    if len(report.causes) > SHOWN_CAUSES:
        hidden = report.causes[SHOWN_CAUSES:]
        parts.append(
            words("more-causes", count=len(hidden), rules=", ".join(cause.rule for cause in hidden))
        )
    if report.kind in ("certify", "sweep"):
        parts.append(_by_area(words))
    if reasons := words.not_run():
        parts.append(
            table(
                [(n, why) for why, n in reasons[:SHOWN_REASONS]],
                [words("status-not-run"), words("reason")],
            )
        )
    stale = [result for result in report.waivers if result.state in STALE]
    if stale:
        rows = [(r.waiver.case or r.waiver.rule or "", words(f"waiver-{r.state}")) for r in stale]
        parts.append(table(rows, [words("waiver"), words("state")]))
    closing = [(words("device"), words.device()), (words("scope"), words.scope())]
    closing += [(words("row-note"), text) for text in words.caveats()]
    if report.kind == "certify":
        closing += [
            (words(f"level-{level}"), words(f"verdict-{v}")) for level, v in report.levels.items()
        ]
    closing.append((words("verdict"), words(f"verdict-{report.verdict}")))
    return "\n\n".join([*parts, table(closing)])


def _by_area(words: Words) -> str:
    areas: dict[str, list[CaseResult]] = {}
    for case in words.report.cases:
        areas.setdefault(case.id.partition("/")[0], []).append(case)
    rows = [[area, *status_counts(cases)] for area, cases in areas.items()]
    rows += [[words("total"), *status_counts(words.report.cases)]] * (len(rows) > 1)
    return table(rows, [words("area"), *words.status_headers()])
