"""Features: named facts about a call, observed in a run of the model. Bins are crosses of them."""

from importlib import import_module
from pkgutil import iter_modules

from ascert.model.features.call import FEATURES, Call, calls_in

__all__ = ["FEATURES", "Call", "calls_in"]

for _group in iter_modules(__path__):  # Importing a module enters its features.
    import_module(f".{_group.name}", __name__)
