"""`ascert export`: the suite as files, for a device that runs elsewhere."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ascert.cli import common, output
from ascert.spec.language import UserError

if TYPE_CHECKING:
    from ascert.spec.protocol import Hello


@common.command("export")
@click.argument("folder", type=common.PATH, metavar="DIR")
@click.option("--format", "kind", type=click.Choice(["jsonl", "ascendc"]), default="jsonl")
@click.option("--hello", "hello_file", type=common.PATH, metavar="FILE")
@click.option("--target", metavar="T")
@click.option("--timeout", type=common.Seconds(), metavar="S")
@common.scope_options
@common.reading_options
@common.spec_option
@common.shard_option
def command(
    folder: Path,
    kind: str,
    hello_file: Path | None,
    target: str | None,
    timeout: float | None,
    amendments: Path | None,
    **chosen: Any,
) -> int:
    from ascert.conformance.offline.bundle import make_bundle, write_bundle
    from ascert.conformance.offline.jsonl import CASES, DRIVER, jsonl_export
    from ascert.conformance.suite import scope_for
    from ascert.spec.loader import load_spec

    if kind == "ascendc":
        return _export_kernels(folder, amendments, chosen)
    hello = _assumed_hello(hello_file, target, timeout, amendments)
    bundle = make_bundle(
        load_spec(amendments), scope_for(common.make_scope(**chosen), hello), hello
    )
    manifest, files = jsonl_export(bundle)
    write_bundle(folder, manifest, files)
    counts = {"programs": len(manifest.requests), "cases": len(bundle.plan.cases)}
    output.tell("offline.exported", folder=folder, **counts)
    output.tell(
        "offline.next-aborts" if hello.aborts else "offline.next",
        cases=shlex.quote(str(folder / CASES)),
        driver=shlex.quote(str(folder / DRIVER)),
        folder=shlex.quote(str(folder)),
    )
    return 0


def _export_kernels(folder: Path, amendments: Path | None, chosen: dict[str, Any]) -> int:
    """The scope is one that silicon can complete, unless another profile or level is named."""
    from ascert.conformance.offline.ascendc import HELLO, ascendc_export
    from ascert.conformance.offline.bundle import make_bundle, write_bundle
    from ascert.conformance.suite import scope_for
    from ascert.spec.loader import load_spec

    source = click.get_current_context().get_parameter_source
    if ParameterSource.COMMANDLINE in (source("hello_file"), source("target")):
        raise UserError("ascendc.own-hello")
    diagnostic = source("level") is ParameterSource.COMMANDLINE and chosen["level"] == "diagnostic"
    if source("profile") is ParameterSource.DEFAULT and not diagnostic:
        chosen["profile"] = "silicon"
    bundle = make_bundle(
        load_spec(amendments), scope_for(common.make_scope(**chosen), HELLO), HELLO
    )
    manifest, files, left_out = ascendc_export(bundle)
    write_bundle(folder, manifest, files)
    counts = {"programs": len(manifest.requests) - left_out, "cases": len(bundle.plan.cases)}
    output.tell("offline.exported", folder=folder, **counts)
    if left_out:
        output.tell("ascendc.left-out", count=left_out)
    paths = {"folder": "", "script": "run.sh", "output": "output", "build": "build"}
    output.tell("ascendc.next", **{k: shlex.quote(str(folder / v)) for k, v in paths.items()})
    return 0


def _assumed_hello(
    hello_file: Path | None, target: str | None, timeout: float | None, amendments: Path | None
) -> "Hello":
    """What is typed on the command line wins over ascert.toml."""
    from ascert.conformance.offline.jsonl import load_hello
    from ascert.conformance.running.executor import call
    from ascert.conformance.running.worker import Worker
    from ascert.spec.protocol import full_hello

    source = click.get_current_context().get_parameter_source
    typed = {key for key in ("hello_file", "target") if source(key) is ParameterSource.COMMANDLINE}
    if len(typed) == 2:
        raise UserError("offline.hello-or-target")
    if hello_file and "target" not in typed:
        return load_hello(hello_file)
    if target is None:
        return full_hello("")
    with common.open_device(target, timeout, amendments) as (executor, _):
        return call(executor, Worker.greet, None)[0]
