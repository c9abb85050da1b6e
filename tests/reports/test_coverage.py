"""What a report claims to have covered: only what the model recorded, and only what is in scope."""

import dataclasses
import json

import lxml.html
import pytest
from msgspec.structs import replace
from report_samples import case, report_of, smoke

from ascert.conformance.results import Failure, Scope
from ascert.reports.formats import render
from ascert.reports.report_set import ReportSet
from ascert.reports.rule_states import RuleStates
from ascert.spec.language import note
from ascert.spec.rulebook import Spec
from ascert.spec.steps import EXTENSIONS, OPS


def page(report):
    return lxml.html.fromstring(render(ReportSet(report), "html"))


@pytest.mark.parametrize("status", ["pass", "fail", "not-run"])
def test_a_label_covers_nothing(status):
    failure = Failure(note("judge.wrong-data"), ["ctrl.get"]) if status == "fail" else None
    report = report_of(replace(case("a/1", status, "ctrl.get", failure=failure), rule="loop.reset"))
    assert RuleStates(report).of_rule("loop.reset") == "untested"
    assert RuleStates(report).of_rule("ctrl.get") == status
    assert json.loads(page(report).get_element_by_id("data").text)["rules"] == ["ctrl.get"]


@pytest.fixture
def mul_is_optional(monkeypatch):
    """Mul and Mmad stand in for the ops of an extension. Returns a rule of Mul alone."""
    smoke()  # it is cached, so it must run under the real table
    for name in ("Mul", "Mmad"):
        monkeypatch.setitem(OPS, name, dataclasses.replace(OPS[name], extension="extra"))
    return Spec(smoke().spec).types_rule("Mul").id


def test_a_rule_of_an_undeclared_extension_is_no_gap(mul_is_optional):
    without, declared = (
        page(report_of(case("a/1"), scope=Scope(extensions=(*EXTENSIONS, *names))))
        for names in ((), ("extra",))
    )
    row = f"en-rule-{mul_is_optional}"
    assert "Not in scope" in without.get_element_by_id(row).text_content()
    assert "No case" in declared.get_element_by_id(row).text_content()
    assert "No case" in without.get_element_by_id("en-rule-arith.float").text_content()
    every_rule = f"of the {len(smoke().spec.rules)} rules"
    assert every_rule in declared.text_content() and every_rule not in without.text_content()
    assert "optional extension" not in declared.text_content()
