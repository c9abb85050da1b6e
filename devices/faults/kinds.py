"""Base classes for the kinds of fault that recur, so that each fault states only its defect.

A fault gives its kind's settings as class keywords: `class Name(WrongCheck, stop=4097)`.
"""

from typing import ClassVar

from ascert.devices.simple import READINGS, Simple
from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.ctrl import with_field
from ascert.devices.simple.formats import Array
from ascert.devices.simple.loops import OFF, Loop


class Faulty(Simple):
    # A fault can let huge loop sizes reach a copy. It then refuses the copy and does not hang.
    max_blocks = 2**17
    max_bytes = 2**26
    takes: ClassVar[dict[str, str]] = {}  # The readings that the defect builds on.
    where: ClassVar[Step] = {}  # The fields of the steps that `applies` picks.

    def __init_subclass__(cls, **settings: object) -> None:
        for name, value in settings.items():
            setattr(cls, name, value)

    def applies(self, step: Step) -> bool:
        return self.where.items() <= step.items()

    def power_on(self) -> None:
        self.readings |= self.takes
        super().power_on()

    def put(self, start: int, end: int, value: int) -> None:
        self.ctrl = with_field(self.ctrl, start, end, value)


class TwoReadings(Faulty):
    """Takes the reading `other` in the steps that it applies to, and the default elsewhere."""

    point: str
    other: str

    def choose(self, step: Step) -> None:
        self.readings[self.point] = self.other if self.applies(step) else READINGS[self.point][0]

    def execute(self, step: Step) -> Reply:
        self.choose(step)
        return super().execute(step)

    def vector_result(self, step: Step) -> Array:
        self.choose(step)
        return super().vector_result(step)


class WrongCheck(Faulty):
    """Checks some parameters of one op against other numbers. None keeps the right number."""

    op = "SetLoopModePara"
    path: str | int | None = None
    params: tuple[str, ...]
    low: int | None = None
    stop: int | None = None
    unit: int | None = None

    def affects(self, step: Step, param: str) -> bool:
        return step["op"] == self.op and param in self.params and self.path in (None, step["type"])

    def check_range(self, step: Step, param: str, low: int, stop: int) -> None:
        if self.affects(step, param):
            low, stop = low if self.low is None else self.low, self.stop or stop
        super().check_range(step, param, low, stop)

    def check_multiple(self, step: Step, param: str, unit: int) -> None:
        if self.affects(step, param):
            unit = self.unit or unit
        super().check_multiple(step, param, unit)


class Misread(Faulty):
    """Sees other arguments than it was given, in the calls named by `ops`."""

    ops: tuple[str, ...]
    instead: Step

    def sees(self, step: Step) -> Step:
        """The fields that it gets wrong."""
        return self.instead

    def execute(self, step: Step) -> Reply:
        if step["op"] in self.ops and self.applies(step):
            step = step | self.sees(step)
        return super().execute(step)


class SideEffect(Faulty):
    """Does something more after the calls named by `ops`, when they succeed."""

    ops: tuple[str, ...]
    writes: tuple[int, int, int] | None = None  # To CTRL: the first bit, the last and the value.
    ends_loops: tuple[str, ...] = ()

    def after(self, step: Step) -> None:
        if self.writes:
            self.put(*self.writes)
        self.loops |= dict.fromkeys(self.ends_loops, OFF)

    def execute(self, step: Step) -> Reply:
        reply = super().execute(step)
        if step["op"] in self.ops and self.applies(step):
            self.after(step)
        return reply


class WrongLoop(Faulty):
    """Holds the right loop settings, but copies with others."""

    path: str | None = None

    def uses(self, loop: Loop, step: Step) -> Loop:
        raise NotImplementedError

    def loop_for(self, step: Step) -> Loop:
        loop = super().loop_for(step)
        return self.uses(loop, step) if self.path in (None, step["type"]) else loop


class LosesLoopBits(WrongLoop):
    """Keeps only the bits of `mask` in one of the loop settings."""

    setting: str
    mask: int

    def uses(self, loop: Loop, step: Step) -> Loop:
        return loop._replace(**{self.setting: getattr(loop, self.setting) & self.mask})


class WrongCast(Faulty):
    """Gets the casts wrong that match `source`, `target` and `mode`. None matches any."""

    source: str | None = None
    target: str | None = None
    mode: str | None = None

    def wrong(self, step: Step, src: Array) -> Array:
        raise NotImplementedError

    def right(self, step: Step, src: Array, **changes: str) -> Array:
        return super().cast(step | changes, src)

    def cast(self, step: Step, src: Array) -> Array:
        matches = (
            self.source in (None, step["srcType"])
            and self.target in (None, step["dstType"])
            and self.mode in (None, step["roundMode"])
        )
        return self.wrong(step, src) if matches else self.right(step, src)


class WrongMode(WrongCast):
    """Rounds with the mode `instead`."""

    instead: str

    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, src, roundMode=self.instead)
