"""The clock that time budgets are read from."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ascert.devices.transport.supervisor import Stopwatch


@dataclass(frozen=True)
class TimeBudget:
    seconds: float
    elapsed: Callable[[], float]

    def left(self) -> float:
        return self.seconds - self.elapsed()


@contextmanager
def working_time(so_far: float = 0) -> Iterator[Callable[[], float]]:
    """A clock that stands still while the job is suspended. A thread keeps its laps short."""
    stopwatch, is_over = Stopwatch(longest_lap=1.0), threading.Event()

    def keep_reading() -> None:
        while not is_over.wait(0.2):
            stopwatch.read()

    threading.Thread(target=keep_reading, daemon=True).start()
    try:
        yield lambda: so_far + stopwatch.read()
    finally:
        is_over.set()
