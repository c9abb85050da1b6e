"""A program with every wrong reply in it, where the judge stops at the first."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascert.conformance.judging.explain import explain
from ascert.conformance.judging.judge import difference, wrong_places
from ascert.conformance.judging.session import Attempt
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Failure
from ascert.model.expected import Elements
from ascert.model.features import Call, calls_in
from ascert.model.numerics.formats import Bits, as_bits
from ascert.model.outcome import Outcome
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE

Places = NDArray[np.intp]
# Failures with different symptoms never share a cause.
Symptom = Literal["data", "refused", "accepted", "misreported", "misshapen", "crash", "timeout"]

NOWHERE: Places = np.zeros(0, np.intp)
_SYMPTOMS: dict[str, Symptom] = {
    "wrong-data": "data",
    "wrong-value": "data",
    "refused": "refused",
    "accepted": "accepted",
    "wrong-kind": "misreported",
    "wrong-param": "misreported",
}


class WrongReply(NamedTuple):
    kind: str
    places: Places  # only of wrong data

    @property
    def symptom(self) -> Symptom:
        return _SYMPTOMS.get(self.kind, "misshapen")


@dataclass(eq=False)
class Examined:
    """Its first `judged` steps count: after a wrong refusal or acceptance, the state is unknown."""

    case: Case
    attempt: Attempt
    judged: int = 0
    wrong: dict[int, WrongReply] = field(default_factory=dict)  # by step
    undecided: set[int] = field(default_factory=set)  # steps that are right under another reading

    def __post_init__(self) -> None:
        attempt, self._failures = self.attempt, dict[tuple[int, int], Failure]()
        self.judged = len(self.case.steps) if self.has_died else attempt.judged
        if attempt.status != "fail":
            return
        for index in range(attempt.judged - 1, min(len(attempt.replies), len(self.outcomes))):
            self.judged = index + 1
            if kind := difference(self.outcomes[index], attempt.replies[index]):
                self._note(index, kind)
                if kind in ("refused", "accepted"):
                    break

    @property
    def has_died(self) -> bool:
        return self.attempt.status in ("crash", "timeout")

    @property
    def outcomes(self) -> list[Outcome]:
        return self.attempt.runs[0].outcomes

    @cached_property
    def calls(self) -> dict[int, Call]:
        """By step. Back-door steps are not calls."""
        steps, outcomes = self.case.steps, self.outcomes[: self.judged]
        places = (at for at, step in enumerate(steps) if st.op_of(step).family != "back-door")
        calls = calls_in(steps, outcomes, self.attempt.runs[0].trace.spec, self.case.before)
        return dict(zip(places, calls, strict=False))

    def failure_at(self, step: int, place: int) -> Failure:
        attempt, case = self.attempt, self.case
        if self.has_died:
            assert attempt.failure
            return attempt.failure
        if (step, place) not in self._failures:
            mismatch = step, self.wrong[step].kind, attempt.runs[0]
            self._failures[step, place] = explain(
                case.steps, attempt.replies, *mismatch, case.rule, place
            )
        return self._failures[step, place]

    def given(self, step: int, place: int) -> Bits:
        """One element of the device's reply."""
        expected = self.outcomes[step].expected
        assert isinstance(expected, Elements)
        dtype = expected.operation.result_type
        data = (self.attempt.replies[step].data or "")[2 * place * SIZE[dtype] :]
        return as_bits(bytes.fromhex(data[: 2 * SIZE[dtype]]), dtype)

    def _note(self, index: int, kind: str) -> None:
        """Only what is wrong under every open reading counts, but for the judge's own finding."""
        reply, is_data = self.attempt.replies[index], _SYMPTOMS.get(kind) == "data"
        places = own = wrong_places(self.outcomes[index], reply) if is_data else NOWHERE
        is_wrong = True
        for other in (run.outcomes[index] for run in self.attempt.other_runs):
            theirs = difference(other, reply)
            if is_data and theirs == kind:
                places = np.intersect1d(places, wrong_places(other, reply), assume_unique=True)
            is_wrong = is_wrong and theirs is not None and (places.size > 0 or not is_data)
        if is_wrong or not self.wrong:
            self.wrong[index] = WrongReply(kind, places if is_wrong else own)
        else:
            self.undecided.add(index)
