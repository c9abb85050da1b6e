"""Small devices, each with one named trait or defect. Also `python:` and `exec:` targets."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from ascert.devices.simple import Simple

HERE = Path(__file__).resolve()


def target(name):
    return f"python:{HERE}:{name}"


class Declaring(Simple):
    """Right in everything, but with a changed hello."""

    def __init__(self, **declared):
        super().__init__()
        self.declared, self.sent = declared, []

    def hello(self):
        return super().hello() | self.declared

    def run(self, steps):
        self.sent.append(steps)
        return super().run(steps)


class WithoutL1(Simple):
    """It is sent the bare code of that path."""

    def hello(self):
        hello = super().hello()
        return hello | {"extensions": [name for name in hello["extensions"] if name != "l1"]}


class StopsAtError(Simple):
    def run(self, steps):
        replies = super().run(steps)
        end = next((i for i, reply in enumerate(replies) if "error" in reply), len(replies))
        return replies[: end + 1]


class BareErrors(Simple):
    def run(self, steps):
        return [{"error": {}} if "error" in reply else reply for reply in super().run(steps)]


class Aborts(Simple):
    def hello(self):
        return super().hello() | {"aborts": True}

    def run(self, steps):
        replies = super().run(steps)
        assert not any("error" in reply for reply in replies)
        return replies


class AbortsOnLargestSize(Aborts):
    def run(self, steps):
        assert all(step.get("loop1Size", 0) < 2**21 - 1 for step in steps)
        return super().run(steps)


class Skips(Simple):
    def run(self, steps):
        return {"msg": "skip", "reason": "not \x1b[31mtoday"}


def _on_init(defect):
    """A device that is right until it meets InitSocState."""

    class Device(Simple):
        def run(self, steps):
            replies = super().run(steps)
            if any(step["op"] == "InitSocState" for step in steps):
                print("last words", file=sys.stderr, flush=True)
                return defect(replies)
            return replies

    return Device


def _flood(descriptor):
    while True:
        os.write(descriptor, b"chatter " * 4096)


def _hang_with_child(_):
    child = subprocess.Popen(["sleep", "600"])
    Path(os.environ.get("PID_FILE", os.devnull)).write_text(f"{os.getpid()} {child.pid}")
    time.sleep(600)


Raises = _on_init(lambda _: 1 / 0)
Exits = _on_init(lambda _: sys.exit(0))
Segfaults = _on_init(lambda _: os.kill(os.getpid(), signal.SIGSEGV))
Hangs = _on_init(_hang_with_child)
FloodsStderr = _on_init(lambda _: _flood(2))
FloodsStdout = _on_init(lambda _: _flood(1))
TooFewSteps = _on_init(lambda replies: replies[:-1])
TooManySteps = _on_init(lambda replies: [*replies, {}])
WrongId = _on_init(lambda replies: {"id": "other", "steps": replies})
Garbage = _on_init(lambda _: "nonsense")


class AlwaysDies(Simple):
    def run(self, steps):
        os._exit(7)


class ArraysDie(Simple):
    def run_arrays(self, steps):
        os._exit(7)


class ArraysTooShort(Simple):
    def run_arrays(self, steps):
        return super().run_arrays(steps)[:-1]


class Chatty(Simple):
    def run(self, steps):
        print('{"this": "is log text"}')
        return super().run(steps)


def serve_raw(style):
    """The protocol by hand, for what only an `exec:` device can get wrong."""
    device = Simple()
    print("banner", flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        answer = device.hello()
        if request["msg"] == "run":
            answer = {"msg": "result", "id": request["id"], "steps": device.run(request["steps"])}
            if "InitSocState" in line and style == "endless-line":
                os.write(1, b"{")
                _flood(1)
            elif "InitSocState" in line and style == "endless-log":
                _flood(1)
            elif "InitSocState" in line and style == "broken-json":
                os.write(1, b'{"msg": \xff\n')
        sys.stdout.write(f"log {{line}}\r\n{json.dumps(answer | {'extra': 1})}\r\n")
        sys.stdout.flush()


if __name__ == "__main__":
    serve_raw(sys.argv[1])
