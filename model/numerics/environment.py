"""The model computes with the processor's floating point, whose modes other code can change."""

import sys

from ascert.spec.language import UserError

_ULP, _LEAST_NORMAL = sys.float_info.epsilon, sys.float_info.min


def check_float_modes() -> None:
    """Asked before each computation, since a simulator may be loaded or called at any time."""
    if _LEAST_NORMAL / 2 * 2 != _LEAST_NORMAL:
        raise UserError("model.flush-to-zero")
    if (1 + 0.75 * _ULP) - (1 + 0.25 * _ULP) != _ULP:
        raise UserError("model.directed-rounding")
