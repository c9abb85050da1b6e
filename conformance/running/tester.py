"""The judge and one device, for use inside other people's tests."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec

from ascert.conformance.journal.endings import Stop
from ascert.conformance.journal.entries import Origin
from ascert.conformance.judging.discarding import discard_example
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult, Failure, Scope
from ascert.conformance.running.executor import InlineExecutor
from ascert.conformance.running.runner import Request, Run
from ascert.conformance.running.worker import Worker
from ascert.conformance.suite import plan_programs
from ascert.spec import steps as st
from ascert.spec.language import Language, printable, say
from ascert.spec.program import parse_steps


class Nonconformance(AssertionError):
    """The device's replies were wrong, or it died."""

    def __init__(self, text: str, result: CaseResult) -> None:
        super().__init__(text)
        self.result = result


class NotJudged(Exception):
    """The program was not run, so it neither passed nor failed."""


class Tester:
    """Probes the device's readings once, and then holds every program to them."""

    __test__ = False

    def __init__(self, worker: Worker, within: Scope | None = None, lang: Language = "en") -> None:
        """Of `within`, the readings and the exclusions bear on the probes."""
        self._worker, self._lang, within = worker, lang, within or Scope()
        scope = Scope(pinned=within.pinned, edition=within.edition, exclude=within.exclude)
        request = Request("certify", worker.spec, scope, Origin(), measures=False)
        run = Run(InlineExecutor(worker), request, partial(plan_programs, worker.spec, None))
        with suppress(Stop):  # each test then meets the dying device for itself
            run.judge_plan()
        self._judged, self._readings = run.journal.judged, run.journal.readings

    @property
    def hello(self) -> dict[str, Any]:
        hello: dict[str, Any] = msgspec.to_builtins(self._worker.link.hello)
        return hello

    def check(self, steps: Sequence[st.Step | dict[str, Any]]) -> None:
        """Run a program and judge it. Raises `Nonconformance`, or `NotJudged`.

        Under Hypothesis, an example whose program was not run is discarded.
        """
        try:
            self.check_case(Case("test", "", parse_steps(steps)))
        except NotJudged:
            discard_example()
            raise

    def check_case(self, case: Case) -> CaseResult:
        if case.id in self._judged:
            result = self._judged[case.id].result
        else:
            session = self._worker.session(self._readings)
            result = session.result(case, session.attempt(case))
        if result.failure:
            raise Nonconformance(self._text(result.failure), result)
        if result.reason:
            raise NotJudged(printable(result.reason.in_(self._lang)))
        return result

    def _text(self, failure: Failure) -> str:
        lang, rule = self._lang, self._worker.spec.rules[failure.rules[0]]
        notes = {"at": failure.at, "expected": failure.expected, "actual": failure.actual}
        rows = {"call": "; ".join(failure.calls), "input": failure.input}
        rows |= {key: value.in_(lang) for key, value in notes.items() if value} | {
            "log": failure.log
        }
        lines = [f"{rule.id}: {failure.problem.in_(lang)} {rule.statement(lang)}"]
        lines += [
            f"  {say(f'summary.row-{key}', lang)}: {value}" for key, value in rows.items() if value
        ]
        return printable("\n".join(lines))
