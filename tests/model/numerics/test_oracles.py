"""The model against independent libraries, wherever they apply."""

import math
import warnings
from fractions import Fraction

import en_dtypes
import gfloat
import gfloat.formats
import ml_dtypes
import numpy as np
import pytest
from gfloat_modes import GFLOAT_MODES

from ascert.model import ModelDevice, cast
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.arrays import CHUNK, FEW
from ascert.model.numerics.conversion import Conversion
from ascert.model.numerics.formats import BITS_DTYPE, FLOATS, decode
from ascert.spec.dtypes import SIZE, array_type, integer_range, is_integer
from ascert.spec.loader import load_spec

ARRAY_DTYPE = {dtype: array_type(dtype) for dtype in SIZE}
LIBRARY_TYPES = ARRAY_DTYPE | {"hifloat8_t": np.dtype(en_dtypes.hifloat8)}
GFLOAT_FORMATS = {
    "half": gfloat.formats.format_info_binary16,
    "bfloat16_t": gfloat.formats.format_info_bfloat16,
    "float": gfloat.formats.format_info_binary32,
    "fp8_e5m2_t": gfloat.formats.format_info_ocp_e5m2,
    "fp8_e4m3fn_t": gfloat.formats.format_info_ocp_e4m3,
}
PYTHON_MODES = {
    "RINT": round,
    "ROUND": lambda x: math.trunc(x + Fraction(1 if x > 0 else -1, 2)),
    "FLOOR": math.floor,
    "CEIL": math.ceil,
    "TRUNC": math.trunc,
}
CASTS = [(s, d, m) for (s, d), (modes, _) in load_spec().casts_with(()).items() for m in modes]
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def inputs(dtype):
    """Every code of a narrow type; else every top half with low halves at and around a tie."""
    if SIZE[dtype] <= 2:
        return np.arange(1 << 8 * SIZE[dtype]).astype(BITS_DTYPE[dtype])
    top = np.arange(1 << 16, dtype=np.uint32) << 16
    return np.concatenate([top | low for low in (0, 1, 0xFFF, 0x1000, 0x1001, 0x8000, 0xFFFF)])


def wide_inputs(dtype):
    """More than FEW, of every magnitude: powers of two, ties, and the codes next to them."""
    width, random = 8 * SIZE[dtype], np.random.default_rng(2)
    if dtype == "float":
        powers = [(sign << 8 | 127 + n) << 23 for sign in (0, 1) for n in (-127, *range(-2, 90))]
        powers += [0x7F800000, 0xFF800000]
    else:
        powers = [sign << n for sign in (1, -1) for n in range(width)]
    codes = []
    for power in powers * (1 + FEW // 3 // len(powers)):
        room = 23 if dtype == "float" else abs(power).bit_length() - 1
        tie = max(0, room - 24) if dtype != "float" else int(random.integers(room))
        low = (int(random.integers(1 << room)) >> tie | 1) << tie
        codes += [base + step for base in (power, power + low) for step in (-1, 0, 1)]
    return np.array([code % (1 << width) for code in codes], BITS_DTYPE[dtype])


def fitted(number, dtype, saturate):
    low, high = integer_range(dtype)
    return min(max(number, low), high) if saturate else (number - low) % (high - low + 1) + low


def by_every_route(compute, *operands):
    """The results of one long call, which short calls must give too, with no warning."""
    with warnings.catch_warnings(), np.errstate(all="raise"):
        warnings.simplefilter("error")
        whole = compute(*operands)
        pieces = zip(
            *(np.array_split(each, 1 + each.size // FEW) for each in operands), strict=True
        )
        assert b"".join(compute(*piece).tobytes() for piece in pieces) == whole.tobytes()
    return whole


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
    got = by_every_route(Arithmetic(name, dtype).apply, left, right)
    assert_same(decode(got, dtype), wanted)
    assert set(got[np.isnan(wanted)]) == {0x7FFF}


@pytest.mark.parametrize("name", ["add", "mul", "div", "abs", "neg", "sqrt"])
def test_saturating_half_arithmetic_is_numpys_with_inf_and_nan_replaced(name):
    function = {"mul": np.multiply, "div": np.divide, "neg": np.negative}.get(name)
    function = function or getattr(np, name)
    operands = np.random.default_rng(1).integers(0, 1 << 16, (function.nin, CHUNK + 9), np.uint16)
    wanted = np.nan_to_num(function(*operands.view(np.float16)))
    got = by_every_route(Arithmetic(name, "half", saturate=True).apply, *operands)
    np.testing.assert_array_equal(got, wanted.view(np.uint16))


@pytest.mark.parametrize("dtype", ["half", "bfloat16_t", "float"])
@pytest.mark.parametrize(("name", "choose"), [("maximum", max), ("minimum", min)])
def test_a_choice_takes_minus_zero_to_be_less_than_zero(dtype, name, choose):
    values = np.random.default_rng(1).choice([-np.inf, -2, -0.0, 0.0, 1, np.inf], (2, 3 * FEW))
    wanted = [choose(pair, key=lambda x: (x, math.copysign(1, x))) for pair in values.T.tolist()]
    operands = values.astype(ARRAY_DTYPE[dtype]).view(BITS_DTYPE[dtype])
    got = by_every_route(Arithmetic(name, dtype).apply, *operands)
    assert_same(decode(got, dtype), np.array(wanted))


@pytest.mark.parametrize(("name", "function"), [("exp", np.exp), ("ln", np.log)])
def test_exp_and_ln_are_float64_rounded_to_float(name, function):
    bits = wide_inputs("float")
    wanted = function(bits.view(np.float32).astype(float)).astype(np.float32)
    got = by_every_route(Arithmetic(name, "float").apply, bits)
    assert_same(got.view(np.float32), wanted)
    assert set(got[np.isnan(wanted)]) == {0x7FFFFFFF}


@pytest.mark.parametrize("mode", PYTHON_MODES)
@pytest.mark.parametrize("dst", ["int16_t", "int32_t", "int64_t"])
def test_float_to_integer_matches_python_integers(dst, mode):
    values, (low, high) = wide_inputs("float").view(np.float32), integer_range(dst)
    finite = values[np.isfinite(values)]
    whole = [PYTHON_MODES[mode](Fraction(value)) for value in finite.tolist()]
    for saturate in (False, True):
        conversion = Conversion("float", dst, mode, saturate)
        got = by_every_route(conversion.apply, values.view(np.uint32)).view(ARRAY_DTYPE[dst])
        assert got[np.isfinite(values)].tolist() == [fitted(n, dst, saturate) for n in whole]
        assert not got[np.isnan(values)].any()
        assert (set(got[values == np.inf]), set(got[values == -np.inf])) == ({high}, {low})
    fits = np.abs(finite) < high // 2  # with nothing out of range, it takes a shorter way
    got = cast(np.tile(finite[fits], 8), dst, mode)
    assert got.tolist() == 8 * [n for n, is_taken in zip(whole, fits, strict=True) if is_taken]


@pytest.mark.parametrize("mode", PYTHON_MODES)
@pytest.mark.parametrize("src", ["int32_t", "int64_t"])
def test_integer_to_float_matches_python_fractions(src, mode):
    def rounded(number):
        unit = 1 << max(0, abs(number).bit_length() - 24)
        return PYTHON_MODES[mode](Fraction(number, unit)) * unit

    numbers = wide_inputs(src).view(ARRAY_DTYPE[src])
    for some in (numbers, *(numbers[abs(numbers / 2**24) <= limit] for limit in (1, 1.5))):
        got = by_every_route(lambda part: cast(part, "float", mode), some)
        assert got.tolist() == [rounded(number) for number in some.tolist()]


@pytest.mark.parametrize(
    ("src", "dst"), [(s, d) for s, d, _ in CASTS if is_integer(s) and is_integer(d)]
)
def test_casts_between_integers_match_python_integers(src, dst):
    bits = wide_inputs(src)
    for saturate in (False, True):
        got = by_every_route(Conversion(src, dst, saturate=saturate).apply, bits)
        wanted = [fitted(number, dst, saturate) for number in bits.view(ARRAY_DTYPE[src]).tolist()]
        assert got.view(ARRAY_DTYPE[dst]).tolist() == wanted


@pytest.mark.parametrize("dtype", ["int16_t", "uint16_t", "int32_t", "uint32_t"])
@pytest.mark.parametrize(
    ("name", "exact"), [("add", int.__add__), ("sub", int.__sub__), ("mul", int.__mul__)]
)
def test_integer_arithmetic_matches_python_integers(dtype, name, exact):
    left = wide_inputs(dtype)
    operands = left, np.random.default_rng(1).permutation(left)
    whole = list(map(exact, *(bits.view(ARRAY_DTYPE[dtype]).tolist() for bits in operands)))
    for saturate in (False, True):
        got = by_every_route(Arithmetic(name, dtype, saturate).apply, *operands)
        assert got.view(ARRAY_DTYPE[dtype]).tolist() == [fitted(n, dtype, saturate) for n in whole]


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
    bits = np.random.default_rng(0).integers(0, 1 << 32, 2 * CHUNK + 5, np.uint32)
    bits[::2] &= np.uint32(0xFFFFF000)
    conversion = Conversion("float", dst, mode, saturate=True)
    by_table = conversion.apply(np.tile(bits, 32))  # so many that even half's table is filled
    np.testing.assert_array_equal(by_table[-bits.size :], by_every_route(conversion.apply, bits))


def test_results_stay_the_same_when_short_calls_have_earned_a_table():
    conversion = Conversion("half", "hifloat8_t", "HYBRID", saturate=True, nearest_at_top=True)
    bits = inputs("half")[::257]
    assert len({conversion.apply(bits).tobytes() for _ in range(100)}) == 1


def test_a_device_that_is_called_again_follows_the_new_steps():
    device, halves = ModelDevice(), np.float16([65504, 1])
    for code, scalar, wanted in ((1, 2, [np.inf, 2]), (0, 2, [65504, 2]), (0, -1, [-65504, -1])):
        setting = {"op": "SetCtrlSpr", "startBit": 48, "endBit": 48, "value": code}
        bits = int(np.float16(scalar).view(np.uint16))
        step = {"op": "Muls", "dtype": "half", "src": halves, "scalar": bits}
        assert device.run_arrays([setting, step]).tolist() == wanted


def test_arrays_keep_their_shape_and_get_the_ml_dtypes_type():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        got = cast(
            np.float32([[490, 1.1875], [np.nan, -np.inf]]).T, "fp8_e4m3fn_t", "RINT", saturate=True
        )
    assert got.dtype == ml_dtypes.float8_e4m3fn
    assert got.astype(float).tolist() == [[448, 0], [1.25, -448]]
