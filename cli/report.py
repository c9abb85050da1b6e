"""`ascert report`: a stored report in any format and language."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ascert.cli import common, output

if TYPE_CHECKING:
    from ascert.reports.formats import Format

_FORMATS: "dict[str, Format]" = {
    "html": "html", "md": "md", "junit": "junit", "json": "json", "text": "text",
    "markdown": "md", "xml": "junit",
}  # fmt: skip


@common.command("report")
@click.argument("file", type=common.PATH)
@click.option("--format", "form", type=click.Choice(_FORMATS, case_sensitive=False), default="text")
@click.option("--include", type=common.PATH, multiple=True, metavar="FILE")
def command(file: Path, form: str, include: tuple[Path, ...]) -> int:
    from ascert.reports.formats import render
    from ascert.reports.replay import located
    from ascert.reports.report_set import ReportSet, open_report

    reports = []
    for path in (file, *include):
        report, folder = open_report(path), path if path.is_dir() else path.parent
        has_files = form != "json" and (folder / "failures").is_dir()  # the run may have moved
        reports.append(located(report, folder) if has_files else report)
    report_set = ReportSet(reports[0], reports[1:])
    output.emit(render(report_set, _FORMATS[form], output.language()))
    return 0
