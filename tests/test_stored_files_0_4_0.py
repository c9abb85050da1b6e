"""Files that release 0.4.0 wrote still work.

`data/release-0.4.0.tar.xz` holds its output for a few smoke cases, with all four extensions in
scope: `passing`, its two shards, and `failing` (on `fault:first-iteration-only`) from `certify`,
and `bundle` from `export`, with `results.jsonl`.
"""

import tarfile
from pathlib import Path

import pytest

from ascert.conformance import load_report


@pytest.fixture(autouse=True)
def _stored_files(cli):
    with tarfile.open(Path(__file__).parent / "data/release-0.4.0.tar.xz") as archive:
        archive.extractall(filter="data")


@pytest.mark.slow
@pytest.mark.parametrize("run", ["passing", "failing"])
def test_a_run_is_rendered_audited_and_measured(cli, run):
    for command in (("report", run, "--format", "html"), ("audit", run), ("cover", run)):
        code, text = cli(*command)
        assert code == 0, text


def test_its_failure_files_replay(cli):
    assert cli("replay", "failing", "--target", "fault:first-iteration-only")[0] == 1
    assert cli("replay", "failing", "--target", "simple")[0] == 0


@pytest.mark.parametrize("command", ["verify bundle results.jsonl", "merge shard-1 shard-2"])
def test_its_export_and_its_shards_give_the_results_of_its_whole_run(cli, command):
    assert cli(*command.split(), "--out", "o")[0] == 0
    ours, theirs = load_report("o"), load_report("passing")
    assert (ours.cases, ours.digests["bins"]) == (theirs.cases, theirs.digests["bins"])
