"""Faults in a datapath's wiring. They spoil any value, so no condition on values describes them."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ascert.conformance.diagnosis.examined import Places
from ascert.conformance.diagnosis.recomputing import Recompute
from ascert.model.expected import Elements
from ascert.model.features.lanes import VECTOR_BYTES
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.conversion import Conversion
from ascert.model.numerics.formats import Bits, show_number
from ascert.spec.language import Note, note

Miswiring = tuple[Note, str, Recompute]  # in words, with what it is about
_WITNESSES = 32  # wrong elements, on which each bit of an operand is tried


def miswirings(old: Elements, got: Bits, wrong: Places, all_wrong: Places) -> Iterator[Miswiring]:
    """`got` is the device's whole answer to one call, and is `wrong` at some places.

    `all_wrong` also has the wrong places of other calls, and tells which lanes are at fault.
    """
    first = int(wrong[0])
    per_vector = VECTOR_BYTES // max(each.itemsize for each in (old.bits, *old.operands))
    period = int(np.gcd.reduce(all_wrong - first, initial=per_vector))
    lanes = slice(first % period, None, period)
    where = note("as-if.every-result")
    if period > 1:
        where = note("as-if.lane", first=lanes.start, second=lanes.start + period)
        yield _constant(old, got[first : first + 1], lanes, where)
    if first == got.size - 1:
        yield _constant(old, got[first:], slice(-1, None), note("as-if.last-result"))
    flipped = int(got[first] ^ old.bits[first])
    if flipped.bit_count() == 1:
        bit, level = flipped.bit_length() - 1, int(int(got[first]) & flipped > 0)
        words = note("as-if.stuck", where, bit=bit, value=level)
        yield words, "stuck", partial(_with_results, lanes, partial(_stuck, bit, level))
    for key, edit in (("bytes-reversed", np.ndarray.byteswap), ("pairs-swapped", _pairs_swapped)):
        yield note(f"as-if.{key}"), key, partial(_with_results, slice(None), edit)
    yield from _stuck_operands(old, got, wrong[:_WITNESSES])


def _constant(old: Elements, value: Bits, lanes: slice, where: Note) -> Miswiring:
    """Only 0 is the same number in every type."""
    dtype = old.operation.result_type

    def recompute(each: Elements) -> Elements:
        if value.any() and each.operation.result_type != dtype:
            return each
        return _with_results(lanes, lambda bits: np.full_like(bits, value[0]), each)

    shown = show_number(value, dtype) if value.any() else "0"
    return note("as-if.constant-in", where, value=shown), where.key, recompute


def _stuck_operands(old: Elements, got: Bits, wrong: Places) -> Iterator[Miswiring]:
    """Those bits whose flipping gives all of these wrong answers."""
    if not isinstance(old.operation, Conversion | Arithmetic):
        return
    for number, operand in enumerate(old.operands):
        masks = 1 << np.arange(8 * operand.itemsize, dtype=operand.dtype)
        tried = [np.tile(each[wrong], masks.size) for each in old.operands]
        tried[number] ^= masks.repeat(wrong.size)
        fits = (old.operation.apply(*tried).reshape(-1, wrong.size) == got[wrong]).all(axis=1)
        where = note("as-if.operand", number=number + 1) if tried[1:] else note("as-if.input")
        for bit in np.flatnonzero(fits).tolist():
            level = int(not operand[wrong[0]] & masks[bit])
            words = note("as-if.stuck", where, bit=bit, value=level)
            yield words, "operand", partial(_with_operand, number, partial(_stuck, bit, level))


def _stuck(bit: int, level: int, bits: Bits) -> Bits:
    if bit >= 8 * bits.itemsize:
        return bits
    mask = bits.dtype.type(1 << bit)
    return bits | mask if level else bits & ~mask


def _pairs_swapped(bits: Bits) -> Bits:
    return bits.take(np.arange(bits.size) ^ 1, mode="clip")


def _with_results(lanes: slice, edit: Callable[[Bits], Bits], old: Elements) -> Elements:
    bits = old.bits.copy()
    bits[lanes] = edit(bits[lanes])
    return Elements(old.operation, old.operands, bits)


def _with_operand(number: int, edit: Callable[[Bits], Bits], old: Elements) -> Elements:
    if not isinstance(old.operation, Conversion | Arithmetic):
        return old
    operands = tuple(edit(x) if at == number else x for at, x in enumerate(old.operands))
    return Elements(old.operation, operands, old.operation.apply(*operands))
