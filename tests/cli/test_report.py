import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import pytest
from report_samples import ascert, case, faulty, fuzz_report, smoke

pytestmark = pytest.mark.short_smoke
NOISY_DEVICE = r"""
import json, sys
hello = {"msg": "hello", "protocol": 1, "product": "ascend950", "checks": True,
         "name": "<i>\x1b[2J", "ops": ["SetCtrlSpr", "GetCtrlSpr", "ResetCtrlSpr"]}
input()
print(json.dumps(hello), flush=True)
input()
sys.stderr.buffer.write(b"last words \xff\xfe \x00 \x1b]0;title\x07 <i>\n")
sys.exit(3)
"""


@pytest.fixture(autouse=True)
def _stored_reports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reports = {"good": smoke(), "bad": faulty(), "fuzz": fuzz_report(case("fuzz/1", "fail"))}
    for name, report in reports.items():
        Path(name).write_bytes(msgspec.json.encode(report))


@pytest.mark.parametrize(
    ("form", "start"),
    [("HTML", "<!DOCTYPE"), ("markdown", "# "), ("xml", "<?xml"), ("json", "{"), ("text", "FAIL")],
)
def test_rendering_succeeds_whatever_the_verdict(capsys, form, start):
    code, text, _ = ascert(capsys, "report", "bad", "--format", form)
    assert code == 0 and text.startswith(start)


def test_include(capsys):
    _, text, _ = ascert(capsys, "report", "good", "--include", "fuzz", "--format", "md")
    assert "**Nonconformant, in a narrowed scope**" in text and "fuzz/1" in text
    code, text, error = ascert(capsys, "report", "good", "--include", "fuzz", "--format", "json")
    assert (code, text) == (2, "") and "one run" in error


@pytest.mark.parametrize("command", [["report"], ["waive"], ["diff", "good"]])
@pytest.mark.parametrize(
    ("content", "message"),
    [("", "not an ascert report"), ("[]", "not an ascert"), ('{"report_version": 2}', "Upgrade")],
)
def test_what_is_no_report_is_refused(capsys, command, content, message):
    Path("other").write_text(content)
    code, text, error = ascert(capsys, *command, "other")
    assert (code, text) == (2, "") and message in error


def test_a_report_with_damaged_rules_is_refused(capsys):
    report = json.loads(Path("good").read_bytes())
    report["spec"]["rules"][0]["zh"] = "{unknown}"
    Path("other").write_text(json.dumps(report))
    code, _, error = ascert(capsys, "report", "other", "--format", "html")
    assert code == 2 and "$.spec" in error


def test_diff_exits_1_only_when_something_got_worse(capsys):
    code, text, _ = ascert(capsys, "diff", "good", "bad", "--all")
    assert code == 1
    assert all(case.id in text for case in faulty().cases if case.status == "fail")
    code, text, _ = ascert(capsys, "diff", "bad", "good", "--lang", "zh")
    assert code == 0 and "已修复" in text


@pytest.mark.slow
def test_a_drafted_waiver_file_holds_until_the_device_is_fixed(capsys):
    certify = ("certify", "--tier", "smoke", "--only", "ctrl", "--out", "out")
    target = ("--target", "fault:reset-writes-zero")
    assert ascert(capsys, *certify, *target)[0] == 1
    _, draft, _ = ascert(capsys, "waive", "out", "--reason", "known", "--expires", "2999/1/1")
    Path("waivers.yaml").write_text(draft, "utf-8")
    code, text, _ = ascert(capsys, *certify, *target, "--waivers", "waivers.yaml")
    assert code == 0 and "waived" in text
    code, text, _ = ascert(capsys, *certify, "--waivers", "waivers.yaml")
    assert code == 1 and "now pass" in text
    assert ascert(capsys, "waive", "fuzz")[0] == 2


def test_a_dying_devices_bytes_stay_text_in_every_file(capsys):
    Path("device.py").write_text(NOISY_DEVICE)
    scope = ("--tier", "smoke", "--only", "ctrl/reset", "--out", "out")
    code, text, _ = ascert(capsys, "certify", *scope, f"--target=exec:{sys.executable} device.py")
    assert code == 1 and "\x1b" not in text
    for name in ("report.html", "report.md", "junit.xml"):
        text = Path("out", name).read_text("utf-8")
        assert "last words" in text
        assert not any(raw in text for raw in ("\x1b", "\x00", "<i>"))
    assert ElementTree.parse("out/junit.xml").find(".//error").get("type") == "crash"
