"""Runs a plan through an executor: probes first, then every case under the readings they showed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ascert.conformance.case import Case
from ascert.conformance.executor import Executor, call
from ascert.conformance.results import FAILING, CaseResult, Scope
from ascert.conformance.session import starting_readings
from ascert.conformance.suite import Plan
from ascert.conformance.worker import Judged, Worker
from ascert.spec import steps as st
from ascert.spec.language import Note, UserError, note
from ascert.spec.protocol import Hello
from ascert.spec.rulebook import Spec

Progress = Callable[[int, int], None]  # done, total
_CASES_A_TASK = 24


@dataclass
class Run:
    """A device under test, and what has been learnt of it so far."""

    executor: Executor
    spec: Spec
    scope: Scope
    hello: Hello
    transcript: list[bytes]
    readings: dict[str, tuple[str, ...]]
    points: set[str] = field(default_factory=set)
    results: dict[str, CaseResult] = field(default_factory=dict)
    previous: dict[str, list[st.Step]] = field(default_factory=dict)
    ended_early: Note | None = None

    @classmethod
    def begin(cls, executor: Executor, spec: Spec, scope: Scope) -> "Run":
        hello, line = call(executor, Worker.greet, None)
        return cls(
            executor, spec, scope, hello, [line], starting_readings(spec, hello, scope.pinned)
        )

    def execute(
        self, plan: Plan, fail_fast: bool = False, progress: Progress | None = None
    ) -> list[CaseResult]:
        """A result for each case in scope, and for any other probe that failed."""
        rest = [case for case in plan.cases if not case.is_probe]
        self.points.update(point for case in plan.cases for point in plan.needs[case.id].points)
        try:
            for judged in self._judged(plan.probes, rest):
                self._keep(judged, fail_fast)
                if progress:
                    progress(len(self.results), len(plan.probes) + len(rest))
                if self.ended_early:
                    break
        except KeyboardInterrupt:
            self.ended_early = note("run.interrupted")
        except UserError as error:  # a worker was lost, or could not start its device
            self.ended_early = error.note
        owned = {case.id for case in plan.cases}
        extra = [r for key, r in self.results.items() if key not in owned and r.status in FAILING]
        return extra + [
            self.results.get(case.id) or self._not_reached(case, plan) for case in plan.cases
        ]

    def _judged(self, probes: list[Case], rest: list[Case]) -> Iterator[Judged]:
        # Each probe is judged on its own, so that the split of a run cannot change its readings.
        for cases in (probes, rest):
            readings = dict(self.readings)
            workers = self.executor.workers
            size = 1 if workers == 1 else max(1, min(_CASES_A_TASK, len(cases) // (4 * workers)))
            tasks = ((cases[at : at + size], readings) for at in range(0, len(cases), size))
            for batch in self.executor.map(Worker.run_cases, tasks):
                yield from batch

    def _keep(self, judged: Judged, fail_fast: bool) -> None:
        result = judged.result
        self.transcript += judged.transcript
        self.results[result.id] = result
        if judged.previous:
            self.previous[result.id] = judged.previous
        if judged.readings:
            self.readings[result.rule] = judged.readings
        self.ended_early = judged.giving_up
        if fail_fast and result.status in FAILING:
            self.ended_early = note("run.fail-fast")

    def _not_reached(self, case: Case, plan: Plan) -> CaseResult:
        grade = self.spec.weakest_grade([case.rule] if case.rule else [])
        rule = case.rule or "call.answered"
        level = plan.level_of(case)
        return CaseResult(case.id, level, "not-run", rule, [rule], grade, self.ended_early)
