"""Shrinks a failing program while it keeps failing in the same way, within a budget."""

import math
import time
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass

from msgspec.structs import replace

from ascert.conformance.diagnosis.focus import Focus
from ascert.conformance.diagnosis.simplify import relocations, simpler_steps, single_elements
from ascert.conformance.judging.session import Attempt, Session
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Failure, Status
from ascert.model.prediction import Readings
from ascert.spec import steps as st

RUNS = 500  # of the device, for one cause
_RUNS_A_RESTART = 20  # a run that ends the device counts as so many
_MOST_UNSENT = 2000  # programs that the model rules out cost the device nothing


@dataclass(frozen=True)
class Reduction:
    case: Case
    failure: Failure
    previous: list[st.Step]
    readings: Readings
    seconds: float = math.inf  # only a run with a time limit sets this
    known_rules: frozenset[str] = frozenset()  # already reported, so not worth a restart
    focus: Focus = Focus()  # noqa: RUF009  (immutable)
    runs: int = RUNS


@dataclass(frozen=True)
class Reduced:
    """`failure` is None if the case did not fail again."""

    case: Case
    failure: Failure | None


def minimise(session: Session, task: Reduction) -> Reduced:
    """The result fails on a freshly started device, as it will have to when it is replayed."""
    link, case = session.link, task.case
    hangs = task.failure.problem.key == "device.timeout"

    focus = task.focus._replace(others=())

    def afresh(candidate: Case) -> Failure | None:
        link.close()
        return focus.failure_in(candidate, session.attempt(candidate))

    def shrunk(start: Case) -> Reduced:
        # Each hang would cost the whole timeout, so only the confirmation waits that long.
        with link.impatient() if hangs else nullcontext():
            attempt = session.attempt(start)
            if not focus.failure_in(start, attempt):
                return Reduced(start, None)
            return _Reducer(session, task, start, attempt).run()

    small = shrunk(case)
    if small.failure and small.failure.rules[0] in task.known_rules:
        return small
    if small.failure and (failure := afresh(small.case)):
        return Reduced(small.case, failure)
    # The failure needs state that earlier runs left in the device, or it is intermittent.
    failure = afresh(case)
    if not failure and task.previous and not case.before:
        case = replace(case, before=task.previous)
        failure = afresh(case)
    if failure and case.before:
        small = shrunk(case)
        if small.failure and (again := afresh(small.case)):
            return Reduced(small.case, again)
    return Reduced(case if failure else task.case, failure)


def _symptom(case: Case, attempt: Attempt, failure: Failure | None) -> tuple[Status, str, object]:
    """Two programs fail in the same way if this is the same for both."""
    if failure is None or failure.step is None:
        return attempt.status, failure.problem.key if failure else "", None
    broken = failure.rules[0] if attempt.runs[0].outcomes[failure.step].violations else ""
    # If the report can say where the wrong bytes came from, it still must after shrinking.
    traced = failure.actual and failure.actual.key
    return attempt.status, failure.problem.key, (type(case.steps[failure.step]), broken, traced)


class _OutOfBudget(Exception):
    pass


class _Reducer:
    def __init__(self, session: Session, task: Reduction, case: Case, attempt: Attempt) -> None:
        self._session, self._deadline = session, time.monotonic() + task.seconds
        self._focus = task.focus.from_start(case, attempt)
        self.case, self.failure = case, self._focus.failure_in(case, attempt)
        self._symptom = _symptom(case, attempt, self.failure)
        self._diagnostic = attempt.needs.diagnostic
        self._runs_left, self._unsent = task.runs, 0

    def run(self) -> Reduced:
        try:
            self._cut_tail()
            while True:
                start = self.case
                self._first_of(self._one_element())
                self._drop_steps()
                self._first_of(relocations(self.case.steps))
                self._lower_fields()
                if self.case is start:
                    break
        except _OutOfBudget:
            pass
        return Reduced(self.case, self.failure)

    def _accept(self, steps: list[st.Step]) -> bool:
        if self._runs_left <= 0 or self._unsent >= _MOST_UNSENT:
            raise _OutOfBudget
        if time.monotonic() > self._deadline:
            raise _OutOfBudget
        if not steps or steps == self.case.steps:
            return False
        candidate = replace(self.case, steps=steps)
        attempt = self._session.attempt(candidate)
        if attempt.status == "not-run":
            self._unsent += 1
        else:
            self._runs_left -= _RUNS_A_RESTART if attempt.status in ("crash", "timeout") else 1
        if attempt.needs.diagnostic and not self._diagnostic:
            return False  # a valid program must not shrink to one that holds an invalid call
        failure = self._focus.failure_in(candidate, attempt)
        if _symptom(candidate, attempt, failure) != self._symptom:
            return False
        self.case, self.failure = candidate, failure
        return True

    def _first_of(self, candidates: Iterator[list[st.Step]]) -> bool:
        return any(map(self._accept, candidates))

    def _cut_tail(self) -> None:
        if self.failure and self.failure.step is not None:
            self._accept(self.case.steps[: self.failure.step + 1])

    def _one_element(self) -> Iterator[list[st.Step]]:
        failure, steps = self.failure, self.case.steps
        if failure and failure.step is not None and failure.element is not None:
            for step in single_elements(steps[failure.step], failure.element):
                yield [*steps[: failure.step], step]

    def _drop_steps(self) -> None:
        size = max(1, len(self.case.steps) // 2)
        while size:
            end = len(self.case.steps)
            while end > 0:
                steps = self.case.steps
                self._accept(steps[: max(0, end - size)] + steps[end:])
                end -= size
            size //= 2

    def _lower_fields(self) -> None:
        def candidates(index: int) -> Iterator[list[st.Step]]:
            steps = self.case.steps
            for step in simpler_steps(steps[index]):
                yield [*steps[:index], step, *steps[index + 1 :]]

        for index in reversed(range(len(self.case.steps))):
            while self._first_of(candidates(index)):
                pass
