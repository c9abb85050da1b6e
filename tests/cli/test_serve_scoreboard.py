"""The scoreboard's messages, over the real command's stdio."""

import json
import subprocess

import jsonschema
import pytest
from toolchains import ASCERT


def get(start, end=None):
    return {"op": "GetCtrlSpr", "startBit": start, "endBit": end or start}


def step(step):
    return {"msg": "step", "step": step}


def check(step, **reply):
    return {"msg": "check", "step": step, "reply": reply}


def serve(requests, *options, code=0):
    lines = [each if isinstance(each, str) else json.dumps(each) for each in requests]
    command = [*ASCERT, "serve", *options]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, encoding="utf-8")
    assert done.returncode == code, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.slow
def test_a_session_has_the_schemas_form_and_the_scoreboards_answers(cli):
    schema = json.loads(cli("spec", "export", "--format", "protocol-schema")[1])
    copy = {"op": "DataCopy", "type": "OUT_TO_UB", "dtype": "half", "dst": 32, "src": 1 << 40}
    requests = [
        step({"op": "write", "mem": "UB", "addr": 1, "data": "aa"}),
        step({"op": "read", "mem": "UB", "addr": 0, "size": 2}),
        check(copy | {"blockLen": 1}),
        step(get(7, 6)),
        step({"op": "SetCtrlSpr", "startBit": 60, "endBit": 60, "value": 0}),
        {"msg": "run", "id": "a", "steps": [get(60)]},
        check(get(60), value=1),
        {"msg": "power-on"},
        step(get(59, 61)),
        step({"op": "read", "mem": "UB", "addr": 250 << 10, "size": 1}),
    ]
    answers = serve(requests, "--lang", "zh")
    for message in requests + answers:
        jsonschema.validate(message, schema)
    _, read, copied, refused, _, run, failed, powered_on, register, unjudged = answers
    assert (read["reply"]["data"][2:], read["known"]) == ("aa", "00ff")
    assert (copied["msg"], copied["transfers"]) == ("passed", [[1 << 40, 32, 32]])
    assert [each["rule"] for each in refused["violations"]] == ["ctrl.get"]
    assert run["steps"] == [{"value": 1}]  # a program has a machine of its own
    assert (failed["msg"], failed["index"], failed["failure"]["step"]) == ("failed", 5, 5)
    assert "CTRL 的读回值不正确" in failed["text"]
    assert "CTRL[60]" in powered_on["warnings"][0]
    assert (register["reply"]["value"], register["valueMask"] & 7) == (2, 0b011)
    assert (unjudged["msg"], unjudged["problem"]["key"]) == ("unjudged", "model.past-usable-ub")


MALFORMED = [
    {"msg": "step"},
    {"msg": "check", "step": get(60)},
    {"msg": "check", "step": get(60), "reply": None},
    step([]),
    step({"op": ["Cast"]}),
    step(get(1 << 70)),
    step({"op": "write", "mem": "GM", "addr": 0, "data": "f"}),
    step({"op": "fill", "mem": "GM", "addr": 0, "size": 1 << 60, "byte": 0}),
    check(get(60), value="1"),
    check({"op": "read", "mem": "UB", "addr": 250 << 10, "size": 1}, data="00"),
]
NO_REQUESTS = ['{"msg":"step","step":{', "[]", {"msg": "stpe"}, {"msg": []}, {"msg": "run"}]


@pytest.mark.parametrize(("requests", "code"), [(MALFORMED, 0), (NO_REQUESTS, 2)])
def test_what_cannot_be_judged_is_said_to_be_and_the_server_goes_on(requests, code):
    *answers, last = serve([*requests, check(get(60), value=1)], code=code)
    assert [(each["msg"], bool(each["text"])) for each in answers] == [("unjudged", True)] * len(
        requests
    )
    assert last["msg"] == "passed"


def test_the_options_settle_readings():
    [answer] = serve([check(get(48), value=0)], "--reading", "open.power-on-48=one")
    assert answer["msg"] == "failed"
