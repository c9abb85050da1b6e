"""Features, on programs small enough to work them out by hand."""

import numpy as np
import pytest

from ascert.model.features import calls_in
from ascert.model.prediction import predictions
from ascert.spec import steps as st
from ascert.spec.loader import load_spec

SPEC = load_spec()
IN, OUT = "OUT_TO_UB", "UB_TO_OUT"


def last_call(*steps):
    return list(calls_in(steps, next(predictions(steps, SPEC, {})).outcomes, SPEC))[-1]


def floats(*values, dtype="f4"):
    return np.array(values, dtype).tobytes().hex()


def copy(path, src, dst, blocks=1):
    return st.DataCopy(path, "int8_t", dst=dst, src=src, blockCount=1, blockLen=blocks)


PRODUCT = st.Mul("float", floats(2, 3), floats(5, 7))


@pytest.mark.parametrize(
    ("left", "right", "forwarded", "reused"),
    [
        ((10, 21), (1, 1), ["src0"], []),
        ((5, 7), (10, 21), ["src1"], ["src0=src1"]),
        ((10, 20), (2, 3), [], ["src1=src0"]),
    ],
)
def test_an_operand_may_come_from_the_call_before(left, right, forwarded, reused):
    call = last_call(PRODUCT, st.Add("float", floats(*left), floats(*right)))
    assert (call["forwarded"], call["reused"]) == (forwarded, reused)
    assert (call["last-computation"], call["computation"]) == ("Mul:float", "Add:float")


@pytest.mark.parametrize(
    ("between", "src", "hazards"),
    [
        ([], 96, [f"read-after-write:copy:{OUT}:last"]),
        ([], 128, []),
        (
            [st.CopyOut("L0C", "float", 512, floats(*[1] * 8))],
            64,
            [f"read-after-write:copy:{OUT}:second-last"],
        ),
        ([st.Read("GM", 0, 1)], 64, []),
    ],
)
def test_a_load_meets_a_store_that_nothing_has_flushed(between, src, hazards):
    assert last_call(copy(OUT, 0, 64, 2), *between, copy(IN, src, 1024))["hazard"] == hazards


@pytest.mark.parametrize(
    ("between", "restores"),
    [(st.DisableDmaAtomic(), ["DisableDmaAtomic"]), (st.SetCtrlSpr(53, 53, 1), [])],
)
def test_a_repeated_call_restores_only_what_a_rival_wrote(between, restores):
    enable = st.SetCtrlSpr(6, 8, 1)
    assert last_call(enable, between, enable)["restores"] == restores


@pytest.mark.parametrize(
    ("matrix", "structure"),
    [
        (np.eye(17), ["right:identity"]),
        (np.triu(np.ones((17, 17))), ["right:unit-upper"]),
        (np.eye(17)[::-1][np.roll(np.arange(17), 1)], ["right:permutation"]),
        (np.eye(16), []),
    ],
)
def test_a_square_operand_of_more_than_a_tile_has_a_structure(matrix, structure):
    side = len(matrix)
    step = st.Mmad("float", "float", 1, side, side, floats(*range(side)), floats(*matrix.ravel()))
    assert last_call(step)["structure"] == structure


def test_counts_layout_and_leap_of_a_loop_that_transposes():
    setting = st.SetLoopModePara(IN, 7, 2, 64, 32, 32, 224)
    call = last_call(setting, copy(IN, 0, 1024))
    assert (call["counts"], call["ub-leap"]) == (["size1:7", "size2:2"], "32")
    assert "transposes" in call["layout"]
