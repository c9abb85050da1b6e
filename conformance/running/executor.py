"""Where the work runs: here, in local processes, or on a Dask cluster. One interface serves all."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeVar

from ascert.conformance.running.worker import Worker
from ascert.devices.transport.process import DEFAULT_TIMEOUT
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
