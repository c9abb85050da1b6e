"""Each rounding mode that gfloat has, by the name that Cast gives it."""

from gfloat import RoundMode

GFLOAT_MODES = {
    "RINT": RoundMode.TiesToEven,
    "ROUND": RoundMode.TiesToAway,
    "FLOOR": RoundMode.TowardNegative,
    "CEIL": RoundMode.TowardPositive,
    "TRUNC": RoundMode.TowardZero,
}
