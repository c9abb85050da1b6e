"""The corpus: what it keeps, how it is replayed, and what happens to files that are not its own."""

import json
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from fake_devices import Declaring
from farm import TARGET, arrange, run
from fuzzing import corpus_of, search

from ascert.conformance import load_report
from ascert.conformance.journal.file import JournalFile
from ascert.devices.faults import make
from ascert.devices.simple import Simple
from ascert.fuzz import corpus as corpus_module
from ascert.fuzz import measuring
from ascert.fuzz.batch import ROUND, Mix
from ascert.fuzz.corpus import Corpus, file_of, steps_in
from ascert.spec import steps as st
from ascert.spec.program import load_program

FUZZ = ("fuzz", "--target", "simple", "--seed", 1, "--out", "o")
ONLY_MUTANTS = Mix(ROUND, 0)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def stored_journal(folder):
    file = JournalFile(Path(folder, "journal.jsonl"))
    journal = file.read()
    file.close()
    return journal


def program(number):
    return file_of([st.Fill("GM", 0, 32, number), st.Read("GM", 0, 32)])


@pytest.mark.slow
def test_it_lasts_and_is_replayed_and_leaves_nothing_in_the_current_folder(cli):
    assert cli(*FUZZ, "--programs", 100)[0] == 0
    kept, first = contents("o/corpus"), stored_journal("o")
    in_corpus = set(json.loads(cli("cover", "o/corpus", "--json")[1])["hit"])
    assert len(in_corpus) > len(first.bins) / 2  # the largest programs are not kept
    assert len(kept) > 50 and list(Path("o/hypothesis").glob("*/*"))
    assert [path.name for path in Path().iterdir()] == ["o"]
    assert cli("fuzz", "--target", "simple", "--seed", 2, "--out", "o", "--programs", 1)[0] == 0
    second = stored_journal("o")
    assert contents("o/corpus").items() >= kept.items()
    assert not list(Path("o/earlier").glob("*/corpus"))
    assert second.search.programs > len(kept)
    assert second.bins >= in_corpus
    name = min(kept)
    assert load_program(Path("o/corpus", name)).steps == steps_in(kept[name])
    assert cli("replay", f"o/corpus/{name}", "--target", "simple")[0] == 0


@pytest.mark.slow
def test_each_program_that_is_kept_was_the_first_to_hit_a_bin(tmp_path):
    journal = search(Simple(), 300, corpus=Corpus(tmp_path))
    ranks = [int(name.partition("-")[0]) for name in contents(tmp_path)]
    assert len(set(ranks)) == len(ranks) < journal.search.programs
    assert max(ranks) <= len(journal.bins)


@pytest.fixture(scope="module")
def first_campaign():
    """Its journal, and the files of its corpus."""
    corpus = Corpus()
    return search(Simple(), 200, corpus=corpus), corpus.files()


@pytest.fixture
def corpus(first_campaign):
    return corpus_of(first_campaign[1][::-1])


def test_coverage_counts_only_what_this_device_was_judged_on(first_campaign, corpus):
    whole, _ = first_campaign
    device = Declaring(ops=["SetCtrlSpr", "GetCtrlSpr"], checks=False)
    partial = search(device, 100, corpus=corpus, mix=ONLY_MUTANTS)
    assert {step["op"] for steps in device.sent for step in steps} == {"SetCtrlSpr", "GetCtrlSpr"}
    assert (partial.search.skips, partial.search.found) == ([], [])
    assert any(name.startswith("cast.") for name in whole.bins)
    assert not any(name.startswith("cast.") for name in partial.bins)


def test_a_fault_that_came_in_since_is_found_by_the_replay(corpus):
    journal = search(make("first-iteration-only"), 1, corpus=corpus, fail_fast=True)
    assert journal.search.found and not journal.search.has_begun("numbered")


@pytest.mark.slow
def test_the_replay_leaves_time_for_the_search(corpus, monkeypatch):
    device = Declaring()
    # Each program takes one second of this clock.
    monkeypatch.setattr(
        "ascert.devices.transport.supervisor.Stopwatch.read", lambda _: len(device.sent)
    )
    done = search(device, None, seconds=240, corpus=corpus).search
    replayed = next(done.unsent("corpus", 10**6)).start
    assert 0 < replayed <= 80 + ROUND < len(corpus.files())
    assert done.has_begun("numbered")


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_PROGRAMS", 3), ("MAX_BYTES", 3 * len(program(1)))]
)
def test_the_programs_that_were_easiest_to_find_make_room(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(corpus_module, limit, value)
    corpus = Corpus(tmp_path)
    for rank in (5, 1, 9, 7, 2, 7):
        corpus.keep(program(rank), rank)
    assert corpus.files() == Corpus(tmp_path).files() == [program(9), program(7), program(5)]
    assert len(contents(tmp_path)) == 3


def test_a_file_that_someone_changed_is_never_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_module, "MAX_PROGRAMS", 1)
    corpus = Corpus(tmp_path)
    corpus.keep(program(1), 1)
    (path,) = tmp_path.iterdir()
    path.write_bytes(program(100))
    corpus.keep(program(2), 2)
    Corpus(tmp_path).keep(program(3), 3)
    assert sorted(contents(tmp_path).values()) == sorted([program(100), program(3)])


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_damaged_and_foreign_files_are_reported_and_kept(cli, lang):
    cli(*FUZZ, "--programs", 5)
    cut, later, *_ = sorted(Path("o/corpus").iterdir())
    cut.write_bytes(cut.read_bytes()[:50])
    later.write_text(later.read_text().replace('"program_version": 1', '"program_version": 2'))
    Path("o/corpus/notes.txt").write_text("remember the milk")
    Path("o/corpus/photo.png").write_bytes(b"\x89PNG\xff\x00")
    Path("o/corpus/folder").mkdir()
    Path("o/corpus/mine.yaml").write_text("- {op: GetCtrlSpr, startBit: 60, endBit: 60}")
    huge = [{"op": "fill", "mem": "GM", "addr": 0, "size": 2**40, "byte": 0}]
    Path("o/corpus/huge.json").write_text(json.dumps(huge))
    before = contents("o/corpus")
    code, text = cli(*FUZZ, "--programs", 5, "--lang", lang)
    assert code == 0 and not load_report("o").skips
    for name in (cut.name, later.name, "notes.txt", "photo.png", "folder"):
        assert name in text
    assert ("did not write: 2" if lang == "en" else "2 个程序") in text
    assert contents("o/corpus").items() >= before.items()


def test_a_program_put_there_is_sent_first(tmp_path):
    (tmp_path / "mine.json").write_bytes(program(77))
    device = Declaring()
    journal = search(device, 1, corpus=Corpus(tmp_path))
    assert device.sent[len(journal.judged)] == json.loads(program(77))["steps"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["corpus", "hypothesis"])
def test_a_file_in_the_place_of_a_folder_stops_nothing(cli, name):
    Path("o").mkdir()
    Path("o", name).write_text("mine")
    code, text = cli(*FUZZ, "--programs", 5)
    assert code == 0 and "not stored" in text
    assert Path("o", name).read_text() == "mine"


@pytest.mark.slow
def test_it_survives_a_kill_and_a_resumed_replay_goes_on(cli):
    command = ("fuzz", "--seed", 1, "--programs", 100, *TARGET, "--out", "o")
    arrange(at=150, signal="SIGKILL")
    assert run(*command)[0] == -signal.SIGKILL
    kept = len(contents("o/corpus"))
    assert len(Corpus(Path("o/corpus"), pytest.fail).files()) == kept > 50
    arrange(at=70, signal="SIGKILL")
    assert run(*command)[0] == -signal.SIGKILL
    assert not stored_journal("o").search.has_begun("drawn")
    arrange()
    assert run(*command, "--resume")[0] == 0
    done = stored_journal("o").search
    assert done.programs == kept + len(done.drawn_scores) + 100


@pytest.mark.slow
def test_jobs_share_one_corpus_and_the_journal_names_each_bin_once(cli):
    for _ in range(2):  # 256 programs are a batch for each job
        assert cli(*FUZZ, "--programs", 256, "--jobs", 2)[0] == 0
    entries = map(json.loads, Path("o/journal.jsonl").read_text().splitlines())
    names = [name for e in entries if e["entry"] == "fuzzed" for name in e.get("bins", ())]
    assert len(names) == len(set(names)) > 1000
    assert stored_journal("o").search.has_begun("corpus")


@pytest.mark.slow
def test_the_same_seed_gives_the_same_mutants_however_the_work_is_cut(monkeypatch):
    first, again, mix = Declaring(), Declaring(), Mix(8, 0)
    search(first, 150, mix=mix)
    monkeypatch.setattr("ascert.fuzz.batch.TASK_SECONDS", 0)
    search(again, 150, mix=mix)
    assert first.sent == again.sent


@pytest.mark.parametrize(("running", "measured"), [(1, range(9, 20)), (10, [100])])
def test_measuring_is_cut_short_only_for_a_fast_device(monkeypatch, running, measured):
    """Measuring takes one second of this clock, and the device takes `running`."""
    now = [0.0]

    class SlowToMeasure:
        def new_bins(self, case, attempt):
            now[0] += 1
            return ["bin"]

    monkeypatch.setattr(measuring, "time", SimpleNamespace(monotonic=lambda: now[0]))
    worker, found = SlowToMeasure(), []
    for _ in range(100):
        now[0] += running
        found += measuring.sampled_bins(worker, None, SimpleNamespace(judged=500), 0.1)
    assert len(found) in measured
