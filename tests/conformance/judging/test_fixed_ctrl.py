from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test
from offline_kit import SMOKE, answer
from partial_devices import DEFAULT, KEEPING, PER_CALL, Fixed, Partial, target

from ascert.conformance import certify, load_report
from ascert.conformance.running.tester import Nonconformance, NotJudged, Tester
from ascert.conformance.running.worker import Worker
from ascert.devices.transport.inprocess import InProcessLink
from ascert.fuzz import state_machine
from ascert.reports.rule_states import RuleStates
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec

pytestmark = pytest.mark.unmeasured

NUMBERS = ("cast", "arith", "mmad")
VALUES = [DEFAULT, KEEPING, PER_CALL, DEFAULT | 1 << 45 | 1 << 50 | 1 << 53, DEFAULT | 4 << 6]


def passed(report):
    return {case.id for case in report.cases if case.status == "pass"}


def set_bit(bit, value):
    return {"op": "SetCtrlSpr", "startBit": bit, "endBit": bit, "value": value}


def to_half(bits):
    pair = {"op": "Cast", "srcType": "float", "dstType": "half"}
    return pair | {"roundMode": "RINT", "satMode": "SAT", "src": bits}


ONE, INFINITY = to_half("0000803f"), to_half("0000807f")


def judge_of(device):
    return Tester(Worker(InProcessLink(device), load_spec()))


@pytest.mark.slow
@pytest.mark.measured
@pytest.mark.parametrize("value", VALUES)
def test_a_right_device_is_never_accused_and_covers_no_ctrl_rule(value):
    report = certify(Fixed(value), tier="smoke")
    assert report.verdict == "incomplete" and len(passed(report)) > 100
    assert not any(key.startswith("ctrl/") for key in passed(report))
    states = RuleStates(report)
    for rule in (rule.id for rule in report.spec.rules if rule.id.startswith("ctrl.")):
        assert states.of_rule(rule) in ("not-run", "untested", "out-of-scope"), rule
        assert rule not in report.coverage.rules or not report.coverage.rules[rule].hit


@pytest.mark.slow
def test_it_runs_more_cases_and_only_those_that_it_decides_alike():
    scope = {"only": "cast/float-to-e5m2", "tier": "full"}
    before = passed(certify(Fixed(DEFAULT, fixedCtrl=None), **scope))
    saturating, keeping = (passed(certify(Fixed(value), **scope)) for value in (DEFAULT, KEEPING))
    far = "cast/float-to-e5m2/rint/far-beyond-range/global-"
    assert before < saturating & keeping
    assert far + "saturate" in saturating - keeping and far + "keep" in keeping - saturating


@pytest.mark.slow
def test_a_device_that_is_not_as_it_declares_fails():
    report = certify(Fixed(KEEPING, fixedCtrl=DEFAULT), tier="smoke", only=NUMBERS)
    assert report.verdict == "nonconformant"


@pytest.mark.parametrize(
    ("steps", "sent"),
    [
        ([set_bit(48, 1), INFINITY], [INFINITY]),
        ([set_bit(48, 0), ONE, set_bit(60, 0)], [ONE]),
        ([INFINITY], [INFINITY]),  # CTRL[48] may be 1 at power-on
        ([set_bit(48, 0), INFINITY], None),
        ([set_bit(48, 1), INFINITY, set_bit(60, 0), INFINITY], None),
        ([set_bit(48, 1)], None),
        ([set_bit(47, 1), ONE], None),
        ([set_bit(48, 2), ONE], None),
    ],
)
def test_what_is_sent(steps, sent):
    judge = judge_of(device := Fixed(KEEPING))
    device.sent.clear()
    if sent:
        judge.check(steps)
    else:
        with pytest.raises(NotJudged):
            judge.check(steps)
    assert device.sent == ([sent] if sent else [])


def test_a_failure_is_placed_in_the_program_as_it_was_written():
    with pytest.raises(Nonconformance) as failed:
        judge_of(Fixed(DEFAULT, fixedCtrl=KEEPING)).check([ONE, set_bit(48, 1), INFINITY])
    assert failed.value.result.failure.step == 2


@pytest.mark.parametrize("device", [Partial(fixedCtrl=DEFAULT), Fixed(fixedCtrl=7 << 6)])
def test_a_value_that_cannot_hold_is_refused(device):
    with pytest.raises(UserError, match="fixedCtrl"):
        certify(device, tier="smoke")


@pytest.fixture
def lying(cli):
    Path("d.py").write_text(
        f"import sys; sys.path.append({str(Path(target('')[7:-1]).parent)!r})\n"
        "from partial_devices import *\n"
        "def Lying(): return Fixed(DEFAULT, fixedCtrl=KEEPING)\n"
        "def PerCall(): return Fixed(PER_CALL | 1 << 45)\n"
    )
    return "--target", "python:d.py:Lying"


@pytest.mark.slow
def test_sweeps_keep_to_the_value(cli, lying):
    sweep = ("sweep", "--only", "cast/half-to-int8/rint", "--only", "arith/add/int8")
    assert cli(*sweep, "--target", target("Fixed"), "--out", "o")[0] == 3
    assert passed(load_report("o")) == {
        "cast/half-to-int8/rint/wrap",
        "arith/add/int8/power-on",
        "arith/add/int8/wrap",
    }
    assert cli(*sweep, "--target", target("Fixed"), "--exclude", "uses:undeclared")[0] == 0
    assert cli(*sweep, *lying, "--out", "o")[0] == 1
    assert cli("replay", "o", *lying)[0] == 1
    assert cli("replay", "o", "--target", target("Fixed"))[0] == 0


@pytest.mark.slow
@pytest.mark.measured
def test_the_fuzzer_keeps_to_the_value(cli, lying):
    fuzz = ("fuzz", "--seed", 1, "--programs", 80, "--out", "o")
    for _ in range(2):  # the second time, from its corpus too
        assert cli(*fuzz, "--target", "python:d.py:PerCall")[0] == 0
        assert not any("CTRL" in skips.reason.in_("en") for skips in load_report("o").skips)
    assert cli(*fuzz, *lying, "--only", "cast", "--fail-fast")[0] == 1
    assert cli("replay", "o", *lying)[0] == 1
    machine = state_machine(Fixed(PER_CALL))
    run_state_machine_as_test(machine, settings=settings(max_examples=5, stateful_step_count=4))


@pytest.mark.slow
def test_an_export_is_judged_as_a_live_run_is(cli):
    scope = (*SMOKE, "--only", "cast", "--target", target("Fixed"))
    assert cli("export", "b", *scope)[0] == 0
    assert "SetCtrlSpr" not in Path("b/cases.jsonl").read_text()
    Path("results.jsonl").write_text("\n".join(answer(Fixed(), Path("b"))) + "\n")
    code, text = cli("verify", "b", "results.jsonl", "--out", "offline")
    assert code == 3 and "CTRL is fixed at 0x1801000000000000" in text
    assert cli("certify", *scope, "--out", "live")[0] == 3
    assert load_report("offline").cases == load_report("live").cases
    assert cli("audit", "live")[0] == 0
