"""A run's coverage figure depends on what was judged, and on nothing else."""

import json
import re
import signal
from pathlib import Path

import pytest
from farm import TARGET, arrange, run
from offline_kit import FAULT, edit_json

from ascert.conformance import certify, load_report
from ascert.conformance.certification import connect, run_suite
from ascert.conformance.coverage.bins import bins_of_spec
from ascert.conformance.journal.entries import Origin
from ascert.conformance.results import Scope
from ascert.conformance.running.runner import Request
from ascert.conformance.verdicts.record import conclude
from ascert.devices.faults import FAULTS
from ascert.devices.simple import Simple
from ascert.spec.loader import load_spec

pytestmark = [pytest.mark.usefixtures("cli"), pytest.mark.short_smoke]
SCOPE = ("--tier", "smoke", "--only", "loop", "--only", "ctrl")
CERTIFY = ("certify", *SCOPE)


def stored(folder):
    return load_report(folder).coverage, Path(folder, "bins.json").read_bytes()


def test_the_figure_is_in_the_summary_and_every_document(cli):
    code, text = cli(*CERTIFY, "--out", "o", "--lang", "both")
    report, names = load_report("o"), json.loads(Path("o/bins.json").read_bytes())["hit"]
    coverage, bins = report.coverage, bins_of_spec(load_spec(), report.scope.extensions)
    assert code == 0 and set(names) < set(bins.names)
    assert 0 < coverage.hit == len(names) and coverage.total == len(bins.names)
    for shown in (text, Path("o/report.md").read_text(), Path("o/report.html").read_text()):
        assert f"{coverage.hit} of {coverage.total} bins hit" in shown
        assert f"命中 {coverage.hit} 个覆盖仓" in shown
    table = Path("o/report.md").read_text().split("## Measured coverage")[1].split("\n## ")[0]
    for rule, count in coverage.rules.items():
        assert count.hit == sum(name.startswith(f"{rule}/") for name in names)
        assert re.search(rf"`{re.escape(rule)}` +\| +{count.hit:,} \| +{count.total:,} \|", table)
    assert names[0] not in Path("o/report.json").read_text()
    in_python = certify(Simple(), tier="smoke", only=["loop", "ctrl"]).coverage
    assert (in_python.rules, in_python.file) == (coverage.rules, None)


def test_a_report_renders_bins_of_rules_that_no_longer_exist(cli):
    cli(*CERTIFY, "--out", "o")
    later = {"hit": 9999, "total": 10000, "rules": {"<gone>": {"hit": 0, "total": 0}}, "new": 1}
    edit_json(Path("o/report.json"), lambda report: report.update(coverage=later))
    code, text = cli("report", "o", "--format", "html")
    assert code == 0 and "&lt;gone&gt;" in text and "(99.9%)" in text


@pytest.mark.slow
@pytest.mark.parametrize("target", ["simple", f"fault:{FAULT}"])
def test_jobs_shards_and_the_offline_route_give_the_same_bins(cli, target):
    command = (*CERTIFY, "--target", target)
    cli(*command, "--out", "plain")
    cli(*command, "--jobs", 2, "--out", "jobs")
    for number in (1, 2):
        cli(*command, "--shard", f"{number}/2", "--out", number)
    cli("merge", 1, 2, "--out", "merged")
    cli("export", "bundle", *SCOPE, "--target", target)
    cli("verify", "bundle", "plain/replies.jsonl", "--out", "verified")
    for folder in ("jobs", "merged", "verified"):
        assert stored(folder) == stored("plain"), folder
        assert cli("audit", folder)[0] == 0
    assert load_report("1").coverage.hit < load_report("merged").coverage.hit


@pytest.mark.slow
def test_a_merged_campaign_has_the_union(cli):
    for number in (1, 2):
        cli("fuzz", "--programs", 40, "--shard", f"{number}/2", "--out", number)
    cli("merge", 1, 2, "--out", "merged")
    one, two, both = (set(json.loads(stored(name)[1])["hit"]) for name in ("1", "2", "merged"))
    assert both == one | two != one and load_report("merged").coverage.hit == len(both)


@pytest.mark.slow
def test_a_merge_without_a_shards_bins_has_no_figure(cli):
    for number in (1, 2):
        cli(*CERTIFY, "--shard", f"{number}/2", "--out", number)
    Path("2/bins.json").write_bytes(Path("1/bins.json").read_bytes())
    code, text = cli("merge", 1, 2, "--out", "o")
    assert code == 2 and "not the list of bins" in text
    Path("2/bins.json").unlink()
    code, text = cli("merge", 1, 2, "--out", "o")
    assert code == 0 and "no coverage figure" in text and load_report("o").coverage is None
    assert cli("audit", "o")[0] == 0


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_killed_run_has_the_bins_of_its_replies_and_resumes_to_the_whole(cli, jobs):
    arrange()
    cli(*CERTIFY, *TARGET, "--out", "plain")
    command = (*CERTIFY, *TARGET, "--jobs", jobs, "--out", "o")
    arrange(at=14, signal="SIGKILL")
    assert run(*command)[0] == -signal.SIGKILL
    assert 0 < load_report("o").coverage.hit < load_report("plain").coverage.hit
    assert cli("audit", "o")[0] == 0
    arrange()
    assert cli(*command, "--resume")[0] == 0
    assert stored("o") == stored("plain")


class LosesResults:
    """Does each task twice, as a cluster does when it has lost the first result."""

    workers = 2

    def __init__(self, inner):
        self.inner = inner

    def map(self, task, items, in_order=True):
        return (list(self.inner.map(task, [item, item]))[1] for item in items)


class Reorders(LosesResults):
    def map(self, task, items, in_order=True):
        return reversed(list(self.inner.map(task, items)))


@pytest.mark.parametrize("cluster", [LosesResults, Reorders])
def test_a_result_that_is_lost_or_late_takes_no_bins_with_it(cluster):
    request = Request("certify", load_spec(), Scope(tier="smoke", only=("ctrl",)), Origin())
    with connect(Simple(), request.spec) as one, connect(Simple(), request.spec) as other:
        journals = run_suite(cluster(one), request), run_suite(other, request)
    remote, plain = (conclude(journal).report.coverage for journal in journals)
    assert remote == plain and plain.hit


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("file", "forge", "said"),
    [
        ("report.json", lambda report: report["coverage"].update(hit=10**6), "coverage.hit"),
        ("report.json", lambda report: report["coverage"].update(total=1), "coverage.total"),
        ("report.json", lambda report: report["coverage"]["rules"].popitem(), "coverage.rules"),
        ("bins.json", lambda bins: bins["hit"].append("more"), "not the list of bins"),
    ],
)
def test_an_audit_finds_a_forged_figure(cli, file, forge, said):
    cli(*CERTIFY, "--out", "o")
    edit_json(Path("o", file), forge)
    code, text = cli("audit", "o")
    assert code == 1 and said in text


@pytest.mark.slow
def test_the_file_of_bins_moves_with_its_run_and_spares_the_users(cli):
    cli(*CERTIFY, "--out", "o")
    cli(*CERTIFY, "--out", "o")
    assert stored("o/earlier/1") == stored("o")
    Path("mine").mkdir()
    Path("mine/bins.json").write_text("my own")
    for _ in range(2):
        assert cli(*CERTIFY, "--out", "mine")[0] == 0
        assert Path("mine", load_report("mine").coverage.file).read_bytes() == stored("o")[1]
        assert Path("mine/bins.json").read_text() == "my own"
    assert cli("audit", "mine")[0] == 0
    assert cli("cover", "mine") == cli("cover", "o")
    Path("mine/.ascert-files.json").unlink()
    cli(*CERTIFY, "--out", "mine")
    assert Path("mine/earlier/2/bins~2.json").exists() and Path("mine/bins.json").exists()


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["first-iteration-only", "gm-stride-has-32-bits"])
def test_bins_that_were_measured_ahead_of_a_failure_do_not_count(fault):
    """A device in this process is measured only after it has answered."""
    scope = {"tier": "smoke", "only": "loop"}
    supervised = certify(f"fault:{fault}", **scope)
    direct = certify(FAULTS[fault].device(), **scope)
    assert supervised.verdict == "nonconformant"
    assert supervised.digests["bins"] == direct.digests["bins"]
