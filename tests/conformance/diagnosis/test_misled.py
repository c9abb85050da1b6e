"""Causes on devices whose probes show a reading that the device does not keep to."""

import pytest

from ascert.conformance import certify
from ascert.devices.faults import make
from ascert.devices.simple import Simple

pytestmark = pytest.mark.unmeasured
MULS = ["arith/add/int32", "arith/sub/int32", "arith/mul/half"]


def test_what_a_misled_probe_fails_follows_the_bug_that_misled_it():
    report = certify(make("bit-53-inverted"), only=MULS)
    (cause,) = report.causes
    assert cause.rule == "ctrl.field.integer-saturation"
    assert not cause.example.startswith("arith/mul/half")
    assert any(key.startswith("arith/mul/half") for key in cause.cases)
    assert cause.elsewhere is None  # those of Mul do not meet its condition


def test_another_reading_is_not_hidden_under_a_bug_that_does_not_touch_its_probe():
    class Device(type(make("atomic-min-keeps-subnormals")), type(make("bit-53-inverted"))):
        pass

    report = certify(Device(), only=["arith/add/int32", "atomic/half/min"])
    assert {cause.rule for cause in report.causes} == {
        "atomic.apply",
        "ctrl.field.integer-saturation",
    }


def test_an_exception_to_a_reading_is_named_as_the_other_reading():
    (cause,) = certify(make("wide-outer-size-inbound-only"), only="loop/ub-to-out/limits").causes
    assert cause.as_if.in_("en") == "the reading of open.loop2-size were 21-bits, and not 22-bits"


def test_a_device_that_does_not_take_the_required_reading_is_told_which_it_takes():
    required = {"open.atomic-subnormals": "flushed"}
    (cause,) = certify(Simple(), only="atomic/half/min", readings=required).causes
    assert cause.as_if.in_("zh").strip() == "open.atomic-subnormals 的解读是 kept，而非 flushed"
