"""Turns a range of sweep inputs into operands. Both sides do this, so no operand is sent."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascert.spec.dtypes import SIZE, DType, array_type
from ascert.spec.steps import OPS


def input_bits(dtype: DType, operands: int, first: int, count: int) -> list[NDArray[Any]]:
    """Input i is the bit pattern i. With two operands, its high half is the first."""
    # Adding to operands that were made before is quickest, but the low half must not carry.
    offset = first % 256 ** SIZE[dtype] if operands > 1 else 0
    starts = bits_of_inputs(dtype, operands, np.array([first - offset], np.uint64))
    return list(map(np.add, _counted(dtype, operands, offset, count), starts))


@lru_cache(maxsize=1)
def _counted(dtype: DType, operands: int, first: int, count: int) -> list[NDArray[Any]]:
    inputs = np.arange(first, first + count, dtype=f"<u{SIZE[dtype] * operands}")
    return bits_of_inputs(dtype, operands, inputs)


def bits_of_inputs(dtype: DType, operands: int, inputs: NDArray[Any]) -> list[NDArray[Any]]:
    shifts = [8 * SIZE[dtype] * place for place in reversed(range(operands))]
    parts = [inputs >> inputs.dtype.type(shift) if shift else inputs for shift in shifts]
    return [part.astype(f"<u{SIZE[dtype]}", copy=False) for part in parts]


def with_arrays(step: dict[str, Any], first: int, count: int) -> dict[str, Any]:
    """The compute step as a dict, with arrays of these inputs in place of its empty vectors."""
    op = OPS[step["op"]]
    dtype = step[op.operands[op.vectors[0]]]
    inputs = input_bits(dtype, len(op.vectors), first, count)
    arrays = [bits.view(array_type(dtype)) for bits in inputs]
    return step | dict(zip(op.vectors, arrays, strict=True))
