import tarfile
from pathlib import Path

import pytest
from offline_kit import FAULT, ascert, edit_json, findings, sim_target

from ascert.conformance import load_report

pytestmark = pytest.mark.unmeasured

SWEEP = ("sweep", "--only", "cast/int16-to-half/*", "--only", "cast/half-to-bfloat16/rint")
FUZZ = ("fuzz", "--programs", "150", "--seed", "7")


def merged_run(tmp_path, command, *targets):
    paths = [tmp_path / str(number) for number in range(1, len(targets) + 1)]
    for path, target in zip(paths, targets, strict=True):
        shard = f"{path.name}/{len(paths)}"
        code, text = ascert(*command, "--target", target, "--shard", shard, "--out", path)
        assert code != 2, text
    code, text = ascert("merge", *paths, "--out", tmp_path / "merged")
    assert code != 2, text
    return load_report(tmp_path / "merged"), [load_report(path) for path in paths]


@pytest.mark.slow
def test_a_merged_sweep_is_the_unsplit_sweep(tmp_path):
    target = "fault:floor-is-trunc"
    merged, _ = merged_run(tmp_path, SWEEP, target, target)
    assert ascert(*SWEEP, "--target", target, "--jobs", 2, "--out", tmp_path / "whole")[0] == 1
    whole = load_report(tmp_path / "whole")
    assert findings(merged) == findings(whole)
    assert (merged.effort, merged.digests, merged.cases) == (
        whole.effort,
        whole.digests,
        whole.cases,
    )
    for name in (case.file for case in merged.cases if case.failure):
        assert (tmp_path / "merged" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


@pytest.mark.slow
def test_a_merged_campaign_sums_its_effort(tmp_path):
    merged, shards = merged_run(tmp_path, FUZZ, "simple", "simple")
    assert (merged.verdict, merged.kind, merged.effort.seed) == ("conformant", "fuzz", 7)
    assert merged.effort.programs == sum(shard.effort.programs for shard in shards) > 100
    ascert(*FUZZ[:-1], "8", "--shard", "2/2", "--out", tmp_path / "2")
    code, text = ascert("merge", tmp_path / "1", tmp_path / "2", "--out", tmp_path / "m")
    assert code == 2 and "seed" in text


@pytest.mark.slow
def test_a_finding_of_several_shards_is_there_once(tmp_path):
    target = f"fault:{FAULT}"
    command = ("fuzz", "--programs", "3000", "--fail-fast")
    merged, shards = merged_run(tmp_path, command, target, target)
    found = {cause.example for shard in shards for cause in shard.causes}
    assert found and sorted(cause.example for cause in merged.causes) == sorted(found)
    assert ascert("replay", tmp_path / "merged" / merged.causes[0].file, "--target", target)[0] == 1


@pytest.mark.slow
@pytest.mark.parametrize("command", [FUZZ, ("sweep", "--only", "cast/half-to-hifloat8/*/power-on")])
def test_shards_that_take_different_readings_fail(command, tmp_path):
    other = sim_target(readings={"open.power-on-48": "one"})
    merged, shards = merged_run(tmp_path, command, sim_target(), other)
    assert [shard.verdict for shard in shards] == ["conformant"] * 2
    assert [cause.rule for cause in merged.causes] == ["open.power-on-48"]
    assert merged.verdict == "nonconformant"


HALVES = ("sweep", "--only", "cast/half-to-int8/floor/saturate", "--only", "cast/int8-to-half")


def test_shards_split_the_inputs_of_each_sweep(tmp_path):
    merged, shards = merged_run(tmp_path, HALVES, *["simple"] * 3)
    assert [shard.effort.inputs for shard in shards] == [21844 + 84, 21846 + 86, 21846 + 86]
    assert [(c.swept.first, c.swept.past, c.swept.judged) for c in merged.cases] == [
        (0, count, count) for count in (65536, 256)
    ]
    assert merged.verdict == "conformant"


def test_a_shard_of_all_floats_runs_its_part_alone(tmp_path):
    only = ("--only", "cast/float-to-half/rint/keep")
    assert ascert("sweep", *only, "--shard", "3/65536", "--out", tmp_path)[0] == 0
    (case,) = load_report(tmp_path).cases
    assert (case.swept.first, case.swept.judged) == (2 << 16, 1 << 16)
    assert ascert("sweep", "--only", "cast/int8-to-half", "--shard", "1/129")[0] == 2


@pytest.mark.mostly_slow
@pytest.mark.parametrize("change", [{"first": 2}, {"past": 32766}, {"past": 32770}, None])
def test_a_gap_or_an_overlap_in_the_inputs_is_refused(tmp_path, change):
    merged_run(tmp_path, HALVES, "simple", "simple")

    def edit(report):
        case = report["cases"][0]
        case["swept"] = change and case["swept"] | change

    edit_json(tmp_path / "1/report.json", edit)
    code, text = ascert("merge", tmp_path / "1", tmp_path / "2", "--out", tmp_path / "m")
    assert code == 2 and "a gap or an overlap" in text


@pytest.mark.slow
def test_a_killed_shard_leaves_its_sweeps_unfinished_until_it_is_resumed(tmp_path):
    merged_run(tmp_path, HALVES, "simple", "simple")
    journal = tmp_path / "2/journal.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    last = max(at for at, line in enumerate(lines) if "cast/int8-to-half" in line)
    journal.write_text("".join(lines[:last]))
    (tmp_path / "2/report.json").unlink()
    merge = ("merge", tmp_path / "1", tmp_path / "2", "--out", tmp_path / "m")
    assert ascert(*merge)[0] == 3
    assert [case.status for case in load_report(tmp_path / "m").cases] == ["pass", "not-run"]
    resumed = ("--target", "simple", "--shard", "2/2", "--out", tmp_path / "2", "--resume")
    assert (ascert(*HALVES, *resumed)[0], ascert(*merge)[0]) == (0, 0)
    assert load_report(tmp_path / "m").effort.inputs == 65536 + 256


def test_sweep_shards_of_0_3_0_still_merge(cli):
    """The archive holds that release's `SWEEP` on the fault floor-is-trunc, in two shards."""
    with tarfile.open(Path(__file__).parents[2] / "data/sweep-shards-0.3.0.tar.xz") as archive:
        archive.extractall(filter="data")
    shards = [load_report(name) for name in "12"]
    for _ in range(2):
        assert cli("merge", "2", "1", "--out", "o")[0] == 1
        merged = load_report("o")
        assert {c.id: c.status for c in merged.cases} == {
            c.id: c.status for shard in shards for c in shard.cases
        }
        assert merged.effort.inputs == 65536 * len(merged.cases)
        assert (merged.suite_version, merged.amended_rules) == ("1.2", [])
        Path("1/report.json").unlink(missing_ok=True)  # as if it had been killed
    Path("2/journal.jsonl").unlink()
    assert "journal.jsonl" in cli("merge", "1", "2", "--out", "o")[1]
