"""`ascert replay`: one program file, judged on a device."""

from pathlib import Path

import click

from ascert.cli import common


@common.command("replay")
@click.argument("file", type=common.PATH)
@common.device_options
def command(
    file: Path, target: str, timeout: float | None, pinned: dict[str, str], amendments: Path | None
) -> int:
    from ascert.cli.folder import show_summary
    from ascert.conformance.case import Case
    from ascert.conformance.certification import replay
    from ascert.conformance.results import EXIT_CODES
    from ascert.spec.language import UserError, printable
    from ascert.spec.program import load_program

    case = Case.from_file(printable(file.name), load_program(file))
    if not case.steps:
        raise UserError("input.no-steps", path=file)
    with common.open_device(target, timeout, amendments) as (executor, spec):
        report = replay(
            executor, spec, common.make_scope(pinned=pinned), case, common.origin(target)
        )
    show_summary(report)
    return EXIT_CODES[report.verdict]
