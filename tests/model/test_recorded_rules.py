"""Coverage comes from what the model records, so it must record whatever decides a result."""

from fnmatch import fnmatchcase
from functools import cache

import pytest

from ascert.conformance.cases import build_cases
from ascert.model.prediction import predictions
from ascert.spec import steps as st
from ascert.spec.loader import load_spec
from ascert.spec.paths import INBOUND

SPEC = load_spec()
# Cases whose label decides nothing in them, each with the reason.
MISLABELLED = {
    "copy/padding/*/value/0-32-0": "a whole block gets no fill",
    "copy/padding/*64/first-element/*": "this fill is undefined for a 64-bit type",
    "copy/padding/double/first-element/*": "this fill is undefined for a 64-bit type",
    "loop/*/unused-strides": "no stride breaks a limit",
    "loop/*/limits/loop1*Stride/*/under-2x1": "the stride is used",
    "loop/*/limits/loop2*Stride/*/under-1x2": "the stride is used",
    "loop/loop-after/InitSocState/*": "the setting does not outlive InitSocState",
    "loop/loop-after/loop-out-to-ub/out-to-ub": "a second Set replaces the setting",
    "loop/loop-after/loop-ub-to-out/ub-to-out": "a second Set replaces the setting",
    "loop/*/triples/*/valid": "in some orders no setting meets a second copy",
    "loop/*/repeats/*": "in most of them each copy has a setting of its own, or none",
    "state/after/*/copy-*/*": "no setting meets a second copy",
    "state/tour/*-kept/*/valid": "there is one copy, at the end",
    "arith/m[ai][xn]*/int32/restore/*": "a maximum or minimum cannot overflow",
    "arith/relu/int32/restore/*": "Relu cannot overflow",
    "cast/bfloat16-to-half/rint/lengths": "no element is rounded",
    "cast/e4m3fn-to-float/plain/*beyond-range/*": "the source has no Inf, and cannot overflow",
    "cast/half-to-int32/*/*beyond-range/*": "a finite half cannot overflow",
}


@cache
def recorded():
    """Each case of the standard tier, with the rules recorded under any reading."""
    return [
        (case, set().union(*(run.rules() for run in predictions(case.steps, SPEC, {}, product))))
        for product in SPEC.products
        for case in build_cases(SPEC, "standard", product, None, st.EXTENSIONS)
    ]


@pytest.mark.slow
def test_some_case_records_each_rule_that_can_be_tested():
    covered = set().union(*(rules for _, rules in recorded()))
    assert covered == {key for key, rule in SPEC.rules.items() if not rule.untested}


@pytest.mark.slow
def test_each_case_records_its_own_label():
    missing = [case.id for case, rules in recorded() if case.rule not in rules]
    assert [key for key in missing if not any(fnmatchcase(key, g) for g in MISLABELLED)] == []


def test_a_refusal_rests_on_the_unused_stride_rule_only_if_the_stride_is_unused():
    def rules(inner, outer):
        call = st.SetLoopModePara(INBOUND, inner, outer, loop1DstStride=33)
        return next(predictions([call], SPEC, {})).rules()

    assert rules(2, 1) == {"loop.ub-stride.aligned", "call.error-report"}
    assert rules(1, 2) == rules(2, 0) == rules(2, 1) | {"loop.unused-stride"}
