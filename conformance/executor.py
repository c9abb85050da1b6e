"""Where the work runs: here, in local processes, or on a Dask cluster. One interface serves all."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Protocol, TypeVar

from ascert.conformance.worker import Worker
from ascert.devices.process import DEFAULT_TIMEOUT, ProcessLink
from ascert.spec.rulebook import Spec

Item = TypeVar("Item")
Done = TypeVar("Done")


class Executor(Protocol):
    @property
    def workers(self) -> int: ...

    def map(
        self, task: Callable[[Worker, Item], Done], items: Iterable[Item], in_order: bool = True
    ) -> Iterator[Done]:
        """Results in the order of `items`, or else as they come. `items` is read lazily."""


def call(executor: Executor, task: Callable[[Worker, Item], Done], item: Item) -> Done:
    return next(executor.map(task, [item]))


class InlineExecutor:
    workers = 1

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def map(
        self, task: Callable[[Worker, Item], Done], items: Iterable[Item], in_order: bool = True
    ) -> Iterator[Done]:
        return (task(self._worker, item) for item in items)


@dataclass(frozen=True)
class Job:
    """What a worker needs to start its own copy of the device."""

    command: list[str]
    spec: Spec
    timeout: float = DEFAULT_TIMEOUT
    folder: str | None = None


@contextmanager
def open_executor(job: Job, jobs: int = 1, scheduler: str | None = None) -> Iterator[Executor]:
    """Every device process that it starts has ended by the time it exits."""
    if scheduler:
        from ascert.conformance.executor_dask import open_cluster

        with open_cluster(job, scheduler) as executor:
            yield executor
    elif jobs > 1:
        from ascert.conformance.executor_pool import open_pool

        with open_pool(job, jobs) as executor:
            yield executor
    else:
        with closing(ProcessLink(job.command, job.timeout, job.folder)) as link:
            yield InlineExecutor(Worker(link, job.spec))
