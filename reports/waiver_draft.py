"""Drafts a waiver file from a run. It lists each failed case, so it excuses no later failure."""

import glob
from collections.abc import Sequence
from typing import Any

import yaml

from ascert.conformance.results import STALE, Report
from ascert.conformance.verdicts.waivers import WAIVERS_FORMAT
from ascert.reports.view import ReportView
from ascert.spec.language import Language, printable


def draft_waivers(
    report: Report,
    languages: Sequence[Language] = ("en",),
    reason: str = "",
    expires: str | None = None,
) -> str:
    """The run's own waivers that are not stale, then one for each cause.

    A file with an empty reason is refused, so a draft excuses nothing until a person fills it in.
    """
    views = [ReportView(report, lang) for lang in languages]
    statuses = {case.id: case.status for case in report.cases}
    head = [view.phrase("draft-head") for view in views]
    if crashes := sum(status in ("crash", "timeout") for status in statuses.values()):
        head += [view.phrase("draft-crashes", count=crashes) for view in views]
    entries = [_entry([], fields) for fields in _kept(report)]
    for cause in report.causes:
        if failed := [glob.escape(key) for key in cause.cases if statuses.get(key) == "fail"]:
            about = [f"{cause.rule}  {view.statement(cause.rule)}" for view in views]
            entries.append(_entry(about, {"reason": reason, "expires": expires, "case": failed}))
    return f"{_comments(head)}format: {WAIVERS_FORMAT}\nwaivers:\n" + "\n".join(entries)


def _kept(report: Report) -> list[dict[str, Any]]:
    """Case patterns that share everything else are joined into one entry again."""
    entries: dict[object, dict[str, Any]] = {}
    for waiver in (result.waiver for result in report.waivers if result.state not in STALE):
        shared = {"reason": waiver.reason, "expires": waiver.expires, "rule": waiver.rule}
        entry = entries.setdefault((*shared.values(), not waiver.case), shared)
        if waiver.case:
            entry.setdefault("case", []).append(waiver.case)
    return list(entries.values())


def _entry(about: list[str], fields: dict[str, Any]) -> str:
    given = {name: value for name, value in fields.items() if value is not None}
    return _comments(about) + yaml.safe_dump([given], allow_unicode=True, sort_keys=False)


def _comments(texts: list[str]) -> str:
    return "".join(f"# {line}\n" for text in texts for line in printable(text).splitlines())
