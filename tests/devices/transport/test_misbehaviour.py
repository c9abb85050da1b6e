"""A device that misbehaves costs one case."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from fake_devices import HERE, target
from hypothesis import given
from hypothesis import strategies as hs
from processes import eventually, is_running

from ascert.conformance import certify, load_report
from ascert.devices.transport.link import Crash, StartupFailed, parse_answer
from ascert.spec.protocol import Result, Skip

pytestmark = [pytest.mark.short_smoke, pytest.mark.unmeasured]
AROUND_INIT = ["ctrl/get/opposed/whole", "ctrl/init/opposed", "ctrl/setter/disable"]


def raw(style):
    return f"exec:{sys.executable} {HERE} {style}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("device", "status", "problem"),
    [
        (target("Raises"), "crash", "device.raised"),
        (target("Exits"), "crash", "device.exit"),
        (target("Segfaults"), "crash", "device.signal"),
        (target("Hangs"), "timeout", "device.timeout"),
        (target("FloodsStderr"), "timeout", "device.timeout"),
        (target("FloodsStdout"), "timeout", "device.timeout"),
        (target("TooFewSteps"), "crash", "device.step-count"),
        (target("TooManySteps"), "crash", "device.step-count"),
        (target("WrongId"), "crash", "device.wrong-id"),
        (target("Garbage"), "crash", "device.misshapen"),
        (raw("endless-line"), "crash", "device.reply-too-long"),
        (raw("endless-log"), "timeout", "device.timeout"),
        (raw("broken-json"), "crash", "device.garbage"),
    ],
    ids=lambda value: value.split(":")[-1].split()[-1],
)
def test_the_run_goes_on(device, status, problem):
    report = certify(device, only=AROUND_INIT, timeout=1 if status == "timeout" else 60)
    assert [case.status for case in report.cases] == ["pass", status, "pass"]
    failure = report.cases[1].failure
    assert failure.problem.key == problem
    assert len(failure.log) <= 2000
    assert failure.log or device.startswith("exec:")


@pytest.mark.parametrize("device", [target("Chatty"), raw("polite")], ids=["python", "exec"])
def test_log_text_is_harmless(device):
    assert certify(device, only=AROUND_INIT).verdict == "conformant"


def test_a_hosted_device_may_refuse_by_raising():
    report = certify(target("Aborts"), tier="smoke")
    assert report.verdict == "conformant"
    assert any(case.unobserved for case in report.cases)


@pytest.mark.slow
def test_a_device_that_keeps_dying_ends_the_run_early():
    report = certify(target("AlwaysDies"), tier="smoke")
    assert report.ended_early.key == "run.keeps-dying"
    assert {case.status for case in report.cases} == {"crash", "not-run"}


@pytest.mark.parametrize(
    ("device", "cause"),
    [
        ("exec:./no-such-simulator", "no such file"),
        ("exec:sh -c 'echo no licence >&2; exit 3'", "no licence"),
        ("exec:echo {}", "not a hello"),
        ("""exec:echo '{"msg":"hello","protocol":2}'""", "protocol 2"),
        (
            """exec:echo '{"msg":"hello","protocol":1,"ops":[],"checks":true}'""",
            "`product` is missing",
        ),
        ("python:no_such_module:X", "no Python module"),
        (target("Absent"), "has no `Absent`"),
    ],
)
def test_no_handshake_names_its_cause(device, cause):
    with pytest.raises(StartupFailed, match=cause):
        certify(device)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_a_partial_report_and_no_process(tmp_path, stop):
    pids = tmp_path / "pids"
    command = [
        "ascert",
        "certify",
        "--tier",
        "smoke",
        "--target",
        target("Hangs"),
        "--out",
        tmp_path,
    ]
    with subprocess.Popen(
        command,
        env=os.environ | {"PID_FILE": str(pids)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (pids.exists() and pids.read_text()) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(stop)
        assert (process.wait(), process.stderr.read()) == (3, b"")
    assert {case.status for case in load_report(tmp_path).cases} == {"pass", "not-run"}
    assert eventually(lambda: not any(map(is_running, pids.read_text().split())))


values = hs.recursive(
    hs.none() | hs.integers() | hs.text(max_size=3),
    lambda inner: (
        hs.lists(inner)
        | hs.dictionaries(hs.sampled_from(["data", "value", "error", "kind"]), inner)
    ),
    max_leaves=6,
)


@pytest.mark.slow
@given(
    hs.binary()
    | values.map(lambda steps: json.dumps({"msg": "result", "id": "a", "steps": steps}).encode())
)
def test_any_line_is_an_answer_or_a_crash(line):
    assert isinstance(parse_answer(line, "a", 1), Result | Skip | Crash)


def test_a_stray_byte_in_a_message_is_only_text():
    line = json.dumps({"msg": "skip", "id": "a", "reason": "\udcb0 \U0001f4a5"}).encode()
    assert parse_answer(line, "a", 1) == Skip("a", "? \U0001f4a5")


def test_a_reply_of_the_wrong_shape_names_the_field():
    crash = parse_answer(b'{"msg":"result","id":"a","steps":[{"value":"0x0"}]}', "a", 1)
    assert "steps[0].value: expected `int" in crash.problem.in_("en")
