"""The part of a sweep that runs next to the device: it sends and judges chunks of inputs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

import numpy as np

from ascert.conformance.cases.sweeps import program_for, swept_operands
from ascert.conformance.journal.swept import Swept, join_ranges
from ascert.conformance.judging.explain import explain
from ascert.conformance.judging.session import Session, less_favoured
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Failure, Status
from ascert.conformance.running.worker import Worker
from ascert.devices.transport.link import Crash, Link
from ascert.devices.transport.process import ProcessLink
from ascert.devices.transport.sweep_inputs import input_bits
from ascert.model.compute import operands_of
from ascert.model.expected import Elements
from ascert.model.numerics.arrays import keep_freed_memory
from ascert.model.prediction import Prediction, Readings
from ascert.model.switches import ElementOperation
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, count_multiple
from ascert.spec.language import note
from ascert.spec.protocol import Reply, Result, Skip, Sweep

ARRAY_CHUNK = 1 << 21
HEX_CHUNK = 1 << 14


@dataclass(frozen=True)
class SweepTask:
    case: Case
    inputs: range
    readings: Readings


def sweep_inputs(worker: Worker, task: SweepTask) -> Swept:
    keep_freed_memory()
    # Readings that are still open may each make another operation of the step.
    runs: dict[ElementOperation, list[Prediction]] = {}
    session = worker.session(task.readings)
    for run in session.predictions(task.case.steps):
        if isinstance(expected := run.outcomes[-1].expected, Elements):
            runs.setdefault(cast(ElementOperation, expected.operation), []).append(run)
    size, done = ARRAY_CHUNK if worker.link.hello.sweep else HEX_CHUNK, Swept()
    for start in range(0, len(task.inputs), size):
        done = done.then(_judge_chunk(worker, task, task.inputs[start : start + size], runs))
        if done.is_cut_short:
            break
    return done


def _judge_chunk(
    worker: Worker, task: SweepTask, inputs: range, runs: dict[ElementOperation, list[Prediction]]
) -> Swept:
    session, allowed = worker.session(task.readings), dict[ElementOperation, Elements]()
    case = Case(task.case.id, task.case.rule, session.as_sent(task.case.steps))
    dtype, names = swept_operands(case)

    def predict() -> None:
        vectors = input_bits(dtype, len(names), inputs.start, len(inputs))
        operands = operands_of(case.steps[-1], dict(zip(names, vectors, strict=True)))
        allowed.update({each: Elements(each, operands, each.apply(*operands)) for each in runs})

    size = len(inputs) * SIZE[next(iter(runs)).result_type]
    results = _results(worker.link, case, inputs, size, predict)
    if isinstance(results, Swept):
        return results
    mismatches = {operation: expected.wrong(results) for operation, expected in allowed.items()}
    unjudged = len(inputs) - int(np.count_nonzero(next(iter(allowed.values())).judged))
    if fitting := [run for each in runs if not mismatches[each].size for run in runs[each]]:
        taken = less_favoured(worker.spec, fitting, task.readings)
        return Swept(answered=len(inputs), unjudged=unjudged, less_favoured=frozenset(taken))
    nearest = min(runs, key=lambda operation: mismatches[operation].size)
    wrong = mismatches[nearest] + inputs.start
    fewest = count_multiple(*st.types_in(case.steps[-1]))
    width = fewest * SIZE[nearest.result_type]
    start = int(mismatches[nearest][0]) // fewest * width
    answer = bytes(results[start : start + width])
    failure = _failure(session, program_for(task.case, int(wrong[0]), 1), runs[nearest][0], answer)
    ranges, shown = join_ranges(wrong, wrong), (int(wrong[0]), 1)
    return Swept("fail", len(inputs), wrong.size, ranges, failure, shown, unjudged=unjudged)


def _failure(session: Session, program: list[st.Step], run: Prediction, answer: bytes) -> Failure:
    """As the judge would give it for the program of one wrong input, under the run's readings."""
    taken = run.trace.consulted.items()
    own = max(session.predictions(program), key=lambda x: len(taken & x.trace.consulted.items()))
    replies = [*(Reply() for _ in program[:-1]), Reply(data=answer.hex())]
    return explain(program, replies, len(program) - 1, "wrong-data", own)


def _results(
    link: Link, case: Case, inputs: range, size: int, meanwhile: Callable[[], None]
) -> bytes | bytearray | Swept:
    """The device's `size` bytes, or else what the chunk comes to without them."""
    first, count, run_id = inputs.start, len(inputs), f"{case.id}@{inputs.start:x}"
    answer: Result | Skip | Crash | bytearray
    if isinstance(link, ProcessLink) and link.hello.sweep:
        answer = link.sweep(Sweep(run_id, case.steps, first, count), size, meanwhile)
    else:
        answer = link.exchange(run_id, program_for(case, first, count))
        meanwhile()
    if isinstance(answer, Skip):
        return Swept("not-run", reason=note("run.skipped", reason=answer.reason[:300]))
    if isinstance(answer, Crash):
        status: Status = "timeout" if answer.how == "timeout" else "crash"
        failure = Failure(answer.problem, ["call.answered"], log=answer.log)
        return Swept(status, failure=failure, shown=(first, min(count, HEX_CHUNK)))
    if not isinstance(answer, Result):
        return answer
    is_refused = any(reply.error for reply in answer.steps)
    with suppress(ValueError):
        if not is_refused and len(data := bytes.fromhex(answer.steps[-1].data or "")) == size:
            return data
    problem = note("judge.refused" if is_refused else "judge.wrong-length")
    return Swept(
        "fail", failure=Failure(problem, [case.rule]), shown=(first, count), reason=problem
    )
