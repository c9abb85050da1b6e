"""Collects the cases of one tier, and makes the calls that many of them share."""

from collections import deque
from collections.abc import Collection, Iterator
from typing import Any

from ascert.conformance.cases.ranking import ranking, smoke_prefixes
from ascert.conformance.programs.calls import (
    Style,
    alignment_unit,
    copy_call,
    copy_types,
    loop_call,
)
from ascert.conformance.programs.case import Case
from ascert.conformance.programs.copy_plans import CopyPlan, padded_routes_on, routes_on
from ascert.conformance.programs.ctrl_calls import CtrlState, non_default_code
from ascert.conformance.programs.histories import every_kind
from ascert.conformance.programs.script import MARGIN, Script
from ascert.conformance.results import TIERS, Tier
from ascert.spec import steps as st
from ascert.spec.dtypes import DType
from ascert.spec.fields import ATOMIC_OP, ATOMIC_TYPE, FLOAT_SATURATION
from ascert.spec.paths import INBOUND, CopyPath, Direction, Mem, paths_with
from ascert.spec.rulebook import Spec
from ascert.spec.schema import RangeRule

# Each of these tables is keyed by the word that case ids use.
LOOPS = {"inner": 0, "outer": 1}
AWAY_FROM_DEFAULTS = {"defaults": False, "opposed": True}


class CaseScript(Script):
    def __init__(self, builder: "CaseBuilder", case_id: str, rule: str, tier: Tier) -> None:
        super().__init__(builder.spec, case_id)
        self.builder, self.id, self.rule, self.tier = builder, case_id, rule, tier
        self.twin: list[st.Step] = []
        self.before: list[st.Step] = []
        self.power_on = False
        self._entered: CtrlState = {}

    def invalid(self, step: st.Step, twin: st.Step | None = None) -> None:
        """Adds a call that should be refused. `twin` is a valid call that is nearly the same."""
        self.twin = [*self.steps, twin] if twin else []
        self.add(step)

    def invalid_copy(self, step: st.Copy, twin: st.Copy | None, watched: st.Copy) -> None:
        """Like `invalid`, and checks that the destination of `watched` stays as it was."""
        reads = self.prepare(watched)
        self.invalid(step, twin)
        self.add(*reads)

    def copy_on(self, direction: Direction, style: Style = "normal", /, **fields: Any) -> None:
        """Adds the builder's usual copy. Keywords are those of `Script.copy` and `copy_call`."""
        reach, ends = fields.pop("reach", MARGIN), fields.pop("ends", 0)
        new, old = fields.pop("new", None), fields.pop("old", None)
        self.copy(self.builder.copy(direction, style, **fields), reach, ends, new, old)

    def set_loop(self, plan: CopyPlan) -> None:
        """Puts the plan's setting in force, or ends loop mode if it has none."""
        path, wanted = plan.route.path, [plan.setting()] if plan.is_looped else []
        if self.loops.settings(path) != wanted:
            self.end_loop(path)
            for setting in wanted:
                self.loop(setting)

    def end_loop(self, path: Direction | int) -> None:
        """Adds a Reset if the path has had a Set since the last one."""
        if self.loops.settings(path):
            self.loop(st.ResetLoopModePara(path))

    def loop_each_path(self, inner: int = 2, outer: int = 2) -> None:
        for direction in self.builder.paths:
            self.loop(self.builder.small_loop(direction, inner, outer))

    def copy_on_each_path(self, reach: int = MARGIN) -> None:
        for direction in self.builder.paths:
            self.copy_on(direction, reach=reach)

    def set_atomics(self, dtype: int | str, operation: int | str) -> None:
        self.set(ATOMIC_TYPE, dtype)
        self.set(ATOMIC_OP, operation)

    def set_all(self, away_from_defaults: bool) -> None:
        for key, field in self.spec.fields.items():
            if away_from_defaults:
                self.set(key, non_default_code(field))
            elif key == FLOAT_SATURATION:  # the one field whose power-on value is open
                self.set(key, field.default)

    def enter(self, state: CtrlState) -> None:
        """Puts CTRL in this state. It skips the fields that an earlier `enter` left right."""
        for field, code in state.items():
            if self._entered.get(field) != code:
                self.set(field, code)
        self._entered |= state


class CaseBuilder:
    def __init__(
        self,
        spec: Spec,
        tier: Tier,
        product: str,
        extensions: Collection[str] = (),
        ranked: bool = True,
        path: CopyPath | None = None,
    ) -> None:
        """Without `ranked`, the stored ranking is ignored, so most cases are in the standard tier.

        `path` is an extension's path. It is added to those of the core, and `capacity` and `usable`
        are then the sizes of its buffer.
        """
        self._ranking = ranking() if ranked else {}
        self.spec, self.product, self.extensions = spec, product, spec.extensions_among(extensions)
        self._tiers = TIERS[: TIERS.index(tier) + 1]
        self._scripts: deque[CaseScript] = deque()
        self.block = spec.amounts["copy.block"]
        self.path, own = path, (path.extension,) if path else ()
        self.paths, self.kinds = paths_with(own), every_kind(own)
        self.inbound = path.name if path else INBOUND  # for the cases that take one path from GM
        self.slugs = {row.slug: name for name, row in self.paths.items()}
        self.memories: list[Mem] = ["GM", *dict.fromkeys(x.buffer for x in self.paths.values())]
        self.routes = routes_on(self.paths.values())
        self.padded_routes = padded_routes_on(self.paths.values())
        self.capacity = spec.amounts[self._own_rule("memory.ub")]
        self.usable = spec.amounts[self._own_rule("memory.ub-usable")]
        self.unit = alignment_unit(spec)
        self.half_ub = self.usable // 2 // self.unit * self.unit
        self.ub, self.gm = 8 * self.unit, 128 * self.unit  # where an ordinary copy starts
        self.loop_reach = 11 * self.unit  # covers the second iteration of each loop of `small_loop`

    def has(self, tier: Tier) -> bool:
        return tier in self._tiers

    def wants(self, prefix: str) -> bool:
        """False if the tier has no case below this id, so that its operands need not be made."""
        return self.has("standard") or prefix in smoke_prefixes()

    def case(
        self, case_id: str, rule: str, *, smoke: bool = False, full: bool = False
    ) -> CaseScript | None:
        """A script to fill in, or None if the case is not in this tier.

        The ranking gives the tier, unless the case must be in `smoke` or is only for `full`.
        """
        tier: Tier = (
            "smoke" if smoke else "full" if full else self._ranking.get(case_id, "standard")
        )
        if not self.has(tier):
            return None
        self._scripts.append(CaseScript(self, case_id, rule, tier))
        return self._scripts[-1]

    def probe(self, area: str, name: str, *settings: tuple[str, str]) -> CaseScript:
        """Starts the probe of the open point `open.NAME`, with these CTRL settings."""
        script = self.case(f"probe/{area}/{name}", f"open.{name}", smoke=True)
        assert script
        for field, code in settings:
            script.set(field, code)
        return script

    def cases(self) -> Iterator[Case]:
        """Yields the cases and forgets each, so that they need not all be in memory at once."""
        while self._scripts:
            s = self._scripts.popleft()
            yield Case(s.id, s.rule, s.steps, s.tier, s.twin, s.before, s.power_on)

    def highest(self, range_rule: str) -> int:
        return self.spec.rule(self._own_rule(range_rule), RangeRule).interval.high

    def _own_rule(self, rule_id: str) -> str:
        return self.spec.rule_on(self.path.name, rule_id) if self.path else rule_id

    def named(self, case_id: str) -> str:
        """Adds the extension's path, if there is one, to the id of a case that uses every path."""
        return f"{case_id}/{self.path.slug}" if self.path else case_id

    def copy_types(self, style: Style) -> tuple[DType, ...]:
        return copy_types(self.spec, style)

    def copy(self, direction: Direction, style: Style = "normal", /, **fields: Any) -> st.Copy:
        """`copy_call` at the usual addresses, of one block unless told otherwise."""
        usual: dict[str, Any] = {"ub": self.ub, "gm": self.gm, "length": self.block}
        return copy_call(direction, style, self.block, **usual | fields)

    def small_loop(
        self, direction: Direction, inner: int = 2, outer: int = 2
    ) -> st.SetLoopModePara:
        """A loop setting with four different strides, which keep one-block iterations apart."""
        unit = self.unit
        return loop_call(direction, inner, outer, (2 * unit, 7 * unit), (3 * unit, 10 * unit))

    def roomy_loop(self, direction: Direction) -> st.SetLoopModePara:
        """A loop setting with room for two padded blocks an iteration, and unaligned GM strides."""
        unit = self.unit
        return loop_call(direction, 2, 2, (8 * unit, 17 * unit), (5 * unit + 1, 12 * unit + 2))
