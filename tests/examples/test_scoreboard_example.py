import os
import subprocess
import sys
from pathlib import Path

from toolchains import EXAMPLES, make, needs_verilator


@needs_verilator
def test_only_the_bus_shows_a_last_beat_that_is_issued_twice(tmp_path):
    make(EXAMPLES / "scoreboard", BUILD=tmp_path, OPT="-O0")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(*plusargs):
        command, environment = [tmp_path / "testbench", *plusargs], os.environ | {"PATH": path}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        return done.returncode == 0, done.stdout

    for passed, printed in (run(), run("+repeat_last_beat", "+memory_only")):
        assert passed and "100 copies passed" in printed
    passed, printed = run("+repeat_last_beat")
    assert not passed and "an extra beat" in printed
