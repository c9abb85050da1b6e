"""The `--target` strings. Each becomes a command for the one supervisor."""

import shlex
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

from ascert.spec.convert import unknown_name
from ascert.spec.language import UserError

HOST_MODULE = "ascert.devices.host"
FORMS = (
    "simple",
    "model",
    "fault:NAME",
    "exec:COMMAND",
    "python:MODULE_OR_FILE:CLASS",
    "lib:PATH.so",
)


def target_command(target: str, rules: Path | None = None) -> list[str]:
    """`rules` is a folder of amendments, which only the model follows."""
    scheme, _, rest = target.partition(":")
    if target == "simple":
        return _hosted("ascert.devices.simple", "Simple")
    if target == "model":
        return _hosted("ascert.model", "ModelDevice", *[str(rules)] * bool(rules))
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
        return _hosted(_existing(source) if source.endswith(".py") else source, name)
    if scheme == "lib" and rest:
        return _hosted("ascert.devices.library", "LibraryDevice", _existing(rest))
    raise UserError("device.bad-target", target=target, forms=", ".join(FORMS))


def _hosted(*arguments: str) -> list[str]:
    # -P keeps the user's folder from shadowing the host's own imports.
    return [sys.executable, "-P", "-m", HOST_MODULE, *arguments]


def _existing(path: str) -> str:
    found = Path(path).expanduser()
    if not found.is_file():
        raise UserError("input.not-found", path=path)
    return str(found.resolve())


def target_stamp(target: str) -> str:
    """Changes when a file that the target names is rebuilt or edited."""
    words, stamps = target_command(target), []
    for word in words:
        with suppress(OSError):
            status = Path(shutil.which(word) or word).stat()
            stamps += [(status.st_mtime_ns, status.st_size)] * stat.S_ISREG(status.st_mode)
    return str([words, stamps])
