from xml.etree import ElementTree

import pytest
from report_samples import case, faulty, fuzz_report, report_of, smoke

from ascert.conformance.results import Waiver, WaiverResult
from ascert.reports.formats import render
from ascert.reports.report_set import ReportSet


def junit(report, *included):
    return ElementTree.fromstring(render(ReportSet(report, included), "junit"))


def is_green(root):
    return root.find(".//failure") is None and root.find(".//error") is None


def test_each_status_has_its_element_and_the_counts_agree():
    expected = {
        "pass": [],
        "fail": ["failure"],
        "crash": ["error"],
        "timeout": ["error"],
        "not-run": ["skipped"],
        "waived": ["skipped"],
    }
    root = junit(report_of(*(case(f"a/{status}", status) for status in expected)))
    found = {test.get("name")[2:]: [c.tag for c in test] for test in root.iter("testcase")}
    assert found == expected
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["6", "1", "2"]
    assert root[0].get("skipped") == "2"


def test_a_real_run_has_one_test_for_each_case():
    for report in (smoke(), faulty()):
        names = [test.get("name") for test in junit(report).iter("testcase")]
        assert sorted(names) == sorted(case.id for case in report.cases)
    assert is_green(junit(smoke()))
    assert "expected: " in junit(faulty()).find(".//failure").text


@pytest.mark.parametrize("statuses", [(), ("not-run",), ("pass", "not-run")])
def test_an_empty_or_incomplete_run_is_not_green(statuses):
    root = junit(report_of(*(case(f"a/{status}", status) for status in statuses)))
    assert root.get("errors") == "1"
    assert root.find(".//error").get("type") == "incomplete"


@pytest.mark.parametrize("state", ["expired", "matches-nothing", "now-passes"])
def test_a_stale_waiver_is_a_failure(state):
    root = junit(report_of(case("a/1"), waivers=[WaiverResult(Waiver("why", "a/*"), state)]))
    assert root.find(".//failure").get("type") == "stale-waiver"


def test_a_waived_case_is_skipped_with_its_reason():
    waiver = WaiverResult(Waiver("known bug 12", "a/1"), "used", ["a/1"])
    root = junit(report_of(case("a/1", "waived"), waivers=[waiver]))
    assert is_green(root)
    assert root.find(".//skipped").get("message") == "Waived: known bug 12"


def test_included_runs_count():
    assert is_green(junit(smoke(), fuzz_report()))
    assert junit(fuzz_report()).get("tests") == "1"
    assert not is_green(junit(smoke(), fuzz_report(case("fuzz/1", "fail"))))
