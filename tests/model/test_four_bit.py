"""Cast with the 4-bit types: documented values, oracles, what is not judged, and bad input."""

from fractions import Fraction
from itertools import product
from math import ceil, floor, trunc

import gfloat
import gfloat.formats
import ml_dtypes
import numpy as np
import pytest
from gfloat_modes import GFLOAT_MODES

from ascert.model import ModelDevice, cast, run
from ascert.model.prediction import predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.dtypes import FOUR_BIT_DTYPES, FP4_DTYPES, SIZE, has_four_bits
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.program import parse_step

SPEC = load_spec()
CODES = np.arange(16, dtype=np.uint8)
EVERY_16_BITS = np.arange(1 << 16, dtype=np.uint16)
MAGNITUDES = {
    "fp4_e2m1_t": [0, 0.5, 1, 1.5, 2, 3, 4, 6],
    "fp4_e1m2_t": [code / 4 for code in range(8)],
}
TO_WHOLE = {
    "RINT": round,
    "ROUND": lambda x: trunc(x + Fraction(1 if x > 0 else -1, 2)),
    "FLOOR": floor,
    "CEIL": ceil,
    "TRUNC": trunc,
}
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def call(src, dst, codes, mode="UNKNOWN", sat="UNKNOWN"):
    data = np.array(codes, f"<u{SIZE[src]}").tobytes().hex()
    return st.Cast(srcType=src, dstType=dst, roundMode=mode, satMode=sat, src=data)


def expected_of(*steps):
    return run(steps).outcomes[-1].expected


def every_state():
    for codes in product((0, 1), repeat=6):
        state = dict(zip((45, 48, 50, 53, 59, 60), codes, strict=True))
        yield state, [st.SetCtrlSpr(bit, bit, code) for bit, code in state.items()]


def test_there_are_nine_pairs_and_the_core_has_none_of_them():
    own = SPEC.casts.keys() - SPEC.casts_with(()).keys()
    assert len(own) == 9
    assert own == {pair for pair in SPEC.casts if has_four_bits(*pair)}


@pytest.mark.parametrize(
    ("src", "mode", "code", "saturated", "plain"),
    [
        ("int16_t", "UNKNOWN", 0x7FFF, 0x07, 0x0F),
        ("int16_t", "UNKNOWN", 0x8000, 0x08, 0x00),
        ("half", "RINT", 0x4780, 0x07, 0x08),
        ("half", "RINT", 0x7C00, 0x07, 0x07),
        ("half", "CEIL", 0xFC00, 0x08, 0x08),
        ("half", "FLOOR", 0xFE00, 0x00, 0x00),
    ],
)
def test_bit_59_or_the_sat_mode_decides_a_cast_to_int4(src, mode, code, saturated, plain):
    for (state, setup), sat in product(every_state(), ("SAT", "NO_SAT")):
        saturates = not state[59] if state[60] else sat == "SAT"
        got = expected_of(*setup, call(src, "int4b_t", [code, 0], mode, sat)).bits
        assert got.tolist() == [saturated if saturates else plain, 0]


@pytest.mark.parametrize(
    ("src", "dst", "mode", "code", "result"),
    [
        ("bfloat16_t", "fp4_e2m1_t", "RINT", 0x4020, 0x04),
        ("bfloat16_t", "fp4_e2m1_t", "ROUND", 0x4020, 0x05),
        ("bfloat16_t", "fp4_e2m1_t", "FLOOR", 0xBE80, 0x09),
        ("bfloat16_t", "fp4_e2m1_t", "RINT", 0xFF80, 0x0F),
        ("bfloat16_t", "fp4_e2m1_t", "CEIL", 0x7FC0, 0x00),
        ("bfloat16_t", "fp4_e1m2_t", "RINT", 0x3EC0, 0x02),
        ("bfloat16_t", "fp4_e1m2_t", "CEIL", 0x3FE1, 0x07),
        ("fp4_e1m2_t", "bfloat16_t", "UNKNOWN", 0x01, 0x3E80),
        ("int4b_t", "half", "UNKNOWN", 0x08, 0xC800),
    ],
)
def test_the_other_casts_give_their_values_whatever_ctrl_holds(src, dst, mode, code, result):
    for _, setup in every_state():
        assert expected_of(*setup, call(src, dst, [0, code], mode)).bits.tolist() == [0, result]


@pytest.mark.parametrize("dst", ["int16_t", "half", "bfloat16_t"])
def test_int4_widens_as_in_ml_dtypes(dst):
    values = CODES.view(ml_dtypes.int4)
    assert cast(values, dst).astype(float).tolist() == values.astype(np.int8).tolist()


def test_fp4_widens_as_in_ml_dtypes_and_to_its_listed_values():
    e2m1 = CODES.view(ml_dtypes.float4_e2m1fn)
    assert cast(e2m1, "bfloat16_t").astype(float).tolist() == e2m1.astype(float).tolist()
    for src, sizes in MAGNITUDES.items():
        got = cast(CODES, "bfloat16_t", src=src).astype(float)
        assert got.tolist() == sizes + [-size for size in sizes]


def test_every_int16_is_clamped_or_cut_as_in_ml_dtypes():
    values = EVERY_16_BITS.view(np.int16)
    for saturate, wanted in ((False, values), (True, values.clip(-8, 7))):
        got = cast(values, "int4b_t", saturate=saturate)
        assert (got.dtype, got.tobytes()) == (ml_dtypes.int4, wanted.astype("int4").tobytes())


@pytest.mark.parametrize("mode", TO_WHOLE)
def test_every_half_rounds_to_int4_as_an_exact_fraction_does(mode):
    halves = EVERY_16_BITS.view(np.float16)
    halves = halves[np.isfinite(halves)]
    whole = np.array([TO_WHOLE[mode](Fraction(value)) for value in halves.tolist()])
    for saturate, wanted in ((False, whole), (True, whole.clip(-8, 7))):
        got = cast(halves, "int4b_t", mode, saturate=saturate)
        np.testing.assert_array_equal(got.view(np.uint8), wanted % 16)


@pytest.mark.parametrize("mode", TO_WHOLE)
@pytest.mark.parametrize("dst", FP4_DTYPES)
def test_every_bfloat16_rounds_to_fp4_as_in_gfloat(dst, mode):
    inputs = EVERY_16_BITS.view(ml_dtypes.bfloat16)
    values = np.nan_to_num(inputs.astype(float), nan=0)
    if dst == "fp4_e2m1_t":
        e2m1 = gfloat.formats.format_info_ocp_e2m1
        wanted = gfloat.round_ndarray(e2m1, values.clip(-1e9, 1e9), GFLOAT_MODES[mode], sat=True)
    else:  # the values of e1m2 are twice the subnormals of e2m3
        six_bits = gfloat.formats.format_info_ocp_e2m3
        halved = (values / 2).clip(-0.875, 0.875)
        wanted = 2 * gfloat.round_ndarray(six_bits, halved, GFLOAT_MODES[mode], sat=True)
    codes = cast(inputs, dst, mode).view(np.uint8)
    sizes = MAGNITUDES[dst]
    np.testing.assert_array_equal(np.array(sizes + [-x for x in sizes])[codes], wanted)
    if (dst, mode) == ("fp4_e2m1_t", "RINT"):
        np.testing.assert_array_equal(inputs.astype("float4_e2m1fn").astype(float), wanted)


@pytest.mark.parametrize(("src", "dst"), [pair for pair in SPEC.casts if has_four_bits(*pair)])
def test_any_wrong_bit_fails_but_the_sign_of_a_zero_to_or_from_fp4(src, dst):
    modes, takes_sat_mode = SPEC.casts[src, dst]
    inputs = CODES if SIZE[src] == 1 else [*EVERY_16_BITS[::64], 1, 0xFFFF]
    expected = expected_of(call(src, dst, inputs, modes[0], "SAT" if takes_sat_mode else "UNKNOWN"))
    sign = 8 if SIZE[dst] == 1 else 0x8000
    is_free = (expected.bits & (sign - 1) == 0) & (src in FP4_DTYPES or dst in FP4_DTYPES)
    for bit in (1 << place for place in range(8 * SIZE[dst])):
        wrong = expected.wrong((expected.bits ^ expected.bits.dtype.type(bit)).tobytes())
        assert wrong.tolist() == np.flatnonzero(~is_free | (bit != sign)).tolist()


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (call("int4b_t", "half", [1, 2, 3]), "even number of elements, and `src` has 3"),
        (call("int16_t", "int4b_t", [1], sat="SAT"), "even number of elements, and `src` has 1"),
        (call("int4b_t", "half", [1, 2, 0xF8, 3]), "element 2 of `src` has a high bit"),
        (call("fp4_e1m2_t", "bfloat16_t", [0x10, 0]), "element 0 of `src` has a high bit"),
    ],
)
def test_a_malformed_cast_is_refused_when_read_and_never_sent(step, cause):
    with pytest.raises(UserError, match=cause):
        run([step])
    assert requirements_of(predictions([step], SPEC, {}, dry=True)).outside


@pytest.mark.parametrize("dtype", FOUR_BIT_DTYPES)
def test_no_other_op_takes_a_4_bit_type(dtype):
    fields = {"type": "OUT_TO_UB", "source": "L0C", "dtype": dtype, "aType": "half", "bType": dtype}
    typed = [op for op in st.OPS.values() if {"dtype", "bType"} & {*op.step.__struct_fields__}]
    for op in typed:
        blank = {name: "" if kind == "hex" else 0 for name, kind in st.wire_types(op.name).items()}
        given = {name: fields[name] for name in op.step.__struct_fields__ if name in fields}
        with pytest.raises(UserError, match=f"only Cast takes {dtype}"):
            parse_step(op.step(**blank | given), "program")
    assert len(typed) > 10


@pytest.mark.parametrize(
    "rule",
    [
        "{id: pad.types, dtypes: [half, int4b_t]}",
        "{id: arith.add-types, dtypes: [int4b_t]}",
        "{id: open.pad-count, readings: {new: {en: a, zh: b, says: c,"
        " limits: [{rule: pad.types, dtypes: [int4b_t]}]}}}",
    ],
)
def test_no_amendment_gives_a_4_bit_type_to_another_op(rule, tmp_path):
    (tmp_path / "chip.yaml").write_text(f"format: 1\nrules: [{rule}]")
    with pytest.raises(UserError, match="only Cast takes int4b_t"):
        load_spec(tmp_path)


def test_a_pair_that_is_not_listed_is_refused_under_the_rule_of_the_extension():
    (violation,) = run([call("int4b_t", "float", [1, 2])]).violations
    assert violation.rule == "cast.four-bit.pairs"


def test_an_int4_array_counts_by_its_values_and_other_codes_must_be_nibbles():
    assert cast(-np.array([1, 2, 3], ml_dtypes.int4), "int16_t").tolist() == [-1, -2, -3]
    with pytest.raises(UserError, match="element 1 of `values` has a high bit"):
        cast(np.uint8([1, 0x11]), "bfloat16_t", src="fp4_e1m2_t")


def test_the_model_as_a_device_takes_and_gives_ml_dtypes_arrays():
    step = {"op": "Cast", "srcType": "bfloat16_t", "dstType": "fp4_e2m1_t", "roundMode": "RINT"}
    got = ModelDevice().run_arrays([step | {"src": np.array([2.5, -9], ml_dtypes.bfloat16)}])
    assert (got.dtype, got.astype(float).tolist()) == (ml_dtypes.float4_e2m1fn, [2, -6])
