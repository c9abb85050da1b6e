"""Base classes for the kinds of fault that recur, so that each fault states only its defect.

A fault gives its kind's settings as class keywords: `class Name(WrongCheck, stop=4097)`.
"""

from typing import Any, ClassVar

import numpy as np

from ascert.devices.simple import READINGS, Simple
from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.ctrl import field
from ascert.devices.simple.device import HANDLERS, extension_of
from ascert.devices.simple.elementwise import OPERANDS
from ascert.devices.simple.formats import Array
from ascert.devices.simple.four_bit import is_four_bit
from ascert.devices.simple.loops import OFF, Loop


class Faulty(Simple):
    # A fault can let huge loop sizes reach a copy. It then refuses the copy and does not hang.
    max_blocks = 2**17
    max_bytes = 2**26
    takes: ClassVar[dict[str, str]] = {}  # The readings that the defect builds on.
    # The steps that `applies` picks: by their extension, op or ops, path and other fields.
    extension: str | None = None
    op: str | tuple[str, ...] = (*HANDLERS, *OPERANDS)
    path: str | int | None = None
    where: ClassVar[Step] = {}

    def __init_subclass__(cls, **settings: object) -> None:
        for name, value in settings.items():
            setattr(cls, name, value)

    def applies(self, step: Step) -> bool:
        ops = (self.op,) if isinstance(self.op, str) else self.op
        on_path = self.path in (None, step.get("type"))
        picked = step["op"] in ops and on_path and self.where.items() <= step.items()
        return picked and extension_of(step) == self.extension

    def power_on(self) -> None:
        self.readings |= self.takes
        super().power_on()


class Stateful(Faulty):
    """Knows the step in hand and the one before it, and remembers things until power-on."""

    def power_on(self) -> None:
        super().power_on()
        self.held: Any = None  # Room for one value ...
        self.memo: dict[Any, Any] = {}  # ... and for values by key.
        self.previous: Step = {"op": None}

    def after(self, step: Step) -> None:
        """Follows each step that succeeds."""

    def execute(self, step: Step) -> Reply:
        self.step, finished = step, {"op": None}  # A refused step leaves no trace.
        try:
            reply, finished = super().execute(step), step
        finally:
            self.previous = finished
        self.after(step)
        return reply


class TwoReadings(Faulty):
    """Takes its readings only in the steps that it applies to, and the defaults elsewhere."""

    def choose(self, step: Step) -> None:
        for point, reading in self.takes.items():
            self.readings[point] = reading if self.applies(step) else READINGS[point][0]

    def execute(self, step: Step) -> Reply:
        self.choose(step)
        return super().execute(step)

    def vector_result(self, step: Step) -> Array:
        self.choose(step)
        return super().vector_result(step)


class WrongCheck(Faulty):
    """Checks some parameters of one op against other numbers. None keeps the right number."""

    op = "SetLoopModePara"
    params: tuple[str, ...]
    low: int | None = None
    stop: int | None = None
    unit: int | None = None

    def check_range(self, step: Step, param: str, low: int, stop: int) -> None:
        if param in self.params and self.applies(step):
            low, stop = low if self.low is None else self.low, self.stop or stop
        super().check_range(step, param, low, stop)

    def check_multiple(self, step: Step, param: str, unit: int) -> None:
        if param in self.params and self.applies(step):
            unit = self.unit or unit
        super().check_multiple(step, param, unit)


class Misread(Faulty):
    """Sees other arguments than it was given, in the steps that it applies to."""

    instead: Step

    def sees(self, step: Step) -> Step:
        """The fields that it gets wrong."""
        return self.instead

    def execute(self, step: Step) -> Reply:
        if self.applies(step):
            step = step | self.sees(step)
        return super().execute(step)


class SideEffect(Faulty):
    """Does something more after the steps that it applies to, when they succeed."""

    writes: tuple[int, int, int] | None = None  # To CTRL: the first bit, the last and the value.
    keeps: tuple[int, int] | None = None  # The first and last bit of CTRL that it leaves alone.
    ends_loops: tuple[str, ...] = ()

    def after(self, step: Step) -> None:
        if self.writes:
            self.put(*self.writes)
        if self.keeps:
            self.put(*self.keeps, field(self.ctrl_before, *self.keeps))
        self.loops |= dict.fromkeys(self.ends_loops, OFF)

    def execute(self, step: Step) -> Reply:
        self.ctrl_before, self.loops_before = self.ctrl, self.loops.copy()
        reply = super().execute(step)
        if self.applies(step):
            self.after(step)
        return reply


class WrongLoop(Faulty):
    """Holds the right loop settings, but copies with others."""

    def uses(self, loop: Loop, step: Step) -> Loop:
        raise NotImplementedError

    def loop_for(self, step: Step) -> Loop:
        loop = super().loop_for(step)
        return self.uses(loop, step) if self.applies(step) else loop

    def l1_loop_for(self, step: Step) -> Loop:
        loop = super().l1_loop_for(step)
        return self.uses(loop, step) if self.applies(step) else loop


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
    instead: Step  # The fields that it gets wrong, unless `wrong` is overridden.

    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step | self.instead, src)

    def right(self, step: Step, src: Array, **changes: str) -> Array:
        convert = super().cast_four_bit if is_four_bit(step) else super().cast
        return convert(step | changes, src)

    def cast_four_bit(self, step: Step, src: Array) -> Array:
        return self.cast(step, src) if self.extension else self.right(step, src)

    def cast(self, step: Step, src: Array) -> Array:
        matches = (
            self.extension == extension_of(step)
            and self.source in (None, step["srcType"])
            and self.target in (None, step["dstType"])
            and self.mode in (None, step["roundMode"])
        )
        return self.wrong(step, src) if matches else self.right(step, src)


class WrongCode(WrongCast):
    """Reads one code of the source, or one value of a float, as another."""

    code: int
    read_as: int

    def wrong(self, step: Step, src: Array) -> Array:
        return self.right(step, np.where(src == self.code, self.read_as, src))
