"""The path into L1 in the model: its layouts, its limits, and what is not judged."""

import random
from itertools import product

import pytest
from msgspec.structs import replace

from ascert.conformance.judging.judge import compare
from ascert.model import run
from ascert.model.prediction import predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.loader import load_spec
from ascert.spec.paths import INBOUND, INTO_L1, OUTBOUND
from ascert.spec.protocol import Reply

SPEC = load_spec()
DATA = random.Random(1).randbytes(1024)
SOURCE = st.Write("GM", 0, DATA.hex())
END = 512 << 10
LOOP = st.SetLoopModePara(INTO_L1, 2, 2, 64, 32, 128, 64)
RESET = st.ResetLoopModePara(INTO_L1)


def pad(**fields):
    return replace(st.DataCopyPad(INTO_L1, "int8_t", 0, 0, 1, 32), **fields)


def plain(**fields):
    return replace(st.DataCopy(INTO_L1, "int8_t", 0, 0, 1, 1), **fields)


def image(*steps, memory="L1", size=512, **options):
    """The memory after the steps. A byte that is not judged is None."""
    program = [SOURCE, st.Fill(memory, 0, size, 0xA5), *steps, st.Read(memory, 0, size)]
    expected = run(program, **options).outcomes[-1].expected
    return [
        byte if flag else None for byte, flag in zip(expected.data, expected.flags, strict=True)
    ]


def needs(*steps):
    return requirements_of(predictions(steps, SPEC, {}, dry=True))


def test_two_loops_pack_four_blocks():
    packed = b"".join(DATA[at : at + 32] for at in (0, 64, 128, 192))
    assert image(LOOP, pad(), size=160) == image(LOOP, plain(), size=160) == [*packed, *[0xA5] * 32]


@pytest.mark.parametrize(("mode", "span"), [("Normal", 192), ("Compact", 160)])
def test_three_blocks_of_48_span(mode, span):
    found = image(pad(blockCount=3, blockLen=48, mode=mode, isPad=True, paddingValue=7))
    assert (found[span - 1], found[span:]) == (7, [0xA5] * (512 - span))


@pytest.mark.parametrize(
    ("mode", "length", "is_pad"),
    [("Compact", 48, False), ("Compact", 40, True), ("Normal", 40, True)],
)
def test_the_pages_examples_give_the_same_bytes_as_in_ub(mode, length, is_pad):
    setting = st.SetLoopModePara(INTO_L1, 2, 2, 2 * length, 128, 4 * length, 288)
    copy = pad(blockCount=2, blockLen=length, mode=mode, isPad=is_pad, paddingValue=0xFF)
    in_ub = image(
        replace(setting, type=INBOUND), replace(copy, type=INBOUND), memory="UB", size=600
    )
    assert image(setting, copy, size=600) == in_ub


def test_every_small_layout_is_that_of_a_plain_loop():
    shapes = product((1, 3), (2, 30, 32, 34), (-2, 0, 5), (0, 1), (0, 3), (0, 16), (0, 1))
    for count, length, gm_gap, gap, left, right, src in shapes:
        expected = []
        for block in range(count):
            start = src + block * (length + gm_gap)
            row = [0x34, 0x12] * left + list(DATA[start : start + length]) + [0x34, 0x12] * right
            expected += row + [0x34, 0x12] * (-len(row) % 32 // 2) + [0xA5] * 32 * gap
        copy = st.DataCopyPad(
            INTO_L1, "half", 0, src, count, length, gm_gap, gap, "Normal", True, left, right, 0x1234
        )
        assert image(copy) == expected + [0xA5] * (512 - len(expected)), copy


def test_data_copy_starts_at_any_byte_unlike_into_ub():
    copy = plain(dtype="int64_t", src=3)
    assert image(copy, size=32) == list(DATA[3:35])
    assert [v.kind for v in run([replace(copy, type=INBOUND)]).violations] == ["alignment"]


def test_l1_is_not_ub_and_atomics_do_not_act_on_it():
    assert image(pad(), memory="UB", size=32) == image(pad(type=INBOUND), size=32) == [0xA5] * 32
    assert image(st.SetAtomicAdd("int8_t"), pad(), size=32) == list(DATA[:32])


@pytest.mark.parametrize("other", [INBOUND, OUTBOUND])
def test_no_set_or_reset_touches_another_path(other):
    theirs = st.SetLoopModePara(other, 3, 1, 32, 32)
    assert image(LOOP, theirs, st.ResetLoopModePara(other), pad()) == image(LOOP, pad())
    assert image(theirs, pad()) == image(LOOP, RESET, pad()) == image(pad())
    copy = st.DataCopy(other, "int8_t", 0, 0, 1, 1)
    assert run([LOOP, copy]).outcomes[-1].transfer.source.blocks == 1
    assert run([theirs, RESET, copy]).outcomes[-1].transfer.source.blocks == 3


def test_init_keeps_the_loop_or_resets_it_and_is_asked_only_after_a_set():
    program = LOOP, st.InitSocState(), pad()
    assert image(*program) == image(LOOP, pad())
    assert image(*program, readings={"open.l1-init": "resets"}) == image(pad())
    assert needs(*program).points == {"open.l1-init"}
    assert needs(LOOP, RESET, st.InitSocState()).points == set()


@pytest.mark.parametrize(
    ("last_valid", "invalid", "kind"),
    [
        (replace(LOOP, loop1Size=2**21 - 1), replace(LOOP, loop1Size=2**21), "range"),
        (replace(LOOP, loop2Size=2**22 - 1), replace(LOOP, loop2Size=2**22), "range"),
        (replace(LOOP, loop1SrcStride=2**40 - 1), replace(LOOP, loop1SrcStride=2**40), "range"),
        (replace(LOOP, loop2DstStride=2**21 - 32), replace(LOOP, loop2DstStride=2**21), "range"),
        (replace(LOOP, loop1Size=1), replace(LOOP, loop1Size=1, loop1DstStride=16), "alignment"),
        (plain(dst=END - 32), plain(dst=END), "bounds"),
        (pad(blockLen=END), pad(blockLen=END + 1), "bounds"),
        (plain(dst=32), plain(dst=16), "alignment"),
        (plain(blockCount=4095), plain(blockCount=4096), "range"),
        (pad(dtype="half", blockLen=2), pad(dtype="half", blockLen=3), "alignment"),
        (pad(srcStride=-32), pad(srcStride=-33), "range"),
        (pad(srcStride=2**40 - 33), pad(srcStride=2**40), "range"),
        (pad(dstStride=65534), pad(dstStride=65536), "range"),
        (pad(dtype="float", leftPadding=8), pad(dtype="float", leftPadding=9), "range"),
        (pad(dtype="double"), pad(dtype="double", paddingValue=1), "range"),
    ],
)
def test_each_limit_holds_under_every_reading(last_valid, invalid, kind):
    taken, refused = needs(last_valid), needs(invalid)
    assert (taken.outside, taken.diagnostic, taken.points) == (None, False, set())
    assert (refused.outside, refused.points, refused.extensions) == (None, set(), {"l1"})
    assert [violation.kind for violation in run([invalid]).violations] == [kind]


@pytest.mark.parametrize(
    "steps",
    [
        [pad(dtype="fp8_e5m2_t")],
        [pad(dtype="bool")],
        [pad(blockCount=0)],
        [pad(blockLen=0)],
        [pad(blockCount=4096)],
        [pad(srcStride=2**40 - 32)],
        [pad(blockCount=2, srcStride=2**40)],
        [pad(dstStride=65535)],
        [plain(dstGap=65535)],
        [pad(mode="Compact", dstStride=1)],
        [replace(LOOP, loop2Size=0), plain()],
        [LOOP, LOOP],
        [replace(LOOP, loop1Size=1, loop2Size=1), LOOP],
        [LOOP, st.InitSocState(), LOOP],
        [LOOP, plain(src=1)],
        [LOOP, pad(leftPadding=1)],
        [LOOP, pad(mode="Compact", rightPadding=1)],
    ],
    ids=str,
)
def test_what_no_source_settles_is_outside_the_suite(steps):
    assert needs(*steps).outside


@pytest.mark.parametrize(
    ("steps", "unjudged"),
    [
        ([st.SetPadValue("int8_t", 1), pad(blockLen=8, leftPadding=2)], [0, 1, *range(10, 32)]),
        ([pad(blockLen=8)], range(8, 32)),
        ([replace(LOOP, loop2Size=1), pad(blockLen=64)], range(32, 64)),
        ([pad(), st.CopyOut("L0C", "float", 2048, "00" * 32)], range(128)),
        ([pad(), st.Mmad("int8_t", "int8_t", 1, 1, 1, "01", "01")], range(128)),
        ([pad(blockLen=8, isPad=True)], []),
    ],
)
def test_a_wrong_bit_fails_in_exactly_the_judged_bytes(steps, unjudged):
    program = [SOURCE, st.Fill("L1", 0, 128, 0xA5), *steps, st.Read("L1", 0, 128)]
    runs = list(predictions(program, SPEC, {}))
    *earlier, last = [Reply(reply.get("data")) for reply in run(program).replies]
    passing = []
    for at in range(128):
        data = bytearray.fromhex(last.data)
        data[at] ^= 1
        if compare(runs, [*earlier, Reply(data.hex())])[1] is None:
            passing.append(at)
    assert passing == list(unjudged)


@pytest.mark.parametrize(("is_pad", "fill"), [(False, 9), (True, None)])
def test_a_copy_with_its_own_value_ends_a_set_pad_value(is_pad, fill):
    into_ub = pad(type=INBOUND, blockLen=8, leftPadding=1)
    steps = st.SetPadValue("int8_t", 9), pad(isPad=is_pad), into_ub
    assert image(*steps, memory="UB")[0] == fill


def test_only_judged_fill_is_in_doubt_on_silicon():
    copies = pad(blockLen=8, isPad=True), pad(blockLen=8), pad(isPad=True)
    assert [needs(copy).doubtful_fill for copy in copies] == [True, False, False]
    assert not needs(replace(copies[0], type=INBOUND)).doubtful_fill
