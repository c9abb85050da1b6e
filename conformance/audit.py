"""Judges the replies kept in a run's folder again, and lists where its report says otherwise."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ascert.conformance.bundle import Bundle
from ascert.conformance.merge import start_of
from ascert.conformance.merge_results import Part, join
from ascert.conformance.offline import recorded_run
from ascert.conformance.record import Origin, record_run
from ascert.conformance.results import CaseResult, Report
from ascert.conformance.runner import Run
from ascert.conformance.session import point_results
from ascert.conformance.suite import SUITE_VERSION, Plan, plan_run, shard_of
from ascert.devices.recorded import MAX_RESULTS_BYTES, RecordedLink
from ascert.spec.files import read_bytes
from ascert.spec.language import Note, UserError, note
from ascert.spec.rulebook import Spec

_SHOWN_CHARACTERS = 160


def audit(report: Report, folder: Path, spec: Spec, bundle: Bundle | None = None) -> list[Note]:
    """The differences. `bundle` supplies the suite of a run that another release exported."""
    if report.kind != "certify":
        raise UserError("offline.audit-kind", path=folder, kind=report.kind)
    replies = {
        name: read_bytes(folder / f"{name}.jsonl", MAX_RESULTS_BYTES)
        for name in _reply_files(report)
    }
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in replies.items()}
    found = list(_foundations(report, spec, bundle))
    try:
        origin = Origin(started=start_of(report, folder))
        suite = bundle.manifest.cases if bundle else None
        links = [RecordedLink(folder / f"{name}.jsonl", text) for name, text in replies.items()]
        plan = plan_run(spec, report.scope, links[0].hello.product, suite)
        run, results, unused = _judge_again(report, links, plan, spec)
    except UserError as error:  # an honest run leaves nothing that cannot be judged
        return [*found, *_differences("digests.", report.digests, digests, digests), error.note]
    results = _as_far_as_it_got(report, results, plan)
    waivers = [result.waiver for result in report.waivers]
    fresh = record_run(run, plan, results, origin, waivers, shrink=False).report
    digests |= {key: value for key, value in fresh.digests.items() if key != "replies"}
    found += _differences("", _overview(report), _overview(replace(fresh, digests=digests)))
    return [*found, *_case_differences(report.cases, fresh.cases), *unused]


def _reply_files(report: Report) -> list[str]:
    """Their stems. A merge keeps its shards' replies apart if their probes went differently."""
    count = sum(name.startswith("replies-") for name in report.digests)
    return [f"replies-{number}" for number in range(1, count + 1)] or ["replies"]


def _foundations(report: Report, spec: Spec, bundle: Bundle | None) -> Iterator[Note]:
    ours = bundle.manifest.suite_version if bundle else SUITE_VERSION
    if report.suite_version != ours:
        yield note("offline.audit-suite", found=report.suite_version, ours=ours)
    if report.spec != spec.document:
        theirs = Spec(report.spec).rules
        keys = [key for key in theirs | spec.rules if theirs.get(key) != spec.rules.get(key)]
        yield note("offline.audit-spec", rules=_brief(keys or "spec"))
    if report.scope.profile == "silicon":
        yield from _differences("scope.", {"level": report.scope.level}, {"level": "functional"})


def _judge_again(
    report: Report, links: list[RecordedLink], plan: Plan, spec: Spec
) -> tuple[Run, list[CaseResult], list[Note]]:
    """Also says which replies no case asked for: those of cases that left the scope."""
    parts, unused = [], []
    for number, link in enumerate(links, 1):
        scope = replace(report.scope, shard=(number, len(links)))
        run = recorded_run(link, spec, report.scope)
        results = run.execute(shard_of(plan, scope))
        if run.ended_early:
            raise KeyboardInterrupt  # nothing else ends a run over a file
        points = point_results(spec, run.points, run.readings, scope.pinned)
        parts.append(Part(results, {point.point: tuple(point.readings) for point in points}))
        asked = set(run.transcript)
        spare = [reply.number for reply in link.replies.values() if reply.line not in asked]
        if spare := sorted(spare + link.truncated):
            unused.append(note("offline.unused", path=link.path, count=len(spare), line=spare[0]))
        if link.hello != links[0].hello:
            unused.append(note("offline.second-device", path=link.path, line=1))
    if len(links) > 1:
        run, results = join(parts, plan, spec, report.scope, links[0].hello)
    return run, results, unused


def _as_far_as_it_got(report: Report, results: list[CaseResult], plan: Plan) -> list[CaseResult]:
    """Why a run ended early is not in its replies, so an unreached case keeps its reason."""
    if not report.ended_early:
        return results
    levels = {case.id: plan.level_of(case) for case in plan.cases}
    unreached = {
        case.id: case
        for case in report.cases
        if case.status == "not-run" and not case.failure and case.level == levels.get(case.id)
    }
    return [unreached.get(r.id, r) if r.status == "not-run" else r for r in results]


def _overview(report: Report) -> dict[str, Any]:
    """All but the cases, by place in report.json."""
    device = msgspec.structs.asdict(report.device)
    return {
        "verdict": report.verdict,
        **{f"levels.{level}": verdict for level, verdict in report.levels.items()},
        **{f"device.{name}": value for name, value in device.items()},
        "amended_rules": sorted(report.amended_rules),
        **{f"digests.{name}": digest for name, digest in report.digests.items()},
        "readings": [result.point for result in report.readings],
        **{f"readings[{r.point}]": [r.state, *r.readings] for r in report.readings},
        **{f"waivers[{index}]": [w.state, *w.cases] for index, w in enumerate(report.waivers)},
        "causes": [cause.rule for cause in report.causes],
        **{f"causes[{cause.rule}].cases": cause.cases for cause in report.causes},
    }


def _case_differences(stated: list[CaseResult], fresh: list[CaseResult]) -> Iterator[Note]:
    counts = Counter(case.id for case in stated)
    yield from (note("offline.case-twice", id=key) for key, count in counts.items() if count > 1)
    by_id = {case.id: case for case in stated}
    for case in fresh:
        theirs = by_id.pop(case.id, None)
        if theirs is None:
            yield note("offline.case-missing", id=case.id, status=case.status)
        elif first := next(_differences(f"{case.id}: ", _fields(theirs), _fields(case)), None):
            yield first
    yield from (note("offline.case-extra", id=key) for key in by_id)


def _fields(case: CaseResult) -> dict[str, Any]:
    """What the replies decide, status first. The device's log is not among them."""
    failure = case.failure and replace(case.failure, log="")
    fields = msgspec.structs.asdict(replace(case, file=None, failure=failure))
    return {"status": case.status} | fields


def _differences(
    prefix: str, stated: Mapping[str, Any], fresh: Mapping[str, Any], only: Mapping[str, Any] = {}
) -> Iterator[Note]:
    for key in only or {**fresh, **stated}:
        if stated.get(key) != fresh.get(key):
            values = {"stated": _brief(stated.get(key)), "found": _brief(fresh.get(key))}
            yield note("offline.differs", name=prefix + key, **values)


def _brief(value: object) -> str:
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    return text[:_SHOWN_CHARACTERS] + "..." * (len(text) > _SHOWN_CHARACTERS)
