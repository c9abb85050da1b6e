"""The Python API, each against its outside peer in the same run."""

import gc
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import hypothesis
import numpy as np
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from ascert import model
from ascert.cli.main import GC_THRESHOLD
from ascert.conformance import certify, judge
from ascert.conformance.certification import connect
from ascert.conformance.journal.entries import Origin
from ascert.conformance.results import Scope
from ascert.conformance.running.runner import Request
from ascert.conformance.verdicts.record import conclude
from ascert.devices.simple import Simple
from ascert.fuzz.campaign import Budget, fuzz
from ascert.model.machine import Machine
from ascert.spec import steps as st
from ascert.spec.loader import load_spec
from ascert.spec.paths import CORE_PATHS, INBOUND
from ascert.spec.rulebook import Spec

Rows = Iterator[list[str]]


def best(work: Callable[[], object], repeat: int = 5, number: int = 1) -> float:
    return min(timeit.repeat(work, repeat=repeat, number=number)) / number


def copies() -> Rows:
    yield ["UB-filling copy", "Model µs", "numpy.copyto µs", "Times as long"]
    spec = load_spec()
    usable = spec.amounts["memory.ub-usable"]
    for direction, length in product(CORE_PATHS, (32, 128, 1024)):
        count, inbound = usable // 4 // length, direction == INBOUND
        quarter, pitch, machine = usable // 4, 2 * length, Machine(spec)
        strides = (2 * quarter, quarter) if inbound else (quarter, 2 * quarter)
        machine.step(st.Fill("GM", 0, 2 * usable, 1))
        machine.step(st.Fill("UB", 0, usable, 2))
        machine.step(st.SetLoopModePara(direction, 2, 2, *strides, *(2 * s for s in strides)))
        gaps = (length, 0) if inbound else (0, length)
        step = st.DataCopyPad(direction, "int8_t", 0, 0, count, length, *gaps)
        assert not machine.step(step).violations
        gm = np.ones(2 * usable, np.uint8).reshape(2, 2, count, pitch)[..., :length]
        ub = np.ones(usable, np.uint8).reshape(2, 2, count, length)
        ours = best(partial(machine.step, step), number=20)
        theirs = best(partial(np.copyto, *((ub, gm) if inbound else (gm, ub))), number=20)
        yield [
            f"{direction}, {length}-byte blocks",
            f"{ours * 1e6:.0f}",
            f"{theirs * 1e6:.0f}",
            f"{ours / theirs:.1f}x",
        ]


def fuzzing() -> Rows:
    class Empty(RuleBasedStateMachine):
        steps = 0

        @rule()
        def nothing(self) -> None:
            Empty.steps += 1

    yield ["Seed", "Hypothesis, empty steps/s", "ascert, steps/s", "Ratio"]
    gc.set_threshold(GC_THRESHOLD)  # as the command does
    settings = hypothesis.settings(max_examples=500, database=None, deadline=None)
    # Two rules, or Hypothesis would run out of distinct examples at once.
    machine = type("Two", (Empty,), {"nothing_else": rule()(lambda self: Empty.nothing(self))})
    for seed in (99, 100, 101):
        Empty.steps, start = 0, time.perf_counter()
        run_state_machine_as_test(machine, settings=settings)
        peer = Empty.steps / (time.perf_counter() - start)
        spec = Spec(load_spec().document)  # a new one, so that each campaign builds its own bins
        with connect(Simple(), spec) as executor:
            request = Request("fuzz", spec, Scope(), Origin(), seed=seed)
            report = conclude(fuzz(executor, request, Budget(10))).report
        assert report.effort
        rate = report.effort.steps / report.seconds
        yield [str(seed), f"{peer:,.0f}", f"{rate:,.0f}", f"{rate / peer:.1f}x"]


def api() -> Rows:
    yield ["Python API", "Usual s", "Ten times s", "Growth"]

    def program(size: int) -> list[st.Step]:
        copy = st.DataCopyPad(INBOUND, "half", 0, 0, 2, 40, isPad=True)
        return [st.Fill("GM", 0, 128, 1), copy, st.Read("UB", 0, 128), st.GetCtrlSpr(60, 60)] * size

    def judged(size: int) -> float:
        steps = program(size)
        return best(partial(judge, steps, model.run(steps).replies), 3)

    timings = {
        "model.run, 1,000 steps": lambda scale: best(partial(model.run, program(250 * scale)), 3),
        "judge, 1,000 steps": lambda scale: judged(250 * scale),
        "model.cast to half, 100,000 floats": lambda scale: best(
            partial(model.cast, np.ones(100_000 * scale, np.float32), "half", "RINT")
        ),
    }
    for name, timing in timings.items():
        usual, large = timing(1), timing(10)
        yield [name, f"{usual:.4f}", f"{large:.4f}", f"{large / usual:.1f}x"]
    yield ["certify(Simple())", f"{best(lambda: certify(Simple()), 1):.1f}", "", ""]
