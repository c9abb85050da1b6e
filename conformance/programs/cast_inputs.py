"""Cast inputs from each format: its values, their midpoints and neighbours, and its ends."""

from functools import cache

import numpy as np

from ascert.conformance.programs.bit_patterns import (
    RANDOM_INPUTS,
    around,
    bits_of,
    every_code,
    pieced_codes,
    random_bits,
    sign_bit,
    special_codes,
    spread,
)
from ascert.conformance.programs.script import noise
from ascert.model.features.lanes import VECTOR_BYTES
from ascert.model.numerics.formats import (
    BITS_DTYPE,
    FLOATS,
    NATIVE_DTYPE,
    Bits,
    Mask,
    Values,
    decode,
)
from ascert.spec.dtypes import SIZE, DType, integer_range, is_integer

_EXPONENTS = range(-150, 129)
_SCREEN_BITS = (8, 11, 16, 23, 24, 31, 32, 53)
QUARTERS = np.array([0, 0.25, 0.5, 0.75])  # between one value and the next


@cache
def cast_inputs(src: DType, dst: DType) -> Bits:
    if SIZE[src] == 1 or (SIZE[src] == 2 and dst == "hifloat8_t"):
        return every_code(src)
    parts = [special_codes(src), pieced_codes(src), random_bits(dst, src, RANDOM_INPUTS)]
    edges = _integer_edges(dst) if is_integer(dst) else _float_edges(dst if dst in FLOATS else src)
    if is_integer(src):
        low, high = integer_range(src)
        whole = {int(value) for value in edges[np.abs(edges) <= high + 1].tolist()}
        near = [n + d for w in whole for n in (w, -w) for d in (-1, 0, 1) if low <= n + d <= high]
        near += _lone_integer_bits(src, dst)
        parts.append(np.array(near, NATIVE_DTYPE[src]).view(BITS_DTYPE[src]))
    else:
        powers = np.outer(2.0 ** np.array(_EXPONENTS), [1, 1.5]).ravel()
        lone = _lone_dropped_bits(src, dst)
        parts += [around(edges, src), bits_of([powers, -powers], src), bits_of([lone, -lone], src)]
        parts.append(at_every_exponent(src))
    if dst == "hifloat8_t":
        parts.append(_hybrid_thresholds())
    return np.unique(np.concatenate(parts))


@cache
def at_every_exponent(src: DType) -> Bits:
    """Floats with every exponent and telling significands, to show a shifter that loses bits."""
    if is_integer(src) or SIZE[src] == 1:
        return np.zeros(0, BITS_DTYPE[src])
    bits, sign = FLOATS[src].fraction_bits, sign_bit(src)
    ones = (1 << bits) - 1
    powers = np.arange(0, sign - (1 << bits), 1 << bits, dtype=BITS_DTYPE[src])
    odd = random_bits("odd", src, powers.size) & ones - 2 | 1
    signs = random_bits("sign", src, powers.size) & sign
    return np.concatenate(
        [powers | odd | signs, powers | ones | signs ^ sign, powers | 1 | signs ^ sign]
    )


@np.errstate(all="ignore")
def in_range(bits: Bits, src: DType, dst: DType) -> Mask:
    """The inputs that are finite and cannot overflow in any round mode."""
    values = decode(bits, src)
    if is_integer(dst):
        low, high = integer_range(dst)
        return (np.floor(values) >= low) & (np.ceil(values) < high + 1)
    return np.abs(values) <= FLOATS.get(dst, FLOATS["bfloat16_t"]).max


@cache
def beyond_range(src: DType, dst: DType) -> Bits:
    """Inf and NaN, inputs at the threshold of overflow on both sides, and some far past it."""
    bits = cast_inputs(src, dst)
    values, inside = decode(bits, src), in_range(bits, src, dst)
    nans, zeros = bits[np.isnan(values)], bits[inside & (values == 0)]
    parts = [spread(nans, 6), spread(bits[inside], 8), zeros]
    for side in (values > 0, values < 0):
        order = np.argsort(np.abs(values[side]), kind="stable")
        ranked, fits = bits[side][order], inside[side][order]
        beyond = ranked[~fits]
        parts += [ranked[fits][-3:], beyond[:12], spread(beyond, 14), beyond[-2:]]
    if is_integer(dst) and src in FLOATS:  # ties at which rounding decides on overflow
        parts.append(around(np.abs(np.add(integer_range(dst), [-0.5, 0.5], dtype=float)), src))
    if dst in FLOATS and src in FLOATS and SIZE[src] > 1:
        top = np.array([float(FLOATS[dst].max)])
        parts.append(around(top + FLOATS[dst].spacing(top) * np.array([0.5, 1]), src))
    return np.unique(np.concatenate(parts))


@cache
def screened_vectors(src: DType, dst: DType) -> Bits:
    """Whole vectors of the inputs just under each bound that a fast conversion may test for."""
    bits, lanes = cast_inputs(src, dst), VECTOR_BYTES // SIZE[src]
    bits = bits[in_range(bits, src, dst)] if is_integer(src) != is_integer(dst) else bits[:0]
    sizes = np.abs(decode(bits, src))
    order = np.argsort(-sizes, kind="stable")
    bounds = [1 << bit for bit in _SCREEN_BITS if bits.size and 1 << bit < sizes.max()]
    return np.concatenate(
        [bits[:0], *[np.resize(bits[order][sizes[order] < x][:lanes], lanes) for x in bounds]]
    )


@cache
def ties(src: DType, dst: DType) -> Bits:
    """The inputs that lie exactly between two results; all of them if none does."""
    bits = cast_inputs(src, dst)
    values = decode(bits, src)
    with np.errstate(all="ignore"):
        tied = values / (FLOATS[dst].spacing(values) if dst in FLOATS else 1) % 1 == 0.5
    return bits[tied] if tied.any() else bits


def _lone_dropped_bits(src: DType, dst: DType) -> Values:
    """Inputs that set one dropped bit at a time: just above a result, and around a midpoint."""
    if is_integer(dst):
        bases, spacings = np.array([0.0, 2, 100, 1024]), np.ones(4)
    elif dst in FLOATS and SIZE[dst] <= SIZE[src]:
        target = FLOATS[dst]
        exponents = np.arange(target.least_exponent, np.frexp(target.max)[1])
        bases = np.ldexp(1.0, exponents[:: 1 if SIZE[dst] == 1 else exponents.size // 12])
        spacings = target.spacing(bases)
    else:
        return np.zeros(0)
    bits = 2.0 ** -np.arange(2, FLOATS[src].fraction_bits + 2)
    places = np.add.outer([0, 1], [bits, 0.5 + bits, 0.5 - bits]).ravel()
    values: Values = bases[:, None] + np.outer(spacings, places)
    return values.ravel()


def _lone_integer_bits(src: DType, dst: DType) -> list[int]:
    """Like `_lone_dropped_bits`, for an integer source. It also sets each bit in turn."""
    low, high = integer_range(src)
    found = [(1 << bit) + 5 for bit in range(high.bit_length())]
    kept = FLOATS[dst].fraction_bits if dst in FLOATS else high.bit_length()
    for top in range(high.bit_length() - 1, kept, -3):
        step = 1 << top - kept
        for bit in (1 << shift for shift in range(top - kept - 1)):
            for base in (1 << top, (1 << top) + step):  # an even result and an odd one
                found += [base + bit, base + step // 2 + bit]
    return [n for size in found for n in (size, -size) if low <= n <= high]


def _integer_edges(dst: DType) -> Values:
    small = np.arange(0, 260 if SIZE[dst] == 1 else 8, 0.5)
    offsets = [-2.5, -1.5, -1, -0.5, 0, 0.25, 0.5, 0.75, 1, 1.5, 127, 128]
    return np.abs(np.append(small, np.add.outer(2.0 ** np.arange(-2, 67), offsets)))


@cache
def _float_edges(dst: DType) -> Values:
    """At each exponent, every value of an 8-bit format or the first and last of a wider one."""
    target, found = FLOATS[dst], []
    powers = 2.0 ** np.arange(target.least_exponent - 2, np.frexp(target.max)[1] + 1)
    for power, spacing in zip(powers, target.spacing(powers), strict=True):
        count = max(1, int(power / spacing))
        steps = np.arange(count) if count <= 8 else np.array([0, 1, count - 1])
        places = QUARTERS if count <= 8 else QUARTERS[::2]
        found.append(power + np.add.outer(steps, places).ravel() * min(spacing, power))
    return np.concatenate(found)


def _hybrid_thresholds() -> Bits:
    """Floats around HYBRID's rounding threshold, which their own low 14 bits give."""
    grid = np.unique(np.abs(decode(every_code("hifloat8_t"), "hifloat8_t")))
    grid = np.append(grid[np.isfinite(grid) & (grid > 0)], 2.0**-23)
    low_bits, found = np.arange(1 << 14, dtype=np.uint32), []
    spacings = FLOATS["hifloat8_t"].spacing(grid)
    for value, spacing, seed in zip(grid, spacings, noise("hybrid", grid.size), strict=True):
        inside = value + min(spacing, value) * seed / 256
        codes = low_bits + np.uint32(int(bits_of([inside], "float")[0]) >> 14 << 14)
        dropped = np.floor(decode(codes, "float") / spacing % 1 * low_bits.size)
        found.append(codes[np.abs(dropped - low_bits) <= 1])
    positive = np.concatenate(found)
    return np.concatenate([positive, positive | 1 << 31])
