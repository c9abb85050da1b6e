"""A program as a list of calls, each with its data, but without the steps that write and read it.

Mutation changes these calls, and then adds fresh writes and reads around them.
"""

from collections.abc import Iterable
from io import BytesIO
from typing import NamedTuple

from ascert.conformance.programs.script import Data
from ascert.spec import steps as st
from ascert.spec.paths import PATHS


class Action(NamedTuple):
    """A call with its data. For a copy, `new` is in the source and `old` in the destination."""

    call: st.Step
    new: bytes = b""
    old: bytes = b""


def actions_of(steps: Iterable[st.Step]) -> list[Action]:
    """Splits a program into actions.

    A call's data is whatever was written since the previous call.
    """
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
