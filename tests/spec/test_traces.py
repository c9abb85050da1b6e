"""Traces as simulators and people write them."""

import json

import msgspec
import pytest

from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.program import ProgramFile
from ascert.spec.traces import TraceReader

SET = {"op": "SetCtrlSpr", "startBit": 48, "endBit": 48, "value": 1}
COPY = {"op": "DataCopyPad", "type": "UB_TO_OUT", "dtype": "half", "dst": 0, "src": 0}
STEPS = [st.SetCtrlSpr(48, 48, 1), st.DataCopyPad("UB_TO_OUT", "half", 0, 0, blockLen=32)]
LINES = [json.dumps(SET), json.dumps(COPY | {"blockLen": 32})]


@pytest.fixture
def read(tmp_path):
    """Gives each line's number and item, and the remarks."""

    def invoke(*lines, end="\n", encoding="utf-8", last=None):
        text = end.join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        path = tmp_path / "t.jsonl"
        path.write_bytes((text + (end if last is None else last)).encode(encoding))
        reader = TraceReader(path)
        return list(reader), " ".join(remark.in_("en") for remark in reader.remarks)

    return invoke


def test_steps_keep_their_line_numbers_among_other_lines(read):
    others = [
        "",
        "sim v1 {build 7}",
        "{'level': 'info'}",
        {"level": "info", "msg": "booted"},
        "[1, 2]",
    ]
    assert read(*others, LINES[0], "# note", f"  {LINES[1]},") == (
        [(6, STEPS[0]), (8, STEPS[1])],
        "",
    )


def test_a_protocol_log_gives_its_requests_alone(read):
    run = {"msg": "run", "id": "a", "steps": [SET], "ts": 5}
    found, remarks = read(
        {"msg": "hello", "protocol": 1},
        {"msg": "hello", "protocol": 1, "ops": ["SetCtrlSpr"]},
        run,
        {"msg": "result", "id": "a", "steps": [{}]},
        {"msg": "sweep", "id": "s", "steps": [SET], "first": 0, "count": 1},
        f"12:00:01 {{core0}} > {json.dumps(run)}",
        '12:00:02 < {"msg":"result","id":"a","steps":[{}]}',
        {"steps": [SET]},
    )
    assert (found, remarks) == ([(line, ProgramFile(STEPS[:1])) for line in (3, 6, 8)], "")


@pytest.mark.parametrize(
    ("encoding", "end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gb18030", "\n"), ("utf-8", "\r")],
)
def test_a_trace_reads_the_same_however_it_is_saved(read, encoding, end):
    # In GB18030 the second byte of 淺 is a backslash.
    first = json.dumps(SET | {"note": "淺"}, ensure_ascii=False)
    found, _ = read(first, "仿真器已启动", LINES[1], encoding=encoding, end=end, last="")
    assert found == [(1, STEPS[0]), (3, STEPS[1])]


def test_extra_fields_are_passed_over_and_named(read):
    extras = {"ts": 1.5, "time": 2, "cycle": 7, "core": 0, "pc": "0x10", "msg": "call", "id": 3}
    found, remarks = read(extras | SET, COPY | {"blockLen": 32} | extras)
    assert [item for _, item in found] == STEPS and "ts, time, cycle, core, pc" in remarks


@pytest.mark.parametrize(
    "slip", ["blocklen", "block_len", "blockLength", "blokLen", "len", "srcGap", "mdoe", "count"]
)
@pytest.mark.parametrize("in_run", [False, True])
def test_a_misspelt_field_does_not_take_its_default(read, slip, in_run):
    step = COPY | {"ts": 1, slip: 32}
    with pytest.raises(UserError, match=rf"t.jsonl:2.*`{slip}` is unknown"):
        read(SET, {"msg": "run", "steps": [step]} if in_run else step)


def test_a_name_is_no_slip_if_no_field_is_missing(read):
    whole = msgspec.to_builtins(st.DataCopy("UB_TO_OUT", "half", 0, 0, 1, 1))
    assert len(read(whole | {"blockIdx": 3})[0]) == 1


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('{"op": "InitSocState"', "line 2, column 23"),
        ("{'op': 'InitSocState'}", "line 2, column 2"),
        ("{op: InitSocState}", "line 2, column 2"),
        ('{"op": "InitSocState"}{"op": "InitSocState"}', "line 2, column 23"),
        ('{"op": "InitSoc"}', ":2: `InitSoc` is unknown"),
        ('{"Op": "InitSocState"}', ":2: `Op` is unknown"),
        ('{"op": "InitSocState", "op": "read"}', ":2: the key `op` is given twice"),
        ('{"op": "GetCtrlSpr", "startBit": 6}', ":2: `endBit` is missing"),
        ('{"op": ["read"]}', ":2: "),
        ('{"msg": "rnu", "steps": [{"op": "InitSocState"}]}', ":2: msg: `rnu` is unknown"),
        ('{"msg": "run", "id": "a"}', ":2 has no list named `steps`"),
        ('{"a": ' + "[" * 100_000, ":2 is nested deeper"),
        ('{"a": ' + "1" * 5000 + "}", ":2 holds a malformed"),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_names_its_line(read, line, said):
    with pytest.raises(UserError, match=said):
        read(SET, line, SET)


def test_what_may_have_been_a_step_is_pointed_out(read):
    found, remarks = read(SET, f"executing {LINES[0]}", LINES[1][:30], last="")
    assert found == [(1, STEPS[0])]
    assert "line 2 has text before its step" in remarks and "line 3, the last, is cut" in remarks
