"""A plain simulator of the Ascend 950 calls that the suite sends, and an example for adapters.

It shares no code and no data with the model, so certifying it compares two implementations.
Start reading at `device.py`; `__main__.py` is all that the stdio protocol takes.
"""

from .core import EDITIONS, READINGS
from .device import Simple

__all__ = ["EDITIONS", "READINGS", "Simple"]
