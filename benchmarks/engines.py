"""Each of the fuzzer's engines alone, and their mix, by seeded faults found each second."""

import time
from collections.abc import Iterator
from copy import deepcopy

from ascert.conformance.journal.endings import Stop
from ascert.conformance.journal.entries import Entry, Fuzzed, Origin
from ascert.conformance.journal.state import Journal
from ascert.conformance.results import Scope
from ascert.conformance.running.executor import InlineExecutor
from ascert.conformance.running.runner import Request
from ascert.conformance.running.worker import Worker
from ascert.devices.faults import FAULTS
from ascert.devices.simple import Simple
from ascert.devices.transport.inprocess import InProcessLink
from ascert.fuzz.batch import ROUND, Mix
from ascert.fuzz.campaign import Budget, fuzz
from ascert.fuzz.corpus import Corpus
from ascert.spec.loader import load_spec

SECONDS = 3.0  # of CPU time, for each engine on each fault
EVERY = 5  # of the faults, one in so many is tried
NO_END = 1e6
ENGINES = {
    "Hypothesis": Budget(NO_END, hypothesis_examples=400),
    "Seeded generation": Budget(NO_END, hypothesis_examples=0, mix=Mix(0)),
    "Corpus mutation": Budget(NO_END, hypothesis_examples=0, mix=Mix(ROUND, 0)),
    "The mix": Budget(30),
}


class ParentsOnly(Corpus):
    """It is not replayed, or what its programs find would be put down to mutation."""

    def files(self) -> list[bytes]:
        return []


class Timed(Journal):
    """Ends the campaign at its first finding, or when `limit` has passed since the last probe."""

    def __init__(self, limit: float) -> None:
        super().__init__()
        self.limit, self.start, self.spent = limit, time.process_time(), 0.0
        self.finder: str | None = None

    def append(self, entry: Entry) -> None:
        super().append(entry)
        if not isinstance(entry, Fuzzed):
            self.start = time.process_time()
            return
        self.spent = time.process_time() - self.start
        if entry.finding:
            self.finder = "probe" if entry.stage == "earlier" else entry.stage
        if entry.finding or self.spent > self.limit:
            raise Stop("run.interrupted")


def campaign(device: Simple, budget: Budget, corpus: Corpus, limit: float, seed: int = 0) -> Timed:
    spec, journal = load_spec(), Timed(limit)
    executor = InlineExecutor(Worker(InProcessLink(device), spec))
    request = Request("fuzz", spec, Scope(), Origin(), seed=seed)
    fuzz(executor, request, budget, journal=journal, corpus=corpus)
    return journal


def engines() -> Iterator[list[str]]:
    yield ["Engine", "Faults found", "CPU s", "Faults/s", "That no other found"]
    parents = ParentsOnly()  # this also fills the caches, which all engines share
    campaign(Simple(), Budget(NO_END, 2000, hypothesis_examples=30), parents, NO_END, seed=1)
    found, spent, tried = {name: set[str]() for name in ENGINES}, dict.fromkeys(ENGINES, 0.0), 0
    for fault in list(FAULTS)[::EVERY]:
        for name, budget in ENGINES.items():
            corpus = deepcopy(parents) if budget.mix.mutants == ROUND else Corpus()
            run = campaign(FAULTS[fault].device(), budget, corpus, SECONDS)
            if run.finder == "probe":  # before any engine starts
                break
            spent[name] += run.spent
            if run.finder and (name != "Hypothesis" or run.finder == "drawn"):
                found[name].add(fault)
        else:
            tried += 1
    alone = list(ENGINES)[:-1]
    for name, own in found.items():
        unique = own.difference(*(found[other] for other in alone if other != name))
        figures = f"{spent[name]:.0f}", f"{len(own) / spent[name]:.2f}"
        yield [name, f"{len(own)} of {tried}", *figures, str(len(unique)) if name in alone else ""]
