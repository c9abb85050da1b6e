"""What the families of cases share: the tier being built, and calls in the terms of the spec."""

from collections.abc import Collection
from typing import Any

from ascert.conformance.programs.calls import (
    Style,
    alignment_unit,
    copy_call,
    loop_call,
)
from ascert.conformance.programs.case import Case
from ascert.conformance.programs.script import Script
from ascert.conformance.results import Tier
from ascert.spec import steps as st
from ascert.spec.paths import INBOUND, OUTBOUND, PATHS, Direction
from ascert.spec.rulebook import Spec

PATH_SLUGS = {path.slug: path.name for path in PATHS.values()}
LOOPS = {"inner": 0, "outer": 1}
_TIERS: tuple[Tier, ...] = ("smoke", "standard", "full")


class CaseScript(Script):
    def __init__(self, spec: Spec, case_id: str, rule: str, tier: Tier) -> None:
        super().__init__(spec, case_id)
        self.id, self.rule, self.tier = case_id, rule, tier
        self.twin: list[st.Step] = []
        self.before: list[st.Step] = []
        self.power_on = False

    def invalid(self, step: st.Step, twin: st.Step | None = None) -> None:
        """A call that should be refused, and its valid neighbour."""
        self.twin = [*self.steps, twin] if twin else []
        self.add(step)


class CaseBuilder:
    def __init__(
        self, spec: Spec, tier: Tier, product: str, extensions: Collection[str] = ()
    ) -> None:
        self.spec, self.product, self.extensions = spec, product, extensions
        self._tiers = _TIERS[: _TIERS.index(tier) + 1]
        self._scripts: list[CaseScript] = []
        self.block = spec.amounts["copy.block"]
        self.usable = spec.amounts["memory.ub-usable"]
        self.unit = alignment_unit(spec)
        self.ub, self.gm = 8 * self.unit, 128 * self.unit  # where an ordinary copy starts

    def has(self, tier: Tier) -> bool:
        return tier in self._tiers

    def case(
        self, case_id: str, rule: str, smoke: bool = False, full: bool = False
    ) -> CaseScript | None:
        """A script to fill in, or None if the case is not in this tier."""
        tier: Tier = "smoke" if smoke else "full" if full else "standard"
        if not self.has(tier):
            return None
        self._scripts.append(CaseScript(self.spec, case_id, rule, tier))
        return self._scripts[-1]

    def cases(self) -> list[Case]:
        return [
            Case(s.id, s.rule, s.steps, s.tier, s.twin, s.before, s.power_on) for s in self._scripts
        ]

    def copy(self, direction: Direction, style: Style = "normal", /, **fields: Any) -> st.Copy:
        """`copy_call` at the usual addresses, of one block unless told otherwise."""
        usual: dict[str, Any] = {"ub": self.ub, "gm": self.gm, "length": self.block}
        return copy_call(direction, style, self.block, **usual | fields)

    def small_loop(
        self, direction: Direction, inner: int = 2, outer: int = 2
    ) -> st.SetLoopModePara:
        """Four different strides that keep one-block iterations apart, within `loop_reach`."""
        unit = self.unit
        return loop_call(direction, inner, outer, (2 * unit, 7 * unit), (3 * unit, 10 * unit))

    @property
    def loop_reach(self) -> int:
        return 20 * self.unit


def probe(kit: CaseBuilder, area: str, name: str, *settings: tuple[str, str]) -> CaseScript:
    script = kit.case(f"probe/{area}/{name}", f"open.{name}", smoke=True)
    assert script
    for field, code in settings:
        script.set(field, code)
    return script


def other(direction: Direction) -> Direction:
    return OUTBOUND if direction == INBOUND else INBOUND
