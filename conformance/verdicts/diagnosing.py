"""Gives diagnosis a run's programs and recorded replies."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from ascert.conformance.diagnosis.causes import Diagnosis, Rejudge
from ascert.conformance.diagnosis.focus import Focus
from ascert.conformance.diagnosis.sampled import Judged, SampledDiagnosis
from ascert.conformance.journal.state import Journal
from ascert.conformance.judging.session import Attempt, Session
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult
from ascert.devices.transport.recorded import RecordedLink
from ascert.spec.language import UserError


def diagnose(
    journal: Journal, results: Sequence[CaseResult], links: Sequence[RecordedLink] | None = None
) -> Diagnosis:
    """`links` hold the replies, where the journal does not. A replay has too few."""
    if journal.started.kind == "replay" or not any(result.failure for result in results):
        return Diagnosis(results)
    if journal.diagnosis is None:
        cases = journal.plan.in_order().by_id
        journal.diagnosis = Diagnosis(results, cases, _rejudge(journal, links))
    return journal.diagnosis


def diagnose_samples(journals: Sequence[Journal], samples: Iterable[Judged]) -> SampledDiagnosis:
    """For a search, or for all of its shards."""
    if len(journals) != 1:
        return SampledDiagnosis(samples)
    journals[0].sampled = journals[0].sampled or SampledDiagnosis(samples)
    return journals[0].sampled


def focus_on(journal: Journal, case: Case, focus: Focus) -> None:
    """Makes the failure in focus that of the case, if the case shows it."""
    judged = journal.judged.get(case.id)
    if judged is None or (first := judged.result.failure) is None:
        return
    attempt = _rejudge(journal, None)(case)
    if attempt and (failure := focus.failure_in(case, attempt)):
        failure = replace(failure, log=first.log)
        judged.result = replace(judged.result, rule=focus.rule, failure=failure)


def _rejudge(journal: Journal, links: Sequence[RecordedLink] | None) -> Rejudge:
    at_start, probed = journal.starting_readings, journal.readings
    holders = {key.rpartition("@")[0]: link for link in (links or ())[::-1] for key in link.replies}

    def rejudge(case: Case) -> Attempt | None:
        link = _own_replies(journal, case) if links is None else holders.get(case.id)
        readings = at_start if case.is_probe else probed
        return Session(link, journal.spec, readings).attempt(case) if link else None

    return rejudge


def _own_replies(journal: Journal, case: Case) -> RecordedLink | None:
    """Few cases are examined, so the replies to the others stay on disk."""
    try:
        return RecordedLink(Path(), bytes(journal.replies([case.id])))
    except UserError:  # a program that is its own `before` has two replies of one id
        return None
