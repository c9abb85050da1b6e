"""Conversions between bfloat16 and e8m0, which move the exponent field and round nothing."""

from dataclasses import dataclass

import numpy as np

from ascert.model.numerics.formats import FLOATS, Bits, Mask, decode, widen
from ascert.model.numerics.tables import through_table
from ascert.spec.dtypes import DType

NAN, MAX = 0xFF, 0xFE
BFLOAT16_NAN, BFLOAT16_TINY = 0x7FC0, 0x0040
_FRACTION_BITS = FLOATS["bfloat16_t"].fraction_bits


@dataclass(frozen=True, slots=True)
class ToE8m0:
    """The codes allowed for ±Inf and for NaN; the model gives the first."""

    infinity: tuple[int, ...]
    nan: tuple[int, ...]
    deciding: tuple[str, ...] = ()
    result_type: DType = "fp8_e8m0_t"

    def apply(self, bits: Bits) -> Bits:
        return through_table(self, bits)

    def fill(self, bits: Bits, *, out: Bits) -> None:
        values = widen(bits, "bfloat16_t")
        out[...] = bits >> np.uint16(_FRACTION_BITS)
        out[np.isinf(values)], out[np.isnan(values)] = self.infinity[0], self.nan[0]

    def tolerates(self, operands: tuple[Bits, ...], expected: Bits, actual: Bits) -> Mask:
        values = decode(operands[0], "bfloat16_t")
        infinite = np.isinf(values) & np.isin(actual, self.infinity)
        return infinite | np.isnan(values) & np.isin(actual, self.nan)

    def rules(self, operands: tuple[Bits, ...]) -> list[str]:
        all_finite = np.isfinite(decode(operands[0], "bfloat16_t")).all()
        return ["cast.e8m0"] if all_finite else [*self.deciding, "cast.e8m0"]


@dataclass(frozen=True, slots=True)
class FromE8m0:
    """`least` and `nan` are the bfloat16 bits for the codes 0 and 0xFF."""

    least: int
    nan: int
    deciding: tuple[str, ...] = ()
    result_type: DType = "bfloat16_t"

    def apply(self, bits: Bits) -> Bits:
        result: Bits = bits.astype(np.uint16) << np.uint16(_FRACTION_BITS)
        result[bits == 0], result[bits == NAN] = self.least, self.nan
        return result

    def tolerates(self, operands: tuple[Bits, ...], expected: Bits, actual: Bits) -> Mask:
        got = decode(actual, "bfloat16_t")
        right: Mask = (operands[0] == NAN) & (np.isnan(got) if self.nan else got == 0)
        return right

    def rules(self, operands: tuple[Bits, ...]) -> list[str]:
        special = np.isin(operands[0], (0, NAN)).any()
        return [*self.deciding, "cast.e8m0"] if special else ["cast.e8m0"]
