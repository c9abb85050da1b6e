"""The model reads the op table, so these tests take in each new row by themselves."""

import operator
from itertools import product

import numpy as np
import pytest

from ascert.devices.simple import Simple
from ascert.model import ModelDevice, run
from ascert.model.numerics.arithmetic import Arithmetic
from ascert.model.numerics.formats import BITS_DTYPE, NATIVE_DTYPE
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, integer_range, is_integer
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.paths import PATHS

SPEC = load_spec()
ELEMENTWISE = st.ops_in("elementwise")
TYPED = [
    pytest.param(op, dtype, id=f"{op.name}-{dtype}")
    for op in ELEMENTWISE
    for dtype in SPEC.dtypes(op.name)
]
CLAMPS = {"open.abs-neg-min": "clamps"}
EXACT = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
EXACT |= {"maximum": max, "minimum": min, "relu": lambda left, _: max(left, 0)}
EXACT |= {"abs": lambda left, _: abs(left), "neg": lambda left, _: -left}


def call(op, dtype, left, right):
    """The op on the elements `left`, each with the one element `right`. All are bits."""
    first, *others = op.operands
    repeated = np.full(len(left), right, BITS_DTYPE[dtype]).tobytes().hex()
    return {
        "op": op.name,
        "dtype": dtype,
        first: np.array(left, BITS_DTYPE[dtype]).tobytes().hex(),
        **{name: repeated if name in op.vectors else right for name in others},
    }


def mode(op, dtype, saturate):
    field = SPEC.fields[op.saturation_field(dtype)]
    code = field.code_of("saturate") if saturate else 1 - field.code_of("saturate")
    return {"op": "SetCtrlSpr", "startBit": field.bits[0], "endBit": field.bits[1], "value": code}


@pytest.mark.parametrize("saturate", [False, True])
@pytest.mark.parametrize(("op", "dtype"), [p for p in TYPED if is_integer(p.values[1])])
def test_integer_results_are_pythons_wrapped_or_clamped(op, dtype, saturate):
    (low, high), modulus = integer_range(dtype), 256 ** SIZE[dtype]
    values = [low, low + 1, 0, 1, 3, high // 2, high - 1, high]
    for right in values:
        step = call(op, dtype, [value % modulus for value in values], right % modulus)
        data = run([mode(op, dtype, saturate), step], CLAMPS).replies[-1]["data"]
        exact = [EXACT[op.function](left, right) for left in values]
        wanted = [min(max(n, low), high) if saturate else (n - low) % modulus + low for n in exact]
        assert np.frombuffer(bytes.fromhex(data), NATIVE_DTYPE[dtype]).tolist() == wanted


@pytest.mark.parametrize(("op", "dtype"), TYPED)
def test_simple_and_the_array_route_agree_with_the_model(op, dtype):
    bits = np.random.default_rng(1).integers(0, 256 ** SIZE[dtype], 400).tolist()
    for saturate, right in product((False, True), bits[:10]):
        steps = [mode(op, dtype, saturate), call(op, dtype, bits, right)]
        expected = run(steps).outcomes[-1].expected
        assert [operand.size for operand in expected.operands] == [400] * len(op.operands)
        assert not expected.wrong(bytes.fromhex(Simple().run(steps)[-1]["data"])).size
        arrays = dict(zip(op.vectors, expected.operands, strict=False))
        assert ModelDevice().run_arrays([steps[0], steps[1] | arrays]).tobytes() == expected.data


@pytest.mark.parametrize("op", ELEMENTWISE, ids=lambda op: op.name)
def test_only_the_calls_that_its_rule_names_consult_the_point_on_mul(op):
    steps = [mode(op, "half", True), call(op, "half", [0x7C00], 0x4000)]
    differ = run(steps, {"open.mul-overflow": "never"}).replies != run(steps).replies
    assert differ == (op.name == "Mul")


@pytest.mark.parametrize("op", ELEMENTWISE, ids=lambda op: op.name)
def test_an_operand_of_the_wrong_size_is_refused_by_name(op):
    second = list(op.operands)[-1]
    wrong = "000000" if second in op.vectors else 0x10000
    with pytest.raises(UserError, match=second):
        run([call(op, "half", [0], 0) | {second: wrong}])


def test_an_unknown_function_fails_loudly():
    with pytest.raises(NotImplementedError, match="tanh"):
        Arithmetic("tanh", "half")


@pytest.mark.parametrize("path", PATHS.values(), ids=lambda path: path.slug)
def test_a_transfer_names_both_memories(path):
    transfer = run([st.DataCopy(path.name, "half", 0, 0, 1, 1)]).outcomes[0].transfer
    assert (transfer.source_memory, transfer.memory) == (path.source, path.destination)
