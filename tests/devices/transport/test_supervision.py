"""Farm accidents: a job that is suspended, killed, or signalled process by process."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from processes import eventually, is_running

from ascert.conformance.offline import driver as offline_driver
from ascert.devices.transport import guard

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
    pytest.mark.short_smoke,
    pytest.mark.unmeasured,
]

# Its arguments say when it pauses (hello or run) and how. It then writes its pids to a file.
DEVICE = """
import json, os, subprocess, sys, time
when, how = sys.argv[1:]
def pause():
    pids = [os.getpid()]
    if how == "hang":
        for options in ({}, {"process_group": 0}, {"start_new_session": True}):
            pids.append(subprocess.Popen(["sleep", "100"], **options).pid)
    if how == "half-reply":
        print('{"msg":"res', end="", flush=True)
    with open("pids.new", "w") as file:
        print(*pids, file=file)
    os.rename("pids.new", "pids")
    while not os.path.exists("go"):
        if how == "print":
            print("working", flush=True)
        time.sleep(0.005)
for line in sys.stdin:
    request = json.loads(line)
    if request["msg"] == when:
        pause()
    if request["msg"] == "hello":
        ops = ["SetCtrlSpr", "GetCtrlSpr"]
        reply = dict(request, name="d", version="1", product="ascend950", ops=ops, checks=True)
    else:
        reply = {"msg": "skip", "id": request["id"], "reason": "x" * 300_000}
    print(json.dumps(reply), flush=True)
"""
LINK = """
import sys
from ascert.devices.transport import process
process.LEAST_STARTUP_SECONDS = 0
link = process.ProcessLink(sys.argv[2:], float(sys.argv[1]))
print(type(link.exchange("a", [])).__name__.lower(), link._slowest)
link.close()
"""
FORKING = """
import os, sys, time
from ascert.devices.transport.process import ProcessLink
link = ProcessLink(sys.argv[2:])
if os.fork() == 0:
    time.sleep(100)
link.exchange("a", [])
"""


@pytest.fixture
def start(tmp_path):
    """Starts a supervisor, and returns it and the device's pids once the device has paused."""
    started = []
    (tmp_path / "device.py").write_text(DEVICE)
    driver = Path(offline_driver.__file__).read_text()
    (tmp_path / "drive.py").write_text(
        driver.replace("STARTUP_SECONDS = 10", "STARTUP_SECONDS = 0")
    )
    (tmp_path / "cases.jsonl").write_text(
        '{"msg":"hello","protocol":1}\n{"msg":"run","id":"a","steps":[]}\n'
    )

    def start(supervisor, when, how, timeout=100, wrapper=()):
        device = [*wrapper, sys.executable, "-S", "device.py", when, how]
        target = "exec:" + " ".join(device)
        certify = ["-m", "ascert.cli", "certify", "--tier", "smoke", "--target", target]
        arguments = {
            "link": ["-c", LINK, str(timeout), *device],
            "forking": ["-c", FORKING, str(timeout), *device],
            "driver": ["-I", "-S", "drive.py", "--timeout", str(timeout), *device],
            "certify": certify,
            "jobs": [*certify, "--jobs", "2"],
            "pytest": ["-m", "pytest", "--ascert-target", target, "--ascert-tier", "smoke"],
        }[supervisor]
        with (tmp_path / "output").open("w") as output:
            process = subprocess.Popen(
                [sys.executable, *arguments], cwd=tmp_path, stdout=output, start_new_session=True
            )
        started.append(process)
        assert eventually((tmp_path / "pids").exists)
        return process, [int(pid) for pid in (tmp_path / "pids").read_text().split()]

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def outcome(tmp_path):
    """`skip` if the device's reply came through, and `crash` or `died` if not."""
    last = ["", *(tmp_path / "output").read_text().splitlines()][-1]
    return json.loads(last)["msg"] if last.startswith("{") else last.partition(" ")[0]


@pytest.mark.slow
@pytest.mark.parametrize("supervisor", ["link", "driver"])
@pytest.mark.parametrize(("when", "device_too"), [("hello", True), ("run", True), ("run", False)])
def test_time_spent_suspended_is_not_a_timeout(start, tmp_path, supervisor, when, device_too):
    process, pids = start(supervisor, when, "wait", timeout=1.5)
    stopped = [process.pid, *pids] if device_too else [process.pid]
    for pid in stopped:
        os.kill(pid, signal.SIGSTOP)
    (tmp_path / "go").touch()
    time.sleep(2)
    for pid in stopped:
        os.kill(pid, signal.SIGCONT)
    assert (process.wait(), outcome(tmp_path)) == (0, "skip")
    if supervisor == "link":
        slowest = float((tmp_path / "output").read_text().split()[1])
        assert slowest < 2


@pytest.mark.mostly_slow
@pytest.mark.parametrize("supervisor", ["link", "driver"])
@pytest.mark.parametrize("how", ["wait", "print"])
def test_a_hang_still_times_out(start, tmp_path, supervisor, how):
    process, _ = start(supervisor, "run", how, timeout=1)
    assert process.wait(30) == 0
    assert outcome(tmp_path) in ("crash", "died")


def test_a_timeout_ends_what_hangs_in_another_process_group(start):
    process, (*in_session, daemon) = start("link", "run", "hang", timeout=1)
    process.wait()
    os.kill(daemon, signal.SIGKILL)
    assert eventually(lambda: not any(map(is_running, in_session)))


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("supervisor", "when", "kill"),
    [
        ("certify", "hello", os.kill),
        ("certify", "run", os.killpg),
        ("jobs", "hello", os.killpg),
        ("jobs", "hello", os.kill),
        ("jobs", "run", os.kill),
        ("pytest", "run", os.killpg),
        ("forking", "run", os.kill),
        ("driver", "hello", os.kill),
        ("driver", "run", os.killpg),
    ],
)
def test_no_device_outlives_kill_9(start, supervisor, when, kill):
    process, pids = start(supervisor, when, "hang")
    assert all(map(is_running, pids))
    kill(process.pid, signal.SIGKILL)
    assert eventually(lambda: not any(map(is_running, pids)))


@pytest.mark.mostly_slow
@pytest.mark.parametrize("supervisor", ["link", "driver"])
@pytest.mark.parametrize(
    ("how", "number", "wrapper"),
    [
        ("wait", signal.SIGTERM, ()),
        ("wait", signal.SIGKILL, ("sh", "-c", '"$@"; exit $?', "wrapper")),
        ("half-reply", signal.SIGTERM, ()),
    ],
)
def test_a_device_that_is_signalled_first_has_not_crashed(
    start, tmp_path, supervisor, how, number, wrapper
):
    process, (device,) = start(supervisor, "run", how, wrapper=wrapper)
    os.kill(device, number)
    time.sleep(0.2)
    process.send_signal(number)
    assert process.wait() != 0
    assert outcome(tmp_path) in ("", "hello")


@pytest.mark.parametrize("supervisor", ["link", "driver"])
def test_a_device_that_alone_is_killed_has_crashed(start, tmp_path, supervisor):
    process, (device,) = start(supervisor, "run", "wait")
    os.kill(device, signal.SIGKILL)
    assert process.wait() == 0
    assert outcome(tmp_path) in ("crash", "died")


def test_the_exported_driver_carries_the_same_guard():
    assert offline_driver.GUARD_SCRIPT == guard.SCRIPT
