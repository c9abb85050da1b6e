import json
import os
import subprocess
import sys

import pytest
from fake_devices import Aborts, Declaring, StopsAtError, target
from fuzzing import SPEC, search

from ascert.conformance import load_report
from ascert.conformance.certification import connect, replay
from ascert.conformance.journal.entries import Origin
from ascert.conformance.judging.admission import why_not
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Scope
from ascert.conformance.running.runner import Request
from ascert.conformance.verdicts.record import conclude
from ascert.devices.faults import FAULTS, make
from ascert.devices.simple import Simple
from ascert.fuzz.aims import aims
from ascert.fuzz.generate import numbered_program
from ascert.fuzz.selftest import selftest
from ascert.fuzz.strategies import capabilities_for
from ascert.model.prediction import predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.paths import OUTBOUND
from ascert.spec.program import parse_steps


def campaign(device, programs=1100, seed=1):
    return conclude(search(device, programs, seed=seed, hypothesis_examples=5))


@pytest.mark.slow
@pytest.mark.parametrize(
    "declared",
    [
        {},
        {"checks": False, "powerOn": False, "gmBytes": 2**20},
        {"gmBytes": 2**18},
        {"ops": ["Cast"]},
        {"ops": ["write", "read", "SetLoopModePara", "DataCopyPad"], "modes": ["Compact"]},
        {"dtypes": ["half", "int8_t"], "paths": [OUTBOUND]},
        {"ops": [op for op in st.STEP_TYPES if "Ctrl" not in op]},
    ],
    ids=str,
)
def test_programs_stay_within_the_suite_and_what_the_device_declares(declared):
    caps = capabilities_for(Declaring(**declared).hello(), SPEC)
    for number in range(max(len(aims(caps)), 500)):
        steps = numbered_program(caps, 7, number)
        assert parse_steps(steps) == steps
        runs = list(predictions(steps, SPEC, {}, dry=True))
        assert runs[0].trace.work.get("limit.blocks", 0) <= 2**17
        assert why_not(steps, requirements_of(runs), caps.hello) is None, number


@pytest.mark.slow
@pytest.mark.parametrize("style", [Simple, StopsAtError, Aborts])
@pytest.mark.parametrize("choice", [0, 1, -1])
def test_a_legal_device_gives_no_finding(style, choice):
    report = campaign(
        style({key: list(point.readings)[choice] for key, point in SPEC.points.items()})
    ).report
    assert report.causes == []
    assert report.effort.programs >= 500


@pytest.mark.slow
@pytest.mark.unmeasured
def test_the_same_seed_gives_the_same_programs():
    first, again, other = Declaring(), Declaring(), Declaring()
    for device, seed in ((first, 1), (again, 1), (other, 2)):
        campaign(device, 50, seed)
    assert first.sent == again.sent != other.sent


@pytest.mark.slow
def test_programs_do_not_depend_on_how_python_hashes_strings():
    script = """
from ascert.fuzz.generate import numbered_program
from ascert.fuzz.strategies import capabilities_for
caps = capabilities_for(None, None)
print([numbered_program(caps, 1, number) for number in range(300)])
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "123"
    }
    assert len(outputs) == 1


@pytest.mark.slow
@pytest.mark.unmeasured
def test_it_goes_on_after_a_finding_and_shrinks_each():
    class TwoBugs(FAULTS["first-iteration-only"].device, FAULTS["floor-is-trunc"].device):
        pass

    record = campaign(TwoBugs())
    files = {
        cause.rule: json.loads(record.files[cause.file])["steps"] for cause in record.report.causes
    }
    assert len(files["loop.addressing"]) <= 10
    (cast,) = files["cast.round.floor"]
    assert len(cast["src"]) <= 16


@pytest.mark.slow
@pytest.mark.unmeasured
def test_state_that_leaks_between_runs_is_found_with_the_run_before_it(cli, tmp_path):
    fault = ["--target", "fault:bit-59-survives-power-on"]
    assert cli("fuzz", "--seed", 1, "--fail-fast", "--out", tmp_path, *fault)[0] == 1
    (cause,) = load_report(tmp_path).causes
    assert not cause.unstable
    assert cli("replay", cause.file, *fault)[0] == 1


@pytest.mark.unmeasured
def test_a_failure_that_does_not_recur_is_marked():
    class Once(Simple):
        runs = 0

        def run(self, steps):
            self.runs += 1
            return [{"error": {}}] if self.runs == 1 else super().run(steps)

    assert [cause.unstable for cause in campaign(Once(), 10).report.causes] == [True]


@pytest.mark.mostly_slow
@pytest.mark.unmeasured
@pytest.mark.parametrize("name", ["Raises", "Hangs"])
def test_crashes_and_hangs_shrink(cli, tmp_path, name):
    options = [
        "--target",
        target(name),
        "--timeout",
        1,
        "--seed",
        1,
        "--fail-fast",
        "--out",
        tmp_path,
    ]
    assert cli("fuzz", *options)[0] == 1
    (cause,) = load_report(tmp_path).causes
    assert len(json.loads((tmp_path / cause.file).read_text())["steps"]) <= 5


@pytest.mark.slow
@pytest.mark.unmeasured
def test_a_finding_is_tried_first_next_time(cli):
    fault = ["--target", "fault:ub-stride-checked-in-32-bits"]
    assert cli("fuzz", "--seed", 1, "--fail-fast", *fault)[0] == 1
    code, text = cli("fuzz", "--seed", 2, "--fail-fast", *fault)
    assert (code, " 1 programs" in text) == (1, True)


@pytest.mark.unmeasured
def test_nothing_judged_is_exit_2(cli):
    assert cli("fuzz", "--programs", 20, "--target", target("Skips"))[0] == 2


@pytest.mark.slow
@pytest.mark.parametrize("part", range(4))
def test_the_standard_tier_catches_every_seeded_fault(part):
    catches = selftest(SPEC, list(FAULTS)[part::4], "standard", 0, 0)
    assert [catch.fault for catch in catches if not catch.case] == []


@pytest.mark.slow
def test_every_witness_fails_on_its_fault_and_passes_on_simple():
    for name, fault in FAULTS.items():
        case = Case("witness", "", parse_steps(fault.witness), before=parse_steps(fault.before))
        faulty = make(name)
        verdicts = []
        right = Simple(product=faulty.hello()["product"])
        right.hello = faulty.hello  # some faults need a call that no device with `l1` is sent
        for device in (faulty, right):
            with connect(device, SPEC) as executor:
                request = Request("replay", SPEC, Scope(), Origin())
                verdicts.append(replay(executor, request, [(case, None)]).report.verdict)
        assert verdicts == ["nonconformant", "conformant"], name


@pytest.mark.slow
@pytest.mark.unmeasured
def test_selftest_prints_the_case_and_the_time(cli):
    code, text = cli("selftest", "--only", "first-iteration-only", "--time", 60)
    assert code == 0
    assert "loop.addressing" in text
    assert "finds 1 of 1" in text
