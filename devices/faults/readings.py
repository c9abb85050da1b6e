"""Devices that do not keep to one reading of an open point.

Each answer is legal on its own, so each witness holds two that cannot both be.
"""

from ascert.devices.simple.core import Step

from .kinds import Misread, TwoReadings
from .registry import fault
from .steps import IN, OUT, atomic, bits, cast, loop, pad_copy, reset_ctrl, set_ctrl, vector


@fault(
    "Oversize values are refused, but negative ones are masked.",
    "过大的值被拒绝，负值却被掩码后写入。",
    set_ctrl(53, 53, 2),
    set_ctrl(53, 53, -1),
)
class NegativeValueMasked(TwoReadings, takes={"open.oversize-value": "masked"}):
    def applies(self, step: Step) -> bool:
        return bool(step.get("value", 0) < 0)


@fault(
    "Oversize values are refused unless their low 32 bits fit.",
    "过大的值只要低 32 位合法就不被拒绝。",
    set_ctrl(53, 53, 2),
    set_ctrl(53, 53, 2**32),
)
class ValueCheckedIn32Bits(Misread, op="SetCtrlSpr"):
    def sees(self, step: Step) -> Step:
        return {"value": step["value"] % 2**32}


@fault(
    "Part of a field is refused by Set and accepted by Reset.",
    "位域的一部分被 Set 拒绝，却被 Reset 接受。",
    set_ctrl(7, 7, 1),
    reset_ctrl(7, 7),
)
class PartialFieldOnlyInReset(
    TwoReadings, takes={"open.partial-field": "accepted"}, op="ResetCtrlSpr"
): ...


@fault(
    "The reserved type code is stored, the reserved operation refused.",
    "保留的类型编码被保存，保留的操作编码却被拒绝。",
    set_ctrl(6, 8, 7),
    reset_ctrl(6, 8),
    set_ctrl(9, 10, 3),
)
class ReservedCodesTreatedApart(
    TwoReadings, takes={"open.reserved-code": "refused"}, where={"startBit": 9, "value": 3}
): ...


@fault(
    "A second Set replaces the first inbound and is refused outbound.",
    "第二次 Set 在搬入方向覆盖前一次，在搬出方向却被拒绝。",
    [loop(IN, 2)] * 2,
    [loop(OUT, 2)] * 2,
)
class SecondSetDependsOnPath(TwoReadings, takes={"open.second-set": "refused"}, path=OUT): ...


@fault(
    "An unaligned GM start under loop mode is refused inbound only.",
    "loop mode 下未对齐的 GM 起始地址只在搬入方向被拒绝。",
    loop(IN, 2, d1=32),
    pad_copy(IN, src=1),
    loop(OUT, 2, d1=32),
    pad_copy(OUT, dst=1),
)
class GmStartDependsOnPath(TwoReadings, takes={"open.gm-start": "copied"}, path=OUT): ...


@fault(
    "With bit 60 clear, half Add follows bit 48 and Mul never saturates.",
    "第 60 位为 0 时，half 的 Add 由第 48 位决定，Mul 却从不饱和。",
    bits(b48=0),
    vector("Mul", "half", 300.0, 300.0),
    bits(b60=0),
    vector("Add", "half", 60000.0, 60000.0),
    vector("Mul", "half", 300.0, 300.0),
)
class HalfFallbackDependsOnOp(TwoReadings, takes={"open.half-bit-60-clear": "never"}, op="Mul"): ...


@fault(
    "Overflow gives Inf under TRUNC but MAX under ODD.",
    "溢出在 TRUNC 下得到 Inf，在 ODD 下却得到 MAX。",
    bits(b48=1),
    [cast("float", "half", 1e6, mode=mode) for mode in ("TRUNC", "ODD")],
)
class OverflowDependsOnMode(
    TwoReadings, takes={"open.directed-overflow": "ieee"}, where={"roundMode": "ODD"}
): ...


@fault(
    "Atomic add wraps on int16 and clamps on int8.",
    "原子累加对 int16 回绕，对 int8 却做饱和处理。",
    atomic("Add", "int16_t", 32767, 1),
    atomic("Add", "int8_t", 127, 1),
)
class AtomicOverflowDependsOnType(
    TwoReadings, takes={"open.atomic-int-overflow": "clamps"}, where={"dtype": "int8_t"}
): ...
