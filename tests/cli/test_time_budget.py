"""`certify --time`: what is not reached is not a pass, and a later start carries on."""

import json
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from fake_devices import Declaring
from farm import TARGET, answered, arrange
from offline_kit import FAULT, findings, sim_target

from ascert.conformance import certification, certify, load_report
from ascert.conformance.running import clock, worker
from ascert.devices.simple import Simple
from ascert.spec.language import UserError

pytestmark = [pytest.mark.short_smoke, pytest.mark.unmeasured]
SCOPE = ("--tier", "smoke", "--only", "loop")
CERTIFY = ("certify", *SCOPE, *TARGET)


@pytest.fixture
def count_programs(monkeypatch):
    """Gives a clock on which each program that the device answers takes one second."""

    def install(count):
        @contextmanager
        def working_time():
            start = count()
            yield lambda: count() - start

        monkeypatch.setattr(certification, "working_time", working_time)

    return install


@pytest.fixture
def farm_clock(cli, count_programs):
    arrange()
    log = Path("answered")
    count_programs(lambda: len(log.read_text().split()) if log.exists() else 0)


def judged(report):
    return [case.id for case in report.cases if case.status != "not-run"]


@pytest.mark.slow
def test_starts_with_a_budget_add_up_to_the_whole_run(cli, farm_clock):
    assert cli(*CERTIFY, "--out", "whole")[0] == 0
    whole, programs = load_report("whole"), answered()
    budget = programs.total() // 3 + 1
    command = (*CERTIFY, "--time", budget, "--out", "o", "--resume")
    code, text = cli(*command)
    assert code == 3 and f"its {budget} s were spent" in text and "--resume" in text
    assert cli("audit", "o")[0] == 0
    assert [cli(*command)[0], cli(*command)[0]] == [3, 0]
    assert answered() == programs
    assert findings(load_report("o")) == findings(whole)
    assert load_report("o").digests == whole.digests


def test_a_budget_that_ends_with_the_last_case_is_enough(cli, farm_clock):
    cli(*CERTIFY)
    assert cli(*CERTIFY, "--time", answered().total(), "--out", "o")[0] == 0
    assert load_report("o").ended_early is None


def test_the_cases_that_run_are_the_first_of_the_plan(count_programs):
    device = Declaring()
    count_programs(lambda: len(device.sent))
    report = certify(device, tier="smoke", time=80)
    assert (report.verdict, len(device.sent)) == ("incomplete", 80)
    statuses = [case.status for case in report.cases if not case.id.startswith("probe/")]
    assert statuses[0] == "pass" and statuses == sorted(statuses, reverse=True)


@pytest.mark.slow
def test_several_jobs_stop_and_carry_on(cli):
    arrange()
    command = (*CERTIFY, "--jobs", 2, "--out", "o", "--resume")
    assert cli(*command, "--time", 1e-6)[0] == 3
    assert len(judged(load_report("o"))) <= 1
    assert cli(*command, "--time", 3600)[0] == 0
    assert cli("audit", "o")[0] == 0


@pytest.mark.slow
def test_what_was_skipped_does_not_use_up_later_starts(cli):
    arrange(skip_after=0)
    command = (*CERTIFY, "--out", "o", "--resume", "--time", 1e-6)
    for _ in range(3):
        assert cli(*command)[0] == 3
    lines = map(json.loads, Path("o/journal.jsonl").read_text().splitlines())
    sent = [line["result"]["id"] for line in lines if line["entry"] == "judged"]
    assert len(set(sent)) == 3 < len(sent)


@pytest.mark.slow
def test_a_failure_with_no_time_left_is_shrunk_by_the_next_start(cli, farm_clock, monkeypatch):
    arrange(fault=FAULT)
    monkeypatch.setattr(certification, "_SHRINK_OVERTIME", 0)
    assert cli(*CERTIFY, "--out", "whole")[0] == 1
    lines = Path("whole/journal.jsonl").read_text().splitlines()
    results = [line for line in lines if line.startswith('{"entry":"judged"')]
    budget = 1 + next(n for n, line in enumerate(results) if '"status":"fail"' in line)
    answered()
    assert cli(*CERTIFY, "--time", budget, "--out", "o")[0] == 1
    assert answered().total() == budget
    assert Path("o", load_report("o").causes[0].file).is_file()
    assert cli(*CERTIFY, "--time", 3600, "--out", "o", "--resume")[0] == 1
    assert '{"entry":"shrunk"' in Path("o/journal.jsonl").read_text()


@pytest.mark.slow
def test_a_hang_is_not_sent_again_when_there_is_no_time_for_it(cli):
    target = sim_target(hang_on="GetCtrlSpr", log="log")
    command = ("certify", "--only", "ctrl/power-on", "--target", target, "--timeout", 0.5)
    assert cli(*command, "--time", 0.4, "--out", "o")[0] == 1
    assert Path("log").read_text().count("hang") == 1


def test_a_long_gap_between_readings_is_not_working_time(monkeypatch):
    now = time.monotonic
    with clock.working_time() as elapsed:
        monkeypatch.setattr(time, "monotonic", lambda: now() + 3600)
        assert elapsed() < 60


def test_only_its_own_table_gives_certify_a_time(cli):
    Path("ascert.toml").write_text("time = 0.000001")
    assert cli("certify", *SCOPE)[0] == 0
    Path("ascert.toml").write_text("time = 3600\ncertify.time = 0.000001")
    assert cli("certify", *SCOPE)[0] == 3
    assert cli("certify", *SCOPE, "--time", 3600)[0] == 0


@pytest.mark.parametrize("value", [0, -1, float("nan"), float("inf"), "soon"])
def test_a_bad_time_is_refused(cli, value):
    assert cli("certify", "--time", value)[0] == 2
    with pytest.raises(UserError, match="time"):
        certify(Simple(), time=value)


@pytest.mark.measured
def test_the_bins_are_built_before_the_clock_starts(monkeypatch, count_programs):
    built, meter = [], worker.Meter
    monkeypatch.setattr(worker, "Meter", lambda *given: built.append(1) or meter(*given))
    count_programs(lambda: 100 * len(built))
    assert certify(Simple(), tier="smoke", only="ctrl/init", time=1).verdict == "conformant"
    assert built
