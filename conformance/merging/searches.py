"""Joins the shards of a fuzz campaign or a sweep. Their journals hold the samples for diagnosis."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from ascert.conformance.cases.sweeps import program_for
from ascert.conformance.merging.join import join_shards
from ascert.conformance.merging.plans import plans_of
from ascert.conformance.merging.shards import failure_file, journals_of
from ascert.conformance.merging.sweeps import join_parts
from ascert.conformance.results import CaseResult, Cause, Effort, count_skips
from ascert.conformance.suite import Plan
from ascert.conformance.verdicts.failure_files import add_failure_file
from ascert.conformance.verdicts.findings import finding_results
from ascert.conformance.verdicts.record import (
    WHOLE_SEARCH,
    Record,
    Results,
    record_of,
)
from ascert.conformance.verdicts.stored import StoredRun
from ascert.conformance.verdicts.sweep_causes import sweep_causes
from ascert.spec.rulebook import Spec


def merge_search(shards: Sequence[StoredRun], spec: Spec, command: str) -> Record:
    plans, is_sweep = plans_of(shards, spec), shards[0].report.kind == "sweep"
    journal, cases = join_shards(shards, plans, spec, command)
    plan, parts = plans.whole, defaultdict[str, list[CaseResult]](list)
    for result in (result for shard in shards for result in shard.report.cases):
        parts[result.id].append(result)
    sweeps = {case.id: case for case in plan.cases if is_sweep}
    files: dict[str, bytes] = {}

    def whole(result: CaseResult) -> CaseResult:
        example, sweep = result, sweeps.get(result.id)
        if sweep:
            result, example = join_parts(sweep, parts[result.id])
        if sweep and result.failure and example.status == "fail" and example.wrong_inputs:
            # The shard's file counts the wrong inputs of that shard alone.
            program = replace(sweep, steps=program_for(sweep, example.wrong_inputs[0][0], 1))
            return replace(result, file=add_failure_file(files, program, result.failure))
        return replace(result, file=_file_of(example, shards, plan, files))

    journals, findings, causes = journals_of(shards), list[CaseResult](), list[Cause]()
    if journals and not is_sweep:
        findings, causes = finding_results(journals, files)
        theirs = {case.id for shard in shards for case in shard.report.cases if case.failure}
        cases = [case for case in cases if case.id not in theirs]
    cases = list(map(whole, cases))
    effort = _total_effort([shard.report.effort or Effort() for shard in shards])
    if is_sweep:
        causes = sweep_causes(journals, cases, files)
        results = Results(cases, causes, files, {"cases": plan.digest}, effort=effort)
        return record_of(journal, results)
    causes += _findings(cases, shards)
    cases += findings
    if causes:  # that nothing was found is a result only if it holds for every shard
        cases = [case for case in cases if case.id != WHOLE_SEARCH]
    skips = count_skips(each for shard in shards for each in shard.report.skips)
    return record_of(journal, Results(cases, causes, files, effort=effort, skips=skips))


def _file_of(
    result: CaseResult, shards: Sequence[StoredRun], plan: Plan, files: dict[str, bytes]
) -> str | None:
    if not result.failure:
        return None
    for shard in shards:
        for case in (case for case in shard.report.cases if case.id == result.id):
            content = case.failure == result.failure and failure_file(shard, case.file)
            if content and case.file and files.setdefault(case.file, content) == content:
                return case.file
    for probe in (probe for probe in plan.probes if probe.id == result.id):
        return add_failure_file(files, probe, result.failure)
    return None


def _findings(results: list[CaseResult], shards: Sequence[StoredRun]) -> list[Cause]:
    """Without samples, findings of one name are taken for one cause, and no others are."""
    theirs = {c.example: c for shard in reversed(shards) for c in shard.report.causes}
    return [
        replace(
            theirs.get(result.id) or Cause(result.rule, [result.id], result.id, result.failure),
            cases=[result.id],
            file=result.file,
        )
        for result in results
        if result.failure
    ]


def _total_effort(efforts: list[Effort]) -> Effort:
    return Effort(
        programs=sum(effort.programs for effort in efforts),
        steps=sum(effort.steps for effort in efforts),
        inputs=sum(effort.inputs for effort in efforts),
        seed=efforts[0].seed,
    )
