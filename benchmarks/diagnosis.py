"""How well the causes of the core standard tier name the seeded faults, alone and in sets.

Run: python benchmarks/run.py diagnosis

Recording takes a third of the time. If RECORDED_FAULTS names a folder, the replies are kept there
for the next run. Empty it when a case or a fault changes.
"""

import random
import time
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple
from zlib import crc32

import msgspec
from recorded_faults import Deviations, Recorder, Replies, overlaid

from ascert.conformance.diagnosis.causes import Diagnosis, Rejudge
from ascert.conformance.judging.session import Session, readings_shown
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult, Cause, Scope
from ascert.conformance.suite import plan_run
from ascert.devices.faults import FAULTS, make
from ascert.devices.simple import Simple
from ascert.devices.transport.inprocess import InProcessLink
from ascert.devices.transport.link import Answer, Crash, Link, checked, parse_hello
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.loader import load_spec
from ascert.spec.program import parse_steps
from ascert.spec.protocol import MAIN_PRODUCT, Reply, Result

SINGLES = 100  # of each half
SETS = 30
SET_SIZE = 8
ORDINARY_SIZES = range(7, 14)
# The files of faults that get a call plainly wrong. Those of the others need a rare coincidence.
ORDINARY_NUMBERS = {"arithmetic", "cast_codes", "cast_rounding", "cast_saturation", "cast_switches"}
ORDINARY = ORDINARY_NUMBERS | {
    "atomic_setters", "atomics", "copy_layout", "copy_limits", "ctrl_access", "ctrl_state",
    "errors", "loop_addressing", "loop_limits", "loop_state", "padding",
}  # fmt: skip


class Played(Link):
    """Answers each case as was recorded."""

    hello = parse_hello(Simple().hello())

    def __init__(self, cases: Mapping[str, Case], replies: Mapping[str, Replies]) -> None:
        self._cases, self._replies = cases, replies

    def exchange(self, run_id: str, steps: st.Program) -> Answer:
        key = run_id.rpartition("@")[0]
        if steps is not self._cases[key].steps:  # the run before it
            return Result(run_id, [])
        if (replies := self._replies[key]) is None:
            return Crash(run_id)
        return checked(Result(run_id, msgspec.convert(replies, list[Reply])), run_id, len(steps))


class Diagnosed(NamedTuple):
    causes: list[Cause]
    failed: list[CaseResult]
    seconds: float


class Bench:
    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases, self.recorder = {case.id: case for case in cases}, Recorder(cases)
        self.deviations = cache(self.recorder.of_fault)
        self._passes: dict[str, CaseResult] = {}
        self._shown: dict[str, tuple[str, ...]] = {}
        self._passes, self._shown, _ = self.judge({})

    def judge(
        self, deviations: Deviations
    ) -> tuple[dict[str, CaseResult], dict[str, tuple[str, ...]], Rejudge]:
        """A case is judged again only if its replies, or its readings, are not `simple`'s."""
        link, results = Played(self.cases, self.recorder.right | deviations), {}
        shown: dict[str, tuple[str, ...]] = {}
        sessions = {True: Session(link, load_spec(), {}), False: Session(link, load_spec(), shown)}
        for key, case in self.cases.items():
            old = None if case.is_probe or key in deviations else self._passes.get(key)
            if old and all(shown.get(rule) == self._shown.get(rule) for rule in old.rules):
                results[key] = old
                continue
            attempt = sessions[case.is_probe].attempt(case)
            results[key] = sessions[case.is_probe].result(case, attempt)
            if case.is_probe and (readings := readings_shown(case, attempt)):
                shown[case.rule] = readings
        return results, shown, lambda case: sessions[case.is_probe].attempt(case)

    def diagnose(self, faults: Iterable[str], *others: Deviations) -> Diagnosed:
        together = overlaid(self.recorder.right, [*map(self.deviations, faults), *others])
        by_id, _, rejudge = self.judge(together)
        results, start = list(by_id.values()), time.process_time()
        causes = Diagnosis(results, self.cases, rejudge).causes(results)
        return Diagnosed(causes, [r for r in results if r.failure], time.process_time() - start)

    def owner(self, faults: Sequence[str], key: str, step: int | None, at: int | None) -> str:
        """The fault that gave the overlaid device's answer at this element or byte."""
        right = self.recorder.right[key] or []
        for name in faults:
            replies = self.deviations(name).get(key, right)
            if replies is None or step is None:
                if replies is None:
                    return name
            elif step < len(replies):
                own, call = (replies[step], right[step]), self.cases[key].steps[step]
                if at is not None and all("data" in reply for reply in own):
                    dtype = getattr(call, st.op_of(call).result_type, None)
                    size = 2 * SIZE[dtype] if dtype else 8 if isinstance(call, st.Mmad) else 2
                    own = tuple(reply["data"][at * size :][:size] for reply in own)
                if own[0] != own[1]:
                    return name
        return ""

    def score_set(self, faults: Sequence[str]) -> Counter[str]:
        """A fault is masked if it is behind no case's first failure, and no cause's example."""
        causes, failed, _ = self.diagnose(faults)
        shown = {self.owner(faults, c.example, c.failure.step, c.failure.element) for c in causes}
        seen = {self.owner(faults, r.id, r.failure.step, r.failure.element) for r in failed}
        return Counter(
            faults=len((shown | seen) - {""}), shown=len(shown - {""}), causes=len(causes)
        )

    def score_single(self, name: str) -> Counter[str]:
        causes, suspects = self.diagnose([name]).causes, witness_suspects(name)
        if not causes:
            return Counter()
        kinds = Counter(cause.failure.problem.key.replace("value", "data") for cause in causes)
        is_one = len(causes) == 1
        return Counter(
            faults=1,
            one=is_one,
            one_a_kind=max(kinds.values()) == 1,
            own=is_one and causes[0].rule in suspects,
            first=is_one and causes[0].rule in suspects[:1],
            as_if=causes[0].as_if is not None,
        )


class SpoilsReplies(Simple):
    """The seeded faults together fail too few cases for the measure of time."""

    def execute(self, step: dict) -> dict:
        reply = super().execute(step)
        if data := reply.get("data"):
            return {"data": f"{int(data[0], 16) ^ 1:x}{data[1:]}"}
        return reply


def witness_suspects(name: str) -> list[str]:
    """A fault's own rules: those that the judge suspects when it is given the fault's witness."""
    fault = FAULTS[name]
    case = Case(name, "", parse_steps(fault.witness), before=parse_steps(fault.before))
    failure = Session(InProcessLink(make(name)), load_spec(), {}).attempt(case).failure
    return failure.rules if failure else []


def half(number: int) -> list[str]:
    """Diagnosis was tuned on half 0. Faults with another hello cannot be laid over the others."""
    hello = Simple().hello()
    names = [name for name in sorted(FAULTS) if crc32(name.encode()) % 2 == number]
    return [name for name in names if make(name).hello() | {"name": "simple"} == hello]


def standard_bench() -> Bench:
    plan = plan_run(load_spec(), Scope(), MAIN_PRODUCT)
    return Bench(plan.in_order())


def figures(bench: Bench, names: Sequence[str]) -> dict[str, str]:
    choices = random.Random(0)
    # The faults of an extension change nothing in the core.
    chosen = list(filter(bench.deviations, choices.sample(names, min(SINGLES, len(names)))))
    alone = sum(map(bench.score_single, chosen), Counter())

    def of_files(files: Collection[str]) -> list[str]:
        own = (x for x in names if FAULTS[x].device.__module__.rpartition(".")[2] in files)
        return [name for name in own if bench.deviations(name)]

    def scored(pool: Sequence[str], sizes: Sequence[int], count: int) -> Counter[str]:
        drawn = (choices.sample(pool, choices.choice(sizes)) for _ in range(count))
        return sum(map(bench.score_set, drawn), Counter())

    sets = {
        "Sets of eight": scored(chosen, [SET_SIZE], SETS),
        "7 to 13 ordinary faults": scored(of_files(ORDINARY), ORDINARY_SIZES, SETS // 2),
        "7 to 13 of those in numbers": scored(
            of_files(ORDINARY_NUMBERS), ORDINARY_SIZES, SETS // 3
        ),
        "Two ordinary faults": scored(of_files(ORDINARY), [2], SETS),
    }
    widest = sorted(chosen, key=lambda name: -len(bench.deviations(name)))
    spoilt = bench.recorder.deviations(SpoilsReplies())

    def timed(*others: Deviations) -> str:
        _, failed, seconds = bench.diagnose(widest[:SET_SIZE], *others)
        return f"{seconds:.1f} s for {len(failed)} failures"

    def share(counts: Counter[str], key: str) -> str:
        return f"{counts[key]} of {counts['faults']} ({counts[key] / counts['faults']:.0%})"

    rows = {}
    for label, counts in sets.items():
        rows[f"{label}: unmasked faults that are a cause's example"] = share(counts, "shown")
        rows[f"{label}: causes a fault"] = f"{counts['causes'] / counts['faults']:.2f}"
    return rows | {
        "Alone: one cause": share(alone, "one"),
        "Alone: one cause for each kind of failure": share(alone, "one_a_kind"),
        "Alone: one cause, under a rule that the witness suspects": share(alone, "own"),
        "Alone: one cause, under the rule that the witness blames first": share(alone, "first"),
        "Alone: the first cause has an as-if": share(alone, "as_if"),
        "Time, the eight widest faults": timed(),
        "Time, those and a spoilt byte in every reply": timed(spoilt),
    }


def diagnosis() -> list[list[str]]:
    bench = standard_bench()
    tuned, held_out = figures(bench, half(0)), figures(bench, half(1))
    return [["", "Tuning half", "Held-out half"], *([k, tuned[k], held_out[k]] for k in tuned)]
