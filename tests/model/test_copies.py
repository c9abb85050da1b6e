from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as hs

from ascert.model import WorkLimitError, run
from ascert.model.memory import Memory, known_cells
from ascert.model.region import Region
from ascert.spec import steps as st
from ascert.spec.paths import INBOUND, OUTBOUND

dims = hs.tuples(
    *[hs.tuples(hs.integers(1, 5), hs.integers(0, 40) | hs.sampled_from([5000, 2**39]))] * 3
)


def out(**fields):
    return st.DataCopyPad(OUTBOUND, "int8_t", **{"dst": 0, "src": 0, "blockLen": 32} | fields)


@given(hs.integers(1, 12), dims)
def test_overlap_is_exactly_the_bytes_written_twice(length, dims):
    region = Region(7, length, dims)
    writes = Counter(start + i for start in region.starts() for i in range(length))
    found = {addr + i for addr, size in region.overlaps() for i in range(size)}
    assert found == {addr for addr, count in writes.items() if count > 1}


@given(
    hs.lists(
        hs.tuples(hs.integers(0, 20_000), hs.binary(min_size=1, max_size=8), hs.integers(1, 1500))
    ),
    dims,
)
def test_memory_behaves_as_a_dictionary(writes, dims):
    memory, plain = Memory(), {}
    for addr, data, times in writes:
        memory.write(addr, known_cells(data * times))
        plain.update(enumerate(data * times, addr))
    region = Region(4000, 100, dims)
    addresses = [start + i for start in region.starts() for i in range(100)]
    cells = memory.gather(region)
    assert [
        value if flag else None for value, flag in zip(cells[::2], cells[1::2], strict=True)
    ] == [plain.get(addr) for addr in addresses]


def test_the_widest_stride_is_really_exercised():
    stride = 2**40 - 1
    execution = run(
        [
            st.Write("UB", 0, "01" * 32 + "02" * 32),
            st.SetLoopModePara(OUTBOUND, 2, 1, 32, stride),
            out(),
            st.Read("GM", stride, 2),
        ]
    )
    assert execution.replies[-1] == {"data": "0202"}
    assert [warning.key for warning in execution.warnings] == ["model.loop-left-on"]


def test_an_enormous_copy_is_turned_away():
    with pytest.raises(WorkLimitError, match=r"limit\.blocks"):
        run([st.SetLoopModePara(OUTBOUND, 2**21 - 1, 2**21 - 1), out()])


@pytest.mark.parametrize(("stride", "overlaps"), [(32, False), (31, True), (64, True)])
def test_interleaving_is_told_from_overlap(stride, overlaps):
    execution = run(
        [st.SetLoopModePara(OUTBOUND, 2, 1, 0, stride), out(blockCount=2, dstStride=32)]
    )
    assert ("model.overlap" in [warning.key for warning in execution.warnings]) == overlaps


def test_an_error_carries_rule_parameter_value_and_range():
    (violation,) = run([st.SetLoopModePara(INBOUND, 2**21, 1)]).violations
    assert violation == ("loop.size.range", "range", ("loop1Size",), "2^21", "[0, 2^21 - 1]", 0)


@pytest.mark.parametrize("flushed", [True, False])
def test_changing_saturation_over_unflushed_half_atomics_is_warned_of(flushed):
    store = st.DataCopyPad(OUTBOUND, "half", 0, 0, 1, 2)
    steps = [
        st.SetAtomicAdd("half"),
        store,
        *[st.DataCacheCleanAndInvalid()] * flushed,
        st.SetCtrlSpr(48, 48, 1),
    ]
    keys = [warning.key for warning in run(steps).warnings]
    left_on = ["model.atomics-left-on", "model.field-left-changed"]
    assert keys == ["model.flush-hazard"] * (not flushed) + left_on


@pytest.mark.parametrize(
    ("pair", "value", "register"),
    [
        ((6, 8), 9, 0x1000000000000240),
        ((45, 45), 8, 0x1001000000000000),
        ((60, 60), 2, 0x2000000000000000),
    ],
)
def test_an_unmasked_value_spills_as_in_the_vendor_header(pair, value, register):
    steps = [st.SetCtrlSpr(*pair, value), st.GetCtrlSpr(0, 63)]
    assert run(steps, {"open.oversize-value": "spills"}).replies[-1] == {"value": register}
