"""Features of each element for the `vector` extension: corner operands, and fused rounding."""

from functools import cache

import numpy as np

from ascert.model.features.call import feature
from ascert.model.features.elements import NUMBERS, bit_length, first_of
from ascert.model.features.lanes import ORDINARY, SIGNS, Codes, Lanes
from ascert.model.numerics.formats import FLOATS, Values, encode
from ascert.model.numerics.rounding import round_to
from ascert.spec.dtypes import SIZE, DType, is_integer

_MAGNITUDES = ("zero", "least", "one", "max", "inf", "signalling-nan", "nan")
_FLOAT_CORNERS = [sign + name for sign in SIGNS for name in _MAGNITUDES]
_INTEGER_CORNERS = ["zero", "one", "two", "below-top-bit", "top-bit", "above-top-bit", "all-ones"]
_CORNERS = _FLOAT_CORNERS + _INTEGER_CORNERS
FUSIONS = ("rounded-twice", "product-overflows", "product-underflows", "unfused", "same")


@cache
def corner_codes(dtype: DType) -> dict[str, int]:
    top = 1 << 8 * SIZE[dtype] - 1
    if is_integer(dtype):
        codes = [0, 1, 2, top - 1, top, top + 1, 2 * top - 1]
        return dict(zip(_INTEGER_CORNERS, codes, strict=True))
    one, inf = encode(np.array([1, np.inf]), dtype).tolist()
    codes = [0, 1, one, inf - 1, inf, inf + 1, top - 1]
    return dict(zip(_FLOAT_CORNERS, codes + [top | code for code in codes], strict=True))


def _corner(lanes: Lanes, operand: int) -> Codes:
    bits, corners = lanes.operands[operand], corner_codes(lanes.source)
    return first_of({_CORNERS.index(name): bits == code for name, code in corners.items()}, -1)


@feature("lanes", _CORNERS)
def corner(lanes: Lanes) -> Codes:
    return _corner(lanes, 0)


@feature("lanes", _CORNERS)
def right_corner(lanes: Lanes) -> Codes:
    return _corner(lanes, 1)


@feature("lanes", _CORNERS)
def addend_corner(lanes: Lanes) -> Codes:
    return _corner(lanes, 2)


@feature("lanes", NUMBERS)
def only_bit(lanes: Lanes) -> Codes:
    """If the last operand has just one bit set, the position of that bit."""
    bits = lanes.operands[-1]
    return np.where(bits & bits - 1 == 0, bit_length(bits.astype(float)) - 1, -1)


@feature("lanes", FUSIONS)
def fusion(lanes: Lanes) -> Codes:
    """Which wrong way of computing a multiply-add would change an ordinary result.

    `rounded-twice` goes through the next wider type. The next three round the product first.
    """
    form, (left, right, addend) = FLOATS[lanes.source], lanes.values

    def differs(total: Values) -> np.ndarray:
        return np.not_equal(*(round_to(each, form, "RINT") for each in (total, lanes.exact)))

    product = left * right
    wider = product + addend
    if lanes.source != "float":
        wider = round_to(lanes.exact, FLOATS["float"], "RINT")
    ways = {
        -1: lanes["value"] != ORDINARY,
        0: differs(wider),
        1: np.abs(product) > form.max,
        2: (np.abs(product) < form.least_normal) & differs(addend),
        3: differs(round_to(product, form, "RINT") + addend),
    }
    return first_of(ways, 4)
