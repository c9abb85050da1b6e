"""`--require`, and what a report says of each extension."""

import json

import pytest
from msgspec.structs import replace
from offline_kit import ascert

from ascert.conformance import certify
from ascert.conformance.results import Scope
from ascert.conformance.verdicts.extensions import CORE, cases_by_extension, extension_states
from ascert.devices.simple import Simple
from ascert.reports.formats import render
from ascert.reports.report_set import ReportSet
from ascert.reports.view import ReportView
from ascert.spec.language import UserError

pytestmark = [pytest.mark.short_smoke, pytest.mark.unmeasured]
ARITHMETIC = {"tier": "smoke", "only": "arith"}


class CoreOnly(Simple):
    def hello(self):
        return super().hello() | {"extensions": []}

    def run(self, steps):
        assert not any(step["op"] == "Muls" for step in steps)
        return super().run(steps)


class WrongMuls(Simple):
    def execute(self, step):
        return {"data": step["src"]} if step["op"] == "Muls" else super().execute(step)


def test_a_device_that_offers_none_keeps_its_verdict():
    report = certify(CoreOnly(), **ARITHMETIC)
    assert report.verdict == "conformant"
    assert set(report.extensions.values()) == {"not-offered"}


def test_a_required_extension_that_is_not_offered_is_not_run():
    report = certify(CoreOnly(), require="vector", **ARITHMETIC)
    assert (report.verdict, report.extensions["vector"]) == ("incomplete", "missing")
    cases = cases_by_extension(report)
    assert {case.status for case in cases["vector"]} == {"not-run"}
    assert {case.status for case in cases[CORE]} == {"pass"}


@pytest.mark.parametrize(
    ("asked", "key"),
    [({"require": "vectors"}, "input.in"), ({"require": "vector"}, "run.idle-requirement")],
)
def test_a_requirement_that_no_case_could_meet_is_refused(asked, key):
    with pytest.raises(UserError) as error:
        certify(Simple(), tier="smoke", profile="loop", **asked)
    assert error.value.note.key == key


@pytest.mark.parametrize("form", ["html", "md", "junit", "text"])
def test_every_format_says_which_failed_and_which_are_not_offered(form):
    device = WrongMuls()
    device.hello = lambda: Simple().hello() | {"extensions": ["vector"]}
    report = certify(device, **ARITHMETIC)
    assert (report.verdict, report.extensions["vector"]) == ("nonconformant", "failed")
    assert ReportView(report, "en").core_verdict() == "conformant"
    text = render(ReportSet(report), form, "both")
    assert all(words in text for words in ("failed", "not offered", "未通过", "未提供", "four-bit"))


@pytest.mark.parametrize(
    ("change", "state"),
    [
        ({}, "certified"),
        ({"scope": Scope(tier="smoke")}, "passed"),
        ({"amended_rules": ["cast.pairs"]}, "passed"),
        ({CORE: "fail"}, "passed"),
        ({CORE: "not-run"}, "passed"),
        ({CORE: "waived"}, "passed"),
        ({"vector": "waived"}, "waived"),
        ({"vector": "not-run"}, "incomplete"),
        ({"vector": "crash"}, "failed"),
    ],
)
def test_only_a_whole_run_certifies(change, state):
    report = replace(certify(Simple(), **ARITHMETIC), scope=Scope())
    cases = cases_by_extension(report)
    for name in change.keys() & cases.keys():
        cases[name][0] = replace(cases[name][0], status=change[name])
    fields = {key: value for key, value in change.items() if key not in cases}
    report = replace(report, cases=[case for each in cases.values() for case in each], **fields)
    assert extension_states(report)["vector"] == state


def test_an_export_keeps_the_requirement_and_an_audit_checks_the_states(tmp_path):
    scope = ("--tier", "smoke", "--only", "arith", "--require", "vector")
    assert ascert("export", tmp_path / "bundle", *scope)[0] == 0
    manifest = json.loads((tmp_path / "bundle/manifest.json").read_text())
    assert manifest["scope"]["extensions"] == ["vector"]
    assert ascert("certify", "--target", "simple", *scope, "--out", tmp_path / "out")[0] == 0
    assert ascert("audit", tmp_path / "out")[0] == 0
    path = tmp_path / "out/report.json"
    report = json.loads(path.read_text())
    report["extensions"]["vector"] = "certified"
    path.write_text(json.dumps(report))
    code, text = ascert("audit", tmp_path / "out")
    assert code == 1 and "extensions" in text
