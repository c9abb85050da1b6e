import json
import re
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import lxml.html
import msgspec
import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace
from report_samples import case, eventful, faulty, fuzz_report, report_of, smoke, sweep_report

from ascert.conformance.results import Condition, Failure, Report, Scope, Waiver, WaiverResult
from ascert.reports.formats import render
from ascert.reports.report_set import ReportSet, open_report
from ascert.reports.rule_states import RuleStates
from ascert.reports.terminal import summary
from ascert.spec.language import UserError, note

STORED = Path(__file__).parent / "data" / "report-v1.json"
MARKUP = (
    "</script><b id=x>bold</b><!-- ]]> &amp; [link](http://example.invalid) ![i](i.png) `c` *e*"
    " _u_ ~~s~~ a|b \\| {{7*7}} \x1b[31m \x00 \u202e \ufffe\n# heading\n| x |"
)


def page(report, *included, lang="en"):
    return lxml.html.fromstring(render(ReportSet(report, included), "html", lang))


def text_of(root, kind):
    return " ".join(element.text_content() for element in root.find_class(kind))


def headline(root):
    return root.find_class("headline")[0].find("strong").text


def from_markdown(text):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return lxml.html.fromstring(f"<div>{parser.render(text)}</div>")


def marked_up(text):
    """A report with `text` wherever a device or a user has a say."""
    failure = Failure(note("judge.text", text=text), ["ctrl.set"], calls=[text], log=text)
    cases = [
        case("a/crash", "crash", failure=failure, file="failures/a.json"),
        case("a/skip", "not-run", reason=note("run.skipped", reason=text)),
        case("a/waived", "waived"),
        case(text, "fail"),
    ]
    waivers = [
        WaiverResult(Waiver(text, text), "used", ["a/waived"]),
        WaiverResult(Waiver(text, text), "matches-nothing"),
    ]
    device = replace(smoke().device, name=text, version=text, emulated=text, build=text)
    return report_of(*cases, waivers=waivers, device=device, command=text, target=text)


def test_the_first_screen_has_what_the_verdict_must_be_read_with():
    device = replace(smoke().device, emulated="InitSocState by hand", build="nightly-7")
    header = page(replace(smoke(), device=device)).find(".//header").text_content()
    for text in ("sim 1", "Functional", "Diagnostic", "tier smoke", "Waivers", "vendor header"):
        assert text in header
    for text in ("InitSocState by hand", "nightly-7", "spec 1.", "on hardware", "translation"):
        assert text in header


def test_the_line_under_the_verdict_accounts_for_it():
    waivers = [WaiverResult(Waiver("old", "b"), "matches-nothing")]
    report = report_of(case("a/1"), case("a/2", "waived"), case("a/3", "not-run"), waivers=waivers)
    tally = "Cases passed: 1 of 3. Waived: 1. Not run: 1. Stale waivers: 1."
    assert tally in text_of(page(report), "headline")
    assert "Programs judged: 1,234. Findings: 0." in text_of(page(fuzz_report()), "headline")


def test_a_rules_counts_add_up_in_markdown_too():
    tables = from_markdown(render(ReportSet(eventful()), "md")).iter("table")
    rules = next(table for table in tables if "Statement and source" in table.text_content())
    counts = [[int(cell.text) for cell in row[2:-1]] for row in rules.find("tbody")]
    assert len(counts) == len(smoke().spec.rules)
    assert all(total == sum(parts) for total, *parts in counts)
    assert all(map(sum, zip(*counts, strict=True)))


def test_a_report_has_more_conditions_than_the_terminal_and_both_count_the_rest():
    report = report_of(case("a/1", "fail"))
    conditions = [Condition(["op=Cast"], "calls", number, 99) for number in range(1, 60)]
    report = replace(report, causes=[replace(report.causes[0], conditions=conditions)])
    for document in (page(report), from_markdown(render(ReportSet(report), "md"))):
        shown = re.findall(r"wrong in (\d+) of 99", document.text_content())
        assert set(map(int, shown)) == set(range(1, 13))
        assert "further conditions: 47" in document.text_content()
    assert "further conditions: 55" in summary(report, "en")


def test_a_less_favoured_reading_that_only_cases_showed_is_named_once():
    shown = [("open.mul-overflow", "never")]
    report = report_of(*(case(f"a/{n}", less_favoured=shown) for n in range(2)), readings=[])
    assert text_of(page(report), "banner").count("open.mul-overflow=never") == 1


def test_the_end_has_the_digests_and_a_place_to_sign():
    record = page(smoke()).findall(".//section")[-1].text_content()
    assert len(smoke().digests) == 5
    assert all(digest in record for digest in smoke().digests.values())
    assert "Signature" in record


@pytest.mark.parametrize(
    ("status", "fields", "expected"),
    [
        ("pass", {}, "Conformant"),
        ("pass", {"scope": Scope(profile="cast")}, "Conformant, in a narrowed scope"),
        ("pass", {"amended_rules": ["ctrl.set"]}, "Conformant, under amended rules"),
        ("waived", {}, "Conformant, with waivers"),
        ("not-run", {}, "Incomplete"),
        ("fail", {}, "Nonconformant"),
        ("fail", {"verdict": "conformant"}, "Nonconformant"),
        ("not-run", {"verdict": "conformant"}, "Incomplete"),
    ],
)
def test_only_a_full_pass_has_a_bare_conformant_headline(status, fields, expected):
    report = report_of(case("a/1", status), **({"scope": Scope()} | fields))
    assert headline(page(report)) == expected
    assert f"**{expected}**" in render(ReportSet(report), "md")


def test_the_page_loads_nothing_and_its_links_lead_somewhere():
    root = page(faulty(), fuzz_report(case("fuzz/1", "fail")), lang="both")
    anchors = root.xpath("//@id")
    assert len(anchors) == len(set(anchors))
    assert {link for _, _, link, _ in root.iterlinks()} <= {f"#{name}" for name in anchors}


def test_one_bug_is_one_entry():
    root = page(report_of(*(case(f"loop/{n}", "fail") for n in range(400))))
    assert len(root.find_class("cause")) == 1
    assert "and 396 more" in text_of(root, "cause")


def test_failures_are_drawn():
    causes = page(faulty()).find_class("cause")
    assert {"wrong bits", "wrong bytes"} <= {t for c in causes for t in c.xpath(".//span/text()")}
    assert all(cause.xpath(".//rect[@class='wrong']") for cause in causes)


def test_a_failure_counts_against_one_rule():
    failure = Failure(note("judge.wrong-data"), ["pad.value", "copy.blocks"])
    broken = replace(case("a/1", "fail", "pad.value", failure=failure), rules=["memory.ub"])
    states = RuleStates(
        report_of(
            broken,
            case("a/2", "pass", "memory.ub"),
            case("a/3", "pass", "copy.blocks"),
            case("a/4", "pass", "ctrl.set"),
            case("a/5", "not-run", "ctrl.set"),
            case("a/6", "not-run", "ctrl.get"),
            case("a/7", "waived", "ctrl.reset"),
        )
    )
    expected = {
        "pad.value": "fail",
        "copy.blocks": "affected",
        "memory.ub": "pass",
        "ctrl.set": "partial",
        "ctrl.get": "not-run",
        "ctrl.reset": "waived",
        "loop.reset": "untested",
    }
    assert {rule: states.of_rule(rule) for rule in expected} == expected
    assert states.of_rules(["memory.ub", "ctrl.get"]) == "partial"
    assert states.of_rules(["memory.ub", "pad.value"]) == "fail"


def test_rows_of_other_products_claim_nothing():
    rows = page(report_of(case("a/1", rule="ctrl.support"))).find_class("support")[0].iter("tr")
    passed = [row[2].text_content().strip() for row in rows if row.find_class("pass")]
    assert passed == ["ascend950"]


def test_fuzz_and_sweep_reports_stand_alone_without_reading_as_certificates():
    assert headline(page(fuzz_report())) == "No failure found"
    assert "1234 programs" in render(ReportSet(fuzz_report()), "md")
    swept = sweep_report(case("sweep/half-to-int8", "fail", wrong_inputs=[(0x7C01, 0x7FFF)]))
    assert headline(page(swept)) == "Nonconformant"
    assert "0x7c01..0x7fff" in text_of(page(swept), "cause")


@pytest.mark.parametrize(
    ("status", "verdict"), [("fail", "nonconformant"), ("not-run", "incomplete")]
)
def test_an_included_run_lowers_the_verdict(status, verdict):
    report_set = ReportSet(smoke(), [fuzz_report(), sweep_report(case("sweep/a", status))])
    assert headline(page(*report_set.reports)).lower() == f"{verdict}, in a narrowed scope"
    assert f"**{verdict.capitalize()}, in a narrowed scope**" in render(report_set, "md")
    assert render(report_set, "text").endswith(f" {verdict}, in a narrowed scope\n")


def test_an_included_failure_marks_its_rule():
    root = page(smoke(), fuzz_report(case("fuzz/1", "fail", "ctrl.set")))
    assert root.get_element_by_id("en-rule-ctrl.set").find_class("fail")
    assert "Annex 1" in root.get_element_by_id("en-rule-ctrl.set").text_content()


@pytest.mark.parametrize("field", ["name", "version", "product", "build"])
def test_a_run_of_another_device_is_not_included(field):
    other = replace(fuzz_report(), device=replace(smoke().device, **{field: "other"}))
    with pytest.raises(UserError, match="other"):
        ReportSet(smoke(), [other])


def test_an_included_run_on_another_target_or_spec_says_so_beside_the_verdict():
    other = replace(fuzz_report(), target="exec:./twin", digests={"spec": "0"})
    banner = text_of(page(smoke(), other), "banner")
    assert "exec:./twin" in banner and "other rules" in banner


@pytest.mark.parametrize("form", ["html", "md", "junit", "text"])
def test_no_control_character_reaches_a_document(form):
    text = render(ReportSet(marked_up(MARKUP)), form, "both")
    assert not re.search("[\x00-\x08\x0b-\x1f\u202e\ufffe]", text)
    assert "x1b[31m" in text


@pytest.mark.parametrize(
    ("form", "parse"),
    [("html", lxml.html.fromstring), ("md", from_markdown), ("junit", ElementTree.fromstring)],
)
def test_markup_from_a_device_stays_text(form, parse):
    hostile, plain = (parse(render(ReportSet(marked_up(t)), form)) for t in (MARKUP, "(plain)"))
    shapes = [[e.tag for e in root.iter() if e.tag != "br"] for root in (hostile, plain)]
    assert shapes[0] == shapes[1]
    assert MARKUP.partition("\x1b")[0] in "".join(hostile.itertext())


def test_markdown_tables_line_up_in_chinese():
    text = render(ReportSet(faulty()), "md", "zh")
    tables = [part.splitlines() for part in text.split("\n\n") if part.startswith("|")]
    assert len(tables) == len(from_markdown(text).findall(".//table")) > 10
    for lines in tables:
        widths = {sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in x) for x in lines}
        assert len(widths) == 1, lines[0]


def test_a_chinese_page_has_no_english_sentence():
    root = page(faulty(), lang="zh")
    for code in [*root.find_class("code"), *root.iter("script", "style")]:
        code.drop_tree()
    texts = list(root.itertext())
    assert not [text for text in texts if re.search(r"\b[a-z]{2,} [a-z]{2,}\b(?<!audit)", text)]


def test_ten_thousand_wordy_failures_stay_under_five_megabytes():
    def crash(number):
        words = note("judge.text", text=f"{number} " + "<错>" * 1000)
        rules = [smoke().spec.rules[number % 100].id]
        return case(f"loop/{number}", "crash", failure=Failure(words, rules, log="<" * 3000))

    html = render(ReportSet(report_of(*map(crash, range(10_000)))), "html", "both")
    assert len(html.encode()) < 5_000_000
    assert "report.json has them all" in text_of(lxml.html.fromstring(html), "cases")


def test_the_published_schema_accepts_new_and_stored_reports():
    schema = msgspec.json.schema(Report)
    for text in (render(ReportSet(faulty()), "json"), STORED.read_text("utf-8")):
        jsonschema.validate(json.loads(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(json.loads(text) | {"verdict": "fine"}, schema)


@pytest.mark.parametrize("form", ["html", "md", "junit", "text"])
def test_a_stored_version_1_report_still_opens(form):
    """Never write this file again: it stands for the reports that users have kept."""
    text = render(ReportSet(open_report(STORED)), form, "both")
    for expected in ("examplesim", "loop.addressing", "CTRL reads back wrongly", "结果不正确"):
        assert expected in text
    assert not re.search(r"\b(judge|run)\.[a-z]", text)  # a stored note that lost its message
