"""The work that is done next to a device, in this process or on a worker."""

from dataclasses import dataclass, field

from ascert.conformance.case import Case
from ascert.conformance.results import CaseResult
from ascert.conformance.session import Attempt, Session, readings_shown
from ascert.devices.link import Link
from ascert.devices.recorded import RecordedLink
from ascert.model.prediction import Readings
from ascert.spec import steps as st
from ascert.spec.language import Note, note
from ascert.spec.protocol import Hello, Result
from ascert.spec.rulebook import Spec

DEATHS_IN_A_ROW = 8
MAX_TIMEOUTS = 10
MAX_CRASHES = 200


@dataclass
class Judged:
    """`previous` ran just before a failing case, in case the fault is state that leaks."""

    result: CaseResult
    transcript: list[bytes]
    readings: tuple[str, ...] = ()
    previous: list[st.Step] = field(default_factory=list)
    giving_up: Note | None = None


class Worker:
    def __init__(self, link: Link, spec: Spec) -> None:
        self.link, self.spec = link, spec
        self._session = Session(link, spec, {})
        self._in_a_row = self._timeouts = self._crashes = 0

    def session(self, readings: Readings) -> Session:
        self._session.readings = readings
        return self._session

    def greet(self, _: None) -> tuple[Hello, bytes]:
        return self.link.hello, self.link.hello_line

    def run_cases(self, task: tuple[list[Case], Readings]) -> list[Judged]:
        cases, readings = task
        session, done = self.session(readings), []
        for case in cases:
            transcript: list[bytes] = []
            self.link.transcript = transcript
            previous = session.previous
            attempt = session.attempt(case)
            self.link.transcript = None
            shown = readings_shown(case, attempt) if case.is_probe else ()
            result = session.result(case, attempt)
            giving_up = self.giving_up(attempt)
            done.append(
                Judged(result, transcript, shown, previous if attempt.failure else [], giving_up)
            )
            if giving_up:
                break
        return done

    def giving_up(self, attempt: Attempt) -> Note | None:
        """A device that dies on one family of cases is kept; one that answers nothing is not."""
        if attempt.status not in ("crash", "timeout") or isinstance(self.link, RecordedLink):
            self._in_a_row *= attempt.status == "not-run"
            return None
        self._in_a_row += 1
        self._timeouts += attempt.status == "timeout"
        self._crashes += attempt.status == "crash"
        if self._timeouts >= MAX_TIMEOUTS or self._crashes >= MAX_CRASHES:
            return note("run.keeps-dying", deaths=self._timeouts + self._crashes)
        if self._in_a_row % DEATHS_IN_A_ROW == 0:
            known_good = self._session.previous
            if not known_good or not isinstance(self.link.exchange("alive", known_good), Result):
                return note("run.keeps-dying", deaths=self._timeouts + self._crashes)
        return None
