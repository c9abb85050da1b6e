"""Bit 48 in the bundled simulator's Mmad and converting CopyOut."""

import ml_dtypes
import numpy as np
import pytest

from ascert.devices.faults import steps as s
from ascert.devices.faults.steps import BF16, E4M3, E5M2, HIF8, INF, NAN
from ascert.devices.simple import Simple

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

TOP = float(np.finfo(np.float32).max)
each_setting = pytest.mark.parametrize(
    "others", [[], [*s.bits(b50=1, b59=1, b60=0), s.loop(s.IN, 2), s.loop(s.OUT, 2, d1=32)]]
)


def last(kind, *steps):
    return np.frombuffer(bytes.fromhex(Simple().run(s.flat(*steps))[-1]["data"]), kind)


@each_setting
@pytest.mark.parametrize(
    ("step", "sign"),
    [
        (s.mmad("half", "half", 0x7C00, 0xC000), -1),
        (s.mmad(BF16, BF16, 0x7F00, 0x4000), 1),
        (s.mmad("float", "float", -(2.0**64), 2.0**64), -1),
        (s.mmad("float", "float", 2.0**-126, INF), 1),
        (s.mmad(E5M2, E5M2, -INF, -INF), 1),
        (s.mmad(E4M3, E5M2, 2.0**-6, -INF), -1),
        (s.mmad(HIF8, HIF8, INF, 2.0**-15), 1),
        ([*s.bits(b45=1), s.mmad(E4M3, E4M3, 0xEF, 0x08)], -1),
    ],
)
def test_an_infinite_product_is_max_of_float_at_48_clear(step, sign, others):
    results = [last("f4", others, s.bits(b48=b48), step).item() for b48 in (1, 0)]
    assert results == [sign * INF, sign * TOP]


def test_the_other_elements_are_exact():
    a, b = s.encode("half", INF, 3.0), s.encode("half", 2.0, -1.0)
    step = s.mmad("half", "half", 0, 0) | {"m": 2, "n": 2, "a": a, "b": b}
    assert last("f4", step).tolist() == [TOP, -TOP, 6, -3]


@each_setting
@pytest.mark.parametrize("b48", [0, 1])
@pytest.mark.parametrize(("target", "kind"), [("half", np.float16), (BF16, ml_dtypes.bfloat16)])
def test_conversion_agrees_with_the_library(target, kind, b48, others):
    low_bits = np.uint32([0, 0xFFF, 0x1000, 0x1001, 0x3000, 0x8000, 0xEFFF, 0xF000])
    src = (np.arange(2**16, dtype=np.uint32)[::3, None] << 16 | low_bits).ravel().view("f4")
    info = ml_dtypes.finfo(kind)
    src = np.append(src[~(abs(src) < info.smallest_normal)], np.float32([INF, -INF, 0]))[::-1]
    src = src[: len(src) // 16 * 16]
    step = s.converted(target, 0.0)[1] | {"data": src.tobytes().hex()}
    result = last(
        kind, others, s.bits(b48=b48), step, s.call("read", mem="GM", addr=0, size=src.size * 2)
    )
    expected, top = src.astype(kind).astype("f4"), float(info.max)
    if not b48:
        expected = np.nan_to_num(expected, posinf=top, neginf=-top)
    np.testing.assert_array_equal(result.astype("f4"), expected)


@pytest.mark.parametrize(
    ("target", "code", "plain", "saturated"),
    [
        ("half", 0x477FF000, 0x7C00, 0x7BFF),
        (BF16, 0x7F7FFFFF, 0x7F80, 0x7F7F),
        (BF16, 0x3F808000, 0x3F80, 0x3F80),
        (BF16, 0x3F818000, 0x3F82, 0x3F82),
    ],
)
def test_checkpoints_write_half_as_many_bytes(target, code, plain, saturated):
    for b48, expected in ((1, plain), (0, saturated)):
        result = last("u2", s.bits(b48=b48), s.converted(target, code))
        assert result.tolist() == [expected] * 16 + [0xEEEE] * 16


@pytest.mark.parametrize("b48", [0, 1])
@pytest.mark.parametrize("value", [INF, -INF, NAN])
def test_without_a_conversion_specials_pass(value, b48):
    steps = s.stored("float", 0.0, 0.0, s.bits(b48=b48), s.copy_out("L0C", "float", value))
    np.testing.assert_array_equal(last("f4", steps)[:8], [value] * 8)
