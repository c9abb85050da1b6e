"""A fuzzing campaign: probes, earlier findings, programs from Hypothesis, then programs in bulk."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count

from msgspec.structs import replace

from ascert.conformance.diagnosis.reducer import Reduction
from ascert.conformance.journal.endings import Stop
from ascert.conformance.journal.entries import Confirmed, Finding, Fuzzed, Stage
from ascert.conformance.journal.state import Journal
from ascert.conformance.programs.case import Case
from ascert.conformance.running.clock import working_time
from ascert.conformance.running.executor import Executor, call
from ascert.conformance.running.runner import Progress, Request, Run
from ascert.conformance.running.worker import Worker
from ascert.conformance.suite import plan_programs
from ascert.fuzz.batch import Batch, BatchResult, capabilities_of, run_batch, signature_of
from ascert.fuzz.generate import moves
from ascert.spec import steps as st
from ascert.spec.language import UserError

HYPOTHESIS_EXAMPLES = 60
MAX_FINDINGS = 50
_HYPOTHESIS_SHARE = 0.25  # of the time, at most
_BATCH_PROGRAMS = 128
_BATCH_PROGRAMS_ALONE = 16  # a task costs little with one worker, and a kill then loses less
_ENDLESS = 1 << 62
_SHRINK_SECONDS = (0.5, 3.0)  # at least and at most


@dataclass(frozen=True)
class Budget:
    """For the whole campaign: a resumed one gets what is left."""

    seconds: float
    programs: int | None = None  # numbered ones, over all shards
    fail_fast: bool = False
    hypothesis_examples: int = HYPOTHESIS_EXAMPLES


def fuzz(
    executor: Executor,
    request: Request,
    budget: Budget,
    earlier: Sequence[Case] = (),
    journal: Journal | None = None,
    progress: Progress | None = None,
) -> Journal:
    """`earlier` findings are tried first."""
    run = Run(executor, request, partial(plan_programs, request.spec, None), journal)
    if not moves(capabilities_of(request.spec, run.hello)):
        raise UserError("fuzz.nothing-to-send")
    with run.to_its_end(), working_time(run.journal.elapsed()) as elapsed:
        _Campaign(run, request, budget, elapsed, progress).search(earlier)
    return run.journal


class _Campaign:
    def __init__(
        self,
        run: Run,
        request: Request,
        budget: Budget,
        elapsed: Callable[[], float],
        progress: Progress | None,
    ) -> None:
        self._run, self._budget, self._elapsed, self._progress = run, budget, elapsed, progress
        self._journal, self._search = run.journal, run.journal.search
        self._seed, self._shard = request.seed or 0, request.scope.shard or (1, 1)
        self._capabilities = capabilities_of(request.spec, run.hello)

    def search(self, earlier: Sequence[Case]) -> None:
        self._confirm_finding()
        self._probe()
        self._readings = self._journal.readings
        if not self._search.has_begun("drawn") and not self._search.has_begun("numbered"):
            for place, case in enumerate(earlier):
                if not self._is_over():
                    self._send_one("earlier", place, case)
        if self._shard[0] == 1 and not self._search.has_begun("numbered"):
            self._send_drawn()
        self._send_numbered()

    def _probe(self) -> None:
        probes = {probe.id: probe for probe in self._run.plan.probes}
        for judged in chain(list(self._journal.judged.values()), self._run.judge_probes()):
            case, result = probes[judged.result.id], judged.result
            if result.failure:
                finding = Finding(case, result, judged.previous, signature_of(case, result))
                self._journal.append(Fuzzed("earlier", finding=finding))
                self._confirm_finding()

    def _send_drawn(self) -> None:
        examples = self._budget.hypothesis_examples
        if not examples or self._is_over():
            return
        from ascert.fuzz.drawing import draw_programs  # Hypothesis is slow to import

        until = self._elapsed() + _HYPOTHESIS_SHARE * self._budget.seconds
        places, first = count(), next(self._search.unsent("drawn", _ENDLESS)).start

        def wants_more(steps: list[st.Step]) -> bool:
            if (place := next(places)) >= first:
                self._send_one("drawn", place, Case("fuzz/hypothesis", "", steps))
            return self._elapsed() < until and not self._is_over()

        draw_programs(self._capabilities, self._seed, examples, wants_more)

    def _send_numbered(self) -> None:
        executor, (index, shards) = self._run.executor, self._shard
        total = len(range(index - 1, self._budget.programs or _ENDLESS, shards))
        waiting = deque(self._search.unsent("numbered", total))
        size = _BATCH_PROGRAMS_ALONE if executor.workers == 1 else _BATCH_PROGRAMS

        def batches() -> Iterator[Batch]:
            while waiting and not self._is_over():
                places = waiting.popleft()
                if places[size:]:
                    waiting.appendleft(places[size:])
                yield self._batch("numbered", places[:size])

        while waiting and not self._is_over():
            for result in executor.map(run_batch, batches(), in_order=False):
                self._take_in(result)
                if self._is_over():
                    return
                if result.unreached:
                    waiting.appendleft(result.unreached)

    def _send_one(self, stage: Stage, place: int, case: Case) -> None:
        batch = self._batch(stage, range(place, place + 1), case)
        self._take_in(call(self._run.executor, run_batch, batch))

    def _batch(self, stage: Stage, places: range, case: Case | None = None) -> Batch:
        known = frozenset(self._search.known)
        return Batch(stage, places, self._readings, self._seed, self._shard, known, case)

    def _left(self) -> float:
        return self._budget.seconds - self._elapsed()

    def _is_over(self) -> bool:
        # However short the time, one program is sent.
        return self._left() <= 0 and self._search.programs + self._search.skipped > 0

    def _take_in(self, result: BatchResult) -> None:
        self._journal.append(result.fuzzed)
        self._confirm_finding()
        if result.giving_up:
            raise Stop(result.giving_up)
        if self._progress:
            seconds = self._budget.seconds
            self._progress(int(seconds - max(0, self._left())), int(seconds))

    def _confirm_finding(self) -> None:
        """Runs a new finding again, and shrinks it."""
        finding = self._search.unconfirmed
        if finding is None:
            return
        assert finding.result.failure
        least, most = _SHRINK_SECONDS
        settled = [r for r, shrunk in self._search.confirmed.values() if not shrunk.unstable]
        task = Reduction(
            finding.case,
            finding.result.failure,
            finding.previous,
            self._journal.readings,
            min(most, max(least, self._left())),
            frozenset(r.rule for r in settled if r.status == "fail") - {"call.answered"},
        )
        shrunk = call(self._run.executor, Worker.shrink, task)
        signature = signature_of(shrunk.case, replace(finding.result, failure=shrunk.failure))
        self._journal.append(Confirmed(shrunk, signature))
        if self._budget.fail_fast:
            raise Stop("run.fail-fast")
        if len(self._search.confirmed) >= MAX_FINDINGS:
            raise Stop("fuzz.enough", count=MAX_FINDINGS)
