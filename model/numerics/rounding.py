"""The one rounding routine. Inf, NaN and the sign of zero pass through unchanged."""

from collections.abc import Callable

import numpy as np

from ascert.model.numerics.formats import FLOATS, Bits, FloatFormat, Values
from ascert.spec.dtypes import DType
from ascert.spec.steps import RoundMode

_HIFLOAT8 = FLOATS["hifloat8_t"]


def _ties_away(values: Values) -> Values:
    return np.trunc(values + np.copysign(0.5, values))


def _to_odd(values: Values) -> Values:
    odd = 2 * np.floor(values / 2) + 1
    return np.where(np.trunc(values) == values, values, odd)


TO_WHOLE: dict[RoundMode, Callable[[Values], Values]] = {
    "RINT": np.rint,
    "UNKNOWN": np.rint,
    "ROUND": _ties_away,
    "FLOOR": np.floor,
    "CEIL": np.ceil,
    "TRUNC": np.trunc,
    "ODD": _to_odd,
}


def round_to(values: Values, target: FloatFormat, mode: RoundMode) -> Values:
    """Round to the format's grid as if its exponent had no upper limit."""
    spacing = target.spacing(values)
    return TO_WHOLE[mode](values / spacing) * spacing


def round_hybrid(
    values: Values, bits: Bits, source: DType, exact_moves_up: bool, nearest_at_top: bool
) -> Values:
    """To hifloat8: away from zero when the dropped part reaches a threshold made of input bits."""
    width, threshold = (14, bits & 0x3FFF) if source == "float" else (2, 2 * (bits & 1) + 1)
    magnitude, spacing = np.abs(values), _HIFLOAT8.spacing(values)
    low = np.floor(magnitude / spacing)
    dropped = magnitude / spacing - low
    half_of_least = 2.0 ** (_HIFLOAT8.least_exponent - 1)
    up = (dropped * (1 << width) >= threshold) & (magnitude >= half_of_least)
    if not exact_moves_up:
        up &= dropped != 0
    limit = _HIFLOAT8.tiers[0][0]
    to_nearest = (magnitude >= 2.0**-limit) & (magnitude < 2.0 ** (limit + 1))
    if nearest_at_top:
        to_nearest |= magnitude >= _HIFLOAT8.max
    rounded: Values = (low + np.where(to_nearest, dropped >= 0.5, up)) * spacing
    return np.copysign(rounded, values)
