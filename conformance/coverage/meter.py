"""Measures which bins programs hit."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from operator import itemgetter

from ascert.conformance.coverage.bins import Bins, bins_of_spec
from ascert.conformance.coverage.cross import Subject, subjects_of
from ascert.model.features import FEATURES, Call, calls_in
from ascert.model.features.lanes import lanes_of
from ascert.model.outcome import Outcome
from ascert.spec import steps as st
from ascert.spec.rulebook import Spec

Values = tuple[str, ...]
Row = dict[Values, str]  # the names of bins, by the values that `_Table.rest_of` gives


class _Table:
    """Bins of the same features, looked up first by those that have one value for a call.

    Those are cheap, and most calls need no more once the bins that they lead to have been hit.
    """

    def __init__(self, features: Values) -> None:
        arity = {name: FEATURES[name].arity if name in FEATURES else "one" for name in features}
        one, self._several, self._lanes = (
            tuple(name for name in features if arity[name] == each)
            for each in ("one", "several", "lanes")
        )
        self.key = itemgetter(*one) if one else lambda _: ()
        self.tells_paths_apart = "path" in features or "kind" in features
        self.rest = (*self._several, *self._lanes)
        self.rows: defaultdict[object, Row] = defaultdict(dict)

    def rest_of(self, call: Call) -> Iterable[Values]:
        """The combinations of the other features' values that the call has."""
        several = product(*[call[name] for name in self._several])
        if not self._lanes:
            return several
        lanes = lanes_of(call).distinct(self._lanes)
        return [(*own, *each) for own in several for each in lanes] if self._several else lanes


@lru_cache(maxsize=4)
def _tables(bins: Bins) -> dict[tuple[Subject, str, Values], _Table]:
    tables: dict[tuple[Subject, str, Values], _Table] = {}
    for cross, reachable in bins.crosses:
        key = cross.subject, cross.name, tuple(cross.features)
        table = tables[key] = tables.get(key) or _Table(key[-1])
        for name, point in reachable.items():
            table.rows[table.key(point)][tuple([point[each] for each in table.rest])] = name
    return tables


class Meter:
    """`unread` counts the calls whose effect reached no judged reply."""

    def __init__(self, spec: Spec, extensions: Collection[str] = ()) -> None:
        self.spec, self.hit, self.unread = spec, set[str](), 0
        self._holes: defaultdict[Subject, dict[_Table, dict[object, Row]]] = defaultdict(dict)
        for (subject, _, _), table in _tables(bins_of_spec(spec, extensions)).items():
            self._holes[subject][table] = {key: dict(row) for key, row in table.rows.items()}

    def measure(
        self, steps: st.Program, outcomes: Sequence[Outcome], before: st.Program = ()
    ) -> list[str]:
        """The bins that this run of the model hits for the first time."""
        return self.measure_calls(calls_in(steps, outcomes, self.spec, before))

    def measure_calls(self, calls: Iterable[Call]) -> list[str]:
        found = [row.pop(rest) for row, rest in self._matches(calls)]
        new = [name for name in found if name not in self.hit]
        self.hit.update(new)
        return new

    def holes_filled_by(self, calls: Iterable[Call]) -> set[str]:
        """It leaves them open."""
        return {row[rest] for row, rest in self._matches(calls)} - self.hit

    def _matches(self, calls: Iterable[Call]) -> Iterator[tuple[Row, Values]]:
        for call in calls:
            if not call.effect.is_read and not call.outcome.violations:
                self.unread += 1
            # A call on an extension's path says nothing of the core's bins that name no path.
            is_of_core = not st.extension_path_of(call.step)
            for subject in subjects_of(call):
                for table, rows in self._holes[subject].items():
                    if not (is_of_core or table.tells_paths_apart):
                        continue
                    if row := rows.get(table.key(call)):
                        for rest in table.rest_of(call):
                            if rest in row:
                                yield row, rest
