"""Limits the time spent measuring coverage, which is slower than running a fast device."""

import time
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from ascert.conformance.judging.session import Attempt
from ascert.conformance.programs.case import Case
from ascert.conformance.running.worker import Worker

SECONDS_IN_HAND = 0.25  # a starting allowance, since at first nearly every program hits new bins
# A long program hits few bins for its steps, so it is measured only with some time to spare.
_LONG_STEPS, _SPARE_SECONDS = 100, 0.2


@dataclass
class _Allowance:
    seconds: float
    since: float


_ALLOWANCES = WeakKeyDictionary[Worker, _Allowance]()


def sampled_bins(worker: Worker, case: Case, attempt: Attempt, share: float) -> list[str]:
    """The program's new bins, or none if measuring has had its `share` of the worker's time."""
    if share == 1:
        return worker.new_bins(case, attempt)
    now = time.monotonic()
    allowance = _ALLOWANCES.setdefault(worker, _Allowance(SECONDS_IN_HAND, now))
    allowance.seconds += share * (now - allowance.since)
    allowance.since = now
    if allowance.seconds <= (_SPARE_SECONDS if attempt.judged > _LONG_STEPS else 0):
        return []
    bins = worker.new_bins(case, attempt)
    allowance.seconds -= time.monotonic() - now
    return bins
