"""The record that a run of the model keeps, and the readings that it runs under."""

from collections.abc import Mapping

from ascert.model.outcome import Outcome, Violation
from ascert.spec.language import Note, note
from ascert.spec.rulebook import Spec


class WorkLimitError(Exception):
    """The program is past one of the spec's `limit.*` rules."""

    def __init__(self, reason: Note) -> None:
        super().__init__(reason.in_("en"))
        self.reason = reason


class Trace:
    """With `dry` set, calls are validated and registers kept, but no data is computed."""

    __slots__ = ("chosen", "consulted", "dry", "gm_end", "needs_power_on", "now", "spec", "work")

    def __init__(self, spec: Spec, chosen: Mapping[str, str], dry: bool) -> None:
        self.spec, self.chosen, self.dry = spec, chosen, dry
        self.consulted: dict[str, str] = {}
        self.now = Outcome()
        self.work: dict[str, int] = {}
        self.gm_end = 0
        self.needs_power_on = False

    def reading(self, point: str) -> str:
        reading = self.chosen.get(point) or next(iter(self.spec.points[point].readings))
        self.consulted[point] = reading
        self.now.rules.append(point)
        return reading

    def contest(self, point: str, violation: Violation) -> str:
        """Consult a point of which some reading refuses the call, and refuse if ours does."""
        reading = self.reading(point)
        self.now.contested = point
        if self.spec.points[point].readings[reading].refuses:
            self.refuse(violation)
        return reading

    def refuse(self, violation: Violation) -> None:
        self.now.violations += (violation,)

    def leave_unjudged(self, key: str, **values: object) -> None:
        self.now.outside = self.now.outside or note(key, **values)

    def warn(self, key: str, **values: object) -> None:
        self.now.warnings += (note(key, **values),)

    def spend(self, limit: str, amount: int) -> None:
        """Called before the work is done, so that an enormous call costs nothing."""
        total = self.work[limit] = self.work.get(limit, 0) + amount
        if total > self.spec.amounts[limit]:
            allowed = self.spec.amounts[limit]
            raise WorkLimitError(
                note("model.work-limit", rule=limit, total=str(total), limit=allowed)
            )
