"""Certifying and replaying, from an open executor to a record; and the same for Python callers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from ascert.conformance.case import Case
from ascert.conformance.executor import Executor, InlineExecutor, Job, open_executor
from ascert.conformance.record import Origin, Record, record_run
from ascert.conformance.results import Level, Profile, Report, Scope, Tier, Waiver
from ascert.conformance.runner import Progress, Run
from ascert.conformance.suite import plan_programs, plan_run
from ascert.conformance.worker import Worker
from ascert.devices.inprocess import InProcessLink
from ascert.devices.link import Device
from ascert.devices.process import DEFAULT_TIMEOUT
from ascert.devices.targets import target_command
from ascert.spec.convert import convert
from ascert.spec.loader import load_spec
from ascert.spec.rulebook import Spec


def run_suite(
    executor: Executor,
    spec: Spec,
    scope: Scope,
    origin: Origin,
    waivers: Sequence[Waiver] = (),
    fail_fast: bool = False,
    progress: Progress | None = None,
    shrink: bool = True,
) -> Record:
    run = Run.begin(executor, spec, scope)
    plan = plan_run(spec, scope, run.hello.product)
    return record_run(run, plan, run.execute(plan, fail_fast, progress), origin, waivers, shrink)


def replay(executor: Executor, spec: Spec, scope: Scope, case: Case, origin: Origin) -> Report:
    run = Run.begin(executor, spec, scope)
    plan = plan_programs(spec, [case], scope, run.hello.product)
    report = record_run(run, plan, run.execute(plan), origin, shrink=False).report
    return replace(report, kind="replay", causes=[replace(c, file=None) for c in report.causes])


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
    }
    scope: Scope = convert(asked, Scope, "certify")
    origin = Origin(device if isinstance(device, str) else type(device).__name__)
    with connect(device, spec, timeout, jobs) as executor:
        report = run_suite(executor, spec, scope, origin, waivers).report
    causes = [replace(cause, file=None) for cause in report.causes]
    return replace(report, causes=causes, cases=[replace(case, file=None) for case in report.cases])
