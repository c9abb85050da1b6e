"""The operands and exact results of a call, element by element, and their classes."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.model.expected import Elements
from ascert.model.features.call import FEATURES, Call
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.formats import FLOATS, Bits, Mask, Values, as_bits, decode
from ascert.model.numerics.functions import FUNCTIONS
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, bit_width, integer_range, is_integer

Codes = NDArray[np.integer[Any]]

VECTOR_BYTES = 256
MOST_REPEATS = 255  # of one vector instruction, so a longer call must be split
VALUES = ("zero", "tiny", "ordinary", "overflow", "inf", "nan")
SATURATING = ("overflow", "inf", "nan")  # the classes of result that saturation can change
OPERANDS = ("zero", "subnormal", "normal", "inf", "nan")
SIGNS = ("+", "-")
ZERO, TINY, ORDINARY, OVERFLOW, INF, NAN = range(len(VALUES))


def least_normal(dtype: DType) -> float:
    """The least normal value of a float type, or 1 for an integer type."""
    if is_integer(dtype):
        return 1
    return 2.0 ** (FLOATS[dtype].least_exponent + FLOATS[dtype].fraction_bits)


def value_range(dtype: DType) -> tuple[float, float]:
    return integer_range(dtype) if is_integer(dtype) else (-FLOATS[dtype].max, FLOATS[dtype].max)


class Lanes:
    """The operands of one call, one element to a lane. `lanes[name]` gives a feature of each.

    `function` is empty for a Cast, whose exact result is its input.
    """

    def __init__(
        self,
        function: str,
        source: DType,
        result: DType,
        operands: Sequence[Bits],
        read: Mask | None,
    ) -> None:
        self.function, self.source, self.operands, self._read = function, source, operands, read
        self.result = source if result == "fp8_e8m0_t" else result  # it has bfloat16's range
        self.size = operands[0].size
        self.per_vector = VECTOR_BYTES // max(SIZE[source], SIZE[result])
        self._codes: dict[str, Codes] = {}
        self._distinct: dict[tuple[str, ...], list[tuple[str, ...]]] = {}

    def __getitem__(self, name: str) -> Codes:
        if name not in self._codes:
            with np.errstate(all="ignore"):
                self._codes[name] = FEATURES[name].observe(self)
        return self._codes[name]

    def distinct(self, names: tuple[str, ...]) -> list[tuple[str, ...]]:
        """The combinations of these features' values that some element has."""
        if names not in self._distinct:
            key = np.zeros(self.size, np.intp)
            for name in names:
                key *= len(FEATURES[name].labels) + 1
                key += self[name] + 1
            keys = np.bincount(key[self.judged]).nonzero()[0].tolist()
            self._distinct[names] = [row for key in keys if (row := _labels(names, key))]
        return self._distinct[names]

    @cached_property
    def judged(self) -> Mask:
        judged = np.ones(self.size, bool) if self._read is None else self._read
        if self.function in ("max", "min"):  # no source says what these atomics make of a NaN
            return judged & ~np.isnan(self.exact)
        if self.function:
            return judged & Arithmetic(self.function, self.source).judged(tuple(self.operands))
        return judged

    @cached_property
    def values(self) -> list[Values]:
        return [decode(bits, self.source) for bits in self.operands]

    @cached_property
    @np.errstate(all="ignore")
    def exact(self) -> Values:
        """The result before rounding, as nearly as float64 holds it."""
        return FUNCTIONS[self.function].compute(*self.values) if self.function else self.values[0]

    @cached_property
    def in_units(self) -> Values:
        """The magnitude of the exact result, in ulps of the result's type."""
        size: Values = np.abs(self.exact)
        return size if is_integer(self.result) else size / FLOATS[self.result].spacing(size)

    @cached_property
    def exponents(self) -> list[Codes]:
        """The exponent field of each float operand."""
        shift, sign = FLOATS[self.source].fraction_bits, 1 << bit_width(self.source) - 1
        return [((bits & sign - 1) >> shift).astype(np.intp) for bits in self.operands]

    @cached_property
    def are_normal(self) -> Mask:
        both: Mask = (self["left"] == OPERANDS.index("normal")) & (self["right"] == self["left"])
        return both


@cache
def _labels(names: tuple[str, ...], key: int) -> tuple[str, ...]:
    """Decodes a key from `Lanes.distinct`. Each feature has a digit, and 0 means no value."""
    found = []
    for name in reversed(names):
        labels = FEATURES[name].labels
        key, digit = divmod(key, len(labels) + 1)
        if not digit:
            return ()
        found.append(labels[digit - 1])
    return tuple(reversed(found))


def lanes_of(call: Call) -> Lanes:
    if "lanes" not in call:
        outcome, step = call.outcome, call.step
        elements = outcome.transfer.elements if outcome.transfer else outcome.expected
        assert isinstance(elements, Elements)
        operation, result = elements.operation, elements.operation.result_type
        function = operation.function if isinstance(operation, Arithmetic) else ""
        source = step.srcType if isinstance(step, st.Cast) else step.dtype
        read = call.effect.bytes_read[:: SIZE[result]]
        data = tuple(bits.tobytes() for bits in elements.operands)
        call["lanes"] = _lanes(function, source, result, data, read if 0 in read else b"")
    found: Lanes = call["lanes"]
    return found


@lru_cache(maxsize=16)  # the same operands are often sent in one CTRL state after another
def _lanes(
    function: str, source: DType, result: DType, data: tuple[bytes, ...], read: bytes
) -> Lanes:
    operands = [as_bits(each, source) for each in data]
    return Lanes(function, source, result, operands, np.frombuffer(read, bool) if read else None)
