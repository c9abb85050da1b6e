"""Each Cast pair, vector op and atomic function on each type, and the results that it can have."""

from collections.abc import Collection
from typing import NamedTuple

from ascert.conformance.programs.ctrl_calls import ATOMIC_OPERATIONS
from ascert.model.features.lanes import SIGNS, VALUES, least_normal, value_range
from ascert.model.features.vectors import CONSTANTS
from ascert.model.numerics.formats import FLOATS, has_nan
from ascert.spec import steps as st
from ascert.spec.dtypes import DType, is_integer, short_name
from ascert.spec.rulebook import Spec


class Operation(NamedTuple):
    """`name` is its value of the feature `operation`. A Cast has no `function`."""

    name: str
    function: str
    source: DType
    result: DType

    @property
    def is_atomic(self) -> bool:
        return self.name.startswith("atomic-")

    @property
    def has_pairs(self) -> bool:
        return bool(self.function)

    @property
    def is_worth_4096(self) -> bool:
        """Whether its long calls have over 2^12 elements, and not just 2^10.

        An unsigned type gets the shorter ones, since it shares the datapath of the signed type.
        """
        return self.can_give("overflow") and not self.source.startswith("u")

    def can_give(self, value: str, sign: str | None = None) -> bool:
        """Whether some operands have a judged exact result of this class, and of this sign."""
        if sign is None:
            return any(self.can_give(value, each) for each in SIGNS)
        is_float, compares = not is_integer(self.source), self.function in ("max", "min")
        if value == "nan":
            return has_nan(self.source) and not compares
        if value == "inf":
            return is_float and FLOATS[self.source].has_infinity
        if value == "zero":
            return sign == "+" or (is_float and self.source != "hifloat8_t")
        if value == "tiny":
            least = 2.0 ** FLOATS[self.source].least_exponent if is_float else 1
            return least < least_normal(self._ranged)
        end = SIGNS[::-1].index(sign)
        own, allowed = abs(self._reach()[end]), abs(value_range(self._ranged)[end])
        return own > allowed if value == "overflow" else min(own, allowed) > 0

    def constants(self) -> dict[str, float]:
        """The non-zero `CONSTANTS` that its type can hold."""
        low = value_range(self.source)[0]
        return {
            name: number
            for name, number in CONSTANTS.items()
            if low <= number != 0 and not (is_integer(self.source) and number % 1)
        }

    def results(self) -> list[tuple[str, str]]:
        """Each class and sign that it can give. A NaN's sign is left empty."""
        signed = [(value, sign) for value in VALUES[:-1] for sign in SIGNS]
        return [row for row in [*signed, ("nan", "")] if self.can_give(row[0], row[1] or None)]

    @property
    def _ranged(self) -> DType:
        return self.source if self.result == "fp8_e8m0_t" else self.result

    def _reach(self) -> tuple[float, float]:
        """The least and the greatest exact result."""
        low, high = value_range(self.source)
        reaches = {"add": (2 * low, 2 * high), "sub": (low - high, high - low)}
        return (reaches | {"mul": (low * high, high * high)}).get(self.function, (low, high))


def cast_of(src: DType, dst: DType) -> Operation:
    return Operation(f"{short_name(src)}-to-{short_name(dst)}", "", src, dst)


def casts_of(spec: Spec, extensions: Collection[str]) -> list[Operation]:
    """Every Cast pair but those from e8m0, which is only an exponent and has no value classes."""
    return [cast_of(src, dst) for src, dst in spec.casts_with(extensions) if src != "fp8_e8m0_t"]


def arithmetic_of(spec: Spec) -> list[Operation]:
    """Every elementwise op and atomic function of the core, on each of its types."""
    found = [
        Operation(op.name, op.function, dtype, dtype)
        for op in st.ops_in("elementwise", ())
        for dtype in spec.dtypes(op.name)
    ]
    return found + [
        Operation(f"atomic-{function}", function, dtype, dtype)
        for function in ATOMIC_OPERATIONS
        for dtype in spec.dtypes("SetAtomicAdd")
    ]
