"""A part of a table's wrong rows, and the condition that is stated for it."""

from dataclasses import dataclass
from functools import cached_property

from ascert.conformance.diagnosis.manners import manner
from ascert.conformance.diagnosis.search import Table
from ascert.conformance.diagnosis.terms import IDENTITY, OUTSIDE, is_plain, name_of
from ascert.conformance.diagnosis.trials import Row, Trial
from ascert.conformance.results import Condition, Unit
from ascert.spec.language import Note

_SAMPLED = 12
_FEW_CASES = 3
_PURE_ENOUGH = 0.3
_CHANCE = 0.05
_NEARLY_ALL = 0.97


@dataclass(eq=False)
class Part:
    """The wrong `rows` that a condition explains: those that meet it, and their consequences."""

    table: Table
    terms: tuple[str, ...]
    rows: int
    as_if: Note | None = None

    @cached_property
    def met(self) -> int:
        return self.rows & self.table.meeting(self.terms)

    @cached_property
    def failures(self) -> list[tuple[Trial, Row]]:
        """Those that meet the condition."""
        return list(self.table.listed(self.met))

    @cached_property
    def sample(self) -> list[tuple[Trial, Row]]:
        return self.failures[:: -(-len(self.failures) // _SAMPLED)]

    @cached_property
    def suspected(self) -> list[list[str]]:
        """The rules that the judge suspects in each of the sample."""
        return [trial.examined.failure_at(row.step, row.place).rules for trial, row in self.sample]

    @cached_property
    def manners(self) -> list[set[str]]:
        """The kinds of wrong answer in each of the sample."""
        return [manner(trial, row) for trial, row in self.sample]

    @property
    def is_computed(self) -> bool:
        trial = self.failures[0][0]
        return trial.unit == "elements" and not trial.is_of_memory

    @cached_property
    def size(self) -> int:
        return self.table.cases(self.rows)

    @cached_property
    def common_terms(self) -> set[str]:
        """Those of all its failing calls."""
        return set.intersection(*(trial.terms for trial in dict(self.failures)))

    @cached_property
    def stated_terms(self) -> list[str]:
        """With the op, or else the family, if its failures share one."""
        subject = sorted(term for term in self.common_terms if name_of(term) in ("op", "family"))[
            -1:
        ]
        terms = {*subject, *self.terms}
        for term in (term for term in reversed(self.terms) if term not in subject):
            if self._is_idle(term, terms):
                terms.remove(term)
        order = {name: place for place, name in enumerate(IDENTITY)}
        return sorted(terms, key=lambda term: (order.get(name_of(term), len(order)), term))

    def _is_idle(self, term: str, terms: set[str]) -> bool:
        """Whether it tells nothing, or so little that the failures may all have it by chance."""
        table = self.table
        narrow, wide = table.meeting(terms), table.meeting(terms - {term})
        if term == "part=data":  # what lies outside a copy's blocks goes without saying
            wide &= ~table.meeting([OUTSIDE])
        if narrow == wide or term not in self.common_terms or is_plain(term):
            return narrow == wide
        with_it, without = (table.cases(self.met | rows & table.right) for rows in (narrow, wide))
        return bool((with_it / without) ** table.cases(self.met) > _CHANCE)

    def condition(self) -> Condition:
        table = self.table
        rows = table.meeting(self.stated_terms)
        if table.symptom in ("crash", "timeout"):
            wrong, total = (table.cases(each) for each in (rows & table.wrong, rows))
            return Condition(self.stated_terms, "programs", wrong, total)
        listed = list(table.listed(rows))
        if OUTSIDE not in self.stated_terms:
            listed = [
                (trial, row) for trial, row in listed if row.wrong or OUTSIDE not in row.terms
            ]
        units = {trial.unit for trial, _ in listed}
        unit: Unit = units.pop() if len(units) == 1 else "results"
        wrong = sum(row.wrong for trial, row in listed if trial.symptom == table.symptom)
        return Condition(self.stated_terms, unit, wrong, sum(row.total for _, row in listed))


def simplest(parts: list[Part]) -> list[Part]:
    """One condition for all of a cause's failures, unless several say much more.

    Conditions that each hold in only a few programs are mostly chance, and a change that
    explains all the failures says the rest.
    """
    if len(parts) == 1:
        return parts
    table, rows, met = parts[0].table, 0, 0
    for part in parts:
        rows, met = rows | part.rows, met | part.met
    whole = table.best(met, table.terms_of(met))
    as_if = shared_change(parts)
    if as_if and table.purity(whole.rows, met) < _PURE_ENOUGH:
        # A change also fits a few failures of other bugs, by chance.
        whole = table.best(met, table.terms_of(met, _NEARLY_ALL))
    least = _PURE_ENOUGH / max(1, len(parts) - 2) ** 0.5  # the more they are, the less they say
    is_enough = as_if or parts[0].size <= _FEW_CASES or table.purity(whole.rows, met) >= least
    return [Part(table, whole.terms, rows, as_if)] if whole.terms and is_enough else parts


def shared_change(parts: list[Part]) -> Note | None:
    return parts[0].as_if if all(part.as_if == parts[0].as_if for part in parts) else None
