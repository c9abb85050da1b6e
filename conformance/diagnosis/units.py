"""The classes of a call's elements and blocks."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.conformance.diagnosis.examined import Places
from ascert.model.expected import Elements
from ascert.model.features import FEATURES, Call
from ascert.model.features.lanes import Codes, lanes_of
from ascert.model.numerics.formats import decode
from ascert.spec.dtypes import SIZE, has_four_bits, is_integer

# For each feature and its labels, every unit's index into them; -1 is no value.
Axes = dict[tuple[str, tuple[str, ...]], Codes]

PLACES = ("place", "in-tail")  # of an element, in a call of more than one vector
_MOVED = ("exact", "toward-zero", "away-from-zero")
_FIRST_OR_LATER = ("first", "later")
_LOOPS = ("loop2", "loop1")


def classes(axes: Axes, size: int) -> Places:
    """One number for each unit, the same for those that are alike on every axis."""
    keys = np.zeros(size, np.intp)
    for (_, labels), codes in axes.items():
        keys = keys * (len(labels) + 1) + codes + 1
    return keys


@lru_cache(maxsize=1 << 14)
def class_terms(axes: tuple[tuple[str, tuple[str, ...]], ...], key: int) -> tuple[str, ...]:
    terms = []
    for name, labels in reversed(axes):
        key, code = divmod(key, len(labels) + 1)
        if code:
            terms.append(f"{name}={labels[code - 1]}")
    return tuple(terms)


def lane_terms(call: Call, places: Places) -> list[tuple[str, ...]]:
    """Those of each class that has one of these elements."""
    expected = call.outcome.expected
    assert isinstance(expected, Elements)
    axes = lane_axes(call) if expected.operands else {}
    keys = np.unique(classes(axes, expected.bits.size)[places]).tolist()
    return [class_terms(tuple(axes), key) for key in keys]


@np.errstate(all="ignore")
def lane_axes(call: Call) -> Axes:
    lanes, transfer = lanes_of(call), call.outcome.transfer
    names = ["value", "sign"]
    if lanes.source != "fp8_e8m0_t":  # which has no zero, subnormal or Inf
        names += ["left", "right"][: len(lanes.operands)]
    names += PLACES if lanes.size > lanes.per_vector else ()
    names += ["nibble"] if has_four_bits(lanes.source, lanes.result) else []
    is_whole = is_integer(lanes.source) and is_integer(lanes.result)
    names += [] if is_whole else ["dropped"]
    axes = {(name, tuple(FEATURES[name].labels)): lanes[name] for name in names}
    elements = transfer.elements if transfer else call.outcome.expected
    assert isinstance(elements, Elements)
    result = decode(elements.bits, elements.operation.result_type)
    if is_integer(lanes.result):  # wrapping can give it another sign than the exact result's
        axes["result-sign", ("-",)] = (result < 0).astype(np.intp) - 1
    if not is_whole:
        change = np.abs(result) - np.abs(lanes.exact)
        is_rounded = lanes["dropped"] >= 0
        axes["moved", _MOVED] = np.where(is_rounded, 1 + (change > 0), (change == 0) - 1)
        axes["inexact", ("yes",)] = is_rounded.astype(np.intp) - 1
    return axes


def block_axes(call: Call) -> tuple[Axes, NDArray[Any], Callable[[Places], Places]]:
    """Also which units are read, and the unit of each byte that the copy writes.

    A block is two units, its data and its fill. Those of an atomic write or a conversion are its
    elements.
    """
    transfer = call.outcome.transfer
    assert transfer
    region, axes = transfer.destination, Axes()
    is_read = np.frombuffer(call.effect.bytes_read, bool).reshape(region.blocks, region.length)
    if transfer.elements:
        size = SIZE[transfer.elements.operation.result_type]
        axes, is_read = lane_axes(call), is_read[:, ::size].copy()

        def units_of(written: Places) -> Places:
            return written // size
    else:
        data = slice(transfer.left, transfer.left + transfer.data_length)
        in_data = is_read[:, data].sum(axis=1)
        is_read = np.stack([in_data > 0, is_read.sum(axis=1) > in_data], axis=1)
        axes["part", ("data", "fill")] = np.arange(is_read.size) & 1

        def units_of(written: Places) -> Places:
            block, offset = np.divmod(written, region.length)
            units: Places = 2 * block + ((offset < data.start) | (offset >= data.stop))
            return units

    if region.dims:
        blocks = np.arange(is_read.size) // is_read.shape[1]
        outer, inner, block = np.unravel_index(blocks, [count for count, _ in region.dims])
        for name, index in zip(_LOOPS, (outer, inner), strict=True):
            axes[name, ("later",)] = np.minimum(index, 1) - 1
        axes["iteration", _FIRST_OR_LATER] = np.minimum(outer + inner, 1)
        axes["block", _FIRST_OR_LATER] = np.minimum(block, 1)
    return axes, is_read.ravel(), units_of
