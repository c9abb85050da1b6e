"""Every Cast, elementwise op and 2^32 sweep, worst first: python benchmarks/numerics.py --help"""

import argparse
import math
import multiprocessing
import time
import timeit
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatch
from functools import lru_cache, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import en_dtypes
import msgspec
import numpy as np
from tabulate import tabulate

from ascert import model
from ascert.conformance.cases.sweeps import every_sweep, input_count
from ascert.conformance.certification import connect
from ascert.conformance.programs.calls import sat_modes
from ascert.conformance.running.executor import call
from ascert.conformance.sweeps.chunks import ARRAY_CHUNK, SweepTask, sweep_inputs
from ascert.spec import steps as st
from ascert.spec.dtypes import (
    SIZE,
    DType,
    array_type,
    bit_width,
    integer_range,
    is_integer,
    short_name,
)
from ascert.spec.loader import load_spec

Rows = Iterator[list[str]]
SPEC = load_spec()
LARGE, SMALL = 1 << 22, 10_000
CALLS = {LARGE: 1, SMALL: 100}  # that are timed together
FIXED_SECONDS = {LARGE: 0, SMALL: 20e-6}  # of a call, which the goal leaves out
INPUTS = ("ordinary", "random bits")
REPEATS = 4
WORST = 12
SWEEP_GOAL = 200e6
SWEEP_SAMPLES = 16

LIBRARY_TYPES = {dtype: array_type(dtype) for dtype in SIZE} | {
    "hifloat8_t": np.dtype(en_dtypes.hifloat8),
    "fp4_e1m2_t": np.dtype(en_dtypes.float4_e1m2),
}
# NumPy cannot round ties away from zero, and `astype` itself truncates.
PLAIN_ROUNDING = {"RINT": "np.rint", "ROUND": "np.rint", "FLOOR": "np.floor", "CEIL": "np.ceil"}
PLAIN_FUNCTIONS = {
    "add": "{x} + y",
    "sub": "{x} - y",
    "mul": "{x} * y",
    "div": "{x} / y",
    "maximum": "np.maximum({x}, y)",
    "minimum": "np.minimum({x}, y)",
    "abs": "abs({x})",
    "neg": "-{x}",
    "relu": "np.maximum({x}, 0)",
    "abs-sub": "abs({x} - y)",
    "mul-add": "{x} * y + z",
    "exp": "np.exp({x})",
    "ln": "np.log({x})",
    "sqrt": "np.sqrt({x})",
}
NEVER_OVERFLOW = ("maximum", "minimum", "relu")


class Computation(NamedTuple):
    """`plain` is a Python expression in the operands x, y and z, and the result's type T."""

    name: str
    steps: list[dict]  # in wire format: the CTRL state, then the call with empty vectors
    source: DType
    result: DType
    saturate: bool
    plain: str

    def goal(self, size: int) -> float:
        is_narrow_float = not is_integer(self.result) and (
            self.result == "half" or SIZE[self.result] == 1
        )
        if size == SMALL:
            return 0.5
        return 2 if self.steps[-1]["op"] == "Cast" and is_narrow_float else 0.8


class Timing(NamedTuple):
    """CPU seconds a call: of the first calls in a process, and of the best later ones."""

    first: float
    later: float


def computations() -> Iterator[Computation]:
    """Each row of the Cast table and the op table, and again saturating where that differs."""
    for (src, dst), (modes, _) in SPEC.casts.items():
        for mode in modes:
            sat_mode = sat_modes(SPEC, src, dst)[0]
            step = st.Cast(srcType=src, dstType=dst, roundMode=mode, satMode=sat_mode, src="")
            name = f"{short_name(src)} to {short_name(dst)} {mode}".removesuffix(" UNKNOWN")
            yield from _in_each_state(name, step, src, dst, partial(_plain_cast, src, dst, mode))
    for op in st.ops_in("elementwise"):
        for dtype in SPEC.dtypes(op.name):
            three = int(np.array(3, array_type(dtype)).view(f"u{SIZE[dtype]}"))
            step = op.step(dtype, *("" if name in op.vectors else three for name in op.operands))
            plain = partial(_plain_function, op.function, dtype)
            yield from _in_each_state(f"{op.name} {short_name(dtype)}", step, dtype, dtype, plain)


def _in_each_state(
    name: str, step: st.Step, src: DType, dst: DType, plain: Callable[[bool], str]
) -> Iterator[Computation]:
    field, seen = SPEC.fields[st.op_of(step).saturation_field(dst)], set()
    for saturate in (False, True):
        code = field.code_of("saturate") ^ (not saturate)
        steps = msgspec.to_builtins([st.SetCtrlSpr(*field.bits, code), step])
        operation = model.run(steps).outcomes[-1].expected.operation
        if operation not in seen:
            seen.add(operation)
            expression = plain(getattr(operation, "saturate", False))
            label = f"{name}, saturating" if saturate else name
            yield Computation(label, steps, src, dst, saturate, expression)


def _plain_cast(src: DType, dst: DType, mode: str, clamps: bool) -> str:
    if not is_integer(dst):
        has_cast = np.can_cast(LIBRARY_TYPES[src], LIBRARY_TYPES[dst], "unsafe")
        return "x.astype(T)" if has_cast else "x.astype('f4').astype(T)"
    whole = f"{PLAIN_ROUNDING[mode]}(x)" if mode in PLAIN_ROUNDING else "x"
    low, high = integer_range(dst)
    if is_integer(src):
        low, high = max(low, integer_range(src)[0]), min(high, integer_range(src)[1])
    return f"{whole}.clip({low}, {high}).astype(T)" if clamps else f"{whole}.astype(T)"


def _plain_function(function: str, dtype: DType, clamps: bool) -> str:
    if not (clamps and is_integer(dtype)) or function in NEVER_OVERFLOW:
        return PLAIN_FUNCTIONS[function].format(x="x")
    kind = "u" if function == "mul" and dtype.startswith("u") else "i"
    exact = PLAIN_FUNCTIONS[function].format(x=f"x.astype('{kind}{2 * SIZE[dtype]}')")
    return f"({exact}).clip{integer_range(dtype)}.astype(T)"


@lru_cache(maxsize=4)
def _vectors(dtype: DType, inputs: str, positive: bool) -> list[np.ndarray]:
    """Ordinary floats are standard normal. Ordinary integers are those times 100, if they fit."""
    random, library = np.random.default_rng(7), LIBRARY_TYPES[dtype]
    if inputs == "random bits":
        bits = random.integers(0, 1 << bit_width(dtype), LARGE + 32, f"u{SIZE[dtype]}")
        values = bits.view(library)
    else:
        values = random.standard_normal(LARGE + 32, np.float32)
        if positive or dtype.startswith("u") or dtype == "fp8_e8m0_t":
            values = abs(values)
        if is_integer(dtype):
            values = (100 * values).clip(*integer_range(dtype))
        values = values.astype(library)
    return [values[start : start + LARGE].copy() for start in (0, 16, 32)]


def _ours(computation: Computation, vectors: list[np.ndarray]) -> Callable[[], object]:
    *setup, step = computation.steps
    vectors = [each.view(array_type(computation.source)) for each in vectors]
    if step["op"] == "Cast":
        arguments = vectors[0], computation.result, step["roundMode"]
        return partial(
            model.cast, *arguments, saturate=computation.saturate, src=computation.source
        )
    arrays = dict(zip(st.OPS[step["op"]].vectors, vectors, strict=False))
    return partial(model.ModelDevice().run_arrays, [*setup, step | arrays])


def _plain(computation: Computation, vectors: list[np.ndarray]) -> Callable[[], object]:
    names = dict(zip("xyz", vectors, strict=True), np=np, T=LIBRARY_TYPES[computation.result])
    if "scalar" in computation.steps[-1]:
        names["y"] = names["T"].type(3)
    return eval(f"lambda: {computation.plain}", names)


def _time(computation: Computation, key: tuple, size: int) -> tuple[Timing, Timing]:
    """Ours and the plain expression's. Each starts in a process of its own, with no table built."""
    _vectors(*key)  # here, so that they are made once
    plain_first, _ = _in_new_process(_time_here, [_plain], computation, key, size, 0)
    first, later = _in_new_process(_time_here, [_ours, _plain], computation, key, size, REPEATS)
    return Timing(first, later[0]), Timing(plain_first, later[1])


def _in_new_process(function: Callable, *arguments: object) -> tuple:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def _time_here(
    makers: list[Callable], computation: Computation, key: tuple, size: int, repeats: int
) -> tuple[float, list[float]]:
    """The first calls of the first maker's work, and then the best of each, taking turns."""

    def seconds(work: Callable[[], object]) -> float:
        return timeit.timeit(work, timer=time.process_time, number=CALLS[size]) / CALLS[size]

    np.seterr(all="ignore")
    makers[0](computation, [each[:2] for each in _vectors(*key)])()  # loads code and rules
    works = [make(computation, [each[:size] for each in _vectors(*key)]) for make in makers]
    first = seconds(works[0])
    turns = [[seconds(work) for work in works] for _ in range(repeats)]
    return first, [min(times) for times in zip(*turns, strict=True)]


def _ratio(own: float, theirs: float, size: int) -> float:
    return theirs / (own - FIXED_SECONDS[size]) if own > FIXED_SECONDS[size] else math.inf


def numerics(only: str = "*", shown: int = WORST) -> Rows:
    """A ratio is the plain time over ascert's. A call within the fixed time has none."""
    yield ["Computation", "Inputs", "Plain", "Elements", "µs", "Plain µs", "Ratio", "First", "Goal"]
    chosen = [each for each in computations() if fnmatch(each.name, only)]
    found: dict[tuple[int, str], list[tuple[float, float, list[str]]]] = {}
    for each, inputs in product(sorted(chosen, key=lambda each: each.source), INPUTS):
        key = each.source, inputs, each.steps[-1]["op"] in ("Ln", "Sqrt")
        for size, goal in ((size, each.goal(size)) for size in CALLS):
            ours, plain = _time(each, key, size)
            first, later = map(partial(_ratio, size=size), ours, plain)
            row = [each.name, inputs, f"`{each.plain}`", f"{size:,}"]
            row += [f"{timing.later * 1e6:,.0f}" for timing in (ours, plain)]
            row += [f"{x:.2f}x" if x < math.inf else "-" for x in (later, first)] + [f"{goal}x"]
            found.setdefault((size, inputs), []).append((later / goal, first / goal, row))
    for rows in found.values():
        yield from (row for *_, row in sorted(rows)[:shown])
    for (size, inputs), rows in found.items():
        met = (f"{sum(row[column] >= 1 for row in rows)} of {len(rows)}" for column in (0, 1))
        yield ["Meet the goal", inputs, "", f"{size:,}", "", "", *met, ""]


def _cpu_seconds() -> float:
    """Of this process and its running children, among which is the device."""
    lists = Path("/proc/self/task").glob("*/children")
    children = [Path("/proc", pid, "schedstat") for f in lists for pid in f.read_text().split()]
    return time.process_time() + sum(int(each.read_text().split()[0]) for each in children) / 1e9


def sweeps(only: str = "*", shown: int = WORST) -> Rows:
    """Chunks from all over each sweep, since the speed depends on the inputs."""
    yield ["Sweep of 2^32 inputs on `model`", "M inputs a CPU second", "M inputs/s"]
    readings = {key: tuple(point.readings)[:1] for key, point in SPEC.points.items()}
    spacing = (1 << 32) // SWEEP_SAMPLES
    starts = range(spacing // 3 // ARRAY_CHUNK * ARRAY_CHUNK, 1 << 32, spacing)
    inputs, rates = len(starts) * ARRAY_CHUNK, []
    with connect("model", SPEC) as executor:
        for case in every_sweep(SPEC, st.EXTENSIONS):
            if input_count(case) < 1 << 32 or not fnmatch(case.id, only):
                continue
            tasks = [SweepTask(case, range(at, at + ARRAY_CHUNK), readings) for at in starts]
            call(executor, sweep_inputs, tasks[0])  # which may import code
            cpu, wall = _cpu_seconds(), time.perf_counter()
            for swept in executor.map(sweep_inputs, tasks):
                assert (swept.status, swept.answered) == ("pass", ARRAY_CHUNK), case.id
            cpu, wall = _cpu_seconds() - cpu, time.perf_counter() - wall
            rates.append((inputs / cpu, inputs / wall, case.id))
    for *both, name in sorted(rates)[:shown]:
        yield [f"`{name}`", *(f"{rate / 1e6:.0f}" for rate in both)]
    met = (
        f"{sum(row[column] >= SWEEP_GOAL for row in rates)} of {len(rates)}" for column in (0, 1)
    )
    yield ["Meet the goal", *met]


if __name__ == "__main__":
    tables = {table.__name__: table for table in (numerics, sweeps)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--only", default="*", metavar="GLOB", help="such as 'float to int*'")
    parser.add_argument("--rows", type=int, default=WORST, help="how many of the worst to show")
    options = parser.parse_args()
    headers, *rows = tables[options.table](options.only, options.rows)
    print(tabulate(rows, headers, "github", disable_numparse=True))
