"""Joins what the shards of any run found: their results, and the readings that they saw."""

from collections.abc import Sequence

from msgspec.structs import replace

from ascert.conformance.journal.endings import KILLED
from ascert.conformance.journal.entries import Ended, Origin
from ascert.conformance.journal.planned import Planned
from ascert.conformance.journal.state import Journal
from ascert.conformance.merging.plans import Plans
from ascert.conformance.merging.shards import start_of
from ascert.conformance.programs.case import Case
from ascert.conformance.results import FAILING, CaseResult, Failure, Report
from ascert.conformance.running.runner import Request, journal_without_device
from ascert.conformance.suite import SUITE_VERSION, Plan
from ascert.conformance.verdicts.bins_file import stored_bins
from ascert.conformance.verdicts.stored import StoredRun
from ascert.spec.language import UserError, note
from ascert.spec.rulebook import Spec


def join_shards(
    shards: Sequence[StoredRun], plans: Plans, spec: Spec, command: str
) -> tuple[Journal, list[CaseResult]]:
    reports, first = [shard.report for shard in shards], shards[0].report
    for shard, own in zip(shards, plans.of_shards, strict=True):
        _check_cases(shard, own, spec)
    # The last start, so that a waiver which expired between two shards counts as expired.
    started = max(start_of(shard.report, shard.path) for shard in shards)
    origin = Origin(", ".join(dict.fromkeys(r.target for r in reports)), command, started)
    waivers = [result.waiver for result in first.waivers]
    scope, seed = replace(first.scope, shard=None), first.effort.seed if first.effort else None
    request = Request(first.kind, spec, scope, origin, waivers, seed)
    journal, cases = join(reports, request, plans.whole)
    if first.suite_version != SUITE_VERSION:  # its own release's rules are no amendment
        of_release = {"suite_version": first.suite_version, "amended_rules": first.amended_rules}
        journal.started = replace(journal.started, **of_release)
    parts = [stored_bins(shard) for shard in shards]
    journal.bins = {name for part in parts for name in part or ()}
    journal.bins_in_doubt = None in parts
    if first.coverage:  # the shards' release may have other bins than this one
        totals = {rule: count.total for rule, count in first.coverage.rules.items()}
        journal.started = replace(journal.started, bin_totals=totals)
    return journal, cases


def join(
    reports: Sequence[Report], request: Request, plan: Plan
) -> tuple[Journal, list[CaseResult]]:
    """A case that several shards ran, such as a probe, counts once, by its worst result."""
    spec, first = request.spec, reports[0]
    journal = journal_without_device(request, first.device, plan)
    journal.started = replace(journal.started, ascert_version=first.ascert_version)
    endings = [report.ended_early for report in reports if report.ended_early]
    journal.ended = Ended(KILLED if KILLED in endings else next(iter(endings), None))
    journal.seconds = round(sum(report.seconds for report in reports), 2)
    journal.resumptions = [each for report in reports for each in report.resumed]
    found: dict[str, CaseResult] = {}
    for case in (case for report in reports for case in report.cases):
        if case.id not in found or _severity(case) > _severity(found[case.id]):
            found[case.id] = replace(case, file=None)
    for probe in plan.probes:
        if probe.id in found and found[probe.id].failure:
            continue
        every = journal.readings.get(probe.rule) or tuple(spec.points[probe.rule].readings)
        shown = _readings_shown(reports, probe.rule, every)
        if len(shown) > 1:
            found[probe.id] = _disagreement(probe, shown, every, plan, spec)
        elif shown:
            journal.shown[probe.rule] = shown[0]
    extra = [probe.id for probe in plan.probes if probe.id not in plan.cases.ids]
    planned = [found.pop(key) for key in (*extra, *plan.cases.ids) if key in found]
    return journal, [*planned, *found.values()]  # what is left is a fuzzer's findings


def _severity(case: CaseResult) -> tuple[bool, bool]:
    return case.failure is not None, case.status == "not-run"


def _readings_shown(
    reports: Sequence[Report], point: str, every: tuple[str, ...]
) -> list[tuple[str, ...]]:
    """An open point matters only in a shard that went on to judge cases with it open."""
    shown = []
    for report in reports:
        judged = any(c.status != "not-run" and not c.id.startswith("probe/") for c in report.cases)
        for result in (r for r in report.readings if r.point == point and not r.unconfirmed):
            if judged or set(result.readings) != set(every):
                shown.append(tuple(result.readings))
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


def _check_cases(shard: StoredRun, plan: Plan | Planned, spec: Spec) -> None:
    """A shard has each of its own cases once, and beside them only probes that failed."""
    report = shard.report
    if report.kind != "fuzz":  # whose cases are whatever it found
        plan = plan.suited_to(report.device) if isinstance(plan, Plan) else plan
        own = list(plan.cases.ids)
        probes = {probe.id for probe in plan.probes}.difference(own)
        listed = [case.id for case in report.cases if not (case.id in probes and case.failure)]
        if listed != own or report.digests.get("cases") != plan.digest:
            raise UserError("offline.merge-cases", path=shard.path)
    if not all(map(_is_sound, report.cases)) or not _knows_readings(report, plan, spec):
        raise UserError("run.not-a-report", path=shard.path, place="`$.cases`, `$.readings`")


def _is_sound(case: CaseResult) -> bool:
    return (case.status in (*FAILING, "waived")) == bool(case.failure and case.failure.rules)


def _knows_readings(report: Report, plan: Plan | Planned, spec: Spec) -> bool:
    points = {result.point for result in report.readings if result.readings}
    return {probe.rule for probe in plan.probes} <= points <= spec.points.keys()
