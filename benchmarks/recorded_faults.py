"""The seeded faults' replies to a tier, recorded once, and devices that have several of them."""

import gzip
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ascert.conformance.programs.case import Case
from ascert.devices.faults import make
from ascert.devices.simple import Simple

Replies = list[dict[str, Any]] | None  # None is a crash
Deviations = dict[str, Replies]  # by case id, where they differ from those of `simple`

KEPT_IN = os.environ.get("RECORDED_FAULTS")  # an absolute path


class Recorder:
    def __init__(self, cases: Sequence[Case]) -> None:
        self._runs = {case.id: msgspec.to_builtins((case.before, case.steps)) for case in cases}
        self.right = self._replies(Simple())

    def of_fault(self, name: str) -> Deviations:
        if not KEPT_IN:
            return self.deviations(make(name))
        file = Path(KEPT_IN, f"{name}.json.gz")
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(gzip.compress(msgspec.json.encode(self.deviations(make(name))), 1))
        return msgspec.json.decode(gzip.decompress(file.read_bytes()), type=Deviations)

    def deviations(self, device: Simple) -> Deviations:
        return {key: got for key, got in self._replies(device).items() if got != self.right[key]}

    def _replies(self, device: Simple) -> dict[str, Replies]:
        found: dict[str, Replies] = {}
        for key, (before, steps) in self._runs.items():
            try:
                if before:
                    device.run(before)
                found[key] = device.run(steps)
            except Exception:
                found[key] = None
        return found


def overlaid(right: Mapping[str, Replies], faults: Sequence[Deviations]) -> Deviations:
    """Each byte or reply is that of the first fault that changes it."""
    found: Deviations = {}
    for key in dict.fromkeys(key for fault in faults for key in fault):
        base, own = right[key] or [], [fault[key] for fault in faults if key in fault]
        answered = [replies for replies in own if replies is not None]
        found[key] = None
        if len(answered) == len(own):
            found[key] = [_reply(*each) for each in zip(base, *answered, strict=False)]
    return found


def _reply(right: dict[str, Any], *replies: dict[str, Any]) -> dict[str, Any]:
    changed = [reply for reply in replies if reply != right]
    size = len(right.get("data", ""))
    misshapen = [reply for reply in changed if not size or len(reply.get("data", "")) != size]
    if misshapen or len(changed) < 2:
        return [*misshapen, *changed, right][0]
    base, *others = (np.frombuffer(bytes.fromhex(r["data"]), np.uint8) for r in (right, *changed))
    data = base
    for other in reversed(others):
        data = np.where(other != base, other, data)
    return {"data": data.tobytes().hex()}
