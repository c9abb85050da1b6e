"""For tests that build a device with make and a compiler, and run the real command on it."""

import importlib.util
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
RELEASED_HEADER = Path(__file__).parents[1] / "data" / "ascert-0.1.0.h"
ASCERT = [sys.executable, "-m", "ascert.cli"]
QUICK_VERILATOR = ["-MAKEFLAGS", "-s OPT_FAST=-O0 OPT_GLOBAL=-O0"]


def _needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {missing}")


needs_gcc = _needs("gcc", "g++", "make")
needs_iverilog = _needs("iverilog", "make")
needs_verilator = _needs("verilator", "g++", "make")
needs_cocotb = pytest.mark.skipif(not importlib.util.find_spec("cocotb"), reason="no cocotb")


def ascert(*arguments, cwd, **environment):
    environment = os.environ | {"LC_ALL": "C.UTF-8"} | environment
    command = [*ASCERT, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def certify(*arguments, cwd, out, **environment):
    """The exit code and the report."""
    done = ascert("certify", *arguments, "--out", out, cwd=cwd, **environment)
    assert done.returncode != 2, done.stderr
    return done.returncode, json.loads((out / "report.json").read_bytes())


def statuses(report):
    return {case["status"] for case in report["cases"]}


def make(folder, *goals, **variables):
    variables["ASCERT"] = shlex.join(ASCERT)
    assignments = [f"{name}={value}" for name, value in variables.items()]
    done = subprocess.run(
        ["make", *goals, *assignments], cwd=folder, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
