"""Seeded faults: variants of the bundled simulator that each have one defect.

They show that the suite and the fuzzer catch bugs. Each was devised from the vendor's pages
without sight of the cases, and carries a witness program on which it answers wrongly.
"""

from collections.abc import Mapping
from difflib import get_close_matches
from importlib import import_module
from pkgutil import iter_modules
from types import MappingProxyType

from ascert.devices.simple import Simple

from .registry import REGISTERED, Fault

__all__ = ["FAULTS", "Fault", "make"]

for _area in iter_modules(__path__):  # Importing a module registers its faults.
    import_module(f".{_area.name}", __name__)

FAULTS: Mapping[str, Fault] = MappingProxyType(REGISTERED)


def make(name: str) -> Simple:
    """A new device with the named fault. An unknown name raises ValueError."""
    if name not in FAULTS:
        nearest = ", ".join(get_close_matches(name, FAULTS, cutoff=0))
        raise ValueError(f"there is no seeded fault {name!r}; the nearest are {nearest}")
    return FAULTS[name].device()
