"""Joins the parts of one sweep, which must hold each of its inputs once."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ascert.conformance.cases.sweeps import input_count
from ascert.conformance.journal.swept import join_ranges
from ascert.conformance.programs.case import Case
from ascert.conformance.results import CaseResult, Status, SweptPart
from ascert.conformance.verdicts.sweep_results import with_wrong_inputs
from ascert.spec.language import UserError

_WORST_FIRST: tuple[Status, ...] = ("crash", "timeout", "fail", "not-run", "pass")


def join_parts(case: Case, results: Sequence[CaseResult]) -> tuple[CaseResult, CaseResult]:
    """The whole sweep, and the part whose status and example it takes. They come in order."""
    count, reached = input_count(case), 0
    # Before suite 1.3 a shard ran whole sweeps, and did not say so.
    parts = [result.swept or SweptPart(0, count) for result in results]
    for first, past in (*((part.first, part.past) for part in parts), (count, count)):
        if first != reached:
            raise UserError("offline.merge-inputs", id=case.id, input=hex(min(first, reached)))
        reached = past
    if len(results) == 1:
        return results[0], results[0]
    worst = next(r for status in _WORST_FIRST for r in results if r.status == status)
    swept = SweptPart(0, count, sum(p.judged for p in parts), sum(p.wrong for p in parts))
    whole = replace(worst, swept=swept)
    if ranges := [each for result in results for each in result.wrong_inputs]:
        whole = with_wrong_inputs(whole, case, join_ranges(*np.array(ranges).T))
    if worst.status == "pass":
        whole = replace(whole, less_favoured=sorted({x for r in results for x in r.less_favoured}))
    return whole, worst
