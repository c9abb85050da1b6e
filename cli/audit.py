"""`ascert audit`: a run's report against the replies that it kept."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import click

from ascert.cli import common, output
from ascert.conformance.results import Report
from ascert.conformance.verdicts.stored import load_run
from ascert.spec.files import read_bytes
from ascert.spec.language import LanguageChoice, Note, note, printable

SHOWN_DIFFERENCES = 40


@common.command("audit")
@click.argument("path", type=common.PATH, metavar="DIR")
@common.spec_option
@click.option("--bundle", "exported", type=common.PATH, metavar="DIR")
def command(path: Path, amendments: Path | None, exported: Path | None) -> int:

    from ascert.conformance.offline.audit import audit, is_of_this_release
    from ascert.conformance.offline.bundle import load_bundle
    from ascert.reports.view import ReportView
    from ascert.spec.loader import load_spec

    run = load_run(path)
    report, bundle = run.report, load_bundle(exported) if exported else None
    spec = bundle.spec if bundle and not amendments else load_spec(amendments)
    found = audit(run, spec, bundle)
    differences = found.differences
    if found.on_trust:
        output.show(found.on_trust.in_)
    if not is_of_this_release(report):
        output.tell("offline.documents-unchecked", version=report.ascert_version)
    elif not differences:
        differences = list(_edited_documents(report, run.folder))
    for difference in differences[:SHOWN_DIFFERENCES]:
        output.show(difference.in_)
    if len(differences) > SHOWN_DIFFERENCES:
        output.tell("offline.more", count=len(differences) - SHOWN_DIFFERENCES)
    if differences:
        output.tell("offline.disagrees", count=len(differences))
    else:
        for lang in output.shown_languages():
            view = ReportView(report, lang)
            agrees = note(
                "offline.agrees", verdict=view.verdict(report.verdict), scope=view.scope()
            )
            print(printable("\n".join([agrees.in_(lang), *view.caveats()])))
    output.tell("offline.audit-limit")
    return 1 if differences else 0


def _edited_documents(report: Report, folder: Path) -> Iterator[Note]:
    """People read the HTML and not the JSON, so each document must be what the JSON renders as."""
    from ascert.reports.formats import FILE_NAMES, file_content
    from ascert.reports.replay import located
    from ascert.reports.report_set import ReportSet

    # As the run wrote them, or as `ascert report` does now that the folder may have moved.
    report_sets = [ReportSet(report), ReportSet(located(report, folder))]
    for form, name in FILE_NAMES.items():
        if form != "json" and (folder / name).exists():
            renderings = (
                bytes(file_content(report_set, form, lang))
                for report_set in report_sets
                for lang in get_args(LanguageChoice)
            )
            if read_bytes(folder / name) not in renderings:
                yield note("offline.document-differs", path=folder / name)
