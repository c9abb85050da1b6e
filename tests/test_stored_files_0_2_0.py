"""Files that release 0.2.0 wrote still work. `data/release-0.2.0.tar.xz` holds its own output:

| Name | Command, with `--tier smoke` where it applies |
|---|---|
| passing, failing | `certify`; `certify --target fault:loop-sizes-swapped` |
| killed | `certify`, killed at its 90th program, which leaves only a journal |
| fuzzed | `fuzz --seed 1 --programs 100` on the same fault |
| bundle, results.jsonl, verified | `export`; its bundled simulator's replies; `verify` |
| shard-1, shard-2, merged | `certify --shard I/2`; `merge` |
"""

import json
import tarfile
from pathlib import Path

import pytest
from offline_kit import FAULT, edit_json

from ascert.conformance import load_report

ARCHIVE = Path(__file__).parent / "data/release-0.2.0.tar.xz"
VERDICTS = {
    **dict.fromkeys(("passing", "verified", "merged", "shard-1"), "conformant"),
    **dict.fromkeys(("failing", "fuzzed"), "nonconformant"),
    "killed": "incomplete",
}
SUITE_RUNS = [run for run in VERDICTS if run != "fuzzed"]


@pytest.fixture(autouse=True)
def _stored_files(cli):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(filter="data")


@pytest.mark.parametrize(("run", "verdict"), VERDICTS.items())
def test_a_report_renders_with_its_verdict(cli, run, verdict):
    for form in ("html", "md", "junit", "json"):
        assert cli("report", run, "--format", form, "--lang", "both")[0] == 0
    code, text = cli("report", run)
    assert code == 0 and text.splitlines()[-1].split()[1].rstrip(",") == verdict
    assert cli("diff", run, run)[0] == 0


@pytest.mark.mostly_slow
@pytest.mark.parametrize("run", SUITE_RUNS)
def test_a_run_is_audited_from_its_folder_alone(cli, run):
    code, text = cli("audit", run)
    assert code == 0, text


def test_a_forged_run_is_still_found(cli):
    edit_json(Path("failing/report.json"), lambda report: report.update(verdict="conformant"))
    assert cli("audit", "failing")[0] == 1


@pytest.mark.slow
def test_shards_merge_as_they_did(cli):
    assert cli("merge", "shard-2", "shard-1", "--out", "o")[0] == 0
    old, new = load_report("merged"), load_report("o")
    assert (new.cases, new.suite_version, new.amended_rules) == (old.cases, "1.1", [])
    assert cli("audit", "o")[0] == 0


@pytest.mark.slow
def test_an_export_is_verified_as_it_was(cli):
    assert cli("verify", "bundle", "results.jsonl", "--out", "o")[0] == 0
    old, new = load_report("verified"), load_report("o")
    assert [(c.id, c.status) for c in new.cases] == [(c.id, c.status) for c in old.cases]
    assert (new.suite_version, new.amended_rules) == ("1.1", [])
    assert cli("audit", "o")[0] == 0


@pytest.mark.parametrize("run", ["failing", "fuzzed"])
def test_failure_files_replay(cli, run):
    file = Path(run, load_report(run).causes[0].file)
    assert [cli("replay", file, "--target", f"fault:{FAULT}")[0], cli("replay", file)[0]] == [1, 0]


@pytest.mark.slow
def test_an_unchanged_device_has_no_regression_across_the_upgrade(cli):
    assert cli("certify", "--tier", "smoke", "--out", "o")[0] == 0
    assert cli("diff", "passing", "o")[0] == 0
    assert cli("diff", "passing", "failing")[0] == 1


def hit(cli, *paths):
    code, text = cli("cover", *paths, "--json")
    assert code == 0, text
    return set(json.loads(text)["hit"])


@pytest.mark.parametrize("run", VERDICTS)
def test_a_report_gains_no_figure_that_its_run_did_not_measure(cli, run):
    assert load_report(run).coverage is None
    assert "bins hit" not in cli("report", run, "--format", "md")[1]


@pytest.mark.slow
def test_a_run_of_the_suite_is_measured_from_its_journal(cli):
    whole = hit(cli, "passing")
    assert hit(cli, "merged") == hit(cli, "shard-1", "shard-2") == whole
    assert set() < hit(cli, "killed") < whole
    assert set() < hit(cli, "failing") <= whole
    cli("verify", "bundle", "results.jsonl", "--out", "o")
    assert hit(cli, "o") == hit(cli, "verified") != set()
    assert hit(cli, "bundle")


@pytest.mark.slow
def test_a_campaign_holds_too_little_but_its_failures_are_measured(cli):
    code, text = cli("cover", "fuzzed")
    assert code == 2 and "too little" in text
    assert hit(cli, "fuzzed/failures")
