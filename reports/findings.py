"""What went wrong or was left out: failures by cause, cases not run, and waivers."""

import shlex
from collections import defaultdict

from ascert.conformance.results import STALE, Cause, Report, Scope, WaiverResult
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
)
from ascert.reports.layout_figure import layout_figure
from ascert.reports.register_figure import misread_register
from ascert.reports.spec_tables import source_text
from ascert.reports.words import Words
from ascert.spec.language import say

DETAILED_CAUSES = 40
LISTED_ROWS = 200
_LISTED_CASES = 3
_LISTED_PATTERNS = 20
_CODE_ROWS = ("call", "input", "ctrl", "log")


def failures(words: Words, prefix: str = "") -> list[Block]:
    """`prefix` keeps the anchors of an included run apart."""
    causes = words.report.causes
    if not causes:
        return []
    anchors = [f"{prefix}cause-{number}" for number in range(1, DETAILED_CAUSES + 1)]
    rows: list[list[Value]] = [
        [
            Cell(str(index + 1), link=anchors[index] if index < DETAILED_CAUSES else ""),
            Cell(cause.rule, "code", detail=words.statement(cause.rule)),
            clip(cause.failure.problem.in_(words.lang), 300),
            len(cause.cases),
        ]
        for index, cause in enumerate(causes[:LISTED_ROWS])
    ]
    blocks: list[Block] = [Paragraph(words.phrase("failures-intro"))]
    if len(causes) > 1:
        blocks.append(Table(rows, words.phrase("cause-headers").split("|")))
    for index, (cause, anchor) in enumerate(zip(causes, anchors, strict=False)):
        blocks.append(Group("cause", _cause(words, index + 1, cause), anchor))
    return blocks + _left_out(words, len(causes) - DETAILED_CAUSES)


def not_run(words: Words) -> list[Block]:
    if words.report.kind == "fuzz":  # its programs are counted, and have no ids
        counts: list[list[Value]] = [[why, count] for why, count in words.not_run()]
        return [Table(counts, words.phrase("skip-headers").split("|"))] if counts else []
    reasons: defaultdict[str, list[str]] = defaultdict(list)
    for case in words.report.cases:
        if case.status == "not-run":
            reasons[clip(case.reason.in_(words.lang), 300) if case.reason else ""].append(case.id)
    if not reasons:
        return []
    ranked = sorted(reasons.items(), key=lambda item: -len(item[1]))
    rows: list[list[Value]] = [[why, len(ids), code(ids[0])] for why, ids in ranked[:LISTED_ROWS]]
    return [
        Paragraph(words.phrase("not-run-intro")),
        Table(rows, words.phrase("not-run-headers").split("|")),
        *_left_out(words, len(ranked) - LISTED_ROWS),
    ]


def waivers(words: Words) -> list[Block]:
    """Patterns that share a reason, a date and a state stand in one row. Stale ones come first."""
    groups: defaultdict[tuple[str, str | None, str], list[WaiverResult]] = defaultdict(list)
    for result in sorted(words.report.waivers, key=lambda result: result.state not in STALE):
        groups[result.waiver.reason, result.waiver.expires, result.state].append(result)
    if not groups:
        return []
    rows: list[list[Value]] = []
    for (reason, expires, state), results in list(groups.items())[:LISTED_ROWS]:
        patterns = [" & ".join(filter(None, (r.waiver.case, r.waiver.rule))) for r in results]
        excused = len({key for result in results for key in result.cases})
        until = expires or words.phrase("no-expiry")
        rows.append(
            [
                _some(words, patterns, _LISTED_PATTERNS),
                reason,
                until,
                words.badge("waiver", state),
                excused,
            ]
        )
    return [
        Table(rows, words.phrase("waiver-headers").split("|")),
        *_left_out(words, len(groups) - LISTED_ROWS),
    ]


def reading_options(scope: Scope) -> list[str]:
    """The options that require the same readings."""
    options = [f"--reading={point}={reading}" for point, reading in scope.pinned.items()]
    return [*options, f"--edition={scope.edition}"] if scope.edition else options


def replay_command(report: Report, file: str) -> str:
    """`file` is relative to the run's folder, which may since have moved."""
    options = reading_options(report.scope)
    if report.amended_rules:
        options += ["--spec", "DIR"]
    is_live = report.target and not report.target.startswith("offline:")
    target = report.target if is_live else "..."
    return shlex.join(["ascert", "replay", file, "--target", target, *options])


def _cause(words: Words, number: int, cause: Cause) -> list[Block]:
    failure, rule = cause.failure, words.rules.get(cause.rule)
    rows: list[tuple[str, Value]] = []
    if rule:
        grade = say(f"tables.grade-{rule.source.grade}", words.lang)
        source = words.phrase("labelled", label=grade, text=source_text(rule.source, words.lang))
        statement = Cell(words.statement(rule.id), detail=source)
        rows.append((words("row-rule"), statement))
    rows.append((words.phrase("row-case"), code(cause.example)))
    as_code = [words(f"row-{key}") for key in _CODE_ROWS]
    for label, text in words.failure_rows(failure, cause.rule)[1:]:
        rows.append((label, code(text) if label in as_code else text))
    if ranges := [span for key in cause.cases for span in _wrong_inputs(words, key)]:
        rows.append((words.phrase("row-wrong-inputs"), _some(words, ranges, _LISTED_PATTERNS)))
    if suspects := [other for other in failure.rules if other != cause.rule]:
        rows.append((words.phrase("row-suspects"), code(", ".join(suspects[:_LISTED_CASES]))))
    if others := [key for key in cause.cases if key != cause.example]:
        rows.append((words("row-also"), _some(words, others)))
    if cause.unstable:
        rows.append((words("row-note"), words("unstable")))
    if cause.file:
        rows.append((words("row-replay"), code(replay_command(words.report, cause.file))))
    title = words.phrase("cause-title", number=number, rule=clip(cause.rule, 200))
    blocks: list[Block] = [
        Heading(title, words.badge("status", words.status_of(cause))),
        Table(rows),
    ]
    if failure.register:
        blocks.append(misread_register(words, failure.register))
    if failure.layout:
        blocks.append(layout_figure(words, failure.layout, failure.at))
    return blocks


def _wrong_inputs(words: Words, case_id: str) -> list[str]:
    case = words.cases.get(case_id)
    spans = case.wrong_inputs if case else []
    return [f"{case_id}  {low:#x}" + f"..{high:#x}" * (high != low) for low, high in spans]


def _some(words: Words, names: list[str], most: int = _LISTED_CASES) -> Cell:
    hidden = len(names) - most
    more = words.phrase("and-more", count=hidden) if hidden > 0 else ""
    return Cell("\n".join(names[:most]), "code", detail=more)


def _left_out(words: Words, count: int) -> list[Block]:
    return [Paragraph(words.phrase("left-out", count=count))] if count > 0 else []
