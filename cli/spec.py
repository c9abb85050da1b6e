"""`ascert spec`: the rules, and vendor pages against them."""

import click

from ascert.cli.localised import Group
from ascert.cli.output import lang_option


@click.group("spec", cls=Group, lazy=("show", "export", "check-doc", "compare", "extract"))
@lang_option
def command() -> None:
    pass
