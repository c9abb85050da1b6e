"""A program that shows one of two bugs still shows that one, and only it, when it is shrunk."""

import pytest
from known_bugs import Having
from msgspec.structs import replace

from ascert.conformance.diagnosis.focus import Focus
from ascert.conformance.diagnosis.reducer import Reduction, minimise
from ascert.conformance.judging.session import Session
from ascert.conformance.programs.case import Case
from ascert.devices.faults import make
from ascert.devices.faults.kinds import WrongLoop
from ascert.devices.simple import Simple
from ascert.devices.transport.inprocess import InProcessLink
from ascert.spec import steps as st
from ascert.spec.loader import load_spec
from ascert.spec.paths import INBOUND


class ZeroStrideIsDense(WrongLoop):
    def uses(self, loop, step):
        return loop._replace(src1=loop.src1 or 32)


class SizesSwapped(WrongLoop):
    def uses(self, loop, step):
        return loop._replace(size1=loop.size2, size2=loop.size1)


class LosesALoneElement(Simple):
    def cast(self, step, src):
        return super().cast(step, src) | (src.size == 1)


class RefusesNoIterations(Simple):
    def execute(self, step):
        return {"error": {}} if step.get("loop1Size") == 0 else super().execute(step)


class DiesOnMmad(Simple):
    def execute(self, step):
        if step["op"] == "Mmad":
            raise RuntimeError("no cube")
        return super().execute(step)


class DiesWithoutInit(Simple):
    def run(self, steps):
        if steps[0]["op"] != "InitSocState":
            raise RuntimeError("not initialised")
        return super().run(steps)


FAR = 2**32 + 64
FAR_COPY = [
    st.Write("GM", 0, bytes(range(256)).hex()),
    st.Write("GM", FAR, bytes(range(255, 0, -1)).hex()),
    st.Fill("UB", 0, 256, 7),
    st.SetLoopModePara(INBOUND, 2, 2, FAR, 32, 128, 128),
    st.DataCopyPad(INBOUND, "half", 0, 0, 1, 32),
    st.Read("UB", 0, 256),
]
SRC = "0000803f" * 5 + "0000c07f" + "0000803f" * 2
NAN_CAST = [
    st.SetCtrlSpr(50, 50, 1),
    st.Cast(srcType="float", dstType="fp8_e5m2_t", roundMode="RINT", satMode="SAT", src=SRC),
]
MMAD = st.Mmad(aType="half", bType="half", m=2, n=1, k=1, a="003c003c", b="003c")


def session(device):
    return Session(InProcessLink(device), load_spec(), {"open.power-on-48": ("zero",)})


@pytest.mark.parametrize(
    ("shown", "other", "steps"),
    [
        (make("gm-stride-has-32-bits"), ZeroStrideIsDense(), FAR_COPY),
        (make("gm-stride-has-32-bits"), SizesSwapped(), FAR_COPY),
        (make("bit-50-skips-e5m2"), LosesALoneElement(), NAN_CAST),
        (
            make("gm-stride-limit-halved"),
            RefusesNoIterations(),
            [st.SetLoopModePara(INBOUND, 2, 1, 2**39, 32)],
        ),
        (DiesOnMmad(), DiesWithoutInit(), [st.InitSocState(), st.GetCtrlSpr(60, 60), MMAD]),
    ],
    ids=["new rule", "cure", "element", "refusal", "crash"],
)
def test_fixing_the_shown_bug_makes_the_replay_pass_and_fixing_the_other_does_not(
    shown, other, steps
):
    case, both = Case("case", "", steps), session(Having(other, shown))
    assert session(other).attempt(case).status == "pass"
    small = minimise(both, Reduction(case, both.attempt(case).failure, [], both.readings)).case
    assert small != case and MMAD not in small.steps
    assert session(other).attempt(small).status == "pass"
    assert session(shown).attempt(small).failure


@pytest.mark.parametrize(("least", "runs"), [(0, 0), (20, 20)])
def test_the_clock_does_not_take_the_least_runs_away(least, runs):
    case, device = Case("case", "", FAR_COPY), Having("gm-stride-has-32-bits")
    failure = session(device).attempt(case).failure
    device.runs = 0
    minimise(session(device), Reduction(case, failure, [], {}, seconds=-1, least_runs=least))
    assert device.runs == runs + 2  # with the first run and the confirmation


def test_a_place_that_is_in_the_condition_by_chance_does_not_keep_the_call_long():
    long_cast = replace(NAN_CAST[1], src=SRC * 20)
    case, device = Case("case", "", [NAN_CAST[0], long_cast]), session(make("bit-50-skips-e5m2"))
    failure = device.attempt(case).failure
    focus = Focus(failure.rules[0], ("value=nan", "in-tail=no"))
    small = minimise(device, Reduction(case, failure, [], device.readings, focus=focus)).case
    assert small.steps[-1].src == "0000c07f"
