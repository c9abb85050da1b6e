"""Click commands whose help and usage errors come from the message files."""

import importlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import click
from click.core import ParameterSource

from ascert.cli import output
from ascert.cli.config import current_defaults
from ascert.spec.convert import unknown_name
from ascert.spec.language import Note, UserError, catalog, note

_SENTENCE_END = re.compile(r"(?<=\.) |(?<=。)")
# A word or one Chinese character, with the punctuation that must stay on its line.
_UNBROKEN = re.compile(r"（?(?:[!-~]+|\S)[，。、；：）]* ?")
_OPTION_COLUMNS, _COMMAND_COLUMNS = 25, 11


def _help(*keys: str) -> str:
    """The first of these entries that `messages/help.yaml` has."""
    text = next(catalog("help")[key] for key in keys if key in catalog("help"))
    return " / ".join(text.in_(lang) for lang in output.shown_languages())


def _first_sentence(key: str) -> str:
    texts = (catalog("help")[key].in_(lang) for lang in output.shown_languages())
    return " / ".join(_SENTENCE_END.split(text)[0] for text in texts)


def _wrapped(text: str, columns: int) -> list[str]:
    """Wraps text by columns. Click counts characters, but a Chinese one takes two columns."""
    lines = [""]
    for piece in _UNBROKEN.findall(text):
        longer = (lines[-1] + piece).rstrip()
        wide = sum(unicodedata.east_asian_width(character) in "WF" for character in longer)
        if lines[-1] and len(longer) + wide > columns:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def _write_section(
    formatter: click.HelpFormatter, heading: str, rows: Mapping[str, str], name_columns: int
) -> None:
    formatter.write(f"\n{_help(heading)}\n")
    for name, text in rows.items():
        lines = _wrapped(text, formatter.width - name_columns - 2)
        beside = lines.pop(0) if len(name) + 2 <= name_columns else ""
        formatter.write(f"  {name:{name_columns}}{beside}".rstrip() + "\n")
        for line in lines:
            formatter.write(f"  {'':{name_columns}}{line}\n")


class Command(click.Command):
    """A command whose help is in `help.yaml`, under its name.

    An option's help is under `command--option`, or else under `--option`.
    """

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        key = "-".join(ctx.command_path.split()[1:]) or "ascert"
        self.options_metavar = _help("any-options")
        usage = " ".join(self.collect_usage_pieces(ctx))
        formatter.write(f"{_help('usage')} {ctx.command_path} {usage}\n\n")
        formatter.write("\n".join(_wrapped(_help(key), formatter.width)) + "\n")
        options = {}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option):
                flag = option.opts[-1]
                value = "" if option.is_flag else f" {option.make_metavar(ctx)}"
                options[flag + value] = _help(key + flag, flag)
        _write_section(formatter, "options", options, _OPTION_COLUMNS)


class Group(Command, click.Group):
    """`lazy` lists names under the headings of the help.

    Each name is the `command` of the module of that name, imported on demand.
    """

    def __init__(self, *arguments: Any, lazy: Mapping[str, Sequence[str]], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.no_args_is_help = False
        self._lazy = lazy
        self._prefix = "" if self.name == "ascert" else f"{self.name}-"

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.subcommand_metavar = _help("any-command")
        super().format_help(ctx, formatter)
        for heading, names in self._lazy.items():
            rows = {name: _first_sentence(self._prefix + name) for name in names}
            _write_section(formatter, heading, rows, _COMMAND_COLUMNS)

    def list_commands(self, ctx: click.Context | None) -> list[str]:
        return [name for names in self._lazy.values() for name in names]

    def get_command(self, ctx: click.Context | None, cmd_name: str) -> click.Command:
        if cmd_name not in (names := self.list_commands(ctx)):
            raise UserError(unknown_name(cmd_name, names))
        module = importlib.import_module(f"ascert.cli.{self._prefix}{cmd_name}".replace("-", "_"))
        command: click.Command = module.command
        return command


def usage_problem(error: click.UsageError) -> Note:
    context = error.ctx
    command = context.command_path if context else "ascert"
    cause = note("cli.usage-other")
    if isinstance(error, click.NoSuchOption):
        params = context.command.get_params(context) if context else []
        flags = [flag for param in params for flag in param.opts if flag.startswith("-")]
        cause = unknown_name(error.option_name, flags)
    elif isinstance(error, click.BadOptionUsage):
        cause = note("cli.option-value", name=error.option_name)
    elif isinstance(error, click.BadParameter) and (param := error.param) and context:
        name = param.opts[-1] if isinstance(param, click.Option) else param.human_readable_name
        if isinstance(error, click.MissingParameter):
            cause = note("input.missing", name=name)
        elif isinstance(param.type, click.IntRange):
            cause = note("cli.range", name=name, low=param.type.min, high=param.type.max or "∞")
        elif isinstance(param.type, click.Choice):
            cause = note("cli.choice", name=name, valid=", ".join(map(str, param.type.choices)))
        else:
            expected = _help(f"takes-{param.type.name.split()[0]}", "takes-other")
            cause = note("cli.value", name=name, expected=expected)
        if context.get_parameter_source(param.name or "") is ParameterSource.DEFAULT_MAP:
            cause = note("input.in", cause, where=current_defaults(context).path)
    elif context and isinstance(context.command, Group):
        cause = note("cli.no-command", valid=", ".join(context.command.list_commands(context)))
    return note("cli.usage", cause, command=command)
