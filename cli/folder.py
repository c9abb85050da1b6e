"""A run's folder. An earlier run in it is moved to `earlier/N/`; no other file is ever touched."""

import fcntl
import hashlib
import os
import re
import shlex
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from ascert.cli import output
from ascert.conformance.record import Record
from ascert.conformance.results import EXIT_CODES, Report
from ascert.reports.dossier import Dossier
from ascert.reports.formats import FILE_NAMES, render
from ascert.reports.terminal import summary
from ascert.spec.files import os_error, read_bytes, write_atomically
from ascert.spec.language import UserError

DEFAULT_ROOT = Path("ascert-out")
RECEIPT = ".ascert-files.json"  # the files that the last run wrote
_FIXED_NAMES = (*FILE_NAMES.values(), "replies.jsonl")


class _Receipt(msgspec.Struct):
    version: int = 1
    files: list[str] = []


def fresh_folder(kind: str) -> Path:
    """A default folder that no other run, even one started at the same moment, will choose."""
    stem = f"{kind}-{datetime.now():%Y%m%d-%H%M%S}"
    for number in count(1):
        folder = DEFAULT_ROOT / (stem if number == 1 else f"{stem}-{number}")
        try:
            DEFAULT_ROOT.mkdir(exist_ok=True)
            if not folder.exists():
                folder.mkdir()
                return folder
        except FileExistsError as error:
            if not folder.exists():
                raise os_error(error, DEFAULT_ROOT) from None
        except OSError as error:
            raise os_error(error, folder) from None
    raise AssertionError


def lasting_folder(kind: str, target: str) -> Path:
    """The default folder of a command that carries on from its last run on the same target."""
    words = "-".join(re.findall(r"[A-Za-z0-9]+", target))[-40:]
    return (
        DEFAULT_ROOT
        / f"{kind}-{words}-{hashlib.sha256(target.encode(errors='replace')).hexdigest()[:6]}"
    )


def check_folder(folder: Path | None) -> None:
    """Refuses, before any work is done, a folder that the results could not go into."""
    folder = folder or DEFAULT_ROOT
    ours = _earlier_files(folder)
    for name in _FIXED_NAMES:
        if os.path.lexists(folder / name) and name not in ours:
            raise UserError("cli.foreign-file", path=folder / name)
    try:
        existing = next(
            path
            for path in (folder / "failures", *(folder / "failures").absolute().parents)
            if path.exists()
        )
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise os_error(error, folder) from None


def finish(record: Record, folder: Path | None) -> int:
    """Write the run's files, print its summary, and return its exit code."""
    with _uninterrupted():
        folder = folder or fresh_folder(record.report.kind)
        report = write_folder(record, folder)
    show_summary(report, folder)
    output.tell("cli.written", folder=folder)
    return EXIT_CODES[report.verdict]


def show_summary(report: Report, folder: Path | None = None) -> None:
    given: dict[str, Any] = click.get_current_context().params
    options = ["--target", given.get("target") or "..."]
    for flag, value in (("--spec", given.get("amendments")), ("--timeout", given.get("timeout"))):
        options += [flag, str(value)] * bool(value)
    options += [f"--reading={point}={reading}" for point, reading in report.scope.pinned.items()]

    def replay(file: str) -> str:
        return shlex.join(["ascert", "replay", str((folder or Path()) / file), *options])

    output.show(lambda lang: summary(report, lang, replay))


def write_folder(record: Record, folder: Path) -> Report:
    """Returns the report as written: a file whose name is taken gets another."""
    with _locked(folder):
        _move_aside(folder)
        return _write(record, folder)


def _write(record: Record, folder: Path) -> Report:
    names = [*record.files, *FILE_NAMES.values()]
    renamed = {name: _free_name(folder, name) for name in names if os.path.lexists(folder / name)}
    report = record.report
    if renamed:
        cases = [
            replace(case, file=renamed.get(case.file or "", case.file)) for case in report.cases
        ]
        causes = [
            replace(cause, file=renamed.get(cause.file or "", cause.file))
            for cause in report.causes
        ]
        report = replace(report, cases=cases, causes=causes)
    paths = {name: renamed.get(name, name) for name in names}
    write_atomically(folder / RECEIPT, msgspec.json.encode(_Receipt(files=list(paths.values()))))
    for name, content in record.files.items():
        write_atomically(folder / paths[name], content)
    dossier = Dossier(report)
    for form, name in FILE_NAMES.items():
        write_atomically(folder / paths[name], render(dossier, form, output.language()))
    return report


def _earlier_files(folder: Path) -> list[str]:
    if not (folder / RECEIPT).is_file():
        return []
    try:
        names = msgspec.json.decode(read_bytes(folder / RECEIPT), type=_Receipt).files
    except msgspec.DecodeError:
        return []
    inside = [name for name in names if re.fullmatch(r"(failures/)?\w[^/]*", name)]
    return [name for name in inside if (folder / name).is_file()]


def _move_aside(folder: Path) -> None:
    names = _earlier_files(folder)
    if not names:
        return
    earlier = next(path for n in count(1) if not (path := folder / "earlier" / str(n)).exists())
    try:
        for name in [*names, RECEIPT]:
            (earlier / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).rename(earlier / name)
    except OSError as error:
        raise os_error(error, earlier) from None


def _free_name(folder: Path, name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    candidates = (f"{stem}~{number}.{suffix}" for number in count(2))
    return next(free for free in candidates if not os.path.lexists(folder / free))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Runs that end together in one folder take turns, so that their files never mix."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        handle = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise os_error(error, folder) from None
    try:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A second Ctrl-C must not cost the report that the first one asked for."""
    handlers = {
        name: signal.signal(name, signal.SIG_IGN) for name in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for name, handler in handlers.items():
            signal.signal(name, handler)
