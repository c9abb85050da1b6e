"""The `four-bit` extension: Cast to and from int4b_t and the two fp4 types.

No page settles the sign of a zero to or from fp4, so it is dropped.
"""

import numpy as np

from .compute import ComputeUnit
from .core import Step
from .formats import FLOAT4, FOUR_BIT, Array, elements_of, to_float
from .rounding import float_to_integer, to_narrow


def is_four_bit(step: Step) -> bool:
    return step["op"] == "Cast" and (step["srcType"] in FOUR_BIT or step["dstType"] in FOUR_BIT)


class FourBitUnit(ComputeUnit):
    def vector_result(self, step: Step) -> Array:
        if not is_four_bit(step):
            return super().vector_result(step)
        return self.cast_four_bit(step, elements_of(step["src"], step["srcType"]))

    def cast_four_bit(self, step: Step, src: Array) -> Array:
        source, target, mode = step["srcType"], step["dstType"], step["roundMode"]
        if source in FOUR_BIT:
            values = to_float(src & 0xF, source) + np.float32(0)  # -0 + 0 is +0.
            if target == "int16_t":
                return values.astype(np.int16)
            return to_narrow(values, target, "RINT", saturate=False, keep_nan=True)
        values = to_float(src, source)
        if target in FLOAT4:
            codes = to_narrow(values, target, mode, saturate=True, keep_nan=False)
            return np.where(codes == 8, 0, codes)
        whole = src if source == "int16_t" else float_to_integer(values, "int32_t", mode, True)
        clamps = np.isinf(values) | self.integer_cast_saturates(step["satMode"])
        return np.where(clamps, np.clip(whole, -8, 7), whole).astype(np.uint8) & 0xF
