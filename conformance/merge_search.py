"""Joins the shards of a fuzz campaign or a sweep. Their failure files are carried as they are."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from ascert.conformance.causes import group_by_cause
from ascert.conformance.merge import Shard
from ascert.conformance.merge_results import join_shards
from ascert.conformance.record import Record, add_failure_file, build_report
from ascert.conformance.results import CaseResult, Cause, Effort
from ascert.conformance.suite import Plan, plan_programs
from ascert.conformance.sweep import sweep_cases
from ascert.spec.rulebook import Spec


def merge_search(shards: Sequence[Shard], spec: Spec, command: str) -> Record:
    first = shards[0].report
    is_sweep = first.kind == "sweep"
    cases = sweep_cases(spec, first.scope.only) if is_sweep else None
    plan = plan_programs(spec, cases, first.scope, first.device.product)
    run, results, origin = join_shards(shards, plan, spec, command)
    files: dict[str, bytes] = {}
    results = [_with_file(result, shards, plan, files) for result in results]
    if is_sweep:
        causes = group_by_cause(results)
    else:
        causes = _findings(results, shards)
        # That nothing was found is a result only if it holds for every shard.
        results = [r for r in results if not (causes and r.id == "fuzz/programs")]
    file_of = {result.id: result.file for result in results}
    report = build_report(
        run,
        results,
        origin,
        kind=first.kind,
        causes=[replace(cause, file=file_of[cause.example]) for cause in causes],
        effort=_total_effort([shard.report.effort or Effort() for shard in shards]),
        digests={"cases": plan.digest} if is_sweep else {},
    )
    return Record(report, files)


def _with_file(
    result: CaseResult, shards: Sequence[Shard], plan: Plan, files: dict[str, bytes]
) -> CaseResult:
    if not result.failure:
        return result
    for shard in shards:
        for case in (case for case in shard.report.cases if case.id == result.id):
            content = case.failure == result.failure and shard.failure_file(case.file)
            if content and case.file and files.setdefault(case.file, content) == content:
                return replace(result, file=case.file)
    for probe in (probe for probe in plan.probes if probe.id == result.id):
        return replace(result, file=add_failure_file(files, probe, result.failure))
    return result


def _findings(results: list[CaseResult], shards: Sequence[Shard]) -> list[Cause]:
    """A finding's id names its cause, so one that several shards made is there once."""
    theirs = {c.example: c for shard in reversed(shards) for c in shard.report.causes}
    return [
        theirs.get(result.id) or Cause(result.rule, [result.id], result.id, result.failure)
        for result in results
        if result.failure
    ]


def _total_effort(efforts: list[Effort]) -> Effort:
    """`bins_hit` is a lower bound, since a report does not say which bins were hit.

    Program n aims at bin n mod `bins` and goes to shard n mod N, so two shards can have a bin in
    common only if their numbers agree modulo the greatest common divisor.
    """
    classes = math.gcd(len(efforts), efforts[0].bins)
    return replace(
        efforts[0],
        programs=sum(effort.programs for effort in efforts),
        steps=sum(effort.steps for effort in efforts),
        inputs=sum(effort.inputs for effort in efforts),
        bins_hit=sum(max(e.bins_hit for e in efforts[at::classes]) for at in range(classes)),
    )
