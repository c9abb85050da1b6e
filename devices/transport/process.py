"""The protocol over a supervised process. A device that misbehaves is ended and started again."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import msgspec

from ascert.devices.targets import HOST_MODULE
from ascert.devices.transport.guard import Guard
from ascert.devices.transport.link import (
    Answer,
    Crash,
    Link,
    StartupFailed,
    garbage,
    parse_answer,
    parse_hello,
)
from ascert.devices.transport.supervisor import LOG_TAIL_BYTES, Child, DeviceLost
from ascert.spec import steps as st
from ascert.spec.files import os_error
from ascert.spec.language import UserError
from ascert.spec.protocol import GREETING, Hello, Result, Run, Skip, Sweep, Swept, differing_field

DEFAULT_TIMEOUT = 20.0
LEAST_STARTUP_SECONDS = 10.0
REPLY_SLACK_BYTES = 16 << 20  # allowed beyond the data that the program asks for
_LEAST_IMPATIENT_SECONDS = 0.15
_RESTART_TRIES = 3
_RAISED = b'{"msg":"died"'
_SWEEP_ANSWER = msgspec.json.Decoder(Swept | Skip)


class ProcessLink(Link):
    """An exchange raises `UserError` if the device fails to restart, or changes its hello."""

    def __init__(
        self,
        command: Sequence[str],
        timeout: float = DEFAULT_TIMEOUT,
        folder: str | None = None,
        guard: Guard | None = None,
    ) -> None:
        self._guard = guard or Guard()
        self._command, self._timeout, self._folder = command, timeout, folder
        self._is_hosted = HOST_MODULE in command
        self._child: Child | None = None
        self._busy, self._slowest = False, 0.0
        self._is_greeted = False
        try:
            self.hello, self.hello_line = self._greet()
        except BaseException:
            self.close()
            raise

    def exchange(self, run_id: str, steps: st.Program) -> Answer:
        return self.exchange_during(lambda: None, run_id, steps)

    def exchange_during(
        self, meanwhile: Callable[[], object], run_id: str, steps: st.Program
    ) -> Answer:
        request = msgspec.json.encode(Run(run_id, list(steps))) + b"\n"
        try:
            child, sent_at = self._send(request), time.monotonic()
            meanwhile()
            busy_seconds = time.monotonic() - sent_at
            line = child.read_message(self._timeout, _reply_limit(steps, request))
            self._slowest = max(self._slowest, busy_seconds + child.stopwatch.read())
        except DeviceLost as lost:
            return self._record(self._after_loss(run_id, lost))
        if line.startswith(_RAISED) and self._is_hosted:
            return self._record(self._after_exception(msgspec.json.decode(line, type=Crash)))
        answer = parse_answer(line, run_id, len(steps))
        if isinstance(answer, Crash):
            return self._record(self._after_loss(run_id, DeviceLost("garbage", answer.problem)))
        self._busy = False
        if self.hello.aborts and isinstance(answer, Result) and any(r.error for r in answer.steps):
            # It may be about to abort, and the next case must not be blamed for that.
            self._end_child()
        return self._record(answer, line)

    def sweep(
        self, request: Sweep, size: int, meanwhile: Callable[[], object]
    ) -> bytearray | Skip | Crash:
        """The `size` result bytes for a range of inputs. `meanwhile` runs during the wait."""
        try:
            child = self._send(msgspec.json.encode(request) + b"\n")
            meanwhile()
            line = child.read_message(self._timeout, REPLY_SLACK_BYTES)
            try:
                header: Swept | Skip | None = _SWEEP_ANSWER.decode(line)
            except (msgspec.DecodeError, UnicodeError):
                header = None
            if header != Swept(request.id, size) and not isinstance(header, Skip):
                raise DeviceLost("garbage", garbage("", line.decode(errors="replace")).problem)
            answer = header if isinstance(header, Skip) else child.read_bytes(size)
        except DeviceLost as lost:
            return self._after_loss(request.id, lost)
        self._busy = False
        return answer

    @contextmanager
    def impatient(self) -> Iterator[None]:
        patient = self._timeout
        self._timeout = min(patient, max(_LEAST_IMPATIENT_SECONDS, 3 * self._slowest))
        try:
            yield
        finally:
            self._timeout = patient

    def log(self) -> str:
        return self._child.log() if self._child else ""

    def close(self) -> None:
        self._end_child()
        self._guard.release()

    def _end_child(self) -> None:
        child, self._child, self._is_greeted = self._child, None, False
        if child:
            child.end(politely=not self._busy)

    def _send(self, request: bytes) -> Child:
        if self._busy:  # an exchange was interrupted, and its reply may still come
            self._end_child()
        if not self._is_greeted and (name := differing_field(self.hello, self._greet_again())):
            self._end_child()
            raise UserError("device.hello-changed", name=name)
        assert self._child is not None
        self._busy = True
        self._child.send(request)
        return self._child

    def _greet_again(self) -> Hello:
        """Tries a few times, since a start can fail briefly, as when a licence is not yet free."""
        for _ in range(_RESTART_TRIES):
            try:
                return self._greet()[0]
            except StartupFailed as error:
                problem = error.note
        raise UserError("device.no-restart", problem)

    def _greet(self) -> tuple[Hello, bytes]:
        """Starts the device if it is not running."""
        try:
            self._child = child = self._child or Child(self._command, self._folder, self._guard)
        except OSError as error:
            problem = os_error(error, self._command[0]).note
            raise StartupFailed("device.cannot-start", problem) from None
        self._busy = True
        try:
            child.send(msgspec.json.encode(GREETING) + b"\n")
            line = child.read_message(max(self._timeout, LEAST_STARTUP_SECONDS), REPLY_SLACK_BYTES)
            try:
                hello = parse_hello(json.loads(line.decode(errors="replace")))
            except (ValueError, RecursionError):
                excerpt = line[:200].decode(errors="replace")
                raise UserError("device.not-hello", line=excerpt) from None
        except (DeviceLost, UserError) as error:
            problem = error.problem if isinstance(error, DeviceLost) else error.note
            log = child.log().rstrip()
            self._end_child()
            key = "device.no-handshake-log" if log else "device.no-handshake"
            raise StartupFailed(key, problem, log=log) from None
        except BaseException:
            self._end_child()
            raise
        self._busy, self._is_greeted = False, True
        return hello, line

    def _after_exception(self, crash: Crash) -> Crash:
        """Handles an exception in a Python device.

        If that is how the device refuses calls, its host process is kept, since restarting it for
        each refusal would be slow.
        """
        log = (self.log() + crash.log)[-LOG_TAIL_BYTES:]
        self._busy = not self.hello.aborts
        self._is_greeted = False  # the host makes a new instance, whose hello may differ
        if self._busy:
            self._end_child()
        return msgspec.structs.replace(crash, log=log)

    def _after_loss(self, run_id: str, lost: DeviceLost) -> Crash:
        log = self.log()
        self._end_child()
        return Crash(run_id, lost.how, lost.problem, log)


def _reply_limit(steps: st.Program, request: bytes) -> int:
    """The longest reply to accept. Only a read or an Mmad returns much more than it was sent."""
    limit = REPLY_SLACK_BYTES + 4 * len(request)
    for step in steps:
        if type(step) is st.Read:
            limit += 2 * step.size
        elif type(step) is st.Mmad:
            limit += 8 * step.m * step.n
    return limit
