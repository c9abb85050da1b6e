"""Certifying and replaying on an open executor; and the same for Python callers."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from ascert.conformance.diagnosis.causes import group_by_cause
from ascert.conformance.diagnosis.reducer import Reduction
from ascert.conformance.farm.opening import open_executor
from ascert.conformance.journal.entries import Origin
from ascert.conformance.journal.state import Journal
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Level, Profile, Report, Scope, Tier, Waiver
from ascert.conformance.running.executor import Executor, InlineExecutor, Job, call
from ascert.conformance.running.runner import Progress, Request, Run
from ascert.conformance.running.worker import Worker
from ascert.conformance.suite import plan_programs, plan_run
from ascert.conformance.verdicts.failure_files import MAX_FAILURE_FILES
from ascert.conformance.verdicts.record import conclude, judged_cases, without_files
from ascert.conformance.verdicts.waivers import waive
from ascert.devices.targets import target_command
from ascert.devices.transport.inprocess import InProcessLink
from ascert.devices.transport.link import Device
from ascert.devices.transport.process import DEFAULT_TIMEOUT
from ascert.spec.convert import convert
from ascert.spec.language import UserError, note
from ascert.spec.loader import load_spec
from ascert.spec.rulebook import Spec

SHRINK_SECONDS = 3.0  # for one cause
SHRINK_SECONDS_IN_ALL = 20.0


def run_suite(
    executor: Executor,
    request: Request,
    journal: Journal | None = None,
    progress: Progress | None = None,
    fail_fast: bool = False,
    shrink: bool = True,
) -> Journal:
    run = Run(executor, request, partial(plan_run, request.spec), journal)
    with run.to_its_end():
        run.judge_plan(fail_fast, progress)
    if shrink and run.journal.ended_early in (None, note("run.fail-fast")):
        with suppress(KeyboardInterrupt, UserError):  # the verdict stands without short examples
            _shrink_examples(run)
    return run.journal


def _shrink_examples(run: Run) -> None:
    journal, deadline = run.journal, time.monotonic() + SHRINK_SECONDS_IN_ALL
    cases = judged_cases(journal)
    if not any(case.failure for case in cases):
        return
    cases, _ = waive(cases, journal.started, journal.spec)
    programs = {case.id: case for case in run.plan.in_order()}
    for cause in group_by_cause(cases)[:MAX_FAILURE_FILES]:
        if cause.example not in journal.shrunk and time.monotonic() < deadline:
            case, previous = programs[cause.example], journal.judged[cause.example].previous
            task = Reduction(case, cause.failure, previous, journal.readings, SHRINK_SECONDS)
            journal.append(call(run.executor, Worker.shrink, task))


def replay(executor: Executor, request: Request, case: Case) -> Report:
    run = Run(executor, request, partial(plan_programs, request.spec, [case]))
    with run.to_its_end():
        run.judge_plan()
    return without_files(conclude(run.journal).report)


@contextmanager
def connect(
    device: Device | str, spec: Spec, timeout: float = DEFAULT_TIMEOUT, jobs: int = 1
) -> Iterator[Executor]:
    """A string is a `--target` and runs supervised. An object runs in this process."""
    if isinstance(device, str):
        with open_executor(Job(target_command(device), spec, timeout), jobs) as executor:
            yield executor
    else:
        yield InlineExecutor(Worker(InProcessLink(device), spec))


def certify(
    device: Device | str = "simple",
    *,
    level: Level = "diagnostic",
    tier: Tier = "standard",
    profile: Profile = "full",
    only: str | Sequence[str] = (),
    readings: Mapping[str, str] | None = None,
    edition: str | None = None,
    waivers: Sequence[Waiver] = (),
    spec: Spec | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int = 1,
) -> Report:
    """Run the fixed suite and return its report. No file is written."""
    spec = spec or load_spec()
    patterns = [only] if isinstance(only, str) else only
    asked = {
        "level": level,
        "tier": tier,
        "profile": profile,
        "only": patterns,
        "pinned": readings or {},
        "edition": edition,
    }
    scope: Scope = convert(asked, Scope, "certify")
    origin = Origin(device if isinstance(device, str) else type(device).__name__)
    with connect(device, spec, timeout, jobs) as executor:
        journal = run_suite(executor, Request("certify", spec, scope, origin, waivers))
    return without_files(conclude(journal).report)
