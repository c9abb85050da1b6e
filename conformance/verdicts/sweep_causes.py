"""The causes of failing sweeps, from a sample of the inputs of each sweep."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ascert.conformance.cases.sweeps import sample_program
from ascert.conformance.diagnosis.causes import Diagnosis
from ascert.conformance.diagnosis.sampled import Judged, SampledDiagnosis
from ascert.conformance.journal.entries import Shrunk
from ascert.conformance.journal.state import Journal
from ascert.conformance.journal.swept import Swept
from ascert.conformance.judging.samples import Sample
from ascert.conformance.results import CaseResult, Cause
from ascert.conformance.verdicts.diagnosing import diagnose_samples
from ascert.conformance.verdicts.failure_files import MAX_FAILURE_FILES, add_failure_file
from ascert.conformance.verdicts.sweep_results import inputs_given
from ascert.model.expected import Elements
from ascert.spec.protocol import Reply, Result


def diagnose_sweeps(journals: Sequence[Journal]) -> SampledDiagnosis:
    """The journals are a run's shards'. A sample's id is its sweep's, `@`, and its first input."""
    return diagnose_samples(journals, (each for one in journals for each in _samples(one)))


def sweep_causes(
    journals: Sequence[Journal], cases: Sequence[CaseResult], files: dict[str, bytes]
) -> list[Cause]:
    """Failures that have no sample, such as those of probes, are grouped by their rules."""
    failed, causes = {case.id: case for case in cases if case.failure}, list[Cause]()
    diagnosis = diagnose_sweeps(journals if any(each.samples for each in journals) else [])
    for cause in diagnosis.causes[:MAX_FAILURE_FILES]:
        program = diagnosis.judged[cause.example].case
        if found := shrunk_example(journals, cause):
            program, cause = found[0].case, found[1]
        example, own = _sweep_of(cause.example), set(map(_sweep_of, cause.cases))
        if (result := failed.get(example)) and result.failure:
            program = replace(program, id=example)
            file = add_failure_file(files, program, cause.failure, cause.rule, cause.terms)
            failure = replace(cause.failure, at=result.failure.at or cause.failure.at)
            keys = [key for key in failed if key in own]
            causes.append(replace(cause, cases=keys, example=example, failure=failure, file=file))
    placed = {key for cause in causes for key in cause.cases}
    rest = [case for case in failed.values() if case.id not in placed]
    by_rule = Diagnosis(rest).causes(rest)
    return [*causes, *(replace(cause, file=failed[cause.example].file) for cause in by_rule)]


def shrunk_example(journals: Sequence[Journal], cause: Cause) -> tuple[Shrunk, Cause] | None:
    """A short program that shows the cause, and the cause with that as its example."""
    offers = [(journal, each) for journal in journals for each in journal.shrunk.values()]
    for journal, shrunk in sorted(offers, key=lambda offer: offer[1].case.id != cause.example):
        if shrunk.case.id in cause.cases and shrunk.samples:
            judged = Judged.of(shrunk.case.id, shrunk.samples[0], journal.session())
            if own := judged.as_example(cause, cause.rule):
                failure = replace(own.failure, log=shrunk.failure.log)
                return shrunk, replace(own, example=shrunk.case.id, failure=failure)
    return None


def _sweep_of(key: str) -> str:
    return key.rpartition("@")[0]


def _samples(journal: Journal) -> Iterator[Judged]:
    """A sweep that passed was right on every input, so the model can answer in its place."""
    session, failing = journal.session(), {e.sample.case.id: e.sample for e in journal.samples}
    for case in journal.plan.cases:
        inputs, swept = inputs_given(journal.plan, case), journal.sweeps.get(case.id, Swept())
        sample = failing.get(case.id)
        if swept.status == "pass" and swept.answered == len(inputs):
            program = replace(case, steps=sample_program(case, inputs))
            allowed = (each.expected for each in session.predictions(program.steps)[0].outcomes)
            replies = [
                Reply(data=x.data.hex() if isinstance(x, Elements) else None) for x in allowed
            ]
            sample = Sample(program, Result("", replies))
        if sample:
            yield Judged.of(f"{case.id}@{inputs.start:x}", sample, session)
