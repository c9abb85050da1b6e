"""One child process and its pipes, kept within bounds of time and memory whatever it does."""

import contextlib
import fcntl
import os
import select
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ascert.devices.transport.guard import Guard
from ascert.spec.language import Note, note

LOG_TAIL_BYTES = 2000
_READ_BYTES = 1 << 20
_POLL_MILLISECONDS = 40
_LONGEST_LAP_SECONDS = 0.05  # a little over one poll
_EXIT_GRACE_SECONDS = 0.2
# A batch system ends a job by sending one of these to each of its processes, in any order.
_JOB_SIGNALS = (signal.SIGTERM, signal.SIGKILL, signal.SIGHUP, signal.SIGINT)
_JOB_SIGNAL_SECONDS = 1.0


class DeviceLost(Exception):
    def __init__(self, how: Literal["exit", "timeout", "garbage"], problem: Note) -> None:
        self.how, self.problem = how, problem


class Stopwatch:
    """Measures time, except for time spent suspended. Read it at least once for each poll.

    Some kinds of suspension send no signal, but all of them show as a long gap between readings.
    """

    def __init__(self, longest_lap: float = _LONGEST_LAP_SECONDS) -> None:
        self._longest_lap = longest_lap
        self._seconds, self._last_read = 0.0, time.monotonic()

    def read(self) -> float:
        now = time.monotonic()
        self._seconds += min(now - self._last_read, self._longest_lap)
        self._last_read = now
        return self._seconds


class Child:
    """Runs in a session of its own, so that ending it ends whatever it started."""

    def __init__(self, command: Sequence[str], folder: str | None, guard: Guard) -> None:
        self._guard = guard
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            bufsize=0,
            start_new_session=True,
            cwd=folder,
            env=guard.arm(),
        )
        guard.watch(process.pid)
        if guard.has_fired:  # another thread fired it while the device was starting
            self._kill()
        assert process.stdin and process.stdout and process.stderr
        self._pipes = (process.stdin, process.stdout, process.stderr)
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in self._pipes)
        self._poll = select.poll()
        for descriptor in (self._stdin, self._stdout, self._stderr):
            os.set_blocking(descriptor, False)
        self._poll.register(self._stdout, select.POLLIN)
        self._poll.register(self._stderr, select.POLLIN)
        self._received = bytearray()
        self._scanned = 0
        self._unsent = self._unfilled = memoryview(b"")
        self._in_log_line = self._stdout_closed = False
        self._log = b""
        self._seconds, self.stopwatch = 0.0, Stopwatch()

    def send(self, request: bytes) -> None:
        """Writes what the pipe takes now; the rest goes out while the reply is awaited."""
        self._log, self._unsent = b"", memoryview(request)
        self._poll.register(self._stdin, select.POLLOUT)
        self._write()

    def read_message(self, seconds: float, limit: int) -> bytes:
        """The next stdout line that begins with `{`. Other lines are log text."""
        self._seconds, self.stopwatch = seconds, Stopwatch()
        received = self._received
        while True:
            if self._in_log_line or (received and not received.startswith(b"{")):
                self._skip_log_text()
            end = received.find(b"\n", self._scanned)
            if end < 0 and received and self._stdout_closed:
                self._exit_code()  # it may have been killed in the middle of its reply
                end = len(received)
            if end >= 0:
                line = bytes(received[:end]).rstrip()
                del received[: end + 1]
                self._scanned = 0
                return line
            self._scanned = len(received)
            if self._scanned > limit:
                raise DeviceLost("garbage", note("device.reply-too-long", limit=limit))
            self._pump()

    def read_bytes(self, size: int) -> bytearray:
        """The raw bytes that follow a message, within that message's time."""
        # With a longer pipe the two processes take fewer turns. Only Linux has one, within a quota.
        with contextlib.suppress(AttributeError, OSError):
            fcntl.fcntl(self._stdout, fcntl.F_SETPIPE_SZ, _READ_BYTES)
        data, early = bytearray(size), self._received[:size]
        data[: len(early)] = early
        del self._received[:size]
        self._unfilled = memoryview(data)[len(early) :]
        while self._unfilled:
            self._pump()
        return data

    def log(self) -> str:
        with contextlib.suppress(OSError, ValueError):
            self._keep(self._pipes[2].read(_READ_BYTES) or b"")
        return self._log.decode(errors="replace")

    def end(self, politely: bool) -> None:
        """Kills the device. With `politely`, it first gets a moment to flush its files and exit."""
        try:
            self._pipes[0].close()
            if politely:
                self._wait(10 * _EXIT_GRACE_SECONDS)
        finally:
            self._kill()
            self._guard.watch(None)
            self._process.wait()
            for pipe in self._pipes:
                pipe.close()

    def _kill(self) -> None:
        leader, was_running = self._process.pid, self._process.poll() is None
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
        if was_running:  # what hangs may be in another group, as under the `timeout` command
            for entry in Path("/proc").glob("[0-9]*"):
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    if os.getsid(int(entry.name)) == leader:
                        os.kill(int(entry.name), signal.SIGKILL)

    def _skip_log_text(self) -> None:
        start = self._received.find(b"\n{")
        self._in_log_line = start < 0 and not self._received.endswith(b"\n")
        end = start + 1 if start >= 0 else len(self._received)
        self._keep(bytes(self._received[max(0, end - LOG_TAIL_BYTES) : end]))
        del self._received[:end]

    def _pump(self) -> None:
        if self._stdout_closed:
            raise self._exited()
        if self.stopwatch.read() > self._seconds:
            raise DeviceLost("timeout", note("device.timeout", seconds=f"{self._seconds:g}"))
        exited = self._process.returncode is not None
        ready = dict(self._poll.poll(_POLL_MILLISECONDS))
        if self._stdin in ready:
            self._write()
        if self._stderr in ready:
            if text := os.read(self._stderr, _READ_BYTES):
                self._keep(text)
            else:
                self._poll.unregister(self._stderr)
        if self._stdout in ready:
            self._stdout_closed = not self._read()
        elif exited:  # something that it started still holds the pipe
            raise self._exited()
        else:
            self._process.poll()

    def _read(self) -> int:
        """Raw bytes go straight to their buffer, since a sweep sends gigabytes."""
        if self._unfilled:
            count = os.readv(self._stdout, [self._unfilled])
            self._unfilled = self._unfilled[count:]
            return count
        text = os.read(self._stdout, _READ_BYTES)
        self._received += text
        return len(text)

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._stdin, self._unsent) :]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unsent = memoryview(b"")
        if not self._unsent:
            self._poll.unregister(self._stdin)

    def _keep(self, text: bytes) -> None:
        self._log = (self._log + text[-LOG_TAIL_BYTES:])[-LOG_TAIL_BYTES:]

    def _wait(self, seconds: float) -> int | None:
        stopwatch = Stopwatch()
        while self._process.poll() is None and stopwatch.read() < seconds:
            time.sleep(0.002)
        return self._process.returncode

    def _exit_code(self) -> int | None:
        """The device's exit code, or None if it is still running.

        If a signal ended it, a batch system may be ending the whole job. So this waits a moment for
        ascert's own signal to arrive, and the device is not blamed for a crash.
        """
        code = self._wait(_EXIT_GRACE_SECONDS)
        # A wrapper script reports its child's signal as 128 plus the signal's number.
        if code is not None and (-code in _JOB_SIGNALS or code - 128 in _JOB_SIGNALS):
            stopwatch = Stopwatch()
            while stopwatch.read() < _JOB_SIGNAL_SECONDS and not self._guard.has_fired:
                time.sleep(_POLL_MILLISECONDS / 1000)
        return code

    def _exited(self) -> DeviceLost:
        code = self._exit_code()
        if code is None:
            return DeviceLost("exit", note("device.closed-output"))
        if code < 0:
            name = next((known.name for known in signal.Signals if known == -code), str(-code))
            return DeviceLost("exit", note("device.signal", name=name))
        return DeviceLost("exit", note("device.exit", code=code))
