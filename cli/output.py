"""What the commands print, in the chosen language or both."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import TextIO, cast, get_args

import click

from ascert.spec.language import (
    Language,
    LanguageChoice,
    Note,
    languages,
    locale_language,
    note,
    printable,
)

_CHOICES: tuple[LanguageChoice, ...] = get_args(LanguageChoice)
_choice: LanguageChoice = "en"
_PLAIN_PROGRESS_SECONDS = 10


def language() -> LanguageChoice:
    return _choice


def shown_languages() -> tuple[Language, ...]:
    return languages(_choice)


def choose_language(arguments: Sequence[str], configured: object = None) -> None:
    """Looks ahead for `--lang`, since a usage error must already be in that language."""
    global _choice
    words = [part for word in arguments for part in word.split("=", 1)]
    given = [value for flag, value in pairwise(words) if flag == "--lang"]
    wanted = [*reversed(given), configured]
    _choice = next(
        (known for value in wanted for known in _CHOICES if known == value), locale_language()
    )


lang_option = click.option("--lang", type=click.Choice(_CHOICES), expose_value=False)


def show(render: Callable[[Language], str]) -> None:
    """Print a text once for each chosen language."""
    print(
        "\n\n".join(dict.fromkeys(printable(render(lang)) for lang in shown_languages())),
        flush=True,
    )


def tell(key: str, /, **values: object) -> None:
    for lang in shown_languages():
        print(printable(note(key, **values).in_(lang)), flush=True)


def notify(notice: Note) -> None:
    """Prints a notice on stderr, in each chosen language."""
    for lang in shown_languages():
        print(printable(notice.in_(lang)), file=_STDERR)


def complain(problem: Note) -> None:
    notify(note("cli.error", problem))


@contextmanager
def if_anyone_reads(name: str = "stdout") -> Iterator[None]:
    """Ignores a closed terminal or pipe, for text whose loss must not end a run."""
    try:
        yield
    except OSError:
        # What is left in the stream's buffer would otherwise fail again when Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), getattr(sys, name).fileno())


class _Stderr(io.TextIOBase):
    """Writes to whatever `sys.stderr` is at the time, and never fails."""

    def write(self, text: str) -> int:
        with if_anyone_reads("stderr"):
            sys.stderr.write(text)
            sys.stderr.flush()
        return len(text)

    def isatty(self) -> bool:
        return sys.stderr.isatty()


_STDERR = cast(TextIO, _Stderr())


def emit(document: str | bytes) -> None:
    """Prints a document for a file or another program, as UTF-8 whatever the locale is."""
    sys.stdout.flush()
    sys.stdout.buffer.write(document.encode() if isinstance(document, str) else document)
    sys.stdout.buffer.flush()


@contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal; in a log, a line now and then. Both go to stderr."""
    if not sys.stderr.isatty():
        last = time.monotonic()

        def log(done: int, total: int) -> None:
            nonlocal last
            if time.monotonic() - last >= _PLAIN_PROGRESS_SECONDS:
                last = time.monotonic()
                print(f"{done}/{total}", file=_STDERR)

        yield log
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (rich.BarColumn(), rich.MofNCompleteColumn(), rich.TimeRemainingColumn())
    bar = rich.Progress(
        *columns,
        console=Console(file=_STDERR),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task("")

    def draw(done: int, total: int) -> None:
        if not bar.live.is_started:  # its thread must not exist when workers are forked
            bar.start()
        bar.update(task, completed=done, total=total)

    try:
        yield draw
    finally:
        bar.stop()
