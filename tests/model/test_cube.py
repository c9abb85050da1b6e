"""The extension `cube`, against the fixed checkpoints, NumPy, ml_dtypes and exact fractions."""

from fractions import Fraction
from itertools import product

import ml_dtypes
import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from ascert import model
from ascert.conformance.diagnosis.simplify import simpler_steps
from ascert.conformance.judging.judge import judge
from ascert.conformance.programs.cube_operands import pairings, threshold_factors
from ascert.devices.simple import Simple
from ascert.model.prediction import predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, array_type
from ascert.spec.loader import load_spec
from ascert.spec.rulebook import Spec

SPEC = load_spec()
SATURATE, KEEP = (st.SetCtrlSpr(48, 48, code) for code in (0, 1))
INF, MAX = 0x7F800000, 0x7F7FFFFF
TYPES = ("half", "bfloat16_t")


def hex_of(codes, size):
    return np.array(codes, f"<u{size}").tobytes().hex()


def mmad(dtype, left, right, k=1):
    a, b = (hex_of(codes, SIZE[dtype]) for codes in (left, right))
    return st.Mmad(dtype, dtype, len(left) // k, len(right) // k, k, a, b)


def converting(dtype, floats):
    """The copy, and the read of what it writes."""
    data = np.resize(np.array(floats, np.uint32), len(floats) + -len(floats) % 16)
    return [st.CopyOut("L0C", "float", 0, hex_of(data, 4), dtype), st.Read("GM", 0, 2 * data.size)]


def result(steps, size, **options):
    return np.frombuffer(
        bytes.fromhex(model.run(steps, **options).replies[-1]["data"]), f"<u{size}"
    )


def needs(*steps, spec=SPEC):
    return requirements_of(predictions(steps, spec, {}, dry=True))


def failure(steps, last_reply):
    return judge(steps, [{}] * (len(steps) - 1) + [{"data": last_reply}])


@pytest.mark.parametrize(
    ("dtype", "a", "b", "sign"), [("half", 0x7C00, 0xC000, 1), ("bfloat16_t", 0x7F00, 0x4000, 0)]
)
def test_product_checkpoints(dtype, a, b, sign):
    for mode, size in ((KEEP, INF), (SATURATE, MAX)):
        assert result([mode, mmad(dtype, [a], [b])], 4) == [sign << 31 | size]


@pytest.mark.parametrize(
    ("dtype", "source", "kept", "saturated"),
    [
        ("half", 0x477FF000, 0x7C00, 0x7BFF),
        ("half", 0x477FEFFF, 0x7BFF, 0x7BFF),
        ("bfloat16_t", 0x7F7FFFFF, 0x7F80, 0x7F7F),
        ("bfloat16_t", 0x3F808000, 0x3F80, 0x3F80),
        ("bfloat16_t", 0x3F818000, 0x3F82, 0x3F82),
    ],
)
def test_conversion_checkpoints(dtype, source, kept, saturated):
    steps = converting(dtype, [source])
    assert [result([mode, *steps], 2)[0] for mode in (KEEP, SATURATE)] == [kept, saturated]


@pytest.mark.parametrize("dtype", TYPES)
@np.errstate(all="ignore")
def test_a_conversion_agrees_with_numpy_and_ml_dtypes_around_every_result(dtype):
    kind = array_type(dtype)
    exact = np.arange(1 << 16, dtype=np.uint16).view(kind).astype(np.float32).view(np.uint32)
    half = 1 << 22 - ml_dtypes.finfo(kind).nmant
    floats = np.add.outer(exact, np.array([0, half - 1, half, half + 1], np.uint32)).ravel()
    kept, top = floats.view(np.float32).astype(kind).astype(float), float(ml_dtypes.finfo(kind).max)
    for mode, wanted in ((KEEP, kept), (SATURATE, np.nan_to_num(kept, posinf=top, neginf=-top))):
        got = result([mode, *converting(dtype, floats)], 2).view(kind).astype(float)
        np.testing.assert_array_equal(got, wanted)


@pytest.mark.parametrize("dtype", ["half", "bfloat16_t", "fp8_e5m2_t"])
def test_inf_times_every_normal_number_agrees_with_numpy(dtype):
    kind, size = array_type(dtype), SIZE[dtype]
    codes = np.arange(1 << 8 * size).astype(f"u{size}")
    with np.errstate(invalid="ignore"):
        codes = codes[np.abs(codes.view(kind).astype(float)) >= float(ml_dtypes.finfo(kind).tiny)]
    infinities = np.array([np.inf, -np.inf]).astype(kind).view(codes.dtype)
    wanted = np.outer([np.inf, -np.inf], codes.view(kind).astype(float)).astype(np.float32).ravel()
    step = mmad(dtype, infinities, codes[: 1 << 15]), mmad(dtype, infinities, codes[1 << 15 :])
    for mode, values in ((KEEP, wanted), (SATURATE, np.nan_to_num(wanted))):
        parts = [result([mode, each], 4).reshape(2, -1) for each in step if each.n]
        np.testing.assert_array_equal(np.hstack(parts).ravel().view(np.float32), values)


@pytest.mark.parametrize("pairing", [x for x in pairings(SPEC) if x.can_overflow], ids=str)
def test_only_a_product_of_2_to_the_128_or_more_needs_the_extension(pairing):
    for x, y in threshold_factors(pairing.read[0]):
        step, exact = pairing.product([x], [-y]), Fraction(x) * Fraction(y)
        overflows = exact >= 2**128
        assert (needs(step).outside, needs(step).extensions) == (
            None,
            {"cube"} if overflows else set(),
        )
        got = float(result([KEEP, step], 4).view(np.float32)[0])
        assert got == (-np.inf if overflows else -exact)


def test_each_type_with_inf_has_a_pairing():
    names = [(each.name, each.code) for each in pairings(SPEC)]
    assert len(names) == 8 and ("e4m3fn-by-e4m3fn", 0) not in names
    step = mmad("fp8_e4m3fn_t", [0x6F], [0x08])
    assert needs(step).extensions == set()
    assert result([st.SetCtrlSpr(45, 45, 1), KEEP, step], 4) == [INF]


def test_no_other_bit_and_no_loop_mode_has_a_say():
    loop = st.SetLoopModePara("UB_TO_OUT", 2, 2, 32, 64, 64, 128)
    for kept, *codes in product((0, 1), repeat=4):
        state = [st.SetCtrlSpr(bit, bit, x) for bit, x in zip((50, 59, 60), codes, strict=True)]
        state += [st.SetCtrlSpr(48, 48, kept), loop]
        got = result([*state, mmad("half", [0x7C00, 0x7BFF], [0x4000])], 4)
        assert got.tolist() == [INF if kept else MAX, 0x47FFE000]
        got = result([*state, *converting("half", [INF, INF + 1])], 2)
        assert got[:2].tolist() == ([0x7C00, 0x7FFF] if kept else [0x7BFF, 0])


@pytest.mark.parametrize(
    ("reading", "wide", "narrow"), [("zero", MAX, 0x7BFF), ("one", INF, 0x7C00)]
)
def test_an_unwritten_bit_48_follows_the_reading_of_its_power_on_value(reading, wide, narrow):
    product_steps, copy_steps = [mmad("half", [0x7C00], [0x3C00])], converting("half", [INF])
    readings = {"open.power-on-48": reading}
    assert result(product_steps, 4, readings=readings)[0] == wide
    assert result(copy_steps, 2, readings=readings)[0] == narrow
    for steps in (product_steps, copy_steps):
        assert (needs(*steps).points, needs(*steps).extensions) == (set(readings), {"cube"})
        assert needs(KEEP, *steps).points == set()


COPY = converting("half", [INF])[0]
NEVER_SENT = {
    "nan": [mmad("half", [0x7C00, 0x7E00], [0x3C00])],
    "inf-by-zero": [mmad("half", [0x7C00], [0x3C00, 0x8000])],
    "inf-by-subnormal": [mmad("half", [0x03FF], [0x7C00])],
    "inf-by-hifloat8-subnormal": [mmad("hifloat8_t", [0x6F], [0x07])],
    "inf-in-a-sum": [mmad("half", [0x7C00, 0x3C00], [0x3C00, 0x3C00], k=2)],
    "overflow-in-a-sum": [mmad("bfloat16_t", [0x7F00, 0], [0x4000, 0], k=2)],
    "between-max-and-2^128": [mmad("float", [0x7F7FFFFE], [0x3F800001])],
    "inexact-beside": [mmad("float", [INF, 0x3F800001], [0x3F800001])],
    "atomics-on": [st.SetAtomicAdd("float"), COPY],
    "atomics-of-the-result": [st.SetAtomicAdd("half"), COPY],
    "from-l1": [replace(COPY, source="L1")],
    "from-int32": [replace(COPY, dtype="int32_t")],
    "to-float": [replace(COPY, dstType="float")],
    "half-a-block": [replace(COPY, data="00" * 96)],
    "unaligned": [replace(COPY, dst=16)],
}


@pytest.mark.parametrize("steps", NEVER_SENT.values(), ids=NEVER_SENT)
def test_what_no_source_settles_is_outside_the_suite(steps):
    assert needs(*steps).outside
    assert model.run(steps).outcomes[-1].outside


def test_rules_without_the_extension_judge_none_of_it():
    rules = [rule for rule in SPEC.document.rules if rule.extension != "cube"]
    earlier = Spec(replace(SPEC.document, rules=rules))
    assert needs(COPY, spec=earlier).outside.key == "model.later-extension"
    assert needs(mmad("half", [0x7C00], [0x3C00]), spec=earlier).outside.key == "model.inexact-mmad"


def test_a_plain_copy_is_of_the_core_and_keeps_inf_and_nan():
    copy, floats = replace(COPY, dstType=msgspec.UNSET), [INF, INF + 1, 0xFF800000, 0xFFC00000] * 4
    steps = [SATURATE, replace(copy, data=hex_of(floats, 4)), st.Read("GM", 0, 64)]
    assert (result(steps, 4).tolist(), needs(*steps).extensions) == (floats, set())
    assert list(msgspec.to_builtins(copy)) == ["op", "from", "dtype", "dst", "data"]


@pytest.mark.parametrize(
    ("mode", "source", "allowed", "wrong", "rule"),
    [
        (KEEP, INF + 1, [0x7C01, 0xFE00, 0xFFFF], [0x7C00, 0], "copy-out.overflow"),
        (SATURATE, 0xFFC00000, [0, 0x8000], [1, 0x7E00, 0xFBFF], "copy-out.saturation"),
        (SATURATE, 0x477FF000, [0x7BFF], [0x7C00, 0xFBFF], "copy-out.saturation"),
        (KEEP, 0x80000000, [0, 0x8000], [1], "copy-out.rounding"),
        (KEEP, 0x387FFFFF, [0, 0x0400, 0x1234, 0x7E00], [], ""),
        (KEEP, 0x38800000, [0x0400], [0x0400 ^ 1 << bit for bit in range(16)], "copy-out.rounding"),
    ],
)
def test_what_a_converted_element_may_be(mode, source, allowed, wrong, rule):
    steps = [mode, *converting("half", [0xFF800000] * 15 + [source])]
    others = result(steps, 2)[:15].tolist()
    assert [failure(steps, hex_of([*others, code], 2)) for code in allowed] == [None] * len(allowed)
    for code in wrong:
        found = failure(steps, hex_of([*others, code], 2))
        assert (found.rules[0], found.input[:10]) == (rule, f"0x{source:08X}")
        assert found.actual.in_("en").startswith(f"0x{code:04X} (")


@pytest.mark.parametrize(("mode", "rule"), [(KEEP, "mmad.overflow"), (SATURATE, "mmad.saturation")])
def test_any_wrong_bit_of_a_product_fails_under_the_rule_of_its_mode(mode, rule):
    steps = [mode, mmad("half", [0x7C00], [0x3C00])]
    (right,) = result(steps, 4).tolist()
    assert failure(steps, hex_of([right], 4)) is None
    assert {failure(steps, hex_of([right ^ 1 << bit], 4)).rules[0] for bit in range(32)} == {rule}


def test_a_byte_past_the_converted_data_must_stay():
    steps = [KEEP, st.Fill("GM", 0, 64, 0xA5), COPY, st.Read("GM", 0, 64)]
    assert failure(steps, "007c" * 16 + "a5" * 32) is None
    assert failure(steps, "007c" * 17 + "a5" * 30).rules[0] == "copy-out.conversion"


def test_a_converted_nan_stays_free_when_it_is_copied_on():
    load = st.DataCopy("OUT_TO_UB", "half", dst=0, src=0, blockLen=1)
    steps = [KEEP, converting("half", [INF + 1])[0], load, st.Read("UB", 0, 32)]
    assert failure(steps, "01fc" * 16) is None


def test_the_reducer_halves_a_converting_copy_in_place():
    step = replace(converting("half", range(48))[0], dst=64)
    first, second = list(simpler_steps(step))[:2]
    assert (first.dst, second.dst, first.data + second.data) == (64, 128, step.data)


def test_simple_converts_as_the_model_does():
    floats = np.random.default_rng(0).integers(1 << 32, size=1 << 14)
    for mode, dtype in product((KEEP, SATURATE), TYPES):
        steps = [mode, *converting(dtype, floats)]
        assert judge(steps, Simple().run(msgspec.to_builtins(steps))) is None
