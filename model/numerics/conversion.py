"""Cast as a pure function of its input bits."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.model.numerics.formats import (
    BITS_DTYPE,
    FLOATS,
    NATIVE_DTYPE,
    Bits,
    Mask,
    Values,
    decode,
    encode,
)
from ascert.model.numerics.rounding import TO_WHOLE, round_hybrid, round_to
from ascert.spec.dtypes import SIZE, DType, integer_range, is_integer
from ascert.spec.steps import RoundMode

CHUNK = 1 << 13  # elements whose temporaries stay in cache
_TABLE_CHUNK = 1 << 16
# Inputs seen so far in large arrays. A look-up table is built once they outnumber its entries.
_converted: "Counter[Conversion]" = Counter()
_HALF_LEAST_NORMAL = 2.0**-14


@dataclass(frozen=True, slots=True)
class Conversion:
    """Saturating, overflow and Inf give ±MAX and NaN gives 0, unless told to keep them.

    To an integer, NaN always gives 0 and Inf the end of the range. -0 keeps its sign where the
    destination has one. `deciding` holds the rules that chose the switches.
    """

    source_type: DType
    result_type: DType
    mode: RoundMode = "UNKNOWN"
    saturate: bool = False
    keep_nan: bool = False
    ieee_overflow: bool = False
    exact_moves_up: bool = False
    keep_infinity: bool = False
    nearest_at_top: bool = False
    deciding: tuple[str, ...] = field(default=(), compare=False)

    def apply(self, bits: Bits) -> Bits:
        if bits.size <= CHUNK:
            return self._convert(bits)
        result = np.empty(bits.size, BITS_DTYPE[self.result_type])
        shift = self._table_shift()
        _converted[self] += bits.size
        if shift is not None and _converted[self] >= 1 << (8 * bits.itemsize - shift):
            _look_up(_table(self, shift), bits, shift, result)
        else:
            for at in range(0, bits.size, CHUNK):
                result[at : at + CHUNK] = self._convert(bits[at : at + CHUNK])
        return result

    @np.errstate(all="ignore")
    def tolerates(self, operands: tuple[Bits, ...], expected: Bits, actual: Bits) -> Mask:
        if is_integer(self.result_type):
            return np.zeros(actual.shape, bool)
        source = decode(operands[0], self.source_type)
        wanted, got = decode(expected, self.result_type), decode(actual, self.result_type)
        right = same_but_for_nan(source, wanted, got)
        if self.mode == "HYBRID" and self.source_type == "half":
            spacing = FLOATS[self.result_type].spacing(source)
            low = np.trunc(source / spacing) * spacing
            neighbour = (got == low) | (got == low + np.copysign(spacing, source))
            right |= neighbour & (source != 0) & (np.abs(source) < _HALF_LEAST_NORMAL)
        return right

    @np.errstate(all="ignore")
    def rules(self, operands: tuple[Bits, ...]) -> list[str]:
        values = decode(operands[0], self.source_type)
        finite = np.isfinite(values)
        found: dict[str, Mask] = {}
        if is_integer(self.result_type):
            rounded = TO_WHOLE[self.mode](values)
            low, high = integer_range(self.result_type)
            special = finite & ((rounded < low) | (rounded >= high + 1))
            found |= {"cast.to-integer.overflow": special, "cast.to-integer.special": ~finite}
        else:
            rounded = self._round(values, operands[0])
            overflow = np.abs(rounded) > FLOATS[self.result_type].max
            special = overflow | ~finite
            found |= {"cast.overflow": overflow, "cast.nan": np.isnan(values)}
            found["cast.signed-zero"] = (rounded == 0) & np.signbit(values)
        if self.mode != "UNKNOWN":
            found[f"cast.round.{self.mode.lower()}"] = finite & (rounded != values)
        found["cast.exact"] = finite & ~special & (rounded == values)
        if self.mode == "HYBRID" and self.source_type == "float":
            on_grid = round_to(values, FLOATS[self.result_type], "TRUNC") == values
            found["open.hybrid-exact"] = on_grid
        rules = [rule for rule, where in found.items() if where.any()]
        return [*self.deciding, *rules] if special.any() else rules

    @np.errstate(all="ignore")
    def _convert(self, bits: Bits) -> Bits:
        is_native_integer = is_integer(self.source_type) and self.source_type in NATIVE_DTYPE
        if is_native_integer and is_integer(self.result_type):
            whole = bits.view(NATIVE_DTYPE[self.source_type]).astype(np.int64)
            return fit_integer(whole, self.result_type, self.saturate)
        values = decode(bits, self.source_type)
        if is_integer(self.result_type):
            return self._to_integer(TO_WHOLE[self.mode](values))
        target = FLOATS[self.result_type]
        rounded = self._round(values, bits)
        if self.keep_infinity:
            rounded = np.where(np.isnan(rounded), 0.0, rounded)
        elif self.saturate:
            return encode(saturated(rounded, self.result_type, self.keep_nan), self.result_type)
        beyond = np.abs(rounded) > target.max
        limit = np.full_like(rounded, np.inf if target.has_infinity else np.nan)
        if self.ieee_overflow:
            inward = {"FLOOR": values > 0, "CEIL": values < 0}.get(self.mode, True)
            limit[np.isfinite(values) & inward] = target.max
        return encode(np.where(beyond, np.copysign(limit, rounded), rounded), self.result_type)

    def _round(self, values: Values, bits: Bits) -> Values:
        if self.mode == "HYBRID":
            readings = self.exact_moves_up, self.nearest_at_top
            return round_hybrid(values, bits, self.source_type, *readings)
        return round_to(values, FLOATS[self.result_type], self.mode)

    def _to_integer(self, whole: Values) -> Bits:
        low, high = integer_range(self.result_type)
        finite, modulus = np.isfinite(whole), 2.0**64
        kept = np.where(finite, whole - np.trunc(whole / modulus) * modulus, 0)
        magnitude = np.abs(kept).astype(np.uint64)
        bits: Bits = np.where(kept < 0, -magnitude, magnitude).astype(BITS_DTYPE[self.result_type])
        clamped = ~finite | self.saturate
        bits[clamped & (whole >= high + 1)] = high
        bits[clamped & (whole < low)] = -low
        return bits

    def _table_shift(self) -> int | None:
        """How many low input bits matter only as a sticky bit; None if no table can serve."""
        if SIZE[self.source_type] <= 2:
            return 0
        if self.source_type != "float" or self.result_type not in FLOATS or self.mode == "HYBRID":
            return None
        return FLOATS["float"].fraction_bits - FLOATS[self.result_type].fraction_bits - 2


def saturated(values: Values, dtype: DType, keep_nan: bool = False) -> Values:
    limit = FLOATS[dtype].max
    clamped = np.minimum(np.maximum(values, -limit), limit)
    return clamped if keep_nan else np.where(np.isnan(values), 0.0, clamped)


def same_but_for_nan(unsaturated: Values, wanted: Values, got: Values) -> Mask:
    """Any NaN stands for any other, and either zero for the zero that replaces a NaN."""
    replaced = np.isnan(unsaturated) & (wanted == 0) & (got == 0)
    same: Mask = np.isnan(wanted) & np.isnan(got) | replaced
    return same


def fit_integer(whole: NDArray[np.integer[Any]], dtype: DType, saturate: bool) -> Bits:
    if saturate:
        low, high = integer_range(dtype)
        whole = np.minimum(np.maximum(whole, low), high)
    return (whole % 2**64 if whole.dtype == object else whole).astype(BITS_DTYPE[dtype])


@lru_cache(maxsize=8)
def _table(conversion: Conversion, shift: int) -> Bits:
    kind = BITS_DTYPE[conversion.source_type]
    inputs = np.arange(1 << (8 * kind.itemsize - shift), dtype=kind) << kind.type(shift)
    chunks = [inputs[at : at + CHUNK] for at in range(0, inputs.size, CHUNK)]
    return np.concatenate([conversion.apply(chunk) for chunk in chunks])


def _look_up(table: Bits, bits: Bits, shift: int, result: Bits) -> None:
    low, places = bits.dtype.type((1 << shift) - 1), bits.dtype.type(shift)
    scratch, index = np.empty(_TABLE_CHUNK, bits.dtype), np.empty(_TABLE_CHUNK, np.intp)
    for at in range(0, bits.size, _TABLE_CHUNK):
        part = bits[at : at + _TABLE_CHUNK]
        work, found = scratch[: part.size], index[: part.size]
        if shift:
            # Adding all ones to the low bits carries into the lowest kept bit if any is set.
            np.bitwise_and(part, low, out=work)
            work += low
            work |= part
            work >>= places
        found[...] = work if shift else part
        table.take(found, out=result[at : at + _TABLE_CHUNK], mode="wrap")
