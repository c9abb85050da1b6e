"""The programs that `ascert replay` is given: files, folders of them, and the folders of runs."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ascert.conformance.diagnosis.focus import Focus
from ascert.conformance.programs.case import Case
from ascert.conformance.verdicts.failure_files import focus_of
from ascert.conformance.verdicts.stored import JOURNAL, REPORT
from ascert.spec.files import os_error, read_document
from ascert.spec.language import UserError, printable
from ascert.spec.program import parse_program

_SUFFIXES = (".json", ".yaml", ".yml")

Replayed = tuple[Case, Focus | None]


def load_programs(paths: Sequence[Path]) -> list[Replayed]:
    """Each file once. Its id is its name, with its folder if another file has that name too."""
    files = {file.resolve(): file for path in paths for file in _files_in(path)}.values()
    names, programs = Counter(file.name for file in files), []
    for file in files:
        document = read_document(file)
        name = file.name if names[file.name] == 1 else f"{file.name} ({file.parent})"
        case = Case.from_file(printable(name), parse_program(document, file))
        if not case.steps:
            raise UserError("input.no-steps", path=file)
        programs.append((case, focus_of(document)))
    return programs


def _files_in(path: Path) -> list[Path]:
    """A folder with none is an error, or a mistyped one would add nothing and pass."""
    try:
        if not path.is_dir():
            return [path]
        is_run = any((path / name).exists() for name in (REPORT, JOURNAL))
        folder = path / "failures" if is_run else path
        entries = sorted(folder.iterdir()) if folder.exists() else []
    except OSError as error:
        raise os_error(error, path) from None
    files = [e for e in entries if e.suffix.lower() in _SUFFIXES and not e.name.startswith(".")]
    if not files:
        raise UserError("run.no-failure-files" if is_run else "run.no-program-files", path=path)
    return files
