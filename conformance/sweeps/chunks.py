"""Every input of a conversion, in chunks: what is swept, and the work done next to the device."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from ascert.conformance.cases.sweeps import program_for, swept_operands
from ascert.conformance.journal.swept import Swept, join_ranges
from ascert.conformance.judging.explain import explain_elements
from ascert.conformance.programs.case import Case
from ascert.conformance.results import Failure
from ascert.conformance.running.worker import Worker
from ascert.devices.transport.link import Answer, Crash
from ascert.devices.transport.process import ProcessLink
from ascert.devices.transport.sweep_inputs import input_bits
from ascert.model.expected import Elements
from ascert.model.numerics.formats import Bits
from ascert.model.prediction import Readings, predictions
from ascert.spec.dtypes import SIZE
from ascert.spec.language import note
from ascert.spec.program import describe
from ascert.spec.protocol import Result, Skip, Sweep

ARRAY_CHUNK = 1 << 21
HEX_CHUNK = 1 << 14


@dataclass(frozen=True)
class SweepTask:
    case: Case
    inputs: range
    readings: Readings


def sweep_inputs(worker: Worker, task: SweepTask) -> Swept:
    runs = predictions(task.case.steps, worker.spec, task.readings, worker.link.hello.product)
    outcomes = [run.outcomes[-1] for run in runs]
    operations = list(
        dict.fromkeys(o.expected.operation for o in outcomes if isinstance(o.expected, Elements))
    )
    size, done = ARRAY_CHUNK if worker.link.hello.sweep else HEX_CHUNK, Swept()
    for first in task.inputs[::size]:
        chunk = _sweep_chunk(
            worker, task.case, operations, first, min(size, task.inputs.stop - first)
        )
        if chunk.failure and chunk.status == "fail":
            chunk = replace(chunk, failure=replace(chunk.failure, ctrl=dict(outcomes[0].ctrl)))
        done = done.then(chunk)
        if done.is_cut_short:
            break
    return done


def _sweep_chunk(
    worker: Worker, case: Case, operations: list[Any], first: int, count: int
) -> Swept:
    dtype, names = swept_operands(case)
    allowed: list[Elements] = []

    def predict() -> None:
        operands: tuple[Bits, ...] = tuple(input_bits(dtype, len(names), first, count))
        allowed.extend(
            Elements(operation, operands, operation.apply(*operands)) for operation in operations
        )

    link, run_id, size = (
        worker.link,
        f"{case.id}@{first:x}",
        count * SIZE[operations[0].result_type],
    )
    answer: Answer | bytes | bytearray
    if isinstance(link, ProcessLink) and link.hello.sweep:
        answer = link.sweep(Sweep(run_id, case.steps, first, count), size, predict)
    else:
        answer = link.exchange(run_id, program_for(case, first, count))
        predict()
    if isinstance(answer, Result):
        replies = answer.steps
        try:
            answer = bytes.fromhex(replies[-1].data or "")
        except ValueError:
            answer = b""
        if len(answer) != size or any(reply.error for reply in replies):
            problem = note(
                "judge.refused" if any(reply.error for reply in replies) else "judge.wrong-length"
            )
            return Swept(
                "fail", failure=Failure(problem, [case.rule]), shown=(first, count), reason=problem
            )
    if isinstance(answer, Skip):
        return Swept("not-run", reason=note("run.skipped", reason=answer.reason[:300]))
    if isinstance(answer, Crash):
        failure = Failure(answer.problem, ["call.answered"], log=answer.log)
        return Swept(
            "timeout" if answer.how == "timeout" else "crash",
            failure=failure,
            shown=(first, min(count, HEX_CHUNK)),
        )
    wrong, expected = min(
        ((each.wrong(answer), each) for each in allowed), key=lambda pair: pair[0].size
    )
    if not wrong.size:
        return Swept(judged=count)
    step = program_for(case, first + int(wrong[0]), 1)[-1]
    failure = explain_elements(
        Failure(note("judge.wrong-data"), [], calls=[describe(step)]), step, expected, answer
    )
    inputs = wrong + first
    return Swept(
        "fail", count, wrong.size, join_ranges(inputs, inputs), failure, (int(inputs[0]), 1)
    )
