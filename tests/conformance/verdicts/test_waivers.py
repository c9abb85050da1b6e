from datetime import date

import pytest
from msgspec.structs import replace
from report_samples import case, faulty, report_of

from ascert.conformance import certify
from ascert.conformance.results import Failure, Waiver, WaiverResult, verdict_of
from ascert.conformance.verdicts.waivers import apply_waivers, load_waivers
from ascert.devices.simple import Simple
from ascert.reports.waiver_draft import draft_waivers
from ascert.spec.language import UserError, note

pytestmark = pytest.mark.short_smoke
TODAY = date(2030, 6, 15)


def apply(cases, *waivers, exists=False, **options):
    return apply_waivers(cases, waivers, TODAY, lambda _: exists, **options)


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "waivers.yaml").write_text(text, encoding)
        return load_waivers(tmp_path / "waivers.yaml")

    return load


@pytest.mark.parametrize(
    ("statuses", "expires", "state", "verdict"),
    [
        (["fail", "pass"], None, "used", "conformant"),
        (["fail"], "2030-06-15", "used", "conformant"),
        (["fail"], "2030-06-14", "expired", "nonconformant"),
        (["pass"], None, "now-passes", "nonconformant"),
        ([], None, "matches-nothing", "nonconformant"),
        (["crash"], None, "out-of-scope", "nonconformant"),
        (["fail", "timeout"], None, "used", "nonconformant"),
        (["not-run"], None, "out-of-scope", "incomplete"),
        (["pass", "not-run"], None, "out-of-scope", "incomplete"),
    ],
)
def test_the_state_of_a_waiver(statuses, expires, state, verdict):
    cases = [case("other/1"), *(case(f"a/{status}", status) for status in statuses)]
    cases, results = apply(cases, Waiver("why", "a/*", expires=expires))
    assert (results[0].state, verdict_of(cases, results)) == (state, verdict)


def test_a_waiver_is_not_stale_for_cases_that_this_run_cannot_see():
    assert apply([case("b/1")], Waiver("why", "a/*"), exists=True)[1][0].state == "out-of-scope"
    assert apply([case("a/1")], Waiver("why", "a/*"), is_shard=True)[1][0].state == "out-of-scope"


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("a/b/1", "a/b/1"),
        ("a/b", "a/b/1 a/b/10"),
        ("a/b/", "a/b/1 a/b/10"),
        ("a/b*", "a/b/1 a/b/10 a/bc/1"),
        ("*/1", "a/b/1 a/bc/1 c/1"),
        ("[bc]/?", "c/1"),
        ("a/B", ""),
    ],
)
def test_case_patterns(pattern, expected):
    cases = [case(key, "fail") for key in ("a/b/1", "a/b/10", "a/bc/1", "c/1")]
    assert apply(cases, Waiver("why", pattern))[1][0].cases == expected.split()


def test_a_rule_waiver_excuses_only_what_is_blamed_on_the_rule():
    failure = Failure(note("judge.wrong-data"), ["pad.value", "copy.blocks"])
    cases = [case("a/1", "fail", failure=failure), case("a/2", "pass", "copy.blocks")]
    assert apply(cases, Waiver("why", rule="pad.*"))[0][0].status == "waived"
    assert apply(cases, Waiver("why", rule="copy.blocks"))[0][0].status == "fail"
    assert apply(cases, Waiver("why", "b/*", "pad.*"))[0][0].status == "fail"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "day", ["2031-01-05", "'2031-1-5'", "2031/1/5", "20310105", "2031年1月5日"]
)
def test_a_file_as_people_type_it(load, encoding, day):
    text = (
        f"format: '1'\r\nwaivers:\r\n- case: ['a/1 ', b]\r\n  reason: 4711\r\n  expires: {day}\r\n"
    )
    assert load(text, encoding) == [Waiver("4711", key, None, "2031-01-05") for key in ("a/1", "b")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- {case: a}", r"waivers\[0\].*needs a `reason`"),
        ("- {case: a, reason: ' '}", "needs a `reason`"),
        ("- {reason: why}", "needs a `case` or a `rule`"),
        ("- {case: [], rule: r, reason: why}", "needs a `case` or a `rule`"),
        ("- {case: '', rule: r, reason: why}", "needs a `case` or a `rule`"),
        ("- {case: [a, b], rule: [c, d], reason: why}", "Only one"),
        ("- {case: a, reason: why, expires: 01/02/2031}", "YYYY-MM-DD"),
        ("- {case: a, reason: why, expires: 2031-02-30}", "YYYY-MM-DD"),
        ("- {case: a, reason: why, expiry: 2031-02-01}", "Did you mean `expires`"),
        ("format: 2", "version 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(load, text, message):
    with pytest.raises(UserError, match=message):
        load(text)


def test_a_draft_needs_reasons_and_then_excuses_exactly_the_failures(load):
    with pytest.raises(UserError, match="reason"):
        load(draft_waivers(faulty()))
    reason = "已知问题: #12 \"quoted\"\n- case: '*'"
    waivers = load(draft_waivers(faulty(), ("en", "zh"), reason, "2031-01-05"))
    cases, results = apply(faulty().cases, *waivers)
    assert verdict_of(cases, results) == "conformant"
    assert {w.case for w in waivers} == {c.id for c in faulty().cases if c.status == "fail"}
    assert {(w.reason, w.expires) for w in waivers} == {(reason, "2031-01-05")}


def test_a_draft_keeps_live_waivers_and_drops_stale_ones_and_crashes(load):
    live = [Waiver("old", "k/1"), Waiver("old", "k/2"), Waiver("old", rule="pad.*")]
    results = [WaiverResult(waiver, "used") for waiver in live]
    results.append(WaiverResult(Waiver("gone", "k/3"), "now-passes"))
    report = report_of(case("a/[1]", "fail"), case("a/2", "crash"), waivers=results)
    draft = draft_waivers(report, reason="new")
    assert load(draft) == [*live, Waiver("new", "a/[[]1]")]
    assert "no waiver excuses: 1" in draft
    assert load(draft_waivers(replace(report, causes=[], waivers=[]))) == []


def test_a_waiver_of_cases_that_only_the_full_tier_has_is_stale_only_if_it_is_misspelt():
    patterns = ["ctrl/set/atomic-type/4/among-opposed", "ctrl/set/atomic-type/4/among-oposed"]
    waivers = [Waiver("known", pattern) for pattern in [*patterns, "crtl/set", "loop"]]
    report = certify(Simple(), tier="smoke", only="probe/ctrl", waivers=waivers)
    states = [result.state for result in report.waivers]
    assert states == ["out-of-scope", "matches-nothing", "matches-nothing", "out-of-scope"]
