"""A run's bins, measured again from the replies in its journal."""

from pathlib import Path

from ascert.conformance.journal.entries import Remeasured
from ascert.conformance.journal.state import Journal
from ascert.conformance.running.worker import Worker
from ascert.devices.transport.recorded import RecordedLink


def remeasure(journal: Journal) -> None:
    worker = Worker(RecordedLink(Path(), bytes(journal.replies())), journal.spec)
    at_start, probed = journal.starting_readings, journal.readings
    for case in journal.plan.in_order():
        if case.id in journal.judged:
            worker.new_bins(
                case, worker.session(at_start if case.is_probe else probed).attempt(case)
            )
    journal.append(Remeasured(sorted(worker.meter.hit)))
