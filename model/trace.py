"""The record that a run of the model keeps, and the readings that it runs under."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from ascert.model.outcome import Outcome, Violation
from ascert.spec.language import Note, note
from ascert.spec.rulebook import Spec
from ascert.spec.steps import Step


class WorkLimitError(Exception):
    """The program is past one of the spec's `limit.*` rules."""

    def __init__(self, reason: Note) -> None:
        super().__init__(reason.in_("en"))
        self.reason = reason


class UndecidedError(Exception):
    """The step consults a point at which the caller wants to try each reading."""

    def __init__(self, point: str) -> None:
        self.point = point


@dataclass(slots=True, eq=False)
class Trace:
    """With `dry` set, calls are validated and registers kept, but no data is computed."""

    spec: Spec
    chosen: Mapping[str, str]
    dry: bool
    consulted: dict[str, str] = field(default_factory=dict)
    undecided: Container[str] = ()
    data_only: tuple[str, ...] = ()  # consulted points that a dry run cannot depend on
    now: Outcome = field(default_factory=Outcome)
    last_call: Step | None = None  # before the present step
    work: dict[str, int] = field(default_factory=dict)
    gm_end: int = 0
    needs_power_on: bool = False
    wide_pitch: bool = False  # a copy's GM pitch does not fit the hardware's field
    doubtful_fill: bool = False  # fill is judged that the vendor's own header may get wrong
    extensions: set[str] = field(default_factory=set)
    ruled_out_by: set[str] = field(default_factory=set)  # extensions whose path it names by code

    def needs(self, extension: str) -> bool:
        """The present step is for a device with this extension. False if the rules lack it."""
        self.extensions.add(extension)
        if extension not in self.spec.extensions:
            self.leave_unjudged("model.later-extension", extension=extension)
        return extension in self.spec.extensions

    def assumed(self, point: str) -> str:
        """The reading in force, for a result that is the same under all of them."""
        return self.chosen.get(point) or next(iter(self.spec.points[point].readings))

    def reading(self, point: str) -> str:
        if point in self.undecided:
            raise UndecidedError(point)
        self.consulted[point] = reading = self.assumed(point)
        self.now.rules.append(point)
        return reading

    def data_reading(self, point: str) -> str | None:
        """Consult a point that changes data and nothing else. Earlier rules may lack it."""
        if point not in self.spec.points:
            return None
        if point not in self.data_only:
            self.data_only += (point,)
        return self.reading(point)

    def contested_reading(self, point: str) -> str:
        """Consult a point of which some reading refuses the call."""
        self.now.contested += (point,)
        return self.reading(point)

    def contest(self, point: str, violation: Violation) -> str:
        """The same, and refuse the call if our reading does."""
        reading = self.contested_reading(point)
        if self.spec.points[point].readings[reading].refuses:
            self.refuse(violation)
        return reading

    def refuses(self, point: str) -> bool:
        """Consult a point, and say whether our reading is one that refuses."""
        return self.spec.points[point].readings[self.reading(point)].refuses

    def refuse(self, violation: Violation) -> None:
        self.now.violations += (violation,)

    def refuse_unjudged(self, op: str, violation: Violation) -> None:
        """For a fault that no device is asked to check, unless the call must be refused anyway."""
        if not self.now.violations:
            self.leave_unjudged("model.only-sent-valid", op=op)
        self.refuse(violation)

    def leave_unjudged(self, key: str, **values: object) -> None:
        self.now.outside = self.now.outside or note(key, **values)

    def warn(self, key: str, **values: object) -> None:
        self.now.warnings += (note(key, **values),)

    def spend(self, limit: str, amount: int) -> None:
        """Called before the work is done, so that an enormous call costs nothing."""
        total = self.work[limit] = self.work.get(limit, 0) + amount
        if total > (most := self.spec.amounts[limit]):
            raise WorkLimitError(note("model.work-limit", rule=limit, total=str(total), limit=most))
