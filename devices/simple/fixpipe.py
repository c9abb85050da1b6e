"""The `cube` extension's CopyOut, which converts float as it leaves L0C."""

import numpy as np

from .copies import CopyUnit
from .core import Reply, Step
from .formats import LEAST_NORMAL, Array, elements_of
from .rounding import to_narrow


class FixpipeUnit(CopyUnit):
    def convert_out(self, step: Step) -> Reply:
        self.gm.write(step["dst"], self.convert(step, elements_of(step["data"], "float")).tobytes())
        return {}

    def convert(self, step: Step, values: Array) -> Array:
        # No page settles small values or the sign of a zero, so they all give +0.
        values = np.where(abs(values) < LEAST_NORMAL[step["dstType"]], 0, values)
        return to_narrow(values, step["dstType"], "RINT", not self.bit(48), keep_nan=self.bit(48))
