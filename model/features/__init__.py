"""Features: named facts about a call, observed in a run of the model. Bins are crosses of them."""

from ascert.model.features import contents, copies, history, lanes, limits, matrices, registers
from ascert.model.features.call import FEATURES, Call, calls_in

__all__ = [
    "FEATURES", "Call", "calls_in", "contents", "copies", "history", "lanes", "limits", "matrices",
    "registers",
]  # fmt: skip
