"""Files that release 0.3.0 wrote still work. Its extension `vector` was Muls alone.

`data/release-0.3.0.tar.xz` holds its output for a few smoke cases: `passing` and `failing`
(on `fault:first-iteration-only`) from `certify`, and `bundle` from `export`, with `results.jsonl`.
"""

import tarfile
from pathlib import Path

import pytest
from msgspec.structs import replace

from ascert.conformance import load_report
from ascert.conformance.results import Scope
from ascert.conformance.verdicts.extensions import extension_states


@pytest.fixture(autouse=True)
def _stored_files(cli):
    with tarfile.open(Path(__file__).parent / "data/release-0.3.0.tar.xz") as archive:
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


def test_its_export_is_verified_under_its_own_rules(cli):
    assert cli("verify", "bundle", "results.jsonl", "--out", "o")[0] == 0
    report = load_report("o")
    assert (report.suite_version, report.amended_rules) == ("1.2", [])
    assert [case.id for case in report.cases] == [case.id for case in load_report("passing").cases]


def test_muls_alone_never_certifies_the_extension():
    whole = replace(load_report("passing"), scope=Scope(extensions=("vector",)))
    assert extension_states(whole)["vector"] == "passed"
