"""A journal on disk, which one process at a time appends to."""

import errno
import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ascert.conformance.journal.state import MAX_LINE_BYTES, Journal, read_journal
from ascert.spec.files import os_error
from ascert.spec.language import UserError

_FIRST_BYTES = b'{"entry":"started"'


def whole_lines(file: BinaryIO) -> Iterator[bytes]:
    """A line with no end is one that a kill or a full disk cut short, and is left unread."""
    for line in iter(partial(file.readline, MAX_LINE_BYTES), b""):
        if not line.endswith(b"\n"):
            file.seek(-len(line), os.SEEK_CUR)
            return
        yield line


def is_journal(path: Path) -> bool:
    """Whether a run wrote this file, or was about to."""
    try:
        with path.open("rb") as file:
            return _FIRST_BYTES.startswith(file.read(len(_FIRST_BYTES)))
    except OSError:
        return False


@contextmanager
def stored_lines(path: Path) -> Iterator[Iterator[bytes]]:
    try:
        with path.open("rb") as file:
            yield whole_lines(file)
    except OSError as error:
        raise os_error(error, path) from None


class JournalFile:
    """It stays open, so the run goes on writing to it if another run moves it aside."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._file = os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o666), "r+b")
        except OSError as error:
            raise os_error(error, path) from None
        try:
            # Unlike flock, this lock is not passed on to forked workers.
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno in (errno.EAGAIN, errno.EACCES):  # else the file system has no locks
                self._file.close()
                raise UserError("run.still-running", path=path) from None
        self._size, self._unwritten = 0, bytearray()

    def read(self) -> Journal | None:
        """New lines will follow the last whole one."""
        journal = read_journal(whole_lines(self._file), self._path)
        self._size = self._file.tell() if journal else 0
        self._file.truncate(self._size)
        return journal

    def write(self, lines: bytes) -> None:
        """Raises `OSError` on a full disk. What is left over goes out with the next write."""
        self._unwritten += lines
        while self._unwritten:
            # Writing at an offset can safely be repeated if a signal comes just after it.
            count = os.pwrite(self._file.fileno(), self._unwritten, self._size)
            self._size += count
            del self._unwritten[:count]

    def is_at(self, path: Path) -> bool:
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(self._file.fileno()))

    def close(self) -> None:
        self._file.close()
