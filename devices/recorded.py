"""A device that is a file of replies: the output of an offline run, or a run's own transcript."""

import json
from pathlib import Path

import msgspec

from ascert.devices.link import Answer, Death, Link, parse_answer, parse_hello
from ascert.spec import steps as st
from ascert.spec.files import read_bytes
from ascert.spec.language import UserError

MAX_RESULTS_BYTES = 1 << 30


class _Envelope(msgspec.Struct):
    msg: str = ""
    id: str | None = None


class NoReply(Exception):
    """The file has no reply to this program."""


class RecordedLink(Link):
    """`lines` maps each id to its line number, in the order of the file."""

    def __init__(self, path: Path) -> None:
        text = read_bytes(path, MAX_RESULTS_BYTES).decode("utf-8-sig", errors="replace")
        messages = [
            (n, line.rstrip()) for n, line in enumerate(text.split("\n"), 1) if line[:1] == "{"
        ]
        if not messages:
            raise UserError("offline.empty", path=path)
        self.hello_line = messages[0][1].encode()
        try:
            self.hello = parse_hello(json.loads(self.hello_line), f"{path}: hello")
        except (ValueError, RecursionError):
            raise UserError("offline.unreadable", path=path, line=messages[0][0]) from None
        self.lines: dict[str, int] = {}
        self.truncated = False
        self._replies: dict[str, tuple[str, bytes]] = {}
        for number, line in messages[1:]:
            try:
                envelope = msgspec.json.decode(line, type=_Envelope)
            except (msgspec.DecodeError, RecursionError):
                envelope = _Envelope()
            if envelope.msg == "hello" and line.encode() == self.hello_line:
                continue  # the device was started again
            if envelope.id is None:
                self.truncated = number == messages[-1][0] and envelope.msg != "hello"
                if not self.truncated:
                    raise UserError("offline.unreadable", path=path, line=number)
            elif envelope.id in self.lines:
                raise UserError("offline.duplicate", path=path, line=number, id=envelope.id[:100])
            else:
                self.lines[envelope.id] = number
                self._replies[envelope.id] = (envelope.msg, line.encode())

    def exchange(self, run_id: str, steps: st.Program) -> Answer:
        if run_id not in self._replies:
            raise NoReply
        kind, line = self._replies[run_id]
        answer = parse_answer(line, run_id, len(steps))
        if kind == "died":
            try:
                answer = msgspec.json.decode(line, type=Death)
            except msgspec.DecodeError:
                answer = Death(run_id, "garbage")
        return self._record(answer, line)
