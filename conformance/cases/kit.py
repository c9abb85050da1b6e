"""What the families of cases share: the tier being built, and calls in the terms of the spec."""

from math import lcm
from typing import Any, Literal

from ascert.conformance.case import Case
from ascert.conformance.cases.script import Script
from ascert.conformance.results import Tier
from ascert.model.constraints import constraints
from ascert.spec import steps as st
from ascert.spec.dtypes import DType
from ascert.spec.rulebook import Spec

Style = Literal["normal", "compact", "data-copy"]
STYLES: tuple[Style, ...] = ("normal", "compact", "data-copy")
PATHS: dict[str, st.Direction] = {"out-to-ub": st.INBOUND, "ub-to-out": st.OUTBOUND}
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


class Kit:
    def __init__(self, spec: Spec, tier: Tier, product: str) -> None:
        self.spec, self.product = spec, product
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

    def copy(self, direction: st.Direction, style: Style = "normal", /, **fields: Any) -> st.Copy:
        """`copy_call` at the usual addresses, of one block unless told otherwise."""
        usual: dict[str, Any] = {"ub": self.ub, "gm": self.gm, "length": self.block}
        return copy_call(direction, style, self.block, **usual | fields)

    def small_loop(
        self, direction: st.Direction, inner: int = 2, outer: int = 2
    ) -> st.SetLoopModePara:
        """Four different strides that keep one-block iterations apart, within `loop_reach`."""
        unit = self.unit
        return loop_call(direction, inner, outer, (2 * unit, 7 * unit), (3 * unit, 10 * unit))

    @property
    def loop_reach(self) -> int:
        return 20 * self.unit


def probe(kit: Kit, area: str, name: str, *settings: tuple[str, str]) -> CaseScript:
    script = kit.case(f"probe/{area}/{name}", f"open.{name}", smoke=True)
    assert script
    for field, code in settings:
        script.set(field, code)
    return script


def alignment_unit(spec: Spec) -> int:
    """The least size that satisfies every alignment rule of the loop and its copies."""
    found = [
        c.multiple
        for op in ("SetLoopModePara", "DataCopyPad")
        for c in constraints(spec, op, st.INBOUND)
    ]
    return lcm(*found, spec.amounts["copy.block"], spec.amounts["loop.start.aligned"])


def loop_call(
    direction: st.Direction, inner: int, outer: int, ub: tuple[int, int], gm: tuple[int, int]
) -> st.SetLoopModePara:
    """`ub` and `gm` are each side's (loop1, loop2) strides."""
    source, destination = (gm, ub) if direction == st.INBOUND else (ub, gm)
    return st.SetLoopModePara(
        direction, inner, outer, source[0], destination[0], source[1], destination[1]
    )


def one_loop(direction: st.Direction, axis: int, size: int, ub: int, gm: int) -> st.SetLoopModePara:
    if axis == 0:
        return loop_call(direction, size, 1, (ub, 0), (gm, 0))
    return loop_call(direction, 1, size, (0, ub), (0, gm))


def copy_call(
    direction: st.Direction,
    style: Style,
    block: int,
    *,
    ub: int,
    gm: int,
    length: int,
    count: int = 1,
    ub_gap: int = 0,
    gm_gap: int = 0,
    dtype: DType = "int8_t",
    **padding: Any,
) -> st.Copy:
    """`length` and `gm_gap` are in bytes; for DataCopy they round up to whole blocks."""
    inbound = direction == st.INBOUND
    dst, src = (ub, gm) if inbound else (gm, ub)
    if style == "data-copy":
        length, gm_gap = -(-length // block), -(-gm_gap // block)
    gaps = (gm_gap, ub_gap) if inbound else (ub_gap, gm_gap)
    if style == "data-copy":
        return st.DataCopy(direction, dtype, dst, src, count, length, *gaps)
    mode: st.PadMode = "Compact" if style == "compact" else "Normal"
    return st.DataCopyPad(
        direction, dtype, dst, src, count, length, *gaps, mode, **(padding if inbound else {})
    )


def other(direction: st.Direction) -> st.Direction:
    return st.OUTBOUND if direction == st.INBOUND else st.INBOUND
