"""The `vector` extension: fifteen more elementwise ops.

Where no page settles a result, it is one that hardware might give and IEEE 754 does not, so that
a case which relies on it fails.
"""

from collections.abc import Callable

import numpy as np

from .compute import ComputeUnit, arithmetic
from .core import Step
from .formats import INTEGERS, LEAST_NORMAL, STORAGE, Array, elements_of, flush_subnormals, to_float
from .rounding import fit_integer, rounded_to_odd, to_narrow

OPERANDS = {
    **dict.fromkeys(("Adds", "Muls", "Maxs", "Mins"), ("src", "scalar")),
    **dict.fromkeys(("Max", "Min", "AbsSub", "Div"), ("src0", "src1")),
    **dict.fromkeys(("Abs", "Neg", "Relu", "Exp", "Ln", "Sqrt"), ("src",)),
    "MulAddDst": ("src0", "src1", "dst"),
}
APPROXIMATE: dict[str, np.ufunc] = {"Exp": np.exp, "Ln": np.log, "Sqrt": np.sqrt, "Div": np.divide}
VECTOR_FORM = {"Adds": "Add", "Muls": "Mul", "Maxs": "Max", "Mins": "Min"}


def maximum(a: Array, b: Array) -> Array:
    """Of two zeros, the second."""
    return np.where((a > b) | np.isnan(a), a, b)


def minimum(a: Array, b: Array) -> Array:
    """Of two zeros, the first."""
    return np.where((a > b) | np.isnan(b), b, a)


# On values, integer or float.
EXACT: dict[str, Callable[..., Array]] = {
    "Max": maximum,
    "Min": minimum,
    "AbsSub": lambda a, b: abs(a - b),
    "Abs": np.abs,
    "Neg": np.negative,
    "Relu": lambda a: np.where(a <= 0, 0, a),
}


def operands_of(step: Step) -> list[Array]:
    """The step's operands as equally long arrays, with a scalar repeated."""
    dtype, names = step["dtype"], OPERANDS[step["op"]]
    arrays = [elements_of(step[name], dtype) for name in names if name != "scalar"]
    if "scalar" in names:
        codes = np.full(arrays[0].shape, step["scalar"], f"u{STORAGE[dtype].itemsize}")
        arrays.append(elements_of(codes, dtype))
    return arrays


def flushed_doubles(operands: list[Array], dtype: str) -> list[Array]:
    return [to_float(flush_subnormals(x, dtype), dtype).astype(np.float64) for x in operands]


def approximate(op: str, dtype: str, operands: list[Array]) -> Array:
    """Within the promised ulp: cut toward zero, with subnormals flushed."""
    exact = APPROXIMATE[op](*flushed_doubles(operands, dtype))
    exact = np.where(abs(exact) < LEAST_NORMAL[dtype], exact if op == "Sqrt" else 0, exact)
    spare_bits = 42 if dtype == "half" else 29  # Those of a double's fraction that the type lacks.
    cut: Array = (exact.view(np.uint64) >> spare_bits << spare_bits).view(np.float64)
    return cut.astype(np.float32)


def multiply_add(dtype: str, operands: list[Array]) -> Array:
    """A float32 that rounds to the fused result, but that bfloat16_t is rounded twice."""
    a, b, addend = flushed_doubles(operands, dtype)
    product = np.where(np.isneginf(a) & np.isneginf(b), np.nan, a * b)  # A double holds it exactly.
    total = product + addend
    part = total - product  # Knuth's TwoSum gives what the addition lost.
    total = rounded_to_odd(total, (product - (total - part)) + (addend - part))
    single = total.astype(np.float32)
    return rounded_to_odd(single, total - single) if dtype == "half" else single


class ElementwiseUnit(ComputeUnit):
    def vector_result(self, step: Step) -> Array:
        if step["op"] not in OPERANDS:
            return super().vector_result(step)
        return self.evaluate(step, operands_of(step), self.vector_saturates(step["dtype"]))

    def evaluate(self, step: Step, operands: list[Array], saturate: bool) -> Array:
        op, dtype = VECTOR_FORM.get(step["op"]) or step["op"], step["dtype"]
        if op in ("Add", "Mul"):  # Unlike Mul's page, that of Muls does not deny saturation.
            return arithmetic(op, dtype, operands[0], operands[1], saturate)
        if dtype in INTEGERS:
            clamps = saturate and self.readings["open.abs-neg-min"] == "clamps"
            return fit_integer(EXACT[op](*[x.astype(np.int64) for x in operands]), dtype, clamps)
        values = self.plain_values(op, dtype, operands)
        if dtype != "float":
            values = to_narrow(values, dtype, "RINT", saturate, keep_nan=not saturate)
        if op == "MulAddDst":  # Subnormals and both zeros give +0.
            return np.where(abs(to_float(values, dtype)) < LEAST_NORMAL[dtype], 0, values)
        return values

    def plain_values(self, op: str, dtype: str, operands: list[Array]) -> Array:
        """The results as float32, not yet rounded to the type or saturated."""
        if op in APPROXIMATE:
            return approximate(op, dtype, operands)
        if op == "MulAddDst":
            return multiply_add(dtype, operands)
        values = [to_float(x, dtype) for x in operands]
        if dtype == "bfloat16_t":  # Max or Min, where the other operand beats a NaN.
            a, b = values
            values = [np.where(np.isnan(a), b, a), np.where(np.isnan(b), a, b)]
        return EXACT[op](*values)
