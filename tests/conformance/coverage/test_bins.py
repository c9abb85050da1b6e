import pytest

from ascert.conformance.coverage.bins import bins_of_spec, rule_of
from ascert.conformance.coverage.meter import Meter
from ascert.model.prediction import predictions
from ascert.spec import steps as st
from ascert.spec.loader import load_spec

SPEC = load_spec()
SOURCE = st.Write("GM", 0, bytes(range(128)).hex())
LOAD = st.DataCopyPad("OUT_TO_UB", "int8_t", dst=0, src=0, blockLen=32)
READ = st.Read("UB", 0, 32)


def measured(*steps):
    meter = Meter(SPEC)
    meter.measure(steps, next(predictions(steps, SPEC, {})).outcomes)
    return meter


def shapes(meter):
    return {name for name in meter.hit if "/shape/" in name}


def test_a_copy_that_is_read_hits_the_bin_of_its_shape():
    meter = measured(SOURCE, LOAD, READ)
    name = "copy.blocks/shape/path=OUT_TO_UB,style=normal,atomics=off,loops=none,blocks=one"
    assert (shapes(meter), meter.unread) == ({name}, 0)


@pytest.mark.parametrize(
    "after",
    [[], [st.Read("UB", 32, 32)], [st.Read("GM", 0, 32)], [st.Fill("UB", 0, 32, 1), READ]],
    ids=["no-read", "beside", "other-memory", "overwritten"],
)
def test_a_copy_that_reaches_no_reply_hits_none(after):
    meter = measured(SOURCE, LOAD, *after)
    assert (shapes(meter), meter.unread) == (set(), 1)


def test_of_many_copies_to_one_place_only_the_last_counts():
    assert measured(SOURCE, *[LOAD] * 301, READ).unread == 300


def test_a_copy_counts_if_a_later_one_carries_its_bytes_to_a_read():
    store = st.DataCopyPad("UB_TO_OUT", "int8_t", dst=4096, src=0, blockLen=32)
    meter = measured(SOURCE, LOAD, store, st.Read("GM", 4096, 32))
    assert (len(shapes(meter)), meter.unread) == (2, 0)


@pytest.mark.parametrize(("bit", "unread"), [(53, 0), (59, 1)])
def test_a_set_counts_only_if_its_own_field_is_read(bit, unread):
    assert measured(st.SetCtrlSpr(53, 53, 1), st.GetCtrlSpr(bit, bit)).unread == unread


@pytest.mark.parametrize(("value", "name"), [(0, "zero"), (1 << 31, "sign-bit"), (7, None)])
def test_a_fill_value_is_classed_by_its_bits(value, name):
    load = st.DataCopyPad("OUT_TO_UB", "float", 0, 0, blockLen=8, isPad=True, paddingValue=value)
    hit = [each for each in measured(SOURCE, load, READ).hit if "/special-fill/" in each]
    assert [each.rpartition("=")[2] for each in hit] == ([name] if name else [])


def test_each_bin_has_one_name_under_a_rule_and_is_reachable_or_left_out():
    bins = bins_of_spec(SPEC, st.EXTENSIONS)
    assert len(set(bins.names)) == len(bins.names)
    assert {rule_of(name) for name in bins.names} <= SPEC.rules.keys()
    assert bins.left_out.keys().isdisjoint(bins.names)


def test_bins_can_be_taken_back_or_counted_from_elsewhere():
    steps = [SOURCE, LOAD, READ]
    outcomes = next(predictions(steps, SPEC, {})).outcomes
    meter = Meter(SPEC)
    found = sorted(meter.measure(steps, outcomes))
    assert len(found) > 3 and meter.measure(steps, outcomes) == []
    meter.take_back(found)
    meter.count_as_hit(found[::2])
    assert sorted(meter.measure(steps, outcomes)) == found[1::2]
    assert meter.hit == set(found)
