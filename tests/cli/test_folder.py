import json
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from report_samples import ascert, smoke

from ascert.cli import folder
from ascert.conformance.verdicts.record import Record
from ascert.spec.language import UserError

pytestmark = pytest.mark.short_smoke
DOCUMENTS = ("report.json", "report.html", "report.md", "junit.xml")
QUICK = ("certify", "--tier", "smoke", "--only", "ctrl/reset")
FAULTY = (*QUICK, "--target", "fault:reset-writes-zero")


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(root):
    files = [path for path in Path(root).rglob("*") if path.is_file()]
    return {str(path.relative_to(root)): path.read_bytes() for path in files}


@pytest.mark.mostly_slow
@pytest.mark.parametrize("lang", ["en", "zh", "both"])
def test_a_run_writes_what_report_renders_from_its_json(capsys, lang):
    assert ascert(capsys, *FAULTY, "--out", "out", "--lang", lang)[0] == 1
    for form, name in zip(("json", "html", "md", "junit"), DOCUMENTS, strict=True):
        _, text, _ = ascert(capsys, "report", "out", "--format", form, "--lang", lang)
        assert text == Path("out", name).read_text("utf-8")
    html = Path("out/report.html").read_text("utf-8")
    assert ("符合性测试报告" in html) == (lang != "en")
    assert ("Compliance report" in html) == (lang != "zh")


@pytest.mark.slow
def test_a_second_run_keeps_the_first_and_the_users_files(capsys):
    ascert(capsys, *FAULTY, "--out", "out")
    Path("out/report.md").write_text("signed")
    first = contents("out")
    Path("out/failures/mine.json").write_text("mine")
    assert ascert(capsys, *QUICK, "--out", "out")[0] == 0
    assert contents("out/earlier/1") == first
    assert contents("out/failures") == {"mine.json": b"mine"}
    assert json.loads(Path("out/report.json").read_bytes())["verdict"] == "conformant"


@pytest.mark.parametrize("name", [*DOCUMENTS, "replies.jsonl"])
def test_a_file_that_ascert_did_not_write_stops_the_run(capsys, name):
    Path(name).write_text("mine")
    code, _, error = ascert(capsys, *QUICK, "--out", ".")
    assert code == 2 and name in error
    assert contents(".") == {name: b"mine"}


@pytest.mark.slow
@pytest.mark.unmeasured
def test_a_failure_file_steps_aside_and_its_replay_command_follows(capsys):
    ascert(capsys, *FAULTY, "--out", "first")
    name = json.loads(Path("first/report.json").read_bytes())["causes"][0]["file"]
    Path("out/failures").mkdir(parents=True)
    Path("out", name).write_text("mine")
    _, text, _ = ascert(capsys, *FAULTY, "--out", "out")
    assert Path("out", name).read_text() == "mine"
    line = next(line for line in text.splitlines() if "ascert replay" in line)
    assert ascert(capsys, *shlex.split(line)[2:])[0] == 1


def test_a_file_that_appears_during_the_run_is_kept():
    Path("report.html").write_text("mine")
    folder.write_folder(Record(smoke(), {}), Path())
    assert Path("report.html").read_text() == "mine"
    assert "<html" in Path("report~2.html").read_text("utf-8")


def test_runs_that_end_together_do_not_mix():
    records = [Record(smoke(), {"replies.jsonl": b"%d" % number}) for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda record: folder.write_folder(record, Path("out")), records))
    runs = [path.parent for path in Path("out").rglob("replies.jsonl")]
    assert sorted((run / "replies.jsonl").read_text() for run in runs) == list("0123")
    assert all((run / name).exists() for run in runs for name in DOCUMENTS)


def test_a_receipt_cannot_reach_outside_its_folder():
    Path("out").mkdir()
    Path("mine").write_text("mine")
    Path("out", folder.RECEIPT).write_text(json.dumps({"files": ["../mine", f"{Path.cwd()}/mine"]}))
    folder.write_folder(Record(smoke(), {}), Path("out"))
    assert Path("mine").exists()


def test_default_folders_differ_and_a_file_is_no_folder():
    assert len({folder.fresh_folder("certify") for _ in range(3)}) == 3
    Path("out").write_text("mine")
    with pytest.raises(UserError, match="a folder is needed"):
        folder.check_folder(Path("out"))
