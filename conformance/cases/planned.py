"""Turns copy plans into steps in which every wrong byte shows."""

from itertools import count

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.programs.arithmetic_operands import modest_values
from ascert.conformance.programs.bit_patterns import sign_bit
from ascert.conformance.programs.calls import pad_value
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.copy_plans import CopyPlan, Route
from ascert.conformance.programs.packing import Packing
from ascert.conformance.programs.plan_drawer import PlanDrawer
from ascert.conformance.programs.script import Data
from ascert.conformance.programs.spans import join_spans
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, is_integer
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION
from ascert.spec.paths import PATHS, side_of

# An atomic destination that is longer than this is filled with the marker, which is cheap to send.
_MARKED_FROM = 2048
_FILL_TYPES: tuple[DType, ...] = ("int8_t", "int8_t", "half", "half", "float", "float", "int64_t")


class PlannedCase(PlanDrawer):
    """A case of planned copies. Its id seeds the fields that it leaves open, so cases vary."""

    def __init__(self, script: CaseScript, route: Route, large: bool) -> None:
        self.script, choices = script, SeededChoices(script.id)
        spec, self._seeds = script.spec, count()
        # A 64-bit type has no fill but zeros, and only by `isPad`.
        dtype = choices.pick(_FILL_TYPES if route.fill in ("value", "sides") else _FILL_TYPES[:-1])
        if route.atomic:
            dtypes = spec.dtypes("SetAtomicAdd")
            # The marker is next to nothing as a float, so adding to it would look like a store.
            dtype = choices.pick([t for t in dtypes if is_integer(t) or not large] or dtypes)
            if not is_integer(dtype) and SIZE[dtype] == 2:
                script.set(FLOAT_SATURATION, choices.below(2))
            script.set(ATOMIC_TYPE, dtype)
            if choices.one_in(3):  # only a sum shows a block that is stored twice
                script.set(ATOMIC_OP, choices.pick(("max", "min")))
        elif route.fill == "set-value":
            script.add(st.SetPadValue(dtype, pad_value(spec, dtype, 0x99AABBCCDDEEFF01)))
        builder = script.builder
        base = CopyPlan(spec, route, dtype, builder.gm, builder.ub, 0)
        super().__init__(choices, base, builder.unit)
        self.values: Data = self._modest_values

    @property
    def dtype(self) -> DType:
        return self.base.dtype

    @dtype.setter
    def dtype(self, dtype: DType) -> None:
        self.base = self.base.but(dtype=dtype)

    def gaps(self) -> dict[str, int]:
        return {"gm_gap": self.ragged(), "ub_gap": self.unit}

    def few(self) -> int:
        return self.choices.pick((2, 2, 3))

    def contents(self, plan: CopyPlan) -> tuple[Data | None, Data | None]:
        """The data for the source and for the destination. None stands for the script's default."""
        if not self.route.atomic:
            return None, None
        destination = plan.transfer().destination
        is_long = destination.blocks * destination.length > _MARKED_FROM and is_integer(self.dtype)
        return self.values, None if is_long else self.values

    def _modest_values(self, size: int) -> bytes:
        """Small values. Some floats are -0, to show a device that adds 0 to them and gets +0."""
        seed = self.script.id, next(self._seeds)
        data = bytearray(modest_values(seed, self.dtype, size))
        for at in range(seed[1] % 5 * self.size, size - self.size + 1, 5 * self.size):
            if not is_integer(self.dtype):
                data[at : at + self.size] = sign_bit(self.dtype).to_bytes(self.size, "little")
        return bytes(data)

    def copy(self, *plans: CopyPlan, ends: int = 0) -> None:
        """Adds these copies, with one write of their sources.

        An atomic copy that overlaps is dropped.
        """
        script, memory = self.script, PATHS[self.route.path].source
        start, written = len(script.steps), []
        for plan in plans:
            if not self.route.atomic or not plan.transfer().destination.overlaps():
                script.set_loop(plan)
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
        """Small copies to places side by side, with no step between them but those of loop mode."""
        script, memory = self.script, PATHS[self.route.path].destination
        packing = Packing(script, {memory: getattr(self.base, side_of(memory))})
        for plan in plans:
            if not self.route.atomic or not plan.transfer().destination.overlaps():
                plan = packing.placed(plan, self.unit)
                script.set_loop(plan)
                script.add(plan.call())
                packing.watch(plan.transfer())
        packing.finish(
            self.values if self.route.atomic else script.visible_bytes,
            is_varied or self.route.atomic,
        )


def area_of(looped: bool, atomic: bool) -> str:
    """The area for such a copy. A profile with that area has every call that the copy needs."""
    return (("copy", "atomic"), ("loop", "state"))[looped][atomic]


def rule_of(looped: bool, atomic: bool) -> str:
    return "atomic.apply" if atomic else "loop.addressing" if looped else "copy.blocks"


def planned_case(
    builder: CaseBuilder, route: Route, name: str, looped: bool, large: bool = False
) -> PlannedCase | None:
    if looped and route.fill == "sides" and PATHS[route.path].settled_only:
        return None
    way = "atomic" if route.atomic and looped else "" if route.fill == "value" else route.fill
    parts = [area_of(looped, route.atomic), PATHS[route.path].slug, route.style, way, name]
    script = builder.case("/".join(filter(None, parts)), rule_of(looped, route.atomic))
    return PlannedCase(script, route, large) if script else None
