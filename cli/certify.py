"""`ascert certify`: the fixed suite against a device."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ascert.cli import common, output
from ascert.conformance.results import Scope

if TYPE_CHECKING:
    from ascert.conformance.running.executor import Executor
    from ascert.spec.rulebook import Spec


@common.command("certify")
@common.device_options
@common.scope_options
@click.option("--list", "list_only", is_flag=True)
@click.option("--fail-fast", is_flag=True)
@common.waivers_option
@common.farm_options
@common.shard_option
@common.out_option
@common.resume_option
def command(
    target: str,
    timeout: float | None,
    amendments: Path | None,
    list_only: bool,
    fail_fast: bool,
    waiver_file: Path | None,
    jobs: int,
    scheduler: str | None,
    out: Path | None,
    resume: bool,
    **chosen: Any,
) -> int:
    from ascert.cli.journalled import JournalledRun
    from ascert.conformance.certification import run_suite
    from ascert.conformance.running.runner import Request
    from ascert.conformance.verdicts.waivers import load_waivers

    scope, origin = common.make_scope(**chosen), common.origin(target)
    device = common.open_device(target, timeout, amendments, jobs, scheduler)
    if list_only:
        with device as (executor, spec):
            _list_cases(executor, spec, scope)
        return 0
    run = JournalledRun("certify", out, scope, resume)
    waivers = load_waivers(waiver_file) if waiver_file else []
    with run.running() as journal, device as (executor, spec), output.progress() as progress:
        request = Request("certify", spec, scope, origin, waivers)
        run_suite(executor, request, journal, progress, fail_fast)
    return run.finish()


def _list_cases(executor: "Executor", spec: "Spec", scope: Scope) -> None:
    from ascert.conformance.running.executor import call
    from ascert.conformance.running.worker import Worker
    from ascert.conformance.suite import plan_run, scope_for

    hello, _ = call(executor, Worker.greet, None)
    plan = plan_run(spec, scope_for(scope, hello), hello.product)
    output.emit("".join(f"{case.id}\n" for case in plan.cases))
