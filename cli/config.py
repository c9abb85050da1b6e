"""`ascert.toml`: defaults for options. A top-level key serves every command that has it."""

import os
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ascert.cli import output
from ascert.spec.convert import malformed, unknown_name
from ascert.spec.files import os_error, read_utf8, syntax_error
from ascert.spec.language import UserError, note

CONFIG = Path("ascert.toml")
_MAX_BYTES = 1 << 20
# Keys that a command takes only from its own table. A top-level `time` is the length of a search,
# and must not cut a certification short. A top-level `only` names cases, which a search lacks.
# A replay must not replace the run whose failure it replays.
_NOT_INHERITED = {"certify": ("time",), "fuzz": ("only",), "replay": ("out",)}


class Defaults(dict[str, Any]):
    """Click's default map, with the file that it came from and those that were passed over."""

    def __init__(self) -> None:
        self.path = CONFIG
        self.passed_over: list[Path] = []


def load_defaults(root: click.Group, arguments: Sequence[str]) -> Defaults:
    """From the nearest file, in the current folder or above it, that the user owns."""
    defaults = Defaults()
    for path in (CONFIG, *(folder / CONFIG for folder in Path.cwd().parents)):
        if not os.path.lexists(path):
            continue
        if not _is_users_own(path):  # its `target` would run another person's command
            defaults.passed_over.append(path)
            continue
        config = _read(path)
        output.choose_language(arguments, config.get("lang"))
        defaults.path = path
        defaults.update(_defaults_for(root, config, {}, path)[0])
        break
    for path in defaults.passed_over:
        output.notify(note("input.config-passed-over", path=path.absolute()))
    return defaults


def current_defaults(context: click.Context) -> Defaults:
    defaults = context.find_root().default_map
    return defaults if isinstance(defaults, Defaults) else Defaults()


def device_folder() -> Path:
    """The folder that the device runs in.

    That is `--target-dir`, or else the folder of the file that named the target, or else this one.
    """
    context = click.get_current_context()
    defaults, source = current_defaults(context), context.get_parameter_source("target")
    if source is not ParameterSource.COMMANDLINE and CONFIG in defaults.passed_over:
        # The user surely meant that file's device, and no other.
        raise UserError("input.config-not-owned", path=CONFIG.absolute())
    chosen: Path | None = context.params.get("target_dir")
    if chosen:
        if not os.path.isdir(chosen):  # noqa: PTH112 (Path.is_dir can raise)
            key = "not-folder" if os.path.lexists(chosen) else "not-found"
            raise UserError(f"input.{key}", path=chosen)
        return chosen.resolve()
    return defaults.path.absolute().parent if source is ParameterSource.DEFAULT_MAP else Path.cwd()


def _is_users_own(path: Path) -> bool:
    """Whether the user owns the file. For a link, they must own both it and its target."""
    try:
        return path.lstat().st_uid == os.geteuid() and path.stat().st_uid == os.geteuid()
    except OSError as error:
        raise os_error(error, path) from None


def _read(path: Path) -> dict[str, Any]:
    lines = read_utf8(path, _MAX_BYTES).splitlines()
    content = b"\n".join(lines)
    try:
        return tomllib.loads(content.decode())
    except UnicodeError:
        raise UserError("input.encoding", path=path) from None
    except (ValueError, RecursionError) as error:
        # Before Python 3.14, tomllib gives the place only in its text.
        place = re.search(r"line (\d+), column (\d+)\)$", str(error))
        line, column = map(int, place.groups()) if place else (len(lines), len(lines[-1]) + 1)
        raise syntax_error(path, "TOML", content, line, column) from None


def _defaults_for(
    command: click.Command, table: dict[str, Any], inherited: dict[str, Any], path: Path
) -> tuple[dict[str, Any], set[str]]:
    """The command's default map, and the keys that it or a subcommand takes."""
    options = {p.opts[-1].lstrip("-"): p for p in command.params if isinstance(p, click.Option)}
    context = click.Context(command)
    names = command.list_commands(context) if isinstance(command, click.Group) else []
    tables = {name: table[name] for name in names if isinstance(table.get(name), dict)}
    own = {key.replace("_", "-"): value for key, value in table.items() if key not in tables}
    withheld = _NOT_INHERITED.get(str(command.name), ())
    inherited = {key: value for key, value in inherited.items() if key not in withheld}
    values, known = inherited | own, set(options) - {"version"}
    defaults: dict[str, Any] = {
        str(options[key].name): _value(options[key], key, values[key], path)
        for key in known & values.keys()
    }
    for name in names:
        assert isinstance(command, click.Group)
        subcommand = command.get_command(context, name)
        assert subcommand
        defaults[name], taken = _defaults_for(subcommand, tables.get(name, {}), values, path)
        known |= taken
    for key in own.keys() - known:
        raise UserError("input.in", unknown_name(key, [*sorted(known), *names]), where=path)
    return defaults, known


def _value(option: click.Option, key: str, value: Any, path: Path) -> str | list[str]:
    """A value from the file, as it would be typed on the command line in the file's folder."""

    def typed(item: object) -> str:
        is_path = isinstance(option.type, click.Path) or key == "out"
        if is_path and item != "":  # an empty path is left for the option to refuse
            return str(path.parent / os.path.expanduser(str(item)))  # noqa: PTH111
        return str(item)

    if isinstance(value, dict):
        value = [f"{name}={item}" for name, item in value.items()]
    if option.multiple:
        return [typed(item) for item in (value if isinstance(value, list) else [value])]
    if isinstance(value, list) or isinstance(value, bool) != option.is_flag:
        raise UserError("input.at", malformed(value), where=path, place=key)
    return typed(value)
