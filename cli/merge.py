"""`ascert merge`: the shards of a run as one report."""

from pathlib import Path

import click
from msgspec.structs import replace

from ascert.cli import common, output
from ascert.spec.language import note


@common.command("merge")
@click.argument("paths", type=common.PATH, nargs=-1, required=True, metavar="REPORT_OR_DIR...")
@common.out_option
def command(paths: tuple[Path, ...], out: Path | None) -> int:
    from ascert.cli.ending import finish, replacing_last_run
    from ascert.conformance.merging.searches import merge_search
    from ascert.conformance.merging.shards import load_shards
    from ascert.conformance.merging.suite import merge_suite
    from ascert.conformance.verdicts.record import Record
    from ascert.spec.loader import embedded_spec

    with replacing_last_run(out):
        shards = load_shards(paths)
        first, typed = shards[0].report, common.origin().command
        merge = merge_suite if first.kind == "certify" else merge_search
        record = merge(shards, embedded_spec(first.spec, shards[0].path), typed)
    report = replace(record.report, device_options=first.device_options)
    code = finish(Record(report, record.files), out)
    if first.kind == "certify" and not any(name.startswith("replies") for name in record.files):
        output.notify(note("offline.merged-without-replies"))
    if not record.report.coverage and any(shard.report.coverage for shard in shards):
        output.notify(note("cover.merged-without-bins"))
    return code
