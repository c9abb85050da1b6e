"""Streams of small copies in which every field is drawn at random at once.

The other families vary one relation at a time, so a bug that needs several together shows only
here. Each copy has its own destination, so it costs one step, and two more for a new setting.
"""

from itertools import product

from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder, CaseScript
from ascert.conformance.cases.planned import area_of, rule_of
from ascert.conformance.programs.arithmetic_operands import modest_in_any_type
from ascert.conformance.programs.calls import STYLES, pad_value
from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.copy_plans import CopyPlan, Fill, Route
from ascert.conformance.programs.ctrl_calls import ATOMIC_OPERATIONS, SETTERS
from ascert.conformance.programs.packing import Packing
from ascert.conformance.programs.plan_drawer import PlanDrawer
from ascert.conformance.programs.script import visible_bytes
from ascert.model.features.addresses import CARRY_BITS, PAGE
from ascert.model.features.contents import special_fills
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType
from ascert.spec.fields import FLOAT_SATURATION
from ascert.spec.paths import PATHS, Direction, side_of

# For each kind of stream: how many there are with loop mode and without, and the copies in each.
_KINDS = {"near": (48, 8, 24), "far": (24, 8, 12)}
_MOST_BYTES = {"near": 640, "far": 320}  # that a copy spans, before any jump
_MOST_JUMPS = 3
_JUMPING = ("gap", "stride1", "stride2")  # the field of each axis
_WIDEST_JUMP, _WIDEST_DATA_COPY_JUMP = 1 << 39, 1 << 20
_UB_JUMPS = (0, 0, (1 << 16) - PAGE, 1 << 16, 1 << 17)


def add_cases(builder: CaseBuilder) -> None:
    for path, (kind, (in_loop, plain, copies)) in product(builder.paths.values(), _KINDS.items()):
        for atomic, looped in product(sorted({False, path.takes_atomics}), (True, False)):
            # Under loop mode one reading refuses side padding, which makes a case diagnostic.
            has_sides = path.pads and looped and not path.settled_only
            ways = ["", "sides"] if has_sides else [""]
            if atomic and looped:
                ways = ["atomic"]
            for way in ways:
                for number in range((in_loop if looped else plain) // (2 if way else 1)):
                    parts = [area_of(looped, atomic), path.slug, way, f"stream/{kind}/{number}"]
                    if s := builder.case("/".join(filter(None, parts)), rule_of(looped, atomic)):
                        sides = way == "sides" or not looped
                        _Stream(s, path.name, kind, atomic, sides).run(looped, copies)


class _Stream:
    """One stream. In a `far` stream, some gaps and strides also *jump* by one large distance."""

    def __init__(self, s: CaseScript, path: Direction, kind: str, atomic: bool, sides: bool):
        self.script, self.path, self.atomic, self.most = s, PATHS[path], atomic, _MOST_BYTES[kind]
        self.choices = choices = SeededChoices(s.id)
        # After a SetPadValue, no source says that the first element fills again.
        self.fills: list[Fill] = ["value", choices.pick(("set-value", "first-element"))]
        self.fills += ["sides", "sides"] if sides else []
        self.unit, self.jumps = s.builder.unit, {"gm": 0, "ub": 0}
        past_ub = (s.spec.amounts["memory.ub"],) if self.path.buffer != "UB" else ()
        boundaries = {"gm": PAGE, "ub": choices.pick((PAGE, 1 << 16, 1 << 17, *past_ub))}
        if kind == "far":
            boundaries["gm"] = power = 1 << choices.pick((*CARRY_BITS["gm"][1:], 32, 32, 32))
            self.jumps["gm"] = min(power, _WIDEST_JUMP) - choices.pick((0, 2 * PAGE))
            self.jumps["ub"] = choices.pick((*_UB_JUMPS, *past_ub))
            boundaries["ub"] = min(boundaries["ub"], 1 << 16)
        # Sources lie across a boundary, and the destinations reach one after a few copies.
        self.starts = {side: at - self.unit for side, at in boundaries.items()}
        memory = self.path.destination
        first = self.starts[side_of(memory)] - 4 * self.unit * choices.below(12)
        self.packing = Packing(s, {memory: first})
        self.dtype: DType = "int8_t"
        self.preset: DType | None = None

    def run(self, looped: bool, copies: int) -> None:
        """Adds at least `copies` copies.

        Those under one loop setting differ in style, type or fill.
        """
        script, choices, done = self.script, self.choices, 0
        if self.atomic:
            script.set(FLOAT_SATURATION, choices.below(2))
        while done < copies:
            if self.atomic and (not done or choices.one_in(3)):
                self.dtype = choices.pick(script.spec.dtypes("SetAtomicAdd"))
                script.add(SETTERS[choices.pick(("add", *ATOMIC_OPERATIONS))](self.dtype))
            drawer = self._drawer()
            first = drawer.any_awkward(looped)
            if not first.is_sound(self.most, may_overlap=not self.atomic and choices.one_in(8)):
                continue
            jumps = self._jumps(first)
            siblings = [self._sibling(first) for _ in range(choices.below(3) if looped else 0)]
            for plan in [first, *(sibling for sibling in siblings if sibling.is_sound(self.most))]:
                self._copy(plan, jumps)
                done += 1
        self.packing.finish(self._data, is_varied=self.atomic or choices.one_in(3))

    def _data(self, size: int) -> bytes:
        seed = self.choices.below(1 << 30)
        return modest_in_any_type(seed, size) if self.atomic else visible_bytes(seed, size)

    def _drawer(self) -> PlanDrawer:
        choices, builder = self.choices, self.script.builder
        style = choices.pick((STYLES[0], *STYLES))
        fill = choices.pick(self.fills) if self.path.pads and style == STYLES[0] else "value"
        dtype = self.dtype
        while not self.atomic:
            dtype = choices.pick(builder.copy_types(style))
            if SIZE[dtype] < 8 or fill in ("value", "sides"):  # no other fill is defined for these
                break
        starts = dict(self.starts)
        starts[side_of(self.path.source)] -= self.unit * choices.below(4)
        route = Route(self.path.name, style, self.atomic, fill)
        base = CopyPlan(builder.spec, route, dtype, length=0, **starts)
        return PlanDrawer(choices, base, self.unit)

    def _sibling(self, first: CopyPlan) -> CopyPlan:
        drawer = self._drawer()
        length = -(-first.length // drawer.size) * drawer.size
        own = drawer.plan(length=length)
        gap = first.gm_gap if drawer.route.style != "data-copy" else max(0, first.gm_gap)
        return first.but(
            route=own.route, dtype=own.dtype, length=length, left=own.left, right=own.right
        ).but(gm_gap=gap)

    def _jumps(self, plan: CopyPlan) -> dict[str, int]:
        """Chooses the fields to add a jump to.

        There are few, since each adds ranges to write or read.
        """
        found = {}
        for side, jump in self.jumps.items():
            room = self.script.builder.usable - self.starts["ub"] - 2 * PAGE
            left = min(_MOST_JUMPS, room // jump) if side == "ub" and jump else _MOST_JUMPS
            moves = zip(_JUMPING, plan.shape().steps(side).values(), strict=True)
            for name, (times, _) in sorted(moves, key=lambda _: self.choices.below(100)):
                if jump and 0 < times <= left and self.choices.below(4):
                    found[f"{side}_{name}"], left = jump, left - times
        return found

    def _copy(self, plan: CopyPlan, jumps: dict[str, int]) -> None:
        script, choices, dtype = self.script, self.choices, plan.dtype
        plan = self.packing.placed(plan, choices.pick((0, self.unit)))
        for name, jump in jumps.items():
            is_narrow = (name, plan.route.style) == ("gm_gap", "data-copy")
            if not is_narrow or jump <= _WIDEST_DATA_COPY_JUMP:
                plan = plan.but(**{name: getattr(plan, name) + jump})
        script.set_loop(plan)
        call, value = plan.call(), pad_value(script.spec, dtype, choices.below(1 << 64))
        if value and choices.one_in(3):
            value = choices.pick(list(special_fills(dtype).values()))
        is_preset = plan.route.fill == "set-value"
        if plan.route.fill == "sides" and "set-value" in self.fills and choices.one_in(2):
            call, is_preset = replace(call, isPad=False), True
        if is_preset and self.preset != dtype:
            script.add(st.SetPadValue(dtype, value))
            self.preset = dtype
        elif isinstance(call, st.DataCopyPad) and self.path.pads:
            call = replace(call, paddingValue=value)
        script.add(call)
        self.packing.watch(plan.transfer())
