"""A fuzzing campaign: probes, earlier findings, the corpus, Hypothesis, then programs in bulk."""

import dataclasses
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, count
from pathlib import Path

from msgspec.structs import replace

from ascert.conformance.diagnosis.focus import Focus
from ascert.conformance.diagnosis.reducer import LEAST_RUNS, Reduction
from ascert.conformance.journal.endings import Stop
from ascert.conformance.journal.entries import Confirmed, Finding, Fuzzed, Stage
from ascert.conformance.journal.state import Journal
from ascert.conformance.programs.case import Case
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.running.clock import working_time
from ascert.conformance.running.executor import Executor, call
from ascert.conformance.running.runner import Progress, Request, Run
from ascert.conformance.running.worker import Worker
from ascert.conformance.suite import plan_search
from ascert.conformance.verdicts.findings import diagnose_findings
from ascert.fuzz.aims import aims
from ascert.fuzz.batch import (
    ROUND,
    Batch,
    BatchResult,
    Mix,
    capabilities_of,
    run_batch,
    signature_of,
)
from ascert.fuzz.corpus import Corpus
from ascert.fuzz.generate import moves
from ascert.fuzz.sampling import Sampler
from ascert.spec import steps as st
from ascert.spec.language import UserError

MAX_FINDINGS = 50
_CORPUS_SHARE = 1 / 3  # of the time, at most
_HYPOTHESIS_SHARE = 0.03
_MEASURING_SHARE = 0.1
_EXAMPLES = (30, 2000)  # at least and at most; Hypothesis remembers each one
_EXAMPLES_A_SECOND = 2
_PROGRAMS_AN_EXAMPLE = 100
_PARENTS_A_ROUND = 3
# The size of a batch with several workers. A lone worker gets one round, so a kill loses less.
_BATCH_PROGRAMS = 128
_ENOUGH = "fuzz.enough"
_ENDLESS = 1 << 62
_MOST_HIDDEN = 10  # the most further causes that are shrunk after the search


@dataclass(frozen=True)
class Budget:
    """The limits of the whole campaign. A resumed campaign gets only what is left of them."""

    seconds: float
    programs: int | None = None  # numbered ones, over all shards
    fail_fast: bool = False
    hypothesis_examples: int | None = None  # by default, in proportion to the rest
    mix: Mix = Mix()  # noqa: RUF009  (immutable)

    def examples(self) -> int:
        if self.hypothesis_examples is not None:
            return self.hypothesis_examples
        wanted = _EXAMPLES_A_SECOND * self.seconds
        if self.programs:
            wanted = self.programs / _PROGRAMS_AN_EXAMPLE
        return int(min(max(wanted, _EXAMPLES[0]), _EXAMPLES[1]))


def fuzz(
    executor: Executor,
    request: Request,
    budget: Budget,
    earlier: Sequence[Case] = (),
    journal: Journal | None = None,
    progress: Progress | None = None,
    corpus: Corpus | None = None,
    database: Path | None = None,
) -> Journal:
    """`earlier` findings are tried first. `database` is the folder for Hypothesis's examples."""
    run = Run(executor, request, partial(plan_search, request.spec), journal)
    caps = capabilities_of(request.spec, run.hello, (request.scope.only, request.scope.exclude))
    if not moves(caps) or (caps.reach and not aims(caps)):
        raise UserError("fuzz.nothing-in-reach" if caps.reach else "fuzz.nothing-to-send")
    earlier = [case for case in earlier if all(map(caps.is_in_reach, case.steps))]
    with run.to_its_end(), working_time(run.journal.elapsed()) as elapsed:
        campaign = _Campaign(run, request, budget, elapsed, progress, corpus or Corpus(), database)
        campaign.search(earlier)
    ending = run.journal.ended_early
    if run.journal.samples and (ending is None or ending.key == _ENOUGH):
        with suppress(KeyboardInterrupt, UserError):  # the verdict stands without them
            campaign.shrink_hidden_causes()
    return run.journal


class _Campaign:
    def __init__(
        self,
        run: Run,
        request: Request,
        budget: Budget,
        elapsed: Callable[[], float],
        progress: Progress | None,
        corpus: Corpus,
        database: Path | None,
    ) -> None:
        self._corpus, self._database = corpus, database
        self._run, self._budget, self._elapsed, self._progress = run, budget, elapsed, progress
        self._journal, self._search = run.journal, run.journal.search
        self._seed, self._shard = request.seed or 0, request.scope.shard or (1, 1)
        self._sampler = Sampler(run.journal)
        self._patterns = request.scope.only, request.scope.exclude
        self._capabilities = capabilities_of(request.spec, run.hello, self._patterns)

    def search(self, earlier: Sequence[Case]) -> None:
        self._confirm_finding()
        self._probe()
        self._readings = self._journal.readings
        if not self._search.has_begun("drawn") and not self._search.has_begun("numbered"):
            for place, case in enumerate(() if self._search.has_begun("corpus") else earlier):
                if not self._is_over():
                    self._send_one("earlier", place, case)
            self._replay_corpus()
        if self._shard[0] == 1 and not self._search.has_begun("numbered"):
            self._send_drawn()
        self._send_numbered()

    def shrink_hidden_causes(self) -> None:
        """Makes a finding of each cause that diagnosis found only among the sampled failures.

        The search ignores a failure whose signature it already knows, so a second bug can hide
        behind the first.
        """
        found, diagnosis = diagnose_findings([self._journal])
        hidden = [cause for cause in diagnosis.causes if found.keys().isdisjoint(cause.cases)]
        for cause in hidden[:_MOST_HIDDEN]:
            case, _, result = diagnosis.judged[cause.example]
            # If the cause is the program's first failure, shrink with no focus. A known bug then
            # shrinks to its known form, and is not reported twice.
            focus = Focus() if cause.failure == result.failure else Focus(terms=cause.terms)
            finding = Finding(case, result, [], (*signature_of(case, result), *cause.terms))
            self._journal.append(Fuzzed("earlier", finding=finding))
            self._shrink_finding(focus)

    def _probe(self) -> None:
        probes = {probe.id: probe for probe in self._run.plan.probes}
        for judged in chain(list(self._journal.judged.values()), self._run.judge_probes()):
            case, result = probes[judged.result.id], judged.result
            if result.failure:
                finding = Finding(case, result, judged.previous, signature_of(case, result))
                self._journal.append(Fuzzed("earlier", finding=finding))
                self._confirm_finding()

    def _replay_corpus(self) -> None:
        """Sends the corpus again, since only programs judged in this campaign count as coverage."""
        files, until = self._corpus.files(), _CORPUS_SHARE * self._budget.seconds

        def batch(places: range) -> Batch:
            return self._batch("corpus", places, files=files[places.start : places.stop])

        self._send_many("corpus", len(files), batch, lambda: self._elapsed() > until)

    def _send_drawn(self) -> None:
        examples, scores = self._budget.examples(), list(self._search.drawn_scores)
        if len(scores) >= examples or self._is_over():
            return
        from ascert.fuzz.drawing import draw_programs  # Hypothesis is slow to import

        until = self._elapsed() + _HYPOTHESIS_SHARE * self._budget.seconds
        places = count()

        def score(steps: list[st.Step]) -> int | None:
            """Sends a program and counts its new bins.

            After a resume, Hypothesis draws the same programs again. Those get their recorded
            scores, and are not sent.
            """
            if (place := next(places)) < len(scores):
                return scores[place]
            if place > len(scores) and (self._elapsed() > until or self._is_over()):
                return None
            self._send_one("drawn", place, Case("fuzz/hypothesis", "", steps))
            return self._search.drawn_scores[-1]

        seed, database = self._seed, self._database
        draw_programs(self._capabilities, seed, examples, score, database, reuse=not scores)

    def _send_numbered(self) -> None:
        index, shards = self._shard
        total = len(range(index - 1, self._budget.programs or _ENDLESS, shards))

        def batch(places: range) -> Batch:
            choices = SeededChoices((self._seed, index, places.start))
            parents = self._corpus.pick_parents(
                choices, _PARENTS_A_ROUND * -(-len(places) // ROUND)
            )
            return self._batch("numbered", places, files=parents)

        self._send_many("numbered", total, batch, self._is_over)

    def _send_many(
        self,
        stage: Stage,
        total: int,
        batch_of: Callable[[range], Batch],
        is_over: Callable[[], bool],
    ) -> None:
        """Sends a stage in batches.

        The unfinished part of a batch is sent again with the same parents, so that timing does not
        change which programs are made.
        """
        executor, unsent = self._run.executor, deque(self._search.unsent(stage, total))
        size = ROUND if executor.workers == 1 else _BATCH_PROGRAMS
        handed_back = deque[Batch]()

        def batches() -> Iterator[Batch]:
            while (unsent or handed_back) and not is_over():
                if handed_back:
                    known, wanted = frozenset(self._search.known), self._sampler.wanted
                    yield dataclasses.replace(handed_back.popleft(), known=known, wanted=wanted)
                    continue
                places = unsent.popleft()
                if places[size:]:
                    unsent.appendleft(places[size:])
                yield batch_of(places[:size])

        while (unsent or handed_back) and not is_over():
            for result in executor.map(run_batch, batches(), in_order=False):
                self._take_in(result)
                if self._is_over():
                    return
                if result.rest:
                    handed_back.append(result.rest)

    def _send_one(self, stage: Stage, place: int, case: Case) -> None:
        batch = self._batch(stage, range(place, place + 1), case)
        self._take_in(call(self._run.executor, run_batch, batch))

    def _batch(
        self, stage: Stage, places: range, case: Case | None = None, files: Sequence[bytes] = ()
    ) -> Batch:
        # Measuring decides what joins the corpus. With --programs the run must be repeatable, so
        # every program is measured, whatever the time it takes.
        share = _MEASURING_SHARE if stage == "numbered" and not self._budget.programs else 1
        known, mix, seed = frozenset(self._search.known), self._budget.mix, self._seed
        common = self._readings, seed, self._shard, known, mix, share
        return Batch(stage, places, *common, case, files, self._patterns, self._sampler.wanted)

    def _left(self) -> float:
        return self._budget.seconds - self._elapsed()

    def _is_over(self) -> bool:
        # However short the time, one program is sent.
        return self._left() <= 0 and self._search.programs + self._search.skipped > 0

    def _take_in(self, result: BatchResult) -> None:
        """Records a batch.

        A program joins the corpus if it was the first on any worker to hit a bin.
        """
        hit, new = self._journal.bins, dict[str, None]()
        for bins, file in result.novelties:
            count = len(new)
            new |= dict.fromkeys(name for name in bins if name not in hit)
            if file and len(new) > count:
                self._corpus.keep(file, len(hit) + len(new))
        self._journal.append(replace(result.fuzzed, bins=list(new)))
        for sample in result.samples:
            self._sampler.keep(sample)
        self._confirm_finding()
        if result.giving_up:
            raise Stop(result.giving_up)
        if self._progress and (most := self._budget.programs):
            self._progress(min(self._search.programs + self._search.skipped, most), most)
        elif self._progress:
            seconds = self._budget.seconds
            self._progress(int(seconds - max(0, self._left())), int(seconds))

    def _confirm_finding(self) -> None:
        if self._search.unconfirmed:
            self._shrink_finding(Focus())
            if self._budget.fail_fast:
                raise Stop("run.fail-fast")
            if len(self._search.confirmed) >= MAX_FINDINGS:
                raise Stop(_ENOUGH, count=MAX_FINDINGS)

    def _shrink_finding(self, focus: Focus) -> None:
        """Runs a new finding again, and shrinks it."""
        finding = self._search.unconfirmed
        if finding is None:
            return
        assert finding.result.failure
        settled = [r for r, shrunk in self._search.confirmed.values() if not shrunk.unstable]
        task = Reduction(
            finding.case,
            finding.result.failure,
            finding.previous,
            self._journal.readings,
            self._left(),
            frozenset(r.rule for r in settled if r.status == "fail") - {"call.answered"},
            focus,
            least_runs=LEAST_RUNS,
            keeps_samples=True,
        )
        shrunk = call(self._run.executor, Worker.shrink, task)
        signature = signature_of(shrunk.case, replace(finding.result, failure=shrunk.failure))
        self._journal.append(Confirmed(shrunk, signature))
