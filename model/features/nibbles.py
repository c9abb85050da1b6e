"""Features of a Cast with a 4-bit type, whose elements are converted in pairs and packed."""

import numpy as np

from ascert.model.expected import Elements
from ascert.model.features.call import Call, feature
from ascert.model.features.elements import NUMBERS
from ascert.model.features.lanes import SIGNS, VALUES, Codes, Lanes, lanes_of
from ascert.model.numerics.formats import decode
from ascert.spec.dtypes import NIBBLE, has_four_bits

NIBBLES = ("low", "high")
LIKENESSES = ("all-equal", "pairs-equal", "all-positive", "all-negative")


def _of_partner(codes: Codes) -> Codes:
    return codes.reshape(-1, 2)[:, ::-1].ravel()


@feature("lanes", NIBBLES)
def nibble(lanes: Lanes) -> Codes:
    """Which half of a byte the element takes once its pair is packed."""
    return np.arange(lanes.size) % 2


@feature("lanes", VALUES)
def partner(lanes: Lanes) -> Codes:
    """The class of the other element of its pair."""
    return _of_partner(lanes["value"])


@feature("lanes", SIGNS)
def partner_sign(lanes: Lanes) -> Codes:
    return _of_partner(lanes["sign"])


@feature("lanes", NUMBERS)
def lane(lanes: Lanes) -> Codes:
    """The element's position within its vector."""
    return np.arange(lanes.size) % lanes.per_vector


@feature("lanes", NUMBERS)
def code_below(lanes: Lanes) -> Codes:
    """The largest value of the 4-bit result type that is at most the magnitude, as its code."""
    magnitudes = decode(np.arange(NIBBLE // 2 + 1, dtype=np.uint8), lanes.result)
    return np.searchsorted(magnitudes, np.abs(lanes.exact), "right") - 1


@feature("several")
def packed_byte(call: Call) -> list[str]:
    """The distinct bytes that the 4-bit inputs or results are packed into."""
    elements = call.outcome.expected
    assert isinstance(elements, Elements)
    codes = elements.operands[0] if has_four_bits(call.step.srcType) else elements.bits
    return [str(byte) for byte in np.unique(codes[::2] | codes[1::2] << 4).tolist()]


@feature("several")
def likeness(call: Call) -> list[str]:
    """What all the inputs have in common, if anything, since a fast path may look for that."""
    lanes = lanes_of(call)
    (bits,), signs = lanes.operands, lanes["sign"]
    tests = (bits == bits[:1], bits == _of_partner(bits), signs == 0, signs == 1)
    found = [name for name, holds in zip(LIKENESSES, tests, strict=True) if holds.all()]
    return found[:1] if lanes.size >= 8 else []


@feature()
def pair_count(call: Call) -> str:
    return str(lanes_of(call).size // 2)
