"""Closed streams, full disks and signals cost neither the report nor the right exit code."""

import os
import pty
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest
from farm import TARGET, arrange, run, start, wait_for_device
from offline_kit import FAULT

from ascert.conformance import load_report

CERTIFY = ("certify", "--tier", "smoke", *TARGET, "--out", "o")
FUZZ = ("fuzz", "--seed", 1, "--time", 200, *TARGET, "--out", "o")
pytestmark = [pytest.mark.usefixtures("cli"), pytest.mark.short_smoke, pytest.mark.unmeasured]


def in_shell(script):
    command = ["bash", "-c", script, "-", "ascert", *CERTIFY]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("redirection", ["2>&-", ">&-", "<&- >&- 2>&-", "&>/dev/full"])
def test_closed_streams_change_nothing(redirection):
    arrange()
    assert in_shell(f'"$@" {redirection}')[0] == 0
    assert load_report("o/journal.jsonl").verdict == load_report("o").verdict == "conformant"
    arrange(down=True)
    assert in_shell(f'"$@" {redirection}')[0] == 2


@pytest.mark.slow
def test_a_log_pipe_that_closes_midway_changes_nothing():
    arrange(at=40)
    with start(*CERTIFY) as process:
        wait_for_device()
        process.stdout.close()
        Path("go").touch()
    assert process.returncode == 0 and load_report("o").verdict == "conformant"


@pytest.mark.slow
def test_a_closed_terminal_leaves_a_report():
    arrange(at=40)
    master, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with start(*CERTIFY, env=os.environ | {"TERM": "xterm"}, **streams) as process:
        os.close(terminal)
        while not Path("waiting").exists() and process.poll() is None:
            if select.select([master], [], [], 0.05)[0]:
                os.read(master, 1 << 16)
        os.close(master)
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 3 and Path("o/report.html").exists()


@pytest.mark.mostly_slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_hail_of_signals_leaves_the_report(number):
    arrange(at=100)
    with start(*CERTIFY) as process:
        wait_for_device()
        while process.poll() is None:
            process.send_signal(number)
            time.sleep(0.002)
        text = process.stdout.read().decode()
    assert process.returncode == 3 and "incomplete" in text and Path("o/junit.xml").exists()


@pytest.mark.slow
def test_a_signal_during_the_write_up_changes_nothing():
    arrange()
    with start(*CERTIFY) as process:
        while process.poll() is None:
            if Path("o/replies.jsonl").exists():
                process.terminate()
            time.sleep(0.002)
    assert process.returncode == 0 and Path("o/junit.xml").exists()


@pytest.mark.slow
@pytest.mark.parametrize("blocks", [20, 500])
def test_a_full_disk_still_prints_the_verdict(blocks):
    arrange(fault=FAULT)
    code, text = in_shell(f'ulimit -f {blocks}; "$@"')
    assert code in (1, 2) and "nonconformant" in text and "journal cannot be written" in text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plan", "options", "code"),
    [
        ({"signal": "SIGINT"}, (), 0),
        ({"signal": "SIGTERM"}, (), 3),
        ({"signal": "SIGHUP"}, (), 3),
        ({"signal": "SIGKILL", "to_parent": True}, ("--jobs", 2), 3),
    ],
    ids=str,
)
def test_only_ctrl_c_ends_a_search_without_leaving_it_incomplete(plan, options, code):
    arrange(at=150, **plan)
    assert run(*FUZZ, *options)[0] == code
    assert ('errors="0"' in Path("o/junit.xml").read_text().splitlines()[1]) == (code == 0)


@pytest.mark.slow
def test_time_spent_suspended_is_not_taken_from_a_search():
    arrange(at=45)
    with start(
        "fuzz", "--seed", 1, "--time", 15, "--programs", 20, *TARGET, "--out", "o"
    ) as process:
        wait_for_device()
        process.send_signal(signal.SIGSTOP)
        Path("go").touch()
        time.sleep(16)
        process.send_signal(signal.SIGCONT)
        process.communicate()
    assert process.returncode == 0 and load_report("o").effort.programs >= 20
