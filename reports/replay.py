"""The command that runs a failure file again. It works from any folder."""

import os
import shlex
from pathlib import Path

from msgspec.structs import replace

from ascert.conformance.results import Report
from ascert.reports.document import Command
from ascert.reports.view import ReportView
from ascert.spec.language import printable


def located(report: Report, folder: Path) -> Report:
    """The report, with `folder` recorded as the place where its files are now."""
    return replace(report, folder=as_text(str(folder.resolve())))


def as_text(argument: str) -> str:
    """Replaces any bytes that are not UTF-8, which a path may hold but JSON may not."""
    return os.fsencode(argument).decode(errors="replace")


def replay_command(report: Report, file: str) -> str:
    """The command line. `TARGET` and `DIR` are placeholders for what the run did not record."""
    options = list(report.device_options)
    if not options:
        options = ["--target", report.target if _is_live(report) else "TARGET"]
        if report.amended_rules:
            options += ["--spec", "DIR"]
    options += [f"--reading={point}={reading}" for point, reading in report.scope.pinned.items()]
    if report.scope.edition:
        options.append(f"--edition={report.scope.edition}")
    return " ".join(map(_quoted, ["ascert", "replay", str(Path(report.folder, file)), *options]))


def replay_block(view: ReportView, file: str) -> Command:
    report, needs = view.report, []
    if not report.folder:
        needs.append("file")
    if not report.device_options:
        if not _is_live(report):
            needs.append("target")
        elif report.target.startswith(("exec:", "python:", "lib:")):
            needs.append("target-dir")
        if report.amended_rules:
            needs.append("spec")
    advice = " ".join(view.phrase(f"replay-needs-{need}") for need in needs)
    return Command(view.text("row-replay"), replay_command(report, file), advice)


def _is_live(report: Report) -> bool:
    return bool(report.target) and not report.target.startswith("offline:")


def _quoted(word: str) -> str:
    """Quotes a word for the shell, with control characters escaped so that it is safe to show."""
    if printable(word) == word and "\n" not in word and "\t" not in word:
        return shlex.quote(word)
    escaped = (
        chr(byte) if 32 <= byte < 127 and byte not in b"'\\" else f"\\{byte:03o}"
        for byte in word.encode(errors="replace")
    )
    return f"$'{''.join(escaped)}'"
