import errno
import os
import signal
import subprocess
import sys

import pytest
from offline_kit import FAULT, SMOKE, Sim, ascert, findings, live, sim_command, sim_target
from processes import eventually, is_running

from ascert.conformance import certify, load_report
from ascert.conformance.certification import run_suite
from ascert.conformance.farm.opening import open_executor
from ascert.conformance.journal.entries import Origin
from ascert.conformance.results import Scope
from ascert.conformance.running.executor import Job
from ascert.conformance.running.runner import Request
from ascert.conformance.verdicts.record import conclude
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec

pytestmark = [pytest.mark.short_smoke, pytest.mark.unmeasured]


def logged(log, event):
    """The process and the parent of each device that noted `event`."""
    rows = [line.split() for line in log.read_text().splitlines()] if log.exists() else []
    return [(int(pid), int(parent)) for name, pid, parent in rows if name == event]


def left_behind(log):
    return [pid for pid, _ in logged(log, "start") if is_running(pid)]


def certify_in_background(tmp_path, *options, timeout="100"):
    """A run whose device hangs; returns once it does."""
    log = tmp_path / "log"
    target = sim_target(hang_on="SetLoopModePara", log=str(log))
    command = [sys.executable, "-m", "ascert.cli", "certify", "--target", target, *SMOKE, *options]
    process = subprocess.Popen(
        [*command, "--timeout", timeout, "--out", tmp_path / "out"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    return process, log, eventually(lambda: logged(log, "hang"))[0][1]


def run_on(executor, progress=None):
    request = Request("certify", load_spec(), Scope(tier="smoke"), Origin())
    return conclude(run_suite(executor, request, progress=progress, shrink=False)).report


@pytest.mark.slow
@pytest.mark.measured
def test_jobs_change_nothing(tmp_path):
    log = tmp_path / "log"
    target = sim_target(fault=FAULT, log=str(log))
    assert ascert("certify", "--target", target, *SMOKE, "--jobs", 3, "--out", tmp_path)[0] == 1
    assert findings(load_report(tmp_path)) == findings(live(Sim(FAULT)))
    assert len({parent for _, parent in logged(log, "start")}) > 1 and not left_behind(log)
    assert ascert("audit", tmp_path)[0] == 0


@pytest.mark.slow
def test_fail_fast_with_jobs_stops_at_the_same_case(tmp_path):
    options = ("--target", f"fault:{FAULT}", "--fail-fast", "--jobs", 2)
    assert ascert("certify", *options, *SMOKE, "--out", tmp_path)[0] == 1
    assert findings(load_report(tmp_path)) == findings(live(Sim(FAULT), fail_fast=True))
    assert ascert("audit", tmp_path)[0] == 0


def test_a_device_that_cannot_start_is_an_error_with_jobs_too(tmp_path):
    code, text = ascert("certify", "--target", "exec:false", "--jobs", 2, "--out", tmp_path)
    assert code == 2 and "No handshake" in text


def test_workers_with_different_devices_give_no_pass():
    job = Job(sim_command(version="PID"), load_spec())
    with open_executor(job, jobs=2) as executor, pytest.raises(UserError) as error:
        run_on(executor)
    assert error.value.note.key == "offline.workers-differ"


@pytest.mark.slow
@pytest.mark.parametrize("event", ["interrupt", "worker killed", "parent killed"])
def test_no_hung_device_outlives_its_jobs(event, tmp_path):
    process, log, worker = certify_in_background(tmp_path, "--jobs", "2")
    pid = worker if event == "worker killed" else process.pid
    os.kill(pid, signal.SIGINT if event == "interrupt" else signal.SIGKILL)
    assert process.communicate(timeout=60)[1] == b""
    eventually(lambda: not left_behind(log) and not is_running(worker))
    if event != "parent killed":
        assert process.returncode == 3
        assert ascert("audit", tmp_path / "out")[0] == 0


@pytest.mark.parametrize("address", ["bogus://127.0.0.1:1", "127.0.0.1", "127.0.0.1:port"])
def test_a_malformed_scheduler_address_is_an_error(address, tmp_path):
    pytest.importorskip("distributed")
    code, text = ascert("certify", "--scheduler", address, "--out", tmp_path)
    assert code == 2 and address in text


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path_factory.mktemp("dask"),
        silence_logs=50,
    ) as cluster:
        yield cluster


@pytest.mark.slow
@pytest.mark.measured
def test_a_cluster_that_loses_a_worker_finds_the_same(cluster, tmp_path):
    log = tmp_path / "log"

    def kill_a_worker(done, total):
        if done == 40:
            os.kill(logged(log, "start")[0][1], signal.SIGKILL)

    job = Job(sim_command(fault=FAULT, log=str(log)), load_spec())
    with open_executor(job, scheduler=cluster.scheduler_address) as executor:
        report = run_on(executor, kill_a_worker)
    assert findings(report) == findings(live(Sim(FAULT)))
    assert len({parent for _, parent in logged(log, "start")}) > 1 and not left_behind(log)


@pytest.mark.slow
@pytest.mark.parametrize(("number", "timeout"), [(signal.SIGINT, "100"), (signal.SIGKILL, "1")])
def test_a_cluster_keeps_no_device_of_a_run_that_is_over(cluster, number, timeout, tmp_path):
    options = ("--scheduler", cluster.scheduler_address)
    process, log, _ = certify_in_background(tmp_path, *options, timeout=timeout)
    process.send_signal(number)
    process.communicate(timeout=60)
    eventually(lambda: not left_behind(log))
    if number == signal.SIGINT:
        assert process.returncode == 3
        assert ascert("audit", tmp_path / "out")[0] == 0


@pytest.mark.slow
def test_a_result_outlives_the_worker_that_made_it(cluster):
    with open_executor(Job(sim_command(), load_spec()), 1, cluster.scheduler_address) as executor:
        future = executor.wait([executor.submit(lambda _, number: number + 1, 1)])
        cluster.scale(0)
        eventually(lambda: not cluster.scheduler.workers)
        try:
            assert future.result(timeout=5)[1] == 2
        finally:
            cluster.scale(2)
            cluster.wait_for_workers(2)


@pytest.mark.slow
def test_a_cluster_that_loses_every_worker_leaves_the_run_incomplete(cluster, monkeypatch):
    monkeypatch.setattr("ascert.conformance.farm.dask.WORKER_WAIT_SECONDS", 1)

    def end_the_workers(done, total):
        if done == 1:
            cluster.scale(0)
            eventually(lambda: not cluster.scheduler.workers)

    with open_executor(Job(sim_command(), load_spec()), 1, cluster.scheduler_address) as executor:
        report = run_on(executor, end_the_workers)
    cluster.scale(2)
    assert (report.verdict, report.ended_early.key) == ("incomplete", "run.workers-lost")


def test_workers_that_cannot_start_are_named_as_the_cause(monkeypatch):
    def fork():
        raise BlockingIOError(errno.EAGAIN, "Resource temporarily unavailable")

    monkeypatch.setattr(os, "fork", fork)
    with pytest.raises(UserError, match="Cannot start 2 worker processes: Resource temporarily"):
        certify("simple", tier="smoke", jobs=2)
