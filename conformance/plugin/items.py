"""The fixed suite as pytest items, one for each case."""

import math
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest
from msgspec.structs import replace

from ascert.conformance.judging.session import starting_readings
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult, Level, Scope
from ascert.conformance.running.tester import Nonconformance, NotJudged, Tester
from ascert.conformance.running.worker import Worker
from ascert.conformance.suite import Plan, plan_run, scope_for
from ascert.devices.targets import target_command
from ascert.devices.transport.process import DEFAULT_TIMEOUT, ProcessLink
from ascert.spec.language import Language, UserError, locale_language, note, printable, say
from ascert.spec.loader import load_spec

_SUITE_ID = "ascert"
_OUT_OF_SCOPE = ("ascert-out-of-scope", True)
_LESS_FAVOURED = "ascert-less-favoured"
_INCOMPLETE = 3


class SuitePlugin:
    def __init__(self, config: pytest.Config) -> None:
        option = config.getoption
        self._tier, self._lang = option("ascert_tier"), option("ascert_lang") or locale_language()
        try:
            _check_options(config)
            amendments = Path(option("ascert_spec")).expanduser() if option("ascert_spec") else None
            spec = load_spec(amendments)
            self._scope = _scope(config)
            command = target_command(option("ascert_target"), amendments)
            link = ProcessLink(
                command, option("ascert_timeout") or DEFAULT_TIMEOUT, str(Path.cwd())
            )
            config.add_cleanup(link.close)
            self._worker, self._scope = Worker(link, spec), scope_for(self._scope, link.hello)
            starting_readings(spec, link.hello, self._scope)  # raises if the options cannot apply
        except UserError as error:
            raise pytest.UsageError(self._text(error)) from None
        self._device_lost: str | None = None
        if not hasattr(config, "workerinput"):  # a pytest-xdist worker sees only its own share
            config.pluginmanager.register(Completeness(self._lang, self._scope))

    @cached_property
    def tester(self) -> Tester:
        return Tester(self._worker, self._scope, self._lang)

    def check_case(self, case: Case) -> CaseResult:
        """Judges a case.

        If the device fails to restart or changes its hello, later cases are skipped.
        """
        if self._device_lost is None:
            try:
                return self.tester.check_case(case)
            except UserError as error:
                self._device_lost = self._text(error)
        raise NotJudged(self._device_lost)

    def plan(self) -> Plan:
        try:
            return plan_run(self._worker.spec, self._scope, self._worker.link.hello.product)
        except UserError as error:
            raise pytest.Collector.CollectError(self._text(error)) from None

    def _text(self, error: UserError) -> str:
        return printable(error.note.in_(self._lang))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        if self._tier != "none":  # added before the other hooks run, so that -k applies to them
            suite = SuiteCollector.from_parent(
                session, name=_SUITE_ID, nodeid=_SUITE_ID, plugin=self
            )
            items.extend(session.genitems(suite))
        yield


def _check_options(config: pytest.Config) -> None:
    """Refuses an empty value, which is most likely an unset shell variable, and a bad timeout."""
    for name in ("target", "spec", "edition"):
        if config.getoption(f"ascert_{name}") == "":
            raise UserError("pytest.empty", name=f"--ascert-{name}")
    timeout = config.getoption("ascert_timeout")
    if timeout is not None and not 0 < timeout < math.inf:
        raise UserError("pytest.timeout")


def _scope(config: pytest.Config) -> Scope:
    option, readings = config.getoption, {}
    for text in option("ascert_reading"):
        point, _, reading = (part.strip() for part in text.partition("="))
        if not point or not reading:
            raise UserError("pytest.reading")
        readings["open." + point.removeprefix("open.")] = reading
    profile = option("ascert_profile")
    level: Level = "functional" if profile == "silicon" else option("ascert_level")
    scope = Scope(level, option("ascert_tier"), profile, require=tuple(option("ascert_require")))
    scope = replace(
        scope, only=tuple(option("ascert_only")), exclude=tuple(option("ascert_exclude"))
    )
    return replace(scope, pinned=readings, edition=option("ascert_edition"))


class Completeness:
    """Keeps a run from reading as a pass when a selected case was skipped or never reached."""

    def __init__(self, lang: Language, scope: Scope) -> None:
        self._lang, self._scope = lang, scope
        self._selected: set[str] = set()
        self._settled: set[str] = set()
        self._less_favoured: set[object] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        if not session.config.getoption("collectonly"):
            self._select([item.nodeid for item in session.items])

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self._select(ids)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # A case that a user marks `xfail` counts as run if it was called and did fail.
        was_judged = report.when == "call" and (report.passed or hasattr(report, "wasxfail"))
        if was_judged or report.failed or _OUT_OF_SCOPE in map(tuple, report.user_properties):
            self._settled.add(report.nodeid)
        self._less_favoured.update(v for key, v in report.user_properties if key == _LESS_FAVOURED)

    @pytest.hookimpl(tryfirst=True)  # before the JUnit file is written
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not (problem := self._problem()):
            return
        if session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = _INCOMPLETE
        # Result files get one more test, in error. It is no failure for the terminal or for --lf.
        plugins = session.config.pluginmanager
        left_out = [self, *map(plugins.get_plugin, ("terminalreporter", "lfplugin", "session"))]
        log = plugins.subset_hook_caller("pytest_runtest_logreport", left_out)
        name, place = f"{_SUITE_ID}::verdict", (_SUITE_ID, None, "verdict")
        log(report=pytest.TestReport(name, place, {}, "failed", problem, "setup"))
        log(report=pytest.TestReport(name, place, {}, "passed", None, "teardown"))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        patterns = {"only": self._scope.only, "exclude": self._scope.exclude}
        stated = [
            say(f"summary.scope-{option}", self._lang, patterns=" ".join(given))
            for option, given in patterns.items()
            if given
        ]
        if stated:
            scope = say("summary.separator", self._lang).join(stated)
            terminalreporter.write_line(printable(say("pytest.narrowed", self._lang, scope=scope)))
        for reading in sorted(map(str, self._less_favoured)):
            terminalreporter.write_line(say("pytest.less-favoured", self._lang, reading=reading))
        if problem := self._problem():
            terminalreporter.write_line(problem)

    def _select(self, ids: Sequence[str]) -> None:
        self._selected.update(name for name in ids if name.startswith(f"{_SUITE_ID}::"))

    def _problem(self) -> str | None:
        count = len(self._selected - self._settled)
        return note("run.pytest-incomplete", count=count).in_(self._lang) if count else None


class SuiteCollector(pytest.Collector):
    def __init__(self, *, plugin: SuitePlugin, **rest: Any) -> None:
        super().__init__(**rest)
        self.plugin = plugin

    def collect(self) -> Iterator[pytest.Item]:
        plan = self.plugin.plan()
        in_scope = plan.cases.ids
        # As in `certify`, a probe that is out of scope can fail the run, but skipping it does not
        # make the run incomplete.
        for case in [*plan.cases, *(probe for probe in plan.probes if probe.id not in in_scope)]:
            item = CaseItem.from_parent(self, name=case.id, case=case, plugin=self.plugin)
            if case.id not in in_scope:
                item.user_properties.append(_OUT_OF_SCOPE)
            yield item


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case, plugin: SuitePlugin, **rest: Any) -> None:
        super().__init__(**rest)
        self._case, self._plugin = case, plugin

    def runtest(self) -> None:
        try:
            result = self._plugin.check_case(self._case)
        except NotJudged as reason:
            self.user_properties.append(("ascert-not-run", str(reason)))
            pytest.skip(str(reason))
        self.user_properties += [(_LESS_FAVOURED, "=".join(pair)) for pair in result.less_favoured]

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        is_ours = isinstance(excinfo.value, Nonconformance)
        return str(excinfo.value) if is_ours else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
