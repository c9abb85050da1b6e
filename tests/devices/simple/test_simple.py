"""The bundled simulator's protocol, memory, refusals, readings and products."""

import json
import subprocess
import sys

import pytest

from ascert.devices.faults import steps as s
from ascert.devices.faults.steps import BF16, E4M3, E5M2, E8M0, HIF8, IN, INF, NAN, OUT
from ascert.devices.simple import EDITIONS, READINGS, Simple


def outcome(device, *steps):
    """The last reply in short: its error kind, its value, its data, or "ok"."""
    reply = device.run(s.flat(*steps))[-1]
    return (
        reply["error"]["kind"] if "error" in reply else reply.get("value", reply.get("data", "ok"))
    )


def serve(text):
    command = [sys.executable, "-m", "ascert.devices.simple"]
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=60)


def test_it_speaks_the_protocol_on_stdio():
    run = {"msg": "run", "id": "c1", "steps": [s.set_ctrl(6, 8, 1), s.get_ctrl(6, 8)]}
    done = serve('{"msg":"hello","protocol":1}\n\n' + json.dumps(run) + "\n")
    hello, result = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, hello) == (0, Simple().hello())
    assert result == {"msg": "result", "id": "c1", "steps": [{}, {"value": 1}]}


def test_a_bad_line_is_named_without_a_traceback():
    done = serve("{oops\n")
    assert done.returncode == 1
    assert done.stderr.startswith("simple: line 1 ")


def test_each_run_starts_from_power_on_with_junk_in_memory():
    device = Simple()
    device.run([s.call("fill", mem="UB", addr=0, size=2000, byte=0), s.set_ctrl(60, 60, 0)])
    assert 0 not in bytes.fromhex(outcome(device, s.call("read", mem="UB", addr=0, size=2000)))
    assert outcome(device, s.get_ctrl(60, 60)) == 1


def test_the_largest_stride_reaches_far_memory():
    far = 2**40 - 1
    assert outcome(Simple(), s.looped(OUT, 2, 1, 32, far, dst_at=far))[:66] == (
        bytes(range(32, 64)).hex() + "ee"
    )


def test_overlap_is_warned_of_and_interleaving_is_not():
    blocks = s.pad_copy(IN, blockCount=2, dstStride=1)
    assert Simple().run([s.loop(IN, 2, d1=32), blocks])[-1] == {}
    assert list(Simple().run([s.loop(IN, 2, d1=64), blocks])[-1]) == ["warning"]


@pytest.mark.parametrize(
    ("step", "kind", "param"),
    [
        (s.set_ctrl(7, 6, 0), "bits", "startBit"),
        (s.set_ctrl(60, 60, 2), "range", "value"),
        (s.get_ctrl(0, 64), "bits", "startBit"),
        (s.loop(IN, 2**21), "range", "loop1Size"),
        (s.loop(OUT, 2, s2=16), "alignment", "loop2SrcStride"),
        (s.loop(OUT, 2, d1=2**40), "range", "loop1DstStride"),
        (s.reset_loop(2), "enum", "type"),
        (s.pad_copy(IN, dtype="float", leftPadding=9), "range", "leftPadding"),
        (s.pad_copy(IN, dtype="double", paddingValue=1), "range", "paddingValue"),
        (s.pad_copy(IN, blockLen=2**18 + 1), "bounds", None),
        (s.copy(IN, dtype="half", src=1), "alignment", "src"),
        (s.call("SetAtomicMax", dtype="uint8_t"), "unsupported", "dtype"),
    ],
)
def test_a_refused_call_names_its_cause_and_changes_nothing(step, kind, param):
    after = s.flat(s.moved(IN, s.pad_copy(IN)), s.moved(OUT, s.pad_copy(OUT)), s.get_ctrl(0, 63))
    refusal, *rest = Simple().run([step, *after])
    assert (refusal["error"]["kind"], refusal["error"].get("param")) == (kind, param)
    assert rest == Simple().run(after)


def first(steps, size):
    """The program with its last read cut to one element."""
    return [*steps[:-1], steps[-1] | {"size": size}]


def at_both(bit, *step):
    return [s.flat(s.bits(**{bit: value}), *step) for value in (0, 1)]


# For each open point: programs, and what they end in under each reading in turn.
PROBES = {
    "power-on-48": ([[s.get_ctrl(48, 48)]], "0 | 1"),
    "partial-field": ([[s.set_ctrl(8, 9, 1)]], "bits | ok"),
    "oversize-value": ([[s.set_ctrl(6, 8, 9), s.get_ctrl(6, 10)]], "0 | 1 | 9"),
    "reserved-code": ([[s.set_ctrl(9, 10, 3)]], "ok | range"),
    "reset-45": ([[s.reset_ctrl(45, 45)]], "ok | bits"),
    "a2-a3": ([s.bits(b48=1), s.bits(b60=1)], "unsupported unsupported | ok bits"),
    "disable-atomic": (
        [[s.set_ctrl(9, 10, 2), s.call("DisableDmaAtomic"), s.get_ctrl(9, 10)]],
        "2 | 0",
    ),
    "atomic-from-l1": (
        [
            [s.set_ctrl(6, 8, 1), s.copy_out("L1", "float", 1.0)],
            first(s.stored("int8_t", 1, 0, s.set_ctrl(6, 8, 5), s.copy_out("L1", "int8_t", 2)), 1),
            first(s.stored("int8_t", 1, 0, s.copy_out("L1", "int8_t", 2)), 1),
            first(s.stored("int32_t", 1, 0, s.copy_out("L0C", "int32_t", 2)), 1),
        ],
        "ok 03 02 02 | unsupported 01 02 02 | ok 01 01 02",
    ),
    "half-bit-60-clear": (
        at_both("b48", s.bits(b60=0), s.vector("Add", "half", INF, 1.0)),
        "ff7b 007c | 007c 007c | ff7b ff7b",
    ),
    "cast-without-trait": (
        at_both("b60", s.widen(HIF8, "half", 0x6F)),
        "007c ff7b | ff7b ff7b | 007c 007c",
    ),
    "directed-overflow": (
        [[*s.bits(b48=1), s.cast("float", "half", 1e6, mode="ODD")]],
        "007c | ff7b",
    ),
    "bit-50-with-trait": (
        at_both("b48", s.bits(b60=0, b50=1), s.cast("float", E4M3, NAN)),
        "7f 00 | 7f 7f",
    ),
    "hybrid-exact": ([[s.cast("float", HIF8, 16.0, 1.0, mode="HYBRID")]], "4008 | 4108"),
    "e8m0-inf": (at_both("b48", s.widen(BF16, E8M0, -INF)), "fe ff | ff ff"),
    "e8m0-nan": (at_both("b50", s.widen(BF16, E8M0, NAN)), "00 ff | ff ff"),
    "e8m0-code-0": ([[s.widen(E8M0, BF16, 0)]], "0000 | 4000"),
    "e8m0-code-ff": (at_both("b48", s.widen(E8M0, BF16, 0xFF)), "c07f c07f | 0000 c07f"),
    "half-int16-overflow": ([[*s.bits(b59=1), s.cast("half", "int16_t", 65504.0)]], "e0ff | ff7f"),
    "atomic-int-overflow": (
        at_both("b53", first(s.atomic("Add", "int8_t", 127, 1), 1)),
        "80 80 | 7f 7f | 80 7f",
    ),
    "atomic-bfloat16": ([first(s.atomic("Add", BF16, INF, 1.0), 2)], "807f | 7f7f"),
    "second-set": ([[s.loop(IN, 2)] * 2, [s.loop(IN)] * 2], "ok ok | state ok"),
    "gm-start": ([[s.loop(IN, 2, d1=32), s.pad_copy(IN, src=1)]], "alignment | ok"),
    "pad-value-or-first": (
        [
            first(
                s.moved(
                    IN,
                    s.call("SetPadValue", dtype="int8_t", paddingValue=7),
                    s.pad_copy(IN, src=1, blockLen=1),
                ),
                2,
            )
        ],
        "0107 | 0101",
    ),
    "loop2-size": (
        [[s.loop(path, 1, size)] for size in (2**21, 2**22 - 1, 2**22) for path in (IN, OUT)],
        "range range range range range range | ok ok ok ok range range",
    ),
    "l1-path": (
        [[s.loop(2)], [s.reset_loop(2)], [s.loop(3)], [s.reset_loop(3)]],
        "enum enum enum enum | ok ok enum enum",
    ),
    "pad-count": (
        [
            [s.pad_copy(IN, blockCount=4096)],
            [s.pad_copy(OUT, mode="Compact", blockCount=65535, blockLen=1)],
            [s.copy(IN, blockCount=4096)],
        ],
        "range range range | ok ok range",
    ),
    "mul-overflow": (
        [
            [*s.bits(b53=1), s.vector("Mul", "int16_t", 32767, 32767)],
            [*s.bits(b53=1), s.vector("Mul", "uint32_t", 2**31, 2)],
            [s.vector("Mul", "half", -300.0, 300.0)],
            [s.vector("Mul", "half", 0.0, INF)],
            [s.vector("Add", "half", 60000.0, 60000.0)],
        ],
        "ff7f ffffffff fffb 0000 ff7b | 0100 00000000 00fc ff7f ff7b",
    ),
    "atomic-subnormals": (
        [
            first(s.atomic("Add", "half", 0x0400, 0x0001), 2),  # A subnormal operand ...
            first(s.atomic("Add", "half", 0x0001, 0x0400), 2),
            first(s.atomic("Add", BF16, 0x8081, 0x0080), 2),  # ... and a subnormal result.
            first(s.atomic("Min", "float", 0x807FFFFF, 1.0), 4),
            first(s.atomic("Max", "half", -1.0, 0x03FF), 2),
            first(s.atomic("Add", "int16_t", 1, 1), 2),
            [s.vector("Add", "half", 0x0001, 0x0001)],
        ],
        "0104 0104 0180 ffff7f80 ff03 0200 0200 | 0004 0004 0080 00000080 0000 0200 0200",
    ),
    "hifloat8-saturation": (
        [
            [s.cast("float", HIF8, 40959.0, 40960.0, -INF, NAN, mode="ROUND")],
            [s.cast("half", HIF8, -65504.0, INF, NAN, mode="HYBRID")],
            [s.cast("float", E5M2, INF)],
        ],
        "6e6eee00 ee6e00 7b | 6e6fef00 ef6f00 7b",
    ),
    "hybrid-top": (
        [
            [*s.bits(b48=1), s.cast(source, HIF8, *values, mode="HYBRID")]
            for source, values in [
                # The first and third have T = 0 and go up; the others have T = 16383 and do not.
                ("float", [0x47040000, 0x471FFFFF, 0x47200000, 0xC7203FFF]),
                ("float", [25088.0]),  # Below 32768 the threshold rule stands.
                ("half", [36864.0, 40992.0]),  # F = T = 1, then F = 2 and T = 3.
            ]
        ],
        "6f6e6fee 6e 6f6e | 6e6e6fef 6e 6e6f",
    ),
    "loop-padding": (
        [
            [s.loop(IN, 2, d1=64), s.pad_copy(IN, leftPadding=1)],
            [s.loop(IN, 1, 2, d2=64), s.pad_copy(IN, isPad=True, rightPadding=1)],
            [s.loop(IN, 2, d1=64), s.pad_copy(IN, isPad=True, blockLen=20)],
            [s.loop(IN, 2, d1=64), s.pad_copy(IN, mode="Compact", leftPadding=1)],
            [s.loop(IN), s.loop(OUT, 2), s.pad_copy(IN, leftPadding=1)],
        ],
        "ok ok ok ok ok | state state ok ok ok",
    ),
    "pad-8-bit-floats": (
        [[s.pad_copy(OUT, dtype=dtype)] for dtype in (HIF8, E4M3, E5M2, E8M0)]
        + [first(s.moved(IN, s.pad_copy(IN, dtype=E4M3, src=0x7F, blockLen=2)), 3)],
        "unsupported unsupported unsupported unsupported eeeeee | ok ok ok ok 7f807f",
    ),
    "negative-gm-gap": (
        [[s.pad_copy(OUT, dstStride=gap)] for gap in (-1, -32, -33)],
        "range range range | ok ok range",
    ),
    "abs-neg-min": (
        at_both("b53", s.elementwise("Abs", "int8_t", -128))
        + at_both("b53", s.elementwise("Neg", "int16_t", -32768)),
        "80 80 0080 0080 | 80 7f 0080 ff7f",
    ),
    "l1-init": (
        [first(s.moved(s.L1, s.loop(s.L1, 2, d1=32), s.call("InitSocState"), s.copy(s.L1)), 33)],
        f"{bytes(range(32)).hex()}00 | {bytes(range(32)).hex()}ee",
    ),
}


@pytest.mark.parametrize("point", READINGS)
def test_each_reading_does_what_its_name_says(point):
    programs, expected = PROBES[point.removeprefix("open.")]
    product = "atlas-a2" if point == "open.a2-a3" else "ascend950"
    devices = [Simple({point: reading}, product) for reading in READINGS[point]]
    seen = [" ".join(str(outcome(device, steps)) for steps in programs) for device in devices]
    assert " | ".join(seen) == expected


@pytest.mark.parametrize(
    ("edition", "expected"), [("original", "range enum range"), ("2026-11", "ok ok ok")]
)
def test_an_edition_takes_all_its_readings(edition, expected):
    calls = [s.loop(IN, 1, 2**21), s.loop(2), s.pad_copy(OUT, blockCount=4096)]
    assert " ".join(outcome(Simple(edition=edition), call) for call in calls) == expected
    assert outcome(Simple(edition=edition), s.loop(IN, 2**21)) == "range"


def test_a_reading_wins_over_the_edition():
    device = Simple({"open.l1-path": "refused"}, "atlas-a3", edition="2026-11")
    assert device.readings["open.l1-path"] == "refused"
    assert outcome(device, s.bits(b48=1)) == "ok"


def test_an_unknown_edition_is_refused():
    with pytest.raises(ValueError, match=", ".join(EDITIONS)):
        Simple(edition="2026")


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (s.loop(2, 2**21 - 1, 2**22 - 1, 2**40 - 1, 2**21 - 32, 1, 32), "ok"),
        (s.loop(2, 2**21), "range"),
        (s.loop(2, 1, 2**22), "range"),
        (s.loop(2, s2=2**40), "range"),
        (s.loop(2, d1=2**21), "range"),
        (s.loop(2, d2=16), "alignment"),
    ],
)
def test_the_l1_path_has_the_inbound_limits(step, expected):
    assert outcome(Simple(edition="2026-11"), step) == expected


@pytest.mark.parametrize("path", [IN, OUT])
@pytest.mark.parametrize("step", [s.loop(2, 3, 1, 64, 64), s.reset_loop(2)])
def test_the_l1_path_touches_no_other(path, step):
    steps = s.moved(path, s.loop(path, 2, 1, 32, 32), step, s.pad_copy(path))
    assert outcome(Simple(edition="2026-11"), steps) == bytes(range(64)).hex() + "ee" * 192


def test_the_widest_count_moves_every_block():
    wide = s.pad_copy(OUT, mode="Compact", blockCount=65535, blockLen=1, dstStride=1)
    steps = [
        s.call("write", mem="UB", addr=65533, data="010203"),
        s.call("fill", mem="GM", addr=2 * 65533, size=5, byte=0xEE),
        wide,
        s.call("read", mem="GM", addr=2 * 65533, size=5),
    ]
    assert outcome(Simple(edition="2026-11"), steps) == "01ee02eeee"


def test_a_negative_gap_steps_back_and_only_the_overlap_is_undefined():
    steps = s.moved(OUT, s.pad_copy(OUT, blockCount=2, dstStride=-8))
    *_, copied, read = Simple({"open.negative-gm-gap": "steps-back"}).run(steps)
    gm = bytes.fromhex(read["data"])
    assert (gm[:24], gm[32:57]) == (bytes(range(24)), bytes([*range(40, 64), 0xEE]))
    assert list(copied) == ["warning"]


def test_bool_is_copied_as_one_byte():
    copy = s.pad_copy(IN, dtype="bool", blockLen=1, isPad=True, leftPadding=2, paddingValue=1)
    assert outcome(Simple(), first(s.moved(IN, copy), 33)) == "010100" + "01" * 29 + "ee"
    assert "dtypes" not in Simple().hello()


@pytest.mark.parametrize("step", [s.loop(IN), s.reset_loop(IN), s.set_ctrl(48, 48, 1)])
def test_other_products_lack_both_apis(step):
    assert outcome(Simple({"open.a2-a3": "bit-48-only"}, "atlas-training"), step) == "unsupported"


@pytest.mark.parametrize("arguments", [({"open.gm-start": "maybe"},), ({"x": "y"},), (None, "gpu")])
def test_an_unknown_reading_or_product_is_refused(arguments):
    with pytest.raises(ValueError, match=r"maybe|'x'|gpu"):
        Simple(*arguments)
