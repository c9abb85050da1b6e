"""The conversion that a CopyOut with `dstType` makes on the way from L0C to GM."""

from dataclasses import dataclass

import numpy as np

from ascert.model.expected import ANY_NAN, ANY_ZERO, Elements
from ascert.model.memory import KNOWN, UNKNOWN, known_cells
from ascert.model.numerics.conversion import Conversion
from ascert.model.numerics.formats import FLOATS, Bits, decode
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType

CUBE = "cube"
CONVERTED_TYPES: tuple[DType, ...] = ("half", "bfloat16_t")


@dataclass(frozen=True, slots=True)
class FixpipeConversion(Conversion):
    """It gives the same values as a Cast, but other rules are blamed for them."""

    def rules(self, operands: tuple[Bits, ...]) -> list[str]:
        with np.errstate(invalid="ignore"):
            rounded = self._round(decode(operands[0], self.source_type), operands[0])
        fits = np.abs(rounded) <= FLOATS[self.result_type].max
        beyond = ["copy-out.saturation" if self.saturate else "copy-out.overflow", *self.deciding]
        return (beyond if not fits.all() else []) + (["copy-out.rounding"] if fits.any() else [])


def written_size(step: st.CopyOut) -> int:
    return len(step.data) // 2 // SIZE[step.dtype] * SIZE[step.dstType or step.dtype]


def can_convert(step: st.CopyOut) -> bool:
    return (step.source, step.dtype) == ("L0C", "float") and step.dstType in CONVERTED_TYPES


def converted_cells(converted: Elements) -> bytearray:
    """The cells to store. Zeros and NaNs are loose, and subnormal results are unknown.

    No source gives the sign of a zero, or says whether a subnormal result is flushed.
    """
    dtype = converted.operation.result_type
    size, result = np.abs(decode(converted.operands[0], "float")), decode(converted.bits, dtype)
    flags = np.full((result.size, SIZE[dtype]), KNOWN, np.uint8)
    flags[np.isnan(result)] = ANY_NAN[dtype] + np.arange(SIZE[dtype])
    flags[result == 0] = ANY_ZERO[dtype] + np.arange(SIZE[dtype])
    flags[(size > 0) & (size < FLOATS[dtype].least_normal)] = UNKNOWN
    cells = known_cells(converted.data)
    cells[1::2] = flags.tobytes()
    return cells
