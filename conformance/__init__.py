"""The fixed cases, the judge and their results. Names load on first use, to keep start-up short."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ascert.conformance.certification import certify
    from ascert.conformance.judging.judge import judge
    from ascert.conformance.judging.scoreboard import Scoreboard
    from ascert.conformance.results import Failure, Report, Waiver
    from ascert.conformance.verdicts.stored import load_report

__all__ = ["Failure", "Report", "Scoreboard", "Waiver", "certify", "judge", "load_report"]
_HOMES = {
    "Scoreboard": "judging.scoreboard",
    "certify": "certification",
    "judge": "judging.judge",
    "load_report": "verdicts.stored",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{_HOMES.get(name, 'results')}"), name)
