"""Cast as a pure function of its input bits."""

from dataclasses import dataclass, field

import numpy as np

from ascert.model.numerics.arrays import Numbers, clip, in_chunks, within
from ascert.model.numerics.environment import check_float_modes
from ascert.model.numerics.formats import (
    BITS_DTYPE,
    FLOATS,
    NATIVE_DTYPE,
    Bits,
    Floats,
    Mask,
    Values,
    decode,
    encode_into,
    widen,
)
from ascert.model.numerics.integers import as_integers, as_signed, fit_floats, fit_integers
from ascert.model.numerics.rounding import TO_WHOLE, round_hybrid, round_to
from ascert.model.numerics.tables import through_table
from ascert.spec.dtypes import SIZE, DType, integer_range, is_integer
from ascert.spec.steps import RoundMode

_HALF_LEAST_NORMAL = 2.0**-14
_TO_NEAREST_EVEN = ("RINT", "UNKNOWN")
_WIDEST_RANGE = ("float", "bfloat16_t")  # in which float32 itself turns an overflow into Inf
_NATIVE_INTEGERS = frozenset(filter(is_integer, NATIVE_DTYPE))
_EXACT_IN_FLOAT = 1 << FLOATS["float"].fraction_bits + 1  # and every integer below it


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
        check_float_modes()
        source, result = self.source_type, self.result_type
        if self._is_numpys_own():
            cast = bits.view(NATIVE_DTYPE[source]).astype(NATIVE_DTYPE[result])
            return cast.view(BITS_DTYPE[result])
        if (sticky_bits := self._sticky_bits()) is not None:
            return through_table(self, bits, sticky_bits)
        return in_chunks(self.fill, [bits], BITS_DTYPE[result])

    def fill(self, bits: Bits, *, out: Bits) -> None:
        source, result = self.source_type, self.result_type
        if is_integer(source):
            whole = as_integers(bits, source)
            if is_integer(result):
                return fit_integers(whole, result, self.saturate, out)
            if result == "float" and within(whole, -_EXACT_IN_FLOAT, _EXACT_IN_FLOAT):
                return np.copyto(out.view(np.float32), whole)
        if is_integer(result):
            return self._to_integer(widen(bits, source), out)
        return self.to_float(widen(bits, source), out, bits)

    def to_float(self, values: Floats, out: Bits, bits: Bits | None = None) -> None:
        """Only HYBRID needs the `bits` of the values."""
        dtype, limit = self.result_type, FLOATS[self.result_type].max
        if dtype == "float" and self.mode in _TO_NEAREST_EVEN:
            rounded = values.astype(np.float32, copy=False)
        else:
            rounded = self._round(values, bits)
        if dtype in _WIDEST_RANGE and not (self.saturate or self.ieee_overflow):
            encode_into(out, rounded, dtype, are_finite=False)
        elif within(rounded, -limit, limit):
            encode_into(out, rounded, dtype, are_finite=True)
        else:
            encode_into(out, self._limited(rounded, values), dtype, are_finite=False)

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
        rules = [rule for rule, where in found.items() if np.count_nonzero(where)]
        return [*self.deciding, *rules] if np.count_nonzero(special) else rules

    def _round(self, values: Numbers, bits: Bits | None) -> Numbers:
        if self.mode == "HYBRID":
            assert bits is not None
            readings = self.exact_moves_up, self.nearest_at_top
            return round_hybrid(values, bits, self.source_type, *readings)
        return round_to(values, FLOATS[self.result_type], self.mode)

    def _limited(self, rounded: Floats, values: Floats) -> Floats:
        """With what the switches make of overflow, Inf and NaN."""
        target = FLOATS[self.result_type]
        if self.keep_infinity:
            rounded = np.where(np.isnan(rounded), 0, rounded)
        elif self.saturate:
            return saturated(rounded, self.result_type, self.keep_nan)
        if self.ieee_overflow:
            low = -np.inf if self.mode == "FLOOR" else -target.max
            rounded = clip(rounded, low, np.inf if self.mode == "CEIL" else target.max)
            np.copyto(rounded, values, where=np.isinf(values))
        if self.result_type in _WIDEST_RANGE:
            return rounded
        fits = np.abs(rounded) <= target.max
        # Division by False gives the Inf of the same sign.
        return rounded / fits if target.has_infinity else np.where(fits, rounded, np.nan)

    def _to_integer(self, values: Floats, out: Bits) -> None:
        low, high = integer_range(self.result_type)
        if not within(values, low, high):
            fit_floats(TO_WHOLE[self.mode](values), self.result_type, self.saturate, out)
        else:  # the cast itself truncates
            whole = values if self.mode == "TRUNC" else TO_WHOLE[self.mode](values)
            (as_signed(out) if low else out)[...] = whole

    def _is_numpys_own(self) -> bool:
        """Whether `astype` gives these results on every platform, and quickly."""
        if self.source_type not in _NATIVE_INTEGERS:
            return False
        if self.result_type == "float":  # on ARM, NumPy 1 rounds 64 bits twice
            return self.mode in _TO_NEAREST_EVEN and SIZE[self.source_type] <= 4
        return self.result_type in _NATIVE_INTEGERS and not self.saturate

    def _sticky_bits(self) -> int | None:
        """How many low input bits matter only by whether any is set; None if no table would pay."""
        source, result = self.source_type, self.result_type
        if SIZE[source] <= 2:
            is_between_integers = is_integer(source) and is_integer(result)
            only_moves_bits = is_between_integers or (source, result) == ("bfloat16_t", "float")
            return None if only_moves_bits else 0
        if source != "float" or result not in FLOATS or self.mode == "HYBRID":
            return None
        unused = FLOATS["float"].fraction_bits - FLOATS[result].fraction_bits - 2
        return unused if unused > 0 else None


def saturated(values: Numbers, dtype: DType, keep_nan: bool = False) -> Numbers:
    clamped = clip(values, -FLOATS[dtype].max, FLOATS[dtype].max)
    if not keep_nan:
        clamped[np.isnan(values)] = 0
    return clamped


def same_but_for_nan(unsaturated: Values, wanted: Values, got: Values) -> Mask:
    """Any NaN stands for any other, and either zero for the zero that replaces a NaN."""
    replaced = np.isnan(unsaturated) & (wanted == 0) & (got == 0)
    same: Mask = np.isnan(wanted) & np.isnan(got) | replaced
    return same
