"""A small process that kills a device when ascert cannot, as after `kill -9`.

A hung device never sees its input close, so it would otherwise run for ever.
"""

import os
import subprocess
import threading
import weakref
from contextlib import suppress

# Once its input closes, this kills the process group that it was last told of. On Linux it also
# finds what left that group, by the variable named $1 in its environment. It looks more than once
# because a process may fork meanwhile.
SCRIPT = """
trap '' HUP INT TERM
while read -r line; do group=$line; done
[ -z "$group" ] || kill -s KILL -- "-$group"
for attempt in 1 2 3; do
  for found in $(grep -l "$1=" /proc/[0-9]*/environ); do
    found=${found#/proc/}
    kill -s KILL "${found%/environ}"
  done
done
"""


class JobEnded(BaseException):
    """Stops a task whose result is no longer wanted.

    It is not an `Exception`, so that no handler can mistake it for a failure of the device.
    """


class Guard:
    """One guard process covers a device through all its restarts, which keeps restarts cheap."""

    def __init__(self) -> None:
        self.has_fired = False
        self._mark = f"ASCERT_DEVICE_{os.urandom(8).hex()}"
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        _guards.add(self)

    def arm(self) -> dict[bytes, bytes]:
        """Call this before the device starts. It returns the environment to start it with."""
        with self._lock:
            if self.has_fired:
                raise JobEnded
            if self._process is None:
                self._process = subprocess.Popen(
                    ["/bin/sh", "-c", SCRIPT, "ascert-guard", self._mark],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    bufsize=0,
                    start_new_session=True,  # out of reach of a signal to ascert's group
                )
        return {**os.environb, self._mark.encode(): b"1"}

    def watch(self, group: int | None) -> None:
        """Tells the guard which process group to kill.

        Give `None` once the group has ended, because the system may reuse its number.
        """
        with self._lock, suppress(OSError, ValueError):
            if self._process and self._process.stdin:
                self._process.stdin.write(f"{group or ''}\n".encode())

    def fire(self) -> None:
        """Kills the device, and lets no other start. Any thread may call this."""
        with self._lock:
            self.has_fired = True
            self._end_process()

    def release(self) -> None:
        """Ends the guard without killing anything else.

        The device may have started a daemon that other runs share.
        """
        with self._lock:
            if self._process:
                self._process.kill()
            self._end_process()

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            process.stdin.close()
            process.wait()


_guards: weakref.WeakSet[Guard] = weakref.WeakSet()


def _drop_inherited_guards() -> None:
    """Closes the guards' pipes in a forked child.

    Otherwise the child would hold them open after ascert died, and the guards would never fire.
    """
    for guard in _guards:
        guard._lock = threading.Lock()
        guard._end_process()  # it does not wait, because the guard is not this process's child


os.register_at_fork(after_in_child=_drop_inherited_guards)
