"""Faults in how CTRL is read, borrowed, and passed on to the units that keep a copy of it."""

from collections.abc import Iterator
from contextlib import contextmanager

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.ctrl import DEFAULT, SETTER_CODES, field, ones
from ascert.devices.simple.formats import Array

from .kinds import Faulty, SideEffect
from .registry import fault
from .steps import (
    HIF8,
    OUT,
    bits,
    call,
    cast,
    get_ctrl,
    mmad,
    pad_copy,
    set_ctrl,
    stored,
    vector,
    widen,
)

TYPE_BITS, OP_BITS = 0b111 << 6, 0b11 << 9


def written(step: Step) -> int:
    """The bits of CTRL that an accepted step writes."""
    if step["op"] in ("SetCtrlSpr", "ResetCtrlSpr"):
        return ones(step["startBit"], step["endBit"]) << int(step["startBit"])
    if step["op"] in SETTER_CODES:
        return TYPE_BITS | OP_BITS
    if step["op"] in ("SetAtomicType", "DisableDmaAtomic"):
        return TYPE_BITS
    return 2**64 - 1 if step["op"] == "InitSocState" else 0


class LocalCopy(Faulty):
    """The vector unit or the store unit works from its own copy of the bits in `mask`."""

    unit: str
    mask: int

    def power_on(self) -> None:
        super().power_on()
        self.local = self.ctrl

    def take(self, mask: int) -> None:
        self.local = self.local & ~mask | self.ctrl & mask

    def update(self, step: Step) -> None:
        raise NotImplementedError

    def execute(self, step: Step) -> Reply:
        reply = super().execute(step)
        self.update(step)
        return reply

    @contextmanager
    def seen_by(self, unit: str) -> Iterator[None]:
        ctrl = self.ctrl
        if unit == self.unit:
            self.ctrl = ctrl & ~self.mask | self.local & self.mask
        try:
            yield
        finally:
            self.ctrl = ctrl

    def vector_result(self, step: Step) -> Array:
        with self.seen_by("vector"):
            return super().vector_result(step)

    def store(self, targets: list[int], blocks: list[bytes]) -> Reply:
        with self.seen_by("store"):
            return super().store(targets, blocks)


@fault(
    "The vector unit's copy of bits 48 and 59 misses the writes made while bit 60 is 0.",
    "CTRL[60] 为 0 期间对 CTRL[48] 和 CTRL[59] 的写入不会同步到矢量单元的副本。",
    bits(b60=0, b59=1),
    bits(b60=1),
    cast("float", "int16_t", 40000.0),
)
class GlobalBitsWriteGated(LocalCopy, unit="vector", mask=1 << 48 | 1 << 59):
    def update(self, step: Step) -> None:
        if self.bit(60):
            self.take(written(step))


@fault(
    "InitSocState keeps bit 48 in CTRL, but resets the vector unit's copy of it.",
    "InitSocState 保留了 CTRL[48]，却复位了矢量单元中该位的副本。",
    bits(b48=1),
    call("InitSocState"),
    vector("Add", "half", 60000.0, 60000.0),
)
class InitResetsVectorCopy(LocalCopy, unit="vector", mask=1 << 48):
    def update(self, step: Step) -> None:
        self.take(written(step))
        if step["op"] == "InitSocState":
            self.local = DEFAULT


@fault(
    "The store unit is clock-gated while atomics are off, and misses an operation written then.",
    "原子操作关闭时搬出单元的时钟被门控，此时写入的 CTRL[10:9] 不会生效。",
    stored("float", 1.0, 2.0, set_ctrl(9, 10, 1), set_ctrl(6, 8, 1), pad_copy(OUT, dtype="float")),
)
class OperationWriteClockGated(LocalCopy, unit="store", mask=OP_BITS):
    def update(self, step: Step) -> None:
        if self.ctrl & TYPE_BITS or step["op"] == "InitSocState":
            self.take(written(step))


@fault(
    "The atomic unit samples bit 48 only when an atomic field is written.",
    "原子单元只在写原子操作位域时采样 CTRL[48]。",
    bits(b48=0),
    call("SetAtomicAdd", dtype="half"),
    call("DataCacheCleanAndInvalid"),
    bits(b48=1),
    stored("half", 60000.0, 60000.0, pad_copy(OUT, dtype="half")),
)
class AtomicUnitSamplesSaturation(LocalCopy, unit="store", mask=1 << 48):
    def update(self, step: Step) -> None:
        if written(step) & (TYPE_BITS | OP_BITS):
            self.take(self.mask)


@fault(
    "A SetCtrlSpr equal to the last write of its field is skipped, even after an atomic setter.",
    "与该位域上次写入相同的 SetCtrlSpr 被跳过，即使其间 SetAtomic 类接口已改写该位域。",
    set_ctrl(6, 8, 1),
    call("SetAtomicMax", dtype="half"),
    set_ctrl(6, 8, 1),
    get_ctrl(6, 8),
)
class CtrlFilterMissesSetters(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.last: dict[int, int] = {}

    def set_ctrl_spr(self, step: Step) -> Reply:
        self.check_writable(step)
        if self.last.get(written(step)) != step["value"]:
            super().set_ctrl_spr(step)
            self.last[written(step)] = step["value"]
        return {}

    def execute(self, step: Step) -> Reply:
        reply = super().execute(step)
        if step["op"] in ("ResetCtrlSpr", "InitSocState", "DisableDmaAtomic"):
            self.last = {mask: v for mask, v in self.last.items() if not mask & written(step)}
        return reply


@fault(
    "GetCtrlSpr returns up to 32 bits through an int32, so a range of 32 is sign-extended.",
    "GetCtrlSpr 经 int32 返回不超过 32 位的位段，恰为 32 位时结果被符号扩展。",
    get_ctrl(29, 60),
)
class GetSignExtendsWord(Faulty):
    def get_ctrl_spr(self, step: Step) -> Reply:
        value = super().get_ctrl_spr(step)["value"]
        negative = step["endBit"] - step["startBit"] < 32 and value >> 31
        return {"value": value - 2**32 if negative else value}


@fault(
    "GetCtrlSpr of up to 32 bits reads only the 32-bit word that holds startBit.",
    "GetCtrlSpr 读取不超过 32 位的位段时，只访问 startBit 所在的 32 位字。",
    bits(b45=1),
    get_ctrl(24, 47),
)
class NarrowGetReadsOneWord(Faulty):
    def get_ctrl_spr(self, step: Step) -> Reply:
        reply = super().get_ctrl_spr(step)
        start, end = step["startBit"], step["endBit"]
        if start < 32 <= end < start + 32:
            return {"value": field(self.ctrl, start, 31)}
        return reply


@fault(
    "Mmad on hifloat8 borrows bit 45, and afterwards clears it instead of restoring it.",
    "hifloat8 的 Mmad 借用 CTRL[45]，结束后将其清零而不是恢复原值。",
    bits(b45=1),
    mmad(HIF8, HIF8, 1.0, 1.0),
    get_ctrl(45, 45),
)
class Hifloat8MmadBorrowsBit45(
    SideEffect, op="Mmad", where={"aType": HIF8}, writes=(45, 45, 0)
): ...


@fault(
    "The routine for int16 to uint32 clears bit 59 in order to clamp, and does not restore it.",
    "int16 转 uint32 的例程为了饱和而清零 CTRL[59]，之后没有恢复。",
    bits(b59=1),
    widen("int16_t", "uint32_t", 1),
    get_ctrl(59, 59),
)
class ClampingCastBorrowsBit59(
    SideEffect, op="Cast", where={"srcType": "int16_t", "dstType": "uint32_t"}, writes=(59, 59, 0)
): ...
