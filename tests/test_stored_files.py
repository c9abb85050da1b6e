"""Files that release 0.1.0 wrote still work. `data/release-0.1.0.tar.xz` holds its own output:

| Name | Command, with `--tier smoke` where it applies |
|---|---|
| failing, fail-fast, waived | `certify --target fault:loop-sizes-swapped`; with `--fail-fast`; with `waivers.yaml` |
| waivers.yaml | `waive failing` |
| bundle, results.jsonl, verified | `export`; its bundled simulator's replies; `verify` |
| merged | `merge` of two shards of `--only loop` on the same fault |
| aborting, aborting-bundle, aborting-results.jsonl | the same three for a device that refuses by dying |
| amended, amended-bundle | `certify --target model` and `export`, with `--spec chip` |
| fuzzed, swept, half-swept | `fuzz` and `sweep` on faults; an interrupted sweep with its checkpoint |
"""  # noqa: E501

import json
import tarfile
from pathlib import Path

import pytest
from offline_kit import FAULT, edit_json, findings

from ascert.conformance import load_report

ARCHIVE = Path(__file__).parent / "data/release-0.1.0.tar.xz"
FAULTY = ("--target", f"fault:{FAULT}")
SUITE_RUNS = {
    **dict.fromkeys(("failing", "fail-fast", "waived", "verified", "merged"), "bundle"),
    "aborting": "aborting-bundle",
    "amended": "amended-bundle",
}


@pytest.fixture(autouse=True)
def _stored_files(cli):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(filter="data")


@pytest.mark.parametrize("run", [*SUITE_RUNS, "fuzzed", "swept", "half-swept"])
def test_a_report_renders_with_its_verdict(cli, run):
    stored = json.loads(Path(run, "report.json").read_bytes())
    for form in ("html", "md", "junit", "json"):
        assert cli("report", run, "--format", form, "--lang", "both")[0] == 0
    code, text = cli("report", run)
    assert code == 0 and text.splitlines()[-1].split()[1].rstrip(",") == stored["verdict"]
    assert cli("diff", run, run)[0] == 0


@pytest.mark.mostly_slow
@pytest.mark.parametrize(("run", "bundle"), SUITE_RUNS.items())
def test_a_run_is_audited_with_an_export_and_not_accused_without(cli, run, bundle):
    code, text = cli("audit", run, "--bundle", bundle)
    assert code == 0, text
    code, text = cli("audit", run)
    assert code == 2 and "--bundle" in text and "does not agree" not in text


def test_an_export_of_other_cases_accuses_nobody(cli):
    assert cli("audit", "failing", "--bundle", "aborting-bundle")[0] == 2
    assert cli("export", "new", "--tier", "smoke")[0] == 0
    assert cli("audit", "failing", "--bundle", "new")[0] == 2


def test_a_forged_run_is_still_found(cli):
    edit_json(Path("failing/report.json"), lambda report: report.update(verdict="conformant"))
    assert cli("audit", "failing", "--bundle", "bundle")[0] == 1


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("bundle", "results", "run"),
    [
        ("bundle", "results.jsonl", "verified"),
        ("aborting-bundle", "aborting-results.jsonl", "aborting"),
    ],
)
def test_an_export_is_verified_as_it_was(cli, bundle, results, run):
    assert cli("verify", bundle, results, "--out", "o")[0] == 0
    old, new = load_report(run), load_report("o")
    assert [(c.id, c.status) for c in new.cases] == [(c.id, c.status) for c in old.cases]
    assert (new.suite_version, new.amended_rules) == ("1.0", [])
    assert cli("audit", "o")[0] == 0


@pytest.mark.slow
def test_failure_files_replay(cli):
    for run, target in (("failing", FAULTY), ("fuzzed", FAULTY)):
        file = Path(run, load_report(run).causes[0].file)
        assert [cli("replay", file, *target)[0], cli("replay", file)[0]] == [1, 0]


@pytest.mark.unmeasured
@pytest.mark.slow
@pytest.mark.short_smoke
def test_waivers_still_excuse_their_cases(cli):
    cli("certify", "--tier", "smoke", *FAULTY, "--waivers", "waivers.yaml", "--out", "o")
    states = {(result.state, result.waiver.reason) for result in load_report("o").waivers}
    assert ("used", "已知问题") in states and {state for state, _ in states} <= {
        "used",
        "out-of-scope",
    }


@pytest.mark.unmeasured
@pytest.mark.slow
def test_amendments_still_hold(cli):
    amended = ("certify", "--tier", "smoke", "--spec", "chip")
    assert [cli(*amended)[0], cli(*amended, "--target", "model")[0]] == [1, 0]


def test_a_folder_is_reused_and_its_checkpoint_starts_afresh(cli):
    before = findings(load_report("half-swept"))
    code, text = cli("sweep", "--only", "cast/half-to-float", "--out", "half-swept", "--resume")
    assert code == 0 and "a new one starts" in text
    assert findings(load_report("half-swept/earlier/1")) == before


@pytest.mark.slow
def test_an_unchanged_device_has_no_regression_across_the_upgrade(cli):
    assert cli("certify", "--tier", "smoke", "--out", "o")[0] == 0
    assert cli("diff", "verified", "o")[0] == 0


@pytest.mark.unmeasured
@pytest.mark.slow
def test_the_whole_of_the_earlier_rules_count_as_an_amendment(cli):
    Path("old").mkdir()
    rules = json.loads(Path("verified/report.json").read_bytes())["spec"]
    Path("old/rules.json").write_text(json.dumps(rules))
    code, text = cli("certify", "--tier", "smoke", "--spec", "old")
    assert code == 0 and "conformant, in a narrowed scope, under amended rules" in text


@pytest.mark.slow
def test_a_run_that_kept_no_programs_is_not_measured_as_nothing(cli):
    code, text = cli("cover", "failing")
    assert code == 2 and "too little" in text
    assert [cli("cover", path)[0] for path in ("failing/failures", "bundle")] == [0, 0]
