"""Covers the wrong rows of a table with conditions."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from ascert.conformance.diagnosis.search import Table
from ascert.conformance.diagnosis.terms import IDENTITY, name_of
from ascert.conformance.diagnosis.trials import Row, Trial
from ascert.conformance.results import Condition, Unit

MOST_PARTS = 40  # of one stratum
_VALUE_KINDS = {"value=overflow": 1, "value=inf": 1, "value=nan": 2, "value=zero": 3}
_SAMPLED = 12
_FEW_CASES = 3
_PURE_ENOUGH = 0.3


@dataclass(eq=False)
class Part:
    """The wrong `rows` that a condition explains: those that meet it, and their consequences."""

    table: Table
    terms: tuple[str, ...]
    rows: int

    @cached_property
    def met(self) -> int:
        return self.rows & self.table.meeting(self.terms)

    @cached_property
    def failures(self) -> list[tuple[Trial, Row]]:
        """Those that meet the condition."""
        return list(self.table.listed(self.met))

    @cached_property
    def sample(self) -> list[tuple[Trial, Row]]:
        return self.failures[:: max(1, len(self.failures) // _SAMPLED)]

    @cached_property
    def suspected(self) -> list[list[str]]:
        """The rules that the judge suspects in each of the sample."""
        return [trial.examined.failure_at(row.step, row.place).rules for trial, row in self.sample]

    @cached_property
    def size(self) -> int:
        return self.table.cases(self.rows)

    @cached_property
    def stated_terms(self) -> list[str]:
        """With the op, or else the family, if its failures share one."""
        shared = set.intersection(*(trial.terms for trial, _ in self.failures))
        subject = sorted(term for term in shared if name_of(term) in ("op", "family"))[-1:]
        terms = {*subject, *self.terms}
        for term in (term for term in reversed(self.terms) if term not in subject):
            if self.table.meeting(terms - {term}) == self.table.meeting(terms):
                terms.remove(term)
        order = {name: place for place, name in enumerate(IDENTITY)}
        return sorted(terms, key=lambda term: (order.get(name_of(term), len(order)), term))

    def condition(self) -> Condition:
        table = self.table
        rows = table.meeting(self.stated_terms)
        if table.symptom in ("crash", "timeout"):
            wrong, total = (table.cases(each) for each in (rows & table.wrong, rows))
            return Condition(self.stated_terms, "programs", wrong, total)
        listed = list(table.listed(rows))
        units = {trial.unit for trial, _ in listed}
        unit: Unit = units.pop() if len(units) == 1 else "results"
        wrong = sum(row.wrong for trial, row in listed if trial.symptom == table.symptom)
        return Condition(self.stated_terms, unit, wrong, sum(row.total for _, row in listed))


def parts_of(table: Table) -> list[Part]:
    """The condition that is worth most takes its failures, and the search goes on with the rest."""
    parts: list[Part] = []
    for left in _strata(table):
        for _ in range(MOST_PARTS):
            best = table.best(left)
            parts.append(Part(table, best.terms, left & _with_consequences(table, best.rows, left)))
            if not (left := left & ~parts[-1].rows):
                break
    return sorted(parts, key=lambda part: -table.extent(part.rows))


def _strata(table: Table) -> list[int]:
    """Computed elements are searched kind by kind: many bugs can meet in one broad condition."""
    strata = defaultdict[object, list[int]](list)
    for trial, span in table.spans.items():
        if trial.symptom == table.symptom:
            is_computed = trial.unit == "elements" and not trial.is_of_memory
            subject = [t for t in sorted(trial.terms) if name_of(t) in ("family", "result")]
            for at, row in zip(span, trial.rows, strict=True):
                if row.wrong:
                    kind = [_VALUE_KINDS[term] for term in row.terms if term in _VALUE_KINDS]
                    strata[(*subject, *kind) if is_computed else ()].append(at)
    return list(map(table.rows_at, strata.values()))


def _with_consequences(table: Table, meeting: int, left: int) -> int:
    """One bug spoils a whole copy and those that read from it, and a crash the whole program."""
    hit = {trial for trial, _ in table.listed(meeting & left)}
    waiting = dict.fromkeys(trial for trial, _ in table.listed(left))
    if table.symptom in ("crash", "timeout"):
        dead = {trial.examined for trial in hit}
        return table.rows_of(trial for trial in waiting if trial.examined in dead)
    spoilt = {trial for trial in hit if trial.is_of_memory}
    if spoilt:
        suspects = table.rows_of({each for trial in waiting for each in trial.suspects})
        guilty = {trial for trial, _ in table.listed(meeting & suspects)}
        for trial in waiting:
            if any(each in guilty or each in spoilt for each in trial.suspects):
                spoilt.add(trial)
    return meeting | table.rows_of(spoilt)


def simplest(parts: list[Part]) -> list[Part]:
    """One condition for all of a cause's failures, unless several say much more.

    Conditions that each hold in only a few programs are mostly chance.
    """
    if len(parts) == 1:
        return parts
    table, rows, met = parts[0].table, 0, 0
    for part in parts:
        rows, met = rows | part.rows, met | part.met
    whole = table.best(met, table.terms_of(met))
    is_sparse = parts[0].size <= _FEW_CASES
    if whole.terms and (is_sparse or table.purity(whole.rows, met) >= _PURE_ENOUGH):
        return [Part(table, whole.terms, rows)]
    return parts
