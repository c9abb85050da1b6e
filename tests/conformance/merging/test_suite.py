import shutil
from datetime import UTC, datetime

import pytest
from offline_kit import FAULT, SMOKE, Sim, ascert, edit_json, findings, interrupt_after, live

from ascert.conformance import load_report
from ascert.conformance.results import Waiver

pytestmark = [pytest.mark.short_smoke, pytest.mark.unmeasured]
CTRL = {"only": ("ctrl",)}


def run_shards(folder, devices, hows=None, **how):
    paths = [folder / str(number) for number in range(1, len(devices) + 1)]
    for index, device in enumerate(devices):
        own = (hows or {}).get(index, {})
        live(device, paths[index], shard=(index + 1, len(devices)), **how | own)
    return paths


def merge(paths, folder):
    """The merged report, which must audit."""
    code, text = ascert("merge", *reversed(paths), "--out", folder / "merged")
    assert code != 2, text
    audited, text = ascert("audit", folder / "merged")
    assert audited == 0, text
    report = load_report(folder / "merged")
    assert code == {"conformant": 0, "nonconformant": 1, "incomplete": 3}[report.verdict]
    return report


@pytest.mark.slow
@pytest.mark.measured
@pytest.mark.parametrize(
    ("options", "how"),
    [
        ({}, {}),
        ({"aborts": True}, CTRL),
        ({"checks": False}, CTRL),
        ({"crash_on": "SetAtomicAdd"}, {"only": ("atomic",)}),
        ({"fault": FAULT}, {}),
        ({"fault": FAULT}, {"waivers": [Waiver("known", "loop")], "only": ("loop",)}),
        ({}, {"waivers": [Waiver("fixed since", "ctrl")], **CTRL}),
        ({}, {"pinned": {"open.power-on-48": "one"}}),
    ],
    ids=str,
)
def test_the_merged_run_is_the_unsplit_run(options, how, tmp_path):
    whole = live(Sim(**options), tmp_path / "whole", **how)
    merged = merge(run_shards(tmp_path, [Sim(**options)] * 3, **how), tmp_path)
    assert findings(merged) == findings(whole)
    assert (merged.scope, merged.digests) == (whole.scope, whole.digests)


@pytest.mark.mostly_slow
@pytest.mark.parametrize("how", [{}, {"only": ("cast",)}])
def test_shards_that_take_different_readings_fail(how, tmp_path):
    devices = [Sim(), Sim(readings={"open.power-on-48": "one"})]
    paths = run_shards(tmp_path, devices, **how)
    assert {load_report(path).verdict for path in paths} == {"conformant"}
    merged = merge(paths, tmp_path)
    assert merged.verdict == "nonconformant"
    assert [(c.rule, c.cases) for c in merged.causes] == [
        ("open.power-on-48", ["probe/ctrl/power-on-48"])
    ]


def test_a_probe_that_one_shard_skipped_is_not_run(tmp_path):
    class SkipsOnce(Sim):
        skipped = False

        def run(self, steps):
            skipped, self.skipped = self.skipped, True
            return super().run(steps) if skipped else {"msg": "skip"}

    merged = merge(run_shards(tmp_path, [Sim(), SkipsOnce()]), tmp_path)
    (left_out,) = [case for case in merged.cases if case.status != "pass"]
    assert left_out.id.startswith("probe/") and left_out.status == "not-run"
    assert merged.verdict == "incomplete"


@pytest.mark.mostly_slow
@pytest.mark.parametrize("cases", [1, 30])
def test_an_interrupted_shard_leaves_the_whole_incomplete(cases, tmp_path):
    paths = run_shards(tmp_path, [Sim(), Sim()], {1: {"progress": interrupt_after(cases)}})
    merged = merge(paths, tmp_path)
    assert (merged.verdict, merged.ended_early.key) == ("incomplete", "run.interrupted")


def test_a_waiver_that_expired_between_shards_is_expired(tmp_path):
    how = {"waivers": [Waiver("known", "loop", expires="2020-06-01")], "only": ("loop",)}
    early = {0: {"started": datetime(2020, 1, 1, tzinfo=UTC)}}
    merged = merge(run_shards(tmp_path, [Sim(FAULT)] * 2, early, **how), tmp_path)
    assert [result.state for result in merged.waivers] == ["expired"]


@pytest.mark.slow
def test_shrunk_failure_files_are_carried_over(tmp_path):
    target, paths = ("--target", f"fault:{FAULT}"), [tmp_path / "1", tmp_path / "2"]
    for path in paths:
        shard = ("--shard", f"{path.name}/2")
        ascert("certify", *target, *SMOKE, "--only", "loop", *shard, "--out", path)
    merged = merge(paths, tmp_path)
    shrunk = {(p / c.file).read_bytes() for p in paths for c in load_report(p).causes}
    assert {(tmp_path / "merged" / cause.file).read_bytes() for cause in merged.causes} <= shrunk
    for case in (case for case in merged.cases if case.failure):
        assert f'"id": "{case.id}"' in (tmp_path / "merged" / case.file).read_text()
    assert ascert("replay", tmp_path / "merged" / merged.causes[0].file, *target)[0] == 1


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    return run_shards(tmp_path_factory.mktemp("shards"), [Sim()] * 3, **CTRL)


@pytest.fixture
def paths(originals, tmp_path):
    return [shutil.copytree(path, tmp_path / path.name) for path in originals]


def refusal(paths):
    out = paths[0].parent / "merged"
    code, text = ascert("merge", *paths, "--out", out)
    assert code == 2 and not out.exists()
    return text


def test_gaps_and_duplicates_are_refused(paths):
    assert "missing: 2/3" in refusal(paths[::2])
    assert "both shard 1/3" in refusal([*paths, paths[0] / "report.json"])


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda r: r.update(ascert_version="9"), "`ascert_version`"),
        (lambda r: r.update(suite_version="9"), "`suite_version`"),
        (lambda r: r.update(report_version=9), "format version 9"),
        (lambda r: r.update(kind="fuzz"), "`kind`"),
        (lambda r: r["spec"]["rules"].pop(), "`spec`"),
        (lambda r: r["device"].update(build="other"), "`device`"),
        (lambda r: r["scope"].update(tier="full"), "`scope.tier`"),
        (lambda r: r["scope"].update(shard=[2, 4]), "`scope.shard`"),
        (lambda r: r["scope"].update(shard=None), "not the report of a run with --shard"),
        (lambda r: r["waivers"].append({"waiver": {"reason": "x"}, "state": "used"}), "`waivers`"),
        (lambda r: r["cases"].pop(), "exactly the cases"),
        (lambda r: r["cases"].append(r["cases"][0]), "exactly the cases"),
        (lambda r: r["cases"][0].update(status="waived"), "damaged"),
        (
            lambda r: r["readings"].append({"point": "x", "state": "open", "readings": ["y"]}),
            "damaged",
        ),
        (lambda r: r["digests"].update(replies="0"), "not the file of replies"),
    ],
)
def test_a_shard_that_does_not_belong_is_refused(paths, change, said):
    edit_json(paths[1] / "report.json", change)
    assert said in refusal(paths)


def test_bare_reports_merge_but_cannot_be_audited(paths, tmp_path):
    bare = [shutil.copy(path / "report.json", tmp_path / f"{path.name}.json") for path in paths]
    code, text = ascert("merge", *bare, "--out", tmp_path / "merged")
    assert code == 0 and "cannot be audited" in text
    assert ascert("audit", tmp_path / "merged")[0] == 2
