"""Runs the state machine for a caller that judges the programs itself, and reports the failures."""

from collections.abc import Callable
from pathlib import Path

import hypothesis as h
from hypothesis.database import DirectoryBasedExampleDatabase
from hypothesis.stateful import run_state_machine_as_test

from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.machine import machine_for
from ascert.spec import steps as st

_RULES_AN_EXAMPLE = 8


class _Enough(BaseException):
    """Stops Hypothesis. An ordinary exception would be taken for a failing example."""


def draw_programs(
    capabilities: Capabilities,
    seed: int,
    count: int,
    score: Callable[[list[st.Step]], int | None],
    database: Path | None = None,
    reuse: bool = True,
) -> None:
    """Draws `count` programs, or stops when `score` gives None. Whatever that raises is passed on.

    The `database` keeps the examples that scored best, and with `reuse` some of them come first.
    """
    left = count

    def judge(steps: list[st.Step]) -> int:
        nonlocal left
        left -= 1
        try:
            new_bins = score(steps) if left >= 0 else None
        except Exception as error:
            raise _Enough from error
        if new_bins is None:
            raise _Enough
        return new_bins

    phases = [h.Phase.generate, h.Phase.target]
    settings = h.settings(
        max_examples=count,
        stateful_step_count=_RULES_AN_EXAMPLE,
        database=DirectoryBasedExampleDatabase(str(database)) if database else None,
        deadline=None,
        phases=[h.Phase.reuse, *phases] if reuse else phases,
        suppress_health_check=list(h.HealthCheck),
        verbosity=h.Verbosity.quiet,
        derandomize=False,
    )
    try:
        run_state_machine_as_test(h.seed(seed)(machine_for(capabilities, judge)), settings=settings)
    except OSError:  # from the database, as on a full disk, which the corpus will report
        return
    except _Enough as end:
        if end.__cause__:
            raise end.__cause__ from None
