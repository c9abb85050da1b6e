"""Faults in the calls that set up atomics."""

from ascert.devices.simple.ctrl import SETTER_CODES

from .kinds import Misread, SideEffect
from .registry import fault
from .steps import atomic, call, get_ctrl, set_ctrl


@fault(
    "SetAtomicAdd leaves an earlier operation in place.",
    "SetAtomicAdd 未改写之前的操作类型。",
    call("SetAtomicMax", dtype="int32_t"),
    atomic("Add", "int32_t", 1, 2),
)
class AtomicAddKeepsOperation(Misread, op="SetAtomicAdd", instead={"op": "SetAtomicType"}): ...


@fault(
    "SetAtomicType resets the operation to add.",
    "SetAtomicType 把操作类型复位为累加。",
    set_ctrl(9, 10, 2),
    atomic("Type", "int32_t", 1, 2),
)
class AtomicTypeResetsOperation(Misread, op="SetAtomicType", instead={"op": "SetAtomicAdd"}): ...


@fault(
    "DisableDmaAtomic misses bit 8.",
    "DisableDmaAtomic 未清除第 8 位。",
    set_ctrl(6, 8, 4),
    call("DisableDmaAtomic"),
    get_ctrl(6, 8),
)
class DisableLeavesBit8(SideEffect, op="DisableDmaAtomic", keeps=(8, 8)): ...


@fault(
    "The atomic setters accept uint32_t.",
    "原子操作设置接口接受 uint32_t。",
    call("SetAtomicAdd", dtype="uint32_t"),
)
class AtomicsAcceptUint32(
    Misread,
    op=(*SETTER_CODES, "SetAtomicType"),
    where={"dtype": "uint32_t"},
    instead={"dtype": "int32_t"},
): ...
