"""Diagnosis for a search, which keeps samples of what it sent where the fixed suite keeps all."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ascert.conformance.diagnosis.causes import Diagnosis
from ascert.conformance.diagnosis.focus import Focus
from ascert.conformance.judging.samples import Sample
from ascert.conformance.judging.session import Attempt, Session
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult, Cause


class Judged(NamedTuple):
    case: Case
    attempt: Attempt
    result: CaseResult

    @classmethod
    def of(cls, key: str, sample: Sample, session: Session) -> "Judged":
        case = replace(sample.case, id=key)
        attempt = replace(sample, case=case).judged(session)
        return cls(case, attempt, session.result(case, attempt))

    def as_example(self, cause: Cause, rule: str = "") -> Cause | None:
        """The cause with this program's failure, if it meets a condition, which then is first."""
        for condition in cause.conditions:
            focus = Focus(rule, tuple(condition.terms))
            if failure := focus.failure_in(self.case, self.attempt):
                conditions = sorted(cause.conditions, key=lambda each: each is not condition)
                return replace(cause, rule=failure.rules[0], failure=failure, conditions=conditions)
        return None


class SampledDiagnosis:
    """The order of the samples has no say, so that shards give the causes of an unsplit run."""

    def __init__(self, samples: Iterable[Judged]) -> None:
        self.judged = {each.case.id: each for each in sorted(samples, key=lambda x: x.case.id)}
        results = [each.result for each in self.judged.values()]
        cases = {key: each.case for key, each in self.judged.items()}
        diagnosis = Diagnosis(results, cases, lambda case: self.judged[case.id].attempt)
        # Most of what the search judged is not among the samples.
        self.causes = [replace(cause, elsewhere=None) for cause in diagnosis.causes(results)]

    def conditions_besides(self, cause: Cause) -> Iterator[tuple[str, ...]]:
        others = (other for other in self.causes if other is not cause)
        return (tuple(each.terms) for other in others for each in other.conditions)
