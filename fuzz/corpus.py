"""The programs that reached new bins, kept as ordinary program files from one campaign to the next.

A file's name is its *rank*, then a digest of its content. The rank is how many bins the campaign
had hit by then: the higher it is, the harder the program was to find. Only a file whose content
fits its name is ever removed.
"""

import hashlib
import re
from bisect import insort
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from ascert.conformance.programs.choices import Choices
from ascert.spec import steps as st
from ascert.spec.files import os_error, write_atomically
from ascert.spec.language import Note, UserError, note
from ascert.spec.program import PROGRAM_VERSION, load_program

MAX_PROGRAMS = 4096
MAX_BYTES = 32 << 20
MAX_PROGRAM_BYTES = 1 << 18
_PARENT_BYTES = 1 << 14  # a larger program is replayed, but is too slow to be worth mutating
_PARENT_TRIES = 8
_MOST_COMPLAINTS = 10
_OWN_NAME = re.compile(r"(\d+)-([0-9a-f]{16})\.json")


class _File(msgspec.Struct):
    program_version: Literal[1]
    steps: list[st.Step]


_DECODER, _ENCODER = msgspec.json.Decoder(_File), msgspec.json.Encoder()


def file_of(steps: st.Program) -> bytes:
    """One step a line."""
    lines = _ENCODER.encode_lines(steps).rstrip().replace(b"\n", b",\n")
    return b'{"program_version": %d, "steps": [\n%s\n]}\n' % (PROGRAM_VERSION, lines)


def steps_in(file: bytes) -> list[st.Step]:
    return _DECODER.decode(file).steps


class _Kept(NamedTuple):
    rank: int
    digest: str
    name: str
    file: bytes


class Corpus:
    """The programs that a campaign keeps. Without a `folder` they last only for that campaign.

    A problem with a file goes to `complain`, and never ends the campaign.
    """

    def __init__(
        self, folder: Path | None = None, complain: Callable[[Note], None] = lambda _: None
    ) -> None:
        self._folder, self._complain = folder, complain
        self._kept: list[_Kept] = []  # lowest rank first
        self._digests: set[str] = set()
        self._given: list[bytes] = []  # programs that someone else put in the folder
        self._bytes = 0
        if folder and folder.exists():
            self._load(folder)

    def files(self) -> list[bytes]:
        """The most valuable first."""
        return [*self._given, *(kept.file for kept in reversed(self._kept))]

    def pick_parents(self, choices: Choices, count: int) -> list[bytes]:
        """Up to `count` programs to mutate. Those of higher rank are picked more often."""
        total, found = len(self._given) + len(self._kept), list[bytes]()
        for _ in range(count * _PARENT_TRIES if total else 0):
            at = choices.below(1 + choices.below(total)) - len(self._given)
            file = self._given[at] if at < 0 else self._kept[-1 - at].file
            if len(file) <= _PARENT_BYTES:
                found.append(file)
            if len(found) == count:
                break
        return found

    def keep(self, file: bytes, rank: int) -> None:
        """Adds a program. If the corpus is full, the programs of lowest rank are removed."""
        digest = _digest(file)
        if digest in self._digests or len(file) > MAX_PROGRAM_BYTES:
            return
        new = _Kept(rank, digest, f"{rank:06}-{digest}.json", file)
        self._hold(new)
        removed = []
        while len(self._kept) > MAX_PROGRAMS or self._bytes > MAX_BYTES:
            removed.append(lowest := self._kept.pop(0))
            self._digests.remove(lowest.digest)
            self._bytes -= len(lowest.file)
        if self._folder:
            self._store(self._folder, new, removed)

    def _hold(self, kept: _Kept) -> None:
        insort(self._kept, kept)
        self._digests.add(kept.digest)
        self._bytes += len(kept.file)

    def _store(self, folder: Path, new: _Kept, removed: list[_Kept]) -> None:
        try:
            # If a file of this name exists, it is either this program or one that a user has
            # edited.
            if new not in removed and not (folder / new.name).exists():
                write_atomically(folder / new.name, new.file)
            for old in removed:
                path = folder / old.name
                if path.is_file() and path.read_bytes() == old.file:
                    path.unlink(missing_ok=True)
        except (OSError, UserError) as error:
            problem = os_error(error, folder) if isinstance(error, OSError) else error
            self._complain(note("fuzz.corpus-unwritten", problem.note))
            self._folder = None

    def _load(self, folder: Path) -> None:
        try:
            # A hidden file is one that a kill left half written, or the system's own.
            paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        except OSError as error:
            self._complain(note("fuzz.corpus-unwritten", os_error(error, folder).note))
            self._folder = None
            return
        problems = []
        for path in paths:
            try:
                if not self._load_own(path):
                    self._load_given(path)
            except UserError as error:
                problems.append(note("fuzz.corpus-left-out", error.note))
        for problem in problems[:_MOST_COMPLAINTS]:
            self._complain(problem)
        if more := len(problems[_MOST_COMPLAINTS:]):
            self._complain(note("fuzz.corpus-more-left-out", count=more, folder=folder))
        if self._given:
            self._complain(note("fuzz.corpus-given", count=len(self._given), folder=folder))

    def _load_own(self, path: Path) -> bool:
        match = _OWN_NAME.fullmatch(path.name)
        try:
            if not match or not path.is_file() or path.stat().st_size > MAX_PROGRAM_BYTES:
                return False
            file = path.read_bytes()
            steps_in(file)  # a later release may have written it
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            return False
        if _digest(file) != match[2]:
            return False
        if match[2] not in self._digests:
            self._hold(_Kept(int(match[1]), match[2], path.name, file))
        return True

    def _load_given(self, path: Path) -> None:
        if not path.is_file():
            raise UserError("input.no-steps", path=path)
        file = file_of(load_program(path).steps)
        if len(file) > MAX_PROGRAM_BYTES:
            raise UserError("fuzz.corpus-too-large", path=path, limit=MAX_PROGRAM_BYTES)
        self._given.append(file)


def _digest(file: bytes) -> str:
    return hashlib.sha256(file).hexdigest()[:16]
