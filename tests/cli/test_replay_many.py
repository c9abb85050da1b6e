import json
from pathlib import Path

import pytest
from offline_kit import FAULT

from ascert.conformance import load_report

pytestmark = pytest.mark.unmeasured

GET = "steps: [{op: GetCtrlSpr, startBit: 60, endBit: 60}]"
TARGET = ("--target", f"fault:{FAULT}")


def write(name, text=GET):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


def statuses(folder):
    return {case.id: case.status for case in load_report(folder).cases}


@pytest.mark.slow
def test_the_failures_of_a_run_are_replayed_into_one_report(cli):
    assert cli("certify", "--tier", "smoke", "--only", "loop", *TARGET, "--out", "run")[0] == 1
    names = sorted(path.name for path in Path("run/failures").iterdir())
    write("own.yaml")
    assert len(names) > 1 and cli("replay", "run", "own.yaml", *TARGET, "--out", "again")[0] == 1
    assert statuses("again") == dict.fromkeys(names, "fail") | {"own.yaml": "pass"}
    assert {path.name for path in Path("again/failures").iterdir()} == set(names)
    assert cli("replay", Path("again", load_report("again").causes[0].file), *TARGET)[0] == 1
    assert cli("replay", "run/failures", "--out", "mended")[0] == 0
    code, text = cli("diff", "mended", "again")
    assert code == 1 and names[0] in text


def test_files_of_one_name_are_kept_apart_and_each_runs_once(cli):
    for name in ("a/p.yaml", "b/p.yaml", "b/Q.YML", "b/.hidden.yaml", "b/notes.txt"):
        write(name)
    assert cli("replay", "a", "b", "./a/p.yaml", "--out", "o")[0] == 0
    assert sorted(statuses("o")) == ["Q.YML", "p.yaml (a)", "p.yaml (b)"]


def test_one_program_that_is_not_run_leaves_the_whole_incomplete(cli):
    write("a/p.yaml")
    read = {"op": "read", "mem": "GM", "addr": 1 << 50, "size": 1}
    write("a/far.json", json.dumps({"steps": [read]}))
    assert cli("replay", "a")[0] == 3


@pytest.mark.parametrize(
    ("name", "said"),
    [("a/notes.txt", "no program file"), ("a/report.json", "no failure"), ("a/p.json", "p.json")],
)
def test_a_folder_with_nothing_to_replay_or_a_bad_file_is_an_error(cli, name, said):
    write("good.yaml")
    write(name, "{")
    code, text = cli("replay", "good.yaml", "a")
    assert code == 2 and said in text


def test_the_out_of_other_commands_is_left_alone(cli):
    write("p.yaml")
    write("ascert.toml", 'out = "run"')
    assert cli("replay", "p.yaml")[0] == 0
    assert sorted(path.name for path in Path().iterdir()) == ["ascert.toml", "p.yaml"]
