"""The reference model: given a program and readings, what a conforming device may answer."""

from ascert.model.device import Execution, ModelDevice, cast, run
from ascert.model.outcome import Outcome, Violation
from ascert.model.trace import WorkLimitError

__all__ = ["Execution", "ModelDevice", "Outcome", "Violation", "WorkLimitError", "cast", "run"]
