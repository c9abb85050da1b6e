"""The first screen: the verdict, and everything that it must not be read without."""

from ascert.conformance.results import FAILING, LEVELS, STALE, Report
from ascert.reports.document import Banner, Block, Bullets, Cell, Group, Heading, Table, Value, clip
from ascert.reports.report_set import ReportSet, shown_verdict
from ascert.reports.spec_tables import grade_text
from ascert.reports.view import ReportView, status_counts
from ascert.spec.schema import GRADES


def title_page(report_set: ReportSet, view: ReportView) -> list[Block]:
    limits = [view.phrase(f"limit-{key}") for key in ("hardware", "translation", "cases")]
    subject = Group("", [Heading(view.phrase("subject")), Table(_facts(view))])
    evidence = Group("", [Heading(view.phrase("by-grade")), _by_grade(view)])
    return [
        _banner(report_set, view),
        Group("columns", [subject, evidence] if view.report.cases else [subject]),
        Group("disclaimer", [Heading(view.phrase("limits")), Bullets(limits)]),
    ]


def inclusion_notes(report_set: ReportSet, view: ReportView) -> list[str]:
    """How the included runs lower the verdict, or differ from the main one."""
    main, notes = report_set.report, []
    for number, other in enumerate(report_set.included, 1):
        theirs, verdict = ReportView(other, view.lang), shown_verdict(other)
        shared = [*view.caveats(), view.text("narrowed"), view.text("not-the-suite")]
        remarks = [view.phrase(f"included-{verdict}")] if verdict != "conformant" else []
        if other.target != main.target:
            remarks.append(view.phrase("included-target", target=other.target))
        if other.digests.get("spec") != main.digests.get("spec"):
            remarks.append(view.phrase("included-spec"))
        remarks += [text for text in theirs.caveats() if text not in shared]
        name = included_name(view, number, other)
        notes += [clip(view.phrase("labelled", label=name, text=text)) for text in remarks]
    return notes


def included_name(view: ReportView, number: int, report: Report) -> str:
    return view.phrase("included-name", number=number, kind=view.text(f"kind-{report.kind}"))


def _banner(report_set: ReportSet, view: ReportView) -> Banner:
    report = report_set.report
    parts = []
    for level in LEVELS if report.kind == "certify" else ():
        badge = Cell(view.phrase("out-of-scope"), "badge untested")
        if level in report.levels:
            badge = view.verdict_badge(shown_verdict(report, level))
        parts.append((view.text(f"level-{level}"), badge))
    for number, other in enumerate(report_set.included, 1):
        badge = ReportView(other, view.lang).verdict_badge(shown_verdict(other))
        parts.append((included_name(view, number, other), badge))
    headline = view.verdict_badge(report_set.verdict, report_set.qualifiers)
    # The adapter and the build have rows of their own, just below.
    hello = report.device
    below = (
        clip(view.text("emulated", text=hello.emulated)),
        clip(view.text("build", text=hello.build)),
    )
    caveats = [text for text in view.caveats() if text not in below]
    caveats += inclusion_notes(report_set, view)
    style = headline.style.removeprefix("badge ")
    verdict = Cell(headline.text.capitalize(), style, detail=_tally(view))
    return Banner(view.text("verdict"), verdict, parts, caveats)


def _tally(view: ReportView) -> str:
    report = view.report
    if report.kind == "fuzz":
        return view.phrase("tally-fuzz", causes=len(report.causes))
    statuses = [case.status for case in report.cases]
    text = view.phrase("tally", passed=statuses.count("pass"), total=len(statuses))
    if failed := sum(map(statuses.count, FAILING)):
        text += view.phrase("tally-failed", failed=failed, causes=len(report.causes))
    if not_run := statuses.count("not-run"):
        text += view.phrase("tally-not-run", count=not_run)
    return text


def _facts(view: ReportView) -> list[tuple[str, Value]]:
    report, hello = view.report, view.report.device
    names = {product.id: getattr(product, view.lang) for product in report.spec.products}
    waivers = Cell(view.phrase("none"))
    if report.waivers:
        waived = sum(case.status == "waived" for case in report.cases)
        stale = sum(result.state in STALE for result in report.waivers)
        text = view.phrase("waiver-tally", count=len(report.waivers), cases=waived, stale=stale)
        waivers = Cell(text, link="waivers")
    return [
        (view.text("device"), view.device()),
        *([(view.phrase("build"), hello.build)] if hello.build else []),
        (view.phrase("product"), names.get(hello.product, hello.product)),
        (view.text("scope"), view.scope()),
        *([(view.text("edition"), edition)] if (edition := view.edition()) else []),
        (view.phrase("waivers"), waivers),
        (view.phrase("emulated"), hello.emulated or view.phrase("none-declared")),
        (view.phrase("versions"), view.versions()),
        (view.phrase("started"), report.started.replace("T", " ")),
    ]


def _by_grade(view: ReportView) -> Table:
    rows: list[list[Value]] = []
    for grade in GRADES:
        cases = (case for case in view.report.cases if case.grade == grade)
        rows.append([grade_text(grade, view.lang), *status_counts(cases)])
    rows.append([view.text("total"), *status_counts(view.report.cases)])
    return Table(rows, [view.phrase("weakest-source"), *view.status_headers()], "counts totalled")
