"""Turns a range of sweep inputs into operands. Both sides do this, so no operand is sent."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.spec.dtypes import SIZE, DType, array_type
from ascert.spec.steps import OPS


def input_bits(dtype: DType, operands: int, first: int, count: int) -> list[NDArray[Any]]:
    """Input i is the bit pattern i. With two operands, its high half is the first."""
    codes = np.arange(first, first + count, dtype=f"<u{SIZE[dtype] * operands}")
    return bits_of_inputs(dtype, operands, codes)


def bits_of_inputs(dtype: DType, operands: int, inputs: NDArray[Any]) -> list[NDArray[Any]]:
    size = SIZE[dtype]
    codes = inputs.astype(f"<u{size * operands}", copy=False)
    halves = codes.view(f"<u{size}").reshape(codes.size, operands)
    return [np.ascontiguousarray(halves[:, column]) for column in reversed(range(operands))]


def with_arrays(step: dict[str, Any], first: int, count: int) -> dict[str, Any]:
    """The compute step as a dict, with arrays of these inputs in place of its empty vectors."""
    op = OPS[step["op"]]
    dtype = step[op.operands[op.vectors[0]]]
    inputs = input_bits(dtype, len(op.vectors), first, count)
    arrays = [bits.view(array_type(dtype)) for bits in inputs]
    return step | dict(zip(op.vectors, arrays, strict=True))
