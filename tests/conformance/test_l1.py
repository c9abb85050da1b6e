"""The extension `l1` beside the core: neither accuses a device for what the other allows."""

import random
import subprocess
import sys

import pytest
from fake_devices import Declaring
from msgspec.structs import replace

from ascert.conformance import certify
from ascert.conformance.coverage.bins import bins_of_spec
from ascert.conformance.coverage.meter import Meter
from ascert.conformance.judging.session import Session
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Condition, Scope
from ascert.conformance.suite import plan_run
from ascert.devices.ascendc.calls import Inexpressible, call_for
from ascert.devices.simple import Simple
from ascert.devices.transport.inprocess import InProcessLink
from ascert.fuzz.aims import aims
from ascert.fuzz.generate import numbered_program
from ascert.fuzz.strategies import capabilities_for
from ascert.model import run
from ascert.model.memory import UNKNOWN
from ascert.model.prediction import predictions, requirements_of
from ascert.reports.conditions import headline, words
from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.paths import INTO_L1
from ascert.spec.rulebook import Spec

pytestmark = pytest.mark.unmeasured

SPEC = load_spec()


def types_sent(device):
    return {step.get("type") for steps in device.sent for step in steps}


def readings_of(report):
    return {result.point: (result.state, *result.readings) for result in report.readings}


@pytest.mark.slow
def test_a_device_with_the_path_gets_its_name_and_never_its_code():
    device = Declaring(extensions=["l1"])
    report = certify(device, only=["probe", "loop/type"])
    assert (report.verdict, report.edition) == ("conformant", "original")
    assert types_sent(device) & {2, 3, INTO_L1} == {3, INTO_L1}
    assert readings_of(report)["open.l1-path"] == ("declared", "accepted")
    assert readings_of(report)["open.l1-init"] == ("probed", "keeps")


def test_a_device_without_the_path_gets_its_code_and_is_not_asked_about_it():
    device = Declaring(extensions=[])
    report = certify(device, only="probe")
    assert report.verdict == "conformant"
    assert types_sent(device) & {2, INTO_L1} == {2}
    assert readings_of(report)["open.l1-path"] == ("probed", "refused")
    assert "open.l1-init" not in readings_of(report)


def test_an_edition_binds_only_outside_the_extension_and_a_contrary_reading_is_refused():
    assert certify(Simple(), only="probe", edition="original").verdict == "conformant"
    with pytest.raises(UserError, match="imply `accepted`"):
        certify(Simple(), only="probe", readings={"open.l1-path": "refused"})


def test_a_stored_program_with_the_code_is_not_run_on_a_device_with_the_path():
    session = Session(InProcessLink(Simple()), SPEC, {})
    attempt = session.attempt(Case("stored", "", [st.ResetLoopModePara(2)]))
    assert (attempt.status, attempt.reason.key) == ("not-run", "run.bare-code")


def test_an_export_for_the_core_is_complete_on_a_device_with_the_path(cli, tmp_path):
    assert cli("export", tmp_path / "bundle", "--only", "probe")[0] == 0
    results = tmp_path / "results.jsonl"
    results.write_bytes(answers_to(tmp_path / "bundle" / "cases.jsonl"))
    assert cli("verify", tmp_path / "bundle", results, "--out", tmp_path / "out")[0] == 0
    assert cli("audit", tmp_path / "out")[0] == 0


def answers_to(requests):
    command = [sys.executable, "-m", "ascert.devices.simple"]
    return subprocess.run(command, input=requests.read_bytes(), capture_output=True).stdout


def test_the_bins_of_the_code_are_left_out_and_a_copy_into_l1_hits_none_of_the_core():
    core, with_l1 = bins_of_spec(SPEC), bins_of_spec(SPEC, ["l1"])
    gone = set(core.names) - set(with_l1.names)
    assert gone and all("path=2," in f"{name}," for name in gone)
    assert {with_l1.left_out[name] for name in gone} == {"coverage.named-path"}
    copy = st.DataCopyPad(INTO_L1, "half", 0, 0, 1, 8, isPad=True)
    steps, meter = [st.Fill("GM", 0, 8, 1), copy, st.Read("L1", 0, 32)], Meter(SPEC, ["l1"])
    assert meter.measure(steps, run(steps).outcomes)
    assert meter.hit.isdisjoint(core.names)


def test_the_silicon_profile_has_ragged_copies_into_l1_but_judges_no_fill_there():
    scope = Scope("functional", profile="silicon", extensions=("l1",), only=("copy/out-to-l1",))
    cases = plan_run(SPEC, scope, "ascend950").cases
    transfers = [o.transfer for case in cases for o in run(case.steps).outcomes if o.transfer]
    filled = [x for x in transfers if x.memory == "L1" and x.destination.length > x.data_length]
    assert filled
    assert not any(transfer.fill_rules for transfer in filled)


class Garbling(Simple):
    """It answers noise in each byte that is not judged."""

    def run(self, steps):
        replies, noise = super().run(steps), random.Random(0)
        for step, reply, outcome in zip(steps, replies, run(steps).outcomes, strict=True):
            if step["op"] == "read" and step["mem"] == "L1":
                pairs = zip(bytes.fromhex(reply["data"]), outcome.expected.flags, strict=True)
                data = (noise.randrange(256) if flag == UNKNOWN else byte for byte, flag in pairs)
                reply["data"] = bytes(data).hex()
        return replies


@pytest.mark.slow
def test_a_device_that_answers_noise_where_nothing_is_judged_is_conformant():
    report = certify(Garbling(), only=["copy/out-to-l1", "loop/out-to-l1"])
    assert (report.verdict, report.extensions["l1"]) == ("conformant", "passed")


@pytest.mark.parametrize("declared", [{}, {"checks": False, "powerOn": False}])
def test_the_fuzzer_sends_only_what_can_be_judged_and_simple_passes_it(declared):
    device = Declaring(extensions=["l1"], **declared)
    caps, session = capabilities_for(device.hello(), SPEC), Session(InProcessLink(device), SPEC, {})
    numbers = [n for n, aim in enumerate(aims(caps)) if INTO_L1 in aim.name and not aim.is_bulky]
    for number in numbers:
        attempt = session.attempt(Case("fuzzed", "", numbered_program(caps, 1, number)))
        assert attempt.status == "pass", (number, attempt.reason)
        assert device.hello().get("powerOn", True) or not attempt.needs.doubtful_fill
    assert 2 not in types_sent(device)


def test_rules_without_the_extension_leave_its_steps_unjudged():
    document = SPEC.document
    older = Spec(replace(document, rules=tuple(r for r in document.rules if r.extension != "l1")))
    for step in (
        st.Read("L1", 0, 1),
        st.ResetLoopModePara(INTO_L1),
        st.DataCopy(INTO_L1, "half", 0, 0),
    ):
        assert (
            requirements_of(predictions([step], older, {})).outside.key == "model.later-extension"
        )
    assert not requirements_of(predictions([st.ResetLoopModePara(2)], older, {})).ruled_out_by


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_condition_on_the_path_speaks_of_l1(lang):
    text = words(
        Condition(["path=OUT_TO_L1", "reaches=ub:2^17", "past-ub=carry"], "calls", 1, 1), lang
    )
    assert "UB" not in text
    assert "past-ub" not in text


@pytest.mark.slow
def test_a_cause_with_cases_on_the_path_alone_speaks_of_l1():
    class Unbounded(Simple):
        def check_l1_bounds(self, step, layout, loop):
            pass

    (cause,) = certify(Unbounded(), only="copy/out-to-l1/*/just-beyond").causes
    assert cause.rule == "l1.memory"
    condition = Condition(["overrun=address:just"], "calls", 1, 1)
    assert "end of L1" in headline(replace(cause, conditions=[condition]), "en")


@pytest.mark.parametrize("op", [st.SetLoopModePara, st.ResetLoopModePara])
def test_no_kernel_names_the_path(op):
    with pytest.raises(Inexpressible):
        call_for(op(INTO_L1), SPEC)
