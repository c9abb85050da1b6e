"""Every op of the table reaches every route, or has a stated reason not to."""

import runpy
from functools import cache
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from ascert import model
from ascert.conformance.cases import build_cases
from ascert.conformance.cases.sweeps import every_sweep
from ascert.conformance.diagnosis.simplify import simpler_steps, single_elements
from ascert.devices.ascendc.calls import Inexpressible, call_for
from ascert.devices.c.client import client_file
from ascert.devices.c.header import interface_header
from ascert.devices.simple import Simple
from ascert.fuzz.aims import aims
from ascert.fuzz.generate import numbered_program
from ascert.fuzz.strategies import capabilities_for
from ascert.spec import steps as st
from ascert.spec.loader import load_spec
from ascert.spec.program import parse_steps
from ascert.spec.protocol import protocol_schema

SPEC = load_spec()
ROOT = Path(__file__).parent.parent


@cache
def steps_in_cases():
    """A few different steps of each op, from the standard tier."""
    found = {name: {} for name in st.OPS}
    for case in build_cases(SPEC, "standard", "ascend950", None, st.EXTENSIONS):
        for step in case.steps:
            if len(found[st.op_name(step)]) < 40:
                found[st.op_name(step)][step] = None
    return {name: list(steps) for name, steps in found.items()}


@cache
def fuzzed_ops():
    capabilities = capabilities_for(Simple().hello(), SPEC)
    found = set()
    for number in range(len(aims(capabilities))):  # each aim has one program in turn
        found.update(map(st.op_name, numbered_program(capabilities, 0, number)))
        if found == st.OPS.keys():
            break
    return found


@cache
def swept_ops():
    return {st.op_name(case.steps[-1]) for case in every_sweep(SPEC, st.EXTENSIONS)}


@cache
def protocol_table():
    return runpy.run_path(ROOT / "docs/generate.py")["steps_table"]()


def is_answered(op, run):
    """With what the table says that it answers."""
    wanted = {op.reply} if op.reply else set()
    steps = msgspec.to_builtins(steps_in_cases()[op.name])
    return any(run([step])[0].keys() - {"warning"} == wanted for step in steps)


def is_exported(op):
    for step in steps_in_cases()[op.name]:
        try:
            return bool(call_for(step, SPEC).code)
        except Inexpressible:
            continue
    return False


def is_reduced(op):
    for step in steps_in_cases()[op.name]:
        cut = list(single_elements(step, 0)) if op.reply == "data" else []
        if any(simpler != step for simpler in (*cut, *simpler_steps(step))):
            return True
    return False


def is_read_back(op):
    steps = steps_in_cases()[op.name]
    return op.step in get_args(st.Step) and parse_steps(msgspec.to_builtins(steps)) == steps


ROUTES = {
    "validation": is_read_back,
    "model": lambda op: is_answered(op, lambda steps: model.run(steps).replies),
    "simple": lambda op: op.name in Simple().hello()["ops"] and is_answered(op, Simple().run),
    "cases": lambda op: bool(steps_in_cases()[op.name]),
    "sweeps": lambda op: op.name in swept_ops(),
    "fuzzer": lambda op: op.name in fuzzed_ops(),
    "reducer": is_reduced,
    "C header": lambda op: f" ascert_{op.name}(" in interface_header(),
    "DPI package": lambda op: f" void {op.name}(" in client_file("dpi-sv", ["en"]),
    "Ascend C": is_exported,
    "protocol page": lambda op: f"`{op.name}`" in protocol_table(),
    "protocol schema": lambda op: op.step.__name__ in protocol_schema()["$defs"],
}


def reason_not_to(route, op):
    if route == "sweeps" and op.family not in ("cast", "elementwise"):
        return "its result is no function of one element"
    if route == "sweeps" and len(op.vectors) > 2:
        return "three operands of 16 bits have too many combinations"
    names_only = {"startBit", "endBit", "type", "dtype"}.issuperset(op.step.__struct_fields__)
    if route == "reducer" and names_only:
        return "it has no amount or data to make smaller, so it is only kept or dropped"
    return None


@pytest.mark.parametrize("op", st.OPS.values(), ids=st.OPS)
def test_an_op_reaches_every_route_or_has_a_reason_not_to(op):
    reached = {route: reaches(op) for route, reaches in ROUTES.items()}
    assert reached == {route: reason_not_to(route, op) is None for route in ROUTES}


def test_every_step_has_a_row():
    assert set(get_args(st.Step)) == {op.step for op in st.OPS.values()}
