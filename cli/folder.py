"""A run's folder. An earlier run in it is moved to `earlier/N/`; no other file is ever touched."""

import fcntl
import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ascert.cli import output
from ascert.conformance.journal.file import JournalFile, is_journal
from ascert.conformance.programs.spool import pieces_of
from ascert.conformance.results import Report, read_report
from ascert.conformance.verdicts.bins_file import BINS
from ascert.conformance.verdicts.record import REPLIES, Record
from ascert.conformance.verdicts.stored import EARLIER, JOURNAL, REPORT
from ascert.reports.formats import FILE_NAMES, file_content
from ascert.reports.replay import located
from ascert.reports.report_set import ReportSet
from ascert.spec.files import os_error, read_bytes, write_atomically
from ascert.spec.language import UserError

DEFAULT_ROOT = Path("ascert-out")
RECEIPT = ".ascert-files.json"  # the files that the last run wrote
_FIXED_NAMES = (*FILE_NAMES.values(), REPLIES, JOURNAL)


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


def lasting_folder(kind: str, name: str) -> Path:
    """The default folder of a command that builds on its last run of the same name."""
    words = "-".join(re.findall(r"[A-Za-z0-9]+", name))[-40:]
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()
    return DEFAULT_ROOT / f"{kind}-{words}-{digest[:6]}"


def check_folder(folder: Path | None) -> None:
    """Refuses, before any work is done, a folder that the results could not go into."""
    folder = folder or DEFAULT_ROOT
    ours = _own_files(folder)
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


def earlier_runs(folder: Path) -> list[Path]:
    """The folders of the runs that were moved aside, latest first."""
    numbered = [path for path in folder.glob(f"{EARLIER}/*") if path.name.isdecimal()]
    return sorted(numbered, key=lambda path: -int(path.name))


def set_aside(folder: Path, keep_journal: bool = False) -> Path | None:
    """Moves the folder's last run away, so that it is not taken for this one. Returns where to."""
    if not folder.is_dir():
        return None
    with _locked(folder):
        return _move_aside(folder, keep_journal)


def take_folder(folder: Path, journal: JournalFile | None = None) -> JournalFile:
    """Clears the folder for this run, and returns its journal: the one given, or a new one."""
    with _locked(folder):
        _clear_for(folder, journal)
        return journal or JournalFile(folder / JOURNAL)


def write_folder(record: Record, folder: Path, journal: JournalFile | None = None) -> Report:
    """Writes a run's files, and returns the report. A file whose name is taken is renamed."""
    with _locked(folder):
        _clear_for(folder, journal)  # another run may have used the folder meanwhile
        return _write(record, folder)


def _write(record: Record, folder: Path) -> Report:
    names = [*record.files, *FILE_NAMES.values()]
    renamed = {name: _free_name(folder, name) for name in names if os.path.lexists(folder / name)}
    report = located(record.report, folder)
    if renamed:
        cases = [
            replace(case, file=renamed.get(case.file or "", case.file)) for case in report.cases
        ]
        causes = [
            replace(cause, file=renamed.get(cause.file or "", cause.file))
            for cause in report.causes
        ]
        coverage = report.coverage and replace(report.coverage, file=renamed.get(BINS, BINS))
        report = replace(report, cases=cases, causes=causes, coverage=coverage)
    paths = {name: renamed.get(name, name) for name in names}
    write_atomically(folder / RECEIPT, msgspec.json.encode(_Receipt(files=list(paths.values()))))
    for name, content in record.files.items():
        write_atomically(folder / paths[name], pieces_of(content))
    report_set = ReportSet(report)
    for form, name in FILE_NAMES.items():
        write_atomically(folder / paths[name], file_content(report_set, form, output.language()))
    return report


def _own_files(folder: Path, keep_journal: bool = False) -> list[str]:
    names = []
    if (folder / RECEIPT).is_file():
        with suppress(msgspec.DecodeError):
            names = msgspec.json.decode(read_bytes(folder / RECEIPT), type=_Receipt).files
    else:
        with suppress(UserError):  # a copy of the folder may have left the receipt behind
            report = read_report(folder / REPORT)
            names = [*_FIXED_NAMES, *(case.file for case in report.cases if case.file)]
            if report.coverage and report.coverage.file:
                names.append(report.coverage.file)
    inside = {name for name in names if re.fullmatch(r"(failures/)?\w[^/]*", name)} - {JOURNAL}
    found = [name for name in sorted(inside) if (folder / name).is_file()]
    return [*found, JOURNAL] if not keep_journal and is_journal(folder / JOURNAL) else found


def _move_aside(folder: Path, keep_journal: bool) -> Path | None:
    names = _own_files(folder, keep_journal)
    if not names:
        return None
    latest = max((int(path.name) for path in earlier_runs(folder)), default=0)
    earlier = folder / EARLIER / str(latest + 1)
    if (folder / RECEIPT).exists():
        names.append(RECEIPT)
    try:
        for name in names:
            (earlier / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).rename(earlier / name)
    except OSError as error:
        raise os_error(error, earlier) from None
    return earlier


def _clear_for(folder: Path, journal: JournalFile | None) -> None:
    """Moves any other run aside, and brings this journal back if another run had moved it."""
    is_in_place = journal is not None and journal.is_at(folder / JOURNAL)
    _move_aside(folder, keep_journal=is_in_place)
    if journal is None or is_in_place:
        return
    for earlier in earlier_runs(folder):
        if journal.is_at(earlier / JOURNAL) and not os.path.lexists(folder / JOURNAL):
            (earlier / JOURNAL).rename(folder / JOURNAL)
            with suppress(OSError):  # it stays if it holds a report
                earlier.rmdir()


def _free_name(folder: Path, name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    candidates = (f"{stem}~{number}.{suffix}" for number in count(2))
    return next(free for free in candidates if not os.path.lexists(folder / free))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Runs that share a folder take turns, so that their files never mix."""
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
