"""From a journal to its verdict, report and files, however the run ended."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, SupportsBytes

import msgspec
from msgspec.structs import replace

from ascert.conformance.journal.endings import CTRL_C, KILLED
from ascert.conformance.journal.state import Journal
from ascert.conformance.judging.session import unreached_result
from ascert.conformance.programs.spool import digest_of
from ascert.conformance.results import (
    LEVELS,
    CaseResult,
    Cause,
    Effort,
    Level,
    Report,
    Skips,
    WaiverResult,
    count_skips,
    qualifiers_of,
    verdict_of,
)
from ascert.conformance.verdicts.bins_file import BINS, bins_digest, coverage_of, encode_bins
from ascert.conformance.verdicts.diagnosing import diagnose
from ascert.conformance.verdicts.extensions import extension_states
from ascert.conformance.verdicts.failure_files import MAX_FAILURE_FILES, add_failure_file
from ascert.conformance.verdicts.findings import finding_results
from ascert.conformance.verdicts.readings import edition_followed, point_results
from ascert.conformance.verdicts.sweep_causes import sweep_causes
from ascert.conformance.verdicts.sweep_results import sweep_result
from ascert.conformance.verdicts.waivers import waive
from ascert.devices.transport.recorded import RecordedLink
from ascert.spec.language import note

REPLIES = "replies.jsonl"
WHOLE_SEARCH = "fuzz/programs"  # the case that stands for a campaign with no finding


@dataclass(frozen=True)
class Record:
    """A report and the files beside it, by their path within the run's folder."""

    report: Report
    files: dict[str, SupportsBytes]


@dataclass
class Results:
    """The part of a record that depends on the kind of run."""

    cases: list[CaseResult]
    causes: list[Cause]
    files: dict[str, bytes]
    digests: dict[str, str] = field(default_factory=dict)
    waivers: list[WaiverResult] = field(default_factory=list)
    effort: Effort | None = None
    skips: list[Skips] | None = None  # where they are not among the cases


def conclude(journal: Journal) -> Record:
    """The one way to a verdict, for a run that is finished, interrupted or killed."""
    if journal.started.kind == "fuzz":
        return record_of(journal, _search_results(journal))
    if journal.started.kind == "sweep":
        return record_of(journal, _sweep_results(journal))
    results = suite_results(journal, [*_failed_probes(journal), *_cases_in_scope(journal)])
    replies = journal.replies()
    results.digests["replies"] = digest_of(replies)
    record = record_of(journal, results)
    record.files[REPLIES] = replies
    return record


def record_of(journal: Journal, results: Results) -> Record:
    started, readings = journal.started, point_results(journal)
    digests = {"spec": journal.spec.digest, **results.digests}
    skips = results.skips
    if skips is None:
        skips = count_skips(Skips(case.reason, 1) for case in results.cases if case.reason)
    files, coverage = dict[str, SupportsBytes](results.files), None
    if started.bin_totals and not journal.bins_in_doubt:
        coverage = coverage_of(journal.bins, started.bin_totals, BINS)
        files[BINS], digests["bins"] = encode_bins(journal.bins), bins_digest(journal.bins)
    report = Report(
        kind=started.kind,
        **verdicts(results.cases, results.waivers, journal.ended_early == KILLED),
        device=started.hello,
        target=started.origin.target,
        scope=started.scope,
        ascert_version=started.ascert_version,
        suite_version=started.suite_version,
        amended_rules=started.amended_rules,
        command=started.origin.command,
        started=started.origin.started.isoformat(timespec="seconds"),
        seconds=journal.seconds,
        ended_early=journal.ended_early,
        resumed=journal.resumptions,
        skips=skips,
        digests=digests | {"waivers": waivers_digest(results.waivers)},
        effort=results.effort,
        coverage=coverage,
        readings=readings,
        edition=edition_followed(journal.spec, readings, results.cases),
        waivers=results.waivers,
        causes=results.causes,
        cases=results.cases,
        spec=started.spec,
    )
    report = replace(report, qualifiers=qualifiers_of(report), extensions=extension_states(report))
    return Record(report, files)


def verdicts(
    results: Sequence[CaseResult], waivers: Sequence[WaiverResult], was_killed: bool = False
) -> dict[str, Any]:
    """The report's `verdict` and `levels`. A run that never wrote its report has no pass."""
    by_level = {level: [case for case in results if case.level == level] for level in LEVELS}
    levels = {level: verdict_of(cases) for level, cases in by_level.items() if cases}
    verdict = verdict_of(results, waivers)
    if was_killed and verdict == "conformant":
        verdict = "incomplete"
    return {"verdict": verdict, "levels": levels}


def waivers_digest(waivers: Sequence[WaiverResult]) -> str:
    return hashlib.sha256(msgspec.json.encode([result.waiver for result in waivers])).hexdigest()


def without_files(report: Report) -> Report:
    """For a report whose other files are not written."""
    causes = [replace(cause, file=None) for cause in report.causes]
    cases = [replace(case, file=None) if case.file else case for case in report.cases]
    coverage = report.coverage and replace(report.coverage, file=None)
    return replace(report, causes=causes, cases=cases, coverage=coverage)


def suite_results(
    journal: Journal, cases: Sequence[CaseResult], links: Sequence[RecordedLink] | None = None
) -> Results:
    """Applies the waivers, groups the failures and makes their files.

    `links` hold the replies, where the journal does not.
    """
    diagnosis = diagnose(journal, cases, links)
    cases, waivers = waive(cases, journal.started, journal.spec, diagnosis.blamed)
    programs = journal.plan.in_order().by_id
    files: dict[str, bytes] = {}
    causes = diagnosis.causes(cases)
    for index, cause in enumerate(causes[:MAX_FAILURE_FILES]):
        program = programs[cause.example]
        if shrunk := journal.shrunk_example(cause):
            program = shrunk.case
            cause = replace(cause, failure=shrunk.failure, unstable=shrunk.unstable)
        file = add_failure_file(files, program, cause.failure, cause.rule, cause.terms)
        causes[index] = replace(cause, file=file)
    written = {cause.example: cause.file for cause in reversed(causes)}
    for case in cases:
        if case.failure and case.id not in written and len(files) < MAX_FAILURE_FILES:
            written[case.id] = add_failure_file(files, programs[case.id], case.failure)
    cases = [replace(c, file=written[c.id]) if c.id in written else c for c in cases]
    return Results(cases, causes, files, {"cases": journal.plan.digest}, waivers)


def judged_cases(journal: Journal) -> list[CaseResult]:
    """Those that a report of the fixed suite lists and that were reached, in its order."""
    reached = map(journal.judged.get, journal.plan.cases.ids)
    return [*_failed_probes(journal), *(judged.result for judged in reached if judged)]


def _cases_in_scope(journal: Journal) -> list[CaseResult]:
    spec, product, reason = journal.spec, journal.started.hello.product, journal.ended_early
    results, at_start, probed = [], journal.starting_readings, journal.readings
    for case_id in journal.plan.cases.ids:
        if judged := journal.judged.get(case_id):
            results.append(judged.result)
        else:
            case = journal.plan.cases.by_id[case_id]
            readings = at_start if case.is_probe else probed
            results.append(unreached_result(spec, case, readings, product, reason))
    return results


def _failed_probes(journal: Journal) -> list[CaseResult]:
    """A probe outside the scope is run for the sake of other cases, and listed only if it fails."""
    in_scope = journal.plan.cases.ids
    judged = (journal.judged.get(p.id) for p in journal.plan.probes if p.id not in in_scope)
    return [each.result for each in judged if each and each.result.failure]


def _sweep_results(journal: Journal) -> Results:
    files: dict[str, bytes] = {}
    probes = {probe.id: probe for probe in journal.plan.probes}
    cases = [
        replace(case, file=add_failure_file(files, probes[case.id], case.failure))
        for case in _failed_probes(journal)
        if case.failure
    ]
    for case in journal.plan.cases:
        result, program = sweep_result(journal, case)
        if result.failure:
            result = replace(result, file=add_failure_file(files, program, result.failure))
        cases.append(result)
    effort = Effort(inputs=sum(swept.judged for swept in journal.sweeps.values()))
    causes = sweep_causes([journal], cases, files)
    return Results(cases, causes, files, {"cases": journal.plan.digest}, effort=effort)


def _search_results(journal: Journal) -> Results:
    search, files = journal.search, dict[str, bytes]()
    probes = (journal.judged.get(probe.id) for probe in journal.plan.probes)
    cases = [probe.result for probe in probes if probe and probe.result.status == "pass"]
    findings, causes = finding_results([journal], files)
    effort = Effort(search.programs, search.steps, seed=journal.started.seed)
    cases += findings or [_whole_search(journal)]
    return Results(cases, causes, files, effort=effort, skips=search.skips)


def _whole_search(journal: Journal) -> CaseResult:
    """Finding nothing is a pass only if the search ran its course and most of it was judged."""
    search, reason = journal.search, journal.ended_early
    if reason in (None, CTRL_C):
        reason = None
        if search.skipped > search.programs or not search.programs:
            total = search.programs + search.skipped
            reason = note("fuzz.little-judged", judged=search.programs, total=total)
    level: Level = "diagnostic" if journal.started.hello.checks else "functional"
    result = CaseResult(WHOLE_SEARCH, level, "not-run" if reason else "pass", "call.answered")
    return replace(result, reason=reason, less_favoured=sorted(search.less_favoured))
