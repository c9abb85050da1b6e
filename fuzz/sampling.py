"""Samples: the programs and replies that a campaign keeps for diagnosis.

None is kept until a program fails. After that, a few of each kind of failure are kept, and some
similar programs that passed.
"""

from collections import Counter
from typing import NamedTuple
from zlib import crc32

import msgspec
from msgspec.structs import replace

from ascert.conformance.diagnosis.symptom import last_words, variant_of
from ascert.conformance.journal.entries import Sampled
from ascert.conformance.journal.state import Journal
from ascert.conformance.judging.samples import Sample
from ascert.conformance.judging.session import Attempt
from ascert.conformance.programs.case import Case
from ascert.spec import steps as st

# Each pair is a total and a quota: while fewer failures are kept than the total, each kind may have
# up to the quota.
_FAILURES_A_KIND = ((120, 16), (240, 4), (360, 1))
_PASSES_A_VARIANT, _PASSES_AN_OP, _MOST_PASSES = 8, 48, 240
_MOST_BYTES = 8 << 20  # of the journal
_LARGEST = {True: 16 << 10, False: 256 << 10}  # by whether it passed
_PASS = "pass-"


class Wanted(NamedTuple):
    """The samples that are still wanted.

    These are failures whose kind is not in `full`, and passing programs with a call whose kind is
    in `passes`.
    """

    full: frozenset[str]
    passes: frozenset[str]

    def sample(self, case: Case, attempt: Attempt) -> Sampled | None:
        if (failure := attempt.failure) is None:
            kinds = (
                kind for step in case.steps for kind in _pass_kinds(step) if kind in self.passes
            )
            kind = max(kinds, key=len, default="") if self.passes and attempt.judged else ""
            return Sampled(kind, Sample.of(case, attempt)) if kind else None
        variant = () if failure.step is None else variant_of(case.steps[failure.step])
        last = last_words(failure) if failure.step is None else ""
        kind = f"{crc32(repr((failure.problem.key, failure.rules[:3], variant, last)).encode()):x}"
        if kind in self.full:
            return None
        sample = Sample.of(case, attempt)
        if failure.step is not None:  # what follows would only cost time
            answer = replace(sample.answer, steps=attempt.replies[: attempt.judged])
            sample = Sample(replace(case, steps=case.steps[: attempt.judged]), answer)
        return Sampled(kind, sample)


class Sampler:
    """Counts a campaign's samples by kind. `wanted` is None while no more are needed."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._bytes = journal, 0
        self._failures, self._passes, self._near = Counter[str](), Counter[str](), set[str]()
        for entry in journal.samples:
            self._count(entry, len(msgspec.json.encode(entry)))
        self._wanted = self._still_wanted()

    @property
    def wanted(self) -> Wanted | None:
        return self._wanted if self._journal.search.known else None

    def keep(self, entry: Sampled) -> None:
        wanted, is_pass = self._wanted, entry.kind.startswith(_PASS)
        if wanted and (entry.kind in wanted.passes if is_pass else entry.kind not in wanted.full):
            size = len(msgspec.json.encode(entry))
            if size <= _LARGEST[is_pass] and (is_pass or self._failure_quota()):
                self._journal.append(entry)
                self._count(entry, size)
                self._wanted = self._still_wanted()

    def _count(self, entry: Sampled, size: int) -> None:
        self._bytes += size
        if entry.kind.startswith(_PASS):
            self._passes[entry.kind] += 1
        else:
            self._failures[entry.kind] += 1
            self._near.update(_pass_kinds(entry.sample.case.steps[-1]))

    def _failure_quota(self) -> int:
        return next((most for below, most in _FAILURES_A_KIND if self._failures.total() < below), 0)

    def _still_wanted(self) -> Wanted | None:
        passes, quota = set[str](), self._failure_quota()
        for kind in self._near if self._passes.total() < _MOST_PASSES else ():
            if self._passes[kind] < (_PASSES_A_VARIANT if " " in kind else _PASSES_AN_OP):
                passes.add(kind)
        if self._bytes > _MOST_BYTES or not (quota or passes):
            return None
        full = (kind for kind, kept in self._failures.items() if kept >= quota)
        return Wanted(frozenset(full), frozenset(passes))


def _pass_kinds(step: st.Step) -> tuple[str, str]:
    """The kinds of passing sample to compare with this step: a similar call, or its op alone."""
    return _PASS + " ".join(variant_of(step)), _PASS + st.op_name(step)
