"""`ascert verify`: a device's replies to an export, judged as a live run would be."""

from pathlib import Path

import click

from ascert.cli import common, output


@common.command("verify")
@click.argument("folder", type=common.PATH, metavar="DIR")
@click.argument("results", type=common.PATH)
@common.waivers_option
@common.out_option
def command(folder: Path, results: Path, waiver_file: Path | None, out: Path | None) -> int:
    from ascert.cli.ending import finish, replacing_last_run
    from ascert.conformance.offline import ascendc, vector_results, vectors
    from ascert.conformance.offline.bundle import check_unchanged, load_bundle
    from ascert.conformance.offline.jsonl import CASES, remarks, verify
    from ascert.conformance.suite import SUITE_VERSION
    from ascert.conformance.verdicts.waivers import load_waivers
    from ascert.devices.transport.recorded import RecordedLink

    origin = common.origin(f"offline:{results}")
    with replacing_last_run(out):
        waivers = load_waivers(waiver_file) if waiver_file else []
        bundle = load_bundle(folder)
        manifest, langs, block, kernels = bundle.manifest, output.shown_languages(), None, None
        if manifest.format == ascendc.FORMAT:
            kernels = ascendc.read_results(folder, manifest, results, langs)
        elif manifest.format == vectors.FORMAT:
            block = vector_results.read_results(folder, manifest, results, langs)
        check_unchanged(folder, manifest, CASES)
        translated = kernels or block
        link = RecordedLink(results, translated.lines if translated else None)
        with output.progress() as progress:
            record = verify(bundle, link, origin, waivers, progress)
    code = finish(record, out)
    with output.if_anyone_reads():
        if manifest.suite_version != SUITE_VERSION:
            output.tell("offline.other-suite", found=manifest.suite_version, ours=SUITE_VERSION)
        if block:
            found = list(block.remarks(record.report, results))
        else:
            found = kernels.remarks if kernels else remarks(manifest, link, record)
        for remark in found:
            output.show(remark.in_)
    return code
