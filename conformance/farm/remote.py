"""What local processes and a cluster share: a worker's devices, and the tasks under way."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ascert.conformance.running.executor import Done, Item, Job
from ascert.conformance.running.worker import Worker
from ascert.devices.transport.guard import Guard, JobEnded
from ascert.devices.transport.process import ProcessLink
from ascert.spec.language import UserError
from ascert.spec.protocol import Hello, differing_field

_TASKS_AHEAD = 4  # for each worker
_END_SECONDS = 15


class Devices:
    """A job's devices in one worker process: one for each task that runs at a time."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._changed = threading.Condition()
        self._idle: list[tuple[Guard, Worker]] = []
        self._busy: set[Guard] = set()
        self._ended = False

    def run(self, task: Callable[[Worker, Item], Done], item: Item) -> tuple[Hello, Done]:
        with self._changed:
            if self._ended:
                raise JobEnded
            guard, worker = self._idle.pop() if self._idle else (Guard(), None)
            self._busy.add(guard)
        try:
            worker = worker or self._start(guard)
            return worker.link.hello, task(worker, item)
        finally:
            with self._changed:
                if worker:
                    self._idle.append((guard, worker))
                self._busy.remove(guard)
                self._changed.notify_all()
            if self._ended:
                self._close_idle()

    def end(self) -> None:
        """An idle device may exit by itself. A busy one is killed, and its task given up."""
        with self._changed:
            self._ended = True
            busy = list(self._busy)
        for guard in busy:
            guard.fire()
        with self._changed:
            self._changed.wait_for(lambda: not self._busy, _END_SECONDS)
        self._close_idle()

    def _start(self, guard: Guard) -> Worker:
        job = self.job
        return Worker(ProcessLink(job.command, job.timeout, job.folder, guard), job.spec)

    def _close_idle(self) -> None:
        with self._changed:
            while self._idle:
                _, worker = self._idle.pop()
                worker.link.close()


@dataclass
class FuturesExecutor:
    """`submit` gives a future of `Devices.run`, and `wait` one of a list that is done."""

    submit: Callable[[Any, Any], Any]
    wait: Callable[[list[Any]], Any]
    count_workers: Callable[[], int]
    lost: tuple[type[BaseException], ...]
    _hello: Hello | None = None

    @property
    def workers(self) -> int:
        return self.count_workers()

    def map(
        self, task: Callable[[Worker, Item], Done], items: Iterable[Item], in_order: bool = True
    ) -> Iterator[Done]:
        waiting = iter(items)
        running: list[Any] = []
        try:
            while True:
                room = max(0, _TASKS_AHEAD * self.workers - len(running))
                running.extend(self.submit(task, item) for item in islice(waiting, room))
                if not running:
                    return
                future = self.wait(running[:1] if in_order else running)
                # The oldest that is done goes first, so that a worker's results keep their order.
                for older in reversed(running[: running.index(future)]):
                    if older.done():
                        future = older
                running.remove(future)
                hello, done = future.result()
                self._check_same_device(hello)
                yield done
        except self.lost:
            raise UserError("run.workers-lost") from None
        finally:
            with suppress(*self.lost, RuntimeError):  # the cluster may be gone by now
                for future in running:
                    future.cancel()

    def _check_same_device(self, hello: Hello) -> None:
        """A report names one device, so a node with another build must not add to it."""
        self._hello = self._hello or hello
        if name := differing_field(hello, self._hello):
            raise UserError("offline.workers-differ", name=name)
