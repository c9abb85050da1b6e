"""The bundled simulator's numbers against independent libraries and exact arithmetic."""

import math
from fractions import Fraction

import en_dtypes
import gfloat
import ml_dtypes
import numpy as np
import pytest
from gfloat import RoundMode, formats

from ascert.devices.faults.steps import BF16, E4M3, E5M2, HIF8, bits, call
from ascert.devices.simple import Simple

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

LIBRARY = {
    "half": np.float16,
    BF16: ml_dtypes.bfloat16,
    E4M3: ml_dtypes.float8_e4m3fn,
    E5M2: ml_dtypes.float8_e5m2,
    HIF8: en_dtypes.hifloat8,
}
MODES = {
    "RINT": (RoundMode.TiesToEven, round),
    "ROUND": (RoundMode.TiesToAway, lambda x: int(x + Fraction(1 if x > 0 else -1, 2))),
    "FLOOR": (RoundMode.TowardNegative, math.floor),
    "CEIL": (RoundMode.TowardPositive, math.ceil),
    "TRUNC": (RoundMode.TowardZero, math.trunc),
}
# Every pattern of the top 16 bits, at and beside the ties of each format.
LOW_BITS = np.array([0, 1, 0xFFF, 0x1000, 0x1001, 0x3000, 0x8000, 0xFFFF], np.uint32)
FLOATS = (np.arange(2**16, dtype=np.uint32)[:, None] << 16 | LOW_BITS).ravel().view(np.float32)
FLOATS.flags.writeable = False


def cast(src, source, target, mode, saturate=False, readings=None):
    step = call("Cast", srcType=source, dstType=target, roundMode=mode, src=src)
    step["satMode"] = "SAT" if saturate else "NO_SAT"
    return Simple(readings).run_arrays([*bits(b60=0), step])


def assert_same(actual, expected):
    actual, expected = actual.astype(np.float32), expected.astype(np.float32)
    np.testing.assert_array_equal(actual, expected)
    assert (np.signbit(actual) == np.signbit(expected))[~np.isnan(expected)].all()


@pytest.mark.parametrize("dtype", LIBRARY)
def test_every_code_widens_as_in_the_library(dtype):
    width = np.dtype(LIBRARY[dtype]).itemsize
    codes = np.arange(256**width).astype(f"u{width}").view(LIBRARY[dtype])
    assert_same(cast(codes, dtype, "float", "UNKNOWN"), codes)


@pytest.mark.parametrize("dtype", LIBRARY)
def test_rounding_to_nearest_agrees_with_the_library(dtype):
    result = cast(FLOATS, "float", dtype, "ROUND" if dtype == HIF8 else "RINT")
    assert_same(result.view(LIBRARY[dtype]), FLOATS.astype(LIBRARY[dtype]))


@pytest.mark.parametrize("saturate", [False, True])
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("dtype", ["half", BF16])
def test_every_mode_agrees_with_gfloat(dtype, mode, saturate):
    info = formats.format_info_binary16 if dtype == "half" else formats.format_info_bfloat16
    src = FLOATS[np.isfinite(FLOATS)][::3]
    result = cast(src, "float", dtype, mode, saturate, {"open.directed-overflow": "ieee"})
    expected = gfloat.round_ndarray(info, src.astype(np.float64), MODES[mode][0], saturate)
    assert_same(result.view(LIBRARY[dtype]), expected)


def test_odd_truncates_and_sets_the_last_bit_when_inexact():
    src = FLOATS[abs(FLOATS) < 65536]
    cut = cast(src, "float", "half", "TRUNC")
    assert (cast(src, "float", "half", "ODD") == cut | (cut.view(np.float16) != src)).all()


def hybrid(value, code, width):
    """The vendor's rule, one value at a time."""
    size, exponent = Fraction(abs(value)), math.frexp(value)[1] - 1
    fraction_bits = sum(abs(exponent) <= limit for limit in (3, 7, 15))
    unit = Fraction(2) ** max(exponent - fraction_bits, -22)
    lo, rest = divmod(size, unit)
    threshold = code % 2**14 if width == 14 else 2 * (code % 2) + 1
    up = 2 * rest >= unit if abs(exponent) <= 3 else rest * 2**width // unit >= threshold
    result = (lo + up) * unit
    return math.copysign(math.inf if result >= 49152 else result, value)


@pytest.mark.parametrize(("source", "width"), [("float", 14), ("half", 2)])
def test_hybrid_follows_the_published_rule(source, width):
    if source == "float":
        src = FLOATS[(abs(FLOATS) >= 2.0**-23) & (abs(FLOATS) < 65536)][::7]
    else:
        src = np.arange(0x400, 0x7C00, 3, dtype=np.uint16).view(np.float16)
    pairs = zip(src.tolist(), src.view(f"u{src.itemsize}").tolist(), strict=True)
    result = cast(src, source, HIF8, "HYBRID", readings={"open.hybrid-exact": "moves-up"})
    assert result.view(LIBRARY[HIF8]).astype("f4").tolist() == [hybrid(*p, width) for p in pairs]


def fitted(number, dtype, saturate):
    info = np.iinfo(dtype.removesuffix("_t"))
    if saturate:
        return min(max(number, info.min), info.max)
    return (number - info.min) % 2**info.bits + info.min


@pytest.mark.parametrize("saturate", [False, True])
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("dtype", ["int16_t", "int32_t", "int64_t"])
def test_float_to_integer_is_exact(dtype, mode, saturate):
    edges = np.float32([0.5, -2.5, 0.49999997, 2.0**31, 2.0**63, -(2.0**63), 2.0**64])
    src = np.append(FLOATS[np.isfinite(FLOATS)][::211], edges)
    expected = [fitted(MODES[mode][1](Fraction(x)), dtype, saturate) for x in src.tolist()]
    assert cast(src, "float", dtype, mode, saturate).tolist() == expected


@pytest.mark.parametrize("mode", MODES)
def test_int64_to_float_rounds_once(mode):
    near_ties = [
        (m << shift) + d
        for m in (2**24 + 1, 2**24 + 3, 2**25 - 1)
        for shift in range(38)
        for d in (-1, 0, 1)
    ]
    src = [0, 1, 2**63 - 1, -(2**63), *near_ties, *(-n for n in near_ties)]
    units = [2 ** max(abs(n).bit_length() - 24, 0) for n in src]
    expected = [MODES[mode][1](Fraction(n, u)) * u for n, u in zip(src, units, strict=True)]
    assert cast(np.array(src), "int64_t", "float", mode).tolist() == expected


@pytest.mark.parametrize(
    ("op", "ufunc"), [("Add", np.add), ("Sub", np.subtract), ("Mul", np.multiply)]
)
class TestArithmetic:
    @pytest.mark.parametrize("dtype", ["half", BF16])
    def test_floats_agree_with_the_library(self, op, ufunc, dtype):
        a, b = np.random.default_rng(0).integers(0, 2**16, (2, 10**5), "u2").view(LIBRARY[dtype])
        result = Simple().run_arrays([*bits(b48=1), call(op, dtype=dtype, src0=a, src1=b)])
        assert_same(result.view(LIBRARY[dtype]), ufunc(a, b))

    @pytest.mark.parametrize("saturate", [0, 1])
    @pytest.mark.parametrize("dtype", ["int16_t", "uint16_t", "int32_t", "uint32_t"])
    def test_integers_wrap_or_clamp(self, op, ufunc, dtype, saturate):
        info = np.iinfo(dtype.removesuffix("_t"))
        edges = np.array([info.min, info.min + 1, 0, 2, info.max // 2, info.max], info.dtype)
        a, b = edges.repeat(6), np.tile(edges, 6)
        result = Simple().run_arrays([*bits(b53=saturate), call(op, dtype=dtype, src0=a, src1=b)])
        exact = ufunc(a.astype(object), b.astype(object))
        assert result.tolist() == [fitted(n, dtype, saturate) for n in exact]
