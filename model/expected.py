"""What a conforming device may answer to a step that returns something."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ascert.model.memory import KNOWN, UNKNOWN
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.formats import Bits, Mask, as_bits, decode
from ascert.spec.dtypes import SIZE, DType

# An element in memory that may be any NaN, or either zero, is *loose*. The flags of its bytes
# count up from a code for its type and set, so overwriting any of them makes the rest unknown.
ANY_NAN: dict[DType, int] = {"half": 0x10, "bfloat16_t": 0x20, "float": 0x30}
ANY_ZERO: dict[DType, int] = {"half": 0x18, "bfloat16_t": 0x28, "float": 0x38}
_ONLY_KNOWN = bytes([UNKNOWN] * KNOWN + [KNOWN])


def drop_loose(cells: bytearray) -> None:
    cells[1::2] = cells[1::2].translate(_ONLY_KNOWN)


@dataclass(slots=True)
class RegisterBits:
    """What GetCtrlSpr returns. `mask` marks the bits that it read, at their places in CTRL."""

    value: int
    unjudged: int
    start: int
    mask: int

    def wrong_bits(self, actual: int) -> int:
        if not -(1 << 63) <= actual < 1 << 64:
            return -1
        return (actual ^ self.value) & ~self.unjudged & ((1 << 64) - 1)


@dataclass(slots=True)
class MemoryImage:
    """`data` is one allowed answer, and `flags` marks each byte as known, unknown or loose."""

    data: bytes
    flags: bytes

    def wrong(self, actual: bytes) -> NDArray[np.intp]:
        """The offsets of the bytes that are not allowed."""
        flags, got = np.frombuffer(self.flags, np.uint8), np.frombuffer(actual, np.uint8)
        wrong = (got != np.frombuffer(self.data, np.uint8)) & (flags == KNOWN)
        for dtype, is_nan, elements in self.loose_elements():
            values = decode(as_bits(got[elements].tobytes(), dtype), dtype)
            wrong[elements[~np.isnan(values) if is_nan else values != 0]] = True
        return np.flatnonzero(wrong)

    def known(self) -> Mask:
        """For each byte, whether it has one right value."""
        known: Mask = np.frombuffer(self.flags, np.uint8) == KNOWN
        return known

    def loose_elements(self) -> Iterator[tuple[DType, bool, NDArray[np.intp]]]:
        """For each type, the any-NaN and the either-zero elements, as rows of byte offsets."""
        if not self.flags.translate(None, bytes((KNOWN, UNKNOWN))):
            return
        flags = np.frombuffer(self.flags + bytes(8), np.uint8)
        for is_nan, codes in ((True, ANY_NAN), (False, ANY_ZERO)):
            for dtype, code in codes.items():
                steps = np.arange(SIZE[dtype])
                rows = np.flatnonzero(flags == code)[:, None] + steps
                yield dtype, is_nan, rows[(flags[rows] == code + steps).all(axis=1)]


class Operation(Protocol):
    """A computation with its CTRL state and readings already resolved."""

    @property
    def result_type(self) -> DType: ...

    def tolerates(self, operands: tuple[Bits, ...], expected: Bits, actual: Bits) -> Mask:
        """Where `actual` differs from `expected` but is right all the same."""

    def rules(self, operands: tuple[Bits, ...]) -> list[str]:
        """The rules that decide these elements, most specific first."""


@dataclass(slots=True)
class Elements:
    """The result of a computation. `operands` has an array for each operand, or none for Mmad."""

    operation: Operation
    operands: tuple[Bits, ...]
    bits: Bits

    @property
    def data(self) -> bytes:
        return self.bits.tobytes()

    @property
    def judged(self) -> Mask:
        """Which elements are judged. Any value is right for the others."""
        if isinstance(self.operation, Arithmetic):
            return self.operation.judged(self.operands)
        return np.ones(self.bits.size, bool)

    def wrong(self, actual: bytes | bytearray) -> NDArray[np.intp]:
        """The indices of the elements that are not allowed."""
        got = np.frombuffer(actual, self.bits.dtype)
        differ = np.flatnonzero(got != self.bits)
        if not differ.size:
            return differ
        operands = tuple(operand[differ] for operand in self.operands)
        return differ[~self.operation.tolerates(operands, self.bits[differ], got[differ])]

    def required_bits(self) -> Bits:
        """For each element, a mask of the bits that every right answer shares.

        It only tries values near the expected one, which is enough for sets such as "any NaN".
        """
        flips, free = _single_bits(self.bits.dtype), self._some_free_bits()
        if (loose := np.flatnonzero(free)).size:
            nearby = self.bits[loose, None] ^ np.concatenate([flips, flips ^ flips[0]])
            free[loose] |= self._free_bits(loose, nearby)
        return ~free

    def _some_free_bits(self) -> Bits:
        """A quick test for elements with several right values. It tries a few flips, and 0."""
        others = self.bits[:, None] ^ _single_bits(self.bits.dtype).take((0, 3, -1, 0))
        others[:, -1] = 0
        return self._free_bits(slice(None), others)

    def _free_bits(self, chosen: slice | NDArray[np.intp], others: Bits) -> Bits:
        """For each chosen element, the bits that differ in a right value among its `others`."""
        bits, width = self.bits[chosen], others.shape[1]
        operands = tuple(operand[chosen].repeat(width) for operand in self.operands)
        is_right = self.operation.tolerates(operands, bits.repeat(width), others.ravel())
        differing = (others ^ bits[:, None]) * is_right.reshape(others.shape)
        free: Bits = np.bitwise_or.reduce(differing, axis=1)
        return free

    def known(self) -> Mask:
        """For each byte, whether its element has one right value."""
        known: Mask = self._some_free_bits() == 0
        return known.repeat(self.bits.itemsize)


@cache
def _single_bits(kind: np.dtype[Any]) -> Bits:
    bits: Bits = np.left_shift(kind.type(1), np.arange(8 * kind.itemsize, dtype=kind))
    return bits


Expected = RegisterBits | MemoryImage | Elements
