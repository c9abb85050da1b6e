"""Covers the wrong rows of a table with changes to the model, and the rest with conditions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ascert.conformance.diagnosis.as_if import Explanation, Search
from ascert.conformance.diagnosis.grouping import Part
from ascert.conformance.diagnosis.search import Table
from ascert.conformance.diagnosis.terms import TYPES, name_of
from ascert.conformance.diagnosis.trials import Trial

_MOST_PARTS = 200
_MUCH_SURER = 1.2
_VALUE_KINDS = {"value=overflow": 1, "value=inf": 1, "value=nan": 2, "value=zero": 3}


def parts_of(table: Table, search: Search) -> list[Part]:
    """The condition that is worth most takes its failures, and the search goes on with the rest.

    If a change explains it, the change takes all that it explains: what is left is other bugs'.
    Wrong reads of CTRL go first, as they show most plainly what also spoils other calls.
    """
    strata, explanations, parts = _strata(table), list[Explanation](), list[Part]()
    left, offers = table.wrong, dict[int, Part]()
    reads = table.rows_of(trial for trial in table.spans if trial.unit == "fields")
    while left and len(parts) < _MOST_PARTS:
        wanted = filter(None, (stratum & left for stratum in strata))
        offers = {rows: offers.get(rows) or _best_part(table, rows) for rows in wanted}
        best = max(offers.values(), key=lambda x: (x.rows & reads > 0, table.extent(x.rows)))
        if (found := search.broadly(best)) and found.rows & left:
            explanations = [each for each in explanations if each.rows & ~found.rows]
            explanations.append(found._replace(rows=found.rows & ~_rows_of(explanations)))
            parts = [part for part in parts if not part.rows & found.rows]
        elif finer := _split_by_types(table, strata, best):
            strata = finer
        else:
            parts.append(best)
        left = table.wrong & ~_rows_of(explanations) & ~_rows_of(parts)
    for words, rows in explanations:
        parts += [Part(table, each.terms, each.rows, words) for each in _cover(table, rows)]
    return sorted(parts, key=lambda part: -table.extent(part.rows))


def _rows_of(disjoint: Iterable[Part | Explanation]) -> int:
    return sum(each.rows for each in disjoint)


def _cover(table: Table, rows: int) -> Iterator[Part]:
    while rows:
        yield (part := _best_part(table, rows))
        rows &= ~part.rows


def _best_part(table: Table, wanted: int) -> Part:
    best = table.best(wanted)
    return Part(table, best.terms, wanted & _with_consequences(table, best.rows, wanted))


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
                    strata[(*subject, *kind) if is_computed else trial.unit == "fields"].append(at)
    return list(map(table.rows_at, strata.values()))


def _split_by_types(table: Table, strata: list[int], part: Part) -> list[int]:
    """Finer strata, if each type alone has a much surer condition: then the part is a mixture."""
    if not part.is_computed:
        return []
    stratum = next(each for each in strata if each & part.rows)
    alike = defaultdict[frozenset[str], list[Trial]](list)
    for trial in dict(table.listed(stratum)):
        alike[frozenset(term for term in trial.terms if name_of(term) in TYPES)].append(trial)
    finer = [stratum & table.rows_of(trials) for trials in alike.values()]
    shares = [each & part.rows for each in finer if each & part.rows]
    needed = _MUCH_SURER * table.purity(table.meeting(part.terms), part.met)
    if len(shares) < 2 or needed > 1:
        return []
    apart = sum(table.best(share).worth for share in shares) / sum(map(table.extent, shares))
    return [each for each in strata if each != stratum] + finer if apart >= needed else []


def _with_consequences(table: Table, meeting: int, left: int) -> int:
    """One bug spoils a whole copy and those that read from it, and a crash the whole program."""
    hit = {trial for trial, _ in table.listed(meeting & left)}
    waiting = dict.fromkeys(trial for trial, _ in table.listed(left))
    if table.symptom in ("crash", "timeout"):
        return table.rows_in(trial.examined for trial in hit)
    spoilt = {trial for trial in hit if trial.is_of_memory}
    if spoilt:
        suspects = table.rows_of({each for trial in waiting for each in trial.suspects})
        guilty = {trial for trial, _ in table.listed(meeting & suspects)}
        for trial in waiting:
            if any(each in guilty or each in spoilt for each in trial.suspects):
                spoilt.add(trial)
    return meeting | table.rows_of(spoilt)
