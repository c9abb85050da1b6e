import pytest
from offline_kit import FAULT, ascert, findings, sim_target

from ascert.conformance import load_report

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


def test_a_merged_campaign_sums_its_effort(tmp_path):
    merged, shards = merged_run(tmp_path, FUZZ, "simple", "simple")
    assert (merged.verdict, merged.kind, merged.effort.seed) == ("conformant", "fuzz", 7)
    assert merged.effort.programs == sum(shard.effort.programs for shard in shards) > 100
    ascert(*FUZZ[:-1], "8", "--shard", "2/2", "--out", tmp_path / "2")
    code, text = ascert("merge", tmp_path / "1", tmp_path / "2", "--out", tmp_path / "m")
    assert code == 2 and "seed" in text


def test_a_finding_of_several_shards_is_there_once(tmp_path):
    target = f"fault:{FAULT}"
    command = ("fuzz", "--programs", "3000", "--fail-fast")
    merged, shards = merged_run(tmp_path, command, target, target)
    found = {cause.example for shard in shards for cause in shard.causes}
    assert found and sorted(cause.example for cause in merged.causes) == sorted(found)
    assert ascert("replay", tmp_path / "merged" / merged.causes[0].file, "--target", target)[0] == 1


@pytest.mark.parametrize("command", [FUZZ, ("sweep", "--only", "cast/half-to-hifloat8/*/power-on")])
def test_shards_that_take_different_readings_fail(command, tmp_path):
    other = sim_target(readings={"open.power-on-48": "one"})
    merged, shards = merged_run(tmp_path, command, sim_target(), other)
    assert [shard.verdict for shard in shards] == ["conformant"] * 2
    assert [cause.rule for cause in merged.causes] == ["open.power-on-48"]
    assert merged.verdict == "nonconformant"
