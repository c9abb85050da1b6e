"""Signals end a run tidily, and none of them can cost the report that follows."""

import signal
from types import FrameType

from ascert.conformance.journal.endings import Terminated

_ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_is_ending = False


def install() -> None:
    """A signal that was ignored, as nohup leaves SIGHUP, stays so."""
    for number in _ENDING:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)


def ignore() -> None:
    """From here on the command only writes up what it has."""
    for number in _ENDING:
        if signal.getsignal(number) is _interrupt:
            signal.signal(number, signal.SIG_IGN)


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Only the first counts. A closed terminal, for one, sends two."""
    global _is_ending
    if _is_ending:
        return
    _is_ending = True
    if number == signal.SIGINT:
        raise KeyboardInterrupt
    raise Terminated(signal.Signals(number).name)
