"""`--jobs`: worker processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, ProcessPoolExecutor, wait
from contextlib import contextmanager

from ascert.conformance.farm.remote import Devices, FuturesExecutor
from ascert.conformance.running.executor import Done, Executor, Item, Job
from ascert.conformance.running.worker import Worker
from ascert.spec.language import UserError
from ascert.spec.protocol import Hello

_devices: Devices  # set in each worker


@contextmanager
def open_pool(job: Job, jobs: int) -> Iterator[Executor]:
    """Workers are not killed at the end: one caught sending a result would hang the pool."""
    watched, lifeline = os.pipe()
    context = multiprocessing.get_context("fork")  # the workers inherit the imports
    try:
        pool = ProcessPoolExecutor(jobs, context, _prepare, (job, watched, lifeline))
        pool.submit(int)  # the first task forks them all
    except OSError as error:
        os.close(lifeline)
        os.close(watched)
        raise UserError("run.no-workers", jobs=jobs, detail=error.strerror) from None
    try:
        yield FuturesExecutor(
            lambda task, item: pool.submit(_run, task, item),
            lambda futures: wait(futures, return_when=FIRST_COMPLETED).done.pop(),
            lambda: jobs,
            (BrokenExecutor,),
        )
    finally:
        os.close(lifeline)
        os.close(watched)
        pool.shutdown(cancel_futures=True)


def _prepare(job: Job, watched: int, lifeline: int) -> None:
    global _devices
    _devices = Devices(job)
    os.close(lifeline)
    for name in (signal.SIGINT, signal.SIGHUP):  # the parent decides what these mean
        signal.signal(name, lambda *_: None)  # not SIG_IGN, which the device would inherit
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_job, args=(watched,)).start()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _end_with_job(watched: int) -> None:
    os.read(watched, 1)
    _devices.end()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _run(task: Callable[[Worker, Item], Done], item: Item) -> tuple[Hello, Done]:
    return _devices.run(task, item)
