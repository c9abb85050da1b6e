"""The loop-mode calls, and the rules that explain how often a copy runs."""

from ascert.model.loop_state import LoopState, turns_on
from ascert.model.outcome import Violation
from ascert.model.trace import Trace
from ascert.spec import steps as st
from ascert.spec.paths import (
    CORE_PATHS,
    DESTINATION_FIELDS,
    INTO_L1,
    PATHS,
    SOURCE_FIELDS,
    CopyPath,
    Direction,
)

SECOND_SET = "open.second-set"
L1_INIT = "open.l1-init"
_UNTOUCHED = ("loop.power-on", "loop.init")


class Loops:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.state = LoopState(only_latest=True)
        self.paths_on: tuple[Direction, ...] = ()
        # For each path, the rule that explains its present setting.
        self._origin: dict[Direction | int, str] = dict.fromkeys(PATHS, "loop.power-on")
        self._has_copied: dict[Direction | int, bool] = {}  # under its latest setting

    def set(self, step: st.SetLoopModePara) -> None:
        trace, was_on = self._trace, self.state.is_on(step.type)
        path = st.extension_path_of(step)
        trace.now.rules[:0] = [self._type_rule(step)]
        trace.now.rules.append("loop.support")
        broken = trace.now.violations
        if broken and any(_is_unused(step, name) for v in broken for name in v.params):
            trace.now.background += ("loop.unused-stride",)
        if path and path.settled_only:
            if self.state.settings(step.type):
                trace.leave_unjudged("model.l1-second-set")
            was_on = False
        elif was_on and step.type in PATHS:
            trace.contest(SECOND_SET, Violation(SECOND_SET, "state"))
        elif was_on and trace.refuses(SECOND_SET):
            trace.leave_unjudged("model.second-set-elsewhere")
        self._follow(step, SECOND_SET if was_on else "loop.addressing")

    def reset(self, step: st.ResetLoopModePara) -> None:
        self._trace.now.rules[:0] = ["loop.reset", self._type_rule(step)]
        self._follow(step, "loop.reset")

    def init(self, step: st.InitSocState) -> None:
        if any(path in CORE_PATHS for path in self.paths_on):
            self._trace.now.background += ("loop.init",)
        self.state.follow(step)
        self._origin |= dict.fromkeys(CORE_PATHS, "loop.init")
        if self.state.settings(INTO_L1):
            self._origin[INTO_L1] = L1_INIT
            if self._trace.reading(L1_INIT) == "resets":
                self.state.follow(st.ResetLoopModePara(INTO_L1))
        self.paths_on = self.state.paths_on()

    def record_copy(self, path: CopyPath) -> tuple[str, ...]:
        """Returns the rules behind how often this copy runs, most specific first."""
        origin, setting = self._origin[path.name], self.state.setting(path.name)
        rules = [origin, "loop.addressing"] if origin in (SECOND_SET, L1_INIT) else [origin]
        if not setting.loop1Size or not setting.loop2Size:
            rules.insert(0, "loop.zero-size")
        for other in reversed(PATHS):  # extensions come last, and their rule goes first
            if other != path.name and self._origin[other] not in _UNTOUCHED:
                apart = self._trace.spec.rule_on(
                    path.name if path.extension else other, "loop.paths"
                )
                rules.insert(len(rules) if origin == "loop.reset" else 0, apart)
                break
        if self._has_copied.get(path.name) and self.state.settings(path.name):
            rules.insert(0, "loop.persists")
        elif self._trace.last_call is not setting and turns_on(setting):
            self._trace.now.background += ("loop.persists",)  # it has outlived another call
        self._has_copied[path.name] = True
        return tuple(rules)

    def _type_rule(self, step: st.SetLoopModePara | st.ResetLoopModePara) -> str:
        return self._trace.spec.rule_on(str(step.type), "loop.type")

    def _follow(self, step: st.SetLoopModePara | st.ResetLoopModePara, origin: str) -> None:
        if not self._trace.now.violations:
            self.state.follow(step)
            self.paths_on = self.state.paths_on()
            self._origin[step.type], self._has_copied[step.type] = origin, False


def _is_unused(setting: st.SetLoopModePara, param: str) -> bool:
    """Whether the parameter is a stride that no iteration steps by."""
    sizes = (setting.loop1Size, setting.loop2Size)
    for strides in (SOURCE_FIELDS.loop_strides, DESTINATION_FIELDS.loop_strides):
        if param in strides:
            return 0 in sizes or sizes[strides.index(param)] == 1
    return False
