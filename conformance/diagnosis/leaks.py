"""State that outlives a program, and so spoils any later program that does not set it.

What the program before left behind is not known, so most of these failures look random. Only a
case that brings its own run before can prove a leak.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_

from ascert.conformance.diagnosis.grouping import Part
from ascert.conformance.diagnosis.manners import SWITCHED
from ascert.conformance.diagnosis.search import Table
from ascert.conformance.diagnosis.terms import History, name_of
from ascert.conformance.diagnosis.trials import Row, Trial
from ascert.conformance.judging.judge import difference
from ascert.model.features import calls_in
from ascert.model.machine import Machine
from ascert.model.trace import WorkLimitError
from ascert.spec.language import note

# The terms that say that a register, or a field of it, has not been written since power-on.
Leak = set[str]

_NEARLY_ALL = 0.85
_NOT_BY_CHANCE = 8  # the logarithm of the odds, which is high since many conditions were tried


def leaks_in(parts: Sequence[Part]) -> list[Leak]:
    """One for each register that leaks: CTRL, those of the loops, or the padding value."""
    leaks, proofs = defaultdict[str, Leak](set), defaultdict[str, list[Part]](list)
    for part in parts:
        for trial, row in part.table.listed(part.rows):
            if trial.examined.case.before and trial.symptom == "data":
                names, is_proof = _carried_over(trial, row)
                for name in names:
                    register = re.split(r"[\[(]", name)[0]
                    leaks[register].add(f"unwritten={name}")
                    proofs[register] += [part] if is_proof else []
    # A bit that acts the wrong way round gives the same replies there, but fails elsewhere too.
    return [leak for key, leak in leaks.items() if any(_may_be_of(leak, x) for x in proofs[key])]


def without_leaks(parts: list[Part], leaks: Sequence[Leak]) -> tuple[list[Part], list[Part]]:
    """The parts that no leak accounts for, and one part for each leak that takes the others."""
    leaked = []
    for leak in leaks:
        if own := [part for part in parts if _may_be_of(leak, part)]:
            parts = [part for part in parts if part not in own]
            leaked.append(_as_one(own, leak))
    return parts, leaked


def _as_one(parts: list[Part], leak: Leak) -> Part:
    """Its condition picks out a case with a run before, as no other fails when it is replayed."""
    table, rows = parts[0].table, sum(part.rows for part in parts)
    exposed = rows & _exposed(table, leak)
    shown = table.rows_with(x for x in table.listed(exposed) if x[0].examined.case.before)
    inherits = [x for x in table.having if name_of(x) == "inherits" and table.having[x] & shown]
    terms = tuple(inherits[:1]) or table.best(exposed, table.terms_of(exposed)).terms
    return Part(table, terms, rows, note("as-if.no-power-on") if shown else None)


def _exposed(table: Table, leak: Leak) -> int:
    return reduce(or_, (table.meeting([term]) for term in leak))


def _may_be_of(leak: Leak, part: Part) -> bool:
    """Whether it fails only where the leak can act, and not much more surely than others there."""
    table, size = part.table, part.table.cases(part.met)
    exposed = _exposed(table, leak)
    if part.as_if or table.cases(part.met & exposed) < _NEARLY_ALL * size:
        return False
    if part.is_computed and "family=matrix" not in part.common_terms:
        return sum(SWITCHED in each for each in part.manners) >= _NEARLY_ALL * len(part.sample)
    alike = table.meeting(term for term in part.common_terms if name_of(term) in ("family", "path"))
    own, overall = (
        table.cases(rows & table.wrong) / table.cases(rows & (table.wrong | table.right))
        for rows in (table.meeting(part.terms), exposed & alike)
    )
    return own < _NEARLY_ALL or size * math.log(own / overall) < _NOT_BY_CHANCE


def _carried_over(trial: Trial, row: Row) -> tuple[list[str], bool]:
    """The state that the run before wrote and the row reads, and whether it explains the reply."""
    examined = trial.examined
    case, trace = examined.case, examined.attempt.runs[0].trace
    machine, history = Machine(trace.spec, trace.readings_in_force), History()
    try:
        before = list(map(machine.step, case.before))
        after = list(map(machine.step, case.steps[: row.step + 1]))
    except WorkLimitError:
        return [], False
    for call in calls_in(case.before, before, trace.spec):
        history.follow(call)
    names = [x for x in history.written if f"unwritten={x}" in (*trial.terms, *row.terms)]
    is_judged = not any(outcome.outside for outcome in after)
    return names, is_judged and not difference(after[-1], examined.attempt.replies[row.step])
