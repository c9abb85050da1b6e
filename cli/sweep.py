"""`ascert sweep`: every input of a conversion."""

from pathlib import Path
from typing import Any

import click

from ascert.cli import common, output
from ascert.conformance.results import Scope
from ascert.spec.steps import EXTENSIONS


@common.command("sweep")
@common.device_options
@common.pattern_options
@click.option("--list", "list_only", is_flag=True)
@common.farm_options
@click.option("--fresh", is_flag=True)
def command(
    target: str,
    amendments: Path | None,
    list_only: bool,
    out: Path | None,
    resume: bool,
    fresh: bool,
    **_: Any,
) -> int:
    from ascert.cli.folder import lasting_folder
    from ascert.cli.journalled import JournalledRun
    from ascert.conformance.cases.sweeps import input_count
    from ascert.conformance.running.runner import Request
    from ascert.conformance.selection import UNDECLARED, names_in
    from ascert.conformance.suite import scope_for, sweep_cases
    from ascert.conformance.sweeps.runner import sweep
    from ascert.spec.loader import load_spec

    scope, origin = common.chosen_scope(level="functional"), common.origin()
    if list_only:
        listed = Scope(only=scope.only or ("*",), exclude=scope.exclude, extensions=EXTENSIONS)
        if UNDECLARED in names_in(scope.exclude):
            listed = scope_for(listed, common.greet_device()[0])
        cases = sweep_cases(load_spec(amendments), listed)
        output.emit("".join(f"{case.id}\t{input_count(case)}\n" for case in cases))
        return 0
    folder = out or lasting_folder("sweep", common.name_of_run(target, scope))
    run = JournalledRun("sweep", folder, scope, resume and not fresh)
    with run.on_device() as (executor, spec, progress):
        sweep(executor, Request("sweep", spec, scope, origin), run.journal, progress)
    return run.finish()
