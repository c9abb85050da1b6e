import itertools

import pytest
from fake_devices import Declaring
from hypothesis import Phase, given, settings
from hypothesis import strategies as hs
from hypothesis.stateful import run_state_machine_as_test

from ascert.conformance import judge
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.running.tester import Nonconformance
from ascert.devices.faults import make
from ascert.devices.simple import Simple
from ascert.fuzz import invalid_calls, programs, state_machine, valid_calls
from ascert.fuzz.aims import aims
from ascert.fuzz.contested import contested_calls
from ascert.fuzz.drawing import draw_programs
from ascert.fuzz.generate import numbered_program
from ascert.fuzz.invalid import invalid_calls_of
from ascert.fuzz.strategies import capabilities_for
from ascert.fuzz.valid import valid_call
from ascert.model import run
from ascert.model.prediction import predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.program import parse_steps

COPY_OPS = ["write", "fill", "read", "DataCopy", "DataCopyPad", "SetPadValue"]
LENIENT = {
    key: next(name for name, reading in point.readings.items() if not reading.refuses)
    for key, point in load_spec().points.items()
}


@pytest.mark.parametrize("op", [op for op in st.STEP_TYPES if op[0].isupper()])
@settings(max_examples=20)
@given(data=hs.data())
def test_a_valid_call_is_accepted_by_both_implementations(op, data):
    call = data.draw(valid_calls(op))
    assert call["op"] == op
    assert not run([call]).violations
    assert "error" not in Simple().run([call])[0]


@pytest.mark.parametrize("op", ["Cast", "DataCopyPad", "SetLoopModePara", "Mmad", "CopyOut"])
@given(data=hs.data())
def test_without_a_hello_a_core_op_keeps_to_the_core(op, data):
    steps = parse_steps([data.draw(valid_calls(op))])
    assert not requirements_of(predictions(steps, load_spec(), {}, dry=True)).extensions


@pytest.mark.parametrize("op", ["Mmad", "CopyOut"])
def test_valid_calls_reach_cube_for_a_device_that_lists_it(op):
    caps = capabilities_for(None, None, ["cube"])
    calls = filter(None, (valid_call(caps, op, SeededChoices(seed)) for seed in range(60)))
    needs = [requirements_of(predictions([call], caps.spec, {}, dry=True)) for call in calls]
    assert {(each.outside, *each.extensions) for each in needs} == {(None,), (None, "cube")}


def test_every_invalid_call_breaks_its_rule_and_no_other():
    for invalid in invalid_calls_of(capabilities_for(None, None)):
        for seed in range(40):
            (outcome,) = run([invalid.make(SeededChoices(seed))]).outcomes
            assert [violation.rule for violation in outcome.violations] == [invalid.rule], invalid
            assert not outcome.outside


def test_only_a_call_marked_contested_is_taken_by_some_reading():
    for product in ("ascend950", "atlas-a2"):
        caps = capabilities_for(Simple(product=product).hello(), None)
        for invalid, seed in itertools.product(
            [*invalid_calls_of(caps), *contested_calls(caps)], range(8)
        ):
            call = invalid.make(SeededChoices(seed))
            runs = list(predictions([call], caps.spec, {}, product, dry=True))
            assert requirements_of(runs).outside is None, invalid
            assert invalid.contested or all(run.outcomes[0].violations for run in runs), invalid


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    "rule",
    [
        None,
        "loop.size.range",
        "loop.type",
        "copy.count.range",
        "ctrl.bits",
        "pad.gm-destination-gap.range",
    ],
)
@settings(max_examples=60)
@given(data=hs.data())
def test_an_invalid_call_is_refused_by_the_most_lenient_device(rule, data):
    assert "error" in Simple(LENIENT).run([data.draw(invalid_calls(rule))])[0]


@given(invalid_calls("pad.types"))
def test_a_rule_that_is_wholly_contested_gives_what_the_default_refuses(call):
    assert "error" in Simple().run([call])[0]


@pytest.mark.slow
def test_generated_programs_reach_the_contested_points():
    caps, reached = capabilities_for(None, None), set()
    for number in range(len(aims(caps))):
        reached |= next(predictions(numbered_program(caps, 3, number), caps.spec, {})).rules()
    assert reached >= {key for key, x in caps.spec.points.items() if x.since and not x.in_extension}


def test_bool_is_generated_only_for_a_device_that_names_it():
    def types_sent(dtypes):
        caps = capabilities_for(Simple().hello() | {"dtypes": dtypes, "ops": COPY_OPS}, None)
        programs = [numbered_program(caps, 3, number) for number in range(len(aims(caps)))]
        return {(st.op_name(s), getattr(s, "dtype", None)) for steps in programs for s in steps}

    assert {op for op, dtype in types_sent(["half", "bool"]) if dtype == "bool"} == {
        "DataCopyPad",
        "SetPadValue",
    }
    assert "bool" not in {dtype for _, dtype in types_sent(None)}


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
        max_examples=30, stateful_step_count=12, report_multiple_bugs=False, phases=[Phase.generate]
    )
    run_state_machine_as_test(state_machine(Simple()), settings=quick)
    with pytest.raises(Nonconformance):
        run_state_machine_as_test(state_machine(make("set-never-clears")), settings=quick)


def rule_names(machine):
    return {
        name for name, item in vars(machine).items() if hasattr(item, "hypothesis_stateful_rule")
    }


def test_the_state_machine_has_a_rule_for_each_call_that_the_device_declares():
    calls = {name for name, op in st.OPS.items() if op.family != "back-door"}
    assert rule_names(state_machine(Simple())) >= {*calls, "invalid_call"}
    partial = state_machine(Declaring(ops=["SetCtrlSpr", "Cast"], checks=False))
    assert rule_names(partial) & {*calls, "invalid_call"} == {"SetCtrlSpr", "Cast"}


def test_the_state_machine_targets_new_bins(monkeypatch):
    scores = []
    monkeypatch.setattr("ascert.fuzz.machine.target", lambda score, label: scores.append(score))
    machine = state_machine(Simple())
    for _ in range(2):  # the same programs again
        run_state_machine_as_test(machine, settings=settings(max_examples=5, stateful_step_count=5))
    assert sum(scores[: len(scores) // 2]) > 0 == sum(scores[len(scores) // 2 :])


@pytest.mark.slow
def test_a_later_campaign_starts_from_the_examples_that_scored_best(tmp_path):
    caps = capabilities_for(None, None)

    def drawn(seed, database):
        found = []
        draw_programs(caps, seed, 30, lambda steps: found.append(steps) or len(steps), database)
        return [steps for steps in found if len(steps) > 12]

    first = drawn(1, tmp_path)
    assert any(steps in first for steps in drawn(2, tmp_path))
    assert not any(steps in first for steps in drawn(2, None))
