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
    data_only: tuple[str, ...] = ()  # consulted points that affect only data
    now: Outcome = field(default_factory=Outcome)
    last_call: Step | None = None  # before the present step
    work: dict[str, int] = field(default_factory=dict)
    gm_end: int = 0
    needs_power_on: bool = False
    wide_pitch: bool = False  # a copy's GM pitch does not fit the hardware's field
    doubtful_fill: bool = False  # the vendor's own header may get the judged fill wrong
    extensions: set[str] = field(default_factory=set)
    # Extensions whose path is given as a bare code.
    ruled_out_by: set[str] = field(default_factory=set)

    @property
    def readings_in_force(self) -> dict[str, str]:
        """Those under which another run of the model repeats this one."""
        return {**self.chosen, **self.consulted}

    def needs(self, extension: str) -> bool:
        """Records that the present step needs this extension. False if the rules lack it."""
        self.extensions.add(extension)
        if extension not in self.spec.extensions:
            self.leave_unjudged("model.later-extension", extension=extension)
        return extension in self.spec.extensions

    def assumed(self, point: str) -> str:
        """The reading in force, without recording that the result depends on it."""
        return self.chosen.get(point) or next(iter(self.spec.points[point].readings))

    def reading(self, point: str) -> str:
        """Consults a point: returns the reading in force, and records that the step used it."""
        if point in self.undecided:
            raise UndecidedError(point)
        self.consulted[point] = reading = self.assumed(point)
        self.now.rules.append(point)
        return reading

    def data_reading(self, point: str) -> str | None:
        """Consults a point that affects only data. Returns None if earlier rules lack the point."""
        if point not in self.spec.points:
            return None
        if point not in self.data_only:
            self.data_only += (point,)
        return self.reading(point)

    def contested_reading(self, point: str) -> str:
        """Consults a point at which some reading refuses the call."""
        self.now.contested += (point,)
        return self.reading(point)

    def contest(self, point: str, violation: Violation) -> str:
        """Like `contested_reading`, and refuses the call if the reading in force does."""
        reading = self.contested_reading(point)
        if self.spec.points[point].readings[reading].refuses:
            self.refuse(violation)
        return reading

    def refuses(self, point: str) -> bool:
        """Consults a point, and says whether the reading in force refuses the call."""
        return self.spec.points[point].readings[self.reading(point)].refuses

    def refuse(self, violation: Violation) -> None:
        self.now.violations += (violation,)

    def refuse_unjudged(self, op: str, violation: Violation) -> None:
        """Refuses a call for a fault that no device has to check for.

        The step is then outside the suite, unless it must be refused for another fault anyway.
        """
        if not self.now.violations:
            self.leave_unjudged("model.only-sent-valid", op=op)
        self.refuse(violation)

    def leave_unjudged(self, key: str, **values: object) -> None:
        self.now.outside = self.now.outside or note(key, **values)

    def warn(self, key: str, **values: object) -> None:
        self.now.warnings += (note(key, **values),)

    def spend(self, limit: str, amount: int) -> None:
        """Charges work against a limit before it is done, so an enormous call costs nothing."""
        total = self.work[limit] = self.work.get(limit, 0) + amount
        if total > (most := self.spec.amounts[limit]):
            raise WorkLimitError(note("model.work-limit", rule=limit, total=str(total), limit=most))
