"""How a command that has a verdict ends: its files, its summary and its exit code."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from ascert.cli import output, signals
from ascert.cli.common import typed_device_options
from ascert.cli.folder import check_folder, fresh_folder, set_aside, write_folder
from ascert.conformance.journal.file import JournalFile
from ascert.conformance.results import EXIT_CODES, Report
from ascert.conformance.verdicts.record import Record, without_files
from ascert.reports.replay import replay_command
from ascert.reports.terminal import summary
from ascert.spec.language import UserError


@contextmanager
def replacing_last_run(folder: Path | None) -> Iterator[None]:
    """Sets the folder's last run aside if this command fails.

    It is for commands that may read from their own folder, and so cannot clear it first.
    """
    try:
        check_folder(folder)
        yield
    except BaseException:
        if folder:  # the last run's verdict must not stand for one that failed
            with suppress(UserError):
                set_aside(folder)
        raise


def finish(record: Record, folder: Path | None, journal: JournalFile | None = None) -> int:
    """Writes the files, prints the verdict and returns the exit code.

    The verdict is printed even if the files cannot be written, and the other way round.
    """
    signals.ignore()
    try:
        if options := typed_device_options():
            record = Record(replace(record.report, device_options=options), record.files)
        folder = folder or fresh_folder(record.report.kind)
        report = write_folder(record, folder, journal)
    except (UserError, OSError):
        show_summary(without_files(record.report))
        raise
    show_summary(report)
    with output.if_anyone_reads():
        output.tell("cli.written", folder=folder)
    return EXIT_CODES[report.verdict]


def show_summary(report: Report) -> None:
    with output.if_anyone_reads():
        output.show(lambda lang: summary(report, lang, partial(replay_command, report)))
