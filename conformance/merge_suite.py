"""Joins the shards of the fixed suite into the record that one unsplit run would have made."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from ascert.conformance.bundle import embedded_spec
from ascert.conformance.case import Case
from ascert.conformance.executor import InlineExecutor
from ascert.conformance.merge import Shard, start_of
from ascert.conformance.offline import replace_report, unconnected
from ascert.conformance.record import Origin, Record, record_run
from ascert.conformance.results import FAILING, CaseResult, Failure, Report, Scope
from ascert.conformance.runner import Run
from ascert.conformance.session import starting_readings
from ascert.conformance.suite import SUITE_VERSION, Plan, plan_run, shard_of
from ascert.conformance.worker import Worker
from ascert.devices.recorded import MAX_RESULTS_BYTES, RecordedLink
from ascert.spec.language import UserError, note
from ascert.spec.protocol import Hello
from ascert.spec.rulebook import Spec

Shown = dict[str, tuple[str, ...]]  # the readings left, by open point


@dataclass(frozen=True)
class Part:
    """What one shard found. `readings` has each point that its cases depend on."""

    cases: list[CaseResult]
    readings: Shown


def merge_suite(shards: Sequence[Shard], command: str) -> Record:
    reports = [shard.report for shard in shards]
    first = reports[0]
    if first.suite_version != SUITE_VERSION:
        versions = {"found": first.suite_version, "ours": SUITE_VERSION}
        raise UserError("offline.merge-suite", path=shards[0].path, **versions)
    spec, scope = embedded_spec(first.spec, shards[0].path), replace(first.scope, shard=None)
    plan = plan_run(spec, scope, first.device.product)
    for shard in shards:
        _check_cases(shard, plan, spec)
    parts = [Part(r.cases, {p.point: tuple(p.readings) for p in r.readings}) for r in reports]
    run, results = join(parts, plan, spec, scope, first.device)
    run.ended_early = next(filter(None, (report.ended_early for report in reports)), None)
    # The last start, so that a waiver which expired between two shards counts as expired.
    started = max(start_of(shard.report, shard.path) for shard in shards)
    origin = Origin(", ".join(dict.fromkeys(r.target for r in reports)), command, started)
    waivers = [result.waiver for result in first.waivers]
    record = _with_shrunk_examples(record_run(run, plan, results, origin, waivers, False), shards)
    replies = _joined_replies(shards, plan)
    digests = {key: value for key, value in record.report.digests.items() if key != "replies"}
    digests |= {name: hashlib.sha256(content).hexdigest() for name, content in replies.items()}
    del record.files["replies.jsonl"]
    record.files.update({f"{name}.jsonl": content for name, content in replies.items()})
    return replace_report(
        record,
        digests=digests,
        seconds=round(sum(report.seconds for report in reports), 2),
        ascert_version=first.ascert_version,
    )


def join(
    parts: Sequence[Part], plan: Plan, spec: Spec, scope: Scope, hello: Hello
) -> tuple[Run, list[CaseResult]]:
    """A probe that several shards ran counts once, by its worst result."""
    found: dict[str, CaseResult] = {}
    for case in (case for part in parts for case in part.cases):
        if case.id not in found or (case.failure and not found[case.id].failure):
            found[case.id] = replace(case, file=None)
    executor = InlineExecutor(Worker(unconnected(hello), spec))
    run = Run(executor, spec, scope, hello, [], starting_readings(spec, hello, scope.pinned))
    run.points.update(point for case in plan.cases for point in plan.needs[case.id].points)
    for probe in plan.probes:
        if probe.id in found and found[probe.id].failure:
            continue
        every = run.readings.get(probe.rule) or tuple(spec.points[probe.rule].readings)
        shown = _readings_shown(parts, probe.rule, every)
        if len(shown) > 1:
            found[probe.id] = _disagreement(probe, shown, every, plan, spec)
        elif shown:
            run.readings[probe.rule] = shown[0]
    owned = {case.id for case in plan.cases}
    extra = [probe for probe in plan.probes if probe.id in found and probe.id not in owned]
    return run, [found[case.id] for case in (*extra, *plan.cases)]


def _readings_shown(
    parts: Sequence[Part], point: str, every: tuple[str, ...]
) -> list[tuple[str, ...]]:
    """An open point matters only in a shard that went on to judge cases with it open."""
    shown = []
    for part in (part for part in parts if point in part.readings):
        judged = any(c.status != "not-run" and not c.id.startswith("probe/") for c in part.cases)
        if judged or set(part.readings[point]) != set(every):
            shown.append(part.readings[point])
    return list(dict.fromkeys(shown))


def _disagreement(
    probe: Case, shown: list[tuple[str, ...]], every: tuple[str, ...], plan: Plan, spec: Spec
) -> CaseResult:
    """Readings that exclude each other fail. If one shard merely could not tell, nobody knows."""
    result = CaseResult(
        probe.id,
        plan.level_of(probe),
        "not-run",
        probe.rule,
        [probe.rule],
        spec.weakest_grade([probe.rule]),
    )
    if set(every).intersection(*shown):
        return replace(result, reason=note("offline.probe-missing"))
    readings = "; ".join(", ".join(names) for names in shown if set(names) != set(every))
    problem = note("offline.probes-disagree", readings=readings)
    return replace(result, status="fail", failure=Failure(problem, [probe.rule]))


def _check_cases(shard: Shard, whole: Plan, spec: Spec) -> None:
    """A shard has each of its own cases once, and beside them only probes that failed."""
    report, plan = shard.report, shard_of(whole, shard.report.scope)
    own = [case.id for case in plan.cases]
    probes = {probe.id for probe in plan.probes}.difference(own)
    listed = [case.id for case in report.cases if not (case.id in probes and case.failure)]
    if listed != own or report.digests.get("cases") != plan.digest:
        raise UserError("offline.merge-cases", path=shard.path)
    if not all(map(_is_sound, report.cases)) or not _knows_readings(report, plan, spec):
        raise UserError("run.not-a-report", path=shard.path, place="`$.cases`, `$.readings`")


def _is_sound(case: CaseResult) -> bool:
    return (case.status in (*FAILING, "waived")) == bool(case.failure and case.failure.rules)


def _knows_readings(report: Report, plan: Plan, spec: Spec) -> bool:
    points = {result.point for result in report.readings if result.readings}
    return {probe.rule for probe in plan.probes} <= points <= spec.points.keys()


def _with_shrunk_examples(record: Record, shards: Iterable[Shard]) -> Record:
    """Only the shards had the device, so a cause takes over an example that one of them shrank."""
    files = {case.id: case.file for case in record.report.cases}
    offers = [(shard, cause) for shard in shards for cause in shard.report.causes]
    causes = []
    for cause in record.report.causes:
        members = set(cause.cases)
        fitting = [offer for offer in offers if offer[1].example in members]
        fitting.sort(key=lambda o: (o[1].rule != cause.rule, o[1].example != cause.example))
        for shard, theirs in fitting:
            name = files[theirs.example] or cause.file
            if name and (content := shard.failure_file(theirs.file)):
                record.files[name] = content
                files[cause.example] = None if name == cause.file else cause.file
                files[theirs.example] = name
                cause = replace(theirs, rule=cause.rule, cases=cause.cases, file=name)
                break
        causes.append(cause)
    cases = [replace(case, file=files[case.id]) for case in record.report.cases]
    return replace_report(record, causes=causes, cases=cases)


def _joined_replies(shards: Sequence[Shard], plan: Plan) -> dict[str, bytes]:
    """By file stem. One transcript can stand for all only if the shards' probes went alike."""
    contents = [content for shard in shards if (content := shard.replies(MAX_RESULTS_BYTES))]
    if len(contents) < len(shards):
        return {}
    links = [RecordedLink(Path(s.path), text) for s, text in zip(shards, contents, strict=True)]
    by_case: dict[str, list[bytes]] = {}
    alike = not any(shard.report.ended_early for shard in shards)
    for shard, link in zip(shards, links, strict=True):
        own: dict[str, list[bytes]] = {
            case.id: [] for case in shard_of(plan, shard.report.scope).in_order()
        }
        for run_id, reply in link.replies.items():
            own.setdefault(run_id.rpartition("@")[0].partition("#")[0], []).append(reply.line)
        for key, lines in own.items():
            alike &= by_case.setdefault(key, lines) == lines
    if not alike:
        return {f"replies-{number}": content for number, content in enumerate(contents, 1)}
    lines = [line for case in plan.in_order() for line in by_case[case.id]]
    return {"replies": b"\n".join([links[0].hello_line, *lines, b""])}
