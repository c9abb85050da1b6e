"""The command line as users run it: wall time and peak memory of each command and target."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
ASCERT = str(Path(sys.executable).with_name("ascert"))
SIMPLE = [sys.executable, "-m", "ascert.devices.simple"]
RTL = f"python:{EXAMPLES}/rtl/device.py:Device"
Rows = Iterator[list[str]]


class Timing(NamedTuple):
    seconds: float
    megabytes: int  # of the largest single process


def timed(*arguments: object, repeat: int = 1) -> Timing:
    timings = []
    for _ in range(repeat):
        start = time.perf_counter()
        command = [ASCERT, *map(str, arguments)]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert os.waitstatus_to_exitcode(status) != 2, command
        timings.append(Timing(time.perf_counter() - start, usage.ru_maxrss >> 10))
    return min(timings)


def report(folder: str) -> dict:
    return json.loads(Path(folder, "report.json").read_bytes())


def trace(size: int) -> Iterator[str]:
    """Looped copies of changing shapes, each read back, with a timestamp on every line."""
    path = {"type": "OUT_TO_UB"}
    for number in range(size // 5):
        loop = {"loop1Size": 1 + number % 4, "loop2Size": 1, "loop1DstStride": 256}
        copy = {"dtype": "uint8_t", "dst": 0, "src": number % 2 * 32, "blockLen": 1 + number % 200}
        steps = [
            {"op": "fill", "mem": "GM", "addr": 0, "size": 512, "byte": number % 256},
            {"op": "SetLoopModePara", **path, **loop},
            {"op": "DataCopyPad", **path, **copy},
            {"op": "ResetLoopModePara", **path},
            {"op": "read", "mem": "UB", "addr": 0, "size": 1024},
        ]
        for tick, step in enumerate(steps, 5 * number):
            yield json.dumps({"ts": tick} | step) + "\n"


def commands() -> Rows:
    yield ["Command", "s", "MB"]
    steps = [
        {"op": "fill", "mem": "GM", "addr": 0, "size": 64, "byte": 1},
        {"op": "read", "mem": "GM", "addr": 0, "size": 64},
    ]
    for size in (1000, 10_000):
        Path(f"{size}-steps.json").write_text(json.dumps({"steps": steps * (size // 2)}))
    for size in (20_000, 200_000, 1_000_000):
        # Line by line, since each child's peak memory starts from this process's.
        with Path(f"{size}-steps.jsonl").open("w") as file:
            file.writelines(trace(size))
    lines = """--help
        spec show
        spec export
        init starter
        run 1000-steps.json
        run 10000-steps.json
        replay 1000-steps.json
        replay 10000-steps.json
        certify --tier smoke
        certify --out run
        certify --tier full
        certify --target fault:first-iteration-only --out failing
        report run --format html
        diff run failing
        waive failing
        audit run
        cover run
        cover 20000-steps.jsonl
        cover 200000-steps.jsonl
        lint 200000-steps.jsonl
        lint 1000000-steps.jsonl
        export vectors --format vectors
        verify vectors vectors/expected.hex
        export bundle
        verify bundle run/replies.jsonl
        fuzz --seed 1 --programs 200
        fuzz --seed 1 --programs 2000
        sweep"""
    for line in map(str.strip, lines.splitlines()):
        seconds, megabytes = timed(
            *line.split(), repeat=3 if line.endswith(("help", "smoke")) else 1
        )
        yield [f"`{line}`", f"{seconds:.2f}", str(megabytes)]


def built(example: str, tool: str, goal: str) -> bool:
    if not shutil.which(tool):
        return False
    build = Path(example).resolve()
    path = f"{Path(ASCERT).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ.update(PATH=path, RTL_BUILD=str(build))
    command = ["make", "-C", EXAMPLES / example, goal, f"BUILD={build}"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return True


def routes() -> Rows:
    """The functional loop profile, or for Ascend C the silicon one, from start to report."""
    from ascert.conformance.cases import build_cases
    from ascert.spec.loader import load_spec

    yield ["Route", "Tier", "Steps", "s", "Steps/s"]
    lengths = {
        case.id: len(case.steps) for case in build_cases(load_spec(), "standard", "ascend950")
    }
    targets = {
        "python: (`simple`)": "simple",
        "python: (`model`)": "model",
        "exec: (`simple`)": "exec:" + " ".join(SIMPLE),
    }
    for name, folder, tool, goal, target in (
        ("lib: (C++ example)", "c-model", "g++", "all", "lib:c-model/model.so"),
        ("RTL (Icarus, cocotb)", "rtl", "iverilog", "icarus", RTL),
    ):
        if built(folder, tool, goal):
            targets[name] = target

    def row(name: str, tier: str, seconds: float) -> list[str]:
        steps = sum(
            lengths[case["id"]] for case in report("route")["cases"] if case["status"] == "pass"
        )
        return [name, tier, f"{steps:,}", f"{seconds:.1f}", f"{steps / seconds:,.0f}"]

    scope = ["--profile", "loop", "--level", "functional"]
    for name, target in targets.items():
        tier = "smoke" if name.startswith("RTL") else "standard"
        yield row(
            name,
            tier,
            timed("certify", *scope, "--tier", tier, "--target", target, "--out", "route").seconds,
        )
    start = time.perf_counter()
    timed("export", "offline", *scope)
    with Path("offline/cases.jsonl").open() as cases, Path("results.jsonl").open("w") as results:
        subprocess.run(SIMPLE, stdin=cases, stdout=results, check=True)
    timed("verify", "offline", "results.jsonl", "--out", "route")
    yield row("offline: export, `simple`, verify", "standard", time.perf_counter() - start)
    if shutil.which("cmake"):
        start = time.perf_counter()
        timed("export", "kernels", "--format", "ascendc")
        build = ["sh", "kernels/run.sh", f"-DASC_DIR={EXAMPLES}/ascendc/cmake"]
        subprocess.run(build, check=True, capture_output=True)
        timed("verify", "kernels", "kernels/output", "--out", "route")
        yield row(
            "Ascend C: export, build and run on the stand-in, verify",
            "standard",
            time.perf_counter() - start,
        )


def jobs() -> Rows:
    yield ["Two jobs", "One s", "Two s", "Speed-up"]
    lines = {line: line.split() for line in ("certify", "fuzz --seed 1 --programs 2000")}
    if built("rtl", "iverilog", "icarus"):
        scope = ["--level", "functional", "--only", "loop/out-to-ub", "--only", "copy/padding"]
        lines["certify on the RTL example"] = ["certify", "--target", RTL, *scope]
    for name, words in lines.items():
        one, two = (timed(*words, "--jobs", count).seconds for count in (1, 2))
        yield [f"`{name}`", f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}x"]
