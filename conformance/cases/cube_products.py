"""Mmad with Inf and with overflow, in both saturation modes: the values, and where they lie."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.ctrl_calls import ctrl_states
from ascert.conformance.programs.cube_operands import (
    ORDINARY,
    Pairing,
    normal_factors,
    pairings,
    threshold_factors,
)
from ascert.model.features.matrices import TILE
from ascert.model.fixpipe import CUBE
from ascert.model.numerics.formats import FLOATS, Values
from ascert.model.numerics.mmad import OVERFLOW_RULES
from ascert.spec import fields
from ascert.spec import steps as st

SATURATION_BITS = (
    fields.FLOAT_SATURATION, fields.GLOBAL, fields.NAN_SATURATION, fields.CAST_SATURATION,
)  # fmt: skip
_SIGNS = np.array([1.0, -1.0])
_INFINITIES = np.inf * _SIGNS
_ROOT = 2.0**64  # its square overflows
# The length of the operand that holds one Inf, the place of that, and the other operand's length.
_LONE = ((2, 0, 1), (3, 1, 2), (16, 0, 1), (16, 6, 1), (16, 15, 2), (17, 16, 2))


def add_cases(builder: CaseBuilder) -> None:
    for pairing in pairings(builder.spec) if CUBE in builder.extensions else ():
        reading = builder.spec.fields[fields.HIFLOAT8].codes[pairing.code].name
        prefix = f"mmad/{pairing.name}/{reading}/overflow"
        if s := builder.case(f"{prefix}/whatever-ctrl", OVERFLOW_RULES["saturate"]):
            _whatever_ctrl(s, pairing)
        groups = dict(_groups(pairing)) if builder.wants(prefix) else {}
        for (mode, rule), (name, steps) in product(OVERFLOW_RULES.items(), groups.items()):
            if s := builder.case(f"{prefix}/{name}/{mode}", rule):
                if pairing.read != pairing.types:
                    s.set(fields.HIFLOAT8, pairing.code)
                s.set(fields.FLOAT_SATURATION, mode)
                s.add(*steps)


def small_product(pairing: Pairing) -> st.Mmad:
    """A small product with each overflow that the types allow, beside an ordinary element."""
    large = [_ROOT] if pairing.can_overflow else []
    return pairing.product([np.inf, 3, *large], [-2, 0.5, *large], pairing.sides[-1])


def _whatever_ctrl(s: CaseScript, pairing: Pairing) -> None:
    kept = {fields.HIFLOAT8: pairing.code} if pairing.read != pairing.types else {}
    for state in ctrl_states(*SATURATION_BITS):
        s.enter(state | kept)
        s.add(small_product(pairing))


def _groups(pairing: Pairing) -> Iterator[tuple[str, list[st.Mmad]]]:
    yield "signs", list(_signs(pairing))
    for side in pairing.sides:
        name, factors = ("left", "right")[side], normal_factors(pairing.read[1 - side])
        ends = np.outer([np.abs(factors).min(), factors.max()], _SIGNS).ravel()
        steps = [pairing.product([np.inf], factors, side), pairing.product([-np.inf], ends, side)]
        yield f"{name}-inf/factors", steps
        yield f"{name}-inf/beside", [_beside(pairing, side)]
        lone = [(_with_one(size, at, np.inf), np.resize(ORDINARY, n)) for size, at, n in _LONE]
        yield f"{name}-inf/alone", [pairing.product(*each, side) for each in lone]
        count = pairing.farthest + 3
        far = np.where(np.arange(count) % 3, _alternating(count, np.inf), 3)
        yield f"{name}-inf/far", [pairing.product(far, [-2], side)]
    for rows, columns in ((17, 18), (16, 16)):
        own, other = _alternating(rows, np.inf), np.resize(ORDINARY, columns)
        yield f"{rows}x{columns}", [pairing.product(own, other, pairing.sides[0])]
    if pairing.types[0] == "half":
        yield "35x33", [pairing.product(_with_one(35, 33, np.inf), _with_one(33, 32, np.inf))]
    if pairing.can_overflow:
        yield from _finite_overflow(pairing)


def _signs(pairing: Pairing) -> Iterator[st.Mmad]:
    """One product a call, so that no other element sends it down a slower path."""
    kinds = [(side, 2.0) for side in pairing.sides]
    kinds += [(0, np.inf)] if len(pairing.sides) == 2 else []
    for (side, other), infinity, sign in product(kinds, _INFINITIES, _SIGNS):
        yield pairing.product([infinity], [sign * other], side)


def _beside(pairing: Pairing, side: int) -> st.Mmad:
    """Inf beside zeros and subnormals. They are in the same operand, so they never multiply it."""
    own, other = FLOATS[pairing.read[side]], FLOATS[pairing.read[1 - side]]
    tiny = max(2.0**own.least_exponent, 2.0**-100)
    large = [2.0**-20, -1] if pairing.can_overflow else [other.max, -1, other.least_normal]
    return pairing.product([0, np.inf, tiny, -own.max, -np.inf, 3, own.max], large, side)


def _finite_overflow(pairing: Pairing) -> Iterator[tuple[str, list[st.Mmad]]]:
    pairs = threshold_factors(pairing.read[0])
    yield "threshold", [pairing.product(x * _SIGNS, y * _SIGNS) for x, y in pairs]
    signs = list(product(_SIGNS, _SIGNS))
    yield "finite-signs", [pairing.product([x * _ROOT], [y * _ROOT]) for x, y in signs]
    powers = _alternating(128, 1.0) * 2.0 ** np.arange(128)
    yield "exponents", [pairing.product(powers, [2.0**127])]
    places = ((2, 2, 1, 0), (3, TILE, 0, 15), (17, 18, 16, 17), (2, 35, 1, 20), (35, 2, 33, 0))
    lone = [(_with_one(m, i, _ROOT), _with_one(n, j, _ROOT)) for m, n, i, j in places]
    yield "finite-alone", [pairing.product(*each) for each in lone]
    for m, n in ((18, 17), (1, 67), (67, 1)):
        yield f"finite-{m}x{n}", [pairing.product(_alternating(m, _ROOT), _alternating(n, _ROOT))]
    yield "finite-zeros", [pairing.product([_ROOT, 0, -_ROOT], [0, _ROOT, -0.0])]


def _alternating(count: int, size: float) -> Values:
    """The signs repeat every five, so that no two tiles are alike."""
    return np.resize([size, -size, -size, size, -size], count)


def _with_one(count: int, place: int, size: float) -> Values:
    values = np.resize(ORDINARY, count)
    values[place] = np.copysign(size, values[place])
    return values
