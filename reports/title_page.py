"""The first screen of a report: the verdict, with every caveat that a reader must see beside it."""

from collections.abc import Iterator

from ascert.conformance.results import FAILING, LEVELS, STATUSES
from ascert.reports.coverage import bins_hit
from ascert.reports.document import (
    Banner,
    Block,
    Bullets,
    Cell,
    Group,
    Heading,
    Paragraph,
    Table,
    Value,
    clip,
    count,
)
from ascert.reports.report_set import ReportSet, shown_verdict
from ascert.reports.spec_tables import grade_text
from ascert.reports.view import ReportView, status_counts
from ascert.spec.schema import GRADES


def title_page(report_set: ReportSet, view: ReportView) -> list[Block]:
    limits = [view.phrase(f"limit-{key}") for key in ("hardware", "translation", "cases")]
    subject = Group("", [Heading(view.phrase("subject")), Table(_facts(view))])
    evidence = Group("", [Heading(view.phrase("by-grade")), _by_grade(view)])
    if view.report.kind == "fuzz":
        evidence.blocks.append(Paragraph(view.phrase("fuzz-counts")))
    if coverage := view.report.coverage:
        figure = Cell(bins_hit(coverage, view.lang), link="bins")
        evidence.blocks.append(Table([(view.text("coverage"), figure)]))
    return [
        _banner(report_set, view),
        Group("columns", [subject, evidence] if view.report.cases else [subject]),
        Group("disclaimer", [Heading(view.phrase("limits")), Bullets(limits)]),
    ]


def inclusion_notes(report_set: ReportSet, view: ReportView) -> list[str]:
    """How the included runs lower the verdict, or differ from the main one."""
    main, notes = report_set.report, []
    for name, theirs in included_runs(report_set, view):
        other, verdict = theirs.report, shown_verdict(theirs.report)
        shared = [*view.caveats(), view.text("narrowed"), view.text("not-the-suite")]
        remarks = [view.phrase(f"included-{verdict}")] if verdict != "conformant" else []
        if other.target != main.target:
            remarks.append(view.phrase("included-target", target=other.target))
        if other.digests.get("spec") != main.digests.get("spec"):
            remarks.append(view.phrase("included-spec"))
        remarks += [text for text in theirs.caveats() if text not in shared]
        notes += [clip(view.phrase("labelled", label=name, text=text)) for text in remarks]
    return notes


def included_runs(report_set: ReportSet, view: ReportView) -> Iterator[tuple[str, ReportView]]:
    for number, other in enumerate(report_set.included, 1):
        name = view.phrase("included-name", number=number, kind=view.text(f"kind-{other.kind}"))
        yield name, ReportView(other, view.lang, view.typeset)


def _banner(report_set: ReportSet, view: ReportView) -> Banner:
    report = report_set.report
    parts = []
    for level in LEVELS if report.kind == "certify" else ():
        badge = Cell(view.phrase("out-of-scope"), "badge untested")
        if level in report.levels:
            badge = view.verdict_badge(shown_verdict(report, level))
        parts.append((view.text(f"level-{level}"), badge))
    if core := view.core_verdict():
        parts.append((view.text("core"), view.verdict_badge(core)))
    for names, badge in view.extension_badges().items():
        parts.append((view.text("named-extensions", names=names), badge))
    for name, theirs in included_runs(report_set, view):
        parts.append((name, theirs.verdict_badge(shown_verdict(theirs.report))))
    headline = view.verdict_badge(report_set.verdict, report_set.qualifiers)
    caveats = view.caveats(with_setup=False)  # the adapter and the build have rows just below
    caveats += inclusion_notes(report_set, view)
    style = headline.style.removeprefix("badge ")
    verdict = Cell(headline.text.capitalize(), style, detail=_tally(view))
    return Banner(view.text("verdict"), verdict, parts, caveats)


def _tally(view: ReportView) -> str:
    report = view.report
    if report.kind == "fuzz":
        programs = report.effort.programs if report.effort else 0
        return view.phrase("tally-fuzz", programs=programs, causes=len(report.causes))
    text = view.phrase("tally", passed=view.counts["pass"], total=len(report.cases))
    if failed := sum(view.counts[status] for status in FAILING):
        text += view.phrase("tally-failed", failed=failed, causes=len(report.causes))
    if waived := view.counts["waived"]:
        text += view.phrase("tally-waived", count=waived)
    if not_run := view.counts["not-run"]:
        text += view.phrase("tally-not-run", count=not_run)
    if view.stale:
        text += view.phrase("tally-stale", count=len(view.stale))
    return text


def _facts(view: ReportView) -> list[tuple[str, Value]]:
    report, hello = view.report, view.report.device
    product = view.spec.products.get(hello.product)
    waivers = Cell(view.phrase("none"))
    if report.waivers:
        waived, stale = view.counts["waived"], len(view.stale)
        text = view.phrase("waiver-tally", count=len(report.waivers), cases=waived, stale=stale)
        waivers = Cell(text, link="waivers")
    rows: list[tuple[str, Value | None]] = [
        (view.text("device"), view.device()),
        (view.phrase("build"), hello.build or None),
        (view.phrase("product"), getattr(product, view.lang) if product else hello.product),
        (view.text("scope"), view.scope()),
        (view.text("edition"), view.edition()),
        (view.phrase("waivers"), waivers),
        (view.phrase("emulated"), hello.emulated or view.phrase("none-declared")),
        (view.phrase("versions"), view.versions()),
        (view.phrase("started"), report.started.replace("T", " ")),
    ]
    return [(label, value) for label, value in rows if value is not None]


def _by_grade(view: ReportView) -> Table:
    rows: list[list[Value]] = []
    for grade in GRADES:
        cases = (case for case in view.report.cases if case.grade == grade)
        rows.append([grade_text(grade, view.lang), *status_counts(cases)])
    rows.append([view.text("total"), *(count(view.counts[s], f"state={s}") for s in STATUSES)])
    return Table(rows, [view.phrase("weakest-source"), *view.status_headers()], "counts totalled")
