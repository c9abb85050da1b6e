"""The seeded faults against the suite and the fuzzer: the evidence that both catch bugs."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from ascert.conformance.journal.endings import Stop
from ascert.conformance.journal.entries import Origin
from ascert.conformance.results import Scope, Tier
from ascert.conformance.running.executor import InlineExecutor
from ascert.conformance.running.runner import Request, Run
from ascert.conformance.running.worker import Worker
from ascert.conformance.suite import Plan, plan_run
from ascert.conformance.verdicts.record import judged_cases
from ascert.devices.faults import FAULTS
from ascert.devices.transport.inprocess import InProcessLink
from ascert.fuzz.campaign import Budget, fuzz
from ascert.spec import steps as st
from ascert.spec.program import parse_steps
from ascert.spec.rulebook import Spec

Shapes = dict[str, set[tuple[object, ...]]]  # the kinds of step that each case has, by its id


@dataclass(frozen=True)
class Catch:
    """`case` is None if the suite missed the fault; `seconds`, if the fuzzer did not find it."""

    fault: str
    case: str | None
    rule: str | None
    seconds: float | None


def selftest(
    spec: Spec, names: list[str], tier: Tier, fuzz_seconds: float, seed: int
) -> Iterator[Catch]:
    plan_for = cache(partial(_plan, spec, tier))
    for name in names:
        worker = _worker(spec, name)
        hello = worker.link.hello
        case, rule = _first_catch(worker, *plan_for(hello.product, tuple(hello.extensions)), name)
        seconds = _time_to_find(spec, name, fuzz_seconds, seed) if fuzz_seconds else None
        yield Catch(name, case, rule, seconds)


def _plan(spec: Spec, tier: Tier, product: str, extensions: tuple[str, ...]) -> tuple[Plan, Shapes]:
    plan = plan_run(spec, Scope(tier=tier, extensions=spec.extensions_among(extensions)), product)
    return plan, {case.id: set(map(_shape, case.steps)) for case in plan.cases}


def _worker(spec: Spec, name: str) -> Worker:
    return Worker(InProcessLink(FAULTS[name].device()), spec)


def _first_catch(
    worker: Worker, plan: Plan, shapes: Shapes, name: str
) -> tuple[str | None, str | None]:
    """The first case that catches the fault, and its rule.

    To save time, the cases that most resemble the fault's witness program are tried first.
    """
    witness = set(map(_shape, parse_steps(FAULTS[name].witness)))

    nearest = sorted(shapes, key=lambda case_id: len(witness - shapes[case_id]))
    ordered = replace(plan, cases=plan.cases.only(nearest))
    request = Request("certify", worker.spec, Scope(), Origin(), measures=False)
    run = Run(InlineExecutor(worker), request, lambda *_: ordered)
    with suppress(Stop):
        run.judge_plan(fail_fast=True)
    failed = [(c.id, c.failure.rules[0]) for c in judged_cases(run.journal) if c.failure]
    return failed[0] if failed else (None, None)


def _shape(step: st.Step) -> tuple[object, ...]:
    if isinstance(step, st.Cast):
        return step.srcType, step.dstType
    return type(step), getattr(step, "type", None)


def _time_to_find(spec: Spec, name: str, seconds: float, seed: int) -> float | None:
    start = time.monotonic()
    request = Request("fuzz", spec, Scope(), Origin(), seed=seed)
    journal = fuzz(InlineExecutor(_worker(spec, name)), request, Budget(seconds, fail_fast=True))
    return time.monotonic() - start if journal.search.found else None
