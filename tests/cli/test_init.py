import json
import re

import pytest
from toolchains import RELEASED_HEADER, ascert, certify, make, needs_gcc, statuses

from ascert.cli.main import run
from ascert.spec.loader import load_spec
from ascert.spec.steps import ops_in

pytestmark = pytest.mark.unmeasured

LANGUAGES = ["python", pytest.param("c", marks=needs_gcc)]


@pytest.mark.slow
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

    assert ascert("fuzz", "--seed", 1, "--programs", 300, cwd=folder).returncode == 0

    (adapter,) = (path for path in folder.glob("adapter.*") if path.suffix != ".so")
    adapter.write_text(adapter.read_text().replace("loop2SrcStride", "loop1SrcStride"))
    code, report = verdict("--tier", "smoke")
    assert (code, report["causes"][0]["rule"]) == (1, "loop.addressing")


@pytest.mark.slow
@needs_gcc
def test_a_library_built_against_the_released_header_gets_the_same_results(tmp_path):
    results = []
    for name in ("today", "released"):
        folder = tmp_path / name
        assert run(["init", str(folder), "--language", "c"]) == 0
        if name == "released":
            (folder / "ascert.h").write_text(RELEASED_HEADER.read_text())
            adapter = folder / "adapter.c"
            adapter.write_text(re.sub(r".*ascert_extensions.*", "", adapter.read_text()))
        make(folder)
        code, report = certify("--tier", "smoke", cwd=folder, out=folder / "out")
        results.append((code, {case["id"]: case["status"] for case in report["cases"]}))
    assert results[0] == results[1]
    assert set(results[0][1].values()) == {"pass", "not-run"}


# What a user adds for an op (here, one that answers zeros), and where extensions are named.
ADDITIONS = {
    "python": ("adapter.py", "[]", '["{extension}"]', """
    def {op}(self, step):
        return {{"data": "0" * len(step["{vector}"])}}
"""),
    "c": ("adapter.c", 'return ""', 'return "{extension}"', """
ascert_status ascert_{op}(const ascert_{op}_step *step, ascert_reply *reply) {{
    memset(reply->data, 0, reply->size);
    return ASCERT_OK;
}}
"""),
}  # fmt: skip


@pytest.mark.mostly_slow
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("listed", [False, True])
def test_a_starter_that_gains_an_op_is_sent_it_unless_its_extension_is_unlisted(
    language, listed, tmp_path
):
    op = ops_in("elementwise")[-1]
    names = {"op": op.name, "vector": op.vectors[0], "extension": op.extension or "vector"}
    file, empty, filled, function = ADDITIONS[language]
    assert run(["init", str(tmp_path), "--language", language]) == 0
    text = (tmp_path / file).read_text() + function.format(**names)
    assert text.count(empty) == 1
    (tmp_path / file).write_text(text.replace(empty, filled.format(**names)) if listed else text)
    if language == "c":
        make(tmp_path)
    operands = {name: "00" * 8 if name in op.vectors else 0 for name in op.operands}
    step = {"op": op.name, "dtype": load_spec().dtypes(op.name)[0]} | operands
    (tmp_path / "zeros.json").write_text(json.dumps({"steps": [step]}))
    done = ascert("replay", "zeros.json", cwd=tmp_path)
    assert done.returncode == (0 if listed or not op.extension else 3), done.stdout + done.stderr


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


@pytest.mark.slow
@needs_gcc
def test_the_cpp_starter_dispatches_on_types_under_a_fixed_ctrl(tmp_path):
    assert run(["init", str(tmp_path), "--language", "cpp", "--lang", "both"]) == 0

    def verdict():
        make(tmp_path)
        scope = ("--only", "cast/int32-to-*", "--level=functional", "--exclude=uses:undeclared")
        return certify(*scope, cwd=tmp_path, out=tmp_path / "out")

    code, report = verdict()
    assert (code, report["device"]["fixedCtrl"]) == (0, 1 << 60)
    pairs = {case["id"].split("/")[1] for case in report["cases"]}
    assert pairs >= {f"int32-to-{dst}" for dst in ("uint8", "int16", "uint16", "int64")}
    adapter = tmp_path / "adapter.cpp"
    wrapping = "ASCERT_CTRL_DEFAULT | INT64_C(1) << 59"
    adapter.write_text(adapter.read_text().replace("ASCERT_CTRL_DEFAULT", wrapping))
    assert verdict()[0] == 1


@pytest.mark.slow
def test_the_converter_starter_conforms_at_once(cli):
    assert cli("init", "--converter", "--language", "c")[0] == 2
    assert cli("init", "--converter", "--lang", "zh")[0] == 0
    assert (cli("certify")[0], cli("sweep")[0]) == (0, 0)
    code, text = cli("sweep", "--exclude", "uses:undeclared", "--exclude", "uses:fp8_e5m2_t")
    assert code == 2 and "--only cast/float-to-e4m3fn" in text
