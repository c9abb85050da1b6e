"""Each elementwise op gets cases and sweeps from its row alone, and they catch planted bugs."""

from functools import cache

import msgspec
import numpy as np
import pytest

from ascert.conformance.cases import build_cases
from ascert.conformance.cases.sweeps import every_sweep, input_count, program_for
from ascert.conformance.judging.judge import compare
from ascert.conformance.programs.arithmetic_operands import elementwise_steps, has_scalar
from ascert.conformance.programs.bit_patterns import bits_of
from ascert.devices.simple import Simple
from ascert.model.features.lanes import VECTOR_BYTES
from ascert.model.prediction import predictions
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, is_integer, short_name
from ascert.spec.loader import load_spec
from ascert.spec.program import parse_steps
from ascert.spec.protocol import MAIN_PRODUCT, Reply
from ascert.spec.rulebook import Spec

SPEC = load_spec()
OPS = st.ops_in("elementwise")
TYPED_OPS = [(op.name, dtype) for op in OPS for dtype in SPEC.dtypes(op.name)]


@cache
def cases_of(tier, extensions=st.EXTENSIONS, spec=SPEC, ranked=True):
    return build_cases(spec, tier, MAIN_PRODUCT, None, extensions, ranked)


def ops_used(cases):
    return {st.op_name(step) for case in cases for step in case.steps}


def under(prefix, cases):
    return [case for case in cases if case.id.startswith(prefix)]


def fails(steps, device):
    replies = msgspec.convert(device.run(msgspec.to_builtins(steps)), list[Reply])
    readings = {point: (reading,) for point, reading in device.readings.items()}
    return compare(predictions(steps, SPEC, readings), replies)[1] is not None


def is_caught(bug, op, dtype):
    class Buggy(Simple):
        def execute(self, step):
            return bug(step, super().execute) if step["op"] == op else super().execute(step)

    cases = under(f"arith/{op.lower()}/{short_name(dtype)}/", cases_of("standard", ("vector",)))
    return any(fails(case.steps, Buggy()) for case in cases)


def width(step):
    return 8 * SIZE[step["dtype"]]


def never_saturates(step, run):
    run({"op": "SetCtrlSpr", "startBit": 48, "endBit": 48, "value": 1})
    run({"op": "SetCtrlSpr", "startBit": 53, "endBit": 53, "value": 0})
    return run(step)


def loses_the_element_after_a_full_register(step, run):
    data = bytes.fromhex(run(step)["data"])
    if len(data) == VECTOR_BYTES + SIZE[step["dtype"]]:
        data = data[: -SIZE[step["dtype"]]] + bytes(SIZE[step["dtype"]])
    return {"data": data.hex()}


def keeps_half_of_the_scalar(step, run):
    return run(step | {"scalar": step["scalar"] % (1 << width(step) // 2)})


def skips_a_scalar_of_zero(step, run):
    return run(step) if step["scalar"] else {"data": step["src"]}


def skips_a_scalar_of_one(step, run):
    """On floats that leaves Inf unsaturated."""
    is_one = step["scalar"] == bits_of([1], step["dtype"])[0]
    return {"data": step["src"]} if is_one else run(step)


def takes_a_large_unsigned_scalar_as_negative(step, run):
    """It shows only when saturating: the product clamps to 0."""
    data = run(step)["data"]
    saturating = run({"op": "GetCtrlSpr", "startBit": 53, "endBit": 53})["value"]
    return {"data": "0" * len(data) if saturating and step["scalar"] >> width(step) - 1 else data}


def wraps_at_max_times_max(step, run):
    """As a saturating product does if it is worked out in int64."""
    result = np.frombuffer(bytes.fromhex(run(step)["data"]), np.uint32).copy()
    at_max = np.ones(result.size, bool)
    for name in st.OPS[step["op"]].operands:
        value = step[name]
        bits = np.frombuffer(bytes.fromhex(value), np.uint32) if isinstance(value, str) else value
        at_max &= bits == 2**32 - 1
    result[at_max & (result == 2**32 - 1)] = 0
    return {"data": result.tobytes().hex()}


def bugs_of(op, dtype):
    yield loses_the_element_after_a_full_register
    if dtype == "half" or (is_integer(dtype) and op.function in ("add", "sub", "mul")):
        yield never_saturates
    if has_scalar(op):
        yield keeps_half_of_the_scalar
    if has_scalar(op) and op.function == "mul":
        yield skips_a_scalar_of_zero
        if dtype == "half":
            yield skips_a_scalar_of_one
        if dtype.startswith("uint"):
            yield takes_a_large_unsigned_scalar_as_negative
    if has_scalar(op) and (op.function, dtype) == ("mul", "uint32_t"):
        yield wraps_at_max_times_max


@pytest.mark.parametrize(("op", "dtype"), TYPED_OPS)
def test_the_cases_of_a_type_pass_simple_and_catch_each_planted_bug(op, dtype):
    assert not is_caught(lambda step, run: run(step), op, dtype)
    missed = [bug for bug in bugs_of(st.OPS[op], dtype) if not is_caught(bug, op, dtype)]
    assert not missed


@pytest.mark.parametrize(("op", "dtype"), TYPED_OPS)
def test_the_steps_of_an_op_hold_each_pair_of_operands_once(op, dtype):
    rows = [1, 2, 3, 4], [7, 5, 7, 6], [8, 9, 9, 8]
    operands = [bits_of(row, dtype) for row in rows[: len(st.OPS[op].operands)]]
    steps, kind = elementwise_steps(st.OPS[op], dtype, *operands), operands[0].dtype
    assert parse_steps(steps) == steps
    assert len(steps) == (3 if has_scalar(st.OPS[op]) else 1)
    pairs = []
    for step in steps:
        values = [getattr(step, name) for name in st.OPS[op].operands]
        arrays = [
            np.frombuffer(bytes.fromhex(value), kind) if isinstance(value, str) else value
            for value in values
        ]
        pairs += np.broadcast(*arrays)
    assert sorted(pairs) == sorted(zip(*operands, strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("op", OPS, ids=lambda op: op.name)
def test_an_op_is_swept_and_is_among_the_calls_that_must_disturb_nothing(op):
    ids = {case.id for case in cases_of("standard", ranked=False)}
    assert {f"ctrl/undisturbed/{op.name.lower()}/half", f"state/memory-after/{op.name}"} <= ids
    sweeps = under(f"arith/{op.name.lower()}/", list(every_sweep(SPEC, st.EXTENSIONS)))
    assert len({case.id for case in sweeps}) == len(sweeps)
    assert bool(sweeps) == (len(op.vectors) < 3)
    for case in sweeps:
        step = case.steps[-1]
        assert input_count(case) == 256 ** (SIZE[step.dtype] * len(op.vectors))
        assert not has_scalar(op) or f"/scalar-{step.scalar:#x}/" in case.id
        assert not fails(program_for(case, input_count(case) - 250, 250), Simple())


@pytest.mark.slow
def test_an_extension_only_adds_cases_and_has_some_in_the_smoke_tier():
    added = {op.name for op in OPS if op.extension}
    core, extended = cases_of("standard", ()), cases_of("standard", ("vector",))
    assert [case for case in extended if not ops_used([case]) & added] == core
    assert not ops_used(every_sweep(SPEC, ())) & added
    assert ops_used(cases_of("smoke")) >= added


@pytest.mark.slow
def test_an_op_that_the_rules_do_not_know_has_no_case():
    rules = [rule for rule in SPEC.document.rules if rule is not SPEC.types_rule(OPS[-1].name)]
    older = Spec(msgspec.structs.replace(SPEC.document, rules=rules))
    cases = [*cases_of("standard", spec=older), *every_sweep(older, st.EXTENSIONS)]
    assert OPS[-1].name not in ops_used(case for case in cases if not case.is_probe)
