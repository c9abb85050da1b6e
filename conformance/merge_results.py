"""Joins what the shards of any run found: their results, and the readings that they saw."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ascert.conformance.case import Case
from ascert.conformance.executor import InlineExecutor
from ascert.conformance.merge import Shard, start_of
from ascert.conformance.offline import unconnected
from ascert.conformance.record import Origin
from ascert.conformance.results import FAILING, CaseResult, Failure, Report, Scope
from ascert.conformance.runner import Run
from ascert.conformance.session import starting_readings
from ascert.conformance.suite import Plan, shard_of
from ascert.conformance.worker import Worker
from ascert.spec.language import UserError, note
from ascert.spec.protocol import Hello
from ascert.spec.rulebook import Spec

Shown = dict[str, tuple[str, ...]]  # the readings left, by open point


@dataclass(frozen=True)
class Part:
    """What one shard found. `readings` has each point that its cases depend on."""

    cases: list[CaseResult]
    readings: Shown


def join_shards(
    shards: Sequence[Shard], plan: Plan, spec: Spec, command: str
) -> tuple[Run, list[CaseResult], Origin]:
    reports = [shard.report for shard in shards]
    for shard in shards:
        _check_cases(shard, plan, spec)
    parts = [Part(r.cases, {p.point: tuple(p.readings) for p in r.readings}) for r in reports]
    run, results = join(parts, plan, spec, replace(reports[0].scope, shard=None), reports[0].device)
    run.ended_early = next(filter(None, (report.ended_early for report in reports)), None)
    # The last start, so that a waiver which expired between two shards counts as expired.
    started = max(start_of(shard.report, shard.path) for shard in shards)
    targets = ", ".join(dict.fromkeys(report.target for report in reports))
    return run, results, Origin(targets, command, started)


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
    extra = [probe for probe in plan.probes if probe.id not in owned]
    planned = [found.pop(case.id) for case in (*extra, *plan.cases) if case.id in found]
    return run, [*planned, *found.values()]  # what is left is a fuzzer's findings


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
    report, plan = shard.report, whole
    if report.kind != "fuzz":  # whose cases are whatever it found
        plan = shard_of(whole, report.scope)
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
