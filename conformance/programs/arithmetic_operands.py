"""Operands for elementwise ops and atomics, and the elementwise steps that carry them."""

from functools import cache
from typing import Any

import numpy as np

from ascert.conformance.programs.bit_patterns import (
    RANDOM_INPUTS,
    around,
    bits_of,
    random_bits,
    special_codes,
)
from ascert.conformance.programs.script import noise
from ascert.model.numerics.formats import BITS_DTYPE, FLOATS, NATIVE_DTYPE, Bits, Mask, decode
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, integer_range, is_integer


def elementwise_steps(op: st.Op, dtype: DType, *operands: Bits) -> list[st.Step]:
    """Applies `op` to one array for each of `op.operands`. An array of one element is repeated.

    That takes one step, or for an op with a scalar one step for each different scalar.
    """
    arrays = dict(zip(op.operands, np.broadcast_arrays(*operands), strict=True))

    def step(chosen: Mask | slice, **fields: Any) -> st.Step:
        fields |= {name: arrays[name][chosen].tobytes().hex() for name in op.vectors}
        fields["dtype"] = dtype
        return op.step(**fields)

    if not has_scalar(op):
        return [step(slice(None))]
    (name,) = arrays.keys() - op.vectors
    scalars = arrays[name]
    return [step(scalars == bits, **{name: bits}) for bits in np.unique(scalars).tolist()]


def has_scalar(op: st.Op) -> bool:
    return len(op.operands) > len(op.vectors)


@cache
def operand_pairs(dtype: DType) -> tuple[Bits, Bits]:
    """Every pair of special values, random pairs, and pairs whose sum or product must round."""
    special = special_codes(dtype)
    left = [np.repeat(special, special.size), random_bits("left", dtype, 3 * RANDOM_INPUTS)]
    near = left[1][: 2 * RANDOM_INPUTS]
    jitter = random_bits("jitter", dtype, near.size)
    if is_integer(dtype):
        shifts = jitter % (8 * SIZE[dtype])
        close = (jitter.view(NATIVE_DTYPE[dtype]) >> shifts.astype(NATIVE_DTYPE[dtype])).view(
            near.dtype
        )
        left.append(np.roll(close, 1))
        right = [close, random_bits("right", dtype, RANDOM_INPUTS), close]
    else:
        low_bits = (4 << FLOATS[dtype].fraction_bits) - 1 | 1 << 8 * SIZE[dtype] - 1
        values = decode(near, dtype)
        with np.errstate(all="ignore"):
            ties = bits_of(FLOATS[dtype].spacing(values) / 2, dtype)
        left += [near, near[:RANDOM_INPUTS], near[RANDOM_INPUTS:]]
        right = [near ^ (jitter & low_bits), random_bits("right", dtype, RANDOM_INPUTS), ties]
        right += [ties[:RANDOM_INPUTS] + 1, bits_of([1.5, -0.75] * (RANDOM_INPUTS // 2), dtype)]
    edge_left, edge_right = _threshold_pairs(dtype)
    right = [np.tile(special, special.size), *right, edge_right]
    return np.concatenate([*left, edge_left]), np.concatenate(right)


def modest_values(seed: object, dtype: DType, size: int) -> bytes:
    """`size` bytes of small non-zero numbers of both signs, whose sums cannot overflow."""
    count = -(-size // SIZE[dtype])
    whole = np.frombuffer(noise(seed, count), np.int8) >> 3 | 1
    scale = (1 << 8 * SIZE[dtype] - 8) + (SIZE[dtype] > 1) if is_integer(dtype) else 0.25
    return bits_of(whole.astype(np.int64) * scale, dtype).tobytes()[:size]


@np.errstate(all="ignore")
def _threshold_pairs(dtype: DType) -> tuple[Bits, Bits]:
    """Pairs whose sum, difference or product is at the very edge of overflow, or of underflow."""
    factors = np.array([3, 7, 1.5, 11, 100, 2, 0.5, 0.75])
    if is_integer(dtype):
        low, high = integer_range(dtype)
        pairs = [
            (f, end // f + d) for f in (2, 3, 7, 11, 100) for end in (low, high) for d in (-1, 0, 1)
        ]
        pairs += [
            (end - sign * 100, sign * way * (100 + d))
            for end, sign in ((low, -1), (high, 1))
            for way in (1, -1)
            for d in (-1, 0, 1)
        ]
        codes = np.array(pairs).astype(BITS_DTYPE[dtype])
        return codes[:, 0], codes[:, 1]
    form, sign = FLOATS[dtype], 1 << 8 * SIZE[dtype] - 1
    step, least = float(form.spacing(np.array([float(form.max)]))[0]), 2.0**form.least_exponent
    quotients = [edge / factors for edge in (form.max + step / 2, least / 2, 1.5 * least)]
    left = bits_of(np.concatenate([[form.max] * 3, *[factors] * 3]), dtype)
    right = around(np.concatenate([[step / 2, step / 4, step], *quotients]), dtype)
    left = np.resize(left, right.size)
    return np.concatenate([left, left ^ sign, right]), np.concatenate([right, right, left])
