import os
import pty
import subprocess
from contextlib import suppress

import pytest

pytestmark = pytest.mark.unmeasured


def test_a_terminal_gets_a_bar(tmp_path):
    terminal, stderr = pty.openpty()
    command = ["ascert", "certify", "--tier", "smoke", "--only", "ctrl/set"]
    environment = os.environ | {"TERM": "xterm", "LC_ALL": "C.UTF-8"}
    shown = b""
    with subprocess.Popen(command, cwd=tmp_path, stderr=stderr, env=environment) as process:
        os.close(stderr)
        with suppress(OSError), os.fdopen(terminal, "rb", buffering=0) as screen:
            while text := screen.read(4096):
                shown += text
    assert (process.returncode, "━" in shown.decode()) == (0, True)
