"""What local processes and a cluster share: a worker's devices, and results put back in order."""

import subprocess
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ascert.conformance.executor import Done, Item, Job
from ascert.conformance.worker import Worker
from ascert.devices.process import ProcessLink
from ascert.spec.language import UserError
from ascert.spec.protocol import Hello

_TASKS_AHEAD = 4  # for each worker
_END_SECONDS = 15
# Kills the process group that it was last told of, once its input closes.
_GUARD = 'while read -r line; do group=$line; done; [ -z "$group" ] || kill -s KILL -- "-$group"'


class JobEnded(BaseException):
    """Unwinds a task whose result nobody waits for. No handler may take it for a finding."""


class _GuardedLink(ProcessLink):
    """A hung device never sees its input close, so a guard ends it if the worker is killed."""

    def __init__(self, job: Job) -> None:
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        self._dismissed = False
        try:
            super().__init__(job.command, job.timeout, job.folder)
        except BaseException:
            self.dismiss()
            raise

    def dismiss(self) -> None:
        """Kills the device for good. Unlike `close`, it is safe from another thread."""
        self._dismissed = True
        assert self._guard.stdin
        self._guard.stdin.close()
        self._guard.wait()

    def close(self) -> None:
        super().close()
        self._tell_guard("")

    def _start(self) -> tuple[Hello, bytes]:
        if self._dismissed:
            raise JobEnded
        started = super()._start()
        assert self._child
        self._tell_guard(str(self._child.pid))
        return started

    def _tell_guard(self, group: str) -> None:
        assert self._guard.stdin
        with suppress(OSError, ValueError):
            self._guard.stdin.write(f"{group}\n".encode())


class Devices:
    """A job's devices in one worker process: one for each task that runs at a time."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._changed = threading.Condition()
        self._links: dict[Worker, _GuardedLink] = {}
        self._idle: list[Worker] = []
        self._running = 0
        self._ended = False

    def run(self, task: Callable[[Worker, Item], Done], item: Item) -> tuple[Hello, Done]:
        with self._changed:
            if self._ended:
                raise JobEnded
            self._running += 1
            worker = self._idle.pop() if self._idle else None
        try:
            worker = worker or self._start()
            return worker.link.hello, task(worker, item)
        finally:
            with self._changed:
                self._idle += [worker] if worker else []
                self._running -= 1
                self._changed.notify_all()
            if self._ended:
                self._close_idle()

    def end(self) -> None:
        """An idle device may exit by itself. A busy one is killed, and its task given up."""
        with self._changed:
            self._ended = True
            busy = [link for worker, link in self._links.items() if worker not in self._idle]
        for link in busy:
            link.dismiss()
        with self._changed:
            self._changed.wait_for(lambda: not self._running, _END_SECONDS)
        self._close_idle()

    def _start(self) -> Worker:
        link = _GuardedLink(self.job)
        worker = Worker(link, self.job.spec)
        with self._changed:
            self._links[worker] = link
            if self._ended:
                link.dismiss()
        return worker

    def _close_idle(self) -> None:
        with self._changed:
            while self._idle:
                link = self._links.pop(self._idle.pop())
                link.close()
                link.dismiss()


@dataclass
class FuturesExecutor:
    """`submit` gives a future of `Devices.run`, and `wait` its result."""

    submit: Callable[[Any, Any], Any]
    wait: Callable[[Any], Any]
    count_workers: Callable[[], int]
    lost: tuple[type[BaseException], ...]
    _hello: Hello | None = None

    @property
    def workers(self) -> int:
        return self.count_workers()

    def map(self, task: Callable[[Worker, Item], Done], items: Iterable[Item]) -> Iterator[Done]:
        waiting = iter(items)
        running: deque[Any] = deque()
        try:
            while True:
                room = max(0, _TASKS_AHEAD * self.workers - len(running))
                running.extend(self.submit(task, item) for item in islice(waiting, room))
                if not running:
                    return
                hello, done = self.wait(running.popleft())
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
        for name in Hello.__struct_fields__:
            if getattr(hello, name) != getattr(self._hello, name):
                raise UserError("offline.workers-differ", name=name)
