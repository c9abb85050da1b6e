"""Devices with bugs that the tests of blame and of causes know, beside the seeded faults."""

from ascert.devices.faults import FAULTS
from ascert.devices.simple import Simple


class KeepsNan(Simple):
    """Its clamp lets NaN through."""

    def keeps_nan(self, step):
        return step["dstType"] != "hifloat8_t"


class IgnoresBit60(Simple):
    def bit(self, number):
        return 0 if number == 60 else super().bit(number)


class NeverSaturates(Simple):
    def cast_saturates(self, step):
        return step["dstType"] != "half" and super().cast_saturates(step)


def having(*faults):
    """One device with all of these seeded faults."""
    return type("Buggy", (*(FAULTS[name].device for name in faults), Simple), {})()
