"""The model against independent libraries, wherever they apply."""

import warnings

import en_dtypes
import gfloat
import gfloat.formats
import ml_dtypes
import numpy as np
import pytest

from ascert.model import cast
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.conversion import Conversion
from ascert.model.numerics.formats import BITS_DTYPE, FLOATS, decode
from ascert.spec.dtypes import SIZE, array_type, integer_range
from ascert.spec.loader import load_spec

ARRAY_DTYPE = {dtype: array_type(dtype) for dtype in SIZE}
LIBRARY_TYPES = ARRAY_DTYPE | {"hifloat8_t": np.dtype(en_dtypes.hifloat8)}
GFLOAT_MODES = {
    "RINT": gfloat.RoundMode.TiesToEven,
    "ROUND": gfloat.RoundMode.TiesToAway,
    "FLOOR": gfloat.RoundMode.TowardNegative,
    "CEIL": gfloat.RoundMode.TowardPositive,
    "TRUNC": gfloat.RoundMode.TowardZero,
}
GFLOAT_FORMATS = {
    "half": gfloat.formats.format_info_binary16,
    "bfloat16_t": gfloat.formats.format_info_bfloat16,
    "float": gfloat.formats.format_info_binary32,
    "fp8_e5m2_t": gfloat.formats.format_info_ocp_e5m2,
    "fp8_e4m3fn_t": gfloat.formats.format_info_ocp_e4m3,
}
CASTS = [(s, d, m) for (s, d), (modes, _) in load_spec().casts_with(()).items() for m in modes]
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def inputs(dtype):
    """Every code of a narrow type; else every top half with low halves at and around a tie."""
    if SIZE[dtype] <= 2:
        return np.arange(1 << 8 * SIZE[dtype]).astype(BITS_DTYPE[dtype])
    top = np.arange(1 << 16, dtype=np.uint32) << 16
    return np.concatenate([top | low for low in (0, 1, 0xFFF, 0x1000, 0x1001, 0x8000, 0xFFFF)])


def assert_same(got, wanted):
    np.testing.assert_array_equal(got, wanted)
    known = ~np.isnan(wanted)
    np.testing.assert_array_equal(np.signbit(got[known]), np.signbit(wanted[known]))


@pytest.mark.parametrize(
    ("src", "dst", "mode"),
    [
        (s, d, m)
        for s, d, m in CASTS
        if s in FLOATS
        and d in FLOATS
        and m in ("UNKNOWN", "ROUND" if d == "hifloat8_t" else "RINT")
    ],
)
def test_default_rounding_matches_astype(src, dst, mode):
    bits = inputs(src)
    wanted = bits.view(LIBRARY_TYPES[src]).astype(np.float32).astype(LIBRARY_TYPES[dst])
    got = cast(bits.view(ARRAY_DTYPE[src]), dst, mode, src=src).view(LIBRARY_TYPES[dst])
    assert_same(got.astype(np.float32), wanted.astype(np.float32))


@pytest.mark.parametrize("saturate", [False, True])
@pytest.mark.parametrize(
    ("src", "dst", "mode"),
    [(s, d, m) for s, d, m in CASTS if d in GFLOAT_FORMATS and m in GFLOAT_MODES and SIZE[s] < 8],
)
def test_every_round_mode_matches_gfloat(src, dst, mode, saturate):
    bits = inputs(src)
    values = bits.view(ARRAY_DTYPE[src]).astype(np.float64)
    wanted = gfloat.round_ndarray(GFLOAT_FORMATS[dst], values, GFLOAT_MODES[mode], sat=saturate)
    ieee = mode in ("FLOOR", "CEIL", "TRUNC")
    conversion = Conversion(src, dst, mode, saturate, keep_nan=True, ieee_overflow=ieee)
    assert_same(decode(conversion.apply(bits), dst), wanted)


@pytest.mark.parametrize("dst", ["int8_t", "uint8_t", "int16_t", "int32_t"])
def test_half_to_integer_matches_python_integers(dst):
    halves = inputs("half").view(np.float16)
    halves = halves[np.isfinite(halves)]
    low, high = integer_range(dst)
    whole = [round(value) for value in halves.tolist()]
    assert cast(halves, dst, "RINT", saturate=True).tolist() == [
        min(max(n, low), high) for n in whole
    ]
    assert cast(halves, dst, "RINT").tolist() == [(n - low) % (high - low + 1) + low for n in whole]


@pytest.mark.parametrize("dtype", ["half", "bfloat16_t"])
@pytest.mark.parametrize(
    ("name", "exact"), [("add", np.add), ("sub", np.subtract), ("mul", np.multiply)]
)
def test_arithmetic_is_the_exact_result_rounded_by_gfloat(dtype, name, exact):
    left, right = np.random.default_rng(1).integers(0, 1 << 16, (2, 1 << 19), np.uint16)
    values = [bits.view(ARRAY_DTYPE[dtype]).astype(np.float64) for bits in (left, right)]
    wanted = gfloat.round_ndarray(GFLOAT_FORMATS[dtype], exact(*values))
    assert_same(decode(Arithmetic(name, dtype).apply(left, right), dtype), wanted)


def test_int64_rounds_once():
    just_above_a_tie = (1 << 60) + (1 << 36) + 1
    got = cast(np.array([just_above_a_tie, -just_above_a_tie]), "float", "RINT")
    assert [int(value) for value in got] == [(1 << 60) + (1 << 37), -(1 << 60) - (1 << 37)]


def test_e8m0_matches_en_dtypes_on_positive_normals():
    values = np.arange(0x80, 0x7F80, dtype=np.uint16).view(ml_dtypes.bfloat16)
    wanted = values.astype(np.float32).astype(en_dtypes.float8_e8m0)
    np.testing.assert_array_equal(cast(values, "fp8_e8m0_t").view(np.uint8), wanted.view(np.uint8))


@pytest.mark.parametrize(
    ("dst", "mode"),
    [("half", "ODD"), ("half", "CEIL"), ("bfloat16_t", "ROUND"), ("hifloat8_t", "ROUND")],
)
def test_the_table_for_large_inputs_equals_the_routine(dst, mode):
    bits = np.random.default_rng(0).integers(0, 1 << 32, (1 << 21) + 5, np.uint32)
    bits[::2] &= np.uint32(0xFFFFF000)
    conversion = Conversion("float", dst, mode, saturate=True)
    pieces = [conversion.apply(piece) for piece in np.array_split(bits, 512)]
    np.testing.assert_array_equal(conversion.apply(bits), np.concatenate(pieces))


def test_arrays_keep_their_shape_and_get_the_ml_dtypes_type():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        got = cast(
            np.float32([[490, 1.1875], [np.nan, -np.inf]]).T, "fp8_e4m3fn_t", "RINT", saturate=True
        )
    assert got.dtype == ml_dtypes.float8_e4m3fn
    assert got.astype(float).tolist() == [[448, 0], [1.25, -448]]
