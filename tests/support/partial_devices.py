"""Right devices that lack part of the core. Each dies if it is sent what it lacks."""

from pathlib import Path

from ascert.devices.faults import make
from ascert.devices.simple import Simple
from ascert.spec.loader import load_spec

CTRL_CALLS = {"SetCtrlSpr", "GetCtrlSpr", "ResetCtrlSpr"}
ATOMIC_CALLS = {"SetAtomicAdd", "SetAtomicMax", "SetAtomicMin", "SetAtomicType"}
ATOMIC_CALLS |= {"DisableDmaAtomic", "DataCacheCleanAndInvalid"}
DMA = {"write", "fill", "read", "DataCopy", "DataCopyPad", "SetLoopModePara", "ResetLoopModePara"}
DEFAULT, KEEPING, PER_CALL = 1 << 60, 1 << 60 | 1 << 59 | 1 << 48, 0


def target(name):
    return f"python:{Path(__file__).resolve()}:{name}"


class Partial:
    def __init__(self, keeps=lambda op: True, fault=None, **declared):
        self.inner, self.sent = make(fault) if fault else Simple(), []
        ops = [op for op in self.inner.hello()["ops"] if keeps(op)]
        self.declared = {"ops": ops, "extensions": []} | declared

    def hello(self):
        return self.inner.hello() | self.declared

    def run(self, steps):
        self.sent.append(steps)
        assert {step["op"] for step in steps} <= set(self.declared["ops"])
        return self.inner.run(steps)


class NoAtomics(Partial):
    """It has SetCtrlSpr, so its hello cannot say that the atomic fields are missing."""

    def __init__(self, **options):
        super().__init__(lambda op: op not in ATOMIC_CALLS, **options)

    def run(self, steps):
        for step in (step for step in steps if step["op"] == "SetCtrlSpr" and step["value"]):
            assert not 6 <= step["startBit"] <= step["endBit"] <= 10
        return super().run(steps)


class DmaOnly(Partial):
    def __init__(self, **options):
        super().__init__(DMA.__contains__, checks=False, gmBytes=1 << 20, **options)


class Fixed(Partial):
    """It behaves as `value`, and says that it behaves as `fixedCtrl`."""

    def __init__(self, value=KEEPING, **options):
        lacking = {*CTRL_CALLS, *ATOMIC_CALLS, "InitSocState"}
        super().__init__(lambda op: op not in lacking, **{"fixedCtrl": value} | options)
        self.setting = [
            {"op": "SetCtrlSpr", "startBit": f.bits[0], "endBit": f.bits[1], "value": code}
            for f in load_spec().fields.values()
            if (code := (value & f.mask) >> f.bits[0]) != f.default
        ]

    def run(self, steps):
        self.sent.append(steps)
        assert {step["op"] for step in steps} <= set(self.declared["ops"])
        return self.inner.run(self.setting + steps)[len(self.setting) :]
