"""The fuzzer under a `range` or `multiple` rule that a user adds, on any op."""

import json

import msgspec
import pytest
from fake_devices import Declaring
from fuzzing import search
from hypothesis import given, settings
from hypothesis import strategies as hs

from ascert.conformance.verdicts.record import conclude
from ascert.devices.simple import Simple
from ascert.fuzz import invalid_calls, valid_calls
from ascert.fuzz.generate import numbered_program
from ascert.fuzz.strategies import capabilities_for
from ascert.model import ModelDevice
from ascert.spec import steps as st
from ascert.spec.loader import load_spec
from ascert.spec.program import parse_steps

pytestmark = pytest.mark.unmeasured

# Each with the same limit in Python, so that the model is not the only judge.
LIMITS = [
    ("SetCtrlSpr", "value", "[0, 3]", range(4)),
    ("SetCtrlSpr", "startBit", "[0, 59]", range(60)),
    ("GetCtrlSpr", "endBit", "[0, 60]", range(61)),
    ("ResetCtrlSpr", "startBit", 2, range(-128, 128, 2)),
    ("SetPadValue", "paddingValue", "[0, 100]", range(101)),
    ("SetPadValue", "paddingValue", 2, range(0, 2**64, 2)),
    ("SetPadValue", "paddingValue", "[300, 400]", range(300, 401)),
    ("GetCtrlSpr", "endBit", 2, range(-128, 128, 2)),
    ("Mmad", "k", 16, range(0, 2**16, 16)),
    ("Mmad", "m", "[2, 300]", range(2, 301)),
    ("CopyOut", "dst", 128, range(0, 2**64, 128)),
    ("DataCopyPad", "blockLen", "[0, 64]", range(65)),
    ("DataCopy", "blockCount", 2, range(0, 2**16, 2)),
    ("SetLoopModePara", "loop1Size", "[1, 100]", range(1, 101)),
]
LIMITS += [
    (op.name, name, "[0, 1000]", range(1001))
    for op in st.ops_in("elementwise")
    for name in st.numeric_fields(op.name)
]


@pytest.fixture(scope="module", params=LIMITS, ids=lambda limit: f"{limit[0]}.{limit[1]}")
def added(request, tmp_path_factory):
    """The folder, its rules, the op, and a test of whether a call breaks the added rule."""
    op, param, limit, allowed = request.param
    rule = {"id": "mine", "calls": [op], "params": [param], "en": "Mine.", "zh": "自定义。"}
    rule["source"] = {"page": op, "grade": "doc"}
    if isinstance(limit, str):
        rule |= {"kind": "range", "range": limit}
    else:
        rule |= {"kind": "multiple", "multiple_of": limit}
    folder = tmp_path_factory.mktemp("rules")
    (folder / "mine.json").write_text(json.dumps({"format": 1, "rules": [rule]}))
    return folder, load_spec(folder), op, lambda c: c["op"] == op and c[param] not in allowed


@pytest.mark.mostly_slow
@settings(max_examples=25)
@given(data=hs.data())
def test_the_strategies_give_calls_on_each_side_of_it(added, data):
    _, spec, op, breaks = added
    valid = data.draw(valid_calls(op, spec=spec))
    assert not breaks(valid)
    assert 0 not in [valid.get(size) for size in "mnk"]
    call = data.draw(invalid_calls("mine", spec=spec))
    assert breaks(call)
    assert "error" not in Simple().run([call])[0]  # so it breaks no bundled rule


@pytest.mark.slow
def test_programs_for_a_device_without_checks_keep_to_it(added):
    _, spec, op, breaks = added
    caps = capabilities_for(Declaring(checks=False).hello(), spec)
    steps = [step for number in range(300) for step in numbered_program(caps, 1, number)]
    assert parse_steps(steps) == steps
    calls = [msgspec.to_builtins(step) for step in steps if st.op_name(step) == op]
    assert calls
    assert not any(map(breaks, calls))


@pytest.mark.slow
def test_the_model_passes_and_simple_is_found_out(added):
    folder, spec, _, _ = added
    journal = search(ModelDevice(folder), 200, hypothesis_examples=30, spec=spec)
    assert conclude(journal).report.verdict == "conformant"
    report = conclude(search(Simple(), 1500, spec=spec, fail_fast=True)).report
    assert (report.verdict, [cause.rule for cause in report.causes]) == ("nonconformant", ["mine"])
