"""The scoreboard against the judge of whole programs, and against `simple`."""

import random
import tracemalloc
from functools import cache

import msgspec
import numpy as np
import pytest

from ascert import model
from ascert.conformance import Scoreboard, judge
from ascert.conformance.cases import build_cases
from ascert.devices.faults import FAULTS, make
from ascert.devices.simple import READINGS, Simple
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec

SPEC = load_spec()
IN, OUT = "OUT_TO_UB", "UB_TO_OUT"


def ctrl(bit, value):
    return {"op": "SetCtrlSpr", "startBit": bit, "endBit": bit, "value": value}


def get(bit):
    return {"op": "GetCtrlSpr", "startBit": bit, "endBit": bit}


def write(mem, addr, data):
    return {"op": "write", "mem": mem, "addr": addr, "data": data}


def read(mem, addr, size):
    return {"op": "read", "mem": mem, "addr": addr, "size": size}


def copy(path, dtype="int8_t", **fields):
    return {"op": "DataCopyPad", "type": path, "dtype": dtype, "dst": 0, "src": 0} | fields


@cache
def programs():
    cases = build_cases(SPEC, "smoke", "ascend950", extensions=SPEC.extensions)
    programs = (msgspec.to_builtins(case.steps) for case in cases)
    return [steps for steps in programs if len(msgspec.json.encode(steps)) < 6000]


def first_failure(steps, replies, **options):
    board = Scoreboard(**options)
    return next(filter(None, map(board.check, steps, replies)), None)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_right_device_passes_whatever_its_readings_and_keeps_them_open(seed):
    draw = random.Random(seed)
    readings = {point: draw.choice(READINGS[point]) for point in SPEC.points}
    device = Simple(readings)
    for steps in programs():
        board, other = Scoreboard(), Scoreboard()
        for step, reply in zip(steps, device.run(steps), strict=True):
            assert board.check(step, reply) is None, step
            if other and ("error" in reply) != bool((expected := other.step(step)).violations):
                other = None  # it takes the first reading of a refusal
            elif other and "data" in reply:
                ours, theirs = (bytes.fromhex(x["data"]) for x in (expected.reply, reply))
                differs = np.frombuffer(ours, np.uint8) != np.frombuffer(theirs, np.uint8)
                assert not (differs & expected.known).any(), step
            elif other and "value" in reply:
                assert (reply["value"] ^ expected.reply["value"]) & expected.value_mask == 0
        assert all(reading in board.readings[point] for point, reading in readings.items())


def test_its_replies_are_the_models():
    for steps in programs():
        board = Scoreboard()
        assert [board.step(step).reply for step in steps] == model.run(steps).replies


def test_it_fails_each_fault_where_the_judge_does():
    for fault in list(FAULTS.values())[::4]:
        device = make(fault.name)
        device.run(fault.before)
        replies = device.run(fault.witness)
        whole = judge(fault.witness, replies, product=device.product)
        found = first_failure(fault.witness, replies, product=device.product)
        assert (found.step, found.problem) == (whole.step, whole.problem), fault.name


def test_a_device_is_held_to_the_reading_that_it_has_shown():
    board = Scoreboard()
    assert board.step(get(48)).value_mask & 1 == 0
    assert board.check(get(48), {"value": 1}) is None
    assert board.readings["open.power-on-48"] == ("one",)
    assert board.check(get(48), {"value": 0}).step == 2
    assert board.check(get(48), {"value": 1}) is None


def test_memory_follows_each_reading_until_a_read_decides():
    def after_overflow():
        board, top = Scoreboard(), bytes([127] * 32)
        setup = [
            write("GM", 0, top),
            write("UB", 0, top),
            {"op": "SetAtomicAdd", "dtype": "int8_t"},
        ]
        for step in (*setup, copy(OUT, blockLen=32)):
            assert board.check(step, {}) is None
        return board

    first_two = read("GM", 0, 2)
    assert not after_overflow().step(first_two).known.any()
    assert "clamps" in after_overflow().step(first_two).warnings[0].in_("en")
    assert after_overflow().check(first_two, {"data": "7ffe"})
    for shown, other in (("7f7f", "fefe"), ("fefe", "7f7f")):
        board = after_overflow()
        assert board.check(first_two, {"data": shown}) is None
        assert board.check(first_two, {"data": other})
        assert board.step(first_two).known.all()


@pytest.mark.parametrize(
    ("step", "rows"),
    [
        (copy(IN, blockCount=2, blockLen=5, srcStride=3, leftPadding=2), [[0, 2, 5], [8, 34, 5]]),
        (copy(IN, blockCount=2, blockLen=5, srcStride=3, mode="Compact"), [[0, 0, 5], [8, 5, 5]]),
        (
            copy(OUT, blockCount=2, blockLen=5, dst=1 << 43),
            [[0, 1 << 43, 5], [32, 5 + (1 << 43), 5]],
        ),
        (copy(IN, blockLen=32, dst=1), []),
        (copy(IN, blockLen=0), []),
        (
            {"op": "CopyOut", "from": "L0C", "dtype": "float", "dst": 64, "data": bytes(32)},
            [[0, 64, 32]],
        ),
        (get(60), []),
    ],
)
def test_transfers(step, rows):
    transfers = Scoreboard().step(step).transfers
    assert (transfers.tolist(), transfers.shape[1]) == (rows, 3)


def test_transfers_are_what_simple_moves():
    source = np.random.default_rng(0).integers(0, 256, 4096, np.uint8)
    strides = {"loop1SrcStride": 96, "loop1DstStride": 128, "loop2SrcStride": 800}
    loop = {"op": "SetLoopModePara", "type": IN, "loop1Size": 3, "loop2Size": 2} | strides
    for mode in ("Normal", "Compact"):
        moved = copy(IN, blockCount=3, blockLen=11, srcStride=7, src=64, dst=32, mode=mode)
        steps = [write("GM", 0, source.tobytes().hex()), loop | {"loop2DstStride": 512}, moved]
        board = Scoreboard()
        rows = [board.step(step) for step in steps][-1].transfers.tolist()
        steps = msgspec.to_builtins(model.run([*steps, read("UB", 0, 2048)]).steps)
        memory = bytes.fromhex(Simple().run(steps)[-1]["data"])
        assert len(rows) == 18
        assert all(memory[dst : dst + n] == source[src : src + n].tobytes() for src, dst, n in rows)


def test_any_nan_is_not_known_but_is_judged():
    board = Scoreboard()
    board.step(ctrl(48, 1))
    add = {
        "op": "Add",
        "dtype": "half",
        "src0": np.float16([np.nan, 1]),
        "src1": np.float16([1, 1]),
    }
    assert board.step(add).known.tolist() == [False, False, True, True]
    assert board.check(add, {"data": "01fc0040"}) is None
    assert board.check(add, {"data": np.float16([np.inf, 2])}).element == 0


def test_numpy_values_and_bytes_are_taken_by_the_judge_too():
    steps = [
        write("UB", np.uint64(32), b"\x01\x02"),
        read("UB", np.int32(32), np.uint8(2)),
        get(60),
    ]
    replies = [{}, {"data": bytearray(b"\x01\x02")}, {"value": np.int64(1)}]
    assert judge(steps, replies) is None and first_failure(steps, replies) is None
    replies[1] = {"data": b"\x01\x03"}
    assert judge(steps, replies).step == first_failure(steps, replies).step == 1


def test_a_violation_has_its_index_and_changes_nothing():
    board = Scoreboard()
    board.step(get(60))
    assert [(v.step, v.rule) for v in board.step(ctrl(49, 1)).violations] == [(1, "ctrl.bits")]
    assert board.check(ctrl(49, 1), {}).problem.key == "judge.accepted"
    assert board.left_on == []


@pytest.mark.parametrize(
    "step", [{"op": "Nop"}, read("GM", 0, 1 << 40), read("UB", 250 << 10, 32), ctrl(48, 1.5)]
)
def test_what_cannot_be_judged_is_an_error_and_the_scoreboard_goes_on(step):
    board = Scoreboard()
    with pytest.raises(UserError):
        board.check(step, {})
    assert board.check(get(60), {"value": 1}) is None
    assert board.check(get(60), {"value": 0})


def test_a_long_run_has_no_limit_and_keeps_little(monkeypatch):
    monkeypatch.setattr("ascert.conformance.judging.scoreboard._HISTORY_BYTES", 1 << 16)
    board, sizes = Scoreboard(), []
    loop = {"op": "SetLoopModePara", "type": IN, "loop1Size": 2, "loop2Size": 1}
    big = {"op": "fill", "mem": "GM", "addr": 0, "size": 1 << 20, "byte": 1}
    tracemalloc.start()
    for _ in range(3):
        for _ in range(200):  # in all, past the limit on the bytes of a program
            assert board.check(loop, {}) is board.check(big, {}) is None
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[2] - sizes[1] < 10_000


def test_l1_is_unknown_after_a_step_that_meets_an_open_point():
    board = Scoreboard()
    board.step(write("L1", 0, b"\x01"))
    board.step({"op": "SetAtomicAdd", "dtype": "int32_t"})
    board.step({"op": "CopyOut", "from": "L0C", "dtype": "int32_t", "dst": 0, "data": bytes(32)})
    assert board.step(read("L1", 0, 1)).known.tolist() == [False]


def test_power_on_clears_the_state_and_keeps_the_readings():
    board = Scoreboard()
    assert board.check(get(48), {"value": 1}) is None
    board.step(ctrl(60, 0))
    board.step(write("GM", 0, b"\x01"))
    board.power_on()
    assert board.left_on == [] and not board.step(read("GM", 0, 1)).known.any()
    assert board.check(get(60), {"value": 1}) is None
    assert board.check(get(48), {"value": 0}).step == 5


def test_a_checked_copy_still_gives_its_transfers():
    board = Scoreboard()
    assert board.check(copy(IN, blockLen=32, src=7), {}) is None
    assert board.latest.transfers.tolist() == [[7, 0, 32]]


@pytest.mark.parametrize(
    "step",
    [
        copy(OUT, blockLen=32, dst=1),  # unaligned between a Set and its Reset
        {"op": "CopyOut", "from": "L0C", "dtype": "float", "dst": 4, "data": bytes(32)},
        {"op": "fill", "mem": "GM", "addr": 0, "size": 1 << 40, "byte": 9},
    ],
)
def test_what_an_unjudged_step_may_have_written_is_not_judged_later(step):
    board = Scoreboard()
    board.step(write("GM", 0, bytes(64)))
    board.step(write("UB", 0, bytes(64)))
    board.step({"op": "SetLoopModePara", "type": OUT, "loop1Size": 1, "loop2Size": 1})
    with pytest.raises(UserError):
        board.check(step, {})
    assert board.check(read("GM", 0, 64), {"data": b"\x09" * 64}) is None
    assert board.check(read("UB", 0, 64), {"data": b"\x09" * 64})


def test_transfers_are_not_known_while_readings_differ_on_them():
    loop = {"op": "SetLoopModePara", "type": "OUT_TO_L1", "loop1Size": 2, "loop2Size": 1}
    from_l1 = {"op": "CopyOut", "from": "L1", "dtype": "float", "dst": 0, "data": bytes(32)}
    programs = {
        "open.l1-init": [loop, {"op": "InitSocState"}, copy("OUT_TO_L1", blockLen=32)],
        "open.atomic-from-l1": [{"op": "SetAtomicAdd", "dtype": "float"}, from_l1],
    }
    for point, steps in programs.items():
        assert not [*map(Scoreboard().step, steps)][-1].transfers_known
        boards = [Scoreboard({point: name}) for name in SPEC.points[point].readings]
        settled = [[*map(board.step, steps)][-1] for board in boards]
        assert all(each.transfers_known for each in settled)
        assert len({len(each.transfers) for each in settled if not each.violations}) == 2
