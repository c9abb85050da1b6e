"""The part of a campaign that runs next to the device: generate, send, judge, count."""

import re
import time
from dataclasses import dataclass
from functools import lru_cache

import msgspec

from ascert.conformance.journal.entries import Finding, Fuzzed, Signature, Stage
from ascert.conformance.judging.session import less_favoured
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult, Skips, count_skips
from ascert.conformance.running.worker import TASK_SECONDS, Worker
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.generate import numbered_program
from ascert.model.prediction import Readings
from ascert.spec import steps as st
from ascert.spec.language import Note
from ascert.spec.protocol import Hello
from ascert.spec.rulebook import Spec


@dataclass(frozen=True)
class Batch:
    """The programs at `places` in a stage: `case`, or else the shard's numbered programs."""

    stage: Stage
    places: range
    readings: Readings
    seed: int
    shard: tuple[int, int]
    known: frozenset[Signature]
    case: Case | None = None


@dataclass(frozen=True)
class BatchResult:
    fuzzed: Fuzzed
    unreached: range
    giving_up: Note | None


@lru_cache(maxsize=4)
def _capabilities(spec: Spec, hello: bytes) -> Capabilities:
    return Capabilities(spec, msgspec.json.decode(hello, type=Hello))


def capabilities_of(spec: Spec, hello: Hello) -> Capabilities:
    return _capabilities(spec, msgspec.json.encode(hello))


def signature_of(case: Case, result: CaseResult) -> Signature:
    failure = result.failure
    assert failure
    if failure.step is None:
        last_words = re.sub(r"0x\w+|\d+", "", "".join(failure.log.strip().splitlines()[-1:]))
        return result.status, failure.problem.key, last_words[:80]
    return failure.problem.key, failure.rules[0], st.op_name(case.steps[failure.step])


def run_batch(worker: Worker, batch: Batch) -> BatchResult:
    """Stops at the first failure with a new signature."""
    session, caps = worker.session(batch.readings), capabilities_of(worker.spec, worker.link.hello)
    fuzzed = Fuzzed(batch.stage, batch.places.start)
    index, count = batch.shard
    deadline, giving_up = time.monotonic() + TASK_SECONDS, None
    for place in batch.places:
        fuzzed.past, number = place + 1, index - 1 + place * count
        case = batch.case or Case(f"fuzz/{number}", "", numbered_program(caps, batch.seed, number))
        if not case.steps:
            continue
        previous, attempt = session.previous, session.attempt(case)
        if attempt.reason:
            fuzzed.skips.append(Skips(attempt.reason, 1))
        else:
            fuzzed.programs += 1
            fuzzed.steps += attempt.judged
            fuzzed.bins += worker.new_bins(case, attempt)
        if attempt.status == "pass":
            fuzzed.less_favoured.update(less_favoured(worker.spec, attempt.runs, batch.readings))
        elif attempt.failure:
            result = session.result(case, attempt)
            if (signature := signature_of(case, result)) not in batch.known:
                fuzzed.finding = Finding(case, result, previous, signature)
        giving_up = worker.giving_up(attempt)
        if fuzzed.finding or giving_up or time.monotonic() > deadline:
            break
    fuzzed.skips = count_skips(fuzzed.skips)
    return BatchResult(fuzzed, range(fuzzed.past, batch.places.stop), giving_up)
