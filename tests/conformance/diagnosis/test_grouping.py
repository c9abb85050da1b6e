"""One cause for each bug: the ways in which a bug could be hidden, split or misnamed."""

import numpy as np
import pytest
from known_bugs import Having

from ascert.conformance import certify
from ascert.devices.faults import make
from ascert.devices.simple import Simple

POWER_ON = "the state of the run before had been kept"


def as_if(cause):
    return cause.as_if and cause.as_if.in_("en")


@pytest.mark.slow
def test_copies_that_a_wrong_copy_spoilt_make_no_cause_of_their_own():
    report = certify(make("preset-beats-is-pad"), only=["copy/pad-value*", "*/traffic"])
    assert [cause.rule for cause in report.causes] == ["pad.value"]


@pytest.mark.slow
def test_state_that_outlives_a_program_is_one_cause_with_an_example_that_replays():
    only = ["loop/ub-to-out/state", "loop/ub-to-out/normal", "copy/ub-to-out/normal", "atomic/half"]
    report = certify(make("loop-survives-power-on"), only=only)
    (cause,) = [cause for cause in report.causes if cause.failure.problem.key == "judge.wrong-data"]
    assert as_if(cause) == POWER_ON
    assert "/power-on" in cause.example and not cause.unstable
    assert len(cause.cases) > 10


def test_an_inverted_bit_is_not_taken_for_one_that_outlives_a_program():
    report = certify(make("bit-53-inverted"), only=["*/restore/integer-saturation"])
    assert any(case.failure for case in report.cases if case.id.endswith("/power-on"))
    assert POWER_ON not in map(as_if, report.causes)


@pytest.mark.slow
def test_a_wrong_check_is_one_cause_though_it_also_fires_on_invalid_calls():
    report = certify(make("block-count-limit-inclusive"), only="copy/out-to-ub")
    assert [cause.rule for cause in report.causes] == ["copy.count.range"]
    assert len({case.failure.problem.key for case in report.cases if case.failure}) > 1


@pytest.mark.slow
def test_wrong_numbers_of_other_types_are_other_bugs():
    device = Having("e5m2-rounds-through-half", "sticky-bit-lost")
    terms = {term for cause in certify(device, profile="cast").causes for term in cause.terms}
    assert {"to=bfloat16_t", "to=fp8_e5m2_t"} <= terms


def test_a_result_of_zero_is_one_change_whatever_the_type():
    class ClampsToZero(Simple):
        def cast(self, step, src):
            result = super().cast(step, src)
            return np.zeros_like(result) if self.cast_saturates(step) else result

    only = ["cast/float-to-e5m2", "cast/float-to-e4m3fn"]
    (cause,) = certify(ClampsToZero(), only=only).causes
    assert as_if(cause) == "the result were always 0"


@pytest.mark.slow
def test_a_wrong_read_of_ctrl_and_its_effect_are_one_cause_among_wider_bugs():
    device = Having("atomic-type-resets-operation", "loop-stride-in-elements", "ub-gaps-zeroed")
    only = ["ctrl/setter", "atomic/half", "atomic/triples", "loop/out-to-ub"]
    causes = certify(device, only=only).causes
    (cause,) = [cause for cause in causes if cause.rule.startswith(("atomic.", "ctrl."))]
    assert as_if(cause) == "SetAtomicType wrote 0 to CTRL[10:9]"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "only", "rule"),
    [
        ("trait-beats-global-mode", ["cast/float-to-half", "cast/triples"], "ctrl.field.global"),
        ("preset-lasts-one-copy", ["copy/pad-value*", "*/triples"], "pad.set-value"),
        ("operation-enables-atomics", ["atomic", "ctrl"], "ctrl.field.atomic-op"),
    ],
    ids=["of the change", "of the condition", "of the short programs"],
)
def test_the_rule_of_a_cause_is_not_just_the_one_blamed_most(fault, only, rule):
    assert certify(make(fault), only=only).causes[0].rule == rule


def test_the_bugs_of_two_converters_are_not_lost_in_one_wide_condition():
    class HasRoughConverters(Simple):
        def cast(self, step, src):
            result = super().cast(step, src)
            if step["dstType"] == "fp8_e5m2_t":
                return np.where(src < 0, result ^ 4, result)
            return np.where(src > 0, result ^ 0x80, result)

    only = ["cast/float-to-e5m2/rint", "cast/float-to-e4m3fn/rint"]
    causes = certify(HasRoughConverters(), only=only).causes
    assert {cause.terms for cause in causes} == {
        ("op=Cast", "to=fp8_e5m2_t", "sign=-"),
        ("op=Cast", "to=fp8_e4m3fn_t", "sign=+"),
    }
