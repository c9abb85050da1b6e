"""The work that is done next to a device, in this process or on a worker."""

import os
import time
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ascert.conformance.cases import Family
from ascert.conformance.coverage.bins import rule_of
from ascert.conformance.coverage.meter import Meter
from ascert.conformance.diagnosis.reducer import Reduction, minimise
from ascert.conformance.journal.entries import Judged, Shrunk
from ascert.conformance.judging.fixed_ctrl import outcomes_of_sent, without_writes
from ascert.conformance.judging.session import Attempt, Session, readings_shown
from ascert.conformance.programs.case import Case
from ascert.conformance.programs.case_list import decode_case
from ascert.conformance.results import Scope
from ascert.conformance.suite import Chosen, choose_from_family
from ascert.devices.transport.link import Link
from ascert.devices.transport.recorded import RecordedLink
from ascert.model.outcome import Outcome
from ascert.model.prediction import Prediction, Readings
from ascert.spec.language import Note, UserError, note
from ascert.spec.protocol import Hello, Result
from ascert.spec.rulebook import Spec
from ascert.spec.steps import EXTENSIONS

DEATHS_IN_A_ROW = 8
MAX_TIMEOUTS = 10
MAX_CRASHES = 200
# A task hands back its results after this long, so that they reach the journal soon.
TASK_SECONDS = 0.1


class CaseBatch(NamedTuple):
    cases: list[bytes]  # as JSON
    readings: Readings
    measures: bool
    # The bins that the latest batches of any worker hit, a line each, by worker and batch number.
    hit_lately: dict[tuple[str, int], str]


@dataclass(frozen=True)
class JudgedBatch:
    judged: list[Judged]
    unreached: list[bytes]
    giving_up: Note | None
    worker: str
    number: int  # among that worker's batches, from 1


class Worker:
    def __init__(self, link: Link, spec: Spec) -> None:
        self.link, self.spec = link, spec
        self._session = Session(link, spec, {})
        self._in_a_row = self._timeouts = self._crashes = self._batches = 0
        self._last_passed, self._heard_of = False, set[tuple[str, int]]()
        self._name = os.urandom(8).hex()

    def session(self, readings: Readings) -> Session:
        self._session.readings = readings
        return self._session

    @cached_property
    def meter(self) -> Meter:
        return Meter(self.spec, [name for name in EXTENSIONS if name in self.link.hello.extensions])

    def new_bins(self, case: Case, attempt: Attempt) -> list[str]:
        """Those that the judged steps hit, and no earlier program on this worker did."""
        return (
            self._measure(case, attempt.runs[0].outcomes[: attempt.judged])
            if attempt.judged
            else []
        )

    def _attempt_and_measure(self, case: Case) -> tuple[Attempt, list[str]]:
        """After a pass another is likely, so its bins are measured while the device works."""
        ahead: list[tuple[Prediction, list[str]]] = []

        def measure_ahead(run: Prediction) -> None:
            ahead.append((run, self._measure(case, run.outcomes)))

        attempt = self._session.attempt(case, measure_ahead if self._last_passed else None)
        self._last_passed = attempt.status == "pass"
        for run, bins in ahead:
            if self._last_passed and attempt.runs[0] is run:
                return attempt, bins
            self.meter.take_back(bins)
        return attempt, self.new_bins(case, attempt)

    def _measure(self, case: Case, outcomes: list[Outcome]) -> list[str]:
        if not (fixed := self._session.fixed):
            return self.meter.measure(case.steps, outcomes, case.before)
        sent, before = without_writes(case.steps), without_writes(case.before)
        found = self.meter.measure(sent, outcomes_of_sent(case.steps, outcomes), before)
        unshown = {name for name in found if rule_of(name) in fixed.rules}
        self.meter.hit -= unshown
        return [name for name in found if name not in unshown]

    def greet(self, _: None) -> tuple[Hello, bytes]:
        return self.link.hello, self.link.hello_line

    def build_meter(self, _: None) -> None:
        """It takes about a second, which a time budget must not pay for."""
        assert self.meter

    def choose_cases(self, task: tuple[Scope, Family]) -> Chosen:
        return choose_from_family(self.spec, task)

    def run_cases(self, batch: CaseBatch) -> JudgedBatch:
        cases, readings, measures, hit_lately = batch
        for key in hit_lately.keys() - self._heard_of:
            self._heard_of.add(key)
            self.meter.count_as_hit(hit_lately[key].splitlines())
        session, deadline = self.session(readings), time.monotonic() + TASK_SECONDS
        done, giving_up = [], None
        for case in map(decode_case, cases):
            transcript: list[bytes] = []
            self.link.transcript = transcript
            previous = session.previous
            try:
                attempt, bins = (
                    self._attempt_and_measure(case) if measures else (session.attempt(case), [])
                )
            except UserError as error:  # the device did not start again, or came back changed
                giving_up = error.note
                break
            finally:
                self.link.transcript = None
            done.append(
                Judged(
                    session.result(case, attempt),
                    [line.decode(errors="replace") for line in transcript],
                    readings_shown(case, attempt) if case.is_probe else (),
                    previous if attempt.failure else [],
                    bins,
                )
            )
            giving_up = self.giving_up(attempt)
            if giving_up or time.monotonic() > deadline:
                break
        self._batches += 1
        return JudgedBatch(done, cases[len(done) :], giving_up, self._name, self._batches)

    def shrink(self, task: Reduction) -> Shrunk:
        reduced = minimise(self.session(task.readings), task)
        failure = reduced.failure or task.failure
        samples = list(reduced.samples) if task.keeps_samples else []
        return Shrunk(reduced.case, failure, not reduced.failure, task.focus.terms, samples)

    def giving_up(self, attempt: Attempt) -> Note | None:
        """A device that dies on one family of cases is kept; one that answers nothing is not."""
        if isinstance(self.link, RecordedLink) or attempt.status == "not-run":
            return None
        if attempt.status not in ("crash", "timeout"):
            self._in_a_row = 0
            return None
        self._in_a_row += 1
        if attempt.status == "timeout":
            self._timeouts += 1
        else:
            self._crashes += 1
        too_many = self._timeouts >= MAX_TIMEOUTS or self._crashes >= MAX_CRASHES
        if too_many or (self._in_a_row % DEATHS_IN_A_ROW == 0 and not self._still_answers()):
            return note("run.keeps-dying", deaths=self._timeouts + self._crashes)
        return None

    def _still_answers(self) -> bool:
        """Whether it answers again the last program that it had answered."""
        known_good = self._session.previous
        try:
            return bool(known_good) and isinstance(self.link.exchange("alive", known_good), Result)
        except UserError:
            return False
