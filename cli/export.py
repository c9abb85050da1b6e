"""`ascert export`: the suite as files, for a device that runs elsewhere."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ascert.cli import common, output
from ascert.conformance.results import Scope
from ascert.spec.language import UserError

if TYPE_CHECKING:
    from ascert.spec.protocol import Hello


@common.command("export")
@click.argument("folder", type=common.PATH, metavar="DIR")
@click.option(
    "--format", "kind", type=click.Choice(["jsonl", "ascendc", "vectors"]), default="jsonl"
)
@click.option("--hello", "hello_file", type=common.PATH, metavar="FILE")
@click.option("--target", metavar="T")
@click.option("--timeout", type=common.Seconds(), metavar="S")
@common.scope_options
@common.reading_options
@common.spec_option
@common.shard_option
def command(folder: Path, kind: str, amendments: Path | None, **options: Any) -> int:
    from ascert.conformance.offline.bundle import make_bundle, write_bundle
    from ascert.conformance.offline.jsonl import CASES, DRIVER, jsonl_export
    from ascert.spec.loader import load_spec

    if kind == "ascendc":
        from ascert.conformance.offline.ascendc import HELLO, ascendc_export

        bundle = make_bundle(load_spec(amendments), _kernel_scope(options["level"]), HELLO)
        manifest, files, left_out = ascendc_export(bundle)
        paths = _quoted(folder, folder="", script="run.sh", output="output", build="build")
        next_step = "ascendc.next"
    elif kind == "vectors":
        from ascert.conformance.offline.vectors import block_hello, block_scope, vectors_export

        hello = block_hello(_assumed_hello(options["hello_file"], options["target"]))
        bundle = make_bundle(load_spec(amendments), block_scope(common.chosen_scope()), hello)
        (manifest, files, count), left_out = vectors_export(bundle), 0
        paths, next_step = _quoted(folder, folder="") | {"count": str(count)}, "vectors.next"
    else:
        hello = _assumed_hello(options["hello_file"], options["target"])
        bundle = make_bundle(load_spec(amendments), common.chosen_scope(), hello)
        (manifest, files), left_out = jsonl_export(bundle), 0
        paths = _quoted(folder, folder="", cases=CASES, driver=DRIVER)
        next_step = "offline.next-aborts" if hello.aborts else "offline.next"
    write_bundle(folder, manifest, files)
    counts = {"programs": len(manifest.requests) - left_out, "cases": len(bundle.plan.cases)}
    output.tell("offline.exported", folder=folder, **counts)
    if left_out:
        output.tell("ascendc.left-out", count=left_out)
    output.tell(next_step, **paths)
    return 0


def _kernel_scope(level: str) -> Scope:
    """The scope of an Ascend C export: the silicon profile, unless a profile or level is named."""
    if _is_typed("hello_file") or _is_typed("target"):
        raise UserError("ascendc.own-hello")
    source = click.get_current_context().get_parameter_source("profile")
    if source is ParameterSource.DEFAULT and not (_is_typed("level") and level == "diagnostic"):
        return common.chosen_scope(profile="silicon")
    return common.chosen_scope()


def _assumed_hello(hello_file: Path | None, target: str | None) -> "Hello":
    """The hello to export for. What is typed on the command line wins over ascert.toml."""
    from ascert.conformance.offline.jsonl import load_hello
    from ascert.spec.protocol import full_hello

    if _is_typed("hello_file") and _is_typed("target"):
        raise UserError("offline.hello-or-target")
    if hello_file and not _is_typed("target"):
        return load_hello(hello_file)
    return full_hello("") if target is None else common.greet_device()[0]


def _is_typed(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is ParameterSource.COMMANDLINE


def _quoted(root: Path, /, **names: str) -> dict[str, str]:
    return {key: shlex.quote(str(root / name)) for key, name in names.items()}
