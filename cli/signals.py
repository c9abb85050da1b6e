"""Turns signals into an orderly end of the run, so that its report is still written."""

import signal
from types import FrameType

from ascert.conformance.journal.endings import Terminated

_ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_is_ending = False


def install() -> None:
    """Installs the handler, except for a signal that is ignored, as SIGHUP is under nohup."""
    for number in _ENDING:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)


def ignore() -> None:
    """Ignores further signals, since all that is left is to write the results."""
    for number in _ENDING:
        if signal.getsignal(number) is _interrupt:
            signal.signal(number, signal.SIG_IGN)


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Raises only for the first signal. A closed terminal, for example, sends two."""
    global _is_ending
    if _is_ending:
        return
    _is_ending = True
    if number == signal.SIGINT:
        raise KeyboardInterrupt
    raise Terminated(signal.Signals(number).name)
