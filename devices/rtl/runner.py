"""The command behind `rtl.CocotbSimulation`: cocotb's runner knows how each simulator starts."""

import os
import sys
from pathlib import Path

from cocotb_tools.runner import get_runner


def main(bench: str, toplevel: str, build: str, simulator: str, toplevel_lang: str) -> int:
    path = Path(bench).resolve()
    sys.path.insert(0, str(path.parent))  # the runner hands this path on to the test
    os.environ.pop("PYTEST_CURRENT_TEST", None)  # or the runner assumes that it is inside pytest
    os.environ.setdefault("COCOTB_LOG_LEVEL", "WARNING")  # keeps the log free for the design
    os.environ.setdefault("PYTHONUNBUFFERED", "1")  # also unbuffers the simulator's C streams
    try:
        get_runner(simulator).test(
            path.stem, toplevel, hdl_toplevel_lang=toplevel_lang, build_dir=build, seed=0
        )
    except (RuntimeError, ValueError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
