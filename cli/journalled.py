"""What `certify`, `fuzz` and `sweep` share: a journal, and a report however they end."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ascert.cli import common, output, signals
from ascert.cli.ending import finish
from ascert.cli.folder import check_folder, earlier_runs, fresh_folder, set_aside, take_folder
from ascert.conformance.journal.endings import reason_for
from ascert.conformance.journal.entries import Ended
from ascert.conformance.journal.file import JournalFile, stored_lines
from ascert.conformance.journal.state import Journal, read_started, scope_difference
from ascert.conformance.results import RunKind, Scope, read_report
from ascert.conformance.running.executor import Executor
from ascert.conformance.running.runner import Progress
from ascert.conformance.verdicts.record import conclude
from ascert.conformance.verdicts.stored import JOURNAL, REPORT
from ascert.spec.files import os_error
from ascert.spec.language import UserError, note
from ascert.spec.rulebook import Spec


class JournalledRun:
    """A run with a journal. Create it first, so that no error leaves the last verdict."""

    def __init__(self, kind: RunKind, folder: Path | None, scope: Scope, resume: bool) -> None:
        self._kind, self._folder = kind, folder
        self._file: JournalFile | None = None
        self._has_folder = self._has_warned = False
        if resume and folder is None:
            raise UserError("cli.resume-needs-out")
        check_folder(folder)
        stored = self._stored_journal(folder, scope) if folder and resume else None
        if folder and not stored:
            moved = set_aside(folder)
            if resume:
                output.notify(note("cli.nothing-to-resume", folder=folder))
            elif moved and not (moved / REPORT).exists() and (moved / JOURNAL).exists():
                output.notify(note("cli.unfinished-moved", folder=moved))
        self.journal = stored or Journal()
        self.journal.write = self._write

    @contextmanager
    def on_device(self) -> Iterator[tuple[Executor, Spec, Progress]]:
        """Opens the device. Once the run has begun, an interrupt still leads to a report."""
        try:
            with common.open_device() as (executor, spec), output.progress() as progress:
                yield executor, spec, progress
            signals.ignore()
        except BaseException as error:
            if not (isinstance(error, KeyboardInterrupt) and self.journal.is_open):
                self._close()
                raise
            if not self.journal.ended:
                self.journal.append(Ended(reason_for(error)))

    def finish(self) -> int:
        self._write(b"")  # the disk may have room again
        try:
            return finish(conclude(self.journal), self._folder, self._file)
        finally:
            self._close()

    def _close(self) -> None:
        if self._file:
            self._file.close()

    def _stored_journal(self, folder: Path, scope: Scope) -> Journal | None:
        """The journal of the latest run with this scope.

        If it was moved aside, it must be unfinished.
        """
        # If this start fails, the last start's pass must not be taken for its result.
        with suppress(UserError):
            if read_report(folder / REPORT).verdict == "conformant":
                set_aside(folder, keep_journal=True)
        refusal = None
        for place in (folder, *earlier_runs(folder)):
            if not (place / JOURNAL).is_file():
                continue
            with stored_lines(place / JOURNAL) as lines:
                started = read_started(lines, place / JOURNAL)
            if started is None:
                continue
            option = scope_difference(started.scope, scope)
            if started.kind == self._kind and not option:
                return self._read(place, must_be_unfinished=place != folder)
            if place == folder:
                refusal = note("run.resume-kind")
                if started.kind == self._kind:
                    refusal = note("run.resume-option", option=option)
        if refusal:
            raise UserError("run.cannot-resume", refusal)
        return None

    def _read(self, place: Path, must_be_unfinished: bool) -> Journal | None:
        file = JournalFile(place / JOURNAL)
        journal = file.read()
        if journal is None or (must_be_unfinished and not journal.ended_early):
            file.close()
            return None
        self._file = file
        return journal

    def _write(self, lines: bytes) -> None:
        """Appends to the journal. A full disk only warns, as the verdict can still be printed."""
        if not self._has_folder:
            self._folder = self._folder or fresh_folder(self._kind)
            self._file, self._has_folder = take_folder(self._folder, self._file), True
        assert self._file and self._folder
        try:
            self._file.write(lines)
        except OSError as error:
            if not self._has_warned:
                self._has_warned = True
                problem = os_error(error, self._folder / JOURNAL).note
                output.notify(note("cli.journal-unwritten", problem))
