"""The bundled simulator's 4-bit casts against ml_dtypes, gfloat and exact arithmetic."""

import gfloat
import ml_dtypes
import numpy as np
import pytest
from gfloat import RoundMode, formats

from ascert.devices.faults.steps import BF16, E1M2, E2M1, INF, INT4, NAN, bits, call, cast, widen
from ascert.devices.simple import Simple

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

MODES = {
    "RINT": (RoundMode.TiesToEven, np.rint),
    "ROUND": (RoundMode.TiesToAway, lambda x: np.trunc(x + np.copysign(0.5, x))),
    "FLOOR": (RoundMode.TowardNegative, np.floor),
    "CEIL": (RoundMode.TowardPositive, np.ceil),
    "TRUNC": (RoundMode.TowardZero, np.trunc),
}
WIDE = {"int16_t": np.int16, "half": np.float16, BF16: ml_dtypes.bfloat16}
NIBBLES, CODES = np.arange(16, dtype=np.uint8), np.arange(2**16, dtype=np.uint16)
VALUES = {
    INT4: NIBBLES.view(ml_dtypes.int4).astype("f8"),
    E2M1: NIBBLES.view(ml_dtypes.float4_e2m1fn).astype("f8"),
    E1M2: np.where(NIBBLES < 8, 0.25, -0.25) * (NIBBLES % 8),
}
ANY_CTRL = [{}, {"b48": 1, "b50": 1, "b53": 1, "b59": 1}, {"b60": 0}]
# CTRL, the trait, and whether they saturate.
SWITCHES = [
    ({"b59": 0, "b48": 1}, "NO_SAT", True),
    ({"b59": 1, "b53": 1}, "SAT", False),
    ({"b59": 1, "b60": 0}, "SAT", True),
    ({"b59": 0, "b60": 0}, "NO_SAT", False),
]


def run(src, source, target, ctrl, mode="UNKNOWN", trait="UNKNOWN"):
    step = call("Cast", srcType=source, dstType=target, roundMode=mode, satMode=trait, src=src)
    return Simple().run_arrays([*bits(**ctrl), step])


@pytest.mark.parametrize("ctrl", ANY_CTRL)
@pytest.mark.parametrize(
    ("source", "target", "held_as"),
    [
        *[(INT4, target, kind) for target in WIDE for kind in (ml_dtypes.int4, np.uint8)],
        (E2M1, BF16, ml_dtypes.float4_e2m1fn),
        (E1M2, BF16, np.uint8),
    ],
)
def test_widening_is_exact(source, target, held_as, ctrl):
    result = run(NIBBLES.view(held_as), source, target, ctrl).view(WIDE[target])
    assert result.astype("f8").tolist() == VALUES[source].tolist()


@pytest.mark.parametrize(("ctrl", "trait", "saturates"), SWITCHES)
class TestToInt4:
    def test_every_int16(self, ctrl, trait, saturates):
        src = CODES.view(np.int16)
        expected = np.clip(src, -8, 7) if saturates else src
        assert (run(src, "int16_t", INT4, ctrl, trait=trait) == expected % 16).all()

    @pytest.mark.parametrize("mode", MODES)
    def test_every_half(self, mode, ctrl, trait, saturates):
        src = CODES.view(np.float16)
        whole = np.nan_to_num(MODES[mode][1](src.astype("f8")), posinf=7, neginf=-8)
        expected = np.clip(whole, -8, 7) if saturates else whole
        assert (run(src, "half", INT4, ctrl, mode, trait) == expected % 16).all()


@pytest.mark.parametrize("ctrl", ANY_CTRL)
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("target", [E2M1, E1M2])
def test_every_bfloat16_to_fp4(target, mode, ctrl):
    src, top = CODES.view(ml_dtypes.bfloat16), VALUES[target].max()
    values = np.clip(np.nan_to_num(src.astype("f8")), -top, top)
    if target == E2M1:
        expected = gfloat.round_ndarray(formats.format_info_ocp_e2m1, values, MODES[mode][0])
    else:
        expected = MODES[mode][1](values * 4) / 4
    assert (VALUES[target][run(src, BF16, target, ctrl, mode)] == expected).all()


@pytest.mark.parametrize(
    ("step", "saturated", "plain"),
    [
        (cast("int16_t", INT4, 32767, -32768, mode="UNKNOWN"), "0708", "0f00"),
        (cast("half", INT4, 7.5, NAN, INF, -INF), "07000708", "08000708"),
        (cast(BF16, E2M1, 2.5, -INF, trait="UNKNOWN"), "040f", "040f"),
        (cast(BF16, E2M1, 2.5, 2.5, mode="ROUND", trait="UNKNOWN"), "0505", "0505"),
        (cast(BF16, E2M1, -0.25, -0.25, mode="FLOOR", trait="UNKNOWN"), "0909", "0909"),
        (cast(BF16, E1M2, 0.375, 0.375, trait="UNKNOWN"), "0202", "0202"),
        (widen(E1M2, BF16, 1, 1), "803e803e", "803e803e"),
        (widen(INT4, "half", 8, 8), "00c800c8", "00c800c8"),
    ],
)
def test_checkpoints(step, saturated, plain):
    first, _, second = Simple().run([step, *bits(b59=1), step])
    assert (first["data"], second["data"]) == (saturated, plain)
