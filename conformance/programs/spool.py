"""Keeps programs and replies out of memory: those of the full tier take hundreds of megabytes."""

import hashlib
import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, SupportsBytes

_IN_MEMORY_BYTES = 1 << 20  # so a small run needs no file
_PIECE_BYTES = 1 << 20


class Spool:
    """A temporary file, which lasts as long as anything that it keeps."""

    def __init__(self) -> None:
        self._size = 0

    def keep(self, data: bytes) -> SupportsBytes:
        """`bytes()` of the result is `data`. On a full disk it stays in memory."""
        start = self._size - _IN_MEMORY_BYTES
        self._size += len(data)
        if start >= 0:
            with suppress(OSError):
                if os.pwrite(self.descriptor, data, start) == len(data):
                    return _Kept(self, start, len(data))
        return data

    @cached_property
    def descriptor(self) -> int:
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file.fileno()


class _Kept(NamedTuple):
    spool: Spool
    start: int
    size: int

    def __bytes__(self) -> bytes:
        return os.pread(self.spool.descriptor, self.size, self.start)


class Pieces(list[SupportsBytes]):
    """The content of a long file."""

    def __bytes__(self) -> bytes:
        return b"".join(map(bytes, self))


def pieces_of(content: SupportsBytes) -> Iterator[bytes]:
    return in_long_pieces(map(bytes, content if isinstance(content, Pieces) else [content]))


def in_long_pieces(parts: Iterable[bytes]) -> Iterator[bytes]:
    """Joined to a size that is quick to write and cheap to hold."""
    piece = bytearray()
    for part in parts:
        piece += part
        if len(piece) >= _PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
    yield bytes(piece)


def digest_of(parts: Iterable[SupportsBytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(bytes(part))
    return digest.hexdigest()
