import shutil

import pytest
from report_samples import faulty

from ascert.reports.formats import render
from ascert.reports.report_set import ReportSet

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
A4_TEXT_WIDTH = 680


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def address(tmp_path):
    (tmp_path / "report.html").write_text(render(ReportSet(faulty()), "html", "both"), "utf-8")
    return (tmp_path / "report.html").as_uri()


@pytest.fixture
def page(browser, address):
    page, problems = browser.new_page(viewport={"width": 1280, "height": 800}, locale="en-GB"), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url == address or problems.append(request.url))
    page.goto(address)
    yield page
    page.close()
    assert not problems


def shown(page, selector):
    return page.locator(f"{selector}:visible").all_inner_texts()


def test_the_switch_shows_one_language_and_the_cover_fits_the_first_screen(page):
    for button, title in (("中文", "符合性测试报告"), ("English", "Compliance report")):
        page.locator(".switch button:visible", has_text=button).click()
        assert shown(page, "h1") == [title]
        assert page.title().startswith(title)
        cover = page.locator("header:visible").bounding_box()
        assert cover["y"] + cover["height"] <= 800


def test_it_opens_in_the_readers_language_and_is_whole_without_scripts(browser, address):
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


def test_a_rule_leads_to_its_cases(page):
    page.click('[id="en-rule-ctrl.reset"] [data-rule]')
    expected = {case.id for case in faulty().cases if "ctrl.reset" in (case.rule, *case.rules)}
    assert set(shown(page, "#en-cases .code")) == expected != set()


def test_rules_filter_on_screen_but_never_on_paper(page):
    every_rule = shown(page, "#en-rules .code")
    page.select_option("#en-rules select", "fail")
    assert set(shown(page, "#en-rules .code")) == {cause.rule for cause in faulty().causes}
    page.fill("#en-rules input", "resetctrlspr")
    assert shown(page, "#en-rules .code") == ["ctrl.reset"]
    page.emulate_media(media="print")
    assert shown(page, "#en-rules .code") == every_rule


@pytest.mark.parametrize("button", ["English", "中文"])
def test_nothing_is_cut_off_on_a4(page, button):
    page.locator(".switch button:visible", has_text=button).click()
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth") <= A4_TEXT_WIDTH
