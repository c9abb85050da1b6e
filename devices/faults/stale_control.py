"""Copies of CTRL, and things decoded under it, that miss a change."""

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.ctrl import ATOMIC_OP, SETTER_CODES
from ascert.devices.simple.formats import Array

from .kinds import Faulty
from .mechanisms import matmul
from .registry import fault
from .steps import E4M3, NAN, bits, call, cast, get_ctrl, set_ctrl, vector

WEIGHTS = matmul(E4M3, 1, 16, 16, [0x08], [0x08])


@fault(
    "The vector unit watches a 4-bit count of SetCtrlSpr calls, so it misses exactly 16 of them.",
    "矢量单元靠 4 位的 SetCtrlSpr 计数感知变化，恰好写 16 次时仍使用旧的 CTRL。",
    vector("Add", "int8_t", 127, 1),
    bits(b53=1, b50=0) * 8,
    vector("Add", "int8_t", 127, 1),
)
class CtrlGenerationWraps(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.writes = 0
        self.latched: int | None = None

    def execute(self, step: Step) -> Reply:
        reply = super().execute(step)
        self.writes += step["op"] == "SetCtrlSpr"
        if step["op"] in ("ResetCtrlSpr", "InitSocState"):
            self.latched = None
        return reply

    def vector_result(self, step: Step) -> Array:
        ctrl = self.ctrl
        if self.latched is None or self.writes % 16:
            self.latched = ctrl
        self.ctrl, self.writes = self.latched, 0
        result = super().vector_result(step)
        self.ctrl = ctrl
        return result


@fault(
    "A Cast like the last one is not decoded again when only bit 50 has changed between them.",
    "连续两次相同配置的 Cast 之间若只改变第 50 位，不会重新译码。",
    bits(b48=0, b50=1),
    cast("float", E4M3, 1.0),
    bits(b50=0),
    cast("float", E4M3, NAN),
)
class CastMemoOmitsBit50(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.key: tuple[object, ...] = ()
        self.nan_kept = False

    def cast(self, step: Step, src: Array) -> Array:
        form = (step[name] for name in ("srcType", "dstType", "roundMode", "satMode"))
        if (key := (*form, self.ctrl & ~(1 << 50))) != self.key:
            self.key, self.nan_kept = key, super().keeps_nan(step)
        return super().cast(step, src)

    def keeps_nan(self, step: Step) -> bool:
        return self.nan_kept


@fault(
    "A right matrix of whole tiles stays decoded for the next Mmad, even if bit 45 changes.",
    "由完整分形组成的右矩阵解码后驻留给下一次 Mmad，即使第 45 位已改变。",
    WEIGHTS,
    bits(b45=1),
    WEIGHTS,
)
class ResidentMatrixIgnoresBit45(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.key: tuple[object, ...] = ()
        self.decoded_as = ""

    def mmad_types(self, step: Step) -> tuple[str, str]:
        a_type, b_type = super().mmad_types(step)
        key = tuple(step[name] for name in ("aType", "bType", "k", "n", "b"))
        if key != self.key or step["k"] % 16 or step["n"] % 16:
            self.key, self.decoded_as = key, b_type
        return a_type, self.decoded_as


@fault(
    "SetAtomicType restores the operation of the last setter, undoing a later SetCtrlSpr.",
    "SetAtomicType 会写回上一次原子设置接口的操作类型，撤销其后 SetCtrlSpr 的修改。",
    call("SetAtomicMax", dtype="float"),
    set_ctrl(9, 10, 2),
    call("SetAtomicType", dtype="half"),
    get_ctrl(9, 10),
)
class SetterShadowMissesSetCtrl(Faulty):
    def power_on(self) -> None:
        super().power_on()
        self.shadow: int | None = None

    def execute(self, step: Step) -> Reply:
        reply = super().execute(step)
        if step["op"] in ("ResetCtrlSpr", "InitSocState", "DisableDmaAtomic"):
            self.shadow = None
        return reply

    def set_atomic(self, step: Step) -> Reply:
        reply = super().set_atomic(step)
        self.shadow = SETTER_CODES.get(step["op"], self.shadow)
        if self.shadow is not None:
            self.put(*ATOMIC_OP, self.shadow)
        return reply
