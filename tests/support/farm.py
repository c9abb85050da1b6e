"""A simulator that meets the accidents of a farm, as `farm.json` in the current folder says."""

import hashlib
import json
import os
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

from ascert.devices.faults import make
from ascert.devices.simple import Simple

TARGET = ("--target", f"python:{Path(__file__).resolve()}:FarmDevice")


class FarmDevice:
    """At program `at` it sends `signal` to ascert, or waits for the file `go` if there is none."""

    def __init__(self):
        self.plan = json.loads(Path("farm.json").read_text())
        if self.plan.get("down"):
            raise OSError("licence server down")
        self.inner = make(self.plan["fault"]) if "fault" in self.plan else Simple()
        self.count = 0

    def hello(self):
        return self.inner.hello() | {"name": "farm"} | self.plan.get("hello", {})

    def run(self, steps):
        self.count += 1
        if self.count == self.plan.get("at"):
            self.meet_accident()
        if self.count > self.plan.get("skip_after", float("inf")):
            return {"msg": "skip", "reason": "licence lost"}
        time.sleep(self.plan.get("seconds", 0))
        with Path("answered").open("a") as log:
            print(hashlib.sha256(json.dumps(steps).encode()).hexdigest(), file=log)
        return self.inner.run(steps)

    def meet_accident(self):
        Path("waiting").touch()
        if "signal" in self.plan:
            victim = os.getppid() if self.plan.get("to_parent") else int(Path("pid").read_text())
            os.kill(victim, signal.Signals[self.plan["signal"]])
        while not Path("go").exists():
            time.sleep(0.02)


def arrange(**plan):
    Path("farm.json").write_text(json.dumps(plan))


def start(*arguments, **options):
    """ascert as a process of its own, which a signal can end."""

    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        Path("pid").write_text(str(os.getpid()))

    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options
    return subprocess.Popen(["ascert", *map(str, arguments)], preexec_fn=prepare, **options)


def run(*arguments, **options):
    """The exit code, and all that was printed."""
    with start(*arguments, **options) as process:
        text = process.communicate(timeout=300)[0]
    return process.returncode, (text or b"").decode()


def answered():
    """How often each program was answered since this was last asked."""
    log = Path("answered")
    counts = Counter(log.read_text().split()) if log.exists() else Counter()
    log.unlink(missing_ok=True)
    return counts


def wait_for_device():
    deadline = time.monotonic() + 120
    while not Path("waiting").exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)
