"""Waivers: known failures that a certifier has accepted, each with a reason."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ascert.conformance.cases import every_id, ranked_ids
from ascert.conformance.journal.entries import Started
from ascert.conformance.results import CaseResult, Waiver, WaiverResult, WaiverState
from ascert.conformance.selection import areas_named, matches
from ascert.spec.convert import convert
from ascert.spec.files import read_document
from ascert.spec.language import UserError
from ascert.spec.rulebook import Spec

Blamed = Callable[[], dict[str, str]]  # gives, by case, the rule of its cause

WAIVERS_FORMAT = 1

# Year first, so that day and month are never mistaken for each other.
_DATE = re.compile(r"(\d{4})(?:[-/.年](\d\d?)[-/.月](\d\d?)日?|(\d\d)(\d\d))")
_WILDCARD = re.compile(r"[*?\[]")


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    """A waiver as it is typed. A reason may be just a ticket's number."""

    reason: str | int | None = None
    case: str | list[str] | None = None
    rule: str | list[str] | None = None
    expires: str | int | None = None


class _WaiverFile(msgspec.Struct, forbid_unknown_fields=True):
    format: int | str = WAIVERS_FORMAT
    waivers: list[_Entry] | None = None


def load_waivers(path: Path) -> list[Waiver]:
    """One waiver for each pattern, so that each of them goes stale on its own."""
    document: Any = read_document(path)
    document = {"waivers": document} if isinstance(document, list | None) else document
    version = document.get("format") if isinstance(document, dict) else None
    if isinstance(version, int | str) and str(version) != str(WAIVERS_FORMAT):
        raise UserError("input.version", path=path, found=version, known=WAIVERS_FORMAT)
    file: _WaiverFile = convert(document, _WaiverFile, path)
    waivers = []
    for index, entry in enumerate(file.waivers or []):
        try:
            waivers += _waivers_of(entry)
        except UserError as error:
            raise UserError("input.at", error.note, where=path, place=f"waivers[{index}]") from None
    return waivers


def expiry_date(typed: str | int | None) -> str | None:
    """As YYYY-MM-DD."""
    text = "" if typed is None else str(typed).strip()
    if not text:
        return None
    if match := _DATE.fullmatch(text):
        with suppress(ValueError):
            return date(*(int(part) for part in match.groups() if part)).isoformat()
    raise UserError("run.waiver-date", text=text[:40])


def _waivers_of(entry: _Entry) -> list[Waiver]:
    cases, rules = _patterns(entry.case), _patterns(entry.rule)
    reason = "" if entry.reason is None else str(entry.reason).strip()
    if cases == rules == [None]:
        raise UserError("run.waiver-pattern")
    if len(cases) > 1 and len(rules) > 1:
        raise UserError("report.waiver-lists")
    if not reason:
        raise UserError("run.waiver-reason")
    expires = expiry_date(entry.expires)
    return [Waiver(reason, case, rule, expires) for case in cases for rule in rules]


def _patterns(typed: str | list[str] | None) -> Sequence[str | None]:
    """An emptied pattern is an error: dropping it would widen the waiver."""
    if typed is None:
        return [None]
    patterns = [text.strip() for text in ([typed] if isinstance(typed, str) else typed)]
    if not patterns or not all(patterns):
        raise UserError("run.waiver-pattern")
    return patterns


def waive(
    cases: Sequence[CaseResult], run: Started, spec: Spec, blamed: Blamed
) -> tuple[list[CaseResult], list[WaiverResult]]:
    """Applies the run's waivers, as of the day on which it last started."""

    @cache
    def ranked() -> _Ids:
        return _Ids(ranked_ids(spec, run.hello.product))

    @cache
    def unranked() -> _Ids:
        """Building the full tier takes seconds, so only the areas in doubt are built."""
        patterns = (waiver.case for waiver in run.waivers if waiver.case)
        areas = areas_named(pattern for pattern in patterns if not any(ranked().find(pattern)))
        return _ids_in(areas, spec, run.hello.product)

    def exists(waiver: Waiver) -> bool:
        case, rule = waiver.case, waiver.rule
        has_rule = not rule or any(fnmatchcase(known, rule) for known in spec.rules)
        return has_rule and (not case or any(ranked().find(case)) or any(unranked().find(case)))

    today, is_shard = run.origin.started.date(), run.scope.shard is not None
    return apply_waivers(cases, run.waivers, today, exists, is_shard, blamed)


def excused_by(run: Started, ids: Iterable[str]) -> Callable[[CaseResult], bool]:
    """Tells whether a waiver covers one failure, before the others are known."""
    index, today = _Ids(ids), run.origin.started.date().isoformat()
    rules: defaultdict[str, list[str]] = defaultdict(list)
    for waiver in (waiver for waiver in run.waivers if (waiver.expires or today) >= today):
        for key in index.find(waiver.case or "*"):
            rules[key].append(waiver.rule or "*")

    def is_excused(case: CaseResult) -> bool:
        blamed = case.failure.rules[0] if case.failure else ""
        return case.status == "fail" and any(fnmatchcase(blamed, glob) for glob in rules[case.id])

    return is_excused


@lru_cache(maxsize=1)
def _ids_in(areas: tuple[str, ...] | None, spec: Spec, product: str) -> "_Ids":
    return _Ids(every_id(spec, product, areas))


def apply_waivers(
    cases: Sequence[CaseResult],
    waivers: Sequence[Waiver],
    today: date,
    exists: Callable[[Waiver], bool],
    is_shard: bool = False,
    blamed: Blamed = dict,
) -> tuple[list[CaseResult], list[WaiverResult]]:
    """Only a plain failure can be waived. `exists` says if a waiver matches outside the scope.

    A shard cannot know that all of a waiver's cases pass; the merge decides that.
    """
    cases = [replace(case, status="fail") if case.status == "waived" else case for case in cases]
    if not waivers:
        return cases, []
    covered = _Matcher(cases, blamed())
    results = []
    for waiver in waivers:
        matched = covered(waiver)
        excused = [case.id for case in matched if case.status == "fail"]
        state: WaiverState = "out-of-scope"
        if waiver.expires and waiver.expires < today.isoformat():
            state, excused = "expired", []
        elif excused:
            state = "used"
        elif {case.status for case in matched} == {"pass"} and not is_shard:
            state = "now-passes"
        elif not matched and not exists(waiver):
            state = "matches-nothing"
        results.append(WaiverResult(waiver, state, excused))
    waived = {key for result in results for key in result.cases}
    return [replace(c, status="waived") if c.id in waived else c for c in cases], results


class _Ids:
    """Case ids by folder. A drafted waiver file has thousands of patterns to look up."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._below: defaultdict[str, list[str]] = defaultdict(list)
        for key in ids:
            self._below[""].append(key)
            path = key
            while path:
                self._below[path].append(key)
                path = path.rpartition("/")[0]

    def find(self, pattern: str) -> Iterable[str]:
        literal, *wild = _WILDCARD.split(pattern, maxsplit=1)
        if not wild:
            return self._below.get(literal.rstrip("/"), []) if literal.strip("/") else []
        candidates = self._below.get(literal.rpartition("/")[0], [])
        return (key for key in candidates if key.startswith(literal) and matches(key, pattern))


class _Matcher:
    """Finds a waiver's cases."""

    def __init__(self, cases: list[CaseResult], blamed: dict[str, str]) -> None:
        self._blamed = blamed
        self._cases = {case.id: case for case in cases}
        self._ids = _Ids(self._cases)

    def __call__(self, waiver: Waiver) -> list[CaseResult]:
        rule = waiver.rule
        found = [self._cases[key] for key in self._ids.find(waiver.case or "*")]
        if rule:
            return [c for c in found if any(fnmatchcase(key, rule) for key in self._rules(c))]
        return found

    def _rules(self, case: CaseResult) -> Iterable[str]:
        """A failure is excused under the rule that it is blamed on, not any that it rests on."""
        if case.failure:
            return [self._blamed.get(case.id, ""), *case.failure.rules[:1]]
        return [case.rule, *case.rules]
