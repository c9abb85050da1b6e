"""The sections of a report, in order, and those that go through the rules."""

from collections import Counter, defaultdict

from ascert.conformance.results import FAILING
from ascert.reports import findings
from ascert.reports.cover import cover, included_name
from ascert.reports.document import (
    Block,
    Cell,
    Document,
    Group,
    Heading,
    Paragraph,
    Section,
    Table,
    Value,
    code,
)
from ascert.reports.register_figure import register_map
from ascert.reports.report_set import ReportSet, shown_verdict
from ascert.reports.rule_states import RULE_STATES, RuleStates
from ascert.reports.spec_tables import page_title, source_text, spec_tables
from ascert.reports.words import Words
from ascert.spec.language import Language, say
from ascert.spec.rulebook import Spec

_PAGE_TABLES = ("support", "fields", "saturation", "limits", "statements")
_DIGESTS = ("spec", "cases", "waivers", "replies")


def compose(report_set: ReportSet, lang: Language) -> Document:
    report, states = report_set.report, report_set.states
    words, spec = Words(report, lang), Spec(report.spec)
    # A search has no fixed cases, so it says nothing of the rules that it did not find broken.
    is_suite = report.kind == "certify"
    parts: dict[str, list[Block]] = {
        "failures": findings.failures(words),
        "not-run": findings.not_run(words),
        "waivers": findings.waivers(words),
        "included": _included(report_set, words),
        "pages": _page_tables(words, spec, states) if is_suite else [],
        "rules": _rules(words, spec, states) if is_suite else [],
        "coverage": _coverage(words, spec, states) if is_suite else [_areas(words)],
        "readings": _readings(words, spec),
        "record": [Table(_record(words), style="record"), _sign_off(words)],
    }
    sections = [Section(key, words.phrase(key), blocks) for key, blocks in parts.items() if blocks]
    title = words.phrase(f"title-{report.kind}")
    return Document(
        title, words.phrase("subtitle"), words.device(), cover(report_set, words), sections
    )


def _included(report_set: ReportSet, words: Words) -> list[Block]:
    blocks: list[Block] = []
    for number, report in enumerate(report_set.included, 1):
        theirs = Words(report, words.lang)
        facts: list[tuple[str, Value]] = [
            (words("device"), theirs.device()),
            (words("scope"), theirs.scope()),
            *((words("row-note"), text) for text in theirs.caveats()),
        ]
        badge = theirs.verdict_badge(shown_verdict(report))
        blocks += [
            Heading(included_name(words, number, report), badge),
            Table(facts + _record(theirs), style="record"),
            _areas(theirs),
            *findings.failures(theirs, f"included-{number}-"),
            *findings.not_run(theirs),
            *findings.waivers(theirs),
        ]
    return blocks


def _page_tables(words: Words, spec: Spec, states: RuleStates) -> list[Block]:
    legend = [(words.badge("standing", s), words.phrase(f"means-{s}")) for s in RULE_STATES]
    blocks: list[Block] = [Paragraph(words.phrase("pages-intro")), Table(legend, style="key")]
    for table in spec_tables(spec, words.lang, _PAGE_TABLES):
        rows = []
        for row in table.rows:
            status = words.badge("standing", states.of_rules(row.rules))
            if row.product not in (None, words.report.device.product):
                status = Cell(words.phrase("other-product"), "badge untested")
            cells = [_linked(text, spec) for text in row.cells]
            rows.append([*cells, status])
        blocks.append(Heading(table.title))
        if table.key == "fields":
            blocks.append(register_map(words, spec, states))
        blocks.append(Table(rows, [*table.headers, words("state")], table.key))
    return blocks


def _linked(text: str, spec: Spec) -> Value:
    if text in spec.rules and text not in spec.points:
        return code(text, f"rule-{text}")
    return code(text) if text.partition("\n")[0] in spec.rules else text


def _rules(words: Words, spec: Spec, states: RuleStates) -> list[Block]:
    rules = [rule for rule in spec.rules.values() if rule.id not in spec.points]
    rows: list[list[Value]] = []
    for rule in rules:
        counts, lang = states.counts[rule.id], words.lang
        why = say("tables.untested", lang, why=rule.untested.in_(lang)) if rule.untested else ""
        grade = say(f"tables.grade-{rule.source.grade}", lang)
        total = counts.total()
        rows.append(
            [
                code(rule.id),
                Cell(rule.statement(lang), detail=why),
                Cell(source_text(rule.source, lang), detail=grade),
                Cell(f"{total:,}", "number", rule=rule.id if total else ""),
                counts["pass"],
                sum(counts[status] for status in FAILING),
                words.badge("standing", states.of_rule(rule.id)),
            ]
        )
    anchors = [f"rule-{rule.id}" for rule in rules]
    headers = words.phrase("rule-headers").split("|")
    return [Paragraph(words.phrase("rules-intro")), Table(rows, headers, "rules", anchors)]


def _coverage(words: Words, spec: Spec, states: RuleStates) -> list[Block]:
    families: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for rule in spec.rules:
        families[rule.partition(".")[0]][states.of_rule(rule)] += 1
    total = sum(families.values(), Counter[str]())
    rows: list[list[Value]] = [
        [name, *(counts[standing] for standing in RULE_STATES)]
        for name, counts in (*families.items(), (words("total"), total))
    ]
    headers = [words.phrase("rule-family"), *(words(f"standing-{s}") for s in RULE_STATES)]
    judged = total.total() - total["untested"] - total["not-run"]
    return [
        Paragraph(words.phrase("coverage-intro", judged=judged, total=total.total())),
        Table(rows, headers, "counts totalled"),
        Heading(words.phrase("by-area")),
        _areas(words),
    ]


def _areas(words: Words) -> Table:
    rows = words.by_area(2 if words.report.kind == "sweep" else 1)  # a row for each conversion
    style = "counts totalled" if len(rows) > 1 else "counts"
    return Table(rows, [words("area"), *words.status_headers()], style)


def _readings(words: Words, spec: Spec) -> list[Block]:
    rows: list[list[Value]] = []
    for result in words.report.readings:
        if point := spec.points.get(result.point):
            taken = {name: r for name, r in point.readings.items() if name in result.readings}
            texts = [r.zh if words.lang == "zh" else r.en for r in taken.values()]
            says = [page_title(r.says, words.lang) for r in taken.values()]
            state = words.phrase(f"point-{result.state}")
            rows.append(
                [
                    Cell(point.id, "code", detail=point.statement(words.lang)),
                    Cell(" / ".join(taken), "code", detail="\n".join(texts)),
                    "\n".join(dict.fromkeys(says)),
                    Cell(state, "badge partial" if result.state == "open" else "badge untested"),
                ]
            )
    table = Table(rows, words.phrase("reading-headers").split("|"), "readings")
    return [Paragraph(words.phrase("readings-intro")), table] if rows else []


def _record(words: Words) -> list[tuple[str, Value]]:
    report = words.report
    digests = [(name, report.digests[name]) for name in _DIGESTS if name in report.digests]
    rows: list[tuple[str, Value]] = [
        (words.phrase("command"), code(report.command)),
        (words.phrase("target"), code(report.target)),
        (words.phrase("started"), report.started.replace("T", " ")),
        (words.phrase("duration"), words.phrase("seconds", seconds=report.seconds)),
    ]
    return rows + [(words.phrase(f"digest-{name}"), code(digest)) for name, digest in digests]


def _sign_off(words: Words) -> Block:
    headers = words.phrase("sign-headers").split("|")
    blank = [""] * (len(headers) - 1)
    rows = [[role, *blank] for role in words.phrase("sign-roles").split("|")]
    blocks: list[Block] = [
        Paragraph(words.phrase("audit")),
        Heading(words.phrase("sign-off")),
        Paragraph(words.phrase("attestation", device=words.device())),
        Table(rows, headers, "signatures"),
    ]
    return Group("sign-off", blocks)
