"""`ascert diff`: what changed between two runs. Exit 1 if any case got worse."""

from pathlib import Path

import click

from ascert.cli import common, output


@common.command("diff")
@click.argument("old", type=common.PATH)
@click.argument("new", type=common.PATH)
@click.option("--all", "list_all", is_flag=True)
def command(old: Path, new: Path, list_all: bool) -> int:
    from ascert.conformance.verdicts.diff import compare
    from ascert.conformance.verdicts.stored import load_report
    from ascert.reports.comparison import comparison

    diff = compare(load_report(old), load_report(new))
    output.show(lambda lang: comparison(diff, lang, list_all))
    return int(diff.is_worse)
