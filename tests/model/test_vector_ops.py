"""The ops of `vector`, against the vendor's values and against exact fractions."""

import math
from fractions import Fraction
from itertools import product

import gfloat
import numpy as np
import pytest
from gfloat import formats

from ascert.conformance.judging.judge import judge
from ascert.conformance.programs.bit_patterns import every_code, special_codes
from ascert.conformance.programs.vector_operands import corner_operands, joined, operands_for
from ascert.model import run
from ascert.model.listing import listing
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.formats import BITS_DTYPE
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, array_type
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec

SPEC = load_spec()
FORMATS = {
    "half": formats.format_info_binary16,
    "bfloat16_t": formats.format_info_bfloat16,
    "float": formats.format_info_binary32,
}
KEEP, SATURATE = st.SetCtrlSpr(48, 48, 1), st.SetCtrlSpr(48, 48, 0)
NAN, INF = math.nan, math.inf


def data(dtype, *codes):
    return np.array(codes, BITS_DTYPE[dtype]).tobytes().hex()


def call(name, dtype, *codes):
    op = st.OPS[name]
    named = zip(op.operands, codes, strict=True)
    return op.step(dtype, *(data(dtype, x) if key in op.vectors else x for key, x in named))


def allowed(steps):
    """Every 16-bit answer to the last step that passes."""
    expected, answers = run(steps).outcomes[-1].expected, every_code("half")
    operands = tuple(np.resize(bits, answers.size) for bits in expected.operands)
    wide = type(expected)(expected.operation, operands, np.resize(expected.bits, answers.size))
    return set(np.delete(answers, wide.wrong(answers.tobytes())).tolist())


def values(bits, dtype):
    with np.errstate(invalid="ignore"):
        return bits.view(array_type(dtype)).astype(float).tolist()


ZEROS = {0, 0x8000}
NANS = {code for code in range(1 << 16) if code & 0x7FFF > 0x7C00}


@pytest.mark.parametrize(
    ("name", "codes", "plain", "saturated"),
    [
        ("Adds", (0x7C00, 0), {0x7C00}, {0x7BFF}),
        ("Max", (0x3C00, 0x7E00), NANS, ZEROS),
        ("Mins", (0x7C01, 0x3C00), NANS, ZEROS),
        ("Max", (0x8000, 0), {0}, {0}),
        ("Mins", (0x8000, 0), {0x8000}, {0x8000}),
        ("Neg", (0x7C00,), {0xFC00}, {0xFBFF}),
        ("Neg", (0,), {0x8000}, {0x8000}),
        ("Abs", (0x8001,), {1}, {1}),
        ("Relu", (0x8000,), {0}, {0}),
        ("Relu", (0xFE00,), NANS, ZEROS),
        ("AbsSub", (0xFBFF, 0x7BFF), {0x7C00}, {0x7BFF}),
        ("Ln", (0x8000,), {0xFC00}, {0xFBFF}),
        ("Sqrt", (0x8000,), {0x8000}, {0x8000}),
        ("Exp", (0xFBFF,), {0}, {0}),
        ("Div", (0x8000, 0x7BFF), ZEROS, ZEROS),
        ("Div", (0x7BFF, 0x8000), {0xFC00}, {0xFBFF}),
        ("MulAddDst", (0x7BFF, 0x7BFF, 0xFC00), {0xFC00}, {0xFBFF}),
        ("MulAddDst", (0x3C01, 0x3C03, 0xBC00), {0x1C01}, {0x1C01}),
        ("MulAddDst", (0x3C00, 0x3C00, 0xBC00), ZEROS, ZEROS),
    ],
)
def test_exactly_these_half_answers_pass(name, codes, plain, saturated):
    step = call(name, "half", *codes)
    assert (allowed([KEEP, step]), allowed([SATURATE, step])) == (plain, saturated)


@pytest.mark.parametrize(
    ("name", "dtype", "codes"),
    [
        ("Exp", "half", (0x3C00,)),
        ("Exp", "half", (0x7BFE,)),
        ("Ln", "half", (0xBC00,)),
        ("Ln", "half", (0x7BFF,)),
        ("Sqrt", "half", (0x7BFF,)),
        ("Sqrt", "half", (0x8001,)),
        ("Div", "half", (0x3C00, 0)),
        ("Div", "half", (0x7E00, 0x3C00)),
        ("Div", "half", (0x7BFF, 0xFBFF)),
        *((name, "half", (0, 0x8000)) for name in ("Max", "Min", "Maxs", "Mins")),
        ("Max", "bfloat16_t", (0x7FC0, 0x3F80)),
        ("Mins", "bfloat16_t", (0x3F80, 0xFF81)),
        ("MulAddDst", "half", (0xFC00, 0xFC00, 0x3C00)),
        ("MulAddDst", "half", (0x03FF, 0x7BFF, 0x3C00)),
        ("MulAddDst", "half", (0x3C00, 0x3C00, 0x8001)),
        ("MulAddDst", "half", (0x0400, 0x3800, 0)),
        ("MulAddDst", "half", (0x0400, 0x3BFF, 0)),  # which rounds up to the least normal value
        ("MulAddDst", "bfloat16_t", (0x3F83, 0x3FC0, 0x0D80)),  # a tie, but for 2^-100
    ],
)
def test_any_answer_passes_where_no_source_gives_one(name, dtype, codes):
    for mode in (KEEP, SATURATE):
        assert len(allowed([mode, call(name, dtype, *codes)])) == 1 << 16


def test_an_element_is_judged_beside_one_that_is_not():
    step = st.Exp("half", data("half", 0x3C00, 0))
    assert judge([step], [{"data": data("half", 0xDEAD, 0x3C00)}]) is None
    failure = judge([step], [{"data": data("half", 0xDEAD, 0x3C01)}])
    assert (failure.element, failure.rules[0]) == (1, "arith.exp")
    lines = listing(run([step]), "en").splitlines()
    assert ["not judged" in line for line in lines[1:3]] == [True, False]


@pytest.mark.parametrize("dtype", ["half", "float"])
def test_the_boundary_ops_are_judged_on_the_tabulated_inputs_alone(dtype):
    top, codes = FORMATS[dtype].max, special_codes(dtype)
    tables = {
        "exp": {"0.0": 1, "-0.0": 1, -top: 0.0, -INF: 0.0, top: INF, INF: INF},
        "ln": {"0.0": -INF, "-0.0": -INF, INF: INF, -top: NAN, -INF: NAN},
        "sqrt": {"0.0": 0.0, "-0.0": -0.0, INF: INF, -top: NAN, -INF: NAN},
    }
    codes = every_code(dtype) if dtype == "half" else codes
    for function, table in tables.items():
        operation = Arithmetic(function, dtype)
        judged = codes[operation.judged((codes,))]
        results = values(operation.apply(judged), dtype)
        found = dict(zip(map(str, values(judged, dtype)), map(str, results), strict=True))
        assert found == {str(x): str(float(y)) for x, y in table.items()} | {"nan": "nan"}
    pairs = tuple(map(np.ravel, np.meshgrid(special_codes(dtype), special_codes(dtype))))
    judged = Arithmetic("div", dtype).judged(pairs)
    found = set(zip(*(map(str, values(bits[judged], dtype)) for bits in pairs), strict=True))
    seven = map(str, (0.0, -0.0, top, -top, INF, -INF, NAN))
    assert found == set(product(seven, repeat=2)) - set(product((str(top), str(-top)), repeat=2))


def nearest(exact, dtype):
    """Python's `round` takes a tie to even."""
    form = FORMATS[dtype]
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    exponent -= abs(exact) < Fraction(2) ** exponent
    unit = max(Fraction(2) ** (exponent - form.precision + 1), Fraction(form.smallest_subnormal))
    result = round(exact / unit) * unit
    return float(result) if abs(result) <= form.max else math.copysign(INF, result)


@pytest.mark.parametrize("dtype", FORMATS)
def test_a_multiply_add_is_the_exact_sum_rounded_once(dtype):
    rng, op = np.random.default_rng(1), st.OPS["MulAddDst"]
    random = rng.integers(0, 256 ** SIZE[dtype], (3, 2000)).astype(BITS_DTYPE[dtype])
    operands = joined([operands_for(op.name, dtype), corner_operands(op, dtype), random])
    operation = Arithmetic(op.function, dtype)
    columns = [values(bits, dtype) for bits in (*operands, operation.apply(*operands))]
    unfused = twice = 0
    for a, b, c, got, is_judged in zip(*columns, operation.judged(operands), strict=True):
        if not all(map(math.isfinite, (a, b, c))):
            assert str(got) == str(a * b + c)
            continue
        exact = Fraction(a) * Fraction(b) + Fraction(c)
        assert got == nearest(exact, dtype), (a, b, c)
        wider = float(exact) if dtype == "float" else nearest(exact, "float")
        twice += is_judged and got != gfloat.round_float(FORMATS[dtype], wider)
        rounded = gfloat.round_float(FORMATS[dtype], a * b) + c
        unfused += is_judged and got != gfloat.round_float(FORMATS[dtype], rounded)
    assert unfused > 100
    assert twice == 0 if dtype == "bfloat16_t" else twice > 20


EXACT = {
    "Abs": abs,
    "Neg": lambda x: -x,
    "Relu": lambda x: x if x > 0 else 0.0,
    "AbsSub": lambda x, y: abs(x - y),
    "Adds": lambda x, y: x + y,
    "Max": lambda x, y: max(x, y, key=lambda z: (z, math.copysign(1, z))),
    "Min": lambda x, y: min(x, y, key=lambda z: (z, math.copysign(1, z))),
}


@pytest.mark.parametrize(
    ("name", "dtype"), [(n, t) for n in EXACT for t in SPEC.dtypes(n) if t in FORMATS]
)
def test_the_other_float_results_are_gfloats(name, dtype):
    operands = operands_for(name, dtype)
    if len(operands) == 1 and dtype == "half":
        operands = (every_code(dtype),)
    results = Arithmetic(st.OPS[name].function, dtype).apply(*operands)
    for *inputs, got in zip(*(values(bits, dtype) for bits in (*operands, results)), strict=True):
        exact = NAN if any(map(math.isnan, inputs)) else EXACT[name](*inputs)
        assert str(got) == str(float(gfloat.round_float(FORMATS[dtype], exact))), inputs


@pytest.mark.parametrize("name", ["Abs", "Neg"])
def test_min_stays_unless_the_reading_and_bit_53_both_clamp_it(name):
    for reading, bit in product(("stays", "clamps"), (0, 1)):
        steps = [st.SetCtrlSpr(53, 53, bit), call(name, "int16_t", 0x8000)]
        reply = run(steps, {"open.abs-neg-min": reading}).replies[-1]
        assert reply["data"] == ("ff7f" if (reading, bit) == ("clamps", 1) else "0080")


def test_muls_of_min_by_min_wraps_to_zero_or_clamps():
    for bit, answer in enumerate((0, 0x7FFF)):
        steps = [st.SetCtrlSpr(53, 53, bit), call("Muls", "int16_t", 0x8000, 0x8000)]
        assert allowed(steps) == {answer}


@pytest.mark.parametrize(("reading", "answer"), [("never", 0x7C00), ("always", 0x7BFF)])
def test_the_point_on_bit_60_covers_these_ops(reading, answer):
    for mode in (KEEP, SATURATE):
        steps = [st.SetCtrlSpr(60, 60, 0), mode, call("Exp", "half", 0x7BFF)]
        replies = run(steps, {"open.half-bit-60-clear": reading}).replies
        assert replies[-1]["data"] == data("half", answer)


def test_an_op_on_floats_cannot_be_amended_to_take_integers(tmp_path):
    amendment = "format: 1\nrules: [{id: arith.mul-add-types, dtypes: [half, int32_t]}]"
    (tmp_path / "chip.yaml").write_text(amendment)
    with pytest.raises(UserError, match="int32_t"):
        load_spec(tmp_path)
