import shutil

import pytest
from report_samples import faulty

from ascert.reports.formats import render
from ascert.reports.report_set import ReportSet

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report from a file. The page must log nothing and load nothing else."""
    page, problems = browser.new_page(viewport={"width": 1280, "height": 800}, locale="en-GB"), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda sent: sent.is_navigation_request() or problems.append(sent.url))

    def visit(report, *included, file=tmp_path / "report.html"):
        file.write_text(render(ReportSet(report, included), "html", "both"), "utf-8")
        page.goto(file.as_uri())
        return page

    yield visit
    page.close()
    assert not problems


@pytest.fixture
def page(visit):
    return visit(faulty())
