"""A Python device object, called directly. Nothing here can interrupt one that hangs."""

import traceback
from typing import Any

import msgspec

from ascert.devices.transport.link import (
    Answer,
    Crash,
    Device,
    Link,
    checked,
    misshapen,
    parse_hello,
)
from ascert.spec import steps as st
from ascert.spec.language import note, printable
from ascert.spec.protocol import PROTOCOL_VERSION, Result, Skip

_LOG_CHARACTERS = 1500
_BINARY = (bytes, bytearray)


def hello_message(device: Device) -> Any:
    hello = device.hello()
    if isinstance(hello, dict):
        return {"msg": "hello", "protocol": PROTOCOL_VERSION} | plain(hello)
    return hello


def answer_message(run_id: str, returned: Any) -> dict[str, Any]:
    """Wraps what a device's `run` returned: a list of replies, or a dict such as a skip."""
    if isinstance(returned, dict):
        return {"msg": "result", "id": run_id} | returned
    if isinstance(returned, list):
        for index, reply in enumerate(returned):
            if reply and isinstance(reply, dict) and isinstance(reply.get("data"), _BINARY):
                returned[index] = reply | {"data": reply["data"].hex()}
    return {"msg": "result", "id": run_id, "steps": returned}


def plain(value: Any) -> Any:
    return msgspec.to_builtins(value, enc_hook=plain_scalar)


def plain_scalar(value: Any) -> Any:
    """NumPy scalars become Python's. Anything else becomes text, which then fails validation."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)


ENCODER = msgspec.json.Encoder(enc_hook=plain_scalar)


def crash_by(error: BaseException, run_id: str) -> Crash:
    frames = error.__traceback__ and error.__traceback__.tb_next  # without our own frame
    log = "".join(traceback.format_exception(type(error), error, frames))[-_LOG_CHARACTERS:]
    problem = note("device.raised", error=printable(repr(error)[:200]))
    return Crash(run_id, "exit", problem, printable(log))


class InProcessLink(Link):
    def __init__(self, device: Device) -> None:
        self._device = device
        message = hello_message(device)
        self.hello = parse_hello(message)
        self.hello_line = msgspec.json.encode(message)

    def exchange(self, run_id: str, steps: st.Program) -> Answer:
        try:
            returned = self._device.run(msgspec.to_builtins(list(steps)))
        except (Exception, SystemExit) as error:
            return self._record(crash_by(error, run_id))
        message = plain(answer_message(run_id, returned))
        try:
            answer = msgspec.convert(message, Result | Skip)
        except msgspec.ValidationError:
            return self._record(misshapen(run_id, msgspec.json.encode(message).decode()))
        return self._record(checked(answer, run_id, len(steps)))
