"""A device that is a file of replies: the output of an offline run, or a run's own transcript."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

import msgspec

from ascert.devices.transport.link import Answer, Crash, Link, garbage, parse_answer, parse_hello
from ascert.spec import steps as st
from ascert.spec.files import read_bytes, to_utf8
from ascert.spec.language import UserError
from ascert.spec.protocol import GREETING, Hello

MAX_RESULTS_BYTES = 1 << 30

try:  # msgspec has no error type for truncated input, so get an example to compare with
    msgspec.json.decode(b"{")
except msgspec.DecodeError as sample:
    _END_OF_INPUT = sample


class _Envelope(msgspec.Struct):
    msg: str = ""
    id: str | None = None


class Recorded(msgspec.Struct, frozen=True):
    """One reply, with its line number."""

    number: int
    kind: str
    line: bytes


class ReplyNotRecorded(Exception):
    """The file has no reply to this program."""


def read_messages(path: Path) -> Iterator[tuple[int, bytes]]:
    """The messages in a user's results file, as UTF-8, with their line numbers.

    A simulator's log and its adapter's replies may differ in encoding. So each line is decoded on
    its own, unless the file begins with a byte order mark.
    """
    content = to_utf8(read_bytes(path, MAX_RESULTS_BYTES), unmarked=())
    for number, line in _message_lines(content):
        converted = to_utf8(line)
        # A stray byte and a following backslash can look like one GB18030 character. So the
        # conversion is kept only if the result is still JSON.
        yield number, _as_sent(converted if converted != line and _is_json(converted) else line)


def _message_lines(content: bytes) -> Iterator[tuple[int, bytes]]:
    """The lines that are not log text. If files were concatenated, one may begin with a BOM."""
    for number, line in enumerate(content.split(b"\n"), 1):
        if line.startswith((b"{", BOM_UTF8 + b"{")):
            yield number, line.removeprefix(BOM_UTF8)


def _as_sent(line: bytes) -> bytes:
    """Replaces bytes that are not UTF-8, just as for a live device's reply."""
    return line.decode(errors="replace").rstrip().encode()


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line.decode(errors="replace"))
    except (ValueError, RecursionError):
        return False
    return True


class RecordedLink(Link):
    """`content` stands in for the file at `path`, which then only names it in errors.

    `replies` is by id, in the order of the file. `truncated` lists the lines that were cut short.
    """

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        self.path = path
        if content is None:
            lines = list(read_messages(path))
        else:  # ascert's own record, which must read exactly as it did in the live run
            lines = [(number, _as_sent(line)) for number, line in _message_lines(content)]
        if not lines:
            raise UserError("offline.empty", path=path)
        self.hello, self.hello_line = self._hello(*lines[0]), lines[0][1]
        self.replies: dict[str, Recorded] = {}
        self.truncated: list[int] = []
        for number, line in lines[1:]:
            try:
                envelope = msgspec.json.decode(line, type=_Envelope)
            except (msgspec.DecodeError, RecursionError) as error:
                # If a simulator crashed mid-reply, its error text may follow on the same line.
                is_broken_off = number == lines[-1][0] and not line.endswith(b"}")
                if error.args != _END_OF_INPUT.args and not is_broken_off:
                    raise UserError("offline.unreadable", path=path, line=number) from None
                self.truncated.append(number)
            else:
                self._add(envelope, number, line)

    def exchange(self, run_id: str, steps: st.Program) -> Answer:
        reply = self.replies.get(run_id)
        if reply is None:
            raise ReplyNotRecorded
        if reply.kind != "died":
            return self._record(parse_answer(reply.line, run_id, len(steps)), reply.line)
        try:
            crash = msgspec.json.decode(reply.line, type=Crash)
        except (msgspec.DecodeError, RecursionError):
            crash = garbage(run_id, reply.line.decode())
        return self._record(crash, reply.line)

    def has_valid_answer(self) -> bool:
        return any(r.kind == "result" and b'"error"' not in r.line for r in self.replies.values())

    def _hello(self, number: int, line: bytes) -> Hello:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            raise UserError("offline.unreadable", path=self.path, line=number) from None
        if message.get("msg") != "hello":
            raise UserError("offline.no-hello", path=self.path, line=number)
        if message == GREETING:
            raise UserError("offline.requests", path=self.path, line=number)
        return parse_hello(message, f"{self.path}:{number}")

    def _add(self, envelope: _Envelope, number: int, line: bytes) -> None:
        where = {"path": self.path, "line": number}
        if envelope.msg == "hello":  # the device was started again
            if self._hello(number, line) != self.hello:
                raise UserError("offline.second-device", **where)
        elif envelope.id is None:
            raise UserError("offline.unreadable", **where)
        elif first := self.replies.get(envelope.id):
            raise UserError("offline.duplicate", **where, id=envelope.id[:200], first=first.number)
        else:
            self.replies[envelope.id] = Recorded(number, envelope.msg, line)
