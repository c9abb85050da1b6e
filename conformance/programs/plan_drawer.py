"""Draws random copy plans in which every field has a value that tends to show bugs."""

from itertools import product
from typing import Any

from ascert.conformance.programs.choices import Choices
from ascert.conformance.programs.copy_plans import CopyPlan
from ascert.model.features.shape import LANDMARKS
from ascert.spec.dtypes import SIZE
from ascert.spec.paths import PATHS

_SIZES = ((2, 1), (3, 1), (5, 1), (1, 2), (1, 3), *[(2, 2), (2, 3), (3, 2)] * 2)
_TRIES = 20


class PlanDrawer:
    """`base` gives the route, the type and the addresses. Strides are aligned to `unit`."""

    def __init__(self, choices: Choices, base: CopyPlan, unit: int) -> None:
        self.choices, self.base, self.route, self.unit = choices, base, base.route, unit

    @property
    def size(self) -> int:
        return SIZE[self.base.dtype]

    def plan(self, **fields: Any) -> CopyPlan:
        """A plan for one block of ragged length, with these fields changed."""
        plan = self.base.but(length=self.ragged())
        if self.route.fill == "sides":
            most = self.base.unit // self.size
            left, right = self.choices.pick(((1, 0), (0, 1), (3, 2), (most, 0)))
            plan = plan.but(left=left, right=right)
        return plan.but(**fields)

    def ragged(self, whole: int = 0) -> int:
        """A length a few elements past `whole`. DataCopy rounds it up."""
        return whole + self.size * (1 + self.choices.below(self.unit // self.size - 1))

    def awkward(self, looped: bool, most_bytes: int, **fixed: int) -> CopyPlan | None:
        """A plan whose blocks do not overlap, and that spans at most `most_bytes` on each side."""
        plans = (self.any_awkward(looped, **fixed) for _ in range(_TRIES))
        return next((plan for plan in plans if plan.is_sound(most_bytes)), None)

    def any_awkward(self, looped: bool, **fixed: int) -> CopyPlan:
        choices, unit, size, route = self.choices, self.unit, self.size, self.route
        pick = choices.pick
        size1, size2 = pick(_SIZES)
        lengths = (size, self.ragged(), self.ragged(), unit // 2, unit, unit, unit + size, 2 * unit)
        fields = {"length": pick(lengths), "count": pick((1, 1, 2, 2, 2, 3, 4, 5))}
        fields |= {"size1": size1, "size2": size2} if looped else {}
        plan = self.plan(**fields | fixed, ub_gap=pick((0, 0, 0, unit, 2 * unit)))
        grain = size if route.atomic else 1  # of GM addresses
        to_ub_pitch = plan.shape().sides["ub"].pitch - plan.length
        gaps = [0, 0, 0, grain, self.ragged(), unit, -plan.length % unit, to_ub_pitch]
        if PATHS[route.path].source == "GM" and route.style != "data-copy":
            gaps += [-plan.length, -size, -(plan.length // 2)]
        plan = plan.but(gm_gap=pick(gaps))
        if not looped:
            phase = pick((0, grain, plan.left * size, unit - grain, self.ragged()))
            phase -= phase % (size if route.style == "data-copy" else grain)
            return plan.but(gm=plan.gm + phase)
        is_dense, interleaves = choices.one_in(4), choices.one_in(5)
        for level, side in product((2, 1) if interleaves else (1, 2), ("gm", "ub")):
            mark = "follows" if is_dense or choices.one_in(2) else pick(LANDMARKS[level])
            slack = 0 if is_dense and choices.below(6) else pick((0, 0, grain, unit, self.ragged()))
            if interleaves and not (side == "ub" and choices.one_in(2)):
                mark = {2: "blocks", 1: "outer"}[level]
            plan = plan.with_stride(side, level, mark, slack)
        return plan
