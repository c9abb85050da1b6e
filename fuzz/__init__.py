"""Hypothesis strategies, campaigns and the selftest. Hypothesis loads on first use of a name."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ascert.fuzz.machine import state_machine
    from ascert.fuzz.strategies import invalid_calls, programs, valid_calls

__all__ = ["invalid_calls", "programs", "state_machine", "valid_calls"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(name)
    home = "machine" if name == "state_machine" else "strategies"
    return getattr(importlib.import_module(f"{__name__}.{home}"), name)
