"""A fuzzing campaign: probes, earlier findings, a Hypothesis phase, then programs in bulk."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import msgspec

from ascert.conformance.case import Case
from ascert.conformance.executor import Executor, call
from ascert.conformance.record import Origin, Record, add_failure_file, build_report, shrink_cause
from ascert.conformance.results import CaseResult, Cause, Effort, Scope
from ascert.conformance.runner import Progress, Run
from ascert.conformance.suite import plan_programs
from ascert.fuzz.batch import Batch, Finding, Signature, Tally, menu_of, run_batch, signature_of
from ascert.fuzz.generate import bins, moves
from ascert.spec import steps as st
from ascert.spec.language import UserError, note
from ascert.spec.rulebook import Spec

HYPOTHESIS_EXAMPLES = 60
MAX_FINDINGS = 50
_HYPOTHESIS_SHARE = 0.25  # of the time, at most
_BATCH_PROGRAMS = 128
_SHRINK_SECONDS = (0.5, 3.0)  # at least and at most


@dataclass(frozen=True)
class Budget:
    seconds: float
    seed: int
    programs: int | None = None  # of the bulk phase
    fail_fast: bool = False
    hypothesis_examples: int = HYPOTHESIS_EXAMPLES


def fuzz(
    executor: Executor,
    spec: Spec,
    scope: Scope,
    origin: Origin,
    budget: Budget,
    earlier: Sequence[Case] = (),
    progress: Progress | None = None,
) -> Record:
    """`earlier` findings are tried first. Raises `UserError` if nothing could be judged."""
    campaign = _Campaign(Run.begin(executor, spec, scope), origin, budget, progress)
    try:
        campaign.search(tuple(earlier))
    except KeyboardInterrupt:
        campaign.run.ended_early = note("run.interrupted")
    except UserError as error:
        campaign.run.ended_early = error.note
    return campaign.record()


class _Campaign:
    """Keeps counts and one example of each cause, so its memory does not grow with time."""

    def __init__(self, run: Run, origin: Origin, budget: Budget, progress: Progress | None) -> None:
        self.run, self._origin, self._budget, self._progress = run, origin, budget, progress
        self._menu = menu_of(run.spec, run.hello)
        self._deadline = origin.started.timestamp() + budget.seconds
        self._total = Tally()
        self._known: set[Signature] = set()
        self._found: dict[Signature, tuple[Case, CaseResult, Cause]] = {}

    def search(self, earlier: tuple[Case, ...]) -> None:
        run, budget = self.run, self._budget
        if not moves(self._menu):
            raise UserError("fuzz.nothing-to-send")
        plan = plan_programs(run.spec, None, run.scope, run.hello.product)
        for case, result in zip(plan.cases, run.execute(plan, budget.fail_fast), strict=True):
            if result.failure and (signature := signature_of(case, result)) not in self._known:
                self._investigate(Finding(case, result, run.previous.get(case.id, []), signature))
        share = _HYPOTHESIS_SHARE * budget.seconds
        examples = budget.hypothesis_examples * (not run.scope.shard or run.scope.shard[0] == 1)
        for batch in (
            replace(self._batch(), cases=earlier),
            replace(self._batch(), examples=examples, seconds=share),
        ):
            if not self._is_over():
                self._absorb(call(run.executor, run_batch, batch))
        for tally in run.executor.map(run_batch, self._bulk()):
            self._absorb(tally)
            if self._is_over():
                break

    def record(self) -> Record:
        run, total = self.run, self._total
        if not total.programs and not self._found:
            raise UserError(
                "fuzz.nothing-judged", run.ended_early or total.not_run or note("fuzz.no-time")
            )
        files: dict[str, bytes] = {}
        results = [result for result in run.results.values() if result.status == "pass"]
        causes = []
        for case, result, cause in self._found.values():
            file = add_failure_file(files, case, cause.failure, cause.rule)
            results.append(msgspec.structs.replace(result, file=file))
            causes.append(msgspec.structs.replace(cause, file=file))
        if not causes:
            results.append(
                CaseResult(
                    "fuzz/programs",
                    "diagnostic" if run.hello.checks else "functional",
                    "pass",
                    "call.answered",
                )
            )
        effort = Effort(
            total.programs,
            total.steps,
            0,
            self._budget.seed,
            len(total.bins),
            len(bins(self._menu)),
        )
        return Record(
            build_report(run, results, self._origin, kind="fuzz", causes=causes, effort=effort),
            files,
        )

    def _left(self) -> float:
        return self._deadline - time.time()

    def _is_over(self) -> bool:
        # However short the time, one batch is run.
        return bool(self.run.ended_early) or (
            self._left() <= 0 and bool(self._total.programs or self._total.not_run)
        )

    def _batch(self) -> Batch:
        return Batch(
            self.run.readings, self._budget.seed, self._left(), known=frozenset(self._known)
        )

    def _bulk(self) -> Iterator[Batch]:
        index, count = self.run.scope.shard or (1, 1)
        numbers = range(index - 1, self._budget.programs or 1 << 62, count)
        while numbers and not self._is_over():
            yield replace(self._batch(), numbers=numbers[:_BATCH_PROGRAMS])
            numbers = numbers[_BATCH_PROGRAMS:]

    def _absorb(self, tally: Tally) -> None:
        total = self._total
        while True:
            total.programs += tally.programs
            total.steps += tally.steps
            total.bins |= tally.bins
            total.not_run = tally.not_run or total.not_run
            if tally.finding and tally.finding.signature not in self._known:
                self._investigate(tally.finding)
            self.run.ended_early = self.run.ended_early or tally.giving_up
            if self._progress:
                self._progress(
                    int(self._budget.seconds - max(0, self._left())), int(self._budget.seconds)
                )
            # With several workers and no count to reach, finishing a batch would idle the others.
            must_finish = self.run.executor.workers == 1 or self._budget.programs or tally.finding
            if not tally.rest or self._is_over() or not (must_finish or tally.rest.cases):
                return
            rest = replace(self._batch(), numbers=tally.rest.numbers, cases=tally.rest.cases)
            tally = call(self.run.executor, run_batch, rest)

    def _investigate(self, finding: Finding) -> None:
        """Run it again, shrink it, and keep it if its cause is new."""
        case, result = finding.case, finding.result
        assert result.failure
        self._known.add(finding.signature)
        cause = Cause(result.failure.rules[0], [], "", result.failure)
        least, most = _SHRINK_SECONDS
        settled = [(r, c) for _, r, c in self._found.values() if not c.unstable]
        known = frozenset(
            c.rule for r, c in settled if r.status == "fail" and c.rule != "call.answered"
        )
        self.run.previous = {case.id: finding.previous}
        try:
            seconds = min(most, max(least, self._left()))
            case, cause = shrink_cause(self.run, case, cause, seconds, known)
        finally:  # an interrupt must not lose the finding
            self._keep(case, msgspec.structs.replace(result, failure=cause.failure), cause)

    def _keep(self, case: Case, result: CaseResult, cause: Cause) -> None:
        rule = cause.failure.rules[0]
        signature = signature_of(case, result)
        self._known.add(signature)
        key: Signature = (
            (rule,) if result.status == "fail" else (result.status, st.op_name(case.steps[-1]))
        )
        if key not in self._found or (self._found[key][2].unstable and not cause.unstable):
            name = "fuzz/" + "/".join(key)
            result = msgspec.structs.replace(result, id=name, rule=rule)
            cause = msgspec.structs.replace(cause, rule=rule, cases=[name], example=name)
            self._found[key] = (msgspec.structs.replace(case, id=name), result, cause)
        if self._budget.fail_fast:
            self.run.ended_early = note("run.fail-fast")
        elif len(self._found) >= MAX_FINDINGS:
            self.run.ended_early = note("fuzz.enough", count=MAX_FINDINGS)
