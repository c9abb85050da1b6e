"""Waivers: known failures that a certifier has accepted, each with a reason."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import msgspec
import yaml
from msgspec.structs import replace

from ascert.conformance.causes import group_by_cause
from ascert.conformance.results import (
    FAILING,
    CaseResult,
    Report,
    Waiver,
    WaiverResult,
    WaiverState,
)
from ascert.conformance.suite import matches
from ascert.spec.convert import convert
from ascert.spec.files import read_document
from ascert.spec.language import UserError, note

WAIVERS_FORMAT = 1


class _WaiverFile(msgspec.Struct, forbid_unknown_fields=True):
    format: int = WAIVERS_FORMAT
    waivers: list[Waiver] | None = None


def load_waivers(path: Path) -> list[Waiver]:
    document: Any = read_document(path)
    document = {"waivers": document} if isinstance(document, list | None) else document
    if isinstance(document, dict) and document.get("format", WAIVERS_FORMAT) != WAIVERS_FORMAT:
        raise UserError("input.version", path=path, found=document["format"], known=WAIVERS_FORMAT)
    file: _WaiverFile = convert(document, _WaiverFile, path)
    waivers = []
    for index, waiver in enumerate(file.waivers or []):
        problem, expires = None, None
        try:
            expires = waiver.expires and date.fromisoformat(waiver.expires).isoformat()
        except ValueError:
            problem = note("run.waiver-date", text=waiver.expires)
        if not waiver.case and not waiver.rule:
            problem = note("run.waiver-pattern")
        elif not waiver.reason.strip():
            problem = note("run.waiver-reason")
        if problem:
            raise UserError("input.at", problem, where=path, place=f"waivers[{index}]")
        waivers.append(replace(waiver, expires=expires))
    return waivers


def apply_waivers(
    cases: Sequence[CaseResult],
    waivers: Sequence[Waiver],
    today: date,
    exists: Callable[[Waiver], bool],
    is_shard: bool = False,
) -> tuple[list[CaseResult], list[WaiverResult]]:
    """Only a plain failure can be waived. `exists` says if a waiver matches outside the scope.

    A shard cannot know that all of a waiver's cases pass; the merge decides that.
    """
    cases = [replace(case, status="fail") if case.status == "waived" else case for case in cases]
    blamed = (
        {key: cause.rule for cause in group_by_cause(cases) for key in cause.cases}
        if waivers
        else {}
    )
    results = []
    for waiver in waivers:
        matched = [case for case in cases if _covers(waiver, case, blamed)]
        excused = [case.id for case in matched if case.status == "fail"]
        statuses = {case.status for case in matched}
        state: WaiverState = "out-of-scope"
        if waiver.expires and waiver.expires < today.isoformat():
            state, excused = "expired", []
        elif excused:
            state = "used"
        elif "pass" in statuses and statuses.isdisjoint(FAILING) and not is_shard:
            state = "now-passes"
        elif not matched and not exists(waiver):
            state = "matches-nothing"
        results.append(WaiverResult(waiver, state, excused))
    waived = {key for result in results for key in result.cases}
    return [replace(c, status="waived") if c.id in waived else c for c in cases], results


def _covers(waiver: Waiver, case: CaseResult, blamed: dict[str, str]) -> bool:
    if waiver.case and not matches(case.id, waiver.case):
        return False
    rules: Iterable[str] = [blamed[case.id], case.failure.rules[0]] if case.failure else case.rules
    return not waiver.rule or any(fnmatchcase(rule, waiver.rule) for rule in rules)


def draft_waivers(report: Report) -> str:
    """One waiver for each failed case, grouped by cause. The reasons are left for a person."""
    status = {case.id: case.status for case in report.cases}
    kept = [result.waiver for result in report.waivers if result.state in ("used", "out-of-scope")]
    groups = [kept] * bool(kept)
    for cause in report.causes:
        groups.append([Waiver("", key) for key in cause.cases if status[key] == "fail"])
    lines = [f"format: {WAIVERS_FORMAT}", "waivers:"]
    for number, group in enumerate(filter(None, groups)):
        # The cases of one cause share their reason through a YAML anchor, so it is typed once.
        for index, waiver in enumerate(group):
            entry = msgspec.to_builtins(waiver)
            reason = entry.pop("reason")
            text = yaml.safe_dump(
                [entry | ({"reason": reason} if reason else {})], allow_unicode=True
            )
            lines += ["  " + line for line in text.splitlines()]
            if not reason:
                lines.append(
                    f"    reason: *cause{number}" if index else f'    reason: &cause{number} ""'
                )
    return "\n".join(lines) + "\n"
