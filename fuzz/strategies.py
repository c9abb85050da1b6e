"""The generators as Hypothesis strategies. They give steps as the protocol has them: dicts."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgspec
from hypothesis import strategies as hs

from ascert.conformance.programs.script import noise
from ascert.devices.transport.link import parse_hello
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.choices import Choices
from ascert.fuzz.generate import bins, program
from ascert.fuzz.invalid import breaches
from ascert.fuzz.valid import valid_call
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
    menu = menu_for(hello, spec)
    ops = [name for name in st.STEP_TYPES if valid_call(menu, name)]
    if op is not None and op not in ops:
        raise UserError(unknown_name(op, ops))
    makers = [valid_call(menu, name) for name in ([op] if op else ops)]
    return _drawing(lambda c: c.pick([maker for maker in makers if maker])(c))


def invalid_calls(
    rule: str | None = None, *, hello: dict[str, Any] | None = None, spec: Spec | None = None
) -> hs.SearchStrategy[WireStep]:
    """One call that breaks just one rule at power-on, and that every reading refuses.

    If `rule` has no such call, it gives calls that the default readings refuse.
    """
    ways = breaches(menu_for(hello, spec))
    chosen = [way for way in ways if rule in (None, way.rule)]
    chosen = [way for way in chosen if not way.contested] or chosen
    if not chosen:
        raise UserError(unknown_name(rule, [way.rule for way in ways]))
    return _drawing(lambda c: c.pick(chosen).make(c))


def programs(
    *, valid_only: bool = False, hello: dict[str, Any] | None = None, spec: Spec | None = None
) -> hs.SearchStrategy[list[WireStep]]:
    """Whole programs within what `hello` declares, which read back what they could have changed."""
    menu = menu_for(hello, spec)
    if valid_only:
        menu = Capabilities(menu.spec, msgspec.structs.replace(menu.hello, checks=False))
    return _drawing(lambda c: drawn_program(menu, c))


def drawn_program(menu: Capabilities, c: Choices) -> list[st.Step]:
    return program(menu, c, c.pick([None, *bins(menu)]))


def menu_for(hello: dict[str, Any] | None, spec: Spec | None) -> Capabilities:
    return Capabilities(
        spec or load_spec(), parse_hello(GREETING | hello) if hello else full_hello("")
    )


def _drawing(make: Callable[[Choices], object]) -> hs.SearchStrategy[Any]:
    @hs.composite
    def ascert_steps(draw: hs.DrawFn) -> Any:
        return msgspec.to_builtins(make(DrawnChoices(draw)))

    return ascert_steps()
