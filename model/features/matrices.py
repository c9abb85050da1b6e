"""Features of a matrix product: its size, and what its sums ask of an accumulator."""

from collections.abc import Iterator

import numpy as np

from ascert.model.features.call import Call, feature
from ascert.model.features.lanes import least_normal, value_range
from ascert.model.numerics.formats import as_bits, decode
from ascert.model.switches import read_as
from ascert.spec.dtypes import is_integer, short_name
from ascert.spec.fields import HIFLOAT8

TILE = 16
# Past each of these, a dimension takes a further tile, panel or pass.
DIMENSIONS = {"m": (16, 64, 256), "n": (16, 64, 256), "k": (32, 128, 256, 512)}
SUMS = ("extremes", "cancels", "wide", "zero-row", "zero-column", "sparse", "subnormal")
_WIDE_BITS = 16  # more than half or a 16-bit partial sum holds


@feature()
def operand_types(call: Call) -> str:
    return f"{short_name(call.step.aType)}-by-{short_name(call.step.bType)}"


@feature("several")
def dimensions(call: Call) -> Iterator[str]:
    """Only a product with several rows, columns and terms can show a wrong index."""
    sizes = {name: getattr(call.step, name) for name in DIMENSIONS}
    if min(sizes.values()) > 1:
        for name, size in sizes.items():
            ending = "ragged" if size % TILE else "whole"
            yield from (f"{name}:past-{at}:{ending}" for at in DIMENSIONS[name] if size > at)
        if all(size > 2 * TILE and size % TILE for size in sizes.values()):
            yield "all:ragged"


@feature("several")
def sums(call: Call) -> list[str]:
    step = call.step
    code = int(call[call.spec.fields[HIFLOAT8].label])
    a_type, b_type = read_as(call.spec, step.aType, step.bType, code)
    a = decode(as_bits(bytes.fromhex(step.a), a_type), a_type).reshape(step.m, step.k)
    b = decode(as_bits(bytes.fromhex(step.b), b_type), b_type).reshape(step.k, step.n)
    total, sizes = a @ b, np.abs(a) @ np.abs(b)
    # Products of the largest 16-bit and 32-bit floats would overflow, so theirs stop at half's.
    a_top, b_top = (min(-value_range(each)[0], 2.0**15) / 2 for each in (a_type, b_type))
    extreme_terms = (np.abs(a) > a_top).astype(float) @ (np.abs(b) > b_top)
    significant = np.frexp(total)[0] * 2.0**_WIDE_BITS % 1 != 0
    holds = {
        "extremes": (extreme_terms >= 2) & (np.abs(total) == sizes),
        "cancels": (total != 0) & (np.abs(total) * 256 < sizes),
        "wide": significant & (step.k > 1),
        "zero-row": ~a.any(axis=1) & a.any(),
        "zero-column": ~b.any(axis=0) & b.any(),
        "sparse": ~a[:, :TILE].any(axis=1) & a.any(axis=1),
        "subnormal": (a != 0) & (np.abs(a) < least_normal(a_type)) & (not is_integer(a_type)),
    }
    return [name for name in SUMS if holds[name].any()]
