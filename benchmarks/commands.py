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
SCOREBOARD = """
import json
from ascert.conformance import Scoreboard

board = Scoreboard()
for line in open("trace.jsonl"):
    step = json.loads(line)
    del step["ts"]
    board.step(step).reply
"""
Rows = Iterator[list[str]]


class Timing(NamedTuple):
    seconds: float
    megabytes: int  # of the largest single process
    cpu_seconds: float  # of all its processes


def timed(*arguments: object, repeat: int = 1, program: str = ASCERT) -> Timing:
    timings = []
    for _ in range(repeat):
        start = time.perf_counter()
        command = [program, *map(str, arguments)]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert os.waitstatus_to_exitcode(status) != 2, command
        seconds, cpu_seconds = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        timings.append(Timing(seconds, usage.ru_maxrss >> 10, cpu_seconds))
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
        export vectors --format vectors
        verify vectors vectors/expected.hex
        export bundle
        fuzz --seed 1 --programs 200
        fuzz --seed 1 --programs 2000
        sweep"""
    for line in map(str.strip, lines.splitlines()):
        seconds, megabytes, _ = timed(
            *line.split(), repeat=3 if line.endswith(("help", "smoke")) else 1
        )
        yield [f"`{line}`", f"{seconds:.2f}", str(megabytes)]


def growth() -> Rows:
    """Commands that read a trace or a run, on a small one and on one at least ten times as long."""
    yield ["Command", "Steps", "s", "MB", "Steps", "s", "MB"]
    rows: dict[str, list[str]] = {}

    def add(name: str, steps: int, line: str, program: str = ASCERT) -> None:
        seconds, megabytes, _ = timed(*line.split(), program=program)
        rows.setdefault(name, [name]).extend([f"{steps:,}", f"{seconds:.1f}", str(megabytes)])

    for size in (20_000, 200_000):
        # Line by line, since each child's peak memory starts from this process's.
        with Path("trace.jsonl").open("w") as file:
            file.writelines(trace(size))
        add("`cover` of a trace", size, "cover trace.jsonl")
        add("`lint`", size, "lint trace.jsonl")
        Path("board.py").write_text(SCOREBOARD)
        add("A scoreboard, given that trace", size, "board.py", sys.executable)
    for tier in ("smoke", "standard"):
        timed("certify", "--tier", tier, "--out", tier)
        timed("export", f"{tier}-bundle", "--tier", tier, "--hello", f"{tier}/replies.jsonl")
        for shard in (1, 2):
            timed("certify", "--tier", tier, "--shard", f"{shard}/2", "--out", f"{tier}-{shard}")
        size = steps_answered(tier)
        add("`cover` of a run", size, f"cover {tier}")
        add("`audit`", size, f"audit {tier}")
        add("`verify`", size, f"verify {tier}-bundle {tier}/replies.jsonl")
        add("`merge` of two shards", size, f"merge {tier}-1 {tier}-2 --out {tier}-merged")
        add("`--resume`, with no case left", size, f"certify --tier {tier} --out {tier} --resume")
    yield from rows.values()


def steps_answered(folder: str) -> int:
    with Path(folder, "replies.jsonl").open() as replies:
        return sum(len(json.loads(line).get("steps", ())) for line in replies)


def releases() -> Rows:
    """This release's standard tier, against that of the `ascert` that ASCERT_EARLIER names."""
    yield ["`certify`", "Steps", "s", "CPU s", "Steps per CPU s"]
    for program in filter(None, (os.environ.get("ASCERT_EARLIER"), ASCERT)):
        seconds, _, cpu = timed("certify", "--out", "run", repeat=3, program=program)
        steps, version = steps_answered("run"), report("run")["ascert_version"]
        yield [version, f"{steps:,}", f"{seconds:.1f}", f"{cpu:.1f}", f"{steps / cpu:,.0f}"]
        shutil.rmtree("run")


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
    from ascert.spec.steps import EXTENSIONS

    yield ["Route", "Tier", "Steps", "s", "Steps/s"]
    suite = build_cases(load_spec(), "standard", "ascend950", extensions=EXTENSIONS)
    lengths = {case.id: len(case.steps) for case in suite}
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
