"""The bundled simulator's `vector` extension against NumPy, ml_dtypes and exact arithmetic."""

import itertools
import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

from ascert.devices.faults.steps import BF16, INF, NAN, bits, call, elementwise
from ascert.devices.simple import Simple, device
from ascert.devices.simple.elementwise import OPERANDS

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

FLOATS = {"half": np.float16, BF16: ml_dtypes.bfloat16, "float": np.float32}
INTEGERS = [f"{sign}int{width}_t" for sign in ("", "u") for width in (8, 16, 32)]
MODES = [{"b48": 0}, {"b48": 1}, {"b48": 0, "b50": 1, "b53": 1, "b59": 1}]
ORACLES = {
    "Adds": np.add,
    "Muls": np.multiply,
    **dict.fromkeys(("Max", "Maxs"), np.maximum),
    **dict.fromkeys(("Min", "Mins"), np.minimum),
    "AbsSub": lambda a, b: abs(a - b),
    "Abs": np.abs,
    "Neg": np.negative,
    "Relu": lambda a: np.maximum(a, 0) + 0,  # -0 + 0 is +0.
}
TYPES = {
    **{op: [*INTEGERS, *FLOATS] for op in ("Adds", "Maxs", "Mins", "Max", "Min")},
    "Muls": ["int16_t", "uint16_t", "int32_t", "uint32_t", "half", "float"],
    "AbsSub": ["half", "float"],
    **{op: ["int8_t", "int16_t", "int32_t", "half", "float"] for op in ("Abs", "Neg")},
    "Relu": ["int32_t", "half", "float"],
}
PAIRS = [(op, dtype) for op, dtypes in TYPES.items() for dtype in dtypes]


def run(op, dtype, operands, **ctrl):
    """The result through arrays. A scalar is the first element of its operand."""
    step = call(op, dtype=dtype, **dict(zip(OPERANDS[op], operands, strict=True)))
    if "scalar" in step:
        step["scalar"] = int.from_bytes(step["scalar"][:1].tobytes(), "little")
    return Simple().run_arrays([*bits(**ctrl), step]).view(operands[0].dtype)


def operand_sets(op, values):
    """Every value, or every pair of them."""
    if len(OPERANDS[op]) == 1:
        return [[values]]
    return [[values, np.full_like(values, second)] for second in values]


def sample(dtype, count):
    kind = np.dtype(FLOATS[dtype])
    return np.frombuffer(np.random.default_rng(count).bytes(count * kind.itemsize), kind)


def assert_floats(actual, plain, dtype, ctrl, signed_zeros=True):
    actual, expected = actual.astype("f8"), np.asarray(plain).astype("f8")
    signed = ~np.isnan(expected) & ((expected != 0) | signed_zeros)
    if dtype == "half" and not ctrl["b48"]:
        expected = np.nan_to_num(expected, posinf=65504, neginf=-65504)
    np.testing.assert_array_equal(actual, expected)
    assert (np.signbit(actual) == np.signbit(expected))[signed].all()


@pytest.mark.parametrize(("op", "dtype"), [pair for pair in PAIRS if pair[1] in FLOATS])
def test_floats_agree_with_the_library(op, dtype):
    info, picks = ml_dtypes.finfo(FLOATS[dtype]), op.startswith(("Max", "Min"))
    edges = np.array([0, 1, 1 + info.eps, info.smallest_subnormal, info.max, INF, NAN], info.dtype)
    values = np.concatenate([edges, -edges, sample(dtype, 30)])
    if picks and dtype == BF16:
        values = values[~np.isnan(values)]
    for operands, ctrl in itertools.product(operand_sets(op, values), MODES):
        actual = run(op, dtype, operands, **ctrl)
        assert_floats(actual, ORACLES[op](*operands), dtype, ctrl, signed_zeros=not picks)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("op", ["Max", "Maxs", "Min", "Mins"])
def test_of_minus_zero_and_then_zero_the_first_is_less(op, dtype):
    (result,) = run(op, dtype, np.array([[-0.0], [0.0]], FLOATS[dtype]))
    assert (result, np.signbit(result)) == (0, op.startswith("Min"))


@pytest.mark.parametrize(("op", "dtype"), [pair for pair in PAIRS if pair[1] in INTEGERS])
def test_integers_wrap_or_clamp(op, dtype):
    info = np.iinfo(dtype.removesuffix("_t"))
    values = np.array([info.min, info.min + 1, 0, 2, info.max // 2 + 1, info.max], info.dtype)
    for operands, b53, b60 in itertools.product(operand_sets(op, values), (0, 1), (0, 1)):
        exact = ORACLES[op](*[operand.astype(object) for operand in operands])
        if b53 and op not in ("Abs", "Neg"):
            exact = np.clip(exact, info.min, info.max)
        expected = (exact - info.min) % 2**info.bits + info.min
        assert run(op, dtype, operands, b53=b53, b60=b60).tolist() == expected.tolist()


@pytest.mark.parametrize("ctrl", MODES)
@pytest.mark.parametrize("dtype", ["half", "float"])
class TestApproximateOps:
    @pytest.mark.parametrize(
        ("op", "expected"),
        [
            ("Exp", [1, 1, 0, 0, INF, NAN, INF]),
            ("Ln", [-INF, -INF, NAN, NAN, INF, NAN]),
            ("Sqrt", [0.0, -0.0, NAN, NAN, INF, NAN]),
        ],
    )
    def test_special_inputs(self, op, expected, dtype, ctrl):
        top = np.finfo(FLOATS[dtype]).max
        src = np.array([0.0, -0.0, -top, -INF, INF, NAN, top], FLOATS[dtype])[: len(expected)]
        assert_floats(run(op, dtype, [src], **ctrl), expected, dtype, ctrl)

    def test_the_45_quotients(self, dtype, ctrl):
        top = np.finfo(FLOATS[dtype]).max
        pairs = itertools.product([0.0, -0.0, top, -top, INF, -INF, NAN], repeat=2)
        a, b = np.array([p for p in pairs if not abs(p[0]) == abs(p[1]) == top], FLOATS[dtype]).T
        assert len(a) == 45
        actual = run("Div", dtype, [a.copy(), b.copy()], **ctrl)
        assert_floats(actual, a / b, dtype, ctrl, signed_zeros=False)


@pytest.mark.parametrize("dtype", ["half", "float"])
@pytest.mark.parametrize(
    ("op", "ufunc"), [("Exp", np.exp), ("Ln", np.log), ("Sqrt", np.sqrt), ("Div", np.divide)]
)
def test_other_inputs_are_within_an_ulp_and_not_always_the_nearest(op, ufunc, dtype):
    operands = np.random.default_rng(0).uniform(1.5, 9, (ufunc.nin, 200)).astype(FLOATS[dtype])
    actual, exact = run(op, dtype, operands), ufunc(*operands.astype("f8"))
    assert (abs(actual - exact) < np.spacing(actual)).all()
    assert (actual != exact.astype(actual.dtype)).any()


def nearest(exact, precision):
    unit = Fraction(2) ** (math.frexp(exact)[1] - precision)
    return round(exact / unit) * unit


@pytest.mark.parametrize(("dtype", "precision"), [("half", 11), (BF16, 8), ("float", 24)])
def test_multiply_add_rounds_once(dtype, precision):
    rng = np.random.default_rng(0)
    # Short factors put many products on a tie, which a small addend then decides.
    a, b = rng.integers(-(2 << precision // 2), 2 << precision // 2, (2, 2000))
    addend = rng.uniform(1, 2, 2000) * 2.0 ** rng.integers(-14 if dtype == "half" else -60, 9, 2000)
    operands = np.array([a, b, addend * rng.choice([-1, 1], 2000)]).astype(FLOATS[dtype])
    actual = run("MulAddDst", dtype, operands).astype("f8").tolist()
    for (x, y, z), result in zip(operands.astype("f8").T.tolist(), actual, strict=True):
        exact = Fraction(x) * Fraction(y) + Fraction(z)
        once = nearest(exact, precision)
        assert result == once or (dtype == BF16 and result == nearest(nearest(exact, 24), 8))


def test_a_float_product_may_pass_max_before_the_addend():
    operands = np.float32([[2.0**127], [2], [-(2.0**127)]])
    assert run("MulAddDst", "float", operands).tolist() == [2.0**127]


@pytest.mark.parametrize(
    ("step", "plain", "saturated"),
    [
        (elementwise("Adds", "half", 0x7C00, 0), 0x7C00, 0x7BFF),
        (elementwise("Max", "half", 0x3C00, NAN), 0x7FFF, 0),
        (elementwise("Neg", "half", 0x7C00), 0xFC00, 0xFBFF),
        (elementwise("Ln", "half", 0x8000), 0xFC00, 0xFBFF),
        (elementwise("MulAddDst", "half", 0x7BFF, 0x7BFF, 0xFC00), 0xFC00, 0xFBFF),
        (elementwise("MulAddDst", "half", 0x3C01, 0x3C03, 0xBC00), 0x1C01, 0x1C01),
        (elementwise("MulAddDst", "half", 0.0, INF, 1.0), 0x7FFF, 0),
        (elementwise("MulAddDst", BF16, 0x7F7F, 2.0, 1.0), 0x7F80, 0x7F80),
        (elementwise("Muls", "int16_t", -32768, -32768), 0, 0x7FFF),
    ],
)
def test_checkpoints(step, plain, saturated):
    replies = Simple().run([*bits(b48=1), step, *bits(b48=0, b53=1), step])
    codes = [int.from_bytes(bytes.fromhex(r["data"]), "little") for r in replies if "data" in r]
    assert codes == [plain, saturated]


@pytest.mark.parametrize(("reading", "data"), [("never", "00fc"), ("always", "fffb")])
def test_the_reading_for_bit_60_clear_covers_these_ops(reading, data):
    steps = [*bits(b60=0), elementwise("Neg", "half", INF)]
    assert Simple({"open.half-bit-60-clear": reading}).run(steps)[-1] == {"data": data}


def test_announcing_the_extension_lists_its_ops(monkeypatch):
    monkeypatch.setattr(device, "ANNOUNCED", ["cube", "vector"])
    hello = Simple().hello()
    assert hello["extensions"] == ["vector", "cube"]
    assert [hello["ops"].count(op) for op in OPERANDS] == [1] * 15
