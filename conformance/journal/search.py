"""What a fuzz campaign has found. It keeps counts and an example of each signature, no more."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from ascert.conformance.journal.entries import Confirmed, Finding, Fuzzed, Shrunk, Signature, Stage
from ascert.conformance.programs.spans import join_spans
from ascert.conformance.results import CaseResult, Skips, count_skips
from ascert.spec import steps as st


class Search:
    """`unconfirmed` is a finding that has yet to be run again and shrunk."""

    def __init__(self) -> None:
        self.programs = self.steps = 0
        self.less_favoured: set[tuple[str, str]] = set()
        self.skips: list[Skips] = []
        self.known: set[Signature] = set()
        self.unconfirmed: Finding | None = None
        self.confirmed: dict[str, tuple[CaseResult, Shrunk]] = {}
        self.spares: list[tuple[CaseResult, Shrunk]] = []  # findings whose name was taken
        self.drawn_scores: list[int] = []  # the new bins of each program from Hypothesis
        self._sent: defaultdict[Stage, list[tuple[int, int]]] = defaultdict(list)

    def count(self, batch: Fuzzed) -> None:
        if batch.finding and batch.finding.signature not in self.known:
            self.unconfirmed = batch.finding
            self.known.add(batch.finding.signature)
        self.programs += batch.programs
        self.steps += batch.steps
        self.less_favoured |= batch.less_favoured
        if batch.stage == "drawn":
            self.drawn_scores.append(len(batch.bins))
        if batch.skips:
            self.skips = count_skips([*self.skips, *batch.skips])
        self._sent[batch.stage] = join_spans([*self._sent[batch.stage], (batch.first, batch.past)])

    def confirm(self, entry: Confirmed) -> None:
        confirmed, self.confirmed = self.confirmed, self._with(entry.shrunk)
        if self.confirmed is confirmed and self.unconfirmed and not entry.shrunk.unstable:
            self.spares.append(_named(self.unconfirmed.result, entry.shrunk))
        self.unconfirmed = None
        self.known.add(entry.signature)

    @property
    def found(self) -> list[tuple[CaseResult, Shrunk]]:
        """One example of each name. A run that ends while shrinking keeps its finding whole."""
        found = self.confirmed
        if (finding := self.unconfirmed) and finding.result.failure:
            found = self._with(Shrunk(finding.case, finding.result.failure))
        return list(found.values())

    @property
    def skipped(self) -> int:
        return sum(skips.count for skips in self.skips)

    def has_begun(self, stage: Stage) -> bool:
        return bool(self._sent[stage])

    def unsent(self, stage: Stage, total: int) -> Iterator[range]:
        """Those of the stage's first `total` programs that have yet to be sent."""
        first = 0
        for start, past in [*self._sent[stage], (total, total)]:
            if gap := range(first, min(start, total)):
                yield gap
            first = past

    def _with(self, shrunk: Shrunk) -> dict[str, tuple[CaseResult, Shrunk]]:
        """It takes the place only of a finding that is unstable."""
        if self.unconfirmed is None:
            return self.confirmed
        result, shrunk = _named(self.unconfirmed.result, shrunk)
        earlier = self.confirmed.get(result.id)
        if earlier and (shrunk.unstable or not earlier[1].unstable):
            return self.confirmed
        return self.confirmed | {result.id: (result, shrunk)}


def _named(result: CaseResult, shrunk: Shrunk) -> tuple[CaseResult, Shrunk]:
    """A finding is named after the rule that it blames, or the op on which the device died."""
    rule = shrunk.failure.rules[0]
    name = f"fuzz/{rule}"
    if result.status != "fail":
        name = f"fuzz/{result.status}/{st.op_name(shrunk.case.steps[-1])}"
    result = replace(result, id=name, rule=rule, failure=shrunk.failure)
    return result, replace(shrunk, case=replace(shrunk.case, id=name))
