"""Programs drawn by Hypothesis, for a caller that judges them itself."""

from collections.abc import Callable

import hypothesis as h

from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.strategies import DrawnChoices, drawn_program
from ascert.spec import steps as st


class _Enough(BaseException):
    """Leaves Hypothesis without being taken for a failing example."""


def draw_programs(
    capabilities: Capabilities, seed: int, count: int, wants_more: Callable[[list[st.Step]], bool]
) -> None:
    """The same seed gives the same programs. Whatever `wants_more` raises is passed on."""

    @h.seed(seed)
    @h.settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[h.Phase.generate],
        suppress_health_check=list(h.HealthCheck),
        verbosity=h.Verbosity.quiet,
        derandomize=False,
    )
    @h.given(h.strategies.composite(lambda draw: drawn_program(capabilities, DrawnChoices(draw)))())
    def explore(steps: list[st.Step]) -> None:
        try:
            if not wants_more(steps):
                raise _Enough
        except Exception as error:
            raise _Enough from error

    try:
        explore()
    except _Enough as end:
        if end.__cause__:
            raise end.__cause__ from None
