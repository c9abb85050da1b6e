"""A sweep as a case of a report."""

from msgspec.structs import replace

from ascert.conformance.cases.sweeps import input_count, program_for
from ascert.conformance.journal.planned import Planned
from ascert.conformance.journal.state import Journal
from ascert.conformance.journal.swept import Ranges, Swept
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult, SweptPart
from ascert.spec.language import note

_SHOWN_RANGES = 6


def inputs_given(plan: Planned, case: Case) -> range:
    return range(*plan.inputs.get(case.id, (0, input_count(case))))


def sweep_result(journal: Journal, case: Case) -> tuple[CaseResult, Case]:
    """With the program that shows its failure, if it has one."""
    inputs, swept = inputs_given(journal.plan, case), journal.sweeps.get(case.id, Swept())
    grade = journal.spec.weakest_grade([case.rule])
    result = CaseResult(case.id, "functional", swept.status, case.rule, [case.rule], grade)
    result = replace(result, swept=SweptPart(inputs.start, inputs.stop, swept.judged, swept.wrong))
    if swept.failure:
        result = replace(result, failure=swept.failure)
        program = replace(case, steps=program_for(case, *swept.shown))
        for sample in (each.sample for each in journal.samples if each.sample.case.id == case.id):
            # The other inputs are evidence too, so they stay where they change the blame.
            fuller = sample.judged(journal.session()).failure
            if swept.ranges and fuller and fuller.rules[0] != swept.failure.rules[0]:
                result, program = replace(result, failure=fuller), sample.case
        return with_wrong_inputs(result, case, swept.ranges) if swept.ranges else result, program
    if swept.answered < len(inputs):
        return replace(result, status="not-run", reason=swept.reason or journal.ended_early), case
    return replace(result, less_favoured=sorted(swept.less_favoured)), case


def with_wrong_inputs(result: CaseResult, case: Case, ranges: Ranges) -> CaseResult:
    assert result.failure and result.swept
    counts = {"wrong": result.swept.wrong, "total": result.swept.judged}
    at = note("judge.at-inputs", **counts, ranges=_shown(case, ranges))
    failure = replace(result.failure, at=at, element=None)
    return replace(result, failure=failure, wrong_inputs=ranges)


def _shown(case: Case, ranges: Ranges) -> str:
    digits = (input_count(case).bit_length() - 1) // 4
    spans = [
        "..".join(f"0x{end:0{digits}X}" for end in sorted({first, last}))
        for first, last in ranges[:_SHOWN_RANGES]
    ]
    return ", ".join([*spans, "..."] if len(ranges) > _SHOWN_RANGES else spans)
