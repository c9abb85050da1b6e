"""The judge and one device, for use inside other people's tests."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from ascert.conformance.case import Case
from ascert.conformance.executor import InlineExecutor
from ascert.conformance.results import CaseResult, Failure, Scope
from ascert.conformance.runner import Run
from ascert.conformance.suite import plan_programs
from ascert.conformance.worker import Worker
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

    def __init__(
        self, worker: Worker, readings: Mapping[str, str] | None = None, lang: Language = "en"
    ) -> None:
        self._worker, self._lang = worker, lang
        self._run = run = Run.begin(
            InlineExecutor(worker), worker.spec, Scope(pinned=dict(readings or {}))
        )
        run.execute(plan_programs(worker.spec, None, run.scope, run.hello.product))

    @property
    def hello(self) -> dict[str, Any]:
        hello: dict[str, Any] = msgspec.to_builtins(self._run.hello)
        return hello

    def check(self, steps: Sequence[st.Step | dict[str, Any]]) -> None:
        """Run a program and judge it. Raises `Nonconformance`, or `NotJudged`."""
        self.check_case(Case("test", "", parse_steps(steps)))

    def check_case(self, case: Case) -> None:
        session = self._worker.session(self._run.readings)
        result = self._run.results.get(case.id) or session.result(case, session.attempt(case))
        if result.failure:
            raise Nonconformance(self._text(result.failure), result)
        if result.reason:
            raise NotJudged(printable(result.reason.in_(self._lang)))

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
