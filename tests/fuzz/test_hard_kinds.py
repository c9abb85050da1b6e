"""The generator alone finds bugs of each kind that hides from fixed cases."""

import numpy as np
import pytest
from fuzzing import search

from ascert.conformance.journal.entries import Shrunk
from ascert.conformance.running.worker import Worker
from ascert.devices.faults import make
from ascert.devices.simple import Simple
from ascert.fuzz.batch import Mix

pytestmark = pytest.mark.unmeasured

COPYING = ["write", "fill", "read", "SetLoopModePara", "ResetLoopModePara", "DataCopyPad"]


@pytest.fixture(autouse=True)
def _no_shrinking(monkeypatch):
    """Nothing here reads the shrunk program, and a long one takes longer to shrink than to find."""
    monkeypatch.setattr(Worker, "shrink", lambda _, task: Shrunk(task.case, task.failure, False))


class Narrowed(Simple):
    """Declares only the calls that bear on its bug, which keeps the test short."""

    declared = COPYING

    def hello(self):
        return super().hello() | {"ops": self.declared}


class CacheIgnoresOneStride(Narrowed):
    last = None

    def power_on(self):
        super().power_on()
        self.last = None

    def iterations(self, step, loop):
        key = step, loop._replace(dst2=0)
        if not self.last or self.last[0] != key:
            self.last = key, super().iterations(step, loop)
        return self.last[1]


class FoldsLoopsThatLineUpOnOneSide(Narrowed):
    def iterations(self, step, loop):
        if loop.size1 > 2 and loop.src2 == loop.size1 * loop.src1 > 0:
            loop = loop._replace(dst2=loop.size1 * loop.dst1)
        return super().iterations(step, loop)


class LosesCarryInsideABlock(Narrowed):
    def scatter(self, memory, targets, blocks):
        kept = [block[: 2**36 - addr % 2**36] for addr, block in zip(targets, blocks, strict=True)]
        return super().scatter(memory, targets, kept if len(targets) > 1 else blocks)


class BoundsWrapIn32Bits(Narrowed):
    def check_bounds(self, step, layout, loop):
        stride = loop.dst1 if step["type"] == "OUT_TO_UB" else loop.src1
        if (loop.size1 - 1) * stride == 2**32:
            self.max_blocks = 0  # so that it answers at once, with the wrong kind of refusal
        else:
            self.max_blocks = Simple.max_blocks
            super().check_bounds(step, layout, loop)


class LosesCopy256(Narrowed):
    def power_on(self):
        super().power_on()
        self.copies = 0

    def copy(self, step, layout):
        self.copies += 1
        return {} if self.copies == 256 else super().copy(step, layout)


class FastPathMissesLoneLane(Narrowed):
    declared = ("Add",)

    def vector_result(self, step):
        result = super().vector_result(step)
        if step["dtype"] == "float" and result.size > 64:
            is_odd = ~((result >= 1) & (result < 100))
            if is_odd.sum() == 1:
                return np.where(is_odd, np.float32(1), result)
        return result


class LosesTailPast255Vectors(Narrowed):
    declared = ("Add",)

    def vector_result(self, step):
        result = super().vector_result(step).copy()
        if result.nbytes > 255 * 256 and result.nbytes % 256:
            result[-1] = result[0]
        return result


@pytest.mark.mostly_slow
@pytest.mark.parametrize("device", Narrowed.__subclasses__(), ids=lambda device: device.__name__)
def test_it_is_found(device):
    assert search(device(), 3000, fail_fast=True, mix=Mix(0)).search.found


def is_found(fault, **declared):
    device = make(fault)
    hello = device.hello() | declared
    device.hello = lambda: hello
    return search(device, 3000, fail_fast=True, mix=Mix(0)).search.found


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["wide-outer-size-skips-l1", "wide-outer-size-has-21-bits"])
def test_a_contested_size_meets_another_path_and_a_copy(fault):
    assert is_found(fault, ops=COPYING, dtypes=["int8_t"])


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("fault", "ops"),
    [
        ("ctrl-generation-wraps", ["Add", "SetCtrlSpr"]),
        ("self-subtraction-is-zero", ["Sub", "SetCtrlSpr"]),
        ("corner-tile-skips-depth-tail", ["Mmad"]),
        ("resident-matrix-ignores-bit-45", ["Mmad", "SetCtrlSpr"]),
        ("error-record-keeps-param", COPYING),
        ("preset-survives-power-on", [*COPYING, "SetPadValue"]),
        ("check-memo-omits-path", COPYING),
        ("bounds-assume-nested-loops", COPYING),
        ("refused-copy-loads-pad-value", [*COPYING, "SetPadValue"]),
        ("read-buffer-misses-atomics", ["write", "read", "DataCopy", "SetCtrlSpr"]),
        ("zero-block-skipped-for-max-min", ["write", "read", "DataCopy", "SetCtrlSpr"]),
    ],
)
def test_a_seeded_fault_of_each_further_kind_is_found(fault, ops):
    assert is_found(fault, ops=ops)
