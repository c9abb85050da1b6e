"""Where the work runs: here, in local processes, or on a Dask cluster. One interface serves all."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, Protocol, TypeVar
from uuid import uuid4

from ascert.conformance.worker import Worker
from ascert.devices.process import DEFAULT_TIMEOUT, ProcessLink
from ascert.spec.language import UserError
from ascert.spec.rulebook import Spec

Item = TypeVar("Item")
Done = TypeVar("Done")
_TASKS_AHEAD = 4  # for each worker
_CONNECT_SECONDS = 10
_WORKER_WAIT_SECONDS = 600


class Executor(Protocol):
    workers: int

    def map(self, task: Callable[[Worker, Item], Done], items: Iterable[Item]) -> Iterator[Done]:
        """Results in the order of `items`, which is read lazily and may be endless."""


def call(executor: Executor, task: Callable[[Worker, Item], Done], item: Item) -> Done:
    return next(executor.map(task, [item]))


class InlineExecutor:
    workers = 1

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def map(self, task: Callable[[Worker, Item], Done], items: Iterable[Item]) -> Iterator[Done]:
        return (task(self._worker, item) for item in items)


@dataclass(frozen=True)
class Job:
    """What a worker needs to start its own copy of the device."""

    command: list[str]
    spec: Spec
    timeout: float = DEFAULT_TIMEOUT
    folder: str | None = None
    key: str = field(default_factory=lambda: uuid4().hex)

    def start(self) -> Worker:
        return Worker(ProcessLink(self.command, self.timeout, self.folder), self.spec)


@contextmanager
def open_executor(job: Job, jobs: int = 1, scheduler: str | None = None) -> Iterator[Executor]:
    """Every device process that it starts has ended by the time it exits."""
    if scheduler or jobs > 1:
        with _cluster(job, scheduler) if scheduler else _pool(job, jobs) as executor:
            yield executor
        return
    worker = job.start()
    try:
        yield InlineExecutor(worker)
    finally:
        worker.link.close()


@dataclass
class _FuturesExecutor:
    submit: Callable[..., Any]
    workers: int
    lost: tuple[type[BaseException], ...]

    def map(self, task: Callable[[Worker, Item], Done], items: Iterable[Item]) -> Iterator[Done]:
        waiting = iter(items)
        running: deque[Any] = deque()
        try:
            while True:
                room = _TASKS_AHEAD * self.workers - len(running)
                running.extend(self.submit(task, item) for item in islice(waiting, room))
                if not running:
                    return
                yield running.popleft().result()
        except self.lost:
            raise UserError("run.workers-lost") from None
        finally:
            for future in running:
                future.cancel()


_workers: dict[tuple[str, int], Worker] = {}  # this process's devices, by job and thread


def _run_task(job: Job, task: Callable[[Worker, Item], Done], item: Item) -> Done:
    key = (job.key, threading.get_ident())
    if key not in _workers:
        _workers[key] = job.start()
    return task(_workers[key], item)


def _end_devices(job_key: str) -> None:
    for key in [key for key in _workers if key[0] == job_key]:
        _workers.pop(key).link.close()


def _prepare_process(job_key: str) -> None:
    def stop(*_: object) -> None:
        _end_devices(job_key)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    signal.signal(signal.SIGTERM, stop)


@contextmanager
def _pool(job: Job, jobs: int) -> Iterator[Executor]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork")  # the workers inherit the imports
    pool = ProcessPoolExecutor(jobs, context, _prepare_process, (job.key,))
    try:
        yield _FuturesExecutor(
            lambda *task: pool.submit(_run_task, job, *task), jobs, (BrokenExecutor,)
        )
    finally:
        ours = set(multiprocessing.active_children()) - others
        pool.shutdown(wait=False, cancel_futures=True)
        for process in ours:
            process.terminate()
        for process in ours:
            process.join()


@contextmanager
def _cluster(job: Job, address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise UserError("run.needs-extra", extra="dask") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise UserError("run.no-scheduler", address=address) from None

    def submit(task: Callable[[Worker, Item], Done], item: Item) -> Any:
        # Wrapped, so that Dask does not search the programs for its own keys and futures.
        return client.submit(partial(_run_task, job, task, item), pure=False)

    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise UserError("run.workers-lost") from None
        lost = (dask.KilledWorker, dask.CancelledError, OSError)
        try:
            yield _FuturesExecutor(submit, max(2, sum(client.nthreads().values())), lost)
        finally:
            with suppress(*lost, RuntimeError):
                client.run(_end_devices, job.key, on_error="ignore")
