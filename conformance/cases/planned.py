"""Turns solved copy plans into steps in which every wrong byte shows."""

from itertools import count
from typing import Any

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.arithmetic_operands import modest_values
from ascert.conformance.programs.bit_patterns import sign_bit
from ascert.conformance.programs.calls import pad_value
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.copy_plans import CopyPlan, Route
from ascert.conformance.programs.script import MARKER, Data
from ascert.conformance.programs.spans import join_spans
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION
from ascert.spec.paths import PATHS

_MARKED_FROM = (
    2048  # a longer atomic destination starts as the marker, which costs no bytes to send
)
_FILL_TYPES: tuple[DType, ...] = ("int8_t", "int8_t", "half", "half", "float", "float", "int64_t")


class PlannedCase:
    """What the case's id does not fix is drawn from it as a seed, so that cases differ widely."""

    def __init__(self, script: CaseScript, route: Route, large: bool) -> None:
        self.script, self.route, self.unit = script, route, script.builder.unit
        self.choices = choices = SeededChoices(script.id)
        spec, self._seeds = script.spec, count()
        # A 64-bit type has no fill but zeros, and only by `isPad`.
        self.dtype = choices.pick(
            _FILL_TYPES if route.fill in ("value", "sides") else _FILL_TYPES[:-1]
        )
        if route.atomic:
            dtypes = spec.dtypes("SetAtomicAdd")
            # The marker is next to nothing as a float, so adding to it would look like a store.
            self.dtype = choices.pick([t for t in dtypes if is_integer(t) or not large] or dtypes)
            if not is_integer(self.dtype) and SIZE[self.dtype] == 2:
                script.set(FLOAT_SATURATION, choices.below(2))
            script.set(ATOMIC_TYPE, self.dtype)
            if choices.one_in(3):  # only a sum shows a block that is stored twice
                script.set(ATOMIC_OP, choices.pick(("max", "min")))
        elif route.fill == "set-value":
            script.add(st.SetPadValue(self.dtype, pad_value(spec, self.dtype, 0x99AABBCCDDEEFF01)))
        self.size = SIZE[self.dtype]
        self.values: Data = self._modest_values

    def plan(self, **fields: Any) -> CopyPlan:
        """One ragged block at the usual addresses, unless told otherwise."""
        builder = self.script.builder
        plan = CopyPlan(builder.spec, self.route, self.dtype, builder.gm, builder.ub, self.ragged())
        if self.route.fill == "sides":
            left, right = self.choices.pick(((1, 0), (0, 1), (3, 2), (self.unit // self.size, 0)))
            plan = plan.but(left=left, right=right)
        return plan.but(**fields)

    def ragged(self, whole: int = 0) -> int:
        """A length a few elements past `whole`. DataCopy rounds it up."""
        return whole + self.size * (1 + self.choices.below(self.unit // self.size - 1))

    def gaps(self) -> dict[str, int]:
        return {"gm_gap": self.ragged(), "ub_gap": self.unit}

    def few(self) -> int:
        return self.choices.pick((2, 2, 3))

    def set_loop(self, plan: CopyPlan) -> None:
        script, path = self.script, plan.route.path
        wanted = [plan.setting()] if plan.is_looped else []
        if script.loops.settings(path) != wanted:
            if script.loops.settings(path):
                script.reset_loop(path)
            for setting in wanted:
                script.loop(setting)

    def contents(self, plan: CopyPlan) -> tuple[Data | None, Data | None]:
        """For the source and for the destination."""
        if not self.route.atomic:
            return None, None
        destination = plan.transfer().destination
        is_long = destination.blocks * destination.length > _MARKED_FROM and is_integer(self.dtype)
        return self.values, None if is_long else self.values

    def _modest_values(self, size: int) -> bytes:
        """Some floats are -0, which adding nothing would turn into +0."""
        seed = self.script.id, next(self._seeds)
        data = bytearray(modest_values(seed, self.dtype, size))
        for at in range(seed[1] % 5 * self.size, size - self.size + 1, 5 * self.size):
            if not is_integer(self.dtype):
                data[at : at + self.size] = sign_bit(self.dtype).to_bytes(self.size, "little")
        return bytes(data)

    def copy(self, *plans: CopyPlan, ends: int = 0) -> None:
        """The copies share one source. An atomic one whose blocks overlap is outside the suite."""
        script, memory = self.script, PATHS[self.route.path].source
        start, written = len(script.steps), []
        for plan in plans:
            if not self.route.atomic or not plan.transfer().destination.overlaps():
                self.set_loop(plan)
                script.copy(plan.call(), self.unit, ends, *self.contents(plan))
        others = []
        for step in script.steps[start:]:
            if isinstance(step, st.Write) and step.mem == memory:
                written.append((step.addr, step.addr + len(step.data) // 2))
            else:
                others.append(step)
        data = self.values if self.route.atomic else script.visible_bytes
        del script.steps[start:]
        for low, high in join_spans(written):
            script.add(st.Write(memory, low, data(high - low).hex()))
        script.add(*others)

    def copy_in_turn(self, *plans: CopyPlan, is_varied: bool = False) -> None:
        """Small copies to places side by side, with no step between them but those of loop mode.

        Only a destination that `is_varied` shows the bytes between blocks being moved.
        """
        script, unit, path = self.script, self.unit, PATHS[self.route.path]
        side, placed, end = path.destination.lower(), [], 0
        for plan in plans:
            region = plan.transfer().destination
            if not self.route.atomic or not region.overlaps():
                shift = max(0, -((region.addr - end) // unit) * unit)
                placed.append(plan.but(**{side: getattr(plan, side) + shift}))
                end = region.end + shift + unit
        if not placed:
            return
        sources = [source for plan in placed if (source := plan.transfer().source)]
        low, high = min(each.addr for each in sources), max(each.end for each in sources)
        data = self.values if self.route.atomic else script.visible_bytes
        script.add(st.Write(path.source, low - low % unit, data(high - low + low % unit).hex()))
        low = getattr(placed[0], side) // unit * unit - unit
        if self.route.atomic or is_varied:
            script.add(st.Write(path.destination, low, data(end - low).hex()))
        else:
            script.add(st.Fill(path.destination, low, end - low, MARKER))
        for plan in placed:
            self.set_loop(plan)
            script.add(plan.call())
        script.add(st.Read(path.destination, low, end - low))


def planned_case(
    builder: CaseBuilder, route: Route, name: str, looped: bool, large: bool = False
) -> PlannedCase | None:
    """The id begins with the area whose profile has all that the case calls."""
    area = (("copy", "atomic"), ("loop", "state"))[looped][route.atomic]
    way = "atomic" if route.atomic and looped else "" if route.fill == "value" else route.fill
    parts = [area, PATHS[route.path].slug, route.style, way, name]
    rule = "atomic.apply" if route.atomic else "loop.addressing" if looped else "copy.blocks"
    script = builder.case("/".join(filter(None, parts)), rule)
    return PlannedCase(script, route, large) if script else None
