"""`ascert.toml` as seen from a folder below it."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from ascert.conformance import load_report

pytestmark = [pytest.mark.short_smoke, pytest.mark.unmeasured]
# It needs its own folder to be the current one, and it has one fault.
DEVICE = """
from pathlib import Path
from ascert.devices import faults, host

def Device():
    return faults.make(Path("sim.cfg").read_text())

if __name__ == "__main__":
    host.serve(Device, *host.take_stdio())
"""
TARGETS = [
    "python:sim.py:Device",
    "python:sim:Device",
    f"exec:{sys.executable} sim.py",
    "exec:./mysim --cfg sim.cfg",
]
SCOPE = 'tier = "smoke"\nonly = "ctrl/set"\n'


@pytest.fixture
def project(cli, tmp_path, monkeypatch):
    """A project's folder. The current folder is two below it."""
    folder = tmp_path / "my 项目"
    (folder / "build" / "debug").mkdir(parents=True)
    (folder / "sim.py").write_text(DEVICE)
    (folder / "sim.cfg").write_text("set-never-clears")
    (folder / "mysim").write_text(f'#!/bin/sh\ntest -f "$2" && exec {sys.executable} sim.py')
    (folder / "mysim").chmod(0o755)
    monkeypatch.chdir(folder / "build" / "debug")
    return folder


def owned_by_another(monkeypatch, path):
    """Only root may give a file away, so this changes what `stat` says of it."""
    real_stat = Path.stat

    def stat(self, **options):
        status = real_stat(self, **options)
        if self.absolute() == path:
            return os.stat_result((*status[:4], status.st_uid + 1, *status[5:]))
        return status

    monkeypatch.setattr(Path, "stat", stat)


@pytest.mark.slow
@pytest.mark.parametrize("table", ["", "[certify]\n"])
@pytest.mark.parametrize("target", TARGETS)
def test_a_configured_target_runs_beside_the_file_and_replays_here(cli, project, target, table):
    (project / "ascert.toml").write_text(f'{table}target = "{target}"\nout = "results"\n{SCOPE}')
    code, text = cli("certify")
    assert (code, load_report(project / "results").verdict) == (1, "nonconformant")
    replay = re.search(r"ascert (replay .*)", text)[1]
    assert cli(*shlex.split(replay))[0] == 1


def test_typed_paths_are_relative_to_the_current_folder(cli, project):
    (project / "ascert.toml").write_text(f'target = "{TARGETS[0]}"\nout = "results"\n{SCOPE}')
    code, text = cli("certify", "--target", TARGETS[0])
    assert (code, "sim.py: no such file" in text) == (2, True)
    Path("sim.py").write_text("from ascert.devices.simple import Simple as Device")
    assert cli("certify", "--target", TARGETS[0], "--out", "here")[0] == 0
    assert Path("here/report.json").exists()


def test_a_typed_spec_reaches_a_configured_model(cli, project):
    (project / "ascert.toml").write_text(f'target = "model"\n{SCOPE}')
    Path("rules").mkdir()
    Path("rules/r.yaml").write_text("format: 1\nrules: [{id: loop.zero-size, zh: 不搬运}]")
    assert cli("certify", "--spec", "rules")[0] == 0


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('waivers = "w.yaml"', "w.yaml"),
        ('spec = "rules"', "rules"),
        ('target = "lib:build/model.so"', "build/model.so"),
        ("taget = 1", "ascert.toml"),
        ("jobs = 0", "ascert.toml"),
        ("jobs = [1]", "ascert.toml"),
        ("jobs =", "ascert.toml"),
    ],
)
def test_errors_name_the_real_file(cli, project, line, named):
    (project / "ascert.toml").write_text(SCOPE + line)
    code, text = cli("certify")
    assert (code, str(project / named) in text) == (2, True)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-16", "\r\n"), ("gb18030", "\r")])
def test_the_nearest_file_wins_however_it_is_saved(cli, project, encoding, newline):
    (project / "ascert.toml").write_text("broken")
    (project / "build/ascert.toml").write_text(f'out = "结果"\n{SCOPE}', encoding, newline=newline)
    assert cli("certify")[0] == 0
    assert (project / "build/结果/report.json").exists()


def test_another_users_file_is_passed_over_aloud(cli, project, monkeypatch):
    (project / "ascert.toml").write_text(f'target = "{TARGETS[0]}"\n{SCOPE}')
    foreign = project / "build/ascert.toml"
    foreign.write_text(f'target = "exec:touch {shlex.quote(str(project / "ran"))}"')
    owned_by_another(monkeypatch, foreign)
    code, text = cli("certify")
    assert (code, f"{foreign} was passed over" in text) == (1, True)
    assert not (project / "ran").exists()


def test_another_users_file_in_this_folder_never_means_the_bundled_simulator(
    cli, project, monkeypatch
):
    Path("ascert.toml").write_text(f'target = "{TARGETS[0]}"')
    owned_by_another(monkeypatch, Path("ascert.toml").absolute())
    scope = ["--tier", "smoke", "--only", "ctrl/set"]
    code, text = cli("certify", *scope)
    assert (code, "Give --target" in text) == (2, True)
    assert cli("certify", *scope, "--target", "simple")[0] == 0


@pytest.mark.parametrize(
    ("content", "place"),
    [("jobs = 1\ntier = smoke\nseed = 1", "line 2, column 8"), ("\njobs =", "line 2, column 7")],
)
def test_a_syntax_error_names_its_place(cli, project, content, place):
    (project / "ascert.toml").write_text(content)
    code, text = cli("certify")
    assert (code, f"{place}: not valid TOML" in text) == (2, True)
