"""What a sweep has found in some of its inputs, and how such parts add up."""

from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ascert.conformance.results import Failure, Status
from ascert.spec.language import Note

MAX_RANGES = 32
Ranges = list[tuple[int, int]]


class Swept(msgspec.Struct, frozen=True, omit_defaults=True):
    """`shown` are the inputs of a program that shows the failure.

    Of the `answered` inputs, `unjudged` are those for which any result is right.
    """

    status: Status = "pass"
    answered: int = msgspec.field(default=0, name="judged")
    wrong: int = 0
    ranges: Ranges = []
    failure: Failure | None = None
    shown: tuple[int, int] = (0, 0)
    reason: Note | None = None
    less_favoured: frozenset[tuple[str, str]] = frozenset()
    unjudged: int = 0

    @property
    def judged(self) -> int:
        return self.answered - self.unjudged

    def then(self, later: "Swept") -> "Swept":
        """With the inputs that follow. Nothing counts after a gap."""
        if self.is_cut_short:
            return self
        total = replace(
            self,
            answered=self.answered + later.answered,
            unjudged=self.unjudged + later.unjudged,
            wrong=self.wrong + later.wrong,
            reason=later.reason,
            less_favoured=self.less_favoured | later.less_favoured,
        )
        if later.ranges:
            total = replace(total, ranges=join_ranges(*np.array(self.ranges + later.ranges).T))
        if later.failure and (not self.failure or later.status != "fail"):
            return replace(total, status=later.status, failure=later.failure, shown=later.shown)
        if later.reason and not self.failure:
            return replace(total, status="not-run")
        return total

    @property
    def is_cut_short(self) -> bool:
        return bool(self.reason) or self.status in ("crash", "timeout")


def join_ranges(firsts: NDArray[Any], lasts: NDArray[Any]) -> Ranges:
    """Neighbouring ranges become one; if there are still too many, only the widest gaps stay."""
    gaps = firsts[1:] - lasts[:-1]
    splits = np.flatnonzero(gaps > 1)
    if splits.size >= MAX_RANGES:
        splits = np.sort(splits[np.argsort(-gaps[splits], kind="stable")[: MAX_RANGES - 1]])
    return list(
        zip(
            firsts[np.append(0, splits + 1)].tolist(),
            lasts[np.append(splits, -1)].tolist(),
            strict=True,
        )
    )
