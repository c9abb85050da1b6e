"""What a testbench waits for: the scoreboard, in process and through DPI, and RTL as a device."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter
from pathlib import Path

from commands import ASCERT, RTL, Rows, built

from ascert.conformance import Scoreboard
from ascert.conformance.judging.scoreboard import Expectation
from ascert.devices.c.client import FILES, client_file
from ascert.devices.targets import target_command

ROUNDS = 5000
Seconds = tuple[float, float]  # wall, and CPU of all processes


def mix(number: int) -> list[dict]:
    """scoreboard.sv makes the same ten calls."""
    inbound, bit_48 = {"type": "OUT_TO_UB"}, {"startBit": 48, "endBit": 48}
    data = bytes([number % 32] * 64)
    loop = {"loop1Size": 2, "loop2Size": 1, "loop1SrcStride": 64, "loop1DstStride": 64}
    ends = {"dtype": "int8_t", "dst": 0, "src": 0}
    cast = {"srcType": "float", "dstType": "half", "roundMode": "RINT", "satMode": "SAT"}
    return [
        {"op": "write", "mem": "GM", "addr": number % 2 * 64, "data": data},
        {"op": "SetCtrlSpr", **bit_48, "value": number % 2},
        {"op": "GetCtrlSpr", **bit_48},
        {"op": "SetLoopModePara", **inbound, **loop},
        {"op": "DataCopyPad", **inbound, **ends, "blockCount": 2, "blockLen": 1 + number % 32},
        {"op": "ResetLoopModePara", **inbound},
        {"op": "DataCopy", "type": "UB_TO_OUT", **ends, "dst": 4096, "blockLen": 2},
        {"op": "read", "mem": "UB", "addr": 0, "size": 64},
        {"op": "Cast", **cast, "src": data},
        {"op": "Add", "dtype": "half", "src0": data, "src1": data},
    ]


def timed(work: Callable[[], object]) -> Seconds:
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - wall, sum(os.times()[:4]) - cpu


def in_process(steps: list[dict]) -> Iterator[tuple[str, Seconds]]:
    model = Scoreboard()
    replies = [model.step(step).reply for step in steps]

    read_all = attrgetter(*(name for name in vars(Expectation) if not name.startswith("_")))

    def reply() -> None:
        board = Scoreboard()
        assert all(board.step(step).reply is not None for step in steps)

    def everything() -> None:
        for each in map(Scoreboard().step, steps):
            read_all(each)

    def check() -> None:
        assert not any(map(Scoreboard().check, steps, replies))

    yield "In process: `step`, reading `reply`", timed(reply)
    yield "In process: `step`, reading every attribute", timed(everything)
    yield "In process: `check`", timed(check)


def through_dpi() -> Iterator[tuple[str, Seconds]]:
    """Start-up is measured by a run of no rounds, and taken off."""
    for form, name in FILES.items():
        Path(name).write_text(client_file(form, ["en"]))
    sources = [
        "ascert_dpi.sv",
        Path("ascert_dpi.c").resolve(),
        Path(__file__).with_name("scoreboard.sv"),
    ]
    build = ["verilator", "--cc", "--exe", "--main", "--build", "-o", "mix", *sources]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)

    def run(*plusargs: str) -> Seconds:
        command = ["obj_dir/mix", f"+server={ASCERT} serve", *plusargs]
        return timed(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))

    idle = run("+rounds=0")
    for name, plusargs in (("expecting", []), ("judging", ["+check"])):
        wall, cpu = run(f"+rounds={ROUNDS}", *plusargs)
        yield f"DPI under Verilator: {name}", (wall - idle[0], cpu - idle[1])


def scoreboard() -> Rows:
    yield ["Scoreboard", "Steps/s", "Steps per CPU s"]
    steps = [step for number in range(ROUNDS) for step in mix(number)]
    timings = [*in_process(steps), *(through_dpi() if shutil.which("verilator") else ())]
    for name, seconds in timings:
        yield [name, *rates(len(steps), seconds)]


def rates(steps: int, seconds: Seconds) -> list[str]:
    return [f"{round(steps / each, -2):,.0f}" for each in seconds]


def rtl() -> Rows:
    """The example design alone answers the functional loop profile, start-up included."""
    yield ["RTL example", "Steps", "Steps/s", "Steps per CPU s"]
    for name, tool, goal, target in (
        ("Verilator, as `lib:`", "verilator", "verilator", "lib:rtl/loop_unit.so"),
        ("Icarus, through cocotb", "iverilog", "icarus", RTL),
    ):
        if built("rtl", tool, goal):
            scope = ["--profile", "loop", "--level", "functional", "--target", target]
            subprocess.run([ASCERT, "export", goal, *scope], check=True, capture_output=True)
            cases = Path(goal, "cases.jsonl").read_bytes()
            steps = sum(len(json.loads(line).get("steps", ())) for line in cases.splitlines())
            answer = partial(subprocess.run, input=cases, check=True, capture_output=True)
            yield [
                name,
                f"{steps:,}",
                *rates(steps, timed(partial(answer, target_command(target)))),
            ]
