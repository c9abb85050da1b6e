"""`--scheduler`: the workers of a Dask cluster. Dask runs a lost worker's tasks on another."""

import asyncio
import time
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from importlib import metadata
from typing import Any
from uuid import uuid4

from ascert.conformance.farm.remote import Devices, FuturesExecutor
from ascert.conformance.running.executor import Done, Executor, Item, Job
from ascert.conformance.running.worker import Worker
from ascert.spec.language import UserError
from ascert.spec.protocol import Hello

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 600.0  # with no worker at all, as while a batch queue is full
_POLL_SECONDS = 1.0


class _Lease:
    """A job as data on a worker. Dask drops it when the client dies, which ends its devices."""

    def __init__(self, key: str, version: str, job: Job) -> None:
        self.key, self.version, self.devices = key, version, Devices(job)
        self.found = metadata.version("ascert")
        _leases.add(self)
        weakref.finalize(self, self.devices.end)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Lease, (self.key, self.version, self.devices.job)


_leases: weakref.WeakSet[_Lease] = weakref.WeakSet()


def _run(task: Callable[[Worker, Item], Done], item: Item, lease: _Lease) -> tuple[Hello, Done]:
    if lease.found != lease.version:
        raise UserError("offline.worker-release", version=lease.version, found=lease.found)
    return lease.devices.run(task, item)


def _end(key: str) -> None:
    for lease in [lease for lease in _leases if lease.key == key]:
        lease.devices.end()


class _Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads, self._counted = 0, -_POLL_SECONDS

    def submit(self, function: Callable[..., Any], *arguments: Any, key: str) -> Future[Any]:
        """Done once the result is here. Dask's own is done while a worker can still lose it."""
        remote = self._client.submit(function, *arguments, key=key)
        fetch = self._client.gather(remote, asynchronous=True)
        return asyncio.run_coroutine_threadsafe(fetch, self._client.loop.asyncio_loop)

    def threads(self) -> int:
        """Workers come and go with the batch system's jobs."""
        if time.monotonic() - self._counted >= _POLL_SECONDS:
            with suppress(OSError):
                self._threads = 0
                self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return self._threads

    def wait(self, futures: list[Future[Any]]) -> Future[Any]:
        """Dask itself would wait for ever on a cluster that has lost every worker."""
        staffed = time.monotonic()
        while not (done := wait(futures, _POLL_SECONDS, FIRST_COMPLETED).done):
            if self.threads():
                staffed = time.monotonic()
            elif time.monotonic() - staffed > WORKER_WAIT_SECONDS:
                raise UserError("run.workers-lost")
        return done.pop()


@contextmanager
def open_cluster(job: Job, address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise UserError("run.needs-extra", extra="dask") from None
    dask: Any = distributed
    try:
        dask.comm.get_address_host_port(address)  # a Client given a bad one hangs at exit
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise UserError("run.no-scheduler", address=address) from None
    key, version = uuid4().hex, metadata.version("ascert")
    lost = (dask.KilledWorker, dask.CancelledError, dask.client.ClosedClientError, OSError)

    def submit(task: Callable[[Worker, Item], Done], item: Item) -> Any:
        # Wrapped, so that Dask does not search the programs for its own keys and futures.
        return cluster.submit(partial(_run, task, item), lease, key=f"ascert-{uuid4().hex}")

    with client:
        cluster = _Cluster(client)
        try:
            lease = client.submit(partial(_Lease, key, version, job), key=f"lease-{key}")
            cluster.wait([cluster.submit(id, lease, key=f"leased-{key}")]).result()
        except (ImportError, RuntimeError):  # the cluster cannot load our code
            raise UserError("offline.worker-release", version=version, found="-") from None
        except lost:
            raise UserError("run.workers-lost") from None
        try:
            yield FuturesExecutor(submit, cluster.wait, lambda: max(2, cluster.threads()), lost)
        finally:
            with suppress(*lost, RuntimeError):
                client.run(_end, key, on_error="ignore")
