"""Serves a Python device on stdio: `python -m ascert.devices.host MODULE_OR_FILE NAME [ARG...]`."""

import faulthandler
import importlib
import importlib.util
import os
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from ascert.devices.transport.inprocess import ENCODER, answer_message, crash_by, hello_message
from ascert.devices.transport.link import Device
from ascert.spec.language import UserError


def take_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Move the protocol to private descriptors, so that whatever the device prints is log text."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def _refuse(request: dict[str, Any], number: int) -> object:
    raise UserError("device.bad-request", line=number)


def serve(
    make: Callable[[], Device],
    requests: Iterable[bytes],
    replies: BinaryIO,
    answer_other: Callable[[dict[str, Any], int], object] = _refuse,
) -> None:
    """Answer until the input ends. An exception counts as a crash, and a new device is made.

    `answer_other` is given each request that is not for a device, and the number of its line.
    """
    device: Device | None = None
    for number, line in enumerate(requests, 1):
        if not line.strip():
            continue
        request, payload = _parse(line), b""
        if not _is_for_device(request):
            replies.write(ENCODER.encode(answer_other(request, number)) + b"\n")
            replies.flush()
            continue
        device = make() if device is None else device
        run_id = str(request.get("id", ""))
        if request["msg"] == "hello":
            answer = hello_message(device)
            if isinstance(answer, dict):
                answer["sweep"] = hasattr(device, "run_arrays")
        elif request["msg"] == "sweep":
            answer, payload = _sweep(device, request)
        else:
            try:
                answer = answer_message(run_id, device.run(request["steps"]))
            except Exception as error:
                answer, device = crash_by(error, run_id), None
        replies.write(ENCODER.encode(answer) + b"\n")
        replies.write(payload)
        replies.flush()


def _parse(line: bytes) -> dict[str, Any]:
    try:
        return {"msg": "run"} | msgspec.json.decode(line.removeprefix(BOM_UTF8), type=dict)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return {}


def _is_for_device(request: dict[str, Any]) -> bool:
    kind = request.get("msg")
    return kind == "hello" or (kind in ("run", "sweep") and "steps" in request)


def _sweep(device: Any, request: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    import numpy as np  # only sweeps need it, and a restart should be quick

    from ascert.devices.transport.sweep_inputs import with_arrays

    *setup, last = request["steps"]
    result = device.run_arrays([*setup, with_arrays(last, request["first"], request["count"])])
    if isinstance(result, dict):
        return answer_message(request["id"], result), b""
    payload = np.ascontiguousarray(result).view(np.uint8).ravel()
    return {"msg": "swept", "id": request["id"], "size": payload.size}, payload.data


def load(source: str, name: str, arguments: list[str]) -> Callable[[], Device]:
    if source.endswith(".py"):
        path = Path(source).resolve()
        sys.path.insert(0, str(path.parent))
        found = importlib.util.spec_from_file_location(path.stem, path)
        assert found and found.loader
        module = importlib.util.module_from_spec(found)
        sys.modules.setdefault(path.stem, module)
        found.loader.exec_module(module)
    else:
        sys.path.append(str(Path.cwd()))
        try:
            module = importlib.import_module(source)
        except ModuleNotFoundError as error:
            raise UserError("device.no-module", name=error.name) from None
    if not hasattr(module, name):
        raise UserError("device.no-class", name=name, source=source)
    named = getattr(module, name)
    make = partial(named, *arguments) if callable(named) else lambda: named
    return partial(_checked_device, make, name)


def _checked_device(make: Callable[[], Device], name: str) -> Device:
    device = make()
    for method in ("hello", "run"):
        if not hasattr(device, method):
            raise UserError("device.no-class", name=f"{method}()", source=name)
    return device


def main() -> None:
    requests, replies = take_stdio()
    faulthandler.enable()
    try:
        serve(load(sys.argv[1], sys.argv[2], sys.argv[3:]), requests, replies)
    except UserError as error:
        # The supervisor shows this in the user's language.
        replies.write(ENCODER.encode({"msg": "failed", "problem": error.note}) + b"\n")
        replies.flush()
        sys.exit(2)


if __name__ == "__main__":
    main()
