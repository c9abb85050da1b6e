"""A run that is killed loses nothing, and is carried on only when that is asked for."""

import signal
from pathlib import Path

import pytest
from farm import TARGET, answered, arrange, run, start, wait_for_device
from offline_kit import FAULT, findings

from ascert.conformance import load_report

CERTIFY = ("certify", "--tier", "smoke", *TARGET)
FUZZ = ("fuzz", "--programs", 100, *TARGET)
SWEEP = ("sweep", "--only", "cast/half-to-int8/rint", *TARGET)
OUT = ("--out", "o")
pytestmark = [pytest.mark.usefixtures("cli"), pytest.mark.short_smoke, pytest.mark.unmeasured]


def killed(*command, at=40, **plan):
    arrange(at=at, signal="SIGKILL", **plan)
    assert run(*command)[0] == -signal.SIGKILL
    arrange(**plan)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "at"),
    [
        (CERTIFY, 5),
        (CERTIFY, 90),
        (SWEEP, 7),
        pytest.param((*FUZZ, "--seed", 3), 50, marks=pytest.mark.measured),
    ],
)
def test_each_program_is_answered_once(cli, command, at):
    arrange()
    assert run(*command, "--out", "whole")[0] == 0
    whole, programs = load_report("whole"), answered()
    killed(*command, *OUT, at=at)
    code, text = cli("report", "o")
    assert code == 0 and "incomplete" in text and "was killed" in text
    code, text = run(*command, *OUT, "--resume")
    resumed = load_report("o")
    assert code == 0 and "Resumed" in text and len(resumed.resumed) == 1
    assert answered() == programs
    assert findings(resumed) == findings(whole)
    assert (resumed.effort, resumed.digests) == (whole.effort, whole.digests)


@pytest.mark.slow
@pytest.mark.measured
def test_a_campaign_keeps_its_seed_and_resends_at_most_a_batch(cli):
    killed(*FUZZ, *OUT, at=140)
    seed = load_report("o").effort.seed
    assert cli(*FUZZ, *OUT, "--resume", "--seed", seed + 1)[0] == 2
    assert run(*FUZZ, *OUT, "--resume")[0] == 0
    resumed, programs = load_report("o"), answered()
    assert run(*FUZZ, "--out", "whole", "--seed", seed)[0] == 0
    assert resumed.effort == load_report("whole").effort
    assert (programs - answered()).total() < 16


@pytest.mark.slow
def test_slow_devices_in_several_jobs_lose_no_answer(cli):
    command = (*CERTIFY, "--only", "ctrl", "--jobs", 2, *OUT)
    killed(*command, at=12, seconds=0.11)
    arrange()
    assert cli(*command, "--resume")[0] == 0
    programs = answered()
    assert cli(*command)[0] == 0
    assert (programs - answered()).total() <= 2  # each device's last reply may be under way


@pytest.mark.slow
def test_failures_from_before_the_kill_still_count(cli):
    killed(*CERTIFY, *OUT, at=120, fault=FAULT)
    stored = load_report("o")
    assert stored.verdict == "nonconformant" and not stored.causes[0].file
    assert cli("audit", "o")[0] == 0
    arrange()
    assert cli(*CERTIFY, *OUT, "--resume")[0] == 1
    assert cli("audit", "o")[0] == 0


@pytest.mark.slow
def test_a_finding_that_was_being_shrunk_is_kept(cli):
    arrange(fault=FAULT)
    command = (*FUZZ, "--seed", 1, "--fail-fast")
    run(*command, "--out", "whole")
    killed(*command, *OUT, at=answered().total() - 3, fault=FAULT)
    assert load_report("o").verdict == "nonconformant"
    assert cli(*command, *OUT, "--resume")[0] == 1
    assert load_report("o").causes[0].rule == load_report("whole").causes[0].rule


@pytest.mark.slow
def test_it_survives_several_kills_and_a_line_cut_short(cli):
    killed(*CERTIFY, *OUT)
    with Path("o/journal.jsonl").open("ab") as journal:
        journal.write(b'{"entry":"judged","resu')
    killed(*CERTIFY, *OUT, "--resume")
    assert cli(*CERTIFY, *OUT, "--resume")[0] == 0
    first, second = load_report("o").resumed
    assert 30 < first.kept < 40 and 70 < second.kept < 80
    assert cli("audit", "o")[0] == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plan", "options", "said"),
    [
        ({"hello": {"build": "tonight"}}, (), "`build`"),
        ({}, ("--level", "functional"), "--level"),
        ({}, ("--only", "loop"), "--only"),
        ({}, ("--edition", "original"), "--edition"),
        ({}, ("--reading", "second-set=replaces"), "--reading"),
        ({}, ("--spec", "chip"), "rules have changed"),
        ({"down": True}, (), "licence server down"),
    ],
)
def test_another_run_is_refused_and_the_first_is_kept(cli, plan, options, said):
    Path("chip").mkdir()
    Path("chip/a.yaml").write_text("format: 1\nrules: [{id: call.answered, en: Answer.}]")
    killed(*CERTIFY, *OUT)
    journal = Path("o/journal.jsonl").read_bytes()
    arrange(**plan)
    code, text = cli(*CERTIFY, *OUT, "--resume", *options)
    assert code == 2 and said in text
    assert Path("o/journal.jsonl").read_bytes() == journal
    arrange()
    assert cli(*CERTIFY, *OUT, "--resume")[0] == 0


def test_what_cannot_be_resumed_says_why(cli):
    arrange()
    assert "needs the `--out`" in cli(*CERTIFY, "--resume")[1]
    code, text = cli(*CERTIFY, *OUT, "--resume")
    assert code == 0 and "a new one starts" in text and not load_report("o").resumed
    assert "another command" in cli(*SWEEP, *OUT, "--resume")[1]
    with Path("o/journal.jsonl").open("ab") as journal:
        journal.write(b"nonsense\n")
    code, text = cli(*CERTIFY, *OUT, "--resume")
    assert code == 2 and "damaged at line" in text


@pytest.mark.slow
@pytest.mark.parametrize("command", [CERTIFY, SWEEP])
def test_what_the_device_skipped_is_tried_again(cli, command):
    arrange(skip_after=6)
    assert cli(*command, *OUT)[0] == 3
    assert load_report("o").skips[0].reason.values == {"reason": "licence lost"}
    arrange()
    assert cli(*command, *OUT, "--resume")[0] == 0


def test_a_journal_that_was_cut_in_its_plan_is_not_offered_for_resuming(cli):
    command = ("certify", "--tier", "smoke", "--only", "ctrl/init", *OUT)
    assert cli(*command)[0] == 0
    Path("o/report.json").unlink()
    started, plan, *_ = Path("o/journal.jsonl").read_bytes().splitlines(keepends=True)
    Path("o/journal.jsonl").write_bytes(started + plan[:20])
    code, text = cli(*command, "--resume")
    assert code == 0 and "no run to resume" in text and "unfinished run was moved" not in text


@pytest.mark.slow
def test_without_the_option_a_sweep_starts_afresh(cli):
    command = ("sweep", "--only", "cast/half-to-float", "--only", "cast/int16-to-float", *TARGET)
    killed(*command, at=6)
    assert load_report(next(Path("ascert-out").iterdir())).cases[0].status == "pass"
    arrange(fault="widening-saturates")
    code, text = cli(*command)
    assert code == 1 and "Resumed" not in text and "unfinished run was moved" in text


@pytest.mark.slow
@pytest.mark.parametrize("out", [(), OUT])
def test_one_sweep_keeps_anothers_progress(cli, out):
    killed(*SWEEP, *out, at=9)
    assert cli("sweep", "--only", "cast/int8-to-half", *TARGET, *out)[0] == 0
    code, text = cli(*SWEEP, *out, "--resume")
    assert code == 0 and "Resumed" in text


@pytest.mark.slow
def test_runs_that_share_a_folder_keep_their_own_journals(cli):
    arrange(at=40)
    with start(*CERTIFY, *OUT) as first:
        wait_for_device()
        code, text = cli(*CERTIFY, *OUT, "--resume")
        assert code == 2 and "still writing" in text
        assert cli("certify", "--tier", "smoke", "--only", "mmad", *OUT)[0] == 0
        Path("go").touch()
        first.communicate()
    assert first.returncode == 0 and load_report("o").device.name == "farm"
    for folder in (Path("o"), *Path("o/earlier").iterdir()):
        assert findings(load_report(folder / "journal.jsonl")) == findings(load_report(folder))


@pytest.mark.slow
def test_a_killed_shard_merges_as_incomplete(cli):
    killed(*CERTIFY, "--shard", "1/2", "--out", "1")
    assert cli(*CERTIFY, "--shard", "2/2", "--out", "2")[0] == 0
    assert cli("merge", "1", "2", *OUT)[0] == 3
    assert cli("audit", "o")[0] == 0
    assert "another command" in cli(*CERTIFY, *OUT, "--resume")[1]
    assert cli(*CERTIFY, "--shard", "1/2", "--out", "1", "--resume")[0] == 0
    code, text = cli("merge", "1", "2", *OUT)
    assert code == 0 and "Resumed" in text


@pytest.mark.slow
def test_a_later_release_audits_from_the_folder_alone(cli, monkeypatch):
    arrange(fault=FAULT)
    assert cli(*CERTIFY, *OUT)[0] == 1
    monkeypatch.setattr("ascert.conformance.offline.audit.SUITE_VERSION", "99")
    monkeypatch.setattr("ascert.conformance.offline.audit.plan_run", None)
    code, text = cli("audit", "o")
    assert code == 0 and "on trust" in text
    report = Path("o/report.json")
    report.write_text(report.read_text().replace('"status":"fail"', '"status":"pass"'))
    assert cli("audit", "o")[0] == 1


@pytest.mark.slow
@pytest.mark.measured
def test_passes_that_rested_on_a_skipped_probe_are_judged_again(cli):
    Path("d.py").write_text(
        "import os\nfrom ascert.devices.simple import Simple\n"
        "class D(Simple):\n"
        "    def run(s, steps):\n"
        "        types = {step['dtype'] for step in steps if step['op'] == 'Mul'}\n"
        "        is_probe = len(steps) == 2 and steps[-1].get('src0') == '2c01'\n"
        "        if is_probe and os.path.exists('no-licence'):\n"
        "            return {'msg': 'skip'}\n"
        "        reading = 'saturates' if 'half' in types else 'never'\n"
        "        return Simple({'open.mul-overflow': reading}).run(steps)\n"
    )
    Path("no-licence").touch()
    only = ("--only", "arith/mul", "--only", "probe/arith")
    command = ("certify", *only, "--target", "python:d.py:D", *OUT)
    assert cli(*command)[0] == 3
    Path("no-licence").unlink()
    assert cli(*command, "--resume")[0] == 1
    assert cli("audit", "o")[0] == 0
    cli(*command, "--out", "whole")
    assert load_report("o").coverage == load_report("whole").coverage is not None
