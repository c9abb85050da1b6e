"""For use inside a cocotb test: the simulator's end of `rtl.Simulation`, and a memory model."""

import contextlib
import os
import socket
import stat
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Protocol

import msgspec

from ascert.devices.transport.inprocess import ENCODER, answer_message
from ascert.spec.language import UserError


class Bench(Protocol):
    """A Python device whose `run` takes simulated time."""

    def hello(self) -> dict[str, Any]: ...

    async def run(self, steps: list[dict[str, Any]]) -> Any: ...


async def serve(bench: Bench) -> None:
    """Answer programs until ascert is done. Simulated time stands still between them.

    An exception, such as that of an X read as a number, ends the simulator: the case is a crash,
    and the next one gets a new simulator.
    """
    if not stat.S_ISSOCK(os.fstat(0).st_mode):
        raise UserError("rtl.not-started-by-ascert")
    channel = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # the prompt of a $stop must not read programs
    with channel, channel.makefile("rb") as programs, contextlib.suppress(ConnectionError):
        channel.sendall(ENCODER.encode(bench.hello()) + b"\n")
        for line in programs:
            answer = answer_message("", await bench.run(msgspec.json.decode(line)))
            del answer["id"]  # the host adds it
            channel.sendall(ENCODER.encode(answer) + b"\n")


class SparseMemory:
    """Bytes at any address, for a bench that plays GM: loop strides reach terabytes."""

    _PAGE = 1024

    def __init__(self) -> None:
        self._pages: defaultdict[int, bytearray] = defaultdict(lambda: bytearray(self._PAGE))

    def read(self, addr: int, size: int) -> bytes:
        return b"".join([page[at : at + n] for page, at, _, n in self._pieces(addr, size)])

    def write(self, addr: int, data: bytes) -> None:
        for page, at, done, n in self._pieces(addr, len(data)):
            page[at : at + n] = data[done : done + n]

    def _pieces(self, addr: int, size: int) -> Iterator[tuple[bytearray, int, int, int]]:
        done = 0
        while done < size:
            number, at = divmod(addr + done, self._PAGE)
            count = min(size - done, self._PAGE - at)
            yield self._pages[number], at, done, count
            done += count
