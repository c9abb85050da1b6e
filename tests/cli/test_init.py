import re

import pytest
from toolchains import ascert, certify, make, needs_gcc, statuses

from ascert.cli.main import run

LANGUAGES = ["python", pytest.param("c", marks=needs_gcc)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_starter_runs_at_once_and_is_really_judged(language, tmp_path):
    folder = tmp_path / "new" / "my 仿真器"
    done = ascert("init", folder, "--language", language, "--lang", "both", cwd=tmp_path)
    assert f"cd '{folder}'" in done.stdout

    def verdict(*arguments):
        if language == "c":
            make(folder)
        return certify(*arguments, cwd=folder, out=tmp_path / "out")

    code, report = verdict()
    assert (code, statuses(report)) == (3, {"pass", "not-run"})
    passed = {case["id"].split("/")[0] for case in report["cases"] if case["status"] == "pass"}
    assert passed >= {"ctrl", "loop"}

    (adapter,) = (path for path in folder.glob("adapter.*") if path.suffix != ".so")
    adapter.write_text(adapter.read_text().replace("loop2SrcStride", "loop1SrcStride"))
    code, report = verdict("--tier", "smoke")
    assert (code, report["causes"][0]["rule"]) == (1, "loop.addressing")


def test_it_writes_python_here_by_default(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(["init"]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["adapter.py", "ascert.toml"]


@pytest.mark.parametrize("name", ["Makefile", "ascert.toml", "ascert_spec.h"])
def test_a_file_in_the_way_stops_it_before_anything_is_written(name, tmp_path, capsys):
    (tmp_path / name).write_text("mine")
    assert run(["init", str(tmp_path), "--language", "c"]) == 2
    assert name in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


def test_a_dangling_link_is_not_written_through(tmp_path):
    (tmp_path / "adapter.py").symlink_to(tmp_path / "elsewhere")
    assert run(["init", str(tmp_path)]) == 2
    assert not (tmp_path / "elsewhere").exists()


def test_a_file_is_no_folder(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert run(["init", str(tmp_path / "file"), "--lang", "en"]) == 2
    assert "a folder is needed" in capsys.readouterr().err


@pytest.mark.parametrize("language", ["python", "c"])
def test_comments_are_in_the_chosen_language(language, tmp_path):
    assert run(["init", str(tmp_path), "--language", language, "--lang", "zh"]) == 0
    text = "".join(path.read_text() for path in tmp_path.iterdir())
    assert "在此接入你的仿真器" in text
    assert "YOUR SIMULATOR" not in text
    assert not re.search(r"\{\{|\}\}\}", text)
