"""One child process and its pipes, kept within bounds of time and memory whatever it does."""

import contextlib
import os
import select
import signal
import subprocess
import time
from collections.abc import Sequence
from typing import Literal

from ascert.spec.language import Note, note

LOG_TAIL_BYTES = 2000
_READ_BYTES = 1 << 20
_POLL_MILLISECONDS = 100
_EXIT_GRACE_SECONDS = 0.2


class DeviceLost(Exception):
    def __init__(self, how: Literal["exit", "timeout", "garbage"], problem: Note) -> None:
        self.how, self.problem = how, problem


class Child:
    """Runs in a process group of its own, so that ending it ends whatever it started."""

    def __init__(self, command: Sequence[str], folder: str | None = None) -> None:
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            bufsize=0,
            start_new_session=True,
            cwd=folder,
        )
        assert process.stdin and process.stdout and process.stderr
        self.pid = process.pid
        self._pipes = (process.stdin, process.stdout, process.stderr)
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in self._pipes)
        self._poll = select.poll()
        for descriptor in (self._stdin, self._stdout, self._stderr):
            os.set_blocking(descriptor, False)
        self._poll.register(self._stdout, select.POLLIN)
        self._poll.register(self._stderr, select.POLLIN)
        self._received = bytearray()
        self._scanned = 0
        self._unsent = memoryview(b"")
        self._in_log_line = self._stdout_closed = False
        self._log = b""
        self._seconds = self._deadline = 0.0

    def send(self, request: bytes) -> None:
        """Writes what the pipe takes now; the rest goes out while the reply is awaited."""
        self._log, self._unsent = b"", memoryview(request)
        self._poll.register(self._stdin, select.POLLOUT)
        self._write()

    def read_message(self, seconds: float, limit: int) -> bytes:
        """The next stdout line that begins with `{`. Other lines are log text."""
        self._seconds, self._deadline = seconds, time.monotonic() + seconds
        received = self._received
        while True:
            if self._in_log_line or (received and not received.startswith(b"{")):
                self._skip_log_text()
            end = received.find(b"\n", self._scanned)
            if end >= 0 or (received and self._stdout_closed):
                line = bytes(received[: end if end >= 0 else None]).rstrip()
                del received[: end + 1 if end >= 0 else None]
                self._scanned = 0
                return line
            self._scanned = len(received)
            if self._scanned > limit:
                raise DeviceLost("garbage", note("device.reply-too-long", limit=limit))
            self._pump()

    def read_bytes(self, size: int) -> bytearray:
        """The raw bytes that follow a message, within that message's time."""
        while len(self._received) < size:
            self._pump()
        data, self._received = self._received, self._received[size:]
        del data[size:]
        return data

    def log(self) -> str:
        with contextlib.suppress(OSError, ValueError):
            self._keep(self._pipes[2].read(_READ_BYTES) or b"")
        return self._log.decode(errors="replace")

    def end(self, politely: bool) -> None:
        """Politely, the device first gets a moment to exit on its own and flush its files."""
        try:
            self._pipes[0].close()
            if politely:
                self._wait(10 * _EXIT_GRACE_SECONDS)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            for pipe in self._pipes:
                pipe.close()

    def _skip_log_text(self) -> None:
        start = self._received.find(b"\n{")
        self._in_log_line = start < 0 and not self._received.endswith(b"\n")
        end = start + 1 if start >= 0 else len(self._received)
        self._keep(bytes(self._received[max(0, end - LOG_TAIL_BYTES) : end]))
        del self._received[:end]

    def _pump(self) -> None:
        if self._stdout_closed:
            raise self._exited()
        if time.monotonic() > self._deadline:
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
            text = os.read(self._stdout, _READ_BYTES)
            self._received += text
            self._stdout_closed = not text
        elif exited:  # something that it started still holds the pipe
            raise self._exited()
        else:
            self._process.poll()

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
        deadline = time.monotonic() + seconds
        while self._process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.002)
        return self._process.returncode

    def _exited(self) -> DeviceLost:
        code = self._wait(_EXIT_GRACE_SECONDS)
        if code is None:
            return DeviceLost("exit", note("device.closed-output"))
        if code < 0:
            name = next((known.name for known in signal.Signals if known == -code), str(-code))
            return DeviceLost("exit", note("device.signal", name=name))
        return DeviceLost("exit", note("device.exit", code=code))
