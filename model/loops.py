"""The loop registers of the two paths."""

from ascert.model.constraints import check_parameters, constraints
from ascert.model.outcome import Violation
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.paths import INBOUND, OUTBOUND, PATHS, Direction
from ascert.spec.schema import EnumRule

SECOND_SET = "open.second-set"
_OFF = st.SetLoopModePara(INBOUND, 1, 1)


class LoopPath:
    """`armed` is true from a Set to its Reset; loop mode is *on* if the sizes are not (1, 1)."""

    __slots__ = ("armed", "copies", "on", "origin", "setting")

    def __init__(self, origin: str, setting: st.SetLoopModePara = _OFF) -> None:
        self.setting, self.origin = setting, origin
        self.armed = setting is not _OFF
        self.on = (setting.loop1Size, setting.loop2Size) != (1, 1)
        self.copies = 0


class Loops:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.paths = {path: LoopPath("loop.power-on") for path in PATHS}
        self._further_on: dict[int, bool] = {}  # by code, for paths that only some reading has

    def set(self, step: st.SetLoopModePara) -> None:
        trace = self._trace
        # With a bad enumerator, a complaint about either path's limits is right too.
        for direction in self._directions(step):
            limits = constraints(trace.spec, "SetLoopModePara", direction)
            check_parameters(trace, step, limits)
            trace.now.rules += [limit.rule.id for limit in limits]
        trace.now.rules.append("loop.support")
        if isinstance(step.type, int):
            self._set_further_path(step.type, step)
            return
        was_on = self.paths[step.type].on
        if was_on:
            trace.contest(SECOND_SET, Violation(SECOND_SET, "state"))
        if not trace.now.violations:
            self.paths[step.type] = LoopPath(SECOND_SET if was_on else "loop.addressing", step)

    def reset(self, step: st.ResetLoopModePara) -> None:
        self._trace.now.rules.append("loop.reset")
        self._directions(step)
        if isinstance(step.type, int):
            self._further_on[step.type] = False
        else:
            self.paths[step.type] = LoopPath("loop.reset")

    def init(self) -> None:
        self.paths = {path: LoopPath("loop.init") for path in PATHS}

    def rules_for_copy(self, direction: Direction) -> tuple[str, ...]:
        """Why this copy runs as often as it does, most specific first."""
        path = self.paths[direction]
        other = self.paths[OUTBOUND if direction == INBOUND else INBOUND]
        rules: tuple[str, ...] = (path.origin,)
        if path.origin == SECOND_SET:
            rules += ("loop.addressing",)
        if not path.setting.loop1Size or not path.setting.loop2Size:
            rules = ("loop.zero-size", *rules)
        if other.origin not in ("loop.power-on", "loop.init"):
            rules = (
                (*rules, "loop.paths") if path.origin == "loop.reset" else ("loop.paths", *rules)
            )
        if path.armed and path.copies:
            rules = ("loop.persists", *rules)
        return rules

    def _set_further_path(self, code: int, step: st.SetLoopModePara) -> None:
        trace = self._trace
        if self._further_on.get(code):
            second_set = trace.spec.points[SECOND_SET].readings[trace.reading(SECOND_SET)]
            if second_set.refuses:
                trace.leave_unjudged("model.second-set-elsewhere")
        if not trace.now.violations:
            self._further_on[code] = (step.loop1Size, step.loop2Size) != (1, 1)

    def _directions(self, step: st.SetLoopModePara | st.ResetLoopModePara) -> tuple[Direction, ...]:
        """The paths whose limits the call is held to."""
        trace = self._trace
        trace.now.rules.append("loop.type")
        if not isinstance(step.type, int):
            return (step.type,)
        point, limits = trace.spec.limits_by_reading("loop.type", st.op_name(step))
        if any(step.type in limit.codes for limit in limits.values()):
            codes = limits[trace.contested_reading(point)].codes
            if step.type in codes:
                return (codes[step.type],)
        allowed = ", ".join(trace.spec.rule("loop.type", EnumRule).members)
        trace.refuse(Violation("loop.type", "enum", ("type",), str(step.type), allowed))
        return tuple(PATHS)
