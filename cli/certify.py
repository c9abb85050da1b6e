"""`ascert certify`: the fixed suite against a device."""

from pathlib import Path
from typing import Any

import click

from ascert.cli import common, output


@common.command("certify")
@common.device_options
@common.scope_options
@click.option("--list", "list_only", is_flag=True)
@click.option("--fail-fast", is_flag=True)
@common.waivers_option
@common.farm_options
@common.shard_option
@common.out_option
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
    **chosen: Any,
) -> int:
    from ascert.cli.folder import check_folder, finish
    from ascert.conformance.certification import run_suite
    from ascert.conformance.runner import Run
    from ascert.conformance.suite import plan_run
    from ascert.conformance.waivers import load_waivers

    scope, origin = common.make_scope(**chosen), common.origin(target)
    waivers = load_waivers(waiver_file) if waiver_file else []
    if not list_only:
        check_folder(out)
    with common.open_device(target, timeout, amendments, jobs, scheduler) as (executor, spec):
        if list_only:
            plan = plan_run(spec, scope, Run.begin(executor, spec, scope).hello.product)
            output.emit("".join(f"{case.id}\n" for case in plan.cases))
            return 0
        with output.progress() as progress:
            record = run_suite(executor, spec, scope, origin, waivers, fail_fast, progress)
    return finish(record, out)
