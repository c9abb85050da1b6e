import pytest

from ascert.conformance import certify, judge
from ascert.conformance.results import CaseResult, verdict_of
from ascert.devices.faults import FAULTS, make
from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.paths import INBOUND, OUTBOUND

pytestmark = pytest.mark.unmeasured

BAD = st.SetLoopModePara(INBOUND, 2**21, 1, 0, 1)
NAN_ADD = [
    st.SetCtrlSpr(48, 48, 1),
    st.Write("GM", 0, "007c"),
    st.Write("UB", 0, "00fc"),
    st.SetAtomicAdd("half"),
    st.DataCopyPad(OUTBOUND, "half", 0, 0, 1, 2),
]


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ({"error": {}}, None),
        ({"error": {"kind": "range", "param": "loop1Size", "message": "?"}}, None),
        ({"error": {"kind": "alignment"}, "unknown": 1}, None),
        ({"error": {"param": "loop1DstStride"}}, None),
        ({"error": {"kind": "alignment", "param": "loop1Size"}}, "judge.wrong-param"),
        ({"error": {"kind": "enum"}}, "judge.wrong-kind"),
        ({"warning": "hmm"}, "judge.accepted"),
    ],
)
def test_any_broken_rule_may_be_named(reply, problem):
    failure = judge([BAD], [reply])
    assert (failure and failure.problem.key) == problem


@pytest.mark.parametrize(
    ("data", "right"),
    [
        ("00AB00", True),
        ("ffabff", True),
        ("00ac00", False),
        ("00ab", False),
        ("00ab0000", False),
        ("", False),
        ("zz", False),
    ],
)
def test_only_known_bytes_are_judged_and_all_must_be_there(data, right):
    assert (
        judge([st.Write("GM", 1, "ab"), st.Read("GM", 0, 3)], [{}, {"data": data}]) is None
    ) == right


@pytest.mark.parametrize(
    ("data", "right"), [("017c", True), ("00fe", True), ("007c", False), ("0000", False)]
)
def test_any_nan_is_right_when_the_element_is_read_whole(data, right):
    replies = [{}] * len(NAN_ADD)
    assert (judge([*NAN_ADD, st.Read("GM", 0, 2)], [*replies, {"data": data}]) is None) == right
    assert judge([*NAN_ADD, st.Read("GM", 1, 1)], [*replies, {"data": data[2:]}]) is None


def test_a_device_keeps_to_one_reading_within_a_program():
    steps = [st.GetCtrlSpr(48, 48)] * 2
    assert judge(steps, [{"value": 1}, {"value": 1}]) is None
    assert judge(steps, [{"value": 1}, {"value": 0}])
    assert judge(steps, [{"value": 1}, {"value": 1}], {"open.power-on-48": "zero"})


def test_bits_outside_the_fields_are_not_judged():
    assert judge([st.GetCtrlSpr(0, 63)], [{"value": -(2**63) + 2**60 + 8}]) is None
    assert judge([st.GetCtrlSpr(60, 60)], [{"value": 3}])


def test_a_program_outside_the_suite_gets_no_verdict():
    with pytest.raises(UserError, match="not judged"):
        judge([st.DataCopy(INBOUND, "half", 250 * 1024, 0, 1, 1)], [{}])


@pytest.mark.parametrize(
    ("statuses", "verdict"),
    [
        (["pass", "waived"], "conformant"),
        (["pass", "not-run"], "incomplete"),
        ([], "incomplete"),
        (["fail", "not-run"], "nonconformant"),
        (["pass", "crash"], "nonconformant"),
        (["timeout"], "nonconformant"),
    ],
)
def test_the_verdict_table(statuses, verdict):
    assert (
        verdict_of([CaseResult("a", "functional", status, "r") for status in statuses]) == verdict
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "profile", "rule"),
    [
        ("first-iteration-only", "loop", "loop.addressing"),
        ("loop-lasts-one-copy", "loop", "loop.persists"),
        ("outbound-reset-ignored", "loop", "loop.reset"),
        ("unaligned-load-overruns", "loop", "pad.normal"),
        ("negative-gap-unsigned", "loop", "copy.gaps"),
        ("gm-gap-has-32-bits", "loop", "copy.gaps"),
        ("output-too-short", "cast", "call.answered"),
        ("atomics-overwrite", "ctrl", "atomic.apply"),
        ("cast-truncates", "cast", "cast.round.rint"),
    ],
)
def test_a_field_fault_is_blamed_on_its_rule(fault, profile, rule):
    assert certify(make(fault), profile=profile, tier="smoke").causes[0].rule == rule


@pytest.mark.slow
def test_paths_that_share_a_setting_are_blamed_first_on_the_rule_of_the_core():
    assert certify(make("paths-share-loop"), profile="loop").causes[0].rule == "loop.paths"


def test_a_device_with_only_cast_fails_when_it_rounds_wrongly():
    class OnlyCast(FAULTS["rint-ties-away"].device):
        def hello(self):
            return super().hello() | {"ops": ["Cast"]}

    assert certify(OnlyCast(), profile="cast", tier="smoke").verdict == "nonconformant"
