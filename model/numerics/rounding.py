"""The one rounding routine. Inf, NaN and the sign of zero pass through unchanged.

It computes in the values' own type, float32 or float64. Every step is exact in both.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ascert.model.numerics.arrays import FEW, Numbers, clip
from ascert.model.numerics.formats import FLOATS, Bits, FloatFormat
from ascert.spec.dtypes import DType
from ascert.spec.steps import RoundMode

_HIFLOAT8 = FLOATS["hifloat8_t"]


class _Fields(NamedTuple):
    """Of one of NumPy's float types. `sign` and `exponent` are masks."""

    sign: Any
    exponent: Any
    top_binade: float
    under_half: Any


@cache
def _fields(kind: np.dtype[Any]) -> _Fields:
    sign, exponent = np.array([-0.0, np.inf], kind).view(f"u{kind.itemsize}")
    under_half = np.array(np.nextafter(kind.type(0.5), kind.type(0)))
    return _Fields(sign, exponent, 2.0 ** (np.finfo(kind).maxexp - 1), under_half)


def _with_sign_of(values: Numbers, magnitudes: Any) -> Numbers:
    """On many values, several times as quick as `np.copysign`."""
    if values.size <= FEW:
        signed: Numbers = np.copysign(magnitudes, values)
        return signed
    sign = _fields(values.dtype).sign
    bits: Numbers = values.view(sign.dtype) & sign
    bits |= magnitudes.view(sign.dtype)
    return bits.view(values.dtype)


def _ties_away(values: Numbers, out: Numbers | None = None) -> Numbers:
    """A tie still reaches the next whole number, as the sum rounds. With 0.5, so would others."""
    moved = _with_sign_of(values, _fields(values.dtype).under_half)
    moved += values
    return np.trunc(moved, out)


def _to_odd(values: Numbers, out: Numbers | None = None) -> Numbers:
    """The mean of the even numbers on either side."""
    return np.add(np.floor(np.floor(values) * 0.5), np.ceil(np.ceil(values) * 0.5), out)


TO_WHOLE: dict[RoundMode, Callable[..., Numbers]] = {
    "RINT": np.rint,
    "UNKNOWN": np.rint,
    "ROUND": _ties_away,
    "FLOOR": np.floor,
    "CEIL": np.ceil,
    "TRUNC": np.trunc,
    "ODD": _to_odd,
}


def round_to(values: Numbers, target: FloatFormat, mode: RoundMode) -> Numbers:
    """Round to the format's grid as if its exponent had no upper limit."""
    spacing = _spacing(values, target)
    units: Numbers = values / spacing
    TO_WHOLE[mode](units, units)
    units *= spacing
    return units


def _spacing(values: Numbers, target: FloatFormat) -> Numbers:
    """Where the precision does not taper, a mask of the exponent is quicker than the table."""
    if values.size <= FEW or len(target.tiers) > 1:
        return target.spacing(values)
    _, exponent, top_binade, _ = _fields(values.dtype)
    binades: Numbers = (values.view(exponent.dtype) & exponent).view(values.dtype)
    clip(binades, target.least_normal, top_binade, binades)
    binades *= 2.0**-target.fraction_bits
    return binades


def round_hybrid(
    values: Numbers, bits: Bits, source: DType, exact_moves_up: bool, nearest_at_top: bool
) -> Numbers:
    """To hifloat8: away from zero when the dropped part reaches a threshold made of input bits."""
    width, threshold = (14, bits & 0x3FFF) if source == "float" else (2, 2 * (bits & 1) + 1)
    magnitude, spacing = np.abs(values), _spacing(values, _HIFLOAT8)
    dropped = magnitude / spacing
    units = np.floor(dropped)
    dropped -= units
    half_of_least = 2.0 ** (_HIFLOAT8.least_exponent - 1)
    up = (dropped * 2.0**width >= threshold.astype(np.int16)) & (magnitude >= half_of_least)
    if not exact_moves_up:
        up &= dropped != 0
    limit = _HIFLOAT8.tiers[0][0]
    to_nearest = (magnitude >= 2.0**-limit) & (magnitude < 2.0 ** (limit + 1))
    if nearest_at_top:
        to_nearest |= magnitude >= _HIFLOAT8.max
    units += to_nearest & (dropped >= 0.5) | ~to_nearest & up
    units *= spacing
    return _with_sign_of(values, units)
