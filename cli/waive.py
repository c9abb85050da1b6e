"""`ascert waive`: a draft waiver file for the failures of a run."""

from pathlib import Path

import click

from ascert.cli import common, output


@common.command("waive")
@click.argument("report", type=common.PATH)
@click.option("--reason", default="", metavar="TEXT")
@click.option("--expires", metavar="YYYY-MM-DD")
def command(report: Path, reason: str, expires: str | None) -> int:
    from ascert.conformance.verdicts.waivers import expiry_date
    from ascert.reports.report_set import open_report
    from ascert.reports.waiver_draft import draft_waivers
    from ascert.spec.language import UserError, printable

    run, last_day = open_report(report), expiry_date(expires)
    if run.kind != "certify":
        raise UserError("report.draft-kind", path=report)
    output.emit(draft_waivers(run, output.shown_languages(), printable(reason), last_day))
    return 0
