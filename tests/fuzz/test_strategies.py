import pytest
from hypothesis import given, settings
from hypothesis import strategies as hs
from hypothesis.stateful import run_state_machine_as_test

from ascert.conformance import judge
from ascert.conformance.tester import Nonconformance
from ascert.devices.faults import make
from ascert.devices.simple import Simple
from ascert.fuzz import invalid_calls, programs, state_machine, valid_calls
from ascert.fuzz.choices import SeededChoices
from ascert.fuzz.invalid import breaches
from ascert.fuzz.strategies import menu_for
from ascert.model import run
from ascert.spec import steps as st
from ascert.spec.language import UserError


@pytest.mark.parametrize("op", [op for op in st.STEP_TYPES if op[0].isupper()])
@settings(max_examples=20)
@given(data=hs.data())
def test_a_valid_call_is_accepted_by_both_implementations(op, data):
    call = data.draw(valid_calls(op))
    assert call["op"] == op
    assert not run([call]).violations
    assert "error" not in Simple().run([call])[0]


def test_every_breach_breaks_its_rule_and_no_other():
    for breach in breaches(menu_for(None, None)):
        for seed in range(40):
            (outcome,) = run([breach.make(SeededChoices(seed))]).outcomes
            assert [violation.rule for violation in outcome.violations] == [breach.rule], breach
            assert not outcome.outside


@given(invalid_calls("loop.ub-stride.aligned"))
def test_a_chosen_rule_is_the_one_broken(call):
    assert Simple().run([call])[0]["error"]["kind"] == "alignment"


def test_an_unknown_rule_is_an_error():
    with pytest.raises(UserError, match="Did you mean"):
        invalid_calls("loop.size.rnage")


@given(programs())
def test_programs_are_judged_right_on_simple(program):
    assert judge(program, Simple().run(program)) is None


@settings(max_examples=40)
@given(programs(valid_only=True))
def test_valid_programs_are_never_refused(program):
    assert not any("error" in reply for reply in Simple().run(program))


def test_the_state_machine_passes_simple_and_catches_a_fault():
    quick = settings(
        max_examples=30, stateful_step_count=12, report_multiple_bugs=False, phases=["generate"]
    )
    run_state_machine_as_test(state_machine(Simple()), settings=quick)
    with pytest.raises(Nonconformance):
        run_state_machine_as_test(state_machine(make("set-never-clears")), settings=quick)
