"""The ways in which a run ends before its work is done."""

from ascert.spec.language import Note, UserError, note

CTRL_C = note("run.interrupted")
KILLED = note("run.killed")  # the journal does not say how it ended
OUT_OF_TIME = "run.out-of-time"


class Terminated(KeyboardInterrupt):
    """A signal other than Ctrl-C, such as a batch system's SIGTERM. Its argument is the name."""


class Stop(UserError):
    """The run gives up: under --fail-fast or --time, or on a device that keeps dying."""


def reason_for(error: KeyboardInterrupt | UserError) -> Note:
    if isinstance(error, UserError):
        return error.note
    if isinstance(error, Terminated):
        return note("run.terminated", name=error.args[0])
    return CTRL_C
