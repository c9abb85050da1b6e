"""The generators as Hypothesis strategies. They give steps as the protocol has them: dicts."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import msgspec
from hypothesis import strategies as hs

from ascert.conformance.programs.choices import Choices
from ascert.conformance.programs.script import noise
from ascert.devices.transport.link import parse_hello
from ascert.fuzz.aims import light_aims
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.generate import program
from ascert.fuzz.invalid import invalid_calls_of
from ascert.fuzz.valid import moves_by_op, valid_call
from ascert.spec import steps as st
from ascert.spec.convert import unknown_name
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec
from ascert.spec.protocol import GREETING, full_hello
from ascert.spec.rulebook import Spec

WireStep = dict[str, Any]


@lru_cache(maxsize=4096)
def _below(count: int) -> hs.SearchStrategy[int]:
    return hs.integers(0, count - 1)


class DrawnChoices(Choices):
    def __init__(self, draw: Callable[[hs.SearchStrategy[int]], int]) -> None:
        self.draw = draw

    def below(self, count: int) -> int:
        return self.draw(_below(count)) if count > 1 else 0

    def data(self, size: int) -> bytes:
        return noise(self.below(1 << 32), size)  # one draw, so that long data costs nothing


def valid_calls(
    op: str | None = None, *, hello: dict[str, Any] | None = None, spec: Spec | None = None
) -> hs.SearchStrategy[WireStep]:
    """One call that is valid at power-on under every reading: of `op`, or of any."""
    extension = st.OPS[op].extension if op in st.OPS else ""
    caps = capabilities_for(hello, spec, [extension] if extension else ())
    ops = [name for name in moves_by_op(caps) if st.OPS[name].family != "back-door"]
    if op is not None and op not in ops:
        raise UserError(unknown_name(op, ops))
    return _drawing(lambda choices: valid_call(caps, op or choices.pick(ops), choices)).filter(bool)


def invalid_calls(
    rule: str | None = None, *, hello: dict[str, Any] | None = None, spec: Spec | None = None
) -> hs.SearchStrategy[WireStep]:
    """One call that breaks just one rule at power-on, and that every reading refuses.

    If `rule` has no such call, it gives calls that the default readings refuse.
    """
    caps = capabilities_for(hello, spec)
    if rule and all(call.rule != rule for call in invalid_calls_of(caps)):
        caps = capabilities_for(hello, spec, st.EXTENSIONS)  # it may name only their ops
    calls = invalid_calls_of(caps)
    chosen = [call for call in calls if rule in (None, call.rule)]
    chosen = [call for call in chosen if not call.contested] or chosen
    if not chosen:
        raise UserError(unknown_name(rule, [call.rule for call in calls]))

    def make(choices: Choices) -> st.Step | None:
        call = choices.pick(chosen)
        step = call.make(choices)
        return step if caps.extra_limits.broken_by(step) <= {call.rule} else None

    return _drawing(make).filter(bool)


def programs(
    *, valid_only: bool = False, hello: dict[str, Any] | None = None, spec: Spec | None = None
) -> hs.SearchStrategy[list[WireStep]]:
    """Whole programs within what `hello` declares, which read back what they could have changed."""
    caps = capabilities_for(hello, spec)
    if valid_only:
        caps = Capabilities(caps.spec, msgspec.structs.replace(caps.hello, checks=False))
    return _drawing(partial(drawn_program, caps))


def drawn_program(caps: Capabilities, choices: Choices) -> list[st.Step]:
    return program(caps, choices, choices.pick([None, *light_aims(caps)]))


def capabilities_for(
    hello: dict[str, Any] | None, spec: Spec | None, extensions: Sequence[str] = ()
) -> Capabilities:
    """With no `hello`, those of a device that has the core and `extensions`."""
    declared = parse_hello(GREETING | hello) if hello else full_hello("", extensions=extensions)
    return Capabilities(spec or load_spec(), declared)


def _drawing(make: Callable[[Choices], object]) -> hs.SearchStrategy[Any]:
    @hs.composite
    def ascert_steps(draw: hs.DrawFn) -> Any:
        return msgspec.to_builtins(make(DrawnChoices(draw)))

    return ascert_steps()
