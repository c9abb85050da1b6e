"""Certifying and replaying on an open executor; and the same for Python callers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

import msgspec

from ascert.conformance.diagnosis.focus import Focus
from ascert.conformance.diagnosis.reducer import Reduction, runs_for_each
from ascert.conformance.farm.opening import open_executor
from ascert.conformance.journal.endings import OUT_OF_TIME
from ascert.conformance.journal.entries import Origin
from ascert.conformance.journal.state import Journal
from ascert.conformance.results import Failure, Level, Profile, Report, Scope, Tier, Waiver
from ascert.conformance.running.clock import TimeBudget, working_time
from ascert.conformance.running.executor import Executor, InlineExecutor, Job, call
from ascert.conformance.running.remeasure import remeasure
from ascert.conformance.running.runner import Progress, Request, Run
from ascert.conformance.running.worker import Worker
from ascert.conformance.suite import plan_programs, plan_run
from ascert.conformance.verdicts.diagnosing import diagnose, focus_on
from ascert.conformance.verdicts.failure_files import MAX_FAILURE_FILES
from ascert.conformance.verdicts.record import Record, conclude, judged_cases, without_files
from ascert.conformance.verdicts.replayed import Replayed
from ascert.conformance.verdicts.waivers import waive
from ascert.devices.targets import target_command
from ascert.devices.transport.inprocess import InProcessLink
from ascert.devices.transport.link import Device
from ascert.devices.transport.process import DEFAULT_TIMEOUT
from ascert.spec.convert import convert, malformed
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.rulebook import Spec

_SHRINK_OVERTIME = 0.1  # the share of a time budget by which shrinking may pass it
_LEAST_SHRINK_SECONDS = 0.25
_CONFIRMING_RUNS = 3  # what shrinking costs however little time it is given


def run_suite(
    executor: Executor,
    request: Request,
    journal: Journal | None = None,
    progress: Progress | None = None,
    fail_fast: bool = False,
    shrink: bool = True,
    seconds: float | None = None,
) -> Journal:
    """`seconds` count from the first case of this start, so a resumed run gets them anew."""
    choose_each = partial(executor.map, Worker.choose_cases)
    run = Run(executor, request, partial(plan_run, request.spec, choose_each=choose_each), journal)
    kept = len(run.journal.judged)
    if seconds and run.journal.started.bin_totals:
        list(executor.map(Worker.build_meter, [None] * executor.workers))
    with working_time() as elapsed:
        with run.to_its_end():
            run.judge_plan(fail_fast, progress, TimeBudget(seconds, elapsed) if seconds else None)
        ending = run.journal.ended_early
        is_wrapping_up = ending is None or ending.key in ("run.fail-fast", OUT_OF_TIME)
        if is_wrapping_up and run.journal.bins_in_doubt:
            with suppress(KeyboardInterrupt):  # the report then has no figure
                remeasure(run.journal)
        if is_wrapping_up and shrink:
            until, case_seconds = math.inf, None
            if seconds:
                until = seconds * (1 + _SHRINK_OVERTIME)
                case_seconds = elapsed() * executor.workers / max(1, len(run.journal.judged) - kept)
            # The verdict stands without short examples.
            with suppress(KeyboardInterrupt, UserError):
                _shrink_examples(run, TimeBudget(until, elapsed), case_seconds)
    return run.journal


def _shrink_examples(run: Run, budget: TimeBudget, case_seconds: float | None) -> None:
    """Given how long a case takes, it begins only what can end within the budget."""
    journal = run.journal
    cases = judged_cases(journal)
    if not any(case.failure for case in cases):
        return
    diagnosis = diagnose(journal, cases)
    causes = diagnosis.causes(waive(cases, journal.started, journal.spec, diagnosis.blamed)[0])
    programs = run.plan.in_order().by_id
    runs = runs_for_each(len(causes))
    for cause in causes[:MAX_FAILURE_FILES]:
        needed = 0.0 if case_seconds is None else _least_seconds(cause.failure, case_seconds)
        if not journal.shrunk_example(cause) and (left := budget.left()) > needed:
            case, previous = programs[cause.example], journal.judged[cause.example].previous
            others = tuple(tuple(c.terms) for x in causes if x is not cause for c in x.conditions)
            focus = Focus(cause.rule, cause.terms, others)
            task = Reduction(case, cause.failure, previous, journal.readings, left / 2)
            journal.append(call(run.executor, Worker.shrink, replace(task, focus=focus, runs=runs)))


def _least_seconds(failure: Failure, case_seconds: float) -> float:
    if failure.problem.key == "device.timeout":  # confirming a hang takes the whole timeout
        case_seconds = float(failure.problem.values["seconds"])
    return max(_LEAST_SHRINK_SECONDS, _CONFIRMING_RUNS * case_seconds)


def replay(executor: Executor, request: Request, programs: Sequence[Replayed]) -> Record:
    """If a program has several failures, the one in its focus is reported."""
    # A bare refusal is blamed on the case's rule.
    cases = [
        msgspec.structs.replace(case, rule=focus.rule)
        if focus and focus.rule in request.spec.rules
        else case
        for case, focus in programs
    ]
    run = Run(executor, request, partial(plan_programs, request.spec, cases))
    with run.to_its_end():
        run.judge_plan()
    for case, (_, focus) in zip(cases, programs, strict=True):
        if focus:
            focus_on(run.journal, case, focus)
    return conclude(run.journal)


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
    exclude: str | Sequence[str] = (),
    require: str | Sequence[str] = (),
    readings: Mapping[str, str] | None = None,
    edition: str | None = None,
    waivers: Sequence[Waiver] = (),
    spec: Spec | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int = 1,
    time: float | None = None,
) -> Report:
    """Run the fixed suite and return its report. No file is written."""
    if time is not None and not 0 < convert(time, float, "certify: time") < math.inf:
        raise UserError("input.at", malformed(time), where="certify", place="time")
    spec = spec or load_spec()
    patterns = [only] if isinstance(only, str) else only
    asked = {
        "level": level,
        "tier": tier,
        "profile": profile,
        "only": patterns,
        "exclude": [exclude] if isinstance(exclude, str) else exclude,
        "require": [require] if isinstance(require, str) else require,
        "pinned": readings or {},
        "edition": edition,
    }
    scope: Scope = convert(asked, Scope, "certify")
    origin = Origin(device if isinstance(device, str) else type(device).__name__)
    with connect(device, spec, timeout, jobs) as executor:
        request = Request("certify", spec, scope, origin, waivers)
        journal = run_suite(executor, request, seconds=time)
    return without_files(conclude(journal).report)
