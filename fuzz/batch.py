"""The part of a campaign that runs next to the device: generate, send, judge, count."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

import msgspec

from ascert.conformance.case import Case
from ascert.conformance.results import CaseResult
from ascert.conformance.worker import Worker
from ascert.fuzz.generate import bins, numbered_program
from ascert.fuzz.menu import Menu
from ascert.model.prediction import Readings
from ascert.spec import steps as st
from ascert.spec.language import Note
from ascert.spec.protocol import Hello
from ascert.spec.rulebook import Spec

Signature = tuple[str, ...]
_BATCH_SECONDS = 1.0  # a slow device hands back early, so that --time is kept


@dataclass(frozen=True)
class Batch:
    """Numbered programs, or `cases`, or so many Hypothesis `examples`."""

    readings: Readings
    seed: int
    seconds: float
    numbers: range = range(0)
    cases: tuple[Case, ...] = ()
    examples: int = 0
    known: frozenset[Signature] = frozenset()


@dataclass(frozen=True)
class Finding:
    case: Case
    result: CaseResult
    previous: list[st.Step]
    signature: Signature


@dataclass
class Tally:
    """`rest` is the part of the batch that was not reached."""

    programs: int = 0
    steps: int = 0
    bins: set[int] = field(default_factory=set)
    finding: Finding | None = None
    giving_up: Note | None = None
    not_run: Note | None = None
    rest: Batch | None = None


@lru_cache(maxsize=4)
def _menu(spec: Spec, hello: bytes) -> Menu:
    return Menu(spec, msgspec.json.decode(hello, type=Hello))


def menu_of(spec: Spec, hello: Hello) -> Menu:
    return _menu(spec, msgspec.json.encode(hello))


def signature_of(case: Case, result: CaseResult) -> Signature:
    """Failures with the same signature very likely have the same cause."""
    failure = result.failure
    assert failure
    if failure.step is None:
        last_words = re.sub(r"0x\w+|\d+", "", "".join(failure.log.strip().splitlines()[-1:]))
        return result.status, failure.problem.key, last_words[:80]
    return failure.problem.key, failure.rules[0], st.op_name(case.steps[failure.step])


def run_batch(worker: Worker, batch: Batch) -> Tally:
    """Stops at the first failure with a new signature."""
    session, menu = worker.session(batch.readings), menu_of(worker.spec, worker.link.hello)
    tally, start = Tally(), time.monotonic()

    def goes_on_after(case: Case, seconds: float) -> bool:
        previous, attempt = session.previous, session.attempt(case)
        tally.programs += attempt.status != "not-run"
        tally.steps += attempt.judged
        tally.not_run = attempt.reason or tally.not_run
        tally.giving_up = worker.giving_up(attempt)
        if attempt.failure:
            result = session.result(case, attempt)
            if (signature := signature_of(case, result)) not in batch.known:
                tally.finding = Finding(case, result, previous, signature)
        return not (tally.finding or tally.giving_up or time.monotonic() - start > seconds)

    if batch.examples:
        _run_hypothesis(menu, batch, goes_on_after)
    seconds, count = min(batch.seconds, _BATCH_SECONDS), len(bins(menu))
    for index, case in enumerate(batch.cases):
        if not goes_on_after(case, seconds):
            tally.rest = replace(batch, cases=batch.cases[index + 1 :])
            break
    for index, number in enumerate(batch.numbers):
        judged, steps = tally.programs, numbered_program(menu, batch.seed, number)
        going = not steps or goes_on_after(Case(f"fuzz/{number}", "", steps), seconds)
        if count and tally.programs > judged:
            tally.bins.add(number % count)
        if not going:
            tally.rest = replace(batch, numbers=batch.numbers[index + 1 :])
            break
    return tally


class _Enough(BaseException):
    """Ends the Hypothesis phase without its being taken for a failing example."""


def _run_hypothesis(menu: Menu, batch: Batch, goes_on_after: Callable[[Case, float], bool]) -> None:
    import hypothesis as h

    from ascert.fuzz.strategies import DrawnChoices, drawn_program

    @h.seed(batch.seed)
    @h.settings(
        max_examples=batch.examples,
        database=None,
        deadline=None,
        phases=[h.Phase.generate],
        suppress_health_check=list(h.HealthCheck),
        verbosity=h.Verbosity.quiet,
        derandomize=False,
    )
    @h.given(h.strategies.composite(lambda draw: drawn_program(menu, DrawnChoices(draw)))())
    def explore(steps: list[st.Step]) -> None:
        if steps and not goes_on_after(Case("fuzz/hypothesis", "", steps), batch.seconds):
            raise _Enough

    with suppress(_Enough):
        explore()
