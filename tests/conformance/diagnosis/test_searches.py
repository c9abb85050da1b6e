"""The causes of `fuzz` and `sweep`, and the rule that each route names for one bug."""

import json
import re

import known_bugs
import pytest
from fuzzing import search
from known_bugs import FlushesSubnormals, Having, LosesTheSign
from offline_kit import ascert

from ascert.conformance import load_report
from ascert.conformance.running.tester import Nonconformance, Tester
from ascert.conformance.running.worker import Worker
from ascert.conformance.verdicts.record import conclude
from ascert.devices.faults import make
from ascert.devices.simple import Simple
from ascert.devices.transport.inprocess import InProcessLink
from ascert.spec.loader import load_spec

TWO_BUGS = f"python:{known_bugs.__file__}:TwoInexactCasts"
PAIRS = ("--only", "cast/int8-to-half", "--only", "cast/half-to-float")
RIGHT = (
    "--only",
    "cast/uint8-to-half",
    "--only",
    "cast/int16-to-half",
    "--only",
    "cast/bfloat16-to-float",
)
SWEEP, FUZZ = ("sweep", *PAIRS, *RIGHT), ("fuzz", "--programs", 120, "--seed", 1, *PAIRS)


def blamed_by_pytest(device, file):
    try:
        Tester(Worker(InProcessLink(device), load_spec())).check(
            json.loads(file.read_text())["steps"]
        )
    except Nonconformance as error:
        return str(error).partition(":")[0]
    return None


def assert_a_cause_for_each_bug(folder):
    """Each file fails with one of the bugs, and passes with the other."""
    report, shown = load_report(folder), []
    assert [cause.rule for cause in report.causes] == ["cast.exact"] * 2
    for cause in report.causes:
        bugs = FlushesSubnormals, LosesTheSign
        (bug,) = (each for each in bugs if blamed_by_pytest(each(), folder / cause.file))
        assert cause.conditions[0].wrong > 1
        shown.append(bug)
    assert len(set(shown)) == 2
    return report


@pytest.mark.slow
@pytest.mark.parametrize("command", [SWEEP, FUZZ], ids=["sweep", "fuzz"])
def test_two_bugs_under_one_rule_are_two_causes(command, tmp_path):
    code, text = ascert(*command, "--target", TWO_BUGS, "--out", tmp_path, "--lang", "zh")
    assert code == 1 and len(re.findall(r"\d +cast.exact .*Cast，", text)) == 2
    report = assert_a_cause_for_each_bug(tmp_path)
    (tmp_path / "report.json").unlink()  # as after a kill, only the journal is left
    stored = load_report(tmp_path).causes
    assert [(c.cases, c.conditions) for c in stored] == [
        (c.cases, c.conditions) for c in report.causes
    ]


@pytest.mark.slow
@pytest.mark.parametrize("command", [SWEEP, FUZZ], ids=["sweep", "fuzz"])
def test_shards_are_diagnosed_together_if_they_come_with_their_journals(command, tmp_path):
    shards = [tmp_path / "1", tmp_path / "2"]
    for shard in shards:
        ascert(*command, "--target", TWO_BUGS, "--shard", f"{shard.name}/2", "--out", shard)
    assert ascert("merge", *shards, "--out", tmp_path / "whole")[0] == 1
    assert_a_cause_for_each_bug(tmp_path / "whole")
    for shard in shards:
        (shard / "journal.jsonl").unlink()
    assert ascert("merge", *shards, "--out", tmp_path / "bare")[0] == 1
    bare = load_report(tmp_path / "bare")
    assert {cause.rule for cause in bare.causes} == {"cast.exact"}
    assert all((tmp_path / "bare" / cause.file).exists() for cause in bare.causes)


@pytest.mark.slow
def test_one_bug_under_several_rules_is_one_cause():
    class Truncates(Simple):
        def hello(self):
            return super().hello() | {"ops": ["Cast"]}

        def cast(self, step, src):
            is_rounded = step["dstType"] == "half" and step["roundMode"] != "UNKNOWN"
            return super().cast(step | {"roundMode": "TRUNC"} if is_rounded else step, src)

    (cause,) = conclude(search(Truncates(), 300)).report.causes
    assert len(cause.cases) > 2 and cause.as_if.in_("en") == "roundMode were TRUNC"


@pytest.mark.slow
def test_samples_are_kept_only_after_a_failure_and_only_so_many(monkeypatch):
    assert not search(Simple(), 30).samples
    monkeypatch.setattr("ascert.fuzz.sampling._FAILURES_A_KIND", ((5, 5),))
    monkeypatch.setattr("ascert.fuzz.sampling._MOST_PASSES", 5)
    assert len(search(Having("first-iteration-only"), 150).samples) == 10


def test_a_sweep_of_a_bug_in_one_lane_has_a_file_that_fails(tmp_path):
    target = f"python:{known_bugs.__file__}:SpoilsOneLane"
    assert ascert("sweep", "--only", "cast/int8-to-half", "--target", target, "--out", tmp_path)[0]
    cause = load_report(tmp_path).causes[0]
    assert blamed_by_pytest(known_bugs.SpoilsOneLane(), tmp_path / cause.file) == cause.rule


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rule", "only"),
    [
        ("KeepsNan", "cast.nan", "cast/half-to-bfloat16"),
        ("floor-is-trunc", "cast.round.floor", "cast/int16-to-half"),
        ("bit-50-skips-e5m2", "ctrl.field.nan-saturation", "cast/float-to-e5m2"),
    ],
)
def test_every_route_names_the_same_rule(name, rule, only, tmp_path):
    known = getattr(known_bugs, name, None)
    target = f"python:{known_bugs.__file__}:{name}" if known else f"fault:{name}"
    commands = {
        "certify": ["--only", "cast/triples/nan-saturation"],
        "fuzz": ["--programs", 3000, "--seed", 1, "--fail-fast"],
    }
    for command, options in (commands | ({} if "float-" in only else {"sweep": []})).items():
        folder = tmp_path / command
        ascert(command, *options, "--only", only, "--target", target, "--out", folder)
        (cause,) = load_report(folder).causes
        _, replayed = ascert("replay", folder / cause.file, "--target", target)
        by_pytest = blamed_by_pytest(known() if known else make(name), folder / cause.file)
        assert (cause.rule, re.search(r"rule +(\S+)", replayed)[1], by_pytest) == (rule,) * 3
