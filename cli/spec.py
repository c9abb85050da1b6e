"""`ascert spec`: the rules, and vendor pages against them."""

import click

from ascert.cli.localised import Group
from ascert.cli.output import lang_option


@click.group("spec", cls=Group, lazy=("show", "export"))
@lang_option
def command() -> None:
    pass
