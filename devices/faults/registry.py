"""The record of a fault, and the decorator that makes one from a class."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ascert.devices.simple import Simple

from .steps import Step, Steps, flat

Device = type[Simple]
# Digits stay with their word (e4m3, int64), unless they are a number of their own (bit 48).
WORD_BREAK = re.compile(r"(?<=.)(?=[A-Z])|(?:(?<=Bit|Has)|(?<=In|To))(?=\d)")


@dataclass(frozen=True)
class Fault:
    name: str
    en: str
    zh: str
    device: Device
    witness: list[Step]
    """A program whose replies no conforming device of the same product could give."""
    before: list[Step]
    """An earlier run that the witness needs, where state leaks between runs."""


REGISTERED: dict[str, Fault] = {}


def fault(
    en: str, zh: str, *witness: Steps, before: Steps | None = None
) -> Callable[[Device], Device]:
    """Register a device class under its own name in kebab case."""

    def register(device: Device) -> Device:
        name = WORD_BREAK.sub("-", device.__name__).lower()
        if name in REGISTERED:
            raise ValueError(f"two faults are named {name}")
        device.name = f"fault:{name}"
        REGISTERED[name] = Fault(name, en, zh, device, flat(*witness), flat(before or []))
        return device

    return register
