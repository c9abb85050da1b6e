"""Every kind of text file that users bring, as their editors and shells save it."""

import codecs
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as hs

from ascert.conformance.offline.jsonl import load_hello
from ascert.conformance.verdicts.waivers import load_waivers
from ascert.devices.transport.recorded import RecordedLink
from ascert.spec.files import read_document, to_utf8
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.protocol import Skip
from ascert.spec.steps import OPS, wire_types

SAVED = {
    "utf-8": str.encode,
    "utf-8-bom": lambda text: text.encode("utf-8-sig"),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "gb18030": lambda text: text.encode("gb18030"),
}
HELLO = (
    '{"msg":"hello","protocol":1,"name":"仿真器","version":"1","product":"ascend950",'
    '"ops":[],"checks":true}\n'
)


@pytest.fixture(params=SAVED)
def save(request, tmp_path):
    def save(name, text):
        (tmp_path / name).write_bytes(SAVED[request.param](text))
        return tmp_path / name

    return save


@pytest.mark.parametrize("reason", ["慢", "联通", "已知问题", "待修复 𠀀€"])
@pytest.mark.parametrize("name", ["w.yaml", "w.json"])
def test_a_short_waiver_reason_comes_back_exactly(save, name, reason):
    path = save(name, json.dumps([{"case": "loop/*", "reason": reason}], ensure_ascii=False))
    assert [waiver.reason for waiver in load_waivers(path)] == [reason]


@given(hs.text().filter(lambda text: not text.startswith("\ufeff")))
def test_valid_utf8_is_never_taken_for_anything_else(text):
    assert to_utf8(text.encode()) == text.encode()


@pytest.mark.parametrize("claim", ['<?xml version="1.0" encoding="gbk"?>', "# coding: gbk"])
def test_what_a_file_says_of_itself_is_only_text(claim):
    assert to_utf8(f"{claim}\n中文".encode()) == f"{claim}\n中文".encode()


@pytest.mark.parametrize("name", ["w.yaml", "w.json"])
def test_another_encoding_is_refused_and_not_guessed(tmp_path, name):
    (tmp_path / name).write_bytes('{"reason": "café au lait"}'.encode("cp1252"))
    with pytest.raises(UserError, match="not UTF-8, UTF-16 or GB18030"):
        read_document(tmp_path / name)


def test_an_empty_file_logs_nothing(tmp_path, caplog):
    (tmp_path / "w.yaml").touch()
    assert (read_document(tmp_path / "w.yaml"), caplog.text) == (None, "")


def test_a_rule_file(save):
    path = save("r.yaml", "format: 1\nrules: [{id: loop.zero-size, zh: 不搬运}]")
    assert load_spec(path.parent).rules["loop.zero-size"].zh == "不搬运"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("output.txt", "启动中\r\n" + HELLO),
        ("hello.json", json.dumps(json.loads(HELLO), indent=2, ensure_ascii=False)),
        ("hello.yaml", "name: 仿真器\nversion: v1\nproduct: ascend950\nops: []\nchecks: true"),
    ],
    ids=["output", "json", "yaml"],
)
def test_a_hello_file(save, name, text):
    assert load_hello(save(name, text)).name == "仿真器"


def test_a_results_file(save):
    # In GB18030 the second byte of 淺 is a backslash, and in UTF-16 one byte of 上 is a line feed.
    reply = '{"msg":"skip","id":"a","reason":"上淺"}\r\n'
    link = RecordedLink(save("results.jsonl", HELLO + "日志\r\n" + reply))
    assert (link.hello.name, link.exchange("a", [])) == ("仿真器", Skip("a", "上淺"))
    assert link.replies["a"].number == 3


@pytest.mark.parametrize("log", [b"\xff\xfe\x00", "日志".encode("gbk"), b"25\xb0C"])
@pytest.mark.parametrize(
    ("sent", "reason"),
    [
        (b"\xff \xe4\xb8\xad", "\ufffd 中"),
        (b"cut \xe4", "cut \ufffd"),
        (b'\\"\xb0\\"', '"\ufffd"'),
    ],
)
def test_stray_bytes_in_results_spoil_nothing_else(tmp_path, log, sent, reason):
    reply = b'{"msg":"skip","id":"a","reason":"%s"}\n' % sent
    (tmp_path / "results.jsonl").write_bytes(HELLO.encode() + log + b"\n" + reply)
    link = RecordedLink(tmp_path / "results.jsonl")
    assert (link.hello.name, link.exchange("a", [])) == ("仿真器", Skip("a", reason))


def test_a_transcript_reads_as_the_live_reply_did(tmp_path):
    content = HELLO.encode() + b'{"msg":"skip","id":"a","reason":"25\xb0C"}\n'
    assert RecordedLink(tmp_path, content).exchange("a", []) == Skip("a", "25\ufffdC")


def test_the_bundled_rules_do_not_pay_for_the_reader():
    code = "import sys, ascert.spec.loader as l; l.load_spec(); print('bs4' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]) == b"False\n"


@pytest.mark.parametrize("op", OPS)
def test_only_the_hex_fields_of_a_step_stay_text(tmp_path, op):
    types = wire_types(op)
    path = tmp_path / "step.yaml"
    path.write_text(f"op: {op}\n" + "".join(f"{name}: 1000\n" for name in types))
    expected = {name: "1000" if kind == "hex" else 1000 for name, kind in types.items()}
    assert read_document(path) == {"op": op} | expected
