"""`ascert merge`: the shards of a run as one report."""

from pathlib import Path

import click

from ascert.cli import common, output


@common.command("merge")
@click.argument("paths", type=common.PATH, nargs=-1, required=True, metavar="REPORT_OR_DIR...")
@common.out_option
def command(paths: tuple[Path, ...], out: Path | None) -> int:
    from ascert.cli.folder import check_folder, finish
    from ascert.conformance.bundle import embedded_spec
    from ascert.conformance.merge import load_shards
    from ascert.conformance.merge_search import merge_search
    from ascert.conformance.merge_suite import merge_suite
    from ascert.conformance.offline import replace_report

    check_folder(out)
    shards = load_shards(paths)
    first = shards[0].report
    merge = merge_suite if first.kind == "certify" else merge_search
    record = merge(shards, embedded_spec(first.spec, shards[0].path), common.origin("").command)
    seconds = round(sum(shard.report.seconds for shard in shards), 2)
    code = finish(replace_report(record, seconds=seconds, ascert_version=first.ascert_version), out)
    if first.kind == "certify" and not any(name.startswith("replies") for name in record.files):
        output.tell("offline.merged-without-replies")
    return code
