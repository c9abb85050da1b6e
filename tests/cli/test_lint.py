"""`ascert lint`, and the warnings that it shares with `run`."""

import json
import re
from pathlib import Path

import msgspec
import pytest

from ascert import model
from ascert.conformance.cases import build_cases
from ascert.model.lint import Linter
from ascert.spec.language import Note
from ascert.spec.loader import load_spec
from ascert.spec.traces import Traced

LOOP = {"op": "SetLoopModePara", "type": "UB_TO_OUT", "loop1Size": 2, "loop2Size": 1}
LOOP |= {"loop1SrcStride": 64, "loop1DstStride": 64}
RESET = {"op": "ResetLoopModePara", "type": "UB_TO_OUT"}
STORE = {"op": "DataCopyPad", "type": "UB_TO_OUT", "dtype": "half", "dst": 0, "src": 0}
STORE |= {"blockLen": 32}


def ctrl(low, value, high=None):
    return {"op": "SetCtrlSpr", "startBit": low, "endBit": high or low, "value": value}


def cast(sat_mode, to="half"):
    step = {"op": "Cast", "srcType": "float", "dstType": to, "roundMode": "RINT"}
    return step | {"satMode": sat_mode, "src": "0000803f"}


def log(*lines):
    text = "".join((x if isinstance(x, str) else json.dumps(x)) + "\n" for x in lines)
    Path("t.jsonl").write_text(text, encoding="utf-8")
    return "t.jsonl"


def findings(cli, *lines, options=()):
    code, text = cli("lint", log(*lines), "--json", *options)
    return code, [json.loads(line) for line in text.splitlines() if line.startswith("{")]


@pytest.mark.parametrize(
    ("steps", "warnings"),
    [
        ([LOOP, STORE, RESET, cast("SAT"), ctrl(48, 1), cast("NO_SAT"), ctrl(48, 0)], []),
        ([ctrl(60, 0), cast("NO_SAT"), cast("SAT"), ctrl(60, 1)], []),
        *[([ctrl(bit, 1)], ["field-left-changed"]) for bit in (45, 48, 50, 53, 59)],
        ([ctrl(60, 0)], ["field-left-changed"]),
        ([ctrl(9, 1, 10)], ["field-left-changed"]),
        ([ctrl(6, 1, 8)], ["atomics-left-on"]),
        ([ctrl(48, 1), {"op": "InitSocState"}], ["field-left-changed"]),
        ([ctrl(53, 1), {"op": "InitSocState"}], []),
        ([LOOP], ["loop-left-on"]),
        ([ctrl(48, 0), cast("NO_SAT")], ["sat-mode-saturates"]),
        ([ctrl(48, 1), cast("SAT"), ctrl(48, 0)], ["sat-mode-overflows"]),
        ([cast("NO_SAT", "int16_t")], ["sat-mode-saturates"]),
        ([ctrl(59, 1), cast("SAT", "int16_t"), ctrl(59, 0)], ["sat-mode-overflows"]),
        ([LOOP, LOOP, RESET], ["set-twice", "open-call"]),
        ([LOOP, RESET, LOOP, RESET], []),
        ([LOOP | {"loop1DstStride": 0}, STORE, RESET], ["overlap"]),
        ([LOOP, STORE | {"dst": 36}, RESET], ["open-refusal"]),
        ([LOOP, STORE | {"dst": 36, "blockLen": 3}, RESET], []),
    ],
)
def test_lint_and_run_give_the_same_warnings(cli, steps, warnings):
    wanted = [f"model.{name}" for name in warnings]
    assert [x["warning"] for x in findings(cli, *steps)[1] if "warning" in x] == wanted
    assert [warning.key for warning in model.run(steps).warnings] == wanted


def test_a_broken_rule_has_its_line_among_timestamps_and_log_text(cli):
    lines = ["booting", {"ts": "12:00:01", **LOOP}, "", {"pc": {"a": 1}, **STORE, "src": 8}, RESET]
    code, found = findings(cli, *lines)
    assert (code, {(x["line"], x["step"], x["params"][0]) for x in found}) == (1, {(4, 1, "src")})
    assert "t.jsonl:4: refused (alignment)" in cli("lint", "t.jsonl")[1]
    chinese = cli("lint", "t.jsonl", "--lang", "zh")[1]
    assert "t.jsonl:4: 被拒绝" in chinese and not re.search(r"[a-z]+ [a-z]+ [a-z]+", chinese)


def test_a_required_reading_settles_the_point(cli):
    steps = [LOOP, STORE | {"dst": 36}, RESET]
    assert findings(cli, *steps, options=("--reading", "gm-start=copied")) == (0, [])


def test_each_run_message_starts_from_power_on(cli):
    run = {"msg": "run", "id": "a", "steps": [LOOP]}
    found = findings(cli, run, run)[1]
    assert [(x["line"], x["warning"]) for x in found] == [(n, "model.loop-left-on") for n in (1, 2)]


def test_operands_may_be_left_out_and_a_huge_copy_is_still_checked(cli):
    add = {"op": "Add", "dtype": "half"}
    huge = LOOP | {"loop1Size": 2**20, "loop2Size": 2**20, "loop1SrcStride": 0}
    code, text = cli("lint", log(add, huge, STORE, RESET))
    assert code == 0 and "too large" in text and "open.power-on-48" in text


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["only text"], "holds no call"),
        ([LOOP, '{"op": "InitSocState",, }', RESET], "line 2"),
        (['{"op":"GetCtrlSpr","startBit":1,"startBit":2,"endBit":2}'], "startBit"),
        ([{**RESET, "op": "ResetLoopMode"}], "ResetLoopModePara"),
        ([{"op": "SetLoopModePara", "type": "UB_TO_OUT", "loop1size": 2}], "loop1Size"),
    ],
)
def test_a_log_that_cannot_be_read_is_no_pass(cli, lines, words):
    code, text = cli("lint", log(*lines))
    assert code == 2 and words in text


@pytest.mark.slow
def test_lint_agrees_with_a_run_that_moves_data():
    spec, about_refusals = load_spec(), ("model.open-call", "model.open-refusal")
    for case in build_cases(spec, "standard", "ascend950", ("loop", "copy", "ctrl")):
        if case.tier == "smoke" and len(msgspec.json.encode(case)) < 3000:
            run = model.run(case.steps, spec=spec)
            found = list(Linter(spec, {}, "ascend950").remarks(Traced(1, s) for s in case.steps))
            broken = [x.about._replace(step=x.step) for x in found if not isinstance(x.about, Note)]
            assert broken == run.violations, case.id
            named = [x.about for x in found if getattr(x.about, "key", "") in about_refusals]
            assert all(warning in run.warnings for warning in named[:1]), case.id


def test_run_names_the_readings_behind_a_result_and_numbers_its_violations(cli):
    steps = [{"op": "GetCtrlSpr", "startBit": 48, "endBit": 48}, ctrl(49, 1)]
    Path("p.json").write_text(json.dumps(steps))
    found = json.loads(cli("run", "p.json", "--json")[1])
    assert [(each["step"], each["rule"]) for each in found["violations"]] == [(1, "ctrl.bits")]
    assert "open.power-on-48=zero. Other readings give another: one" in found["warnings"][0]
    assert not model.run(steps, {"open.power-on-48": "zero"}).warnings


@pytest.mark.parametrize(
    ("step", "suggestion"),
    [
        (STORE | {"srcGap": 1}, ["srcStride"]),
        (STORE | {"srcGap": 1, "srcStride": 1}, []),
        (STORE | {"blockCont": 1}, ["blockCount"]),
    ],
)
def test_a_field_that_the_step_has_is_never_suggested(cli, step, suggestion):
    code, text = cli("lint", log(step), "--lang", "en")
    assert code == 2 and "is unknown" in text
    assert re.findall(r"Did you mean `(\w+)`", text) == suggestion
