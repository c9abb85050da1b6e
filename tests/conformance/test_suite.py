"""The fixed cases themselves, and that no legal device is accused."""

import re

import msgspec
import pytest
from fake_devices import (
    Aborts,
    AbortsOnLargestSize,
    BareErrors,
    Declaring,
    Skips,
    StopsAtError,
    WithoutL1,
)

from ascert.conformance import certify
from ascert.conformance.cases import build_cases
from ascert.conformance.programs.case_list import CaseList
from ascert.conformance.results import Scope
from ascert.conformance.suite import SUITE_VERSION, plan_run
from ascert.devices.simple import READINGS, Simple
from ascert.model.prediction import predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.loader import load_spec
from ascert.spec.paths import INBOUND, OUTBOUND
from ascert.spec.program import parse_steps
from ascert.spec.protocol import DEFAULT_GM_BYTES

pytestmark = pytest.mark.unmeasured

SPEC = load_spec()


@pytest.fixture(scope="module")
def standard():
    return build_cases(SPEC, "standard", "ascend950", extensions=st.EXTENSIONS)


@pytest.mark.slow
def test_the_cases_change_only_with_the_suite_version():
    core = build_cases(SPEC, "standard", "ascend950")
    assert (SUITE_VERSION, CaseList.of(core).digest()[:16]) == ("1.3", "19b7abade5387ccf")


@pytest.mark.slow
def test_ids_are_unique_paths_and_each_tier_holds_the_one_below(standard):
    full = build_cases(SPEC, "full", "ascend950", extensions=st.EXTENSIONS)
    assert len({case.id for case in full}) == len(full)
    assert all(re.fullmatch(r"[\w.-]+(/[\w.-]+)+", case.id) for case in full)
    assert [case for case in full if case.tier != "full"] == standard
    smoke = build_cases(SPEC, "smoke", "ascend950", extensions=st.EXTENSIONS)
    assert [case for case in full if case.tier == "smoke"] == smoke


@pytest.mark.slow
def test_every_case_keeps_the_protocols_promises(standard):
    for case in standard:
        assert parse_steps(case.steps) == case.steps, case.id
        runs = list(predictions(case.steps, SPEC, {}, dry=True))
        assert requirements_of(runs).outside is None, case.id
        assert all(run.trace.work.get("limit.blocks", 0) <= 2**17 for run in runs), case.id
        assert requirements_of(runs).gm_end <= DEFAULT_GM_BYTES, case.id
        assert not requirements_of(predictions(case.twin, SPEC, {}, dry=True)).diagnostic, case.id


@pytest.mark.slow
def test_every_case_can_be_sent_and_judged_under_a_wider_alignment(tmp_path):
    rules = "format: 1\nrules: [{id: loop.ub-stride.aligned, multiple_of: 64}]"
    (tmp_path / "chip.yaml").write_text(rules, encoding="utf-8")
    spec = load_spec(tmp_path)
    for case in build_cases(spec, "standard", "ascend950", extensions=["l1"]):
        assert parse_steps(case.steps) == case.steps, case.id
        assert requirements_of(predictions(case.steps, spec, {}, dry=True)).outside is None, case.id


@pytest.mark.slow
@pytest.mark.measured
def test_the_full_tier_passes_on_simple_and_every_rule_has_a_case_or_a_reason():
    reports = [certify(Simple(), tier="full"), certify(Simple(product="atlas-a2"))]
    reports.append(certify(WithoutL1(), only="probe"))
    assert [report.verdict for report in reports] == ["conformant"] * 3
    covered = {rule for report in reports for case in report.cases for rule in case.rules}
    covered.add("call.answered")  # every case rests on it
    assert {key for key, rule in SPEC.rules.items() if not rule.untested} - covered == set()


@pytest.mark.slow
def test_the_standard_tier_of_the_core_is_under_50_mb_on_the_wire():
    device, standard = Simple(), build_cases(SPEC, "standard", "ascend950")
    messages = [(case.steps, device.run(msgspec.to_builtins(case.steps))) for case in standard]
    assert len(msgspec.json.encode(messages)) + 300 * len(standard) < 50e6


def test_simple_and_the_spec_list_the_same_readings():
    assert {key: tuple(names) for key, names in READINGS.items()} == {
        key: tuple(point.readings) for key, point in SPEC.points.items()
    }


@pytest.mark.short_smoke
@pytest.mark.parametrize(
    ("point", "reading"),
    [(key, name) for key in SPEC.points for name in list(SPEC.points[key].readings)[1:]],
)
def test_another_reading_is_recognised_and_passes(point, reading):
    product = (*SPEC.points[point].products, "ascend950")[0]
    device = (WithoutL1 if point == "open.l1-path" else Simple)({point: reading}, product)
    report = certify(device, tier="smoke")
    assert report.verdict == "conformant"
    assert {r.point: r.readings for r in report.readings}[point] == [reading]
    default = next(iter(SPEC.points[point].readings))
    assert certify(device, only="probe", readings={point: default}).verdict == "nonconformant"


@pytest.mark.slow
@pytest.mark.parametrize("choice", [1, -1])
def test_a_device_with_every_other_reading_passes_the_standard_tier(choice):
    readings = {key: list(point.readings)[choice] for key, point in SPEC.points.items()}
    assert certify(Simple(readings)).verdict == "conformant"


@pytest.mark.slow
@pytest.mark.parametrize("style", [StopsAtError, BareErrors, Aborts])
def test_every_way_of_refusing_passes(style):
    report = certify(
        style({"open.second-set": "refused"}), only=["loop", "copy", "ctrl", "state", "probe"]
    )
    assert report.verdict == "conformant"
    assert any(case.unobserved for case in report.cases) == (style is not BareErrors)


@pytest.mark.slow
@pytest.mark.short_smoke
def test_a_device_that_dies_is_sent_nothing_after_an_invalid_call():
    sent = []

    class Recording(Aborts):
        def run(self, steps):
            sent.append(steps)
            return super().run(steps)

    only = ["ctrl/refusals", "loop/*/mixed/invalid"]  # each holds several invalid calls
    assert certify(Recording(), only=only).verdict == "conformant"
    refused = [["error" in reply for reply in Simple().run(steps)] for steps in sent]
    assert any(each[-1] for each in refused)
    assert not any(any(each[:-1]) for each in refused)


@pytest.mark.slow
@pytest.mark.short_smoke
def test_dying_on_the_valid_twin_too_is_no_refusal():
    report = certify(AbortsOnLargestSize(), only="loop/out-to-ub/limits/loop1Size/*/above-max")
    assert [case.status for case in report.cases] == ["crash"]


@pytest.mark.parametrize("product", list(SPEC.products)[1:])
def test_each_other_product_must_refuse_the_calls(product):
    assert certify(Simple(product=product)).verdict == "conformant"
    assert certify(Declaring(product=product)).verdict == "nonconformant"


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("declared", "never_sent"),
    [
        ({"ops": ["Cast"]}, lambda step: step["op"] != "Cast"),
        ({"dtypes": ["int8_t", "float"]}, lambda step: "half" in step.values()),
        ({"paths": [INBOUND]}, lambda step: OUTBOUND in step.values()),
        ({"modes": ["Normal"]}, lambda step: "Compact" in step.values()),
        (
            {"casts": [["float", "half", ["RINT"]]]},
            lambda step: step["op"] == "Cast" and step["dstType"] != "half",
        ),
        ({"gmBytes": 2**20}, lambda step: step.get("addr", 0) >= 2**20),
        ({"checks": False}, lambda step: "error" in Simple().run([step])[0]),
    ],
)
def test_declaring_less_is_incomplete_and_is_respected(declared, never_sent):
    device = Declaring(**declared)
    report = certify(device, tier="smoke")
    assert report.verdict == "incomplete"
    whole = Scope(tier="smoke", extensions=st.EXTENSIONS)
    assert len(report.cases) == len(plan_run(SPEC, whole, "ascend950").cases)
    assert device.sent
    assert not any(never_sent(step) for steps in device.sent for step in steps)


@pytest.mark.slow
def test_silicon_can_meet_its_profile():
    silicon = Declaring(checks=False, powerOn=False, gmBytes=2**30)
    assert certify(silicon, profile="silicon").verdict == "conformant"
    assert certify(silicon, level="functional", tier="smoke").verdict == "incomplete"


@pytest.mark.slow
def test_the_loop_profile_needs_no_ctrl_call():
    ops = [op for op in st.STEP_TYPES if re.search("Loop|^DataCopy|Pad|Init|^[a-z]", op)]
    assert certify(Declaring(ops=ops), profile="loop").verdict == "conformant"


def test_a_skip_is_never_a_pass():
    assert {case.status for case in certify(Skips(), tier="smoke").cases} == {"not-run"}


@pytest.mark.slow
@pytest.mark.parametrize("extensions", [(), ("l1",), st.EXTENSIONS])
def test_planning_skips_no_dry_run_that_would_change_the_plan(extensions):
    plan = plan_run(SPEC, Scope(extensions=extensions), "ascend950")
    cases = build_cases(SPEC, "standard", "ascend950", None, extensions)
    kept = [case for case in cases if plan.needs(case).ruled_out_by.isdisjoint(extensions)]
    assert list(plan.cases) == kept
    assert plan.points == {point for case in kept for point in plan.needs(case).points}
