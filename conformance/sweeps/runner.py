"""Runs sweeps through an executor, from wherever the journal says that they had got to."""

from collections import deque
from collections.abc import Iterator

from ascert.conformance.cases.sweeps import input_count
from ascert.conformance.journal.endings import Stop
from ascert.conformance.journal.entries import SweptInputs
from ascert.conformance.journal.state import Journal
from ascert.conformance.journal.swept import Swept
from ascert.conformance.judging.admission import why_unfit
from ascert.conformance.results import Scope
from ascert.conformance.running.executor import Executor
from ascert.conformance.running.runner import Progress, Request, Run
from ascert.conformance.running.worker import MAX_TIMEOUTS
from ascert.conformance.suite import Plan, plan_programs, shard_of, sweep_cases
from ascert.conformance.sweeps.chunks import ARRAY_CHUNK, HEX_CHUNK, SweepTask, sweep_inputs

_ARRAY_CHUNKS_A_TASK = 8


def sweep(
    executor: Executor,
    request: Request,
    journal: Journal | None = None,
    progress: Progress | None = None,
) -> Journal:
    def plan_for(scope: Scope, product: str) -> Plan:
        cases = sweep_cases(request.spec, scope)
        return shard_of(plan_programs(request.spec, cases, scope, product), scope)

    run = Run(executor, request, plan_for, journal)
    with run.to_its_end():
        for _ in run.judge_probes():
            pass
        _sweep_all(run, progress)
    return run.journal


def _sweep_all(run: Run, progress: Progress | None) -> None:
    journal, readings = run.journal, run.journal.readings
    size = HEX_CHUNK
    if run.hello.sweep:
        size = ARRAY_CHUNK * (1 if run.executor.workers == 1 else _ARRAY_CHUNKS_A_TASK)
    total, sent = sum(map(input_count, run.plan.cases)), deque[str]()
    done, timeouts = sum(swept.judged for swept in journal.sweeps.values()), set()

    def so_far(key: str) -> Swept:
        return journal.sweeps.get(key, Swept())

    def tasks() -> Iterator[SweepTask]:
        for case in run.plan.cases:
            if reason := why_unfit(
                case, run.plan.needs[case.id], journal.spec, run.hello, readings
            ):
                journal.append(SweptInputs(case.id, Swept(reason=reason)))
            count = input_count(case)
            for first in range(so_far(case.id).judged, count, size):
                if so_far(case.id).is_cut_short:
                    break
                sent.append(case.id)
                yield SweepTask(case, range(first, min(first + size, count)), readings)

    for part in run.executor.map(sweep_inputs, tasks()):
        key = sent.popleft()
        journal.append(SweptInputs(key, part))
        done += part.judged
        if part.status == "timeout":
            timeouts.add(key)
        if len(timeouts) >= MAX_TIMEOUTS:
            raise Stop("run.keeps-dying", deaths=MAX_TIMEOUTS)
        if progress:
            progress(done, total)
