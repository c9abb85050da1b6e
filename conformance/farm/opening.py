"""Chooses the executor that --jobs and --scheduler ask for."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from ascert.conformance.running.executor import Executor, InlineExecutor, Job
from ascert.conformance.running.worker import Worker
from ascert.devices.transport.process import ProcessLink


@contextmanager
def open_executor(job: Job, jobs: int = 1, scheduler: str | None = None) -> Iterator[Executor]:
    """Every device process that it starts has ended by the time it exits."""
    if scheduler:
        from ascert.conformance.farm.dask import open_cluster

        with open_cluster(job, scheduler) as executor:
            yield executor
    elif jobs > 1:
        from ascert.conformance.farm.pool import open_pool

        with open_pool(job, jobs) as executor:
            yield executor
    else:
        with closing(ProcessLink(job.command, job.timeout, job.folder)) as link:
            yield InlineExecutor(Worker(link, job.spec))
