"""What the runner needs of a device, however it is reached."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, Protocol

import msgspec

from ascert.spec import steps as st
from ascert.spec.convert import convert
from ascert.spec.language import Note, UserError, note, printable
from ascert.spec.protocol import PROTOCOL_VERSION, Hello, Result, Skip


class Device(Protocol):
    """A simulator in Python. Steps and replies are the protocol's objects, as dicts."""

    def hello(self) -> dict[str, Any]: ...

    def run(self, steps: list[dict[str, Any]]) -> Any: ...


class Crash(msgspec.Struct, frozen=True, tag_field="msg", tag="died", omit_defaults=True):
    """The device gave no usable answer. In a results file this takes the place of the reply."""

    id: str
    how: Literal["exit", "timeout", "garbage", "startup"] = "exit"
    problem: Note = note("device.died")
    log: str = ""


Answer = Result | Skip | Crash


class StartupFailed(UserError):
    """The device did not complete the handshake."""


class Link:
    """While `transcript` is a list, each answer is appended to it as it was received."""

    hello: Hello
    hello_line: bytes
    transcript: list[bytes] | None = None

    def exchange(self, run_id: str, steps: st.Program) -> Answer:
        raise NotImplementedError

    def exchange_during(
        self, meanwhile: Callable[[], object], run_id: str, steps: st.Program
    ) -> Answer:
        """`meanwhile` is called only by a link that has to wait for its answer."""
        return self.exchange(run_id, steps)

    @contextmanager
    def impatient(self) -> Iterator[None]:
        """Shortens the timeout, to find hangs quickly. A timeout seen here must be confirmed."""
        yield

    def log(self) -> str:
        """The end of what the device printed during the last exchange."""
        return ""

    def close(self) -> None:
        """End the device. A later exchange starts a new one."""

    def _record(self, answer: Answer, line: bytes | None = None) -> Answer:
        if self.transcript is not None:
            self.transcript.append(line or msgspec.json.encode(answer))
        return answer


def parse_hello(message: Any, where: str = "hello") -> Hello:
    try:
        if isinstance(message, dict) and message.get("msg") == "failed":  # from the bundled host
            raise UserError(convert(message.get("problem"), Note, where))
        if not isinstance(message, dict) or message.get("msg") != "hello":
            raise UserError("device.not-hello", line=str(message)[:200])
        if (found := message.get("protocol")) != PROTOCOL_VERSION:
            raise UserError("device.protocol", found=repr(found), known=PROTOCOL_VERSION)
        given = {
            name: printable(value) if isinstance(value, str) else value
            for name, value in message.items()
            if value is not None
        }
        hello: Hello = convert(given, Hello, where)
    except UserError as error:
        raise StartupFailed(error.note) from None
    return hello


_STRAY_BYTE = re.compile(r"(?<!\\ud[89ab]..)(?<!\\)\\udc[89a-f][0-9a-f]")
_ANSWER = msgspec.json.Decoder(Result | Skip)


def parse_answer(line: bytes, run_id: str, sent: int) -> Answer:
    text = _as_text(line)
    try:
        return checked(_ANSWER.decode(text), run_id, sent)
    except msgspec.ValidationError:
        return misshapen(run_id, text)
    except (msgspec.DecodeError, RecursionError):
        return garbage(run_id, text)


def misshapen(run_id: str, text: str) -> Crash:
    """The crash for a reply that is JSON of the wrong shape. It names the field at fault."""
    try:
        convert(json.loads(text), Result | Skip, text[:120])
    except UserError as error:
        return Crash(run_id, "garbage", note("device.misshapen", error.note))
    except (ValueError, RecursionError):
        pass
    return garbage(run_id, text)


def _as_text(line: bytes) -> str:
    """Replaces bytes that are not UTF-8, so that one bad string does not lose the whole reply.

    They may come raw, or as the surrogate escapes that Python writes for them.
    """
    text = line.decode(errors="replace")
    return _STRAY_BYTE.sub("?", text) if "\\udc" in text else text


def garbage(run_id: str, text: str) -> Crash:
    return Crash(run_id, "garbage", note("device.garbage", line=text[:200].rstrip()))


def checked(answer: Result | Skip, run_id: str, sent: int) -> Answer:
    """A result has one reply for each step, unless it ends early with an error."""
    if answer.id != run_id:
        return Crash(run_id, "garbage", note("device.wrong-id", found=answer.id[:100], id=run_id))
    if isinstance(answer, Skip) or (count := len(answer.steps)) == sent:
        return answer
    if not 0 < count < sent or answer.steps[-1].error is None:
        return Crash(run_id, "garbage", note("device.step-count", found=count, sent=sent))
    return answer
