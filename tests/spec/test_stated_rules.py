"""A rule that a user states is enforced through every command, or refused when it loads."""

import json
from pathlib import Path

import numpy as np
import pytest

from ascert.conformance import certify
from ascert.conformance.cases import build_cases
from ascert.devices.simple import Simple
from ascert.model import ModelDevice, run
from ascert.spec import steps as st
from ascert.spec.fields import CAST_SATURATION, FLOAT_SATURATION, INTEGER_SATURATION, NAN_SATURATION
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.paths import INBOUND, OUTBOUND
from ascert.spec.protocol import MAIN_PRODUCT

pytestmark = pytest.mark.unmeasured


def amend(folder, rule):
    (folder / "chip.json").write_text(json.dumps({"format": 1, "rules": [rule]}))
    return load_spec(folder)


def limit(call, params, **fields):
    kind = "multiple" if "multiple_of" in fields else "range"
    words = {"en": "A limit.", "zh": "一项约束。", "source": {"page": "chip", "grade": "doc"}}
    return {"id": "chip.limit", "kind": kind, "calls": [call], "params": params, **words, **fields}


LIMITS = [
    limit("SetCtrlSpr", ["value"], range="[0, 1]"),
    limit("SetCtrlSpr", ["value"], multiple_of=2),
    limit("GetCtrlSpr", ["endBit"], range="[0, 47]"),
    limit("ResetCtrlSpr", ["startBit"], range="[9, 63]"),
    limit("SetPadValue", ["paddingValue"], range="[0, 100]", dtypes=["half"]),
    limit("Mmad", ["m", "n", "k"], multiple_of=16),
    limit("Mmad", ["k"], range="[1, 4095]"),
    limit("CopyOut", ["dst"], range="[0, 10000]"),
    limit("CopyOut", ["dst"], multiple_of=512),
    limit("DataCopy", {OUTBOUND: ["srcGap"]}, range="[0, 100]"),
    limit("DataCopyPad", ["leftPadding"], range="[1, 4]"),
    limit("SetLoopModePara", ["loop2Size"], multiple_of=2),
    *(
        limit(op.name, ["scalar"], range="[0, 1000]")
        for op in st.ops_in("elementwise")
        if "scalar" in op.operands
    ),
]


@pytest.mark.slow
@pytest.mark.measured
@pytest.mark.short_smoke
@pytest.mark.parametrize("rule", LIMITS, ids=lambda rule: rule["calls"][0])
def test_the_smoke_tier_holds_a_device_to_a_new_limit(tmp_path, rule):
    spec = amend(tmp_path, rule)
    assert certify(ModelDevice(tmp_path), spec=spec, tier="smoke").verdict == "conformant"
    report = certify(Simple(), spec=spec, tier="smoke")
    assert [cause.rule for cause in report.causes] == ["chip.limit"]
    stated = {case.status for case in report.cases if "/stated/" in case.id}
    assert stated == {"pass", "fail"}
    assert all(case.status != "not-run" for case in report.cases)


@pytest.mark.slow
@pytest.mark.parametrize("rule", LIMITS[:2], ids=["range", "multiple"])
def test_cases_and_probes_that_rely_on_a_refused_call_accuse_nobody(tmp_path, rule):
    spec = amend(tmp_path, rule)
    device = ModelDevice(tmp_path)
    assert certify(device, spec=spec, only=["atomic", "cast/float-to-half"]).verdict == "conformant"


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("rule", "wanted"),
    [
        (limit("Mmad", ["k"], range="[2, 100]"), {"below": 1, "min": 2, "max": 100, "above": 101}),
        (limit("Mmad", ["m"], range="[1, 65535]"), {"below": 0, "min": 1, "max": 65535}),
        (limit("CopyOut", ["dst"], range="[0, 1000]"), {"min": 0, "max": 992, "above": 1024}),
        (limit("SetCtrlSpr", ["endBit"], range="[-128, 52]"), {"min": 8, "max": 50, "above": 53}),
    ],
)
def test_boundary_cases_are_the_nearest_calls_that_break_nothing_else(tmp_path, rule, wanted):
    cases = build_cases(amend(tmp_path, rule), "smoke", MAIN_PRODUCT)
    stated = {c.id.rpartition("/")[2]: c.steps[0] for c in cases if "/stated/" in c.id}
    assert {label: getattr(call, rule["params"][0]) for label, call in stated.items()} == wanted


def test_a_refused_call_changes_nothing_and_a_missing_field_is_not_checked(tmp_path):
    spec = amend(tmp_path, LIMITS[0])
    refused, read = run([st.SetCtrlSpr(6, 8, 2), st.GetCtrlSpr(6, 8)], spec=spec).replies
    assert (refused["error"]["param"], read) == ("value", {"value": 0})
    spec = amend(tmp_path, limit("DataCopyPad", ["leftPadding"], range="[1, 4]"))
    copies = [st.DataCopyPad(path, "half", 0, 0, 1, 32) for path in (INBOUND, OUTBOUND)]
    assert [bool(each.violations) for each in run(copies, spec=spec).outcomes] == [True, False]


@pytest.mark.slow
def test_fuzz_run_and_replay_follow_a_new_limit(cli):
    Path("chip").mkdir()
    amend(Path("chip"), limit("Mmad", ["m"], range="[1, 2]"))
    fuzz = ("fuzz", "--spec", "chip", "--seed", 1, "--programs", 400)
    assert cli(*fuzz, "--target", "model", "--out", "model")[0] == 0
    assert cli(*fuzz, "--out", "simple")[0] == 1
    failure = next(Path("simple/failures").glob("*.json"))
    assert cli("replay", failure, "--spec", "chip")[0] == 1
    assert cli("replay", failure, "--spec", "chip", "--target", "model")[0] == 0
    assert "chip.limit" in cli("run", failure, "--spec", "chip")[1]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (limit("fill", ["size"], range="[0, 9]"), "step of the test harness"),
        (limit("SetLoopModePara", ["type"], range="[0, 9]"), "`type` is not a number"),
        (limit("CopyOut", ["data"], multiple_of=2), "`data` is not a number"),
        (limit("DataCopyPad", {OUTBOUND: ["leftPadding"]}, range="[0, 9]"), "UB_TO_OUT takes"),
        (limit("DataCopyPad", ["srcStride"], range="[-isPad, 9]"), "`isPad` is unknown"),
        (limit("CopyOut", ["dst"], range="[-data, 9]"), "`data` is unknown"),
        (limit("Mmad", {INBOUND: ["m"]}, range="[0, 9]"), "Mmad has no path"),
        (limit("Mmad", ["m"], range="[0, 9]", in_bytes=True), "`in_bytes` needs an element type"),
        (limit("Mmad", ["m"], range="[0, 9]", dtypes=["half"]), "`dtypes` needs an element type"),
        (limit("GetCtrlSpr", ["endBit"], multiple_of="element"), "needs an element type"),
        (limit("SetPadValue", ["paddingValue"], range="[0, 9]", in_bytes=True), "counts elements"),
        ({"id": FLOAT_SATURATION, "depends_on": None}, "`depends_on` cannot be amended"),
        ({"id": FLOAT_SATURATION, "dtypes": ["half", "float"]}, "cannot apply this rule to float"),
        ({"id": "arith.add-types", "dtypes": ["double"]}, "cannot apply this rule to double"),
        ({"id": "arith.float", "calls": ["Add"]}, "`calls` cannot be amended"),
    ],
)
def test_what_cannot_be_enforced_is_refused(tmp_path, rule, cause):
    with pytest.raises(UserError, match=cause) as refused:
        amend(tmp_path, rule)
    assert rule["id"] in str(refused.value)


def cast(src, dst, data):
    return st.Cast(srcType=src, dstType=dst, roundMode="RINT", satMode="SAT", src=data)


HALF_ATOMIC = [
    st.Write("GM", 0, "ff7b"),
    st.Write("UB", 0, "ff7b"),
    st.SetAtomicAdd("half"),
    st.DataCopyPad(OUTBOUND, "half", 0, 0, 1, 2),
    st.Read("GM", 0, 2),
]


@pytest.mark.mostly_slow
@pytest.mark.short_smoke
@pytest.mark.parametrize(
    ("field", "kept", "program", "governed", "ignoring"),
    [
        (FLOAT_SATURATION, "bfloat16_t", [st.Add("half", "ff7b", "ff7b")], "ff7b", "007c"),
        (FLOAT_SATURATION, "bfloat16_t", HALF_ATOMIC, "ff7b", "007c"),
        (FLOAT_SATURATION, "bfloat16_t", [cast("float", "half", "0000807f")], "ff7b", "007c"),
        (
            NAN_SATURATION,
            "fp8_e5m2_t",
            [st.SetCtrlSpr(50, 50, 1), cast("float", "fp8_e4m3fn_t", "0000c07f")],
            "7f",
            "00",
        ),
        (
            INTEGER_SATURATION,
            "int16_t",
            [st.SetCtrlSpr(53, 53, 1), st.Add("int8_t", "7f", "01")],
            "7f",
            "80",
        ),
        (CAST_SATURATION, "int16_t", [cast("half", "int8_t", "0058")], "7f", "80"),
    ],
)
def test_a_type_that_a_field_does_not_list_ignores_it(
    tmp_path, field, kept, program, governed, ignoring
):
    spec = amend(tmp_path, {"id": field, "dtypes": [kept]})
    assert run(program).replies[-1] == {"data": governed}
    assert run(program, spec=spec).replies[-1] == {"data": ignoring}
    assert certify(ModelDevice(tmp_path), spec=spec, tier="smoke").verdict == "conformant"


@pytest.mark.parametrize(("mode", "wanted"), [(0, [1, -2]), (1, [2**63 - 1, 2**63 - 1])])
def test_arithmetic_on_an_added_64_bit_type_is_exact(tmp_path, mode, wanted):
    spec = amend(tmp_path, {"id": "arith.mul-types", "dtypes": ["int64_t"]})
    left, right = (np.int64([2**63 - 1, n]).tobytes().hex() for n in (2**63 - 1, 2))
    reply = run([st.SetCtrlSpr(53, 53, mode), st.Mul("int64_t", left, right)], spec=spec).replies[1]
    assert np.frombuffer(bytes.fromhex(reply["data"]), np.int64).tolist() == wanted
