"""The change that explains a cause, for each kind of change."""

import re

import pytest

from ascert.conformance import certify
from ascert.devices.faults import make
from ascert.devices.simple import Simple


@pytest.mark.parametrize(
    ("fault", "only", "change"),
    [
        pytest.param(
            "gm-stride-has-32-bits",
            "loop/out-to-ub/data-copy",
            "loop1SrcStride had 32 bits",
            marks=pytest.mark.slow,
        ),
        ("outbound-reset-ignored", "loop/ub-to-out/triples", r"ResetLoop\S* had not been called"),
        ("set-never-clears", "ctrl/set", "SetCtrlSpr could set bits but not clear them"),
        (
            "init-keeps-bit-50",
            ["ctrl/init", "ctrl/tour", "cast/triples/nan-saturation", "cast/triples/global"],
            r"InitSocState left CTRL\[50\] alone",
        ),
        ("loop-strides-are-gaps", "loop/out-to-ub/data-copy", None),
    ],
)
def test_a_change_is_named_only_if_it_gives_the_answers(fault, only, change):
    as_if = certify(make(fault), only=only).causes[0].as_if
    assert re.fullmatch(change, as_if.in_("en")) if change else as_if is None


def test_a_change_may_hold_only_under_the_condition():
    (cause,) = certify(make("saturation-keeps-inf"), only="cast/float-to-bfloat16").causes
    assert "value=inf" in cause.terms
    assert cause.as_if.in_("en") == "CTRL[48] were 1"


def test_a_fault_in_ctrl_is_one_cause_whichever_call_shows_it():
    only = ["ctrl/setter", "atomic/triples"]
    report = certify(make("atomic-type-resets-operation"), only=only)
    (cause,) = report.causes
    assert cause.as_if.in_("zh").strip() == "SetAtomicType 向 CTRL[10:9] 写入了 0"
    problems = {case.failure.problem.key for case in report.cases if case.failure}
    assert problems == {"judge.wrong-data", "judge.wrong-value"}


class Truncates(Simple):
    def cast(self, step, src):
        is_rounded = step["roundMode"] in ("RINT", "ROUND", "FLOOR", "CEIL")
        return super().cast(step | {"roundMode": "TRUNC"} if is_rounded else step, src)


def test_an_ignored_round_mode_is_one_cause_across_types_and_modes():
    only = ["cast/float-to-half", "cast/float-to-int32", "cast/int32-to-float"]
    (cause,) = certify(Truncates(), only=only).causes
    assert cause.as_if.in_("en") == "roundMode were TRUNC"
    assert cause.rule.startswith("cast.round.")


@pytest.mark.parametrize(
    ("own", "other", "only"),
    [
        ("bfloat16_t", "half", ["cast/bfloat16-to-int32", "cast/float-to-bfloat16"]),
        ("uint8_t", "int8_t", ["cast/uint8-to-half/plain", "cast/half-to-uint8/rint"]),
    ],
)
def test_a_type_taken_for_another_is_one_cause_as_source_and_as_result(own, other, only):
    class Confuses(Simple):
        def vector_result(self, step):
            taken = {key: other for key in ("srcType", "dstType") if step.get(key) == own}
            return super().vector_result(step | taken)

    (cause,) = certify(Confuses(), only=only).causes
    assert cause.as_if.in_("en") == f"{own} were {other}"
