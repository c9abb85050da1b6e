"""A run read back from its folder: from its report, or from its journal if it wrote none."""

from dataclasses import dataclass
from pathlib import Path
from typing import SupportsBytes

from ascert.conformance.results import Report, read_report
from ascert.spec.files import read_bytes
from ascert.spec.language import UserError

REPORT = "report.json"
JOURNAL = "journal.jsonl"
EARLIER = "earlier"  # the folder that earlier runs are moved to


@dataclass(frozen=True)
class StoredRun:
    """`unwritten` are the files that a killed run would have written."""

    path: Path
    report: Report
    unwritten: dict[str, SupportsBytes] | None = None

    @property
    def folder(self) -> Path:
        return self.path if self.path.is_dir() else self.path.parent

    def file(self, name: str, limit: int) -> bytes | None:
        """None if the report came without it."""
        if self.unwritten is not None:
            return bytes(self.unwritten[name]) if name in self.unwritten else None
        path = self.folder / name
        return read_bytes(path, limit) if path.is_file() else None


def load_run(path: Path) -> StoredRun:
    """`path` is a run's folder, its `report.json` or its journal."""
    file = path / REPORT if path.is_dir() else path
    is_missing = file.name == REPORT and not file.exists()
    if file.name == JOURNAL or (is_missing and file.with_name(JOURNAL).exists()):
        return _from_journal(path, file.with_name(JOURNAL))
    if is_missing and file.with_name(EARLIER).is_dir():
        raise UserError("run.never-started", path=file.parent)
    return StoredRun(path, read_report(file))


def load_report(path: Path | str) -> Report:
    """`path` is a `report.json`, or a run's folder. A run that was killed reads as incomplete."""
    run = load_run(Path(path))
    if run.unwritten is None:
        return run.report
    from ascert.conformance.verdicts.record import without_files

    return without_files(run.report)


def _from_journal(path: Path, file: Path) -> StoredRun:
    # These bring in the model, which reading a report does not need.
    from ascert.conformance.journal.file import stored_lines
    from ascert.conformance.journal.state import read_journal
    from ascert.conformance.verdicts.record import conclude

    with stored_lines(file) as lines:
        journal = read_journal(lines, file)
    if journal is None:
        raise UserError("run.never-started", path=file.parent)
    if not file.with_name(REPORT).exists():
        journal.ended = None  # a later start may have set its report aside, and then failed
    record = conclude(journal)
    return StoredRun(path, record.report, record.files)
