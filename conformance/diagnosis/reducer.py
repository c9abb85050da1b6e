"""Shrinks a failing program while it keeps failing in the same way, within a budget."""

import math
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import asdict, replace

from ascert.conformance.diagnosis.focus import Focus
from ascert.conformance.diagnosis.simplify import relocations, simpler_steps, single_elements
from ascert.conformance.diagnosis.symptom import Symptom, rule_to_keep, symptom_of
from ascert.conformance.judging.samples import Sample
from ascert.conformance.judging.session import Attempt, Session
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Failure
from ascert.model.prediction import Readings
from ascert.spec import steps as st

RUNS = 500  # of the device, for one cause
LEAST_RUNS = 60  # for a cause among many, or when the time is up
_RUNS_IN_ALL = 5000  # many causes share them
_NEAR_MISSES = 16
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
    least_runs: int = 0  # those that `seconds` does not cut short
    keeps_samples: bool = False


@dataclass(frozen=True)
class Reduced:
    """`failure` is None if the case did not fail again.

    `samples` are the case with its answer, and then the last programs near it that passed.
    """

    case: Case
    failure: Failure | None
    samples: Sequence[Sample] = ()


def runs_for_each(causes: int) -> int:
    return min(RUNS, max(LEAST_RUNS, _RUNS_IN_ALL // max(1, causes)))


def minimise(session: Session, task: Reduction) -> Reduced:
    """The result fails on a freshly started device, as it will have to when it is replayed."""
    link, case = session.link, task.case
    hangs = task.failure.problem.key == "device.timeout"

    focus = task.focus._replace(others=())

    def afresh(reduced: Reduced) -> Reduced:
        link.close()
        attempt = session.attempt(reduced.case)
        samples = [Sample.of(reduced.case, attempt), *reduced.samples[1:]]
        return Reduced(reduced.case, focus.failure_in(reduced.case, attempt), samples)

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
    if small.failure and (small := afresh(small)).failure:
        return small
    # The failure needs state that earlier runs left in the device, or it is intermittent.
    whole = afresh(Reduced(case, None))
    if not whole.failure and task.previous and not case.before:
        whole = afresh(Reduced(replace(case, before=task.previous), None))
    if whole.failure and whole.case.before:
        small = shrunk(whole.case)
        if small.failure and (small := afresh(small)).failure:
            return small
    return whole if whole.failure else Reduced(case, None)


class _OutOfBudget(Exception):
    pass


class _Reducer:
    def __init__(self, session: Session, task: Reduction, case: Case, attempt: Attempt) -> None:
        self._session, self._task, self._deadline = session, task, time.monotonic() + task.seconds
        focus = task.focus.from_start(case, attempt)
        failure = focus.failure_in(case, attempt)
        assert failure
        self._focus = focus._replace(rule=focus.rule or rule_to_keep(attempt, failure))
        self._best = _Failing(case, attempt, failure, symptom_of(case, attempt, failure))
        self._diagnostic = attempt.needs.diagnostic
        self._runs = self._unsent = 0
        self._passes = deque[Sample](maxlen=_NEAR_MISSES)

    @property
    def _steps(self) -> list[st.Step]:
        return self._best.case.steps

    def run(self) -> Reduced:
        with suppress(_OutOfBudget):
            self._cut_tail()
            lowered = None
            while True:
                self._drop_steps()
                self._accept_first(self._narrowed())
                self._accept_first(relocations(self._steps), has_moved=True)
                if self._steps is lowered:
                    break
                self._lower_fields()
                lowered = self._steps
        case, attempt, failure, _ = self._best
        return Reduced(case, failure, [Sample.of(case, attempt), *self._passes])

    def _attempt(self, steps: list[st.Step]) -> Attempt:
        is_late = self._runs >= self._task.least_runs and time.monotonic() > self._deadline
        if is_late or self._runs >= self._task.runs or self._unsent >= _MOST_UNSENT:
            raise _OutOfBudget
        attempt = self._session.attempt(case := replace(self._best.case, steps=steps))
        if attempt.status == "not-run":
            self._unsent += 1
        else:
            self._runs += _RUNS_A_RESTART if attempt.status in ("crash", "timeout") else 1
        if attempt.status == "pass":
            self._passes.append(Sample.of(case, attempt))
        return attempt

    def _failing_alike(self, steps: list[st.Step], has_moved: bool) -> "_Failing | None":
        """`has_moved` says that an argument differs, so that the wrong byte may lie elsewhere."""
        if not steps or steps == self._steps:
            return None
        case, attempt = replace(self._best.case, steps=steps), self._attempt(steps)
        if attempt.needs.diagnostic and not self._diagnostic:
            return None  # a valid program must not shrink to one that holds an invalid call
        if (failure := self._focus.failure_in(case, attempt)) is None:
            return None
        if has_moved and not set(failure.rules).issubset(self._best.failure.rules):
            return None  # as with a stride of 0, a new rule is a new way to be wrong
        new, old = symptom_of(case, attempt, failure), self._best.symptom
        is_alike = new.kind == old.kind and (has_moved or new.address == old.address)
        return _Failing(case, attempt, failure, new) if is_alike else None

    def _accept_first(self, candidates: Iterable[list[st.Step]], has_moved: bool = False) -> None:
        found = (self._failing_alike(steps, has_moved) for steps in candidates)
        self._best = next(filter(None, found), self._best)

    def _cut_tail(self) -> None:
        if (step := self._best.failure.step) is not None:
            self._accept_first([self._steps[: step + 1]])

    def _narrowed(self) -> Iterator[list[st.Step]]:
        steps, index, element = self._steps, self._best.failure.step, self._best.failure.element
        if index is not None and element is not None:
            for step in single_elements(steps[index], element):
                yield _with_step(steps, index, step)

    def _drop_steps(self) -> None:
        size = max(1, len(self._steps) // 2)
        while size:
            for end in range(len(self._steps), 0, -size):
                self._accept_first([self._steps[: max(0, end - size)] + self._steps[end:]])
            size //= 2

    def _lower_fields(self) -> None:
        """A change that makes the starting program pass is a cure for its bug.

        If a smaller program fails in spite of a cure, an earlier change has woken another bug.
        The work then starts again, and keeps only programs that the cure still makes pass.
        """
        start, cures = self._best, list[_Edit]()
        while True:
            before = self._best
            if cure := self._lower_until_cure(start.case.steps, cures):
                self._best = start
                cures.append(cure)
            elif self._best is before:
                return

    def _lower_until_cure(self, start: list[st.Step], cures: list["_Edit"]) -> "_Edit | None":
        for index in reversed(range(len(start))):
            options = simpler_steps(self._steps[index])
            while (step := next(options, None)) is not None:
                edit, steps = _Edit.between(index, self._steps[index], step), self._steps
                if edit in cures or not (found := self._failing_alike(edit.on(steps), True)):
                    continue
                if any(self._attempt(cure.on(found.case.steps)).failure for cure in cures):
                    continue
                # Less data, written or read, hides a bug and does not cure it.
                may_cure = steps is not start and not st.op_of(step).vectors and _is_call(step)
                if may_cure and self._attempt(edit.on(start)).status == "pass":
                    return edit
                self._best, options = found, simpler_steps(step)
        return None


class _Failing(NamedTuple):
    case: Case
    attempt: Attempt
    failure: Failure
    symptom: Symptom


class _Edit(NamedTuple):
    """New values for some fields of one step."""

    step: int
    values: dict[str, object]

    @classmethod
    def between(cls, index: int, old: st.Step, new: st.Step) -> "_Edit":
        return cls(index, {k: v for k, v in asdict(new).items() if v != getattr(old, k)})

    def on(self, steps: list[st.Step]) -> list[st.Step]:
        return _with_step(steps, self.step, replace(steps[self.step], **self.values))


def _is_call(step: st.Step) -> bool:
    return st.op_of(step).family != "back-door"


def _with_step(steps: list[st.Step], index: int, step: st.Step) -> list[st.Step]:
    return [*steps[:index], step, *steps[index + 1 :]]
