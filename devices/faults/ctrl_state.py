"""Faults in how CTRL starts, lasts and is left alone by other calls."""

from ascert.devices.simple.core import Step
from ascert.devices.simple.ctrl import DEFAULT, field

from .kinds import Faulty, SideEffect
from .registry import fault
from .steps import (
    E4M3,
    OUT,
    bits,
    call,
    cast,
    get_ctrl,
    mmad,
    pad_copy,
    reset_ctrl,
    reset_loop,
    set_ctrl,
    stored,
    vector,
)


@fault(
    "CTRL reads back correctly but has no effect on numbers.",
    "CTRL 能正确回读，但对数值计算不起作用。",
    bits(b48=1),
    vector("Add", "half", 60000.0, 10000.0),
)
class CtrlStoredButIgnored(Faulty):
    def bit(self, number: int) -> bool:
        return bool(DEFAULT >> number & 1)


@fault("Bit 60 is 0 at power-on.", "上电时第 60 位为 0。", get_ctrl(60, 60))
class PowerOnBit60Clear(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.put(60, 60, 0)


class SurvivesPowerOn(Faulty):
    """Keeps some bits of CTRL from the run before."""

    kept: tuple[int, int]
    ctrl: int = 0

    def power_on(self) -> None:
        old = field(self.ctrl, *self.kept)
        super().power_on()
        self.put(*self.kept, old)


@fault(
    "Bit 59 is inherited from the run before.",
    "第 59 位沿用了上一次运行的值。",
    get_ctrl(59, 59),
    before=bits(b59=1),
)
class Bit59SurvivesPowerOn(SurvivesPowerOn, kept=(59, 59)): ...


@fault(
    "Atomics left on by one run are still on in the next.",
    "上一次运行未关闭的原子操作在下一次运行中仍然生效。",
    stored("float", 1.0, 2.0, pad_copy(OUT, dtype="float")),
    before=set_ctrl(6, 8, 1),
)
class AtomicsSurvivePowerOn(SurvivesPowerOn, kept=(6, 10)): ...


@fault(
    "InitSocState clears bit 48.",
    "InitSocState 清除了第 48 位。",
    bits(b48=1),
    call("InitSocState"),
    get_ctrl(48, 48),
)
class InitClearsBit48(SideEffect, op="InitSocState", writes=(48, 48, 0)): ...


@fault(
    "InitSocState keeps bit 50 as well as bit 48.",
    "InitSocState 除第 48 位外还保留了第 50 位。",
    bits(b50=1),
    call("InitSocState"),
    get_ctrl(50, 50),
)
class InitKeepsBit50(SideEffect, op="InitSocState", keeps=(50, 50)): ...


@fault(
    "Clearing bit 60 loses bit 59.",
    "清除第 60 位时丢失了第 59 位。",
    bits(b59=1, b60=0),
    bits(b60=1),
    get_ctrl(59, 59),
)
class ClearingBit60LosesBit59(
    SideEffect, op="SetCtrlSpr", where={"startBit": 60, "value": 0}, writes=(59, 59, 0)
): ...


@fault(
    "Cleaning the cache clears bit 48.",
    "刷新缓存时清除了第 48 位。",
    bits(b48=1),
    call("DataCacheCleanAndInvalid"),
    get_ctrl(48, 48),
)
class CacheCleanClearsBit48(SideEffect, op="DataCacheCleanAndInvalid", writes=(48, 48, 0)): ...


@fault(
    "Bit 45 lasts for one Mmad only.",
    "第 45 位只对一次 Mmad 有效。",
    bits(b45=1),
    [mmad(E4M3, E4M3, 0x08, 0x08)] * 2,
)
class MmadClearsBit45(SideEffect, op="Mmad", writes=(45, 45, 0)): ...


@fault(
    "A Cast sets bit 60 again.",
    "Cast 执行后把第 60 位重新置 1。",
    bits(b60=0),
    cast("float", "half", 1.0),
    get_ctrl(60, 60),
)
class CastRestoresBit60(SideEffect, op="Cast", writes=(60, 60, 1)): ...


@fault(
    "ResetLoopModePara turns atomics off.",
    "ResetLoopModePara 关闭了原子操作。",
    set_ctrl(6, 8, 1),
    reset_loop(OUT),
    get_ctrl(6, 8),
)
class LoopResetDisablesAtomics(SideEffect, op="ResetLoopModePara", writes=(6, 8, 0)): ...


class StaleCopy(SideEffect):
    """Computes with a copy of CTRL, which the calls named by `missed` do not refresh."""

    missed: tuple[str, ...]

    def power_on(self) -> None:
        super().power_on()
        self.copy_of_ctrl = self.ctrl

    def after(self, step: Step) -> None:
        if self.ctrl != self.ctrl_before and step["op"] not in self.missed:
            self.copy_of_ctrl = self.ctrl

    def bit(self, number: int) -> bool:
        return bool(self.copy_of_ctrl >> number & 1)


@fault(
    "After ResetCtrlSpr a bit reads as reset but still acts.",
    "ResetCtrlSpr 之后回读已复位，但该位仍在起作用。",
    bits(b48=1),
    reset_ctrl(48, 48),
    vector("Add", "half", 60000.0, 10000.0),
)
class ResetDoesNotReachCompute(StaleCopy, missed=("ResetCtrlSpr",)): ...


@fault(
    "After InitSocState a bit reads as reset but still acts.",
    "InitSocState 之后回读已复位，但该位仍在起作用。",
    bits(b53=1),
    call("InitSocState"),
    vector("Add", "int8_t", 127, 1),
)
class InitDoesNotReachCompute(StaleCopy, missed=("InitSocState",)): ...


@fault(
    "The first Cast of a kind fixes saturation for the rest of the run.",
    "同类 Cast 的饱和模式在首次执行后即固定不变。",
    bits(b48=0),
    cast("float", "half", 1e6),
    bits(b48=1),
    cast("float", "half", 1e6),
)
class CastCachesSaturation(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.decided: dict[tuple[str, str, str], bool] = {}

    def cast_saturates(self, step: Step) -> bool:
        kind = step["srcType"], step["dstType"], step["satMode"]
        return self.decided.setdefault(kind, super().cast_saturates(step))
