"""A comparison of two runs, as text for the terminal."""

from ascert.conformance.results import Report
from ascert.conformance.verdicts.diff import KINDS, WORSE, CaseChange, Diff
from ascert.reports.document import clip
from ascert.reports.report_set import identity, shown_verdict
from ascert.reports.terminal import table
from ascert.reports.view import ReportView, listed_readings
from ascert.spec.language import Language, say

_SHOWN_CASES = 20
_SHOWN_SCOPE = 3
_SHOWN_DIGITS = 12


def comparison(diff: Diff, lang: Language, list_all: bool = False) -> str:
    view = ReportView(diff.new, lang)
    sides = [say("diff.old", lang), say("diff.new", lang)]
    old, new = _facts(diff.old, lang), _facts(diff.new, lang)
    facts = [(label, old[label], new[label]) for label in old]
    always = (view.text("device"), view.text("scope"), view.text("verdict"))
    parts = [table([row for row in facts if row[0] in always or row[1] != row[2]], ["", *sides])]

    def row(change: CaseChange) -> list[str]:
        statuses = [view.text(f"status-{s}") if s else "-" for s in (change.old, change.new)]
        case = view.cases.get(change.id)
        why = case.reason.in_(lang) if case and case.reason else view.blamed.get(change.id, "")
        return [change.id, *statuses, clip(why, 120)]

    for kind in KINDS:
        if changes := diff.cases[kind]:
            title = say(f"diff.{kind}", lang, count=len(changes))
            limit = _SHOWN_SCOPE if kind in ("added", "removed") else _SHOWN_CASES
            shown = changes if list_all else changes[:limit]
            lines = table(map(row, shown), [title, *sides, view.text("reason")])
            if hidden := len(changes) - len(shown):
                lines += "\n" + say("diff.more", lang, count=hidden)
            parts.append(lines)
    if diff.readings:
        rows = [(c.point, " / ".join(c.old), " / ".join(c.new)) for c in diff.readings]
        parts.append(table(rows, [say("diff.readings", lang, count=len(rows)), *sides]))
    worse = sum(len(diff.cases[kind]) for kind in WORSE)
    key = "diff.worse" if worse else "diff.no-worse"
    closing = say(key, lang, count=worse, common=diff.common)
    if removed := len(diff.cases["removed"]):
        closing += "\n" + say("diff.not-compared", lang, count=removed)
    return "\n\n".join([*parts, closing])


def _facts(report: Report, lang: Language) -> dict[str, str]:
    view = ReportView(report, lang)
    digests = {
        view.phrase(f"digest-{name}"): report.digests.get(name, "")[:_SHOWN_DIGITS]
        for name in ("spec", "cases", "waivers")
    }
    return {
        view.text("device"): clip(identity(report), 200),
        view.phrase("emulated"): clip(report.device.emulated or "-", 200),
        view.text("scope"): view.scope(),
        say("diff.pinned", lang): listed_readings(report.scope.pinned) or "-",
        view.text("edition"): report.edition or "-",
        view.phrase("versions"): view.versions(),
        **digests,
        view.text("verdict"): view.verdict(shown_verdict(report)),
    }
