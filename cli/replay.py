"""`ascert replay`: program files, judged on a device."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from ascert.cli import common


@common.command("replay")
@click.argument("paths", type=common.PATH, nargs=-1, required=True, metavar="FILE_OR_DIR...")
@common.device_options
@common.out_option
def command(paths: tuple[Path, ...], out: Path | None, **_: Any) -> int:
    from ascert.cli.ending import finish, replacing_last_run, show_summary
    from ascert.conformance.certification import replay
    from ascert.conformance.results import EXIT_CODES
    from ascert.conformance.running.runner import Request
    from ascert.conformance.verdicts.record import without_files
    from ascert.conformance.verdicts.replayed import load_programs

    with replacing_last_run(out) if out else nullcontext():
        programs = load_programs(paths)
        with common.open_device() as (executor, spec):
            request = Request("replay", spec, common.chosen_scope(), common.origin())
            record = replay(executor, request, programs)
    if out:
        return finish(record, out)
    show_summary(without_files(record.report))
    return EXIT_CODES[record.report.verdict]
