"""The cocotb target, `python:device.py:Device`. RTL_BUILD names the folder that make wrote."""

import os
from pathlib import Path

from ascert.devices.rtl import CocotbSimulation

HERE = Path(__file__).parent


class Device(CocotbSimulation):
    def __init__(self) -> None:
        build = os.environ.get("RTL_BUILD", HERE / "build")
        super().__init__(bench=HERE / "bench.py", toplevel="loop_unit", build=build)
