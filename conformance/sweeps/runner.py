"""Runs sweeps through an executor, from wherever the journal says that they had got to."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ascert.conformance.journal.endings import Stop
from ascert.conformance.journal.entries import SweptInputs
from ascert.conformance.journal.state import Journal
from ascert.conformance.journal.swept import Swept
from ascert.conformance.judging.admission import why_unfit
from ascert.conformance.running.executor import Executor
from ascert.conformance.running.runner import Progress, Request, Run
from ascert.conformance.running.worker import MAX_TIMEOUTS
from ascert.conformance.suite import plan_sweeps
from ascert.conformance.sweeps.chunks import ARRAY_CHUNK, HEX_CHUNK, SweepTask, sweep_inputs
from ascert.conformance.sweeps.sampling import sample_failures, shrink_causes
from ascert.conformance.verdicts.sweep_results import inputs_given
from ascert.spec.language import UserError

_ARRAY_CHUNKS_A_TASK = 8


def sweep(
    executor: Executor,
    request: Request,
    journal: Journal | None = None,
    progress: Progress | None = None,
) -> Journal:
    run = Run(executor, request, partial(plan_sweeps, request.spec), journal)
    with run.to_its_end():
        for _ in run.judge_probes():
            pass
        _sweep_all(run, progress)
        sample_failures(run)
    if run.journal.samples and not run.journal.ended_early:
        with suppress(KeyboardInterrupt, UserError):  # the verdict stands without short examples
            shrink_causes(run)
    return run.journal


def _sweep_all(run: Run, progress: Progress | None) -> None:
    journal, readings = run.journal, run.journal.readings
    size = HEX_CHUNK
    if run.hello.sweep:
        size = ARRAY_CHUNK * (1 if run.executor.workers == 1 else _ARRAY_CHUNKS_A_TASK)
    given = {case.id: inputs_given(journal.plan, case) for case in run.plan.cases}
    total, sent = sum(map(len, given.values())), deque[str]()
    done, timeouts = sum(swept.answered for swept in journal.sweeps.values()), set()

    def so_far(key: str) -> Swept:
        return journal.sweeps.get(key, Swept())

    def tasks() -> Iterator[SweepTask]:
        for case in run.plan.cases:
            if reason := why_unfit(case, run.plan.needs(case), journal.spec, run.hello, readings):
                journal.append(SweptInputs(case.id, Swept(reason=reason)))
            left = given[case.id][so_far(case.id).answered :]
            for start in range(0, len(left), size):
                if so_far(case.id).is_cut_short:
                    break
                sent.append(case.id)
                yield SweepTask(case, left[start : start + size], readings)

    for part in run.executor.map(sweep_inputs, tasks()):
        key = sent.popleft()
        journal.append(SweptInputs(key, part))
        done += part.answered
        if part.status == "timeout":
            timeouts.add(key)
        if len(timeouts) >= MAX_TIMEOUTS:
            raise Stop("run.keeps-dying", deaths=MAX_TIMEOUTS)
        if progress:
            progress(done, total)
