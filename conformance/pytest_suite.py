"""The fixed suite as pytest items, one for each case."""

from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from ascert.conformance.case import Case
from ascert.conformance.results import Scope
from ascert.conformance.suite import plan_run
from ascert.conformance.tester import Nonconformance, NotJudged, Tester
from ascert.conformance.worker import Worker
from ascert.devices.process import DEFAULT_TIMEOUT, ProcessLink
from ascert.devices.targets import target_command
from ascert.spec.language import UserError, locale_language, note, printable
from ascert.spec.loader import load_spec

_NOT_RUN = "ascert-not-run"
_INCOMPLETE = 3


class SuitePlugin:
    def __init__(self, config: pytest.Config) -> None:
        option = config.getoption
        self._tier, self._lang = option("ascert_tier"), option("ascert_lang") or locale_language()
        pairs = [text.partition("=") for text in option("ascert_reading")]
        pinned = {"open." + point.removeprefix("open."): reading for point, _, reading in pairs}
        self._scope = Scope(
            option("ascert_level"), self._tier, option("ascert_profile"), pinned=pinned
        )
        self._not_run = 0
        try:
            amendments = Path(option("ascert_spec")) if option("ascert_spec") else None
            command = target_command(option("ascert_target"), amendments)
            timeout = option("ascert_timeout") or DEFAULT_TIMEOUT
            spec = load_spec(amendments)
            self._worker = Worker(ProcessLink(command, timeout, str(Path.cwd())), spec)
            config.add_cleanup(self._worker.link.close)
            self._worker.spec.check_choice(pinned, self._worker.link.hello.product)
        except UserError as error:
            raise pytest.UsageError(printable(error.note.in_(self._lang))) from None

    @cached_property
    def tester(self) -> Tester:
        return Tester(self._worker, self._scope.pinned, self._lang)

    def cases(self) -> list[Case]:
        try:
            return plan_run(self._worker.spec, self._scope, self._worker.link.hello.product).cases
        except UserError as error:
            raise pytest.Collector.CollectError(error.note.in_(self._lang)) from None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        if self._tier != "none":  # added before the other hooks run, so that -k applies to them
            suite = SuiteCollector.from_parent(session, name="ascert", nodeid="ascert", plugin=self)
            items.extend(session.genitems(suite))
        yield

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._not_run += report.skipped and any(
            name == _NOT_RUN for name, _ in report.user_properties
        )

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """A case that was not run is a skip, and skips alone must not read as a pass."""
        if self._not_run and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = _INCOMPLETE

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._not_run:
            terminalreporter.write_line(
                note("run.pytest-incomplete", count=self._not_run).in_(self._lang)
            )


class SuiteCollector(pytest.Collector):
    def __init__(self, *, plugin: SuitePlugin, **rest: Any) -> None:
        super().__init__(**rest)
        self.plugin = plugin

    def collect(self) -> Iterator[pytest.Item]:
        for case in self.plugin.cases():
            yield CaseItem.from_parent(self, name=case.id, case=case, plugin=self.plugin)


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case, plugin: SuitePlugin, **rest: Any) -> None:
        super().__init__(**rest)
        self._case, self._plugin = case, plugin

    def runtest(self) -> None:
        try:
            self._plugin.tester.check_case(self._case)
        except NotJudged as reason:
            self.user_properties.append((_NOT_RUN, str(reason)))
            pytest.skip(str(reason))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        is_ours = isinstance(excinfo.value, Nonconformance)
        return str(excinfo.value) if is_ours else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
