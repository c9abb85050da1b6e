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
from pathlib import Path
from typing import Any

LEAST_STARTUP_SECONDS = 10


class Simulator:
    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
        self.lines: queue.Queue[bytes] = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def ask(self, request: bytes, seconds: float) -> bytes | None:
        """The reply; empty if the simulator died, and None if it took too long."""
        threading.Thread(target=self._write, args=(request,), daemon=True).start()
        try:
            return self.lines.get(timeout=seconds)
        except queue.Empty:
            return None

    def end(self, politely: bool = False) -> None:
        if politely and self.process.stdin:
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                self.process.stdin.close()
                self.process.wait(2)
        with contextlib.suppress(OSError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def _write(self, request: bytes) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError, ValueError):
            self.process.stdin.write(request + b"\n")
            self.process.stdin.flush()

    def _read(self) -> None:
        for line in self.process.stdout or ():
            if line.startswith(b"{"):
                self.lines.put(line.rstrip())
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
    done = 0
    while done < len(requests):
        simulator = Simulator(command)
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
