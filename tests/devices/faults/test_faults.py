"""Every seeded fault is a real violation, shows on its witness and survives any program."""

import random
import re
from typing import get_type_hints

import numpy as np
import pytest

from ascert.conformance import judge
from ascert.devices.faults import FAULTS, make
from ascert.devices.faults import steps as s
from ascert.devices.faults.kinds import Faulty
from ascert.devices.faults.steps import OUT, loop, pad_copy
from ascert.devices.simple import READINGS, Simple, memory
from ascert.devices.simple.elementwise import OPERANDS
from ascert.devices.simple.formats import STORAGE, elements_of
from ascert.devices.simple.loops import SIZES

each_fault = pytest.mark.parametrize("fault", FAULTS.values(), ids=list(FAULTS))
VECTOR_OPS = ("Cast", "Add", "Sub", "Mul", *OPERANDS)
VECTORS = ("src", "src0", "src1", "dst")
EXTENSIONS = ("vector", "four-bit", "l1", "cube")


def judged(replies):
    """Replies without warnings and messages, which are free text."""
    return [
        (reply.get("data"), reply.get("value"), *map(reply.get("error", {}).get, ("kind", "param")))
        for reply in replies
    ]


def answers(device, fault):
    device.run(fault.before)
    return judged(device.run(fault.witness))


class Consulted(dict):
    """Readings that note which open points were looked up."""

    def __init__(self, readings):
        super().__init__(readings)
        self.points = set()

    def __getitem__(self, point):
        self.points.add(point)
        return super().__getitem__(point)


def legal_answers(fault, product, chosen):
    """The answers under every combination of the readings that the witness meets."""
    device = Simple(chosen, product)
    device.readings = Consulted(device.readings)
    replies = answers(device, fault)
    if undecided := device.readings.points - chosen.keys():
        point = min(undecided)
        for reading in READINGS[point]:
            yield from legal_answers(fault, product, chosen | {point: reading})
    else:
        yield chosen, replies


@pytest.mark.slow
@each_fault
def test_no_legal_reading_gives_the_replies_to_the_witness(fault):
    device = make(fault.name)
    faulty = answers(device, fault)
    assert faulty != answers(Simple(), fault)
    for readings, legal in legal_answers(fault, device.product, {}):
        assert faulty != legal, readings


@each_fault
def test_the_model_fails_the_fault_on_its_witness_and_passes_simple(fault):
    """The judge raises an error on a program that is outside the suite."""
    device = make(fault.name)
    device.run(fault.before)
    assert judge(fault.witness, device.run(fault.witness), product=device.product)
    right = Simple(product=device.product).run(fault.witness)
    assert judge(fault.witness, right, product=device.product) is None


@each_fault
def test_the_witness_reads_no_undefined_byte(fault, monkeypatch):
    usual = answers(Simple(), fault)
    monkeypatch.setattr(memory, "JUNK", bytes(memory.PAGE))
    assert answers(Simple(), fault) == usual


@pytest.mark.parametrize("name", [name for name, fault in FAULTS.items() if fault.before])
def test_a_leak_between_runs_needs_the_earlier_run(name):
    witness = FAULTS[name].witness
    assert make(name).run(witness) == Simple().run(witness)


@pytest.mark.parametrize(
    "name", [name for name, fault in FAULTS.items() if fault.witness[-1]["op"] in VECTOR_OPS]
)
def test_numeric_faults_show_through_arrays(name):
    *setup, last = FAULTS[name].witness
    dtype = last.get("srcType") or last["dtype"]
    arrays = {key: elements_of(last[key], dtype) for key in VECTORS if key in last}
    result = make(name).run_arrays([*setup, last | arrays])
    assert result.tobytes().hex() == make(name).run([*setup, last])[-1]["data"]
    assert result.tobytes() != Simple().run_arrays([*setup, last | arrays]).tobytes()


EXTENSION_STEPS = s.flat(
    s.elementwise("Muls", "half", 3.0, 0.1),
    s.elementwise("Max", "int16_t", -1, 1),
    s.elementwise("Neg", "float", 1.0),
    s.elementwise("MulAddDst", "half", 3.0, 0.1, 1.0),
    s.cast("half", s.INT4, 2.5, 9.0),
    s.cast(s.BF16, s.E2M1, 2.5, 9.0, trait="UNKNOWN"),
    s.widen(s.INT4, "half", 1, 9),
    s.moved(s.L1, loop(s.L1, 2, 2, 32, 32, 64, 64), s.copy(s.L1), s.reset_loop(s.L1)),
    s.moved(s.L1, pad_copy(s.L1, src=1, blockCount=2, blockLen=5, isPad=True, leftPadding=1)),
    s.converted("half", 0.1, 1e6),
)


def faults_of(extension):
    return [f for f in FAULTS.values() if getattr(f.device, "extension", None) == extension]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_the_faults_of_an_extension_show_nowhere_else(extension):
    devices = [fault.device() for fault in faults_of(extension)]
    others = [fault for name in EXTENSIONS if name != extension for fault in faults_of(name)]
    for fault in faults_of(None)[::5] + others:
        expected = Faulty().run(fault.witness)
        assert [d.name for d in devices if d.run(fault.witness) != expected] == [], fault.name


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_the_faults_of_an_extension_differ(extension):
    faults = faults_of(extension)
    replies = {str([answers(fault.device(), other) for other in faults]) for fault in faults}
    assert len(replies) == len(faults) > 0


def test_no_fault_of_the_core_reaches_plain_steps_of_an_extension():
    expected = Simple().run(EXTENSION_STEPS)
    devices = [fault.device() for fault in faults_of(None)]
    core = [device for device in devices if device.product == "ascend950"]
    assert [device.name for device in core if device.run(EXTENSION_STEPS) != expected] == []


def varied(step, rng):
    """The step with random operands, or with one number moved to an edge of its C type."""
    if step["op"] in VECTOR_OPS:
        size = rng.choice([0, 1, 3, 65]) * STORAGE[step.get("srcType") or step["dtype"]].itemsize
        return step | {k: rng.randbytes(size).hex() for k in VECTORS if k in step}
    edges = {
        "Bit": [-128, -1, 0, 6, 48, 63, 64, 127],
        "value": [-(2**63), -1, 3, 7, 2**63 - 1],
        "Size": [0, 3, 2**21, 2**32 - 1],
        "Stride": [0, 1, 32, 2**21, 2**40 - 1, 2**63 - 1],
        "block": [0, 1, 6, 2**16 - 1],
        "Padding": [0, 1, 32, 255],
    }
    choices = [(key, values) for part, values in edges.items() for key in step if part in key]
    if not choices or rng.random() < 0.4:
        return step
    key, values = rng.choice(choices)
    return step | {key: rng.choice(values)}


@pytest.fixture(scope="module")
def programs():
    """Steps of all the witnesses, mixed and varied, with what `simple` answers."""
    rng = random.Random(1)
    pool = [step for fault in FAULTS.values() for step in fault.witness]
    # Loops that are long and yet within the work limit would only make the test slow.
    pool = [step for step in pool if not any(256 <= step.get(size, 0) < 2**22 for size in SIZES)]
    mixed = [[varied(rng.choice(pool), rng) for _ in range(12)] for _ in range(80)]
    return [(steps, Simple().run(steps)) for steps in mixed]


@pytest.mark.slow
@each_fault
def test_a_fault_answers_any_program_in_the_right_shape(fault, programs):
    device = fault.device()
    for steps, expected in programs:
        for reply, right in zip(device.run(steps), expected, strict=True):
            same_size = len(reply.get("data", "")) == len(right.get("data", ""))
            assert same_size or fault.name in ("output-too-short", "output-too-long")
            assert np.iinfo(np.int64).min <= reply.get("value", 0) <= np.iinfo(np.int64).max


def test_the_base_of_the_faults_has_none(programs):
    assert all(Faulty().run(steps) == expected for steps, expected in programs)


def test_a_huge_loop_that_a_fault_lets_through_is_refused():
    replies = make("loop-size-checked-signed").run([loop(OUT, 2**31, 2**31), pad_copy(OUT)])
    assert ["error" in reply for reply in replies] == [False, True]


@each_fault
def test_names_and_descriptions(fault):
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)+", fault.name)
    assert make(fault.name).hello()["name"] == f"fault:{fault.name}"
    assert not re.search(r"[\u4e00-\u9fff]", fault.en)
    assert re.search(r"[\u4e00-\u9fff]", fault.zh)


@each_fault
def test_each_setting_is_one_that_its_kind_declares(fault):
    settings = {name for name, value in vars(fault.device).items() if not callable(value)}
    declared = {*get_type_hints(fault.device), *dir(fault.device.__base__)}
    assert {name for name in settings if not name.startswith("__")} <= declared


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(ValueError, match="reset-writes-zero"):
        make("reset-write-zero")
