"""Feeds cases.jsonl to a simulator, and starts it again whenever it dies or hangs.

    python3 drive.py [--timeout SECONDS] SIMULATOR [ARGUMENT...] > results.jsonl

逐条向仿真器发送 cases.jsonl 中的用例；仿真器退出或挂起时，记录后将其重新启动。
"""

# Every export carries a copy, for a machine without ascert: the standard library only.
from __future__ import annotations

import argparse
import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

LEAST_STARTUP_SECONDS = 10
POLL_SECONDS = 0.04
LONGEST_LAP_SECONDS = 0.05  # a longer gap between two polls means that the job was suspended
# A batch system ends a job by sending one of these to each of its processes, in any order.
JOB_SIGNALS = (signal.SIGTERM, signal.SIGKILL, signal.SIGHUP, signal.SIGINT)
JOB_SIGNAL_SECONDS = 1.0
# Kills the simulator and what it started if this driver is killed. It is ascert's own guard.
GUARD_SCRIPT = """
trap '' HUP INT TERM
while read -r line; do group=$line; done
[ -z "$group" ] || kill -s KILL -- "-$group"
for attempt in 1 2 3; do
  for found in $(grep -l "$1=" /proc/[0-9]*/environ); do
    found=${found#/proc/}
    kill -s KILL "${found%/environ}"
  done
done
"""


def polls(seconds: float) -> Iterator[None]:
    """Yields until that much time has passed, not counting time spent suspended."""
    while seconds > 0:
        start = time.monotonic()
        yield
        seconds -= min(time.monotonic() - start, LONGEST_LAP_SECONDS)


class Guard:
    def __init__(self) -> None:
        self.mark = f"ASCERT_DEVICE_{os.urandom(8).hex()}"
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", GUARD_SCRIPT, "ascert-guard", self.mark],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def watch(self, group: int | None) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):
            self.process.stdin.write(f"{group or ''}\n".encode())


class Simulator:
    def __init__(self, command: list[str], guard: Guard) -> None:
        pipe, environment = subprocess.PIPE, {**os.environ, guard.mark: "1"}
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, start_new_session=True, env=environment
        )
        self.guard = guard
        guard.watch(self.process.pid)
        self.lines: queue.Queue[bytes] = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def ask(self, request: bytes, seconds: float) -> bytes | None:
        """The reply; empty if the simulator died, and None if it took too long."""
        threading.Thread(target=self._write, args=(request,), daemon=True).start()
        for _ in polls(seconds):
            with contextlib.suppress(queue.Empty):
                line = self.lines.get(timeout=POLL_SECONDS)
                if not line.endswith(b"\n"):  # its output has closed
                    self._await_own_signal()
                return line.rstrip()
        return None

    def end(self, politely: bool = False) -> None:
        if politely and self.process.stdin:
            with contextlib.suppress(OSError):
                self.process.stdin.close()
                self._wait(2)
        with contextlib.suppress(OSError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.guard.watch(None)
        self.process.wait()

    def _wait(self, seconds: float) -> int | None:
        for _ in polls(seconds):
            with contextlib.suppress(subprocess.TimeoutExpired):
                return self.process.wait(POLL_SECONDS)
        return None

    def _await_own_signal(self) -> None:
        """If the whole job is being ended, the simulator's death must not be recorded."""
        code = self._wait(0.2)
        # A wrapper script reports its child's signal as 128 plus the signal's number.
        if code is not None and (-code in JOB_SIGNALS or code - 128 in JOB_SIGNALS):
            for _ in polls(JOB_SIGNAL_SECONDS):
                time.sleep(POLL_SECONDS)

    def _write(self, request: bytes) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError, ValueError):
            self.process.stdin.write(request + b"\n")
            self.process.stdin.flush()

    def _read(self) -> None:
        for line in self.process.stdout or ():
            if line.startswith(b"{"):
                self.lines.put(line)
            else:
                sys.stderr.buffer.write(line)
        self.lines.put(b"")


def parsed(line: bytes | None) -> Any:
    try:
        return json.loads((line or b"{}").decode(errors="replace"))
    except ValueError:
        return {}


def death(run_id: str, reply: bytes | None, seconds: float) -> bytes:
    message: dict[str, Any] = {"msg": "died", "id": run_id}
    if reply is None:
        problem = {"key": "device.timeout", "values": {"seconds": f"{seconds:g}"}}
        message.update(how="timeout", problem=problem)
    elif reply:
        text = reply[:200].decode(errors="replace")
        message.update(how="garbage", problem={"key": "device.garbage", "values": {"line": text}})
    return json.dumps(message).encode()


def emit(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


def drive(command: list[str], seconds: float, greeting: bytes, requests: list[bytes]) -> None:
    done, guard = 0, Guard()
    while done < len(requests):
        simulator = Simulator(command, guard)
        try:
            hello = simulator.ask(greeting, max(seconds, LEAST_STARTUP_SECONDS))
            if not hello or parsed(hello).get("msg") != "hello":
                sys.exit("No handshake. / 握手失败。")
            emit(hello)
            aborts = parsed(hello).get("aborts")
            for request in requests[done:]:
                done += 1
                run_id = json.loads(request)["id"]
                reply = simulator.ask(request, seconds)
                if not reply or parsed(reply).get("id") != run_id:
                    emit(death(run_id, reply, seconds))
                    break
                emit(reply)
                if aborts and b'"error"' in reply:  # it may die just after saying why
                    break
            else:
                simulator.end(politely=True)
        finally:
            simulator.end()
    guard.process.kill()  # a run that ends well spares a daemon that other runs may share


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--timeout", type=float, default=20)
    parser.add_argument("simulator")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        content = Path(__file__).with_name("cases.jsonl").read_text("utf-8-sig").encode()
        greeting, *requests = content.splitlines()
        drive([options.simulator, *options.arguments], options.timeout, greeting, requests)
    except OSError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(1)


if __name__ == "__main__":
    main()
