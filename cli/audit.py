"""`ascert audit`: a run's report against the replies that it kept."""

from pathlib import Path

import click

from ascert.cli import common, output
from ascert.spec.language import note, printable

SHOWN_DIFFERENCES = 40


@common.command("audit")
@click.argument("path", type=common.PATH, metavar="DIR")
@common.spec_option
@click.option("--bundle", "exported", type=common.PATH, metavar="DIR")
def command(path: Path, amendments: Path | None, exported: Path | None) -> int:
    from ascert.conformance.audit import audit
    from ascert.conformance.bundle import load_bundle
    from ascert.conformance.results import load_report
    from ascert.reports.words import Words
    from ascert.spec.loader import load_spec

    report = load_report(path)
    bundle = load_bundle(exported) if exported else None
    spec = bundle.spec if bundle and not amendments else load_spec(amendments)
    differences = audit(report, path if path.is_dir() else path.parent, spec, bundle)
    for difference in differences[:SHOWN_DIFFERENCES]:
        output.show(difference.in_)
    if len(differences) > SHOWN_DIFFERENCES:
        output.tell("offline.more", count=len(differences) - SHOWN_DIFFERENCES)
    if differences:
        output.tell("offline.disagrees", count=len(differences))
    else:
        for lang in output.shown_languages():
            words = Words(report, lang)
            verdict = words(f"verdict-{report.verdict}")
            agrees = note("offline.agrees", verdict=verdict, scope=words.scope())
            print(printable("\n".join([agrees.in_(lang), *words.caveats()])))
    output.tell("offline.audit-limit")
    return 1 if differences else 0
