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
@click.option("--time", "seconds", type=common.Seconds(), metavar="S")
@common.waivers_option
@common.farm_options
def command(
    list_only: bool,
    fail_fast: bool,
    seconds: float | None,
    waiver_file: Path | None,
    out: Path | None,
    resume: bool,
    **_: Any,
) -> int:
    from ascert.cli.journalled import JournalledRun
    from ascert.conformance.certification import run_suite
    from ascert.conformance.running.runner import Request
    from ascert.conformance.suite import plan_run, scope_for
    from ascert.conformance.verdicts.waivers import load_waivers

    scope, origin = common.chosen_scope(), common.origin()
    if list_only:
        hello, spec = common.device_to_list(scope)
        plan = plan_run(spec, scope_for(scope, hello), hello.product)
        output.emit("".join(f"{case_id}\n" for case_id in plan.cases.ids))
        return 0
    run = JournalledRun("certify", out, scope, resume)
    waivers = load_waivers(waiver_file) if waiver_file else []
    with run.on_device() as (executor, spec, progress):
        request = Request("certify", spec, scope, origin, waivers)
        run_suite(executor, request, run.journal, progress, fail_fast, seconds=seconds)
    return run.finish()
