"""`ascert replay`: one program file, judged on a device."""

from pathlib import Path
from typing import Any

import click

from ascert.cli import common


@common.command("replay")
@click.argument("file", type=common.PATH)
@common.device_options
def command(file: Path, **_: Any) -> int:
    from ascert.cli.ending import show_summary
    from ascert.conformance.certification import replay
    from ascert.conformance.programs.case import Case
    from ascert.conformance.results import EXIT_CODES
    from ascert.conformance.running.runner import Request
    from ascert.conformance.verdicts.failure_files import focus_of
    from ascert.spec.files import read_document
    from ascert.spec.language import UserError, printable
    from ascert.spec.program import parse_program

    document = read_document(file)
    focus = focus_of(document)
    case = Case.from_file(printable(file.name), parse_program(document, file))
    if not case.steps:
        raise UserError("input.no-steps", path=file)
    with common.open_device() as (executor, spec):
        request = Request("replay", spec, common.chosen_scope(), common.origin())
        report = replay(executor, request, case, focus)
    show_summary(report)
    return EXIT_CODES[report.verdict]
