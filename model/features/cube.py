"""Features of a product that overflows, and of the data that leaves L0C."""

from collections.abc import Iterator

import numpy as np

from ascert.model.features.call import Call, feature
from ascert.model.features.lanes import NAN, Codes, Lanes, lanes_of
from ascert.model.features.matrices import TILE, matrices_of
from ascert.model.numerics.formats import FLOATS, as_bits, decode
from ascert.model.numerics.mmad import OVERFLOW, overflows
from ascert.spec.dtypes import short_name

FAR = (TILE, 64, 256)  # past each of these, a row or column is in a further tile, panel or pass
ROW_COUNTS = (1, 2, 3, 4, 5, 8, 9, 16)  # a row is 16 elements, which leave L0C together
NAN_PAYLOADS = ("dropped-bits-only", "signalling", "quiet", "all-ones")
_FLOAT = FLOATS["float"]


@feature("several")
def product_beyond(call: Call) -> Iterator[str]:
    """Why products are too large for float, each with the signs of its factors."""
    a, a_type, b, b_type = matrices_of(call)
    size, left, right = np.abs(a * b), np.isinf(a), np.isinf(b)
    kinds = {
        "inf-by-normal": left & ~right,
        "normal-by-inf": ~left & right,
        "inf-by-inf": left & right,
        "inf-by-least": left & (np.abs(b) == FLOATS[b_type].least_normal),
        "least-by-inf": right & (np.abs(a) == FLOATS[a_type].least_normal),
        "at-threshold": size == OVERFLOW,
        # The exponents alone would fit, and the product of the significands carries.
        "by-carry": (size >= OVERFLOW) & (np.frexp(a)[1] + np.frexp(b)[1] == 129) & ~left & ~right,
        "past-2^192": (size >= OVERFLOW**1.5) & (size < OVERFLOW**2 / 4),
        "far-past": (size >= OVERFLOW**2 / 4) & ~left & ~right,
    }
    signs = 2 * np.signbit(a) + np.signbit(b)
    for kind, holds in kinds.items():
        yield from (f"{kind}:{('++', '+-', '-+', '--')[at]}" for at in np.unique(signs[holds]))


@feature()
def has_inf(call: Call) -> str:
    """Whether an operand holds Inf. A device that checks only for that misses other overflows."""
    a, _, b, _ = matrices_of(call)
    return "yes" if np.isinf(a).any() or np.isinf(b).any() else "no"


@feature("several")
def product_beside(call: Call) -> list[str]:
    """The kinds of product in the result that do not overflow, and so must stay exact."""
    a, a_type, b, b_type = matrices_of(call)
    size = np.abs(a * b)[~overflows(a, b, a_type, b_type)]
    holds = {
        "zero": size == 0,
        "past-operand-range": size > max(FLOATS[a_type].max, FLOATS[b_type].max),
        "just-below": size > _FLOAT.max * 0.99,
        "ordinary": (size > 0) & (size < 256),
    }
    return [name for name, where in holds.items() if where.any()]


@feature("several")
def beyond_at(call: Call) -> Iterator[str]:
    """Where in the result the products that overflow lie."""
    a, a_type, b, b_type = matrices_of(call)
    beyond = overflows(a, b, a_type, b_type)
    if beyond.size == 1:
        yield "scalar"
    elif beyond.all() and min(beyond.shape) >= TILE:
        yield f"everywhere:{'ragged' if beyond.size % TILE**2 else 'whole'}"
    elif beyond.sum() == 1 and min(beyond.shape) > TILE:
        yield "one-element"
    for name, holds in {"row": beyond.any(axis=1), "column": beyond.any(axis=0)}.items():
        (places,) = np.nonzero(holds)
        if places.size == 1 < holds.size:
            where = {0: "first", holds.size - 1: "last"}.get(places[0], "inner")
            yield f"{name}:{where}:{'ragged' if holds.size % TILE else 'whole'}"
        yield from (f"{name}:past-{at}" for at in FAR if places[-1] >= at)


@feature()
def stored_type(call: Call) -> str:
    return short_name(call.step.dstType or call.step.dtype)


@feature()
def stored_rows(call: Call) -> str:
    return str(lanes_of(call).size // TILE)


@feature()
def last_stored_type(call: Call) -> str:
    """The type that the previous CopyOut stored."""
    return call.alike["stored-type"] if call.alike else "none"


@feature("several")
def unconverted(call: Call) -> list[str]:
    """The floats of a plain CopyOut that a conversion would saturate."""
    if call.step.dtype != "float":
        return []
    values = decode(as_bits(bytes.fromhex(call.step.data), "float"), "float")
    holds = {"+inf": values == np.inf, "-inf": values == -np.inf, "nan": np.isnan(values)}
    return [name for name, where in holds.items() if where.any()]


@feature("lanes", [str(column) for column in range(TILE)])
def tile_column(lanes: Lanes) -> Codes:
    return np.arange(lanes.size) % TILE


@feature("lanes", NAN_PAYLOADS)
def nan_payload(lanes: Lanes) -> Codes:
    """The kind of a NaN's payload. Truncating it may leave Inf, and rounding may flip the sign."""
    source, result = FLOATS[lanes.source].fraction_bits, FLOATS[lanes.result].fraction_bits
    payload = lanes.operands[0] & (1 << source) - 1
    bounds = 1 << source - result, 1 << source - 1, (1 << source) - 1
    return np.where(lanes["value"] == NAN, np.searchsorted(bounds, payload, "right"), -1)
