"""Reads the shards of a run, and refuses any set of them that is not exactly one whole run."""

import hashlib
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from operator import attrgetter
from pathlib import Path

from ascert.conformance.journal.file import is_journal, stored_lines
from ascert.conformance.journal.state import Journal, read_journal
from ascert.conformance.results import Report, Scope
from ascert.conformance.verdicts.record import REPLIES, waivers_digest
from ascert.conformance.verdicts.stored import JOURNAL, StoredRun, load_run
from ascert.devices.transport.recorded import MAX_RESULTS_BYTES
from ascert.spec.files import MAX_FILE_BYTES
from ascert.spec.language import UserError

_SHOWN_GAPS = 10

# What every shard of a run has in common, by its place in report.json.
_SHARED: dict[str, Callable[[Report], object]] = {
    **{
        key: attrgetter(key)
        for key in ("kind", "ascert_version", "suite_version", "spec", "device")
    },
    **{f"scope.{name}": attrgetter(f"scope.{name}") for name in Scope.__struct_fields__},
    "scope.only": lambda report: set(report.scope.only),
    "scope.exclude": lambda report: set(report.scope.exclude),
    "scope.shard": lambda report: report.scope.shard and report.scope.shard[1],
    "effort.seed": lambda report: report.effort and report.effort.seed,
    "waivers": lambda report: waivers_digest(report.waivers),
}


def failure_file(shard: StoredRun, name: str | None) -> bytes | None:
    """None if the report came without it."""
    if name and re.fullmatch(r"failures/\w[\w.+~-]{0,240}", name):
        return shard.file(name, MAX_FILE_BYTES)
    return None


def replies_of(shard: StoredRun) -> bytes | None:
    """None if the report came without them."""
    digest = shard.report.digests.get("replies")
    content = shard.file(REPLIES, MAX_RESULTS_BYTES) if digest else None
    if content is not None and hashlib.sha256(content).hexdigest() != digest:
        raise UserError("offline.merge-replies", path=shard.folder / REPLIES, report=shard.path)
    return content


def journals_of(shards: Sequence[StoredRun]) -> list[Journal]:
    """None of them, unless each shard that failed came with its own."""
    journals = []
    for shard in shards:
        journal, path = None, shard.folder / JOURNAL
        if shard.unwritten is not None or is_journal(path):
            with stored_lines(path) as lines:
                journal = read_journal(lines, path)
        if journal and _is_of(journal, shard.report):
            journals.append(journal)
        elif shard.report.causes:
            return []
    return journals


def _is_of(journal: Journal, report: Report) -> bool:
    started = journal.started
    when = started.origin.started.isoformat(timespec="seconds")
    return (started.kind, started.scope, when) == (report.kind, report.scope, report.started)


def load_shards(paths: Sequence[Path]) -> list[StoredRun]:
    """In the order of their numbers."""
    shards = [load_run(path) for path in paths]
    by_number: dict[int, StoredRun] = {}
    for shard in shards:
        number, count = shard.report.scope.shard or (0, 0)
        if not 1 <= number <= count or shard.report.kind == "replay":
            raise UserError("offline.not-a-shard", path=shard.path)
        start_of(shard.report, shard.path)
        for name, value in _SHARED.items():
            if value(shard.report) != value(shards[0].report):
                raise UserError("offline.mixed", first=shards[0].path, path=shard.path, name=name)
        if (first := by_number.setdefault(number, shard)) is not shard:
            part = f"{number}/{count}"
            raise UserError("offline.shard-twice", first=first.path, path=shard.path, shard=part)
    if len(shards) < count:
        numbers = range(1, min(count, len(shards) + _SHOWN_GAPS) + 1)
        gaps = [f"{number}/{count}" for number in numbers if number not in by_number]
        if len(shards) + len(gaps) < count:
            gaps.append("...")
        raise UserError("offline.shard-gap", shards=", ".join(gaps))
    return [by_number[number] for number in sorted(by_number)]


def start_of(report: Report, where: Path) -> datetime:
    """In the run's own time zone, whose date decided which waivers had expired."""
    try:
        started = datetime.fromisoformat(report.started)
        return started if started.tzinfo else started.astimezone()
    except (ValueError, OverflowError):
        raise UserError("run.not-a-report", path=where, place="`$.started`") from None
