"""Runs a plan through an executor: probes first, then every case under the readings they showed."""

import dataclasses
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata

from msgspec.structs import replace

from ascert.conformance.coverage.bins import bins_of_spec
from ascert.conformance.journal.endings import OUT_OF_TIME, Stop, reason_for
from ascert.conformance.journal.entries import (
    JOURNAL_VERSION,
    Ended,
    Judged,
    Origin,
    Remeasured,
    Started,
)
from ascert.conformance.journal.planned import Planned
from ascert.conformance.journal.state import Journal
from ascert.conformance.judging.session import starting_readings
from ascert.conformance.programs.case import is_probe
from ascert.conformance.programs.case_list import CaseList
from ascert.conformance.results import FAILING, RunKind, Scope, Waiver
from ascert.conformance.running.clock import TimeBudget
from ascert.conformance.running.executor import Executor, call
from ascert.conformance.running.worker import CaseBatch, JudgedBatch, Worker
from ascert.conformance.suite import SUITE_VERSION, Plan, scope_for
from ascert.conformance.verdicts.bins_file import count_by_rule
from ascert.conformance.verdicts.waivers import excused_by
from ascert.model.prediction import Readings
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.protocol import MAIN_PRODUCT, Hello
from ascert.spec.rulebook import Spec

Progress = Callable[[int, int], None]  # done, total
_CASES_A_TASK = 24
# Any worker may get a task, so a batch's bins go out with this many, to reach most of them.
_TASKS_TOLD_OF_BINS = 6


@dataclass(frozen=True)
class Request:
    """What a run is asked to do, whatever the device turns out to be."""

    kind: RunKind
    spec: Spec
    scope: Scope
    origin: Origin
    waivers: Sequence[Waiver] = ()
    seed: int | None = None
    follows_hello: bool = True  # false where the scope was fixed earlier, as by an export
    measures: bool = True  # false where nobody will read the coverage, which takes time

    def started(self, hello: Hello, hello_line: bytes = b"") -> Started:
        amended, version = list(self.spec.amended), self.spec.document.version
        if not amended and version != load_spec().document.version:  # an earlier release's rules
            amended = [f"version={version}"]
        totals = {}
        if self.measures and self.kind in ("certify", "fuzz") and hello.product == MAIN_PRODUCT:
            totals = count_by_rule(bins_of_spec(self.spec, self.scope.extensions).names)
        return Started(
            journal_version=JOURNAL_VERSION,
            kind=self.kind,
            ascert_version=metadata.version("ascert"),
            suite_version=SUITE_VERSION,
            origin=self.origin,
            scope=self.scope,
            hello=hello,
            hello_line=hello_line.decode(errors="replace"),
            waivers=list(self.waivers),
            seed=self.seed,
            amended_rules=amended,
            bin_totals=totals,
            spec=self.spec.document,
        )


def planned(plan: Plan) -> Planned:
    return Planned(plan.probes, plan.cases, sorted(plan.points), plan.digest, plan.inputs)


def journal_without_device(request: Request, hello: Hello, plan: Plan) -> Journal:
    """For results that were judged elsewhere, as those of shards are."""
    journal = Journal()
    journal.begin(replace(request.started(hello), resumable=False), planned(plan), request.spec)
    return journal


class Run:
    """A device under test. `plan_for` is given the scope and the product that its hello implies."""

    def __init__(
        self,
        executor: Executor,
        request: Request,
        plan_for: Callable[[Scope, str], Plan],
        journal: Journal | None = None,
    ) -> None:
        self.executor, self.journal = executor, journal or Journal()
        self._batches: defaultdict[str, list[int]] = defaultdict(list)  # their numbers, by worker
        self.hello, hello_line = call(executor, Worker.greet, None)
        starting_readings(request.spec, self.hello, request.scope)  # refuses before any work
        if request.follows_hello:
            request = dataclasses.replace(request, scope=scope_for(request.scope, self.hello))
        self.plan = plan_for(request.scope, self.hello.product)
        self.journal.begin(
            request.started(self.hello, hello_line), planned(self.plan), request.spec
        )

    @contextmanager
    def to_its_end(self) -> Iterator[None]:
        """Notes in the journal how the work inside ended: done, interrupted or given up."""
        reason = None
        try:
            yield
        except (KeyboardInterrupt, UserError) as error:
            reason = reason_for(error)
        self.journal.append(Ended(reason))

    def judge_plan(
        self,
        fail_fast: bool = False,
        progress: Progress | None = None,
        budget: TimeBudget | None = None,
    ) -> None:
        """Every case that the journal lacks."""
        probes = CaseList.of(self.plan.probes)
        rest = self.plan.cases.only(key for key in self.plan.cases.ids if not is_probe(key))
        total = len(probes) + len(rest)
        is_excused = excused_by(self.journal.started, self.plan.in_order().ids)
        for cases, readings in ((probes, self.journal.starting_readings), (rest, None)):
            for judged in self._judge(cases, readings, fail_fast, singly=budget is not None):
                if progress:
                    progress(len(self.journal.judged), total)
                if fail_fast and judged.result.status in FAILING and not is_excused(judged.result):
                    raise Stop("run.fail-fast")
                if cases is not rest and judged.result.id in self.journal.skipped_before:
                    continue  # a probe that is always skipped must not end every start
                if budget and budget.left() <= 0 and len(self.journal.judged) < total:
                    raise Stop(OUT_OF_TIME, seconds=f"{budget.seconds:g}")

    def judge_probes(self, in_order: bool = True) -> Iterator[Judged]:
        """Each is judged on its own, so that the split of a run cannot change its readings."""
        return self._judge(CaseList.of(self.plan.probes), self.journal.starting_readings, in_order)

    def _judge(
        self, cases: CaseList, readings: Readings | None, in_order: bool, singly: bool = False
    ) -> Iterator[Judged]:
        """`readings` are by default those that the probes have shown.

        Cases that are given out `singly` start in the plan's order, however many workers there are.
        """
        if readings is None:
            readings = self.journal.readings
        # What was skipped before goes last, or it could use up the time of every later start.
        ids = sorted(cases.ids, key=lambda key: key in self.journal.skipped_before)
        waiting = deque(cases.encoded[key] for key in ids if key not in self.journal.judged)
        workers, measures = self.executor.workers, bool(self.journal.started.bin_totals)
        hit_lately = deque[tuple[tuple[str, int], str]](maxlen=_TASKS_TOLD_OF_BINS)

        def tasks() -> Iterator[CaseBatch]:
            while waiting:
                size = 1
                if workers > 1 and not in_order and not singly:
                    size = max(1, min(_CASES_A_TASK, len(waiting) // (4 * workers)))
                encoded = [bytes(waiting.popleft()) for _ in range(size)]
                yield CaseBatch(encoded, readings, measures, dict(hit_lately))

        while waiting:  # a slow device hands cases back, perhaps after the last task was given out
            for batch in self.executor.map(Worker.run_cases, tasks(), in_order):
                self._note_arrival(batch)
                for judged in batch.judged:
                    self.journal.append(judged)
                    yield judged
                if workers > 1 and measures:
                    bins = (name for judged in batch.judged for name in judged.bins)
                    hit_lately.append(((batch.worker, batch.number), "\n".join(bins)))
                if batch.giving_up:
                    raise Stop(batch.giving_up)
                waiting.extendleft(reversed(batch.unreached))
        is_whole = all(max(numbers) == len(numbers) for numbers in self._batches.values())
        if self.journal.bins_in_doubt and is_whole and not self.journal.resumptions:
            self.journal.append(Remeasured(sorted(self.journal.bins)))  # they were only late

    def _note_arrival(self, batch: JudgedBatch) -> None:
        """A cluster may lose or reorder results, and a missing one may hold a later one's bins."""
        numbers, journal = self._batches[batch.worker], self.journal
        numbers.append(batch.number)
        has_figure = journal.started.kind == "certify" and journal.started.bin_totals
        is_in_turn = batch.number == len(numbers)
        if not is_in_turn and has_figure and not journal.bins_in_doubt:
            journal.append(Remeasured())
