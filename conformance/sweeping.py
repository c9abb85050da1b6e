"""Runs sweeps through an executor, and carries on where an interrupted run stopped."""

import hashlib
import time
from collections import deque
from collections.abc import Callable, Iterator
from copy import copy

import msgspec
from msgspec.structs import replace

from ascert.conformance.admission import why_not
from ascert.conformance.case import Case
from ascert.conformance.causes import group_by_cause
from ascert.conformance.executor import Executor
from ascert.conformance.record import Origin, Record, add_failure_file, build_report
from ascert.conformance.results import CaseResult, Effort, Scope
from ascert.conformance.runner import Progress, Run
from ascert.conformance.suite import Plan, digest_of, plan_programs
from ascert.conformance.sweep import (
    ARRAY_CHUNK,
    HEX_CHUNK,
    Stretch,
    Swept,
    input_count,
    program_for,
    sweep_cases,
    sweep_stretch,
)
from ascert.conformance.worker import MAX_TIMEOUTS
from ascert.spec.language import UserError, note
from ascert.spec.rulebook import Spec

CHECKPOINT_VERSION = 1
_CHUNKS_A_TASK = 8
_SAVE_SECONDS = 2.0


class Checkpoint(msgspec.Struct):
    """`key` stands for the device, spec and readings; under another one it is not resumed."""

    key: str = ""
    sweeps: dict[str, Swept] = {}
    version: int = CHECKPOINT_VERSION


def sweep(
    executor: Executor,
    spec: Spec,
    scope: Scope,
    origin: Origin,
    device_stamp: str = "",
    earlier: Checkpoint | None = None,
    save: Callable[[Checkpoint], None] = lambda _: None,
    progress: Progress | None = None,
) -> Record:
    """`device_stamp` is whatever changes when the device is rebuilt."""
    every = sweep_cases(spec, scope.only)
    cases = every[scope.shard[0] - 1 :: scope.shard[1]] if scope.shard else every
    if not cases:
        raise UserError("run.no-cases")
    run = Run.begin(executor, spec, scope)
    plan = plan_programs(spec, cases, scope, run.hello.product)
    results = run.execute(Plan([], plan.probes, plan.needs, plan.digest))
    run.points.update(point for case in cases for point in plan.needs[case.id].points)
    key = hashlib.sha256(
        msgspec.json.encode([device_stamp, run.hello, spec.digest, run.readings])
    ).hexdigest()
    state = earlier if earlier and earlier.key == key else Checkpoint(key)
    for case in cases:
        swept = state.sweeps.setdefault(case.id, Swept())
        if reason := why_not(case.steps, plan.needs[case.id], run.hello):
            swept.add(Swept(reason=reason))
    try:
        _sweep_all(run, cases, state, save, progress)
    except KeyboardInterrupt:
        run.ended_early = note("run.interrupted")
    except UserError as error:
        run.ended_early = error.note
    if run.ended_early:
        save(state)
    files: dict[str, bytes] = {}
    probes = {probe.id: probe for probe in plan.probes}
    results = [
        replace(r, file=add_failure_file(files, probes[r.id], r.failure))
        for r in results
        if r.failure
    ]
    results += [_result(run, case, state.sweeps[case.id], files) for case in cases]
    file_of = {result.id: result.file for result in results}
    causes = [replace(cause, file=file_of[cause.example]) for cause in group_by_cause(results)]
    effort = Effort(inputs=sum(state.sweeps[case.id].judged for case in cases))
    digests = {"cases": digest_of(every)}
    return Record(
        build_report(
            run, results, origin, kind="sweep", causes=causes, effort=effort, digests=digests
        ),
        files,
    )


def _sweep_all(
    run: Run,
    cases: list[Case],
    state: Checkpoint,
    save: Callable[[Checkpoint], None],
    progress: Progress | None,
) -> None:
    size = _CHUNKS_A_TASK * (ARRAY_CHUNK if run.hello.sweep else HEX_CHUNK)
    total, saved, sent = sum(map(input_count, cases)), time.monotonic(), deque[str]()
    done = sum(state.sweeps[case.id].judged for case in cases)

    def stretches() -> Iterator[Stretch]:
        for case in cases:
            swept, count = state.sweeps[case.id], input_count(case)
            for first in range(swept.judged, count, size):
                if swept.is_cut_short or run.ended_early:
                    break
                sent.append(case.id)
                yield Stretch(case, range(first, min(first + size, count)), run.readings)

    for part in run.executor.map(sweep_stretch, stretches()):
        swept = state.sweeps[sent.popleft()]
        if not swept.is_cut_short:
            with_part = copy(swept)  # replaced whole, so that an interrupt cannot leave half of it
            with_part.add(part)
            vars(swept).update(vars(with_part))
        done += part.judged
        if sum(each.status == "timeout" for each in state.sweeps.values()) >= MAX_TIMEOUTS:
            run.ended_early = note("run.keeps-dying", deaths=MAX_TIMEOUTS)
        if progress:
            progress(done, total)
        if time.monotonic() - saved > _SAVE_SECONDS:
            save(state)
            saved = time.monotonic()


def _result(run: Run, case: Case, swept: Swept, files: dict[str, bytes]) -> CaseResult:
    result = CaseResult(
        case.id,
        "functional",
        swept.status,
        case.rule,
        [case.rule],
        run.spec.weakest_grade([case.rule]),
    )
    if failure := swept.failure:
        if swept.ranges:
            digits = (input_count(case).bit_length() - 1) // 4
            spans = [f"0x{a:0{digits}X}" + f"..0x{b:0{digits}X}" * (b > a) for a, b in swept.ranges]
            at = note(
                "judge.at-inputs",
                wrong=swept.wrong,
                total=swept.judged,
                ranges=", ".join(spans[:6]) + ", ..." * (len(spans) > 6),
            )
            failure = replace(failure, at=at, element=None)
        file = add_failure_file(
            files, replace(case, steps=program_for(case, *swept.shown)), failure
        )
        return replace(result, failure=failure, file=file, wrong_inputs=swept.ranges)
    if swept.judged < input_count(case):
        return replace(result, status="not-run", reason=swept.reason or run.ended_early)
    return result
