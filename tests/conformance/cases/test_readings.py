"""A device may take any reading, but is held to the whole of it."""

import itertools
from functools import cache

import msgspec
import numpy as np
import pytest
from fake_devices import Aborts, Declaring, StopsAtError

from ascert.conformance import certify
from ascert.conformance.cases import build_cases
from ascert.conformance.judging.admission import missing_capability
from ascert.conformance.judging.judge import compare
from ascert.conformance.results import Scope
from ascert.conformance.suite import plan_run, probe_cases
from ascert.devices.simple import Simple
from ascert.fuzz.aims import aims
from ascert.fuzz.generate import numbered_program
from ascert.fuzz.strategies import capabilities_for
from ascert.model import ModelDevice
from ascert.model.prediction import predictions, requirements_of
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, FOUR_BIT_DTYPES
from ascert.spec.loader import load_spec
from ascert.spec.paths import CORE_PATHS, INBOUND, OUTBOUND
from ascert.spec.protocol import Reply, full_hello

pytestmark = pytest.mark.unmeasured

SPEC = load_spec()
NOVEMBER = SPEC.editions["2026-11"].readings
THIRD_EDITION = """
format: 1
editions:
  - id: 2027-06
    en: Made up
    zh: 虚构
    readings:
      open.loop2-size: 24-bits
      open.pad-count: to-65535
      open.gm-stride: 42-bits
      open.ub-gap: short
rules:
  - id: open.loop2-size
    readings:
      24-bits:
        en: a
        zh: b
        says: c
        limits: [{rule: loop.size.range, params: [loop2Size], range: "[0, 2^24)"}]
  - id: open.gm-stride
    kind: open
    en: a
    zh: b
    source: {page: SetLoopModePara, grade: doc}
    readings:
      40-bits: {en: a, zh: b, says: c}
      42-bits: {en: a, zh: b, says: c, limits: [{rule: loop.gm-stride.range, range: "[0, 2^42)"}]}
  - id: open.ub-gap
    kind: open
    en: a
    zh: b
    source: {page: DataCopyPad, grade: doc}
    readings:
      long: {en: a, zh: b, says: c}
      short: {en: a, zh: b, says: c, limits: [{rule: pad.ub-gap.range, range: "[0, 32767]"}]}
"""


@cache
def plan(tier="standard", **scope):
    return plan_run(SPEC, Scope(tier=tier, **scope), "ascend950")


def fails(case, device, readings, spec=SPEC):
    replies = msgspec.convert(device(msgspec.to_builtins(case.steps)), list[Reply])
    taken = {point: (reading,) for point, reading in readings.items()}
    return compare(predictions(case.steps, spec, taken), replies)[1] is not None


def is_caught(point, reading, device, tier="standard"):
    """Whether a case fails the device even if its probe showed this reading."""
    rule, planned = SPEC.points[point].about, plan(tier)
    cases = [c for c in planned.cases if point in planned.needs(c).points or c.rule == rule]
    return any(fails(case, device, {point: reading}) for case in cases if not case.is_probe)


def changed(readings, change):
    """`simple`, with each step changed before it sees it."""
    return lambda steps: Simple(readings).run([step | change(step) for step in steps])


def has(**fields):
    return lambda steps: any(fields.items() <= step.items() for step in steps)


def pads(**fields):
    return has(op="DataCopyPad", **fields)


PARTS = {
    ("open.loop2-size", "22-bits"): [
        has(type=INBOUND),
        has(type=OUTBOUND),
        has(loop2Size=2**21 + 1),
        has(loop2Size=2**22 - 1),
    ],
    ("open.l1-path", "accepted"): [
        has(op="ResetLoopModePara", type=2),
        has(op="SetLoopModePara", type=2),
    ],
    ("open.pad-count", "to-65535"): [
        *[pads(type=path, mode=mode) for path in CORE_PATHS for mode in ("Normal", "Compact")],
        *[pads(dtype=dtype) for dtype in SPEC.dtypes("DataCopyPad")],
        pads(blockCount=4097),
        pads(blockCount=65535),
        has(op="SetLoopModePara"),
    ],
    ("open.pad-8-bit-floats", "copied"): [
        *[pads(type=path, mode=mode) for path in CORE_PATHS for mode in ("Normal", "Compact")],
        *[pads(dtype=dtype) for dtype in CORE_DTYPES[-4:]],
        pads(leftPadding=1),
        has(op="SetLoopModePara"),
    ],
    ("open.negative-gm-gap", "steps-back"): [
        pads(mode="Normal"),
        pads(mode="Compact"),
        pads(dtype="double"),
        pads(blockLen=40, dstStride=-40),
        has(op="SetLoopModePara"),
    ],
    ("open.loop-padding", "refused"): [
        pads(leftPadding=0),
        pads(rightPadding=0),
        pads(isPad=False),
        pads(dtype="float"),
        has(loop1Size=1),
        has(loop2Size=1),
    ],
    ("open.mul-overflow", "never"): [
        has(dtype=dtype) for dtype in ("int16_t", "uint16_t", "int32_t", "uint32_t", "half")
    ],
    ("open.atomic-subnormals", "flushed"): [
        *[has(dtype=dtype) for dtype in ("float", "half", "bfloat16_t")],
        *[has(startBit=9, value=operation) for operation in range(3)],
        *[has(**{"from": source}) for source in ("L0C", "L1")],
        has(op="DataCopy"),
        has(op="SetLoopModePara"),
    ],
    ("open.hifloat8-saturation", "infinity"): [
        *[has(srcType=t, roundMode=m) for t in ("float", "half") for m in ("ROUND", "HYBRID")],
        has(startBit=60, value=0),
    ],
    ("open.hybrid-top", "nearest"): [
        has(srcType="float"),
        has(srcType="half"),
        has(startBit=60, value=0),
    ],
    ("open.atomic-from-l1", "ignored"): [has(dtype=dtype) for dtype in SPEC.dtypes("SetAtomicAdd")],
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("point", "reading", "excepted"), [(*key, part) for key in PARTS for part in PARTS[key]]
)
def test_a_reading_with_an_exception_fails(point, reading, excepted):
    def device(steps):
        return Simple({} if excepted(steps) else {point: reading}).run(steps)

    assert is_caught(point, reading, device)


@pytest.mark.mostly_slow
@pytest.mark.parametrize(("point", "reading"), PARTS)
def test_the_whole_reading_is_not_caught(point, reading):
    assert not is_caught(point, reading, Simple({point: reading}).run)


def lowered(op, field, values, to, **fields):
    def change(step):
        if step["op"] == op and step[field] in values and fields.items() <= step.items():
            return {field: to(step[field])}
        return {}

    return change


def on_third_path(**fields):
    return lambda step: fields if (step["op"], step.get("type")) == ("SetLoopModePara", 2) else {}


@pytest.mark.parametrize(
    ("point", "change"),
    [
        ("open.loop2-size", lowered("SetLoopModePara", "loop2Size", [2**22], lambda n: n - 1)),
        ("open.loop2-size", lowered("SetLoopModePara", "loop1Size", [2**21], lambda n: n - 1)),
        ("open.pad-count", lowered("DataCopy", "blockCount", [4096], lambda n: n - 1)),
        *[
            ("open.pad-count", lowered("DataCopyPad", "blockCount", range(2**16), cut, type=path))
            for cut in (lambda n: n % 2**12, lambda n: n % 2**15, lambda n: min(n, 4095))
            for path in CORE_PATHS
        ],
        ("open.l1-path", lowered("SetLoopModePara", "type", [3], lambda _: 2)),
        ("open.l1-path", lowered("ResetLoopModePara", "type", [3], lambda _: 2)),
        *[
            ("open.l1-path", lowered(op, "type", [2], lambda _, path=path: path))
            for op in ("SetLoopModePara", "ResetLoopModePara")
            for path in CORE_PATHS
        ],
        *[
            ("open.l1-path", on_third_path(**{field: 0}))
            for field in st.SetLoopModePara.__struct_fields__[1:]
        ],
    ],
)
def test_a_flawed_wider_limit_fails_the_standard_tier(point, change):
    device = changed({point: NOVEMBER[point]}, change)
    assert is_caught(point, NOVEMBER[point], device)


@pytest.mark.slow
@pytest.mark.parametrize("path", CORE_PATHS)
def test_keeping_21_bits_of_a_wide_size_fails_the_full_tier(path):
    cut = lowered("SetLoopModePara", "loop2Size", range(2**22), lambda n: n % 2**21, type=path)
    assert is_caught("open.loop2-size", "22-bits", changed(NOVEMBER, cut), "full")


@pytest.mark.slow
@pytest.mark.parametrize("style", [Simple, StopsAtError, Aborts])
def test_a_november_device_passes_unless_the_original_is_required(style):
    assert certify(style(NOVEMBER), profile="loop").verdict == "conformant"
    assert certify(style(NOVEMBER), tier="smoke", edition="original").verdict == "nonconformant"


def test_each_probe_shows_its_reading_whatever_the_other_points_are():
    for probe in probe_cases(SPEC, "ascend950"):
        for reading in SPEC.points[probe.rule].readings:
            for run in predictions(probe.steps, SPEC, {probe.rule: (reading,)}):
                replies = ModelDevice(None, run.trace.consulted).run(probe.steps)
                fitting, _ = compare(
                    predictions(probe.steps, SPEC, {}), msgspec.convert(replies, list[Reply])
                )
                assert {each.trace.consulted[probe.rule] for each in fitting} == {reading}


@pytest.mark.slow
def test_the_functional_level_holds_no_call_that_a_reading_refuses():
    for case in plan(level="functional").cases:
        for run in predictions(case.steps, SPEC, {"open.second-set": ("replaces",)}, dry=True):
            assert not any(outcome.violations for outcome in run.outcomes), case.id


@pytest.mark.parametrize(
    "flaw",
    [
        lambda step: {"paddingValue": 0} if step.get("isPad") else {},
        lambda step: {"paddingValue": 0} if step["op"] == "SetPadValue" else {},
    ],
)
def test_a_wrong_fill_under_loop_mode_is_caught_without_side_padding(flaw):
    cases = plan(profile="silicon", only=("loop/out-to-ub",)).cases
    taken = {"open.pad-value-or-first": "pad-value"}
    assert any(fails(case, changed({}, flaw), taken) for case in cases)


@pytest.mark.slow
def test_the_widest_gap_is_tested_but_never_on_silicon():
    def widest(cases, blocks):
        copies = [s for c in cases for s in c.steps if isinstance(s, st.DataCopyPad)]
        return max(s.blockLen + s.srcStride for s in copies if s.blockCount >= blocks)

    assert widest(plan(level="functional").cases, 1) > 2**40
    assert widest(plan(level="functional").cases, 2) == 2**40 - 1
    assert widest(plan(profile="silicon").cases, 0) < 2**40


@pytest.mark.slow
def test_no_case_needs_bool_and_it_is_sent_only_to_a_device_that_names_it():
    hello = full_hello("")
    assert not any(missing_capability(case.steps, hello) for case in plan("full").cases)
    load = [st.DataCopyPad(INBOUND, "bool", 0, 0, 1, 32)]
    assert missing_capability(load, hello) == ("dtypes", "bool")
    assert missing_capability(load, msgspec.structs.replace(hello, dtypes=["bool"])) is None
    assert (
        certify(Declaring(dtypes=[*CORE_DTYPES, *FOUR_BIT_DTYPES]), tier="smoke").verdict
        == "conformant"
    )


@pytest.mark.slow
def test_planning_runs_the_model_few_times_for_a_case():
    cases = build_cases(SPEC, "standard", "ascend950")
    runs = [sum(1 for _ in predictions(case.steps, SPEC, {}, dry=True)) for case in cases]
    assert max(runs) <= 16
    assert sum(runs) < 1.3 * len(cases)


@pytest.fixture
def third(tmp_path):
    (tmp_path / "2027-06.yaml").write_text(THIRD_EDITION, encoding="utf-8")
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize("edition", ["original", "2026-11", "2027-06"])
def test_a_further_edition_needs_only_data(third, edition):
    spec, device = load_spec(third), ModelDevice(third, edition=edition)
    report = certify(device, spec=spec, profile="loop")
    assert report.verdict == "conformant"
    shown = {result.point: result.readings for result in report.readings}
    taken = spec.editions[edition].readings
    for point in spec.editions["2027-06"].readings:
        assert shown[point] == [taken.get(point, next(iter(spec.points[point].readings)))]
    pinned = spec.required_readings("2027-06", {})
    verdict = certify(device, spec=spec, tier="smoke", readings=pinned).verdict
    assert (verdict == "conformant") == (edition == "2027-06")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("2^24)", "2^24]"), ("2^24)", "2^23)"), ("2^42)", "2^42]"), ("32767]", "32766]")],
)
def test_a_device_is_held_to_the_ends_of_a_further_editions_limits(
    third, tmp_path_factory, ours, theirs
):
    near_miss = tmp_path_factory.mktemp("device")
    (near_miss / "rules.yaml").write_text(THIRD_EDITION.replace(ours, theirs), encoding="utf-8")
    device = ModelDevice(near_miss, edition="2027-06")
    only = ["loop/*/limits", "copy/*/limits/normal/int8"]
    assert certify(device, spec=load_spec(third), only=only).verdict == "nonconformant"


@pytest.mark.slow
def test_the_fuzzer_keeps_within_the_suite_under_a_further_edition(third):
    spec = load_spec(third)
    menu, points = capabilities_for(None, spec), set()
    for number in range(len(aims(menu))):
        needs = requirements_of(predictions(numbered_program(menu, 5, number), spec, {}, dry=True))
        assert needs.outside is None, number
        points |= needs.points
    assert points >= spec.editions["2027-06"].readings.keys()


NUMERIC = {
    "open.mul-overflow": "never",
    "open.hifloat8-saturation": "infinity",
    "open.hybrid-top": "nearest",
}


@pytest.mark.parametrize("point", NUMERIC)
def test_the_arrays_of_a_sweep_follow_a_numeric_reading(point):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    floats = np.arange(0x46800000, 0x47800000, 37, dtype=np.uint32).view(np.float32)
    cast = {"op": "Cast", "dstType": "hifloat8_t", "satMode": "SAT"}
    steps = [
        cast | {"srcType": dtype, "roundMode": mode, "src": source}
        for dtype, source in (("half", halves[np.abs(halves) >= 1]), ("float", floats))
        for mode in ("ROUND", "HYBRID")
    ]
    for dtype, operand in (("half", halves[1:0x7C00]), ("int16_t", halves.view(np.int16))):
        steps.append({"op": "Mul", "dtype": dtype, "src0": operand, "src1": operand})
    readings, differs = {point: NUMERIC[point]}, False
    for step, bit_48 in itertools.product(steps, (0, 1)):
        setup = msgspec.to_builtins([st.SetCtrlSpr(48, 48, bit_48), st.SetCtrlSpr(53, 53, 1)])
        model, simple, default = (
            device.run_arrays([*setup, step]).tobytes()
            for device in (ModelDevice(None, readings), Simple(readings), Simple())
        )
        assert model == simple
        differs |= model != default
    assert differs
