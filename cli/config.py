"""`ascert.toml`: defaults for options. A top-level key serves every command that has it."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ascert.cli import output
from ascert.cli.localised import Group
from ascert.spec.convert import unknown_name
from ascert.spec.files import read_utf8
from ascert.spec.language import UserError, note

CONFIG = Path("ascert.toml")
_MAX_BYTES = 1 << 20


def load_defaults(root: Group, arguments: Sequence[str]) -> dict[str, Any]:
    """Click's default map for the file in the current folder, if there is one."""
    if not CONFIG.exists():
        return {}
    try:
        config = tomllib.loads(read_utf8(CONFIG, _MAX_BYTES).decode())
    except UnicodeError:
        raise UserError("input.encoding", path=CONFIG) from None
    except (ValueError, RecursionError) as error:
        place = [
            word
            for word in str(error).rpartition("(at")[2].replace(",", " ").strip(")").split()
            if word.isdigit()
        ]
        line, column = place if len(place) == 2 else ("?", "?")
        raise UserError(
            "input.syntax", path=CONFIG, kind="TOML", line=line, column=column
        ) from None
    output.choose_language(arguments, config.get("lang"))
    defaults, _ = _defaults_for(root, config, {})
    return defaults


def _defaults_for(
    command: click.Command, table: dict[str, Any], inherited: dict[str, Any]
) -> tuple[dict[str, Any], set[str]]:
    """The command's default map, and the keys that it or a subcommand takes."""
    options = {p.opts[-1].lstrip("-"): p for p in command.params if isinstance(p, click.Option)}
    names = command.list_commands(None) if isinstance(command, Group) else []
    tables = {
        key: value for key, value in table.items() if key in names and isinstance(value, dict)
    }
    own = {key.replace("_", "-"): value for key, value in table.items() if key not in tables}
    values, known = inherited | own, set(options) - {"version"}
    defaults = {
        str(options[key].name): _value(options[key], key, values[key])
        for key in known & values.keys()
    }
    for name in names:
        assert isinstance(command, Group)
        defaults[name], taken = _defaults_for(
            command.get_command(None, name), tables.get(name, {}), values
        )
        known |= taken
    for key in own.keys() - known:
        raise UserError("input.in", unknown_name(key, [*sorted(known), *names]), where=CONFIG)
    return defaults, known


def _value(option: click.Option, key: str, value: Any) -> Any:
    """As if it had been typed on the command line."""
    if isinstance(value, dict):
        value = [f"{name}={item}" for name, item in value.items()]
    if option.multiple:
        return [str(item) for item in (value if isinstance(value, list) else [value])]
    if isinstance(value, list) or isinstance(value, bool) != option.is_flag:
        raise UserError(
            "input.at", note("input.malformed", value=repr(value)[:60]), where=CONFIG, place=key
        )
    return str(value)
