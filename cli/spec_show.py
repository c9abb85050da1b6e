"""`ascert spec show`: the rules as tables."""

from pathlib import Path

import click

from ascert.cli import common, output


@common.command("show")
@click.argument("patterns", nargs=-1, metavar="[GLOB]...")
@click.option("--markdown", is_flag=True)
@common.spec_option
def command(patterns: tuple[str, ...], markdown: bool, amendments: Path | None) -> int:
    from ascert.reports.spec_tables import spec_text
    from ascert.spec.loader import load_spec

    spec = load_spec(amendments)
    output.show(lambda lang: spec_text(spec, lang, patterns, markdown))
    return 0
