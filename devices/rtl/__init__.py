"""An HDL simulator as a device. `rtl_bench.serve` is the other end, inside the cocotb test.

The two talk over a socket that the simulator inherits as its stdin, which passes through make,
cocotb's runner and wrapper scripts alike. Whatever the simulator prints is log text.
"""

import contextlib
import importlib.util
import os
import select
import signal
import socket
import subprocess
import sys
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from ascert.spec.files import os_error
from ascert.spec.language import UserError

_STDERR = 2
_WATCH_SECONDS = 0.5
# The simulator's time to finish its waveforms. The supervisor waits a little longer than this.
_EXIT_SECONDS = 1.5


class Simulation:
    """`command` starts a simulator whose cocotb test awaits `rtl_bench.serve`.

    As a `python:` target it shares the host's process group, so the supervisor ends both.
    """

    def __init__(self, command: Sequence[str], folder: str | Path | None = None) -> None:
        self._socket, theirs = socket.socketpair()
        with theirs:
            try:
                process = subprocess.Popen(
                    command, cwd=folder, stdin=theirs.fileno(), stdout=_STDERR
                )
            except OSError as error:
                self._socket.close()
                problem = os_error(error, error.filename or command[0]).note
                raise UserError("device.cannot-start", problem) from None
        self._process, self._parent = process, os.getppid()
        self.close = weakref.finalize(self, _end, self._socket, process)
        self._hello: dict[str, Any] = self._receive()
        if self._hello is None:
            self.close()
            raise UserError("rtl.no-hello")

    def hello(self) -> dict[str, Any]:
        return self._hello

    def run(self, steps: list[dict[str, Any]]) -> Any:
        with contextlib.suppress(ConnectionError):
            self._socket.sendall(msgspec.json.encode(steps) + b"\n")
        if (answer := self._receive()) is None:
            self.close()
            # Its own log says why. cocotb exits with 0 even when the test has failed.
            raise SystemExit(abs(self._process.returncode) or 1)
        return answer

    def _receive(self) -> Any:
        """The next message, or None if the simulator has gone."""
        line = bytearray()
        while not line.endswith(b"\n"):
            if select.select([self._socket], [], [], _WATCH_SECONDS)[0]:
                try:
                    piece = self._socket.recv(1 << 20)
                except ConnectionError:
                    return None
                if not piece:
                    return None
                line += piece
            elif os.getppid() != self._parent and _in_supervised_host():
                os.killpg(0, signal.SIGKILL)  # ascert was killed, and cannot end a hung simulator
        return msgspec.json.decode(line)


class CocotbSimulation(Simulation):
    """Runs the test in the file `bench` on a design built in `build`, through cocotb's runner."""

    def __init__(
        self,
        bench: str | Path,
        toplevel: str,
        build: str | Path,
        simulator: str = "icarus",
        toplevel_lang: str = "verilog",
    ) -> None:
        if not importlib.util.find_spec("cocotb_tools"):
            raise UserError("rtl.no-cocotb")
        if not Path(bench).is_file():
            raise UserError("input.not-found", path=bench)
        if not Path(build).is_dir():
            raise UserError("rtl.not-built", path=build)
        runner = [sys.executable, "-P", "-m", "ascert.devices.rtl.runner"]
        super().__init__([*runner, str(bench), toplevel, str(build), simulator, toplevel_lang])


def _in_supervised_host() -> bool:
    """Whether ascert started this process as a group of its own, which is then safe to kill."""
    main = getattr(sys.modules["__main__"].__spec__, "name", None)
    return main == "ascert.devices.host" and os.getsid(0) == os.getpid()


def _end(channel: socket.socket, process: "subprocess.Popen[bytes]") -> None:
    channel.close()
    try:
        process.wait(_EXIT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
