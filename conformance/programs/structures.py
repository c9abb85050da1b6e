"""Square matrices with each structure that the feature `structure` names."""

import numpy as np

from ascert.conformance.programs.matrices import small_operands
from ascert.conformance.programs.script import noise
from ascert.model.features.lanes import value_range
from ascert.model.features.matrices import NARROW_TOPS, TILE
from ascert.model.numerics.formats import FLOATS, Values, decode
from ascert.spec.dtypes import SIZE, DType, is_integer


def side_for(dtype: DType) -> int:
    """The side of a square matrix that takes a whole tile and part of the next, in depth too."""
    return (2 * TILE if SIZE[dtype] == 1 else TILE) + 2


def dense_matrix(seed: object, dtype: DType, rows: int, columns: int) -> Values:
    """Small numbers, none of them 0."""
    values = decode(small_operands(noise(seed, rows * columns), dtype), dtype)
    return np.where(values == 0, 1, values).reshape(rows, columns)


def structured_matrices(dtype: DType) -> dict[str, Values]:
    side = side_for(dtype)
    dense, eye = dense_matrix(dtype, dtype, side, side), np.eye(side)
    alike = np.repeat(dense[:1], side, axis=0)
    alike[:, -1] = np.arange(side) % 4 + 1
    finest = 127 if is_integer(dtype) else 1 + 2.0 ** -min(FLOATS[dtype].fraction_bits, 10)
    coarse = np.ones((side, side))
    coarse[-1], coarse[:, -1] = finest, finest
    return {
        "identity": eye,
        "unit-upper": eye + np.triu(dense, 1),
        "unit-lower": eye + np.tril(dense, -1),
        "diagonal": eye * dense,
        "permutation": np.roll(eye, 3, axis=0),
        "symmetric": np.triu(dense) + np.triu(dense, 1).T,
        "constant": np.full_like(eye, 3),
        "rows-alike": alike,
        "columns-alike": alike.T,
        "least-or-zero": np.where(dense > 0, max(value_range(dtype)[0], -256), 0.0),
        "half-sparse": dense * (np.arange(side) // 4 % 2),
        "coarse-first-tile": coarse,
    }


def narrow_tops(dtype: DType) -> list[int]:
    """Those of `NARROW_TOPS` that the type can hold. The 8-bit floats are too coarse for any."""
    high = value_range(dtype)[1] if is_integer(dtype) or SIZE[dtype] > 1 else 0
    return [top for top in NARROW_TOPS if top <= high]


def narrow_matrix(top: int, rows: int, columns: int) -> Values:
    """Whole numbers from 0 to `top`."""
    return np.resize([top, 1, top - 1, 0, 3, top // 2, 2], (rows, columns)).astype(float)
