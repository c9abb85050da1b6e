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
    from ascert.conformance.offline import ascendc
    from ascert.conformance.offline.bundle import check_unchanged, load_bundle
    from ascert.conformance.offline.jsonl import CASES, remarks, verify
    from ascert.conformance.suite import SUITE_VERSION
    from ascert.conformance.verdicts.waivers import load_waivers
    from ascert.devices.transport.recorded import RecordedLink

    origin = common.origin(f"offline:{results}")
    with replacing_last_run(out):
        waivers = load_waivers(waiver_file) if waiver_file else []
        bundle = load_bundle(folder)
        kernels = None
        if bundle.manifest.format == ascendc.FORMAT:
            kernels = ascendc.read_results(
                folder, bundle.manifest, results, output.shown_languages()
            )
        check_unchanged(folder, bundle.manifest, CASES)
        link = RecordedLink(results, kernels.lines if kernels else None)
        with output.progress() as progress:
            record = verify(bundle, link, origin, waivers, progress)
    code = finish(record, out)
    with output.if_anyone_reads():
        if bundle.manifest.suite_version != SUITE_VERSION:
            output.tell(
                "offline.other-suite", found=bundle.manifest.suite_version, ours=SUITE_VERSION
            )
        for remark in kernels.remarks if kernels else remarks(bundle.manifest, link, record):
            output.show(remark.in_)
    return code
