"""Triples that tell a fused multiply-add from one that rounds twice, or rounds its product."""

from functools import cache

import numpy as np

from ascert.conformance.programs.bit_patterns import bits_of, random_bits
from ascert.model.numerics.formats import FLOATS, Bits, Values
from ascert.model.numerics.rounding import round_to
from ascert.spec.dtypes import DType

_EACH = 24  # triples of each kind that is drawn at random
_HIGH = 14  # an exponent that half can hold, and that leaves the most room below it


@cache
def fused_triples(dtype: DType) -> tuple[Bits, ...]:
    form = FLOATS[dtype]
    bits, draws = form.fraction_bits, iter(range(1000))

    def significands(count: int = _EACH) -> Values:
        return 1 + random_bits(next(draws), "uint32_t", count) % (1 << bits) / (1 << bits)

    def both_signs(values: Values) -> Values:
        return np.concatenate([values, -values, values, -values])

    # The addend cancels the rounded product, or nearly, which leaves what rounding would drop.
    left, right = significands() * 2.0 ** (_HIGH - 2), significands()
    rounded = round_to(left * right, form, "RINT")
    parts: list[tuple[Values | float, ...]] = [
        (left, right, ulps * form.spacing(rounded) - rounded) for ulps in (0, 1, -2)
    ]
    # The addend at each distance from the product.
    gaps = np.tile(np.arange(-2 * bits - 5, bits + 5), 4)
    left, right, addend = (significands(gaps.size) for _ in range(3))
    addend *= both_signs(np.ones(gaps.size // 4)) * 2.0 ** (gaps - gaps // 2)
    parts.append((left * 2.0 ** -(gaps // 2), right, addend))
    # The product is a tie, which an addend breaks from ever further below.
    small = 2.0 ** (_HIGH - np.arange(bits + 2, 4 * bits))
    small = both_signs(np.append(small[small >= form.least_normal], [form.least_normal, 0]))
    odd = 1 + (random_bits("odd", "uint32_t", small.size) % (1 << bits - 2) | 1) / (1 << bits)
    parts.append((odd, 1.5 * 2.0**_HIGH, small))
    # The product falls ever less short of half a unit of the addend.
    short = np.tile(2.0 ** -np.arange(1, bits + 1), 4)
    half_unit = both_signs(np.full(bits, 2.0 ** (_HIGH - bits - 1)))
    parts.append((half_unit * (1 + short), 1 - short, significands(short.size) * 2.0**_HIGH))
    # The same at the threshold of overflow. Then a product that the addend brings back in range.
    half_unit = form.spacing(np.array([float(form.max)])) / 2
    short = np.append(short[:bits], [0, 0])
    parts.append((half_unit * (1 + short), 1 - short, form.max))
    parts.append((form.max, significands(), -form.max))
    # A product below the normal range still counts.
    root = form.least_normal**0.5
    parts.append((significands() * root / 4, significands() * root, significands() * root**2))
    left, right, addend = np.concatenate([np.broadcast_arrays(*part) for part in parts], axis=1)
    sign = np.where(random_bits("sign", "uint8_t", left.size) & 1, -1, 1)
    return tuple(bits_of(values, dtype) for values in (left * sign, right, addend * sign))
