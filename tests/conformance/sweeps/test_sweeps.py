import numpy as np
import pytest
from fake_devices import Declaring, target

from ascert.conformance import load_report
from ascert.conformance.certification import connect
from ascert.conformance.journal.entries import Origin
from ascert.conformance.journal.swept import MAX_RANGES, join_ranges
from ascert.conformance.results import Scope
from ascert.conformance.running.runner import Request
from ascert.conformance.sweeps.runner import sweep
from ascert.conformance.verdicts.record import conclude
from ascert.devices.simple import Simple
from ascert.devices.transport.sweep_inputs import input_bits
from ascert.spec.loader import load_spec

ONE = "cast/half-to-float/plain"


def swept(device, only):
    request = Request("sweep", load_spec(), Scope(only=(only,)), Origin())
    with connect(device, load_spec()) as executor:
        return conclude(sweep(executor, request)).report


@pytest.mark.slow
def test_every_narrow_source_passes_on_simple(cli, tmp_path):
    assert cli("sweep", "--out", tmp_path)[0] == 0
    report = load_report(tmp_path)
    assert report.effort.inputs > 100 * 65536
    assert not any(case.id.startswith("cast/float") for case in report.cases)


def test_mismatches_are_grouped_into_ranges_and_can_be_replayed(cli, tmp_path):
    fault = ["--target", "fault:widening-saturates"]
    assert cli("sweep", "--only", ONE, "--out", tmp_path, *fault)[0] == 1
    (case,) = load_report(tmp_path).cases
    assert case.wrong_inputs == [(0x7C00, 0x7FFF), (0xFC00, 0xFFFF)]
    assert [cli("replay", case.file, *fault)[0], cli("replay", case.file)[0]] == [1, 0]


def test_a_device_without_arrays_is_swept_in_hex():
    assert (
        swept(Simple({"open.power-on-48": "one"}), "cast/half-to-hifloat8").verdict == "conformant"
    )
    statuses = [
        case.status for case in swept(Declaring(ops=["Cast"]), "cast/half-to-hifloat8/round").cases
    ]
    assert statuses == ["pass", "not-run", "not-run"]


@pytest.mark.parametrize("device", ["ArraysDie", "ArraysTooShort"])
def test_no_whole_answer_is_no_pass(device):
    assert [case.status for case in swept(target(device), ONE).cases] == ["crash"]


@pytest.mark.parametrize("first", [0, 0x1FFFE, 0x7FFF0000, 2**32 - 5])
def test_an_input_is_its_operands_bits_wherever_the_chunk_starts(first):
    inputs = range(first, first + 5)
    (whole,) = input_bits("float", 1, first, 5)
    assert (whole.dtype, whole.tolist()) == (np.uint32, list(inputs))
    high, low = input_bits("half", 2, first, 5)
    assert list(zip(high, low, strict=True)) == [divmod(number, 1 << 16) for number in inputs]


def test_a_chunk_longer_than_the_pipe_arrives_whole(cli, tmp_path):
    only = ["--only", "cast/float-to-int64/round/wrap", "--shard", "1300/4096"]
    assert cli("sweep", *only, "--target", "simple", "--out", tmp_path)[0] == 0
    assert load_report(tmp_path).effort.inputs == 1 << 20


def test_too_many_ranges_keep_the_widest_gaps():
    inputs = np.append(np.arange(0, 1000, 2), 10**6)
    ranges = join_ranges(inputs, inputs)
    assert len(ranges) == MAX_RANGES
    assert ranges[-1] == (10**6, 10**6)
    assert all(any(low <= n <= high for low, high in ranges) for n in inputs)
