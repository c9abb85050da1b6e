"""Click commands whose help and usage errors come from the message files."""

import importlib
from collections.abc import Sequence
from typing import Any

import click
from click.core import ParameterSource

from ascert.cli import output
from ascert.cli.config import current_defaults
from ascert.spec.convert import unknown_name
from ascert.spec.language import Note, UserError, catalog, note


def _help(*keys: str) -> str:
    """The first of these entries that `messages/help.yaml` has."""
    text = next(catalog("help")[key] for key in keys if key in catalog("help"))
    return " / ".join(text.in_(lang) for lang in output.shown_languages())


class Command(click.Command):
    """Its help is the entry for its name; an option's is `command--option`, else `--option`."""

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        key = "-".join(ctx.command_path.split()[1:]) or "ascert"
        self.options_metavar = _help("any-options")
        usage = " ".join(self.collect_usage_pieces(ctx))
        formatter.write(f"{_help('usage')} {ctx.command_path} {usage}\n\n")
        formatter.write_text(_help(key))
        options = []
        for option in self.get_params(ctx):
            if isinstance(option, click.Option):
                flag = option.opts[-1]
                value = "" if option.is_flag else f" {option.make_metavar(ctx)}"
                options.append((flag + value, _help(key + flag, flag)))
        with formatter.section(_help("options")):
            formatter.write_dl(options, col_max=24)


class Group(Command, click.Group):
    """Each name in `lazy` is the `command` of the module of that name, imported on demand."""

    def __init__(self, *arguments: Any, lazy: Sequence[str] = (), **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.no_args_is_help = False
        self._lazy = lazy
        self._prefix = "" if self.name == "ascert" else f"{self.name}-"

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.subcommand_metavar = _help("any-command")
        super().format_help(ctx, formatter)
        with formatter.section(_help("commands")):
            formatter.write_dl([(name, _help(self._prefix + name)) for name in self._lazy])

    def list_commands(self, ctx: click.Context | None) -> list[str]:
        return list(self._lazy)

    def get_command(self, ctx: click.Context | None, cmd_name: str) -> click.Command:
        if cmd_name not in self._lazy:
            raise UserError(unknown_name(cmd_name, self._lazy))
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
