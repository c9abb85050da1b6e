"""A program as its calls, each with the data that it was given, so that it can be written anew."""

from collections.abc import Iterable
from io import BytesIO
from typing import NamedTuple

from ascert.conformance.programs.script import Data
from ascert.spec import steps as st
from ascert.spec.paths import PATHS


class Action(NamedTuple):
    """For a copy, `new` is what its source holds and `old` what its destination does."""

    call: st.Step
    new: bytes = b""
    old: bytes = b""


def actions_of(steps: Iterable[st.Step]) -> list[Action]:
    """A call's data is what was written since the call before it."""
    actions, writes = [], list[st.Write]()
    for step in steps:
        if isinstance(step, st.Write):
            writes.append(step)
        elif not isinstance(step, st.Fill | st.Read):
            source = PATHS[step.type].source if isinstance(step, st.Copy) else None
            new = "".join(write.data for write in writes if write.mem == source)
            old = "".join(write.data for write in writes if write.mem != source)
            actions.append(Action(step, bytes.fromhex(new), bytes.fromhex(old)))
            writes = []
    return actions


def starting_with(kept: bytes, rest: Data | None) -> Data | None:
    """Hands out the kept bytes in order, and then those of `rest`."""
    if not kept or rest is None:
        return rest
    stream = BytesIO(kept)

    def data(size: int) -> bytes:
        part = stream.read(size)
        return part if len(part) == size else part + rest(size)[len(part) :]

    return data
