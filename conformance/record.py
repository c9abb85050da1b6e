"""Turns a finished run into its report and failure files."""

import hashlib
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from fnmatch import fnmatchcase
from functools import cache
from importlib import metadata
from typing import Any

import msgspec
from msgspec.structs import replace

from ascert.conformance.case import Case
from ascert.conformance.cases import build_cases
from ascert.conformance.causes import group_by_cause
from ascert.conformance.executor import call
from ascert.conformance.reducer import Reduction, minimise
from ascert.conformance.results import (
    LEVELS,
    CaseResult,
    Cause,
    Failure,
    Report,
    Waiver,
    WaiverResult,
    verdict_of,
)
from ascert.conformance.runner import Run
from ascert.conformance.session import point_results
from ascert.conformance.suite import SUITE_VERSION, Plan, matches
from ascert.conformance.waivers import apply_waivers
from ascert.spec.language import UserError
from ascert.spec.program import PROGRAM_VERSION, ProgramFile
from ascert.spec.rulebook import Spec

MAX_FAILURE_FILES = 200
SHRINK_SECONDS = 3.0  # for one cause
SHRINK_SECONDS_IN_ALL = 20.0


@dataclass(frozen=True)
class Origin:
    """How and when a run was asked for."""

    target: str = ""
    command: str = ""
    started: datetime = field(default_factory=lambda: datetime.now().astimezone())


@dataclass(frozen=True)
class Record:
    """A report and the files beside it, by their path within the run's folder."""

    report: Report
    files: dict[str, bytes]


def record_run(
    run: Run,
    plan: Plan,
    results: list[CaseResult],
    origin: Origin,
    waivers: Sequence[Waiver] = (),
    shrink: bool = True,
) -> Record:
    product, is_shard = run.hello.product, run.scope.shard is not None
    results, used = waive(results, waivers, origin.started.date(), run.spec, product, is_shard)
    programs = {case.id: case for case in (*plan.probes, *plan.cases)}
    files: dict[str, bytes] = {}
    causes = group_by_cause(results)
    deadline = time.monotonic() + SHRINK_SECONDS_IN_ALL * shrink
    for index, cause in enumerate(causes[:MAX_FAILURE_FILES]):
        case = programs[cause.example]
        if time.monotonic() < deadline and (
            not run.ended_early or run.ended_early.key == "run.fail-fast"
        ):
            try:
                case, cause = shrink_cause(run, case, cause, SHRINK_SECONDS)
            except (KeyboardInterrupt, UserError):
                deadline = 0
        causes[index] = replace(
            cause, file=add_failure_file(files, case, cause.failure, cause.rule)
        )
    written = {cause.example: cause.file for cause in causes}
    for result in results:
        if result.failure and result.id not in written and len(files) < MAX_FAILURE_FILES:
            written[result.id] = add_failure_file(files, programs[result.id], result.failure)
    results = [replace(r, file=written[r.id]) if r.id in written else r for r in results]
    files["replies.jsonl"] = b"\n".join([*run.transcript, b""])
    digests = {"cases": plan.digest, "replies": hashlib.sha256(files["replies.jsonl"]).hexdigest()}
    return Record(build_report(run, results, origin, used, causes=causes, digests=digests), files)


def shrink_cause(
    run: Run, case: Case, cause: Cause, seconds: float, known_rules: frozenset[str] = frozenset()
) -> tuple[Case, Cause]:
    hangs = cause.failure.problem.key == "device.timeout"
    task = Reduction(case, run.previous.get(case.id, []), run.readings, seconds, hangs, known_rules)
    reduced = call(run.executor, minimise, task)
    failure = reduced.failure or cause.failure
    return reduced.case, replace(cause, failure=failure, unstable=not reduced.failure)


def waive(
    results: Sequence[CaseResult],
    waivers: Sequence[Waiver],
    today: date,
    spec: Spec,
    product: str,
    is_shard: bool,
) -> tuple[list[CaseResult], list[WaiverResult]]:
    every_id = cache(lambda: [case.id for case in build_cases(spec, "full", product)])

    def exists(waiver: Waiver) -> bool:
        case, rule = waiver.case, waiver.rule
        has_rule = not rule or any(fnmatchcase(known, rule) for known in spec.rules)
        return has_rule and (not case or any(matches(known, case) for known in every_id()))

    return apply_waivers(results, waivers, today, exists, is_shard)


def add_failure_file(files: dict[str, bytes], case: Case, failure: Failure, rule: str = "") -> str:
    """A program file that `ascert replay` runs, one step a line. Returns its path."""
    head = {"program_version": PROGRAM_VERSION, "id": case.id, "rule": rule or failure.rules[0]}
    program = msgspec.to_builtins(ProgramFile(case.steps, case.before, case.twin, case.power_on))
    lines = []
    for key, value in (head | program | {"failure": failure}).items():
        text = msgspec.json.encode(value)
        if isinstance(value, list):
            text = b"[\n    " + b",\n    ".join(map(msgspec.json.encode, value)) + b"\n  ]"
        lines.append(b'  "%s": %s' % (key.encode(), text))
    stem = "failures/" + re.sub(r"[^\w.+-]+", "-", case.id)
    name = next(
        n for i in range(len(files) + 1) if (n := f"{stem}{f'-{i}' * bool(i)}.json") not in files
    )
    files[name] = b"{\n" + b",\n".join(lines) + b"\n}\n"
    return name


def build_report(
    run: Run,
    results: list[CaseResult],
    origin: Origin,
    waivers: Sequence[WaiverResult] = (),
    **rest: Any,
) -> Report:
    digests = {
        "spec": run.spec.digest,
        **rest.pop("digests", {}),
        "waivers": waivers_digest(waivers),
    }
    return Report(
        **verdicts(results, waivers),
        device=run.hello,
        target=origin.target,
        scope=run.scope,
        ascert_version=metadata.version("ascert"),
        suite_version=SUITE_VERSION,
        amended_rules=list(run.spec.amended),
        command=origin.command,
        started=origin.started.isoformat(timespec="seconds"),
        seconds=round(time.time() - origin.started.timestamp(), 2),
        ended_early=run.ended_early,
        digests=digests,
        readings=point_results(run.spec, run.points, run.readings, run.scope.pinned),
        waivers=list(waivers),
        cases=results,
        spec=run.spec.document,
        **rest,
    )


def verdicts(results: Sequence[CaseResult], waivers: Sequence[WaiverResult]) -> dict[str, Any]:
    """The report's `verdict` and `levels`."""
    by_level = {level: [case for case in results if case.level == level] for level in LEVELS}
    levels = {level: verdict_of(cases) for level, cases in by_level.items() if cases}
    return {"verdict": verdict_of(results, waivers), "levels": levels}


def waivers_digest(waivers: Sequence[WaiverResult]) -> str:
    return hashlib.sha256(msgspec.json.encode([result.waiver for result in waivers])).hexdigest()
