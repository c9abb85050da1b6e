"""`ascert spec`: the rules, and vendor pages against them."""

import click

from ascert.cli.localised import Group
from ascert.cli.output import lang_option

_COMMANDS = {"commands": ("show", "export", "check-doc", "compare", "extract")}


@click.group("spec", cls=Group, lazy=_COMMANDS)
@lang_option
def command() -> None:
    pass
