"""The HTML report's controls and links, in a real browser."""

import shlex

import pytest
from msgspec.structs import replace
from report_samples import case, eventful, faulty, fuzz_report, report_of, shown, sweep_report

from ascert.conformance.results import Failure
from ascert.spec.language import note

LISTED = "section.cases .code"
UNLINKED_TEXT = """() => {
  const page = document.querySelector("article:not([hidden])").cloneNode(true);
  for (const part of page.querySelectorAll("a, svg, .command")) part.remove();
  for (const part of page.querySelectorAll("td, small, summary")) part.before(" ");
  return page.textContent;
}"""
DEAD_LINKS = """() => [...document.links].map((link) => link.hash.slice(1).split("?")[0])
  .filter((anchor) => !document.getElementById(anchor))"""


def test_the_switch_shows_one_language_and_the_cover_fits_the_first_screen(page):
    for button, title in (("中文", "符合性测试报告"), ("English", "Compliance report")):
        page.locator(".switch button:visible", has_text=button).click()
        assert shown(page, "h1") == [title]
        assert page.title().startswith(title)
        cover = page.locator("header:visible").bounding_box()
        assert cover["y"] + cover["height"] <= 800


@pytest.mark.slow
def test_it_opens_in_the_readers_language_and_is_whole_without_scripts(browser, page):
    address = page.url
    page = browser.new_page(locale="zh-CN")
    page.goto(address)
    assert shown(page, "h1") == ["符合性测试报告"]
    page.close()
    page = browser.new_page(java_script_enabled=False)
    page.goto(address)
    assert shown(page, "h1") == ["Compliance report", "符合性测试报告"]
    assert not shown(page, "form")


def test_cases_filter_by_status_and_text_and_page_on(page):
    cases = faulty().cases
    assert len(shown(page, "#en-cases tbody tr")) == 25
    page.click("#en-cases .more")
    assert shown(page, "#en-cases output") == [f"50 of {len(cases)} shown"]
    page.select_option("#en-cases select", "fail")
    page.fill("#en-cases input", "CTRL/")
    expected = [case.id for case in cases if case.status == "fail" and "ctrl/" in case.id]
    assert shown(page, "#en-cases .code") == expected != []


@pytest.mark.slow
def test_rules_filter_on_screen_but_never_on_paper(page):
    every_rule = shown(page, "#en-rules .code")
    page.select_option("#en-rules select", "fail")
    assert set(shown(page, "#en-rules .code")) == {cause.rule for cause in faulty().causes}
    page.fill("#en-rules input", "resetctrlspr")
    assert shown(page, "#en-rules .code") == ["ctrl.reset"]
    page.emulate_media(media="print")
    assert shown(page, "#en-rules .code") == every_rule


def view_of(page):
    """What the reader sees of the language, the controls and the lists."""
    fields = page.locator("input:visible, select:visible")
    texts = shown(page, f"h1, .chip, output, tr.chosen .code, {LISTED}")
    return texts, fields.evaluate_all("fields => fields.map((field) => field.value)")


@pytest.mark.slow
def test_reload_back_and_forward_bring_back_each_choice(page):
    steps = [
        lambda: page.locator("#en-rules input").press_sequentially("reset"),
        lambda: page.click('[id="en-rule-ctrl.reset"] [data-cases] >> nth=0'),
        lambda: page.select_option("#en-cases select", "fail"),
        lambda: page.click("#en .switch [value=zh]"),
        lambda: page.fill("#zh-cases input", "ctrl/ &#?=%"),
        lambda: page.click("#zh-cases .chip:visible"),
        lambda: page.click('#zh-failures a[href="#zh-rule-ctrl.reset"] >> nth=0'),
    ]
    views = [view_of(page)]
    for step in steps:
        step()
        views.append(view_of(page))
        assert views[-1] != views[-2]
        page.reload()
        assert view_of(page) == views[-1]
    for view in views[-2::-1]:
        page.go_back()
        assert view_of(page) == view
    page.go_forward()
    assert view_of(page) == views[1]


@pytest.mark.slow
def test_an_address_opens_its_place_and_nonsense_in_it_does_no_harm(page):
    file = page.url.partition("#")[0]
    page.goto("about:blank")
    page.goto(f"{file}#zh-cases?rule=ctrl.reset&state=fail")
    failed = [c.id for c in faulty().cases if c.status == "fail" and "ctrl.reset" in c.rules]
    assert shown(page, LISTED) == failed != []
    assert 0 <= page.locator("#zh-cases").bounding_box()["y"] < 800
    page.goto(f"{file}#xx-%zz?state=<b>&shown=-1&rules-state=a b")
    assert shown(page, "#en-cases output") == [f"25 of {len(faulty().cases)} shown"]


@pytest.mark.slow
def test_the_reader_keeps_the_place_across_back_and_a_change_of_language(page):
    page.click("#en nav a[href='#en-readings']")
    before, scrolled = page.locator("#en-readings").bounding_box()["y"], page.evaluate("scrollY")
    page.locator("#en-readings a").first.click()
    assert 0 <= page.locator(".chosen").bounding_box()["y"] < 100
    page.go_back()
    page.wait_for_function("(y) => scrollY === y", arg=scrolled)
    page.locator("#en .switch [value=zh]").dispatch_event("click")
    assert page.locator("#zh-readings").bounding_box()["y"] == pytest.approx(before, abs=2)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["certify", "fuzz", "sweep"])
def test_every_rule_id_is_a_link_to_its_row(visit, kind):
    failure = Failure(note("judge.wrong-data"), ["ctrl.set", "open.power-on-48", "ctrl.get"])
    failed = case(f"{kind}/1", "fail", failure=failure)
    reports = {"certify": eventful(), "fuzz": fuzz_report(failed), "sweep": sweep_report(failed)}
    page = visit(reports[kind])
    words = page.evaluate(UNLINKED_TEXT).replace("=", " ").split()
    assert not {word.strip(".,:;()") for word in words} & {r.id for r in faulty().spec.rules}
    assert page.evaluate(DEAD_LINKS) == []
    link = page.locator("#en .cause a[href*='-rule-']").first
    page.fill("#en-rules input", "hides every row")
    link.click()
    assert shown(page, ".chosen td:first-child") == [link.inner_text()]


@pytest.mark.slow
def test_and_so_many_more_leads_to_them(visit):
    failures = [case(f"loop/{n}", "fail") for n in range(32)]
    page = visit(report_of(*failures, case("ctrl/1", "fail", "ctrl.set"), case("loop/fine")))
    page.click("#en .cause >> text=and 28 more")
    page.click("#en-cases .more")
    assert shown(page, LISTED) == [failure.id for failure in failures]
    page = visit(sweep_report(case("cast/a", "fail", wrong_inputs=[(n, n) for n in range(23)])))
    assert "0x16" not in shown(page, ".cause")[0]
    page.click("#en .cause >> text=and 3 more")
    assert "0x16" in shown(page, ".cause")[0]


@pytest.mark.slow
def test_search_finds_parts_of_ids_and_the_words_on_the_page(visit):
    cases = [
        case("a/1", "fail", "ctrl.field.global"),
        case("a/2", "pass", "ctrl.field.hifloat8", level="diagnostic"),
        case("b/3", "not-run", reason=note("run.skipped", reason="No cube unit")),
    ]
    page = visit(report_of(*cases))
    searches = {
        "en": {"ctrl.field": "a/1 a/2", "CUBE no": "b/3", "diagnostic": "a/2", "cause 1": "a/1"},
        "zh": {"结果不正确": "a/1", "未运行": "b/3", "a/ field.hi": "a/2", "ctrl.field cube": ""},
    }
    for lang, expected in searches.items():
        page.click(f".switch [value={lang}]:visible")
        for text, ids in expected.items():
            page.fill(f"#{lang}-cases input", text)
            assert shown(page, LISTED) == ids.split(), text
    page.fill("#zh-cases input", "field.hi")
    assert shown(page, "#zh-cases tbody a") == ["ctrl.field.hifloat8"]


@pytest.mark.slow
def test_a_rules_counts_add_up_and_each_opens_as_many_cases(visit):
    page = visit(eventful())
    rows = page.eval_on_selector_all(
        "#en-rules tbody tr", "rows => rows.map(row => [...row.cells].map(c => c.innerText))"
    )
    by_rule = {rule: (*map(int, counts), state) for rule, _, *counts, state in rows}
    for total, *parts, state in by_rule.values():
        assert total == sum(parts)
        assert state != "Broken" or parts[1]
    assert by_rule["open.power-on-48"][-1] == by_rule["call.answered"][-1] == "Broken"
    headers = shown(page, "#en-coverage .scroll:first-of-type th")
    totals = shown(page, "#en-coverage .scroll:first-of-type tr:last-child td")
    states = [state for *_, state in by_rule.values()]
    assert list(map(int, totals[1:])) == [*map(states.count, headers[1:-1]), len(rows)]
    links = page.locator('[id="en-rule-loop.addressing"] [data-cases]').all()
    assert len(links) == 5
    for link in links:
        link.click()
        assert shown(page, "#en-cases output")[0].endswith(f" of {link.inner_text()} shown")


@pytest.mark.slow
def test_the_command_is_copied_whole_and_follows_a_run_that_was_set_aside(visit, tmp_path):
    folder = tmp_path / "it's  100% a+b & 项目"
    (folder / "earlier/2").mkdir(parents=True)
    report = report_of(case("a/1", "fail"), folder=str(folder), target="exec:./sim  -v")
    report = replace(report, causes=[replace(report.causes[0], file="failures/a.json")])
    for place in (folder, folder / "earlier/2"):
        page = visit(report, file=place / "report.html")
        page.click("#en .command code")
        words = shlex.split(page.evaluate("String(getSelection())"))
        assert words == ["ascert", "replay", f"{place}/failures/a.json", "--target", report.target]
