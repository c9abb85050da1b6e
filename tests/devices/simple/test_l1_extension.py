"""The bundled simulator's path from GM to L1."""

import itertools

import pytest

from ascert.devices.faults import steps as s
from ascert.devices.faults.steps import IN, L1, OUT
from ascert.devices.simple import Simple

RAMP, SIZE = bytes(range(256)), 512 * 1024
PAD = {"isPad": True, "paddingValue": 0xFF}


def last(*steps):
    replies = Simple().run(s.flat(*steps))
    assert not any("error" in reply for reply in replies)
    return bytes.fromhex(replies[-1]["data"])


def landed(*steps):
    """The bytes of L1 up to the last that the steps wrote."""
    return last(s.moved(L1, *steps)).rstrip(b"\xee")


def test_l1_is_a_memory_of_its_own_to_its_last_byte():
    marks = [s.call("fill", mem=mem, addr=0, size=32, byte=1) for mem in ("GM", "UB")]
    own = s.call("write", mem="L1", addr=0, data="02")
    assert last(own, marks, s.call("read", mem="L1", addr=0, size=1)) == b"\2"
    assert last(marks, own, s.call("read", mem="UB", addr=0, size=1)) == b"\1"
    top = s.moved(L1, s.copy(L1, dst=SIZE - 256, blockLen=8), dst_at=SIZE - 256)
    assert last(top) == RAMP


@pytest.mark.parametrize(
    ("step", "param", "good", "bad", "kind"),
    [
        (s.loop(L1), "loop1Size", 2**21 - 1, 2**21, "range"),
        (s.loop(L1), "loop2Size", 2**22 - 1, 2**22, "range"),
        *[(s.loop(L1), f"loop{n}SrcStride", 2**40 - 1, 2**40, "range") for n in (1, 2)],
        *[(s.loop(L1), f"loop{n}DstStride", 2**21 - 32, 2**21, "range") for n in (1, 2)],
        *[(s.loop(L1), f"loop{n}DstStride", 32, 16, "alignment") for n in (1, 2)],
        *[(make(L1), "dst", 32, 16, "alignment") for make in (s.copy, s.pad_copy)],
        *[(make(L1), "dst", SIZE - 32, SIZE, "bounds") for make in (s.copy, s.pad_copy)],
        (s.copy(L1), "blockCount", 4095, 4096, "range"),
        (s.pad_copy(L1), "blockLen", SIZE, SIZE + 1, "bounds"),
        (s.pad_copy(L1), "blockLen", 1, 2**21, "range"),
        (s.pad_copy(L1, dtype="float"), "blockLen", 4, 6, "alignment"),
        (s.pad_copy(L1), "srcStride", -32, -33, "range"),
        (s.pad_copy(L1), "srcStride", 2**40 - 1, 2**40, "range"),
        (s.pad_copy(L1), "dstStride", 65535, 65536, "range"),
        (s.pad_copy(L1), "dstStride", 0, -1, "range"),
        (s.pad_copy(L1, dtype="half"), "leftPadding", 16, 17, "range"),
        (s.pad_copy(L1, dtype="double"), "rightPadding", 4, 5, "range"),
        (s.pad_copy(L1, dst=SIZE - 32), "rightPadding", 0, 1, "bounds"),
        (s.pad_copy(L1, dtype="int64_t"), "paddingValue", 0, 1, "range"),
    ],
)
def test_each_limit_and_that_a_refusal_changes_nothing(step, param, good, bad, kind):
    assert Simple().run([step | {param: good}]) == [{}]
    after = s.moved(L1, s.copy(L1))
    refusal, *rest = Simple().run([step | {param: bad}, *after])
    named = None if kind == "bounds" else param
    assert (refusal["error"]["kind"], refusal["error"].get("param")) == (kind, named)
    assert rest == Simple().run(after)


def test_the_loops_count_toward_the_bounds():
    replies = Simple().run([s.loop(L1, 2, 2, 0, 32, 0, SIZE - 64), s.copy(L1), s.copy(L1, dst=32)])
    assert [reply.get("error", {}).get("kind") for reply in replies] == [None, None, "bounds"]


@pytest.mark.parametrize("copy", [s.copy(L1), s.pad_copy(L1)])
def test_the_loops_govern_both_copies_until_reset(copy):
    nest = s.loop(L1, 2, 2, 64, 32, 128, 64)
    expected = b"".join(RAMP[at : at + 32] for at in (0, 64, 128, 192))
    assert landed(nest, copy | {"dst": 4096}, copy) == expected
    assert landed(nest, s.reset_loop(L1), copy) == RAMP[:32]


@pytest.mark.parametrize(("path", "other"), list(itertools.permutations((IN, OUT, L1), 2)))
def test_no_set_or_reset_touches_another_path(path, other):
    for step in (s.loop(other, 3, 1, 64, 64), s.reset_loop(other)):
        steps = s.moved(path, s.loop(path, 2, 1, 32, 32), step, s.copy(path))
        assert last(steps).rstrip(b"\xee") == RAMP[:64]


def test_atomics_do_not_act():
    assert landed(s.call("SetAtomicAdd", dtype="int8_t"), s.copy(L1)) == RAMP[:32]


@pytest.mark.parametrize("make", [s.copy, s.pad_copy])
def test_the_source_may_be_any_byte(make):
    assert landed(make(L1, dtype="double", src=3)) == RAMP[3:35]


def test_data_copy_counts_in_32_bytes_and_a_zero_moves_nothing():
    step = s.copy(L1, dtype=s.E5M2, blockCount=2, srcGap=2, dstGap=1)
    assert landed(step) == RAMP[:32] + b"\xee" * 32 + RAMP[96:128]
    assert landed(step | {"blockCount": 0}, step | {"blockLen": 0}) == b""


def test_padding_surrounds_each_block_in_normal_mode_only():
    step = s.pad_copy(L1, dtype="half", blockCount=2, blockLen=4, srcStride=-2, isPad=True)
    step |= {"leftPadding": 1, "rightPadding": 14, "paddingValue": 0xBBAA}
    first, second = (b"\xaa\xbb" + RAMP[at : at + 4] + b"\xaa\xbb" * 29 for at in (0, 2))
    assert landed(step | {"dstStride": 1}) == first + b"\xee" * 32 + second
    assert landed(step | {"mode": "Compact"}) == RAMP[:4] + RAMP[2:6] + b"\xaa\xbb" * 12


@pytest.mark.parametrize(("mode", "span"), [("Normal", 192), ("Compact", 160)])
def test_the_span_of_three_blocks_of_48(mode, span):
    assert len(landed(s.pad_copy(L1, mode=mode, blockCount=3, blockLen=48, **PAD))) == span


@pytest.mark.parametrize(
    ("fields", "strides"),
    [
        ({"mode": "Compact", "blockLen": 48}, (96, 128, 192, 288)),
        ({"mode": "Compact", "blockLen": 40, **PAD}, (80, 128, 160, 288)),
        ({"blockLen": 40, **PAD}, (80, 128, 160, 288)),
        ({"blockCount": 64, "blockLen": 126, "isPad": True}, (16128, 8192, 48384, 16384)),
    ],
)
def test_the_examples_of_the_page_give_the_bytes_that_they_give_in_ub(fields, strides):
    results = [
        last(
            s.call("write", mem="GM", addr=0, data=RAMP[:251].hex() * 300),
            s.call("fill", mem=mem, addr=0, size=2**15, byte=0xEE),
            s.loop(path, 2, 2, *strides),
            s.pad_copy(path, **{"blockCount": 2} | fields),
            s.call("read", mem=mem, addr=0, size=2**15),
        )
        for path, mem in ((IN, "UB"), (L1, "L1"))
    ]
    assert results[0] == results[1]


def test_what_is_never_judged_is_not_as_on_ub():
    preset, short = s.call("SetPadValue", dtype="int8_t", paddingValue=7), {"blockLen": 1}
    assert len(set(landed(preset, s.pad_copy(L1, **short))[1:])) > 2
    assert last(s.moved(IN, preset, s.pad_copy(L1, **PAD), s.pad_copy(IN, **short)))[1] != 7
    assert landed(s.copy(L1), s.mmad("half", "half", 1.0, 1.0))[:32] != RAMP[:32]


def test_the_bare_integer_is_still_a_bad_enumerator():
    assert [reply["error"]["kind"] for reply in Simple().run([s.loop(2), s.loop(3)])] == [
        "enum"
    ] * 2
