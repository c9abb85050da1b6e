"""The rule that the judge blames for one failure, which every route then names."""

import pytest
from known_bugs import IgnoresBit60, KeepsNan, NeverSaturates
from msgspec import to_builtins

from ascert.conformance import judge
from ascert.devices.faults import make
from ascert.devices.simple import Simple
from ascert.spec import steps as st
from ascert.spec.paths import INBOUND, OUTBOUND

NAN, INF, LARGE, TIE = "0000c07f", "0000807f", "00247449", "00f07f47"  # 1e6; 65520
SATURATING = st.SetCtrlSpr(48, 48, 0)


def blamed(device, *steps):
    device = make(device) if isinstance(device, str) else device
    return judge(steps, device.run(to_builtins(steps))).rules[0]


def cast(dtype, trait, *elements):
    src = "".join(elements)
    return st.Cast(srcType="float", dstType=dtype, roundMode="RINT", satMode=trait, src=src)


@pytest.mark.parametrize("setting", [[], [SATURATING]])
def test_an_ignored_field_is_blamed_and_not_an_open_point(setting):
    steps = [*setting, st.SetCtrlSpr(50, 50, 1), cast("fp8_e5m2_t", "SAT", NAN)]
    assert blamed("bit-50-skips-e5m2", *steps) == "ctrl.field.nan-saturation"


@pytest.mark.parametrize("dtype", ["half", "fp8_e5m2_t"])
@pytest.mark.parametrize("elements", [[NAN], [LARGE, NAN]])
@pytest.mark.parametrize(
    ("state", "trait"),
    [([SATURATING], "NO_SAT"), ([st.SetCtrlSpr(48, 48, 1), st.SetCtrlSpr(60, 60, 0)], "SAT")],
)
def test_a_wrong_clamp_of_nan_is_no_fault_of_a_switch(dtype, elements, state, trait):
    assert blamed(KeepsNan(), *state, cast(dtype, trait, *elements)) == "cast.nan"


def test_bit_60_is_blamed_only_if_the_program_shows_that_the_row_works():
    alone = [SATURATING, cast("half", "NO_SAT", LARGE)]
    both = [*alone, cast("half", "SAT", LARGE)]
    assert blamed(IgnoresBit60(), *both) == "ctrl.field.global"
    assert blamed(IgnoresBit60(), *alone) == "saturation.float.on"
    assert blamed(NeverSaturates(), *both) == "saturation.float.on"


def test_a_switch_is_not_blamed_if_its_other_position_spoils_a_right_element():
    step = cast("bfloat16_t", "SAT", INF, "ffff7f7f")  # the second overflows, and is clamped
    assert blamed("saturation-keeps-inf", SATURATING, step) == "cast.overflow"


def test_the_change_that_explains_most_elements_is_blamed():
    class Truncates(Simple):
        def cast(self, step, src):
            return super().cast(step | {"roundMode": "TRUNC"}, src)

    step = cast("half", "NO_SAT", TIE, "ffff7f3f")
    assert blamed(Truncates(), st.SetCtrlSpr(48, 48, 1), step) == "cast.round.rint"


DATA = st.Write("GM", 0, bytes(range(256)).hex())


def load(ub):
    return st.DataCopyPad(INBOUND, "half", ub, 0, 1, 32)


@pytest.mark.parametrize(
    ("fault", "rule"),
    [("loop-lasts-one-copy", "loop.persists"), ("loop-stride-in-elements", "loop.addressing")],
)
def test_a_copys_history_is_blamed_only_if_it_explains_the_bytes(fault, rule):
    history = [st.ResetLoopModePara(OUTBOUND), st.SetLoopModePara(INBOUND, 2, 1, 32, 32), load(0)]
    refused = st.SetCtrlSpr(1, 2, 0)
    steps = [DATA, st.Fill("UB", 0, 256, 7), *history, refused, load(128), st.Read("UB", 128, 64)]
    assert blamed(fault, *steps) == rule


def test_a_field_that_was_read_rightly_was_spoilt_by_a_later_call():
    steps = [st.SetCtrlSpr(53, 53, 1), st.ResetCtrlSpr(53, 53), st.GetCtrlSpr(60, 60)]
    steps += [st.SetCtrlSpr(6, 8, 1), st.GetCtrlSpr(60, 60)]
    assert blamed("set-mask-has-32-bits", *steps) == "ctrl.set"
    reads = [st.GetCtrlSpr(60, 60), st.GetCtrlSpr(0, 63)]
    assert blamed("get-whole-register-is-zero", *reads) == "ctrl.get"


@pytest.mark.parametrize("history", [[], [SATURATING], [st.InitSocState()]])
def test_a_refused_get_is_no_fault_of_what_wrote_the_register(history):
    assert blamed("get-refuses-other-ranges", *history, st.GetCtrlSpr(0, 63)) == "ctrl.get"
