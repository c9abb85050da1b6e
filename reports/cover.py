"""The first screen: the verdict, and everything that it must not be read without."""

from collections import defaultdict

from ascert.conformance.results import FAILING, LEVELS, STALE, CaseResult, Report
from ascert.reports.document import Banner, Block, Bullets, Cell, Group, Heading, Table, Value, clip
from ascert.reports.report_set import ReportSet, shown_verdict
from ascert.reports.words import Words, status_counts
from ascert.spec.language import say
from ascert.spec.schema import GRADES


def cover(report_set: ReportSet, words: Words) -> list[Block]:
    limits = [words.phrase(f"limit-{key}") for key in ("hardware", "translation", "cases")]
    subject = Group("", [Heading(words.phrase("subject")), Table(_facts(words))])
    evidence = Group("", [Heading(words.phrase("by-grade")), _by_grade(words)])
    return [
        _banner(report_set, words),
        Group("columns", [subject, evidence] if words.report.cases else [subject]),
        Group("disclaimer", [Heading(words.phrase("limits")), Bullets(limits)]),
    ]


def inclusion_notes(report_set: ReportSet, words: Words) -> list[str]:
    """How the included runs lower the verdict, or differ from the main one."""
    main, notes = report_set.report, []
    for number, other in enumerate(report_set.included, 1):
        theirs, verdict = Words(other, words.lang), shown_verdict(other)
        shared = [*words.caveats(), words("narrowed"), words("not-the-suite")]
        remarks = [words.phrase(f"included-{verdict}")] if verdict != "conformant" else []
        if other.target != main.target:
            remarks.append(words.phrase("included-target", target=other.target))
        if other.digests.get("spec") != main.digests.get("spec"):
            remarks.append(words.phrase("included-spec"))
        remarks += [text for text in theirs.caveats() if text not in shared]
        name = included_name(words, number, other)
        notes += [clip(words.phrase("labelled", label=name, text=text)) for text in remarks]
    return notes


def included_name(words: Words, number: int, report: Report) -> str:
    return words.phrase("included-name", number=number, kind=words(f"kind-{report.kind}"))


def _banner(report_set: ReportSet, words: Words) -> Banner:
    report = report_set.report
    parts = []
    for level in LEVELS if report.kind == "certify" else ():
        badge = Cell(words.phrase("out-of-scope"), "badge untested")
        if level in report.levels:
            badge = words.verdict_badge(shown_verdict(report, level))
        parts.append((words(f"level-{level}"), badge))
    for number, other in enumerate(report_set.included, 1):
        badge = Words(other, words.lang).verdict_badge(shown_verdict(other))
        parts.append((included_name(words, number, other), badge))
    headline = words.verdict_badge(report_set.verdict, report_set.qualifiers)
    # The adapter and the build have rows of their own, just below.
    hello = report.device
    below = clip(words("emulated", text=hello.emulated)), clip(words("build", text=hello.build))
    caveats = [text for text in words.caveats() if text not in below]
    verdict = Cell(
        headline.text.capitalize(), headline.style.removeprefix("badge "), detail=_tally(words)
    )
    return Banner(words("verdict"), verdict, parts, caveats + inclusion_notes(report_set, words))


def _tally(words: Words) -> str:
    report = words.report
    if report.kind == "fuzz":
        return words.phrase("tally-fuzz", causes=len(report.causes))
    statuses = [case.status for case in report.cases]
    text = words.phrase("tally", passed=statuses.count("pass"), total=len(statuses))
    if failed := sum(map(statuses.count, FAILING)):
        text += words.phrase("tally-failed", failed=failed, causes=len(report.causes))
    if not_run := statuses.count("not-run"):
        text += words.phrase("tally-not-run", count=not_run)
    return text


def _facts(words: Words) -> list[tuple[str, Value]]:
    report, hello = words.report, words.report.device
    names = {p.id: p.zh if words.lang == "zh" else p.en for p in report.spec.products}
    waivers = Cell(words.phrase("none"))
    if report.waivers:
        text = words.phrase(
            "waiver-tally",
            count=len(report.waivers),
            cases=sum(case.status == "waived" for case in report.cases),
            stale=sum(result.state in STALE for result in report.waivers),
        )
        waivers = Cell(text, link="waivers")
    return [
        (words("device"), words.device()),
        *([(words.phrase("build"), hello.build)] if hello.build else []),
        (words.phrase("product"), names.get(hello.product, hello.product)),
        (words("scope"), words.scope()),
        *([(words("edition"), edition)] if (edition := words.edition()) else []),
        (words.phrase("waivers"), waivers),
        (words.phrase("emulated"), hello.emulated or words.phrase("none-declared")),
        (words.phrase("versions"), words.versions()),
        (words.phrase("started"), report.started.replace("T", " ")),
    ]


def _by_grade(words: Words) -> Table:
    graded: defaultdict[str, list[CaseResult]] = defaultdict(list)
    for case in words.report.cases:
        graded[case.grade].append(case)
    rows: list[list[Value]] = [
        [say(f"tables.grade-{grade}", words.lang), *status_counts(graded[grade])]
        for grade in GRADES
    ]
    rows.append([words("total"), *status_counts(words.report.cases)])
    return Table(rows, [words.phrase("weakest-source"), *words.status_headers()], "counts totalled")
