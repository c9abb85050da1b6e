"""Causes, their conditions and their examples, on devices whose bugs are known."""

import json
import re
from functools import cache

import known_bugs
import pytest
from msgspec.structs import replace

from ascert.conformance import certify
from ascert.conformance.certification import connect, replay
from ascert.conformance.diagnosis.examined import Examined
from ascert.conformance.diagnosis.focus import Focus
from ascert.conformance.diagnosis.reducer import Reduction, minimise
from ascert.conformance.diagnosis.trials import trials_of
from ascert.conformance.journal.entries import Origin
from ascert.conformance.judging.session import Session
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Scope
from ascert.conformance.running.runner import Request
from ascert.conformance.suite import plan_run
from ascert.conformance.verdicts.failure_files import add_failure_file, focus_of
from ascert.conformance.verdicts.stored import load_report
from ascert.devices.faults import make
from ascert.devices.simple import Simple
from ascert.devices.transport.inprocess import InProcessLink
from ascert.reports.conditions import phrase
from ascert.reports.terminal import summary
from ascert.spec import steps as st
from ascert.spec.loader import load_spec
from ascert.spec.protocol import MAIN_PRODUCT

NAN, INEXACT, ONE = "0000c07f", "0000983f", "0000803f"  # floats; the second is 1.1875


def session(device):
    return Session(InProcessLink(device), load_spec(), {})


def cast(dtype, *elements):
    src = "".join(elements)
    return st.Cast(srcType="float", dstType=dtype, roundMode="RINT", satMode="SAT", src=src)


BOTH_BUGS = [
    st.SetCtrlSpr(48, 48, 0),
    st.SetCtrlSpr(50, 50, 1),
    cast("fp8_e4m3fn_t", ONE, INEXACT),
    cast("fp8_e5m2_t", ONE, NAN, ONE),
]


class TwoBugs(Simple):
    """It truncates to e4m3fn, and ignores CTRL[50] for e5m2."""

    def __init__(self):
        super().__init__()
        self.parts = make("cast-truncates"), make("bit-50-skips-e5m2")
        self.runs = 0

    def run(self, steps):
        self.runs += 1
        first, second = (part.run(steps) for part in self.parts)
        is_e5m2 = (step.get("dstType") == "fp8_e5m2_t" for step in steps)
        return [b if own else a for a, b, own in zip(first, second, is_e5m2, strict=True)]


@cache
def two_bugs():
    return certify(
        TwoBugs(), only=["cast/float-to-e*", "cast/float-to-half", "cast/*/nan-saturation"]
    )


def test_each_bug_is_one_cause_with_its_condition_and_its_change():
    causes = {cause.rule: cause for cause in two_bugs().causes}
    assert len(two_bugs().causes) == 2
    assert causes["cast.round.rint"].as_if.in_("en") == "roundMode were TRUNC"
    nan = causes["ctrl.field.nan-saturation"]
    assert nan.as_if.in_("en") == "CTRL[50] were 0"
    (condition,) = nan.conditions
    assert {"to=fp8_e5m2_t", "ctrl=CTRL[50]:1"} <= set(condition.terms)
    assert 0 < condition.wrong <= condition.total


def test_the_terminal_gives_every_cause_a_line_in_either_language():
    english, chinese = summary(two_bugs(), "en"), summary(two_bugs(), "zh")
    assert re.search(r"\d +ctrl.field.nan-saturation +\d+ +Cast, to fp8_e5m2_t.*NaN input", english)
    assert re.search(r"\d +cast.round.rint .*如同把 roundMode 当作 TRUNC", chinese)
    assert "right everywhere else\n" not in english  # there is another cause


def test_a_condition_names_the_copied_bytes_only_if_the_fill_is_right():
    cause = certify(make("gm-stride-has-32-bits"), only="loop/out-to-ub/data-copy").causes[0]
    assert "part=data" not in cause.terms
    assert cause.conditions[0].wrong > 0


def test_shrinking_stays_in_its_cause_and_within_its_runs():
    device, case = TwoBugs(), Case("both", "", BOTH_BUGS)
    first = session(device).attempt(case).failure
    assert first.rules[0] == "cast.round.rint"
    focus = Focus("ctrl.field.nan-saturation", ("value=nan",))
    task = Reduction(case, first, [], {}, focus=focus)
    reduced = minimise(session(device), task)
    assert (
        reduced.case.steps[-1].src == NAN
        and cast("fp8_e4m3fn_t", INEXACT) not in reduced.case.steps
    )
    assert session(device).attempt(reduced.case).failure.rules[0] == focus.rule
    device.runs = 0
    minimise(session(device), Reduction(case, first, [], {}, focus=focus, runs=3))
    assert device.runs == 3 + 2  # with the first run and the confirmation


def test_the_refused_call_is_marked_and_a_crash_has_a_cause_of_its_own():
    class Sim(Simple):
        def execute(self, step):
            if step["op"] == "Mmad":
                raise RuntimeError("no cube")
            return super().execute(step)

        def reset_ctrl_spr(self, step):
            return {"error": {"kind": "unsupported"}}

    report = certify(Sim(), tier="smoke", only=["ctrl", "mmad"])
    causes = {cause.failure.problem.key: cause for cause in reversed(report.causes)}
    assert "op=Mmad" in causes["device.raised"].terms
    assert "op=ResetCtrlSpr" in causes["judge.refused"].terms
    assert re.search(r"ResetCtrlSpr<\d+, \d+>\(\)  <- refused", summary(report, "en"))


@pytest.mark.slow
def test_every_term_of_the_smoke_tier_has_words():
    subjects = {(False, op) for op in st.OPS} | {(True, op.family) for op in st.OPS.values()}
    own, terms = session(Simple()), set()
    for case in plan_run(load_spec(), Scope(tier="smoke"), MAIN_PRODUCT).cases:
        for trial in trials_of(Examined(case, own.attempt(replace(case, before=[]))), subjects):
            terms.update(trial.terms, *(row.terms for row in trial.rows))
    assert len(terms) > 500
    assert not [term for term in terms if term in (phrase(term, "en"), phrase(term, "zh"))]
    english = re.compile(r"\b(?<![=`.-])[a-z]+-[a-z]+\b(?![.-])|\b(the|of|past|length|nothing)\b")
    shown = {phrase(term, "zh") for term in terms if not term.startswith("broken=")}
    assert not [text for text in shown if english.search(text)]


@pytest.mark.parametrize("rule", ["cast.round.rint", "ctrl.field.nan-saturation"])
def test_a_replay_names_the_rule_of_its_file_though_another_bug_comes_first(rule):
    (cause,) = [cause for cause in two_bugs().causes if cause.rule == rule]
    case = Case("both", "", BOTH_BUGS)
    files = {}
    name = add_failure_file(files, case, cause.failure, cause.rule, cause.terms)
    focus, request = (
        focus_of(json.loads(files[name])),
        Request("replay", load_spec(), Scope(), Origin()),
    )
    with connect(TwoBugs(), load_spec()) as executor:
        report = replay(executor, request, [(case, focus._replace(terms=("op=Cast",)))]).report
    assert focus.terms == cause.terms
    assert [each.rule for each in report.causes if each.example == "both"] == [rule]


@pytest.mark.slow
def test_a_cause_that_bit_60_explains_is_under_that_bits_rule(cli):
    target = f"python:{known_bugs.__file__}:IgnoresBit60"
    only = ("--only", "cast/float-to-half/*/beyond-range", "--only", "cast/float-to-int16")
    assert cli("certify", "--target", target, *only, "--out", "o")[0] == 1
    (cause,) = load_report("o").causes
    assert (cause.rule, cause.as_if.in_("en")) == ("ctrl.field.global", "CTRL[60] were 0")
    code, text = cli("replay", f"o/{cause.file}", "--target", target)
    assert (code, re.search(r"rule +(\S+)", text)[1]) == (1, cause.rule)
