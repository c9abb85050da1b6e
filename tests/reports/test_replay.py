"""The replay command, taken from each output and run by a shell in another folder."""

import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import lxml.html
import pytest
from msgspec.structs import replace
from report_samples import ascert, case, report_of

from ascert.reports.replay import replay_block
from ascert.reports.view import ReportView

pytestmark = pytest.mark.short_smoke
# It needs its own folder to be the current one.
DEVICE = """
from pathlib import Path
from ascert.devices import faults

def Device():
    return faults.make(Path("sim.cfg").read_text())
"""
CERTIFY = ["certify", "--tier", "smoke", "--only", "ctrl/set"]


def shell(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": folder, "env": os.environ | {"PATH": path}, "capture_output": True}
    return subprocess.run(["bash", "-c", command], check=False, **options)


def first_command(text):
    return re.search(r"ascert replay .*", text)[0]


def make_project(folder, monkeypatch):
    (folder / "rules").mkdir(parents=True)
    (folder / "rules/r.yaml").write_text("format: 1\nrules: [{id: loop.zero-size, zh: 不搬运}]")
    (folder / "sim.py").write_text(DEVICE)
    (folder / "sim.cfg").write_text("set-never-clears")
    (folder / "ascert.toml").write_text('target = "python:sim.py:Device"')
    monkeypatch.chdir(folder)


@pytest.mark.slow
@pytest.mark.unmeasured
@pytest.mark.parametrize("name", ["""it's  a "项目" $HOME `id` <b>|\\ ```""", "two\nlines\t'\x1b"])
def test_every_output_has_one_command_and_it_runs_anywhere(capsys, tmp_path, monkeypatch, name):
    make_project(tmp_path / name, monkeypatch)
    code, text, _ = ascert(capsys, *CERTIFY, "--spec", "rules", "--timeout", 30, "--out", "my run")
    html, markdown, junit = (
        Path("my run", file).read_text() for file in ("report.html", "report.md", "junit.xml")
    )
    command = first_command(text)
    assert code == 1 and "--spec" in command and "--timeout 30" in command
    assert lxml.html.fromstring(html).find_class("command")[0][1].text_content() == command
    assert f"```sh\n{command}\n```" in markdown
    assert command in "".join(ElementTree.fromstring(junit).itertext())
    done = shell(command, tmp_path)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.slow
@pytest.mark.unmeasured
def test_a_run_that_was_merged_and_then_moved_still_replays(capsys, tmp_path, monkeypatch):
    make_project(tmp_path / "project", monkeypatch)
    for shard in (1, 2):
        ascert(capsys, *CERTIFY, "--shard", f"{shard}/2", "--out", shard)
    monkeypatch.chdir(tmp_path)
    ascert(capsys, "merge", "project/1", "project/2", "--out", "merged")
    Path("merged").rename("kept")
    done = shell(first_command(ascert(capsys, "report", "kept")[1]), "/")
    assert (done.returncode, done.stderr) == (1, b"")
    Path("kept/report.md").write_text(ascert(capsys, "report", "kept", "--format", "md")[1])
    assert ascert(capsys, "audit", "kept")[0] == 0  # one document of each place


@pytest.mark.parametrize(("folder", "problem"), [("gone", "no such"), (__file__, "is needed")])
def test_a_target_dir_must_be_a_folder(capsys, tmp_path, monkeypatch, folder, problem):
    monkeypatch.chdir(tmp_path)
    code, _, error = ascert(capsys, *CERTIFY, "--target", "exec:./sim", "--target-dir", folder)
    assert code == 2 and folder in error and problem in error


@pytest.mark.parametrize(
    ("fields", "options", "advice"),
    [
        ({"target": "offline:r.jsonl"}, "--target TARGET", "replace TARGET"),
        ({"target": "model", "amended_rules": ["a.b"]}, "--target model --spec DIR", "Replace DIR"),
        ({"target": "exec:./sim -v"}, "--target 'exec:./sim -v'", "add --target-dir"),
        ({"device_options": ["--target", "simple"]}, "--target simple", ""),
    ],
)
def test_the_reader_is_told_what_a_run_did_not_record(fields, options, advice):
    report = report_of(case("a/1", "fail"), folder="/run", **fields)
    block = replay_block(ReportView(report, "en"), "f.json")
    assert block.text == f"ascert replay /run/f.json {options}"
    assert advice in block.advice if advice else not block.advice
    assert "run's folder" in replay_block(ReportView(replace(report, folder=""), "en"), "f").advice
