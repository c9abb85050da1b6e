"""`ascert merge`: the shards of a run as one report."""

from pathlib import Path

import click

from ascert.cli import common, output


@common.command("merge")
@click.argument("paths", type=common.PATH, nargs=-1, required=True, metavar="REPORT_OR_DIR...")
@common.out_option
def command(paths: tuple[Path, ...], out: Path | None) -> int:
    from ascert.cli.folder import check_folder, finish
    from ascert.conformance.merge import load_shards
    from ascert.conformance.merge_suite import merge_suite

    check_folder(out)
    shards = load_shards(paths)
    record = merge_suite(shards, common.origin("").command)
    code = finish(record, out)
    if not any(name.startswith("replies") for name in record.files):
        output.tell("offline.merged-without-replies")
    return code
