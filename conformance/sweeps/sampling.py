"""After a sweep: a sample of the inputs of each that failed, and a short program for each cause."""

from ascert.conformance.cases.sweeps import program_for, sample_program
from ascert.conformance.diagnosis.focus import Focus
from ascert.conformance.diagnosis.reducer import Reduction, runs_for_each
from ascert.conformance.journal.entries import Sampled
from ascert.conformance.journal.swept import Swept
from ascert.conformance.judging.samples import Sample
from ascert.conformance.programs.case import Case
from ascert.conformance.running.executor import call
from ascert.conformance.running.runner import Run
from ascert.conformance.running.worker import Worker
from ascert.conformance.sweeps.chunks import HEX_CHUNK
from ascert.conformance.verdicts.failure_files import MAX_FAILURE_FILES
from ascert.conformance.verdicts.sweep_causes import diagnose_sweeps, shrunk_example
from ascert.conformance.verdicts.sweep_results import inputs_given
from ascert.model.prediction import Readings
from ascert.spec import steps as st


def sample_failures(run: Run) -> None:
    journal = run.journal
    sampled = {entry.sample.case.id for entry in journal.samples}
    sweeps = ((case, journal.sweeps.get(case.id, Swept())) for case in run.plan.cases)
    tasks = [
        (case, inputs_given(journal.plan, case), swept, journal.readings)
        for case, swept in sweeps
        if swept.status in ("fail", "crash") and case.id not in sampled
    ]
    for sample in filter(None, run.executor.map(_failing_sample, iter(tasks))):
        journal.append(Sampled("sweep", sample))


def shrink_causes(run: Run) -> None:
    journal = run.journal
    diagnosis = diagnose_sweeps([journal])
    for cause in diagnosis.causes[:MAX_FAILURE_FILES]:
        if not shrunk_example([journal], cause):
            focus = Focus(cause.rule, cause.terms, tuple(diagnosis.conditions_besides(cause)))
            case, runs = diagnosis.judged[cause.example].case, runs_for_each(len(diagnosis.causes))
            task = Reduction(
                case,
                cause.failure,
                [],
                journal.readings,
                focus=focus,
                runs=runs,
                keeps_samples=True,
            )
            journal.append(call(run.executor, Worker.shrink, task))


def _failing_sample(worker: Worker, task: tuple[Case, range, Swept, Readings]) -> Sample | None:
    """A bug that depends on an element's place or neighbours shows only among the inputs around."""
    case, inputs, swept, readings = task
    start = (swept.shown[0] - inputs.start) // HEX_CHUNK * HEX_CHUNK
    around = inputs[start : start + HEX_CHUNK]
    programs: list[list[st.Step]] = (
        [sample_program(case, inputs, swept.ranges)] if swept.ranges else []
    )
    for steps in (*programs, program_for(case, around.start, len(around))):
        attempt = worker.session(readings).attempt(sent := Case(case.id, case.rule, steps))
        if attempt.failure:
            return Sample.of(sent, attempt)
    return None
