"""Look-up tables for operations on one operand. The operation's own routine fills its table."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Protocol

import numpy as np

from ascert.model.numerics.arrays import CHUNK, in_chunks
from ascert.model.numerics.formats import BITS_DTYPE, Bits
from ascert.spec.dtypes import DType

_CALL_COST = 1 << 12  # a routine's fixed time, as the elements that it could compute in it
_PAYBACK = 4  # a table is filled once the routine has done this many times its entries
_PARTS = 16  # of a table; one part of the largest is a chunk


class Routine(Hashable, Protocol):
    @property
    def result_type(self) -> DType: ...

    def fill(self, bits: Bits, /, *, out: Bits) -> None: ...


def through_table(routine: Routine, bits: Bits, sticky_bits: int = 0) -> Bits:
    """The routine's results. Of the low `sticky_bits`, it may only matter whether any is set."""
    if not sticky_bits:
        return _small_table_of(routine, 0).apply(bits)
    if bits.size * _PARTS < _entry_count(bits, sticky_bits):  # too short a call to gain by it
        return in_chunks(routine.fill, [bits], BITS_DTYPE[routine.result_type])
    return _large_table_of(routine, sticky_bits).apply(bits)


def _entry_count(bits: Bits, sticky_bits: int) -> int:
    return 1 << 8 * bits.itemsize - sticky_bits


class _Table:
    def __init__(self, routine: Routine, sticky_bits: int) -> None:
        self._routine, self._sticky_bits = routine, sticky_bits
        self._kind, self._spent = BITS_DTYPE[routine.result_type], 0
        self._entries: Bits | None = None

    def apply(self, bits: Bits) -> Bits:
        if self._entries is None:
            self._spent += _CALL_COST + bits.size
            size = _entry_count(bits, self._sticky_bits)
            if self._spent < _PAYBACK * size:
                return in_chunks(self._routine.fill, [bits], self._kind)
            inputs = np.arange(size, dtype=bits.dtype)
            inputs <<= bits.dtype.type(self._sticky_bits)
            # In short parts, so that a new process has little memory to page in.
            part = min(max(size // _PARTS, _CALL_COST), CHUNK)
            self._entries = in_chunks(self._routine.fill, [inputs], self._kind, part)
        return in_chunks(self._look_up, [bits], self._kind)

    def _look_up(self, bits: Bits, out: Bits) -> None:
        assert self._entries is not None
        index = bits
        if self._sticky_bits:
            # Adding all ones to the low bits carries into the lowest kept bit if any is set.
            low = bits.dtype.type((1 << self._sticky_bits) - 1)
            index = bits & low
            index += low
            index |= bits
            index >>= bits.dtype.type(self._sticky_bits)
        self._entries.take(index, out=out, mode="wrap")  # the quickest mode; none is out of range


_small_table_of = lru_cache(maxsize=64)(_Table)  # of up to 256 KiB
_large_table_of = lru_cache(maxsize=8)(_Table)  # of up to 4 MiB
