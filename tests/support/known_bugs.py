"""Devices with bugs that the tests of blame and of causes know, beside the seeded faults."""

import numpy as np

from ascert.devices.faults import make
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


class SpoilsOneLane(Simple):
    def cast(self, step, src):
        result = super().cast(step, src).copy()
        result[37::64] ^= 1
        return result


class FlushesSubnormals(Simple):
    def cast(self, step, src):
        if (step["srcType"], step["dstType"]) == ("half", "float"):
            src = np.where(src & 0x7C00, src, src & 0x8000)
        return super().cast(step, src)


class LosesTheSign(Simple):
    def cast(self, step, src):
        result = super().cast(step, src)
        return (
            result & 0x7FFF if (step["srcType"], step["dstType"]) == ("int8_t", "half") else result
        )


class Having(Simple):
    """It has each of these devices' bugs: a step gets the first of their replies that is wrong."""

    def __init__(self, *bugs):
        super().__init__()
        self.parts = [make(bug) if isinstance(bug, str) else bug for bug in bugs]
        self.runs = 0

    def run(self, steps):
        self.runs += 1
        rows = zip(super().run(steps), *(part.run(steps) for part in self.parts), strict=True)
        return [next((each for each in rest if each != right), right) for right, *rest in rows]


class TwoInexactCasts(Having):
    """Two bugs under one rule."""

    def __init__(self):
        super().__init__(FlushesSubnormals(), LosesTheSign())

    def run_arrays(self, steps):
        return self.parts[steps[-1]["srcType"] != "half"].run_arrays(steps)
