"""The `--target` strings. Each becomes a command for the one supervisor."""

import shlex
import sys
from pathlib import Path

from ascert.spec.convert import unknown_name
from ascert.spec.language import UserError

HOST_MODULE = "ascert.devices.host"
FORMS = "simple, model, fault:NAME, exec:COMMAND, python:MODULE_OR_FILE:CLASS, lib:PATH.so"


def is_bundled(target: str) -> bool:
    return target in ("simple", "model") or target.startswith("fault:")


def target_command(target: str, rules: Path | None = None, folder: Path = Path()) -> list[str]:
    """`folder` is where the device will run, and the target's paths are relative to it.

    `rules` is a folder of amendments, which only the model follows.
    """
    scheme, _, rest = target.partition(":")
    if target == "simple":
        return _hosted("ascert.devices.simple", "Simple")
    if target == "model":
        amendments = [str(rules.absolute())] if rules else []
        return _hosted("ascert.model", "ModelDevice", *amendments)
    if scheme == "fault" and rest:
        from ascert.devices.faults import FAULTS

        if rest not in FAULTS:
            raise UserError(unknown_name(rest, FAULTS))
        return _hosted("ascert.devices.faults", "make", rest)
    if scheme == "exec" and rest.strip():
        try:
            return shlex.split(rest)
        except ValueError:
            raise UserError("device.quotes", target=target) from None
    source, _, name = rest.rpartition(":")
    if scheme == "python" and source and name:
        return _hosted(_existing(source, folder) if source.endswith(".py") else source, name)
    if scheme == "lib" and rest:
        return _hosted("ascert.devices.c.library", "LibraryDevice", _existing(rest, folder))
    raise UserError("device.bad-target", target=target, forms=FORMS)


def _hosted(*arguments: str) -> list[str]:
    # -P keeps the user's folder from shadowing the host's own imports.
    return [sys.executable, "-P", "-m", HOST_MODULE, *arguments]


def _existing(path: str, folder: Path) -> str:
    found = folder / Path(path).expanduser()
    if not found.is_file():
        raise UserError("input.not-found", path=found)
    return str(found.resolve())
