"""A sweep as a case of a report."""

from msgspec.structs import replace

from ascert.conformance.cases.sweeps import input_count, program_for
from ascert.conformance.journal.swept import Ranges, Swept
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult
from ascert.spec.language import Note, note
from ascert.spec.rulebook import Spec

_SHOWN_RANGES = 6


def sweep_result(
    spec: Spec, case: Case, swept: Swept, ended_early: Note | None
) -> tuple[CaseResult, Case]:
    """With the program that shows its failure, if it has one."""
    grade = spec.weakest_grade([case.rule])
    result = CaseResult(case.id, "functional", swept.status, case.rule, [case.rule], grade)
    if failure := swept.failure:
        if swept.ranges:
            at = note(
                "judge.at-inputs",
                wrong=swept.wrong,
                total=swept.judged,
                ranges=_shown(case, swept.ranges),
            )
            failure = replace(failure, at=at, element=None)
        program = replace(case, steps=program_for(case, *swept.shown))
        return replace(result, failure=failure, wrong_inputs=swept.ranges), program
    if swept.judged < input_count(case):
        return replace(result, status="not-run", reason=swept.reason or ended_early), case
    return replace(result, less_favoured=sorted(swept.less_favoured)), case


def _shown(case: Case, ranges: Ranges) -> str:
    digits = (input_count(case).bit_length() - 1) // 4
    spans = [
        "..".join(f"0x{end:0{digits}X}" for end in sorted({first, last}))
        for first, last in ranges[:_SHOWN_RANGES]
    ]
    return ", ".join([*spans, "..."] if len(ranges) > _SHOWN_RANGES else spans)
