"""Which loop setting each path is under. The model, the cases and the fuzzer all track it here."""

from ascert.spec import steps as st
from ascert.spec.paths import CORE_PATHS, PATHS, Direction


def turns_on(setting: st.SetLoopModePara) -> bool:
    """Loop mode is on unless both sizes are 1."""
    return (setting.loop1Size, setting.loop2Size) != (1, 1)


class LoopState:
    """A path is keyed by its name, or by its bare code if only some editions have it."""

    def __init__(self, only_latest: bool = False) -> None:
        """Use `only_latest` if it is known which Sets were accepted, as it is in the model."""
        self._only_latest = only_latest
        self._settings: dict[Direction | int, list[st.SetLoopModePara]] = {}

    def follow(self, step: st.Step) -> None:
        """Updates the state for a call that the device accepts. Most calls change nothing."""
        if isinstance(step, st.SetLoopModePara):
            earlier = () if self._only_latest else self.settings(step.type)
            self._settings[step.type] = [*earlier, step]
        elif isinstance(step, st.ResetLoopModePara):
            self._settings.pop(step.type, None)
        elif isinstance(step, st.InitSocState):
            # No source says that it ends loop mode on a path that only some devices have.
            for path in CORE_PATHS:
                self._settings.pop(path, None)

    def settings(self, path: Direction | int) -> list[st.SetLoopModePara]:
        """Each Set since the last Reset. A device may refuse a second, so any may be in force."""
        return self._settings.get(path, [])

    def setting(self, path: Direction | int) -> st.SetLoopModePara:
        """The latest setting, or if there is none, one under which a copy runs once."""
        settings = self._settings.get(path)
        return settings[-1] if settings else _ONCE

    def is_on(self, path: Direction | int) -> bool:
        return turns_on(self.setting(path))

    def paths_on(self) -> tuple[Direction, ...]:
        return tuple([path for path in PATHS if path in self._settings and self.is_on(path)])


_ONCE = st.SetLoopModePara(0, 1, 1)
