"""Features of a matrix product: its size, and what its sums ask of an accumulator."""

from collections.abc import Callable, Iterator

import numpy as np

from ascert.model.features.call import Call, feature
from ascert.model.features.lanes import least_normal, value_range
from ascert.model.numerics.formats import FLOATS, Mask, Values, as_bits, decode
from ascert.model.switches import read_as
from ascert.spec.dtypes import DType, is_integer, short_name
from ascert.spec.fields import HIFLOAT8

TILE = 16
# Past each of these, a dimension takes a further tile, panel or pass.
DIMENSIONS = {"m": (16, 64, 256), "n": (16, 64, 256), "k": (32, 128, 256, 512)}
SUMS = (
    "extremes",
    "cancels",
    "full-product",
    "widest-first",
    "widest-last",
    "zero-row",
    "zero-column",
    "sparse",
    "subnormal",
)
STRUCTURES: dict[str, Callable[[Values], object]] = {
    "identity": lambda x: np.array_equal(x, np.eye(len(x))),
    "unit-upper": lambda x: _is_unit_upper(x),
    "unit-lower": lambda x: _is_unit_upper(x.T),
    "diagonal": lambda x: np.array_equal(x, np.diag(x.diagonal())) and np.ptp(x.diagonal()),
    "permutation": lambda x: np.array_equal(x @ x.T, np.eye(len(x))) and not x.diagonal().all(),
    "symmetric": lambda x: np.array_equal(x, x.T) and x.all() and np.unique(x).size > 2,
    "constant": lambda x: x.all() and not np.ptp(x),
    "rows-alike": lambda x: _rows_differ_at_end(x),
    "columns-alike": lambda x: _rows_differ_at_end(x.T),
    "least-or-zero": lambda x: np.unique(x).size == 2 and x.min() < x.max() == 0,
    "half-sparse": lambda x: not x[:, :4].any() and x[:, 4:8].all(),
    "coarse-first-tile": lambda x: (x[:TILE, :TILE] == 1).all() and np.ptp(x),
}
DEEP = 4 * TILE  # a depth at which packing operands into a narrower type pays off
NARROW_TOPS = (8, 15, 128, 255)  # each is just past a signed type, or ends an unsigned one
_MOST_CODES = 240  # an 8-bit type has a few more finite numbers
_LONG = 1000
_FLOAT_BITS = 24


@feature()
def operand_types(call: Call) -> str:
    return f"{short_name(call.step.aType)}-by-{short_name(call.step.bType)}"


@feature("several")
def dimensions(call: Call) -> Iterator[str]:
    """How m, n and k lie to the tile sizes. A wrong index shows only if all three exceed 1."""
    sizes = {name: getattr(call.step, name) for name in DIMENSIONS}
    yield from (
        f"{name}:longest"
        for name, size in sizes.items()
        if size > _LONG and (name != "k" or size % TILE)
    )
    if not any(size % TILE for size in sizes.values()):
        yield "all:whole"
    if min(sizes.values()) > 1:
        for name, size in sizes.items():
            ending = "ragged" if size % TILE else "whole"
            yield from (f"{name}:past-{at}:{ending}" for at in DIMENSIONS[name] if size > at)
        if all(size > 2 * TILE and size % TILE for size in sizes.values()):
            yield "all:ragged"
        if min(sizes.values()) >= 4 * TILE:
            yield "all:four-tiles"
        if sizes["m"] * sizes["n"] > 1 << 13:
            yield "result:past-2^13"


@feature("several")
def sums(call: Call) -> list[str]:
    step, (a, a_type, b, b_type) = call.step, matrices_of(call)
    total, sizes = a @ b, np.abs(a) @ np.abs(b)
    # Products of the largest 16-bit and 32-bit floats would overflow, so theirs stop at half's.
    a_top, b_top = (min(value_range(each)[1], 2.0**15) / 2 for each in (a_type, b_type))
    extreme_terms = (np.abs(a) > a_top).astype(float) @ (np.abs(b) > b_top)
    # The widest sums use all 24 bits of a float. For integers, they need more than that.
    is_widest = _needs_bits(total, _FLOAT_BITS + (1 if is_integer(a_type) else 0)) & (step.k > TILE)
    first_is_largest = _first_terms(a, b) >= _first_terms(a[:, ::-1], b[::-1])
    a_bits, b_bits = (
        7 if is_integer(x) else min(FLOATS[x].fraction_bits + 1, _FLOAT_BITS // 2)
        for x in (a_type, b_type)
    )
    holds = {
        "extremes": (extreme_terms >= 2) & (np.abs(total) == sizes),
        "cancels": (total != 0) & (np.abs(total) * 256 < sizes),
        "full-product": _needs_bits(a, a_bits).astype(float) @ _needs_bits(b, b_bits) > 0,
        "widest-first": is_widest & first_is_largest,
        "widest-last": is_widest & ~first_is_largest,
        "zero-row": ~a.any(axis=1) & a.any(),
        "zero-column": ~b.any(axis=0) & b.any(),
        "sparse": ~a[:, :TILE].any(axis=1) & a.any(axis=1),
        "subnormal": (a != 0) & (np.abs(a) < least_normal(a_type)) & (not is_integer(a_type)),
    }
    return [name for name in SUMS if holds[name].any()]


@feature("several")
def structure(call: Call) -> Iterator[str]:
    """Structures of an operand that a fast path may look for, and whether it has most codes."""
    a, _, b, _ = matrices_of(call)
    if call.step.a == call.step.b and call.step.m == call.step.n == call.step.k > TILE:
        yield "same-bytes"
    for side, matrix in {"left": a, "right": b}.items():
        if call.step.k >= DEEP and not (matrix % 1).any() and matrix.max() in NARROW_TOPS:
            yield f"{side}:whole-to-{int(matrix.max())}"
        if np.unique(matrix).size > _MOST_CODES:
            yield f"{side}:most-codes"
        if TILE < len(matrix) == matrix.shape[1]:
            yield from (f"{side}:{name}" for name, holds in STRUCTURES.items() if holds(matrix))


@feature("several")
def leaves_out(call: Call) -> Iterator[str]:
    """What this product lacks that the previous one had. A buffer may still hold the old data."""
    if not call.alike:
        return
    changes = {name: getattr(call.step, name) - getattr(call.alike.step, name) for name in "mnk"}
    if len(changed := [name for name in changes if changes[name]]) == 1:
        yield from (name for name in changed if changes[name] < 0)
    elif not changed:
        a = matrices_of(call)[0]
        tiles = {"first-tile": a[:, :TILE], "last-tile": a[:, (a.shape[1] - 1) // TILE * TILE :]}
        yield from (name for name, tile in tiles.items() if a.any() and not tile.any())


def matrices_of(call: Call) -> tuple[Values, DType, Values, DType]:
    step = call.step
    code = int(call[call.spec.fields[HIFLOAT8].label])
    a_type, b_type = read_as(call.spec, step.aType, step.bType, code)
    a = decode(as_bits(bytes.fromhex(step.a), a_type), a_type).reshape(step.m, step.k)
    b = decode(as_bits(bytes.fromhex(step.b), b_type), b_type).reshape(step.k, step.n)
    return a, a_type, b, b_type


def _is_unit_upper(matrix: Values) -> bool:
    return np.array_equal(np.tril(matrix), np.eye(len(matrix))) and bool(np.triu(matrix, 1).any())


def _rows_differ_at_end(matrix: Values) -> bool:
    return bool(np.ptp(matrix[:, -1])) and not np.ptp(matrix[:, :-1], axis=0).any()


def _needs_bits(values: Values, bits: int) -> Mask:
    is_lost: Mask = np.frexp(values)[0] * 2.0 ** (bits - 1) % 1 != 0
    return is_lost


def _first_terms(a: Values, b: Values) -> Values:
    """For each sum, the magnitude of the term with the first non-zero element of the left row."""
    first = (a != 0).argmax(axis=1)
    terms: Values = np.abs(a[np.arange(len(a)), first][:, None] * b[first])
    return terms
