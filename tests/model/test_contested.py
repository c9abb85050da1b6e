"""The value that each contested reading gives, worked out by hand from its wording."""

import numpy as np
import pytest

from ascert.model import ModelDevice, run
from ascert.model.prediction import predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.paths import INBOUND, OUTBOUND

KEEP, SATURATE = st.SetCtrlSpr(48, 48, 1), st.SetCtrlSpr(48, 48, 0)
LOOP = st.SetLoopModePara(INBOUND, 2, 1, 64, 64)


def last_data(steps, **readings):
    named = {f"open.{point.replace('_', '-')}": name for point, name in readings.items()}
    return run(steps, named).replies[-1]["data"]


def broken(steps, **options):
    return [violation.rule for violation in run(steps, **options).violations]


def needs(*steps):
    return requirements_of(predictions(steps, load_spec(), {}, dry=True))


def pad(direction=INBOUND, dtype="int8_t", **fields):
    return st.DataCopyPad(direction, dtype, 0, 0, **{"blockLen": 1} | fields)


@pytest.mark.parametrize(
    ("call", "original", "november"),
    [
        (st.SetLoopModePara(INBOUND, 1, 2**21 - 1), [], []),
        (st.SetLoopModePara(OUTBOUND, 1, 2**22 - 1), ["loop.size.range"], []),
        (st.SetLoopModePara(INBOUND, 1, 2**22), ["loop.size.range"], ["loop.size.range"]),
        (st.SetLoopModePara(INBOUND, 2**21, 1), ["loop.size.range"], ["loop.size.range"]),
        (st.SetLoopModePara(2, 2, 2, 0, 32), ["loop.type"], []),
        (st.ResetLoopModePara(2), ["loop.type"], []),
        (st.ResetLoopModePara(3), ["loop.type"], ["loop.type"]),
        (pad(blockCount=65535, mode="Compact"), ["copy.count.range"], []),
        (
            st.DataCopy(INBOUND, "half", 0, 0, 4096, 1),
            ["copy.count.range"],
            ["copy.count.range"],
        ),
    ],
)
def test_each_edition_has_its_limits_and_only_a_difference_consults_a_point(
    call, original, november
):
    assert broken([call]) == broken([call], edition="original") == original
    assert broken([call], edition="2026-11") == november
    assert bool(needs(call).points - {"open.pad-value-or-first"}) == (original != november)


def test_the_third_path_has_the_inbound_limits():
    assert broken([st.SetLoopModePara(2, 2, 2**21, 1, 32)], edition="2026-11") == []
    assert broken([st.SetLoopModePara(2, 2, 2, 32, 1)], edition="2026-11") == [
        "loop.ub-stride.aligned"
    ]


def test_the_model_device_takes_an_edition():
    assert ModelDevice(edition="2026-11").run([{"op": "ResetLoopModePara", "type": 2}]) == [{}]
    with pytest.raises(UserError, match="cannot be required"):
        ModelDevice(None, {"open.l1-path": "refused"}, edition="2026-11")


def test_a_second_set_with_a_wide_size_is_still_diagnostic():
    assert needs(LOOP, st.SetLoopModePara(INBOUND, 1, 2**21)).diagnostic
    assert not needs(LOOP, LOOP).diagnostic


@pytest.mark.parametrize(
    ("switch", "dtype", "operand", "saturated", "plain"),
    [
        (st.SetCtrlSpr(53, 53, 1), "int16_t", "2c01", "ff7f", "905f"),  # 300 squared
        (SATURATE, "half", "b05c", "ff7b", "007c"),
    ],
)
def test_a_mul_that_never_saturates(switch, dtype, operand, saturated, plain):
    steps = [switch, st.Mul(dtype, operand, operand)]
    assert (last_data(steps), last_data(steps, mul_overflow="never")) == (saturated, plain)


@pytest.mark.parametrize(
    ("setter", "old", "new", "kept", "flushed"),
    [
        (st.SetAtomicAdd, 0x03FF, 0x0001, 0x0400, 0x0000),
        (st.SetAtomicAdd, 0x0400, 0x8403, 0x8003, 0x8000),
        (st.SetAtomicAdd, 0x0400, 0x0001, 0x0401, 0x0400),
        (st.SetAtomicMax, 0x8001, 0xBC00, 0x8001, 0x8000),
        (st.SetAtomicMin, 0x3C00, 0x0001, 0x0001, 0x0000),
    ],
)
def test_flushed_subnormals(setter, old, new, kept, flushed):
    def half(code):
        return code.to_bytes(2, "little").hex()

    steps = [st.Write("GM", 0, half(old)), st.Write("UB", 0, half(new)), setter("half")]
    steps += [pad(OUTBOUND, "half", blockLen=2), st.Read("GM", 0, 2)]
    assert last_data(steps) == half(kept)
    assert last_data(steps, atomic_subnormals="flushed") == half(flushed)


def to_hifloat8(mode, values):
    source = np.array(values, np.float32).tobytes().hex()
    return st.Cast(srcType="float", dstType="hifloat8_t", roundMode=mode, satMode="SAT", src=source)


def test_hifloat8_that_keeps_infinity_when_saturating():
    steps = [SATURATE, to_hifloat8("ROUND", [40959, 40960, -np.inf, np.nan])]
    assert last_data(steps) == "6e6eee00"
    assert last_data(steps, hifloat8_saturation="infinity") == "6e6fef00"


def test_hybrid_that_rounds_to_nearest_at_the_top():
    steps = [KEEP, to_hifloat8("HYBRID", [36864, -36864, 40960 + 0x3FFF / 256, 18432])]
    assert last_data(steps) == "6fef6e6d"
    assert last_data(steps, hybrid_top="nearest") == "6eee6f6d"


def test_only_normal_side_padding_is_contested_and_only_while_loop_mode_is_on():
    assert needs(LOOP, pad(rightPadding=1)).diagnostic
    assert not needs(LOOP, pad(isPad=True)).diagnostic
    assert not needs(LOOP, pad(rightPadding=1, mode="Compact")).diagnostic
    assert not needs(st.SetLoopModePara(INBOUND, 1, 1), pad(rightPadding=1)).diagnostic


def test_a_gap_that_steps_back_leaves_only_the_overlap_undefined():
    store = pad(OUTBOUND, blockCount=2, blockLen=3, dstStride=-1, mode="Compact")
    steps = [st.Write("UB", 0, "010203040506"), store, st.Read("GM", 0, 5)]
    image = run(steps, {"open.negative-gm-gap": "steps-back"}).outcomes[-1].expected
    assert image.wrong(bytes.fromhex("0102ff0506")).size == 0
    assert image.wrong(bytes.fromhex("0102030405")).tolist() == [3, 4]


def test_a_copy_from_l1_that_does_nothing():
    steps = [st.Fill("GM", 0, 32, 1), st.SetAtomicAdd("int8_t")]
    steps += [st.CopyOut("L1", "int8_t", 0, "02" * 32), st.Read("GM", 0, 1)]
    assert (last_data(steps), last_data(steps, atomic_from_l1="ignored")) == ("03", "01")


@pytest.mark.parametrize(("direction", "gap"), [(INBOUND, "srcStride"), (OUTBOUND, "dstStride")])
def test_a_pitch_of_2_to_the_40_is_judged_with_one_block_only(direction, gap):
    def copy(count, value):
        return pad(direction, blockCount=count, blockLen=32, **{gap: value})

    assert needs(copy(2, 2**40 - 33)).outside is None
    assert needs(copy(2, 2**40 - 32)).outside.key == "model.wide-pitch"
    assert needs(copy(1, 2**40 - 1)).outside is None
    assert needs(copy(2, 2**40)).outside is None
    assert needs(copy(2, 2**40)).diagnostic


def test_bool_is_copied_as_bytes():
    steps = [st.Write("GM", 0, "010001"), pad(dtype="bool", blockLen=3), st.Read("UB", 0, 3)]
    assert last_data(steps) == "010001"
