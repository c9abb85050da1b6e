"""The scoreboard's messages on the stdio of `ascert serve`.

The C client reads the first field of a name that it meets, so nested records come last.
"""

from typing import Any

import msgspec

from ascert.conformance.results import Failure
from ascert.spec.language import Note
from ascert.spec.protocol import ErrorKind, Reply
from ascert.spec.steps import Hex, Step


class _Message(msgspec.Struct, frozen=True, tag_field="msg", rename="camel"):
    pass


class StepRequest(_Message, frozen=True, tag="step"):
    """Answered with `expected` or `unjudged`."""

    step: Step


class CheckRequest(_Message, frozen=True, tag="check"):
    """Answered with `passed`, `failed` or `unjudged`."""

    step: Step
    reply: Reply


class PowerOn(_Message, frozen=True, tag="power-on"):
    """Answered with `powered-on`."""


class BrokenRule(msgspec.Struct, frozen=True):
    rule: str
    kind: ErrorKind
    params: tuple[str, ...]
    value: str
    allowed: str


class _Taken(_Message, frozen=True):
    index: int
    transfers: list[tuple[int, int, int]]
    transfers_known: bool
    warnings: list[str]


class Expected(_Taken, frozen=True, tag="expected"):
    """`known` has ff for each byte of the reply's data that has one right value, and else 00."""

    text: str
    known: Hex
    value_mask: int
    reply: dict[str, Any]
    violations: list[BrokenRule]


class Passed(_Taken, frozen=True, tag="passed"):
    pass


class Failed(_Taken, frozen=True, tag="failed"):
    text: str
    failure: Failure


class Unjudged(_Message, frozen=True, tag="unjudged"):
    """The request is malformed, past a work limit, or a call whose result no source gives."""

    text: str
    problem: Note


class PoweredOn(_Message, frozen=True, tag="powered-on"):
    """The warnings are about the state that was left on until now."""

    warnings: list[str]


Answer = Expected | Passed | Failed | Unjudged | PoweredOn
MESSAGES = StepRequest | CheckRequest | PowerOn | Answer
