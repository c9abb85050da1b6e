"""Operands for elementwise ops and atomics, and the elementwise steps that carry them."""

from functools import cache
from itertools import product
from typing import Any

import numpy as np

from ascert.conformance.programs.bit_patterns import (
    RANDOM_INPUTS,
    around,
    bits_of,
    every_pair,
    random_bits,
    sign_bit,
    special_codes,
)
from ascert.conformance.programs.script import noise
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.formats import BITS_DTYPE, FLOATS, NATIVE_DTYPE, Bits, Mask, decode
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, integer_range, is_integer
from ascert.spec.rulebook import Spec

Pairs = tuple[Bits, Bits]  # the left operands and the right ones
Operands = tuple[Bits, ...]  # an array for each operand, with a scalar repeated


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


def siblings_of(spec: Spec, op: st.Op) -> list[st.Op]:
    """The other ops with the same operands, of the core and of its own extension."""
    ops = (each for each in st.ops_in("elementwise", [op.extension]) if spec.has_op(each.name))
    return [each for each in ops if each != op and each.operands == op.operands]


@cache
def operand_pairs(dtype: DType) -> Pairs:
    """Every pair of special values, random pairs, and pairs whose sum or product must round."""
    special, count = special_codes(dtype), RANDOM_INPUTS
    near, apart = np.split(random_bits("left", dtype, 3 * count), [2 * count])
    jitter = random_bits("jitter", dtype, near.size)
    unrelated = apart, random_bits("right", dtype, count)
    if is_integer(dtype):
        native = NATIVE_DTYPE[dtype]
        shifts = (jitter % (8 * SIZE[dtype])).astype(native)
        any_size = (jitter.view(native) >> shifts).view(near.dtype)
        parts = [(near, any_size), unrelated, (np.roll(any_size, 1), any_size)]
    else:
        # Changing only these bits leaves a number of much the same size, so that sums cancel.
        low_bits = (4 << FLOATS[dtype].fraction_bits) - 1 | sign_bit(dtype)
        with np.errstate(all="ignore"):
            ties = bits_of(FLOATS[dtype].spacing(decode(near, dtype)) / 2, dtype)
        factors = bits_of(np.resize([1.5, -0.75], count), dtype)
        parts = [(near, near ^ (jitter & low_bits)), unrelated, (near, ties)]
        parts += [(near[:count], ties[:count] + 1), (near[count:], factors)]
    lefts, rights = zip(every_pair(special, special), *parts, _threshold_pairs(dtype), strict=True)
    return np.concatenate(lefts), np.concatenate(rights)


def split_by_overflow(function: str, dtype: DType, operands: Operands) -> tuple[Operands, Operands]:
    """Splits operands into those whose result does not depend on saturation, and the rest."""
    saturated = Arithmetic(function, dtype, saturate=True).apply(*operands)
    same: Mask = saturated == Arithmetic(function, dtype).apply(*operands)
    return tuple(bits[same] for bits in operands), tuple(bits[~same] for bits in operands)


def modest_values(seed: object, dtype: DType, size: int) -> bytes:
    """`size` bytes of small non-zero numbers of both signs, whose sums cannot overflow."""
    count = -(-size // SIZE[dtype])
    whole = np.frombuffer(noise(seed, count), np.int8) >> 3 | 1
    # An integer gets the number in both its highest and its lowest byte.
    scale = 1 << 8 * SIZE[dtype] - 8 | 1 if is_integer(dtype) else 0.25
    return bits_of(whole.astype(np.int64) * scale, dtype).tobytes()[:size]


def modest_in_any_type(seed: object, size: int) -> bytes:
    """Bytes that are numbers near 1, of both signs, whichever type of float reads them."""
    data = np.frombuffer(noise(seed, size), np.uint8).copy()
    data[1::2] = (data[1::2] & 0x87) + 0x3C
    return data.tobytes()


@np.errstate(all="ignore")
def _threshold_pairs(dtype: DType) -> Pairs:
    """Pairs whose sum, difference or product is at the very edge of overflow, or of underflow."""
    if is_integer(dtype):
        low, high = integer_range(dtype)
        products = product((2, 3, 7, 11, 100), (low, high), (-1, 0, 1))
        pairs = [(factor, end // factor + miss) for factor, end, miss in products]
        for (end, sign), way, miss in product(((low, -1), (high, 1)), (1, -1), (-1, 0, 1)):
            pairs.append((end - sign * 100, sign * way * (100 + miss)))
        codes = np.array(pairs).astype(BITS_DTYPE[dtype])
        return codes[:, 0], codes[:, 1]
    form, sign = FLOATS[dtype], sign_bit(dtype)
    factors = np.array([3, 7, 1.5, 11, 100, 2, 0.5, 0.75])
    step, least = float(form.spacing(np.array([float(form.max)]))[0]), 2.0**form.least_exponent
    quotients = [edge / factors for edge in (form.max + step / 2, least / 2, 1.5 * least)]
    left = bits_of(np.concatenate([[form.max] * 3, *[factors] * 3]), dtype)
    right = around(np.concatenate([[step / 2, step / 4, step], *quotients]), dtype)
    left = np.resize(left, right.size)
    return np.concatenate([left, left ^ sign, right]), np.concatenate([right, right, left])
