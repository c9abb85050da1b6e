"""The extension `vector` as a device meets it."""

from functools import cache

import ml_dtypes
import msgspec
import numpy as np
import pytest
from fake_devices import Declaring

from ascert.conformance import certify
from ascert.conformance.cases import build_cases
from ascert.conformance.certification import connect
from ascert.conformance.coverage.meter import Meter
from ascert.conformance.journal.entries import Origin
from ascert.conformance.judging.judge import judge
from ascert.conformance.programs.vector_operands import extension_ops
from ascert.conformance.results import Scope
from ascert.conformance.running.runner import Request
from ascert.conformance.sweeps.runner import sweep
from ascert.conformance.verdicts.record import conclude
from ascert.devices.simple import Simple
from ascert.devices.simple.elementwise import OPERANDS
from ascert.fuzz.campaign import Budget, fuzz
from ascert.model import run
from ascert.spec import steps as st
from ascert.spec.dtypes import array_type, is_integer, short_name
from ascert.spec.loader import load_spec

SPEC = load_spec()
POINT = "open.abs-neg-min"
TYPED_OPS = [(op.name, dtype) for op, dtype in extension_ops(SPEC, ["vector"])]


@cache
def cases_of(tier):
    cases = build_cases(SPEC, tier, "ascend950", ["arith"], ["vector"])
    return [c for c in cases if any(st.op_name(step) in OPERANDS for step in c.steps)]


def failure_in(case, device):
    readings = {point: name for point, name in device.readings.items() if point in SPEC.points}
    return judge(case.steps, device.run(msgspec.to_builtins(case.steps)), readings)


def is_caught(device, tier, op, dtype):
    prefix = f"arith/{op.lower()}/{short_name(dtype)}/"
    return any(failure_in(case, device) for case in cases_of(tier) if case.id.startswith(prefix))


def report_of(kind, device, scope, *budget):
    request = Request(kind.__name__, SPEC, scope, Origin(), seed=1)
    with connect(device, SPEC) as executor:
        return conclude(kind(executor, request, *budget)).report


def typed(array, dtype):
    return array.view(array_type(dtype)).astype(float)


class Stuck(Simple):
    """Its further ops always saturate, or never do."""

    def __init__(self, saturates):
        super().__init__()
        self.stuck_at = saturates

    def evaluate(self, step, operands, saturate):
        if step["dtype"] == "float":
            result = super().evaluate(step, operands, False)
            return np.nan_to_num(result) if self.stuck_at else result
        if step["dtype"] == "bfloat16_t" and self.stuck_at:
            values = np.nan_to_num(typed(super().evaluate(step, operands, False), "bfloat16_t"))
            top = float(ml_dtypes.finfo(ml_dtypes.bfloat16).max)
            return values.clip(-top, top).astype(ml_dtypes.bfloat16)
        return super().evaluate(step, operands, self.stuck_at)


@pytest.mark.parametrize(("op", "dtype"), TYPED_OPS)
def test_smoke_shows_the_saturation_of_each_op_and_type_both_ways(op, dtype):
    overflows = op in ("Adds", "Muls", "Abs", "Neg") or not is_integer(dtype)
    must_saturate = dtype == "half" or (is_integer(dtype) and op in ("Adds", "Muls"))
    assert is_caught(Stuck(True), "smoke", op, dtype) == (overflows and not is_open(op, dtype))
    assert is_caught(Stuck(False), "smoke", op, dtype) == must_saturate


def is_open(op, dtype):
    """Under simple's first reading MIN stays, whatever the state."""
    return op in ("Abs", "Neg") and is_integer(dtype)


def multiplying_by(way):
    class Device(Simple):
        def evaluate(self, step, operands, saturate):
            right = super().evaluate(step, operands, saturate)
            kind = array_type(step["dtype"])
            wrong = way(*(typed(each, step["dtype"]) for each in operands), kind).astype(kind)
            is_plain = np.isfinite(wrong) & (abs(typed(right, step["dtype"])) < 60000)
            return np.where(is_plain, wrong.view(right.dtype), right)

    return Device()


@pytest.mark.parametrize("dtype", SPEC.dtypes("MulAddDst"))
def test_a_multiply_add_that_rounds_twice_is_caught_where_that_is_judged(dtype):
    def unfused(a, b, c, kind):
        return (a * b).astype(kind).astype(float) + c

    def by_the_wider_type(a, b, c, kind):
        return (a * b + c).astype(float if dtype == "float" else np.float32)

    assert is_caught(multiplying_by(unfused), "standard", "MulAddDst", dtype)
    caught = is_caught(multiplying_by(by_the_wider_type), "standard", "MulAddDst", dtype)
    assert caught == (dtype != "bfloat16_t")


class Garbage(Simple):
    """Wherever the docs say that an element is never judged."""

    def evaluate(self, step, operands, saturate):
        result, op, dtype = super().evaluate(step, operands, saturate), step["op"], step["dtype"]
        if is_integer(dtype):
            return result
        info, values = ml_dtypes.finfo(array_type(dtype)), [typed(x, dtype) for x in operands]
        a, b, top = values[0], values[-1], float(info.max)
        free = np.zeros(a.size, bool)
        if op in ("Exp", "Ln", "Sqrt", "Div"):
            free = np.any([(x != 0) & (abs(x) < top) for x in values], axis=0)
            free |= {"Exp": False, "Div": (abs(a) == top) & (abs(b) == top)}.get(op, a == top)
        elif op[:3] in ("Max", "Min"):
            free = (a == 0) & (b == 0) & (np.signbit(a) < np.signbit(b))
            free |= (np.isnan(a) | np.isnan(b)) & (dtype == "bfloat16_t")
        elif op == "MulAddDst":
            all_four = [*values, a * values[1] + b]
            free = np.any([(x != 0) & (abs(x) < float(info.tiny)) for x in all_four], axis=0)
            free |= np.isneginf(a) & np.isneginf(values[1])
        bits, got = result.view(f"u{result.itemsize}").copy(), typed(result, dtype)
        sign = bits.dtype.type(1 << 8 * result.itemsize - 1)
        bits[np.isnan(got) | (got == 0) & (op in ("Div", "MulAddDst"))] ^= sign
        bits[free] = 0x5A5A
        return bits.view(result.dtype)


@pytest.mark.parametrize("reading", SPEC.points[POINT].readings)
def test_garbage_where_nothing_is_judged_passes_under_either_reading(reading):
    device = Garbage({POINT: reading})
    for case in cases_of("standard" if reading == "clamps" else "smoke"):
        assert failure_in(case, device) is None, case.id


def test_a_sweep_counts_only_the_inputs_that_it_judges():
    report = report_of(sweep, Garbage(), Scope(only=("arith/exp/half/keep",)))
    nans = 2 * 1023
    assert (report.verdict, report.effort.inputs) == ("conformant", nans + 6)
    report = report_of(sweep, Stuck(True), Scope(only=("arith/exp/half/keep",)))
    assert report.cases[0].failure.at.values["total"] == nans + 6


def test_an_element_that_is_not_judged_hits_no_bin():
    def hit(data):
        steps, meter = [st.Ln("half", data)], Meter(SPEC, ["vector"])
        return meter.measure(steps, run(steps).outcomes), meter.unread

    minus_one, minus_inf, zero = "00bc", "00fc", "0000"
    assert hit(minus_one) == ([], 1)
    assert any("value=nan" in name for name in hit(minus_inf + zero)[0])
    assert not any("value=nan" in name for name in hit(minus_one + zero)[0])


@pytest.mark.parametrize("reading", SPEC.points[POINT].readings)
def test_the_probe_shows_the_reading_and_holds_the_device_to_it(reading):
    class OnlyAbs(Simple):
        def evaluate(self, step, operands, saturate):
            self.readings[POINT] = reading if step["op"] == "Abs" else other
            return super().evaluate(step, operands, saturate)

    (other,) = SPEC.points[POINT].readings.keys() - {reading}
    only = ["arith/abs/int8", "arith/neg/int8"]
    report = certify(Simple({POINT: reading}), tier="smoke", only=only)
    assert report.verdict == "conformant"
    assert [each.taken for each in report.readings if each.point == POINT] == [reading]
    assert certify(OnlyAbs(), tier="smoke", only=only).verdict == "nonconformant"


def test_a_device_without_the_extension_is_never_asked_the_probe():
    device = Declaring(extensions=[])
    reports = [
        certify(device, tier="smoke", only=["arith", "probe"]),
        report_of(fuzz, device, Scope(), Budget(600, 20, True, hypothesis_examples=0)),
    ]
    for report in reports:
        assert report.verdict == "conformant"
        assert POINT not in {case.rule for case in report.cases}
        assert POINT not in {each.point for each in report.readings}


@pytest.mark.parametrize("listed", [["Muls"], [op for op in OPERANDS if op != "Sqrt"]])
def test_the_cases_of_an_op_that_the_hello_lacks_are_not_run(listed):
    ops = [op for op in Simple().hello()["ops"] if op in listed or op not in OPERANDS]
    report = certify(Declaring(ops=ops), tier="smoke", only="arith/*/*/saturation")
    assert (report.verdict, report.extensions["vector"]) == ("incomplete", "incomplete")
    for case in report.cases:
        is_listed = case.id.split("/")[1] in map(str.lower, listed)
        assert case.status == ("pass" if is_listed else "not-run"), case.id
