"""For tests that wait for another process to start, pause or end."""

import time
from contextlib import suppress
from pathlib import Path


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


def eventually(condition):
    """Gives the condition's first true value, and fails if there is none within a minute."""
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value
