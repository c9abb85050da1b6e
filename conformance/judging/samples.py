"""A program with the device's answer, kept so that it can be judged again without the device."""

import msgspec

from ascert.conformance.judging.session import Attempt, Session
from ascert.conformance.programs.case import Case
from ascert.devices.transport.link import Crash
from ascert.model.prediction import requirements_of
from ascert.spec.protocol import Result


class Sample(msgspec.Struct, frozen=True):
    case: Case
    answer: Result | Crash

    @classmethod
    def of(cls, case: Case, attempt: Attempt) -> "Sample":
        """The sample of an attempt, which must not be `not-run`."""
        if (failure := attempt.failure) and attempt.status != "fail":
            is_hang = attempt.status == "timeout"
            return cls(
                case, Crash("", "timeout" if is_hang else "exit", failure.problem, failure.log)
            )
        return cls(case, Result("", list(attempt.replies)))

    def judged(self, session: Session) -> Attempt:
        """Judges the stored answer again, without sending anything."""
        runs = session.predictions(self.case.steps)
        return session.judge(self.case, runs, requirements_of(runs), self.answer)
