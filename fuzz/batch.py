"""The part of a campaign that runs next to the device: generate, send, judge, count."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import prod
from typing import NamedTuple

import msgspec

from ascert.conformance.diagnosis.symptom import last_words
from ascert.conformance.journal.entries import Finding, Fuzzed, Sampled, Signature, Stage
from ascert.conformance.judging.admission import why_not
from ascert.conformance.judging.session import Attempt, Session, less_favoured
from ascert.conformance.programs.case import Case
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.reach import reach_of
from ascert.conformance.results import CaseResult, Scope, Skips, count_skips
from ascert.conformance.running.worker import TASK_SECONDS, Worker
from ascert.fuzz.actions import Action
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.corpus import file_of, steps_in
from ascert.fuzz.generate import numbered_program, program
from ascert.fuzz.measuring import sampled_bins
from ascert.fuzz.mutation import mutant, parent_of
from ascert.fuzz.sampling import Wanted
from ascert.fuzz.screening import is_fit
from ascert.model.prediction import Readings
from ascert.spec import steps as st
from ascert.spec.language import Note
from ascert.spec.protocol import Hello
from ascert.spec.rulebook import Spec

ROUND = 16  # numbered programs in a round, whose mutants are made from the same parents
_MUTANT_TRIES = 4
_MOST_RUNS = 16  # the most model runs that a program may need and still be kept

Patterns = tuple[tuple[str, ...], tuple[str, ...]]  # those of --only, and of --exclude


class Mix(NamedTuple):
    """After the `first` numbered programs, this many of each round are `mutants`."""

    mutants: int = 4
    first: int = 512

    def mutants_before(self, place: int) -> int:
        return max(0, place - self.first) * self.mutants // ROUND


@dataclass(frozen=True)
class Batch:
    """Some programs for one worker to send: those at `places` in a stage of the campaign.

    The program is `case`, if that is given. In the corpus stage the programs are the `files`. In
    the numbered stage they are generated, and the `files` are the parents of the mutants.
    """

    stage: Stage
    places: range
    readings: Readings
    seed: int
    shard: tuple[int, int]
    known: frozenset[Signature]
    mix: Mix
    measuring_share: float  # of a worker's time, at most
    case: Case | None = None
    files: Sequence[bytes] = ()
    patterns: Patterns = ((), ())
    wanted: Wanted | None = None


class Novelty(NamedTuple):
    """The bins that a program hit first on its worker, and its file if it is worth keeping."""

    bins: list[str]
    file: bytes | None


@dataclass(frozen=True)
class BatchResult:
    fuzzed: Fuzzed
    novelties: list[Novelty]
    rest: Batch | None  # the programs that were not reached
    giving_up: Note | None
    samples: list[Sampled]


@lru_cache(maxsize=4)
def _capabilities(spec: Spec, hello: bytes, patterns: Patterns) -> Capabilities:
    reach = reach_of(spec, Scope(only=patterns[0], exclude=patterns[1]))
    return Capabilities(spec, msgspec.json.decode(hello, type=Hello), reach)


def capabilities_of(spec: Spec, hello: Hello, patterns: Patterns = ((), ())) -> Capabilities:
    return _capabilities(spec, msgspec.json.encode(hello), patterns)


def signature_of(case: Case, result: CaseResult) -> Signature:
    failure = result.failure
    assert failure
    if failure.step is None:
        return result.status, failure.problem.key, last_words(failure)
    return failure.problem.key, failure.rules[0], st.op_name(case.steps[failure.step])


def run_batch(worker: Worker, batch: Batch) -> BatchResult:
    """Sends and judges the programs, stopping at the first failure of a kind not seen before."""
    session = worker.session(batch.readings)
    caps = capabilities_of(worker.spec, worker.link.hello, batch.patterns)
    fuzzed, novelties = Fuzzed(batch.stage, batch.places.start), []
    deadline, giving_up, samples = time.monotonic() + TASK_SECONDS, None, []
    for place in batch.places:
        fuzzed.past, previous = place + 1, session.previous
        for case, is_mutant in _candidates(caps, batch, place):
            attempt = session.attempt(case)
            # A mutant that the device cannot be sent does not count as skipped. Try the next one.
            is_unsent = attempt.reason and why_not(case.steps, attempt.needs, caps.hello)
            if not (is_mutant and is_unsent):
                break
        else:
            continue
        if attempt.reason:
            fuzzed.skips.append(Skips(attempt.reason, 1))
        else:
            fuzzed.programs += 1
            fuzzed.steps += attempt.judged
        if bins := sampled_bins(worker, case, attempt, batch.measuring_share):
            is_kept = batch.stage in ("drawn", "numbered") and _is_worth_keeping(session, attempt)
            novelties.append(Novelty(bins, file_of(case.steps) if is_kept else None))
        if attempt.status == "pass":
            fuzzed.less_favoured.update(less_favoured(worker.spec, attempt.runs, batch.readings))
        elif attempt.failure:
            result = session.result(case, attempt)
            if (signature := signature_of(case, result)) not in batch.known:
                fuzzed.finding = Finding(case, result, previous, signature)
        if batch.wanted and (sample := batch.wanted.sample(case, attempt)):
            samples.append(sample)
        giving_up = worker.giving_up(attempt)
        if fuzzed.finding or giving_up or time.monotonic() > deadline:
            break
    fuzzed.skips = count_skips(fuzzed.skips)
    return BatchResult(fuzzed, novelties, _rest(batch, fuzzed.past), giving_up, samples)


def _rest(batch: Batch, past: int) -> Batch | None:
    files = batch.files[past - batch.places.start :] if batch.stage == "corpus" else batch.files
    places = range(past, batch.places.stop)
    return replace(batch, places=places, files=files) if places else None


def _candidates(caps: Capabilities, batch: Batch, place: int) -> Iterator[tuple[Case, bool]]:
    """The programs that could take this place, each with whether it is a mutant."""
    if batch.case:
        yield batch.case, False
        return
    if batch.stage == "corpus":
        steps = steps_in(batch.files[place - batch.places.start])
        if steps and is_fit(caps, steps, batch.readings):
            yield Case("fuzz/corpus", "", steps), False
        return
    index, count = batch.shard
    name, seed = f"fuzz/{index - 1 + place * count}", batch.seed
    mutants = batch.mix.mutants_before(place)
    if batch.mix.mutants_before(place + 1) > mutants:
        choices = SeededChoices((seed, name))
        for _ in range(_MUTANT_TRIES if batch.files else 0):
            parents = (_parent(choices.pick(batch.files)) for _ in range(2))
            if steps := mutant(caps, choices, *parents):
                yield Case(name, "", steps), True
        steps = program(caps, choices)
    else:
        steps = numbered_program(caps, seed, index - 1 + (place - mutants) * count)
    if steps:
        yield Case(name, "", steps), False


@lru_cache(maxsize=64)
def _parent(file: bytes) -> list[Action]:
    return parent_of(steps_in(file))


def _is_worth_keeping(session: Session, attempt: Attempt) -> bool:
    """Keeps a passing program unless it is slow to judge.

    The model runs once for each combination of readings that the probes left open, and a mutant
    tends to touch more open points than its parent.
    """
    points, readings = session.spec.points, session.readings
    runs = prod(len(readings.get(key) or points[key].readings) for key in attempt.needs.points)
    return attempt.status == "pass" and runs <= _MOST_RUNS
