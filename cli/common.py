"""The options that several commands share, and what they stand for.

Command modules import the rest of ascert inside their function, so that `--help` is quick.
"""

import math
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

import click
from click.core import ParameterSource
from msgspec.structs import replace

from ascert.cli import output
from ascert.cli.config import device_folder
from ascert.cli.localised import Command
from ascert.conformance.results import Level, Profile, Scope, Tier
from ascert.spec.language import UserError, note, printable
from ascert.spec.steps import EXTENSIONS

if TYPE_CHECKING:
    from ascert.conformance.journal.entries import Origin
    from ascert.conformance.running.executor import Executor
    from ascert.spec.protocol import Hello
    from ascert.spec.rulebook import Spec

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)


class Seconds(click.types.FloatParamType):
    name = "seconds"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        seconds: float = super().convert(value, param, ctx)
        if not 0 < seconds < math.inf:
            self.fail("", param, ctx)
        return seconds


def command(name: str) -> Callable[[Callable[..., int]], click.Command]:
    """Declares a command. Its function returns the exit code."""
    return lambda function: click.command(name, cls=Command)(output.lang_option(function))


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def _readings(
    ctx: click.Context, param: click.Parameter, values: tuple[str, ...]
) -> dict[str, str]:
    pairs = [value.partition("=") for value in values]
    if not all(reading for _, _, reading in pairs):
        raise UserError("cli.reading")
    return {
        "open." + point.strip().removeprefix("open."): reading.strip()
        for point, _, reading in pairs
    }


def _folder(ctx: click.Context, param: click.Parameter, value: str | None) -> Path | None:
    if value == "":  # an unset shell variable, most likely
        raise UserError("cli.empty-out")
    return Path(value).expanduser() if value else None


def _shard(ctx: click.Context, param: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", value)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise UserError("cli.shard", text=value)
    return int(match[1]), int(match[2])


spec_option = click.option("--spec", "amendments", type=PATH, metavar="DIR")
out_option = click.option("--out", metavar="DIR", callback=_folder)
reading_options = _together(
    click.option("--reading", "pinned", multiple=True, metavar="POINT=READING", callback=_readings),
    click.option("--edition", metavar="NAME"),
)
only_option = click.option("--only", multiple=True, metavar="GLOB")
pattern_options = _together(only_option, click.option("--exclude", multiple=True, metavar="GLOB"))
shard_option = click.option("--shard", metavar="I/N", callback=_shard)
waivers_option = click.option("--waivers", "waiver_file", type=PATH, metavar="FILE")
product_option = click.option("--product", default="ascend950", metavar="ID")
device_options = _together(
    click.option("--target", default="simple", metavar="T"),
    click.option("--target-dir", type=PATH, metavar="DIR"),
    click.option("--timeout", type=Seconds(), metavar="S"),
    reading_options,
    spec_option,
)
farm_options = _together(
    click.option("--jobs", type=click.IntRange(1, 1024), default=1, metavar="N"),
    click.option("--scheduler", metavar="ADDRESS"),
    shard_option,
    out_option,
    click.option("--resume", is_flag=True),
)
scope_options = _together(
    click.option("--level", type=click.Choice(get_args(Level)), default="diagnostic"),
    click.option("--tier", type=click.Choice(get_args(Tier)), default="standard"),
    click.option("--profile", type=click.Choice(get_args(Profile)), default="full"),
    pattern_options,
    click.option("--require", multiple=True, type=click.Choice(EXTENSIONS), metavar="NAME"),
)


def _options() -> dict[str, Any]:
    """The running command's options, from which the shared ones are read."""
    return click.get_current_context().params


def chosen_scope(**fixed: Any) -> Scope:
    given = {key: value for key, value in _options().items() if key in Scope.__struct_fields__}
    scope = Scope(**given | fixed)
    only, exclude = (tuple(map(printable, each)) for each in (scope.only, scope.exclude))
    scope = replace(scope, only=only, exclude=exclude, require=tuple(sorted(set(scope.require))))
    return replace(scope, level="functional") if scope.profile == "silicon" else scope


def name_of_run(target: str, scope: Scope) -> str:
    """A name for the run's default folder, which differs if the target or the scope does."""
    excluded = (f"!{pattern}" for pattern in sorted(scope.exclude))
    return " ".join([target, *sorted(scope.only), *excluded, str(scope.shard or "")])


def origin(target: str | None = None) -> "Origin":
    from ascert.conformance.journal.entries import Origin

    arguments = click.get_current_context().meta["arguments"]
    target = _options().get("target", "") if target is None else target
    return Origin(printable(target), printable(shlex.join(["ascert", *arguments])))


def typed_device_options() -> list[str]:
    """The options that would reach this command's device from any other folder."""
    from ascert.devices.targets import is_bundled
    from ascert.reports.replay import as_text

    given = _options()
    if "target" not in given:
        return []
    options = ["--target", given["target"]]
    if not is_bundled(given["target"]):
        options += ["--target-dir", str(device_folder())]
    if given["amendments"]:
        options += ["--spec", str(given["amendments"].resolve())]
    if given["timeout"]:
        options += ["--timeout", f"{given['timeout']:g}"]
    return list(map(as_text, options))


@contextmanager
def open_device() -> Iterator[tuple["Executor", "Spec"]]:
    """Starts the device that the command's `device_options` and `farm_options` describe."""
    from ascert.conformance.farm.opening import open_executor
    from ascert.conformance.running.executor import Job
    from ascert.devices.targets import target_command
    from ascert.devices.transport.process import DEFAULT_TIMEOUT
    from ascert.spec.loader import load_spec

    given, folder = _options(), device_folder()
    spec = load_spec(given["amendments"])
    if click.get_current_context().get_parameter_source("target") is ParameterSource.DEFAULT:
        output.notify(note("cli.no-target"))
    device = target_command(given["target"], given["amendments"], folder)
    job = Job(device, spec, given["timeout"] or DEFAULT_TIMEOUT, str(folder))
    with open_executor(job, given.get("jobs", 1), given.get("scheduler")) as executor:
        yield executor, spec


def greet_device() -> tuple["Hello", "Spec"]:
    from ascert.conformance.running.executor import call
    from ascert.conformance.running.worker import Worker

    with open_device() as (executor, spec):
        return call(executor, Worker.greet, None)[0], spec


def device_to_list(scope: Scope) -> tuple["Hello", "Spec"]:
    """The hello and rules for `--list`. A device starts only if typed, or if the scope needs it."""
    from ascert.conformance.selection import UNDECLARED, names_in
    from ascert.spec.loader import load_spec
    from ascert.spec.protocol import full_hello

    source = click.get_current_context().get_parameter_source("target")
    if source is ParameterSource.COMMANDLINE or UNDECLARED in names_in(scope.exclude):
        return greet_device()
    if source is ParameterSource.DEFAULT_MAP:
        output.notify(note("cli.listed-without-device"))
    return full_hello(""), load_spec(_options()["amendments"])
